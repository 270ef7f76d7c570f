(** The portable64 kernel that encodes a point, as its C text stands, is correct, memory-safe and
    constant-time. *)
From Rung.Hints Require Import EncodeStops.
From Rung.Machine Require Import C.Load.
From Rung.Objects Require Ed25519EncodePortable64.

Notation name := "rung_ed25519_encode_portable64"%string.
Notation kernel := (translate Ed25519EncodePortable64.source name).

Definition plan : itinerary := encode_itinerary 1 20.

Definition placed : placement.
Proof.
  hints_from (find_placement c_abi ed25519_encode_kernel kernel 0 plan [[0]; [1]]
    (encode_in_c radix_64 Ed25519EncodePortable64.source name "ed25519_encode_64_")).
Defined.

Theorem verified : meets c_abi ed25519_encode_kernel kernel.
Proof.
  apply (route_meets c_abi _ _ _ _ _ _ plan by_polynomials [positions radix_64] placed by_polynomials_sound).
  - reflexivity.
  - now apply both_flags.
  - intros flags. now apply encode_achieves.
  - run_checker.
Qed.
