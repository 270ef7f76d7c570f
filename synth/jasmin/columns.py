"""Four elements mod 2^255 - 19 at once, in ten limbs of 26, 25, 26, ... bits.

A product is ten 64-bit columns, which may be added to others before one chain carries them.
Only the low half of a limb's lane is read.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from itertools import combinations_with_replacement

from synth.jasmin.listing import Listing, OnDemand
from synth.jasmin.registers import Vector
from synth.layout import Layout

P = 2**255 - 19
LIMBS = Layout(P, Fraction(51, 2), word_bits=32, lanes=4)
N = LIMBS.limbs
HALF = N // 2

LOOSE = 1  # the limb in which the chain ends
SLACK = 1 << 12  # how far it may exceed its width
CARRIED = [bound.high + SLACK * (k == LOOSE) for k, bound in enumerate(LIMBS.tight())]

DIAGONALS = [0, 1, -4, 2, -3, 3, -2, 4, -1]  # d - 5 is 19 times d

Element = Mapping[int, Vector]


def same_in_lanes(c: Listing, value: int) -> Vector:
    return c.constant(f"HEX_{value:X}", [value] * LIMBS.lanes)


def sub_words(c: Listing, a: Vector, b: Vector) -> Vector:
    return c.emit("{} -8u32 {}", a, b)


def signed_mul(c: Listing, a: Vector, b: Vector) -> Vector:
    return c.emit("#VPMUL_256({}, {})", a, b, commutes=True)


def accumulate(c: Listing, columns: dict[int, Vector], k: int, term: Vector) -> None:
    columns[k] = c.add(columns[k], term) if k in columns else term


# Carries.


def carry(c: Listing, columns: Element, *, large: bool = False) -> Iterator[tuple[int, Vector]]:
    """Each limb when it is ready, to be `masked`. Column 9 is below 2^57, or 2^58 if `large`."""
    total = columns[0]
    for k in range(1, N):
        column, below = columns[k], total
        total = c.add(c.shift_right(below, LIMBS.width(k - 1)), column)
        if k - 1 == 0:
            lowest = c.low_bits(below, LIMBS.width(0))
        elif k - 1 == LOOSE:
            loose = c.low_bits(below, LIMBS.width(LOOSE))
        else:
            yield k - 1, below
    excess = c.shift_right(total, LIMBS.width(N - 1))
    if large:
        wrapped = c.add(c.add(c.add(excess, excess), excess), c.shift_left(excess, 4))
    else:
        wrapped = c.times(excess, LIMBS.fold)
    yield N - 1, total
    lowest = c.add(wrapped, lowest)
    loose = c.add(c.shift_right(lowest, LIMBS.width(0)), loose)
    yield 0, lowest
    yield LOOSE, loose


def masked(c: Listing, k: int, limb: Vector) -> Vector:
    return limb if k == LOOSE else c.low_bits(limb, LIMBS.width(k))


def largest_columns(f: Sequence[int], g: Sequence[int]) -> list[int]:
    columns = [0] * N
    for i in range(N):
        for j in range(N):
            k, power, fold = LIMBS.landing(i, j)
            columns[k] += power * fold * f[i] * g[j]
    return columns


# Squares.


def _factors(i: int, j: int) -> tuple[tuple[int, int], tuple[int, int]]:
    """For the term of a square in limbs i <= j: two limbs, each with its multiplier.

    Thirteen multiples serve, and the odd columns need few but those of the odd limbs.
    """
    _, power, fold = LIMBS.landing(i, j)
    if i == j:
        return (i, power * fold), (j, 1)
    if i % 2 == j % 2:
        return (i, 2), (j, power * fold)
    odd, even = (i, j) if i % 2 else (j, i)
    if fold == 1:
        return ((odd, 2), (even, 1)) if odd < N - 1 else ((even, 2), (odd, 1))
    return ((odd, 2 * fold), (even, 1)) if odd >= HALF else ((odd, 2), (even, fold))


def square(c: Listing, f: Element) -> Element:
    """For limbs up to 3.3 times 2^width. The odd columns are left until the chain asks for them."""

    @cache
    def multiple(i: int, factor: int) -> Vector:
        if factor == 1:
            return f[i]
        return c.add_words(f[i], f[i]) if factor == 2 else c.times(f[i], factor)

    columns: dict[int, Vector] = {}

    def add_term(i: int, j: int) -> None:
        left, right = _factors(i, j)
        accumulate(c, columns, (i + j) % N, c.mul(multiple(*left), multiple(*right)))

    for parity in (0, 1):
        for i, j in combinations_with_replacement(range(parity, N, 2), 2):
            add_term(i, j)

    def column(k: int) -> Vector:
        if k % 2:
            for i in range(0, N, 2):
                add_term(*sorted((i, (k - i) % N)))
        return columns[k]

    return OnDemand(column)


def scale(c: Listing, columns: Element, factor: int) -> Element:
    """Times a factor below 2^20, with no carry: a column's high half counts in the next one."""

    def column(k: int) -> Vector:
        below = (k - 1) % N
        weight = factor * (1 if k else LIMBS.fold) << LIMBS.word_bits - LIMBS.width(below)
        high = c.times(c.shift_right(columns[below], LIMBS.word_bits), weight)
        return c.add(c.times(columns[k], factor), high)

    return OnDemand(column)


# Products.


@dataclass(frozen=True)
class Matrix:
    """Multiplication by g, as three Toeplitz matrices of five rows, each given by its diagonals.

    With y = 2^51, let g = e(y) + 2^26 o(y), and f = u(y) + 2^26 v(y). The even columns of f g are
    e (u + v) + (2 y o - e) v, and the odd ones e (u + v) + (o - e) u: 75 products of limbs.
    """

    shared: Element  # e
    to_even: Element  # 2 y o - e, which is signed
    to_odd: Element  # o - e, also signed


def matrix_of(c: Listing, g: Element) -> Matrix:
    """For a carried g."""

    def folded(upper: Element) -> Element:
        fold = c.constant(f"TIMES_{LIMBS.fold}", [LIMBS.fold] * LIMBS.lanes)
        return OnDemand(lambda d: upper[d] if d >= 0 else signed_mul(c, upper[d + HALF], fold))

    def to_even(d: int) -> Vector:
        odd = g[(2 * d - 1) % N]
        return sub_words(c, c.add_words(odd, odd) if d else c.times(odd, 2 * LIMBS.fold), g[2 * d])

    return Matrix(
        folded(OnDemand(lambda d: g[2 * d])),
        folded(OnDemand(to_even)),
        folded(OnDemand(lambda d: sub_words(c, g[2 * d + 1], g[2 * d]))),
    )


def multiply(
    c: Listing, m: Matrix, f: Element, at_least: Sequence[int] = (), *, stored: bool = False
) -> Element:
    """The columns of a product. With `at_least`, a multiple of p adds that much to each.

    Each diagonal is used up before the next is made; or each limb of f, if `m` is `stored`.
    """
    places = [(d, i) for d in DIAGONALS for i in range(HALF) if 0 <= i + d < HALF]
    if stored:
        places.sort(key=lambda place: place[1])

    sums = OnDemand(lambda i: c.add_words(f[2 * i], f[2 * i + 1]))
    shared: dict[int, Vector] = {}
    for d, i in places:
        accumulate(c, shared, i + d, c.mul(sums[i], m.shared[d]))
    if at_least:
        biases, extra = _bias(at_least)
        shared = {j: c.add(shared[j], same_in_lanes(c, biases[j])) for j in range(HALF)}

    columns = {k: shared[k // 2] for k in range(N)}
    if at_least:
        columns[N - 2] = c.add(columns[N - 2], same_in_lanes(c, extra))
    for parity, diagonals in enumerate((m.to_even, m.to_odd)):
        for d, i in places:
            factors = diagonals[d], f[2 * i + 1 - parity]
            term = signed_mul(c, *(reversed(factors) if stored else factors))
            accumulate(c, columns, 2 * (i + d) + parity, term)
    return columns


def _bias(at_least: Sequence[int]) -> tuple[list[int], int]:
    """One number for each pair of columns; and more for column 8, as column 9 must stay small."""
    pairs = Layout(P, LIMBS.position(2), word_bits=64)
    needs = [max(at_least[2 * j : 2 * j + 2]) for j in range(HALF - 1)] + [at_least[N - 1]]
    extra, both = at_least[N - 2] - at_least[N - 1], 1 + (1 << LIMBS.width(0))
    wanted = -(extra << LIMBS.position(N - 2)) * pow(both, -1, P)
    shortfall = pairs.split((wanted - pairs.join(needs)) % P)
    return [need + more for need, more in zip(needs, shortfall, strict=True)], extra
