(** [rung_x25519_base], on the portable32 back end, whose kernels ARMv7 uses too. *)
From Rung.Kernels Require Ed25519BasePortable32 Ed25519EncodePortable32.
From Rung.Signatures Require X25519Base.

Definition base_kernel := Ed25519BasePortable32.verified.
Definition encode_kernel := Ed25519EncodePortable32.verified.

Definition x25519_base := X25519Base.x25519_base _ _ base_kernel encode_kernel.
