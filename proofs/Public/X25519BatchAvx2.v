(** [rung_x25519_batch], on the avx2 back end. *)
From Rung Require Batch.Whole Public.X25519Avx2.

Definition x25519_batch := Whole.singly _ Public.X25519Avx2.kernel.
