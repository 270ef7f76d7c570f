"""Edits by regular expression, for the kernels that routes prove.

Landmarks are comments that move with their lines, so an edit may add instructions.
"""

import re
from collections.abc import Callable, Iterator
from random import Random

from proofs.mutants import complaints
from proofs.mutants.mutant import Edit, Kind, Symptom

Replacement = str | Callable[[re.Match[str]], str]


def anywhere(pattern: str, new: Replacement) -> Callable[[str, Random], Iterator[Edit]]:
    """Replaces one match of `pattern` in the file."""

    def edits(text: str, _: Random) -> Iterator[Edit]:
        for match in re.finditer(pattern, text):
            before, after = text[: match.start()], text[match.end() :]
            middle = match.expand(new) if isinstance(new, str) else new(match)
            yield Edit(before + middle + after, before.count("\n") + 1)

    return edits


def wrong(name: str, pattern: str, new: Replacement, complaint: str) -> Kind:
    return Kind(name, anywhere(pattern, new), Symptom.WRONG, complaint)


def other_parity(match: re.Match[str]) -> str:
    return hex(int(match[0], 0) ^ 1)


# The stores after the last landmark.
STACK_NOT_WIPED = Kind(
    "stack-not-wiped",
    anywhere(r"(?<=\t)vmovdqu\t%ymm\d+, \d*\(%rsp\)(?![^@]*/\* @)", "nop"),
    Symptom.LEAVES_SECRETS,
    complaints.STACK_NOT_WIPED,
)
