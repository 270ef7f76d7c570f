(** Powers modulo an odd number, by Montgomery's method in radix 16. On Coq's integers this is
    several times faster than dividing. *)
From Coq Require Import ZArith List Lia Morphisms Setoid.
Open Scope Z_scope.

Fixpoint progression (count : nat) (first step : Z) : list Z :=
  match count with O => nil | S less => first :: progression less (first + step) step end.

Definition multiples (b : Z) : list Z := progression 16 0 b.

Definition by_last_digit (a : Z) (table : list Z) : Z := nth (Z.to_nat (Z.land a 15)) table 0.

Lemma nth_progression count step : forall i first, (i < count)%nat ->
  nth i (progression count first step) 0 = first + Z.of_nat i * step.
Proof. induction count as [|less IH]; intros [|i] first Hi; cbn [progression nth]; rewrite ?IH; lia. Qed.

Lemma last_digit_multiple a b : by_last_digit a (multiples b) = (a - 16 * Z.shiftr a 4) * b.
Proof.
  unfold by_last_digit, multiples. rewrite (Z.land_ones a 4 : _ -> Z.land a 15 = _), Z.shiftr_div_pow2 by easy.
  change (2 ^ 4) with 16. rewrite <- Z.mod_eq by easy. generalize (Z.mod_pos_bound a 16 eq_refl).
  generalize (a mod 16). intros digit Hdigit. rewrite nth_progression, Z2Nat.id; lia.
Qed.

Section Modulus.
  Variables (n sixteenth : Z) (sixteenths : list Z) (width : nat).

  Definition divide_by_16 (x : Z) : Z := Z.shiftr x 4 + by_last_digit x sixteenths.

  (** (sum + a b) / 16^steps, if [table] has the multiples of b. *)
  Fixpoint scaled (steps : nat) (a b : Z) (table : list Z) (sum : Z) : Z :=
    match steps with
    | O => sum + a * b
    | S less => scaled less (Z.shiftr a 4) b table (divide_by_16 (sum + by_last_digit a table))
    end.

  Definition times (a b : Z) : Z := scaled width a b (multiples b) 0.

  Fixpoint raise (a : Z) (e : positive) : Z :=
    match e with
    | 1 => a
    | e~0 => let b := raise a e in times b b
    | e~1 => let b := raise a e in times a (times b b)
    end%positive.

  Local Infix "==" := (eqm n) (at level 70).
  Local Existing Instances eqm_setoid Zplus_eqm Zmult_eqm.

  Hypothesis is_sixteenth : 16 * sixteenth == 1.
  Hypothesis are_sixteenths : sixteenths = multiples sixteenth.

  Lemma cancel_16 x y z : x = y * (16 * sixteenth) + z -> x == y + z.
  Proof. intros ->. now rewrite is_sixteenth, Z.mul_1_r. Qed.

  Lemma scaled_is_product steps : forall a b sum,
    scaled steps a b (multiples b) sum == (sum + a * b) * sixteenth ^ Z.of_nat steps.
  Proof.
    induction steps as [|less IH]; intros a b sum; cbn [scaled]; [now rewrite Z.mul_1_r|].
    rewrite IH, Nat2Z.inj_succ, Z.pow_succ_r, Z.mul_assoc by apply Nat2Z.is_nonneg. apply Zmult_eqm; [|reflexivity].
    unfold divide_by_16. rewrite are_sixteenths, !last_digit_multiple, Z.add_shuffle0.
    symmetry. apply cancel_16. ring.
  Qed.

  Let unit := sixteenth ^ Z.of_nat width.

  Lemma times_represents a b x y : a * unit == x -> b * unit == y -> times a b * unit == x * y.
  Proof. intros <- <-. unfold times. rewrite scaled_is_product. unfold eqm, unit. f_equal. ring. Qed.

  Lemma raise_represents a x e : a * unit == x -> raise a e * unit == x ^ Z.pos e.
  Proof.
    intros Ha. induction e as [e IH|e IH|]; cbn [raise].
    - rewrite Pos2Z.inj_xI, Z.pow_add_r, Z.pow_twice_r, Z.pow_1_r, (Z.mul_comm _ x) by easy.
      auto using times_represents.
    - rewrite Pos2Z.inj_xO, Z.pow_twice_r. auto using times_represents.
    - rewrite Z.pow_1_r. exact Ha.
  Qed.

  Lemma enter_represents x : (x * 16 ^ Z.of_nat width) mod n * unit == x.
  Proof.
    unfold unit. rewrite Zmod_eqm, <- Z.mul_assoc, <- Z.pow_mul_l. clear unit.
    induction width as [|less IH]; [now rewrite Z.mul_1_r|].
    rewrite Nat2Z.inj_succ, Z.pow_succ_r, Z.mul_shuffle3 by apply Nat2Z.is_nonneg.
    now rewrite IH, is_sixteenth, Z.mul_1_l.
  Qed.

  Lemma leave a x : a * unit == x -> times a 1 mod n = x mod n.
  Proof. intros Ha. change (times a 1 == x). unfold times. rewrite scaled_is_product, Z.mul_1_r. exact Ha. Qed.
End Modulus.

(** With 16^width above 64n, every value stays below 32n. *)
Definition power_mod (n x e : Z) : Z :=
  let sixteenths := multiples ((Z.div2 n + 1) ^ 4 mod n) in
  let width := Z.to_nat (Z.log2 n / 4 + 3) in
  times sixteenths width (raise sixteenths width ((x * 16 ^ Z.of_nat width) mod n) (Z.to_pos e)) 1 mod n.

Lemma sixteenth_inverts n : Z.odd n = true -> eqm n (16 * ((Z.div2 n + 1) ^ 4 mod n)) 1.
Proof.
  intros Hodd. unfold eqm. rewrite Zmult_mod_idemp_r, <- (Z_mod_plus_full 1 (n ^ 3 + 4 * n ^ 2 + 6 * n + 4) n).
  f_equal. generalize (Z.div2_odd n). rewrite Hodd. generalize (Z.div2 n). intros half ->. cbn [Z.b2z]. ring.
Qed.

Theorem power_mod_correct n x e : Z.odd n = true -> 0 < e -> power_mod n x e = x ^ e mod n.
Proof.
  intros Hinverts%sixteenth_inverts He. rewrite <- (Z2Pos.id e He) at 2.
  apply (leave _ _ _ _ Hinverts eq_refl), (raise_represents _ _ _ _ Hinverts eq_refl), enter_represents, Hinverts.
Qed.
