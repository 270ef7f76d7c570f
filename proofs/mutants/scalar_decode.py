"""Edits of the kernels for arithmetic mod L and for decompression."""

import re

from proofs.mutants import complaints
from proofs.mutants.c import one_less, one_more, substitution
from proofs.mutants.mutant import Kind, Mutant, Symptom
from proofs.mutants.sha512 import anywhere, wrong
from proofs.mutants.subjects import subject
from proofs.tools.catalogue import SIGNATURE_KERNELS

OUT_OF_RANGE = "may be out of range"
UNDECIDED = "a bitwise operation that is not a mask"


def other_parity(match: re.Match[str]) -> str:
    return hex(int(match[0], 0) ^ 1)


def in_function(name: str, function: str, pattern: str, new: str) -> Kind:
    return Kind(name, substitution(function, pattern, new), Symptom.WRONG, complaints.ARITHMETIC)


DROPPED_CARRY = wrong("dropped-carry", r"adcq(?=\t%)", "addq", complaints.ARITHMETIC)
STACK_NOT_WIPED = Kind(
    "stack-not-wiped",
    anywhere(r"vmovdqu\t%ymm\d+, \d*\(%rsp\)", "nop"),
    Symptom.LEAVES_SECRETS,
    complaints.STACK_NOT_WIPED,
)
WRONG_LIMB = wrong("wrong-constant", r"(?<=\* )0x\w{7,}", other_parity, complaints.ARITHMETIC)

KINDS = {
    ("ed25519_scalar", "avx2"): (
        wrong("wrong-constant", r"(?<=\.byte\t)[ \d]{3}(?=,)", other_parity, complaints.ARITHMETIC),
        DROPPED_CARRY,
        STACK_NOT_WIPED,
    ),
    ("ed25519_scalar", "portable64"): (
        WRONG_LIMB,
        in_function("dropped-carry", r"\w+_product", r"\(sum\d_wide >> 63\);", "0;"),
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

MUTANTS = tuple(
    Mutant(subject(kernel), kind)
    for kernel in SIGNATURE_KERNELS
    for kind in KINDS.get((kernel.curve, kernel.backend.name), ())
)
