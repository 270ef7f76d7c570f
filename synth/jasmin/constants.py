"""The constants of one Jasmin file that do not fit in an instruction."""

from collections.abc import Sequence


def literal(lanes: Sequence[int], vector_bits: int = 256) -> str:
    """Jasmin lists the highest lane first."""
    numbers = [str(x) if x < 1 << 20 else hex(x) for x in reversed(lanes)]
    if len(lanes) == 1:
        return numbers[0]
    return f"({len(lanes)}u{vector_bits // len(lanes)})[{', '.join(numbers)}]"


def spell(prefix: str, lanes: Sequence[int]) -> str:
    """A name such as MASK_26, or MASK_26_25 if the lanes alternate."""
    period = next(n for n in (1, 2, len(lanes)) if [*lanes[:n]] * (len(lanes) // n) == [*lanes])
    return "_".join([prefix, *map(str, lanes[:period])])


class Constants:
    def __init__(self, vector_bits: int = 256) -> None:
        self.vector_bits = vector_bits
        self._values: dict[str, tuple[int, ...]] = {}

    def refer(self, name: str, lanes: Sequence[int]) -> str:
        if self._values.setdefault(name, tuple(lanes)) != tuple(lanes):
            raise ValueError(f"two different constants are named {name}")
        return name

    def declarations(self) -> list[str]:
        bits = self.vector_bits
        return [
            f"u{64 if len(lanes) == 1 else bits} {name} = {literal(lanes, bits)};"
            for name, lanes in sorted(self._values.items())
        ]
