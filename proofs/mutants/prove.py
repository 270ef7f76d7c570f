"""Puts a mutant through its subject's proof, on the libraries that `make proofs` has compiled."""

import os
import re
import resource
import signal
import subprocess
from dataclasses import dataclass, replace
from enum import Enum
from pathlib import Path

from proofs.mutants import complaints, native
from proofs.mutants.mutant import MutantError, Subject
from proofs.tools import embed, embed_c, explain, landmarks, stage
from proofs.tools.catalogue import FIELD_KERNELS, KERNELS
from proofs.tools.project import Project

CPU_SECONDS = 300

HINTS = re.compile(r"Definition (\w+)[^.]*\.\s+Proof\.\s+hints_from\b.*?Defined\.", re.DOTALL)


class Verdict(Enum):
    ACCEPTED = "the proof accepts it"
    REJECTED = "the checker rejects it"
    NO_HINTS = "the hint finder gives up"
    UNREADABLE = "the decoder or the C front end refuses it"
    TIMEOUT = f"Coq needs over {CPU_SECONDS} seconds"
    OTHER = "the proof fails outside the checker"


@dataclass(frozen=True)
class Answer:
    verdict: Verdict
    error: str  # on one line
    seconds: float  # of CPU time
    hints_reused: bool = False

    @property
    def instruction(self) -> int | None:
        match = re.search(r"at_instruction (\d+)", self.error)
        return int(match[1]) if match else None


def read_answer(status: int, output: str, seconds: float) -> Answer:
    error = " ".join(output.rpartition("Error:")[2].split())
    if status == 0:
        return Answer(Verdict.ACCEPTED, "", seconds)
    if status == -signal.SIGXCPU:
        verdict = Verdict.TIMEOUT
    elif re.search(complaints.NOT_IN_SUBSET, error):
        verdict = Verdict.UNREADABLE
    elif "while looking for hints" in error:
        verdict = Verdict.NO_HINTS
    elif re.search(r"the checker rejects the code: \(Some \(at_instruction ", error):
        verdict = Verdict.REJECTED
    else:
        verdict = Verdict.OTHER
    return Answer(verdict, error, seconds)


def coqc(project: Project, folder: Path, file: str, text: str, roots: dict[str, str]) -> Answer:
    """`roots` adds folders of the mutant's to the project's, or takes their logical names."""
    (folder / file).write_text(text)
    shared = {name: str(project.folder.resolve() / root) for root, name in project.roots.items()}
    paths = [word for name, root in (shared | roots).items() for word in ("-Q", root, name)]
    log = (folder / file).with_suffix(".log")
    with log.open("w") as stream:
        process = subprocess.Popen(
            ["coqc", "-q", "-noglob", *paths, file], cwd=folder, stdout=stream, stderr=stream
        )
    resource.prlimit(process.pid, resource.RLIMIT_CORE, (0, 0))
    resource.prlimit(process.pid, resource.RLIMIT_CPU, (CPU_SECONDS, CPU_SECONDS + 1))
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    return read_answer(process.returncode, log.read_text(), usage.ru_utime + usage.ru_stime)


def embedded(subject: Subject, folder: Path) -> str:
    source = folder / subject.source
    try:
        if not subject.is_assembly:
            return embed_c.coq_source(source)
        native.compiler(subject, "-c", "-o", source.with_suffix(".o"), source)
        found = embed.read_object(
            source.with_suffix(".o"), subject.function, subject.backend.target
        )
        return embed.coq_source(found) + landmarks.coq_source(source)
    except embed.RefusedError as error:
        raise MutantError(f"{source} cannot be copied into Coq: {error}") from error


def with_original_hints(proof: str, module: str, proof_module: str) -> str:
    """The same proof about Mutant.MODULE, with each search for hints replaced by its old result."""
    proof = HINTS.sub(rf"Definition \1 := {proof_module}.\1.", proof)
    proof = re.sub(rf"\b{module}\.(?=object|source|landmarks)", f"Mutant.{module}.", proof)
    return f"Require {proof_module} Mutant.{module}.\n{proof}"


def prove(project: Project, subject: Subject, folder: Path, may_reuse_hints: bool) -> Answer:
    source = embedded(subject, folder) + (stage.limbs_of(subject.field) if subject.field else "")
    proof = (project.folder / subject.proof).read_text()

    def attempt(name: str, prefix: str, text: str) -> Answer:
        (folder / name).mkdir()
        roots = {prefix: name}
        code = coqc(project, folder, f"{name}/{subject.module}.v", source, roots)
        if code.verdict is not Verdict.ACCEPTED:
            raise MutantError(f"Coq cannot read the copy of the code: {code.error}")
        answer = coqc(project, folder, f"{name}_proof.v", text, roots)
        return replace(answer, seconds=code.seconds + answer.seconds)

    first = attempt("unchanged", "Rung.Objects", proof)
    if first.verdict is not Verdict.NO_HINTS or not may_reuse_hints:
        return first
    text = with_original_hints(proof, subject.module, project.module(subject.proof))
    second = attempt("old_hints", "Mutant", text)
    return replace(second, seconds=first.seconds + second.seconds, hints_reused=True)


def source_line(subject: Subject, folder: Path, instruction: int) -> int | None:
    """As `make proofs` would show it."""
    if not subject.is_assembly:
        return None
    (kernel,) = (
        kernel for kernel in (*KERNELS, *FIELD_KERNELS) if kernel.artifact == subject.source
    )
    copy = replace(kernel.backend, folder=str(folder / kernel.backend.folder))
    return explain.listing(replace(kernel, backend=copy))[instruction][1]
