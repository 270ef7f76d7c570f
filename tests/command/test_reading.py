"""Keys are read however they were saved, and a bad file gets a message that names the cause."""

import codecs
import random
from pathlib import Path

import pytest

from spec import kummer, x25519
from tests.command import forms
from tests.command.forms import BAD_SECRETS, as_bytes, good_files, hex_line
from tests.library.cases import ALICE_PUBLIC, ALICE_SECRET, BOB_SECRET, SHARED
from tests.library.signatures import PLAIN
from tests.support import ROOT, run

KUMMER_PUBLIC = kummer.public_key(ALICE_SECRET)

# For each kind of key: its files, the command that reads one, and what that must print in
# hex, unless it gives a verdict.
ROLES = {
    "x25519 secret": (
        good_files(ALICE_SECRET, "PRIVATE KEY", forms.SECRET_HEADER),
        ["x25519", "public", "-"],
        ALICE_PUBLIC,
    ),
    "x25519 public": (
        good_files(ALICE_PUBLIC, "PUBLIC KEY", forms.PUBLIC_HEADER),
        ["x25519", "derive", "bob", "-"],
        SHARED,
    ),
    "kummer secret": (good_files(ALICE_SECRET), ["kummer", "public", "-"], KUMMER_PUBLIC),
    "kummer public": (
        good_files(KUMMER_PUBLIC),
        ["kummer", "derive", "bob", "-"],
        kummer.dh(BOB_SECRET, KUMMER_PUBLIC),
    ),
    "ed25519 secret": (
        good_files(PLAIN.seed, "PRIVATE KEY", forms.ED25519_SECRET_HEADER),
        ["ed25519", "public", "-"],
        PLAIN.public_key,
    ),
    "ed25519 public": (
        good_files(PLAIN.public_key, "PUBLIC KEY", forms.ED25519_PUBLIC_HEADER),
        ["ed25519", "verify", "-", "signature", "message"],
        None,
    ),
    "ed25519 signature": (
        good_files(PLAIN.signature),
        ["ed25519", "verify", "signer", "-", "message"],
        None,
    ),
}


@pytest.fixture(autouse=True)
def bob(tmp_path):
    (tmp_path / "bob").write_text(BOB_SECRET.hex())
    (tmp_path / "signer").write_bytes(PLAIN.public_key)
    (tmp_path / "signature").write_bytes(PLAIN.signature)
    (tmp_path / "message").write_bytes(PLAIN.message)


@pytest.mark.parametrize("role", ROLES)
def test_every_way_of_saving_a_key(build, tmp_path, role):
    files, command, expected = ROLES[role]
    printed = hex_line(expected) if expected else b"the signature is valid\n"
    # The reader is the same for all, so for Ed25519 a sample is enough.
    for name, contents in list(files.items())[:: 5 if "ed25519" in role else 1]:
        done = run(*build.invocation, *command, stdin=contents, cwd=tmp_path, check=False)
        assert (done.returncode, done.stderr, done.stdout) == (0, b"", printed), name


@pytest.mark.parametrize(
    "start",
    [
        codecs.BOM_UTF8,
        codecs.BOM_UTF16_LE,
        codecs.BOM_UTF16_BE,
        codecs.BOM_UTF32_LE,
        b"0x",
        b"#",
        b" \n",
        b"\x30\x1e",  # a DER sequence of exactly the right length
        b"\x30\x2e\x02\x01\x00",
        b"\x09" + bytes(31),
        bytes(32),
        b"\xff" * 32,
    ],
    ids=bytes.hex,
)
def test_a_raw_key_may_begin_like_another_format(rung, start):
    generator = random.Random(1)
    for end in (b"", b"\n", b"\r\n", b"\0", b"\x1a"):
        key = (start + generator.randbytes(32))[: 32 - len(end)] + end
        public = x25519.x25519(key, x25519.BASE)
        assert rung("x25519", "public", "-", stdin=key).stdout == hex_line(public)


def test_a_file_of_exactly_64_kib_is_read(rung):
    contents = forms.SECRET_PEM.rjust(65536, "x").encode()
    assert rung("x25519", "public", "-", stdin=contents).stdout == hex_line(ALICE_PUBLIC)


def test_a_secret_key_may_carry_attributes_and_its_public_key(rung):
    body = b"\2\1\1" + forms.SECRET_DER[5:] + b"\xa0\0" + b"\x81\x21\0" + ALICE_PUBLIC
    der = bytes([0x30, len(body)]) + body
    assert rung("x25519", "public", "-", stdin=der).stdout == hex_line(ALICE_PUBLIC)


@pytest.mark.parametrize("role", ["x25519 secret", "x25519 public"])
def test_the_wanted_block_is_taken_from_a_key_pair(rung, role):
    _, command, expected = ROLES[role]
    pair = forms.PUBLIC_PEM + forms.SECRET_PEM
    assert rung(*command, stdin=pair.encode()).stdout == hex_line(expected)


@pytest.mark.parametrize("name", BAD_SECRETS)
def test_a_bad_secret_key(refusal, name):
    contents, cause = BAD_SECRETS[name]
    Path("the.key").write_bytes(as_bytes(contents))
    message = refusal("x25519", "public", "the.key")
    assert message.startswith("rung: the.key: ") and message.count("\n") == 1
    assert cause in message
    assert forms.HEX[:8] not in message


@pytest.mark.parametrize(
    ("algorithm", "contents", "cause"),
    [
        ("x25519", forms.SECRET_PEM, "holds a secret key, but an X25519 public key is needed"),
        ("x25519", forms.SECRET_DER, "holds a secret key, but an X25519 public key is needed"),
        ("x25519", forms.PUBLIC_DER[:32], "truncated"),
        ("x25519", KUMMER_PUBLIC.hex(), "may be a Kummer public key"),
        ("kummer", ALICE_PUBLIC.hex(), "or is a secret key or an X25519 key"),
        ("kummer", forms.PUBLIC_PEM, "no PEM or DER form"),
        # These two have the size of a Kummer public key.
        ("kummer", forms.SECRET_DER, "no PEM or DER form"),
        ("kummer", forms.b64(forms.SECRET_DER), "no PEM or DER form"),
    ],
    ids=range(8),
)
def test_a_bad_public_key(refusal, algorithm, contents, cause):
    message = refusal(algorithm, "derive", "bob", "-", stdin=as_bytes(contents))
    assert message.startswith("rung: standard input: ") and cause in message


@pytest.mark.parametrize(
    "contents",
    [
        forms.HEX,
        forms.HEX.encode("utf-16"),
        forms.b64(ALICE_SECRET).rstrip("="),
        forms.SECRET_PEM.rstrip(),
        forms.SECRET_DER,
        ALICE_SECRET,
    ],
    ids=["hex", "UTF-16", "base64", "PEM", "DER", "raw"],
)
def test_a_key_cut_anywhere_is_refused(refusal, contents):
    whole = as_bytes(contents)
    for length in range(len(whole)):
        message = refusal("x25519", "public", "-", stdin=whole[:length])
        assert length < 10 or "truncated" in message, length


@pytest.mark.parametrize(
    ("path", "cause"),
    [(".", "is a directory"), ("absent", "No such file"), ("/dev/zero", "over 64 KiB")],
)
def test_a_path_that_holds_no_key(refusal, path, cause):
    message = refusal("x25519", "public", path)
    assert message.startswith(f"rung: {path}: ") and cause in message


def test_a_key_on_the_command_line_is_refused_and_not_repeated(refusal):
    message = refusal("x25519", "public", forms.HEX)
    assert "in a file or on standard input" in message and forms.HEX[:8] not in message


@pytest.mark.parametrize("runs", [40_000, pytest.param(200_000, marks=pytest.mark.slow)])
def test_fuzzing_finds_nothing(variant, tmp_path, runs):
    build, corpus, fuzzer = variant("clang-sanitizers"), tmp_path / "corpus", tmp_path / "fuzzer"
    corpus.mkdir()
    seeds = [contents for files, _, _ in ROLES.values() for contents in files.values()]
    seeds += [as_bytes(contents) for contents, _ in BAD_SECRETS.values()]
    for index, seed in enumerate(seeds):
        (corpus / str(index)).write_bytes(seed)

    parser = "algorithm der digits error key_format key_parse pem span text"
    sources = [ROOT / f"lib/command/{name}.c" for name in parser.split()]
    flags = [*build.recipe.cflags.split(), "-fsanitize=fuzzer", f"-I{ROOT}/lib"]
    run("clang-19", *flags, "-o", fuzzer, ROOT / "tests/c/fuzz_key.c", *sources, build.static)
    done = run(fuzzer, "-seed=1", f"-runs={runs}", "-max_len=400", corpus, cwd=tmp_path)
    assert f"Done {runs} runs" in done.stderr.decode()
