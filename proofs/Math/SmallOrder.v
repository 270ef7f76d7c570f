(** Eight times a point is neutral exactly when its y is one of five values. So the strict rule's
    test of a key or a commitment needs only the low 255 bits of the encoding. *)
From Coq Require Import Lia.
From Rung.Math Require Import EdwardsLaw SquareRoots.
From Rung.Math Require Export Decoding.
From Rung.Spec Require Import Ed25519.

(** The y of two of the four points of order 8. *)
Definition Y8 : Z := 2707385501144840649318225287225658788936804267575313519463743609750303402022.

(** Those of the points of order 4, 1, 2 and 8. *)
Definition SMALL_ORDER_Y : list Z := [0; 1; P - 1; Y8; P - Y8].

Section Doubling.

Local Open Scope field_scope.

Variable q : point.
Hypothesis Hq : on_curve q = true.

Lemma double_is_one : y_of (add q q) = 1 <-> y_of q = 1 \/ y_of q = - (1).
Proof using Hq.
  destruct (double_y Hq) as [Hw ->]. rewrite <- equal_squares_iff. revert Hw. generalize (y_of q). intros y Hw.
  apply (proportional (2 * (D * y^2 + 1) / (1 + 2 * D * y^2 - D * y^4))); [| field; known].
  apply nonzero_quotient, Hw. apply nonzero_product, D_square_plus_one. nonzero.
Qed.

Lemma double_is_minus_one : y_of (add q q) = - (1) <-> y_of q = 0.
Proof using Hq.
  destruct (double_y Hq) as [Hw ->]. revert Hw. generalize (y_of q). intros y Hw.
  transitivity (y^2 = 0^2); [| split; [intros [-> | ->]%equal_squares; ring | now intros ->]].
  apply (proportional (2 * (D + 1) / (1 + 2 * D * y^2 - D * y^4))); [| field; known].
  apply nonzero_quotient, Hw. apply nonzero_product, D_plus_one. nonzero.
Qed.

Lemma double_is_zero : y_of (add q q) = 0 <-> y_of q = Y8 \/ y_of q = - Y8.
Proof using Hq.
  destruct (double_y Hq) as [Hw ->]. rewrite <- equal_squares_iff. revert Hw. generalize (y_of q). intros y Hw.
  assert (Hroot : D * Y8^4 = 1 - 2 * Y8^2) by (apply same; vm_compute; reflexivity).
  assert (Hnonzero : of_Z Y8 <> 0) by (apply different; vm_compute; reflexivity).
  apply (proportional ((D * (Y8 * y)^2 + 1) / (Y8 * Y8) / (1 + 2 * D * y^2 - D * y^4))); [| field [Hroot]; known].
  apply nonzero_quotient, Hw. apply nonzero_quotient; [apply D_square_plus_one | now apply nonzero_product].
Qed.

End Doubling.

Lemma y_is q b : on_curve q = true -> (0 <=? b) && (b <? P) = true -> b = snd q <-> y_of q = b.
Proof.
  intros [_ Hy]%on_curve_range [Hlow%Z.leb_le Hhigh%Z.ltb_lt]%andb_true_iff.
  split; [now intros -> | intros Hb%in_field]. symmetry. now apply reduced_equal.
Qed.

Lemma neutral_by_y q : on_curve q = true -> q = NEUTRAL <-> y_of q = 1.
Proof.
  intros Hq. split; [now intros -> |]. rewrite <- (y_is q 1 Hq eq_refl). destruct q as [x y]. cbn [snd]. intros <-.
  now destruct (same_y 0 x 1 neutral_on_curve Hq) as [-> | ->].
Qed.

Lemma equal_iff q r : equal q r = true <-> q = r.
Proof.
  unfold equal. rewrite andb_true_iff, !Z.eqb_eq. split; [intros [Hx Hy] | now intros ->].
  now apply injective_projections.
Qed.

Lemma small_order_by_times q : on_curve q = true -> has_small_order q = true <-> times 8 q = NEUTRAL.
Proof. intros Hq. unfold has_small_order. rewrite (multiply_times 8 q Hq) by easy. apply equal_iff. Qed.

Theorem small_order_by_y q : on_curve q = true -> has_small_order q = true <-> In (snd q) SMALL_ORDER_Y.
Proof.
  intros Hq. rewrite (small_order_by_times q Hq), neutral_by_y by auto with curve.
  change 8 with (2 * (2 * 2)). rewrite (times_double _ q Hq), double_is_one by auto with curve.
  rewrite (times_double _ q Hq), double_is_one, double_is_minus_one by auto with curve.
  rewrite (times_2 q Hq), (double_is_one q Hq), (double_is_minus_one q Hq), (double_is_zero q Hq).
  replace (- (1))%F with (of_Z (P - 1)) by now apply same. replace (- Y8)%F with (of_Z (P - Y8)) by now apply same.
  rewrite <- !(y_is q _ Hq) by reflexivity. unfold SMALL_ORDER_Y. generalize (P - 1), (P - Y8), Y8, (snd q).
  clear. intros. cbn [In]. tauto.
Qed.

Lemma small_order_on_the_axis y : on_curve (0, y) = true -> In y SMALL_ORDER_Y.
Proof.
  intros Hq. assert (Hsquare : (y^2 = 1^2)%F).
  { pose proof (proj1 (satisfies_iff _ _) (equation Hq)) as Hzero. unfold x_of, y_of in Hzero. cbn [fst snd] in Hzero.
    apply zero_difference. etransitivity; [| exact Hzero]. ring. }
  right. apply equal_squares in Hsquare as [Hy | Hy]; [left | right; left]; apply (y_is _ _ Hq); try reflexivity.
  - exact Hy.
  - etransitivity; [exact Hy | now apply same].
Qed.

Theorem sound_by_encoding data q : 0 <= decode data < 2^256 -> decode_point data = Some q ->
  let y := decode data mod 2^255 in is_sound data q = true <-> y < P /\ ~ In y SMALL_ORDER_Y.
Proof.
  intros Hdata (Hq & Hy & Hsign)%(decode_exactly data q Hdata) y. unfold is_sound.
  destruct (encoding_value q Hq) as (_ & Hlow & Hhigh).
  rewrite andb_true_iff, negb_true_iff, <- not_true_iff_false, (small_order_by_y q Hq), Z.eqb_eq. split.
  - intros [Hsame Hlarge]. rewrite Hsame in Hlow. unfold y. rewrite Hlow.
    split; [apply (on_curve_range q Hq) | exact Hlarge].
  - intros [Hbelow Hlarge]. assert (Hsame : snd q = y).
    { rewrite Hy. apply Z.mod_small. split; [now apply Z.mod_pos_bound | exact Hbelow]. }
    rewrite <- Hsame in Hlarge. split; [| exact Hlarge]. destruct Hsign as [Hzero | Hsign].
    + destruct Hlarge. apply small_order_on_the_axis. rewrite <- Hzero, <- surjective_pairing. exact Hq.
    + rewrite (Z.div_mod (decode (encode_point q)) (2^255)), Hlow, Hhigh, Hsign, Hsame by easy.
      symmetry. now apply Z.div_mod.
Qed.
