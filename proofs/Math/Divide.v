(** [Edwards.divide] is division modulo P, and gives 0 for a divisor of 0. With these lemmas no
    proof need unfold it, which would raise a variable to a power of 255 bits. *)
From Coq Require Import Znumtheory.
From Rung.Spec Require Export Edwards.
From Rung.Math Require Export Modular.
From Rung.Math Require Primes.

Local Infix "==" := (congruent P) (at level 70).

Lemma prime_P : prime P.
Proof. exact Primes.prime_25519. Qed.

Lemma residue_range a : 0 <= a mod P < P.
Proof. now apply Z.mod_pos_bound. Qed.

Lemma reduced_equal a b : 0 <= a < P -> 0 <= b < P -> a == b -> a = b.
Proof. intros Ha Hb. now rewrite (congruent_iff prime_P), !Z.mod_small. Qed.

(** For a constant, the premise holds by [reflexivity]. *)
Lemma nonzero_residue a : (a mod P =? 0) = false -> ~ a == 0.
Proof. rewrite (vanishes_iff prime_P). apply Z.eqb_neq. Qed.

Lemma divide_range a b : 0 <= divide a b < P.
Proof. unfold divide. apply residue_range. Qed.

Lemma divide_power a b : divide a b == a * b ^ (P - 2).
Proof. unfold divide. generalize (P - 2). intros e. now rewrite (residue prime_P), (pow_congruent prime_P). Qed.

Lemma divide_spec a b : ~ b == 0 -> b * divide a b == a.
Proof.
  intros Hb%(pow_inverts prime_P). unfold divide. revert Hb. generalize (pow b (P - 2) P). intros w Hw.
  now rewrite (residue prime_P), Z.mul_shuffle3, Hw, Z.mul_1_r.
Qed.

Lemma divide_by_zero a b : b == 0 -> divide a b = 0.
Proof.
  intros Hb%(pow_vanishes prime_P b eq_refl). unfold divide. revert Hb. generalize (pow b (P - 2) P). intros w Hw.
  apply (vanishes_iff prime_P). now rewrite Hw, Z.mul_0_r.
Qed.

#[export] Instance divide_respects : Proper (congruent P ==> congruent P ==> eq) divide.
Proof.
  intros a a' Ha b b' Hb. apply reduced_equal; [apply divide_range .. |].
  rewrite (divide_power a), (divide_power a'). generalize (P - 2). intros e. now rewrite Ha, Hb.
Qed.

#[global] Strategy 100 [divide].
#[global] Arguments divide : simpl never.

Lemma divide_unique a b c : ~ b == 0 -> b * c == a -> divide a b = c mod P.
Proof.
  intros Hb Hc. apply reduced_equal; [apply divide_range | apply residue_range |].
  apply (cancel_factor prime_P b); [exact Hb |]. rewrite (residue prime_P), Hc. apply divide_spec, Hb.
Qed.

Lemma divide_by_inverse a b : divide a b = a * divide 1 b mod P.
Proof.
  apply reduced_equal; [apply divide_range | apply residue_range |].
  rewrite (residue prime_P), (divide_power a), (divide_power 1), Z.mul_1_l. reflexivity.
Qed.

Lemma divide_scale c a b : ~ c == 0 -> divide (c * a) (c * b) = divide a b.
Proof.
  intros Hc. destruct (Z.eq_dec (b mod P) 0) as [Hb | Hb]; rewrite <- (vanishes_iff prime_P) in Hb.
  - rewrite (divide_by_zero a b Hb). apply divide_by_zero. now rewrite Hb, Z.mul_0_r.
  - rewrite <- (Z.mod_small _ _ (divide_range a b)). apply divide_unique.
    + rewrite (product_vanishes prime_P). tauto.
    + rewrite <- Z.mul_assoc, (divide_spec a b Hb). reflexivity.
Qed.
