(* Any two calls of an exported function leak the same trace, whatever their arguments. The trace
   is the first result in jasmin2ec's CT model: every branch condition, loop bound and index. *)

require Kummer_avx_ct.
require Kummer_avx2_ct X25519_avx2_ct X25519_four_avx2_ct.
require X25519_avx_ct.

equiv rung_kummer_avx2_constant_time :
  Kummer_avx2_ct.M.rung_kummer_avx2 ~ Kummer_avx2_ct.M.rung_kummer_avx2 :
  true ==> res{1}.`1 = res{2}.`1.
proof. by proc => /=; inline *; sim. qed.

equiv rung_kummer_avx_constant_time :
  Kummer_avx_ct.M.rung_kummer_avx ~ Kummer_avx_ct.M.rung_kummer_avx :
  true ==> res{1}.`1 = res{2}.`1.
proof. by proc => /=; inline *; sim. qed.

equiv rung_x25519_avx2_constant_time :
  X25519_avx2_ct.M.rung_x25519_avx2 ~ X25519_avx2_ct.M.rung_x25519_avx2 :
  true ==> res{1}.`1 = res{2}.`1.
proof. by proc => /=; inline *; sim. qed.

equiv rung_x25519_avx_constant_time :
  X25519_avx_ct.M.rung_x25519_avx ~ X25519_avx_ct.M.rung_x25519_avx :
  true ==> res{1}.`1 = res{2}.`1.
proof. by proc => /=; inline *; sim. qed.

equiv rung_x25519_four_avx2_constant_time :
  X25519_four_avx2_ct.M.rung_x25519_four_avx2 ~ X25519_four_avx2_ct.M.rung_x25519_four_avx2 :
  true ==> res{1}.`1 = res{2}.`1.
proof. by proc => /=; inline *; sim. qed.
