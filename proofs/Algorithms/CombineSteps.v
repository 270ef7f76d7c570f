(** What the parts of the double-scalar multiplication's route do: an addition, four doublings, the
    choice of a digit's entry, and the filling of the table. *)
From Coq Require Import Lia.
From Rung.Algorithms Require Export CombineLegs.

Definition leads_by (steps : list step) := leads (map combine_leg steps).

Lemma leads_by_then first second (R Q : valuation -> Prop) v :
  leads_by first v R -> (forall v', R v' -> leads_by second v' Q) -> leads_by (first ++ second) v Q.
Proof. unfold leads_by. rewrite map_app. apply leads_then. Qed.

Lemma leads_by_loop (invariant : nat -> valuation -> Prop) round n v : invariant O v ->
  (forall i v, (i < n)%nat -> invariant i v -> leads_by (round i) v (invariant (S i))) ->
  leads_by (flat_map round (seq 0 n)) v (invariant n).
Proof. unfold leads_by. rewrite map_flat_map. apply leads_loop. Qed.

Definition sum_is (v : valuation) (q : point) : Prop := is_extended (map v the_sum) q.
Definition row_is (v : valuation) (j : nat) (q : point) : Prop := is_entry (map v (row j)) q.

(** The first [n] rows hold the multiples of [q]. *)
Definition table_has (v : valuation) (n : nat) (q : point) : Prop :=
  forall j, (j < n)%nat -> row_is v j (times (Z.of_nat (S j)) q).

(** * What stays as it is *)

Definition avoids (xs ys : list label) : bool := forallb (fun y => negb (among xs y)) ys.

Lemma only_keeps xs v v' : only xs v v' -> forall ys, avoids xs ys = true -> map v' ys = map v ys.
Proof.
  intros Hsame ys Hapart. apply map_ext_in. intros y Hy. apply Hsame, negb_true_iff.
  exact (proj1 (forallb_forall _ _) Hapart y Hy).
Qed.

Lemma only_refl xs v : only xs v v.
Proof. easy. Qed.

Lemma sum_kept xs v v' q : only xs v v' -> avoids xs the_sum = true -> sum_is v q -> sum_is v' q.
Proof. intros Hsame Hapart. unfold sum_is. now rewrite (only_keeps _ _ _ Hsame _ Hapart). Qed.

Lemma row_kept xs v v' j q : only xs v v' -> avoids xs (row j) = true -> row_is v j q -> row_is v' j q.
Proof. intros Hsame Hapart. unfold row_is. now rewrite (only_keeps _ _ _ Hsame _ Hapart). Qed.

Lemma table_kept xs v v' n q : only xs v v' -> forallb (fun j => avoids xs (row j)) (seq 0 n) = true ->
  table_has v n q -> table_has v' n q.
Proof.
  intros Hsame Hapart Htable j Hj. apply (row_kept xs v); [assumption | | now apply Htable].
  apply (proj1 (forallb_forall _ _) Hapart), in_seq. lia.
Qed.

(** * Single legs *)

Lemma count_holds v x n : v x = Z.of_nat n -> Forall (premise_holds v) [count_is x n].
Proof. intros Hx. constructor; [now apply given_holds | constructor]. Qed.

Lemma count_promised v v' x n : promise_holds v v' (count_to x n) -> v' x = Z.of_nat n.
Proof. intros [Hlow Hhigh]. now apply Z.le_antisymm. Qed.

Lemma row_copied v v' i j q : promise_holds v v' (Congruent P (row i) (row j) unchanged_four) ->
  row_is v i q -> row_is v' j q.
Proof. exact (is_entry_congruent _ _ q). Qed.

Lemma adds place v q r : sum_is v q -> row_is v 8 r ->
  leads_by [Plus_addend place] v (fun v' => only the_sum v v' /\ sum_is v' (add q r)).
Proof.
  intros Hq Hr. apply leads_straight; [constructor |]. intros v' Hsame Hsum%Forall_inv. split; [assumption |].
  exact (is_extended_congruent _ _ _ Hsum (addition_sound _ _ _ _ Hq Hr)).
Qed.

Lemma counts_step j v : (j < 4)%nat -> v step_counter = Z.of_nat j ->
  leads_by [Again j] v (fun v' => only [step_counter] v v' /\ (j <> 3%nat -> v' step_counter = Z.of_nat (S j))).
Proof.
  intros Hj Hstep. destruct j as [| [| [| [|]]]]; [.. | lia];
    (apply leads_straight; [now apply count_holds |]); intros v' Hsame Hcount.
  1-3: split; [assumption | intros _; exact (count_promised _ _ _ _ (Forall_inv Hcount))].
  split; [intros x _; now apply Hsame | easy].
Qed.

Lemma doubles v q : on_curve q = true -> v step_counter = 0 -> sum_is v q ->
  leads_by four_doublings v (fun v' => only (step_counter :: the_sum) v v' /\ sum_is v' (times 16 q)).
Proof.
  intros Hcurve Hstep Hq.
  pose (invariant j v' := (only (step_counter :: the_sum) v v' /\ sum_is v' (times (2 ^ Z.of_nat j) q)) /\
    (j <> 4%nat -> v' step_counter = Z.of_nat j)).
  apply (leads_weaken _ (invariant 4%nat)); [now intros v' [Hdone _] |]. apply leads_by_loop.
  { split; [split; [apply only_refl |] | easy]. change (2 ^ Z.of_nat 0) with 1. now rewrite times_1. }
  intros j v1 Hj [[Hsame Hsum] Hcount]. apply leads_straight; [constructor |]. intros v2 Hsame2 Hdouble%Forall_inv.
  eapply leads_weaken; [| apply (counts_step j v2 Hj); rewrite Hsame2 by reflexivity; apply Hcount; lia].
  intros v3 [Hsame3 Hnext]. split; [split | intros Hmore; apply Hnext; lia].
  - exact (only_then _ _ _ _ _ (only_then _ _ _ _ _ Hsame Hsame2 eq_refl) Hsame3 eq_refl).
  - apply (sum_kept _ _ _ _ Hsame3 eq_refl). rewrite Nat2Z.inj_succ, Z.pow_succ_r, times_double by (assumption || lia).
    exact (is_extended_congruent _ _ _ Hdouble (doubling_sound _ _ Hsum)).
Qed.

(** * Digits *)

(** The multiples of [q] are at hand on side [w]. *)
Definition serves (v : valuation) (w : side) (q : point) : Prop :=
  match w with OfBase => q = BASE | OfA => table_has v 8 q end.

Lemma multiple_from_sound v w q n : serves v w q -> (n <= 8)%nat ->
  is_entry (map (evaluate (map v (fst (multiple_from w n)))) (snd (multiple_from w n))) (times (Z.of_nat n) q).
Proof.
  intros Hq Hn. destruct n as [| j]; [rewrite times_0; exact cached_neutral |]. destruct w; [| exact (Hq j Hn)].
  rewrite Hq. unfold multiple_from, snd. rewrite map_map, map_id. now apply base_entries_sound.
Qed.

Lemma picks w v q : on_curve q = true -> serves v w q ->
  leads_by [Pick w] v (fun v' => only (digits w :: addend) v v' /\
    row_is v' 8 (times (bits 252 4 (v (digits w)) - 8) q) /\ v' (digits w) = 16 * bits 0 252 (v (digits w))).
Proof.
  intros Hcurve Hq. pose proof (bits_range 252 4 (v (digits w))) as Hrange. change (pow2 4) with 16 in Hrange.
  destruct (Z_of_nat_complete _ (proj1 Hrange)) as [nibble Htop]. rewrite Htop in Hrange |- *.
  assert (Hleg : exists from to, map combine_leg [Pick w] = [forking from to (pick_fork w)])
    by (destruct w; do 2 eexists; reflexivity).
  unfold leads_by. destruct Hleg as (from & to & ->). apply (leads_forking _ _ _ (pick_case w nibble)).
  { apply in_map, in_seq. clear Htop. lia. }
  { constructor; [exact Htop | constructor]. }
  intros v' Hsame [Hentry Hshift%Forall_inv%Is_holds]%Forall_cons_iff. split; [assumption |]. split; [| exact Hshift].
  apply (is_entry_congruent _ _ _ Hentry). clear - Hcurve Hq Hrange. set (digit := Z.of_nat nibble - 8).
  pose proof (multiple_from_sound v w q (Z.abs_nat digit) Hq ltac:(lia)) as Hentry. rewrite Zabs2Nat.id_abs in Hentry.
  destruct (Z.ltb_spec digit 0).
  - apply negated_entry_sound in Hentry. rewrite <- times_opp in Hentry by assumption.
    now replace (- Z.abs digit) with digit in Hentry by lia.
  - now rewrite Z.abs_eq in Hentry.
Qed.

(** * The table *)

Definition filling_changes : list label := row_counter :: round_counter :: the_sum ++ addend ++ table_rows.

Local Ltac each_row j := do 8 (destruct j as [| j]; [reflexivity |]); lia.

Lemma stores j v q : on_curve q = true -> (j < 8)%nat -> v row_counter = Z.of_nat j ->
  sum_is v (times (Z.of_nat (S j)) q) -> table_has v j q ->
  leads_by [Cache; Store j] v (fun v' => only (addend ++ row j) v v' /\ table_has v' (S j) q /\ row_is v' 8 q).
Proof.
  intros Hcurve Hj Hrow Hsum Htable. apply leads_straight; [constructor |]. intros v1 Hsame1 Hentry%Forall_inv.
  assert (Hnew : row_is v1 8 (times (Z.of_nat (S j)) q))
    by exact (is_entry_congruent _ _ _ Hentry (entry_of_sound (map v the_sum) unchanged_four _ Hsum)).
  apply (table_kept _ _ _ _ _ Hsame1) in Htable; [| clear - Hj; each_row j].
  apply leads_straight; [apply count_holds; now rewrite Hsame1 |].
  intros v2 Hsame2 [Hstored Hfirst%Forall_inv]%Forall_cons_iff. split; [| split].
  - intros x Hx. rewrite Hsame2 by exact Hx. apply Hsame1.
    unfold among in Hx. rewrite existsb_app in Hx. now apply orb_false_iff in Hx.
  - intros i Hi. destruct (Nat.eq_dec i j) as [-> | Hother]; [exact (row_copied _ _ _ _ _ Hstored Hnew) |].
    apply (table_kept _ _ _ j _ Hsame2); [clear - Hj; each_row j | assumption | lia].
  - rewrite <- (times_1 q Hcurve). destruct j; [exact (row_copied _ _ _ _ _ Hfirst Hnew) |].
    apply (row_copied _ _ _ _ _ Hfirst), (Htable O). lia.
Qed.

(** What holds of the counters and the sum once [n] rows are filled. *)
Definition filled (q : point) (n : nat) (v : valuation) : Prop :=
  if (n =? 8)%nat then v round_counter = 0 /\ sum_is v NEUTRAL
  else v row_counter = Z.of_nat n /\ sum_is v (times (Z.of_nat (S n)) q).

Lemma counts_row j v q : (j < 8)%nat -> v row_counter = Z.of_nat j -> sum_is v (times (Z.of_nat (S (S j))) q) ->
  leads_by [Filled j] v (fun v' => only (row_counter :: round_counter :: the_sum) v v' /\ filled q (S j) v').
Proof.
  intros Hj Hrow Hsum. destruct j as [| [| [| [| [| [| [| [|]]]]]]]]; [.. | lia];
    (apply leads_straight; [now apply count_holds |]); intros v' Hsame [Hcount%count_promised Hrest]%Forall_cons_iff;
    (split; [exact (only_then _ _ _ _ _ (only_refl (row_counter :: round_counter :: the_sum) v) Hsame eq_refl) |]);
    (split; [exact Hcount |]).
  1-7: exact (sum_kept _ _ _ _ Hsame eq_refl Hsum).
  exact (is_extended_congruent _ _ _ (Forall_inv Hrest) extended_neutral).
Qed.

Theorem fills v q : on_curve q = true -> v row_counter = 0 -> sum_is v q ->
  leads_by (flat_map filling_round (seq 0 8)) v
    (fun v' => only filling_changes v v' /\ table_has v' 8 q /\ v' round_counter = 0 /\ sum_is v' NEUTRAL).
Proof.
  intros Hcurve Hrow Hsum.
  apply (leads_by_loop (fun n v' => only filling_changes v v' /\ table_has v' n q /\ filled q n v')).
  { split; [apply only_refl |]. split; [intros j Hj; lia |]. split; [assumption |].
    change (Z.of_nat 1) with 1. now rewrite times_1. }
  clear Hrow Hsum. intros j v1 Hj (Hsame & Htable & Hfilled). unfold filled in Hfilled.
  destruct (Nat.eqb_spec j 8); [lia |]. destruct Hfilled as [Hrow Hsum].
  apply (leads_by_then [Cache; Store j] _ _ _ _ (stores j v1 q Hcurve Hj Hrow Hsum Htable)).
  intros v2 (Hsame2 & Htable2 & Hfirst). apply (sum_kept _ _ _ _ Hsame2 eq_refl) in Hsum.
  apply (leads_by_then [Plus_addend 0] _ _ _ _ (adds 0 v2 _ _ Hsum Hfirst)). intros v3 [Hsame3 Hsum3].
  rewrite <- times_succ, Z.add_1_r, <- Nat2Z.inj_succ in Hsum3 by assumption.
  eapply leads_weaken; [| apply (counts_row j v3 q Hj); [now rewrite Hsame3, Hsame2 | assumption]].
  intros v4 [Hsame4 Hfilled]. split; [| split; [| assumption]].
  - refine (only_then _ _ _ _ _ (only_then _ _ _ _ _ (only_then _ _ _ _ _ Hsame Hsame2 _) Hsame3 eq_refl)
      Hsame4 eq_refl).
    clear - Hj. each_row j.
  - apply (table_kept _ _ _ _ _ Hsame4), (table_kept _ _ _ _ _ Hsame3), Htable2; clear - Hj; each_row j.
Qed.
