(** [rung_x25519_batch] meets its contract for every count, above any kernels that meet their own. *)
From Rung.Batch Require Export Functions.
From Rung.Signatures Require Import Link.

(** * The kernels *)

(** Not that of the field kernels. *)
Notation item := BatchContracts.item (only parsing).

Lemma item_slice m p n i : Z.of_nat i < n -> item i (slice m p (32 * n)) = slice m (p + 32 * Z.of_nat i) 32.
Proof.
  intros Hi. rewrite <- (member_slice m p (32 * n)) by lia. unfold BatchContracts.item, member. do 2 f_equal. lia.
Qed.

Lemma x25519_length scalar point : length_of (X25519.x25519 scalar point) = 32.
Proof.
  with_strategy transparent [X25519.x25519] unfold X25519.x25519. destruct X25519.ladder.
  unfold length_of. now rewrite encode_length.
Qed.

Lemma has_items (f : nat -> bytes) m : (forall i, length_of (f i) = 32) -> forall count first p,
  has p (32 * Z.of_nat count) (flat_map f (seq first count)) m ->
  forall i, (i < count)%nat -> slice m (p + 32 * Z.of_nat i) 32 = f (first + i)%nat.
Proof.
  intros Hlength. induction count as [| count IH]; intros first p Hall i Hi; [lia |]. cbn [seq flat_map] in Hall.
  apply (has_split 32) in Hall as [Hfirst Hrest]; [| apply Hlength | lia]. destruct i as [| i].
  - now rewrite Z.add_0_r, Nat.add_0_r.
  - rewrite <- Nat.add_succ_comm, <- (IH _ (p + 32)); [f_equal; lia | apply (has_at _ _ Hrest); lia | lia].
Qed.

Ltac by_kernel contract :=
  intros out r0 s r1 p r2 m Q Hrooms HQ; unfold calls_outside, contract, scalar_multiplication, on_buffers;
  cbv [prototype repeat app];
  cbn [with_more_stack inputs outputs requires ensures map number_of nth tl combine fst snd];
  eexists; split; [reflexivity | split; [is_reached | split; [| split; [exact Logic.I |]]]];
  [repeat (apply Forall_cons; [is_reached |]); apply Forall_nil |];
  intros m' _; rewrite !contents_sized; cbn [start size Z.of_N].

Lemma single_ladder extra : runs_ladders (with_more_stack extra x25519_kernel) 1.
Proof.
  by_kernel x25519_kernel. intros Hchanges Hout%(f_equal (hd [])). apply (HQ _ Hchanges). intros i Hi.
  replace i with 0 by lia. rewrite !Z.add_0_r. exact Hout.
Qed.

Lemma four_ladders extra : runs_ladders (with_more_stack extra x25519_four_kernel) 4.
Proof.
  by_kernel x25519_four_kernel. intros Hchanges Hout. apply (HQ _ Hchanges). intros i Hi.
  rewrite <- (Z2Nat.id i), <- (item_slice m s 4), <- (item_slice m p 4) by lia.
  apply (has_items _ m' (fun _ => x25519_length _ _) 4 0 out Hout). lia.
Qed.

(** The contract of a procedure that must not be called. Any code meets it. *)
Definition absent : contract := on_buffers 0 0 [0; 0]%N 0 (fun _ _ => False) (fun _ _ _ => False).

Lemma meets_absent reach p : meets_below reach absent (Some p).
Proof. intros s []%precondition. Qed.

Definition is_by_fours (g : grouping) : bool := if g then false else true.

Definition four_contract (extra : N) (g : grouping) : contract :=
  if g then absent else with_more_stack extra x25519_four_kernel.

Definition contract_of (extra : N) (g : grouping) (name : string) : contract :=
  if String.eqb name "rung_x25519_kernel" then with_more_stack extra x25519_kernel else four_contract extra g.

(** * The function's body *)

Definition batch_function : function :=
  Eval vm_compute in or_else (Build_function true [] [] Void) (function_in batch_c "rung_x25519_batch").

Lemma body_runs {C by_fours} out status s p n top m (Q : state -> Z -> Prop) : in_batch C by_fours ->
  forall room, status = 0 /\ room = 0 \/ 0 < status /\ room = n -> 0 <= 32 * n < size_limit C /\ floor C <= top - 2 ->
  in_place out s (32 * n) -> in_place out p (32 * n) -> disjoint out (32 * n) status room ->
  avoids (top - 2) 2 [(s, 32 * n); (p, 32 * n); (out, 32 * n); (status, room)] ->
  (forall m1 m', products m s p out n m1 -> products m s p out n m' ->
     bytes_are status room (fun i => 255 * Z.b2z (is_rejected m1 out i)) m' ->
     Q m' (- Z.b2z (any_rejected m1 out n) mod 2 ^ 32)) ->
  block_runs C (entry batch_function [Ptr out (32 * n); Ptr status room; Ptr s (32 * n); Ptr p (32 * n); Num n] top)
    (fun _ => 0) (statements batch_function) m (fun e k m' => gives C e k (last_statement batch_function) (Q m')).
Proof.
  intros HC room Hroom Hsizes Hs Hp Hstatus (Hown_s & Hown_p & Hown_out & Hown_status & _) HQ.
  pose (last := fun e k m' => gives C e k (last_statement batch_function) (Q m')). fold last.
  unfold batch_function. evaluate.
  statement. apply array_rule; [side | evaluate]. intros m0 Hfresh Hzero%zero_filled.
  apply (lowered_flag (top - 1)) in Hzero; [| lia].
  pose proof (fun a n => changes_elsewhere _ _ _ a n Hfresh) as Hinputs. clear Hfresh.
  call_batch HC. apply (multiply_calls _ _ _ _ _ _ _ HC (proj1 Hsizes) Hs Hp). advance. intros Hnew.
  assert (Hproducts : products m s p out n m1).
  { intros i Hi. rewrite (Hnew i Hi). f_equal; apply slice_moved; intros j Hj;
      [apply (Hinputs s (32 * n)) | apply (Hinputs p (32 * n))]; all_apart || lia. }
  clear Hnew Hinputs. specialize (fun m' => HQ m1 m' Hproducts). unfold products in Hproducts.
  call_batch HC. apply (judge_calls _ _ _ _ _ _ _ _ _ HC Hzero); [lia | | apart .. |].
  { destruct (Z.ltb_spec 0 status); cbn [Z.b2z]; lia. }
  clear Hzero. advance. intros Hany Hstatuses. word_inline. rewrite Z.add_0_r, Hany. clear Hany. finish.
  unfold last, batch_function. evaluate. specialize (HQ _ Hproducts Hstatuses).
  destruct (any_rejected m1 out n); exact HQ.
Qed.

(** * The contract *)

Section Promise.
  Variables (m m1 : state) (s p out n : Z).
  Hypothesis Hproducts : products m s p out n m1.
  Notation shared i := (X25519.x25519_dh (item i (slice m s (32 * n))) (item i (slice m p (32 * n)))).

  Lemma shared_is i : Z.of_nat i < n ->
    shared i = if is_rejected m1 out (Z.of_nat i) then None else Some (slice m1 (out + 32 * Z.of_nat i) 32).
  Proof.
    intros Hi. unfold X25519.x25519_dh, is_rejected, little. rewrite !item_slice by exact Hi.
    rewrite <- (Hproducts _ (conj (Nat2Z.is_nonneg i) Hi)). reflexivity.
  Qed.

  Lemma any_is : existsb (fun i => if shared i then false else true) (seq 0 (Z.to_nat n)) = any_rejected m1 out n.
  Proof.
    unfold any_rejected. assert (Hbelow : Forall (fun i => Z.of_nat i < n) (seq 0 (Z.to_nat n)))
      by (clear; apply Forall_forall; intros i Hi%in_seq; lia).
    induction Hbelow as [| i rest Hi _ IH]; [reflexivity |]. cbn [existsb]. rewrite IH, (shared_is i Hi).
    destruct (is_rejected m1 out (Z.of_nat i)); reflexivity.
  Qed.

  Lemma result_is i : Z.of_nat i < n ->
    slice m1 (out + 32 * Z.of_nat i) 32 = match shared i with Some secret => secret | None => encode 32 0 end.
  Proof.
    intros Hi. rewrite (shared_is i Hi). unfold is_rejected.
    destruct (Z.eqb_spec (little m1 (out + 32 * Z.of_nat i) 32) 0) as [Hzero | _]; [| reflexivity].
    rewrite <- encode_little, Hzero. reflexivity.
  Qed.
End Promise.

Definition batch_unit : unit_of_c := unit_of batch_c ([], []).

Lemma batch_laid_out : laid_out batch_unit.
Proof. by_layout (@nil (string * meaning), @nil Z). Qed.

Definition both_procedures (single four : code) (gap : Z) : list (string * procedure) :=
  [("rung_x25519_kernel", Build_procedure (prototype 2 0) single 0);
   ("rung_x25519_four_kernel", Build_procedure (prototype 2 0) four gap)]%string.

Definition status_room (args : list Z) : Z := if nth 1 args 0 =? 0 then 0 else nth 4 args 0.
Definition batch_rooms (args : list Z) : list Z :=
  let size := 32 * nth 4 args 0 in [size; status_room args; size; size].

Lemma range_within bs p n : 0 <= n -> In (buffer_of (p, n)) bs -> 0 <= n /\ within bs p n.
Proof.
  intros Hn Hin. split; [exact Hn |]. eexists.
  split; [exact Hin | unfold limit; cbn [buffer_of start size fst snd]; lia].
Qed.

Lemma batch_derivable extra g bits single four gap : bits = 32%N \/ bits = 64%N ->
  derivable batch_unit (batch_external g bits (both_procedures single four gap)) (contract_of extra g) bits
    (with_more_stack extra (rung_x25519_batch bits)) batch_function batch_rooms (fun _ _ _ _ _ => 0).
Proof.
  intros Hbits%width_range args m tables top ins C ps Hlength.
  assert (HC : in_batch C (is_by_fours g)).
  { split; [reflexivity | apply Hbits | now destruct g | reflexivity .. | apply single_ladder |].
    destruct g; [discriminate | intros _; apply four_ladders]. }
  assert (Hsetting : size_limit C = pow2 bits /\ floor C = top - 4096) by now split. clearbody C. clear Hbits.
  destruct args as [| out [| status [| s [| p [| n [|]]]]]]; try discriminate Hlength. subst ins ps.
  unfold batch_rooms, status_room.
  cbn [with_more_stack rung_x25519_batch inputs outputs requires ensures nth map app own_stack batch_external].
  intros Hsigns (Hspace & Hinputs & Hstatus) _ Hstack%Forall_inv_tail _ _. rewrite !Forall_cons_iff in *.
  assert (Hroom : status = 0 /\ (if status =? 0 then 0 else n) = 0 \/ 0 < status /\ (if status =? 0 then 0 else n) = n)
    by (clear - Hsigns; destruct (Z.eqb_spec status 0); lia).
  revert Hspace Hstatus Hstack Hroom. generalize (if status =? 0 then 0 else n).
  intros room Hspace Hstatus Hstack Hroom.
  assert (Hsizes : 0 <= 32 * n /\ 0 <= room) by (clear - Hsigns Hroom; lia).
  unfold Implements.apart, limit in *. cbn [buffer_of start size fst snd] in Hspace, Hinputs, Hstatus, Hstack.
  rewrite !Z2N.id in * by apply Hsizes. split.
  - cbn [batch_function parameters map snd backed hd tl app].
    repeat (split; [first [exact Logic.I | apply range_within; [apply Hsizes | cbn [In]; auto]] |]). exact Logic.I.
  - eapply (body_runs out status s p n top m _ HC room Hroom);
      [clear - Hsigns Hspace Hsetting; lia | apply Hinputs | apply Hinputs | exact Hstatus | |].
    { clear - Hstack. cbn [avoids]. unfold disjoint. lia. }
    clear - Hroom. intros m1 m' Hproducts Hkept Hstatuses. unfold buffer_of. rewrite !contents_slice. cbn [fst snd].
    split; [rewrite (any_is _ _ _ _ _ _ Hproducts); now destruct any_rejected |].
    intros i Hin%in_seq. assert (Hi : 0 <= Z.of_nat i < n) by (clear - Hin; lia). split.
    + rewrite <- (result_is _ _ _ _ _ _ Hproducts), item_slice, (Hkept _ Hi), (Hproducts _ Hi) by apply Hi. reflexivity.
    + intros Hgiven. assert (room = n) as -> by (clear - Hroom Hgiven; lia).
      rewrite (shared_is _ _ _ _ _ _ Hproducts) by apply Hi. rewrite <- (Nat2Z.id i) at 1.
      rewrite (slice_nth _ _ _ _ Hi), (Hstatuses _ Hi). destruct (is_rejected m1 out (Z.of_nat i)); reflexivity.
Qed.

(** * The theorems *)

Lemma batch_accepted g single four gap : forallb (fun bits => is_given (lower_function batch_c
  (Some (batch_external g bits (both_procedures single four gap))) "rung_x25519_batch")) [32; 64]%N = true.
Proof. vm_cast_no_check (eq_refl true). Qed.

Lemma batch_found : exists earlier, lookup "rung_x25519_batch" batch_c = Some (Function batch_function, earlier).
Proof. exists (tl batch_c). vm_compute. reflexivity. Qed.

Lemma batch_translated single four g bits source : four_kernel g = Some four ->
  translate_batch (Some single) g bits source =
  option_map (joined (fun code => code) (constants single ++ constants four ++ []))
    (lower_function (definitions_in source) (Some (batch_external g bits
      (both_procedures (text single) (text four) (length_of (constants single))))) "rung_x25519_batch").
Proof.
  unfold translate_batch, translate_with, definitions_in. intros ->. cbn [lay_out]. rewrite Z.add_0_l.
  destruct Parser.parse as [ds |]; [| reflexivity]. unfold both_procedures, length_of. cbn [or_else].
  destruct lower_function; [| reflexivity]. unfold option_map, joined. now rewrite unchanged_calls.
Qed.

(** For calls whose addresses have [reach] bits, above kernels that need [extra] bytes more of stack. *)
Theorem batch_below reach extra single g : meets_below reach (with_more_stack extra x25519_kernel) single ->
  meets_below reach (four_contract extra g) (four_kernel g) ->
  batch_meets (fun f => meets_below reach (with_more_stack extra f)) single g LibX25519Batch.source.
Proof.
  intros Hsingle Hfour bits Hbits. destruct single as [single |]; [| destruct Hsingle].
  destruct (four_kernel g) as [four |] eqn:Hkernel; [| destruct Hfour].
  rewrite (batch_translated _ _ _ _ _ Hkernel), <- batch_parsed. destruct batch_found as [earlier Hfound].
  refine (logic_sound_below batch_unit _ _ bits batch_laid_out _ _ reach _ _ batch_function earlier _ _ _ _ _
    Hfound _ _ _ (batch_derivable extra g bits _ _ _ Hbits)); clear Hfound.
  - split; [reflexivity | clear - Hbits; lia].
  - now split.
  - intros name q rest. unfold contract_of. cbn [batch_external procedures both_procedures lookup own_stack].
    destruct (String.eqb name "rung_x25519_kernel"); [| destruct String.eqb; [| discriminate]]; intros [= <- _].
    + exists single, [], (constants four ++ []). split; [exact (conj Hsingle (fun _ _ => eq_refl)) |].
      repeat split. clear. cbn [with_more_stack stack_bytes x25519_kernel scalar_multiplication rung_x25519_batch]. lia.
    + exists four, (constants single), []. split; [split; [exact Hfour | now destruct g] |].
      clear. destruct g; repeat split;
        cbn [four_contract absent with_more_stack stack_bytes x25519_four_kernel on_buffers rung_x25519_batch]; lia.
  - intros Hnone. pose proof (proj1 (forallb_forall _ _) (batch_accepted g (text single) (text four)
      (length_of (constants single))) bits ltac:(clear - Hbits; cbn [In]; lia)) as Hgiven.
    cbv beta in Hgiven. cbn [batch_unit unit_of definitions_of] in Hnone. rewrite Hnone in Hgiven. discriminate Hgiven.
  - reflexivity.
  - clear. cbn [batch_external own_stack with_more_stack stack_bytes rung_x25519_batch]. lia.
Qed.

Corollary singly single : meets c_abi x25519_kernel single ->
  batch_meets (meets c_abi) single Singly LibX25519Batch.source.
Proof.
  intros Hsingle%meets_below_64 bits Hbits. apply meets_below_64.
  exact (batch_below 64 0 single Singly Hsingle (meets_absent _ _) bits Hbits).
Qed.

Corollary singly_on_arm abi single : meets_on abi x25519_kernel single ->
  batch_meets (meets_on abi) single Singly LibX25519Batch.source.
Proof. intros Hsingle. exact (batch_below (word_bits abi) stack_gap single Singly Hsingle (meets_absent _ _)). Qed.

Corollary by_fours single four : meets c_abi x25519_kernel single -> meets c_abi x25519_four_kernel four ->
  batch_meets (meets c_abi) single (ByFours four) LibX25519Batch.source.
Proof.
  intros Hsingle%meets_below_64 Hfour%meets_below_64 bits Hbits. apply meets_below_64.
  exact (batch_below 64 0 single (ByFours four) Hsingle Hfour bits Hbits).
Qed.
