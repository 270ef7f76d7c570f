"""The point arithmetic of jasmin/ed25519_combine, with one point across the four lanes.

A point is the wide element [T, Y, X, Z]. An entry is [Y - X, Y + X, d T, Z], with an even limb and
the odd one above it in the two halves of each lane. The letters are those of RFC 8032, 5.1.4.
"""

from collections.abc import Sequence

from synth.jasmin import wide
from synth.jasmin.constants import Constants
from synth.jasmin.listing import Listing, OnDemand
from synth.jasmin.printer import print_file
from synth.jasmin.registers import Vector
from synth.jasmin.wide import N, Split, Wide, starting_at
from synth.recipes.combine_table import SCALE, SCALED_D, base_entries
from synth.recipes.edwards_c import LAYOUTS, P

IN_ORDER = starting_at(0)


def _point(c: Listing) -> list[Vector]:
    return [c.argument(f"p[{j}]") for j in range(N)]


def _cells(name: str, vectors: Wide, order: Sequence[int]) -> dict[str, Vector]:
    return {f"{name}[{j}]": vectors[j] for j in order}


def _cross_products(c: Listing, factors: Wide, neighbours: Sequence[int]) -> Wide:
    """[E H, G H, E F, F G]: each of four factors times the one in the lane `neighbours` gives."""
    f = wide.split(c, factors, IN_ORDER)
    g = Split(
        OnDemand(lambda j: c.permute(f.even[j], neighbours)),
        OnDemand(lambda j: c.permute(f.odd[j], neighbours)),
    )
    return wide.multiply(c, g, f, IN_ORDER)  # f is folded while g is permuted


def _from_ehfg(c: Listing, factors: Wide) -> dict[str, Vector]:
    return _cells("p", _cross_products(c, factors, (1, 3, 0, 2)), IN_ORDER)


def _sums(c: Listing, p: Vector, j: int) -> Vector:
    """[Y - X, Y + X, 2 T, 2 Z]"""
    x = c.permute(p, (2, 2, 0, 3))
    return c.add(c.permute(p, (1, 1, 0, 3)), wide.negate_lanes(c, x, j, [0]))


def double(c: Listing) -> str:
    p, order = _point(c), starting_at(N - 1)

    def operand(j: int) -> Vector:
        """[X, Y, X + Y, Z]"""
        no_t = c.blend(p[j], c.constant("ZERO", [0] * 4), [0])
        return c.add(no_t, c.permute(no_t, (2, 0, 1, 0)))

    squares = wide.square(c, wide.split(c, OnDemand(operand), order), order)

    def factor(j: int) -> Vector:
        """From [A, B, S, Z^2], through [H, G, -S, C], to [H, G, E, F]."""
        low, high, nothing = 0x0706050403020100, 0x0F0E0D0C0B0A0908, 0x8080808080808080
        shuffle = c.constant("SWAP_CLEAR_KEEP", [high, low, nothing, high])
        partners = c.emit("#VPSHUFB_256({}, {})", squares[j], shuffle)
        x = c.add(partners, wide.negate_lanes(c, squares[j], j, [1, 2]))
        return c.add(x, c.emit("#VPERM2I128({0}, {0}, 0x08)", x))

    result = _cells("p", _cross_products(c, OnDemand(factor), (2, 0, 3, 1)), order)
    return c.function("2 p.", "double_point(reg u256[5] p) -> reg u256[5]", result)


def add(c: Listing) -> str:
    p, q = _point(c), {j: c.memory(f"q[{j}]") for j in range(N)}
    f = wide.split(c, OnDemand(lambda j: _sums(c, p[j], j)), IN_ORDER)
    abcd = wide.multiply(c, f, Split(q, OnDemand(lambda j: c.shift_right(q[j], 32))), IN_ORDER)

    def factor(j: int) -> Vector:
        return c.add(c.permute(abcd[j], (1, 0, 3, 2)), wide.negate_lanes(c, abcd[j], j, [0, 2]))

    result = _from_ehfg(c, OnDemand(factor))
    return c.function("p + q.", "add_entry(reg u256[5] p, stack u256[5] q) -> reg u256[5]", result)


def extend(c: Listing) -> str:
    result = _from_ehfg(c, {j: c.memory(f"affine[{j}]") for j in range(N)})
    head = "extend(stack u256[5] affine) -> reg u256[5]"
    return c.function("The point (x, y), from [x, y, 1, 1].", head, result)


def to_entry(c: Listing) -> str:
    p = [c.memory(f"p[{j}]") for j in range(N)]
    sums = OnDemand(lambda j: wide.negate_lanes(c, _sums(c, p[j], j), j, [2]))
    f = wide.split(c, sums, IN_ORDER)
    scale = c.constant("ENTRY_SCALE", [SCALE, SCALE, -SCALED_D // 2, SCALE // 2])
    columns = Split(
        OnDemand(lambda j: c.mul(f.even[j], scale)), OnDemand(lambda j: c.mul(f.odd[j], scale))
    )
    h = wide.split(c, wide.merge(c, columns), IN_ORDER)
    pack = "#VPBLEND_8u32({}, {}, 0xaa)"
    packed = OnDemand(lambda j: c.emit(pack, h.even[j], c.shift_left(h.odd[j], 32)))
    head = "to_entry(stack u256[5] p) -> stack u256[5]"
    return c.function("The entry of p, scaled to clear d.", head, _cells("q", packed, IN_ORDER))


def to_words(c: Listing) -> str:
    words = dict(enumerate(wide.to_words(c, dict(enumerate(_point(c))))))
    head = "to_words(reg u256[5] p) -> stack u256[4]"
    return c.function("Each coordinate in four words.", head, _cells("words", words, range(4)))


def _packed(lanes: Sequence[Sequence[int]]) -> list[list[int]]:
    return [[x for limbs in lanes for x in limbs[2 * j : 2 * j + 2]] for j in range(N)]


def files() -> dict[str, str]:
    limbs, constants = LAYOUTS[32], Constants()
    functions = [f(Listing(constants)) for f in (double, add, extend, to_entry, to_words)]
    entries = [_packed([limbs.split(x) for x in entry]) for entry in base_entries()]
    tables = {
        "BASE_TABLE": [vector for entry in entries for vector in entry],
        "TWO_P_PLUS_ONES": _packed([[2 * limb + 1 for limb in limbs.split(P)]] * 4)[:2],
    }
    title = "Ed25519: one point in four lanes, and the entries of BASE to 8 BASE."
    parts = [print_file(title, [], tables=tables).rstrip(), "\n".join(constants.declarations())]
    return {"extracted/jasmin/ed25519_combine.jinc": "\n\n".join([*parts, *functions]) + "\n"}
