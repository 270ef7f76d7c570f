"""The vector functions that the kernels ship, at the very ends of their bounds.

A ladder reaches such limbs too seldom for any test of a whole kernel to see them.
"""

from functools import cache

import pytest

from synth import vector
from synth.recipes import kummer_avx
from synth.recipes import kummer_avx2 as kummer
from synth.recipes import x25519_avx2 as x25519
from tests.synth.samples import lanes, runs


@cache
def programs(recipe):
    return {program.name: program for program in recipe.vector_programs()}


def congruent(recipe, limbs, expected):
    return (recipe.LIMBS.join(limbs) - expected) % recipe.P == 0


def interleaved(arguments, name):
    pairs = zip(arguments[f"{name}_even"], arguments[f"{name}_odd"], strict=True)
    return x25519.LIMBS.join([limb for pair in pairs for limb in pair])


def skew(lane):
    return x25519.SKEW if lane % 2 else -x25519.SKEW


@pytest.mark.parametrize(("name", "skews"), [("first_product", 0), ("second_product", 1)])
def test_x25519_products(name, skews):
    for run in runs(programs(x25519)[name], 20):
        for lane, (arguments, results) in enumerate(run):
            product = interleaved(arguments, "f") * interleaved(arguments, "g")
            assert congruent(x25519, results["h"], product + skews * skew(lane))


def test_x25519_add_skew():
    for run in runs(programs(x25519)["add_skew"]):
        for lane, (arguments, results) in enumerate(run):
            assert congruent(x25519, results["h"], x25519.LIMBS.join(arguments["h"]) + skew(lane))


def test_x25519_scale_differences():
    join = x25519.LIMBS.join
    for run in runs(programs(x25519)["scale_differences"]):
        given, got = zip(*run, strict=True)
        e, bb = (join(given[0][name] + given[1][name]) for name in ("e_u", "bb_s"))
        assert congruent(x25519, got[0]["h"] + got[1]["h"], bb + 121666 * e)
        columns = [
            sum(
                lane["u"][k] * lane["matrix"][5 * k + j]
                for lane in given[half::2]
                for k in range(5)
            )
            for half in (0, 1)
            for j in range(5)
        ]
        assert congruent(x25519, got[2]["h"] + got[3]["h"], join(columns))


@pytest.mark.parametrize(
    ("recipe", "name"),
    [(kummer, name) for name in ("square_first", "square_sum", "square_double", "product")]
    + [(kummer_avx, name) for name in ("square_first", "square_second", "product")],
)
def test_kummer_products(recipe, name):
    for arguments, results in lanes(programs(recipe)[name]):
        f, g = arguments["f"], arguments.get("g", arguments["f"])
        assert congruent(kummer, results["h"], kummer.LIMBS.join(f) * kummer.LIMBS.join(g))


@pytest.mark.parametrize(
    ("recipe", "name", "factors"),
    [
        (kummer, "scale_by_dual", kummer.INVERSE_DUAL.lanes),
        (kummer, "scale_by_theta", kummer.INVERSE_THETA.lanes),
        (kummer_avx, "scale_xy_by_dual", kummer.INVERSE_DUAL.lanes[:2]),
        (kummer_avx, "scale_zt_by_dual", kummer.INVERSE_DUAL.lanes[2:]),
        (kummer_avx, "scale_xy_by_theta", kummer.INVERSE_THETA.lanes[:2]),
        (kummer_avx, "scale_zt_by_theta", kummer.INVERSE_THETA.lanes[2:]),
    ],
)
def test_kummer_scaling(recipe, name, factors):
    for run in runs(programs(recipe)[name]):
        for factor, (arguments, results) in zip(factors, run, strict=True):
            shifts = [vector.alignment(kummer.LIMBS, k) for k in range(5)]
            columns = [divmod(y, 1 << shift) for y, shift in zip(results["y"], shifts, strict=True)]
            assert not any(below for _, below in columns)
            expected = factor * kummer.LIMBS.join(arguments["h"])
            assert congruent(kummer, [column for column, _ in columns], expected)


@pytest.mark.parametrize("recipe", [kummer, kummer_avx])
def test_kummer_carry(recipe):
    for arguments, results in lanes(programs(recipe)["carry"]):
        assert congruent(kummer, results["h"], kummer.LIMBS.join(arguments["h"]))
