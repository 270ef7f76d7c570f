"""What a function takes and gives: vectors, or else only pointers to buffers that may overlap."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

POINTER_BITS = 64


class ScheduleError(ValueError):
    """A function cannot be scheduled, or a schedule does not fit it."""


@dataclass(frozen=True)
class Variable:
    storage: str
    bits: int
    length: int | None
    name: str

    @property
    def type(self) -> str:
        return f"{self.storage} u{self.bits}" + (f"[{self.length}]" if self.length else "")

    @property
    def cells(self) -> list[str]:
        if self.bits == POINTER_BITS:
            return []
        return [f"{self.name}[{i}]" for i in range(self.length)] if self.length else [self.name]


@dataclass(frozen=True)
class Signature:
    parameters: tuple[Variable, ...]
    results: tuple[Variable, ...]  # under the names that the function returns

    @property
    def bits(self) -> int:
        return self.results[0].bits if self.results else 256

    @property
    def pointers(self) -> list[str]:
        return [x.name for x in self.parameters if x.bits == POINTER_BITS]

    @property
    def inputs(self) -> list[tuple[str, str]]:
        """The storage and the name of each vector."""
        return [(x.storage, cell) for x in self.parameters for cell in x.cells]

    @property
    def outputs(self) -> list[tuple[str, str]]:
        return [(x.storage, cell) for x in self.results for cell in x.cells]


def _variables(text: str, widths: str) -> Iterator[tuple[Variable, list[str]]]:
    for group in text.split(","):
        if not (
            typed := re.fullmatch(rf"\s*(reg|stack) u({widths})(?:\[(\d+)\])?([\w\s]*)", group)
        ):
            raise ScheduleError(
                f"'{group.strip()}' must be u({widths}), or an array of fixed length"
            )
        length = int(typed[3]) if typed[3] else None
        yield Variable(typed[1], int(typed[2]), length, ""), typed[4].split()


def read_signature(text: str, function: str) -> Signature:
    pattern = rf"\binline fn {function}\(([^)]*)\)\s*(?:{{|->([^{{]*){{.*?\breturn ([^;]*);)"
    if not (found := re.search(pattern, re.sub(r"//.*", "", text), re.DOTALL)):
        raise ScheduleError(f"there is no inline function {function}")
    groups = _variables(found[1], "128|256" if found[2] else str(POINTER_BITS))
    parameters = tuple(replace(x, name=name) for x, names in groups for name in names)
    if not found[2]:
        return Signature(parameters, ())
    typed = zip(_variables(found[2], "128|256"), found[3].split(","), strict=True)
    return Signature(parameters, tuple(replace(x, name=name.strip()) for (x, _), name in typed))


def caller(function: str, signature: Signature) -> str:
    """Passes the pointers on, or takes the vectors from one buffer and puts the results in another.
    Registers are filled last and emptied first, so that the other copies find one free."""
    bits, variables = signature.bits, dict.fromkeys([*signature.parameters, *signature.results])
    call = f"{function}({', '.join(x.name for x in signature.parameters)});"
    if signature.pointers:
        return f"export fn caller_(reg u64 {' '.join(signature.pointers)}) {{ {call} }}\n"

    def copies(cells: list[tuple[str, str]], form: str, *storages: str) -> str:
        return " ".join(
            form.format(cell=cell, bits=bits, at=bits // 8 * i)
            for wanted in storages
            for i, (storage, cell) in enumerate(cells)
            if storage == wanted
        )

    return f"""export fn caller_(reg u64 in_ out_) {{
  reg u{bits} via_; {" ".join(f"{x.type} {x.name};" for x in variables)}
  {copies(signature.inputs, "via_ = [:u{bits} in_ + {at}]; {cell} = via_;", "stack", "reg")}
  {", ".join(x.name for x in signature.results)} = {call}
  {copies(signature.outputs, "via_ = {cell}; [:u{bits} out_ + {at}] = via_;", "reg", "stack")}
}}
"""
