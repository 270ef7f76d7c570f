"""Copies the landmarks of an assembly file into Coq. They are hints: nothing here is trusted."""

import re
from pathlib import Path

GENERAL = ("ax", "cx", "dx", "bx", "sp", "bp", "si", "di", *map(str, range(8, 16)))
FRAME_BITS = 8 * 65536  # the comments do not give the size of a variable in the frame


def spot(operand: str) -> str:
    """With the numbers of proofs/Machine/X86/Registers.v."""
    if slot := re.fullmatch(r"(\d*)\(%rsp\)", operand):
        return f"(None, {8 * int(slot[1] or 0)}, {FRAME_BITS})"
    if vector := re.fullmatch(r"%([xy])mm(\d+)", operand):
        return f"(Some {17 + int(vector[2])}%positive, 0, {256 if vector[1] == 'y' else 128})"
    name = re.sub(r"^%[re]|(?<=\d)d$", "", operand)
    bits = 64 if operand == f"%r{name}" else 32
    return f"(Some {1 + GENERAL.index(name)}%positive, 0, {bits})"


def coq_source(path: Path) -> str:
    """Empty if the file has no landmark."""
    marks, count = [], 0
    for line in path.read_text().splitlines():
        if mark := re.fullmatch(r"\t/\* @(\w+):((?: \w+=[\w%(),]+)*) \*/", line):
            named = (entry.split("=") for entry in mark[2].split())
            spots = [f'("{x}", [{"; ".join(map(spot, at.split(",")))}])' for x, at in named]
            marks.append(f'("{mark[1]}", {count}, [{"; ".join(spots)}])')
        elif re.match(r"\t[a-z]", line):
            count += 1
    if not marks:
        return ""
    return (
        "From Coq Require Import String.\n"
        "Definition landmarks : list (string * N * list (string * list (option positive * N * N)))"
        " :=\n  [" + ";\n   ".join(marks) + "]%string%N.\n"
    )
