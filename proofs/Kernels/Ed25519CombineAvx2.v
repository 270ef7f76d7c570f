(** The AVX2 kernel for the double-scalar multiplication, as linked into the library, is correct,
    memory-safe and constant-time, and wipes what it used. *)
From Rung.Algorithms Require Import CombineRoute.
From Rung.Hints Require Import CombineStops.
From Rung.Machine Require Import X86.Load.
From Rung.Objects Require Ed25519CombineAvx2.

Notation kernel := (load Ed25519CombineAvx2.object).

Definition placed : placement.
Proof.
  hints_from (find_placement sysv ed25519_combine_kernel kernel 5 combine_itinerary [[]]
    (sketches_in_lanes (from_assembly Ed25519CombineAvx2.landmarks))).
Defined.

Theorem verified : implements sysv ed25519_combine_kernel kernel.
Proof.
  apply (route_implements _ _ _ _ _ _ _ combine_itinerary by_polynomials [positions radix_32] placed
    by_polynomials_sound);
    [reflexivity | intros [|] ins Hlength _; [now left | discriminate Hlength] | exact combine_achieved | run_checker].
Qed.
