(** [rung_x25519_batch], on the avx back end. *)
From Rung Require Batch.Whole Public.X25519Avx.

Definition x25519_batch := Whole.singly _ Public.X25519Avx.kernel.
