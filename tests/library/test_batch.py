"""rung_x25519_batch on every back end. tests/c/batch_buffers.c tries the places of its buffers."""

import ctypes
import functools
import itertools
import random

import pytest

from spec import x25519
from tests.library.batch import CASES, check_batch
from tests.library.cases import ERR_POINT, OK
from tests.support import published

REJECTED = [case for case in CASES if case[1] == ERR_POINT]


@functools.cache
def random_cases():
    rng = random.Random(0)
    pairs = [[rng.randbytes(32), rng.randbytes(32)] for _ in range(17)]
    return [(pair, OK, x25519.x25519(*pair)) for pair in pairs]


@pytest.mark.parametrize("shift", range(4))
def test_own_vectors_in_each_place_of_a_group(library, backend, shift):
    check_batch(library, backend, [*random_cases()[:shift], *CASES, *random_cases()[:3]])


def test_published_vectors(library, backend):
    cases = [
        ([bytes.fromhex(case["scalar"]), bytes.fromhex(case["u"])], OK, bytes.fromhex(case["out"]))
        for case in published("x25519_rfc7748")
    ]
    assert cases
    check_batch(library, backend, 4 * cases)


def test_every_count(library, backend):
    for n in range(len(random_cases()) + 1):
        check_batch(library, backend, random_cases()[:n])


def test_an_empty_batch_needs_no_buffers(library):
    assert library.rung_x25519_batch(None, None, None, None, ctypes.c_size_t(0)) == OK


def test_a_rejected_point_at_each_position_spoils_no_other(library, backend):
    good = random_cases()[:11]
    for position, bad in zip(range(len(good)), itertools.cycle(REJECTED)):
        check_batch(library, backend, [*good[:position], bad, *good[position + 1 :]])


def test_every_pattern_of_rejections_in_a_group(library, backend):
    for cases in itertools.product(*zip(random_cases()[:4], REJECTED[:4], strict=True)):
        check_batch(library, backend, cases)


def test_buffers(build, backend):
    assert build.run("batch_buffers", backend).stderr == b""
