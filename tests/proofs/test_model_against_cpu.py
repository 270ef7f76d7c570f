"""The x86-64 model, extracted from Coq, does what the CPU does."""

import re
from functools import partial
from random import Random

import pytest

from proofs.tools.catalogue import FIELD_KERNELS, KERNELS
from tests.proofs import encodings, mistakes
from tests.proofs.interpreter import Code
from tests.proofs.states import Subject, assert_agreement, disagreements
from tests.support import ROOT

depths = pytest.mark.parametrize("states", [3, pytest.param(15, marks=pytest.mark.slow)])


def subjects(model, candidates, folder):
    """Those that the model accepts. A jump cannot run alone, so jumps have their own test."""
    accepted = model.probe(list(candidates))
    texts = encodings.disassemble(list(accepted), folder / "code")
    return [
        Subject(code, text, access)
        for (code, access), text in zip(accepted.items(), texts, strict=True)
        if not text.startswith("j")
    ]


def jump_subjects(model):
    return [Subject(code, "jump", 0) for code in encodings.jumps() if model.count(code.data)]


def mnemonic(text):
    return re.sub(r"^(rex\S* |data16 |cs )*", "", text).split()[0]


@pytest.fixture(scope="module")
def every_form(model, cpu, tmp_path_factory):
    random = Random(1)
    candidates = [*model.spellings(), *encodings.every_address(random)]
    for form, accepted in encodings.find_forms(model).items():
        candidates += encodings.variants(form, accepted, model, random)
    return subjects(model, candidates, tmp_path_factory.mktemp("forms"))


@pytest.fixture
def agrees(model, cpu):
    return partial(assert_agreement, model, cpu)


@depths
def test_every_form(every_form, agrees, states):
    agrees(every_form, states)


def test_the_manual_lists_exactly_the_instructions_that_were_found(every_form):
    manual = (ROOT / "docs/machine-model.md").read_text()
    table = manual.partition("## Instructions")[2].partition("\n## ")[0]
    rows = [line.split("|")[2] for line in table.splitlines() if line.startswith("| ")]
    listed = {name for row in rows for name in re.findall(r"`([a-ik-z]\w+)`", row)}
    found = {mnemonic(subject.text) for subject in every_form}
    # objdump adds a size where no register shows it, and has other names for two instructions.
    sized = {name for name in found if name[-1] in "wlq" and name[:-1] in found}
    assert found - sized - {"movabs", "xchg"} == listed


@depths
def test_jumps(model, agrees, states):
    tried = jump_subjects(model)
    assert len(tried) == 5 * 8  # jmp, jb, jae, je and jne
    agrees(tried, 8 * states)


@pytest.mark.parametrize(
    ("kernels", "states"),
    [
        pytest.param(KERNELS, 3, id="curves-3"),
        pytest.param(KERNELS, 15, id="curves-15", marks=pytest.mark.slow),
        pytest.param(FIELD_KERNELS, 1, id="fields-1", marks=pytest.mark.slow),
    ],
)
@pytest.mark.parametrize("compiler", ["gcc", "clang-19"])
def test_every_shipped_instruction(model, agrees, assemble, tmp_path, compiler, kernels, states):
    shipped = {}
    for kernel in kernels:
        if kernel.backend.target == "x86_64":
            found = encodings.objdump("-dr", assemble(ROOT / kernel.artifact, compiler))
            shipped |= {code: None for code, text in found.values() if not text.startswith("j")}
    tried = subjects(model, shipped, tmp_path)
    assert [subject.code for subject in tried] == list(shipped)
    agrees(tried, states)


@depths
def test_random_bytes_that_the_decoder_accepts(model, every_form, agrees, tmp_path, states):
    random = Random(3)
    noise = [Code(random.randbytes(15)) for _ in range(5000 * states)]
    near = [encodings.damaged(s.code, random) for s in random.choices(every_form, k=4000 * states)]
    tried = subjects(model, noise + near, tmp_path)
    assert len(tried) > 1000 * states
    agrees(tried, 3)


def disagreements_on(pattern, wrong_model, cpu, every_form, folder):
    codes = [subject.code for subject in every_form if re.match(pattern, subject.text)]
    tried = (
        jump_subjects(wrong_model) if pattern == "jump" else subjects(wrong_model, codes, folder)
    )
    assert tried
    return disagreements(wrong_model, cpu, tried, Random(2), 3)


@pytest.mark.parametrize("pattern", mistakes.X86_64)
def test_a_wrong_model_is_caught(wrong_model, cpu, every_form, tmp_path, pattern):
    assert disagreements_on(pattern, wrong_model, cpu, every_form, tmp_path)


def test_a_wrong_model_passes_where_it_is_right(wrong_model, cpu, every_form, tmp_path):
    assert not disagreements_on("vpmuludq %", wrong_model, cpu, every_form, tmp_path)
