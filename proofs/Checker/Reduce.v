(** Reduces the coefficients of a polynomial, by folding: [Z.modulo] is several times slower. *)
From Rung.Checker Require Export Polynomial.

(** [modulus = 2^n - excess] *)
Fixpoint fold_down (modulus : Z) (n : N) (excess : Z) (fuel : nat) (z : Z) : Z :=
  match shift_right z n, fuel with
  | 0, _ => z
  | _, O => z mod modulus
  | high, S fuel => fold_down modulus n excess fuel (extract 0 n z + Integers.mul excess high)
  end.

(** The representative nearest to zero. *)
Definition shrink (modulus : Z) : Z -> Z :=
  if modulus <=? 0 then fun z => z else
  let n := Z.to_N (Z.log2_up modulus) in
  let excess := pow2 n - modulus in
  let half := Z.div2 modulus in
  let centre z := let r := fold_down modulus n excess 16 z in if half <? r then r - modulus else r in
  fun z => if Z.abs z <=? half then z else if z <? 0 then - centre (- z) else centre z.

Definition reduce (modulus : Z) : polynomial -> polynomial := map_coefficients (shrink modulus).

Lemma fold_down_sound modulus n fuel : modulus <> 0 -> forall z,
  congruent modulus (fold_down modulus n (pow2 n - modulus) fuel z) z.
Proof.
  intros Hmodulus. induction fuel as [| fuel IH]; intros z; cbn [fold_down].
  - destruct shift_right; reflexivity || now apply residue_congruent.
  - assert (Hfold : congruent modulus (extract 0 n z + (pow2 n - modulus) * shift_right z n) z).
    { exists (- shift_right z n). rewrite extract_eq, shift_right_eq, bits_floors, N.add_0_l, div_pow2_0. ring. }
    destruct shift_right; reflexivity || now rewrite Integers.mul_eq, IH.
Qed.

Lemma shrink_sound modulus z : congruent modulus (shrink modulus z) z.
Proof.
  unfold shrink. destruct (Z.leb_spec modulus 0); [reflexivity |]. cbv zeta.
  destruct (_ <=? _); [reflexivity |]. set (n := Z.to_N _).
  destruct (fold_down_sound modulus n 16 ltac:(lia) z) as [j Hj], (fold_down_sound modulus n 16 ltac:(lia) (- z))
    as [k Hk].
  destruct (z <? 0), (_ <? _); [exists (1 - k) | exists (- k) | exists (j - 1) | exists j]; lia.
Qed.

Lemma reduce_value env modulus p : congruent modulus (poly_value env (reduce modulus p)) (poly_value env p).
Proof.
  unfold reduce. induction p as [| [m c] p IH]; [reflexivity |].
  rewrite map_coefficients_cons. cbn [poly_value]. now rewrite IH, shrink_sound.
Qed.
