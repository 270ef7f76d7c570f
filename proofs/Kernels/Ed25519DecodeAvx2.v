(** The AVX2 kernel for decompression, as its object file stands, is correct, memory-safe,
    constant-time and wiped. *)
From Rung.Algorithms Require Import DecodeRoute.
From Rung.Hints Require Import DecodeStops.
From Rung.Machine Require Import X86.Load.
From Rung.Objects Require Ed25519DecodeAvx2.

Notation kernel := (load Ed25519DecodeAvx2.object).
Notation plan := (decode_itinerary by_schedule).

Definition placed : placement.
Proof.
  hints_from (find_placement sysv ed25519_decode_kernel kernel 5 plan [[]]
    (sketches_in_words (from_assembly Ed25519DecodeAvx2.landmarks))).
Defined.

Theorem verified : implements sysv ed25519_decode_kernel kernel.
Proof.
  apply (route_implements _ _ _ _ _ _ _ plan by_polynomials [positions four_words] placed by_polynomials_sound);
    [reflexivity | now apply no_flags | apply decode_achieved | run_checker].
Qed.
