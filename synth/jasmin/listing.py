"""Straight-line AVX2 code whose operands and results may stay in registers."""

from collections.abc import Callable, Mapping, Sequence

from synth.jasmin.constants import Constants
from synth.jasmin.printer import comment
from synth.jasmin.registers import Vector, _State


class OnDemand(dict[int, Vector]):
    """Vectors that are computed where they are first used."""

    def __init__(self, make: Callable[[int], Vector]) -> None:
        super().__init__()
        self._make = make

    def __missing__(self, key: int) -> Vector:
        self[key] = self._make(key)
        return self[key]


class Listing:
    """Instructions on four 64-bit lanes, in the order in which they are asked for."""

    def __init__(self, constants: Constants) -> None:
        self.code: list[Vector] = []
        self._constants = constants
        self._arguments: dict[Vector, str] = {}
        self._places: dict[str, Vector] = {}

    def argument(self, name: str) -> Vector:
        """A register that the caller has filled."""
        vector = Vector(name)
        self._arguments[vector] = name
        return vector

    def memory(self, place: str) -> Vector:
        return self._places.setdefault(place, Vector(place, in_memory=True))

    def constant(self, name: str, lanes: Sequence[int]) -> Vector:
        return self.memory(self._constants.refer(name, lanes))

    def emit(self, form: str, *operands: Vector, commutes: bool = False) -> Vector:
        """Only an instruction of two vectors takes one from memory."""
        self.code.append(Vector(form, operands, commutes=commutes, reads_memory=len(operands) > 1))
        return self.code[-1]

    def add(self, a: Vector, b: Vector) -> Vector:
        return self.emit("{} +4u64 {}", a, b, commutes=True)

    def add_words(self, a: Vector, b: Vector) -> Vector:
        return self.emit("{} +8u32 {}", a, b, commutes=True)

    def sub(self, a: Vector, b: Vector) -> Vector:
        return self.emit("{} -4u64 {}", a, b)

    def mul(self, a: Vector, b: Vector) -> Vector:
        """Of the low 32 bits of each lane."""
        return self.emit("#VPMULU_256({}, {})", a, b, commutes=True)

    def times(self, a: Vector, factor: int) -> Vector:
        return self.mul(a, self.constant(f"TIMES_{factor}", [factor] * 4))

    def low_bits(self, a: Vector, width: int) -> Vector:
        mask = self.constant(f"LOW_{width}", [(1 << width) - 1] * 4)
        return self.emit("{} & {}", a, mask, commutes=True)

    def join(self, a: Vector, b: Vector) -> Vector:
        """Of lanes with no bit in common."""
        return self.emit("{} | {}", a, b, commutes=True)

    def shift_left(self, a: Vector, count: int) -> Vector:
        return self.emit(f"{{}} <<4u64 {count}", a)

    def shift_right(self, a: Vector, count: int) -> Vector:
        return self.emit(f"{{}} >>4u64 {count}", a)

    def permute(self, a: Vector, lanes: Sequence[int]) -> Vector:
        if tuple(lanes) == (1, 0, 3, 2):
            return self.emit("#VPSHUFD_256({}, 0x4e)", a)
        order = sum(lane << 2 * i for i, lane in enumerate(lanes))
        return self.emit(f"#VPERMQ({{}}, {order:#04x})", a)

    def blend(self, a: Vector, b: Vector, lanes_of_b: Sequence[int]) -> Vector:
        choice = sum(3 << 2 * lane for lane in lanes_of_b)
        return self.emit(f"#VPBLEND_8u32({{}}, {{}}, {choice:#04x})", a, b)

    def function(self, summary: str, head: str, results: Mapping[str, Vector]) -> str:
        """`results` are the cells of one array, which is declared unless `head` has it."""
        state = _Registers(self.code, results, self._arguments)
        array = next(iter(results)).partition("[")[0]
        parameters, _, kind = head.partition(" -> ")
        body = [] if f" {array}," in parameters.replace(")", ",") else [f"{kind} {array};"]
        body.append(f"reg u256 {' '.join(f'y{i}' for i in range(state.registers))};")
        if state.slots:
            body.append(f"stack u256 {' '.join(f's{i}' for i in range(state.slots))};")
        body += [*state.statements, f"return {array};"]
        return "\n".join(
            [*comment(summary), f"inline fn {head} {{", *(f"  {x}" for x in body), "}"]
        )


class _Registers(_State):
    def __init__(
        self, code: Sequence[Vector], results: Mapping[str, Vector], arguments: Mapping[Vector, str]
    ) -> None:
        super().__init__(code, list(results.values()))
        for vector, name in arguments.items():
            self.held[vector] = self._free_register(keep=())
            self.statements.append(f"{self._name(vector)} = {name};")
        for vector in code:
            self.compute(vector)
        for place, vector in results.items():
            self.store(place, vector)
