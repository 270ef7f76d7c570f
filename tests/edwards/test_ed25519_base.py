"""Fixed-base multiplication, on each back end, against spec/edwards.py."""

from functools import cache, partial
from random import Random

import pytest

from spec.edwards import BASE, L, P, divide, multiply
from spec.encoding import decode, encode

EDGES = [0, 1, 2, 15, 16, L - 1, L, L + 1, 8 * L, P, 2**255 - 1, 2**255, 2**256 - 1]


@cache
def expected(scalar):
    return multiply(scalar, BASE)


@pytest.fixture
def base(kernel):
    return partial(kernel("ed25519_base"), 96)


def check(base, scalar, **overlap):
    out = base(encode(32, scalar), **overlap)
    x, y, z = (decode(out[i : i + 32]) for i in (0, 32, 64))
    assert z % P != 0
    assert (divide(x, z), divide(y, z)) == expected(scalar), hex(scalar)


def test_edge_scalars(base):
    for scalar in EDGES:
        check(base, scalar)


def test_random_scalars(base):
    random = Random(1)
    for _ in range(20):
        check(base, random.getrandbits(256))


def test_every_entry_with_both_signs_at_every_offset(base):
    """A digit is four bits, four apart, of a block of 16."""
    for turn in range(16):
        scalar = 0
        for row in range(16):
            for offset in range(4):
                digit = (turn + row + 5 * offset) % 16
                scalar |= sum((digit >> i & 1) << 4 * i for i in range(4)) << 16 * row + offset
        check(base, scalar)


def test_the_output_may_overlap_the_scalar_anywhere(base):
    scalar = Random(2).getrandbits(256)
    for shift in range(-95, 32):
        check(base, scalar, over=0, shift=shift)
