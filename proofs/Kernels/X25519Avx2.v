(** The AVX2 kernel for X25519, as linked into the library, is correct, memory-safe and
    constant-time, and wipes what it used. *)
From Rung.Hints Require Import DivisionStops Invariant.
From Rung.Machine Require Import X86.Load.
From Rung.Objects Require X25519Avx2.

Definition limbs : limb_positions := [0; 26; 51; 77; 102; 128; 153; 179; 204; 230]%N.
Definition words : limb_positions := [0; 64; 128; 192]%N.

Definition design := x25519_design (1, 1) [limbs; words].

(** The four 64-bit lanes hold (x2 - SKEW, z2 + SKEW, x3 - SKEW, z3 + SKEW). Limbs 2 and 7 end
    the carry chains; the others have stale carries above them, which their consumers mask. *)
Definition SKEW := 9 + 2048 * (2^51 + 2^179).

Definition lanes : sketch := {|
  stack_alignment_bits := 5;
  positions := limbs;
  lane c k := (64 * N.of_nat c, if (k mod 5 =? 2)%nat then 64 else if Nat.even k then 26 else 25)%N;
  signed_limbs := false;
  sign _ := 1;
  skew c := if Nat.even c then SKEW else - SKEW;
  telltale := 2
|}.

Definition loop_hints : hints.
Proof. hints_from (find_hints sysv x25519_kernel (load X25519Avx2.object) [] design lanes). Defined.

Definition stops : list (label * stop).
Proof.
  hints_from (find_division sysv (load X25519Avx2.object) design loop_hints 10 2
    (division_in_jasmin (from_assembly X25519Avx2.landmarks))).
Defined.

Theorem verified : implements sysv x25519_kernel (load X25519Avx2.object).
Proof.
  apply (division_implements sysv [limbs; words] loop_hints 10 2 stops); [reflexivity .. |].
  run_checker.
Qed.
