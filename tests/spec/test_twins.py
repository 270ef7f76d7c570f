"""The Python and the Coq specification, against known answers and against each other."""

import random

import pytest

from spec import kummer, x25519
from tests.library.test_vectors import ITERATED
from tests.spec import answers
from tests.spec.answers import answer, mismatches
from tests.spec.twins import LANGUAGES, Edit, coq_twin, python_twin
from tests.support import published

# Each edit, with the known answers that must notice it.
WRONG_CONSTANTS = {
    "curve": (Edit("x25519", "486662", "486666"), answers.rfc7748),
    "dual": (Edit("kummer", "2499", "2498"), answers.kummer),
    "base": (Edit("kummer", "233576", "233577"), answers.kummer_dh),
    "surface": (Edit("kummer", "- f * g * (", "- 2 * f * g * ("), answers.kummer_dh),
}


@pytest.mark.parametrize(
    "known", [answers.rfc7748, answers.edge_x25519, answers.kummer, answers.kummer_dh]
)
def test_known_answers(twin, known):
    assert mismatches(twin, known()) == []


def test_published_vectors(twin):
    cases = published("x25519_rfc7748")
    known = [answer("x25519", case["scalar"], case["u"], result=case["out"]) for case in cases]
    assert mismatches(twin, known) == []


def iterate(twin, count):
    k = u = x25519.BASE
    for _ in range(count):
        k, u = twin([("x25519", k, u)])[0], k
    return k.hex()


def test_one_iteration(twin):
    assert iterate(twin, 1) == ITERATED[1]


def test_a_thousand_iterations_in_python():
    assert iterate(python_twin(), 1000) == ITERATED[1000]


def random_calls(generator):
    secret, u, off_surface = (generator.randbytes(length) for length in (32, 32, 48))
    on_surface = kummer.public_key(generator.randbytes(32))
    yield "x25519", secret, u
    yield "x25519_base", secret
    yield "x25519_dh", secret, u
    yield "kummer_public_key", secret
    for point in (on_surface, off_surface):
        yield "kummer_scalarmult", secret, point
        yield "kummer_dh", secret, point


def test_twins_agree_on_random_inputs(coq):
    generator = random.Random(7748)
    calls = [call for _ in range(25) for call in random_calls(generator)]
    results = python_twin()(calls)
    assert results.count(None) == 25, "kummer_dh must reject just the points off the surface"
    assert mismatches(coq, zip(calls, results, strict=True)) == []


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("constant", WRONG_CONSTANTS)
def test_a_wrong_constant_is_noticed(language, constant, tmp_path):
    edit, known = WRONG_CONSTANTS[constant]
    wrong = python_twin(edit) if language == "python" else coq_twin(tmp_path, edit)
    assert mismatches(wrong, known())
