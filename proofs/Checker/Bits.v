(** Facts about [bits] and [signed], a tactic that proves equations between them bit by
    bit, and their relation to bytes in memory. *)
From Coq Require Export Lia FMapPositive.
From Rung.Machine Require Export Micro.
From Rung.Checker Require Integers.

(* Lets [lia] divide by constants. *)
From Coq Require Import ZifyN.

Lemma pow2_pos n : 0 < pow2 n.
Proof. apply Z.pow_pos_nonneg; lia. Qed.

Lemma pow2_add m n : pow2 (m + n) = pow2 m * pow2 n.
Proof. unfold pow2. rewrite N2Z.inj_add, Z.pow_add_r by lia. reflexivity. Qed.

Lemma pow2_split m n : (m <= n)%N -> pow2 n = pow2 m * pow2 (n - m).
Proof. intros Hle. rewrite <- pow2_add. f_equal. lia. Qed.

Lemma bits_range o w x : 0 <= bits o w x < pow2 w.
Proof. apply Z.mod_pos_bound, pow2_pos. Qed.

Lemma bits_low w x : bits 0 w x = x mod pow2 w.
Proof. unfold bits. change (pow2 0) with 1. now rewrite Z.div_1_r. Qed.

Lemma div_pow2_0 x : x / pow2 0 = x.
Proof. apply Z.div_1_r. Qed.

Lemma bits_small w x : 0 <= x < pow2 w -> bits 0 w x = x.
Proof. rewrite bits_low. apply Z.mod_small. Qed.

Lemma bits_floors o w x : bits o w x = x / pow2 o - pow2 w * (x / pow2 (o + w)).
Proof.
  pose proof (pow2_pos o) as Ho. pose proof (pow2_pos w) as Hw.
  unfold bits. rewrite pow2_add, <- Z.div_div, Z.mod_eq by lia. reflexivity.
Qed.

Lemma signed_floor w x : signed w x = x - pow2 w * ((2 * x + pow2 w) / pow2 (1 + w)).
Proof.
  unfold signed. rewrite bits_low, pow2_add. change (pow2 1) with 2.
  pose proof (pow2_pos w) as Hw. set (m := pow2 w) in *.
  pose proof (Z.div_mod x m ltac:(lia)) as Hx. pose proof (Z.mod_pos_bound x m Hw) as Hr.
  destruct (Z.ltb_spec (2 * (x mod m)) m).
  - rewrite <- (Z.div_unique_pos _ _ (x / m) (2 * (x mod m) + m)); lia.
  - rewrite <- (Z.div_unique_pos _ _ (x / m + 1) (2 * (x mod m) - m)); lia.
Qed.

(** * Bit by bit *)

Definition bit_of (x : Z) (i : N) : bool := Z.testbit x (Z.of_N i).

(** The low [w] bits of [x], with [y] above them. *)
Definition join (w : N) (x y : Z) : Z := bits 0 w x + pow2 w * y.

Lemma bit_ext x y : (forall i, bit_of x i = bit_of y i) -> x = y.
Proof. intros Hall. apply Z.bits_inj'. intros i Hi. rewrite <- (Z2N.id i Hi). apply Hall. Qed.

Lemma bit_of_div x o i : bit_of (x / pow2 o) i = bit_of x (o + i).
Proof. unfold bit_of, pow2. rewrite Z.div_pow2_bits by lia. f_equal. lia. Qed.

Lemma bit_of_bits o w x i : bit_of (bits o w x) i = if (i <? w)%N then bit_of x (o + i) else false.
Proof.
  rewrite <- bit_of_div. unfold bits, bit_of, pow2. destruct (N.ltb_spec i w).
  - apply Z.mod_pow2_bits_low. lia.
  - apply Z.mod_pow2_bits_high. lia.
Qed.

Lemma bit_of_join w x y i : bit_of (join w x y) i = if (i <? w)%N then bit_of x i else bit_of y (i - w).
Proof.
  pose proof (pow2_pos w) as Hw. destruct (N.ltb_spec i w) as [Hlow | Hhigh].
  - assert (Hsame : bits 0 w (join w x y) = bits 0 w x).
    { unfold join. rewrite !bits_low, Z.mul_comm, Z.mod_add, Z.mod_mod; lia. }
    apply (f_equal (fun z => bit_of z i)) in Hsame. rewrite !bit_of_bits in Hsame.
    now destruct (N.ltb_spec i w); [| lia].
  - replace i with (w + (i - w))%N at 1 by lia. rewrite <- bit_of_div. f_equal.
    unfold join. rewrite Z.mul_comm, Z.div_add, Z.div_small by (apply bits_range || lia). lia.
Qed.

Lemma bit_of_0 i : bit_of 0 i = false.
Proof. apply Z.testbit_0_l. Qed.

Lemma bit_of_minus_1 i : bit_of (-1) i = true.
Proof. apply Z.bits_m1. lia. Qed.

Lemma bit_of_land x y i : bit_of (Z.land x y) i = bit_of x i && bit_of y i.
Proof. apply Z.land_spec. Qed.

Lemma bit_of_lor x y i : bit_of (Z.lor x y) i = bit_of x i || bit_of y i.
Proof. apply Z.lor_spec. Qed.

Lemma bit_of_lxor x y i : bit_of (Z.lxor x y) i = xorb (bit_of x i) (bit_of y i).
Proof. apply Z.lxor_spec. Qed.

Lemma bit_of_complement x i : bit_of (-1 - x) i = negb (bit_of x i).
Proof. replace (-1 - x) with (Z.lnot x) by (unfold Z.lnot; lia). apply Z.lnot_spec. lia. Qed.

#[global] Hint Rewrite bit_of_bits bit_of_join bit_of_div bit_of_0 bit_of_minus_1 bit_of_land
  bit_of_lor bit_of_lxor bit_of_complement N.add_0_l : bitwise.

Ltac compare_bits :=
  autorewrite with bitwise;
  repeat match goal with |- context [(?a <? ?b)%N] => destruct (N.ltb_spec a b); try lia end;
  try reflexivity; try (f_equal; lia); try (f_equal; f_equal; lia).

Ltac bitwise := let i := fresh "i" in apply bit_ext; intros i; compare_bits.

Lemma bits_split o m n x : bits o (m + n) x = bits o m x + pow2 m * bits (o + m) n x.
Proof.
  replace (bits o m x) with (bits 0 m (x / pow2 o)) by bitwise.
  fold (join m (x / pow2 o) (bits (o + m) n x)). bitwise.
Qed.

(** * Versions that compute without dividing *)

Definition shift_right (x : Z) (n : N) : Z := Integers.shiftr x n.
Definition shift_left (x : Z) (n : N) : Z := Integers.shiftl x n.
Definition extract (o w : N) (x : Z) : Z := Integers.low_bits (shift_right x o) w.

Definition sign_extend (w : N) (x : Z) : Z :=
  let u := extract 0 w x in let m := Integers.pow2 w in if 2 * u <? m then u else u - m.

Lemma quick_pow2_eq n : Integers.pow2 n = pow2 n.
Proof. apply Integers.pow2_eq. Qed.

Lemma quick_ones_eq n : Integers.ones n = pow2 n - 1.
Proof. apply Integers.ones_eq. Qed.

Lemma shift_right_eq x n : shift_right x n = x / pow2 n.
Proof. unfold shift_right. rewrite Integers.shiftr_eq. apply Z.shiftr_div_pow2. lia. Qed.

Lemma shift_left_eq x n : shift_left x n = x * pow2 n.
Proof. unfold shift_left. rewrite Integers.shiftl_eq. apply Z.shiftl_mul_pow2. lia. Qed.

Lemma extract_eq o w x : extract o w x = bits o w x.
Proof. unfold extract. now rewrite Integers.low_bits_eq, shift_right_eq. Qed.

Lemma sign_extend_eq w x : sign_extend w x = signed w x.
Proof. unfold sign_extend. now rewrite extract_eq, quick_pow2_eq. Qed.

(** * Memory as one integer *)

Definition load (s : state) (a : Z) (n : N) : Z := decode (read s a (N.to_nat n)).

Lemma byte_range s a : 0 <= byte_at s a < 256.
Proof. unfold byte_at. destruct PositiveMap.find; [apply Z.mod_pos_bound |]; lia. Qed.

Lemma bit_of_load s n : forall a i,
  bit_of (load s a n) i =
  if (i <? 8 * n)%N then bit_of (byte_at s (a + Z.of_N (i / 8))) (i mod 8) else false.
Proof.
  unfold load. induction n as [| n IH] using N.peano_ind; intros a i.
  - change (decode _) with 0. compare_bits.
  - rewrite Nnat.N2Nat.inj_succ. cbn [read decode].
    rewrite <- (bits_small 8 (byte_at s a)) at 1 by apply byte_range.
    change (bits 0 8 ?x + 256 * ?y) with (join 8 x y). rewrite bit_of_join, IH.
    compare_bits; (f_equal; [f_equal |]; lia).
Qed.

Lemma load_part s a n o m : (o + m <= n)%N ->
  load s (a + Z.of_N o) m = bits (8 * o) (8 * m) (load s a n).
Proof.
  intros Hfits. apply bit_ext. intros i. rewrite bit_of_bits, !bit_of_load.
  compare_bits. f_equal; [f_equal |]; lia.
Qed.

Lemma load_whole s a n : bits 0 (8 * n) (load s a n) = load s a n.
Proof. rewrite <- (Z.add_0_r a) at 2. symmetry. apply (load_part s a n 0 n). lia. Qed.

Lemma read_ext s s' n : forall a,
  (forall x, a <= x < a + Z.of_nat n -> byte_at s x = byte_at s' x) -> read s a n = read s' a n.
Proof.
  induction n as [| n IH]; intros a Hsame; cbn [read]; [reflexivity |].
  f_equal; [| apply IH; intros x Hx]; apply Hsame; lia.
Qed.

Lemma read_length s n : forall a, length (read s a n) = n.
Proof. induction n as [| n IH]; intros a; cbn; congruence. Qed.

Lemma read_bytes s n : forall a, Forall (fun x => 0 <= x < 256) (read s a n).
Proof. induction n as [| n IH]; intros a; constructor; [apply byte_range | apply IH]. Qed.

Lemma read_app s m n : forall a, read s a (m + n) = read s a m ++ read s (a + Z.of_nat m) n.
Proof.
  induction m as [| m IH]; intros a; cbn [read app Nat.add].
  - now rewrite Z.add_0_r.
  - rewrite IH. do 3 f_equal. lia.
Qed.

Lemma encode_read s n : forall a, encode n (decode (read s a n)) = read s a n.
Proof.
  induction n as [| n IH]; intros a; cbn [read decode encode]; [reflexivity |].
  pose proof (byte_range s a) as Hbyte.
  rewrite Z.mul_comm, Z.mod_add, Z.div_add, Z.mod_small, Z.div_small, Z.add_0_l, IH by lia.
  reflexivity.
Qed.

Lemma get_write s data r : forall a, get (write s a data) r = get s r.
Proof. induction data as [| x data IH]; intros a; [reflexivity | apply IH]. Qed.

Lemma byte_at_write s n : forall a x b,
  byte_at (write s a (encode n x)) b =
  if (a <=? b) && (b <? a + Z.of_nat n) then bits (8 * Z.to_N (b - a)) 8 x else byte_at s b.
Proof.
  induction n as [| n IH]; intros a x b.
  - destruct (Z.leb_spec a b), (Z.ltb_spec b (a + Z.of_nat 0)); reflexivity || lia.
  - cbn [encode write]. unfold byte_at at 1. cbn [memory]. destruct (Z.eq_dec b a) as [-> | Hother].
    + rewrite PositiveMap.gss, Z.sub_diag, Z.leb_refl, Z.mod_mod by lia.
      destruct (Z.ltb_spec a (a + Z.of_nat (S n))); [| lia]. symmetry. apply (bits_low 8).
    + rewrite PositiveMap.gso by (destruct a, b; cbn; congruence).
      etransitivity; [apply IH |]. change 256 with (pow2 8).
      destruct (Z.leb_spec a b), (Z.leb_spec (a + 1) b), (Z.ltb_spec b (a + 1 + Z.of_nat n)),
        (Z.ltb_spec b (a + Z.of_nat (S n))); cbn [andb]; try (reflexivity || lia).
      bitwise.
Qed.

Lemma byte_at_write_other s a n x b : b < a \/ a + Z.of_N n <= b ->
  byte_at (write s a (encode (N.to_nat n) x)) b = byte_at s b.
Proof.
  intros Hapart. rewrite byte_at_write.
  destruct (Z.leb_spec a b), (Z.ltb_spec b (a + Z.of_nat (N.to_nat n))); reflexivity || lia.
Qed.

(** [x] with bits [o] to [o + w] replaced by the low bits of [y]. *)
Definition replace_bits (o w : N) (y x : Z) : Z := join o x (join w y (x / pow2 (o + w))).

Lemma load_write s a n o m x : (o + m <= n)%N ->
  load (write s (a + Z.of_N o) (encode (N.to_nat m) x)) a n =
  replace_bits (8 * o) (8 * m) x (load s a n).
Proof.
  intros Hfits. apply bit_ext. intros i. unfold replace_bits. autorewrite with bitwise.
  rewrite bit_of_load, byte_at_write.
  destruct (Z.leb_spec (a + Z.of_N o) (a + Z.of_N (i / 8))),
    (Z.ltb_spec (a + Z.of_N (i / 8)) (a + Z.of_N o + Z.of_nat (N.to_nat m)));
    cbn [andb]; compare_bits;
    try replace (8 * o + 8 * m + (i - 8 * o - 8 * m))%N with i by lia;
    rewrite bit_of_load; compare_bits.
Qed.
