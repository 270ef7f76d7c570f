"""Straight-line AVX2 code from arrays on the stack to others, which stores each result at once."""

from collections.abc import Sequence

from synth.jasmin.listing import Listing
from synth.jasmin.printer import comment
from synth.jasmin.registers import Vector, _State

STORE = " = {}"


class StoringListing(Listing):
    def load(self, vector: Vector) -> Vector:
        """A copy, which is read from a register or a slot of its own."""
        self.code.append(Vector("{}", (vector,)))
        return self.code[-1]

    def store(self, place: str, vector: Vector) -> None:
        """Nothing that is read later may lie at `place`."""
        self.code.append(Vector(place + STORE, (vector,), reads_memory=False))

    def procedure(self, summary: str, name: str, parameters: Sequence[str], result: str) -> str:
        """The parameters and the result are each a type and a name."""
        state = _Stores(self.code)
        kind, _, array = result.rpartition(" ")
        body = [] if result in parameters else [f"{result};"]
        body.append(f"reg u256 {' '.join(f'y{i}' for i in range(state.registers))};")
        if state.slots:
            body.append(f"stack u256 {' '.join(f's{i}' for i in range(state.slots))};")
        body += [*state.statements, f"return {array};"]
        head = f"inline fn {name}({', '.join(parameters)}) -> {kind} {{"
        return "\n".join([*comment(summary), head, *(f"  {x}" for x in body), "}"])


class _Stores(_State):
    def __init__(self, code: Sequence[Vector]) -> None:
        super().__init__(code, [])
        for vector in code:
            if vector.form.endswith(STORE):
                self.store(vector.form.removesuffix(STORE), *vector.operands)
                self._now += 1
            else:
                self.compute(vector)
