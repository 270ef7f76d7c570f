(** The AVX2 kernel for (wide + a b) mod L, as its object file stands, is correct, memory-safe,
    constant-time and wiped. *)
From Rung.Hints Require Import ScalarStops.
From Rung.Machine Require Import X86.Load.
From Rung.Objects Require Ed25519ScalarAvx2.

Notation kernel := (load Ed25519ScalarAvx2.object).

Definition placed : placement.
Proof.
  hints_from (find_placement sysv ed25519_scalar_kernel kernel 5 scalar_itinerary [[]]
    (folded_in_words (from_assembly Ed25519ScalarAvx2.landmarks))).
Defined.

Theorem verified : implements sysv ed25519_scalar_kernel kernel.
Proof.
  apply (route_implements _ _ _ _ _ _ _ scalar_itinerary by_polynomials [] placed by_polynomials_sound);
    [reflexivity | now apply no_flags | exact scalar_achieved | run_checker].
Qed.
