(** The portable32 kernel for fixed-base multiplication, as its C text stands, is correct,
    memory-safe and constant-time. *)
From Rung.Machine Require Import C.Load.
From Rung.Hints Require Import CombStops.
From Rung.Algorithms Require Import CombRoutes.
From Rung.Objects Require Ed25519BasePortable32.

Notation kernel := (translate Ed25519BasePortable32.source "rung_ed25519_base_portable32").

Definition placed : placement := scalar_placement radix_32 "32" Ed25519BasePortable32.source.

Theorem verified : meets c_abi ed25519_base_kernel kernel.
Proof.
  apply (route_meets c_abi _ _ _ _ _ _ in_turn by_polynomials [positions radix_32] placed);
    [exact by_polynomials_sound | reflexivity | apply no_flags; reflexivity | exact in_turn_achieves |].
  run_checker.
Qed.
