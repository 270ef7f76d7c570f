"""Edits of the kernels for the double-scalar multiplication."""

from proofs.mutants import complaints
from proofs.mutants.c import DROPPED_CARRY, one_less
from proofs.mutants.mutant import Kind, Symptom
from proofs.mutants.patterns import anywhere, other_parity, wrong

KINDS: dict[tuple[str, str], tuple[Kind, ...]] = {
    ("ed25519_combine", "avx2"): (
        wrong(
            "wrong-entry",
            r"(?<=/\* BASE_TABLE \*/\n\t\.byte\t)[ \d]{3}",
            other_parity,
            complaints.ARITHMETIC,
        ),
        wrong(
            "dropped-carry",
            r"vpsrlq\t\$51, (%\w+), (%\w+)",
            r"vpxor\t\1, \1, \2",
            complaints.ARITHMETIC,
        ),
        # The digit's sign indexes the frame.
        Kind(
            "secret-address",
            anywhere(r"(?s)shrq\t\$60, .*?sarq\t\$63, (%\w+)", r"\g<0>\n\tcmpq\t8(%rsp,\1,8), \1"),
            Symptom.LEAKS,
            complaints.SECRET_ADDRESS,
        ),
    ),
    ("ed25519_combine", "portable64"): (
        wrong(
            "wrong-entry",
            r"(?<=_base_table\[160\] = \{\n    )\w+",
            other_parity,
            complaints.ARITHMETIC,
        ),
        wrong("short-scan", r"8(?=; i\+\+\) \{\s+distance)", one_less, complaints.ARITHMETIC),
    ),
    ("ed25519_combine", "portable32"): (
        wrong("wrong-bias", r"0x88888888", other_parity, complaints.ARITHMETIC),
        DROPPED_CARRY,
    ),
}
