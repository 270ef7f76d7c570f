(** [rung_x25519_base], on the avx2 back end. *)
From Rung.Kernels Require Ed25519BaseAvx2 Ed25519EncodeAvx2.
From Rung.Signatures Require X25519Base.
From Rung.Public Require Import BuffersFromC.

Definition base_kernel := buffers_from_c _ _ _ _ _ _ _ Ed25519BaseAvx2.verified.
Definition encode_kernel := buffers_from_c _ _ _ _ _ _ _ Ed25519EncodeAvx2.verified.

Definition x25519_base := X25519Base.x25519_base _ _ base_kernel encode_kernel.
