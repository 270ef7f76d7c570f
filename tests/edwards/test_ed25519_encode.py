"""The encoding kernels, and with them the inversion by divsteps, against spec/edwards.py."""

from random import Random

import pytest

from spec import edwards

P = edwards.P

# Zero in three forms, the ends of the range, and long runs of halvings and of additions.
EDGES = [0, P, 2 * P, 1, 2, 19, P - 1, P + 1, 2 * P + 1, 2**255 - 1, 2**255, 2**256 - 1]
RUNS = [value for k in range(1, 256) for value in (2**k, 2**k - 1, P - 2 ** (k - 1))]


def expected(x, y, z, montgomery):
    if montgomery:
        return edwards.divide(z + y, z - y).to_bytes(32, "little")
    return edwards.encode_point((edwards.divide(x, z), edwards.divide(y, z)))


def check(kernel, x, y, z, montgomery, **overlap):
    point = b"".join(each.to_bytes(32, "little") for each in (x, y, z))
    found = kernel("ed25519_encode")(32, point, montgomery, **overlap)
    assert found == expected(x, y, z, montgomery), (x, y, z)


@pytest.mark.parametrize("montgomery", [0, 1])
def test_random_coordinates(kernel, montgomery):
    random = Random(montgomery)
    for _ in range(200):
        check(kernel, *(random.getrandbits(256) for _ in range(3)), montgomery)


@pytest.mark.parametrize("montgomery", [0, 1])
def test_extreme_coordinates(kernel, montgomery):
    for y in EDGES:
        for z in EDGES:
            check(kernel, 2**256 - 1 - y, y, z, montgomery)


def test_denominators_with_long_runs(kernel):
    for z in RUNS:
        check(kernel, 1, 1, z, 0)


@pytest.mark.parametrize("montgomery", [0, 1])
@pytest.mark.parametrize("shift", [-31, 0, 1, 32, 64, 95])
def test_output_over_the_point(kernel, montgomery, shift):
    random = Random(shift)
    check(kernel, *(random.getrandbits(256) for _ in range(3)), montgomery, over=0, shift=shift)
