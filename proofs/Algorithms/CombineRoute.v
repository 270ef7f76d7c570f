(** The route of the double-scalar multiplication computes what its contract asks. *)
From Coq Require Import Lia.
From Rung.Algorithms Require Export CombineSteps.
From Rung.Routes Require Import Bytes.

(** * Signed digits *)

(** The first [i] digits of [scalar] make [n], and the others are still in [rest]. Without its
    factor 15, this is 16^i scalar = 2^256 n + rest, less the eights in [rest]. *)
Definition taken (scalar : Z) (i : nat) (n rest : Z) : Prop :=
  0 <= rest < 2^256 /\ 16 ^ Z.of_nat i * (15 * scalar - 8) = 15 * (2^256 * n + rest - EIGHTS) - 8.

Lemma taken_none scalar : 0 <= scalar < 2^253 -> taken scalar 0 0 (scalar + EIGHTS).
Proof. unfold taken, EIGHTS. change (16 ^ Z.of_nat 0) with 1. lia. Qed.

Lemma taken_next scalar i n rest : taken scalar i n rest ->
  taken scalar (S i) (16 * n + (bits 252 4 rest - 8)) (16 * bits 0 252 rest).
Proof.
  intros [Hrange Hvalue]. pose proof (bits_split 0 252 4 rest) as Hparts. rewrite bits_small in Hparts by exact Hrange.
  pose proof (bits_range 0 252 rest) as Hlow. change (pow2 252) with (2^252) in *. change (0 + 252)%N with 252%N in *.
  unfold taken. rewrite Nat2Z.inj_succ, Z.pow_succ_r, <- Z.mul_assoc, Hvalue by apply Nat2Z.is_nonneg.
  revert Hparts Hlow. generalize (bits 252 4 rest) (bits 0 252 rest). clear. unfold EIGHTS. lia.
Qed.

Lemma taken_all scalar n rest : taken scalar 64 n rest -> n = scalar.
Proof. unfold taken, EIGHTS. change (16 ^ Z.of_nat 64) with (2^256). lia. Qed.

(** * Sums of two multiples *)

Section Combination.
  Variables (b a : point).
  Hypothesis Hb : on_curve b = true.
  Hypothesis Ha : on_curve a = true.

  Definition combination (m n : Z) : point := add (times m b) (times n a).

  Lemma combination_on_curve m n : on_curve (combination m n) = true.
  Proof using Hb Ha. exact (add_on_curve _ _ (times_on_curve m b Hb) (times_on_curve n a Ha)). Qed.

  Lemma combination_0 : combination 0 0 = NEUTRAL.
  Proof using. unfold combination. rewrite (times_0 b), (times_0 a). exact (add_neutral_r _ neutral_on_curve). Qed.

  Lemma combination_times c m n : times c (combination m n) = combination (c * m) (c * n).
  Proof using Hb Ha.
    unfold combination. rewrite (times_mul c m b Hb), (times_mul c n a Ha).
    exact (times_over_add c _ _ (times_on_curve m b Hb) (times_on_curve n a Ha)).
  Qed.

  Lemma combination_plus m n d e : add (add (combination m n) (times d b)) (times e a) = combination (m + d) (n + e).
  Proof using Hb Ha.
    rewrite <- (add_associative _ _ _ (combination_on_curve m n) (times_on_curve d b Hb) (times_on_curve e a Ha)).
    unfold combination. rewrite (times_add m d b Hb), (times_add n e a Ha).
    refine (add_interchange _ _ _ _ _ _ _ _); apply times_on_curve; assumption.
  Qed.
End Combination.

Lemma difference_as_combination b a c s k : on_curve b = true -> on_curve a = true -> on_curve c = true ->
  0 <= s < 2^253 -> 0 <= k < 2^253 ->
  add (multiply s b) (negate (add (multiply k a) c)) = add (combination b (negate a) s k) (negate c).
Proof.
  intros Hb Ha Hc Hs Hk. rewrite (multiply_times s b Hb), (multiply_times k a Ha) by (clear - Hs Hk; lia).
  unfold combination. rewrite (negate_add _ c (times_on_curve k a Ha) Hc), (times_negate k a Ha).
  exact (add_associative _ _ _ (times_on_curve s b Hb)
    (negate_on_curve _ (times_on_curve k a Ha)) (negate_on_curve c Hc)).
Qed.

Local Opaque combination.

(** * The main loop *)

Definition round_changes : list label :=
  [round_counter; step_counter; digits OfBase; digits OfA] ++ the_sum ++ addend.

Lemma adds_digit w place v p q : on_curve q = true -> serves v w q -> sum_is v p ->
  leads_by [Pick w; Plus_addend place] v (fun v' => only (digits w :: addend ++ the_sum) v v' /\
    sum_is v' (add p (times (bits 252 4 (v (digits w)) - 8) q)) /\ v' (digits w) = 16 * bits 0 252 (v (digits w))).
Proof.
  intros Hcurve Hq Hp. apply (leads_by_then [Pick w] _ _ _ _ (picks w v q Hcurve Hq)).
  intros v1 (Hsame1 & Hentry & Hshift). apply (sum_kept _ _ _ _ Hsame1 eq_refl) in Hp.
  eapply leads_weaken; [| exact (adds place v1 _ _ Hp Hentry)]. intros v2 [Hsame2 Hsum]. split; [| split].
  - refine (only_then _ _ _ _ _ (only_then _ _ _ _ _ (only_refl _ v) Hsame1 _) Hsame2 _); now destruct w.
  - exact Hsum.
  - rewrite Hsame2 by reflexivity. exact Hshift.
Qed.

Section Rounds.
  Variables (a : point) (s k : Z) (first : valuation).
  Hypothesis Ha : on_curve a = true.
  Hypothesis Htable : table_has first 8 a.

  Notation both := (combination BASE a).

  (** The sum is [scale] times what the first [i] digits of both scalars give. *)
  Definition summed (scale : Z) (i : nat) (v : valuation) : Prop :=
    only round_changes first v /\
    exists m n, sum_is v (both (scale * m) (scale * n)) /\
      taken s i m (v (digits OfBase)) /\ taken k i n (v (digits OfA)).

  Lemma adds_digits i v : summed 16 i v ->
    leads_by ([Pick OfBase; Plus_addend 1] ++ [Pick OfA; Plus_addend 2]) v
      (fun v' => summed 1 (S i) v' /\ v' round_counter = v round_counter).
  Proof using Ha Htable.
    intros (Hsame & m & n & Hsum & Hs%taken_next & Hk%taken_next).
    apply (leads_by_then _ _ _ _ _ (adds_digit OfBase 1 v _ BASE base_on_curve eq_refl Hsum)).
    intros v1 (Hsame1 & Hsum1 & Hrest1). pose proof (only_then _ _ _ _ _ Hsame Hsame1 eq_refl) as Hsince.
    eapply leads_weaken; [| exact (adds_digit OfA 2 v1 _ a Ha (table_kept _ _ _ 8 _ Hsince eq_refl Htable) Hsum1)].
    intros v2 (Hsame2 & Hsum2 & Hrest2). rewrite (Hsame1 (digits OfA) eq_refl) in Hsum2, Hrest2.
    split; [| now rewrite Hsame2, Hsame1]. split; [exact (only_then _ _ _ _ _ Hsince Hsame2 eq_refl) |].
    rewrite (Hsame2 (digits OfBase) eq_refl), Hrest1, Hrest2. do 2 eexists. split; [| exact (conj Hs Hk)].
    rewrite !Z.mul_1_l, <- (combination_plus _ _ base_on_curve Ha). exact Hsum2.
  Qed.

  Lemma next_round i v : summed 1 (S i) v -> v round_counter = Z.of_nat i ->
    leads_by (Next i :: four_doublings) v (fun v' => summed 16 (S i) v' /\ v' round_counter = Z.of_nat (S i)).
  Proof using Ha.
    intros (Hsame & m & n & Hsum & Hdigits) Hround. rewrite !Z.mul_1_l in Hsum.
    apply leads_straight; [now apply count_holds |].
    intros v1 Hsame1 [Hnext%count_promised Hstep%Forall_inv%count_promised]%Forall_cons_iff.
    apply (sum_kept _ _ _ _ Hsame1 eq_refl) in Hsum.
    eapply leads_weaken; [| exact (doubles v1 _ (combination_on_curve _ _ base_on_curve Ha m n) Hstep Hsum)].
    intros v2 [Hsame2 Hsum2]. split; [| now rewrite Hsame2].
    split; [exact (only_then _ _ _ _ _ (only_then _ _ _ _ _ Hsame Hsame1 eq_refl) Hsame2 eq_refl) |].
    exists m, n. rewrite <- (combination_times _ _ base_on_curve Ha 16).
    rewrite !(Hsame2 (digits _)), !(Hsame1 (digits _)) by reflexivity.
    exact (conj Hsum2 Hdigits).
  Qed.

  Theorem runs_rounds : 0 <= s < 2^253 -> 0 <= k < 2^253 -> first round_counter = 0 -> sum_is first NEUTRAL ->
    first (digits OfBase) = s + EIGHTS -> first (digits OfA) = k + EIGHTS ->
    leads_by (flat_map main_round (seq 0 64)) first
      (fun v => only round_changes first v /\ sum_is v (both s k) /\ v round_counter = 63).
  Proof using Ha Htable.
    intros Hs%taken_none Hk%taken_none Hround Hsum Hs_digits Hk_digits.
    pose (invariant (i : nat) v := summed (if i then 16 else 1) i v /\ v round_counter = Z.of_nat (pred i)).
    apply (leads_weaken _ (invariant 64%nat)); [| apply leads_by_loop].
    - intros v [(Hsame & m & n & Hall & Hm%taken_all & Hn%taken_all) Hlast]. rewrite !Z.mul_1_l, Hm, Hn in Hall.
      exact (conj Hsame (conj Hall Hlast)).
    - split; [| exact Hround]. split; [apply only_refl |]. exists 0, 0. rewrite Hs_digits, Hk_digits.
      split; [| exact (conj Hs Hk)]. rewrite Z.mul_0_r, combination_0. exact Hsum.
    - intros i v _ [Hsummed Hcount].
      apply (leads_by_then _ _ (fun v' => summed 16 i v' /\ v' round_counter = Z.of_nat i)).
      + destruct i as [| i]; [exact (conj Hsummed Hcount) | exact (next_round i v Hsummed Hcount)].
      + intros v1 [Hready Hnow]. eapply leads_weaken; [| exact (adds_digits i v1 Hready)].
        intros v2 [Hdone Hkept]. exact (conj Hdone (eq_trans Hkept Hnow)).
  Qed.
End Rounds.

(** * The whole route *)

Lemma starts v s k a c : v input_s = s -> v input_k = k ->
  map v input_a = [fst a; snd a] -> map v input_c = [fst c; snd c] ->
  0 <= s < 2^253 -> 0 <= k < 2^253 -> on_curve a = true -> on_curve c = true ->
  leads_by [Start] v (fun v' => v' (digits OfBase) = s + EIGHTS /\ v' (digits OfA) = k + EIGHTS /\
    row_is v' 9 (negate c) /\ sum_is v' (negate a) /\ v' row_counter = 0).
Proof.
  intros <- <- Hva Hvc Hs Hk Ha Hc. apply leads_straight.
  - apply on_curve_range in Ha, Hc. injection Hva as Hax Hay. injection Hvc as Hcx Hcy. unfold P in Ha, Hc.
    repeat (apply Forall_cons; [unfold premise_holds; lia |]). constructor.
  - intros v' _ Hall. rewrite !Forall_cons_iff, !Is_holds in Hall.
    destruct Hall as (Hs_digits & Hk_digits & Hlast & Hsum & Hrow%count_promised & _).
    unfold promise_holds in Hlast, Hsum. rewrite Hvc in Hlast. rewrite Hva in Hsum.
    refine (conj Hs_digits (conj Hk_digits (conj _ (conj _ Hrow)))).
    + exact (is_entry_congruent _ _ _ Hlast (entry_of_sound _ _ _ (negated_affine_sound c Hc))).
    + exact (is_extended_congruent _ _ _ Hsum (negated_affine_sound a Ha)).
Qed.

Lemma finishes v q r : v round_counter = 63 -> sum_is v q -> row_is v 9 r ->
  leads_by [Last; Plus_addend 3; Finish] v
    (fun v' => projective (v' (At "x" 0)) (v' (At "y" 0)) (v' (At "z" 0)) (add q r)).
Proof.
  intros Hround Hq Hr. apply leads_straight; [now apply count_holds |]. intros v1 Hsame Hcopy%Forall_inv.
  apply (leads_by_then [Plus_addend 3] [Finish] _ _ _
    (adds 3 v1 q r (sum_kept _ _ _ _ Hsame eq_refl Hq) (row_copied _ _ _ _ _ Hcopy Hr))).
  intros v2 [_ [Hsum _]]. apply leads_straight; [constructor |]. intros v3 _ Hout%Forall_inv.
  apply Forall2_cons_parts in Hout as [Hx [Hy [Hz _]%Forall2_cons_parts]%Forall2_cons_parts].
  exact (proj2 (projective_respects _ _ Hx _ _ Hy _ _ Hz _ _ eq_refl) Hsum).
Qed.

Theorem combine_achieved flags :
  achieves combine_itinerary 96 [32; 32; 64; 64]%N flags
    (fun ins => decode (nth 0 ins []) < 2^253 /\ decode (nth 1 ins []) < 2^253 /\
       on_curve (affine (nth 2 ins [])) = true /\ on_curve (affine (nth 3 ins [])) = true)
    (fun ins out => holds_point out (add (multiply (decode (nth 0 ins [])) BASE)
       (negate (add (multiply (decode (nth 1 ins [])) (affine (nth 2 ins []))) (affine (nth 3 ins [])))))).
Proof.
  intros ins v Hbytes (Hs & Hk & Ha & Hc) Hin. pose proof (nth_is_bytes _ _ Hbytes) as Hinput.
  apply (conj (proj1 (is_bytes_range _ _ (Hinput 0%nat)))) in Hs.
  apply (conj (proj1 (is_bytes_range _ _ (Hinput 1%nat)))) in Hk.
  rewrite (difference_as_combination _ _ _ _ _ base_on_curve Ha Hc Hs Hk).
  pose proof (negate_on_curve _ Ha) as Hnegated.
  eapply (leads_by_then [Start]); [refine (starts v _ _ _ _ _ _ _ _ Hs Hk Ha Hc) |].
  - rewrite (Hin input_s _ _ eq_refl). exact (whole_field_value _ _ (Hinput 0%nat)).
  - rewrite (Hin input_k _ _ eq_refl). exact (whole_field_value _ _ (Hinput 1%nat)).
  - unfold input_a, map. rewrite (Hin (At "a" 0) _ _ eq_refl), (Hin (At "a" 1) _ _ eq_refl).
    unfold coordinate_field. rewrite !bit_field_value. reflexivity.
  - unfold input_c, map. rewrite (Hin (At "c" 0) _ _ eq_refl), (Hin (At "c" 1) _ _ eq_refl).
    unfold coordinate_field. rewrite !bit_field_value. reflexivity.
  - intros v1 (Hs_digits & Hk_digits & Hlast & Hsum & Hrow).
    apply (leads_by_then _ _ _ _ _ (fills v1 _ Hnegated Hrow Hsum)). intros v2 (Hsame2 & Htable & Hround & Hneutral).
    rewrite <- Hsame2 in Hs_digits, Hk_digits by reflexivity.
    apply (leads_by_then _ _ _ _ _ (runs_rounds _ _ _ v2 Hnegated Htable Hs Hk Hround Hneutral Hs_digits Hk_digits)).
    intros v3 (Hsame3 & Hboth & Hdone).
    apply (row_kept _ _ _ 9 _ Hsame2 eq_refl), (row_kept _ _ _ 9 _ Hsame3 eq_refl) in Hlast.
    eapply leads_weaken; [| exact (finishes v3 _ _ Hdone Hboth Hlast)].
    intros v4 Hresult out _ Hout. cbv beta in Hresult.
    rewrite (Hout (At "x" 0) _ eq_refl), (Hout (At "y" 0) _ eq_refl), (Hout (At "z" 0) _ eq_refl) in Hresult.
    unfold coordinate_field in Hresult. rewrite !bit_field_value in Hresult. exact (projective_holds _ _ Hresult).
Qed.
