"""Both twins of SHA-512 and Ed25519, against known answers, hashlib and each other."""

import hashlib
import random

import pytest

from spec.edwards import P
from spec.encoding import encode
from tests.library.signatures import EDGE_CASES, RFC_8032, SOME_EDGE_CASES, published_signatures
from tests.spec.answers import answer, mismatches
from tests.spec.twins import Edit, coq_twin, python_twin
from tests.support import published

slow = pytest.mark.slow


def signing(cases):
    for case in cases:
        dom, message = b"", case.message
        if case.variant:
            flag, length = bytes([case.variant == "ph"]), bytes([len(case.context)])
            dom = b"SigEd25519 no Ed25519 collisions" + flag + length + case.context
            yield ("ed25519_domain", flag, case.context), dom
        if case.variant == "ph":
            message = hashlib.sha512(message).digest()
        yield ("ed25519_public_key", case.seed), case.public_key
        yield ("ed25519_sign", dom, case.seed, message), case.signature
        yield ("ed25519_verify", dom, case.public_key, message, case.signature), b""


def verdicts(cases):
    for case in cases:
        arguments = b"", case.public_key, case.message, case.signature
        yield ("ed25519_verify", *arguments), b"" if case.strict else None
        yield ("ed25519_verify_zip215", *arguments), b"" if case.zip215 else None


def test_sha512_against_hashlib(twin):
    generator = random.Random(180)
    lengths = [0, 1, *range(110, 114), *range(127, 130), 239, 240, 256, 1000]
    messages = [b"\xff" * 128, *map(generator.randbytes, lengths)]
    assert mismatches(twin, [(("sha512", m), hashlib.sha512(m).digest()) for m in messages]) == []


def test_published_digests(twin):
    cases = published("sha512_cavp_short")
    assert mismatches(twin, [answer("sha512", c["msg"], result=c["digest"]) for c in cases]) == []


def test_rfc8032(twin):
    assert mismatches(twin, signing(RFC_8032)) == []


@pytest.mark.parametrize(
    ("name", "part"),
    [
        ("ed25519_rfc8032", slice(None)),
        ("ed25519_sign_input", slice(47, None, 64)),
        pytest.param("ed25519_sign_input", slice(None), marks=slow),
    ],
)
def test_published_signatures(twin, name, part):
    assert mismatches(twin, signing(published_signatures(name)[part])) == []


@pytest.mark.parametrize("cases", [SOME_EDGE_CASES, pytest.param(EDGE_CASES, marks=slow)])
def test_both_rules_on_the_edge_cases(twin, cases):
    assert mismatches(twin, verdicts(cases)) == []


def test_twins_decode_alike(coq):
    generator = random.Random(8032)
    ys = [*range(20), *range(P - 2, 2**255), *(generator.getrandbits(255) for _ in range(100))]
    calls = [("ed25519_decode", encode(32, y + 2**255 * sign)) for y in ys for sign in (0, 1)]
    results = python_twin()(calls)
    assert len(calls) // 3 < results.count(None) < 2 * len(calls) // 3, "half of all y have a point"
    assert mismatches(coq, zip(calls, results, strict=True)) == []


@pytest.mark.parametrize("language", ["python", pytest.param("coq", marks=slow)])
@pytest.mark.parametrize(
    "edit",
    [
        Edit("sha512", "0x2748774", "0x2748775"),
        Edit("edwards", "883648493", "883648495"),  # L
        Edit("edwards", "940283555", "940283556"),  # D
        Edit("edwards", "829784752", "829784753"),  # I
    ],
    ids=lambda edit: edit.old,
)
def test_a_wrong_constant_is_noticed(language, edit, tmp_path):
    wrong = python_twin(edit) if language == "python" else coq_twin(tmp_path, edit)
    assert any(mismatches(wrong, [known]) for known in signing(RFC_8032))
