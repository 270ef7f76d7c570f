(** The portable32 kernel for (wide + a b) mod L, as its C text stands, is correct, memory-safe and
    constant-time. *)
From Rung.Hints Require Import ScalarStops.
From Rung.Machine Require Import C.Load.
From Rung.Objects Require Ed25519ScalarPortable32.

Notation name := "rung_ed25519_scalar_portable32"%string.
Notation kernel := (translate Ed25519ScalarPortable32.source name).

Definition placed : placement.
Proof.
  hints_from (find_placement c_abi ed25519_scalar_kernel kernel 0 scalar_itinerary [[]]
    (folded_in_limbs Ed25519ScalarPortable32.source name "ed25519_scalar_32_fold_1" 32 28)).
Defined.

Theorem verified : meets c_abi ed25519_scalar_kernel kernel.
Proof.
  apply (route_meets _ _ _ _ _ _ _ scalar_itinerary by_polynomials [] placed by_polynomials_sound);
    [reflexivity | now apply no_flags | exact scalar_achieved | run_checker].
Qed.
