"""Edits of the inversion by divsteps, and of the kernels that encode a point with it."""

from proofs.mutants import complaints
from proofs.mutants.c import one_less, one_more
from proofs.mutants.mutant import Kind, Mutant, Symptom
from proofs.mutants.scalar_decode import STACK_NOT_WIPED
from proofs.mutants.sha512 import anywhere, wrong
from proofs.mutants.subjects import subject
from proofs.tools.catalogue import KERNELS

# The route comes back to the head of the loop once more than the code does.
SHORT_LOOP = "returns too early"

# 580 steps are enough for almost every input, so a test sees nothing amiss with 29 rounds.
ROUND_FEWER = Kind(
    "one-round-fewer", anywhere(r"(?<=cmpq\t\$)30(?=,)", one_less), Symptom.NONE, SHORT_LOOP
)
UNSIGNED_LIMBS = wrong("unsigned-product", "vpmuldq", "vpmuludq", complaints.ARITHMETIC)

KINDS = {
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

MUTANTS = tuple(
    Mutant(subject(kernel), kind)
    for kernel in KERNELS
    for kind in KINDS.get((kernel.curve, kernel.backend.name), ())
)
