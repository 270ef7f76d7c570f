"""Edits of the kernels for arithmetic mod L and for decompression."""

from proofs.mutants import complaints
from proofs.mutants.c import one_less, one_more, substitution
from proofs.mutants.mutant import Kind, Symptom
from proofs.mutants.patterns import STACK_NOT_WIPED, anywhere, other_parity, wrong

OUT_OF_RANGE = "may be out of range"
UNDECIDED = "a bitwise operation that is not a mask"


def in_function(name: str, function: str, pattern: str, new: str) -> Kind:
    return Kind(name, substitution(function, pattern, new), Symptom.WRONG, complaints.ARITHMETIC)


DROPPED_CARRY = wrong("dropped-carry", r"adcq(?=\t%)", "addq", complaints.ARITHMETIC)
WRONG_LIMB = wrong("wrong-constant", r"(?<=\* )0x\w{7,}", other_parity, complaints.ARITHMETIC)

KINDS: dict[tuple[str, str], tuple[Kind, ...]] = {
    ("ed25519_scalar", "avx2"): (
        wrong("wrong-constant", r"(?<=\.byte\t)[ \d]{3}(?=,)", other_parity, complaints.ARITHMETIC),
        DROPPED_CARRY,
        STACK_NOT_WIPED,
    ),
    ("ed25519_scalar", "portable64"): (
        WRONG_LIMB,
        in_function("dropped-carry", r"\w+_product", r"\(sum\d_wide >> 63\)(?=;)", r"(\g<0> & 0)"),
    ),
    ("ed25519_scalar", "portable32"): (
        WRONG_LIMB,
        in_function("last-fold-inverted", r"\w+_fold_1", r"= 1 - x", "= x"),
    ),
    ("ed25519_decode", "avx2"): (
        # A word of d, or of the root of -1, on its way into a product.
        wrong(
            "wrong-constant",
            r"(?<=movq\t\$)\d{19}(?=, %\w+\n\tmovq\t%)",
            other_parity,
            complaints.ARITHMETIC,
        ),
        DROPPED_CARRY,
        wrong("wrong-character-bit", r"(?<=btrq\t\$)4(?=,)", one_more, UNDECIDED),
        Kind(
            "secret-branch",
            anywhere(r"cmovb\t(\d+\(%rsp\), %\w+)", r"jnb\t1f\n\tmovq\t\1\n1:"),
            Symptom.LEAKS,
            complaints.SECRET_BRANCH,
        ),
        STACK_NOT_WIPED,
    ),
    ("ed25519_decode", "portable64"): (
        wrong("one-squaring-fewer", r"(?<= )125(?=,)", one_less, OUT_OF_RANGE),
        in_function("sign-inverted", r"\w+_output", r">> 7\)", r"\g<0> ^ 1"),
    ),
    ("ed25519_decode", "portable32"): (
        wrong(
            "wrong-constant", r"(?<=_d\[10\] = \{\n    )\w+", other_parity, complaints.ARITHMETIC
        ),
    ),
}
