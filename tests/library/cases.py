"""Known answers for every function, as (inputs, status, output) with byte strings."""

import re

from spec import kummer, x25519
from tests.support import ROOT, run, vectors

OK, ERR_POINT, ERR_BACKEND, ERR_RANDOM, ERR_FIELD = 0, -1, -2, -3, -4
ERR_SIGNATURE, ERR_CONTEXT, ERR_STREAM = -5, -6, -7

PUBLIC_FUNCTIONS = set(re.findall(r"\b(rung_\w+)\(", (ROOT / "lib/rung.h").read_text()))

EDWARDS_KERNELS = [
    "sha512",
    *(f"ed25519_{name}" for name in ("scalar", "decode", "base", "combine", "encode")),
]

# RFC 7748, section 6.1
ALICE_SECRET = bytes.fromhex("77076d0a7318a57d3c16c17251b26645df4c2f87ebc0992ab177fba51db92c2a")
ALICE_PUBLIC = bytes.fromhex("8520f0098930a754748b7ddcb43ef75a0dbf3a0d26381af4eba4a98eaa9b4e6a")
BOB_SECRET = bytes.fromhex("5dab087e624a8a4b79e17f8b83800ee66f3bb1292618b6fd1c2f8b27ff88e0eb")
BOB_PUBLIC = bytes.fromhex("de9edb7d7b7dc1b4d35b61c2ece435373f8343c85b78674dadfc7e146f882b4f")
SHARED = bytes.fromhex("4a5d9d5ba4ce2de1728e3bf480350f25e07e21c947d19e3376f09b3c1e161742")


def case(vector, inputs, result, ok=True):
    out = bytes.fromhex(vector[result])
    return [bytes.fromhex(vector[name]) for name in inputs], OK if ok else ERR_POINT, out


def known_answers():
    edge, raw, checked = vectors("edge_x25519"), vectors("kummer"), vectors("kummer_dh")
    return {
        "x25519": [
            ([ALICE_SECRET, BOB_PUBLIC], OK, SHARED),
            ([BOB_SECRET, ALICE_PUBLIC], OK, SHARED),
            ([ALICE_SECRET, x25519.BASE], OK, ALICE_PUBLIC),
            *(case(v, ["scalar", "u"], "out", not v["zero"]) for v in edge),
        ],
        "x25519_base": [([ALICE_SECRET], OK, ALICE_PUBLIC), ([BOB_SECRET], OK, BOB_PUBLIC)],
        "kummer_scalarmult": [
            *(case(v, ["scalar", "point"], "result") for v in raw),
            *(case(v, ["secret", "peer"], "raw") for v in checked),
        ],
        "kummer_scalarmult_base": [
            case(v, ["scalar"], "result") for v in raw if v["point"] == kummer.BASE.hex()
        ],
        "kummer_public_key": [case(v, ["secret"], "public") for v in checked],
        "kummer_dh": [case(v, ["secret", "peer"], "shared", v["ok"]) for v in checked],
    }


KNOWN_ANSWERS = known_answers()


def check_known_answers(build, backend, runner=None):
    """Runs all of them through tests/c/driver.c, which works for any build and under emulation."""
    for function, cases in KNOWN_ANSWERS.items():
        stdin = b"".join(b"".join(inputs) for inputs, _, _ in cases)
        expected = b"".join(bytes([status % 256]) + out for _, status, out in cases)
        driver = [*(runner or build.recipe.runner), build.program("driver")]
        if run(*driver, backend, function, stdin=stdin).stdout != expected:
            raise AssertionError(f"rung_{function} is wrong on {backend}")
