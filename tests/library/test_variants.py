"""Other compilers, options and targets build without a warning and give the same answers."""

import contextlib

import pytest

from tests.builds import VARIANTS
from tests.library.batch import check_batch
from tests.library.cases import check_known_answers
from tests.library.fields import check_field_vectors
from tests.library.remote import RemoteLibrary
from tests.library.signatures import check_signatures
from tests.support import output

SLOW = {"clang-O0", "clang-Os", "gcc-O3-lto", "gcc-no-int128", "gcc-sanitizers"}


def params(names):
    return [pytest.param(name, marks=[pytest.mark.slow] * (name in SLOW)) for name in names]


@pytest.mark.parametrize("name", params(name for name in VARIANTS if name != "clang-threads"))
def test_known_answers(variant, name):
    build = variant(name)
    assert "portable32" in build.backends()
    for backend in build.backends():
        check_known_answers(build, backend)
        with contextlib.closing(RemoteLibrary(build)) as library:
            check_batch(library, backend)
            check_field_vectors(library, backend)
            check_signatures(library, backend)
    assert "FAILED" not in output(*build.recipe.runner, build.command, "selftest")


@pytest.mark.parametrize("placement", ["overlap", "alignment", "guard"])
@pytest.mark.parametrize("name", params(["clang-sanitizers", "gcc-sanitizers", "gcc-O3-lto"]))
def test_buffers(variant, name, placement, backend):
    assert variant(name).run("buffers", backend, placement).stderr == b""


@pytest.mark.not_on("avx")
@pytest.mark.parametrize("name", params(["clang-sanitizers", "gcc-sanitizers", "gcc-O3-lto"]))
def test_field_buffers(variant, name, backend):
    assert variant(name).run("field_buffers", backend).stderr == b""


@pytest.mark.parametrize("name", params(["clang-sanitizers", "gcc-sanitizers", "gcc-O3-lto"]))
def test_batch_buffers(variant, name):
    assert variant(name).run("batch_buffers", "default").stderr == b""


@pytest.mark.parametrize("check", ["overlap", "guard", "splits"])
@pytest.mark.parametrize("name", params(["clang-sanitizers", "gcc-sanitizers", "gcc-O3-lto"]))
def test_signature_buffers(variant, name, check):
    """On the default back end alone, since the C above the kernels is the same for all."""
    assert variant(name).run("signature_buffers", "default", check).stderr == b""


@pytest.mark.parametrize(
    ("name", "backends"),
    [
        ("aarch64", ["neon", "portable64", "portable32"]),
        ("armv7", ["neon", "portable32"]),
        ("big-endian", ["portable64", "portable32"]),
        ("plain-c", ["portable32"]),
    ],
)
def test_back_ends_follow_the_target(variant, name, backends):
    assert variant(name).backends() == backends
