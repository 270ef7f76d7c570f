"""C99 and C++ without warnings; no C library; Windows; Mach-O."""

import re
import shutil
from pathlib import Path

import pytest

from tests.dist.manual import QUICK, agreed, blocks, write_example, write_project
from tests.library.cases import PUBLIC_FUNCTIONS
from tests.support import ROOT, make, need, output, run, x86_64_only

STRICT = ["-Wall", "-Wextra", "-Wpedantic", "-Wshadow", "-Wconversion", "-Wvla", "-Werror"]
MINGW = "x86_64-w64-mingw32"
DIALECTS = [
    ("gcc", "c99"),
    ("clang-19", "c99"),
    ("g++", "c++11"),
    ("g++", "c++20"),
    ("clang++-19", "c++11"),
    ("clang++-19", "c++20"),
    (f"{MINGW}-gcc", "c99"),
]


def compile_as(compiler, standard, *arguments, **options):
    need(compiler)
    language = "c++" if "++" in standard else "c"
    run(compiler, f"-std={standard}", *STRICT, "-x", language, *arguments, **options)


@pytest.mark.parametrize(("compiler", "standard"), DIALECTS)
def test_no_warnings(drop_in, compiler, standard):
    """The drop-in holds all the kernels, so of the separate files only lib/ is left."""
    files = [drop_in / "rung.c", *sorted(ROOT.glob("lib/*.c"))]
    compile_as(compiler, standard, "-fsyntax-only", f"-I{ROOT}/lib", *files)


@pytest.mark.parametrize(
    ("compiler", "options"),
    [
        ("g++", ["-O0", "-DRUNG_NO_INT128"]),
        pytest.param("g++", ["-O2"], marks=pytest.mark.slow),
        pytest.param("clang++-19", ["-O2"], marks=pytest.mark.slow),
    ],
)
def test_compiled_as_cxx_it_serves_a_c_program(drop_in, best_backend, compiler, options):
    compile_as(compiler, "c++17", *options, "-c", "rung.c", cwd=drop_in)
    run("cc", "-c", "rung_asm.S", cwd=drop_in)
    write_example(drop_in)
    (drop_in / "fields.c").write_text(
        *blocks("Modular arithmetic on many values", "c", "fields.md")
    )
    for program, says in (("example.c", agreed(best_backend)), ("fields.c", "3^4 = 81\n")):
        run("cc", "-I.", program, "rung.o", "rung_asm.o", cwd=drop_in)
        assert output(drop_in / "a.out") == says


def freestanding(*compiler):
    need(compiler[0])
    own_headers = output(*compiler, "-print-file-name=include").strip()
    return [*compiler, "-std=c99", *STRICT, "-ffreestanding", "-nostdinc", "-isystem", own_headers]


@x86_64_only
@pytest.mark.parametrize("compiler", ["gcc", "clang-19"])
def test_it_runs_without_a_c_library(drop_in, compiler):
    command = [*freestanding(compiler), "-fno-stack-protector", "-DRUNG_NO_OS", "-DRUNG_NO_INT128"]
    run(*command, "-c", "rung.c", "rung_asm.S", cwd=drop_in)
    needed = re.findall(r"U (?!_GLOBAL_OFFSET|rung_\w+_avx)(\w+)", output("nm", drop_in / "rung.o"))
    assert set(needed) <= {"memset", "memcpy"}
    sources = [ROOT / "tests/c/freestanding.c", ROOT / "tests/c/bare.c", "rung.o", "rung_asm.o"]
    run(*command, "-I.", "-nostdlib", "-static", "-Wl,-e,start", *sources, cwd=drop_in)
    run(drop_in / "a.out")


@pytest.mark.parametrize(
    ("target", "options", "imports"),
    [
        ("thumbv7m-none-eabi", ["-DRUNG_NO_OS"], set()),
        ("aarch64-linux-gnu", ["-DRUNG_NO_OS"], set()),
        ("aarch64-linux-gnu", [], {"getentropy", "getauxval"}),
        ("armv7-linux-gnueabihf", ["-DRUNG_NO_OS", "-mfpu=vfpv3-d16"], set()),
    ],
)
def test_what_a_freestanding_build_imports(drop_in, target, options, imports):
    command = freestanding("clang-19", f"--target={target}")
    run(*command, *options, "-DRUNG_NO_FIELDS", "-c", "rung.c", cwd=drop_in)
    needed = re.findall(r"U (?!__aeabi_|rung_\w+_neon)(\w+)", output("nm", drop_in / "rung.o"))
    assert set(needed) - {"memset", "memcpy"} == imports


@pytest.mark.parametrize(("cpu", "folder"), [("x86_64", "x86_64"), ("arm64", "aarch64")])
def test_mach_o_has_every_kernel_that_its_c_calls(drop_in, cpu, folder):
    need("llvm-nm-19")
    command = [*freestanding("clang-19", f"--target={cpu}-apple-macos11"), "-DRUNG_PREFIX=app_"]
    run(*command, "-DRUNG_NO_INT128", "-c", "rung.c", "rung_asm.S", cwd=drop_in)
    kernels = {f"_app_rung_{path.stem}" for path in ROOT.glob(f"extracted/{folder}/*.S")}
    given = output("llvm-nm-19", "-m", drop_in / "rung_asm.o")
    assert set(re.findall(r"private external (\w+)", given)) == kernels
    assert set(re.findall(r"U (_app\w+)", output("llvm-nm-19", drop_in / "rung.o"))) == kernels


@pytest.fixture(scope="module")
def wine(tmp_path_factory):
    """Runs a Windows program. Debian's wine64 keeps its commands off PATH."""
    folder = Path("/usr/lib/wine")
    need(f"{MINGW}-gcc", str(folder / "wine64"))
    prefix = tmp_path_factory.mktemp("wine")
    env = {"WINEPREFIX": str(prefix), "WINEDEBUG": "-all", "WINEDLLOVERRIDES": "mscoree,mshtml="}
    yield lambda program: output(folder / "wine64", program, env=env).replace("\r\n", "\n")
    run(folder / "wineserver64", "--wait", env=env)
    shutil.rmtree(prefix)


def test_the_drop_in_links_with_mingw(drop_in):
    need(f"{MINGW}-gcc")
    write_example(drop_in)
    sources = ["example.c", "rung.c", "rung_asm.S"]
    run(f"{MINGW}-gcc", *STRICT, "-DRUNG_NO_FIELDS", "-I.", *sources, cwd=drop_in)
    assert "SystemFunction036" in output(f"{MINGW}-objdump", "-p", drop_in / "a.exe")


@pytest.mark.slow
def test_the_static_library_runs_on_windows(wine, tmp_path):
    tools = [f"CC={MINGW}-gcc", f"AR={MINGW}-ar", "CFLAGS=-O2 -Werror"]
    make("install", *tools, f"BUILD={tmp_path}/build", f"PREFIX={tmp_path}")
    programs = [
        (*blocks("The C library", "c", "api.md"), agreed("portable64")),
        (*blocks("Modular arithmetic on many values", "c", "fields.md"), "3^4 = 81\n"),
        (RANDOM, None),
    ]
    for text, says in programs:
        (tmp_path / "a.c").write_text(text)
        run(f"{MINGW}-gcc", "-Iinclude", "a.c", "-Llib", "-lrung", cwd=tmp_path)
        said = wine(tmp_path / "a.exe")
        if says is None:
            blocks_of_bytes = re.findall("." * 20, said)
            assert len(set(blocks_of_bytes)) == 100 and said != wine(tmp_path / "a.exe")
        else:
            assert said == says


RANDOM = """
#include <rung.h>
#include <stdio.h>
int main(void) {
    uint8_t bytes[1000] = {0};
    const int status = rung_random(bytes, sizeof bytes);
    for (size_t i = 0; i < sizeof bytes; i++) printf("%02x", bytes[i]);
    return status;
}
"""


@pytest.mark.slow
def test_a_dll_exports_the_interface_and_runs(wine, unpack, tmp_path):
    need("cmake")
    unpack(tmp_path / "rung")
    write_project(tmp_path, "add_subdirectory(rung)\n")
    options = ["-DCMAKE_SYSTEM_NAME=Windows", f"-DCMAKE_C_COMPILER={MINGW}-gcc"]
    options += ["-DBUILD_SHARED_LIBS=ON", f"-DCMAKE_RUNTIME_OUTPUT_DIRECTORY={tmp_path}"]
    run("cmake", "-B", "build", *options, cwd=tmp_path, env=QUICK)
    run("cmake", "--build", "build", cwd=tmp_path)
    listing = output(f"{MINGW}-objdump", "-p", tmp_path / "librung.dll")
    assert set(re.findall(r"^\t\[ *\d+\] (\w+)$", listing, re.MULTILINE)) == PUBLIC_FUNCTIONS
    assert wine(tmp_path / "example.exe") == agreed("portable64")
