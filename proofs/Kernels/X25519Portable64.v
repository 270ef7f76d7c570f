(** The portable64 kernel for X25519, as its C text stands, is correct, memory-safe and
    constant-time. *)
From Rung.Hints Require Import DivisionStops Arrays.
From Rung.Machine Require Import C.Load.
From Rung.Objects Require X25519Portable64.

Definition limbs : limb_positions := [0; 51; 102; 153; 204]%N.

Definition design := x25519_design (1, 1) [limbs].

Notation name := "rung_x25519_portable64"%string.
Notation kernel := (translate X25519Portable64.source name).

Definition loop_hints : hints.
Proof. hints_from (find_array_hints c_abi x25519_kernel kernel [] design). Defined.

Definition stops : list (label * stop).
Proof.
  hints_from (find_division c_abi kernel design loop_hints 1 20
    (division_in_c radix_64 X25519Portable64.source name "x25519_64_")).
Defined.

Theorem verified : meets c_abi x25519_kernel kernel.
Proof.
  apply (division_meets c_abi [limbs] loop_hints 1 20 stops); [reflexivity .. |].
  run_checker.
Qed.
