"""After a kernel, no x86-64 register and no flag depends on a secret."""

import pytest

from ctcheck.libraries import OPTIMIZED, on_every_backend
from proofs.tools.catalogue import CURVES, SIGNATURE_PARTS
from tests.support import output, x86_64_only

pytestmark = x86_64_only


@pytest.fixture
def residue(command, build):
    if "avx2" not in build.backends():
        pytest.skip("reading the registers needs a build and a CPU that run avx2")

    def parts_that_differ(name, backend, kernel):
        return set(
            output(*command(name, backend, "registers", "registers_x86_64.S"), kernel).split()
        )

    return parts_that_differ


@pytest.mark.parametrize(
    "kernel", ["x25519_avx2", "x25519_four_avx2", "kummer_avx2", "x25519_avx", "kummer_avx"]
)
def test_a_ladder_in_assembly_leaves_nothing(residue, kernel):
    assert residue("default", "avx2", kernel) == set()


@on_every_backend(*OPTIMIZED)
def test_the_dispatcher_leaves_nothing(residue, name, backend):
    # C for plain x86-64 never writes the upper halves, so they keep what the test put there.
    untouched = set() if backend == "avx2" else {"upper-halves"}
    for kernel in (*CURVES, *SIGNATURE_PARTS, "field"):
        assert residue(name, backend, f"{kernel}_kernel") - untouched == set(), kernel


@pytest.mark.parametrize(
    ("control", "found"),
    [
        ("leak_on_stack", {"stack"}),
        ("leak_in_register", {"scratch"}),
        ("leak_in_vector", {"vectors", "upper-halves"}),
        ("leak_in_flags", {"flags"}),
    ],
)
def test_a_leak_is_found(residue, control, found):
    assert residue("default", "avx2", control) == found
