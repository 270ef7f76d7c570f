(** The map u = (1 + y) / (1 - y) takes the n-th multiple of BASE to what the ladder of X25519 gives
    for n and u = 9. The proof follows the ladder: its pairs (x : z) are (1 + y : 1 - y) for
    two consecutive multiples. No point is excepted. *)
From Coq Require Import Lia.
From Rung.Spec Require X25519.
From Rung.Math Require Import EdwardsLaw Loops.
From Rung.Math Require Export Extended.
From Rung.Machine Require EdwardsContracts.

Section Steps.

Local Open Scope field_scope.

Definition maps_to (q : point) (pair : X25519.point) : Prop :=
  exists c : Fp, c <> 0 /\ of_Z (fst pair) = c * (1 + y_of q) /\ of_Z (snd pair) = c * (1 - y_of q).

Lemma maps_reduce q pair : maps_to q pair -> maps_to q (X25519.reduce pair).
Proof using. destruct pair as [x z]. unfold maps_to. cbn [X25519.reduce fst snd]. rewrite 2 of_Z_mod. exact id. Qed.

Lemma montgomery_coefficient : of_Z X25519.A = 2 * (1 - D) / (D + 1).
Proof using.
  apply (cancel _ _ _ D_plus_one). transitivity (2 * (1 - D)); [apply same; vm_compute; reflexivity |].
  field. exact D_plus_one.
Qed.

Lemma maps_double q pair : on_curve q = true -> maps_to q pair -> maps_to (add q q) (X25519.double pair).
Proof using.
  destruct pair as [x z]. unfold maps_to. cbn [X25519.double fst snd]. intros Hq (c & Hc & Hx & Hz).
  destruct (double_y Hq) as [Hw ->]. revert Hx Hz Hw. generalize (y_of q). intros y Hx Hz Hw.
  pose proof D_plus_one as HD. exists (8 * (c^2)^2 * (1 + 2 * D * y^2 - D * y^4) / (D + 1)). split.
  - apply nonzero_quotient, HD. apply nonzero_product, Hw. clear - Hc. nonzero.
  - push. rewrite Hx, Hz, montgomery_coefficient. split; field; known.
Qed.

Lemma sum_and_difference q r : on_curve q = true -> on_curve r = true ->
  let sum := y_of (add q r) in let difference := y_of (add q (negate r)) in
  exists k : Fp, k <> 0 /\ (y_of q + y_of r)^2 = k * (1 + sum) * (1 + difference) /\
    (y_of q - y_of r)^2 = k * (1 - sum) * (1 - difference).
Proof using.
  intros Hq Hr. destruct (add_coordinates Hq Hr) as [_ ->], (add_coordinates Hq (negate_on_curve r Hr)) as [_ ->].
  destruct (negate_coordinates r) as [-> ->]. generalize (equation Hq), (equation Hr).
  generalize (x_of q), (y_of q), (x_of r), (y_of r). intros x1 y1 x2 y2 H1 H2. cbv zeta. unfold sum_y.
  destruct (complete H1 H2) as [Hplus Hminus]. pose proof (D_square_plus_one (x1 * x2)) as Hsquare.
  replace (1 - D * x1 * - x2 * y1 * y2) with (1 + D * x1 * x2 * y1 * y2) by ring.
  exists ((1 + D * x1 * x2 * y1 * y2) * (1 - D * x1 * x2 * y1 * y2) / (D * (x1 * x2)^2 + 1)).
  split; [exact (nonzero_quotient _ _ (nonzero_product _ _ Hplus Hminus) Hsquare) |].
  split; field [H1 H2 D_inverse]; known.
Qed.

Lemma base_y : y_of BASE = 4 / 5.
Proof using.
  apply (cancel 5); [nonzero |]. transitivity (of_Z 4); [apply same; vm_compute; reflexivity | field; nonzero].
Qed.

Lemma maps_add q r a b : on_curve q = true -> on_curve r = true -> y_of (add q (negate r)) = y_of BASE ->
  maps_to q a -> maps_to r b -> maps_to (add q r) (X25519.add 9 a b).
Proof using.
  destruct a as [x1 z1], b as [x2 z2]. unfold maps_to. cbn [X25519.add fst snd].
  intros Hq Hr Hdifference (c & Hc & Hx1 & Hz1) (d & Hd & Hx2 & Hz2).
  destruct (sum_and_difference q r Hq Hr) as (k & Hk & Hplus & Hminus). rewrite Hdifference, base_y in Hplus, Hminus.
  exists (144 * (c * d)^2 * k / 5). split; [clear - Hc Hd Hk; apply nonzero_quotient; nonzero |].
  push. rewrite Hx1, Hz1, Hx2, Hz2. clear - Hplus Hminus. split.
  - transitivity (16 * (c * d)^2 * (y_of q + y_of r)^2); [ring | rewrite Hplus; field; clear; nonzero].
  - transitivity (144 * (c * d)^2 * (y_of q - y_of r)^2); [ring | rewrite Hminus; field; clear; nonzero].
Qed.

Lemma maps_start : maps_to NEUTRAL (1, 0)%Z /\ maps_to BASE (9, 1)%Z.
Proof using.
  split; [exists (1 / 2); change (y_of NEUTRAL) with (of_Z 1) | exists 5; rewrite base_y]; cbn [fst snd].
  - split; [apply nonzero_quotient; nonzero | split; field; nonzero].
  - split; [nonzero | split; field; nonzero].
Qed.

End Steps.

Definition holds (m : Z) (pair : X25519.point) : Prop := maps_to (times m BASE) pair.

Lemma holds_double m n a : holds m a -> n = 2 * m -> holds n (X25519.reduce (X25519.double a)).
Proof.
  unfold holds. intros Ha ->. rewrite (times_double m _ base_on_curve).
  apply maps_reduce, maps_double, Ha. exact (times_on_curve m _ base_on_curve).
Qed.

Lemma holds_add m m' n a b : holds m a -> holds m' b -> n = m + m' -> m - m' = 1 \/ m - m' = - (1) ->
  holds n (X25519.reduce (X25519.add 9 a b)).
Proof.
  unfold holds. intros Ha Hb -> Hdifference. rewrite (times_add m m' _ base_on_curve). apply maps_reduce.
  refine (maps_add _ _ a b (times_on_curve m _ base_on_curve) (times_on_curve m' _ base_on_curve) _ Ha Hb).
  rewrite <- (times_sub m m' _ base_on_curve).
  destruct Hdifference as [-> | ->]; rewrite ?(times_opp 1 _ base_on_curve), (times_1 _ base_on_curve).
  - reflexivity.
  - apply negate_coordinates.
Qed.

Theorem ladder_on_the_base n : 0 <= n < 2^255 -> holds n (X25519.ladder n 9).
Proof.
  intros Hn. assert (Htop : top_bits n 255 = 0).
  { unfold top_bits. rewrite Z.shiftr_div_pow2 by easy. now apply Z.div_small. }
  clear Hn. unfold X25519.ladder. revert Htop. generalize 255%nat. intros count Htop.
  apply (for_down_invariant (fun i pair => holds (top_bits n i) (fst pair) /\ holds (top_bits n i + 1) (snd pair))).
  - intros i [a b]. rewrite (top_bits_step n i). generalize (top_bits n (S i)). intros m [Ha Hb].
    destruct (bit n i); cbn [swap fst snd Z.b2z] in *; split.
    + apply (holds_add _ _ _ _ _ Hb Ha); lia.
    + apply (holds_double _ _ _ Hb). lia.
    + apply (holds_double _ _ _ Ha). lia.
    + apply (holds_add _ _ _ _ _ Ha Hb); lia.
  - unfold holds. rewrite Htop, Z.add_0_l, times_0, (times_1 _ base_on_curve). exact maps_start.
Qed.

Lemma same_ratio q x z : maps_to q (x, z) -> divide x z = divide (1 + snd q) (1 - snd q).
Proof.
  intros (c & Hc & Hx & Hz). cbn [fst snd] in Hx, Hz. rewrite <- (of_Z_to_Z c) in Hc, Hx, Hz.
  rewrite <- (divide_scale (to_Z c) (1 + snd q)) by (rewrite in_field; exact Hc).
  apply divide_respects; apply in_field; push; [exact Hx | exact Hz].
Qed.

Lemma clamp_range n : 2^254 <= X25519.clamp n < 2^255.
Proof. unfold X25519.clamp. Z.div_mod_to_equations. lia. Qed.

Theorem x25519_on_the_base scalar : let y := snd (multiply (X25519.clamp (decode scalar)) BASE) in
  X25519.x25519 scalar X25519.BASE = encode 32 (divide (1 + y) (1 - y)).
Proof.
  unfold X25519.x25519. change (decode X25519.BASE mod 2^255) with 9.
  generalize (X25519.clamp (decode scalar)), (clamp_range (decode scalar)). intros n Hn. cbv zeta.
  rewrite (multiply_times n _ base_on_curve) by lia. pose proof (ladder_on_the_base n ltac:(lia)) as Hladder.
  destruct (X25519.ladder n 9) as [x z]. rewrite <- (same_ratio _ x z Hladder). unfold divide. reflexivity.
Qed.

Lemma projective_ratio X Y Z q : projective X Y Z q -> divide (Z + Y) (Z - Y) = divide (1 + snd q) (1 - snd q).
Proof.
  intros (_ & HZ & _ & HY)%projective_iff. apply same_ratio. exists Z. cbn [fst snd]. push. rewrite HY.
  split; [exact HZ | split; ring].
Qed.

Import EdwardsContracts.

(** What the kernels ed25519_base and ed25519_encode give together. *)
Theorem fixed_base_is_x25519 scalar data : holds_point data (multiply (X25519.clamp (decode scalar)) BASE) ->
  encode 32 (divide (coordinate 2 data + coordinate 1 data) (coordinate 2 data - coordinate 1 data))
  = X25519.x25519 scalar X25519.BASE.
Proof.
  rewrite x25519_on_the_base. generalize (X25519.clamp (decode scalar)), (clamp_range (decode scalar)).
  intros n Hn. rewrite (multiply_times n _ base_on_curve) by lia. intros Hdata.
  apply (holds_projective _ _ (times_on_curve n _ base_on_curve)), projective_ratio in Hdata.
  rewrite Hdata. reflexivity.
Qed.
