"""The kernel for four X25519 at once, compiled alone, against the vectors and spec/x25519.py."""

import ctypes
from random import Random

import pytest

from spec import x25519
from tests.builds import BACKENDS
from tests.kernel_calls import Kernel
from tests.library.cases import KNOWN_ANSWERS, OK
from tests.portable.compiled import shared_object
from tests.support import ROOT

ORDINARY = [(*inputs, out) for inputs, status, out in KNOWN_ANSWERS["x25519"] if status == OK]
LOW_ORDER = [(*inputs, out) for inputs, status, out in KNOWN_ANSWERS["x25519"] if status != OK]

# The kernel is a hidden symbol, so the shared object exports a pointer.
UNIT = """
#include "cpu.h"
#include "x25519_dispatch.h"
void (*const exposed)(void) = (void (*)(void))rung_x25519_four_avx2;
int usable(void);
int usable(void) { return rung_cpu_runs_avx2(); }
"""


@pytest.fixture(scope="module")
def kernel(tmp_path_factory):
    if "avx2" not in BACKENDS:
        pytest.skip("this target has no avx2")
    sources = ROOT / "extracted/x86_64/x25519_four_avx2.S", ROOT / "lib/cpu.c"
    library = ctypes.CDLL(str(shared_object(tmp_path_factory.mktemp("four"), UNIT, *sources)))
    if not library.usable():
        pytest.skip("this CPU does not run avx2")
    return Kernel("avx2", ctypes.c_void_p.in_dll(library, "exposed").value)


def check(kernel, cases, **overlap):
    scalars, points, expected = map(b"".join, zip(*cases, strict=True))
    assert kernel(128, scalars, points, **overlap) == expected


def test_every_vector_in_every_lane(kernel):
    cases = ORDINARY + LOW_ORDER
    for start in range(len(cases)):
        check(kernel, [cases[(start + lane) % len(cases)] for lane in range(4)])


def test_random_inputs(kernel):
    random = Random(4)
    for _ in range(20):
        pairs = [(random.randbytes(32), random.randbytes(32)) for _ in range(4)]
        check(kernel, [(*pair, x25519.x25519(*pair)) for pair in pairs])


@pytest.mark.parametrize("lanes", range(1, 16), ids="{:04b}".format)
def test_points_of_low_order_give_zero_and_spoil_no_other(kernel, lanes):
    random = Random(lanes)
    assert {out for _, _, out in LOW_ORDER} == {bytes(32)}
    for bad in LOW_ORDER:
        check(kernel, [bad if lanes >> lane & 1 else random.choice(ORDINARY) for lane in range(4)])


@pytest.mark.parametrize("over", [0, 1], ids=["scalars", "points"])
@pytest.mark.parametrize("shift", [-127, -32, 0, 1, 32, 96, 127])
def test_output_over_an_input(kernel, over, shift):
    check(kernel, Random(shift).sample(ORDINARY, 4), over=over, shift=shift)
