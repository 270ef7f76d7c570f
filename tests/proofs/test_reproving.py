"""Selections, gaps, progress, and other assemblers and versions of Coq (docs/reproving.md)."""

import json
import re
import shutil
from pathlib import Path

import pytest

from proofs.tools.project import Project, ProofError
from proofs.tools.selection import BACKEND_NAMES, PRIMITIVES, Selection
from proofs.tools.statements import CLAIMS
from tests.proofs.tree import Tree
from tests.support import ROOT, need, output


def files(primitives="", backends=""):
    return {f"{c.proof.parent.name}/{c.proof.stem}" for c in select(primitives, backends).claims}


def select(primitives="", backends=""):
    return Selection.parse(primitives, backends)


@pytest.fixture
def project(monkeypatch):
    monkeypatch.chdir(ROOT)
    return Project.read(Path("unused"))


def test_a_selection_has_the_kernels_and_the_functions_above_them():
    ladder = {"Kernels/X25519Avx2", "Public/X25519Avx2"}
    batch = {"Kernels/X25519FourAvx2", "Public/X25519BatchAvx2"}
    assert files("x25519", "avx2") == {*ladder, *batch, "Public/X25519BaseAvx2"}
    assert files("ed25519", "armv7") == {"Public/SignaturesPortable32"}
    assert files("p256,p127", "aarch64") == {"Kernels/FieldP256Aarch64", "Kernels/FieldP127Aarch64"}
    assert files("kummer", "neon") == files("kummer", "aarch64 armv7")
    assert files("wipe") == {"Public/Wipe"}


def test_the_parts_add_up_to_every_claim(project):
    for parts in ([select(p) for p in PRIMITIVES], [select("", b) for b in BACKEND_NAMES]):
        assert {claim for part in parts for claim in part.claims} == set(CLAIMS)
        for part in parts:
            part.check_for_gaps(project)
    assert Path("proofs/Math/Theorems.v") in select("math").files(project)


@pytest.mark.parametrize(
    ("primitives", "backends", "complaint"),
    [
        ("ed448", "", "PRIMITIVE cannot be 'ed448'. Choose from: x25519 kummer"),
        ("", "sse2", "BACKEND cannot be 'sse2'. Choose from: avx2"),
        ("p256 x25519", "armv7", "no theorem for p256"),
        ("p256", "avx2 armv7", "no theorem for armv7"),
    ],
)
def test_a_name_that_selects_nothing_is_an_error(project, primitives, backends, complaint):
    with pytest.raises(ProofError, match=complaint):
        select(primitives, backends).check_for_gaps(project)


def test_the_docs_name_every_primitive_and_back_end():
    page = (ROOT / "docs/reproving.md").read_text()
    assert [name for name in (*PRIMITIVES, *BACKEND_NAMES) if f"`{name}`" not in page] == []


# Two kernels of one instruction whose theorems are True, on a model without Coq's library.
TWO_CLAIMS = """
from dataclasses import replace
standard_claim = kernel_claim
def kernel_claim(kernel):
    return replace(standard_claim(kernel), statement="Coq.Init.Logic.True")
CLAIMS = tuple(kernel_claim(k) for k in KERNELS if k.name in ("X25519Avx2", "KummerAarch64"))
"""
OBJECT = """\
Require Export Coq.Init.Byte.
Notation "[ ]" := nil.
Notation "[ x ; .. ; y ]" := (cons x .. (cons y nil) ..).
Fixpoint concat {A} (lists : list (list A)) : list A :=
  match lists with nil => nil | cons first rest => app first (concat rest) end.
Definition relocation := unit.
Record object :=
  { text_section : list byte; data_section : list byte; relocations : list relocation }.
"""
X86, ARM = "proofs/Kernels/X25519Avx2.v", "proofs/Kernels/KummerAarch64.v"
THEOREM = "Theorem verified : True. Proof. exact I. Qed.\n"


def assembly(function, body):
    return f".text\n.globl {function}\n.type {function}, %function\n{function}:\n{body}\nret\n"


SOURCES = {
    "proofs/Machine/Object.v": OBJECT,
    "proofs/OnlyForArm.v": "Definition a := 0.",
    X86: f"Require Rung.Objects.X25519Avx2.\n{THEOREM}",
    ARM: f"Require Rung.Objects.KummerAarch64 Rung.OnlyForArm.\n{THEOREM}",
    "extracted/x86_64/x25519_avx2.S": assembly("rung_x25519_avx2", "#ifdef __clang__\nnop\n#endif"),
    "extracted/aarch64/kummer_neon.S": assembly("rung_kummer_neon", ""),
}


@pytest.fixture(scope="module")
def small_tree(x86_tools, tmp_path_factory):
    need("aarch64-linux-gnu-gcc")
    tree = Tree(tmp_path_factory.mktemp("tree"), TWO_CLAIMS)
    for path in (tree.folder / "extracted/x86_64").glob("*.S"):
        path.unlink()
    return tree


@pytest.fixture
def tree(small_tree):
    for name, text in SOURCES.items():
        path = small_tree.folder / name
        if not path.exists() or path.read_text() != text:
            path.write_text(text)
    small_tree.write({}, [name for name in SOURCES if name.endswith(".v")])
    return small_tree


def steps(tree, *arguments, **options):
    """Those of a run that passes, which must number them all and time each."""
    status, said = tree.make(*arguments, **options)
    assert status == 0, said
    lines = re.findall(r"^\[ *(\d+)/(\d+)\] (\w+) +(\S+) +[\d.]+ s +[\d.]+ CPU s  ok$", said, re.M)
    assert [(int(n), int(total)) for n, total, *_ in lines] == [
        (n + 1, len(lines)) for n in range(len(lines))
    ]
    return [f"{tool} {Path(file).stem}" for *_, tool, file in lines]


def test_a_part_claims_only_itself_and_the_whole_reuses_it(tree):
    shutil.rmtree(tree.folder / "build", ignore_errors=True)
    partial = tree.folder / "build/claims-partial.json"
    done = steps(tree, "proofs", "PRIMITIVE=x25519", "BACKEND=avx2")
    assert "COQCHK X25519Avx2" in done and not re.search("Arm|Aarch64", " ".join(done))
    assert len((tree.folder / "build/coq/times.tsv").read_text().splitlines()) == len(done)
    assert not tree.claims.exists()
    (row,) = json.loads(partial.read_text())["rows"]
    assert row["correct"] == "Rung.Kernels.X25519Avx2.verified"

    done = steps(tree, "proofs", env={"BACKEND": "avx2"})
    assert "COQCHK KummerAarch64" in done and not re.search("Object|Avx2", " ".join(done))
    assert sum(bool(row["correct"]) for row in json.loads(tree.claims.read_text())) == 2
    assert not partial.exists()

    steps(tree, "proofs", "PRIMITIVE=kummer", "BACKEND=aarch64")
    assert not tree.claims.exists()
    assert [row["target"] for row in json.loads(partial.read_text())["rows"]] == ["aarch64"]


def test_only_the_bytes_that_llvm_changes_are_proved_again(tree):
    need("clang-19")
    steps(tree, "proofs")
    done = steps(tree, "proofs-llvm")
    assert sorted(set(done)) == [
        "CLAIM KernelsX25519Avx2",
        "COQC X25519Avx2",
        "COQCHK X25519Avx2",
    ]
    gnu, llvm = (tree.folder / b / "coq/generated/X25519Avx2.v" for b in ("build", "build/llvm"))
    assert "[xc3]" in gnu.read_text() and "[x90; xc3]" in llvm.read_text()
    assert (tree.folder / "build/llvm/claims.json").exists()


def test_an_axiom_in_a_library_that_an_earlier_selection_left_out(tree):
    (tree.folder / "proofs/OnlyForArm.v").write_text("Axiom unused : False.")
    steps(tree, "proofs", "PRIMITIVE=x25519", "BACKEND=avx2")
    status, said = tree.make("proofs")
    assert status != 0 and "OnlyForArm.unused is an axiom" in said
    assert re.search(r"COQCHK libraries .* FAILED", said)
    assert not list((tree.folder / "build").glob("claims*"))


def test_a_claim_without_its_file_is_a_gap(tree):
    tree.write({}, ["proofs/Machine/Object.v", X86])
    status, said = tree.make("proofs")
    assert status != 0 and "KummerAarch64.verified is claimed, but _CoqProject lacks" in said


def test_a_target_without_an_assembler_is_a_gap(tree):
    catalogue = tree.folder / "proofs/tools/catalogue.py"
    text = catalogue.read_text()
    catalogue.write_text(text.replace('"aarch64-linux-gnu"', '"absent"'))
    status, said = tree.make("proofs")
    catalogue.write_text(text)
    assert status != 0 and "the aarch64 kernels need absent-gcc" in said
    assert not list((tree.folder / "build").glob("claims*"))


@pytest.mark.parametrize(
    ("target", "setting"),
    [("proofs-llvm", "LLVM_CC=absent"), ("proofs-coq-8.20", "DEBIAN_MIRROR=file:/absent")],
)
def test_a_missing_tool_fails_the_target_and_is_a_skip_of_check(tree, target, setting):
    assert tree.make(target, setting)[0] != 0
    status, said = tree.make("check", f"CHECK_STEPS={target}", setting)
    assert status == 0 and f"SKIPPED {target}: " in said
    assert "0 passed, 0 failed, 1 skipped" in said


def test_another_version_of_coq_does_not_pass_for_8_20(tree):
    if "version 8.20" in output("coqc", "--version"):
        pytest.skip("the coqc on PATH is 8.20")
    folder = Path(shutil.which("coqc")).parent
    status, said = tree.make("proofs-coq-8.20", f"COQBIN_8_20={folder}")
    assert status != 0 and "no coqc of version 8.20" in said


@pytest.mark.slow
def test_the_recipe_of_the_docs_in_a_clean_copy(tmp_path):
    need("coqc", "coqchk", "git")
    for name in output("git", "ls-files", "-z", cwd=ROOT).split("\0")[:-1]:
        (tmp_path / "rung" / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / name, tmp_path / "rung" / name)
    (tmp_path / "rung/.venv").symlink_to(ROOT / ".venv")
    page = (ROOT / "docs/reproving.md").read_text()
    (command,) = re.findall(r"^ +- run: (make -C rung .*)$", page, re.M)
    output("sh", "-c", command, cwd=tmp_path, timeout=1800)
    claims = json.loads((tmp_path / "rung/build/claims-partial.json").read_text())
    assert {row["function"] for row in claims["rows"]} == {
        "rung_x25519_portable64",
        "rung_x25519",
        "rung_x25519_base",
        "rung_x25519_batch",
    }
