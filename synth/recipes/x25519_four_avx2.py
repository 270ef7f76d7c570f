"""The vector arithmetic of jasmin/x25519_four, whose ladder.jinc has the formulas and the arrays.

An array of elements has ten vectors for each. In `state`, two elements share their vectors.
"""

from synth.jasmin import columns, wide
from synth.jasmin.columns import CARRIED, DIAGONALS, HALF, LIMBS, LOOSE, Element, N, P
from synth.jasmin.constants import Constants
from synth.jasmin.listing import OnDemand
from synth.jasmin.printer import print_file
from synth.jasmin.registers import Vector
from synth.jasmin.storing import StoringListing

A24 = 121665
TWO_P = [2 * limb for limb in LIMBS.split(P)]
PRODUCT = columns.largest_columns(CARRIED, CARRIED)

WORDS = "stack u256[4] words"
STATE = "stack u256[24] state"
MATRIX = "stack u256[27] matrix"
FIRST = "stack u256[40] first"
SECOND = "stack u256[30] second"


def _element(c: StoringListing, array: str, n: int, shift: int = 0) -> Element:
    """A shift of 4 bytes brings the lanes' high halves down, and one of -4 the low ones up."""
    if shift:
        return {k: c.memory(f"{array}.[:u256 {32 * (N * n + k) + shift}]") for k in range(N)}
    return {k: c.memory(f"{array}[{N * n + k}]") for k in range(N)}


def _copied(c: StoringListing, f: Element) -> Element:
    """Every other shifted vector straddles two cache lines, so each is read only once."""
    return OnDemand(lambda k: c.load(f[k]))


def _store_carried(c: StoringListing, array: str, elements: dict[int, Element]) -> None:
    """The chains run side by side."""
    for limbs in zip(*(columns.carry(c, h) for h in elements.values()), strict=True):
        for n, (k, limb) in zip(elements, limbs, strict=True):
            c.store(f"{array}[{N * n + k}]", columns.masked(c, k, limb))


def _butterfly(c: StoringListing, f: Element, g: Element) -> tuple[Element, Element]:
    return OnDemand(lambda k: c.add(f[k], g[k])), OnDemand(lambda k: c.sub(f[k], g[k]))


def _in_full(h: Element) -> Element:
    return {k: h[k] for k in range(N)}


def _side_by_side(c: StoringListing, low: Vector, high: Vector) -> Vector:
    return c.emit("#VPBLEND_8u32({}, {}, 0xaa)", low, high)


def _entry(part: int, d: int) -> str:
    return f"matrix[{len(DIAGONALS) * part + d + HALF - 1}]"


# Before the ladder.


def _decode(c: StoringListing) -> Element:
    def limb(k: int) -> Vector:
        word, offset = divmod(LIMBS.position(k), 64)
        x = c.memory(f"words[{word}]")
        x = c.shift_right(x, offset) if offset else x
        if offset + LIMBS.width(k) > 64:
            x = c.join(x, c.shift_left(c.memory(f"words[{word + 1}]"), 64 - offset))
        return c.low_bits(x, LIMBS.width(k))

    return OnDemand(limb)


def matrix_of_x1(c: StoringListing) -> str:
    m = columns.matrix_of(c, _decode(c))
    for part, diagonals in enumerate((m.shared, m.to_even, m.to_odd)):
        for d in DIAGONALS:
            c.store(_entry(part, d), diagonals[d])
    summary = "Multiplication by x1, which is bits 0 to 254 of the words."
    return c.procedure(summary, "matrix_of_x1", [WORDS], MATRIX)


def first_points(c: StoringListing) -> str:
    x1 = _decode(c)
    one = OnDemand(lambda k: columns.same_in_lanes(c, TWO_P[k] + (k == 0)))
    for n, (h, other) in enumerate(zip(_butterfly(c, one, x1), (1, P - 1), strict=True)):
        for k, limb in columns.carry(c, h):
            high = columns.same_in_lanes(c, LIMBS.split(other)[k] << LIMBS.word_bits)
            c.store(f"state[{N * n + k}]", _side_by_side(c, columns.masked(c, k, limb), high))
    summary = "(A, B) = (1 + x1, 1 - x1) and (C, D) = (1, -1)."
    return c.procedure(summary, "first_points", [STATE, WORDS], STATE)


# A step.


def first_products(c: StoringListing) -> str:
    a, b = (_element(c, "state", n) for n in (0, 1))
    other_a, other_b = (_copied(c, _element(c, "state", n, 4)) for n in (0, 1))
    _store_carried(c, "first", {0: columns.square(c, a)})
    _store_carried(c, "first", {1: columns.square(c, b)})
    cb = columns.multiply(c, columns.matrix_of(c, b), other_a)
    da = columns.multiply(c, columns.matrix_of(c, a), other_b, PRODUCT)
    _store_carried(c, "first", dict(enumerate(_butterfly(c, da, cb), 2)))
    return c.procedure("[AA, BB, S, U].", "first_products", [STATE], FIRST)


def second_products(c: StoringListing) -> str:
    aa, bb, _, u = (_element(c, "first", n) for n in range(4))

    def difference(k: int) -> Vector:
        return columns.sub_words(c, c.add_words(aa[k], columns.same_in_lanes(c, TWO_P[k])), bb[k])

    bb_squared = _in_full(columns.square(c, bb))
    ee = columns.square(c, OnDemand(difference))
    scaled = columns.scale(c, ee, A24)
    # With its bias of 2 p, no limb of E is much below that of BB, so no column is negative.
    b = OnDemand(lambda k: c.sub(c.add(scaled[k], ee[k]), bb_squared[k]))
    for k, limb in columns.carry(c, b, large=True):
        c.store(f"second[{2 * N + k}]", limb)
    aa_squared = columns.square(c, aa)
    for k, limb in columns.carry(c, OnDemand(lambda k: c.add(aa_squared[k], scaled[k]))):
        c.store(f"second[{N + k}]", limb)
    _store_carried(c, "second", {0: columns.square(c, u)})
    summary = "[UU, A', B']. The limbs of A' and B' are still to be masked."
    return c.procedure(summary, "second_products", [FIRST], SECOND)


def _most_negative() -> list[int]:
    """How far below zero a column of x1 UU - SS could be, if the diagonals were unrelated."""
    needs = list(PRODUCT)
    for k in range(N):
        for i in range(HALF):
            diagonal = (LIMBS.fold if i > k // 2 else 1) << LIMBS.width(0)
            needs[k] += diagonal * CARRIED[2 * i + 1 - k % 2]
    return needs


def third_products(c: StoringListing) -> str:
    m = columns.Matrix(*({d: c.memory(_entry(part, d)) for d in DIAGONALS} for part in range(3)))
    ss = _in_full(columns.square(c, _element(c, "first", 2)))
    z3 = columns.multiply(c, m, _element(c, "second", 0), _most_negative(), stored=True)
    order = c.memory("order")
    for n, h in enumerate(_butterfly(c, z3, ss)):
        doubled = _element(c, "second", 1 + n, -4)
        for k, limb in columns.carry(c, h):
            both = _side_by_side(c, limb, doubled[k])
            if k != LOOSE:
                mask = c.constant(f"BOTH_{LIMBS.width(k)}", [CARRIED[k]] * 2 * LIMBS.lanes)
                both = c.emit("{} & {}", both, mask)
            c.store(f"state[{N * n + k}]", c.emit("#VPSHUFB_256({}, {})", both, order))
    summary = "C' beside A', and D' beside B', with the bytes of each lane then put in `order`."
    parameters = [STATE, FIRST, SECOND, MATRIX, "stack u256 order"]
    return c.procedure(summary, "third_products", parameters, STATE)


# After the ladder.


def fractions(c: StoringListing) -> str:
    def widened(f: Element) -> Element:
        def limb(j: int) -> Vector:
            return c.add(c.low_bits(f[2 * j], 32), c.times(f[2 * j + 1], 1 << LIMBS.width(0)))

        return OnDemand(limb)

    a, b = (widened(_element(c, "state", n)) for n in (0, 1))
    biased = OnDemand(lambda j: c.add(a[j], columns.same_in_lanes(c, wide.BIAS[j])))
    z, x = _butterfly(c, biased, b)
    for n, word in enumerate([*wide.to_words(c, x), *wide.to_words(c, z)]):
        c.store(f"words[{n}]", word)
    summary = "Four words of A - B, and four of A + B."
    return c.procedure(summary, "fractions", [STATE], "stack u256[8] words")


def files() -> dict[str, str]:
    constants = Constants()
    makers = matrix_of_x1, first_points, first_products, second_products, third_products, fractions
    functions = [make(StoringListing(constants)) for make in makers]
    title = print_file(f"Four X25519 ladders, one in each lane. {LIMBS}.", [])
    parts = [title.rstrip(), "\n".join(constants.declarations()), *functions]
    return {"extracted/jasmin/x25519_four.jinc": "\n\n".join(parts) + "\n"}
