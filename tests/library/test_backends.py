"""CPU detection and the choice of back end."""

from pathlib import Path

import pytest

from tests.builds import BACKENDS
from tests.library.cases import EDWARDS_KERNELS, ERR_BACKEND, OK, check_known_answers
from tests.support import need, output, run, x86_64_only


def reached(build, backend):
    """The kernels that each function of key exchange calls, then each dispatcher of Ed25519."""
    return [line.split() for line in build.run("dispatch", backend).stdout.decode().splitlines()]


def expected(build, backend):
    """avx and neon have no kernels of Ed25519, and use the next best."""
    usable = build.backends()
    nearest = usable[usable.index(backend) + 1] if backend in ("avx", "neon") else backend
    groups = 2 if backend == "avx2" else 0  # in a batch of 11
    return [
        [f"x25519:{backend}"],
        [f"ed25519_base:{nearest}", f"ed25519_encode:{nearest}"],
        *[[f"kummer:{backend}"]] * 4,
        ["x25519_four:avx2"] * groups + [f"x25519:{backend}"] * (11 - 4 * groups),
        *([f"{kernel}:{nearest}"] for kernel in EDWARDS_KERNELS),
    ]


def test_selection_reaches_that_back_ends_kernels(build, backend):
    assert reached(build, backend) == expected(build, backend)


def test_the_default_is_the_first_listed(build):
    assert reached(build, "default") == expected(build, build.backends()[0])


def test_the_list_is_best_first_and_ends_with_null(library, build):
    usable = build.backends()
    assert usable == [name for name in BACKENDS if name in usable]
    assert [library.rung_backend_name(i).decode() for i in range(len(usable))] == usable
    for index in (len(usable), len(usable) + 1, 2**31, -1):
        assert library.rung_backend_name(index) is None


@pytest.mark.parametrize("name", [None, b"", b"portable", b"portable32 ", b"AVX2", b"no such"])
def test_a_bad_name_changes_nothing(library, name):
    assert library.rung_backend_select(b"portable32") == OK
    assert library.rung_backend_select(name) == ERR_BACKEND
    assert library.rung_backend() == b"portable32"


@x86_64_only
def test_detection_agrees_with_the_operating_system(variant):
    features = set(Path("/proc/cpuinfo").read_text().split())
    needs = {"avx2": {"avx2", "bmi2", "adx"}, "avx": {"avx"}}
    assert variant("clang").backends() == [b for b in BACKENDS if needs.get(b, set()) <= features]


def emulated(cpu):
    need("qemu-x86_64")
    return ["qemu-x86_64", "-cpu", cpu]


@pytest.mark.host
@x86_64_only
@pytest.mark.parametrize(
    ("cpu", "lost"),
    [
        ("qemu64", "avx2 avx"),  # nothing after SSE3
        ("Westmere", "avx2 avx"),  # the last before AVX
        ("SandyBridge", "avx2"),  # AVX alone
        ("Haswell", "avx2"),  # AVX2 and BMI2, but no ADX
        ("max,-avx2", "avx2"),
        ("max,-bmi2", "avx2"),
        ("max,-adx", "avx2"),
        ("max,-avx", "avx2 avx"),
        ("max,-xsave", "avx2 avx"),  # CPUID offers AVX2, but XGETBV would fault
        ("max,level=6", "avx2"),  # the leaf that lists AVX2 does not exist
    ],
)
def test_fallback_on_a_cpu_that_lacks_a_feature(build, cpu, lost):
    runner, lost = emulated(cpu), lost.split()
    best = build.backends(emulated("max"))
    assert build.backends(runner) == [name for name in best if name not in lost]
    assert "FAILED" not in output(*runner, build.command, "selftest")
    for name in lost:
        assert run(*runner, build.command, "--backend", name, "info", check=False).returncode == 2


@x86_64_only
@pytest.mark.parametrize(
    ("cpu", "default"), [("qemu64", "portable64"), ("SandyBridge", "avx"), ("Broadwell", "avx2")]
)
def test_vectors_on_the_oldest_cpu_of_a_back_end(variant, cpu, default):
    build, runner = variant("clang"), emulated(cpu)
    assert build.backends(runner)[0] == default
    check_known_answers(build, "default", runner)


@pytest.mark.host
@x86_64_only
@pytest.mark.parametrize(("cpu", "answer"), [("max", "yes"), ("Westmere,+xsave", "no")])
def test_the_operating_system_must_save_the_vector_registers(build, cpu, answer):
    assert output(*emulated(cpu), build.program("lying_cpuid")).split() == [answer] * 2
