(** The buffers at the ends of a route, as the integers that its variables are fields of. *)
From Coq Require Import Lia Nnat.
From Rung.Algorithms Require Import Digits.
From Rung.Routes Require Export Kernel.

Lemma bit_field_value o n data : fields_value (bit_field o n) data = bits o n (decode data).
Proof. cbn [fields_value bit_field fold_right]. ring. Qed.

Lemma pow2_of_bytes n : pow2 (8 * N.of_nat n) = 256 ^ Z.of_nat n.
Proof. unfold pow2. now rewrite N2Z.inj_mul, nat_N_Z, Z.pow_mul_r by lia. Qed.

Lemma nth_is_bytes sizes ins : Forall2 is_bytes sizes ins -> forall i, is_bytes (nth i sizes 0%N) (nth i ins []).
Proof. induction 1 as [| n data ? ? Hdata _ IH]; intros [| i]; cbn [nth]; auto; now repeat constructor. Qed.

Lemma no_flags (h : placement) : map fst (stops_for h) = [[]] ->
  forall flags ins, length flags = 0%nat -> always_valid flags ins -> In flags (map fst (stops_for h)).
Proof. intros -> [|] ins Hlength _; [now left | easy]. Qed.

Lemma is_bytes_range n data : is_bytes n data -> 0 <= decode data < pow2 (8 * n).
Proof.
  intros [Hlength Hbytes]. rewrite <- (N2Nat.id n), <- Hlength, pow2_of_bytes. clear Hlength.
  induction Hbytes as [| byte rest Hbyte _ IH]; [easy |]. cbn [length decode]. rewrite power_of_256_succ. lia.
Qed.

Lemma is_bytes_encoded n data : is_bytes n data -> data = encode (N.to_nat n) (decode data).
Proof.
  intros [<- Hbytes]. induction Hbytes as [| byte rest Hbyte _ IH]; [easy |]. cbn [length decode encode]. f_equal.
  - apply Z.mod_unique with (decode rest); lia.
  - rewrite IH at 1. f_equal. apply Z.div_unique with byte; lia.
Qed.

Lemma whole_field_value n data : is_bytes n data -> fields_value (bit_field 0 (8 * n)) data = decode data.
Proof. intros Hdata. rewrite bit_field_value. now apply bits_small, is_bytes_range. Qed.

(** The checker bounds the carries of a product of words only if each word is a field of its own. *)
Fixpoint word_fields (n : nat) : fields :=
  match n with O => [] | S k => (pow2 (64 * N.of_nat k), 64 * N.of_nat k, 64)%N :: word_fields k end.

Lemma word_fields_value n data : is_bytes (8 * N.of_nat n) data -> fields_value (word_fields n) data = decode data.
Proof.
  intros Hdata%is_bytes_range. rewrite N.mul_assoc in Hdata. rewrite <- (bits_small _ _ Hdata). clear Hdata.
  induction n as [| n IH]; [symmetry; apply Z.mod_1_r |].
  rewrite Nat2N.inj_succ, N.mul_succ_r, bits_split, <- IH. apply Z.add_comm.
Qed.

Lemma encode_low_bits n : forall x, encode n (bits 0 (8 * N.of_nat n) x) = encode n x.
Proof.
  intros x. rewrite bits_low, pow2_of_bytes, <- decode_encode.
  assert (Hbytes : is_bytes (N.of_nat n) (encode n x)).
  { unfold is_bytes. rewrite Nat2N.id. revert x. induction n as [| n IH]; intros x; [now repeat constructor |].
    destruct (IH (x / 256)) as [Hlength Hrest]. cbn [encode length]. rewrite Hlength.
    split; [easy |]. constructor; [now apply Z.mod_pos_bound | assumption]. }
  apply is_bytes_encoded in Hbytes. now rewrite Nat2N.id in Hbytes.
Qed.

Lemma encode_apart m n : forall x, encode (m + n) x = encode m x ++ encode n (x / pow2 (8 * N.of_nat m)).
Proof.
  rewrite pow2_of_bytes. induction m as [| m IH]; intros x; [now rewrite Z.div_1_r |].
  cbn [Nat.add encode app]. now rewrite IH, power_of_256_succ, Z.div_div by lia.
Qed.

(** Splits the first field off the bytes from bit [o] on. *)
Lemma encode_field m n o x : encode (m + n) (x / pow2 o) =
  encode m (bits o (8 * N.of_nat m) x) ++ encode n (x / pow2 (o + 8 * N.of_nat m)).
Proof.
  rewrite encode_apart, <- (encode_low_bits m), bits_low, pow2_add, Z.div_div; auto using pow2_pos.
  now apply Z.neq_sym, Z.lt_neq, pow2_pos.
Qed.
