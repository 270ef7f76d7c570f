(** [rung_x25519_base], on the portable64 back end, whose kernels AArch64 uses too. *)
From Rung.Kernels Require Ed25519BasePortable64 Ed25519EncodePortable64.
From Rung.Signatures Require X25519Base.

Definition base_kernel := Ed25519BasePortable64.verified.
Definition encode_kernel := Ed25519EncodePortable64.verified.

Definition x25519_base := X25519Base.x25519_base _ _ base_kernel encode_kernel.
