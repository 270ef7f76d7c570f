"""The code to which edits are made."""

from pathlib import Path

from proofs.mutants.mutant import Subject
from proofs.tools.catalogue import BACKENDS, Kernel


def subject(kernel: Kernel) -> Subject:
    name = f"{kernel.curve}-{kernel.backend.label}"
    return Subject(
        name,
        kernel.curve,
        kernel.function,
        kernel.artifact,
        kernel.name,
        kernel.proof,
        kernel.backend,
    )


def above_kernel(curve: str, function: str) -> Subject:
    name = curve.capitalize()
    source, proof = Path(f"lib/{curve}.c"), Path(f"proofs/Public/{name}.v")
    (avx2,) = (backend for backend in BACKENDS if backend.name == "avx2")
    return Subject(f"{curve}-public", curve, function, source, f"Lib{name}", proof, avx2)
