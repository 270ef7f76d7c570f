"""SHA-512 and Ed25519 on every back end."""

import ctypes
import itertools
import mmap
import random

import pytest

from spec import ed25519
from tests.library.cases import ERR_CONTEXT, ERR_SIGNATURE, ERR_STREAM, OK
from tests.library.signatures import (
    EDGE_CASES,
    EMPTY,
    HASHER_BYTES,
    PLAIN,
    RFC_8032,
    RULES,
    SIGNER_BYTES,
    VERIFIER_BYTES,
    Signatures,
    buffer,
    digest_of,
    expected_signature,
    published_signatures,
    sized,
)
from tests.support import published

pytestmark = pytest.mark.not_on("avx")  # it runs the kernels of portable64


def test_rfc_8032(signatures):
    for case in RFC_8032:
        signatures.check(case)


@pytest.mark.parametrize("name", ["ed25519_rfc8032", "ed25519_sign_input"])
def test_published_signatures(signatures, name):
    for case in published_signatures(name):
        signatures.check(case)


def test_published_digests(signatures):
    cases = published("sha512_cavp_short")
    assert cases
    for case in cases:
        assert signatures.sha512(bytes.fromhex(case["msg"])).hex() == case["digest"]


def test_digests_of_every_short_length(signatures):
    message = random.Random(512).randbytes(400)
    for length in range(len(message)):
        assert signatures.sha512(message[:length]) == digest_of(message[:length])


def test_every_verdict_of_both_rules(signatures):
    assert len(EDGE_CASES) == 658
    for index, case in enumerate(EDGE_CASES):
        statuses = signatures.verify(case.signature, case.message, case.public_key)
        assert statuses == case.statuses, (index, case.tag)


def test_every_verdict_of_a_stream(library, build):
    call = Signatures(library, build.backends()[0]).call
    verifier = buffer(VERIFIER_BYTES)
    for index, case in enumerate(EDGE_CASES):
        assert call("ed25519_verifier_init", verifier, case.signature, case.public_key) == OK
        assert call("ed25519_verifier_update", verifier, *sized(case.message)) == OK
        statuses = [call(f"ed25519_verifier_final{rule}", verifier) for rule in RULES]
        assert statuses == case.statuses, (index, case.tag)


def test_every_split_of_a_stream(build):
    assert build.run("signature_buffers", "default", "splits").stderr == b""


def test_null_stands_for_an_empty_message_or_context(signatures):
    key, public_key = signatures.expand(EMPTY.seed)
    assert signatures.sha512(None) == digest_of()
    for variant in ("", "ctx", "ph"):
        signature = expected_signature(EMPTY.seed, variant=variant)
        assert signatures.sign(key, None, variant, None) == (OK, signature)
        assert signatures.verify(signature, None, public_key, variant, None) == [OK, OK]
    assert run_signer(signatures, key, [None, "rewind", None]) == ([OK] * 4, EMPTY.signature)

    hasher, digest, verifier = buffer(HASHER_BYTES), buffer(64), buffer(VERIFIER_BYTES)
    for name, *arguments in (
        ("sha512_init", hasher),
        ("sha512_update", hasher, *sized(None)),
        ("sha512_final", hasher, digest),
        ("ed25519_verifier_init", verifier, EMPTY.signature, public_key),
        ("ed25519_verifier_update", verifier, *sized(None)),
        ("ed25519_verifier_final", verifier),
    ):
        assert signatures.call(name, *arguments) == OK
    assert (digest.raw, hasher.raw) == (digest_of(), bytes(HASHER_BYTES))


@pytest.mark.parametrize("variant", ["ctx", "ph"])
def test_the_limits_of_a_context(signatures, variant):
    key, public_key = signatures.expand(PLAIN.seed)
    message, context = PLAIN.message, bytes(range(255))
    signed = digest_of(message) if variant == "ph" else message
    signature = ed25519.sign(ed25519.domain(variant == "ph", context), PLAIN.seed, signed)
    assert signatures.sign(key, message, variant, context) == (OK, signature)
    for other, status in ((context, OK), (context[:-1], ERR_SIGNATURE), (bytes(256), ERR_CONTEXT)):
        assert signatures.verify(signature, message, public_key, variant, other) == [status] * 2
    assert signatures.sign(key, message, variant, bytes(256)) == (ERR_CONTEXT, bytes(64))


def run_signer(signatures, key, steps):
    """Gives the status of each piece or "rewind", then that of final, and the signature."""
    signer, signature = buffer(SIGNER_BYTES), buffer(64)
    assert signatures.call("ed25519_signer_init", signer, key) == OK
    statuses = [
        signatures.call("ed25519_signer_rewind", signer)
        if step == "rewind"
        else signatures.call("ed25519_signer_update", signer, *sized(step))
        for step in steps
    ]
    statuses.append(signatures.call("ed25519_signer_final", signer, signature))
    assert signer.raw == bytes(SIGNER_BYTES), "a signer must end wiped"
    return statuses, signature.raw


def test_every_short_sequence_of_calls_of_a_signer(signatures):
    """Only two equal passes give a signature."""
    key, _ = signatures.expand(PLAIN.seed)
    for length in range(6):
        for steps in itertools.product([b"a", b"b", "rewind"], repeat=length):
            passes = b"".join(b"|" if step == "rewind" else step for step in steps).split(b"|")
            rewinds = itertools.accumulate(step == "rewind" for step in steps)
            expected = [OK if count < 2 else ERR_STREAM for count in rewinds]
            agree = len(passes) == 2 and passes[0] == passes[1]
            status, signature = (
                signatures.sign(key, passes[0]) if agree else (ERR_STREAM, bytes(64))
            )
            assert run_signer(signatures, key, steps) == ([*expected, status], signature), steps


def test_a_change_anywhere_in_a_long_message_is_noticed(signatures):
    key, _ = signatures.expand(PLAIN.seed)
    message = bytes(2100)
    changed = [message[:at] + b"\1" + message[at + 1 :] for at in (0, 95, 96, 1023, 1024, 2099)]
    for second in (*changed, message[:-1], message + b"\0", b""):
        statuses, signature = run_signer(signatures, key, [message, "rewind", second])
        assert (statuses, signature) == ([OK, OK, OK, ERR_STREAM], bytes(64))


def test_a_wiped_stream_gives_no_answer(signatures):
    signer, verifier, signature = (
        buffer(SIGNER_BYTES, b"\0"),
        buffer(VERIFIER_BYTES, b"\0"),
        buffer(64),
    )
    assert signatures.call("ed25519_signer_update", signer, *sized(b"a")) == ERR_STREAM
    assert signatures.call("ed25519_signer_rewind", signer) == ERR_STREAM
    assert signatures.call("ed25519_signer_final", signer, signature) == ERR_STREAM
    assert signature.raw == bytes(64)
    for rule in RULES:
        assert signatures.call(f"ed25519_verifier_final{rule}", verifier) == ERR_STREAM


@pytest.mark.slow
@pytest.mark.host
@pytest.mark.not_on("armv7")
def test_one_buffer_of_over_4_gib(library, build):
    """Pages that are only read take no memory."""
    signatures = Signatures(library, build.backends()[0])
    pages = mmap.mmap(-1, 2**32 + 131, flags=mmap.MAP_PRIVATE)
    pages[:1] = pages[-1:] = b"\1"
    message = (ctypes.c_char * len(pages)).from_buffer(pages)
    key, public_key = signatures.expand(PLAIN.seed)
    signature = expected_signature(PLAIN.seed, pages)
    assert signatures.sha512(message) == digest_of(pages)
    assert signatures.sign(key, message) == (OK, signature)
    assert signatures.call("ed25519_verify", signature, *sized(message), public_key) == OK
