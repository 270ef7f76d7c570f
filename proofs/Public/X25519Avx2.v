(** [rung_x25519], on the avx2 back end: the theorem of X25519.v,
    applied to that of the kernel. *)
From Rung Require Public.X25519 Kernels.X25519Avx2.
From Rung.Public Require Import FromC.

Definition kernel := from_c _ _ _ _ _ Kernels.X25519Avx2.verified.

Definition x25519 := Public.X25519.x25519 _ kernel.
