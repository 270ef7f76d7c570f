"""What there is to make claims about: every kernel, and every function of lib/rung.h.

Nothing here says that anything is proved. It says which statement would count as a proof.
"""

import re
from dataclasses import dataclass, replace
from pathlib import Path

from proofs.tools.project import ProofError
from synth.modular.catalogue import KINDS, Kind, shipped
from synth.modular.design import Design


@dataclass(frozen=True)
class Model:
    """The meaning of one target's machine code."""

    module: str  # of Coq, with `load` and the convention
    convention: str
    triple: str  # the prefix of Debian's compiler and binutils for the target
    comment: str  # what starts a comment in objdump's output

    @property
    def is_arm(self) -> bool:
        return self.convention != "sysv"

    @property
    def abi(self) -> str:
        return f"{self.module}.{self.convention}"


@dataclass(frozen=True)
class Backend:
    name: str
    target: str
    folder: str
    suffix: str
    cpu: tuple[str, ...] = ()
    model: Model | None = None  # None for C

    @property
    def label(self) -> str:
        """Unlike the name, which two targets may share, this is its own."""
        return self.target if self.name == "neon" else self.name


X86_64 = Model("Rung.Machine.X86.Load", "sysv", "x86_64-linux-gnu", "#")

BACKENDS = (
    Backend("avx2", "x86_64", "extracted/x86_64", ".S", ("avx2", "bmi2", "adx"), X86_64),
    Backend("avx", "x86_64", "extracted/x86_64", ".S", ("avx",), X86_64),
    Backend(
        "neon",
        "aarch64",
        "extracted/aarch64",
        ".S",
        ("asimd",),
        Model("Rung.Machine.A64.Load", "aapcs64", "aarch64-linux-gnu", "//"),
    ),
    Backend(
        "neon",
        "armv7",
        "extracted/armv7",
        ".S",
        ("neon",),
        Model("Rung.Machine.A32.Load", "aapcs32", "arm-linux-gnueabihf", "@"),
    ),
    Backend("portable64", "any", "extracted/c", ".c"),
    Backend("portable32", "any", "extracted/c", ".c"),
)

CURVES = ("x25519", "kummer")

# By label: the back ends that lack a family of kernels, and whose they use. lib/edwards_dispatch.c
# and lib/field_dispatch.c choose the same.
SIGNATURES_FROM = {"avx": "portable64", "aarch64": "portable64", "armv7": "portable32"}
FIELDS_FROM = {"avx": "portable64", "armv7": "portable32"}


@dataclass(frozen=True)
class Kernel:
    curve: str
    backend: Backend

    @property
    def function(self) -> str:
        return f"rung_{self.curve}_{self.backend.name}"

    @property
    def artifact(self) -> Path:
        return Path(self.backend.folder, f"{self.curve}_{self.backend.name}{self.backend.suffix}")

    @property
    def name(self) -> str:
        """Of its file in proofs/Kernels, and of the module that holds its bytes."""
        return "".join(map(str.capitalize, [*self.curve.split("_"), self.backend.label]))

    @property
    def proof(self) -> Path:
        return Path("proofs/Kernels", f"{self.name}.v")

    @property
    def theorem(self) -> str:
        return f"Rung.Kernels.{self.name}.verified"

    def object_file(self, build: Path) -> Path:
        """The very file that is linked into the library, if that is built for its target."""
        return build / "obj" / self.artifact.with_suffix(".o")


LADDER_KERNELS = tuple(Kernel(curve, backend) for backend in BACKENDS for curve in CURVES)

SIGNATURE_PARTS = (
    "sha512",
    *(f"ed25519_{part}" for part in ("scalar", "decode", "base", "combine", "encode")),
)
SIGNATURE_KERNELS = tuple(
    Kernel(part, backend)
    for backend in BACKENDS
    if backend.label not in SIGNATURES_FROM
    for part in SIGNATURE_PARTS
)
BATCH_KERNELS = tuple(Kernel("x25519_four", each) for each in BACKENDS if each.name == "avx2")
KERNELS = (*LADDER_KERNELS, *SIGNATURE_KERNELS, *BATCH_KERNELS)


def signature_backend(backend: Backend) -> Backend:
    name = SIGNATURES_FROM.get(backend.label, backend.name)
    return next(each for each in BACKENDS if each.name == name)


@dataclass(frozen=True)
class FieldKernel(Kernel):
    @property
    def kind(self) -> Kind:
        return KINDS[self.curve.removeprefix("field_")]

    @property
    def design(self) -> Design:
        return shipped(self.curve.removeprefix("field_"), self.backend.name)


FIELD_KINDS = tuple(KINDS)
FIELD_KERNELS = tuple(
    FieldKernel(f"field_{kind}", backend)
    for backend in BACKENDS
    if backend.label not in FIELDS_FROM
    for kind in FIELD_KINDS
)


def field_kernels(backend: Backend) -> list[FieldKernel]:
    """By kind."""
    owner = FIELDS_FROM.get(backend.label, backend.label)
    return [kernel for kernel in FIELD_KERNELS if kernel.backend.label == owner]


@dataclass(frozen=True)
class Public:
    artifacts: tuple[str, ...]
    curves: tuple[str, ...] = ()
    # The module that holds the text of the first artifact, if that is in the C subset.
    module: str | None = None


BACKEND_CHOICE = Public(("lib/backend.c", "lib/cpu.c"))
X25519 = Public(("lib/x25519.c", "lib/bytes.h", "lib/ed25519_base.h"), ("x25519",), "LibX25519")
X25519_BASE = replace(X25519, curves=("ed25519_base", "ed25519_encode"))
X25519_BATCH = Public(("lib/x25519_batch.c",), ("x25519", "x25519_four"), "LibX25519Batch")
SHA512 = Public(("lib/sha512.c", "lib/sha512.h"), ("sha512",), "LibSha512")
ED25519 = Public(
    ("lib/ed25519.c", "lib/ed25519_base.h", "lib/sha512.h"), SIGNATURE_PARTS, "LibEd25519"
)
KUMMER = Public(
    ("lib/kummer.c", "lib/bytes.h", "extracted/c/kummer_field.h"), ("kummer",), "LibKummer"
)
FIELD = Public(("lib/field.c", "lib/field_primes.h"), module="LibField")

FIELD_FUNCTIONS = (
    *(f"rung_field_{name}" for name in ("named", "init", "bytes", "mul", "add", "sub")),
    *(f"rung_field_{name}" for name in ("reduce", "pow", "invert")),
    *(f"rung_vec_{name}" for name in ("size", "load", "store", "mul", "add", "sub", "sqr")),
)

ED25519_FUNCTIONS = (
    "rung_ed25519_expand",
    *(
        f"rung_ed25519{variant}_{name}"
        for variant in ("", "ctx", "ph")
        for name in ("sign", "verify", "verify_zip215")
    ),
    *(f"rung_ed25519_signer_{name}" for name in ("init", "update", "rewind", "final")),
    *(f"rung_ed25519_verifier_{name}" for name in ("init", "update", "final", "final_zip215")),
)

PUBLIC = {
    "rung_version": Public(("lib/version.c",)),
    "rung_strerror": Public(("lib/strerror.c",)),
    "rung_random": Public(("lib/random.c",)),
    "rung_wipe": Public(("lib/wipe.c",), module="LibWipe"),
    "rung_backend": BACKEND_CHOICE,
    "rung_backend_name": BACKEND_CHOICE,
    "rung_backend_select": BACKEND_CHOICE,
    "rung_x25519": X25519,
    "rung_x25519_base": X25519_BASE,
    "rung_x25519_batch": X25519_BATCH,
    "rung_kummer_scalarmult": KUMMER,
    "rung_kummer_scalarmult_base": KUMMER,
    "rung_kummer_public_key": KUMMER,
    "rung_kummer_dh": KUMMER,
    **{f"rung_sha512{name}": SHA512 for name in ("", "_init", "_update", "_final")},
    **dict.fromkeys(ED25519_FUNCTIONS, ED25519),
    **dict.fromkeys(FIELD_FUNCTIONS, FIELD),
}


def kernels_under(function: str, backend: Backend) -> list[Kernel]:
    if function in FIELD_FUNCTIONS:
        return [*field_kernels(backend)]
    if PUBLIC[function] is X25519_BATCH:
        ours = (kernel for kernel in KERNELS if kernel.backend == backend)
        return [kernel for kernel in ours if kernel.curve in X25519_BATCH.curves]
    return [
        Kernel(curve, backend if curve in CURVES else signature_backend(backend))
        for curve in PUBLIC[function].curves
    ]


def declared(header: Path) -> set[str]:
    code = re.sub(r"/\*.*?\*/", "", header.read_text(), flags=re.DOTALL)
    return set(re.findall(r"\b(rung_\w+)\s*\(", code))


def check_against_headers() -> None:
    def with_dispatchers(kernels: tuple[Kernel, ...]) -> set[str]:
        return {name for k in kernels for name in (k.function, f"rung_{k.curve}_kernel")}

    for header, listed in (
        ("lib/rung.h", set(PUBLIC)),
        ("lib/kernels.h", with_dispatchers(LADDER_KERNELS)),
        ("lib/edwards_kernels.h", with_dispatchers(SIGNATURE_KERNELS)),
        ("lib/x25519_dispatch.h", with_dispatchers(BATCH_KERNELS) | {"rung_x25519_runs_at_once"}),
    ):
        found = declared(Path(header))
        if missing := ", ".join(sorted(found - listed)):
            raise ProofError(f"{missing} of {header} has no row: add it to {__name__}")
        if extra := ", ".join(sorted(listed - found)):
            raise ProofError(f"{__name__} has a row for {extra}, which {header} does not declare")
