(** Inversion modulo P by 30 rounds of 20 divsteps, as integer functions.

    A round makes its steps on two packed words. Each has signed fields at bits 0, 21 and 42: the
    low bits of f or g, and a row of the negated matrix. The rows then act on (f, g), and on the
    cofactors (d, e), for which f = d x and g = e x modulo P. *)
From Coq Require Import Lia Znumtheory.
From Rung.Machine Require Export Micro.
From Rung.Math Require Export Divide Divsteps.
From Rung.Math Require Import DivstepBound.

Local Infix "==" := (congruent P) (at level 70).

(** Unfolded, twenty steps are a term of millions of nodes. *)
#[global] Opaque divsteps transition.

(** * Packed words *)

Definition low_part (s : triple) : triple := Build_triple (zeta_of s) (bits 0 20 (f_of s)) (bits 0 20 (g_of s)).

Definition pack (s : triple) : triple :=
  Build_triple (zeta_of s) (bits 0 20 (f_of s) - 2 ^ 41) (bits 0 20 (g_of s) - 2 ^ 62).

Definition FIELD_BIAS : Z := 2 ^ 20 + 2 ^ 41 + 2 ^ 62.

(** The row of the packed word [w], times (x, y). *)
Definition row (w x y : Z) : Z :=
  (2 ^ 20 - bits 21 21 (w + FIELD_BIAS)) * x + (2 ^ 20 - (w + FIELD_BIAS) / pow2 42) * y.

Definition next_low_bits (w f g : Z) : Z := bits 0 20 (w + row w (f / pow2 20) (g / pow2 20)).

Lemma low_bits_split x : 0 <= bits 0 20 x < 2 ^ 20 /\ x = bits 0 20 x + 2 ^ 20 * (x / pow2 20).
Proof. unfold bits. rewrite Z.div_1_r, Z.add_comm. split; [now apply Z.mod_pos_bound | now apply Z.div_mod]. Qed.

Lemma low_bits_shifted x k : bits 0 20 (x + k * 2 ^ 20) = bits 0 20 x.
Proof. unfold bits. rewrite !Z.div_1_r. now apply Z.mod_add. Qed.

Lemma unpacking c u v : - 2 ^ 20 <= c < 2 ^ 20 -> - 2 ^ 20 < u <= 2 ^ 20 ->
  let w := c + (u * - 2 ^ 21 + v * - 2 ^ 42) in
  (forall x y, row w x y = u * x + v * y) /\
  forall f g, next_low_bits w f g = bits 0 20 (c + (u * (f / pow2 20) + v * (g / pow2 20))).
Proof.
  intros Hc Hu w. assert (Hrow : forall x y, row w x y = u * x + v * y).
  { intros x y. unfold row, bits, FIELD_BIAS. change (pow2 21) with (2 ^ 21). change (pow2 42) with (2 ^ 42).
    rewrite <- (Z.div_unique_pos _ (2 ^ 42) (2 ^ 20 - v) (c + 2 ^ 20 + 2 ^ 21 * (2 ^ 20 - u))) by lia.
    rewrite <- (Z.div_unique_pos _ (2 ^ 21) (2 ^ 20 - u + 2 ^ 21 * (2 ^ 20 - v)) (c + 2 ^ 20)) by lia.
    rewrite <- (Z.mod_unique_pos _ (2 ^ 21) (2 ^ 20 - v) (2 ^ 20 - u)) by lia. ring. }
  split; [exact Hrow |]. intros f g. unfold next_low_bits.
  rewrite Hrow, <- (low_bits_shifted _ (2 * u + 2 ^ 22 * v)). f_equal. subst w. ring.
Qed.

Theorem packed_steps s : Z.odd (f_of s) = true ->
  let (p, s') := (divsteps 20 (pack s), divsteps 20 s) in
  (forall x y, transition 20 (low_part s) (x, y) = (row (f_of p) x y, row (g_of p) x y)) /\
  row (f_of p) (f_of s) (g_of s) = 2 ^ 20 * f_of s' /\ row (g_of p) (f_of s) (g_of s) = 2 ^ 20 * g_of s' /\
  low_part s' =
    Build_triple (zeta_of p) (next_low_bits (f_of p) (f_of s) (g_of s)) (next_low_bits (g_of p) (f_of s) (g_of s)).
Proof.
  destruct s as [zeta f g]. set (low := low_part _). cbn [f_of g_of]. intros Hodd.
  destruct (low_bits_split f) as [Hf0 Hf], (low_bits_split g) as [Hg0 Hg].
  assert (Hlow : Z.odd (f_of low) = true).
  { rewrite Hf in Hodd. change (2 ^ 20) with (2 * 2 ^ 19) in Hodd.
    now rewrite <- Z.mul_assoc, Z.odd_add_mul_2 in Hodd. }
  pose proof (divsteps_shifted 20 low (- 2 ^ 21) (- 2 ^ 42)) as Hpacked.
  pose proof (divsteps_shifted 20 low (f / pow2 20) (g / pow2 20)) as Hwhole.
  pose proof (proj2 (divsteps_exact 20 low Hlow)) as Hexact.
  pose proof (divsteps_bounded 20 low (2 ^ 20 - 1) Hlow) as Hsmall.
  pose proof (transition_bounded 20 low 1 (1, 0) ltac:(easy)) as Hentries.
  destruct (transition_linear 20 low) as (u & v & q & r & Hmatrix). rewrite Hmatrix in *.
  change (two_to 20) with (2 ^ 20) in *. destruct (divsteps 20 low) as [zeta' f' g'].
  unfold pair_within in *. cbn [low low_part zeta_of f_of g_of fst snd] in Hpacked, Hwhole, Hexact, Hsmall, Hentries.
  rewrite <- Hf, <- Hg in Hwhole. rewrite Hwhole.
  replace (divsteps 20 (pack _)) with
    (Build_triple zeta' (f' + (u * - 2 ^ 21 + v * - 2 ^ 42)) (g' + (q * - 2 ^ 21 + r * - 2 ^ 42)))
    by (rewrite <- Hpacked; reflexivity).
  clear Hpacked Hwhole Hlow Hodd. apply pair_equal_spec in Hexact as [Hf' Hg']. cbn [zeta_of f_of g_of].
  specialize (Hsmall ltac:(clear - Hf0 Hg0; lia)).
  destruct (unpacking f' u v) as [Hfirst ->]; [clear - Hsmall Hentries; lia .. |].
  destruct (unpacking g' q r) as [Hsecond ->]; [clear - Hsmall Hentries; lia .. |].
  split; [intros x y; now rewrite Hfirst, Hsecond |]. rewrite Hfirst, Hsecond, !Z.mul_add_distr_l, <- Hf', <- Hg'.
  repeat split; rewrite Hf at 1; rewrite Hg at 1; ring.
Qed.

(** * Division by 2^20 modulo P *)

Definition NINETEENTH : Z := 0xbca1b.

Definition scale_down (t : Z) : Z := (t + bits 0 20 (t * NINETEENTH) * P) / pow2 20.

Lemma scale_down_spec t : exists m, 0 <= m < 2 ^ 20 /\ 2 ^ 20 * scale_down t = t + m * P.
Proof.
  unfold scale_down. destruct (low_bits_split (t * NINETEENTH)) as [Hm Hsplit]. eexists. split; [exact Hm |].
  revert Hsplit. generalize (bits 0 20 (t * NINETEENTH)) (t * NINETEENTH / pow2 20). clear. intros m k Hsplit.
  replace (t + m * P) with ((2 ^ 235 * m + 19 * k - 14 * t) * 2 ^ 20) by (unfold P, NINETEENTH in *; lia).
  now rewrite Z.div_mul, Z.mul_comm.
Qed.

Lemma scale_down_exact k : scale_down (2 ^ 20 * k) = k.
Proof.
  unfold scale_down. replace (_ * NINETEENTH) with (0 + k * NINETEENTH * 2 ^ 20) by ring.
  rewrite low_bits_shifted. change (bits 0 20 0 * P) with 0. now rewrite Z.add_0_r, Z.mul_comm, Z.div_mul.
Qed.

Lemma scale_down_bounded t n : - (2 ^ 20 * (n * P)) < t <= 2 ^ 20 * (n * P) ->
  - ((n + 1) * P) < scale_down t <= (n + 1) * P.
Proof. destruct (scale_down_spec t) as (m & Hm & Hsum). unfold P in *. lia. Qed.

Lemma scale_down_tracks w x d e f g f' : d * x == f -> e * x == g -> row w f g = 2 ^ 20 * f' ->
  scale_down (row w d e) * x == f'.
Proof.
  intros Hd He Hrow. apply (cancel_factor prime_P (2 ^ 20)); [now apply nonzero_residue |].
  destruct (scale_down_spec (row w d e)) as (m & _ & Hsum). rewrite Z.mul_assoc, Hsum, <- Hrow. unfold row.
  generalize (2 ^ 20 - bits 21 21 (w + FIELD_BIAS)) (2 ^ 20 - (w + FIELD_BIAS) / pow2 42). intros u v.
  rewrite <- Hd, <- He. exists (m * x). ring.
Qed.

(** * Rounds *)

Lemma P_odd : Z.odd P = true.
Proof. reflexivity. Qed.

Section Rounds.
  Variable x : Z.

  Definition after_rounds (i : nat) : triple := divsteps (i * 20) (Build_triple (-1) P x).

  Record cofactors (i : nat) (d e : Z) : Prop := {
    d_tracks : d * x == f_of (after_rounds i);
    e_tracks : e * x == g_of (after_rounds i);
    cofactors_bounded : pair_within ((Z.of_nat i + 1) * P) (d, e);
    zero_stays : x = 0 -> d = 0
  }.

  Lemma first_cofactors : cofactors 0 0 1.
  Proof. split; [now exists (-1) | now rewrite Z.mul_1_l | easy | easy]. Qed.

  Theorem one_round i d e : cofactors i d e ->
    let s := after_rounds i in let s' := after_rounds (S i) in let p := divsteps 20 (pack s) in
    let act w a b := scale_down (row w a b) in let next w := next_low_bits w (f_of s) (g_of s) in
    cofactors (S i) (act (f_of p) d e) (act (g_of p) d e) /\
    f_of s' = act (f_of p) (f_of s) (g_of s) /\ g_of s' = act (g_of p) (f_of s) (g_of s) /\
    pack s' = Build_triple (zeta_of p) (next (f_of p) - 2 ^ 41) (next (g_of p) - 2 ^ 62).
  Proof.
    intros [Hd He Hbounded Hzero] s s' p. cbv beta zeta.
    assert (Hnext : divsteps 20 s = s') by (unfold s, s', after_rounds; rewrite <- divsteps_add; f_equal; lia).
    pose proof (packed_steps s (proj1 (divsteps_exact _ (Build_triple _ _ _) P_odd))) as Hsteps.
    cbv beta iota in Hsteps. rewrite Hnext in Hsteps. fold p in Hsteps. clearbody p.
    destruct Hsteps as (Hmatrix & Hf & Hg & Hlow).
    rewrite Hf, Hg, !scale_down_exact. repeat apply conj; try reflexivity; [split |].
    - exact (scale_down_tracks _ _ _ _ _ _ _ Hd He Hf).
    - exact (scale_down_tracks _ _ _ _ _ _ _ Hd He Hg).
    - apply (transition_bounded 20 (low_part s)) in Hbounded. rewrite Hmatrix in Hbounded. rewrite Nat2Z.inj_succ.
      split; apply scale_down_bounded, Hbounded.
    - intros Hx. specialize (Hmatrix d e). rewrite transition_finished in Hmatrix.
      + apply pair_equal_spec in Hmatrix as [<- _]. now rewrite (Hzero Hx).
      + unfold s, after_rounds. now rewrite divsteps_finished.
    - exact (f_equal (fun t => Build_triple (zeta_of t) (f_of t - 2 ^ 41) (g_of t - 2 ^ 62)) Hlow).
  Qed.

  Lemma rounds_bounded i : 0 <= x < P -> pair_within P (f_of (after_rounds i), g_of (after_rounds i)).
  Proof. intros Hx. apply divsteps_bounded; [exact P_odd |]. unfold pair_within. cbn [fst snd f_of g_of]. lia. Qed.

  Lemma last_f : 0 < x < P -> f_of (after_rounds 30) = 1 \/ f_of (after_rounds 30) = -1.
  Proof.
    intros Hx. unfold after_rounds. change (30 * 20)%nat with 600%nat.
    pose proof (divsteps_suffice P x P_odd ltac:(lia) ltac:(easy)) as Hg. revert Hg. generalize 600%nat. intros n Hg.
    set (s := Build_triple _ _ _) in *. apply Z.divide_1_r.
    destruct (divsteps_divisors n (f_of (divsteps n s)) s P_odd) as [HP Hdivides].
    { rewrite Hg. split; [reflexivity | apply Z.divide_0_r]. }
    apply (rel_prime_le_prime x P prime_P); [lia | exact Hdivides | exact HP].
  Qed.

  (** Bit 1 tells 1 from -1. *)
  Theorem last_cofactor d e : 0 <= x < P -> cofactors 30 d e ->
    (1 - 2 * bits 1 1 (f_of (after_rounds 30))) * d == divide 1 x.
  Proof.
    intros Hx [Hd _ _ Hzero]. pose proof last_f as Hf. revert Hd Hf. generalize (f_of (after_rounds 30)).
    intros f Hd Hf.
    destruct (Z.eq_dec x 0) as [Hx0 | Hnonzero]; [now rewrite Hzero, Z.mul_0_r, divide_by_zero by now rewrite ?Hx0 |].
    assert (Hunit : ~ x == 0) by now rewrite (vanishes_iff prime_P), Z.mod_small.
    apply (cancel_factor prime_P x _ _ Hunit). rewrite (divide_spec 1 x Hunit), Z.mul_comm, <- Z.mul_assoc, Hd.
    apply equal_congruent. now destruct Hf as [-> | ->]; [lia | ..].
  Qed.
End Rounds.
