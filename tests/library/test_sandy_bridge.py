"""The avx back end needs nothing that Sandy Bridge lacks. The model of the proofs cannot say so."""

import contextlib
import dataclasses
import resource
import signal

import pytest

from tests.builds import Build
from tests.library.cases import PUBLIC_FUNCTIONS, check_known_answers
from tests.library.fields import check_field_vectors
from tests.library.remote import RemoteLibrary
from tests.library.signatures import check_signatures
from tests.support import ROOT, need, run, x86_64_only

pytestmark = [pytest.mark.host, x86_64_only]


@pytest.fixture(scope="module")
def emulated(build):
    need("qemu-x86_64")
    if not (build.folder / "obj/extracted/x86_64").exists():
        pytest.skip("this build has no x86-64 assembly")
    recipe = dataclasses.replace(build.recipe, runner=("qemu-x86_64", "-cpu", "SandyBridge"))
    return Build(build.folder, build.scratch, recipe)


def test_avx_is_the_default_and_gives_the_known_answers(emulated):
    assert emulated.backends()[0] == "avx"
    check_known_answers(emulated, "default")
    with contextlib.closing(RemoteLibrary(emulated)) as library:
        check_field_vectors(library, "avx")
        check_signatures(library, "avx")


def test_every_public_function_runs(emulated):
    program = emulated.program("resources", "-Wl,-z,now")
    lines = run(*emulated.recipe.runner, program, "avx").stdout.decode().splitlines()
    assert {f"rung_{line.split()[0]}" for line in lines} == {*PUBLIC_FUNCTIONS, "rung_control"}


@pytest.mark.parametrize("feature", ["avx", "avx2", "bmi2", "adx"])
def test_the_emulator_refuses_what_came_after_avx(emulated, feature):
    def without_a_core_file():
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))

    done = emulated.run("newer_instruction", feature, check=False, preexec_fn=without_a_core_file)
    assert done.returncode == (0 if feature == "avx" else -signal.SIGILL)


def complaints(source, folder):
    """Of GNU as. IBT is for endbr64, which older CPUs run as a nop."""
    need("gcc")
    command = ["gcc", "-c", "-Wa,-march=generic64+avx+ibt", "-o", folder / "kernel.o", source]
    return run(*command, check=False).stderr.decode()


@pytest.mark.parametrize("curve", ["x25519", "kummer"])
def test_a_kernel_assembles_with_avx_alone(curve, tmp_path):
    assert complaints(ROOT / f"extracted/x86_64/{curve}_avx.S", tmp_path) == ""


@pytest.mark.parametrize(
    "line",
    [
        "vpxor %ymm0, %ymm0, %ymm0",
        "vpblendd $1, %xmm0, %xmm0, %xmm0",
        "vpbroadcastq %xmm0, %xmm0",
        "mulx %rax, %rax, %rcx",
        "adcx %rax, %rax",
    ],
)
def test_the_assembler_refuses_what_came_after_avx(line, tmp_path):
    (tmp_path / "newer.s").write_text(f"{line}\n")
    assert "Error" in complaints(tmp_path / "newer.s", tmp_path)
