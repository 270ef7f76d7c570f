(** [rung_x25519_batch], on the avx2 back end. *)
From Rung Require Batch.Whole Kernels.X25519FourAvx2 Public.X25519Avx2.
From Rung.Public Require Import BuffersFromC.

Definition four_kernel := buffers_from_c _ _ _ _ _ _ _ X25519FourAvx2.verified.

Definition x25519_batch := Whole.by_fours _ _ Public.X25519Avx2.kernel four_kernel.
