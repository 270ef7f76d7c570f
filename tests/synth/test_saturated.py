"""Arithmetic on full words, where a wrong claim that a carry is zero would be rare and fatal."""

import random

import pytest

from synth import saturated
from synth.builder import Builder, LimbOverflowError
from synth.evaluate import evaluate
from synth.layout import LayoutError
from tests.synth.samples import awkward

CROSS_TERMS = {
    2: [(0, 1)],
    3: [(0, 1), (0, 2), (1, 2)],
    4: [(0, 1), (0, 2), (0, 3), (1, 3), (1, 2), (2, 3)],
}
PRIMES = pytest.mark.parametrize("prime", [2**127 - 1, 2**191 - 19, 2**255 - 19, 2**255 - 765])
MERSENNE = 2**127 - 1


def results(prime, limit, operation, names):
    """Pairs (operands, result), as integers."""
    layout = saturated.layout_for(prime)
    b = Builder(layout)
    h = operation(b, *(b.element(name, limit) for name in names))
    program, span = b.finish("operation", "", h=h), b.span(h)
    values, rng = awkward(prime, limit), random.Random(0)
    for first in values:
        for second in (first, rng.choice(values)):
            operands = dict(zip(names, (first, second), strict=False))
            words = {name: layout.split(value) for name, value in operands.items()}
            result = layout.join(evaluate(program, **words)["h"])
            assert result in span
            yield list(operands.values()), result


def all_words(prime):
    return (2 << prime.bit_length()) - 1


@PRIMES
@pytest.mark.parametrize("multiply", [saturated.mul_adx, saturated.mul_by_rows])
def test_mul(prime, multiply):
    for (f, g), h in results(prime, all_words(prime), multiply, "fg"):
        assert (h - f * g) % prime == 0
        assert h < 2 * prime


@PRIMES
def test_square_adx(prime):
    def square(b, f):
        return saturated.square_adx(b, f, CROSS_TERMS[len(f)])

    for [f], h in results(prime, all_words(prime), square, "f"):
        assert (h - f * f) % prime == 0


@PRIMES
def test_canonical(prime):
    for [f], h in results(prime, 2 * prime - 1, saturated.canonical, "f"):
        assert h == f % prime


def mersenne_product(b, *operands):
    return saturated.reduce_mersenne(b, saturated.product(b, operands[0], operands[-1]))


@pytest.mark.parametrize("names", ["f", "fg"])
def test_mersenne_product(names):
    for operands, h in results(MERSENNE, 2**127, mersenne_product, names):
        assert (h - operands[0] * operands[-1]) % MERSENNE == 0
        assert h <= 2**127


def test_a_carry_that_might_be_lost_is_refused():
    with pytest.raises(LimbOverflowError, match=r"limb \d overflows: carry"):
        next(results(MERSENNE, 2**127 + 1, mersenne_product, "fg"))


def test_canonical_refuses_what_needs_two_subtractions():
    with pytest.raises(LayoutError, match="below 2p"):
        next(results(MERSENNE, 2 * MERSENNE, saturated.canonical, "f"))


def test_a_prime_with_no_spare_bit_is_refused():
    with pytest.raises(LayoutError, match="64n - 1 bits"):
        saturated.layout_for(2**256 - 189)
