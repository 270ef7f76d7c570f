"""Output files are private, complete, and never cost the user a key."""

import os
import pty
import resource
import signal
import stat
from pathlib import Path

import pytest

from spec import ed25519, kummer
from spec.edwards import L
from tests.command import forms
from tests.command.forms import hex_line
from tests.library.cases import ALICE_PUBLIC, ALICE_SECRET, BOB_PUBLIC, SHARED
from tests.library.signatures import digest_of
from tests.support import run

KEYGEN = ["x25519", "keygen"]
PUBLIC = ["x25519", "public", "alice"]
DERIVE = ["x25519", "derive", "alice", "bob.pub"]


@pytest.fixture(autouse=True)
def keys(tmp_path):
    (tmp_path / "alice").write_text(ALICE_SECRET.hex())
    (tmp_path / "bob.pub").write_text(BOB_PUBLIC.hex())
    (tmp_path / "old").write_text("precious")


def folder():
    return {path.name: path.read_bytes() for path in Path().iterdir() if path.is_file()}


def mode(path):
    return stat.S_IMODE(os.stat(path).st_mode)


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("hex", hex_line(ALICE_PUBLIC)),
        ("raw", ALICE_PUBLIC),
        ("base64", forms.b64(ALICE_PUBLIC).encode() + b"\n"),
        ("PEM", forms.PUBLIC_PEM.encode()),
        ("der", forms.PUBLIC_DER),
    ],
    ids=["hex", "raw", "base64", "pem", "der"],
)
def test_formats(rung, name, expected):
    assert rung(*PUBLIC, "--format", name).stdout == expected
    assert rung(*PUBLIC, f"--format={name}", "-o", "new").stdout == b""
    assert Path("new").read_bytes() == expected


@pytest.mark.parametrize("name", ["pem", "der"])
@pytest.mark.parametrize("command", [DERIVE, ["kummer", "keygen"], ["kummer", "public", "alice"]])
def test_only_x25519_keys_have_pem_and_der(refusal, command, name):
    assert "no PEM or DER form" in refusal(*command, "--format", name, "-o", "new")
    assert not Path("new").exists()


@pytest.mark.parametrize("umask", [0, 0o022, 0o277], ids=oct)
@pytest.mark.parametrize("path", ["new", "old"])
def test_modes(rung, umask, path):
    os.chmod("old", 0o666)
    for command, expected in ((KEYGEN, 0o600), (PUBLIC, 0o666 & ~umask), (DERIVE, 0o600)):
        rung(*command, "-o", path, "--force", umask=umask)
        assert mode(path) == expected
        Path("new").unlink(missing_ok=True)


@pytest.mark.parametrize("command", [KEYGEN, PUBLIC, DERIVE], ids=lambda words: words[1])
def test_only_force_overwrites(rung, refusal, command):
    before = folder()
    assert "old: already exists; use --force" in refusal(*command, "-o", "old")
    assert folder() == before
    rung(*command, "-o", "old", "--force")
    assert folder().keys() == before.keys()
    assert len(bytes.fromhex(Path("old").read_text())) == 32


def test_a_new_secret_never_enters_the_old_file_that_others_may_have_open(rung):
    with open("old") as held:
        rung(*KEYGEN, "-o", "old", "--force")
        assert held.read() == "precious"


def test_symbolic_links(rung, refusal):
    os.symlink("old", "link")
    os.symlink("nowhere", "dangling")
    assert "already exists" in refusal(*KEYGEN, "-o", "link")
    assert "exists" in refusal(*KEYGEN, "-o", "dangling", "--force")
    assert not Path("nowhere").exists()
    rung(*PUBLIC, "-o", "link", "--force")
    assert Path("link").is_symlink() and Path("old").read_bytes() == hex_line(ALICE_PUBLIC)


@pytest.mark.parametrize("command", [PUBLIC, DERIVE], ids=lambda words: words[1])
def test_even_force_keeps_the_secret_key_that_is_read(refusal, command):
    assert "secret key's own file" in refusal(*command, "-o", "./alice", "--force")
    assert Path("alice").read_text() == ALICE_SECRET.hex()


@pytest.mark.parametrize(
    ("path", "cause"), [(".", "is a directory"), ("absent/key", "No such file"), ("", "No such")]
)
def test_a_path_that_cannot_be_written(refusal, path, cause):
    assert cause in refusal(*KEYGEN, "-o", path, "--force")


@pytest.mark.parametrize(
    ("fault", "path"),
    [
        *(
            (fault, path)
            for fault in ("getentropy", "write", "fsync", "close")
            for path in ("new", "old")
        ),
        ("rename", "old"),
    ],
)
def test_a_failure_changes_nothing(refusal, preload, fault, path):
    before = folder()
    message = refusal(*KEYGEN, "-o", path, "--force", env=preload(FAULT=fault))
    assert ("no random bytes" if fault == "getentropy" else f"{path}: cannot") in message
    assert folder() == before


@pytest.mark.parametrize("path", ["new", "old"])
def test_a_write_that_stops_halfway_changes_nothing(refusal, path):
    def limit_file_size():
        resource.setrlimit(resource.RLIMIT_FSIZE, (10, 10))

    before = folder()
    assert "too large" in refusal(*KEYGEN, "-o", path, "--force", preexec_fn=limit_file_size)
    assert folder() == before


def test_a_rejected_peer_changes_nothing(rung):
    Path("bob.pub").write_text("00" * 32)
    before = folder()
    rung(*DERIVE, "-o", "old", "--force", status=1)
    assert folder() == before


def test_a_signal_waits_until_the_file_is_whole(build, preload, tmp_path):
    command = [*build.invocation, *PUBLIC, "-o", "old", "--force"]
    done = run(*command, cwd=tmp_path, env=preload(FAULT="interrupt"), check=False)
    assert done.returncode == -signal.SIGTERM
    assert (tmp_path / "old").read_bytes() == hex_line(ALICE_PUBLIC)
    assert len(list(tmp_path.iterdir())) == 3


def test_short_and_interrupted_writes_are_resumed(rung, preload):
    assert rung(*DERIVE, env=preload(FAULT="short-write")).stdout == hex_line(SHARED)


@pytest.mark.parametrize("command", [KEYGEN, DERIVE, ["info"], ["selftest"], ["--help"], ["-V"]])
def test_a_full_disk_behind_standard_output(refusal, command):
    with open("/dev/full", "wb") as full:
        assert "standard output: cannot write: No space" in refusal(*command, stdout=full)


def test_a_closed_pipe(refusal):
    reader, writer = os.pipe()
    os.close(reader)
    with open(writer, "wb") as pipe:
        assert "Broken pipe" in refusal(*KEYGEN, stdout=pipe)


def test_a_named_pipe_is_written_to_and_not_replaced(rung):
    os.mkfifo("pipe")
    with open(os.open("pipe", os.O_RDONLY | os.O_NONBLOCK), "rb") as pipe:
        rung(*DERIVE, "-o", "pipe", "--force")
        assert pipe.read() == hex_line(SHARED)
    assert Path("pipe").is_fifo()


def test_a_terminal_gets_text_but_not_binary_data(rung, refusal):
    ours, theirs = pty.openpty()
    with open(ours, "rb", buffering=0) as screen, open(theirs, "wb") as terminal:
        assert "terminal" in refusal(*PUBLIC, "--format", "raw", stdout=terminal)
        rung(*PUBLIC, "-o", os.ttyname(theirs))
        assert screen.readline().strip() == ALICE_PUBLIC.hex().encode()


@pytest.mark.parametrize(("permissions", "warns"), [(0o644, True), (0o600, False)])
def test_a_warning_when_others_can_read_a_redirected_key(rung, permissions, warns):
    os.chmod("old", permissions)
    with open("old", "wb") as file:
        assert (b"warning" in rung(*KEYGEN, stdout=file).stderr) == warns


def traces(memory, secret):
    """The 8-byte pieces of the secret, and 16-digit pieces of its text, that the memory holds."""
    pieces = [secret[i : i + 8] for i in range(0, len(secret), 8)]
    for text in (secret.hex(), forms.b64(secret), forms.b64(forms.SECRET_HEADER + secret)[24:]):
        pieces += [text[:16].encode(), text[16:32].encode()]
    return [piece for piece in pieces if piece in memory]


@pytest.fixture
def memory_at_exit(rung, preload):
    def dump(*arguments, **options):
        rung(*arguments, env=preload(DUMP="memory", CONTROL=BOB_PUBLIC.hex()[::-1]), **options)
        memory = Path("memory").read_bytes()
        assert BOB_PUBLIC.hex()[::-1].encode() in memory, "the dump must include the stack"
        return memory

    return dump


@pytest.mark.parametrize("name", ["hex", "raw", "base64", "pem"])
def test_no_copy_of_a_secret_stays_in_memory(rung, build, memory_at_exit, name):
    memory = memory_at_exit(*KEYGEN, "--format", name, "-o", "new")
    written = Path("new").read_bytes()
    assert written[len(written) // 2 :][:16] not in memory

    text = {"hex": forms.HEX, "base64": forms.b64(ALICE_SECRET), "pem": forms.SECRET_PEM}
    Path("alice").write_bytes(forms.as_bytes(text.get(name, ALICE_SECRET)))
    assert traces(memory_at_exit(*PUBLIC), ALICE_SECRET) == []
    for backend in build.backends():
        memory = memory_at_exit(*DERIVE, "--backend", backend)
        assert traces(memory, ALICE_SECRET) + traces(memory, SHARED) == []


def test_no_copy_stays_after_a_kummer_exchange_or_an_error(memory_at_exit):
    peer = kummer.public_key(BOB_PUBLIC)
    memory = memory_at_exit("kummer", "derive", "alice", "-", stdin=peer)
    assert traces(memory, ALICE_SECRET) + traces(memory, kummer.dh(ALICE_SECRET, peer)) == []
    memory = memory_at_exit("kummer", "derive", "alice", "-", stdin=peer[:40], status=2)
    assert traces(memory, ALICE_SECRET) == []


@pytest.mark.parametrize("options", [[], ["--prehash"]])
def test_no_copy_of_a_signing_key_or_a_nonce_stays(build, memory_at_exit, options):
    message = Path("old").read_bytes()
    expanded = digest_of(ALICE_SECRET)
    signed = (ed25519.domain(1, b""), digest_of(message)) if options else (b"", message)
    wide = digest_of(signed[0], expanded[32:], signed[1])
    nonce = (int.from_bytes(wide, "little") % L).to_bytes(32, "little")
    for backend in build.backends():
        memory = memory_at_exit("ed25519", "sign", "alice", "old", "--backend", backend, *options)
        for secret in (ALICE_SECRET, expanded, wide, nonce):
            assert traces(memory, secret) == []
    assert traces(memory_at_exit("ed25519", "public", "alice"), expanded) == []
