(** The AVX2 kernel for fixed-base multiplication, as linked into the library, is correct, memory-safe
    and constant-time, and wipes what it used. *)
From Rung.Hints Require Import CombStops.
From Rung.Algorithms Require Import CombRoutes.
From Rung.Machine Require Import X86.Load.
From Rung.Objects Require Ed25519BaseAvx2.

Definition placed : placement :=
  vector_placement sysv (load Ed25519BaseAvx2.object) (from_assembly Ed25519BaseAvx2.landmarks).

Theorem verified : implements sysv ed25519_base_kernel (load Ed25519BaseAvx2.object).
Proof.
  apply (route_implements sysv _ _ _ _ _ _ side_by_side by_polynomials [positions radix_32] placed);
    [exact by_polynomials_sound | reflexivity | apply no_flags; reflexivity | exact side_by_side_achieves |].
  run_checker.
Qed.
