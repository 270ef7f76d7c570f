"""Edits of the C that has a theorem. All but `secret-index` stay inside the C subset."""

import re
from collections.abc import Callable, Iterator
from pathlib import Path
from random import Random

from proofs.mutants import complaints
from proofs.mutants.mutant import Edit, Kind, Symptom


def substitution(
    function: str, pattern: str, new: str | Callable[[re.Match[str]], str]
) -> Callable[[str, Random], Iterator[Edit]]:
    """Replaces one match of `pattern` in a function whose name matches `function`."""

    def edits(text: str, _: Random) -> Iterator[Edit]:
        for body in re.finditer(rf"(?ms)^\w[\w ]* (?:{function})\(.*?^}}", text):
            for match in re.compile(pattern).finditer(text, *body.span()):
                before, after = text[: match.start()], text[match.end() :]
                middle = match.expand(new) if isinstance(new, str) else new(match)
                yield Edit(before + middle + after, before.count("\n") + 1)

    return edits


def one_less(match: re.Match[str]) -> str:
    return str(int(match[0]) - 1)


def one_more(match: re.Match[str]) -> str:
    return str(int(match[0]) + 1)


LADDER = r"\w+_ladder"
PUBLIC = r"rung_\w+"
LAST_ARGUMENT = r"(?<=, )\d+(?=\);)"

# The carry is still computed and the statement stays, so no instruction changes its number.
CARRY = r"(h\d_wide \+= (?:\(\w+\))?c(?:_wide)?);"

WRONG_CONSTANT = Kind(
    "wrong-constant",
    substitution(LADDER, LAST_ARGUMENT, one_less),
    Symptom.WRONG,
    complaints.ARITHMETIC,
)
DROPPED_CARRY = Kind(
    "dropped-carry",
    substitution(r"\w+_mul", CARRY, r"\1 & 0;"),
    Symptom.WRONG,
    complaints.ARITHMETIC,
)
ONE_STEP_FEWER = Kind(
    "one-step-fewer",
    substitution(LADDER, r"(?<=i < )\d+", one_less),
    Symptom.WRONG,
    complaints.LOOP_TEST,
)
SECRET_BRANCH = Kind(
    "secret-branch",
    substitution(LADDER, r"swap \^= bit;", "if (bit != 0) { swap ^= 1; }"),
    Symptom.LEAKS,
    complaints.SCALAR_BIT,
)
# Only a size_t can be an index, and nothing converts to one. So the checker never sees this.
SECRET_INDEX = Kind(
    "secret-index",
    substitution(LADDER, r"swap = bit;", r"\g<0> const uint64_t unused = k[(size_t)bit];"),
    Symptom.LEAKS,
    complaints.NOT_IN_SUBSET,
)
READ_PAST_INPUT = Kind(
    "read-past-input",
    substitution(PUBLIC, r"(?<=scalar\[8 \* i \+ )7", one_more),
    Symptom.STRAYS,
    complaints.INDEX_OUT_OF_BOUNDS,
)

# A control. It exchanges two neighbouring calls, which work on different arrays.
REORDERED = Kind(
    "reordered",
    substitution(
        f"{LADDER}|{PUBLIC}", r"(\w+_(swap|from_bytes)\(.*;)(\s+)(\w+_\2\(.*;)", r"\4\3\1"
    ),
    Symptom.NONE,
    None,
)

# The 32-bit kernels differ from the 64-bit ones only in their field arithmetic.
FOR_EACH_KERNEL = (WRONG_CONSTANT, DROPPED_CARRY)
FOR_PORTABLE64 = (ONE_STEP_FEWER, SECRET_BRANCH, READ_PAST_INPUT)
FOR_ONE_KERNEL = (SECRET_INDEX, REORDERED)

ABOVE_X25519 = (
    Kind(
        "inverted-check",
        substitution(
            "rung_x25519",
            r"rejected = (bytes_equal.*;)",
            r"equal = \1 const uint32_t rejected = 1 - equal;",
        ),
        Symptom.WRONG,
        complaints.ARITHMETIC,
    ),
    Kind(
        "last-byte-not-compared",
        substitution("rung_x25519", LAST_ARGUMENT, one_less),
        Symptom.RARELY_WRONG,
        complaints.ARITHMETIC,
    ),
    Kind(
        "read-past-output",
        substitution("rung_x25519", LAST_ARGUMENT, one_more),
        Symptom.STRAYS,
        complaints.INDEX_OUT_OF_BOUNDS,
    ),
)

ABOVE_KUMMER = (
    Kind(
        "wrong-constant",
        substitution("surface_equation", r"(?<=, )\d+", one_less),
        Symptom.WRONG,
        complaints.ARITHMETIC,
    ),
    Kind(
        "dropped-carry",
        substitution("surface_mul", CARRY, r"\1 & 0;"),
        Symptom.WRONG,
        complaints.ARITHMETIC,
        file=Path("extracted/c/kummer_field.h"),
    ),
    Kind(
        "inverted-check",
        substitution("rung_kummer_dh", r"\(1 - (on_surface)\)", r"\1"),
        Symptom.WRONG,
        complaints.ARITHMETIC,
    ),
    Kind(
        "not-zeroed-on-error",
        substitution("rung_kummer_dh", r"bytes_keep_if\(.*;", ""),
        Symptom.WRONG,
        complaints.ARITHMETIC,
    ),
    Kind(
        "secret-branch",
        substitution("rung_kummer_dh", r"bytes_keep_if\(.*;", r"if (accepted == 0) { \g<0> }"),
        Symptom.LEAKS,
        complaints.SECRET_BRANCH,
    ),
    Kind(
        "not-clamped",
        substitution("rung_kummer_dh", r"(?<=peer, )1(?=\);)", one_less),
        Symptom.WRONG,
        complaints.KERNEL_ARGUMENTS,
    ),
    REORDERED,
)
