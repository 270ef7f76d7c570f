(** The points with [on_curve q = true] form an abelian group under [add]. [times n q] is the n-th
    multiple for any integer n, and [multiply] computes it. [auto with curve] shows that a point built
    from these operations is on the curve. *)
From Coq Require Import Lia.
From Rung.Math Require Import EdwardsLaw Loops.
From Rung.Math Require Export Divide.

Create HintDb curve discriminated.
#[export] Hint Constants Opaque : curve.

(** * The group *)

Lemma neutral_on_curve : on_curve NEUTRAL = true.
Proof. vm_compute. reflexivity. Qed.

Lemma base_on_curve : on_curve BASE = true.
Proof. vm_compute. reflexivity. Qed.

Lemma on_curve_range q : on_curve q = true -> 0 <= fst q < P /\ 0 <= snd q < P.
Proof. rewrite on_curve_iff. tauto. Qed.

Theorem add_complete q r : on_curve q = true -> on_curve r = true ->
  let t := D * fst q * fst r * snd q * snd r in ~ congruent P (1 + t) 0 /\ ~ congruent P (1 - t) 0.
Proof. intros Hq Hr. cbv zeta. rewrite !in_field. push. exact (complete (equation Hq) (equation Hr)). Qed.

Theorem add_on_curve q r : on_curve q = true -> on_curve r = true -> on_curve (add q r) = true.
Proof.
  intros Hq Hr. apply on_curve_iff. destruct (add_coordinates Hq Hr) as [-> ->].
  split; [| split; [| exact (closed (equation Hq) (equation Hr))]]; destruct q, r; apply divide_range.
Qed.

Lemma negate_on_curve q : on_curve q = true -> on_curve (negate q) = true.
Proof.
  intros (_ & Hy & Hq)%on_curve_iff. apply on_curve_iff. destruct (negate_coordinates q) as [-> ->].
  split; [destruct q; apply residue_range |]. split; [destruct q; exact Hy | ring [Hq]].
Qed.

#[export] Hint Resolve neutral_on_curve base_on_curve add_on_curve negate_on_curve : curve.

Theorem add_commutative q r : add q r = add r q.
Proof. destruct q, r. unfold add. apply f_equal2; apply (f_equal2 divide); ring. Qed.

Theorem add_associative q r s : on_curve q = true -> on_curve r = true -> on_curve s = true ->
  add q (add r s) = add (add q r) s.
Proof.
  intros Hq Hr Hs. rewrite (add_commutative q). symmetry.
  destruct (add_coordinates (add_on_curve q r Hq Hr) Hs) as [Hx Hy].
  destruct (add_coordinates (add_on_curve r s Hr Hs) Hq) as [Hx' Hy'].
  apply same_point; [auto with curve .. | rewrite Hx, Hx' | rewrite Hy, Hy'].
  all: destruct (add_coordinates Hq Hr) as [-> ->], (add_coordinates Hr Hs) as [-> ->].
  all: apply (associative (equation Hq) (equation Hr) (equation Hs)).
Qed.

Theorem add_neutral_r q : on_curve q = true -> add q NEUTRAL = q.
Proof.
  intros Hq. destruct (add_coordinates Hq neutral_on_curve) as [Hx Hy].
  apply same_point; [auto with curve .. | rewrite Hx | rewrite Hy].
  all: change (x_of NEUTRAL) with (of_Z 0); change (y_of NEUTRAL) with (of_Z 1); unfold sum_x, sum_y; field.
  all: nonzero.
Qed.

Lemma add_neutral_l q : on_curve q = true -> add NEUTRAL q = q.
Proof. rewrite add_commutative. apply add_neutral_r. Qed.

Theorem add_negate_r q : on_curve q = true -> add q (negate q) = NEUTRAL.
Proof.
  intros Hq. pose proof (negate_on_curve q Hq) as Hr. destruct (add_coordinates Hq Hr) as [Hx Hy].
  destruct (complete (equation Hq) (equation Hr)) as [Hplus Hminus].
  apply same_point; [auto with curve .. | rewrite Hx | rewrite Hy].
  all: revert Hplus Hminus; destruct (negate_coordinates q) as [-> ->]; intros Hplus Hminus.
  all: change (x_of NEUTRAL) with (of_Z 0); change (y_of NEUTRAL) with (of_Z 1); unfold sum_x, sum_y.
  all: field [(equation Hq) D_inverse]; known.
Qed.

Lemma add_negate_l q : on_curve q = true -> add (negate q) q = NEUTRAL.
Proof. rewrite add_commutative. apply add_negate_r. Qed.

Lemma add_then_subtract q r : on_curve q = true -> on_curve r = true -> add (add q r) (negate r) = q.
Proof. intros Hq Hr. rewrite <- add_associative, add_negate_r, add_neutral_r; auto with curve. Qed.

Lemma negate_unique q r : on_curve q = true -> on_curve r = true -> add r q = NEUTRAL -> negate q = r.
Proof. intros Hq Hr Hsum. rewrite <- (add_then_subtract r q Hr Hq), Hsum, add_neutral_l; auto with curve. Qed.

Lemma negate_neutral : negate NEUTRAL = NEUTRAL.
Proof. reflexivity. Qed.

Lemma negate_involutive q : on_curve q = true -> negate (negate q) = q.
Proof. intros Hq. apply negate_unique, add_negate_r; auto with curve. Qed.

Lemma add_interchange q r s t :
  on_curve q = true -> on_curve r = true -> on_curve s = true -> on_curve t = true ->
  add (add q r) (add s t) = add (add q s) (add r t).
Proof.
  intros Hq Hr Hs Ht. rewrite <- (add_associative q r), <- (add_associative q s) by auto with curve.
  rewrite (add_associative r), (add_commutative r s), <- (add_associative s) by assumption. reflexivity.
Qed.

Lemma negate_add q r : on_curve q = true -> on_curve r = true -> negate (add q r) = add (negate q) (negate r).
Proof.
  intros Hq Hr. apply negate_unique; [auto with curve .. |].
  rewrite add_interchange, (add_negate_l q), (add_negate_l r), add_neutral_l; auto with curve.
Qed.

(** * Multiples *)

Definition times (n : Z) (q : point) : point :=
  Nat.iter (Z.abs_nat n) (fun r => add r (if n <? 0 then negate q else q)) NEUTRAL.

Lemma times_0 q : times 0 q = NEUTRAL.
Proof. reflexivity. Qed.

Lemma times_on_curve n q : on_curve q = true -> on_curve (times n q) = true.
Proof.
  intros Hq. unfold times. induction (Z.abs_nat n) as [| count IH]; [exact neutral_on_curve |].
  apply add_on_curve; [exact IH |]. destruct (n <? 0); auto with curve.
Qed.

#[export] Hint Resolve times_on_curve : curve.

Lemma times_succ n q : on_curve q = true -> times (n + 1) q = add (times n q) q.
Proof.
  intros Hq. destruct (Z.ltb_spec n 0) as [Hn | Hn].
  - replace (times n q) with (add (times (n + 1) q) (negate q)).
    { rewrite <- add_associative, add_negate_l, add_neutral_r; auto with curve. }
    unfold times. replace (Z.abs_nat n) with (S (Z.abs_nat (n + 1))) by lia. rewrite (proj2 (Z.ltb_lt n 0) Hn).
    destruct (Z.ltb_spec (n + 1) 0); [reflexivity |]. now replace (n + 1) with 0 by lia.
  - unfold times. replace (Z.abs_nat (n + 1)) with (S (Z.abs_nat n)) by lia.
    now rewrite !(proj2 (Z.ltb_ge _ 0)) by lia.
Qed.

#[global] Opaque times.

(** Two sequences of points that start alike and grow by the same steps. *)
Lemma same_steps (f g : Z -> point) step :
  on_curve step = true -> (forall n, on_curve (f n) = true) -> (forall n, on_curve (g n) = true) ->
  f 0 = g 0 -> (forall n, f (n + 1) = add (f n) step) -> (forall n, g (n + 1) = add (g n) step) ->
  forall n, f n = g n.
Proof.
  intros Hstep Hf Hg Hstart Hfnext Hgnext. apply Z.bi_induction; [now intros m n -> | exact Hstart |].
  intros n. unfold Z.succ. rewrite Hfnext, Hgnext. split; [now intros -> | intros Hnext].
  rewrite <- (add_then_subtract (f n) step), Hnext by auto. now apply add_then_subtract.
Qed.

Lemma times_1 q : on_curve q = true -> times 1 q = q.
Proof. intros Hq. rewrite (times_succ 0 q Hq : times 1 q = _), times_0. apply add_neutral_l, Hq. Qed.

Theorem times_add m n q : on_curve q = true -> times (m + n) q = add (times m q) (times n q).
Proof.
  intros Hq. revert n. apply same_steps with q; [auto with curve .. | | intros n | intros n].
  - rewrite Z.add_0_r, times_0, add_neutral_r; auto with curve.
  - rewrite Z.add_assoc. apply times_succ, Hq.
  - rewrite times_succ, add_associative; auto with curve.
Qed.

Lemma times_double n q : on_curve q = true -> times (2 * n) q = add (times n q) (times n q).
Proof. rewrite <- Z.add_diag. apply times_add. Qed.

Lemma times_2 q : on_curve q = true -> times 2 q = add q q.
Proof. intros Hq. now rewrite (times_add 1 1 q Hq : times 2 q = _), times_1. Qed.

Theorem times_opp n q : on_curve q = true -> times (- n) q = negate (times n q).
Proof.
  intros Hq. symmetry. apply negate_unique; [auto with curve .. |].
  rewrite <- times_add, Z.add_opp_diag_l by exact Hq. apply times_0.
Qed.

Lemma times_sub m n q : on_curve q = true -> times (m - n) q = add (times m q) (negate (times n q)).
Proof. intros Hq. rewrite <- (times_opp n q Hq). exact (times_add m (- n) q Hq). Qed.

Theorem times_mul m n q : on_curve q = true -> times (m * n) q = times m (times n q).
Proof.
  intros Hq. revert m. apply same_steps with (times n q); [auto with curve .. | | intros m | intros m].
  - rewrite Z.mul_0_l, 2 times_0. reflexivity.
  - rewrite Z.mul_add_distr_r, Z.mul_1_l. apply times_add, Hq.
  - apply times_succ. auto with curve.
Qed.

Theorem times_over_add n q r : on_curve q = true -> on_curve r = true ->
  times n (add q r) = add (times n q) (times n r).
Proof.
  intros Hq Hr. revert n. apply same_steps with (add q r); [auto with curve .. | | intros n | intros n].
  - rewrite 3 times_0, add_neutral_l; auto with curve.
  - apply times_succ. auto with curve.
  - rewrite (times_succ n q Hq), (times_succ n r Hr). apply add_interchange; auto with curve.
Qed.

Lemma times_neutral n : times n NEUTRAL = NEUTRAL.
Proof. rewrite <- (times_0 NEUTRAL), <- times_mul, Z.mul_0_r; auto with curve. Qed.

Lemma times_negate n q : on_curve q = true -> times n (negate q) = negate (times n q).
Proof.
  intros Hq. symmetry. apply negate_unique; [auto with curve .. |].
  rewrite <- times_over_add, add_negate_l by auto with curve. apply times_neutral.
Qed.

Theorem multiply_times n q : on_curve q = true -> 0 <= n < 2^256 -> multiply n q = times n q.
Proof.
  intros Hq Hn. assert (Htop : top_bits n 256 = 0).
  { unfold top_bits. rewrite Z.shiftr_div_pow2 by easy. now apply Z.div_small. }
  unfold multiply. revert Htop. generalize 256%nat. intros count Htop.
  apply (for_down_invariant (fun i r => r = times (top_bits n i) q)); [| now rewrite Htop, times_0].
  intros i r ->. cbv zeta. rewrite (top_bits_step n i), <- (times_double _ q Hq).
  destruct (bit n i); cbn [Z.b2z]; [now rewrite times_succ | now rewrite Z.add_0_r].
Qed.

#[global] Strategy 100 [multiply].
#[global] Arguments multiply : simpl never.
