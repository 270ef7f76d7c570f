"""Each way of installing the package, and what a user then has."""

import shutil
import sys

import pytest

from tests.bindings.users import UNOPTIMIZED, Environment, block, documented
from tests.builds import BACKENDS, SANITIZE
from tests.support import ROOT, need, output, run, x86_64_only

EXAMPLE = (ROOT / "bindings/python/example.py").read_text()
SYNTH = ["rung-synth", "2^61 - 1", "--name", "mine", "--target"]


def check_example(environment):
    printed = environment.output("python", "-c", EXAMPLE)
    assert printed == "the peer's public key was rejected\n[2, 10, 30]\n"


def test_the_example_is_that_of_the_documentation(installed):
    assert block("python.md", "python") == EXAMPLE
    check_example(installed)


@pytest.mark.parametrize(
    "command",
    [
        "pip install . ",
        "pip install git+",
        pytest.param("editable", marks=pytest.mark.slow),
    ],
)
def test_installing_from_source(command, repository, index, tmp_path):
    need("cc")
    source = shutil.copytree(repository, tmp_path / "source")
    words = ["install", "-e", "."] if command == "editable" else documented(command, source)[1:]
    environment = Environment(tmp_path)
    environment.pip(*words, cwd=source if "." in words else tmp_path, env=index | UNOPTIMIZED)
    assert output("git", "status", "--porcelain", cwd=source) == ""
    if command != "editable":
        shutil.rmtree(source)
    check_example(environment)
    assert "--target" in environment.output("rung-synth", "--help")


def test_the_only_new_name_is_rung(installed):
    names = {path.name.partition("-")[0] for path in installed.packages.iterdir()}
    assert names == {"rung", "elftools", "pyelftools"}
    script = "import importlib.util, rung; print(importlib.util.find_spec('synth'))"
    assert installed.output("python", "-c", script) == "None\n"


@pytest.mark.parametrize("target", ["c64", "neon"])
def test_rung_synth_writes_what_it_does_in_the_checkout(installed, target, tmp_path):
    # A module of the user's own does not get in the way.
    (tmp_path / "synth.py").write_text("raise SystemExit('the wrong synth')")
    installed.output(*SYNTH, target, "-o", tmp_path / "found", env={"PYTHONPATH": str(tmp_path)})
    run(sys.executable, "-m", "synth", *SYNTH[1:], target, "-o", tmp_path / "expected", cwd=ROOT)
    found, expected = (
        {path.name: path.read_bytes() for path in (tmp_path / name).iterdir()}
        for name in ("found", "expected")
    )
    assert found == expected
    assert "mine.h" in found


def test_rung_synth_has_the_files_for_proofs_and_for_jasmin(installed):
    files = [*ROOT.glob("spec/*.v"), *ROOT.glob("proofs/**/*.v"), ROOT / "jasmin/field/loops.jinc"]
    for file in files:
        copy = installed.packages / "rung/_tools" / file.relative_to(ROOT)
        assert copy.read_bytes() == file.read_bytes()


@pytest.mark.slow
def test_rung_synth_proves(installed, build):
    need("coqc")
    cache = {"XDG_CACHE_HOME": str(installed.folder / "cache")}
    options = ["c32", "--prove", "--compiled", build.folder / "coq"]
    assert "Coq accepts the proof" in installed.output(*SYNTH, *options, env=cache)


@x86_64_only
def test_the_extension_holds_the_proved_kernels(installed, rung):
    assert "rung_x25519_avx2" in installed.output("rung-verify", "--all", rung._native.__file__)
    assert set(rung.backend_names()) >= set(BACKENDS) - {"avx2", "avx", "neon"}


def test_the_extension_exports_only_its_entry(rung):
    need("nm")
    symbols = output("nm", "-D", "--defined-only", rung._native.__file__)
    assert "PyInit__native" in symbols
    assert "rung_" not in symbols


def test_a_type_checker_sees_the_types(installed, tmp_path):
    (tmp_path / "user.py").write_text(EXAMPLE + "rung.x25519('text', shared)\n")
    options = ["--strict", "--python-executable", installed.programs / "python", "user.py"]
    report = output(sys.executable, "-m", "mypy", *options, cwd=tmp_path, check=False)
    assert 'Argument 1 to "x25519" has incompatible type "str"' in report
    assert "Found 1 error" in report


@pytest.mark.slow
def test_misuse_under_the_sanitizers(repository, index, tmp_path):
    need("gcc")
    source = shutil.copytree(repository, tmp_path / "source")
    environment = Environment(tmp_path)
    flags = SANITIZE.replace("-O1", "-O0")
    environment.pip("install", source, env=index | {"CC": "gcc", "CFLAGS": flags, "LDFLAGS": flags})
    settings = {
        "LD_PRELOAD": output("gcc", "-print-file-name=libasan.so").strip(),
        "ASAN_OPTIONS": "detect_leaks=0:allocator_may_return_null=1",
        "PYTHONMALLOC": "malloc",
    }
    assert "survived" in environment.output(
        "python", ROOT / "tests/bindings/misuse.py", env=settings
    )
