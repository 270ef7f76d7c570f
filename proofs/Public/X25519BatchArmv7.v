(** [rung_x25519_batch], on the neon back end of ARMv7. *)
From Rung Require Batch.Whole Public.X25519Armv7.

Definition x25519_batch := Whole.singly_on_arm _ _ Public.X25519Armv7.kernel.
