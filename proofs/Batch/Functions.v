(** The static functions of lib/x25519_batch.c, above any procedures that run one ladder and four. *)
From Rung.Machine Require Export C.Batch.
From Rung.Signatures Require Export File.
From Rung.Objects Require LibX25519Batch.

#[global] Opaque X25519.x25519.

Definition batch_c : definitions := definitions_in LibX25519Batch.source.

Lemma batch_parsed : batch_c = definitions_in LibX25519Batch.source.
Proof. unfold batch_c. reflexivity. Qed.

#[global] Opaque batch_c.

(** * Products *)

(** The [count] items at [out] are the products of those that [m] has at [s] and at [p]. *)
Definition products (m : state) (s p out count : Z) : state -> Prop :=
  items (fun i data => data = X25519.x25519 (slice m (s + 32 * i) 32) (slice m (p + 32 * i) 32)) out 32 count.

Definition in_place (out a n : Z) : Prop := a = out \/ disjoint out n a n.

(** The first [done] products are in place, and nothing else has changed. *)
Definition progress (m : state) (s p out done : Z) (m' : state) : Prop :=
  changes [(out, 32 * done)] m m' /\ products m s p out done m'.

Lemma input_kept m m' out a n done i : changes [(out, 32 * done)] m m' -> in_place out a (32 * n) ->
  0 <= done <= i /\ i < n -> slice m' (a + 32 * i) 32 = slice m (a + 32 * i) 32.
Proof.
  unfold in_place, disjoint. intros Hchanges Ha Hi. apply slice_moved. intros j Hj. apply Hchanges.
  constructor; [cbn [fst snd]; lia | constructor].
Qed.

Lemma more_progress {m s p out n done m1 m2} count offset total :
  in_place out s (32 * n) -> in_place out p (32 * n) -> progress m s p out done m1 ->
  changes [(out + offset, 32 * count)] m1 m2 -> products m1 (s + offset) (p + offset) (out + offset) count m2 ->
  offset = 32 * done /\ total = done + count /\ 0 <= done /\ 0 <= count /\ total <= n -> progress m s p out total m2.
Proof.
  intros Hs Hp [Hchanges Hdone] Hround Hnew (-> & -> & Hrange). split.
  - intros a Ha%Forall_inv. cbn [fst snd] in Ha.
    rewrite Hround, Hchanges; [reflexivity | constructor; [cbn [fst snd]; lia | constructor] ..].
  - unfold products in *. eapply (items_join _ _ _ _ _ done); [| exact Hnew | lia |].
    + eapply (carried (items _ _ _ _) _ _ _ _ _ Hround Hdone); [typeclasses eauto | all_apart].
    + intros i data Hi ->. rewrite <- !Z.add_assoc, <- Z.mul_add_distr_l.
      rewrite (input_kept _ _ _ _ _ _ _ Hchanges Hs), (input_kept _ _ _ _ _ _ _ Hchanges Hp) by lia. reflexivity.
Qed.

(** A procedure with the contract [K] runs [count] ladders. *)
Definition runs_ladders (K : contract) (count : Z) : Prop :=
  forall out r0 s r1 p r2 m (Q : state -> Prop), 32 * count <= r0 /\ 32 * count <= r1 /\ 32 * count <= r2 ->
  (forall m', changes [(out, 32 * count)] m m' -> products m s p out count m' -> Q m') ->
  calls_outside K (prototype 2 0) [Ptr out r0; Ptr s r1; Ptr p r2] m Q.

Lemma groups_fit (by_fours : bool) n : 0 <= n -> let groups := Z.b2z by_fours * (n / 4) in
  0 <= 4 * groups <= n /\ (0 < groups -> by_fours = true).
Proof.
  intros Hn. pose proof (Z.mul_div_le n 4 eq_refl) as Hhigh. pose proof (Z.div_pos n 4 Hn eq_refl) as Hlow.
  revert Hhigh Hlow. generalize (n / 4). destruct by_fours; cbn [Z.b2z]; intros quarter; lia.
Qed.

(** * Rejection *)

Definition is_rejected (m : state) (out i : Z) : bool := little m (out + 32 * i) 32 =? 0.

Definition any_rejected (m : state) (out count : Z) : bool :=
  existsb (fun i => is_rejected m out (Z.of_nat i)) (seq 0 (Z.to_nat count)).

Lemma any_rejected_next m out i : 0 <= i -> any_rejected m out (i + 1) = any_rejected m out i || is_rejected m out i.
Proof.
  intros Hi. unfold any_rejected. replace (Z.to_nat (i + 1)) with (S (Z.to_nat i)) by lia.
  rewrite seq_S, existsb_app. cbn [existsb Nat.add]. now rewrite Z2Nat.id, orb_false_r.
Qed.

Lemma zero_next m p i : 0 <= i -> (little m p (i + 1) =? 0) = (little m p i =? 0) && (byte_at m (p + i) =? 0).
Proof.
  intros Hi. rewrite (little_split m p (i + 1) i), Z.add_simpl_l, little_byte by lia.
  pose proof (little_range m p i Hi) as Hlow. pose proof (byte_range m (p + i)) as Hbyte.
  apply eq_iff_eq_true. rewrite andb_true_iff, !Z.eqb_eq. revert Hlow. generalize (256 ^ i). nia.
Qed.

Lemma borrow_test x : 0 <= x < 256 -> (x - 1) mod 4294967296 / 2147483648 = Z.b2z (x =? 0).
Proof.
  intros Hx. destruct (Z.eqb_spec x 0) as [-> | Hother]; [reflexivity |].
  rewrite Z.mod_small by lia. apply Z.div_small. lia.
Qed.

(** * The functions *)

(** What the proofs need of a setting. *)
Record in_batch (C : setting) (by_fours : bool) : Prop := {
  batch_file : file C = batch_c;
  batch_limit : 2 ^ 32 <= size_limit C;
  batch_answer : lookup "rung_x25519_runs_at_once" (answers (outside C)) = Some ([4], Z.b2z by_fours, []);
  single_declared : signature_in (outside C) "rung_x25519_kernel" = Some (prototype 2 0);
  four_declared : signature_in (outside C) "rung_x25519_four_kernel" = Some (prototype 2 0);
  single_runs : runs_ladders (callee C "rung_x25519_kernel") 1;
  four_runs : by_fours = true -> runs_ladders (callee C "rung_x25519_four_kernel") 4
}.

Ltac enter_batch HC :=
  pose proof (batch_limit _ _ HC) as Hlimit;
  lazymatch goal with |- calls _ ?name _ _ _ _ =>
    lazymatch eval vm_compute in (function_in batch_c name) with Some ?f =>
      apply (enter_function _ _ f); [rewrite (batch_file _ _ HC); vm_compute; reflexivity | evaluate]
    end
  end.

(** Leaves the call of a static function, with its arguments computed. *)
Ltac call_batch HC :=
  lazymatch goal with |- block_runs _ _ _ (Procedure ?name _ :: _) _ _ =>
    lazymatch eval vm_compute in (option_map (fun f => map snd (parameters f)) (function_in batch_c name)) with
    | Some ?ps => statement; apply (specified_call_rule _ _ _ _ _ ps);
        [rewrite (batch_file _ _ HC); vm_compute; reflexivity | side | evaluate]
    end
  end.

Ltac call_kernel declared :=
  statement; apply (known_outside_rule _ _ _ _ _ _ _ _ declared);
    cbv [prototype repeat app]; [side | evaluate].

Lemma multiply_calls {C by_fours} out s p n top m (Q : state -> Prop) : in_batch C by_fours ->
  0 <= 32 * n < size_limit C -> in_place out s (32 * n) -> in_place out p (32 * n) ->
  (forall m', changes [(out, 32 * n)] m m' -> products m s p out n m' -> Q m') ->
  calls C "batch_multiply" [Ptr out (32 * n); Ptr s (32 * n); Ptr p (32 * n); Num n] top m Q.
Proof.
  intros HC Hn Hs Hp HQ. enter_batch HC. destruct (groups_fit by_fours n ltac:(lia)) as [Hfit Hwide].
  statement. eapply answer_rule; [repeat constructor | exact (batch_answer _ _ HC) | now destruct by_fours |].
  statement. apply named_size_rule; evaluate; revert Hfit Hwide; generalize (Z.b2z by_fours * (n / 4));
    [intros groups Hfit _; lia | intros groups Hfit Hwide ? ->].
  loop (fun i => progress m s p out (4 * i)).
  - split; [apply changes_refl | apply no_items].
  - intros i m1 Hi Hdone. size offset. call_kernel (four_declared _ _ HC).
    apply (four_runs _ _ HC); [apply Hwide; lia | lia |]. intros m2 Hround Hnew. finish.
    apply (more_progress 4 offset _ Hs Hp Hdone Hround Hnew). lia.
  - intros m1 Hfours. loop (fun i => progress m s p out (4 * groups + i)).
    + rewrite Z.add_0_r. exact Hfours.
    + intros i m2 Hi Hdone. size offset. call_kernel (single_declared _ _ HC).
      apply (single_runs _ _ HC); [lia |]. intros m3 Hround Hnew. finish.
      apply (more_progress 1 offset _ Hs Hp Hdone Hround Hnew). lia.
    + rewrite Zplus_minus. intros m2 [Hchanges Hall]. finish. exact (HQ _ Hchanges Hall).
Qed.

Lemma test_zero_calls {C by_fours} f p room top m (Q : state -> Prop) : in_batch C by_fours ->
  32 <= room -> disjoint f 1 p 32 ->
  (forall m', changes [(f, 1)] m m' -> byte_is f (Z.b2z (little m p 32 =? 0)) m' -> Q m') ->
  calls C "batch_test_zero" [Ptr f 1; Ptr p room] top m Q.
Proof.
  intros HC Hroom Hapart HQ. enter_batch HC. track Hchanges [(f, 1)]. store. advance. rewrite Z.add_0_r. intros Hone.
  loop (fun i m' => changes [(f, 1)] m m' /\ byte_is f (Z.b2z (little m p i =? 0)) m').
  - split; [exact Hchanges |]. unfold little. rewrite has_nothing. exact Hone.
  - clear Hchanges Hone. intros i m1 Hi [Hchanges Hflag]. word_inline. finish. store.
    rewrite Z.add_0_r, Hflag, (changes_elsewhere _ _ _ p 32 Hchanges) by (all_apart || lia).
    rewrite (borrow_test _ (byte_range _ _)). clear Hflag. advance. intros Hnew. finish. split; [exact Hchanges |].
    unfold byte_is. rewrite Hnew, zero_next by apply Hi. now destruct (little m p i =? 0), (byte_at m (p + i) =? 0).
  - intros m1 [Hall Hflag]. finish. exact (HQ _ Hall Hflag).
Qed.

(** [room] statuses are written: all, or none. *)
Lemma judge_calls {C by_fours} f status room wanted out n top m (Q : state -> Prop) : in_batch C by_fours ->
  byte_is f 0 m -> 0 <= 32 * n < size_limit C /\ floor C <= top - 1 ->
  wanted = 0 /\ room = 0 \/ wanted <> 0 /\ room = n ->
  disjoint f 1 status room -> disjoint f 1 out (32 * n) -> disjoint out (32 * n) status room ->
  disjoint (top - 1) 1 f 1 -> disjoint (top - 1) 1 status room -> disjoint (top - 1) 1 out (32 * n) ->
  (forall m', changes [(f, 1); (status, room); (top - 1, 1)] m m' -> byte_is f (Z.b2z (any_rejected m out n)) m' ->
     bytes_are status room (fun i => 255 * Z.b2z (is_rejected m out i)) m' -> Q m') ->
  calls C "batch_judge" [Ptr f 1; Ptr status room; Num wanted; Ptr out (32 * n); Num n] top m Q.
Proof.
  intros HC Hlowered Hsizes Hwanted Hf_status Hf_out Hout_status Hown_f Hown_status Hown_out HQ. enter_batch HC.
  track Hchanges [(f, 1); (status, room); (top - 1, 1)]. scratch_array.
  loop (fun i m' => changes [(f, 1); (status, room); (top - 1, 1)] m m' /\
    byte_is f (Z.b2z (any_rejected m out i)) m' /\
    bytes_are status (Z.min i room) (fun j => 255 * Z.b2z (is_rejected m out j)) m').
  - split; [exact Hchanges | split; [exact Hlowered | intros j Hj; lia]].
  - clear Hchanges Hlowered. intros i m1 Hi (Hchanges & Hany & Hstatuses).
    assert (Hsame : (little m1 (out + 32 * i) 32 =? 0) = is_rejected m out i).
    { unfold is_rejected, little. do 2 f_equal. apply slice_moved. intros j Hj.
      apply (changes_elsewhere _ _ _ out (32 * n) Hchanges); [all_apart | lia]. }
    call_batch HC. apply (test_zero_calls _ _ _ _ _ _ HC); [lia | apart |]. rewrite Hsame. clear Hsame.
    advance. intros Hflag. word_inline. finish. rewrite Z.add_0_r, Hflag. clear Hflag.
    store. rewrite Z.add_0_r, Hany. clear Hany. advance. intros Hnew.
    assert (Hany : byte_is f (Z.b2z (any_rejected m out (i + 1))) m3).
    { unfold byte_is. rewrite Hnew, any_rejected_next by apply Hi.
      now destruct (any_rejected m out i), (is_rejected m out i). }
    clear Hnew. both_ways; intros Hgiven.
    + replace (Z.min i room) with i in Hstatuses by lia. replace (Z.min (i + 1) room) with (i + 1) by lia.
      store. advance. intros Hnew. finish. finish. split; [exact Hchanges | split; [exact Hany |]].
      apply (bytes_next _ _ _ _ Hstatuses). rewrite Hnew. now destruct (is_rejected m out i).
    + replace (Z.min (i + 1) room) with (Z.min i room) by lia. finish. exact (conj Hchanges (conj Hany Hstatuses)).
  - clear Hchanges Hlowered. replace (Z.min n room) with room by lia. intros m1 (Hchanges & Hany & Hstatuses).
    finish. exact (HQ _ Hchanges Hany Hstatuses).
Qed.
