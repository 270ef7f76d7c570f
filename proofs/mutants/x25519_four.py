"""Edits of the kernel for four X25519 at once."""

from proofs.mutants import complaints
from proofs.mutants.mutant import Kind, Symptom
from proofs.mutants.patterns import STACK_NOT_WIPED, anywhere, wrong

# Where a z of 0 becomes 1. The xor before it sets ZF if z is not 0.
MAKES_ONE = r"(xorq\t\$1, (%\w+)\n\t)(orq \t\2, \d*\(%rsp\))"

KINDS: dict[tuple[str, str], tuple[Kind, ...]] = {
    ("x25519_four", "avx2"): (
        wrong(
            "dropped-carry",
            r"vpsrlq\t\$2[56], (%\w+), (%\w+)(?=[^@]*/\* @(?:second|third|tail):)",
            r"vpxor\t\1, \1, \2",
            complaints.ARITHMETIC,
        ),
        wrong("zero-spoils-others", MAKES_ONE, r"\1nop", complaints.ARITHMETIC),
        wrong(
            "one-step-fewer",
            r"(?<=movq\t\$)1(?=, %\w+\n[^@]{1,60}@head:)",
            "2",
            complaints.FIELD_BOUND,
        ),
        Kind(
            "secret-branch",
            anywhere(MAKES_ONE, r"\1je\t1f\n\t\3\n1:"),
            Symptom.LEAKS,
            complaints.SECRET_BRANCH,
        ),
        STACK_NOT_WIPED,
    ),
}
