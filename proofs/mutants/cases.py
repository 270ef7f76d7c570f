"""The inputs on which a mutant is compared with the original."""

from dataclasses import dataclass
from random import Random

from spec import edwards, kummer

# The bytes of the output, and of each input.
SHAPES = {
    "x25519": (32, (32, 32)),
    "x25519_four": (128, (128, 128)),
    "kummer": (48, (32, 48)),
    "field": (32, (32, 32)),
    "sha512": (64, (64, 128)),
    "ed25519": (64, (32, 32)),
    "ed25519_scalar": (32, (64, 32, 32)),
    "ed25519_decode": (72, (32,)),
    "ed25519_base": (96, (32,)),
    "ed25519_combine": (96, (32, 32, 64, 64)),
    "ed25519_encode": (32, (96,)),
}
FEW, MANY = 16, 20_000

# Clamping leaves it alone.
X25519_MINUS_ONE = 5 * edwards.L - 1


@dataclass(frozen=True)
class Case:
    inputs: tuple[bytes, ...]
    flag: int = 0

    def __bytes__(self) -> bytes:
        return b"".join(self.inputs) + bytes([self.flag])


def random_inputs(curve: str, random: Random) -> tuple[bytes, ...]:
    if curve != "ed25519_combine":
        return tuple(map(random.randbytes, SHAPES[curve][1]))
    scalars = [random.getrandbits(253).to_bytes(32, "little") for _ in range(2)]
    points = [edwards.multiply(random.getrandbits(8), edwards.BASE) for _ in range(2)]
    return (*scalars, *((x + (y << 256)).to_bytes(64, "little") for x, y in points))


def random_cases(curve: str, count: int) -> list[Case]:
    random = Random(count)
    return [Case(random_inputs(curve, random), i % 2) for i in range(count)]


def everyday_cases(curve: str) -> list[Case]:
    """Random ones, one whose last input is zero, for Kummer a point on the surface, and for four
    X25519 a zero among other points."""
    cases = random_cases(curve, FEW)
    *others, last = cases[0].inputs
    special = [bytes(len(last)), *([kummer.BASE] if curve == "kummer" else [])]
    if curve == "x25519_four":
        special.append(bytes(32) + last[32:])
    return cases + [Case((*others, each)) for each in special]


def aimed_cases(curve: str) -> list[Case]:
    """The scalar gives the point back, whose coordinates have one byte that is not 0.

    On Curve25519 that needs a point of the subgroup, which one coordinate in 16 is."""
    scalar, size = (1, 16) if curve == "kummer" else (X25519_MINUS_ONE, 32)
    values = [byte << shift for shift in (64, 8 * size - 8) for byte in range(1, 128)]
    coordinates = [value.to_bytes(size, "little") for value in values]
    copies = SHAPES[curve][0] // size
    return [Case((scalar.to_bytes(32, "little"), c * copies)) for c in coordinates]
