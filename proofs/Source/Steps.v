(** Tactics that apply the rules of the logic, one statement at a time. docs/c-proofs.md shows their use. *)
From Rung.Source Require Export Memory.

Lemma next_statement St e k s rest m Q : runs St e k s m (fun e k m => block_runs St e k rest m Q) -> block_runs St e k (s :: rest) m Q.
Proof. intros Hs. now apply (next_rule _ _ _ _ _ _ _ _ Hs). Qed.

Lemma named_size_rule St e k x a m (Q : post) : safe St e Size a ->
  (forall v, v = size_value St e a -> Q (bind e x (Num v)) k m) -> runs St e k (DeclareSize x a) m Q.
Proof. auto using size_rule. Qed.

Lemma known_byte_rule v St e k x a index m (Q : post) : safe St e (Unsigned 8) (Index a index) ->
  byte_at m (place St e a index) = v /\ oracle St (place St e a index) = v -> Q (bind e x (Num v)) k m ->
  runs St e k (DeclareSizeFrom x a index) m Q.
Proof. intros Hsafe [Hbyte <-]. now apply public_byte_rule. Qed.

Lemma named_word_rule St e k const w x a m (Q : post) : (w <= 64)%N -> safe St e (Unsigned w) a ->
  (forall v, v = value_of St e k m (Unsigned w) a -> Q (bind e x (Word w)) (fun y => if String.eqb y x then v else k y) m) ->
  runs St e k (Declare const w x a) m Q.
Proof. auto using word_rule. Qed.

Definition function_in (ds : definitions) (name : string) : option function :=
  match lookup name ds with Some (Function f, _) => Some f | _ => None end.

Lemma enter_function St name f values top m Q : function_in (file St) name = Some f ->
  block_runs St (entry f values top) (fun _ => 0) (statements f) m (fun _ _ => Q) -> calls St name values top m Q.
Proof.
  unfold function_in, calls. destruct lookup as [[[| g] earlier] |]; try easy. intros [= ->]. eauto.
Qed.

Lemma specified_call_rule St e k name args ps m (Q : post) :
  option_map (fun f => map snd (parameters f)) (function_in (file St) name) = Some ps -> can_pass_all St e ps args ->
  calls St name (all_passed St e ps args) (top e) m (Q e k) -> runs St e k (Procedure name args) m Q.
Proof.
  unfold function_in. intros Hps Hsafe (f & earlier & Hname & Hruns). rewrite Hname in Hps. injection Hps as <-.
  eapply call_rule; eauto.
Qed.

Definition signature_in (x : external) (name : string) : option (list parameter) :=
  match lookup name (procedures x) with Some (p, _) => Some (signature p) | None => None end.

Lemma known_outside_rule St e k name args ps m (Q : post) : signature_in (outside St) name = Some ps ->
  can_pass_all St e ps args -> calls_outside (callee St name) ps (all_passed St e ps args) m (Q e k) ->
  runs St e k (Procedure name args) m Q.
Proof. unfold signature_in. destruct lookup as [[p rest] |] eqn:Hname; [intros [= <-] | easy]. eapply outside_rule, Hname. Qed.

(** A loop over [total] items, [batch] at a time, each round of which writes its own items, and [scratch]. *)
Lemma batches_rule (P : Z -> bytes -> Prop) out size total batch scratch St e k counter bound body m (Q : post) :
  safe St e Size bound -> 0 <= size /\ 0 <= total /\ 0 < batch /\ total <= batch * size_value St e bound < total + batch ->
  avoids out (size * total) scratch ->
  (forall i count m1 (R : state -> Prop), 0 <= i -> count = Z.min (total - batch * i) batch ->
     0 < count /\ 0 <= size * (batch * i) /\ size <= size * count <= size * batch /\ size * (batch * i + count) <= size * total ->
     changes ((out, size * (batch * i)) :: scratch) m m1 ->
     (forall m2, changes ((out + size * (batch * i), size * count) :: scratch) m1 m2 ->
        items (fun j => P (batch * i + j)) (out + size * (batch * i)) size count m2 -> R m2) ->
     block_runs St (bind e counter (Num i)) k body m1 (fun _ _ => R)) ->
  (forall m', changes ((out, size * total) :: scratch) m m' -> items P out size total m' -> Q e k m') ->
  runs St e k (For counter 0 bound body) m Q.
Proof.
  intros Hsafe (Hsize & Htotal & Hbatch & Hrounds) Havoids Hbody Hend.
  apply (for_rule _ _ _ (fun i m' => let done := Z.min (batch * i) total in
    changes ((out, size * done) :: scratch) m m' /\ items P out size done m')); [easy | | |]; cbv zeta.
  - split; [easy |]. intros i Hi. lia.
  - intros i m1 Hi. assert (Hfirst : 0 <= batch * i < total) by nia. rewrite Z.min_l by lia. intros [Hchanges Hitems].
    set (count := Z.min (total - batch * i) batch). replace (Z.min _ total) with (batch * i + count) by lia.
    assert (Hcount : 0 < count <= batch /\ batch * i + count <= total) by lia.
    assert (Hsizes : 0 <= size * (batch * i) /\ size <= size * count <= size * batch /\ size * (batch * i + count) <= size * total)
      by (clearbody count; clear - Hsize Hfirst Hcount; nia).
    apply (Hbody i count); try easy. intros m2 Hround Hnew. split.
    + intros a [Ha Hscratch]%Forall_cons_iff. cbn [fst snd] in Ha. rewrite Hround, Hchanges; [easy | ..]; constructor; try easy; cbn [fst snd]; lia.
    + eapply items_join; [| exact Hnew | easy | easy]. eapply (carried (items _ _ _ _) _ _ _ _ _ Hround Hitems); [typeclasses eauto |].
      split; [apart |]. clear - Havoids Hsizes Hsize. induction scratch as [| [q n] scratch IH]; [easy |].
      destruct Havoids as [Hq Hrest]. split; [apart | auto].
  - rewrite Z.min_r by lia. intros m' [? ?]. auto.
Qed.

(** * Tactics *)

(** Computes with the syntax and the environment, and leaves arithmetic as it is. *)
Ltac evaluate :=
  cbv [meaning_of lookup bindings top bind size_value place type_of value_of safe passed can_pass all_passed can_pass_all
       entry fold_left combine map fst snd parameters statements last_statement gives status_value pointer_parts is_number as_number
       width operate String.eqb Ascii.eqb Bool.eqb N.eqb Pos.eqb N.ltb N.compare Pos.compare Pos.compare_cont];
  cbn [number_of room_of];
  repeat match goal with
  | |- context [pow2 (Npos ?w)] => let v := eval vm_compute in (pow2 (Npos w)) in change (pow2 (Npos w)) with v
  | |- context [_ / 2 ^ Zpos ?k] => let v := eval vm_compute in (2 ^ Zpos k) in change (2 ^ Zpos k) with v
  end.

(** Solves a side condition, or leaves it. *)
Ltac side := evaluate; try solve [repeat split | lia].

Ltac statement := apply next_statement.

(** [const size_t x = e;], with a name for the value. *)
Tactic Notation "size" ident(x) :=
  statement; apply named_size_rule; [side | evaluate; let H := fresh "H" x in intros x H].

(** The same, with the value in place of the variable. *)
Ltac size_inline := statement; apply size_rule; [side | evaluate].

(** [uint32_t x = e;] *)
Tactic Notation "word" ident(x) :=
  statement; apply named_word_rule; [easy | side | evaluate; let H := fresh "H" x in intros x H].

(** Goes on in a new memory. The goal is [forall m', changes ranges m m' -> ...]. *)
Ltac advance := let m := fresh "m" in let H := fresh in intros m H; carry H; clear H.

(** [uint8_t x[n] = {...};] leaves its contents to be introduced. *)
Ltac array := statement; apply array_rule; [side | evaluate; advance].
Ltac scratch_array := array; intros _.

(** [a[i] = e;] leaves the new memory to be introduced. *)
Ltac store := statement; apply store_rule; [side | side | evaluate].

(** Leaves the case that the body runs, then the other. *)
Ltac branch := statement; eapply if_rule; [evaluate; reflexivity | easy | cbv beta iota ..].

(** Leaves the invariant at 0, the body, and what follows. *)
Ltac loop invariant := statement; apply (for_rule _ _ _ invariant); [side | evaluate ..].

(** Barriers, wipes and the end of a block. *)
Ltac finish :=
  repeat lazymatch goal with
  | |- block_runs _ _ _ (Barrier _ :: _) _ _ => statement; apply barrier_rule
  | |- block_runs _ _ _ (Wipe _ :: _) _ _ => statement; eapply wipe_rule; [evaluate; reflexivity | advance]
  | |- block_runs _ _ _ [] _ _ => apply empty_rule; cbv beta
  end.

(** Starts a record of what changes from now on. *)
Ltac track H ranges := lazymatch goal with |- block_runs _ _ _ _ ?m _ => pose proof (changes_refl ranges m) as H end.

(** Claims that what follows the next [n] statements runs from any memory with the property [P]. *)
Ltac meet H n P :=
  lazymatch goal with |- block_runs ?St ?e ?k ?body _ ?Q =>
    let rest := eval cbv [skipn] in (skipn n body) in assert (H : forall m, P m -> block_runs St e k rest m Q)
  end; cbv beta in *.
