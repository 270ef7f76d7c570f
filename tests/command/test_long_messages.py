"""Messages that do not fit the command's buffer: two passes, the copy of a pipe, and memory."""

import os
import random
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest

from tests.command.forms import hex_line
from tests.library.signatures import PLAIN, expected_signature
from tests.support import run

MIB, GIB = 2**20, 2**30
LONG = random.Random(1).randbytes(MIB + 70_000)
SIGN = ["ed25519", "sign", "key"]
VERIFY = ["ed25519", "verify", "key.pub", "signature"]


@pytest.fixture(autouse=True)
def files(rung, monkeypatch):
    Path("key").write_bytes(PLAIN.seed)
    Path("key.pub").write_bytes(PLAIN.public_key)
    Path("message").write_bytes(LONG)
    Path("spool").mkdir()
    monkeypatch.setenv("TMPDIR", os.path.abspath("spool"))


@pytest.mark.parametrize("length", [MIB - 1, MIB, MIB + 1])
def test_around_the_size_of_the_buffer(rung, length):
    message = LONG[:length]
    signature = expected_signature(PLAIN.seed, message)
    Path("message").write_bytes(message)
    Path("signature").write_bytes(signature)
    assert rung(*SIGN, "message").stdout == hex_line(signature)
    assert rung(*SIGN, "-", stdin=message).stdout == hex_line(signature)
    rung(*VERIFY, "-", stdin=message)
    rung(*VERIFY, "-", stdin=message[:-1], status=1)
    assert os.listdir("spool") == []


def test_a_context_needs_a_short_message_or_prehashing(rung, refusal):
    for message, variant, options in ((LONG[: MIB - 1], "ctx", []), (LONG, "ph", ["--prehash"])):
        signature = expected_signature(PLAIN.seed, message, variant=variant, context=b"a")
        Path("signature").write_bytes(signature)
        words = ["-", "--context=a", *options]
        assert rung(*SIGN, *words, stdin=message).stdout == hex_line(signature)
        rung(*VERIFY, *words, stdin=message)
    for verb in (SIGN, VERIFY):
        assert "--prehash" in refusal(*verb, "-", "--context=a", stdin=LONG[:MIB])


def test_standard_input_is_signed_from_where_it_stands(build):
    """At an offset that needs more than 32 bits, in a sparse file."""
    with open("message", "w+b", buffering=0) as file:
        file.seek(5 * GIB)
        file.write(LONG)
        file.seek(5 * GIB)
        done = subprocess.run([*build.invocation, *SIGN, "-"], stdin=file, capture_output=True)
    assert done.stdout == hex_line(expected_signature(PLAIN.seed, LONG)), done.stderr


@pytest.mark.parametrize("change", ["rewrite", "append", "truncate"])
def test_a_file_that_changes_between_the_passes_is_not_signed(refusal, preload, change):
    message = refusal(*SIGN, "message", "-o", "signature", env=preload(FAULT=change))
    assert Path("message").read_bytes() != LONG
    assert message.startswith("rung: message: ") and "changed" in message
    assert not Path("signature").exists()


def test_the_copy_of_a_pipe_is_private_and_has_no_name(build):
    command = [*build.invocation, *SIGN, "-"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        process.stdin.write(LONG * 2)  # more than the buffer and the pipe hold
        process.stdin.flush()
        [copy] = (
            p for p in Path(f"/proc/{process.pid}/fd").iterdir() if "/spool/" in os.readlink(p)
        )
        assert (copy.stat().st_mode & 0o777, copy.stat().st_nlink) == (0o600, 0)
        printed, _ = process.communicate()
    assert printed == hex_line(expected_signature(PLAIN.seed, LONG, LONG))


def test_no_room_for_the_copy(refusal, preload):
    message = refusal(*SIGN, "-", stdin=LONG, env=preload(FAULT="write"))
    assert "No space left" in message and "TMPDIR" in message


def test_only_a_long_pipe_needs_the_folder(rung, refusal):
    os.rmdir("spool")
    message = refusal(*SIGN, "-", stdin=LONG)
    assert "No such file" in message and "TMPDIR" in message
    rung(*SIGN, "-", stdin=LONG[: MIB - 1])
    signature = expected_signature(PLAIN.seed, LONG, variant="ph")
    assert rung(*SIGN, "-", "--prehash", stdin=LONG).stdout == hex_line(signature)


@pytest.mark.parametrize(
    "length",
    [
        pytest.param(65 * MIB, id="65 MiB", marks=pytest.mark.host),
        pytest.param(5 * GIB, id="5 GiB", marks=pytest.mark.slow),
    ],
)
def test_a_message_larger_than_the_memory(build, length):
    """An emulator needs more address space than that for itself, so there no limit is set."""
    if shutil.disk_usage("spool").free < length + GIB:
        pytest.skip("the disk has no room for a copy of the message")
    os.truncate("message", length)
    zeros, rest = divmod(length - len(LONG), MIB)
    signature = expected_signature(PLAIN.seed, LONG, *[bytes(MIB)] * zeros, bytes(rest))
    Path("signature").write_bytes(signature)

    limit = "" if build.recipe.runner else "ulimit -v 65535;"
    for verb, expected in ((SIGN, hex_line(signature)), (VERIFY, b"the signature is valid\n")):
        command = shlex.join(map(str, [*build.invocation, *verb]))
        for script in (f"{limit} {command} message", f"cat message | ({limit} {command} -)"):
            assert run("sh", "-ec", script, timeout=7200).stdout == expected
