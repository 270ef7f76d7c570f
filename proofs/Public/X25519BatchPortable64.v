(** [rung_x25519_batch], on the portable64 back end. *)
From Rung Require Batch.Whole Kernels.X25519Portable64.

Definition x25519_batch := Whole.singly _ X25519Portable64.verified.
