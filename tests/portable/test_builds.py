"""The C of the subset builds without a C library or GNU C, in little stack, and with a prefix."""

import re

import pytest

from tests.library.cases import EDWARDS_KERNELS
from tests.portable.compiled import compile_c
from tests.support import ROOT, make, need, output, run

ABOVE_KERNELS = [
    ROOT / f"lib/{name}.c" for name in ("x25519", "x25519_batch", "kummer", "sha512", "ed25519")
]
DISPATCHERS = [
    *(f"rung_{name}_kernel" for name in ("x25519", "x25519_four", "kummer", *EDWARDS_KERNELS)),
    "rung_x25519_runs_at_once",
]
STACK_LIMIT = 16 * 1024
UNCOUNTED_STACK = 1024  # the dispatcher's frame, return addresses and the red zone
# These functions of a field kernel call nothing, so only one of them has a frame at a time.
FIELD_LEAF = re.compile(r":(p|any)\d+_(32|64)_(multiply|square|sum|difference|reduce|pack|setup)$")


def kernels(pattern):
    paths = sorted(ROOT.glob(f"extracted/c/*_portable{pattern}.c"))
    assert paths
    return paths


def test_portable32_needs_no_c_library_no_gnu_c_and_no_128_bit_type(tmp_path):
    own_headers = compile_c("-print-file-name=include").strip()
    flags = ["-ffreestanding", "-nostdinc", "-isystem", own_headers]
    flags += ["-fno-stack-protector", "-U__GNUC__", "-U__SIZEOF_INT128__"]
    for path in [*ABOVE_KERNELS, *kernels("*")]:
        text = compile_c(*flags, "-E", path)
        ours = "".join(
            re.findall(
                r'^# \d+ "[^"]*(?:lib|extracted)/(?!gcc|llvm|clang)[^"]*".*\n([^#]*)', text, re.M
            )
        )
        assert "rung_x25519_kernel" in ours
        assert not re.search("asm|__attribute__|int128", ours)
        compile_c(*flags, "-c", "-o", tmp_path / "unit.o", path)
        needed = set(re.findall(r"U _?(\w+)", output("nm", tmp_path / "unit.o")))
        needed.discard("GLOBAL_OFFSET_TABLE_")  # the linker's
        # A compiler may turn an initializer into one of these two, even when freestanding.
        assert needed <= {*DISPATCHERS, "rung_scrub_above", "rung_wipe", "memset", "memcpy"}


@pytest.mark.parametrize("compiler", ["gcc", "clang-19"])
@pytest.mark.parametrize("level", ["-O0", pytest.param("-O3", marks=pytest.mark.slow)])
def test_stack_use(compiler, level, tmp_path):
    """There is no recursion, so the sum of all the frames of a file bounds any call."""
    need(compiler)

    def frames(path):
        compile_c(level, "-fstack-usage", "-c", "-o", tmp_path / "a.o", path, compiler=[compiler])
        report = tmp_path / "a.su"
        rows = report.read_text().splitlines() if report.exists() else []
        report.unlink(missing_ok=True)
        sizes = {name: int(size) for name, size, _ in (row.split("\t") for row in rows)}
        leaves = [sizes.pop(name) for name in list(sizes) if FIELD_LEAF.search(name)]
        return sum(sizes.values()) + max(leaves, default=0)

    above, below = max(map(frames, ABOVE_KERNELS)), max(map(frames, kernels("*")))
    assert min(above, below) > 0
    assert above + below + UNCOUNTED_STACK <= STACK_LIMIT


def test_the_prefix_reaches_every_symbol(tmp_path):
    flags = "CPPFLAGS=-DRUNG_PREFIX=app_ -include lib/prefix.h"
    make(f"BUILD={tmp_path}", "CFLAGS=-O0", flags, tmp_path / "rung")
    symbols = re.findall(r" [A-TV-Z] (\w+)$", output("nm", tmp_path / "librung.a"), re.M)
    assert "app_rung_x25519" in symbols
    assert [name for name in symbols if not name.startswith(("app_rung_", "__"))] == []
    run(tmp_path / "rung", "selftest")
