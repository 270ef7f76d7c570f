"""Fills $(BUILD)/coq with all that Coq is to read, and with the rules' lists and dependencies.

A file is rewritten only when its contents change, so make redoes exactly what has changed.
"""

import hashlib
import os
import shutil
import subprocess
from collections.abc import Callable
from functools import partial
from pathlib import Path

from proofs.tools import catalogue, claims, embed, embed_c, landmarks, toolchain
from proofs.tools.project import ABOUT_CODE, Project, ProofError
from proofs.tools.selection import Selection
from synth.modular.proof import description

PRODUCTS = (".v", ".vo", ".vok", ".vos", ".glob", ".checked", ".report")


def update(path: Path, text: str) -> None:
    if not path.exists() or path.read_text() != text:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)


def code_of(project: Project, kernel: catalogue.Kernel) -> Path:
    if kernel.backend.model is None:
        return kernel.artifact
    if toolchain.is_linked(kernel.backend):
        return kernel.object_file(project.build)
    path = kernel.object_file(project.folder)
    path.parent.mkdir(parents=True, exist_ok=True)
    command = [*toolchain.compiler(kernel.backend), "-c", "-o", str(path), str(kernel.artifact)]
    if shutil.which(command[0]) is None:
        raise ProofError(
            f"the {kernel.backend.label} kernels need {command[0]}: "
            "run make deps, or choose other back ends with BACKEND="
        )
    if subprocess.run(command).returncode != 0:
        raise ProofError(f"{kernel.artifact} does not assemble")
    return path


def copy_of(path: Path, function: str, target: str) -> str:
    try:
        if path.suffix == ".c":
            return embed_c.coq_source(path)
        return embed.coq_source(embed.read_object(path, function, target))
    except embed.RefusedError as error:
        raise ProofError(f"{path} cannot be copied into Coq: {error}") from error


def limbs_of(kernel: catalogue.FieldKernel) -> str:
    return description(kernel.design, kernel.kind.slot_bytes, kernel.backend.name)


def kernel_source(project: Project, kernel: catalogue.Kernel) -> str:
    text = copy_of(code_of(project, kernel), kernel.function, kernel.backend.target)
    if isinstance(kernel, catalogue.FieldKernel):
        return text + limbs_of(kernel)
    return text + landmarks.coq_source(kernel.artifact)


def object_makers(project: Project) -> dict[Path, Callable[[], str]]:
    """The modules of Rung.Objects: for each kernel with a proof, and each C file in the subset."""
    makers = {k.name: partial(kernel_source, project, k) for k in claims.claimed(project)}
    for function, public in catalogue.PUBLIC.items():
        if public.module:
            makers[public.module] = partial(copy_of, Path(public.artifacts[0]), function, "any")
    return {Path("generated", f"{name}.v"): maker for name, maker in makers.items()}


def remove_others(project: Project, wanted: set[Path]) -> None:
    """So that nothing can rest on a file that has left _CoqProject."""
    for root in (*project.roots, "claims"):
        for path in (project.folder / root).rglob("*"):
            source = path.relative_to(project.folder).with_suffix(".v")
            if path.suffix in PRODUCTS and source not in wanted:
                path.unlink()


def imports(project: Project, files: list[Path]) -> dict[Path, list[Path]]:
    found = project.run("coqdep", *files)
    if found.returncode != 0 or "Warning" in found.stdout:
        complaints = [line for line in found.stdout.splitlines() if ".vo " not in line]
        kept = [line for line in complaints if ".vio:" not in line]
        raise ProofError("\n".join([*kept, "Is every file listed in _CoqProject?"]))
    graph = {}
    for line in found.stdout.splitlines():
        targets, _, needs = line.partition(":")
        target = targets.split()[0]
        if target.endswith(".vo"):
            graph[Path(target[:-1])] = [Path(n[:-1]) for n in needs.split() if n.endswith(".vo")]
    return graph


def closure(graph: dict[Path, list[Path]], roots: list[Path]) -> list[Path]:
    """The roots and all that they import, each after its imports."""
    found: dict[Path, None] = {}

    def visit(file: Path, importers: tuple[Path, ...]) -> None:
        if file in importers:
            raise ProofError(f"{file} imports itself, through {importers[-1]}")
        if file in graph and file not in found:
            for imported in graph[file]:
                visit(imported, (*importers, file))
            found[file] = None

    for root in roots:
        visit(root, ())
    return list(found)


def rule(file: Path, imported: list[Path]) -> str:
    target = file.with_suffix(".report" if file.parts[0] == "claims" else ".vo")
    needs = " ".join(str(need.with_suffix(".vo")) for need in imported)
    return f"$(WORK)/{target}: $(addprefix $(WORK)/,{needs})"


def settings(project: Project) -> str:
    """Everything is redone when this changes."""
    tools = b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.*")))
    version = project.run("coqc", "--version").stdout
    flags = os.environ.get("COQFLAGS", "")
    return f"{version}{project.roots}\n{flags}\n{hashlib.sha256(tools).hexdigest()}\n"


def stage(project: Project, selection: Selection) -> None:
    """What earlier runs made for other selections is kept, for the next run that needs it."""
    catalogue.check_against_headers()
    selection.check_for_gaps(project)
    objects = object_makers(project)
    checks = claims.by_file(selection.claims)

    for root in project.roots:
        (project.folder / root).mkdir(parents=True, exist_ok=True)
    remove_others(project, {*project.files, *objects, *claims.by_file(Selection().claims)})
    for file in project.files:
        update(project.folder / file, file.read_text())
    for file, found in checks.items():
        update(project.folder / file, claims.check_source(found))
    update(project.folder / "settings", settings(project))

    # Only the objects that are imported are made, and coqdep finds only imports that exist.
    for file in objects:
        if not (project.folder / file).exists():
            update(project.folder / file, "")
    roots = [*selection.files(project), *checks]
    graph = imports(project, [*project.files, *checks])
    graph |= {file: [] for file in objects}
    if imported := [file for file in closure(graph, roots) if file in objects]:
        for file in imported:
            update(project.folder / file, objects[file]())
        graph |= imports(project, imported)

    needed = [file for file in closure(graph, roots) if file not in checks]
    alone = [file for file in needed if file.parent in ABOUT_CODE or file in objects]
    libraries = [file for file in needed if file not in alone]
    lists = {"LIBRARIES": libraries, "ALONE": alone, "CLAIMS": list(checks)}
    lines = [f"{name} := {' '.join(map(str, files))}" for name, files in lists.items()]
    update(project.folder / "libraries.list", lines[0] + "\n")
    lines += [rule(file, graph[file]) for file in (*needed, *checks)]
    update(project.folder / "files.mk", "\n".join(lines) + "\n")
