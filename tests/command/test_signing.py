"""The verbs sign and verify, on short messages."""

import os
import re
from pathlib import Path

import pytest

from tests.command import forms
from tests.command.forms import as_bytes, hex_line
from tests.library.signatures import (
    PLAIN,
    RFC_8032,
    SOME_EDGE_CASES,
    WITH_CONTEXT,
    expected_signature,
)
from tests.support import ROOT, output

SIGN = ["ed25519", "sign", "key", "message"]
VERIFY = ["ed25519", "verify", "key.pub", "signature", "message"]
VALID = b"the signature is valid\n"


def save(case):
    Path("key.pub").write_bytes(case.public_key)
    Path("signature").write_bytes(case.signature)
    Path("message").write_bytes(case.message)


@pytest.fixture(autouse=True)
def files(rung):
    save(PLAIN)
    Path("key").write_text(PLAIN.seed.hex())


@pytest.mark.parametrize("case", RFC_8032, ids=["empty", "plain", "ctx", "ph"])
def test_rfc_8032(rung, case):
    options = {"": [], "ctx": ["--context", case.context.decode()], "ph": ["--prehash"]}
    save(case)
    Path("key").write_bytes(case.seed)
    assert rung("ed25519", "public", "key").stdout == hex_line(case.public_key)
    assert rung(*SIGN, *options[case.variant]).stdout == hex_line(case.signature)
    for variant, words in options.items():
        words = [word or "foo" for word in words]
        for rule in ([], ["--zip215"]):
            done = rung(*VERIFY, *words, *rule, status=0 if variant == case.variant else 1)
            assert done.stdout == (VALID if variant == case.variant else b"")


@pytest.mark.parametrize("name", ["hex", "raw", "base64", "pem", "der"])
def test_new_keys_in_every_format(rung, name):
    plain = "hex" if name in ("pem", "der") else name
    rung("ed25519", "keygen", "--format", name, "-o", "key", "--force")
    rung("ed25519", "public", "key", "--format", name, "-o", "key.pub", "--force")
    rung(*VERIFY, status=1)
    rung(*SIGN, "--format", plain, "-o", "signature", "--force")
    assert rung(*VERIFY).stdout == VALID
    assert Path("key").stat().st_mode & 0o777 == 0o600


@pytest.mark.host
def test_each_rule_gives_its_verdict(rung):
    assert {(case.strict, case.zip215) for case in SOME_EDGE_CASES} >= {(False, True), (True, True)}
    for case in SOME_EDGE_CASES:
        save(case)
        rung(*VERIFY, status=int(not case.strict))
        rung(*VERIFY, "--zip215", status=int(not case.zip215))


@pytest.mark.parametrize("name", ["key", "message", "key.pub", "signature"])
def test_any_one_file_may_be_standard_input(rung, name):
    for command, expected in ((SIGN, hex_line(PLAIN.signature)), (VERIFY, VALID)):
        words = ["-" if word == name else word for word in command]
        assert rung(*words, stdin=Path(name).read_bytes()).stdout == expected


def test_a_message_is_taken_byte_for_byte(rung):
    for message in (PLAIN.message + b"\n", PLAIN.message.hex().encode()):
        Path("message").write_bytes(message)
        assert b"message: the signature is not valid" in rung(*VERIFY, status=1).stderr


@pytest.mark.parametrize("variant", ["ctx", "ph"])
def test_the_longest_context_in_hex(rung, variant):
    context = bytes(range(255))
    options = ["--context-hex", context.hex(":"), *["--prehash"] * (variant == "ph")]
    rung(*SIGN, *options, "--format=raw", "-o", "signature", "--force")
    expected = expected_signature(PLAIN.seed, PLAIN.message, variant=variant, context=context)
    assert Path("signature").read_bytes() == expected
    rung(*VERIFY, *options)
    rung(*VERIFY, *options, "--context", WITH_CONTEXT.context.decode(), status=1)


def test_a_secret_key_as_libsodium_keeps_it(rung, refusal):
    pair = PLAIN.seed + PLAIN.public_key
    for contents in (pair, pair.hex(), forms.b64(pair)):
        Path("key").write_bytes(as_bytes(contents))
        assert rung(*SIGN).stdout == hex_line(PLAIN.signature)
    Path("key").write_bytes(PLAIN.seed + WITH_CONTEXT.public_key)
    assert "wrong public key" in refusal(*SIGN)


@pytest.mark.parametrize(
    ("name", "contents", "cause"),
    [
        ("key", forms.SECRET_PEM, "holds an X25519 key, but an Ed25519 secret key is needed"),
        ("key", forms.ED25519_PUBLIC_HEADER + PLAIN.public_key, "holds a public key, but"),
        ("key.pub", forms.PUBLIC_DER, "holds an X25519 key, but an Ed25519 public key is needed"),
        ("key.pub", forms.ED25519_SECRET_HEADER + PLAIN.seed, "holds a secret key, but"),
        ("key.pub", PLAIN.signature, "may be a signature"),
        ("key.pub", f"ssh-ed25519 {forms.b64(bytes(51))}\n", "OpenSSH"),
        ("signature", "", "empty"),
        ("signature", PLAIN.signature[:63], "the signature is truncated: it has 63 bytes"),
        ("signature", PLAIN.signature + b"\n", "a line ending follows"),
        ("signature", PLAIN.signature.hex() + "00", "the signature is too long"),
        ("signature", PLAIN.public_key.hex(), "or is a key"),
        ("signature", forms.PUBLIC_PEM, "no PEM or DER form"),
        ("signature", b"\x30\x44\x02\x20" + bytes(66), "DER of an unknown kind"),
        ("signature", forms.pem("SSH SIGNATURE", bytes(90)), "SSH SIGNATURE"),
        ("signature", f"untrusted comment: a\n{forms.b64(bytes(74))}\n", "minisign"),
    ],
    ids=range(15),
)
def test_a_bad_file_is_an_error_and_not_a_verdict(refusal, name, contents, cause):
    Path(name).write_bytes(as_bytes(contents))
    message = refusal(*(SIGN if name == "key" else VERIFY))
    assert message.startswith(f"rung: {name}: ") and cause in message


@pytest.mark.parametrize("command", [SIGN, VERIFY])
@pytest.mark.parametrize(("path", "cause"), [(".", "is a directory"), ("absent", "No such file")])
def test_a_path_that_holds_no_message(refusal, command, path, cause):
    message = refusal(*command[:-1], path)
    assert message.startswith(f"rung: {path}: ") and cause in message


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("ed25519", "keygen, public, sign or verify"),
        ("ed25519 derive key key.pub", "unknown verb 'derive'"),
        ("ed25519 sign key", "MESSAGE_FILE"),
        ("ed25519 verify key.pub signature message more", "three arguments"),
        ("ed25519 sign - -", "only one of the files"),
        ("ed25519 verify key.pub - -", "only one of the files"),
        ("ed25519 sign key message --format pem", "no PEM or DER form"),
        ("ed25519 sign key message --zip215", "only verify"),
        ("ed25519 sign key message --context=", "the context is empty"),
        (f"ed25519 sign key message --context {'x' * 256}", "too long"),
        (f"ed25519 sign key message --context-hex {'00' * 256}", "too long"),
        (f"ed25519 sign key message --context-hex {'00' * 4000}", "too long"),
        ("ed25519 sign key message --context-hex abc", "pairs of hex digits"),
        ("ed25519 sign key message --context-hex xy", "pairs of hex digits"),
        ("ed25519 sign key message -o key --force", "the secret key's own file"),
        ("ed25519 sign key message -o message --force", "the message's own file"),
        ("ed25519 sign key /dev/zero --prehash -o signature", "already exists"),
        ("ed25519 verify key.pub signature message -o out", "writes no file"),
        ("ed25519 public key --prehash", "only sign and verify"),
        ("x25519 keygen --context a", "only sign and verify"),
        ("info --zip215", "only verify"),
    ],
    ids=lambda text: text[:60],
)
def test_a_wrong_command_line(refusal, arguments, cause):
    before = {path: path.read_bytes() for path in Path().iterdir()}
    assert cause in refusal(*arguments.split())
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


@pytest.mark.host
def test_example_in_the_manual(build):
    example = re.findall(r"```sh\n(.*?)```", (ROOT / "docs/command.md").read_text(), re.DOTALL)[1]
    Path("release.tar").write_text("contents")
    path = {"PATH": f"{build.folder}:{os.environ['PATH']}"}
    assert output("sh", "-ec", example, env=path) == VALID.decode()
