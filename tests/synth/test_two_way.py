"""The ladder step for AVX, at the ends of its bounds, and what its printing refuses."""

import random

import pytest

from synth.builder import Builder
from synth.evaluate import evaluate, evaluate_lanes
from synth.interval import Interval
from synth.ir import Op, Place
from synth.jasmin.printer import print_file
from synth.jasmin.variables import UnprintableError
from synth.recipes import x25519_avx, x25519_avx2
from synth.recipes.x25519_avx import A24, LIMBS, STATE, P
from tests.synth.samples import pick

PLACES = [("z2_x2", 1), ("z2_x2", 0), ("x3", 0), ("z3", 1)]


@pytest.fixture(scope="module")
def programs():
    return {program.name: program for program in x25519_avx.programs()}


def coordinates(state):
    return [LIMBS.join([limb[lane] for limb in state[name]]) % P for name, lane in PLACES]


def rfc_step(x1, x2, z2, x3, z3):
    aa, bb = (x2 + z2) ** 2, (x2 - z2) ** 2
    da, cb, e = (x3 - z3) * (x2 + z2), (x3 + z3) * (x2 - z2), aa - bb
    return [x % P for x in (aa * bb, e * (bb + A24 * e), (da + cb) ** 2, x1 * (da - cb) ** 2)]


@pytest.mark.parametrize("swap", [0, 1])
def test_a_step_is_that_of_the_rfc(programs, swap):
    rng = random.Random(swap)
    for choose in [lambda _, bound: bound.low, lambda _, bound: bound.high, *[pick] * 20]:
        x1 = [choose(rng, bound) for bound in LIMBS.tight()]
        entries = evaluate(programs["x1_rows"], x1=x1)["matrix"]
        matrix = list(zip(entries[0::2], entries[1::2], strict=True))
        state = {name: [(choose(rng, x), choose(rng, x)) for x in STATE] for name, _ in PLACES}
        choices = {"swap": [(swap, swap)], "stay": [(1 - swap, 1 - swap)]}
        after = evaluate_lanes(programs["ladder_step"], {**state, **choices, "matrix": matrix})
        before = coordinates(state)
        expected = rfc_step(LIMBS.join(x1), *before[2 * swap :], *before[: 2 * swap])
        assert coordinates(after) == expected


def spilled(results):
    b = Builder(LIMBS)
    x = b.parameter("x", [Interval(0, 1)] * 2, place=Place.STACK)
    stored = [b.copy(value, "x", place=Place.STACK) for value in results(b, x)]
    return print_file("", [b.finish("f", "", x=stored)], vector_bits=128, spilled={"f"})


def test_a_result_may_replace_a_parameter_that_has_been_read():
    text = spilled(lambda b, x: [b.add(x[0], x[1], "t"), b.add(x[1], 1, "t")])
    assert "x[0] = y" in text
    assert "x[1] = y" in text


def test_a_result_may_not_replace_a_parameter_that_is_needed():
    with pytest.raises(UnprintableError, match=r"x\[0\] is overwritten"):
        spilled(lambda b, x: [b.add(x[0], x[1], "t"), b.add(x[0], 1, "t")])


def test_a_choice_must_be_an_exchange():
    with pytest.raises(UnprintableError, match="exchange two lanes"):
        spilled(lambda b, x: b.emit(Op.SELECT, [*x, x[0]], [("t", None, Place.REGISTER)]))


def test_avx_has_no_shift_by_lane():
    with pytest.raises(UnprintableError, match="AVX has no SHIFT_RIGHT"):
        spilled(lambda b, x: [b.shift_right(x[0], (1, 2), "t")])


def test_avx_has_one_chain_of_carries():
    with pytest.raises(UnprintableError, match=r"needs ADX|overwrites the carry flag"):
        print_file("", x25519_avx2.scalar_programs(), vector_bits=128)
