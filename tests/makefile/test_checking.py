"""`make check` tells the truth, and `make deps` comes first. Both run here on a toy project."""

import shutil
import sys

import pytest

from tests.support import ROOT, make, need

STEPS = """
.PHONY: good bad absent
good: ; true
bad: ; false
absent: ; @$(call skip,the oracle,it's not installed)
toy-%: ; $(PYTEST) tests/test_$*.py
"""

TOY_TESTS = {
    "mixed": """
import pytest
def test_passes(): pass
def test_passes_too(): pass
def test_skips(): pytest.skip("no such CPU")
""",
    "failing": """
import pytest
@pytest.fixture
def bad_teardown():
    yield
    raise OSError
def test_passes(): pass
def test_fails(): assert False
def test_fails_afterwards(bad_teardown): pass
""",
    "absent": "import pytest\npytest.skip('no such tool', allow_module_level=True)",
    "broken": "import no_such_module",
    "dying": "import os\ndef test_dies(): os._exit(3)",
}


@pytest.fixture
def project(tmp_path):
    shutil.copytree(ROOT / "tools", tmp_path / "tools")
    for folder in ("mk", "tests", "lib"):
        (tmp_path / folder).mkdir()
    names = ["Makefile", "pyproject.toml", ".clang-format", ".clang-tidy"]
    names += [f"mk/{name}.mk" for name in ("library", "test", "deps", "lint")]
    names += [f"tests/{name}.py" for name in ("conftest", "support", "builds")]
    for name in names:
        shutil.copy(ROOT / name, tmp_path / name)
    (tmp_path / "mk/toy.mk").write_text(STEPS)
    return tmp_path


def make_in(project, *arguments):
    return make(f"PYTHON={sys.executable}", *arguments, cwd=project, check=False)


def check(project, steps, *arguments):
    """Whether the check succeeded, and the lines of its summary."""
    for name, text in TOY_TESTS.items():
        (project / f"tests/test_{name}.py").write_text(text)
    done = make_in(project, f"CHECK_STEPS={steps}", *(arguments or ["check"]))
    return done.returncode == 0, done.stdout.decode().partition("== summary\n")[2].splitlines()


def test_skips_are_named_before_the_count(project):
    assert check(project, "good absent toy-mixed") == (
        True,
        [
            "SKIPPED the oracle: it's not installed",
            "SKIPPED tests/test_mixed.py::test_skips: no such CPU",
            "3 passed, 0 failed, 2 skipped",
        ],
    )


def test_strict_turns_skips_into_failures(project):
    passed, summary = check(project, "good absent toy-mixed toy-absent", "check", "STRICT=1")
    assert (passed, summary[-1]) == (False, "3 passed, 3 failed, 0 skipped")
    for step in ("absent", "toy-mixed"):
        assert make_in(project, step, "STRICT=1").returncode != 0


def test_every_kind_of_failure_counts_once_and_later_steps_still_run(project):
    assert check(project, "bad toy-failing toy-broken toy-dying good") == (
        False,
        [
            "FAILED make bad",
            "FAILED tests/test_failing.py::test_fails",
            "FAILED tests/test_failing.py::test_fails_afterwards",
            "FAILED tests/test_broken.py",
            "FAILED make toy-dying",
            "2 passed, 5 failed, 0 skipped",
        ],
    )


def test_steps_run_side_by_side_after_the_one_that_they_share(project):
    """Each waits for the other, so neither would end if they ran in turn."""
    (project / "mk/toy.mk").write_text(
        ".PHONY: proofs\nproofs: ; echo once >> log; mkfifo pipe\n"
        "writer: proofs ; timeout 60 sh -c 'echo > pipe'\nreader: proofs ; timeout 60 cat pipe\n"
    )
    assert check(project, "writer reader proofs", "-j2", "check") == (
        True,
        ["3 passed, 0 failed, 0 skipped"],
    )
    assert (project / "log").read_text() == "once\n"


def test_a_step_that_runs_alone_has_all_the_jobs(project):
    (project / "mk/toy.mk").write_text(
        ".PHONY: proofs\nproofs: writer reader\npipe: ; mkfifo pipe\n"
        "writer: pipe ; timeout 20 sh -c 'echo > pipe'\nreader: pipe ; timeout 20 cat pipe\n"
    )
    assert check(project, "proofs", "-j2", "check") == (True, ["1 passed, 0 failed, 0 skipped"])


def test_a_step_fails_with_the_one_that_it_needs(project):
    (project / "mk/toy.mk").write_text(".PHONY: proofs\nproofs: ; false\nuser: proofs ; true\n")
    passed, summary = check(project, "user proofs", "-j2", "check")
    assert (passed, summary[-1]) == (False, "0 passed, 2 failed, 0 skipped")


def test_check_full_adds_its_own_steps(project):
    passed, summary = check(project, "good", "check-full", "CHECK_FULL_STEPS=good bad")
    assert (passed, summary[-1]) == (False, "1 passed, 1 failed, 0 skipped")


def test_a_dry_run_claims_no_results(project):
    assert check(project, "bad", "--dry-run", "check") == (True, [])


def test_deps_finishes_before_the_rules_of_other_goals_are_read(project):
    (project / "tools/deps.sh").write_text("sleep 0.3; touch installed")
    (project / "mk/toy.mk").write_text(
        "FOUND := $(wildcard installed)\nprobe: ; test -n '$(FOUND)'"
    )
    assert check(project, "probe", "-j2", "deps", "check") == (
        True,
        ["1 passed, 0 failed, 0 skipped"],
    )


def test_nothing_runs_after_deps_fails(project):
    (project / "tools/deps.sh").write_text("exit 1")
    assert check(project, "good", "-j2", "deps", "check") == (False, [])


@pytest.mark.parametrize(
    ("target", "path", "flawed", "complaint"),
    [
        ("lint-ruff", "tests/new.py", "import os\n", "F401"),
        ("lint-ruff-format", "tests/new.py", "x=1\n", "new.py"),
        ("lint-mypy", "new/new.py", "def f(x):\n    return x\n", "no-untyped-def"),
        ("lint-clang-format", "new/new.h", "int  x;\n", "clang-format-violations"),
        ("lint-clang-tidy", "new/new.c", "static int unused;\n", "unused-variable"),
    ],
    ids=["ruff", "ruff-format", "mypy", "clang-format", "clang-tidy"],
)
def test_each_lint_finds_a_flaw_in_a_new_file(project, target, path, flawed, complaint):
    if "clang" in target:
        need(target.removeprefix("lint-") + "-19")
    (project / path).parent.mkdir(exist_ok=True)
    (project / path).write_text(flawed)
    done = make_in(project, target)
    assert done.returncode != 0
    assert complaint.encode() in done.stdout + done.stderr
