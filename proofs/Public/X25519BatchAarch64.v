(** [rung_x25519_batch], on the neon back end of AArch64. *)
From Rung Require Batch.Whole Public.X25519Aarch64.

Definition x25519_batch := Whole.singly_on_arm _ _ Public.X25519Aarch64.kernel.
