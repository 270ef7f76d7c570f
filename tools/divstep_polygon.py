"""Finds the linear forms of proofs/Math/DivstepBound.v, which checks them.

    python -m tools.divstep_polygon

It adds to a symmetric polygon the image of a corner that lies furthest outside, until none does.
"""

from collections.abc import Iterator
from fractions import Fraction
from itertools import pairwise
from math import ceil

Form = tuple[int, int]

RATE = Fraction(32, 43)
LEAST = 256
LONG = 5


def det(p: Form, q: Form) -> int:
    return p[0] * q[1] - p[1] * q[0]


def lower_hull(forms: list[Form]) -> list[Form]:
    """Of the forms and their negatives. The first corner is the negative of the last."""
    hull: list[Form] = []
    for p in sorted({*forms, *((-a, -b) for a, b in forms)}):
        while len(hull) > 1 and det(hull[-2], hull[-1]) + det(hull[-1], p) <= det(hull[-2], p):
            hull.pop()
        hull.append(p)
    return hull


def images(hull: list[Form]) -> Iterator[tuple[Form, Fraction]]:
    """Each corner pulled back through each extreme lap, and the factor by which it may grow."""
    for a, b in hull:
        for k in range(LONG + 1):
            for q in (1, 2 * 2**k - 1) if k < LONG else (0, 2 * 2**k):
                yield (-b * 2**k, 2 * 2**k * a + b * q), (2 * RATE) ** (2 * k + 1)


def norm(hull: list[Form], form: Form) -> Fraction:
    return min(
        Fraction(abs(det(form, q)) + abs(det(p, form)), det(p, q)) for p, q in pairwise(hull)
    )


def search() -> list[Form]:
    hull = lower_hull([(LEAST, 0), (0, LEAST // 2)])
    while True:
        excess, form, factor = max((norm(hull, x) / c, x, c) for x, c in images(hull))
        if excess <= 1:
            return hull[1:]
        a, b = (ceil(x / factor) if x > 0 else -ceil(-x / factor) for x in form)
        hull = lower_hull([*hull, (a, b)])


if __name__ == "__main__":
    print(search())
