(** The functions of lib/sha512.c and lib/ed25519.c, on the portable64 back end, whose kernels AArch64 uses too. *)
From Rung.Kernels Require
  Sha512Portable64 Ed25519ScalarPortable64 Ed25519DecodePortable64
  Ed25519BasePortable64 Ed25519CombinePortable64 Ed25519EncodePortable64.
From Rung.Signatures Require Sha512 Sign Verify Verifier Signer.
From Rung.Public Require Wipe.

Definition compress_kernel := Sha512Portable64.verified.
Definition scalar_kernel := Ed25519ScalarPortable64.verified.
Definition decode_kernel := Ed25519DecodePortable64.verified.
Definition base_kernel := Ed25519BasePortable64.verified.
Definition combine_kernel := Ed25519CombinePortable64.verified.
Definition encode_kernel := Ed25519EncodePortable64.verified.

Definition sha512 := Signatures.Sha512.sha512 _ _ compress_kernel Wipe.verified.
Definition sha512_init := Signatures.Sha512.sha512_init _ _ compress_kernel Wipe.verified.
Definition sha512_update := Signatures.Sha512.sha512_update _ _ compress_kernel Wipe.verified.
Definition sha512_final := Signatures.Sha512.sha512_final _ _ compress_kernel Wipe.verified.

Definition callees :=
  Shared.ed25519_suitable compress_kernel scalar_kernel decode_kernel base_kernel combine_kernel
    encode_kernel Wipe.verified.

Definition ed25519_expand := Sign.ed25519_expand _ callees.
Definition ed25519_sign := Sign.ed25519_sign _ callees.
Definition ed25519ctx_sign := Sign.ed25519ctx_sign _ callees.
Definition ed25519ph_sign := Sign.ed25519ph_sign _ callees.
Definition ed25519_verify := Verify.ed25519_verify _ callees.
Definition ed25519_verify_zip215 := Verify.ed25519_verify_zip215 _ callees.
Definition ed25519ctx_verify := Verify.ed25519ctx_verify _ callees.
Definition ed25519ctx_verify_zip215 := Verify.ed25519ctx_verify_zip215 _ callees.
Definition ed25519ph_verify := Verify.ed25519ph_verify _ callees.
Definition ed25519ph_verify_zip215 := Verify.ed25519ph_verify_zip215 _ callees.
Definition ed25519_verifier_init := Verifier.ed25519_verifier_init _ callees.
Definition ed25519_verifier_update := Verifier.ed25519_verifier_update _ callees.
Definition ed25519_verifier_final := Verifier.ed25519_verifier_final _ callees.
Definition ed25519_verifier_final_zip215 := Verifier.ed25519_verifier_final_zip215 _ callees.
Definition ed25519_signer_init := Signer.ed25519_signer_init _ callees.
Definition ed25519_signer_update := Signer.ed25519_signer_update _ callees.
Definition ed25519_signer_rewind := Signer.ed25519_signer_rewind _ callees.
Definition ed25519_signer_final := Signer.ed25519_signer_final _ callees.
