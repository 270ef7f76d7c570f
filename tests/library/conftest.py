import ctypes

import pytest

from tests.builds import BACKENDS
from tests.library.remote import RemoteLibrary
from tests.library.signatures import Signatures


@pytest.fixture(scope="session")
def library(build, request):
    if build.recipe.runner:
        remote = RemoteLibrary(build)
        request.addfinalizer(remote.close)
        return remote
    library = ctypes.CDLL(str(build.shared))
    for name in ("version", "strerror", "backend", "backend_name"):
        getattr(library, f"rung_{name}").restype = ctypes.c_char_p
    library.rung_field_bytes.restype = library.rung_vec_size.restype = ctypes.c_size_t
    library.rung_backend_name.argtypes = [ctypes.c_size_t]
    library.rung_random.argtypes = library.rung_wipe.argtypes = [ctypes.c_void_p, ctypes.c_size_t]
    return library


@pytest.fixture(scope="session", params=BACKENDS)
def backend(request, build):
    """Each back end in turn."""
    if request.param not in build.backends():
        pytest.skip(f"this build cannot run {request.param} on this machine")
    return request.param


@pytest.fixture(scope="session")
def avx2_build(build):
    if "avx2" not in build.backends():
        pytest.skip("this build cannot run avx2 on this machine")
    return build


@pytest.fixture(scope="session")
def call(library, backend):
    """call("x25519", scalar, point) gives the status and output of rung_x25519 on that back end."""

    def call_function(name, *inputs):
        assert library.rung_backend_select(backend.encode()) == 0
        size = 32 if name.startswith("x25519") else 48
        out = ctypes.create_string_buffer(b"\xee" * size, size)
        return getattr(library, f"rung_{name}")(out, *inputs), out.raw

    return call_function


@pytest.fixture
def signatures(library, backend):
    return Signatures(library, backend)
