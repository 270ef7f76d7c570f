"""Which claims a run is to prove: all, or those of some primitives on some back ends."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from proofs.tools.catalogue import (
    BACKENDS,
    CURVES,
    FIELD_FUNCTIONS,
    FIELD_KERNELS,
    FIELD_KINDS,
    KERNELS,
    PUBLIC,
    Backend,
)
from proofs.tools.project import Project, ProofError
from proofs.tools.statements import CLAIMS, Claim, kernel_claim, public_claim

# The theorems about the specifications, which have no back end and no row in claims.json.
MATH, MATH_FOLDER = "math", Path("proofs/Math")

PRIMITIVES = (*CURVES, "ed25519", "sha512", "field", *FIELD_KINDS, "wipe", MATH)
BACKEND_NAMES = tuple(dict.fromkeys(name for b in BACKENDS for name in (b.name, b.label)))


@dataclass(frozen=True)
class Cell:
    """The file that proves a row of claims.json, and the names that select it."""

    proof: Path
    primitives: frozenset[str]
    backends: frozenset[str]


def cell(claim: Claim, primitives: list[str], backend: Backend) -> Cell:
    return Cell(claim.proof, frozenset(primitives), frozenset({backend.name, backend.label}))


def primitives_of(function: str) -> list[str]:
    if function in FIELD_FUNCTIONS:
        return ["field"]
    return [name for name in PRIMITIVES if function.startswith(f"rung_{name}")]


def cells() -> Iterator[Cell]:
    for kernel in (*KERNELS, *FIELD_KERNELS):
        yield cell(kernel_claim(kernel), kernel.curve.split("_"), kernel.backend)
    for function in PUBLIC:
        for backend in BACKENDS:
            if claim := public_claim(function, backend):
                yield cell(claim, primitives_of(function), backend)


def names(setting: str, text: str, known: tuple[str, ...]) -> tuple[str, ...]:
    given = tuple(dict.fromkeys(text.replace(",", " ").split()))
    for name in given:
        if name not in known:
            raise ProofError(f"{setting} cannot be '{name}'. Choose from: {' '.join(known)}")
    return given


@dataclass(frozen=True)
class Selection:
    """An empty list stands for all."""

    primitives: tuple[str, ...] = ()
    backends: tuple[str, ...] = ()

    @staticmethod
    def parse(primitives: str, backends: str) -> "Selection":
        return Selection(
            names("PRIMITIVE", primitives, PRIMITIVES), names("BACKEND", backends, BACKEND_NAMES)
        )

    @property
    def is_everything(self) -> bool:
        return not self.primitives and not self.backends

    @cached_property
    def cells(self) -> list[Cell]:
        return [
            cell
            for cell in cells()
            if cell.primitives.intersection(self.primitives or PRIMITIVES)
            and cell.backends.intersection(self.backends or BACKEND_NAMES)
        ]

    @cached_property
    def claims(self) -> list[Claim]:
        proofs = {cell.proof for cell in self.cells}
        return [claim for claim in CLAIMS if self.is_everything or claim.proof in proofs]

    def files(self, project: Project) -> list[Path]:
        """Those that were asked for, without what they import."""
        if self.is_everything:
            return list(project.files)
        math = [f for f in project.files if MATH in self.primitives and f.parent == MATH_FOLDER]
        return [*math, *dict.fromkeys(claim.proof for claim in self.claims)]

    def check_for_gaps(self, project: Project) -> None:
        """Every name must select something, and every selected claim must have its file."""
        answered = {name for cell in self.cells for name in cell.primitives | cell.backends}
        if any(file.parent == MATH_FOLDER for file in project.files):
            answered.add(MATH)
        if idle := [name for name in (*self.primitives, *self.backends) if name not in answered]:
            raise ProofError(f"this selection has no theorem for {' or '.join(idle)}")
        if missing := [claim for claim in self.claims if claim.proof not in project.files]:
            lines = (f"{c.theorem} is claimed, but _CoqProject lacks {c.proof}" for c in missing)
            raise ProofError("\n".join(lines))
