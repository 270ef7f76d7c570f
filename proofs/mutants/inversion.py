"""Edits of the inversion by divsteps, and of the kernels that encode a point with it."""

from proofs.mutants import complaints
from proofs.mutants.c import one_less, one_more
from proofs.mutants.mutant import Kind, Symptom
from proofs.mutants.patterns import STACK_NOT_WIPED, anywhere, wrong

# 580 steps are enough for almost every input, so a test sees nothing amiss with 29 rounds.
ROUND_FEWER = Kind(
    "one-round-fewer",
    anywhere(r"(?<=cmpq\t\$)30(?=,)", one_less),
    Symptom.NONE,
    complaints.SHORT_LOOP,
)
UNSIGNED_LIMBS = wrong("unsigned-product", "vpmuldq", "vpmuludq", complaints.ARITHMETIC)

KINDS: dict[tuple[str, str], tuple[Kind, ...]] = {
    ("ed25519_encode", "avx2"): (
        ROUND_FEWER,
        UNSIGNED_LIMBS,
        wrong("wrong-field", r"(?<=shrq\t\$)42(?=,)", one_more, complaints.ARITHMETIC),
        Kind(
            "secret-branch",
            anywhere(r"cmove\t(%\w+, %\w+)", r"jne\t1f\n\tmovq\t\1\n1:"),
            Symptom.LEAKS,
            complaints.SECRET_BRANCH,
        ),
        STACK_NOT_WIPED,
    ),
    ("ed25519_encode", "portable64"): (
        Kind(
            "secret-branch",
            anywhere(r"zeta = \(zeta \^ swap\)", "if (swap != 0) { zeta = ~zeta; } zeta = zeta"),
            Symptom.LEAKS,
            complaints.SECRET_BRANCH,
        ),
        wrong("wrong-constant", r"(?<=\* )0xbca1b", "0x3ca1b", complaints.ARITHMETIC),
    ),
    ("ed25519_encode", "portable32"): (
        wrong("sign-ignored", r"(?<=f\[0\] & )2(?=\))", "0", complaints.ARITHMETIC),
    ),
    ("x25519", "avx2"): (ROUND_FEWER,),
    ("x25519", "portable64"): (
        wrong("wrong-divisor", r"(?<=denominator, )z2", "z3", complaints.ARITHMETIC),
    ),
}
