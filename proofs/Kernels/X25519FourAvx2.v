(** The AVX2 kernel for four X25519 at once, as linked into the library, is correct, memory-safe and
    constant-time, and wipes what it used. *)
From Rung.Algorithms Require Import FourRoute.
From Rung.Hints Require Import FourStops.
From Rung.Machine Require Import X86.Load.
From Rung.Objects Require X25519FourAvx2.

Definition plan : itinerary := four_itinerary 10 2.

Definition placed : placement :=
  four_placement sysv (load X25519FourAvx2.object) plan (from_assembly X25519FourAvx2.landmarks).

(** Each leg has one layer of products, so the checker needs no layout to recognise operands by. *)
Theorem verified : implements sysv x25519_four_kernel (load X25519FourAvx2.object).
Proof.
  apply (route_implements sysv _ _ _ _ _ _ plan by_polynomials [] placed by_polynomials_sound).
  - reflexivity.
  - now apply no_flags.
  - intros flags. now apply four_achieves.
  - run_checker.
Qed.
