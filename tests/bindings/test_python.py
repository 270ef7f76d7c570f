"""The interface of the installed package."""

import contextlib
import copy
import functools
import operator
import random
import re
import sys
import threading
import time

import pytest

from tests.builds import BACKENDS
from tests.library.cases import (
    ALICE_SECRET,
    BOB_PUBLIC,
    KNOWN_ANSWERS,
    OK,
    PUBLIC_FUNCTIONS,
    SHARED,
)
from tests.library.fields import NAMED, field_vectors
from tests.library.signatures import EDGE_CASES, RFC_8032, RULES, digest_of
from tests.support import ROOT

HEADER = (ROOT / "lib/rung.h").read_text()


@pytest.fixture(params=BACKENDS)
def backend(rung, request):
    if request.param not in rung.backend_names():
        pytest.skip(f"this CPU does not run {request.param}")
    rung.backend_select(request.param)
    assert rung.backend() == request.param
    yield
    rung.backend_select(rung.backend_names()[0])


def test_all_of_the_header_is_there(rung):
    assert {f"rung_{name}" for name in vars(rung._native)} >= PUBLIC_FUNCTIONS
    stub = (ROOT / "bindings/python/rung/_native.pyi").read_text()
    functions = {name for name, value in vars(rung._native).items() if callable(value)}
    assert set(re.findall(r"^def (\w+)", stub, re.MULTILINE)) == functions

    sizes = {
        name: int(size) for name, size in re.findall(r"#define RUNG_(\w+_BYTES) (\d+)", HEADER)
    }
    assert {name: getattr(rung, name) for name in rung.__all__ if name.isupper()} == sizes
    errors = re.findall(r"#define RUNG_ERR_(\w+) \((-\d+)\)", HEADER)
    assert {error.__name__: error.status for error in rung.Error.__subclasses__()} == {
        f"{name.title()}Error": int(status) for name, status in errors
    }
    assert f'#define RUNG_VERSION "{rung.__version__}"' in HEADER


def test_vectors_of_the_curves(rung, backend):
    for name, cases in KNOWN_ANSWERS.items():
        for inputs, status, expected in cases:
            if status == OK:
                assert getattr(rung, name)(*inputs) == expected
            else:
                with pytest.raises(rung.PointError, match=rung.strerror(status)):
                    getattr(rung, name)(*inputs)


def test_a_batch_has_none_for_each_rejected_point(rung, backend):
    cases = KNOWN_ANSWERS["x25519"]
    scalars, points = zip(*(inputs for inputs, _, _ in cases), strict=True)
    expected = [out if status == OK else None for _, status, out in cases]
    assert None in expected
    for n in (0, 1, 5, len(cases)):
        assert rung.x25519_batch(scalars[:n], points[:n]) == expected[:n]


def test_a_batch_takes_any_iterables_of_buffers_and_leaves_them_alone(rung):
    secret, point = bytearray(ALICE_SECRET), memoryview(BOB_PUBLIC).cast("I")
    assert rung.x25519_batch(scalars=[secret] * 5, points=iter([point] * 5)) == [SHARED] * 5
    assert secret == ALICE_SECRET


@pytest.mark.parametrize(
    ("scalars", "points", "error", "message"),
    [
        ([SHARED] * 2, [SHARED], ValueError, "scalars has 2 keys, but points has 1"),
        ([], [SHARED], ValueError, "scalars has 0 keys, but points has 1"),
        ([SHARED[1:], bytes(33)], [SHARED] * 2, ValueError, r"scalars\[0\] must be 32 bytes"),
        ([SHARED] * 2, [SHARED, b""], ValueError, r"points\[1\] must be 32 bytes, not 0"),
        (SHARED, [SHARED], TypeError, "scalars must be a sequence of keys"),
        ([SHARED], ["a" * 32], TypeError, "bytes-like"),
    ],
    ids=["fewer points", "more points", "a short scalar", "an empty point", "one buffer", "text"],
)
def test_wrong_arguments_of_a_batch(rung, scalars, points, error, message):
    with pytest.raises(error, match=message):
        rung.x25519_batch(scalars, points)


def test_vectors_of_the_fields(rung, backend):
    for name, p in NAMED.items():
        field = rung.Field(name)
        assert field.modulus == p
        a, b, product = map(field.encode, field_vectors("mul")[name])
        assert field.mul(a, b) == product
        assert (field.load(a) * field.load(b)).store() == product
        wide, residues = field_vectors("reduce")[name]
        wide = b"".join(number.to_bytes(2 * field.element_bytes) for number in wide)
        assert field.decode(field.reduce(wide)) == residues


@pytest.mark.parametrize("n", [0, 1, 19])
@pytest.mark.parametrize("modulus", ["P-521", 3, 2**255 + 1])
def test_every_operation_against_integers(rung, modulus, n):
    field, p, rng = rung.Field(modulus), NAMED.get(modulus, modulus), random.Random(n)
    a, b = (rng.randbytes(n * field.element_bytes) for _ in range(2))
    xs, ys = field.decode(a), field.decode(b)
    assert len(xs) == len(field.load(a)) == n
    for name in ("mul", "add", "sub"):
        operation = getattr(operator, name)
        expected = field.encode(operation(x, y) % p for x, y in zip(xs, ys, strict=True))
        assert getattr(field, name)(a, b) == expected
        assert operation(field.load(a), field.load(b)).store() == expected
    assert field.decode(field.load(a).sqr().store()) == [x * x % p for x in xs]
    assert field.decode(field.pow(a, b"\x01\x02")) == [pow(x, 0x102, p) for x in xs]
    if modulus in NAMED:
        assert field.decode(field.invert(a)) == [pow(x, -1, p) for x in xs]
    else:
        with pytest.raises(rung.FieldError):
            field.invert(a)


def test_any_contiguous_buffer_will_do(rung):
    point = memoryview(b"." + BOB_PUBLIC)[1:].cast("I")
    assert rung.x25519(scalar=bytearray(ALICE_SECRET), point=point) == SHARED
    with pytest.raises(BufferError):
        rung.x25519(memoryview(bytes(64))[::2], BOB_PUBLIC)


@pytest.mark.parametrize("name", KNOWN_ANSWERS)
def test_wrong_arguments_of_the_curves(rung, name):
    inputs = KNOWN_ANSWERS[name][0][0]
    for i, good in enumerate(inputs):
        for bad in (b"", good[1:], good + b"\0"):
            with pytest.raises(ValueError, match=f"must be {len(good)} bytes, not {len(bad)}"):
                getattr(rung, name)(*inputs[:i], bad, *inputs[i + 1 :])
        for bad in (None, len(good), "a" * len(good), list(good)):
            with pytest.raises(TypeError):
                getattr(rung, name)(*inputs[:i], bad, *inputs[i + 1 :])


@pytest.mark.parametrize(
    ("error", "code"),
    [
        *(("FieldError", f"Field({bad})") for bad in ("'p-256'", -3, 0, 1, 100, "2**521 + 1")),
        *(("TypeError", f"Field({bad})") for bad in (None, 101.0, b"e")),
        ("BackendError", "backend_select('sse2')"),
        ("ValueError", "backend_select('portable32\\0')"),
        ("ValueError", "Field('P-256\\0')"),
        ("ValueError", "random(-1)"),
        ("ValueError", "Ed25519Key(one * 2)"),
        ("TypeError", "Ed25519Key(one).sign('text')"),
        ("TypeError", "Ed25519Key(one).sign_ctx(5, b'a')"),
        ("ValueError", "Ed25519Key(one).sign_ph(one)"),
        ("ContextError", "Ed25519Key(one).sign_ctx(one, one * 8)"),
        ("ContextError", "ed25519ph_verify(one * 2, one * 2, one * 8, one)"),
        ("ValueError", "ed25519ph_verify(one * 2, one, b'', one)"),
        ("ValueError", "ed25519_verify(one, b'', one)"),
        ("ValueError", "Ed25519Verifier(one * 2, one * 2)"),
        ("TypeError", "Ed25519Signer(one)"),
        ("StreamError", "Ed25519Signer(Ed25519Key(one)).final()"),
        ("TypeError", "wipe(b'constant')"),
        ("ValueError", "field.mul(one, one * 2)"),
        ("ValueError", "field.add(one * 2, one)"),
        ("ValueError", "field.sub(b'1', b'1')"),
        ("ValueError", "field.pow(b'1', one)"),
        ("TypeError", "field.pow(one, 3)"),
        ("ValueError", "field.reduce(one)"),
        *(("ValueError", f"field.{name}(one + b'1')") for name in ("invert", "load", "decode")),
        ("OverflowError", "field.encode([-1])"),
        ("OverflowError", "field.encode([2**256])"),
        ("ValueError", "field.vec_size(-1)"),
        ("OverflowError", f"field.vec_size({sys.maxsize})"),
        ("ValueError", "field.load(one) * field.load(one * 2)"),
        ("ValueError", "field.load(one) + Field('P-256').load(one)"),
        ("TypeError", "field.load(one) - one"),
        ("TypeError", "Vec('P-256', one)"),
    ],
)
def test_refusals(rung, error, code):
    names = vars(rung) | {"field": rung.Field("P-256"), "one": bytes(31) + b"\1"}
    with pytest.raises(Exception) as raised:
        eval(code, names)
    assert raised.type.__name__ == error


def test_utilities(rung):
    secret = bytearray(rung.random(300))
    assert len(secret) == 300
    assert secret[-32:] not in (bytes(32), rung.random(32))
    rung.wipe(secret)
    assert secret == bytes(300)
    assert rung.Field("P-256").vec_size(5) == 8 * 40
    assert repr(rung.Field(101).load(b"MM")) == "<rung.Vec of 2 elements of rung.Field(101)>"


def test_a_failing_generator(installed, preload):
    script = "import rung\ntry: rung.random(8)\nexcept rung.RandomError as error: print(error)"
    printed = installed.output("python", "-c", script, env=preload(FAULT="getentropy"))
    assert printed == "the operating system gave no random bytes\n"


def test_misuse_corrupts_and_leaks_nothing(installed):
    printed = installed.output("python", "-X", "dev", ROOT / "tests/bindings/misuse.py")
    assert printed == "survived\n"


def runs_meanwhile(call, other=lambda: None, patience=30):
    """Whether another thread gets to run `other` during a call, when none is made to take turns."""
    gate, ran = threading.Lock(), []

    def wait():
        with gate:
            other()
            ran.append(True)

    thread, interval = threading.Thread(target=wait), sys.getswitchinterval()
    sys.setswitchinterval(1000)
    try:
        with gate:
            thread.start()
        deadline = time.monotonic() + patience
        while not ran and time.monotonic() < deadline:
            call()
        return bool(ran)
    finally:
        sys.setswitchinterval(interval)
        thread.join()


def test_the_gil_is_released(rung):
    assert not runs_meanwhile(rung.version, patience=0.2)
    field, a = rung.Field("P-256"), bytes(32 * 1000)
    vec, key = field.load(a), rung.Ed25519Key(ALICE_SECRET)
    calls = [
        *((rung.sha512, a), (rung.Ed25519Key, ALICE_SECRET), (key.sign, a)),
        (rung.ed25519_verify, key.sign(a), a, key.public_key),
        (rung.x25519_batch, [ALICE_SECRET] * 5, [BOB_PUBLIC] * 5),
        *((getattr(rung, name), *cases[0][0]) for name, cases in KNOWN_ANSWERS.items()),
        *((method, a, a) for method in (field.mul, field.add, field.sub)),
        *((method, a) for method in (field.reduce, field.invert, field.load)),
        *((operation, vec, vec) for operation in (operator.mul, operator.add, operator.sub)),
        *((field.pow, a, b"\3"), (vec.sqr,), (vec.store,), (rung.Field, "P-521"), (rung.Field, 3)),
        *((rung.random, 10000), (rung.wipe, bytearray(a))),
    ]
    for function, *arguments in calls:
        assert runs_meanwhile(functools.partial(function, *arguments)), function


def test_signatures_of_rfc_8032(rung, backend):
    for case in RFC_8032:
        key = rung.Ed25519Key(case.seed)
        assert key.public_key == case.public_key and case.seed.hex()[:8] not in repr(key)
        subject = {
            "": [case.message],
            "ctx": [case.message, case.context],
            "ph": [rung.sha512(case.message), case.context],
        }[case.variant]
        sign = getattr(key, f"sign_{case.variant}".rstrip("_"))
        assert sign(*subject) == sign(*map(bytearray, subject)) == case.signature
        for rule in RULES:
            verify = getattr(rung, f"ed25519{case.variant}_verify{rule}")
            assert verify(case.signature, *subject, case.public_key) is None
            with pytest.raises(rung.SignatureError):
                verify(case.signature, bytes(64), *subject[1:], case.public_key)


def test_every_verdict_of_both_rules(rung):
    def status(verify, *arguments):
        try:
            verify(*arguments)
        except rung.SignatureError as error:
            return error.status
        return OK

    for case in EDGE_CASES:
        arguments = case.signature, case.message, case.public_key
        whole = [status(getattr(rung, f"ed25519_verify{rule}"), *arguments) for rule in RULES]
        verifier = rung.Ed25519Verifier(case.signature, case.public_key)
        verifier.update(case.message)
        assert whole == [status(verifier.final), status(verifier.final_zip215)] == case.statuses


def test_streams(rung):
    hasher = rung.Sha512()
    hasher.update(b"a")
    twin = copy.copy(hasher)
    assert hasher.digest() == digest_of(b"a")
    hasher.update(bytearray(b"bc"))
    assert (twin.digest(), hasher.digest()) == (digest_of(b"a"), digest_of(b"abc"))

    signer = rung.Ed25519Signer(rung.Ed25519Key(bytes(32)))
    signer.update(b"message")
    signer.rewind()
    signer.update(b"massage")
    for call in (signer.final, signer.final, signer.rewind, lambda: signer.update(b"")):
        with pytest.raises(rung.StreamError):
            call()


def test_a_stream_serves_one_thread_at_a_time(rung):
    hasher, piece, refused = rung.Sha512(), bytes(100_000), []

    def intrude():
        try:
            hasher.update(b"")
        except RuntimeError:
            refused.append(True)

    assert runs_meanwhile(lambda: hasher.update(piece), intrude)
    assert refused


def test_a_buffer_cannot_be_resized_during_a_call(rung):
    field, a = rung.Field("P-256"), bytearray(32 * 1000)

    def resize():
        with contextlib.suppress(BufferError):
            a.clear()

    assert runs_meanwhile(lambda: field.mul(a, a), resize)
    assert len(a) == 32 * 1000
    resize()
    assert not a
