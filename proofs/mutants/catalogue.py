"""Which kinds of edit are made to which code."""

from dataclasses import replace

from proofs.mutants import (
    arm,
    assembly,
    c,
    controls,
    ed25519_base,
    ed25519_combine,
    fields,
    inversion,
    kummer_avx,
    scalar_decode,
    sha512,
    x25519_avx,
    x25519_four,
)
from proofs.mutants.mutant import Kind, Mutant
from proofs.mutants.subjects import above_kernel, subject
from proofs.tools.catalogue import FIELD_KERNELS, KERNELS, LADDER_KERNELS, FieldKernel, Kernel

# `make check` runs these. All but the first are rejected early.
QUICK = (
    "kummer-avx2/rare-carry",
    "kummer-avx2/one-step-fewer",
    "kummer-avx2/secret-branch",
    "x25519-avx2/read-past-input",
    "kummer-aarch64/secret-branch",
    "x25519-aarch64/read-past-input",
    "kummer-armv7/dropped-carry",
    "kummer-portable64/dropped-carry",
    "kummer-public/not-zeroed-on-error",
    "field_p127-aarch64/dropped-term",
    "sha512-avx2/wrong-rotation",
    "ed25519_scalar-avx2/dropped-carry",
)


def field_mutants(kernel: FieldKernel) -> list[Mutant]:
    edited = replace(subject(kernel), curve="field", field=kernel)
    return [Mutant(edited, kind) for kind in fields.kinds(kernel)]


def kinds(kernel: Kernel) -> tuple[Kind, ...]:
    is_kummer = kernel.curve == "kummer"
    if kernel.backend.name == "avx2":
        late = assembly.FOR_KUMMER if is_kummer else ()
        return (*assembly.FOR_EACH_KERNEL, *late, *controls.KINDS)
    if kernel.backend.name == "avx":
        return ()
    if kernel.backend.name == "neon":
        return (*arm.FOR_EACH_KERNEL, *(arm.FOR_KUMMER if is_kummer else ()))
    if kernel.backend.name == "portable64":
        return (*c.FOR_EACH_KERNEL, *c.FOR_PORTABLE64, *(c.FOR_ONE_KERNEL if is_kummer else ()))
    return c.FOR_EACH_KERNEL


# By primitive and back end.
ALONG_ROUTES = (
    sha512.KINDS
    | scalar_decode.KINDS
    | ed25519_base.KINDS
    | ed25519_combine.KINDS
    | inversion.KINDS
    | x25519_avx.KINDS
    | kummer_avx.KINDS
    | x25519_four.KINDS
)

MUTANTS = (
    *(Mutant(subject(kernel), kind) for kernel in LADDER_KERNELS for kind in kinds(kernel)),
    *(
        Mutant(subject(kernel), kind)
        for kernel in KERNELS
        for kind in ALONG_ROUTES.get((kernel.curve, kernel.backend.name), ())
    ),
    *(Mutant(above_kernel("x25519", "rung_x25519"), kind) for kind in c.ABOVE_X25519),
    *(Mutant(above_kernel("kummer", "rung_kummer_dh"), kind) for kind in c.ABOVE_KUMMER),
    *(mutant for kernel in FIELD_KERNELS for mutant in field_mutants(kernel)),
)
