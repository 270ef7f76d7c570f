"""Fits straight-line AVX2 code into the sixteen registers, as Jasmin does not spill.

An instruction's last operand may be in memory. So of a product's factors only the first has a
claim to a register, and the second is read from wherever it is.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count

REGISTERS = 16


@dataclass(frozen=True, eq=False)
class Vector:
    """The result of `form`, which has a gap for each operand; or, if `in_memory`, that place."""

    form: str
    operands: tuple[Vector, ...] = ()
    in_memory: bool = False
    commutes: bool = False
    reads_memory: bool = True  # whether the last operand may be in memory
    home: str = ""  # a place in memory that gets the result at once


Stores = Sequence[tuple[str, Vector]]
"""Places in memory, each with what it gets."""


@dataclass(frozen=True)
class Allocated:
    """Statements over the registers y0, y1, ... and the stack slots s0, s1, ..."""

    statements: list[str]
    registers: int
    slots: int


def allocate(order: Sequence[Vector], stores: Stores) -> Allocated:
    """Computes those of `order` that have a home or that `stores` need, and then makes `stores`."""
    needed = {vector for _, vector in stores} | {vector for vector in order if vector.home}
    for vector in reversed(order):
        if vector in needed:
            needed.update(vector.operands)
    code = [vector for vector in order if vector in needed and not vector.in_memory]
    state = _State(code, [vector for _, vector in stores])
    for vector in code:
        state.compute(vector)
    # Whatever is still in a register goes first, which frees those that the others pass through.
    for place, vector in sorted(stores, key=lambda store: store[1] not in state.held):
        state.store(place, vector)
    return Allocated(state.statements, state.registers, state.slots)


class _State:
    def __init__(self, code: Sequence[Vector], stored: Sequence[Vector]) -> None:
        self.statements: list[str] = []
        self.registers = self.slots = 0
        self.held: dict[Vector, int] = {}
        self._spilled: dict[Vector, int] = {}
        self._now = 0
        # For each vector, latest first: when it is read, and whether it then wants a register.
        self._uses: dict[Vector, list[tuple[int, bool]]] = {}
        for vector in stored:
            self._uses.setdefault(vector, []).append((len(code), True))
        for time, vector in reversed(list(enumerate(code))):
            for position, operand in enumerate(vector.operands, 1):
                wants = position < len(vector.operands) or not vector.reads_memory
                self._uses.setdefault(operand, []).append((time, wants))

    def compute(self, vector: Vector) -> None:
        operands = list(vector.operands)
        if vector.commutes and operands[0] not in self.held and operands[1] in self.held:
            operands.reverse()
        for operand in operands[:-1] if vector.reads_memory else operands:
            self._load(operand, operands)
        names = [self._name(operand) for operand in operands]
        for operand in operands:
            self._use(operand)
        self._now += 1
        self.held[vector] = self._free_register(keep=())
        self.statements.append(f"{self._name(vector)} = {vector.form.format(*names)};")
        if vector.home:
            self.statements.append(f"{vector.home} = {self._name(vector)};")
            if vector not in self._uses:
                del self.held[vector]
        # Only now, or the spill that made room could overwrite an operand.
        for operand in operands:
            if not self._uses[operand]:
                self._spilled.pop(operand, None)

    def store(self, place: str, vector: Vector) -> None:
        self._load(vector, [vector])
        self.statements.append(f"{place} = {self._name(vector)};")
        self._use(vector)

    def _name(self, vector: Vector) -> str:
        if vector in self.held:
            return f"y{self.held[vector]}"
        return vector.form if vector.in_memory else vector.home or f"s{self._spilled[vector]}"

    def _use(self, vector: Vector) -> None:
        self._uses[vector].pop()
        if not self._uses[vector]:
            self.held.pop(vector, None)

    def _load(self, vector: Vector, keep: Sequence[Vector]) -> None:
        if vector not in self.held:
            source = self._name(vector)
            self.held[vector] = self._free_register(keep)
            self.statements.append(f"{self._name(vector)} = {source};")

    def _idleness(self, vector: Vector) -> float:
        """How little is lost by giving up the register of `vector`."""
        uses = self._uses[vector]
        wanted = next((time for time, wants in reversed(uses) if wants), math.inf)
        if vector.in_memory or vector.home or vector in self._spilled:
            return 2 * (min(wanted, uses[0][0] + 1000) - self._now + 1)
        return min(wanted, uses[0][0]) - self._now

    def _free_register(self, keep: Sequence[Vector]) -> int:
        if len(self.held) < REGISTERS:
            self.registers = max(self.registers, len(self.held) + 1)
            return min(set(range(REGISTERS)).difference(self.held.values()))
        victim = max((x for x in self.held if x not in keep), key=self._idleness)
        if not (victim.in_memory or victim.home or victim in self._spilled):
            slot = next(n for n in count() if n not in self._spilled.values())
            self.statements.append(f"s{slot} = {self._name(victim)};")
            self._spilled[victim] = slot
            self.slots = max(self.slots, slot + 1)
        return self.held.pop(victim)
