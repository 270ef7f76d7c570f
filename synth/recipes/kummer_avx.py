"""The field arithmetic of jasmin/kummer_avx: that of the AVX2 kernel, two coordinates at a time.

`_step` restates what the hand-written shuffles and Hadamard transforms do to bounds.
"""

from synth.builder import require_within
from synth.interval import Interval, hull
from synth.ir import Constant, Program
from synth.jasmin.printer import Tables, print_file
from synth.recipes import kummer_avx2 as shared
from synth.recipes.kummer_avx2 import LIMBS, TWO_P, N, Point, either, hadamard, output

HALVES = {"xy": slice(0, 2), "zt": slice(2, 4)}

# Between steps, a limb is its own bits and the carry of a product by the table.
STATE = [Interval(0, 2 ** LIMBS.width(k) + 7 * 2**25 + 2**9) for k in range(N)]


def _any_half(x: Point) -> Point:
    return either(*([limb[half] for limb in x] for half in HALVES.values()))


def _whole(xy: Point, zt: Point) -> Point:
    return [first + second for first, second in zip(xy, zt, strict=True)]


def _scales(name: str, columns: Point, constant: Constant, first: int) -> list[Program]:
    """One function for each half, as their constants differ."""
    return [
        shared.scale_program(
            f"scale_{half}_by_{name}",
            columns,
            Constant(constant.lanes[lanes], f"{constant.name}_{half.upper()}"),
            first,
        )
        for half, lanes in HALVES.items()
    ]


def _step(state: Point) -> tuple[list[Program], Point]:
    """The functions of one ladder step on points within `state`, and the bounds that it leaves."""
    f = _any_half(hadamard(state))
    square, product = shared.square_program("square_first", f, 0), shared.product_program(f)
    by_dual = _scales("dual", either(output(square), output(product)), shared.INVERSE_DUAL, 0)
    scaled = [output(program) for program in by_dual]
    packed = _whole(*(shared.carry_pair_program(half, half)[1] for half in scaled))

    g = _any_half(hadamard(packed, TWO_P))
    second = shared.square_program("square_second", g, 3)
    carry = shared.carry_program(output(second))
    by_table = shared.table_product_program(output(carry))
    by_theta = _scales("theta", output(second), shared.INVERSE_THETA, 3)
    d, a = either(*map(output, by_theta)), output(by_table)
    _, after = shared.carry_pair_program(d, a)

    aligned = either(*scaled, d, a)
    carry_pair, _ = shared.carry_pair_program(aligned, aligned)
    first_half = [shared.doubles_program(either(f, g)), square, product, *by_dual]
    return [*first_half, second, carry, by_table, *by_theta, carry_pair], after


def vector_programs() -> list[Program]:
    programs, after = _step([(bound,) * 4 for bound in STATE])
    require_within([hull(limb) for limb in after], STATE, "a step's result")
    require_within(STATE, [Interval.unsigned(29)] * N, "the ladder's result")
    return programs


def files() -> dict[str, str]:
    tables: Tables = {
        "TWO_P": [(limb,) * 4 for limb in TWO_P],
        "LIMB_MASK": [(bound.high,) * 2 for bound in LIMBS.tight()[:2]],
    }
    return {
        "extracted/jasmin/kummer_avx_vector.jinc": print_file(
            "Kummer: arithmetic on two coordinates of a point at once.",
            vector_programs(),
            tables=tables,
            vector_bits=128,
        ),
        "extracted/jasmin/kummer_avx_scalar.jinc": print_file(
            "Kummer: arithmetic on one element, in general registers and without BMI2. Every"
            " element is at most 2^127.",
            shared.scalar_programs(),
            vector_bits=128,
        ),
    }
