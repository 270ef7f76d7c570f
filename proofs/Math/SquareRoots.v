(** Square roots modulo P, which is 5 modulo 8, and the x of a point from its y. *)
From Coq Require Import Lia.
From Rung.Math Require Import EdwardsLaw EdwardsGroup.
From Rung.Math Require Twist.

Local Open Scope field_scope.

(** z^((P - 1) / 4) is a fourth root of 1, and it is 1 or -1 if z is a square. *)
Lemma character (z t : Fp) : t = z ^ ((P - 5) / 8) ->
  z = 0 \/ z * t^2 = 1 \/ z * t^2 = - (1) \/ (z * t^2 = I \/ z * t^2 = - I) /\ forall w, w^2 <> z.
Proof.
  assert (Hk : 0 <= (P - 5) / 8 /\ (X25519.P - 1 = (1 + (P - 5) / 8 * 2) * 4)%Z) by now vm_compute.
  revert Hk. generalize ((P - 5) / 8)%Z. intros k [Hk HP] Ht.
  assert (Hfermat : forall x : Fp, x <> 0 -> (x * (x ^ k) ^ 2) ^ 4 = 1).
  { intros x Hx. rewrite <- (fermat_in_field x Hx), HP. clear HP.
    rewrite Twist.power_mul, Twist.power_add, Twist.power_mul by lia. ring. }
  clear HP. destruct (equal_spec z 0) as [Hz | Hz]; [now left | right].
  pose proof (Hfermat z Hz) as Hfourth. rewrite <- Ht in Hfourth.
  apply Twist.fourth_roots in Hfourth as [[Hc | Hc] | Hc]; [now left | now right; left | right; right].
  split; [exact Hc |]. intros w <-. assert (Hw : w <> 0) by (contradict Hz; ring [Hz]).
  rewrite <- Twist.power_mul, Z.mul_comm, Twist.power_mul in Ht by easy.
  apply (different (Twist.i ^ 2) 1); [vm_compute; reflexivity |]. rewrite <- (Hfermat w Hw).
  transitivity ((w^2 * t^2)^2); [destruct Hc as [-> | ->]; ring |].
  rewrite Ht. generalize (w ^ k). intros g. ring.
Qed.

Definition candidate (s : Z) : Z :=
  let x := pow s ((P + 3) / 8) P in if (x^2 mod P =? s)%Z then x else (x * I mod P)%Z.

Lemma square_test x s : 0 <= s < P -> reflect (of_Z x ^ 2 = s) (x^2 mod P =? s)%Z.
Proof.
  intros Hs. apply iff_reflect.
  rewrite <- of_Z_pow, <- in_field, (congruent_iff prime_P), (Z.mod_small s P Hs). symmetry. apply Z.eqb_eq.
Qed.

Lemma candidate_range s : 0 <= candidate s < P.
Proof.
  unfold candidate, pow. generalize ((P + 3) / 8)%Z. intros e. rewrite Zpow_facts.Zpow_mod_correct by easy.
  cbv zeta. destruct (_ =? _)%Z; apply residue_range.
Qed.

Lemma candidate_is_a_root s (w : Fp) : 0 <= s < P -> w^2 = s -> candidate s ^ 2 = s.
Proof.
  intros Hs Hw. unfold candidate.
  assert (Hx : of_Z (pow s ((P + 3) / 8) P) = s * s ^ ((P - 5) / 8)).
  { assert (He : 0 <= (P - 5) / 8 /\ ((P + 3) / 8 = Z.succ ((P - 5) / 8))%Z) by now vm_compute.
    revert He. generalize ((P - 5) / 8)%Z, ((P + 3) / 8)%Z. intros k e [Hk ->].
    rewrite <- of_Z_pow, <- of_Z_mul, <- (Z.pow_succ_r s k Hk). apply in_field, (pow_congruent prime_P). }
  pose proof (character s _ eq_refl) as Hcases. revert Hx Hcases.
  generalize (pow s ((P + 3) / 8) P), (s ^ ((P - 5) / 8)). intros x t Hx Hcases. cbv zeta.
  destruct (square_test x s Hs) as [Hroot | Hwrong]; [exact Hroot |]. push. rewrite Hx in *.
  destruct Hcases as [Hc | [Hc | [Hc | [_ Hnone]]]].
  - ring [Hc].
  - destruct Hwrong. ring [Hc].
  - ring [Hc I_squared].
  - destruct (Hnone w Hw).
Qed.

Lemma on_curve_by_square x y : 0 <= x < P -> 0 <= y < P ->
  on_curve (x, y) = true <-> of_Z x ^ 2 = (of_Z y ^ 2 - 1) / (D * of_Z y ^ 2 + 1).
Proof.
  intros Hx Hy. pose proof (D_square_plus_one y) as Hv.
  rewrite on_curve_iff, satisfies_iff. unfold x_of, y_of. cbn [fst snd].
  rewrite (proportional (D * y^2 + 1) _ 0 ((y^2 - 1) / (D * y^2 + 1)) (x^2) Hv) by (field; known).
  split; [intros (_ & _ & Hsquare) | intros Hsquare; do 2 (split; [assumption |])]; symmetry; exact Hsquare.
Qed.

Lemma same_y x x' y : on_curve (x, y) = true -> on_curve (x', y) = true -> x' = x \/ x' = (- x mod P)%Z.
Proof.
  intros Hq Hr. destruct (on_curve_range _ Hq) as [Hx Hy], (on_curve_range _ Hr) as [Hx' _]. cbn [fst snd] in *.
  apply (on_curve_by_square x y Hx Hy) in Hq. apply (on_curve_by_square x' y Hx' Hy) in Hr. rewrite <- Hq in Hr.
  apply equal_squares in Hr as [Hsame | Hopposite]; [left | right]; apply reduced_equal; auto using residue_range.
  - apply in_field, Hsame.
  - apply in_field. push. exact Hopposite.
Qed.
