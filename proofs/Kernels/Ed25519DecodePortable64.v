(** The portable64 kernel for decompression, as its C text stands, is correct, memory-safe and
    constant-time. *)
From Rung.Algorithms Require Import DecodeRoute.
From Rung.Hints Require Import DecodeStops.
From Rung.Machine Require Import C.Load.
From Rung.Objects Require Ed25519DecodePortable64.

Notation name := "rung_ed25519_decode_portable64"%string.
Notation kernel := (translate Ed25519DecodePortable64.source name).
Notation plan := (decode_itinerary by_indices).

Definition placed : placement.
Proof.
  hints_from (find_placement c_abi ed25519_decode_kernel kernel 0 plan [[]]
    (sketches_in_limbs radix_64 Ed25519DecodePortable64.source name "ed25519_decode_64_")).
Defined.

Theorem verified : meets c_abi ed25519_decode_kernel kernel.
Proof.
  apply (route_meets _ _ _ _ _ _ _ plan by_polynomials [positions radix_64] placed by_polynomials_sound);
    [reflexivity | now apply no_flags | apply decode_achieved | run_checker].
Qed.
