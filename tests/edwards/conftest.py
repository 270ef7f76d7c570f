"""Each kernel of SHA-512 and Ed25519, compiled alone, on each back end of the host."""

import ctypes
import functools

import pytest

from tests.builds import BACKENDS
from tests.portable.compiled import shared_object
from tests.support import ROOT

MARGIN = 65  # odd, so that no buffer is aligned
FILL = b"\xa5"

# The kernels are hidden symbols, so the shared object exports a pointer.
UNIT = """
#include "cpu.h"
#include "edwards_kernels.h"
void (*const exposed)(void) = (void (*)(void))rung_{name}_{backend};
int usable(void);
int usable(void) {{ return {usable}; }}
"""


class Kernel:
    """Takes the size of the output and the kernel's other arguments: bytes, or an int for a flag.

    Every call checks that nothing but the output changed. `function` is the bare ctypes function.
    """

    def __init__(self, backend, address):
        self.backend = backend
        self.function = ctypes.CFUNCTYPE(None)(address)

    def __call__(self, out_size, *arguments, over=None, shift=0):
        """With `over`, the output starts `shift` bytes after the start of that argument."""
        gap = FILL * (2 * out_size + MARGIN)
        image, starts = bytearray(gap), {}
        for index, argument in enumerate(arguments):
            if not isinstance(argument, int):
                starts[index] = len(image)
                image += bytes(argument) + gap
        out = MARGIN if over is None else starts[over] + shift
        memory = ctypes.create_string_buffer(bytes(image), len(image))
        base = ctypes.addressof(memory)
        words = [base + starts[i] if i in starts else flag for i, flag in enumerate(arguments)]
        self.function(*map(ctypes.c_size_t, [base + out, *words]))
        result = memory.raw[out : out + out_size]
        image[out : out + out_size] = result
        assert memory.raw == image, "the kernel wrote outside its output"
        return result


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
