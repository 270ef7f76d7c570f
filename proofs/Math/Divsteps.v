(** Bernstein and Yang's divsteps, in the variant that starts from delta = 1/2, and their matrices.

    A state is (zeta, f, g), with zeta = - delta - 1/2 and f odd. The first n steps depend only on
    the low n bits of f and g, and are one linear map of (f, g), divided by 2^n. *)
From Coq Require Import ZArith Lia.
Local Open Scope Z_scope.

Record triple := { zeta_of : Z; f_of : Z; g_of : Z }.

Definition divstep (s : triple) : triple :=
  let (zeta, f, g) := s in
  if Z.odd g then
    if zeta <? 0 then Build_triple (- zeta - 2) g ((g - f) / 2) else Build_triple (zeta - 1) f ((g + f) / 2)
  else Build_triple (zeta - 1) f (g / 2).

Fixpoint divsteps (n : nat) (s : triple) : triple := match n with O => s | S n => divsteps n (divstep s) end.

Lemma divsteps_add m n : forall s, divsteps (m + n) s = divsteps n (divsteps m s).
Proof. induction m as [| m IH]; intros s; [reflexivity | apply IH]. Qed.

Lemma divsteps_last n s : divsteps (S n) s = divstep (divsteps n s).
Proof. now rewrite <- Nat.add_1_r, divsteps_add. Qed.

Definition two_to (n : nat) : Z := 2 ^ Z.of_nat n.

Lemma two_to_succ n : two_to (S n) = 2 * two_to n.
Proof. unfold two_to. rewrite Nat2Z.inj_succ. apply Z.pow_succ_r, Nat2Z.is_nonneg. Qed.

Lemma two_to_pos n : 0 < two_to n.
Proof. apply Z.pow_pos_nonneg; lia. Qed.

(** * The linear map *)

(** Twice what the step from [s] does, on any pair. *)
Definition mix (s : triple) (pair : Z * Z) : Z * Z :=
  let (x, y) := pair in
  if Z.odd (g_of s) then if zeta_of s <? 0 then (2 * y, y - x) else (2 * x, y + x) else (2 * x, y).

Fixpoint transition (n : nat) (s : triple) (pair : Z * Z) : Z * Z :=
  match n with O => pair | S n => transition n (divstep s) (mix s pair) end.

Lemma transition_linear n : forall s, exists u v q r,
  forall x y, transition n s (x, y) = (u * x + v * y, q * x + r * y).
Proof.
  induction n as [| n IH]; intros s; cbn [transition mix].
  - exists 1, 0, 0, 1. intros x y. f_equal; ring.
  - destruct (IH (divstep s)) as (u & v & q & r & Hlater). destruct Z.odd; [destruct Z.ltb |];
      [exists (- v), (2 * u + v), (- r), (2 * q + r) | exists (2 * u + v), v, (2 * q + r), r |
        exists (2 * u), v, (2 * q), r];
      intros x y; rewrite Hlater; f_equal; ring.
Qed.

Definition pair_within (bound : Z) (pair : Z * Z) : Prop := - bound < fst pair <= bound /\ - bound < snd pair <= bound.

Lemma transition_bounded n : forall s bound pair, pair_within bound pair ->
  pair_within (two_to n * bound) (transition n s pair).
Proof.
  induction n as [| n IH]; intros s bound [x y] Hpair; [now rewrite Z.mul_1_l |].
  rewrite two_to_succ, (Z.mul_comm 2), <- Z.mul_assoc. apply IH. unfold pair_within, mix in *.
  destruct Z.odd; [destruct Z.ltb |]; cbn [fst snd] in *; lia.
Qed.

Lemma half_of_even x : Z.odd x = false -> 2 * (x / 2) = x.
Proof. intros Heven. rewrite (Z.div2_odd x) at 2. rewrite Heven, Z.div2_div. apply Zplus_0_r_reverse. Qed.

Lemma divstep_exact s : Z.odd (f_of s) = true ->
  Z.odd (f_of (divstep s)) = true /\ mix s (f_of s, g_of s) = (2 * f_of (divstep s), 2 * g_of (divstep s)).
Proof.
  destruct s as [zeta f g]. cbn [divstep mix zeta_of f_of g_of]. intros Hf.
  destruct (Z.odd g) eqn:Hg; [destruct Z.ltb |]; cbn [f_of g_of];
    now rewrite half_of_even by now rewrite ?Z.odd_sub, ?Z.odd_add, ?Hf, Hg.
Qed.

Theorem divsteps_exact n : forall s, Z.odd (f_of s) = true -> Z.odd (f_of (divsteps n s)) = true /\
  transition n s (f_of s, g_of s) = (two_to n * f_of (divsteps n s), two_to n * g_of (divsteps n s)).
Proof.
  induction n as [| n IH]; intros s Hodd; [now rewrite !Z.mul_1_l |]. cbn [divsteps transition].
  destruct (divstep_exact s Hodd) as [[Hlast Hlater]%IH ->]. split; [assumption |].
  destruct (transition_linear n (divstep s)) as (u & v & q & r & Hmatrix). rewrite Hmatrix in *.
  injection Hlater as Hf Hg. rewrite two_to_succ. f_equal; lia.
Qed.

(** Higher bits change no decision, and go through the same map. *)
Theorem divsteps_shifted n : forall s a b,
  let t := Build_triple (zeta_of s) (f_of s + two_to n * a) (g_of s + two_to n * b) in
  let (s', image) := (divsteps n s, transition n s (a, b)) in
  divsteps n t = Build_triple (zeta_of s') (f_of s' + fst image) (g_of s' + snd image).
Proof.
  induction n as [| n IH]; intros s a b; cbv beta iota zeta; [now rewrite !Z.mul_1_l |].
  cbn [divsteps transition]. rewrite (surjective_pairing (mix s (a, b))), <- IH. f_equal. clear IH.
  destruct s as [zeta f g]. cbn [divstep mix zeta_of f_of g_of].
  rewrite two_to_succ, <- !Z.mul_assoc, Z.odd_add_mul_2.
  destruct Z.odd; [destruct Z.ltb |]; cbn [zeta_of f_of g_of fst snd];
    rewrite <- Z.div_add by easy; (f_equal; [| f_equal]); ring.
Qed.

(** * What steps keep *)

Lemma divsteps_zeta n : forall s, Z.abs (zeta_of (divsteps n s)) <= Z.abs (zeta_of s) + 2 * Z.of_nat n.
Proof.
  induction n as [| n IH]; intros s; cbn [divsteps]; [lia |]. specialize (IH (divstep s)).
  enough (Z.abs (zeta_of (divstep s)) <= Z.abs (zeta_of s) + 2) by lia. clear IH.
  destruct s as [zeta f g]. cbn [divstep]. destruct Z.odd; [destruct Z.ltb |]; cbn [zeta_of]; lia.
Qed.

Lemma divsteps_bounded n s bound : Z.odd (f_of s) = true -> pair_within bound (f_of s, g_of s) ->
  pair_within bound (f_of (divsteps n s), g_of (divsteps n s)).
Proof.
  intros Hodd Hlater%(transition_bounded n s). rewrite (proj2 (divsteps_exact n s Hodd)) in Hlater.
  unfold pair_within in *. cbn [fst snd] in *. pose proof (two_to_pos n) as Hpos.
  now rewrite <- Z.mul_opp_r, <- !Z.mul_lt_mono_pos_l, <- !Z.mul_le_mono_pos_l in Hlater.
Qed.

Lemma divsteps_divisors n k : forall s, Z.odd (f_of s) = true ->
  (k | f_of (divsteps n s)) /\ (k | g_of (divsteps n s)) -> (k | f_of s) /\ (k | g_of s).
Proof.
  induction n as [| n IH]; intros s Hodd; [easy |]. destruct (divstep_exact s Hodd) as [Hnext Hmix].
  intros [[a Ha] [b Hb]]%(IH _ Hnext). rewrite Ha, Hb in Hmix. clear - Hmix. unfold mix in Hmix.
  destruct Z.odd; [destruct Z.ltb |]; apply pair_equal_spec in Hmix as [Hf Hg]; split;
    [exists (a - 2 * b) | exists a | exists a | exists (2 * b - a) | exists a | exists (2 * b)]; lia.
Qed.

(** Steps on an even g only halve it. *)
Lemma halvings n : forall zeta f g, divsteps n (Build_triple zeta f (two_to n * g)) =
  Build_triple (zeta - Z.of_nat n) f g.
Proof.
  induction n as [| n IH]; intros zeta f g; [now rewrite Z.mul_1_l, Z.sub_0_r |]. cbn [divsteps divstep].
  rewrite two_to_succ, <- Z.mul_assoc, Z.odd_mul, (Z.mul_comm 2), Z.div_mul by easy. cbn [Z.odd andb].
  rewrite IH. f_equal. lia.
Qed.

Lemma divsteps_finished n s : g_of s = 0 -> divsteps n s = Build_triple (zeta_of s - Z.of_nat n) (f_of s) 0.
Proof. destruct s as [zeta f g]. cbn [g_of]. intros ->. now rewrite <- halvings, Z.mul_0_r. Qed.

Lemma transition_finished n : forall s x y, g_of s = 0 -> transition n s (x, y) = (two_to n * x, y).
Proof.
  induction n as [| n IH]; intros [zeta f g] x y Hg; [now rewrite Z.mul_1_l |]. cbn [g_of] in Hg. subst g.
  cbn [transition mix g_of Z.odd]. rewrite IH, two_to_succ by reflexivity. f_equal. ring.
Qed.
