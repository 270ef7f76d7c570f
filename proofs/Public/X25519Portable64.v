(** [rung_x25519], on the portable64 back end: the theorem of X25519.v,
    applied to that of the kernel. *)
From Rung Require Public.X25519 Kernels.X25519Portable64.

Definition x25519 := Public.X25519.x25519 _ Kernels.X25519Portable64.verified.
