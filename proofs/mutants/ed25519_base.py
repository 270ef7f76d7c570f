"""Edits of the kernels for fixed-base multiplication."""

from proofs.mutants import complaints
from proofs.mutants.c import DROPPED_CARRY, one_less, one_more
from proofs.mutants.mutant import Kind, Symptom
from proofs.mutants.patterns import anywhere, other_parity, wrong

KINDS: dict[tuple[str, str], tuple[Kind, ...]] = {
    ("ed25519_base", "avx2"): (
        wrong(
            "wrong-entry",
            r"(?<=/\* COMB \*/\n\t\.byte\t)[ \d]{3}",
            other_parity,
            complaints.ARITHMETIC,
        ),
        wrong(
            "wrong-negation",
            r"(?<=/\* EIGHTEEN \*/\n\t\.byte\t )18",
            one_less,
            complaints.ARITHMETIC,
        ),
        wrong(
            "dropped-carry",
            r"vpsrlq\t\$2[56], (%\w+), (%\w+)",
            r"vpxor\t\1, \1, \2",
            complaints.ARITHMETIC,
        ),
        # The digit's sign, which was stored last, goes into the address of the row and out again.
        Kind(
            "secret-address",
            anywhere(
                r"(?s)vmovdqu\t%ymm\d+, (\d+\(%rsp\))(?:(?!vmovdqu).)*imulq\t\$960, %\w+, (%\w+)",
                r"\g<0>\n\taddq\t\1, \2\n\tsubq\t\1, \2",
            ),
            Symptom.LEAKS,
            complaints.SECRET_ADDRESS,
        ),
    ),
    ("ed25519_base", "portable64"): (
        wrong(
            "wrong-entry", r"(?<=_comb\[1920\] = \{\n    )\w+", other_parity, complaints.ARITHMETIC
        ),
        wrong("short-scan", r"(?<=j < )8", one_less, complaints.ARITHMETIC),
    ),
    ("ed25519_base", "portable32"): (
        wrong("wrong-tooth", r"(?<=teeth >> )3", one_more, complaints.ARITHMETIC),
        DROPPED_CARRY,
    ),
}
