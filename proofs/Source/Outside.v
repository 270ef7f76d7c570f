(** The code that calls an external procedure follows the logic's rule for it. *)
From Rung.Source Require Export Traces.

(** * Variables wait in the frame *)

Section Homes.
  Variables (stack first : Z).

  Definition home (i : nat) : Z := - 16 * (first + Z.of_nat i).

  Lemma reg_write s a data r : reg (write s a data) r = reg s r.
  Proof. unfold reg. cbn [eval]. now rewrite get_write. Qed.

  Lemma saved_and_restored live rs : Forall2 (fun x r => exists w, (64 <= w <= 128)%N /\ x = Reg w r) live rs ->
    forall i s, reg s sp = Some stack -> Forall (fun r => r <> sp /\ reg s r <> None) rs ->
    let homes := map home (seq i (List.length live)) in
    let kept a := stack + home (i + List.length live) + 16 <= a < stack + home i + 16 in
    0 <= stack + home (i + List.length live) -> stack + home i < 2 ^ 64 ->
    does (map (fun entry => Store 16 (above sp (snd entry)) (fst entry)) (combine live homes)) s
      (map (fun h => Write (stack + h) 16) homes) (fun s1 =>
      (forall r, reg s1 r = reg s r) /\ (forall a, ~ kept a -> byte_at s1 a = byte_at s a) /\
      forall s2, reg s2 sp = Some stack -> (forall a, kept a -> byte_at s2 a = byte_at s1 a) ->
        does (map (fun entry => Load (fst entry) 16 (above sp (snd entry))) (combine rs homes)) s2
          (map (fun h => Read (stack + h) 16) homes)
          (fun s3 => memory s3 = memory s2 /\ forall r, In r rs \/ reg s2 r = reg s r -> reg s3 r = reg s r)).
  Proof.
    induction 1 as [| x r live rs (w & Hw & ->) _ IH]; intros i s Hstack Hdefined homes kept Hlow Hhigh; subst homes kept.
    { apply does_nil. repeat split. intros s2 _ _. apply does_nil. split; [easy |]. now intros r [[] |]. }
    cbn [List.length seq map combine fst snd] in *. apply Forall_cons_iff in Hdefined as [[Hother Hr] Hdefined].
    assert (Hhome : forall s', reg s' sp = Some stack -> eval s' (above sp (home i)) = Some (stack + home i))
      by (intros s' Hs'; apply eval_above; [easy | unfold home in *; lia]).
    destruct (get s r) as [v |] eqn:Hv; [| now unfold reg in Hr; cbn [eval] in Hr; rewrite Hv in Hr].
    eapply does_store; [auto | cbn [eval]; now rewrite Hv |]. set (s0 := write _ _ _).
    eapply does_weaken; [apply (IH (S i) s0); try (unfold home in *; lia); unfold s0; [now rewrite reg_write |] |].
    { eapply Forall_impl; [| exact Hdefined]. intros r'. now rewrite reg_write. }
    cbv beta zeta. intros s1 (Hregisters & Hbytes & Hrestore).
    split; [intros r'; rewrite Hregisters; apply reg_write | split].
    { intros a Ha. rewrite Hbytes; [apply byte_at_write_other |]; unfold home in *; lia. }
    intros s2 Hstack2 Hkept. eapply does_load; [auto |].
    assert (Hback : Some (bits 0 64 (load s2 (stack + home i) 16)) = reg s r).
    { replace (load s2 _ _) with (load s0 (stack + home i) 16).
      - unfold s0. rewrite <- (Z.add_0_r (stack + home i)) at 1. rewrite (load_write _ _ 16 0 16) by easy.
        unfold reg, replace_bits. cbn [eval]. rewrite Hv. f_equal. bitwise.
      - unfold load. f_equal. apply read_ext. intros a Ha. rewrite Hkept, Hbytes; [easy | unfold home in *; lia ..]. }
    eapply does_weaken; [apply Hrestore; [now rewrite reg_set_other by auto |] |].
    { intros a Ha. apply Hkept. unfold home in *. lia. }
    intros s3 [Hmemory Hsame]. split; [easy |]. intros r' Hr'. specialize (Hsame r').
    unfold s0 in Hsame. rewrite reg_write, reg_set in Hsame. apply Hsame. cbn [In] in Hr'.
    destruct (Pos.eqb_spec r' r) as [Heq |]; [right; congruence | intuition congruence].
  Qed.
End Homes.

Lemma arguments_set f s xs vs : Forall2 (fun x v => denotes f s x v /\ 0 <= v < 2 ^ 64) xs vs ->
  forall targets s1, NoDup targets -> Forall (fun r => ~ used f r) targets -> List.length targets = List.length xs ->
  forall padding, same f s s1 ->
  does (map (fun entry => Assign (fst entry) (snd entry)) (combine targets (xs ++ padding))) s1 [] (fun s2 =>
    memory s2 = memory s1 /\ map (reg s2) targets = map Some vs /\ forall r, ~ In r targets -> reg s2 r = reg s1 r).
Proof.
  induction 1 as [| x v xs vs [Dx Rv] _ IH]; intros [| r targets] s1 Hdistinct Hfree Hlength padding Hsame; try easy.
  { now apply does_nil. }
  apply NoDup_cons_iff in Hdistinct as [Hnew Hdistinct]. apply Forall_cons_iff in Hfree as [Hr Hfree].
  cbn [app combine map fst snd]. eapply does_assign; [auto |].
  eapply does_weaken; [apply IH; auto; eapply same_trans; [exact Hsame | apply (quiet_set f), Hr | easy] |].
  intros s2 (Hmemory & -> & Hothers). split; [easy | split]; [now rewrite Hothers, reg_set_same |].
  intros r' Hr'. cbn [In] in Hr'. rewrite Hothers, reg_set_other; intuition congruence.
Qed.

Lemma word_reg s r v : reg s r = Some v -> get s r <> None /\ word c_abi s r = v.
Proof. unfold reg, word. cbn [eval]. now destruct get; [intros [= <-] |]. Qed.

Lemma words_reg s rs : forall vs, map (reg s) rs = map Some vs ->
  map (word c_abi s) rs = vs /\ forall r, In r rs -> get s r <> None.
Proof.
  induction rs as [| r rs IH]; intros [| v vs]; try easy. cbn [map]. intros [= [Hr ->]%word_reg [-> Hrs]%IH].
  split; [easy |]. intros r' [<- |]; auto.
Qed.

Section Outside.
  Variables (St : setting) (here : site) (fill : code -> code) (own_size : Z) (whole : code).
  Variables (K : contract) (called : procedure) (kernel : program).
  Notation own := (own_stack (outside St)).
  Notation data_offset := (own_size + constants_gap called).
  Notation goes := (goes St here whole).
  Notation stack_top := (entry_stack here).

  (** How the external procedure fits the caller, which has [own_size] bytes of constants. *)
  Record linkable : Prop := {
    kernel_meets : exists reach,
      keeps_secrets (meets_below reach) K kernel /\ forall b, In b (may_read here) -> limit b < pow2 reach;
    all_arguments : arity K = List.length (signature called);
    room_below : bottom here + Z.of_N (stack_bytes K) + own <= stack_top;
    aligned_below : (stack_top - own + 8) mod 16 = 0;
    code_linked : fill (procedure_code called) = text kernel;
    constants_linked : exists before after,
      all_constants here = before ++ constants kernel ++ after /\ Z.of_nat (List.length before) = data_offset
  }.

  Hypothesis Hsite : sensible St here.
  Hypothesis Hlink : linkable.

  Definition usable (d : Z) (writing : bool) (b : buffer) : Prop :=
    live here d (start b) (Z.of_N (size b)) /\
    within (if writing then may_write here else may_read here) (start b) (Z.of_N (size b)).

  Lemma reached_usable f d s ms values writing b : received here f d s (signature called) ms values ->
    reached (signature called) values writing b -> usable d writing b.
  Proof.
    intros Hreceived (const & room & Hin & Hroom & Hconst).
    induction Hreceived as [| p ps m ms v vs Hv Hp _ IH]; [easy |]. destruct Hin as [[= -> ->] |]; [| auto].
    destruct (Hp _ eq_refl) as (a & -> & <-), (Hv 0) as [[_ _ _ _ _ Hlive Hread Hwrite] _].
    split; [unfold live in *; lia |].
    destruct writing; (eapply within_part; [| apply Z.le_refl | apply Z.add_le_mono_l, Hroom]); [apply Hwrite | easy].
    now rewrite andb_true_r in Hconst.
  Qed.

  Lemma argument_values S d s ps ms values : received here (free S) d s ps ms values -> forall xs,
    fold_right (fun m rest => let? v := argument_value S m in option_map (cons v) rest) (Some []) ms = Some xs ->
    List.length xs = List.length ps /\
    Forall2 (fun x v => denotes (free S) s x v /\ 0 <= v < 2 ^ 64) xs (map number_of values).
  Proof.
    induction 1 as [| p ps m ms b bs Hb _ _ IH]; cbn [fold_right map]; intros xs Hxs; [now injection Hxs as <- |].
    destruct (argument_value S m) as [x |] eqn:Hx; [| easy]. destruct fold_right as [rest |]; [| easy].
    injection Hxs as <-. destruct (IH _ eq_refl) as [Hlength Hrest]. split; [cbn; congruence |]. constructor; [| easy].
    destruct m as [[w |] const r | a is_whole |], b; try (now destruct (Hb 0)); cbn [argument_value] in Hx; take_apart Hx;
      injection Hx as <-.
    - destruct (Hb 0) as (_ & _ & _ & H0 & _), (Hb 1) as (_ & _ & _ & H1 & _). congruence.
    - destruct (Hb 0) as [Hused Hn]. split; [| exact (reg_range _ _ _ Hn)]. intros s' Hsame. now rewrite <- Hsame in Hn.
    - destruct (Hb 0) as [Ha _]. pose proof (points_range _ _ Hsite _ _ _ _ _ _ Ha). cbn [number_of]. split; [| lia].
      rewrite <- (Z.add_0_r address). eapply eval_address; eauto. lia.
  Qed.

  (** * The call itself *)

  Lemma callee_runs d args padding out s : 0 <= d <= own - 8 -> List.length args = arity K ->
    map (reg s) (argument_registers c_abi) = map Some (args ++ padding) -> reg s sp = Some (stack_top - own) ->
    reg s dp = Some (constants_at here + data_offset) ->
    read s (constants_at here) (List.length (all_constants here)) = all_constants here ->
    outputs K args = [out] -> usable d true out -> Forall (usable d false) (inputs K args) ->
    requires K args (map (contents s) (inputs K args)) ->
    exists t s', enters St here K kernel (constants_at here + data_offset) args s /\ call kernel s t s' /\
      Forall (permitted here) t /\
      reg s' sp = Some (stack_top - own + 8) /\
      (forall a, a < bottom here \/ stack_top - own <= a -> a < start out \/ limit out <= a -> byte_at s' a = byte_at s a) /\
      ensures K args (map (contents s) (inputs K args)) [contents s' out] (word c_abi s' (result_register c_abi)).
  Proof.
    intros Hd Harity [Hwords Hdefined]%words_reg [Hsp Hstack]%word_reg [Hdp Hdata]%word_reg Hloaded Hout [Hlive Hwritable] Hins Hrequires.
    destruct Hlink as [(reach & Hmeets & Hbelow) _ Hroom Haligned _ (before & after & Hconstants & Hoffset)].
    rewrite <- Hoffset in *. rewrite Forall_forall in Hins.
    assert (Hargs : arguments c_abi K s = args).
    { unfold arguments. now rewrite <- firstn_map, Hwords, <- Harity, firstn_app, Nat.sub_diag, firstn_all, app_nil_r. }
    pose proof (frame_writable _ _ Hsite) as Hframe. pose proof (constants_readable _ _ Hsite) as Hown.
    pose proof (constants_unwritable _ _ Hsite _ _ Hframe) as Hframe_apart.
    pose proof (constants_unwritable _ _ Hsite _ _ Hwritable) as Hout_apart.
    unfold constants_size in *. rewrite Hconstants in *. rewrite !app_length in Hown, Hframe_apart, Hout_apart.
    assert (Hwrites : forall b, In b (writable c_abi K s) -> within (may_write here) (start b) (Z.of_N (size b))).
    { unfold writable, frame, stack. rewrite Hargs, Hout, Hstack. intros b [<- | [<- | []]]; [| easy].
      eapply within_part; [exact Hframe | cbn [start size]; lia ..]. }
    assert (Hreads : forall b, In b (readable c_abi K kernel s) -> within (may_read here) (start b) (Z.of_N (size b))).
    { unfold readable, pushed, data, stack. rewrite Hargs, Hstack, Hdata.
      intros b [<- | [<- | [Hb%Hins | Hb%Hwrites]%in_app_or]]; [| | apply Hb | now apply (writable_readable _ _ Hsite)].
      - eapply within_part; [apply (writable_readable _ _ Hsite), Hframe | cbn; lia ..].
      - eapply within_part; [exact Hown | cbn [start size]; lia ..]. }
    assert (Hcallable : callable c_abi K kernel s).
    { split; unfold input_bytes, frame, pushed, data, stack, apart, limit; rewrite ?Hargs, ?Hout, ?Hstack, ?Hdata; try easy.
      - intros r [<- | [<- | Hr]]; auto.
      - intros b Hb%Hreads. exact (in_space _ _ Hsite _ _ Hb).
      - unfold contents. cbn [start size]. rewrite Nnat.Nat2N.id. now apply read_halves in Hloaded as [_ [Hloaded _]%read_halves].
      - intros b [<- | [[Hb _]%Hins | [<- | []]]%in_app_or]; cbn [start size]; unfold live in *; lia.
      - intros b [<- | []]. cbn [start size link_register word_bytes c_abi]. unfold live in *. lia. }
    assert (Hnarrow : lies_below reach K kernel s).
    { intros b (larger & Hin%Hbelow & _ & Hinside)%Hreads. exact (Z.le_lt_trans _ _ _ Hinside Hin). }
    destruct (proj1 Hmeets s Hcallable Hnarrow) as [t Ht], (Ht s Hcallable ltac:(easy)) as [s' Hbehaved].
    pose proof (well_behaved_changes _ _ _ _ _ _ Hbehaved) as Hchanges.
    destruct Hbehaved as (Hcall & Hallowed & (_ & Hrestored & _) & Hensures). exists t, s'.
    split; [split; [now exists reach | easy] | split; [easy | split; [| split; [| split]]]].
    - eapply Forall_impl; [| exact Hallowed].
      intros [a n | a n |]; try easy; intros (b & Hb & Hlow & Hhigh); eapply (within_part _ (start b)); eauto.
    - etransitivity; [exact Hrestored |]. unfold limit, pushed, stack. now rewrite Hstack.
    - intros a Hkept Hother. apply Hchanges. unfold writable, frame, stack. rewrite Hargs, Hout, Hstack.
      intros b [<- | [<- | []]]; [unfold limit; cbn [start size]; lia | easy].
    - unfold input_bytes in Hensures. now rewrite Hargs, Hout in Hensures.
  Qed.

  (** * With the code around it *)

  Definition variables (free : register) : list register :=
    map Pos.of_nat (seq (Pos.to_nat first_variable) (Pos.to_nat free - Pos.to_nat first_variable)).

  Lemma variables_used f r : In r (dp :: variables f) <-> used f r /\ r <> sp.
  Proof.
    unfold variables, used, first_variable. cbn [In constants_pointer stack_pointer c_abi]. rewrite in_map_iff. split.
    - intros [<- | (n & <- & Hn%in_seq)]; lia.
    - intros [[-> | [-> | Hr]] Hother]; [easy | auto |]. right. exists (Pos.to_nat r). rewrite in_seq. lia.
  Qed.

  Theorem outside_sound S e args c pc : call_external (outside St) called own_size S args = Some c -> placed fill whole pc c ->
    exists plan, forall k m s Q, related St here S e k m s -> can_pass_all St e (signature called) args ->
      calls_outside K (signature called) (all_passed St e (signature called) args) m Q ->
      goes pc s plan (past pc c) (fun s' => same (free S) s s' /\ exists m', memory_fits here (depth S) m' s' /\ Q m').
  Proof.
    unfold call_external. destruct pass as [[[before ms] S1] |] eqn:Hpass; [| easy].
    destruct fold_right as [xs |] eqn:Hxs; [| easy]. destruct (Nat.leb_spec (List.length xs) 6) as [Hfew |]; [| easy]. cbv zeta.
    fold (variables (free S1)). set (saved := Reg 64 dp :: _). set (first := depth S1 / 16 + 2).
    change (map _ (seq 0 (List.length saved))) with (map (home first) (seq 0 (List.length saved))).
    assert (Hsaved : Forall2 (fun x r => exists w, (64 <= w <= 128)%N /\ x = Reg w r) saved (dp :: variables (free S1))).
    { constructor; [now exists 64%N |]. unfold variables. induction seq; constructor; [now exists 128%N | easy]. }
    clearbody saved. set (homes := map (home first) _). destruct (Z.leb_spec (depth S1 + 16 * Z.of_nat (List.length saved + 2)) own) as [Hfits |]; [| easy].
    intros Hc. apply (f_equal (fun c => match c with Some c => c | None => [] end)) in Hc. subst c.
    intros (Hsave & Hcall & Hrestore & _). cbn [relink] in Hcall. rewrite (code_linked Hlink) in Hcall. set (values := all_passed _ _ _ _).
    exists ([Known (map (fun h => Write (stack_top + h) 16) homes)] ++
            [Outside K kernel (constants_at here + data_offset) (map number_of values)] ++
            [Known (map (fun h => Read (stack_top + h) 16) homes)]).
    intros k m s Q Hs Hsafe (out & Hout & Hout_reached & Hins_reached & Hrequires & HQ).
    destruct (pass_sound _ _ Hsite _ _ _ _ _ _ _ _ _ _ Hs Hpass Hsafe)
      as (s1 & Hbefore & [Hsame _] & (_ & Hregisters & Hmemory & _) & Hfree & Hdepth & Hreceived). fold values in Hreceived.
    rewrite Hdepth in *. pose proof Hmemory as [Hdeep Hbytes Hloaded]. pose proof Hregisters as [Hvariable Hdefined Hsp Hdp].
    pose proof (frame_writable _ _ Hsite) as Hframe. pose proof (room_below Hlink) as Hroom.
    pose proof (in_space _ _ Hsite _ _ (writable_readable _ _ Hsite _ _ Hframe)) as Hspace.
    pose proof (constants_unwritable _ _ Hsite _ _ Hframe) as Hapart.
    assert (Hfirst : depth S < 16 * first - 16 <= depth S + 16) by (unfold first; lia). clearbody first.
    assert (Hhomes : forall h, In h homes -> within (may_write here) (stack_top + h) 16).
    { intros h (i & <- & Hi%in_seq)%in_map_iff. eapply within_part; [exact Hframe | unfold home; lia ..]. }
    destruct (saved_and_restored stack_top first _ _ Hsaved 0%nat s1 Hsp) as (s2 & Hstores & Hregisters2 & Hbytes2 & Hloads);
      [apply Forall_forall; intros r [Hr Hother]%variables_used; auto | unfold home; lia ..|]. fold homes in Hstores, Hloads.
    assert (Hlive2 : forall a, live here (depth S) a 1 -> byte_at s2 a = byte_at s1 a)
      by (intros a Ha; apply Hbytes2; unfold live, home in *; lia).
    destruct (argument_values _ _ _ _ _ _ Hreceived _ Hxs) as [Hcount Hvalues]. set (spare := (6 - List.length xs)%nat).
    assert (Harity : List.length (map number_of values) = arity K).
    { rewrite (all_arguments Hlink), <- Hcount. clear - Hvalues. induction Hvalues; cbn; auto. }
    assert (Hzeros : Forall2 (fun x v => denotes (free S1) s1 x v /\ 0 <= v < 2 ^ 64) (repeat (Const 0 0) spare) (repeat 0 spare))
      by (clear; induction spare; now constructor).
    replace (repeat (Const 0 0) 6) with (repeat (Const 0 0) spare ++ repeat (Const 0 0) (List.length xs)) in Hsave
      by (rewrite <- repeat_app; f_equal; lia). rewrite (app_assoc xs) in Hsave.
    destruct (arguments_set _ _ _ _ (Forall2_app Hvalues Hzeros) (argument_registers c_abi) s2)
      with (padding := repeat (Const 0 0) (List.length xs))
      as (s3 & Hassigns & Hmemory3 & Harguments & Hothers); try easy;
      [repeat constructor; cbn; lia | repeat constructor; unfold used; lia | rewrite app_length, repeat_length; cbn [List.length argument_registers c_abi]; lia |].
    set (s4 := set (set s3 dp (constants_at here + data_offset)) sp (stack_top + - own)).
    assert (Hbytes4 : forall a, byte_at s4 a = byte_at s2 a) by now apply same_bytes.
    assert (Hdata : 0 <= constants_at here + data_offset < 2 ^ 64).
    { pose proof (in_space _ _ Hsite _ _ (constants_readable _ _ Hsite)) as Hdata. unfold constants_size in Hdata.
      destruct (constants_linked Hlink) as (first_part & last_part & Hall & Hoffset). rewrite Hall, app_length in Hdata. lia. }
    eapply (goes_app _ _ _ _ _ _ _ _ _ (eq s4)); [eapply goes_do; [exact Hsave | |] | intros ? <-].
    { apply Forall_map, Forall_forall, Hhomes. }
    { eapply (does_then _ _ _ _ (eq s1)); [now exists s1 | intros ? <-].
      eapply (does_finally _ _ _ _ (eq s2)); [now exists s2 | intros ? <-].
      eapply (does_then _ _ _ _ (eq s3)); [now exists s3 | intros ? <-].
      eapply does_assign; [apply eval_above; [rewrite Hothers, Hregisters2; [exact Hdp | cbn; lia] | easy] |].
      eapply does_assign; [apply (eval_above _ _ _ stack_top); [| lia] | now apply does_nil].
      rewrite reg_set_other, Hothers, Hregisters2; [easy | cbn; lia | easy]. }
    apply (reached_usable _ _ _ _ _ _ _ Hreceived) in Hout_reached as Husable.
    apply (Forall_impl _ (fun b => reached_usable _ _ _ _ _ _ b Hreceived)) in Hins_reached.
    assert (Hins : map (contents s4) (inputs K (map number_of values)) = map (contents m) (inputs K (map number_of values))).
    { apply map_ext_Forall. eapply Forall_impl; [| exact Hins_reached]. intros b [Hb _]. apply read_ext. intros a Ha.
      rewrite Hbytes4, Hlive2, Hbytes; [easy | unfold live in *; lia ..]. }
    destruct (callee_runs (depth S) (map number_of values) (repeat 0 spare) out s4) as (t & s5 & Henters & Hruns & Hpermitted & Hsp5 & Hbytes5 & Hensures);
      rewrite ?Hins in *; try easy; try lia.
    { rewrite <- Harguments. apply map_ext_in. intros r Hr. unfold s4. rewrite !reg_set_other; [easy | cbn in *; lia ..]. }
    { apply reg_set_same. lia. }
    { unfold s4. now rewrite reg_set_other, reg_set_same. }
    { rewrite <- Hloaded at 2. apply read_ext. intros a Ha. rewrite Hbytes4. apply Hlive2. unfold live, constants_size in *. lia. }
    eapply (goes_app _ _ _ _ _ _ (pc + 1 + 1)%N _ _ (eq s5)); [| intros ? <-].
    { exists t, s5. split; [exists t, []; rewrite app_nil_r; cbn [realises]; eauto 6 | eauto using enter_rule]. }
    destruct Husable as [Hout_live Hout_writable].
    assert (Hsp6 : reg (set s5 sp stack_top) sp = Some stack_top) by (apply reg_set_same; lia).
    eapply goes_weaken; [eapply goes_do; [exact Hrestore | |] | unfold past; cbn [List.length]; lia |].
    { apply Forall_map, Forall_forall. intros h Hh. now apply (writable_readable _ _ Hsite), Hhomes. }
    { eapply (does_assign _ _ _ _ stack_top); [rewrite (eval_above _ _ _ _ Hsp5); [f_equal |]; lia |]. apply Hloads; [easy |].
      intros a Ha. rewrite <- Hbytes4. apply Hbytes5; unfold live, home, limit in *; lia. }
    intros s7 [Hmemory7 Hback]. split.
    { intros r Hr. rewrite <- Hsame by easy. apply Hback. destruct (Pos.eq_dec r sp) as [-> |]; [right; congruence | left].
      apply variables_used. eauto using used_more. }
    destruct (written _ _ Hsite _ (depth S) _ _ s5 _ _ Hmemory Hout_writable) as (m' & Hfits' & Hchanges & Hnew); try lia.
    { intros a Ha Halive. split; [easy |]. rewrite Hbytes5, Hbytes4; auto; unfold live in *; lia. }
    exists m'. split; [eapply memory_later; eauto |]. eapply HQ; [easy |].
    replace (contents m' out) with (contents s5 out); [exact Hensures |]. apply read_ext. intros a Ha. rewrite Hnew; [easy | lia].
  Qed.
End Outside.
