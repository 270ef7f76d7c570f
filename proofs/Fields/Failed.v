(** The functions of lib/field.c on a field whose making failed. *)
From Rung.Machine Require Export C.FailedField.
From Rung.Fields Require Export Entry.

Lemma by_failure n buffers gives name fn : let f := after_failure (S n) buffers gives in
  function_named name = fn -> accepted name -> S n = List.length (parameters fn) ->
  (forall t p args, List.length args = S n ->
     backed (inputs (f t p) args) (outputs (f t p) args) (map snd (parameters fn)) args [1366]) ->
  (forall (File : in_file) address args top m, (forall a, oracle St a = 0) -> bytes_are address 1366 (fun _ => 0) m ->
     floor St = top - 12288 -> disjoint (top - 12288) 12288 address 1366 -> 0 <= hd 0 args < size_limit St ->
     block_runs St (entry fn (entering (map snd (parameters fn)) (address :: args) [1366]) top) (fun _ => 0) (statements fn) m
       (fun e k _ => Rules.gives St e k (last_statement fn) gives)) ->
  verified f name.
Proof.
  intros f Hfn Haccepted Harity Hbacked Hruns. apply (by_derivation _ _ (fun _ _ _ => [1366]) (fun _ _ _ _ _ _ _ => 0));
    [exact Haccepted | rewrite Hfn; split; [exact Harity | reflexivity] | rewrite Hfn; clear Haccepted Hfn].
  intros t extra p Ht args m tables_at top ins St ps Hlength Hargs [Hspace Hzero] _ Hstack%off_the_stack%Forall_inv _ _.
  split; [exact (Hbacked t p args Hlength) |]. destruct args as [| address args]; [discriminate Hlength |].
  apply (Hruns (file_for t extra tables_at top (fun _ => 0) Ht) address args top m); [reflexivity | | reflexivity | exact Hstack |].
  - intros i Hi. rewrite <- (slice_nth _ _ 1366), <- contents_slice by exact Hi.
    replace (contents _ _) with (zeros 1366) by (symmetry; exact Hzero). apply nth_repeat.
  - change (size_limit _) with (pow2 (size_t_bits t)). pose proof (wide_enough t Ht) as Hlimit. clear - Hargs Hspace Hlimit.
    destruct args as [| first args]; cbn [hd]; [lia |]. apply Forall_inv_tail, Forall_inv in Hargs, Hspace. lia.
Qed.

(** * Most functions declare arrays, skip their work if the field has no bytes, and wipe the arrays. *)

Definition wipes_only (own : list string) : list statement -> bool :=
  forallb (fun s => match s with Wipe x => existsb (String.eqb x) own | _ => false end).

Definition guard (work : list statement) : list statement :=
  [DeclareSizeFrom "bytes" "field" (Number 82); DeclareSize "failed" (Less (Name "bytes") (Number 1)); If "failed" true 0 work].

(** [own] has the arrays so far, and [room] is the stack that is left. *)
Inductive guarded (own : list string) (room : Z) : list statement -> Prop :=
| one_array x n initial rest : existsb (fun y => String.eqb y x) ["field"; "bytes"; "failed"]%string = false ->
    (0 <=? n) && (n <=? room) = true -> guarded (x :: own) (room - n) rest ->
    guarded own room (DeclareArray false 8 x n (Some initial) :: rest)
| the_guard work rest : wipes_only own rest = true -> guarded own room (guard work ++ rest).

Section Guarded.
  Context {File : in_file}.
  Hypothesis Horacle : forall a, oracle St a = 0.

  Definition are_arrays (e : env) (own : list string) : Prop := forall x, In x own -> exists p n, meaning_of St e x = Ptr p n.

  Lemma wipes_run e k own (Q : post) rest : are_arrays e own -> (forall m, Q e k m) -> wipes_only own rest = true ->
    forall m, block_runs St e k rest m Q.
  Proof.
    intros Hown HQ. induction rest as [| s rest IH]; [auto using empty_rule |]. intros [Hs Hrest]%andb_prop m.
    destruct s; try discriminate Hs. apply existsb_exists in Hs as (y & (p & n & Hy)%Hown & ->%String.eqb_eq).
    statement. apply (wipe_rule _ _ _ _ _ _ _ _ Hy). auto.
  Qed.

  Definition after_guard (e : env) : env := bind (bind e "bytes" (Num 0)) "failed" (Num 1).

  Lemma guarded_runs address k own room body : guarded own room body -> forall e m,
    meaning_of St e "field" = Ptr address 1366 -> are_arrays (after_guard e) own -> floor St <= top e - room ->
    disjoint (top e - room) room address 1366 -> bytes_are address 1366 (fun _ => 0) m ->
    block_runs St e k body m
      (fun e k _ => gives St e k (ReturnStatus [("failed"%string, 4)]) (fun result => signed 32 result = RUNG_ERR_FIELD)).
  Proof.
    induction 1 as [own room x n initial rest Hx [Hn%Z.leb_le Hroom%Z.leb_le]%andb_prop _ IH | own room work rest Hrest];
      intros e m Hfield Hown Hfloor Hstack Hzero.
    - cbn [existsb] in Hx. rewrite !orb_false_iff in Hx. destruct Hx as (Hnot_field & Hnot_bytes & Hnot_failed & _).
      statement. apply array_rule; [lia |]. intros m1 Hchanges _. carry Hchanges. apply IH; cbn [top]; [| | lia | apart | exact Hzero].
      + unfold meaning_of. cbn [bindings lookup]. now rewrite Hnot_field.
      + intros y. specialize (Hown y). revert Hown. unfold meaning_of, after_guard. cbn [bind bindings lookup In].
        destruct (String.eqb_spec y x) as [-> | Hother].
        * rewrite !(String.eqb_sym x), Hnot_bytes, Hnot_failed. eauto.
        * intros Hown [-> | Hy%Hown]; [easy |]. now destruct (String.eqb y "failed"), (String.eqb y "bytes").
    - statement. apply (known_byte_rule 0); unfold place; cbn [safe]; rewrite ?Hfield; [easy | split; [now apply Hzero | apply Horacle] |].
      statement. apply size_rule; [easy |]. statement. apply (if_rule _ _ _ _ _ _ _ _ _ 1); [reflexivity | easy | discriminate | intros _].
      now apply (wipes_run (after_guard e) k own).
  Qed.
End Guarded.

(** * Each function *)

Ltac start field_at stack_top Horacle Hzero Hfloor Hstack :=
  let t := fresh "t" in let p := fresh "p" in let args := fresh "args" in
  lazymatch goal with |- verified _ ?name =>
    let fn := eval vm_compute in (function_named name) in apply (by_failure _ _ _ name fn);
    [ vm_compute; reflexivity | intros ? ? ?; vm_cast_no_check (eq_refl true) | reflexivity
    | cbn [map snd parameters]; intros t p args; repeat (destruct args as [| ? args]; try discriminate; []); intros _;
      cbv [after_failure inputs outputs field_of field_size nth map app firstn tl hd backed];
      repeat (split; [first [exact I | apply (span_within _ _ 0) | apply (span_within _ _ 1366)]; cbn [In]; auto 6 |]); exact I
    | intros ? field_at args stack_top ? Horacle Hzero Hfloor Hstack ? ]
  end.

Ltac zero_member Horacle Hzero :=
  statement; apply (known_byte_rule 0); [side | evaluate; split; [now apply Hzero | apply Horacle] | evaluate].

Ltac by_cases := repeat match goal with |- context [Z.b2z ?b] => destruct b; cbn [Z.b2z] end; lia.

Lemma failed_fields : Forall (fun entry => verified (snd entry) (fst entry)) after_failures.
Proof.
  repeat apply Forall_cons; [.. | apply Forall_nil]; cbv [fst snd]; start field_at stack_top Horacle Hzero Hfloor Hstack.
  3-7, 9-14: apply (guarded_runs Horacle field_at _ [] 12288);
    [repeat (apply one_array; [reflexivity .. |]); now apply the_guard | reflexivity | easy | now rewrite Hfloor | exact Hstack | exact Hzero].
  all: pose proof limit_large as Hlimit; cbn [map snd parameters entering hd tl]; evaluate; zero_member Horacle Hzero.
  - now finish.
  - do 4 (size_inline; [try by_cases ..]). finish. evaluate. by_cases.
  - do 2 zero_member Horacle Hzero. size_inline. branch; [discriminate | intros _]. branch; [intros _ | discriminate].
    call clear_calls. intros m1 _ _. now finish.
Qed.
