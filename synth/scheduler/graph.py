"""The data flow of a Jasmin function, read from what jasminc makes of a call to it.

Copies, spills and reloads leave no trace. What remains is a list of nodes, each after its operands.
"""

import re
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from synth import assembly, compiler
from synth.scheduler.instructions import INSTRUCTIONS
from synth.scheduler.signature import ScheduleError, Signature, caller, read_signature

ARGUMENT, MEMORY, OUTPUT = "argument", "memory", "output"
ARGUMENT_REGISTERS = ("%rdi", "%rsi", "%rdx", "%rcx", "%r8", "%r9")


@dataclass(frozen=True)
class Node:
    """An instruction, an ARGUMENT in a register, a value in MEMORY, or the store of an OUTPUT."""

    kind: str
    operands: tuple[int, ...] = ()
    immediate: int | None = None
    cell: str = ""

    @property
    def is_in_buffer(self) -> bool:
        return self.cell.startswith("[")


@dataclass(frozen=True)
class Graph:
    signature: Signature
    nodes: tuple[Node, ...]
    returned: dict[str, int]  # the node that ends in each register cell


def _constants(data: Sequence[str], text: str, bits: int) -> dict[int, str]:
    """The name of the vector at each offset of the read-only data."""
    names: dict[int, tuple[str, bool]] = {}
    offset = 0
    for line in data:
        if line.startswith(".byte"):
            offset += line.count(",") + 1
        elif typed := re.search(rf"\bu{bits}(\[[^\]]+\])? {line.split()[1]}\s*=", text):
            names[offset] = line.split()[1], bool(typed[1])
    return {
        at: f"{name}[{(at - start) * 8 // bits}]" if is_array else name
        for start, (name, is_array) in names.items()
        for at in range(start, offset, bits // 8)
    }


def trace(code: Sequence[str], constants: dict[int, str], signature: Signature) -> Graph:
    """`code` is that of the signature's caller."""
    size, whole = signature.bits // 8, "%ymm" if signature.bits == 256 else "%xmm"
    pointers = dict(zip(ARGUMENT_REGISTERS, signature.pointers, strict=False))
    nodes = [Node(ARGUMENT if at == "reg" else MEMORY, cell=x) for at, x in signature.inputs]
    places = {f"{size * i or ''}(%rdi)": i for i in range(len(nodes))}

    def cell_at(operand: str) -> str | None:
        if constant := re.fullmatch(r"LOCAL\(constants\) \+ (\d+)\(%rip\)", operand):
            return constants.get(int(constant[1]))
        if (based := re.fullmatch(r"(\d*)\((%\w+)\)", operand)) and based[2] in pointers:
            return f"[:u{signature.bits} {pointers[based[2]]} + {based[1] or 0}]"
        return None

    def read(operand: str) -> int:
        operand = operand.replace("%xmm", whole)
        if operand not in places:
            if not (cell := cell_at(operand)):
                raise ScheduleError(f"{operand} is read, but holds no whole vector")
            places[operand] = len(nodes)
            nodes.append(Node(MEMORY, cell=cell))
        if nodes[places[operand]].is_in_buffer and "(" in operand and written:
            raise ScheduleError(f"{operand} is read after a buffer is written")
        return places[operand]

    written: dict[str, int] = {}
    for line in code:
        mnemonic, _, rest = line.partition("\t")
        *sources, target = rest.split(", ")
        if not mnemonic.startswith("v") and "%rsp" in [*sources, target]:
            continue  # the frame is made or left
        if mnemonic == "vmovdqu" and (cell := cell_at(target)):
            written[cell] = read(sources[0])
        elif mnemonic == "vmovdqu" and whole in rest:
            places[target] = read(sources[0])
        elif mnemonic in INSTRUCTIONS and target.startswith(whole):
            immediate = int(sources.pop(0)[1:]) % 256 if sources[0].startswith("$") else None
            nodes.append(Node(mnemonic, tuple(map(read, reversed(sources))), immediate))
            places[target] = len(nodes) - 1
        else:
            raise ScheduleError(f"'{mnemonic} {rest}' cannot be scheduled")

    returned: dict[str, int] = {}
    for i, (storage, name) in enumerate(signature.outputs):
        (returned if storage == "reg" else written)[name] = read(f"{size * i or ''}(%rsi)")
    nodes += [Node(OUTPUT, (x,), cell=name) for name, x in written.items() if nodes[x].cell != name]
    return Graph(signature, tuple(nodes), returned)


def read_function(root: Path, source: str, function: str) -> Graph:
    signature = read_signature((root / source).read_text(encoding="utf-8"), function)
    with tempfile.TemporaryDirectory(prefix="rung-schedule-") as name:
        folder = Path(name)
        text = f'require "{(root / source).resolve()}"\n{caller(function, signature)}'
        (folder / "caller.jazz").write_text(text, encoding="utf-8")
        compiler.run(folder, ["jasminc", *compiler.FLAGS, "-o", "caller.s", "caller.jazz"])
        compiled = assembly.parse((folder / "caller.s").read_text(encoding="utf-8"))
    sources = "".join((root / x).read_text("utf-8") for x in compiler.required(root, source))
    constants = _constants(compiled.data, sources, signature.bits)
    return trace(compiled.code, constants, signature)
