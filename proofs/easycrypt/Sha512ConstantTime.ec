(* Any two calls of the SHA-512 kernel leak the same trace, whatever their arguments. *)

require Sha512_avx2_ct.

equiv rung_sha512_avx2_constant_time :
  Sha512_avx2_ct.M.rung_sha512_avx2 ~ Sha512_avx2_ct.M.rung_sha512_avx2 :
  true ==> res{1}.`1 = res{2}.`1.
proof. by proc => /=; inline *; sim. qed.
