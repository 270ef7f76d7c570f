"""Writes claims.json, or claims-partial.json for a selection. A theorem is named there only if Coq
has reported that it has the standard statement and rests on no axiom."""

import json
from pathlib import Path

from proofs.tools.catalogue import (
    BACKENDS,
    FIELD_KERNELS,
    KERNELS,
    PUBLIC,
    SIGNATURE_KERNELS,
    Kernel,
    kernels_under,
)
from proofs.tools.project import Project, ProofError
from proofs.tools.selection import Selection
from proofs.tools.statements import PROPERTIES, Claim, kernel_claim, public_claim

CLOSED = "Closed under the global context"
NONE = "not proved"


def claimed(project: Project) -> list[Kernel]:
    return [kernel for kernel in (*KERNELS, *FIELD_KERNELS) if kernel.proof in project.files]


def by_file(claims: list[Claim]) -> dict[Path, list[Claim]]:
    """The claims that each generated file checks."""
    checks: dict[Path, list[Claim]] = {}
    for claim in claims:
        checks.setdefault(check_file(claim), []).append(claim)
    return checks


def check_file(claim: Claim) -> Path:
    """The kernels of a family share one, and so do the back ends of a public function, since most
    of its time goes to what their proofs have in common."""
    if claim.proof.parent.name == "Public":
        stems = (claim.proof.stem.removesuffix(backend.label.capitalize()) for backend in BACKENDS)
        return Path("claims", f"Public{min(stems, key=len)}.v")
    families = {"Fields.v": FIELD_KERNELS, "Signatures.v": SIGNATURE_KERNELS}
    shared = (name for name, family in families.items() if claim.proof in (k.proof for k in family))
    return Path("claims", claim.proof.parent.name + next(shared, claim.proof.name))


def check_source(claims: list[Claim]) -> str:
    """Every name is absolute and only the syntax of strings and integers is imported, so no file
    can change what this means."""
    modules = sorted({module for claim in claims for module in claim.modules})
    checks = "".join(
        f"""\
Notation standard{i} := ({claim.statement}).
Goal True.
  let stated := type of {claim.theorem} in
  let wanted := constr:(standard{i}) in
  tryif constr_eq stated wanted then idtac else fail "{claim.theorem}: it states" stated.
Abort.
Check ({claim.theorem} : standard{i}).
"""
        for i, claim in enumerate(claims)
    )
    checks += "".join(
        f"Check (Coq.Init.Logic.eq_refl : Coq.Init.Logic.eq ({term}) ({value})).\n"
        for claim in claims
        for term, value in claim.values
    )
    return f"""\
Require Coq.Strings.String Coq.ZArith.BinInt {" ".join(modules)}.
Import Coq.Strings.String.StringSyntax Coq.ZArith.BinInt.
(* Check alone would unfold the code for minutes before it rejected another statement. *)
{checks}Definition theorems := ({", ".join(claim.theorem for claim in claims)}).
Print Assumptions theorems.
"""


def is_closed(report: str) -> bool:
    return report.splitlines()[-1:] == [CLOSED]


def report(project: Project, file: Path) -> str:
    done = project.run("coqc", "-q", "-noglob", file)
    if done.returncode != 0:
        raise ProofError(f"{done.stdout}{file}: a theorem does not have the standard statement")
    if not is_closed(done.stdout):
        raise ProofError(f"{done.stdout}{file}: a theorem rests on these assumptions")
    return done.stdout


def verdict(claim: Claim | None, proved: list[Claim]) -> dict[str, object]:
    earned = dict.fromkeys(claim.properties, claim.theorem) if claim and claim in proved else {}
    return {name: earned.get(name) for name in PROPERTIES} | {"axioms": list[str]()}


def rows(proved: list[Claim]) -> list[dict[str, object]]:
    kernels = [
        {
            "kind": "kernel",
            "function": kernel.function,
            "backend": kernel.backend.name,
            "target": kernel.backend.target,
            "artifacts": [str(kernel.artifact)],
            "cpu": kernel.backend.cpu,
            **verdict(kernel_claim(kernel), proved),
        }
        for kernel in (*KERNELS, *FIELD_KERNELS)
    ]
    functions = [
        {
            "kind": "public",
            "function": function,
            "backend": backend.name,
            "target": backend.target,
            "artifacts": public.artifacts,
            "kernels": [kernel.function for kernel in kernels_under(function, backend)],
            **verdict(public_claim(function, backend), proved),
        }
        for function, public in PUBLIC.items()
        for backend in BACKENDS
    ]
    return kernels + functions


def summarize(proved: list[Claim]) -> None:
    for kernel in KERNELS:
        name = kernel.function + (f" ({kernel.backend.target})" if kernel.backend.model else "")
        print(f"{name:34} {kernel.theorem if kernel_claim(kernel) in proved else NONE}")
    for curve in dict.fromkeys(kernel.curve for kernel in FIELD_KERNELS):
        ours = (kernel for kernel in FIELD_KERNELS if kernel.curve == curve)
        on = [kernel.backend.label for kernel in ours if kernel_claim(kernel) in proved]
        print(f"{f'rung_{curve}_*':34} {'proved on ' + ', '.join(on) if on else NONE}")
    for function in PUBLIC:
        on = [backend.label for backend in BACKENDS if public_claim(function, backend) in proved]
        print(f"{function:34} {'proved on ' + ', '.join(on) if on else NONE}")


def write(project: Project, selection: Selection) -> None:
    """A selection's file has another name and another shape, so no reader can mistake it."""
    proved = selection.claims
    for file in by_file(proved):
        if not is_closed((project.folder / file.with_suffix(".report")).read_text()):
            raise ProofError(f"Coq has not confirmed the claims of {file}")
    contents: object
    if selection.is_everything:
        summarize(proved)
        name, contents = "claims.json", rows(proved)
    else:
        print(*(f"proved {claim.theorem}" for claim in proved), sep="\n")
        name = "claims-partial.json"
        contents = {
            "primitives": selection.primitives,
            "backends": selection.backends,
            "files": list(map(str, selection.files(project))),
            "rows": [row for row in rows(proved) if any(row[key] for key in PROPERTIES)],
        }
    draft = project.folder / "claims.draft"
    draft.write_text(json.dumps(contents, indent=1) + "\n")
    print(f"wrote {draft.replace(project.build / name)}")
