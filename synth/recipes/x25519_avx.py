"""The ladder step of jasmin/x25519_avx, on two elements at once, and its scalar arithmetic.

[a, b] is a vector with a limb of a in lane 0 and the same limb of b in lane 1. A pair is a vector
with limbs 2j and 2j + 1 of one element. The letters are those of RFC 7748.
"""

from collections.abc import Sequence
from fractions import Fraction

from synth import columns, field, saturated, vector
from synth.builder import Builder, require_within
from synth.field import Element
from synth.interval import Interval
from synth.ir import Constant, Op, Place, Program, Value
from synth.jasmin.printer import print_file
from synth.layout import Bounds, Layout

P = 2**255 - 19
A24 = 121666
LIMBS = Layout(P, Fraction(51, 2), word_bits=32, lanes=2)
SCALAR_LIMBS = Layout(P, LIMBS.radix, word_bits=64)
WORDS = saturated.layout_for(P)

PAIRS = LIMBS.limbs // 2
SLACK = 1 << 12  # how far the top limb may exceed its width
STATE = (*LIMBS.tight()[:-1], Interval(0, LIMBS.tight()[-1].high + SLACK))
BIAS = field.bias(LIMBS, [bound.high for bound in STATE])

LOW_LANES, HIGH_LANES, BLEND, STRADDLE = (0, 2), (1, 3), (0, 3), (3, 0)


def _matrix_row(i: int, j: int) -> tuple[tuple[int, int], ...]:
    """The multiples of x1's limbs by which limb i of a factor counts in pair j of the product."""
    return tuple(vector.matrix_entry(LIMBS, i, 2 * j + lane) for lane in range(LIMBS.lanes))


MATRIX = sorted({_matrix_row(i, j) for i in range(LIMBS.limbs) for j in range(PAIRS)})


def _mix(b: Builder, f: Element, g: Element, lanes: tuple[int, int]) -> list[Value]:
    return [b.permute([x, y], lanes, "t") for x, y in zip(f, g, strict=True)]


def _pairs(b: Builder, f: Element, j: int) -> tuple[Value, Value]:
    """Pair j of the element in each lane."""
    limbs = f[2 * j : 2 * j + 2]
    return b.permute(limbs, LOW_LANES, "t"), b.permute(limbs, HIGH_LANES, "t")


def _limb(b: Builder, pairs: Sequence[Value], k: int) -> Value:
    """Limb k of two elements, from their pairs that have it."""
    return b.permute(pairs, HIGH_LANES if k % 2 else LOW_LANES, "t")


def _difference(b: Builder, x: Value, y: Value, limbs: tuple[int, int]) -> Value:
    """`limbs` says which limb is in each lane."""
    return b.sub(b.add(x, tuple(BIAS[k] for k in limbs), "t"), y, "t")


def _exchange_if(b: Builder, x: Value, choice: Value) -> Value:
    exchanged = b.permute([x], (1, 0), "t")
    return b.emit(Op.SELECT, [x, exchanged, choice], [("t", None, Place.REGISTER)])[0]


def _sum_and_difference(b: Builder, f: Element) -> list[Value]:
    """From [a, b] to [a + b, a - b]."""
    h = []
    for j in range(PAIRS):
        x, y = _pairs(b, f, j)
        both = b.add(x, y, "t"), _difference(b, x, y, (2 * j, 2 * j + 1))
        h += [_limb(b, both, k) for k in (2 * j, 2 * j + 1)]
    return h


def _times_x1(b: Builder, f: Element, matrix: Element) -> dict[int, Value]:
    """The columns, in pairs, of x1 times the element in lane 1."""
    sums: dict[int, Value] = {}
    for i, limb in enumerate(f):
        twice = b.narrow(b.permute([limb], (1, 1), "t"))
        for j in range(PAIRS):
            field.accumulate(b, sums, j, twice, matrix[MATRIX.index(_matrix_row(i, j))])
    return sums


def _step(entries: Bounds) -> Program:
    b = Builder(LIMBS)
    z2_x2, x3, z3 = (
        b.parameter(name, STATE, LIMBS.wide_bits, Place.STACK) for name in ("z2_x2", "x3", "z3")
    )
    swap, stay = (b.parameter(x, [Interval(0, 1)], place=Place.STACK)[0] for x in ("swap", "stay"))
    rows = [entries[i : i + LIMBS.lanes] for i in range(0, len(entries), LIMBS.lanes)]
    matrix = b.parameter("matrix", rows, place=Place.STACK)

    a_c, d_b = [], []
    for k in range(LIMBS.limbs):
        x = b.permute([x3[k], z2_x2[k]], STRADDLE, "x")
        z = b.permute([z2_x2[k], z3[k]], BLEND, "z")
        a_c.append(_exchange_if(b, b.add(x, z, "t"), swap))
        d_b.append(_exchange_if(b, _difference(b, x, z, (k, k)), stay))
    s_u = _sum_and_difference(b, columns.multiply(b, d_b, a_c))
    aa_bb = columns.square(b, _mix(b, a_c, d_b, BLEND))
    ss_uu = columns.square(b, s_u)

    # W = BB + A24 E is carried together with z3 = x1 UU.
    e_aa, w = [], []
    for j in range(PAIRS):
        aa, bb = _pairs(b, aa_bb, j)
        e = _difference(b, aa, bb, (2 * j, 2 * j + 1))
        e_aa += [_limb(b, [e, aa], k) for k in (2 * j, 2 * j + 1)]
        w.append(b.add(b.product(b.narrow(e), Constant((A24, A24), "A24")), bb, "w"))
    scaled = _times_x1(b, ss_uu, matrix)
    w_z3 = columns.carried(b, lambda k: _limb(b, [w[k // 2], scaled[k // 2]], k))
    doubled = columns.multiply(b, e_aa, _mix(b, w_z3, aa_bb, BLEND))

    results = {}
    for name, element in ("z2_x2", doubled), ("x3", ss_uu), ("z3", w_z3):
        require_within(field.bounds(element), STATE, name)
        results[name] = [b.copy(limb, name, place=Place.STACK) for limb in element]
    summary = (
        "One step on [z2, x2], [x3, _] and [_, z3], after an exchange of the points if `swap` is"
        " set. `stay` is its opposite. Each is the order for VPSHUFB that exchanges the lanes if it"
        " is set, and else keeps them."
    )
    return b.finish("ladder_step", summary, **results)


def _x1_rows() -> Program:
    b = Builder(SCALAR_LIMBS)
    x1 = b.parameter("x1", LIMBS.tight(), place=Place.STACK)
    entries = []
    for limb, factor in (entry for row in MATRIX for entry in row):
        entry = b.mul(x1[limb], factor, "t") if factor > 1 else b.copy(x1[limb], "t")
        entries.append(b.copy(entry, "entry", place=Place.STACK))
    summary = "Multiplication by x1, as the vectors that ladder_step takes."
    return b.finish("x1_rows", summary, matrix=entries)


def _word_product() -> Program:
    b = Builder(WORDS)
    f, g = (b.element(name, 2**256 - 1, Place.STACK) for name in "fg")
    h = saturated.mul_by_rows(b, f, g)
    summary = f"h = f * g mod p, in {Interval(0, b.span(h).high)} as a whole."
    return b.finish("fe_mul_by_rows", summary, h=h)


def programs() -> list[Program]:
    rows = _x1_rows()
    return [rows, _step(rows.results[0].bounds), _word_product()]


def files() -> dict[str, str]:
    return {
        "extracted/jasmin/x25519_two_way.jinc": print_file(
            "X25519 for AVX: a ladder step on two elements at once, and scalar arithmetic.",
            programs(),
            {"MATRIX_ROWS": len(MATRIX)},
            vector_bits=128,
            spilled={"ladder_step"},
        )
    }
