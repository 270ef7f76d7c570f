"""The double-scalar multiplication, on each back end, against spec/edwards.py."""

from functools import cache, partial
from random import Random

import pytest

from spec.edwards import BASE, NEUTRAL, I, L, P, add, decode_point, divide, multiply, negate
from spec.encoding import decode, encode

LIMIT = 2**253
SMALL_ORDER = [NEUTRAL, (0, P - 1), (I, 0)]


@cache
def expected(s, k, a, c):
    return add(multiply(s, BASE), negate(add(multiply(k, a), c)))


def random_point(random):
    """Of any order."""
    while (point := decode_point(random.randbytes(32))) is None:
        pass
    return point


def random_case(seed):
    random = Random(seed)
    return *(random.randrange(LIMIT) for _ in "sk"), random_point(random), random_point(random)


@pytest.fixture
def combine(kernel):
    return partial(kernel("ed25519_combine"), 96)


def check(combine, s, k, a, c, **overlap):
    points = (encode(32, x) + encode(32, y) for x, y in (a, c))
    out = combine(encode(32, s), encode(32, k), *points, **overlap)
    x, y, z = (decode(out[i : i + 32]) for i in (0, 32, 64))
    assert z % P != 0
    assert (divide(x, z), divide(y, z)) == expected(s, k, a, c)


def test_random_inputs(combine):
    for seed in range(4):
        check(combine, *random_case(seed))


def test_edge_scalars(combine):
    _, _, a, c = random_case(0)
    sevens, eights = (int(digit * 63, 16) for digit in "78")
    for s, k in [(0, 0), (0, 1), (1, 0), (L, L - 1), (LIMIT - 1, LIMIT - 1), (sevens, eights)]:
        check(combine, s, k, a, c)


def test_points_of_small_order(combine):
    s, k, *_ = random_case(1)
    for a, c in zip(SMALL_ORDER, reversed(SMALL_ORDER), strict=True):
        check(combine, s, k, a, c)


def test_terms_that_cancel(combine):
    check(combine, 6, 5, BASE, BASE)
    assert expected(6, 5, BASE, BASE) == NEUTRAL


@pytest.mark.parametrize("over", range(4))
def test_the_output_may_overlap_any_input(combine, over):
    for shift in (-95, -64, -1, 0, 1, 31):
        check(combine, *random_case(2), over=over, shift=shift)
