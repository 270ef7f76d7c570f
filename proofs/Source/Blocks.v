(** The code of every statement follows the logic's rule for it, with a trace that depends only on
    what is public. *)
From Rung.Source Require Export Files Straight.

Section Blocks.
  Variables (St : setting) (here : site) (fill : code -> code) (own_constants : bytes) (whole : code).
  Variable visible : list (string * meaning).
  Notation data_offset := (Z.of_nat (List.length own_constants)).

  Hypothesis Hsite : sensible St here.
  Hypothesis Htidy : tidy (file St) = true.
  Hypothesis Htables : tables (file St) = Some (visible, own_constants).
  Hypothesis Hknown : Forall (table_known St here) visible.
  Hypothesis Hlink : forall name p rest, lookup name (procedures (outside St)) = Some (p, rest) ->
    lookup name (file St) = None /\ exists kernel, linkable St here fill data_offset (callee St name) p kernel.

  Notation goes := (goes St here whole).
  Notation placed := (placed fill whole).
  Notation related := (related St here).
  Notation arrived := (arrived St here).
  Notation lowered := (lower_statement (Some (outside St)) data_offset).

  Definition simulates (pc : N) (S : scope) (c : code) (S' : scope) (rule : env -> secrets -> state -> post -> Prop) : Prop :=
    placed pc c -> forall e, exists plan e', forall k m s Q, related S e k m s -> rule e k m Q ->
      goes pc s plan (past pc c) (arrived S s S' e' Q).

  Definition statements_simulate (lower_one : N -> scope -> statement -> option (code * scope)) : Prop :=
    forall pc S statement c S', lower_one pc S statement = Some (c, S') ->
      simulates pc S c S' (fun e k => runs St e k statement).

  Lemma block_sound lower_one : statements_simulate lower_one -> forall body pc S c S',
    block lower_one pc S body = Some (c, S') -> simulates pc S c S' (fun e k => block_runs St e k body).
  Proof.
    intros Hone. induction body as [| statement body IH]; intros pc S c S' Hlower Hplaced e; cbn [block] in Hlower.
    - injection Hlower as <- <-. exists [], e. intros k m s Q Hs Hruns. inversion_clear Hruns.
      apply goes_nowhere; [apply N.add_0_r |]. split; [easy | split; [easy | split; [lia | eauto]]].
    - destruct lower_one as [[c1 S1] |] eqn:Estep; [| easy]. destruct block as [[c2 S2] |] eqn:Estep0; [| easy].
      injection Hlower as <- <-. apply placed_app in Hplaced as [Hfirst Hrest].
      destruct (Hone _ _ _ _ _ Estep Hfirst e) as (first & e1 & Hstep), (IH _ _ _ _ Estep0 Hrest e1) as (rest & e2 & Hsteps).
      exists (first ++ rest), e2. intros k m s Q Hs Hruns. inversion_clear Hruns as [| ? ? ? R ? Hstatement Hbody].
      eapply goes_app; [eauto |]. intros s1 (Hsame & Hfree & Hdepth & k1 & m1 & Hs1 & HR).
      eapply goes_weaken; [eauto | now rewrite past_app |]. intros s2 (Hsame' & Hfree' & Hdepth' & Hend).
      split; [eauto using same_trans | split; [lia | split; [lia | easy]]].
  Qed.

  (** Leaving an inner scope, whose postcondition speaks of memory alone. *)
  Lemma left_block S e k m s S1 s1 S2 e2 (P : state -> Prop) s2 : related S e k m s -> same (free S) s s1 ->
    (free S <= free S1)%positive -> depth S1 = depth S -> arrived S1 s1 S2 e2 (fun _ _ => P) s2 ->
    same (free S) s s2 /\ exists m2, related S e k m2 s2 /\ P m2.
  Proof.
    intros Hs Hsame Hfree Hdepth (Hsame' & _ & Hdeeper & k2 & m2 & (_ & _ & Hmemory & _) & HP).
    pose proof (same_trans _ _ _ _ _ Hsame Hsame' Hfree). split; [easy |]. exists m2. split; [| easy].
    eapply related_again; eauto. lia.
  Qed.

  Lemma arrived_here S s S' e k m s' (Q : post) : same (free S) s s' -> free S' = free S -> depth S' = depth S ->
    related S' e k m s' -> Q e k m -> arrived S s S' e Q s'.
  Proof. intros Hsame Hfree Hdepth Hs HQ. split; [easy | split; [lia | split; [lia | eauto]]]. Qed.

  Lemma expect_sound S e k m s : related S e k m s -> forall args checks,
    expect S args (map (size_value St e) args) = Some checks -> Forall (safe St e Size) args -> passes S s checks.
  Proof.
    intros Hs. induction args as [| a args IH]; cbn [expect map]; intros checks Hexpect Hsafe.
    { injection Hexpect as <-. apply passes_nil. }
    apply Forall_cons_iff in Hsafe as [Ha Hrest]. take_apart Hexpect.
    apply (f_equal (fun c => match c with Some c => c | None => [] end)) in Hexpect. subst checks.
    destruct (size_sound _ _ Hsite _ _ _ _ _ Hs _ _ _ _ _ Estep Ha) as (_ & Px & Dx & Rx).
    apply passes_app, passes_app; auto. apply passes_check. intros s' Hsame.
    apply (eval_exact _ _ _ _ (size_value St e a) (size_value St e a)); auto using eval_const; cbn [operate]; lia.
  Qed.

  (** * Loops *)

  Lemma rounds_sound ds pc S inner c S' counter body limit e n :
    declare_scalar ds counter Size true S = Some inner -> simulates pc inner c S' (fun e k => block_runs St e k body) ->
    placed pc (c ++ [Do [Assign (free S) (Binary Add 64 (Reg 64 (free S)) (Const 64 1))];
                     JumpIf (Binary Sub 64 limit (Reg 64 (free S))) pc]) ->
    forall (later : nat) i, i + 1 + Z.of_nat later = n ->
    exists plan, forall k m s (invariant : Z -> state -> Prop), related S e k m s -> denotes (free S) s limit n ->
      0 <= i -> n < 2 ^ 64 -> invariant i m ->
      (forall i m, 0 <= i < n -> invariant i m -> block_runs St (bind e counter (Num i)) k body m (fun _ _ => invariant (i + 1))) ->
      goes pc (set s (free S) i) plan (past pc c + 2) (fun s' => same (free S) s s' /\ exists m', related S e k m' s' /\ invariant n m').
  Proof.
    intros Hdeclare Hbody (Hplaced & Hstep & Hjump & _)%placed_app later. induction later as [later IH] using lt_wf_ind. intros i Hi.
    destruct (Hbody Hplaced (bind e counter (Num i))) as (round & e' & Hround).
    assert (Hrest : exists rest, later = 0%nat /\ rest = [] \/ later <> 0%nat /\ forall k m s (invariant : Z -> state -> Prop),
      related S e k m s -> denotes (free S) s limit n -> 0 <= i + 1 -> n < 2 ^ 64 -> invariant (i + 1) m ->
      (forall i m, 0 <= i < n -> invariant i m -> block_runs St (bind e counter (Num i)) k body m (fun _ _ => invariant (i + 1))) ->
      goes pc (set s (free S) (i + 1)) rest (past pc c + 2) (fun s' => same (free S) s s' /\ exists m', related S e k m' s' /\ invariant n m')).
    { destruct later as [| later]; [eauto |]. destruct (IH later ltac:(lia) (i + 1) ltac:(lia)) as [rest Hrest]. eauto. }
    destruct Hrest as [rest Hrest]. exists (round ++ [Known []] ++ Known [Branch (negb (n - (i + 1) =? 0))] :: rest).
    intros k m s invariant Hs Hlimit Hlow Hhigh Hinvariant Hrounds. destruct (free_unused _ _ _ _ _ _ _ Hs) as [Hunused Hused].
    destruct (scalar_declared _ _ _ _ _ _ _ k _ _ s _ _ _ i (Num i) (fun _ k' m' => k' = k /\ m' = m) Hdeclare Hs)
      as (Hsame & _ & _ & ? & ? & Hinner & -> & ->); try (easy || lia).
    assert (Hscope : free inner = Pos.succ (free S) /\ depth inner = depth S).
    { unfold declare_scalar, declare in Hdeclare. take_apart Hdeclare. now injection Hdeclare as <-. }
    destruct Hscope as [Hfree Hdepth]. eapply goes_app; [eapply Hround; [exact Hinner | apply Hrounds; easy || lia] |].
    intros s1 Harrived. assert (Hcounter : reg s1 (free S) = Some i).
    { rewrite (proj1 Harrived) by now rewrite Hfree. apply reg_set_same. lia. }
    apply (left_block _ _ _ _ _ _ _ _ _ _ _ Hs Hsame) in Harrived as (Hsame1 & m1 & Hs1 & Hnext); try lia.
    pose proof (quiet_set _ s1 _ (i + 1) Hunused) as Hquiet. pose proof (same_trans _ _ _ _ _ Hsame1 (proj1 Hquiet) (Pos.le_refl _)) as Hsame2.
    eapply (goes_app _ _ _ _ _ _ _ _ _ (eq (set s1 (free S) (i + 1)))); [eapply goes_do; [exact Hstep | constructor |] | intros ? <-].
    { eapply does_assign; [apply (eval_exact _ _ _ _ i 1 (i + 1)); easy || lia | now apply does_nil]. }
    eapply goes_jump; [exact Hjump | apply (eval_exact _ _ _ _ n (i + 1) (n - (i + 1))); auto; try apply reg_set_same; lia | reflexivity |].
    destruct Hrest as [[-> ->] | [Hlater Hrest]], (Z.eqb_spec (n - (i + 1)) 0); try lia; cbn [negb].
    - apply goes_nowhere; [lia |]. split; [easy |]. exists m1. split; [eapply related_quiet; eauto; easy | now replace n with (i + 1) by lia].
    - eapply goes_weaken; [eapply (Hrest k m1 s1 invariant); eauto using denotes_later, Pos.le_refl; lia | easy |].
      intros s' [Hsame' Hend]. eauto using same_trans, Pos.le_refl.
  Qed.

  Lemma for_sound fuel ds pc S counter first bound body c S' : statements_simulate (lowered fuel ds) ->
    lowered (Datatypes.S fuel) ds pc S (For counter first bound body) = Some (c, S') ->
    simulates pc S c S' (fun e k => runs St e k (For counter first bound body)).
  Proof.
    intros Hinner Hlower Hplaced e. cbn [lower_statement] in Hlower.
    destruct (lower S Size bound (free S)) as [[[before limit] r] |] eqn:Hbound; [| easy].
    destruct declare_scalar as [inner |] eqn:Hdeclare; [| easy]. destruct block as [[code S1] |] eqn:Hblock; [| easy].
    destruct fits; [| easy]. injection Hlower as <- <-. destruct Hplaced as (Hstart & Hguard & Hloop).
    replace (pc + 1 + 1)%N with (pc + 2)%N in Hloop by lia. set (n := size_value St e bound).
    destruct (rounds_sound _ _ _ _ _ _ _ _ _ e (Z.max 1 n) Hdeclare (block_sound _ Hinner _ _ _ _ _ Hblock) Hloop (Z.to_nat (n - 1)) 0)
      as [rounds Hrounds]; [lia |].
    exists ([Known []] ++ Known [Branch (n <? 1)] :: if n <? 1 then [] else rounds), e. intros k m s Q Hs Hruns.
    inversion Hruns as [| | | | | | | | | invariant ? ? ? ? ? Hsafe Hfirst Hbody Hlast | |]. subst. fold n in Hbody, Hlast.
    destruct (size_sound _ _ Hsite _ _ _ _ _ Hs _ _ _ _ _ Hbound Hsafe) as (_ & Pn & Dn & Rn). fold n in Dn, Rn.
    destruct (free_unused _ _ _ _ _ _ _ Hs) as [Hunused _].
    eapply (goes_app _ _ _ _ _ _ _ _ _ (fun s2 => exists s1, quiet (free S) s s1 /\ s2 = set s1 (free S) 0)).
    { eapply goes_do; [exact Hstart | constructor |]. eapply does_then; [now apply (Pn (free S)) |]. intros s1 Hs1.
      eapply (does_assign _ _ _ _ 0); [easy | apply does_nil; eauto]. }
    intros ? (s1 & Hs1 & ->). pose proof (quiet_trans _ _ _ _ _ Hs1 (quiet_set _ s1 _ 0 Hunused) (Pos.le_refl _)) as Hs2.
    eapply goes_jump; [exact Hguard | apply (eval_less _ _ _ n 1); try easy; apply Dn, Hs2 | now destruct (n <? 1) |].
    destruct (Z.ltb_spec n 1).
    - apply goes_nowhere; [unfold past; cbn [List.length]; rewrite app_length; cbn [List.length]; lia |].
      eapply arrived_here; try easy; [apply Hs2 | eapply related_quiet; eauto; easy |]. apply Hlast. now replace n with 0 by lia.
    - replace (Z.max 1 n) with n in Hrounds by lia. replace (pc + 1 + 1)%N with (pc + 2)%N by lia.
      eapply goes_weaken; [apply (Hrounds k m s1 invariant); try easy | |].
      + eapply related_quiet; eauto. easy.
      + eapply denotes_later; [exact Dn | apply Hs1 | easy].
      + unfold past. cbn [List.length]. rewrite app_length. cbn [List.length]. lia.
      + intros s' (Hsame & m' & Hs' & Hend). eapply arrived_here; eauto. eapply same_trans; [apply Hs1 | exact Hsame | easy].
  Qed.

  (** * Branches and calls *)

  Lemma if_sound fuel ds pc S x equal n body c S' : statements_simulate (lowered fuel ds) ->
    lowered (Datatypes.S fuel) ds pc S (If x equal n body) = Some (c, S') ->
    simulates pc S c S' (fun e k => runs St e k (If x equal n body)).
  Proof.
    intros Hinner Hlower Hplaced e. cbn [lower_statement] in Hlower.
    destruct (resolve S x) as [[t const r | |] |] eqn:Hx; try easy. destruct block as [[code S1] |] eqn:Hblock; [| easy].
    destruct (fits t n) eqn:Hfits; [| easy]. injection Hlower as <- <-. destruct Hplaced as [Hjump Hplaced].
    destruct (block_sound _ Hinner _ _ _ _ _ Hblock Hplaced e) as (plan & e' & Hbody).
    set (skip := xorb equal (number_of (meaning_of St e x) =? n)).
    exists (Known [Branch skip] :: if skip then [] else plan), e. intros k m s Q Hs Hruns.
    inversion_clear Hruns as [| | | | | | | | ? ? ? ? ? ? v Hv Hn Hthen Helse | | |].
    apply (resolved _ _ _ _ _ _ _ _ _ Hs) in Hx. subst skip. rewrite Hv in *. destruct t; [easy |]. destruct Hx as [_ Hr].
    pose proof (reg_range _ _ _ Hr) as Hrange. apply Z.ltb_lt in Hfits. cbn [number_of width] in *.
    pose proof (eval_binary s Sub 64 _ (Const 64 n) v n Hr (eval_const _ 64 n ltac:(words))) as Hdiffers. cbn [operate] in Hdiffers.
    assert (Hzero : ((v - n) mod pow2 64 =? 0) = (v =? n)) by (clear - Hrange Hfits Hn; words).
    eapply (goes_jump _ _ _ _ _ _ _ (if equal then (v - n) mod pow2 64 else Z.b2z (v =? n))); [exact Hjump | ..].
    - destruct equal; [easy |]. rewrite (eval_select _ _ _ _ _ Hdiffers), Hzero. now destruct (v =? n).
    - destruct equal; [rewrite Hzero |]; now destruct (v =? n).
    - destruct (xorb equal (v =? n)) eqn:Hskip.
      + apply goes_nowhere; [unfold past; cbn [List.length]; lia |]. eapply arrived_here; eauto; try easy.
        apply Helse. now destruct equal, (Z.eqb_spec v n).
      + eapply goes_weaken; [eapply Hbody; [exact Hs | apply Hthen; now destruct equal, (Z.eqb_spec v n)] | |].
        * unfold past. cbn [List.length]. lia.
        * intros s' (Hsame & m' & Hs' & HQ)%(left_block _ _ _ _ _ _ _ _ _ _ _ Hs); try easy. eapply arrived_here; eauto.
  Qed.

  Lemma call_sound fuel ds pc S name args c S' : part_of (file St) ds ->
    (forall earlier, part_of (file St) earlier -> statements_simulate (lowered fuel earlier)) ->
    lowered (Datatypes.S fuel) ds pc S (Procedure name args) = Some (c, S') ->
    simulates pc S c S' (fun e k => runs St e k (Procedure name args)).
  Proof.
    intros Hpart Hinner Hlower Hplaced e. cbn [lower_statement] in Hlower.
    destruct (lookup name ds) as [[[| f] earlier] |] eqn:Hname; [easy | |].
    - destruct pass as [[[before ms] S1] |] eqn:Hpass; [| easy]. destruct function_scope as [S2 |] eqn:Hscope; [| easy].
      destruct block as [[code S3] |] eqn:Hblock; [| easy]. destruct is_static; [| easy]. destruct last_statement; try easy.
      injection Hlower as <- <-. apply placed_app in Hplaced as [Hbefore Hplaced].
      pose proof (part_of_earlier _ _ _ _ _ Hpart Hname) as Hearlier. apply (part_of_lookup _ _ _ _ Htidy Hpart) in Hname.
      destruct (block_sound _ (Hinner _ Hearlier) _ _ _ _ _ Hblock Hplaced
        (entry f (all_passed St e (map snd (parameters f)) args) (top e))) as (plan & e' & Hbody).
      exists ([Known []] ++ plan), e. intros k m s Q Hs Hruns.
      inversion Hruns as [| | | | | | | | | | ? ? g ? ? ? Hlookup Hsafe Hcallee | ? ? ? ? ? ? Hexternal]; subst;
        [| apply Hlink in Hexternal as [Hnone _]; congruence].
      rewrite Hname in Hlookup. injection Hlookup as <- <-.
      eapply goes_app; [eapply goes_straight; [exact Hbefore | constructor | eapply pass_sound; eauto] |].
      intros s1 ([Hsame _] & Hs1 & Hfree & Hdepth & Hreceived). rewrite <- Hdepth in Hreceived.
      destruct (part_of_tables _ _ _ Hearlier _ _ Htables Hknown) as (seen & some & Hseen & Hseen_known).
      destruct (enter_sound _ _ Hsite _ _ _ _ _ _ _ _ _ _ _ _ Hseen Hseen_known Hreceived Hscope _ Hs1) as (Hs2 & Hfree2 & Hdepth2).
      eapply goes_weaken; [eauto | now rewrite past_app |].
      intros s' (Hsame' & m' & Hs' & HQ)%(left_block _ _ _ _ _ _ _ _ _ _ _ Hs Hsame); try lia. eapply arrived_here; eauto.
    - destruct (lookup name (procedures _)) as [[p rest] |] eqn:Hp; [| easy]. destruct (Hlink _ _ _ Hp) as (Hnone & kernel & Hkernel).
      destruct call_external as [code |] eqn:Hcall; [| easy]. injection Hlower as <- <-.
      destruct (outside_sound _ _ _ _ _ _ _ _ Hsite Hkernel _ e _ _ _ Hcall Hplaced) as [plan Hplan]. exists plan, e.
      intros k m s Q Hs Hruns. inversion Hruns as [| | | | | | | | | | | ? q ? ? ? ? Hq]; subst; [congruence |].
      replace q with p in * by congruence. eapply goes_weaken; [eauto | easy |].
      intros s' (Hsame & m' & Hmemory & HQ). eapply arrived_here; eauto. eapply related_again; eauto. lia.
  Qed.

  Lemma answer_sound fuel ds pc S x f args c S' :
    lowered (Datatypes.S fuel) ds pc S (DeclareAnswer x f args) = Some (c, S') ->
    simulates pc S c S' (fun e k => runs St e k (DeclareAnswer x f args)).
  Proof.
    intros Hlower Hplaced e. cbn [lower_statement] in Hlower. destruct (lookup f _) as [[[values result] rest] |] eqn:Hf; [| easy].
    destruct expect as [checks |] eqn:Estep; [| easy]. destruct declare_scalar as [inner |] eqn:Hdeclare; [| easy].
    injection Hlower as <- <-. exists [Known []], (bind e x (Num result)). intros k m s Q Hs Hruns.
    inversion_clear Hruns as [| | ? ? ? ? ? ? ? Hsafe Hlookup Hrange HQ | | | | | | | | |].
    rewrite Hf in Hlookup. injection Hlookup as -> <- _. eapply goes_do; [apply Hplaced | constructor |].
    eapply does_then; [now apply (expect_sound _ _ _ _ _ Hs _ _ Estep Hsafe (free S)) |]. intros s1 Hs1.
    eapply does_assign; [apply eval_const; words | apply does_nil]. eapply scalar_declared; eauto; easy || lia.
  Qed.

  Theorem statement_sound fuel : forall ds, part_of (file St) ds -> statements_simulate (lowered fuel ds).
  Proof.
    induction fuel as [| fuel IH]; intros ds Hpart pc S statement c S' Hlower; [easy |].
    assert (Hstraight : (let? result := straight ds S statement in let (body, S1) := result in Some (instructions body, S1)) = Some (c, S') ->
      simulates pc S c S' (fun e k => runs St e k statement)).
    { intros Hcode Hplaced e. destruct straight as [[body S1] |] eqn:Estep; [| easy]. injection Hcode as <- <-.
      destruct (straight_sound _ _ Hsite _ _ _ _ _ e Estep) as (t & e' & Hdoes). exists [Known t], e'.
      intros k m s Q Hs Hruns. destruct (Hdoes _ _ _ _ Hs Hruns). now apply (goes_straight _ _ fill). }
    destruct statement; try exact (Hstraight Hlower); eauto using for_sound, if_sound, call_sound, answer_sound.
    intros _ e. exists [], e. now intros k m s Q _ Hruns; inversion Hruns.
  Qed.
End Blocks.
