(** 600 half-delta divsteps take any odd f and 0 <= g <= f <= 2^255 to g = 0.

    From delta = 1/2, and g = 2^k h with h odd, it takes 2k + 1 steps to come back to delta = 1/2.
    Call that a lap. A certain norm of (f, g) shrinks in each lap by 32/43 a step, and it cannot
    fall below its least value on pairs with f odd. The idea of a polygon that the steps shrink is
    that of Wuille's, and of Bernstein's and Harrison's, sharper bounds. *)
From Coq Require Import Arith ZArith Lia List Bool.
From Rung.Math Require Import Divsteps.
Import ListNotations.
Local Open Scope Z_scope.

(** * Laps *)

Lemma odd_part g : g <> 0 -> exists k h, g = two_to k * h /\ Z.odd h = true.
Proof.
  assert (Hpositive : forall p, exists k h, Z.pos p = two_to k * h /\ Z.odd h = true).
  { induction p as [p _ | p (k & h & Hp & Hh) |]; [now exists O, (Z.pos p~1) | | now exists O, 1].
    exists (S k), h. now rewrite two_to_succ, <- Z.mul_assoc, <- Hp. }
  destruct g as [| p | p]; [easy | auto |]. intros _. destruct (Hpositive p) as (k & h & Hp & Hh).
  exists k, (- h). now rewrite Z.odd_opp, Z.mul_opp_r, <- Hp.
Qed.

Lemma additions f k : Z.odd f = true -> forall g, exists m g', 0 <= m < two_to k /\ two_to k * g' = g + m * f /\
  divsteps k (Build_triple (Z.of_nat k - 1) f g) = Build_triple (-1) f g'.
Proof.
  intros Hf. induction k as [| k IH]; intros g; [exists 0, g; now rewrite Z.mul_1_l, Z.add_0_r |].
  cbn [divsteps divstep]. replace (Z.of_nat (S k) - 1) with (Z.of_nat k) by lia. rewrite two_to_succ.
  rewrite (proj2 (Z.ltb_ge _ 0)) by lia. destruct (Z.odd g) eqn:Hg.
  - pose proof (half_of_even (g + f) ltac:(now rewrite Z.odd_add, Hf, Hg)) as Hhalf. revert Hhalf.
    generalize ((g + f) / 2). intros h Hhalf. destruct (IH h) as (m & g' & Hm & Hsum & ->).
    exists (2 * m + 1), g'. repeat split; lia.
  - apply half_of_even in Hg. revert Hg. generalize (g / 2). intros h Hhalf.
    destruct (IH h) as (m & g' & Hm & Hsum & ->). exists (2 * m), g'. repeat split; lia.
Qed.

Lemma lap k f h : Z.odd f = true -> Z.odd h = true -> exists q g', 1 <= q <= 2 * two_to k - 1 /\
  2 * two_to k * g' = q * h - f /\ divsteps (k + S k) (Build_triple (-1) f (two_to k * h)) = Build_triple (-1) h g'.
Proof.
  intros Hf Hh. rewrite divsteps_add, halvings. cbn [divsteps divstep]. rewrite Hh, (proj2 (Z.ltb_lt _ 0)) by lia.
  replace (- (-1 - Z.of_nat k) - 2) with (Z.of_nat k - 1) by lia.
  pose proof (half_of_even (h - f) ltac:(now rewrite Z.odd_sub, Hf, Hh)) as Hhalf. revert Hhalf.
  generalize ((h - f) / 2). intros g Hhalf. destruct (additions h k Hh g) as (m & g' & Hm & Hsum & ->).
  exists (2 * m + 1), g'. repeat split; lia.
Qed.

(** * The norm *)

(** Its unit ball has two parallel sides for each linear form. tools/divstep_polygon.py finds them. *)
Definition forms : list (Z * Z) :=
  [(-191, -159); (-172, -186); (0, -344); (97, -377); (113, -378);
   (189, -330); (209, -314); (232, -232); (254, -123); (256, 0)].

Definition least : Z := 256.

Definition size (f g : Z) : Z := fold_right (fun l => Z.max (Z.abs (fst l * f + snd l * g))) 0 forms.

Lemma size_le f g r : size f g <= r <-> 0 <= r /\ forall l, In l forms -> Z.abs (fst l * f + snd l * g) <= r.
Proof.
  unfold size. rewrite <- Forall_forall. induction forms as [| l rest IH]; cbn [fold_right].
  - intuition constructor.
  - rewrite Z.max_lub_iff, Forall_cons_iff. tauto.
Qed.

Definition det (l m : Z * Z) : Z := fst l * snd m - snd l * fst m.

(** By Cramer's rule, [l] is a combination of two forms whose weights add up to at most [ratio]. *)
Definition covered (ratio : Z) (l : Z * Z) : bool :=
  existsb (fun '(m, n) => (0 <? Z.abs (det m n)) && (Z.abs (det l n) + Z.abs (det m l) <=? Z.abs (det m n) * ratio))
    (list_prod forms forms).

Lemma covered_sound ratio a b f g : covered ratio (a, b) = true -> Z.abs (a * f + b * g) <= ratio * size f g.
Proof.
  intros ([m n] & [Hm Hn]%in_prod_iff & [Hdet%Z.ltb_lt Hweights%Z.leb_le]%andb_true_iff)%existsb_exists.
  destruct (proj1 (size_le f g _) (Z.le_refl _)) as [Hsize Hall]. apply Hall in Hm, Hn.
  apply (Z.mul_le_mono_pos_l _ _ _ Hdet). rewrite <- Z.abs_mul, Z.mul_assoc.
  replace (det m n * _) with (det (a, b) n * (fst m * f + snd m * g) + det m (a, b) * (fst n * f + snd n * g))
    by (unfold det; cbn [fst snd]; ring).
  etransitivity; [apply Z.abs_triangle |]. etransitivity; [| apply Z.mul_le_mono_nonneg_r; eassumption].
  rewrite !Z.abs_mul, Z.mul_add_distr_r. apply Z.add_le_mono; now apply Z.mul_le_mono_nonneg_l; [apply Z.abs_nonneg |].
Qed.

Lemma size_least f g : Z.odd f = true -> least <= size f g.
Proof.
  intros Hf. pose proof (covered_sound 1 least 0 f g eq_refl) as Hcovered.
  assert (f <> 0) by now intros ->. unfold least in *. lia.
Qed.

(** * A lap shrinks the norm *)

(** (32 / 43)^(2k + 1) is [gain k / (2^(2k + 1) * loss k)]. *)
Definition gain (k : nat) : Z := 64 ^ Z.of_nat (k + S k).
Definition loss (k : nat) : Z := 43 ^ Z.of_nat (k + S k).

(** The form [l], after a lap, as a form before it: times 2^(2k + 1) and [loss k]. *)
Definition pulled_back (k : nat) (l : Z * Z) (q : Z) : Z * Z :=
  (loss k * (- snd l * two_to k), loss k * (2 * two_to k * fst l + snd l * q)).

Definition shrinks (k : nat) (l : Z * Z) (f g q : Z) : Prop :=
  Z.abs (fst (pulled_back k l q) * f + snd (pulled_back k l q) * g) <= gain k * size f g.

(** From here on, laps are checked with q at 0 and 2^(k + 1), which scales with k. *)
Definition long : nat := 5.

Definition extremes (k : nat) : list Z := if (k <? long)%nat then [1; 2 * two_to k - 1] else [0; 2 * two_to k].

Lemma certificate : forallb (fun '(k, l) => forallb (fun q => covered (gain k) (pulled_back k l q)) (extremes k))
  (list_prod (seq 0 (S long)) forms) = true.
Proof. vm_compute. reflexivity. Qed.

Lemma shrinks_further k l f g q : shrinks k l f g q -> shrinks (S k) l f g (2 * q).
Proof.
  unfold shrinks, pulled_back, gain, loss. cbn [fst snd]. rewrite two_to_succ.
  replace (Z.of_nat (S k + S (S k))) with (2 + Z.of_nat (k + S k)) by lia. rewrite !Z.pow_add_r by lia.
  generalize (64 ^ Z.of_nat (k + S k)) (43 ^ Z.of_nat (k + S k)). intros up down.
  set (before := down * _ * f + _). replace (_ * f + _) with (2 * 43 ^ 2 * before) by (subst before; ring).
  clearbody before. lia.
Qed.

Lemma shrinks_at_extremes l f g k : In l forms -> forall q, In q (extremes k) -> shrinks k l f g q.
Proof.
  intros Hl. induction k as [k IH] using lt_wf_ind. intros q Hq. destruct (le_lt_dec k long) as [Hshort | Hlong].
  - pose proof (proj1 (forallb_forall _ _) certificate (k, l)) as Hall. cbv beta iota in Hall.
    rewrite forallb_forall, in_prod_iff, in_seq in Hall. apply covered_sound, Hall; [split; [lia |] |]; assumption.
  - destruct k as [| k]; [lia |]. specialize (IH k (le_n _)). unfold extremes in *.
    rewrite (proj2 (Nat.ltb_ge k _)) in IH by lia. rewrite (proj2 (Nat.ltb_ge _ _)), two_to_succ in Hq by lia.
    destruct Hq as [<- | [<- | []]]; [apply (shrinks_further k l f g 0) | apply shrinks_further];
      apply IH; cbn [In]; auto.
Qed.

Lemma shrinks_between k l f g low high q : low <= q <= high -> shrinks k l f g low -> shrinks k l f g high ->
  shrinks k l f g q.
Proof.
  unfold shrinks. set (slope := loss k * snd l * g).
  set (start := fst (pulled_back k l 0) * f + snd (pulled_back k l 0) * g).
  assert (Haffine : forall t, fst (pulled_back k l t) * f + snd (pulled_back k l t) * g = start + slope * t)
    by (intros t; subst start slope; cbn [pulled_back fst snd]; ring).
  rewrite !Haffine, !Z.abs_le. generalize (gain k * size f g). clearbody start slope. clear.
  intros r Hq. destruct (Z.le_ge_cases 0 slope); nia.
Qed.

(** [r], shrunk for [n] steps, is below [least]. *)
Definition exhausted (n : nat) (r : Z) : Prop := 32 ^ Z.of_nat n * r < 43 ^ Z.of_nat n * least.

Lemma lap_shrinks k f h q g' : 1 <= q <= 2 * two_to k - 1 -> 2 * two_to k * g' = q * h - f ->
  43 ^ Z.of_nat (k + S k) * size h g' <= 32 ^ Z.of_nat (k + S k) * size f (two_to k * h).
Proof.
  intros Hq Hlap. fold (loss k). assert (Hloss : 0 < loss k) by (apply Z.pow_pos_nonneg; lia).
  etransitivity; [apply Z.mul_le_mono_pos_l; [exact Hloss |] | apply (Z.mul_div_le _ _ Hloss)].
  apply size_le. split.
  { apply Z.div_pos, Hloss.
    apply Z.mul_nonneg_nonneg; [now apply Z.pow_nonneg | apply (proj1 (size_le f (two_to k * h) _) (Z.le_refl _))]. }
  intros l Hl. apply Z.div_le_lower_bound; [exact Hloss |].
  assert (Hshrinks : shrinks k l f (two_to k * h) q).
  { pose proof (shrinks_at_extremes l f (two_to k * h) k Hl) as Hends%Forall_forall. unfold extremes in Hends.
    destruct Nat.ltb; rewrite !Forall_cons_iff in Hends; destruct Hends as (Hlow & Hhigh & _);
      refine (shrinks_between _ _ _ _ _ _ _ _ Hlow Hhigh); clear - Hq; lia. }
  assert (Hscale : two_to (k + S k) = two_to k * (2 * two_to k))
    by (rewrite <- two_to_succ; unfold two_to; rewrite <- Z.pow_add_r by lia; f_equal; lia).
  pose proof (two_to_pos (k + S k)) as Hpos. apply (Z.mul_le_mono_pos_l _ _ _ Hpos).
  unfold shrinks, gain in Hshrinks. change 64 with (2 * 32) in Hshrinks.
  rewrite Z.pow_mul_l, <- Z.mul_assoc in Hshrinks.
  etransitivity; [| exact Hshrinks].
  rewrite <- (Z.abs_eq (loss k)), <- (Z.abs_eq (two_to _)), <- !Z.abs_mul at 1 by now apply Z.lt_le_incl.
  apply Z.eq_le_incl. f_equal. rewrite Hscale. replace f with (q * h - 2 * two_to k * g') by (rewrite Hlap; ring).
  cbn [pulled_back fst snd]. ring.
Qed.

(** * The bound *)

Lemma exhausted_after m n r r' : 43 ^ Z.of_nat m * r' <= 32 ^ Z.of_nat m * r -> exhausted (m + n) r -> exhausted n r'.
Proof.
  unfold exhausted. rewrite Nat2Z.inj_add, !Z.pow_add_r by lia. intros Hshrunk Hall.
  apply (Z.mul_lt_mono_pos_l (43 ^ Z.of_nat m)); [apply Z.pow_pos_nonneg; lia |].
  apply (Z.mul_le_mono_nonneg_l _ _ (32 ^ Z.of_nat n)) in Hshrunk; [| now apply Z.pow_nonneg].
  revert Hshrunk Hall. generalize (43 ^ Z.of_nat m) (43 ^ Z.of_nat n) (32 ^ Z.of_nat m) (32 ^ Z.of_nat n). lia.
Qed.

Lemma exhausted_later m n r : (m <= n)%nat -> exhausted m r -> exhausted n r.
Proof.
  intros Hle Hfirst. induction Hle as [| n _ IH]; [assumption |]. unfold exhausted, least in *.
  rewrite Nat2Z.inj_succ, !Z.pow_succ_r by lia. pose proof (Z.pow_nonneg 43 (Z.of_nat n) ltac:(easy)) as Hpos.
  revert IH Hpos. generalize (43 ^ Z.of_nat n) (32 ^ Z.of_nat n). lia.
Qed.

Theorem divsteps_finish n : forall f g, Z.odd f = true -> exhausted (S n) (size f g) ->
  g_of (divsteps n (Build_triple (-1) f g)) = 0.
Proof.
  induction n as [n IH] using lt_wf_ind. intros f g Hf Hsmall.
  destruct (Z.eq_dec g 0) as [-> | (k & h & -> & Hh)%odd_part]; [now rewrite divsteps_finished |].
  destruct (lap k f h Hf Hh) as (q & g' & Hq & Hshrunk%(lap_shrinks _ _ _ _ _ Hq) & Hlap).
  destruct (le_lt_dec (k + S k) n) as [Hfits | Hlong].
  - replace n with (k + S k + (n - (k + S k)))%nat by (clear - Hfits; lia). rewrite divsteps_add, Hlap.
    apply IH; [clear - Hfits; lia | assumption |]. apply (exhausted_after _ _ _ _ Hshrunk).
    apply (exhausted_later (S n)); [clear; lia | assumption].
  - apply (exhausted_later _ (k + S k + 0)), (exhausted_after _ _ _ _ Hshrunk) in Hsmall; [| clear - Hlong; lia].
    apply (size_least h g') in Hh. unfold exhausted in Hsmall. rewrite !Z.mul_1_l in Hsmall. clear - Hh Hsmall. lia.
Qed.

Theorem divsteps_suffice f g : Z.odd f = true -> 0 <= g <= f -> f <= 2 ^ 255 ->
  g_of (divsteps 600 (Build_triple (-1) f g)) = 0.
Proof.
  intros Hodd Hg Hf. apply divsteps_finish; [assumption |].
  assert (Hsize : size f g <= 400 * 2 ^ 255).
  { apply size_le. split; [easy |]. apply Forall_forall. repeat (constructor; [cbn [fst snd]; lia |]). constructor. }
  eapply Z.le_lt_trans; [apply Z.mul_le_mono_nonneg_l; [now apply Z.pow_nonneg | exact Hsize] |].
  vm_compute. reflexivity.
Qed.
