"""Each kernel of SHA-512 and Ed25519, compiled alone, on each back end of the host."""

import ctypes
import functools

import pytest

from tests.builds import BACKENDS
from tests.kernel_calls import Kernel
from tests.portable.compiled import shared_object
from tests.support import ROOT

# The kernels are hidden symbols, so the shared object exports a pointer.
UNIT = """
#include "cpu.h"
#include "edwards_kernels.h"
void (*const exposed)(void) = (void (*)(void))rung_{name}_{backend};
int usable(void);
int usable(void) {{ return {usable}; }}
"""


@pytest.fixture(scope="session", params=[name for name in BACKENDS if name not in ("avx", "neon")])
def kernel(request, tmp_path_factory):
    """Gives the Kernel of a name such as "sha512" or "ed25519_base"."""
    backend = request.param

    @functools.cache
    def compiled(name):
        if backend == "avx2":
            usable, sources = "rung_cpu_runs_avx2()", [f"x86_64/{name}_avx2.S", "../lib/cpu.c"]
        else:
            usable, sources = "1", [f"c/{name}_{backend}.c"]
        unit = UNIT.format(name=name, backend=backend, usable=usable)
        paths = [ROOT / "extracted" / source for source in sources]
        library = ctypes.CDLL(
            str(shared_object(tmp_path_factory.mktemp(name), unit, "-O2", *paths))
        )
        if not library.usable():
            pytest.skip(f"this CPU does not run {backend}")
        return Kernel(backend, ctypes.c_void_p.in_dll(library, "exposed").value)

    return compiled
