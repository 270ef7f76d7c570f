(** BASE has the prime order L. Each cast leaves a computation to [Qed], so that it is done once. *)
From Coq Require Import Znumtheory.
From Rung.Math Require Import Certificate.
From Rung.Math Require Export EdwardsGroup.
From Rung.Math Require Quadruples.

Theorem prime_L : prime L.
Proof.
  apply (certified 2 [(198211423230930754013084525763697, 1); (2, 2)]
    [Entry 198211423230930754013084525763697 5 [(3044861653679985063343, 1); (2, 4)];
     Entry 3044861653679985063343 3 [(137849, 1); (132667, 1); (2, 1)];
     Entry 137849 3 [(17231, 1); (2, 3)];
     Entry 132667 2 [(22111, 1); (2, 1)];
     Entry 22111 3 [(67, 1); (2, 1)];
     Entry 17231 7 [(1723, 1); (2, 1)];
     Entry 1723 2 [(41, 1); (2, 1)];
     Entry 67 2 [(11, 1); (2, 1)];
     Entry 41 3 [(2, 3)];
     Entry 11 2 [(2, 1)]]).
  vm_cast_no_check (eq_refl true).
Qed.

Lemma times_L : times L BASE = NEUTRAL.
Proof.
  replace L with (Z.pos (Z.to_pos L)) by now apply Z2Pos.id.
  apply (Quadruples.is_point_sound _ _ _
    (Quadruples.quad_times_sound (Z.to_pos L) _ _ (Quadruples.quad_of_sound _ base_on_curve))).
  vm_cast_no_check (eq_refl true).
Qed.

Lemma times_multiple m n q : on_curve q = true -> times n q = NEUTRAL -> times (m * n) q = NEUTRAL.
Proof. intros Hq Hn. rewrite (times_mul m n q Hq), Hn. apply times_neutral. Qed.

Theorem base_order n : times n BASE = NEUTRAL <-> (L | n).
Proof.
  pose proof (fun m => times_multiple m L _ base_on_curve times_L) as HL. split; [| intros [m ->]; apply HL].
  intros Hn. destruct (Zdivide_dec L n) as [Hdivides | Hcoprime]; [exact Hdivides | exfalso].
  destruct (Z.gcd_bezout L n 1) as (u & v & Hone); [apply Zgcd_1_rel_prime, (prime_rel_prime L prime_L n Hcoprime) |].
  pose proof (times_1 _ base_on_curve) as Hbase.
  rewrite <- Hone, (times_add _ _ _ base_on_curve), HL, (times_multiple v n _ base_on_curve Hn) in Hbase.
  rewrite (add_neutral_l _ neutral_on_curve) in Hbase. discriminate Hbase.
Qed.

Corollary times_mod_L n : times (n mod L) BASE = times n BASE.
Proof.
  rewrite (Z.div_mod n L) at 2 by easy. generalize (n / L), (n mod L). intros m r.
  rewrite (times_add _ _ _ base_on_curve), (proj2 (base_order (L * m)) (Z.divide_factor_l L m)).
  symmetry. apply add_neutral_l. auto with curve.
Qed.
