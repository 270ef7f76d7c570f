"""Every back end against libsodium, including which points and signatures are rejected."""

import ctypes
import ctypes.util
import random

import pytest

from tests.library.cases import ERR_POINT, ERR_SIGNATURE, KNOWN_ANSWERS, OK
from tests.library.signatures import EDGE_CASES, buffer


@pytest.fixture(scope="module")
def libsodium():
    path = ctypes.util.find_library("sodium")
    if path is None:
        pytest.skip("libsodium is not installed")
    library = ctypes.CDLL(path)
    assert library.sodium_init() >= 0
    return library


@pytest.fixture(scope="module")
def sodium(libsodium):
    def call_sodium(function, *inputs):
        out = ctypes.create_string_buffer(32)
        status = getattr(libsodium, f"crypto_scalarmult_{function}")(out, *inputs)
        return (OK, out.raw) if status == 0 else (ERR_POINT, bytes(32))

    return call_sodium


def test_random_inputs(call, sodium):
    generator = random.Random(7748)
    for _ in range(2000):
        scalar, point = generator.randbytes(32), generator.randbytes(32)
        assert call("x25519", scalar, point) == sodium("curve25519", scalar, point)
        assert call("x25519_base", scalar) == sodium("curve25519_base", scalar)


def test_edge_points_with_new_scalars(call, sodium):
    generator = random.Random(25519)
    for (_, point), _, _ in KNOWN_ANSWERS["x25519"]:
        scalar = generator.randbytes(32)
        assert call("x25519", scalar, point) == sodium("curve25519", scalar, point)


def accepts(libsodium, signature, message, public_key):
    length = ctypes.c_ulonglong(len(message))
    return libsodium.crypto_sign_verify_detached(signature, message, length, public_key) == 0


def test_signatures_go_both_ways(signatures, libsodium):
    generator = random.Random(8032)
    for length in range(0, 300, 2):
        seed, message = generator.randbytes(32), generator.randbytes(length)
        their_public, their_secret, theirs = buffer(32), buffer(64), buffer(64)
        libsodium.crypto_sign_seed_keypair(their_public, their_secret, seed)
        size = ctypes.c_ulonglong(length)
        libsodium.crypto_sign_detached(theirs, None, message, size, their_secret)

        key, public_key = signatures.expand(seed)
        status, ours = signatures.sign(key, message)
        assert (status, public_key, ours) == (OK, their_public.raw, theirs.raw)
        assert accepts(libsodium, ours, message, public_key)
        assert signatures.verify(theirs.raw, message, their_public.raw) == [OK, OK]

        whole = bytearray(ours + public_key + message)
        whole[generator.randrange(len(whole))] ^= 1 << generator.randrange(8)
        damaged = bytes(whole[:64]), bytes(whole[96:]), bytes(whole[64:96])
        assert not accepts(libsodium, *damaged)
        assert signatures.verify(*damaged) == [ERR_SIGNATURE] * 2


def test_prehashed_signatures_are_the_same(signatures, libsodium):
    seed, message = bytes(range(32)), b"message" * 50
    state, secret, theirs = buffer(libsodium.crypto_sign_statebytes()), buffer(64), buffer(64)
    libsodium.crypto_sign_seed_keypair(buffer(32), secret, seed)
    libsodium.crypto_sign_init(state)
    libsodium.crypto_sign_update(state, message, ctypes.c_ulonglong(len(message)))
    libsodium.crypto_sign_final_create(state, theirs, None, secret)
    assert signatures.sign(signatures.expand(seed)[0], message, "ph") == (OK, theirs.raw)


def test_the_strict_column_is_what_libsodium_says(libsodium):
    for case in EDGE_CASES:
        assert accepts(libsodium, case.signature, case.message, case.public_key) == case.strict
