"""Edits of the Kummer kernel for AVX. None depends on the order of the instructions in a step."""

from proofs.mutants import assembly, complaints
from proofs.mutants.assembly import kind
from proofs.mutants.mutant import Kind, Symptom
from proofs.mutants.x25519_avx import dropped_carry

KINDS: dict[tuple[str, str], tuple[Kind, ...]] = {
    ("kummer", "avx"): (
        kind("dropped-carry", dropped_carry, Symptom.WRONG, complaints.ARITHMETIC),
        kind("one-step-fewer", assembly.one_step_fewer, Symptom.WRONG, complaints.STEP_COUNT),
        kind("secret-address", assembly.address_from_scalar, Symptom.LEAKS, complaints.SCALAR_BIT),
        kind(
            "register-not-wiped",
            assembly.deleted(r"vpxor (%xmm\d+), \1, \1"),
            Symptom.LEAVES_SECRETS,
            complaints.REGISTER_NOT_WIPED,
        ),
    ),
}
