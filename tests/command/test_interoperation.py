"""Keys and signatures go both ways between rung and the openssl and wg commands."""

import shlex
from pathlib import Path

import pytest

from tests.builds import BACKENDS
from tests.support import need, run


def openssl(arguments):
    need("openssl")
    return run("openssl", *shlex.split(arguments)).stdout


@pytest.mark.parametrize("form", ["pem", "der"])
@pytest.mark.parametrize("backend", BACKENDS)
def test_an_exchange_with_openssl(rung, build, backend, form):
    if backend not in build.backends():
        pytest.skip(f"this build cannot run {backend} on this machine")
    x25519 = ["--backend", backend, "x25519"]
    openssl(f"genpkey -algorithm X25519 -outform {form} -out theirs")
    rung(*x25519, "keygen", "--format", form, "-o", "ours")
    assert openssl(f"pkey -in ours -inform {form} -outform {form}") == Path("ours").read_bytes()

    for party in ("ours", "theirs"):
        rung(*x25519, "public", party, "--format", form, "-o", f"{party}.pub")
        public = openssl(f"pkey -in {party} -inform {form} -pubout -outform {form}")
        assert Path(f"{party}.pub").read_bytes() == public

    shared = openssl(
        f"pkeyutl -derive -keyform {form} -inkey theirs -peerform {form} -peerkey ours.pub"
    )
    assert rung(*x25519, "derive", "ours", "theirs.pub", "--format", "raw").stdout == shared


@pytest.mark.parametrize("form", ["pem", "der"])
def test_signatures_go_both_ways_with_openssl(rung, build, form):
    openssl(f"genpkey -algorithm ED25519 -outform {form} -out theirs")
    rung("ed25519", "keygen", "--format", form, "-o", "ours")
    assert openssl(f"pkey -in ours -inform {form} -outform {form}") == Path("ours").read_bytes()
    Path("message").write_bytes(bytes(range(256)) * 3)
    raw = f"pkeyutl -rawin -in message -keyform {form}"

    for party in ("ours", "theirs"):
        public = openssl(f"pkey -in {party} -inform {form} -pubout -outform {form}")
        assert rung("ed25519", "public", party, "--format", form).stdout == public
        Path("public").write_bytes(public)
        theirs = openssl(f"{raw} -sign -inkey {party}")
        for backend in build.backends():
            ed25519 = ["--backend", backend, "ed25519"]
            rung(*ed25519, "verify", "public", "-", "message", stdin=theirs)
            rung(*ed25519, "sign", party, "message", "--format=raw", "-o", "signature", "--force")
            assert Path("signature").read_bytes() == theirs
        assert b"Success" in openssl(f"{raw} -verify -pubin -inkey public -sigfile signature")


def test_a_key_with_openssls_description_after_it(rung):
    described = openssl("genpkey -algorithm X25519 -text")
    Path("key").write_bytes(described)
    assert b"priv:" in described
    assert rung("x25519", "public", "key", "--format=pem").stdout == openssl("pkey -in key -pubout")


@pytest.mark.parametrize("form", ["pem", "der"])
@pytest.mark.parametrize(
    ("algorithm", "name"),
    [
        ("ED25519", "Ed25519"),
        ("X448", "X448"),
        ("ED448", "Ed448"),
        ("RSA -pkeyopt rsa_keygen_bits:1024", "RSA"),
        ("EC -pkeyopt ec_paramgen_curve:P-256", "EC"),
        ("DH -pkeyopt group:ffdhe2048", "Diffie-Hellman"),
    ],
)
def test_a_key_of_another_algorithm_is_named(rung, refusal, algorithm, name, form):
    rung("x25519", "keygen", "-o", "ours")
    openssl(f"genpkey -algorithm {algorithm} -outform {form} -out key")
    openssl(f"pkey -in key -inform {form} -pubout -outform {form} -out key.pub")
    assert name in refusal("x25519", "public", "key")
    assert name in refusal("x25519", "derive", "ours", "key.pub")
    assert name in refusal("kummer", "derive", "ours", "key")
    if name != "Ed25519":
        assert name in refusal("ed25519", "sign", "key", "ours")
        assert name in refusal("ed25519", "verify", "key.pub", "ours", "ours")


@pytest.mark.parametrize(
    ("conversion", "cause"),
    [
        ("pkey -in key -aes256 -passout pass:example", "encrypted"),
        ("pkey -in key -traditional -aes256 -passout pass:example", "encrypted"),
        ("pkcs8 -in key -topk8 -outform der -passout pass:example", "encrypted"),
        ("pkey -in key -traditional", "EC PRIVATE KEY"),
        ("req -x509 -key key -subj /CN=example", "CERTIFICATE"),
        ("req -x509 -key key -subj /CN=example -outform der", "certificate"),
    ],
)
def test_another_kind_of_file_is_named(refusal, conversion, cause):
    openssl("genpkey -algorithm EC -pkeyopt ec_paramgen_curve:P-256 -out key")
    assert cause in refusal("x25519", "public", "-", stdin=openssl(conversion))


def test_keys_go_both_ways_with_wireguard(rung):
    need("wg")
    for secret in (run("wg", "genkey").stdout, rung("x25519", "keygen", "--format=base64").stdout):
        ours = rung("x25519", "public", "-", "--format=base64", stdin=secret).stdout
        assert ours == run("wg", "pubkey", stdin=secret).stdout
