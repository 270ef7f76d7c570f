"""The C recipes refuse arithmetic whose bounds do not close."""

from dataclasses import replace
from fractions import Fraction

import pytest

from synth.builder import LimbOverflowError
from synth.chains import X25519_CHAIN
from synth.layout import LayoutError
from synth.recipes import portable
from synth.recipes.c_ladders import kummer_kernel, x25519_kernel

FIELD = portable.X25519[32]


def routine():
    return FIELD.routine("test", FIELD.element("f", FIELD.tight, FIELD.tight))


def test_limbs_that_are_too_loose_to_multiply():
    with pytest.raises(LimbOverflowError, match=r"limb \d overflows"):
        x25519_kernel(replace(FIELD, loose_factor=Fraction(4)), "kernel")


def test_a_sum_that_exceeds_its_contract():
    with pytest.raises(LayoutError, match="result of kummer_32_add4: limb 0"):
        kummer_kernel(replace(portable.KUMMER[32], loose_factor=Fraction(4)), "kernel")


def test_signed_limbs():
    with pytest.raises(LayoutError, match="C takes unsigned limbs"):
        str(replace(FIELD, layout=replace(FIELD.layout, signed=True)).add)


def test_a_loose_argument_where_a_tight_one_is_needed():
    r = routine()
    r.call(FIELD.add, "g", "f", "f")
    r.call(FIELD.mul, "f", "g", "g")
    with pytest.raises(LayoutError, match="calls x25519_32_sub on g: limb 0"):
        r.call(FIELD.sub, "h", "f", "g")


def test_a_multiplier_that_is_too_large():
    routine().call(FIELD.mul_small, "f", "f", FIELD.small)
    with pytest.raises(LayoutError, match="mul_small on"):
        routine().call(FIELD.mul_small, "f", "f", FIELD.small + 1)


def test_a_step_that_does_not_restore_the_invariant():
    r = routine()
    with pytest.raises(LayoutError, match="f after a step"), r.loop(0, 2, {}):
        r.call(FIELD.add, "f", "f", "f")


def test_a_result_that_exceeds_its_contract():
    r = routine()
    r.call(FIELD.add, "f", "f", "f")
    with pytest.raises(LayoutError, match="the result f"):
        r.finish("")


def test_an_element_that_is_read_before_it_is_written():
    with pytest.raises(LayoutError, match="reads g before"):
        routine().call(FIELD.square, "f", "g")


def test_an_inversion_in_place():
    with pytest.raises(LayoutError, match="may not write f in place"):
        routine().call(FIELD.invert(X25519_CHAIN), "f", "f")


def test_a_chain_with_the_wrong_exponent():
    with pytest.raises(LayoutError, match="not at p - 2"):
        FIELD.invert(X25519_CHAIN[:-1])
