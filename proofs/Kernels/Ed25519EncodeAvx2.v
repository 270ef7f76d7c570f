(** The AVX2 kernel that encodes a point, as linked into the library, is correct, memory-safe and
    constant-time, and wipes what it used. *)
From Rung.Hints Require Import EncodeStops.
From Rung.Machine Require Import X86.Load.
From Rung.Objects Require Ed25519EncodeAvx2.

Definition plan : itinerary := encode_itinerary 10 2.

Definition placed : placement.
Proof.
  hints_from (find_placement sysv ed25519_encode_kernel (load Ed25519EncodeAvx2.object) 5 plan [[0]; [1]]
    (encode_in_jasmin (from_assembly Ed25519EncodeAvx2.landmarks))).
Defined.

Theorem verified : implements sysv ed25519_encode_kernel (load Ed25519EncodeAvx2.object).
Proof.
  apply (route_implements sysv _ _ _ _ _ _ plan by_polynomials [positions four_words] placed by_polynomials_sound).
  - reflexivity.
  - now apply both_flags.
  - intros flags. now apply encode_achieves.
  - run_checker.
Qed.
