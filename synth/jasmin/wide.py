"""Four elements mod 2^255 - 19 at once, with no carry chain.

A *wide* element is five 64-bit lanes in radix 2^51, with room for sums and differences. `split`
cuts each into an even limb of 26 bits and an odd one of 25 for the multiplier, and `merge` makes a
product's columns wide again. Both move carries by one place only, so all five go side by side.

Split limbs exceed their width by less than 2^16, and their products are below 2^59 when wide.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache

from synth.jasmin.listing import Listing, OnDemand
from synth.jasmin.registers import Vector

N = 5
FOLD = 19
EVEN, ODD = 26, 25
RADIX = EVEN + ODD
BIAS = [((1 << RADIX) - (1 if j else FOLD)) << 10 for j in range(N)]  # 2^10 p

Wide = Mapping[int, Vector]


@dataclass(frozen=True)
class Split:
    even: Mapping[int, Vector]
    odd: Mapping[int, Vector]


def starting_at(first: int) -> list[int]:
    return [(first + n) % N for n in range(N)]


def negate_lanes(c: Listing, x: Vector, j: int, lanes: Sequence[int]) -> Vector:
    """For limb j of a wide element, of at most 2^60. The result is below 2^61."""
    bias = c.constant("BIAS_HIGH" if j else "BIAS_LOW", [BIAS[j]] * 4)
    return c.blend(x, c.sub(bias, x), lanes)


def split(c: Listing, wide: Wide, order: Sequence[int]) -> Split:
    """For limbs below 2^62, which arrive in `order`."""
    even, odd, low, top = {}, {}, {}, {}
    for j in order:
        odd[j] = c.low_bits(c.shift_right(wide[j], EVEN), ODD)
        top[(j + 1) % N] = _carried(c, wide[j], RADIX, j)
        low[j] = c.low_bits(wide[j], EVEN)
        for k in (j, (j + 1) % N):
            if k in low and k in top:
                even[k] = c.add(low.pop(k), top[k])
    return Split(even, odd)


def merge(c: Listing, columns: Split) -> Wide:
    def limb(j: int) -> Vector:
        below = (j - 1) % N
        carry = _carried(c, columns.odd[below], ODD, below)
        rest = c.add(carry, c.shift_left(c.low_bits(columns.odd[j], ODD), EVEN))
        return c.add(rest, columns.even[j])

    return OnDemand(limb)


def _carried(c: Listing, x: Vector, width: int, j: int) -> Vector:
    excess = c.shift_right(x, width)
    return c.times(excess, FOLD) if j == N - 1 else excess


def multiply(c: Listing, f: Split, g: Split, order: Sequence[int]) -> Wide:
    """By Karatsuba on the even and the odd limbs. Those of g may be a bit too wide."""
    later = [*order[1:], order[0]]  # an even limb waits for the wide limb below it
    f_sum = OnDemand(lambda j: c.add_words(f.even[j], f.odd[j]))
    g_sum = OnDemand(lambda j: c.add_words(g.even[j], g.odd[j]))
    odds = _by_rows(c, f.odd, g.odd, order)
    sums = _by_rows(c, f_sum, g_sum, later)
    rest = [c.sub(sums[j], odds[j]) for j in range(N)]
    evens = _by_columns(c, f.even, g.even, later)

    def even_column(j: int) -> Vector:
        """Two odd limbs weigh 2^52 more than two even ones."""
        total, x = evens[j], odds[(j - 1) % N]
        if j:
            return c.add(total, c.add(x, x))
        return c.add(total, c.add(c.add(c.shift_left(x, 5), c.shift_left(x, 2)), c.add(x, x)))

    return merge(c, Split(OnDemand(even_column), OnDemand(lambda j: c.sub(rest[j], evens[j]))))


def _by_rows(c: Listing, f: Wide, g: Wide, order: Sequence[int]) -> Wide:
    columns: dict[int, Vector] = {}
    for j in order:
        folded = c.times(g[j], FOLD) if j else g[j]
        for i in order:
            _accumulate(c, columns, (i + j) % N, c.mul(f[i], g[j] if i + j < N else folded))
    return columns


def _by_columns(c: Listing, f: Wide, g: Wide, order: Sequence[int]) -> Wide:
    folded = OnDemand(lambda j: c.times(g[j], FOLD))

    def column(k: int) -> Vector:
        """Each addition is one product behind."""
        terms = (c.mul(f[i], g[k - i] if i <= k else folded[k - i + N]) for i in order)
        total, waiting = next(terms), next(terms)
        for term in terms:
            total, waiting = c.add(total, waiting), term
        return c.add(total, waiting)

    return OnDemand(column)


def square(c: Listing, f: Split, order: Sequence[int]) -> Wide:
    """The products of odd limbs go first, as those are ready first; then the odd columns."""

    @cache
    def multiple(i: int, factor: int) -> Vector:
        limb = (f.odd if i % 2 else f.even)[i // 2]
        if factor == 1:
            return limb
        return c.add_words(limb, limb) if factor == 2 else c.times(limb, factor)

    def arrival(i: int) -> float:
        return order.index(i // 2) + (0 if i % 2 else 1.5)

    pairs = [(i, j) for i in range(2 * N) for j in range(i, 2 * N)]
    pairs.sort(key=lambda pair: max(map(arrival, pair)))
    columns: dict[int, Vector] = {}

    def add_terms(terms: Sequence[tuple[int, int]]) -> None:
        for i, j in terms:
            weight = (1 if i == j else 2) * (2 if i & j & 1 else 1)
            right = 2 if weight == 4 else 1
            if i + j >= 2 * N:
                weight, right = FOLD * weight, FOLD << j % 2
            term = c.mul(multiple(i, weight // right), multiple(j, right))
            _accumulate(c, columns, (i + j) % (2 * N), term)

    def column(k: int) -> Vector:
        add_terms([(i, j) for i, j in pairs if (i + j) % (2 * N) == k and not i & j & 1])
        return columns[k]

    add_terms([(i, j) for i, j in pairs if i & j & 1])
    odd = {j: column(2 * j + 1) for j in order}
    return merge(c, Split(OnDemand(lambda j: column(2 * j)), odd))


def _accumulate(c: Listing, columns: dict[int, Vector], k: int, term: Vector) -> None:
    columns[k] = c.add(columns[k], term) if k in columns else term


def to_words(c: Listing, wide: Wide) -> list[Vector]:
    """The four 64-bit words of a congruent integer."""
    limbs = [wide[j] for j in range(N)]
    for j in starting_at(N - 1):
        above = (j + 1) % N
        limbs[above] = c.add(limbs[above], _carried(c, limbs[j], RADIX, j))
        limbs[j] = c.low_bits(limbs[j], RADIX)
    words = []
    for j in range(N - 1):
        used = (64 - RADIX) * j
        low = c.shift_right(limbs[j], used) if used else limbs[j]
        words.append(c.join(low, c.shift_left(limbs[j + 1], RADIX - used)))
    return words
