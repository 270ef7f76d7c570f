"""In an emulator, Arm code takes the same branches and touches the same addresses for different
secrets, and a NEON kernel leaves the same registers, flags and stack."""

import functools
import itertools
import random
import re

import pytest
import unicorn
from unicorn.arm_const import UC_ARM_REG_CPSR

from ctcheck.libraries import TAKE_A_SECRET, on_every_backend
from spec import kummer
from tests.builds import BACKENDS_OF
from tests.library.fields import FIELD_BYTES, NAMED
from tests.support import ROOT
from tools.emulator import ARCHITECTURES, STACK, STACK_BYTES

# Each gives that many bytes. The point of zeros is rejected.
SECRETS = [bytes, lambda size: b"\xff" * size, lambda size: random.Random(size).randbytes(size)]
LEFT_BEHIND = {"general", "vectors", "flags", "stack"}
TRACE = {"branches", "addresses"}
ARM_PAGE_BYTES, IT_STATE = 1024, 0x0600FC00


def ladder(size):
    return lambda secret: [bytearray(size), secret(32), secret(size)]


def exchange(secret):
    """The peer's key is public, but all valid keys should take the same path."""
    return [bytearray(48), secret(32), kummer.public_key(secret(32)[::-1])]


def hash_state(secret):
    """The count of bytes is public."""
    return secret(192) + (5).to_bytes(8, "little")


def signer(secret, which_pass):
    return bytearray(2 * hash_state(secret) + secret(192) + bytes([which_pass]))


PUBLIC_CALLS = {
    "x25519": ladder(32),
    "x25519_base": ladder(32),
    "x25519_batch": lambda secret: [bytearray(64), bytearray(2), secret(64), secret(64), 2],
    "kummer_scalarmult": ladder(48),
    "kummer_scalarmult_base": ladder(48),
    "kummer_public_key": ladder(48),
    "kummer_dh": exchange,
    "sha512": lambda secret: [bytearray(64), secret(200), 200],
    "sha512_update": lambda secret: [bytearray(hash_state(secret)), secret(200), 200],
    "sha512_final": lambda secret: [bytearray(hash_state(secret)), bytearray(64)],
    "ed25519_expand": lambda secret: [bytearray(96), bytearray(32), secret(32)],
    "ed25519_sign": lambda secret: [bytearray(64), secret(9), 9, secret(96)],
    "ed25519ctx_sign": lambda secret: [bytearray(64), secret(9), 9, b"c", 1, secret(96)],
    "ed25519ph_sign": lambda secret: [bytearray(64), secret(64), b"c", 1, secret(96)],
    "ed25519_signer_init": lambda secret: [signer(secret, 0), secret(96)],
    "ed25519_signer_update": lambda secret: [signer(secret, 2), secret(200), 200],
    "ed25519_signer_rewind": lambda secret: [signer(secret, 1)],
    "ed25519_signer_final": lambda secret: [signer(secret, 2), bytearray(64)],
    "wipe": lambda secret: [secret(100), 100],
}

# The inputs of each. Limbs out of bounds spoil a result, but must not change the path either.
FIELD_CALLS = {
    **dict.fromkeys(("field_mul", "field_add", "field_sub"), ("a", "b")),
    **dict.fromkeys(("vec_mul", "vec_add", "vec_sub"), ("a", "b")),
    **dict.fromkeys(("field_reduce", "field_invert", "vec_load", "vec_store", "vec_sqr"), ("a",)),
    "field_pow": ("a", "b", 1),
}
BUFFER_BYTES = 4 * 136
OPERATIONS = range(7)


@pytest.fixture(scope="session")
def emulator(library):
    return functools.cache(lambda name: library(name).emulator(ROOT / "ctcheck/arm_controls.c"))


def observe(emulator, function, arguments):
    branches, addresses = [], []
    is_thumb = emulator.architecture is ARCHITECTURES["armv7"]

    def note_access(cpu, _, address, *__):
        addresses.append(address)
        # This hook makes Unicorn save the state of an IT block. If the block of code ends at the
        # edge of a page, it would wrongly apply that state to the next.
        start, size = branches[-1]
        if is_thumb and (start + size) % ARM_PAGE_BYTES <= 2:
            cpu.reg_write(UC_ARM_REG_CPSR, cpu.reg_read(UC_ARM_REG_CPSR) & ~IT_STATE)

    hooks = [
        (unicorn.UC_HOOK_BLOCK, lambda _, start, size, __: branches.append((start, size))),
        (unicorn.UC_HOOK_MEM_READ | unicorn.UC_HOOK_MEM_WRITE, note_access),
    ]
    emulator.call(function, *arguments, hooks=hooks)
    assert branches and addresses
    machine = emulator.architecture
    return {
        "branches": branches,
        "addresses": addresses,
        "general": [emulator.read(number) for number in machine.general],
        "vectors": [emulator.read(number) for number in machine.vectors],
        "flags": emulator.cpu.reg_read(machine.flags),
        "stack": emulator.cpu.mem_read(STACK, STACK_BYTES),
    }


def differences(emulator, function, arguments):
    first, *others = (observe(emulator, function, arguments(secret)) for secret in SECRETS)
    return {part for part in first for other in others if other[part] != first[part]}


def select(emulator, backend):
    assert emulator.call("rung_backend_select", backend.encode() + b"\0") == 0
    if "rung_cpu_has_dit" in emulator.symbols:
        emulator.call("rung_cpu_has_dit")  # its first call takes another path
    return emulator


@pytest.mark.parametrize("target", ARCHITECTURES)
def test_nothing_that_a_neon_kernel_does_or_leaves_depends_on_a_secret(emulator, target):
    assert differences(emulator(target), "rung_x25519_neon", ladder(32)) == set()
    for clamp in (0, 1):
        found = differences(
            emulator(target), "rung_kummer_neon", lambda s, clamp=clamp: [*ladder(48)(s), clamp]
        )
        assert found == set()


@on_every_backend(*ARCHITECTURES)
def test_public_functions_take_one_path(emulator, name, backend):
    assert PUBLIC_CALLS.keys() | FIELD_CALLS.keys() == TAKE_A_SECRET
    machine = select(emulator(name), backend)
    # The C kernels are slow to watch, and these calls run all of their code that sees a secret.
    some = ("x25519", "kummer_dh", "ed25519_sign")
    for function in PUBLIC_CALLS if backend == "neon" else some:
        assert not differences(machine, f"rung_{function}", PUBLIC_CALLS[function]) & TRACE, (
            function
        )


def test_nothing_that_a_neon_field_kernel_does_or_leaves_depends_on_a_secret(emulator):
    machine = emulator("aarch64")
    kernels = [name for name in machine.symbols if re.fullmatch(r"rung_field_\w+_neon", name)]
    assert len(kernels) == 10
    for kernel, operation in itertools.product(kernels, OPERATIONS):

        def arguments(secret, operation=operation):
            inputs = [secret(2 * BUFFER_BYTES), secret(2 * BUFFER_BYTES + 1)]
            return [bytearray(2 * BUFFER_BYTES), *inputs, 2, operation, b"\x55" * 80]

        assert differences(machine, kernel, arguments) == set(), (kernel, operation)


# On ARMv7, neon uses portable32's field kernels.
@pytest.mark.parametrize(
    ("name", "backend"),
    [*(("aarch64", b) for b in BACKENDS_OF["aarch64"]), ("armv7", "portable32")],
)
@pytest.mark.parametrize("modulus", [*NAMED, 256, 384, 521])
def test_field_functions_take_one_path(emulator, name, backend, modulus):
    machine, field = select(emulator(name), backend), bytearray(FIELD_BYTES)
    if modulus in NAMED:
        assert machine.call("rung_field_named", field, modulus.encode() + b"\0") == 0
    else:
        assert machine.call("rung_field_init", field, (2**modulus - 3).to_bytes(66), 66) == 0
    # These four reach every operation of a kernel. The rest is the same C for all moduli.
    some = ("field_add", "vec_sub", "vec_mul", "vec_sqr")
    for function in FIELD_CALLS if modulus == "2^127-1" else some:

        def arguments(secret, function=function):
            inputs = [secret(BUFFER_BYTES) if x in ("a", "b") else x for x in FIELD_CALLS[function]]
            return [bytes(field), bytearray(BUFFER_BYTES), *inputs, 1]

        assert not differences(machine, f"rung_{function}", arguments) & TRACE, function


@pytest.mark.parametrize("target", ARCHITECTURES)
@pytest.mark.parametrize(
    ("control", "part"),
    [("branch", "branches"), ("address", "addresses"), *((p, p) for p in sorted(LEFT_BEHIND))],
)
def test_a_leak_is_found(emulator, target, control, part):
    assert part in differences(select(emulator(target), "neon"), f"control_{control}", ladder(32))
