"""The benchmark's handling of peers. Nothing here depends on how fast anything is."""

import re

import pytest

from tests.portable.compiled import shared_object
from tests.support import ROOT, make, run

PEERS = """
#include "extracted/c/x25519_portable32.c"
__attribute__((visibility("default"))) void right(uint8_t *out, uint8_t *scalar, uint8_t *point) {
    rung_x25519_portable32(out, scalar, point);
}
__attribute__((visibility("default"))) void wrong(uint8_t *out, uint8_t *scalar, uint8_t *point) {
    rung_x25519_portable32(out, scalar, point);
    out[31] ^= 1;
}
__attribute__((visibility("default"))) void each(uint8_t *q, uint8_t *s, uint8_t *p, long long n) {
    for (long long i = 0; i < n; i++) {
        rung_x25519_portable32(q + 32 * i, s + 32 * i, p + 32 * i);
    }
}
__attribute__((visibility("default"))) void most(uint8_t *q, uint8_t *s, uint8_t *p, long long n) {
    each(q, s, p, n - 1);
}
__attribute__((visibility("default"))) int agreeable(void) {
    return 0;
}
"""


@pytest.fixture(scope="module")
def peers(tmp_path_factory):
    return shared_object(tmp_path_factory.mktemp("peers"), PEERS, "-O1")


@pytest.fixture(scope="module")
def bench(build):
    folder = build.folder
    program = folder / "bench/bench"
    # The library is taken as it is, whatever settings it was built with.
    make(f"BUILD={folder}", f"--assume-old={folder}/librung.a", program)
    return lambda *words: run(program, *words, check=False, stdin="", text=True)


def test_each_ratio_is_the_quotient_of_two_times(bench, peers):
    done = bench("0.01", f"x25519:mine:{peers}:right")
    assert done.returncode == 0, done.stderr
    (table,) = [part for part in done.stdout.split("\n\n") if part.startswith("x25519 ")]
    rows = re.findall(r"^  (\S+(?: [a-z]\S+)?) +([\d. ]+)", table, re.M)
    figures = {name: list(map(float, numbers.split())) for name, numbers in rows}
    ours = [row[0] for name, row in figures.items() if name.startswith("Rung ")]
    time, *ratios = figures["mine"]
    assert "Rung portable32" in figures
    assert ratios == pytest.approx([each / time for each in ours], abs=0.002)


@pytest.mark.parametrize(
    ("curve", "steps"), [("x25519", 255), ("x25519_four", 255), ("kummer", 251)]
)
def test_the_multiplier_bound_counts_the_shipped_ladder(curve, steps):
    assembly = (ROOT / f"extracted/x86_64/{curve}_avx2.S").read_text()
    loops = re.findall(r"^(LOCAL\(\w+\)):$(.*?)^\s+j\w+\s+\1$", assembly, re.M | re.DOTALL)
    products = max(len(re.findall("vpmulu?dq", body)) for _, body in loops)
    claim = rf"{curve.upper()}_PRODUCTS = {steps} \* {products}\b"
    assert re.search(claim, (ROOT / "bench/jobs.c").read_text())


def test_a_peer_with_a_wrong_answer_is_not_timed(bench, peers):
    done = bench("0.01", f"x25519:mine:{peers}:wrong")
    assert (done.returncode, done.stdout) == (1, "")
    assert re.search("mine and Rung .* give different answers", done.stderr)


@pytest.mark.parametrize(("symbol", "status"), [("each", 0), ("most", 1)])
def test_a_peer_of_the_batch_must_give_every_answer(bench, peers, symbol, status):
    done = bench("0.01", f"x25519-batch:mine:{peers}:{symbol}")
    assert done.returncode == status, done.stderr


@pytest.mark.parametrize("job", ["keygen", "sign", "verify"])
def test_a_peer_of_ed25519_that_does_no_work_is_not_timed(bench, peers, job):
    done = bench("0.01", f"ed25519-{job}:mine:{peers}:agreeable")
    assert (done.returncode, done.stdout) == (1, "")
    assert f"give different answers for ed25519-{job}" in done.stderr


def test_a_missing_optional_peer_is_skipped_by_name(bench, tmp_path):
    done = bench("0.01", "--optional", f"x25519:mine:{tmp_path}/absent.so:f")
    assert done.returncode == 0
    assert "SKIPPED mine for x25519" in done.stdout


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ([], "usage"),
        (["soon"], "not a number of seconds"),
        (["0"], "not a number of seconds"),
        (["1", "x25519:mine:{}"], "is not JOB:NAME:LIBRARY:SYMBOL"),
        (["1", "x448:mine:{}:right"], "no job is called 'x448'"),
        (["1", "x25519:mine:{}:absent"], "cannot load mine"),
        (["1", "x25519:mine:{}.absent:right"], "cannot load mine"),
    ],
)
def test_bad_arguments(bench, peers, words, message):
    done = bench(*(word.format(peers) for word in words))
    assert done.returncode == 2
    assert message in done.stderr


@pytest.mark.parametrize(("cargo", "found"), [("false", "none"), ("echo cargo 1.63.0", "1.63.0")])
def test_a_missing_or_old_cargo_is_skipped_by_name(cargo, found, tmp_path):
    printed = make(f"BUILD={tmp_path}", f"CARGO={cargo}", "bench-crates").stdout.decode()
    assert re.search(rf"SKIPPED .*AWS-LC, fiat-crypto and dalek.*found: {found}", printed)
