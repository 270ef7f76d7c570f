(** [rung_x25519], on the neon back end of ARMv7: the theorem of X25519.v,
    applied to that of the kernel. *)
From Rung Require Public.X25519 Kernels.X25519Armv7.
From Rung.Public Require Import FromCWithLink.

Definition kernel := x25519_from_c _ _ (or_intror eq_refl) Kernels.X25519Armv7.verified.

Definition x25519 := Public.X25519.x25519 _ kernel.
