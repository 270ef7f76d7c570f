(* Any two calls of a kernel of SHA-512 or Ed25519 leak the same trace, whatever their arguments. *)

require Sha512_avx2_ct Ed25519_scalar_avx2_ct Ed25519_decode_avx2_ct.
require Ed25519_base_avx2_ct Ed25519_combine_avx2_ct Ed25519_encode_avx2_ct.

equiv rung_sha512_avx2_constant_time :
  Sha512_avx2_ct.M.rung_sha512_avx2 ~ Sha512_avx2_ct.M.rung_sha512_avx2 :
  true ==> res{1}.`1 = res{2}.`1.
proof. by proc => /=; inline *; sim. qed.

equiv rung_ed25519_scalar_avx2_constant_time :
  Ed25519_scalar_avx2_ct.M.rung_ed25519_scalar_avx2 ~
  Ed25519_scalar_avx2_ct.M.rung_ed25519_scalar_avx2 :
  true ==> res{1}.`1 = res{2}.`1.
proof. by proc => /=; inline *; sim. qed.

equiv rung_ed25519_decode_avx2_constant_time :
  Ed25519_decode_avx2_ct.M.rung_ed25519_decode_avx2 ~
  Ed25519_decode_avx2_ct.M.rung_ed25519_decode_avx2 :
  true ==> res{1}.`1 = res{2}.`1.
proof. by proc => /=; inline *; sim. qed.

equiv rung_ed25519_base_avx2_constant_time :
  Ed25519_base_avx2_ct.M.rung_ed25519_base_avx2 ~
  Ed25519_base_avx2_ct.M.rung_ed25519_base_avx2 :
  true ==> res{1}.`1 = res{2}.`1.
proof. by proc => /=; inline *; sim. qed.

equiv rung_ed25519_combine_avx2_constant_time :
  Ed25519_combine_avx2_ct.M.rung_ed25519_combine_avx2 ~
  Ed25519_combine_avx2_ct.M.rung_ed25519_combine_avx2 :
  true ==> res{1}.`1 = res{2}.`1.
proof. by proc => /=; inline *; sim. qed.

equiv rung_ed25519_encode_avx2_constant_time :
  Ed25519_encode_avx2_ct.M.rung_ed25519_encode_avx2 ~
  Ed25519_encode_avx2_ct.M.rung_ed25519_encode_avx2 :
  true ==> res{1}.`1 = res{2}.`1.
proof. by proc => /=; inline *; sim. qed.
