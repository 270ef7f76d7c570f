(** Runs of lowered code whose trace is fixed in advance, by public data alone. *)
From Rung.Checker Require Export Narrow.
From Rung.Source Require Export Arguments.

(** A call of [kernel], whose constants are at the address [data]. *)
Inductive piece := Known (t : trace) | Outside (K : contract) (kernel : program) (data : Z) (args : list Z).

(** Linking puts [fill c] in place of the code [c] that a call has. *)
Definition relink (fill : code -> code) (i : instruction) : instruction :=
  match i with Call c => Call (fill c) | _ => i end.

(** [holds] is [meets c_abi], or [meets_below] for a kernel with narrower addresses. *)
Definition keeps_secrets (holds : contract -> option program -> Prop) (K : contract) (kernel : program) : Prop :=
  holds K (Some kernel) /\ forall args ins, public K args ins = [].

Section Traces.
  Variables (St : setting) (here : site) (fill : code -> code) (whole : code).

  Definition enters (K : contract) (kernel : program) (data : Z) (args : list Z) (s : state) : Prop :=
    (exists reach, keeps_secrets (meets_below reach) K kernel /\ lies_below reach K kernel s) /\
    callable c_abi K kernel s /\ arguments c_abi K s = args /\
    stack c_abi s = entry_stack here - own_stack (outside St) /\ word c_abi s dp = data.

  Fixpoint realises (plan : list piece) (t : trace) : Prop :=
    match plan with
    | [] => t = []
    | p :: plan => exists first rest, t = first ++ rest /\ realises plan rest /\
        match p with
        | Known t => first = t
        | Outside K kernel data args => exists s s', enters K kernel data args s /\ call kernel s first s'
        end
    end.

  Lemma realises_unique plan : forall t t', realises plan t -> realises plan t' -> t = t'.
  Proof.
    induction plan as [| p plan IH]; cbn [realises]; [congruence |].
    intros ? ? (t1 & rest1 & -> & Hrest1 & H1) (t2 & rest2 & -> & Hrest2 & H2). f_equal; [| auto].
    destruct p; [congruence |].
    destruct H1 as (s1 & s1' & ((reach & [Hmeets Hnothing_public] & Hlow) & Hs1 & Hargs1 & Hstack1 & Hdata1) & Hcall1).
    destruct H2 as (s2 & s2' & (_ & Hs2 & Hargs2 & Hstack2 & Hdata2) & Hcall2).
    destruct (Hmeets s1 Hs1 Hlow) as [t Ht], (Ht s1 Hs1 ltac:(now repeat split)) as (? & Hagain1 & _).
    destruct (Ht s2 Hs2) as (? & Hagain2 & _).
    { unfold same_public, Implements.data. rewrite !Hnothing_public, Hdata1, Hdata2. repeat split; congruence. }
    destruct (returns_unique _ _ _ _ _ _ _ Hcall1 Hagain1), (returns_unique _ _ _ _ _ _ _ Hcall2 Hagain2). congruence.
  Qed.

  Lemma realises_app first second t' : realises second t' -> forall t, realises first t ->
    realises (first ++ second) (t ++ t').
  Proof.
    intros Hsecond. induction first as [| p first IH]; cbn [realises app]; [now intros t -> |].
    intros ? (t1 & rest & -> & Hrest & Hp). exists t1, (rest ++ t'). rewrite app_assoc. auto.
  Qed.

  Definition goes (pc : N) (s : state) (plan : list piece) (pc' : N) (Q : state -> Prop) : Prop :=
    exists t s', realises plan t /\ Forall (permitted here) t /\ reaches whole pc s t pc' s' /\ Q s'.

  Lemma goes_nowhere pc s pc' (Q : state -> Prop) : pc' = pc -> Q s -> goes pc s [] pc' Q.
  Proof. intros -> HQ. exists [], s. cbn [realises]. auto using reaches_refl. Qed.

  Lemma goes_app pc s first pc' second pc'' P Q : goes pc s first pc' P ->
    (forall s', P s' -> goes pc' s' second pc'' Q) -> goes pc s (first ++ second) pc'' Q.
  Proof.
    intros (t & s1 & Ht & Hsafe & Hfirst & HP) Hsecond. destruct (Hsecond s1 HP) as (t' & s2 & Ht' & Hsafe' & Hrest & HQ).
    exists (t ++ t'), s2. rewrite Forall_app. repeat split; auto using realises_app.
    exact (sequence_rule _ _ _ _ _ _ _ (Some _) _ Hfirst Hrest).
  Qed.

  Lemma goes_weaken pc s plan pc' pc'' (P Q : state -> Prop) : goes pc s plan pc' P -> pc' = pc'' ->
    (forall s', P s' -> Q s') -> goes pc s plan pc'' Q.
  Proof. intros (t & s' & Ht & Hsafe & Hreaches & HP) <- HQ. exists t, s'. auto. Qed.

  Lemma goes_known pc s t pc' s' (Q : state -> Prop) : reaches whole pc s t pc' s' -> Forall (permitted here) t -> Q s' ->
    goes pc s [Known t] pc' Q.
  Proof. intros Hreaches Hsafe HQ. exists t, s'. split; [| easy]. exists t, []. now rewrite app_nil_r. Qed.

  Fixpoint placed (pc : N) (c : code) : Prop :=
    match c with [] => True | i :: c => nth_error whole (N.to_nat pc) = Some (relink fill i) /\ placed (pc + 1) c end.

  Lemma past_app pc first second : past pc (first ++ second) = past (past pc first) second.
  Proof. unfold past. rewrite app_length. lia. Qed.

  Lemma placed_app first second : forall pc, placed pc (first ++ second) -> placed pc first /\ placed (past pc first) second.
  Proof.
    unfold past. induction first as [| i first IH]; intros pc; cbn [app placed List.length]; [now rewrite N.add_0_r |].
    intros [Hi [Hfirst Hsecond]%IH]. repeat split; try easy. now replace (pc + _)%N with (pc + 1 + N.of_nat (List.length first))%N by lia.
  Qed.

  Lemma goes_do pc body s t Q : nth_error whole (N.to_nat pc) = Some (Do body) -> Forall (permitted here) t ->
    does body s t Q -> goes pc s [Known t] (pc + 1) Q.
  Proof. intros Hhere Hsafe (s' & Hrun & HQ). eauto using goes_known, do_rule. Qed.

  Lemma goes_straight pc body s t Q : placed pc (instructions body) -> Forall (permitted here) t -> does body s t Q ->
    goes pc s [Known t] (past pc (instructions body)) Q.
  Proof.
    destruct body; [| intros [Hhere _]; now apply goes_do]. intros _ Hsafe (s' & [= <- <-] & HQ).
    unfold past. rewrite N.add_0_r. eauto using goes_known, reaches_refl.
  Qed.

  Lemma goes_jump pc x target s v taken plan pc' Q : nth_error whole (N.to_nat pc) = Some (JumpIf x target) ->
    eval s x = Some v -> negb (v =? 0) = taken -> goes (if taken then target else pc + 1) s plan pc' Q ->
    goes pc s (Known [Branch taken] :: plan) pc' Q.
  Proof.
    intros Hhere Hx <- Hrest. eapply (goes_app _ _ [_] _ _ _ (eq s)); [| now intros ? <-; exact Hrest].
    eapply goes_known; [eapply branch_rule; eauto | repeat constructor | easy].
  Qed.
End Traces.
