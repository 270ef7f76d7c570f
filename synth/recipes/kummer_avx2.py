"""The field arithmetic of jasmin/kummer.

Shuffles and Hadamard transforms between these functions are written by hand. `_step` restates
their effect on bounds, and is repeated until the bounds close round the ladder.
"""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction

from synth import field, saturated, vector
from synth.builder import Builder, Ranges, require_within
from synth.interval import Interval, hull
from synth.ir import Constant, Place, Program, Value
from synth.jasmin.printer import Tables, print_file
from synth.layout import Layout, LayoutError

P = 2**127 - 1
LIMBS = Layout(P, Fraction(127, 5), word_bits=32, signed=True, lanes=4)
WORDS = saturated.layout_for(P)
N = LIMBS.limbs

# 1/H(neutral) and 1/neutral, up to scaling, for points kept as (-x : y : z : t).
INVERSE_DUAL = Constant((833, 2499, 1617, 561), "INVERSE_DUAL")
INVERSE_THETA = Constant((114, 57, 66, 418), "INVERSE_THETA")

SHARED = ((3, 4), (0, 2), (1, 1))  # the limbs that share a vector in the transform of one point
TWO_P = tuple(2 * limb for limb in LIMBS.split(P))
LARGEST = 2**127  # of a scalar element

Point = list[Ranges]
"""Bounds for each limb or column, and in that for each coordinate."""


def _from(first: int) -> list[int]:
    return [(first + n) % N for n in range(N)]


def output(program: Program) -> Point:
    return [value.ranges for value in program.results[0].values]


def either(*points: Point) -> Point:
    return [
        tuple(hull(lane) for lane in zip(*limb, strict=True)) for limb in zip(*points, strict=True)
    ]


def hadamard(x: Point, bias: Sequence[int] = (0,) * N) -> Point:
    """Each coordinate becomes the sum of the other three, less itself."""
    return [
        tuple(sum(limb[:c] + limb[c + 1 :], Interval.point(extra)) - limb[c] for c in range(4))
        for limb, extra in zip(x, bias, strict=True)
    ]


# Arithmetic on as many coordinates at once as the bounds have lanes.


def _builder(bounds: Point) -> Builder:
    return Builder(replace(LIMBS, lanes=len(bounds[0])))


def _operand(b: Builder, bounds: Point) -> list[Value]:
    f = b.parameter("f", bounds)
    twice = []
    for k in range(1, N):
        with b.limb(k):
            twice.append(b.multiple(f[k], 2))
    b.precomputed("twice", twice)
    return f


def doubles_program(bounds: Point) -> Program:
    b = _builder(bounds)
    twice = [b.multiple(limb, 2) for limb in b.parameter("f", bounds)[1:]]
    return b.finish("doubles", "twice[k] = 2 * f[k + 1].", twice=twice)


def square_program(name: str, bounds: Point, first: int) -> Program:
    b = _builder(bounds)
    # 3k is k / 2 mod 5, so each column starts with its square term.
    terms = [((3 * k + n) % N, (3 * k - n) % N) for k in _from(first) for n in range(3)]
    h = field.square(b, _operand(b, bounds), [(min(term), max(term)) for term in terms])
    return b.finish(name, "The columns of f^2.", h=h)


def product_program(bounds: Point) -> Program:
    b = _builder(bounds)
    f, g = _operand(b, bounds), b.parameter("g", bounds, place=Place.STACK)
    h = field.mul(b, f, g, [(i, (k - i) % N) for i in range(N) for k in _from(2)])
    return b.finish("product", "The columns of f * g.", h=h)


def scale_program(name: str, columns: Point, constant: Constant, first: int) -> Program:
    b = _builder(columns)
    h = b.parameter("h", columns, LIMBS.wide_bits)
    y = vector.scale_aligned(b, h, constant, _from(first))
    return b.finish(name, f"The aligned columns of h * {constant.lanes}.", y=y)


def carry_program(columns: Point) -> Program:
    b = _builder(columns)
    h = dict(enumerate(b.parameter("h", columns, LIMBS.wide_bits)))
    for k in [*_from(3), 3]:
        vector.carry_round(b, h, [k])
    return b.finish("carry", "Columns to limbs.", h=list(h.values()))


def table_product_program(limbs: Point) -> Program:
    b = _builder(limbs)
    row = [bound << vector.alignment(LIMBS, k) for k, bound in enumerate(LIMBS.tight())]
    f, table = b.parameter("f", limbs), b.parameter("table", row * N, place=Place.STACK)
    summary = (
        "The aligned columns of f * g, where table[5j + k] is aligned limb k of g * 2^position(j)."
    )
    return b.finish("table_product", summary, h=vector.table_product(b, f, table, _from(1)))


def _carry_packed(name: str, summary: str, sides: Sequence[Sequence[tuple[int, Point]]]) -> Program:
    """sides[v] has the limb and the point for the even lanes of vector v, then for the odd ones."""
    lanes = len(sides[0][0][1][0])
    b = Builder(replace(LIMBS, lanes=2 * lanes))
    slots = [
        [(k, columns[k - 1][c]) for c in range(lanes) for k, columns in both_sides]
        for both_sides in sides
    ]
    summary += " `low` has the low words of their aligned columns, `high` the carries into them."
    return b.finish(name, summary, x=vector.carry_aligned(b, slots))


def _carry_single(y: Point) -> tuple[Program, Point]:
    sides = [[(k, y) for k in limbs] for limbs in SHARED]
    summary = f"One round of carries on a point whose limbs share vectors as {SHARED}."
    program = _carry_packed("carry_single", summary, sides)
    x = {}
    for limbs, lanes in zip(SHARED, output(program), strict=True):
        x.update({k: lanes[side::2] for side, k in enumerate(limbs)})
    return program, [x[k] for k in range(N)]


def carry_pair_program(d: Point, a: Point) -> tuple[Program, Point]:
    sides = [[(k, a), (k, d)] if k % 2 else [(k, d), (k, a)] for k in range(N)]
    program = _carry_packed("carry_pair", "One round of carries on the limbs of a pair.", sides)
    x = output(program)
    return program, either([lanes[0::2] for lanes in x], [lanes[1::2] for lanes in x])


def _step(state: Point) -> tuple[list[Program], Point]:
    """The functions of one ladder step on points within `state`, and the bounds that it leaves."""
    transformed = hadamard(state)
    square, product = square_program("square_first", transformed, 2), product_program(transformed)
    by_dual = scale_program(
        "scale_by_dual", either(output(square), output(product)), INVERSE_DUAL, 2
    )
    carry_single, limbs = _carry_single(output(by_dual))

    a, d = hadamard(limbs, TWO_P), hadamard(limbs)
    square_sum, square_double = (
        square_program("square_sum", a, 3),
        square_program("square_double", d, 3),
    )
    carry = carry_program(output(square_sum))
    by_table = table_product_program(output(carry))
    by_theta = scale_program("scale_by_theta", output(square_double), INVERSE_THETA, 3)
    carry_pair, after = carry_pair_program(output(by_theta), output(by_table))

    first_half = [
        doubles_program(either(transformed, a, d)),
        square,
        product,
        by_dual,
        carry_single,
    ]
    return [*first_half, square_sum, square_double, carry, by_table, by_theta, carry_pair], after


def vector_programs() -> list[Program]:
    # The top limb of the starting point may be one too large, as a scalar element may be 2^127.
    state: Point = [(Interval(0, bound.high + 1),) * 4 for bound in LIMBS.tight()]
    for _ in range(10):
        programs, after = _step(state)
        if either(state, after) == state:
            biased = [hull(x) + Interval.point(p) for x, p in zip(state, TWO_P, strict=True)]
            require_within(biased, [Interval.unsigned(29)] * N, "the ladder's result plus 2p")
            return programs
        state = either(state, after)
    raise LayoutError("the bounds of the Kummer ladder keep growing")


# Scalar arithmetic, before and after the ladder.


def _closed(b: Builder, name: str, summary: str, h: Sequence[Value]) -> Program:
    require_within([b.span(h)], [Interval(0, LARGEST)], name)
    return b.finish(name, summary, h=h)


def scalar_programs() -> list[Program]:
    b = Builder(WORDS)
    h = saturated.fold_mersenne(b, b.element("h", 2**128 - 1))
    fold = _closed(b, "fe_fold", "Any two words mod p.", h)

    b = Builder(WORDS)
    wide = saturated.product(b, b.element("f", LARGEST), b.element("g", LARGEST, Place.STACK))
    mul = _closed(b, "fe_mul", "h = f * g mod p.", saturated.reduce_mersenne(b, wide))

    b = Builder(WORDS)
    f = b.element("f", LARGEST)
    h = saturated.reduce_mersenne(b, saturated.product(b, f, f))
    square = _closed(b, "fe_square", "h = f^2 mod p.", h)

    b = Builder(WORDS)
    h = saturated.canonical(b, b.element("h", LARGEST))
    return [fold, mul, square, b.finish("fe_canonical", "The least residue.", h=h)]


def files() -> dict[str, str]:
    tables: Tables = {
        "TWO_P": [(limb,) * 8 for limb in TWO_P],
        "LIMB_MASK": [(bound.high,) * 4 for bound in LIMBS.tight()[:2]],
    }
    return {
        "extracted/jasmin/kummer_vector.jinc": print_file(
            "Kummer: arithmetic on the four coordinates of a point at once.",
            vector_programs(),
            tables=tables,
        ),
        "extracted/jasmin/kummer_scalar.jinc": print_file(
            "Kummer: arithmetic on one element, in general registers. Every element is at most"
            " 2^127.",
            scalar_programs(),
        ),
    }
