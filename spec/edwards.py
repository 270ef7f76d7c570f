"""The curve edwards25519 of RFC 8032, -x^2 + y^2 = 1 + D x^2 y^2, and the encoding of its points.

Twin: Edwards.v.
"""

from spec.encoding import bit, decode, encode

P = 2**255 - 19
L = 2**252 + 27742317777372353535851937790883648493
# -121665 / 121666
D = 37095705934669439343138083508754565189542113879843219016388785533085940283555
# 2^((P - 1) / 4), whose square is -1
I = 19681161376707505956807079304988542015446066515923890162744021073123829784752  # noqa: E741

Point = tuple[int, int]  # (x, y)

NEUTRAL = 0, 1
BASE = (
    15112221349535400772501151409588531511454012693041857206046113283949847762202,
    46316835694926478169428394003475163141307993866256225615783033603165251855960,
)


def divide(a: int, b: int) -> int:
    """a / b, with a / 0 = 0. The twin raises b to the power P - 2, which is slower here."""
    return a * pow(b, -1, P) % P if b % P != 0 else 0


def on_curve(q: Point) -> bool:
    x, y = q
    return 0 <= x < P and 0 <= y < P and (y**2 - x**2 - 1 - D * x**2 * y**2) % P == 0


def add(q: Point, r: Point) -> Point:
    (x1, y1), (x2, y2) = q, r
    t = D * x1 * x2 * y1 * y2
    return divide(x1 * y2 + x2 * y1, 1 + t), divide(y1 * y2 + x1 * x2, 1 - t)


def negate(q: Point) -> Point:
    x, y = q
    return -x % P, y


def multiply(n: int, q: Point) -> Point:
    """For 0 <= n < 2^256."""
    r = NEUTRAL
    for i in reversed(range(256)):
        r = add(r, r)
        r = add(r, q) if bit(n, i) else r
    return r


def encode_point(q: Point) -> bytes:
    x, y = q
    return encode(32, y + 2**255 * (x % 2))


def decode_point(data: bytes) -> Point | None:
    """Like ZIP-215, this also accepts y >= P, and x = 0 with the sign bit set."""
    y = decode(data) % 2**255 % P
    square = divide(y**2 - 1, D * y**2 + 1)
    x = pow(square, (P + 3) // 8, P)
    x = x if x**2 % P == square else x * I % P
    return (x if x % 2 == decode(data) // 2**255 else -x % P, y) if x**2 % P == square else None
