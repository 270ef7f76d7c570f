"""`make proofs` fails when it should, and then leaves no claims. Each test has a small project of
its own, since the real one takes minutes."""

import json
import re

import pytest

from proofs.tools.catalogue import BACKENDS, FIELD_KERNELS, KERNELS
from tests.library.cases import PUBLIC_FUNCTIONS
from tests.proofs.machines import MACHINES
from tests.proofs.tree import PROJECT, Tree
from tests.support import ROOT, need

MODEL = [line for line in PROJECT if line.startswith(("spec/", "proofs/Machine/"))]
KERNEL, ASSEMBLY = "proofs/Kernels/X25519Avx2.v", "extracted/x86_64/x25519_avx2.S"
IMPORTS = "From Rung Require Import Machine.Contracts Machine.X86.Load Objects.X25519Avx2.\n"
STATEMENT = "implements sysv x25519_kernel (load object)"


@pytest.fixture
def tree(x86_tools, tmp_path):
    return Tree(tmp_path)


@pytest.fixture(scope="module")
def shared_tree(x86_tools, tmp_path_factory):
    return Tree(tmp_path_factory.mktemp("tree"))


@pytest.fixture
def with_model(shared_tree):
    """Tries a file for the X25519 kernel, and perhaps an edit of it. The model is built once."""

    def fails(proof, edit=lambda text: text):
        sources = {KERNEL: IMPORTS + proof, ASSEMBLY: edit((ROOT / ASSEMBLY).read_text())}
        return shared_tree.fails(sources, MODEL)

    return fails


SOUND = {"proofs/A.v": "Definition a := 0.", "proofs/Kernels/B.v": "Definition b := 1."}


def test_every_coq_file_is_in_the_project():
    files = [path for name in ("spec", "proofs") for path in (ROOT / name).rglob("*.v")]
    assert not {str(path.relative_to(ROOT)) for path in files} - set(PROJECT)


def test_without_theorems_every_function_has_a_row_and_no_claim(tree):
    tree.passes(SOUND)
    rows = json.loads(tree.claims.read_text())
    public = {(r["function"], r["backend"], r["target"]) for r in rows if r["kind"] == "public"}
    assert public == {(name, b.name, b.target) for name in PUBLIC_FUNCTIONS for b in BACKENDS}
    kernels = {(row["function"], row["target"]) for row in rows if row["kind"] == "kernel"}
    assert len(kernels) == 2 * len(BACKENDS) + 6 * 3 + 1 + len(FIELD_KERNELS)
    for row in rows:
        assert [row[key] for key in ("correct", "memory", "constant_time", "wiped")] == [None] * 4
        assert all((ROOT / path).exists() for path in row["artifacts"])
        for name in row.get("kernels", ()):
            assert {(name, row["target"]), (name, "any")} & kernels


def test_only_what_changed_is_redone(tree):
    def steps(sources):
        return re.findall(r"(?:COQC|COQCHK) +(\S+)", tree.passes(sources))

    assert "libraries" in steps(SOUND)
    assert steps(SOUND) == []
    assert steps(SOUND | {"proofs/Kernels/B.v": ""}) == ["proofs/Kernels/B.v"] * 2
    assert not list((tree.folder / "proofs").rglob("*.vo"))


ASSUMPTIONS = """
Axiom assumed : False.
Lemma unfinished : False. Admitted.
Unset Guard Checking. Fixpoint endless (n : nat) : False := endless n. Set Guard Checking.
Unset Positivity Checking. Inductive liar := lie : (liar -> False) -> liar. Set Positivity Checking.
Unset Universe Checking. Definition universe := Type. Set Universe Checking.
Module Type Claim. Parameter hidden : False. End Claim.
Module Sealed : Claim. Axiom hidden : False. End Sealed.
"""


@pytest.mark.parametrize("file", SOUND)
def test_anything_assumed_fails_even_if_unused_and_again_on_the_next_run(tree, file):
    for _ in range(2):
        said = tree.fails(SOUND | {file: ASSUMPTIONS})
        for name in ("assumed", "unfinished", "Sealed.hidden"):
            assert f".{name} is an axiom, or admitted" in said
        for name, check in (("endless", "guard"), ("liar", "positivity"), ("universe", "universe")):
            assert f".{name} is made without {check} checking" in said


@pytest.mark.parametrize("file", SOUND)
def test_an_axiom_of_the_standard_library(tree, file):
    said = tree.fails(SOUND | {file: "Require Coq.Logic.FunctionalExtensionality."})
    assert "functional_extensionality_dep is an axiom" in said


def test_a_warning(tree):
    assert "deprecated" in tree.fails(SOUND | {"proofs/A.v": "Hint Resolve I."})


def test_a_file_that_has_left_the_project_cannot_be_used(tree):
    user = {"proofs/C.v": "Require Rung.A."}
    tree.passes(SOUND | user)
    assert "listed in _CoqProject" in tree.fails(user)


def test_a_function_without_a_row(tree):
    header = (ROOT / "lib/rung.h").read_text() + "RUNG_API int\nrung_new(void);\n"
    assert "rung_new of lib/rung.h has no row" in tree.fails(SOUND | {"lib/rung.h": header})


def test_a_kernel_that_does_not_assemble(tree):
    assert "nonsense" in tree.fails(SOUND | {ASSEMBLY: "nonsense\n"})


@pytest.mark.parametrize(
    "proof",
    [
        f"Theorem verified : False -> {STATEMENT}. Proof. intros []. Qed.",
        "Definition implements (_ : convention) (_ : contract) (_ : option program) := True.\n"
        f"Theorem verified : {STATEMENT}. Proof. exact I. Qed.",
    ],
    ids=["a hypothesis", "the same words with another meaning"],
)
def test_a_weaker_statement(with_model, proof):
    said = with_model(proof)
    assert "it states" in said
    assert "a theorem does not have the standard statement" in said


def test_the_right_statement_admitted(with_model):
    said = with_model(f"Theorem verified : {STATEMENT}. Admitted.")
    assert "a theorem rests on these assumptions" in said


def after_entry(line):
    return lambda text: text.replace("\tendbr64\n", f"\tendbr64\n\t{line}\n", 1)


def line_after_entry():
    return (ROOT / ASSEMBLY).read_text().splitlines().index("\tendbr64") + 2


def test_a_rejected_instruction_is_shown_from_the_edited_file(with_model):
    said = with_model('Goal True. fail "at instruction 1".', after_entry("notq %r9"))
    assert "instruction 1 is at 4: not %r9" in said
    assert f"{ASSEMBLY}:{line_after_entry()}: notq %r9" in said


def test_an_instruction_outside_the_model_is_shown(with_model):
    proof = "Goal load object <> None. vm_compute. discriminate. Qed."
    said = with_model(proof, after_entry("divq %r9"))
    assert "The model does not have instruction 1." in said
    assert f"{ASSEMBLY}:{line_after_entry()}: divq %r9" in said


@pytest.mark.parametrize(
    ("target", "line", "message"),
    [
        ("aarch64", "udiv x9, x9, x10", r"The model does not have instruction \d"),
        ("aarch64", "sub sp, sp, #8", r"Instruction \d may misalign the stack"),
        ("armv7", "moveq r3, #1", r"The model does not have instruction \d"),
    ],
)
def test_a_refused_arm_instruction_is_shown(shared_tree, target, line, message):
    (kernel,) = (k for k in KERNELS if (k.curve, k.backend.target) == ("kummer", target))
    need(MACHINES[target].compiler)
    lines = (ROOT / kernel.artifact).read_text().split("\n")
    index = next(i for i, text in enumerate(lines) if text.startswith("\tsub\tsp"))
    lines.insert(index, f"\t{line}")
    proof = (
        f"Require Import {kernel.backend.model.module} Rung.Objects.{kernel.name}.\n"
        "Goal load object <> None. vm_compute. discriminate. Qed."
    )
    said = shared_tree.fails(
        {str(kernel.proof): proof, str(kernel.artifact): "\n".join(lines)}, MODEL
    )
    assert re.search(message, said)
    assert f"{kernel.artifact}:{index + 1}: {line}" in said


@pytest.mark.slow
def test_a_theorem_earns_its_row_alone_and_an_edit_proves_only_it_again(tree):
    """With a definition of `implements` that is quick to prove: the object loads."""
    definition = tree.folder / "proofs/Machine/Implements.v"
    text, count = re.subn(r"Some p => correct .*", "Some p => True", definition.read_text())
    assert count == 1
    definition.write_text(text)
    proof = {KERNEL: f"{IMPORTS}Theorem verified : {STATEMENT}. Proof. vm_compute. exact I. Qed."}
    tree.passes(proof, MODEL)
    [row] = [row for row in json.loads(tree.claims.read_text()) if row["correct"]]
    assert (row["function"], row["axioms"]) == ("rung_x25519_avx2", [])
    assert row["wiped"] == "Rung.Kernels.X25519Avx2.verified"

    edited = after_entry("nop")((ROOT / ASSEMBLY).read_text())
    said = tree.passes(proof | {ASSEMBLY: edited}, MODEL)
    assert re.findall(r"COQCHK +(\S+)", said) == ["generated/X25519Avx2.v", KERNEL]
