"""Version, messages, random bytes, wiping, and the header."""

import ctypes
import re
import sys

import pytest

from tests.builds import WARNINGS
from tests.library.cases import ERR_BACKEND, ERR_POINT, ERR_RANDOM, OK
from tests.support import ROOT, need, output, run

HEADER = (ROOT / "lib/rung.h").read_text()


def inside(buffer):
    """All but the first byte and the last."""
    return (ctypes.c_char * (len(buffer) - 2)).from_buffer(buffer, 1)


def test_version_is_the_headers(library):
    assert f'#define RUNG_VERSION "{library.rung_version().decode()}"' in HEADER


def test_every_status_has_its_own_message(library):
    errors = [int(n) for n in re.findall(r"#define RUNG_ERR_\w+ \((-\d+)\)", HEADER)]
    assert {ERR_POINT, ERR_BACKEND, ERR_RANDOM} <= set(errors)
    statuses = [OK, *errors, 1]
    assert len({library.rung_strerror(status) for status in statuses}) == len(statuses)
    assert library.rung_strerror(-(2**31)) == b"unknown status"


@pytest.mark.parametrize("length", [16, 255, 256, 257, 100_000])
def test_random_fills_exactly_its_buffer(library, length):
    seen = 0
    for _ in range(16):
        buffer = ctypes.create_string_buffer(length + 2)
        assert library.rung_random(inside(buffer), length) == OK
        seen |= int.from_bytes(buffer.raw)
    before, *filled, after = seen.to_bytes(length + 2)
    assert before == after == 0
    assert all(filled)


@pytest.mark.host
def test_random_zeroes_its_output_when_the_generator_fails_midway(build, preload):
    script = f"""if True:
        import ctypes
        out = ctypes.create_string_buffer(b"x" * 600, 600)
        print(ctypes.CDLL("{build.shared}").rung_random(out, ctypes.c_size_t(600)), any(out.raw))
    """
    said = output(sys.executable, "-c", script, env=preload(FAULT="second-getentropy"))
    assert said.split() == [str(ERR_RANDOM), "False"]


@pytest.mark.parametrize("length", [0, 1, 7, 64, 1001])
def test_wipe_zeroes_exactly_its_buffer(library, length):
    buffer = ctypes.create_string_buffer(b"x" * (length + 2), length + 2)
    library.rung_wipe(inside(buffer), length)
    assert buffer.raw == b"x" + bytes(length) + b"x"


def test_null_is_allowed_with_length_zero(library):
    library.rung_wipe(None, 0)
    assert library.rung_random(None, 0) == OK


@pytest.mark.host
@pytest.mark.parametrize(("compiler", "standard"), [("g++", "c++11"), ("clang++-19", "c++20")])
def test_use_from_cxx(build, tmp_path, compiler, standard):
    need(compiler)
    source, program = ROOT / "tests/c/from_cxx.cpp", tmp_path / "program"
    run(
        compiler,
        f"-std={standard}",
        *WARNINGS,
        f"-I{ROOT}/lib",
        "-o",
        program,
        source,
        build.static,
    )
    assert run(program, check=False).returncode == 0


@pytest.mark.parametrize(
    ("page", "index", "says"),
    [("api", 0, "agreed"), ("api", 1, "signed"), ("fields", 0, "3^4 = 81")],
)
def test_example_in_the_manual(build, tmp_path, page, index, says):
    examples = re.findall(r"```c\n(.*?)```", (ROOT / f"docs/{page}.md").read_text(), re.DOTALL)
    example = examples[index]
    source, program = tmp_path / "example.c", tmp_path / "example"
    source.write_text(example)
    run(
        build.recipe.cc, "-std=c99", *WARNINGS, f"-I{ROOT}/lib", "-o", program, source, build.static
    )
    assert output(*build.recipe.runner, program).startswith(says)
