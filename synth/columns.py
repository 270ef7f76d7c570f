"""Vector products whose one carry chain runs along with the columns, as each is summed.

Limbs stay in double words, so that they can be added to columns. Only the top limb is left loose.
"""

from collections.abc import Callable

from synth import field, karatsuba
from synth.builder import Builder
from synth.field import Element
from synth.interval import Interval
from synth.ir import Value


def carried(b: Builder, column: Callable[[int], Value], above: Value | None = None) -> list[Value]:
    """The limbs of the columns, which are asked for in the chain's order, plus 2^bits `above`."""
    layout, top = b.layout, b.layout.limbs - 1
    h = {top - 1: column(top - 1)}
    for k in [top - 1, top, *range(top)]:
        following = (k + 1) % layout.limbs
        if following not in h:
            h[following] = column(following)
        with b.limb(k):
            excess = b.shift_right(h[k], layout.width(k), "c")
            h[k] = b.low_bits(h[k], layout.width(k), f"h{k}")
            if k == top:
                excess = _folded(b, b.add(excess, above, "c") if above else excess)
        with b.limb(following):
            h[following] = b.add(h[following], excess, f"h{following}")
    return [h[k] for k in range(layout.limbs)]


def square(b: Builder, f: Element) -> list[Value]:
    """Each limb needs at most its double, and one multiple of the fold."""
    f, layout, n = field.narrow(b, f), b.layout, b.layout.limbs

    def column(k: int) -> Value:
        sums: dict[int, Value] = {}
        for i in range(n):
            if i <= (j := (k - i) % n):
                _, power, fold = layout.landing(i, j)
                weight = power * fold * (1 if i == j else 2)
                right = fold * layout.landing(j, j)[1] if fold > 1 else max(weight // 2, 1)
                with b.limb(j):
                    factors = b.multiple(f[i], weight // right), b.multiple(f[j], right)
                field.accumulate(b, sums, k, *factors)
        return sums[k]

    return carried(b, column)


def multiply(b: Builder, f: Element, g: Element) -> list[Value]:
    """By Karatsuba on the even and the odd limbs. fold * (even + odd) of g must fit a word."""
    f, g, half = field.narrow(b, f), field.narrow(b, g), b.layout.limbs // 2
    odds: dict[int, Value] = {}
    for j in range(half):
        karatsuba.add_row(b, odds, f[1::2], g[2 * j + 1], j, lag=0)
    f_sum = [b.add(f[2 * j], f[2 * j + 1], "f_sum") for j in range(half)]
    mixed: dict[int, Value] = {}
    for j in range(half):
        karatsuba.add_row(b, mixed, f_sum, b.add(g[2 * j], g[2 * j + 1], "g_sum"), j, lag=0)
    rest = [b.sub(mixed[j], odds[j], "rest") for j in range(half)]
    _, power, _ = b.layout.landing(1, 1)
    evens: dict[int, Value] = {}

    def column(k: int) -> Value:
        j = k // 2
        if k % 2:
            return b.sub(rest[j], evens[j], f"h{k}")
        for i in range(half):
            right = b.multiple(g[2 * ((j - i) % half)], b.layout.fold if i > j else 1)
            field.accumulate(b, evens, j, f[2 * i], right)
        return b.add(evens[j], karatsuba.times(b, odds[j - 1], power), f"h{k}") if j else evens[j]

    return carried(b, column, karatsuba.times(b, odds[half - 1], power))


def _folded(b: Builder, excess: Value) -> Value:
    if excess.bound.within(Interval.unsigned(b.layout.word_bits)):
        return b.product(b.narrow(excess), b.layout.fold, "c")
    return karatsuba.times(b, excess, b.layout.fold)
