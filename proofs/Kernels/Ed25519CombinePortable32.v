(** The portable32 kernel for the double-scalar multiplication, as its C text stands, is correct,
    memory-safe and constant-time. *)
From Rung.Algorithms Require Import CombineRoute.
From Rung.Hints Require Import CombineStops.
From Rung.Machine Require Import C.Load.
From Rung.Objects Require Ed25519CombinePortable32.

Notation name := "rung_ed25519_combine_portable32"%string.
Notation kernel := (translate Ed25519CombinePortable32.source name).

Definition placed : placement.
Proof.
  hints_from (find_placement c_abi ed25519_combine_kernel kernel 0 combine_itinerary [[]]
    (sketches_in_limbs radix_32 Ed25519CombinePortable32.source name "ed25519_combine_32_")).
Defined.

Theorem verified : meets c_abi ed25519_combine_kernel kernel.
Proof.
  apply (route_meets _ _ _ _ _ _ _ combine_itinerary by_polynomials [positions radix_32] placed by_polynomials_sound);
    [reflexivity | intros [|] ins Hlength _; [now left | discriminate Hlength] | exact combine_achieved | run_checker].
Qed.
