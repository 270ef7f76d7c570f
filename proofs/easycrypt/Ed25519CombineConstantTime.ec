(* Any two calls of the double-scalar multiplication leak the same trace, whatever their arguments. *)

require Ed25519_combine_avx2_ct.

equiv rung_ed25519_combine_avx2_constant_time :
  Ed25519_combine_avx2_ct.M.rung_ed25519_combine_avx2 ~ Ed25519_combine_avx2_ct.M.rung_ed25519_combine_avx2 :
  true ==> res{1}.`1 = res{2}.`1.
proof. by proc => /=; inline *; sim. qed.
