(** [rung_x25519_batch], on the portable32 back end. *)
From Rung Require Batch.Whole Kernels.X25519Portable32.

Definition x25519_batch := Whole.singly _ X25519Portable32.verified.
