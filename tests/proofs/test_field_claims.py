"""What `make proofs` asks of the field kernels' files."""

import re
import shutil
from pathlib import Path

import pytest

from proofs.tools import claims
from proofs.tools.catalogue import BACKENDS, FIELD_KERNELS
from proofs.tools.project import Project, ProofError
from proofs.tools.statements import format_claim, public_claim
from synth.modular.proof import theorems
from tests.support import ROOT, need

each_kernel = pytest.mark.parametrize("kernel", FIELD_KERNELS, ids=lambda kernel: kernel.name)


@each_kernel
def test_the_shipped_proof_is_the_one_that_a_user_gets(kernel):
    shipped = (ROOT / kernel.proof).read_text().splitlines()
    written = theorems(kernel.backend.name, kernel.name, kernel.function).splitlines()
    assert [line for line in shipped[2:] if "Rung.Objects" not in line] == written


@each_kernel
def test_the_format_must_have_the_sizes_that_the_dispatcher_uses(kernel):
    table = (ROOT / "extracted/field_table.h").read_text()
    slot, divisor = re.search(rf"X\({kernel.function}, (\d+), (\d+)\)", table).groups()
    values = {term.split()[0].split(".")[-1]: value for term, value in format_claim(kernel).values}
    assert (values["slot_bytes"], values["montgomery_bits"]) == (f"{slot}%Z", f"{divisor}%Z")


CONTRACT = [
    "spec/Encoding.v",
    *(f"proofs/Machine/{name}.v" for name in ("Micro", "Implements", "FieldKernel")),
]
FORMAT = """\
From Coq Require Import Lia.
From Rung Require Import Machine.FieldKernel.
Definition format := Build_format {} (fun _ _ => 0) (fun _ _ _ => True) (fun _ _ _ => True).
Theorem format_well_formed : well_formed format.
Proof. unfold well_formed. cbn. repeat split; lia. Qed.
"""


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    need("coqc")
    project = Project(tmp_path_factory.mktemp("build"), {"spec": "Rung.Spec", "proofs": "Rung"}, ())
    for folder in ("spec", "proofs/Machine", "proofs/Kernels"):
        (project.folder / folder).mkdir(parents=True)
    for file in CONTRACT:
        shutil.copy(ROOT / file, project.folder / file)
        project.run("coqc", file).check_returncode()
    return project


def report_on_p127(project, sizes):
    (kernel,) = (kernel for kernel in FIELD_KERNELS if kernel.name == "FieldP127Portable64")
    (project.folder / kernel.proof).write_text(FORMAT.format(sizes))
    project.run("coqc", kernel.proof).check_returncode()
    (project.folder / "Claim.v").write_text(claims.check_source([format_claim(kernel)]))
    return claims.report(project, Path("Claim.v"))


def test_a_format_of_the_kernels_field_earns_its_claim(project):
    assert claims.is_closed(report_on_p127(project, "24 127 (Some (2 ^ 127 - 1)) 0"))


@pytest.mark.parametrize(
    ("sizes", "blamed"),
    [
        ("32 127 (Some (2 ^ 127 - 1)) 0", "slot_bytes"),
        ("24 1 (Some (2 ^ 127 - 1)) 0", "modulus_bits"),
        ("24 127 (Some 4) 0", "fixed_modulus"),
        ("24 127 (Some (2 ^ 127 - 1)) 1", "montgomery_bits"),
    ],
)
def test_a_format_of_another_field_earns_none(project, sizes, blamed):
    with pytest.raises(ProofError, match=rf"(?s)Error:.*{blamed}"):
        report_on_p127(project, sizes)


@pytest.mark.parametrize("backend", BACKENDS, ids=lambda backend: backend.label)
def test_a_function_is_claimed_above_the_dispatchers_kernels_in_their_order(backend):
    table = (ROOT / "extracted/field_table.h").read_text()
    name = {"avx": "portable64", "armv7": "portable32"}.get(backend.label, backend.name)
    dispatched = re.findall(rf"X\((rung_field_\w+_{name}),", table)
    statement = public_claim("rung_vec_mul", backend).statement
    functions = {kernel.name: kernel.function for kernel in FIELD_KERNELS}
    claimed = [functions[module] for module in re.findall(r"Kernels\.(\w+)\.format", statement)]
    assert len(claimed) == 10
    assert claimed == dispatched
