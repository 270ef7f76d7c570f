(** The portable64 kernel for fixed-base multiplication, as its C text stands, is correct,
    memory-safe and constant-time. *)
From Rung.Machine Require Import C.Load.
From Rung.Hints Require Import CombStops.
From Rung.Algorithms Require Import CombRoutes.
From Rung.Objects Require Ed25519BasePortable64.

Notation kernel := (translate Ed25519BasePortable64.source "rung_ed25519_base_portable64").

Definition placed : placement := scalar_placement radix_64 "64" Ed25519BasePortable64.source.

Theorem verified : meets c_abi ed25519_base_kernel kernel.
Proof.
  apply (route_meets c_abi _ _ _ _ _ _ in_turn by_polynomials [positions radix_64] placed);
    [exact by_polynomials_sound | reflexivity | apply no_flags; reflexivity | exact in_turn_achieves |].
  run_checker.
Qed.
