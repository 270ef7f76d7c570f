"""The builds of the library that the checks look at, and what they must call in each."""

import pytest

from tests.builds import BACKENDS, BACKENDS_OF, VARIANTS, Recipe
from tests.library.cases import PUBLIC_FUNCTIONS
from tests.support import ROOT

# Valgrind 3.19 cannot read the DWARF 5 of clang.
OPTIMIZED = {
    f"{cc}{level}": Recipe(cc, f"{level} -gdwarf-4")
    for cc in ("gcc", "clang-19")
    for level in ("-O1", "-O2", "-O3", "-Os")
}
BORROWED = ("gcc-O0", "clang-O0", "gcc-O3-lto", "plain-c", "aarch64", "armv7")
RECIPES = {
    **OPTIMIZED,
    **{name: VARIANTS[name] for name in BORROWED},
    "compcert": Recipe("ccomp"),
    "unscrubbed": Recipe("clang-19", "-O2", "-DRUNG_SCRUB_BYTES=8"),
    "no-barrier": Recipe("clang-19", "-O2 -gdwarf-4", f"-include {ROOT}/ctcheck/no_barrier.h"),
}
FEWER_BACKENDS = {
    **{name: BACKENDS_OF[name] for name in ("aarch64", "armv7")},
    **{name: ["portable32"] for name in ("plain-c", "compcert")},
}
# avx adds two ladders in assembly, which no compiler changes, to the C of portable64.
WITH_AVX = ("default", "gcc-O2", "clang-19-O2")

# A new function in rung.h fails the checks until they call it, or until it is listed here.
TAKE_NO_SECRET = {
    *("version", "strerror", "random", "backend", "backend_name", "backend_select"),
    *("field_named", "field_init", "field_bytes", "vec_size", "sha512_init"),
    *(name.removeprefix("rung_") for name in PUBLIC_FUNCTIONS if "_verif" in name),
}
TAKE_A_SECRET = {name.removeprefix("rung_") for name in PUBLIC_FUNCTIONS} - TAKE_NO_SECRET


def on_every_backend(*names):
    """Runs a test for each of these builds, on each back end that it is meant to have."""
    pairs = [(name, each) for name in names for each in FEWER_BACKENDS.get(name, BACKENDS)]
    kept = [(name, each) for name, each in pairs if each != "avx" or name in WITH_AVX]
    return pytest.mark.parametrize(("name", "backend"), kept)


def counts(report):
    """From lines that end in a name and a number."""
    return {words[-2]: int(words[-1]) for words in map(str.split, report.splitlines())}
