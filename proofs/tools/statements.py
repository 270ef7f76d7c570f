"""The standard statement for each cell of claims.json, and the theorem that must have it."""

import re
from dataclasses import dataclass, replace
from pathlib import Path

from proofs.tools.catalogue import (
    BACKENDS,
    BATCH_KERNELS,
    CURVES,
    FIELD_FUNCTIONS,
    FIELD_KERNELS,
    KERNELS,
    PUBLIC,
    Backend,
    FieldKernel,
    Kernel,
    field_kernels,
    kernels_under,
)

# `implements` is the conjunction of all four, and `meets` of the first three.
PROPERTIES = ("correct", "memory", "constant_time", "wiped")

C = "Rung.Machine.C"
ARM = "Rung.Machine.Arm.Calling"
FIELD = "Rung.Machine.FieldKernel"
FIELD_SOURCE = "Rung.Objects.LibField.source"
MEETS = f"{C}.Convention.meets {C}.Convention.c_abi"


@dataclass(frozen=True)
class Claim:
    proof: Path
    name: str
    statement: str
    properties: tuple[str, ...] = PROPERTIES[:3]
    # Terms of the statement's, and the integers or options of integers that they must compute to.
    values: tuple[tuple[str, str], ...] = ()

    @property
    def theorem(self) -> str:
        return f"Rung.{self.proof.parent.name}.{self.proof.stem}.{self.name}"

    @property
    def modules(self) -> list[str]:
        return re.findall(r"\b(Rung[\w.]*)\.\w+", f"{self.theorem} {self.statement}")


def translated(module: str, function: str, how: str = "Load.translate") -> str:
    return f'({C}.{how} Rung.Objects.{module}.source "{function}")'


def program(kernel: Kernel) -> str:
    if kernel.backend.model is None:
        return translated(kernel.name, kernel.function)
    return f"({kernel.backend.model.module}.load Rung.Objects.{kernel.name}.object)"


def field_format(kernel: FieldKernel) -> str:
    return f"Rung.Kernels.{kernel.name}.format"


def format_claim(kernel: FieldKernel) -> Claim:
    """A kernel's file may choose how limbs stand for values, but not the field or the sizes."""
    kind, chosen = kernel.kind, field_format(kernel)
    values = {
        "slot_bytes": f"{kind.slot_bytes}%Z",
        "modulus_bits": f"{kind.bits}%Z",
        "fixed_modulus": "None" if kind.modulus is None else f"Some {kind.modulus}%Z",
        "montgomery_bits": f"{kernel.design.montgomery_bits}%Z",
    }
    fields = tuple((f"{FIELD}.{name} {chosen}", value) for name, value in values.items())
    return Claim(kernel.proof, "format_well_formed", f"{FIELD}.well_formed {chosen}", (), fields)


def kernel_claim(kernel: Kernel) -> Claim:
    if isinstance(kernel, FieldKernel):
        subject = f"({FIELD}.field_kernel {field_format(kernel)}) {program(kernel)}"
    elif kernel in BATCH_KERNELS:
        subject = f"Rung.Machine.BatchContracts.{kernel.curve}_kernel {program(kernel)}"
    else:
        contracts = "Contracts" if kernel.curve in CURVES else "EdwardsContracts"
        subject = f"Rung.Machine.{contracts}.{kernel.curve}_kernel {program(kernel)}"
    if kernel.backend.model is None:
        return Claim(kernel.proof, "verified", f"{MEETS} {subject}")
    statement = f"Rung.Machine.Implements.implements {kernel.backend.model.abi} {subject}"
    return Claim(kernel.proof, "verified", statement, PROPERTIES)


def holds(backend: Backend) -> str:
    """What a theorem about C says above the back end's kernels."""
    if backend.model and backend.model.is_arm:
        return f"{ARM}.meets_on {backend.model.abi}"
    return MEETS


def callee(kernel: Kernel) -> str:
    """The kernel as C calls it."""
    model = kernel.backend.model
    if model is None:
        return program(kernel)
    from_c = f"{ARM}.called_with_link" if model.is_arm else f"{C}.Convention.called_from_c"
    return f"(Coq.Init.Datatypes.option_map ({from_c} {model.abi}) {program(kernel)})"


def field_claim(backend: Backend, name: str, statement: str, *last: str) -> Claim:
    """A claim about lib/field.c above all ten kernels."""
    kernels = field_kernels(backend)
    owner = kernels[0].backend
    listed = "Coq.Init.Datatypes.nil"
    for kernel in reversed(kernels):
        entry = f"Coq.Init.Datatypes.pair {field_format(kernel)} {callee(kernel)}"
        listed = f"(Coq.Init.Datatypes.cons ({entry}) {listed})"
    proof = Path("proofs/Public", f"Field{owner.label.capitalize()}.v")
    return Claim(proof, name, " ".join([statement, f"({holds(owner)})", listed, *last]))


def failure_claim(backend: Backend) -> Claim:
    statement = f"{C}.FailedField.failed_fields_are_refused"
    return replace(field_claim(backend, "failed_fields", statement, FIELD_SOURCE), properties=())


def signature_claim(function: str, backend: Backend) -> Claim:
    """A claim about C that calls the kernels of SHA-512 and Ed25519."""
    public, kernels = PUBLIC[function], kernels_under(function, backend)
    programs = list(map(callee, kernels))
    if function == "rung_x25519_base":
        family, file = "base", "X25519Base"
    else:
        family, file = Path(public.artifacts[0]).stem, "Signatures"
        programs.append(translated("LibWipe", "rung_wipe"))
    contracts = "Streams" if re.search("_(init|update|rewind|final)", function) else "Signing"
    statement = (
        f"{C}.Signing.meets_above ({C}.Signing.{family}_callees {' '.join(programs)}) "
        f'{C}.{contracts}.{function} Rung.Objects.{public.module}.source "{function}"'
    )
    proof = Path("proofs/Public", f"{file}{kernels[0].backend.label.capitalize()}.v")
    return Claim(proof, function.removeprefix("rung_"), statement)


def batch_claim(function: str, backend: Backend) -> Claim:
    """Above the single ladder, and the kernel for four where the back end has one."""
    single, *four = kernels_under(function, backend)
    grouping = f"({C}.Batch.ByFours {callee(four[0])})" if four else f"{C}.Batch.Singly"
    source = f"Rung.Objects.{PUBLIC[function].module}.source"
    statement = f"{C}.Batch.batch_meets ({holds(backend)}) {callee(single)} {grouping} {source}"
    proof = Path("proofs/Public", f"X25519Batch{backend.label.capitalize()}.v")
    return Claim(proof, function.removeprefix("rung_"), statement)


def public_claim(function: str, backend: Backend) -> Claim | None:
    """None for a function that is outside the C subset."""
    public, name = PUBLIC[function], function.removeprefix("rung_")
    if public.module is None:
        return None
    if function in FIELD_FUNCTIONS:
        subject = f"{C}.Fields.{function}", FIELD_SOURCE, f'"{function}"'
        return field_claim(backend, name, f"{C}.Fields.on_every_kind", *subject)
    if function == "rung_x25519_batch":
        return batch_claim(function, backend)
    if not set(public.curves) <= set(CURVES):
        return signature_claim(function, backend)
    contract = f"{C}.Public.{function}"
    if not public.curves:
        proof = Path("proofs/Public", f"{public.module.removeprefix('Lib')}.v")
        return Claim(proof, "verified", f"{MEETS} {contract} {translated(public.module, function)}")
    (kernel,) = (Kernel(curve, backend) for curve in public.curves)
    caller = translated(public.module, function, f"Public.above_{kernel.curve}")
    statement = f"{holds(backend)} {contract} ({C}.Load.linked {caller} {callee(kernel)})"
    return Claim(Path("proofs/Public", kernel.proof.name), name, statement)


PUBLIC_CLAIMS = (public_claim(function, backend) for function in PUBLIC for backend in BACKENDS)
CLAIMS = (
    *map(kernel_claim, (*KERNELS, *FIELD_KERNELS)),
    *map(format_claim, FIELD_KERNELS),
    *dict.fromkeys(filter(None, PUBLIC_CLAIMS)),
    *dict.fromkeys(map(failure_claim, BACKENDS)),
)
