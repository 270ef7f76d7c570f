"""Runs jasmin2ec and EasyCrypt on a copy of the sources."""

import re
import shutil
import subprocess
from collections.abc import Sequence
from pathlib import Path

from proofs.easycrypt import claims
from proofs.easycrypt.controls import Control

TOOLS = ("jasmin2ec", "easycrypt")
MODELS = "models"
SUMMARY = f"{MODELS}/Summary.ec"

# No call of Z3 takes more than a few seconds; the limit is for busy machines.
JASMIN2EC = ("jasmin2ec", "--arch", "x86-64")
EASYCRYPT = ("easycrypt", "compile", "-no-eco", "-script", "-p", "Z3", "-timeout", "60")


class CheckError(RuntimeError):
    """A tool refused its input, or accepted a control."""


class RejectedError(CheckError):
    """EasyCrypt refused a file. `theorem` is set if the error is inside that theorem's proof."""

    def __init__(self, path: str, theorem: str | None, said: str) -> None:
        super().__init__(f"EasyCrypt rejects {theorem or path}:\n{said}")
        self.theorem = theorem


def missing_tools() -> list[str]:
    return [tool for tool in TOOLS if shutil.which(tool) is None]


def versions(tree: Path) -> list[str]:
    jasmin = _succeed(tree, ["jasmin2ec", "--version"]).strip()
    settings = _succeed(tree, ["easycrypt", "config"])
    easycrypt = re.search(r"git-hash: (\S+)", settings)
    prover = re.search(r"\bZ3@([\d.]+)", settings)
    if not easycrypt or not prover:
        raise CheckError("EasyCrypt knows no Z3: install it, then run `easycrypt why3config`")
    if not re.search(r"^\s*Jasmin@", settings, re.MULTILINE):
        raise CheckError("EasyCrypt cannot find Jasmin's library: set EC_IDIRS=Jasmin:.../eclib")
    return [jasmin, f"EasyCrypt {easycrypt[1]}", f"Z3 {prover[1]}"]


def stage(root: Path, tree: Path) -> None:
    """Copies all that a run reads, so that an edit during the run is not recorded as checked."""
    if tree.exists():
        shutil.rmtree(tree)
    caches = shutil.ignore_patterns("__pycache__", "*.eco")
    for folder in (*claims.JASMIN_FOLDERS, claims.FOLDER):
        shutil.copytree(root / folder, tree / folder, ignore=caches)
    (tree / MODELS).mkdir()


def extraction(tree: Path, kernel: str) -> list[list[str]]:
    """Only what an export calls is extracted, and for THEOREMS the sources of its scheduled
    functions, so no theorem can be about unused code."""
    exports = claims.exports(tree, kernel)
    names = {"CT": exports, "normal": [*exports, *claims.scheduled(tree, kernel)]}
    only = {model: [word for name in names[model] for word in ("-f", name)] for model in names}
    stem = f"{MODELS}/{claims.model(kernel)}"
    models = [("normal", "")] * (kernel in claims.THEOREMS) + [("CT", "_ct")]
    return [
        [*JASMIN2EC, "-m", model, *only[model], "-o", f"{stem}{suffix}.ec", kernel]
        for model, suffix in models
    ]


def extract(tree: Path, theory: str = "") -> None:
    """The models of all kernels, or of those with a theorem in `theory`."""
    for kernel in claims.kernels(tree):
        if any(name.startswith(theory) for name in claims.theorems(tree, kernel)):
            for command in extraction(tree, kernel):
                _succeed(tree, command)
    (tree / SUMMARY).write_text(claims.summary(tree), encoding="utf-8")


def prove(tree: Path, path: str) -> None:
    """Checks one file. EasyCrypt takes the files that it requires on trust."""
    status, said = _run(tree, [*EASYCRYPT, "-I", MODELS, "-I", claims.FOLDER, path])
    if status:
        errors = "\n".join(line for line in said.splitlines() if not line.startswith("P "))
        place = re.search(rf"{re.escape(path)}: line (\d+)", errors)
        theorem = _proof_at(tree / path, int(place[1])) if place else None
        raise RejectedError(path, theorem, errors)


def reject(source: Path, tree: Path, control: Control) -> None:
    """Fails unless the control's theorem, and nothing before it, is rejected."""
    stage(source, tree)
    text = (tree / control.source).read_text(encoding="utf-8")
    if text.count(control.old) != 1:
        raise CheckError(f"control {control.name} no longer fits {control.source}")
    (tree / control.source).write_text(text.replace(control.old, control.new), encoding="utf-8")
    theory = control.theorem.partition(".")[0]
    extract(tree, theory)
    try:
        prove(tree, f"{claims.FOLDER}/{theory}.ec")
    except RejectedError as error:
        if error.theorem == control.theorem:
            return
        raise CheckError(f"control {control.name} failed in the wrong place. {error}") from error
    raise CheckError(f"control {control.name} was accepted")


def _proof_at(path: Path, line: int) -> str | None:
    before = "\n".join(path.read_text(encoding="utf-8").splitlines()[:line])
    statements = list(re.finditer(r"^(?:lemma|hoare|equiv) (\w+)", before, re.MULTILINE))
    if statements and "proof." in before[statements[-1].end() :]:
        return f"{path.stem}.{statements[-1][1]}"
    return None


def _run(tree: Path, command: Sequence[str]) -> tuple[int, str]:
    done = subprocess.run(
        command, cwd=tree, stdin=subprocess.DEVNULL, capture_output=True, text=True, check=False
    )
    return done.returncode, done.stdout + done.stderr


def _succeed(tree: Path, command: Sequence[str]) -> str:
    status, said = _run(tree, command)
    if status:
        raise CheckError(f"`{' '.join(command)}` failed:\n{said}".rstrip())
    return said
