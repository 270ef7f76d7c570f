"""Each whole kernel runs in the model, from the state that Witness.v proves callable."""

import pytest

from proofs.tools.catalogue import CURVES, KERNELS
from proofs.tools.embed import read_object
from spec import kummer
from tests.library.cases import ALICE_SECRET, BOB_PUBLIC, SHARED
from tests.proofs.encodings import objdump
from tests.proofs.machines import MACHINES
from tests.support import ROOT, vectors

MODELLED = {(k.backend.label, k.curve): k for k in KERNELS if k.curve in CURVES and k.backend.model}


def vector(name, *fields):
    return [bytes.fromhex(vectors(name)[0][field]) for field in fields]


CALLS = {
    "x25519": ("x25519", 0, ALICE_SECRET, BOB_PUBLIC, SHARED),
    "kummer": ("kummer", 0, *vector("kummer", "scalar", "point", "result")),
    "kummer-clamped": ("kummer", 1, *vector("kummer_dh", "secret", "peer", "shared")),
}


def test_the_flag_matters_to_the_clamped_vector():
    secret = CALLS["kummer-clamped"][2]
    assert kummer.clamp(secret) != secret


# A run takes seconds, so but for avx2 the quick tests have only the shortest.
RUNS = [
    pytest.param(b, name, marks=[] if b == "avx2" or name == "kummer-clamped" else pytest.mark.slow)
    for b in dict.fromkeys(label for label, _ in MODELLED)
    for name in CALLS
]


@pytest.mark.parametrize(("label", "name"), RUNS)
def test_known_vector_without_relying_on_stack_that_a_signal_could_change(
    model, build, tmp_path, label, name
):
    curve, flag, scalar, point, expected = CALLS[name]
    kernel = MODELLED[label, curve]
    target, path = kernel.backend.target, kernel.object_file(build.folder)
    if not path.exists():
        path = MACHINES[target].assemble(tmp_path, ROOT / kernel.artifact)
    found = read_object(path, kernel.function, target)
    assert model.of(target).call(found, scalar, point, flag) == (expected, 0)


@pytest.mark.parametrize(
    ("target", "code", "exposed"),
    [
        ("aarch64", "sub sp, sp, 16; str x0, [sp]; ldr x0, [sp]; add sp, sp, 16; ret", 0),
        ("aarch64", "stp x0, x1, [sp, -16]; ldp x0, x1, [sp, -16]; ret", 16),
        ("armv7", "sub sp, 8; str r0, [sp]; ldr r0, [sp]; add sp, 8; bx lr", 0),
        ("armv7", "str r0, [sp, -4]; ldr r0, [sp, -4]; bx lr", 4),
    ],
)
def test_arm_has_no_red_zone(model, tmp_path, target, code, exposed):
    found = read_object(MACHINES[target].assemble(tmp_path, code), "f", target)
    assert model.of(target).call(found, b"\0", b"\0")[1] == exposed


@pytest.mark.parametrize(
    ("code", "exposed"),
    [
        ("mov %rax, -128(%rsp); mov -128(%rsp), %rax", 0),
        ("mov %rax, -129(%rsp); mov -129(%rsp), %rax", 1),
        ("sub $512, %rsp; mov %rax, (%rsp); mov (%rsp), %rax; add $512, %rsp", 0),
        ("sub $512, %rsp; mov %rax, (%rsp); add $512, %rsp; mov -512(%rsp), %rax", 8),
    ],
)
def test_reads_below_the_red_zone_are_noticed(model, assemble, code, exposed):
    found = read_object(assemble(f"{code}; ret"), "f")
    assert model.call(found, b"\0", b"\0")[1] == exposed


@pytest.mark.parametrize("compiler", ["gcc", "clang-19"])
@pytest.mark.parametrize("curve", CURVES)
@pytest.mark.parametrize("label", ["avx2", "avx"])
def test_instructions_are_numbered_as_objdump_lists_them(model, assemble, label, curve, compiler):
    kernel = MODELLED[label, curve]
    path = assemble(ROOT / kernel.artifact, compiler)
    found = read_object(path, kernel.function)
    assert model.count(found.text, found.relocations) == len(objdump("-d", path))
