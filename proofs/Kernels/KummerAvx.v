(** The AVX kernel for the Kummer ladder, as linked into the library, is correct,
    memory-safe and constant-time, and wipes what it used. *)
From Rung.Hints Require Import Limbs.
From Rung.Ladders Require Import Designs.
From Rung.Machine Require Import X86.Load.
From Rung.Objects Require KummerAvx.

Definition limbs : limb_positions := [0; 26; 51; 77; 102]%N.
Definition words : limb_positions := [0; 64]%N.

(** The kernel's addition gives the negative of each coordinate. *)
Definition design := kummer_design (1, -1) [limbs; words].

(** Each point is kept as (-x : y : z : t). A limb includes the carry of a product by the table. *)
Definition format : limb_format := {|
  limb_places := limbs;
  limb_range _ width := (0, pow2 width + 7 * 2^25 + 2^9);
  coordinate_sign c := if (c mod 4 =? 0)%nat then -1 else 1
|}.

Definition loop_hints : hints.
Proof. hints_from (find_aligned_limb_hints 4 sysv kummer_kernel (load KummerAvx.object) [0] design format). Defined.

Theorem verified : implements sysv kummer_kernel (load KummerAvx.object).
Proof.
  apply (ladder_implements sysv _ _ _ _ kummer_cases design loop_hints); [reflexivity | apply kummer_designed |].
  run_checker.
Qed.
