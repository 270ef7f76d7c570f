"""Edits of the SHA-512 kernels."""

from pathlib import Path

from proofs.mutants import complaints
from proofs.mutants.c import one_less, one_more
from proofs.mutants.mutant import Kind, Symptom
from proofs.mutants.patterns import STACK_NOT_WIPED, Replacement, anywhere, wrong

HEADER = Path("extracted/c/sha512_compress.h")


def in_header(name: str, pattern: str, new: Replacement, complaint: str | None) -> Kind:
    symptom = Symptom.WRONG if complaint else Symptom.NONE
    return Kind(name, anywhere(pattern, new), symptom, complaint, file=HEADER)


# A register is dead once its word of the digest is stored.
STORED = r"(?<=\t)movq\t(%\w+), \d*\(%rdi\)"

KINDS: dict[tuple[str, str], tuple[Kind, ...]] = {
    ("sha512", "avx2"): (
        wrong(
            "wrong-constant",
            r"(?<=\.byte\t)([ \d]{3})(?=,)",
            lambda match: str(int(match[0]) ^ 1),
            complaints.ARITHMETIC,
        ),
        wrong("wrong-rotation", r"(?<=rorx\t\$)\d+", one_more, complaints.ARITHMETIC),
        # The carry between the halves of a word of the schedule.
        wrong("dropped-carry", r"vpaddq(?=\t%xmm)", "vpaddd", complaints.ARITHMETIC),
        wrong("short-loop", r"(?<=cmpq\t\$)5", one_less, complaints.SHORT_LOOP),
        Kind(
            "secret-address",
            anywhere(STORED, r"\g<0>\n\tandq\t$1, \1\n\tcmpq\t(%rsp,\1,8), \1"),
            Symptom.LEAKS,
            complaints.SECRET_ADDRESS,
        ),
        STACK_NOT_WIPED,
    ),
    ("sha512", "portable64"): (
        in_header(
            "wrong-constant",
            r"0x[0-9a-f]{16}",
            lambda match: hex(int(match[0], 16) ^ 1 << 63),
            complaints.ARITHMETIC,
        ),
        in_header("short-loop", r"(?<=i < )5", one_less, complaints.SHORT_LOOP),
        # A control: the choice as the standard writes it, at another place in the sum.
        in_header(
            "other-choice",
            r"uint64_t differ = f \^ g;(\s+)RUNG_BARRIER\(differ\);\s+return .*;",
            r"uint64_t mask = e; RUNG_BARRIER(mask); uint64_t other = ~e; RUNG_BARRIER(other);"
            r"\1return sigma + ((f & mask) ^ (g & other)) + rest;",
            None,
        ),
    ),
    ("sha512", "portable32"): (
        in_header("wrong-majority", r"(?<=& differ\) \^ )b", "c", complaints.ARITHMETIC),
        in_header("stale-schedule", r"(?<=i != )4", one_less, complaints.ARITHMETIC),
    ),
}
