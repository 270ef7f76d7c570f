"""Edits of the X25519 kernel for AVX. None depends on the order of the instructions in a step."""

from proofs.mutants import assembly, complaints, inversion
from proofs.mutants.assembly import Edits, kind
from proofs.mutants.listing import Listing
from proofs.mutants.mutant import Kind, Symptom


def dropped_carry(code: Listing) -> Edits:
    for i, m in code.find(r"vpsrlq \$2[56], \S+, (\S+)", code.ladder):
        yield code.replace(i, f"vpxor {m[1]}, {m[1]}, {m[1]}")


KINDS: dict[tuple[str, str], tuple[Kind, ...]] = {
    ("x25519", "avx"): (
        kind("dropped-carry", dropped_carry, Symptom.WRONG, complaints.ARITHMETIC),
        kind("one-step-fewer", assembly.one_step_fewer, Symptom.WRONG, complaints.STEP_COUNT),
        inversion.ROUND_FEWER,
        kind("secret-branch", assembly.branch_on_scalar, Symptom.LEAKS, complaints.SCALAR_BIT),
        kind(
            "stack-not-wiped",
            assembly.deleted(r"vmovdqu %xmm\d+, \d*\(%rsp\)"),
            Symptom.LEAVES_SECRETS,
            complaints.STACK_NOT_WIPED,
        ),
    ),
}
