"""A vector product by one level of Karatsuba on the even and the odd limbs.

With y = 2^(2 radix), the even limbs of an element are a polynomial in y and so are the odd ones.
Three products of those, mod y^(n/2) - fold, take the place of four.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from synth import vector
from synth.builder import Builder
from synth.field import Element
from synth.ir import Constant, Place, Value
from synth.layout import Bounds, LayoutError


@dataclass(frozen=True)
class Schedule:
    """The order of the work, which does not change the result."""

    rows: Sequence[int]  # the odd limbs of g (2j + 1 is j), in the order in which they arrive
    first_lags: Sequence[int]  # by how many products the additions trail, in each row of odd * odd
    lag: int  # the same in (even + odd) * (even + odd)
    loose: int  # where the carry chains end: see vector.two_chains


def multiply(
    b: Builder,
    f_bounds: Bounds,
    g_bounds: Bounds,
    schedule: Schedule,
    addend: Sequence[Constant] = (),
) -> list[Value]:
    """Declares the operands, and gives f * g + sum(addend[j] y^j), carried, with masks owed.

    Odd limbs come in registers and even ones on the stack, as does `g_folded`, which is
    fold * g_even[1:].
    """
    layout = b.layout
    if layout.limbs % 2 or layout.position(2) * layout.limbs != 2 * layout.bits:
        raise LayoutError("Karatsuba needs pairs of limbs that all have the same width")
    if sorted(schedule.rows) != list(range(layout.limbs // 2)):
        raise ValueError("the schedule must list every row exactly once")
    f_even = b.parameter("f_even", f_bounds[0::2], place=Place.STACK)
    f_odd = b.parameter("f_odd", f_bounds[1::2])
    g_even = b.parameter("g_even", g_bounds[0::2], place=Place.STACK)
    g_odd = b.parameter("g_odd", g_bounds[1::2])
    folded = []
    for j, limb in enumerate(g_even[1:], 1):
        with b.limb(2 * j):
            folded.append(b.copy(b.multiple(limb, layout.fold), "folded", place=Place.STACK))
    b.precomputed("g_folded", folded)

    odds: dict[int, Value] = {}
    g_sum = {}
    for j, lag in zip(schedule.rows, schedule.first_lags, strict=True):
        with b.limb(2 * j + 1):
            g_sum[j] = b.copy(b.add(g_odd[j], g_even[j], "t"), f"g_sum{j}", place=Place.STACK)
        add_row(b, odds, f_odd, g_odd[j], j, lag)

    saved, shares, f_sum = [], [], []
    for j in range(len(odds)):
        with b.limb(2 * j):
            saved.append(b.copy(odds[j], f"odds{j}", place=Place.STACK))
            shares.append(_share_of_even_column(b, odds, j, addend))
            f_sum.append(b.add(f_odd[j], f_even[j], f"f_sum{j}"))

    mixed: dict[int, Value] = {}
    for j in schedule.rows:
        add_row(b, mixed, f_sum, b.copy(g_sum[j], "g"), j, schedule.lag)

    h: dict[int, Value] = {}
    f = []
    for j, odd in enumerate(saved):
        with b.limb(2 * j + 1):
            h[2 * j + 1] = b.sub(mixed[j], odd, f"h{2 * j + 1}")
        f.append(b.copy(f_even[j], f"f{j}"))

    # Each column of even * even is summed one round before the carries reach it.
    rounds = vector.two_chains(layout, schedule.loose)
    for n, (limbs, owe_masks) in enumerate(rounds):
        ahead = sorted(rounds[n + 1][0]) if n + 1 < len(rounds) else []
        for j in [k // 2 for k in (*sorted(limbs), *ahead)]:
            if 2 * j not in h:
                with b.limb(2 * j):
                    evens = _column(b, f, [*reversed(g_even[: j + 1]), *reversed(folded[j:])])
                    h[2 * j + 1] = b.sub(h[2 * j + 1], evens, f"h{2 * j + 1}")
                    h[2 * j] = b.add(evens, shares[j], f"h{2 * j}")
        vector.carry_round(b, h, limbs, owe_masks=owe_masks)
    return [h[k] for k in range(layout.limbs)]


def add_row(b: Builder, sums: dict[int, Value], f: Element, g: Value, j: int, lag: int) -> None:
    """Adds f * g * y^j, with each addition `lag` products behind its own."""
    n = len(f)
    with b.limb(2 * j + 1):
        folded = b.mul(g, b.layout.fold, "folded") if j else g
    products = []
    for i in range(n + lag):
        if i < n:
            k = (i + j) % n
            name = f"t{i}" if k in sums else f"sum{k}"
            products.append(b.product(f[i], g if i + j < n else folded, name))
        if i >= lag:
            k, term = (i - lag + j) % n, products[i - lag]
            with b.limb(2 * k + 1):
                sums[k] = b.add(sums[k], term, f"sum{k}") if k in sums else term


def _column(b: Builder, f: Element, g: Element) -> Value:
    """The sum of f[i] * g[i], with each addition one product behind."""
    total, waiting = b.product(f[0], g[0], "evens"), None
    for i in range(1, len(f)):
        term = b.product(f[i], g[i], f"t{i}")
        total = b.add(total, waiting, "evens") if waiting else total
        waiting = term
    return b.add(total, waiting, "evens") if waiting else total


def _share_of_even_column(
    b: Builder, odds: dict[int, Value], j: int, addend: Sequence[Constant]
) -> Value:
    """Two odd limbs weigh y, or 2y, more than two even ones."""
    _, power, _ = b.layout.landing(1, 1)
    share = times(b, odds[(j - 1) % len(odds)], power)
    if j == 0:
        share = times(b, share, b.layout.fold)
    if addend:
        share = b.add(share, addend[j], "t")
    return b.copy(share, f"share{j}", place=Place.STACK)


def times(b: Builder, x: Value, factor: int) -> Value:
    """By shifts and additions, as a column is too wide for the multiplier."""
    total = x if factor % 2 else None
    for bit in range(1, factor.bit_length()):
        if factor >> bit & 1:
            term = b.add(x, x, "t") if bit == 1 else b.shift_left(x, bit, "t")
            total = b.add(term, total, "t") if total else term
    assert total is not None
    return total
