(** Both routes of CombLegs.v give scalar * BASE, for every scalar of 256 bits. *)
From Rung.Algorithms Require Export CombPass.

(** * The two ends *)

(** The multiple of G that the whole comb makes. *)
Definition comb_total (k : Z) : Z :=
  8 * (row_weight 16 - 1) + 8 * (8 * column k 3 16 + 4 * column k 2 16 + 2 * column k 1 16 + column k 0 16).

Lemma comb_total_is_scalar k : 0 <= k < 2^256 -> multiple (comb_total k) = multiply k BASE.
Proof.
  intros Hk. rewrite <- (multiple_of_base k Hk). apply f_equal. unfold comb_total.
  rewrite columns_of_scalar, bits_small by exact Hk. ring.
Qed.

#[local] Opaque column row_weight.

Lemma comb_achieves {K} same (legs : K -> leg) names last : legs last = finish ->
  (forall v, leads (map legs names) v (hold [0%nat] (fun _ => comb_total (v scalar)))) ->
  forall flags, achieves (comb_itinerary same legs (names ++ [last])) 96 [32%N] flags (always_valid flags)
    (fun ins out => holds_point out (multiply (decode (nth 0 ins [])) BASE)).
Proof.
  intros Hlast Hroute flags ins v Hins _ Hinputs. pose proof (nth_is_bytes _ _ Hins 0%nat) as Hbytes.
  pose proof (eq_trans (Hinputs scalar 0%nat _ eq_refl) (whole_field_value 32 _ Hbytes)) as Hscalar.
  cbn [comb_itinerary leg_of route]. rewrite map_app. apply (leads_then _ _ _ _ _ (Hroute v)). intros v1 Hpoint.
  specialize (Hpoint 0%nat (or_introl eq_refl)). cbv beta in Hpoint.
  rewrite Hscalar, (comb_total_is_scalar _ (is_bytes_range _ _ Hbytes)) in Hpoint.
  cbn [map]. rewrite Hlast. apply leads_straight; [constructor |]. intros v2 _ Hsame%Forall_inv out _ Houtputs.
  cbn [promise_holds output point_of firstn map evaluate nth] in Hsame. rewrite !Forall2_cons_parts in Hsame.
  rewrite (Houtputs (At "out" 0) _ eq_refl), (Houtputs (At "out" 1) _ eq_refl),
    (Houtputs (At "out" 2) _ eq_refl) in Hsame.
  rewrite !bit_field_value in Hsame. destruct Hsame as (Hx & Hy & Hz & _). apply projective_holds.
  exact (proj2 (projective_respects _ _ Hx _ _ Hy _ _ Hz _ _ eq_refl) (extended_projective _ _ _ _ _ Hpoint)).
Qed.

(** * Four lanes side by side *)

Definition start_of (lane : nat) : Z := match lane with O => row_weight 16 - 1 | _ => 0 end.

Lemma start_all v : leads [vector_legs StartAll] v (fun v' =>
  v' scalar = v scalar /\ v' row = 0 /\ has_offsets all_lanes 0 v' /\ hold all_lanes start_of v').
Proof.
  apply leads_straight; [constructor |]. intros v' Honly Hset.
  destruct (is_extended_parts _ _ comb_start_right) as (x & y & z & t & Hstart & Hpoint). rewrite Hstart in Hset.
  apply become_holds in Hset; [| reflexivity]. split; [now look_back |].
  split; [exact (f_equal (hd 0) Hset) |]. split; intros lane Hlane.
  - apply (f_equal (fun zs => nth (S lane) zs 0)) in Hset. destruct Hlane as [<- | [<- | [<- | [<- | []]]]]; exact Hset.
  - apply (f_equal (fun zs => firstn 4 (skipn (5 + 4 * lane) zs))) in Hset.
    destruct Hlane as [<- | [<- | [<- | [<- | []]]]]; refine (eq_ind_r (fun p => is_extended p _) _ Hset).
    1: exact Hpoint. all: cbn [start_of]; rewrite multiple_0; exact extended_neutral.
Qed.

Fixpoint horner (n : nat -> Z) (steps lane : nat) : Z :=
  match steps, lane with
  | S step, O => horner n step 0 + horner n step (addend_at step)
  | S step, _ => horner n step lane
  | O, _ => n lane
  end.

Definition after_steps (n : nat -> Z) (steps : nat) (v : valuation) : Prop :=
  ((steps < 6)%nat -> v counter = addends steps) /\ hold all_lanes (horner n steps) v.

Lemma horner_step n step v : (step < 6)%nat -> after_steps n step v ->
  leads (map vector_legs [Take step; Join; Joined step]) v (after_steps n (S step)).
Proof.
  intros Hstep [Hcounter Hpoints]. cbn [map vector_legs].
  assert (Haddend : In (addend_at step) all_lanes) by (do 6 (destruct step as [| step]; [vm_compute; tauto |]); lia).
  apply leads_straight; [constructor; auto using given_holds |]. intros v1 Honly1 Htaken.
  cbn [other_point point_of combine map] in Htaken. open_promises Htaken. destruct Htaken as (Hx & Hy & Hz & Ht & _).
  apply leads_straight; [constructor |]. intros v2 Honly2 Hsum%Forall_inv.
  assert (Hjoined : hold all_lanes (horner n (S step)) v2).
  { intros lane Hlane. pose proof (Hpoints lane Hlane) as Hold.
    destruct Hlane as [<- | [<- | [<- | [<- | []]]]]; cbn [horner]; [| look_back; exact Hold ..].
    rewrite <- multiple_add.
    refine (point_sum_law (map v1 (point_of 0)) (map v1 other_point) _ _ _ _ _ Hsum); look_back.
    - exact Hold.
    - rewrite Hx, Hy, Hz, Ht. apply Hpoints, Haddend. }
  destruct (Nat.ltb_spec step 5); (apply leads_straight; [constructor; [apply given_holds; look_back |]; auto |]).
  all: intros v3 Honly3 Hnext; split; [intros Hmore | intros lane Hlane; look_back; apply Hjoined, Hlane].
  - exact (proj1 (Is_holds _ _ _ _) (Forall_inv Hnext)).
  - lia.
Qed.

Lemma horner_total n : horner n 6 0 = 8 * n 0%nat + 4 * n 1%nat + 2 * n 2%nat + n 3%nat.
Proof. cbv - [Z.add Z.mul]. ring. Qed.

Theorem side_by_side_achieves flags : achieves side_by_side 96 [32%N] flags (always_valid flags)
  (fun ins out => holds_point out (multiply (decode (nth 0 ins [])) BASE)).
Proof.
  apply (comb_achieves same_vector_leg vector_legs ([StartAll] ++ map InLanes (rounds 0) ++ [Transpose] ++
    flat_map (fun step => [Take step; Join; Joined step]) (seq 0 6)) FinishAll eq_refl).
  intros v. rewrite !map_app, map_map, map_flat_map.
  apply (leads_then _ _ _ _ _ (start_all v)). intros v1 (<- & Hrow & Hoffsets & Hstart).
  apply (leads_then _ _ _ _ _ (pass_adds _ _ _ _ Hrow Hoffsets Hstart)). intros v2 (_ & _ & Hsums).
  match type of Hsums with hold _ ?sums _ => set (n := sums) in Hsums end.
  apply leads_straight; [constructor |]. intros v3 Honly Hcounter%Forall_inv%Is_holds.
  eapply leads_weaken; [| apply (leads_loop (after_steps n)); [| apply horner_step]].
  - intros v4 [_ Hjoined] lane [<- | []].
    replace (comb_total (v1 scalar)) with (horner n 6 0); [apply Hjoined; now left |].
    rewrite horner_total. unfold n, comb_total.
    cbn [start_of offset_in Nat.sub N.of_nat Pos.of_succ_nat Pos.succ]. ring.
  - split; [intros _; exact Hcounter |]. intros lane Hlane. look_back. apply Hsums, Hlane.
Qed.

(** * One lane, four times *)

(** The multiple before a pass, which is doubled after all but the last. *)
Fixpoint before_pass (k : Z) (pass : nat) : Z :=
  match pass with
  | O => row_weight 16 - 1
  | S pass => (if (pass <? 3)%nat then 2 else 1) * (before_pass k pass + 8 * column k (offset_in pass 0) 16)
  end.

Definition after_passes (k : Z) (passes : nat) (v : valuation) : Prop :=
  v scalar = k /\ hold [0%nat] (fun _ => before_pass k passes) v /\
  ((passes < 4)%nat -> map v [row; counter; offset_of 0] = [0; Z.of_nat passes; Z.of_N (offset_in passes 0)]).

Lemma start_one v : leads [scalar_legs StartOne] v (after_passes (v scalar) 0).
Proof.
  apply leads_straight; [constructor |]. intros v' Honly Hset.
  destruct (is_extended_parts _ _ comb_start_right) as (x & y & z & t & Hstart & Hpoint). rewrite Hstart in Hset.
  apply become_holds in Hset; [| reflexivity]. split; [now look_back |]. split.
  - intros lane [<- | []]. apply (f_equal (skipn 3)) in Hset.
    refine (eq_ind_r (fun p => is_extended p _) _ Hset). exact Hpoint.
  - intros _. exact (f_equal (firstn 3) Hset).
Qed.

Lemma one_pass k pass v : (pass < 4)%nat -> after_passes k pass v ->
  leads (map scalar_legs (map InLane (rounds pass) ++ [Passed pass])) v (after_passes k (S pass)).
Proof.
  intros Hpass (<- & Hpoint & Hcounters). injection (Hcounters Hpass) as Hrow Hcounter Hoffset.
  assert (Hoffsets : has_offsets [0%nat] pass v) by (intros lane [<- | []]; exact Hoffset).
  rewrite map_app, map_map. apply (leads_then _ _ _ _ _ (pass_adds _ _ _ _ Hrow Hoffsets Hpoint)).
  intros v1 (Hscalar & Hstill & Hsum). specialize (Hsum 0%nat (or_introl eq_refl)).
  unfold after_passes. cbn [map scalar_legs before_pass].
  destruct (Nat.ltb_spec pass 3);
    (apply leads_straight; [constructor; [apply given_holds; congruence | constructor] |]).
  - intros v2 Honly [Hdouble Hset]%Forall_cons_iff. split; [look_back; exact Hscalar |].
    split; [intros lane [<- | []] | intros _; exact (become_holds _ _ _ _ Hset eq_refl)].
    rewrite <- Z.add_diag, <- multiple_add. exact (point_double_law _ _ _ Hsum Hdouble).
  - intros v2 Honly _. split; [look_back; exact Hscalar |]. split; [intros lane [<- | []] | lia].
    rewrite Z.mul_1_l. look_back. exact Hsum.
Qed.

Theorem in_turn_achieves flags : achieves in_turn 96 [32%N] flags (always_valid flags)
  (fun ins out => holds_point out (multiply (decode (nth 0 ins [])) BASE)).
Proof.
  apply (comb_achieves same_scalar_leg scalar_legs
    ([StartOne] ++ flat_map (fun pass => map InLane (rounds pass) ++ [Passed pass]) (seq 0 4)) FinishOne eq_refl).
  intros v. rewrite map_app, map_flat_map. apply (leads_then _ _ _ _ _ (start_one v)). intros v1 Hstart.
  eapply leads_weaken; [| apply (leads_loop _ _ _ _ Hstart), one_pass]. intros v2 (_ & Hpoint & _).
  replace (comb_total (v scalar)) with (before_pass (v scalar) 4); [exact Hpoint |]. unfold comb_total.
  cbn [before_pass Nat.ltb Nat.leb offset_in Nat.sub N.of_nat Pos.of_succ_nat Pos.succ]. ring.
Qed.
