(** Strings of bytes, and the assertion that memory has one. *)
From Rung.Machine Require Export C.Streams.
From Rung.Source Require Export Steps.

(** * Encodings *)

Lemma encode_length n : forall x, List.length (encode n x) = n.
Proof. induction n as [| n IH]; intros x; cbn [encode List.length]; congruence. Qed.

Lemma decode_encode n : forall x, decode (encode n x) = x mod 256 ^ Z.of_nat n.
Proof.
  induction n as [| n IH]; intros x; [now rewrite Z.mod_1_r |]. cbn [encode decode].
  rewrite IH, Nat2Z.inj_succ, Z.pow_succ_r, Z.rem_mul_r; try easy; [apply Z.pow_pos_nonneg; [easy |] |];
    apply Nat2Z.is_nonneg.
Qed.

Lemma encode_app a b : forall x, encode (a + b) x = encode a x ++ encode b (x / 256 ^ Z.of_nat a).
Proof.
  induction a as [| a IH]; intros x; [now rewrite Z.div_1_r |]. cbn [Nat.add encode app].
  rewrite IH, Nat2Z.inj_succ, Z.pow_succ_r, Z.div_div; try easy; [apply Z.pow_pos_nonneg; [easy |] |];
    apply Nat2Z.is_nonneg.
Qed.

Lemma nth_encode n i x : (i < n)%nat -> nth i (encode n x) 0 = (x / 2 ^ (8 * Z.of_nat i)) mod 256.
Proof.
  intros Hi. replace n with (i + S (n - i - 1))%nat by lia. rewrite Z.pow_mul_r by lia.
  rewrite encode_app, app_nth2, encode_length, Nat.sub_diag; [reflexivity | rewrite encode_length; apply le_n].
Qed.

Lemma encode_decode data : Forall (fun b => 0 <= b < 256) data -> encode (List.length data) (decode data) = data.
Proof.
  induction 1 as [| b data Hb _ IH]; [easy |]. cbn [List.length encode decode].
  rewrite (Z.mul_comm 256), Z_mod_plus_full, Z_div_plus_full, Z.mod_small, Z.div_small by easy. now f_equal.
Qed.

Lemma encode_bytes n : forall x, Forall (fun b => 0 <= b < 256) (encode n x).
Proof. induction n as [| n IH]; intros x; constructor; [now apply Z.mod_pos_bound | apply IH]. Qed.

Lemma encode_mod n x : encode n (x mod 256 ^ Z.of_nat n) = encode n x.
Proof. rewrite <- decode_encode. rewrite <- (encode_length n x) at 1. apply encode_decode, encode_bytes. Qed.

Lemma decode_32 x : 0 <= x < 2 ^ 256 -> decode (encode 32 x) = x.
Proof. rewrite decode_encode. apply Z.mod_small. Qed.

Lemma decode_zeroed n : decode (zeroed n) = 0.
Proof. unfold zeroed. induction (Z.to_nat n) as [| k IH]; cbn [repeat decode]; now rewrite ?IH. Qed.

Lemma length_of_app a b : length_of (a ++ b) = length_of a + length_of b.
Proof. unfold length_of. now rewrite app_length, Nat2Z.inj_add. Qed.

(** * Slices *)

Lemma length_of_slice m p n : 0 <= n -> length_of (slice m p n) = n.
Proof. unfold length_of. rewrite slice_length. apply Z2Nat.id. Qed.

Lemma member_slice m p n first k : 0 <= first /\ 0 <= k /\ first + k <= n ->
  member first k (slice m p n) = slice m (p + first) k.
Proof. intros Hrange. unfold member. now rewrite slice_rest, slice_first by lia. Qed.

Lemma slice_byte m p : slice m p 1 = [byte_at m p].
Proof. apply slice_is; [reflexivity |]. intros i Hi. replace i with 0 by lia. now rewrite Z.add_0_r. Qed.

Lemma slice_bytes m p n : Forall (fun b => 0 <= b < 256) (slice m p n).
Proof. rewrite <- contents_slice. apply read_bytes. Qed.

Lemma encode_little m p n : encode (Z.to_nat n) (little m p n) = slice m p n.
Proof. rewrite <- (slice_length m p). apply encode_decode, slice_bytes. Qed.

(** * The assertion *)

Definition has (p n : Z) (data : bytes) (m : state) : Prop := slice m p n = data.

#[export] Instance has_about p n data : about (has p n data) p n := slice_about (fun found => found = data) p n.
#[export] Typeclasses Opaque has.

Lemma has_here m p n : has p n (slice m p n) m.
Proof. reflexivity. Qed.

Lemma has_nothing p m : has p 0 [] m.
Proof. now apply slice_is; [| lia]. Qed.

Lemma has_at {q k data m} p n : has q k data m -> p = q /\ n = k -> has p n data m.
Proof. now intros Hdata [-> ->]. Qed.

Lemma byte_is_at {q v m} p : byte_is q v m -> p = q -> byte_is p v m.
Proof. now intros Hbyte ->. Qed.

Lemma has_length {p n data m} : has p n data m -> 0 <= n -> length_of data = n.
Proof. intros <-. apply length_of_slice. Qed.

Lemma has_join {p n a q k b m} total : has p n a m -> has q k b m -> q = p + n /\ total = n + k /\ 0 <= n /\ 0 <= k ->
  has p total (a ++ b) m.
Proof. intros <- <- (-> & -> & Hn & Hk). unfold has. now rewrite (slice_split _ _ _ n), Z.add_simpl_l by lia. Qed.

Lemma has_member {p n data m} first k : has p n data m -> 0 <= first /\ 0 <= k /\ first + k <= n ->
  has (p + first) k (member first k data) m.
Proof. intros <- Hrange. symmetry. now apply member_slice. Qed.

Lemma has_split {p n a b m} k : has p n (a ++ b) m -> length_of a = k -> k <= n ->
  has p k a m /\ has (p + k) (n - k) b m.
Proof.
  unfold has, length_of. intros Hboth <- Hk. rewrite <- (slice_first m p n), <- slice_rest, Hboth, Nat2Z.id by lia.
  now rewrite firstn_app, skipn_app, Nat.sub_diag, firstn_all, skipn_all, app_nil_r.
Qed.

Lemma has_halves {p data m} : has p 64 data m -> has p 32 (firstn 32 data) m /\ has (p + 32) 32 (skipn 32 data) m.
Proof. intros <-. split; symmetry; [now apply (slice_first m p 64 32) | now apply (slice_rest m p 64 32)]. Qed.

Lemma has_byte {p v m} : byte_at m p = v -> has p 1 [v] m.
Proof. intros <-. apply slice_byte. Qed.

Lemma has_same_value {p q n a b m m'} : has p n a m -> has q n b m' -> decode a = decode b -> a = b.
Proof. intros <- <- Hsame. rewrite <- (encode_little m), <- (encode_little m'). unfold little. now rewrite Hsame. Qed.

(** * Zeros *)

Lemma has_zeros p n m : has p n (zeroed n) m <-> bytes_are p n (fun _ => 0) m.
Proof.
  split; [| apply zeros_slice]. intros Hzero i Hi. rewrite <- (slice_nth _ _ n), Hzero by exact Hi. apply nth_repeat.
Qed.

Lemma zero_filled p n m : (forall i, 0 <= i < n -> byte_at m (p + i) = nth (Z.to_nat i) [0] 0 mod 256) ->
  has p n (zeroed n) m.
Proof. intros Hfilled. apply has_zeros. intros i ->%Hfilled. now destruct (Z.to_nat i) as [| [|]]. Qed.

Lemma some_zeros {p n m} q k : has p n (zeroed n) m -> p <= q /\ q + k <= p + n -> has q k (zeroed k) m.
Proof. rewrite !has_zeros. apply zeros_part. Qed.

(** A flag is a byte [Z.b2z b]. *)
Lemma lowered_flag {p n m} q : has p n (zeroed n) m -> p <= q < p + n -> byte_is q (Z.b2z false) m.
Proof. intros Hzero%has_zeros Hq. replace q with (p + (q - p)) by lia. apply Hzero. lia. Qed.
