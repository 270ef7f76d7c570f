"""Finds, in jasminc's output, the landmarks of a Jasmin source and the variables that they name.

A landmark is a comment line `// @title: variable ...`. jasminc drops comments, so a twin of the
source is compiled in which each is a fence, followed by a read of every variable. Without those
instructions the twin must be the real output, where they become comments for the proofs to find.
"""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

LANDMARK = re.compile(r"^[ \t]*// @(\w+):((?: \w+)*)[ \t]*$", re.MULTILINE)
DECLARATION = re.compile(r"\b(reg|stack) u(\d+)(?:\[([^\]]+)\])? ([\w\s]+?)\s*[,;)]")
FUNCTION = re.compile(r"\bfn\s")


class LandmarkError(ValueError):
    """A landmark is malformed, or is not where the compiled twin has it."""


@dataclass(frozen=True)
class Landmark:
    title: str
    reads: tuple[str, ...]  # for each instruction after the fence, the variable that it reads


def _reads(function: str, name: str) -> list[str]:
    """Statements that each compile to one instruction, with the variable as its last operand."""
    for kind, bits, count, names in DECLARATION.findall(function):
        if name not in names.split():
            continue
        if kind == "stack":
            operands = [f"{name}[:u8 0]" if count else f"(8u){name}"]
            return [f"#[keep] ?{{}} = #CMP_8({operands[0]}, 0);"]
        if count and not count.isdigit():
            raise LandmarkError(f"the length of the register array {name} is not a numeral")
        test = f"#VPTEST_{bits}" if int(bits) > 64 else f"#TEST_{bits}"
        operands = [f"{name}[{i}]" for i in range(int(count))] if count else [name]
        return [f"#[keep] ?{{}} = {test}({x}, {x});" for x in operands]
    raise LandmarkError(f"a landmark names {name}, which its function does not declare")


def twin(text: str) -> tuple[str, dict[int, Landmark]]:
    """The source with its landmarks as code, and those by line number."""
    found = {}

    def replace(match: re.Match[str]) -> str:
        before = text[: match.start()]
        function = FUNCTION.split(re.sub(r"//.*", "", before))[-1]
        reads = [(name, read) for name in match[2].split() for read in _reads(function, name)]
        found[before.count("\n") + 1] = Landmark(match[1], tuple(name for name, _ in reads))
        return " ".join(["#MFENCE();", *(read for _, read in reads)])

    return LANDMARK.sub(replace, text), found


def _with_comments(output: str, landmarks: Mapping[str, Mapping[int, Landmark]]) -> Iterator[str]:
    files = dict(re.findall(r'^\s*\.file (\d+) "(.*)"$', output, re.MULTILINE))
    lines = (line for line in output.splitlines() if not line.strip().startswith(".file"))
    place = ("", 0)
    for line in lines:
        if position := re.match(r"\s*\.loc (\d+) (\d+)", line):
            place = files[position[1]], int(position[2])
        elif line.strip() != "mfence":
            yield line
        else:
            mark = landmarks[place[0]][place[1]]
            spots: dict[str, list[str]] = {}
            for name in mark.reads:
                read = next(x for x in lines if not x.strip().startswith("."))
                spots.setdefault(name, []).append(read.split()[-1])
            named = "".join(f" {name}={','.join(found)}" for name, found in spots.items())
            yield f"\t/* @{mark.title}:{named} */"


def annotate(output: str, twin_output: str, landmarks: Mapping[str, Mapping[int, Landmark]]) -> str:
    """`output`, with a comment at each landmark. `landmarks` is by jasminc's name for each file."""
    annotated = list(_with_comments(twin_output, landmarks))
    if [line for line in annotated if not line.startswith("\t/* @")] != output.splitlines():
        raise LandmarkError("the landmarks change the code: each variable must be live at its own")
    return "\n".join(annotated) + "\n"
