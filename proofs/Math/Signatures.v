(** Every signature that [sign] makes is accepted by ZIP-215's rule. The strict rule accepts it unless
    its nonce is 0, which is the one case in which the commitment has small order. *)
From Coq Require Import Lia Znumtheory.
From Rung.Algorithms Require Import Digits.
From Rung.Math Require Import SmallOrder BaseOrder.
From Rung.Spec Require Import Sha512 Ed25519.

Definition nonce (dom seed message : bytes) : Z := hash_to_scalar (dom ++ skipn 32 (sha512 seed) ++ message).

(** * Scalars *)

Lemma scalar_range n : 0 <= n mod L < L.
Proof. now apply Z.mod_pos_bound. Qed.

Lemma multiply_reduced n q : on_curve q = true -> 0 <= n < L -> multiply n q = times n q.
Proof. intros Hq Hn. apply (multiply_times n q Hq). unfold L in Hn. lia. Qed.

Lemma secret_scalar_shape seed : exists m, secret_scalar seed = 8 * m /\ 2^251 <= m < 2^252.
Proof.
  unfold secret_scalar. generalize (decode (firstn 32 (sha512 seed))). intros n.
  exists (2^251 + n mod 2^254 / 8). cbv zeta. Z.div_mod_to_equations. lia.
Qed.

Lemma public_key_is seed : public_key seed = encode_point (times (secret_scalar seed) BASE).
Proof.
  unfold public_key. destruct (secret_scalar_shape seed) as (m & -> & Hm).
  rewrite (multiply_times _ _ base_on_curve) by lia. reflexivity.
Qed.

(** * Small order *)

Lemma divides_eight_times n : (L | 8 * n) <-> (L | n).
Proof.
  split; [| apply Z.divide_mul_r]. intros Hn. apply (Z.gauss L 8 n Hn). vm_compute. reflexivity.
Qed.

Lemma small_multiple n : has_small_order (times n BASE) = true <-> (L | n).
Proof.
  rewrite (small_order_by_times _ (times_on_curve n _ base_on_curve)), <- (times_mul 8 n _ base_on_curve), base_order.
  apply divides_eight_times.
Qed.

Lemma small_reduced_multiple n : 0 <= n < L -> has_small_order (times n BASE) = (n =? 0).
Proof.
  intros Hn. apply eq_true_iff_eq. rewrite small_multiple, Z.eqb_eq, <- Z.mod_divide, (Z.mod_small n L Hn) by easy.
  reflexivity.
Qed.

Lemma secret_multiple_is_large seed : has_small_order (times (secret_scalar seed) BASE) = false.
Proof.
  destruct (secret_scalar_shape seed) as (m & -> & Hm). apply not_true_iff_false.
  rewrite small_multiple, divides_eight_times. intros Hle%Z.divide_pos_le; unfold L in *; lia.
Qed.

Lemma encoding_is_sound q : is_sound (encode_point q) q = negb (has_small_order q).
Proof. unfold is_sound. rewrite Z.eqb_refl. apply andb_true_l. Qed.

Theorem public_key_is_sound seed :
  exists a, decode_point (public_key seed) = Some a /\ is_sound (public_key seed) a = true.
Proof.
  exists (times (secret_scalar seed) BASE). rewrite public_key_is, encoding_is_sound, secret_multiple_is_large.
  split; [apply decode_encode_point, times_on_curve, base_on_curve | reflexivity].
Qed.

(** * Verification *)

Lemma split_encoding count : forall n rest,
  firstn count (encode count n ++ rest) = encode count n /\ skipn count (encode count n ++ rest) = rest.
Proof.
  induction count as [| count IH]; intros n rest; [easy |]. cbn [encode app firstn skipn].
  now destruct (IH (n / 256) rest) as [-> ->].
Qed.

Lemma split_signature q s : 0 <= s < L -> let signature := encode_point q ++ encode 32 s in
  firstn 32 signature = encode_point q /\ decode (skipn 32 signature) = s.
Proof.
  destruct q as [x y]. intros Hs. unfold encode_point. cbv zeta.
  destruct (split_encoding 32 (y + 2^255 * (x mod 2)) (encode 32 s)) as [-> ->]. split; [reflexivity |].
  rewrite decode_encode. apply Z.mod_small. change (256 ^ Z.of_nat 32) with (2^256). unfold L in Hs. lia.
Qed.

Lemma verification_equation a r k : 0 <= k < L ->
  add (multiply ((r + k * a) mod L) BASE) (negate (add (multiply k (times a BASE)) (times r BASE))) = NEUTRAL.
Proof.
  intros Hk. pose proof base_on_curve as Hbase.
  rewrite (multiply_reduced _ _ Hbase (scalar_range _)), (multiply_reduced k _ (times_on_curve a _ Hbase) Hk).
  rewrite times_mod_L, <- (times_mul k a _ Hbase), <- (times_add _ _ _ Hbase), (Z.add_comm r).
  apply add_negate_r, times_on_curve, Hbase.
Qed.

Lemma hash_range data : 0 <= hash_to_scalar data < L.
Proof. unfold hash_to_scalar. apply scalar_range. Qed.

Lemma verify_honest strict dom message a r : 0 <= r < L -> has_small_order (times a BASE) = false ->
  let key := encode_point (times a BASE) in let commitment := encode_point (times r BASE) in
  let k := hash_to_scalar (dom ++ commitment ++ key ++ message) in
  verify strict dom key message (commitment ++ encode 32 ((r + k * a) mod L)) = negb (strict && (r =? 0)).
Proof.
  intros Hr Ha key commitment k. unfold verify.
  destruct (split_signature (times r BASE) _ (scalar_range (r + k * a))) as [Hfirst Hsecond].
  fold commitment in Hfirst, Hsecond. rewrite Hfirst, Hsecond. cbv zeta. fold k.
  pose proof (hash_range _ : 0 <= k < L) as Hk. clear Hfirst Hsecond. clearbody k. unfold key, commitment.
  rewrite (decode_encode_point _ (times_on_curve a _ base_on_curve)).
  rewrite (decode_encode_point _ (times_on_curve r _ base_on_curve)).
  rewrite (verification_equation a r k Hk), (proj2 (Z.ltb_lt _ L) (proj2 (scalar_range _))).
  rewrite (proj2 (small_order_by_times _ neutral_on_curve) (times_neutral 8)).
  rewrite (encoding_is_sound (times a BASE)), Ha, (encoding_is_sound (times r BASE)), (small_reduced_multiple r Hr).
  destruct strict, (r =? 0); reflexivity.
Qed.

Theorem verify_signed strict dom seed message :
  verify strict dom (public_key seed) message (sign dom seed message) = negb (strict && (nonce dom seed message =? 0)).
Proof.
  unfold sign. fold (nonce dom seed message). rewrite public_key_is.
  assert (Hr : 0 <= nonce dom seed message < L) by (unfold nonce; apply hash_range).
  revert Hr. generalize (nonce dom seed message), (secret_scalar seed), (secret_multiple_is_large seed).
  intros r a Ha Hr. cbv zeta. rewrite (multiply_reduced r _ base_on_curve Hr).
  exact (verify_honest strict dom message a r Hr Ha).
Qed.

Theorem commitment_of_signed dom seed message : exists r,
  decode_point (firstn 32 (sign dom seed message)) = Some r /\ has_small_order r = (nonce dom seed message =? 0).
Proof.
  assert (Hr : 0 <= nonce dom seed message < L) by (unfold nonce; apply hash_range).
  unfold sign. fold (nonce dom seed message). revert Hr.
  generalize (nonce dom seed message), (secret_scalar seed), (public_key seed). intros r a key Hr. cbv zeta.
  rewrite (multiply_reduced r _ base_on_curve Hr). exists (times r BASE).
  rewrite (proj1 (split_signature _ _ (scalar_range _))).
  split; [apply decode_encode_point, times_on_curve, base_on_curve | exact (small_reduced_multiple r Hr)].
Qed.
