(** Trusted. What the kernel under rung_x25519_batch promises. *)
From Rung.Spec Require X25519.
From Rung.Machine Require Export EdwardsContracts.

(** The i-th of the 32-byte strings that lie one after another in [data]. *)
Definition item (i : nat) (data : bytes) : bytes := firstn 32 (skipn (32 * i) data).

(** X25519 of each of the first [count] scalars with its own point. *)
Definition x25519_each (count : nat) (scalars points : bytes) : bytes :=
  flat_map (fun i => X25519.x25519 (item i scalars) (item i points)) (seq 0 count).

(** (out, scalars, points), with four items in each. *)
Definition x25519_four_kernel : contract :=
  on_buffers 8192 128 [128; 128]%N 0 always_valid (fun _ ins out => out = x25519_each 4 (nth 0 ins []) (nth 1 ins [])).
