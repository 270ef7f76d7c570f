(** [rung_x25519] meets its contract, on any kernel that meets its own. Signatures/X25519Base.v has
    [rung_x25519_base]. *)
From Rung.Checker Require Import CallerSound.
From Rung.Public Require Import Tests.
From Rung.Objects Require LibX25519.

Section AnyKernel.
  (* [meets c_abi], or [meets_on] an Arm target. *)
  Context {holds : contract -> option program -> Prop} {Hholds : passes_to_callers holds}.
  Variable kernel : option program.
  Hypothesis Hkernel : holds x25519_kernel kernel.

  Theorem x25519 : holds rung_x25519 (linked (above_x25519 LibX25519.source "rung_x25519") kernel).
  Proof.
    by_plan Hkernel (plain_plan 32 None 0 (minus_from 0 (output_equals 32 0))); [exact I |].
    intros ins seen shared Hafter. unfold X25519.x25519_dh. change (X25519.x25519 _ _) with shared. clearbody shared.
    cbn [plain_plan status_term output_factor minus_from term_value operate].
    rewrite (output_equals_value seen _ (sees_shared _ _ _ _ Hafter)) by (lia || apply Hafter).
    change (decode (encode 32 0)) with 0. destruct (Z.eqb_spec (decode shared) 0) as [-> |]; auto.
  Qed.
End AnyKernel.
