(** [rung_x25519], on the avx back end: the theorem of X25519.v,
    applied to that of the kernel. *)
From Rung Require Public.X25519 Kernels.X25519Avx.
From Rung.Public Require Import FromC.

Definition kernel := from_c _ _ _ _ _ Kernels.X25519Avx.verified.

Definition x25519 := Public.X25519.x25519 _ kernel.
