(** The public Kummer functions, on the avx back end: the theorems of Kummer.v,
    applied to that of the kernel. *)
From Rung Require Public.Kummer Kernels.KummerAvx.
From Rung.Public Require Import FromC.

Definition kernel := from_c _ _ _ _ _ Kernels.KummerAvx.verified.

Definition kummer_scalarmult := Public.Kummer.scalarmult _ kernel.
Definition kummer_scalarmult_base := Public.Kummer.scalarmult_base _ kernel.
Definition kummer_public_key := Public.Kummer.public_key _ kernel.
Definition kummer_dh := Public.Kummer.dh _ kernel.
