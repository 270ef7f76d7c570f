"""`make CC=ccomp` builds portable32 with CompCert, and that build passes the vectors."""

import contextlib

import pytest

from spec import x25519
from tests.builds import Build
from tests.library.cases import OK, check_known_answers
from tests.library.remote import RemoteLibrary
from tests.library.signatures import check_signatures
from tests.library.test_vectors import ITERATED
from tests.support import make, need, output, published, run


@pytest.fixture(scope="module")
def compcert(tmp_path_factory):
    """Test programs are compiled by the usual compiler, as a user's may be."""
    need("ccomp")
    folder = tmp_path_factory.mktemp("compcert")
    assert make("CC=ccomp", f"BUILD={folder}").stderr.decode() == ""
    return Build(folder, folder)


def multiply(build, scalar, point):
    answer = build.run("driver", "portable32", "x25519", stdin=scalar + point).stdout
    assert answer[0] == OK
    return answer[1:]


def test_it_has_portable32_alone_and_passes_its_selftest(compcert):
    assert compcert.backends() == ["portable32"]
    assert "FAILED" not in output(compcert.command, "selftest")


def test_own_vectors(compcert):
    check_known_answers(compcert, "portable32")
    with contextlib.closing(RemoteLibrary(compcert)) as library:
        check_signatures(library, "portable32")


def test_published_vectors(compcert):
    cases = published("x25519_rfc7748")
    assert cases
    for case in cases:
        assert (
            multiply(compcert, *map(bytes.fromhex, (case["scalar"], case["u"]))).hex()
            == case["out"]
        )


def test_iterated(compcert):
    k = u = x25519.BASE
    for _ in range(1000):
        k, u = multiply(compcert, k, u), k
    assert k.hex() == ITERATED[1000]


def test_buffers_may_overlap_in_the_shared_library(compcert):
    assert run(compcert.program("buffers", shared=True), "portable32", "overlap").stderr == b""


def test_a_changed_header_is_noticed(compcert):
    """CompCert has another program write the dependencies, which must still name our files."""
    target = compcert.folder / "obj/lib/x25519.o"
    settings = ["CC=ccomp", f"BUILD={compcert.folder}", "--question", target]
    assert make(*settings, check=False).returncode == 0
    assert make(*settings, "--what-if=lib/bytes.h", check=False).returncode == 1
