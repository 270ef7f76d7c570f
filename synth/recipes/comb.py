"""The table of the signed comb of ed25519_base. Twin: proofs/Algorithms/CombEntries.v.

With G = BASE / 16, k BASE is 8 (2^256 - 1) G plus the sum of (2 k_i - 1) 2^i 8 G over the bits k_i.
A digit gathers four of those terms, four bits apart, from one block of 16 bits.
"""

from functools import cache

from spec.edwards import BASE, D, L, P, Point, add, divide, multiply, negate

ROWS = 16
ENTRIES = 8

# 2 d = -2 * 121665 / 121666, so these small factors take the place of (1, 1, 2, -2 d).
FACTORS = (121666, 121666, 2 * 121666, 2 * 121665)

Entry = tuple[int, int, int]
"""((y - x) / 2, (y + x) / 2, -d x y)"""


def _sixteenth() -> Point:
    return multiply(pow(16, -1, L), BASE)


def start() -> tuple[int, int, int, int]:
    """(2^256 - 1) G, as (X, Y, Z, T). It is doubled three times."""
    x, y = multiply(2**256 - 1, _sixteenth())
    return x, y, 1, x * y % P


@cache
def rows() -> list[list[Entry]]:
    """Entry j of row r is (4096 +- 256 +- 16 +- 1) 2^(16 r) 8 G, with + for each set bit of j."""
    teeth = [multiply(8, _sixteenth())]
    while len(teeth) < 4 * ROWS:
        tooth = teeth[-1]
        for _ in range(4):
            tooth = add(tooth, tooth)
        teeth.append(tooth)
    table = []
    for row in range(ROWS):
        top, *lower = reversed(teeth[4 * row : 4 * row + 4])
        points = [top]
        for tooth in lower:
            points = [add(q, signed) for q in points for signed in (negate(tooth), tooth)]
        table.append([(divide(y - x, 2), divide(y + x, 2), -D * x * y % P) for x, y in points])
    return table
