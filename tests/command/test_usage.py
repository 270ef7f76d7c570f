"""The verbs, the options and the exit statuses."""

import itertools
import os
import re
from pathlib import Path

import pytest

from spec import kummer, x25519
from tests.command.forms import hex_line
from tests.library.cases import ALICE_PUBLIC, ALICE_SECRET, KNOWN_ANSWERS, OK
from tests.support import ROOT, output, run

DERIVE = {"x25519": "x25519", "kummer": "kummer_dh"}


@pytest.mark.parametrize("name", ["hex", "raw", "base64"])
@pytest.mark.parametrize(("algorithm", "size"), [("x25519", 32), ("kummer", 48)])
def test_a_whole_exchange(rung, algorithm, size, name):
    for party in "ab":
        rung(algorithm, "keygen", "--format", name, "-o", party)
        rung(algorithm, "public", party, "--format", name, "-o", f"{party}.pub")
    assert Path("a").read_bytes() != Path("b").read_bytes()
    shared = rung(algorithm, "derive", "a", "b.pub").stdout
    assert len(bytes.fromhex(shared.decode())) == size
    assert rung(algorithm, "derive", "b", "a.pub").stdout == shared


@pytest.mark.parametrize("algorithm", DERIVE)
def test_vectors_give_a_secret_or_status_1(rung, algorithm):
    for (secret, peer), status, out in KNOWN_ANSWERS[DERIVE[algorithm]]:
        Path("peer").write_bytes(peer)
        arguments = [algorithm, "derive", "-", "peer"]
        done = rung(*arguments, stdin=hex_line(secret), status=0 if status == OK else 1)
        assert done.stdout == (hex_line(out) if status == OK else b"")
        assert status == OK or b"peer: the peer's public key was rejected" in done.stderr


@pytest.mark.parametrize("end", [0, -1])
@pytest.mark.parametrize(
    ("algorithm", "derive", "peer"),
    [("x25519", x25519.x25519, ALICE_PUBLIC), ("kummer", kummer.dh, kummer.BASE)],
    ids=["x25519", "kummer"],
)
def test_a_shared_secret_keeps_its_zeros(rung, algorithm, derive, peer, end):
    secrets = ((16 * n).to_bytes(32, "little") for n in itertools.count(1))
    secret = next(secret for secret in secrets if derive(secret, peer)[end] == 0)
    Path("secret").write_bytes(secret)
    shared = derive(secret, peer)
    assert rung(algorithm, "derive", "secret", "-", stdin=peer).stdout == hex_line(shared)
    assert rung(algorithm, "derive", "secret", "-", "--format=raw", stdin=peer).stdout == shared


@pytest.mark.parametrize(
    "arguments",
    [
        "--format raw x25519 public ./-key",
        "x25519 --format=raw public ./-key",
        "X25519 public ./-key --format RAW -o -",
        "x25519 public --format raw --output /dev/stdout -- -key",
    ],
)
def test_options_go_anywhere(rung, arguments):
    Path("-key").write_bytes(ALICE_SECRET)
    assert rung(*arguments.split(), env={"POSIXLY_CORRECT": "1"}).stdout == ALICE_PUBLIC


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("", "no command given"),
        ("x448 keygen", "unknown command 'x448'"),
        ("x25519", "needs a verb"),
        ("kummer sign", "unknown verb 'sign'"),
        ("x25519 keygen file", "-o FILE"),
        ("x25519 public", "SECRET_FILE"),
        ("x25519 derive a", "PEER_FILE"),
        ("x25519 derive a b c d e f", "two arguments"),
        ("x25519 derive - -", "only one of the two keys"),
        ("x25519 keygen --format", "'--format' needs a value"),
        ("x25519 keygen -o", "'-o' needs a value"),
        ("x25519 keygen --format json", "unknown format 'json'"),
        ("x25519 keygen --quick", "unknown option '--quick'"),
        ("x25519 keygen --backend sse9", "portable32"),
        ("info now", "takes no argument"),
        ("selftest -o file", "no option but --backend"),
    ],
)
def test_a_wrong_command_line(refusal, arguments, cause):
    assert cause in refusal(*arguments.split())
    assert os.listdir() == []


def test_help_and_the_manual_name_the_same_options(rung):
    text = rung("--help").stdout.decode()
    assert rung("-h").stdout == rung("help").stdout == rung("kummer", "-h").stdout == text.encode()
    manual = (ROOT / "docs/command.md").read_text()
    assert set(re.findall(r"--[a-z]+", text)) == set(re.findall(r"--[a-z]+", manual))


def test_version(rung):
    version = re.search(r'RUNG_VERSION "(.*)"', (ROOT / "lib/rung.h").read_text())[1]
    assert rung("--version").stdout.decode() == f"rung {version}\n"


def test_info_and_selftest_follow_the_back_end(rung, build):
    def checked(*options):
        return [line.split() for line in rung("selftest", *options).stdout.decode().splitlines()]

    def expected(backends):
        lines = [[backend, name, "ok"] for backend in backends for name in (*DERIVE, "ed25519")]
        return [*lines, ["system", "random", "ok"]]

    assert f"back end: {build.backends()[0]}\n" in rung("info").stdout.decode()
    assert checked() == expected(build.backends())
    for backend in build.backends():
        assert f"back end: {backend}\n" in rung("info", "--backend", backend).stdout.decode()
        assert checked("--backend", backend) == expected([backend])


def test_selftest_notices_a_wrong_constant(build, tmp_path):
    program = build.command.read_bytes()
    base_coordinate = kummer.BASE[16:32]
    assert base_coordinate in program
    broken = tmp_path / "rung"
    broken.write_bytes(program.replace(base_coordinate, base_coordinate[::-1]))
    broken.chmod(0o700)
    done = run(*build.recipe.runner, broken, "selftest", check=False)
    assert done.returncode == 2
    assert re.search(rb"kummer +FAILED", done.stdout) and not re.search(rb"19 +FAIL", done.stdout)


def test_selftest_notices_a_wrong_constant_of_ed25519(build, tmp_path):
    broken = tmp_path / "rung"
    broken.write_bytes(build.command.read_bytes().replace(b"no Ed25519 coll", b"No Ed25519 coll"))
    broken.chmod(0o700)
    done = run(*build.recipe.runner, broken, "selftest", check=False)
    assert done.returncode == 2 and re.search(rb"ed25519 +FAILED", done.stdout)


def test_selftest_notices_a_broken_generator(rung, preload):
    assert b"FAILED" in rung("selftest", status=2, env=preload(FAULT="getentropy")).stdout


@pytest.mark.host
def test_example_in_the_manual(build, tmp_path):
    example = re.search(r"```sh\n(.*?)```", (ROOT / "docs/command.md").read_text(), re.DOTALL)[1]
    path = {"PATH": f"{build.folder}:{os.environ['PATH']}"}
    alice, bob = output("sh", "-ec", example, cwd=tmp_path, env=path).split()
    assert alice == bob
