"""The kernel for (wide + a b) mod L, against Python's integers."""

from itertools import product
from random import Random

import pytest

from spec.edwards import L

DELTA = L - 2**252
FACTORS = [0, 1, L - 1, L, 2**252 - 1, 2**252, 2**255, 2**256 - 1]
RESIDUES = [0, 1, DELTA - 1, DELTA, DELTA + 1, 2**252 - 1, 2**252, 2**252 + 1, L - 2, L - 1]


def check(kernel, wide, a, b, **overlap):
    inputs = wide.to_bytes(64, "little"), a.to_bytes(32, "little"), b.to_bytes(32, "little")
    result = kernel("ed25519_scalar")(32, *inputs, **overlap)
    assert int.from_bytes(result, "little") == (wide + a * b) % L


def test_extreme_inputs(kernel):
    for wide, a, b in product([*FACTORS, 2**504, 2**512 - 1], FACTORS, FACTORS):
        check(kernel, wide, a, b)


def test_results_on_either_side_of_the_last_fold(kernel):
    random = Random(1)
    for residue in RESIDUES * 30:
        a, b = random.getrandbits(256), random.getrandbits(256)
        multiple = random.getrandbits(random.randrange(260))
        check(kernel, multiple * L + (residue - a * b) % L, a, b)


def test_random_inputs(kernel):
    random = Random(2)
    for _ in range(500):
        check(kernel, *(random.getrandbits(bits) for bits in (512, 256, 256)))


@pytest.mark.parametrize("over", range(3))
def test_the_output_may_overlap_an_input(kernel, over):
    random = Random(3)
    for shift in (-31, -8, 0, 1, 24):
        inputs = (random.getrandbits(bits) for bits in (512, 256, 256))
        check(kernel, *inputs, over=over, shift=shift)
