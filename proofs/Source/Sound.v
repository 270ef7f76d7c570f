(** A derivation in the logic of Rules.v shows that a function, linked with any code that meets the
    external contracts, meets its own contract. *)
From Rung.Source Require Export Blocks.

(** The values of the parameters, given the arguments and the room of each. *)
Fixpoint entering (ps : list parameter) (args rooms : list Z) : list binding :=
  match ps with
  | [] => []
  | p :: ps =>
      match p with ByValue _ => Num (hd 0 args) | _ => Ptr (hd 0 args) (hd 0 rooms) end :: entering ps (tl args) (tl rooms)
  end.

Fixpoint backed (ins outs : list buffer) (ps : list parameter) (args rooms : list Z) : Prop :=
  match ps with
  | [] => True
  | p :: ps =>
      match p with
      | ByValue Size => True
      | ByAddress const 8 None | VoidPointer const =>
          0 <= hd 0 rooms /\ within (if const then ins ++ outs else outs) (hd 0 args) (hd 0 rooms)
      | ByAddress const 8 (Some n) => hd 0 rooms = n /\ 0 <= n /\ within (if const then ins ++ outs else outs) (hd 0 args) n
      | _ => False
      end /\ backed ins outs ps (tl args) (tl rooms)
  end.

(** A file, with where each of its tables is among its constants, and how long. *)
Record unit_of_c := { definitions_of : definitions; table_place : string -> Z * Z; table_data : bytes }.

Definition laid_out (U : unit_of_c) : Prop :=
  tidy (definitions_of U) = true /\ exists visible, tables (definitions_of U) = Some (visible, table_data U) /\
    Forall (fun entry => let (first, n) := table_place U (fst entry) in
      snd entry = Array {| base := dp; offset := first; element := 8; count := n; remaining := None; read_only := true |} false /\
      0 <= first /\ 0 <= n /\ first + n <= Z.of_nat (List.length (table_data U))) visible.

(** A program whose calls are filled in, and whose constants are followed by those of its callees. *)
Definition joined (fill : code -> code) (extra : bytes) (p : program) : program :=
  {| text := map (relink fill) (text p); constants := constants p ++ extra |}.

Section Sound.
  Variables (U : unit_of_c) (x : external) (K : string -> contract) (width : N).

  Definition setting_at (tables_at top : Z) (oracle : Z -> Z) : setting := {|
    file := definitions_of U; outside := x; callee := K; size_limit := pow2 width;
    table y := Ptr (tables_at + fst (table_place U y)) (snd (table_place U y));
    floor := top - own_stack x; oracle := oracle
  |}.

  Definition table_buffer (tables_at : Z) := {| start := tables_at; size := N.of_nat (List.length (table_data U)) |}.

  (** What is to be shown of the function [fn]. The oracle is a function of public data. *)
  Definition derivable (f : contract) (fn : function) (rooms : list Z -> list Z)
      (oracle : list Z -> list bytes -> Z -> Z -> Z -> Z) : Prop :=
    forall args m tables_at top,
    let ins := map (contents m) (inputs f args) in
    let St := setting_at tables_at top (oracle args (public f args ins) tables_at top) in
    let ps := map snd (parameters fn) in
    List.length args = arity f -> Forall (Z.le 0) args -> requires f args ins ->
    contents m (table_buffer tables_at) = table_data U ->
    Forall (fun b => limit b <= top - own_stack x \/ top <= start b) (table_buffer tables_at :: inputs f args ++ outputs f args) ->
    Forall (apart (table_buffer tables_at)) (outputs f args) -> own_stack x <= top < 2 ^ 64 ->
    backed (inputs f args) (outputs f args) ps args (rooms args) /\
    block_runs St (entry fn (entering ps args (rooms args)) top) (fun _ => 0) (statements fn) m
      (fun e k m' => gives St e k (last_statement fn) (ensures f args ins (map (contents m') (outputs f args)))).

  Lemma prologue_sound St here (Hsite : sensible St here) ins outs :
    (forall p n, within (ins ++ outs) p n -> live here 0 p n /\ within (may_read here) p n) ->
    (forall p n, within outs p n -> within (may_write here) p n) ->
    forall ps from r moves ms r' rooms s, prologue ps from r = Some (moves, ms, r') -> registers_fit here r s ->
    Forall (fun a => (a < 128)%positive /\ get s a <> None) from ->
    let args := firstn (List.length ps) (map (word c_abi s) from) in
    backed ins outs ps args rooms ->
    does moves s [] (fun s' => quiet r s s' /\ (r <= r')%positive /\ registers_fit here r' s' /\
      received here r' 0 s' ps ms (entering ps args rooms)).
  Proof.
    intros Hins Houts. induction ps as [| p ps IH]; intros from r moves ms r' rooms s Hprologue Hregisters Hfrom args Hbacked.
    { injection Hprologue as <- <- <-. apply does_nil. split; [easy | split; [easy | split; [easy | constructor]]]. }
    destruct from as [| a from]; [easy |]. cbn [prologue] in Hprologue. take_apart Hprologue. injection Hprologue as <- <- <-.
    apply Forall_cons_iff in Hfrom as [[_ Ha] Hfrom]. subst args. cbn [List.length map firstn backed entering hd tl] in *.
    pose proof (eval_word c_abi _ _ Ha) as Hword. eapply does_assign; [exact Hword |]. set (s1 := set _ _ _).
    pose proof (free_is_variable _ _ _ Hregisters) as Hr. assert (Hs1 : quiet r s s1) by (apply quiet_set; unfold used; lia).
    assert (Hnew : reg s1 r = Some (word c_abi s a)) by exact (reg_set_same _ _ _ (reg_range _ _ _ Hword)).
    assert (Hused : used (Pos.succ r) r) by (unfold used; lia).
    assert (Hkept : Forall (fun a => (a < 128)%positive /\ get s1 a = get s a) from).
    { eapply Forall_impl; [| exact Hfrom]. intros b [Hb _]. unfold s1. now rewrite get_set, (proj2 (Pos.eqb_neq _ _)) by lia. }
    replace (map (word c_abi s) from) with (map (word c_abi s1) from) in *
      by (apply map_ext_Forall; eapply Forall_impl; [| exact Hkept]; unfold word; now intros b [_ ->]).
    destruct Hbacked as [Hp Hbacked]. eapply does_weaken; [eapply (IH _ _ _ _ _ _ s1 Estep0); [| | exact Hbacked] |].
    { eapply registers_more; [eapply registers_later; [exact Hregisters | apply Hs1] | exact Hnew]. }
    { rewrite Forall_forall in *. intros b Hb. destruct (Hkept b Hb) as [_ ->]. auto. }
    intros s2 (Hs2 & Hle & Hfit & Hreceived). split; [eapply quiet_trans; eauto; lia | split; [lia | split; [easy |]]].
    assert (Hpoints : forall (const : bool) n, n = unknown_count \/ n = hd 0 rooms ->
      0 <= hd 0 rooms /\ within (if const then ins ++ outs else outs) (word c_abi s a) (hd 0 rooms) ->
      points here (Pos.succ r) 0 s1 {| base := r; offset := 0; element := 8; count := n; remaining := None; read_only := const |}
        (word c_abi s a) (hd 0 rooms)).
    { intros const n Hn [Hroom Hwithin]. destruct (Hins (word c_abi s a) (hd 0 rooms)) as [Hlive Hread].
      { destruct const, Hwithin as (b & Hb & Hinside); exists b; auto using in_or_app. }
      pose proof (in_space _ _ Hsite _ _ Hread). split; cbn [base offset count remaining read_only]; try easy;
        [now rewrite Z.sub_0_r | unfold unknown_count in Hn; lia | intros ->; auto]. }
    constructor; [intros v; apply (describes_later _ (Pos.succ r) _ 0 _ s1); [| apply Hs2 | easy ..] | | easy].
    - destruct p as [[w |] | const w declared | const]; try easy; [now injection Estep as <- | | injection Estep as <-; apply Hpoints; auto].
      cbn [receive] in Estep. take_apart Estep. injection Estep as <-. apply andb_prop in Estep1 as [->%N.eqb_eq _].
      split; [| easy]. destruct declared; [destruct Hp as [<- Hp] |]; apply Hpoints; auto.
    - intros const ->. injection Estep as <-. eauto.
  Qed.

  Lemma status_sound St here S e k m s flags : related St here S e k m s -> forall status,
    lower_status S flags = Some status -> eval s status = Some (status_value St e k flags mod 2 ^ 32).
  Proof.
    intros Hs. induction flags as [| [y n] flags IH]; cbn [lower_status status_value]; intros status Hlower; [now injection Hlower as <- |].
    destruct (resolve S y) as [[t const r | |] |] eqn:Hy; try easy. destruct lower_status as [rest |]; [injection Hlower as <- | easy].
    apply (resolved _ _ _ _ _ _ _ _ _ Hs) in Hy. set (flag := match meaning_of St e y with Word _ => _ | _ => _ end).
    assert (Hflag : eval s (Reg (Expressions.width t) r) = Some flag).
    { subst flag. destruct t, meaning_of; try easy; [apply reg_narrow |]; apply Hy. }
    revert Hflag. generalize (Reg (Expressions.width t) r). intros variable Hflag. cbn [eval]. rewrite (IH _ eq_refl), Hflag, !bits_low.
    cbn [operate]. change (pow2 32) with (2 ^ 32). now rewrite Zmult_mod_idemp_r, <- Zminus_mod.
  Qed.

  Lemma epilogue_sound St here (Hsite : sensible St here) S e k m s last finish Q : related St here S e k m s ->
    epilogue S last = Some finish -> gives St e k last Q -> entry_stack here + 8 < 2 ^ 64 ->
    does finish s [Read (entry_stack here) 8] (fun s' => memory s' = memory s /\ Q (word c_abi s' (result_register c_abi)) /\
      reg s' sp = Some (entry_stack here + 8) /\ reg s' (next_address c_abi) = Some (load s (entry_stack here) 8)).
  Proof.
    intros Hs Hfinish HQ Hroom. unfold epilogue in Hfinish.
    match type of Hfinish with (let? _ := ?step in _) = _ => destruct step as [first |] eqn:Hfirst; [| easy] end.
    injection Hfinish as <-. pose proof Hs as (_ & [_ _ Hsp _] & _). pose proof (reg_range _ _ _ Hsp) as Hstack.
    apply (does_then _ _ _ _ (fun s2 => exists s1 v, quiet (free S) s s1 /\ s2 = set s1 (result_register c_abi) v /\ 0 <= v < 2 ^ 64 /\ Q v)).
    - destruct last as [| | a | flags]; try easy.
      + destruct HQ as [Hsafe HQ], (assign_sound _ _ Hsite _ _ _ _ _ _ _ _ _ Hs Hfirst Hsafe) as (Hrange & _ & Hdoes).
        rewrite reads_size, value_size in *. eapply does_weaken; [exact Hdoes |]. intros ? (s1 & Hs1 & ->). eauto 6.
      + take_apart Hfirst. injection Hfirst as <-. eapply does_assign; [exact (status_sound _ _ _ _ _ _ _ _ Hs _ Estep) | apply does_nil].
        exists s. eexists. split; [easy | split; [easy | split; [| exact HQ]]].
        pose proof (Z.mod_pos_bound (status_value St e k flags) (2 ^ 32) eq_refl) as Hrange. revert Hrange. generalize (status_value St e k flags mod 2 ^ 32). lia.
    - intros ? (s1 & v & [Hsame Hmemory] & -> & Hv & Hresult). rewrite <- Hsame in Hsp by now left.
      eapply does_load; [etransitivity; [now apply reg_set_other | exact Hsp] |].
      eapply does_assign; [apply (eval_above _ _ _ (entry_stack here)); [now rewrite !reg_set_other | lia] | apply does_nil].
      split; [easy | split; [| split]].
      + replace (word _ _ _) with v; [easy |]. symmetry. apply word_reg. now rewrite 2 reg_set_other, reg_set_same.
      + apply reg_set_same. lia.
      + rewrite reg_set_other, reg_set, Pos.eqb_refl by easy. f_equal. etransitivity; [apply (load_whole _ _ 8) |].
        unfold load. f_equal. apply read_ext. intros a _. now apply same_bytes.
  Qed.

  Lemma all_placed fill c : forall before, placed fill (before ++ map (relink fill) c) (N.of_nat (List.length before)) c.
  Proof.
    induction c as [| i c IH]; intros before; [easy |]. split.
    - now rewrite Nnat.Nat2N.id, nth_error_app2, Nat.sub_diag.
    - specialize (IH (before ++ [relink fill i])). rewrite <- app_assoc, app_length, Nnat.Nat2N.inj_add in IH. exact IH.
  Qed.

  Hypothesis Hunit : laid_out U.
  Hypothesis Hwidth : target_size_bits x = Some width /\ (width <= 64)%N.
  Hypothesis Hown_stack : own_stack x mod 16 = 0 /\ 0 <= own_stack x.

  (** Each procedure gets the code and constants of a program that meets its contract, and fits the stack. *)
  Definition supplied (holds : contract -> option program -> Prop) (fill : code -> code) (extra : bytes) (stack : N) : Prop :=
    forall name p rest, lookup name (procedures x) = Some (p, rest) -> exists kernel before after,
      keeps_secrets holds (K name) kernel /\ arity (K name) = List.length (signature p) /\
      Z.of_N (stack_bytes (K name)) + own_stack x <= Z.of_N stack /\ fill (procedure_code p) = text kernel /\
      extra = before ++ constants kernel ++ after /\ Z.of_nat (List.length before) = constants_gap p.

  Section Call.
    Variables (f : contract) (p : program) (fill : code -> code) (extra : bytes).
    Hypothesis Hconstants : constants p = table_data U.
    Hypothesis Hstack : own_stack x <= Z.of_N (stack_bytes f).
    Notation linked := (joined fill extra p).

    Definition site_of (s : state) : site := {|
      entry_stack := stack c_abi s; bottom := start (frame c_abi f s);
      may_read := readable c_abi f linked s; may_write := writable c_abi f s;
      constants_at := start (data c_abi linked s); all_constants := constants linked
    |}.

    Lemma site_sensible s o t : callable c_abi f linked s -> sensible (setting_at t (stack c_abi s) o) (site_of s).
    Proof.
      intros [_ _ Hspace _ Hframe Houtputs _]. split; unfold constants_size; cbn [site_of may_read may_write constants_at all_constants bottom entry_stack].
      - intros a n (b & Hb%Hspace & Hinside). change (pow2 _) with (2 ^ 64) in Hb. lia.
      - intros a n (b & Hb & Hinside). exists b. split; [| easy]. do 2 right. auto using in_or_app.
      - exists (data c_abi linked s). split; [now right; left | unfold limit; cbn [data size]; lia].
      - intros a n (b & Hb & Hinside). assert (Hapart : apart b (data c_abi linked s)) by (destruct Hb as [<- | Hb]; [apply Hframe; now left | now apply Houtputs]).
        unfold apart, limit in *. cbn [data size] in Hapart. lia.
      - exists (frame c_abi f s). split; [now left | unfold limit; cbn [frame start size]; lia].
      - cbn [frame start floor setting_at]. lia.
    Qed.

    Lemma site_linkable reach s o t name q rest : callable c_abi f linked s -> lies_below reach f linked s ->
      supplied (meets_below reach) fill extra (stack_bytes f) ->
      lookup name (procedures x) = Some (q, rest) ->
      exists kernel, linkable (setting_at t (stack c_abi s) o) (site_of s) fill (Z.of_nat (List.length (table_data U))) (K name) q kernel.
    Proof.
      intros Haligned%stack_aligned Hbelow Hsupplied
        (kernel & before & after & Hkernel & Harity & Hfits & Hcode & Hextra & Hgap)%Hsupplied.
      change ((stack c_abi s + 8) mod 16 = 0) in Haligned. exists kernel.
      split; cbn [site_of setting_at outside bottom entry_stack frame start all_constants joined constants];
        try assumption; [now exists reach | lia .. |].
      exists (table_data U ++ before), after. rewrite Hconstants, Hextra, <- app_assoc, app_length. split; [easy | lia].
    Qed.

    Lemma same_site s s1 : same_public c_abi f linked s s1 -> site_of s1 = site_of s.
    Proof. intros (Hargs & Hsame & Hdata & _). unfold site_of, readable, writable, frame, pushed. now rewrite Hargs, Hsame, Hdata. Qed.

    Lemma buffers_live s b : callable c_abi f linked s ->
      In b (data c_abi linked s :: inputs f (arguments c_abi f s) ++ outputs f (arguments c_abi f s)) ->
      limit b <= stack c_abi s - Z.of_N (stack_bytes f) \/ stack c_abi s <= start b.
    Proof. intros Hs Hb%(frame_apart _ _ _ _ Hs). unfold apart in Hb. unfold limit in Hb at 1. cbn [frame start size] in Hb. lia. Qed.

    Lemma return_address_kept s t s' : callable c_abi f linked s -> call linked s t s' -> Forall (allowed c_abi f linked s) t ->
      load s' (stack c_abi s) 8 = return_address c_abi s.
    Proof.
      intros Hs Hcall Hallowed. apply (f_equal decode), read_ext. intros a Ha. apply (returns_misses _ _ _ _ _ _ Hcall).
      eapply Forall_impl; [| exact Hallowed]. intros [| b n |]; try easy.
      intros (buffer & [<- | [_ Hapart]%(outputs_apart _ _ _ _ Hs)] & Hinside); unfold misses, apart, inside, limit in *;
        cbn [frame pushed start size link_register word_bytes c_abi] in *; lia.
    Qed.
  End Call.

  (** For the calls whose addresses have [reach] bits, if those of the callees must. *)
  Theorem logic_sound_below reach f name fn earlier rooms oracle fill extra :
    supplied (meets_below reach) fill extra (stack_bytes f) ->
    lookup name (definitions_of U) = Some (Function fn, earlier) -> lower_function (definitions_of U) (Some x) name <> None ->
    arity f = List.length (parameters fn) -> own_stack x <= Z.of_N (stack_bytes f) -> derivable f fn rooms oracle ->
    meets_below reach f (option_map (joined fill extra) (lower_function (definitions_of U) (Some x) name)).
  Proof.
    intros Hsupplied Hname Haccepted Harity Hstack Hderivable. destruct Hunit as (Htidy & visible & Htables & Hplaces).
    assert (Hearlier : part_of (definitions_of U) earlier) by (eapply part_of_earlier; [now exists [] | exact Hname]).
    pose proof (sees_all_tables _ _ _ _ Htidy Hname) as Hown. rewrite Htables in Hown.
    destruct lower_function as [p |] eqn:Hlower; [clear Haccepted | easy]. unfold lower_function in Hlower. rewrite Hname in Hlower.
    destruct (is_static fn); [revert Hlower; generalize Parser.deepest; intros fuel Hlower; now take_apart Hlower |].
    specialize (Hown eq_refl). rewrite Hown in Hlower.
    revert Hlower. generalize Parser.deepest. intros fuel. rewrite (proj1 Hwidth).
    destruct prologue as [[[moves ms] r] |] eqn:Hprologue; [| easy]. set (S0 := Build_scope _ _ _ _ _).
    destruct function_scope as [S1 |] eqn:Hscope; [| easy]. destruct block as [[body S2] |] eqn:Hblock; [| easy].
    destruct epilogue as [finish |] eqn:Hepilogue; [| easy]. cbn [negb andb option_map].
    destruct forallb eqn:Houtside; [intros [= Hp] | easy]. rewrite forallb_forall in Houtside.
    assert (Hconstants : constants p = table_data U) by now rewrite <- Hp.
    pose proof (all_placed fill (text p) []) as Hplaced. change (placed fill (text (joined fill extra p)) 0 (text p)) in Hplaced.
    rewrite <- Hp in Hplaced at 2. destruct Hplaced as [Hstart (Hplaced & Hend & _)%placed_app].
    intros s Hs Hbelow. set (here := site_of f p fill extra s). set (args := arguments c_abi f s).
    set (St := setting_at (constants_at here) (stack c_abi s) (oracle args (public f args (input_bytes c_abi f s)) (constants_at here) (stack c_abi s))).
    assert (Hsite : sensible St here) by now apply site_sensible.
    assert (Hall_constants : all_constants here = table_data U ++ extra) by now rewrite <- Hconstants.
    assert (Hlink : forall y q rest, lookup y (procedures x) = Some (q, rest) -> lookup y (definitions_of U) = None /\
      exists kernel, linkable St here fill (Z.of_nat (List.length (table_data U))) (K y) q kernel).
    { intros y q rest Hy. split; [| eapply site_linkable; eassumption].
      specialize (Houtside y (in_or_app _ _ _ (or_introl (lookup_listed _ _ _ _ Hy)))). now destruct (lookup y (definitions_of U)). }
    assert (Hknown : Forall (table_known St here) visible).
    { eapply Forall_impl; [| exact Hplaces]. intros entry. unfold table_known, constants_size. rewrite Hall_constants, app_length.
      cbn [St setting_at table]. destruct table_place as [first n]. intros [Hentry Hrange]. exists first, n. repeat split; easy || lia. }
    destruct (block_sound St here fill (text (joined fill extra p)) _
      (statement_sound _ _ _ _ _ _ Hsite Htidy Htables Hknown Hlink fuel _ Hearlier) _ _ _ _ _ Hblock Hplaced
      (entry fn (entering (map snd (parameters fn)) args (rooms args)) (stack c_abi s))) as (plan & e' & Hbody).
    enough (Hall : forall s1, callable c_abi f (joined fill extra p) s1 -> same_public c_abi f (joined fill extra p) s s1 -> exists t s',
      realises St here ([Known []] ++ plan) t /\
      well_behaved c_abi f (joined fill extra p) s1 (t ++ [Read (stack c_abi s) 8]) s').
    { destruct (Hall s Hs ltac:(easy)) as (t & _ & Ht & _). eexists. intros s1 Hs1 Hpublic.
      destruct (Hall s1 Hs1 Hpublic) as (t1 & s' & Ht1 & Hbehaved). exists s'.
      rewrite (realises_unique St _ _ _ _ Ht1 Ht) in Hbehaved. exact Hbehaved. }
    intros s1 Hs1 Hpublic. pose proof (same_site _ _ _ _ _ _ Hpublic) as Hhere. fold here in Hhere.
    destruct Hpublic as (Hargs & Hsp & Hdata & Hpublic). fold args in Hargs, Hpublic.
    pose proof (fun b => buffers_live _ _ _ _ s1 b Hs1) as Hlive. rewrite <- Hargs, <- Hsp, <- Hdata in Hlive.
    assert (Hloaded : read s1 (constants_at here) (List.length (all_constants here)) = all_constants here).
    { rewrite <- Hhere, <- (Nnat.Nat2N.id (List.length _)). apply Hs1. }
    assert (Hinside : inside (table_buffer (constants_at here)) (data c_abi (joined fill extra p) s)).
    { unfold table_buffer. rewrite <- Hconstants. exact (data_inside_linked c_abi p {| text := []; constants := extra |} s). }
    destruct (Hderivable args s1 (constants_at here) (stack c_abi s)) as [Hbacked Hruns].
    { unfold args, arguments. rewrite map_length, firstn_length_le; [easy |]. rewrite Harity, <- (map_length snd).
      clear - Hprologue. revert moves ms r Hprologue. generalize (argument_registers c_abi) first_variable.
      induction (map snd _) as [| q ps IH]; intros [| a from] r0 moves ms r Hprologue; cbn [List.length prologue] in *; try (easy || lia).
      take_apart Hprologue. eauto using le_n_S. }
    { apply Forall_map, Forall_forall. intros a _. rewrite <- word_small. apply bits_range. }
    { rewrite Hargs. apply Hs1. }
    { rewrite Hall_constants in Hloaded. apply read_halves in Hloaded as [Hloaded _].
      unfold contents. cbn [table_buffer start size]. now rewrite Nnat.Nat2N.id. }
    { apply Forall_forall. intros b [<- | Hb]; [specialize (Hlive _ (or_introl eq_refl)) | specialize (Hlive _ (or_intror Hb))];
        unfold inside in Hinside; clear - Hlive Hinside Hstack; lia. }
    { apply Forall_forall. intros b [Hb _]%(outputs_apart _ _ _ _ Hs). unfold apart, inside in *. clear - Hb Hinside. lia. }
    { destruct (in_address_space _ _ _ _ Hs (frame c_abi f s)) as [Hlow Hhigh]; [do 2 right; apply in_elt |].
      unfold limit in Hhigh. cbn [frame start size] in Hlow, Hhigh. change (pow2 _) with (2 ^ 64) in Hhigh. clear - Hlow Hhigh Hstack. lia. }
    replace (map (contents s1) (inputs f args)) with (input_bytes c_abi f s1) in Hruns by now rewrite Hargs.
    rewrite <- Hargs in Hpublic. rewrite <- Hpublic in Hruns. fold St in Hruns.
    assert (Hregisters : registers_fit here first_variable s1).
    { rewrite <- Hhere. assert (Hwords : forall a, a = sp \/ a = dp -> reg s1 a = Some (word c_abi s1 a))
        by (intros a Ha; apply (eval_word c_abi), (registers_defined _ _ _ _ Hs1); cbn [In]; intuition).
      split; [easy | | apply Hwords; auto ..]. intros a [-> | [-> | Ha]]; [rewrite Hwords; auto; discriminate .. | unfold first_variable in Ha; lia]. }
    assert (Hgoes : goes St here (text (joined fill extra p)) 0 s1 ([Known []] ++ plan) (past 1 body)
      (fun s' => exists k m, related St here S2 e' k m s' /\ gives St e' k (last_statement fn) (ensures f args (input_bytes c_abi f s1) (map (contents m) (outputs f args))))).
    { assert (Hvalues : args = firstn (List.length (map snd (parameters fn))) (map (word c_abi s1) (argument_registers c_abi)))
        by now rewrite firstn_map, map_length, <- Harity.
      eapply goes_app; [eapply goes_do; [exact Hstart | constructor |] |].
      - eapply (prologue_sound _ _ Hsite (inputs f args) (outputs f args)); [| | exact Hprologue | easy | | rewrite <- Hvalues; exact Hbacked].
        + intros a n (b & Hb & Hrange). split; [specialize (Hlive _ (or_intror Hb)); unfold live; cbn [here site_of bottom entry_stack frame start]; lia |].
          exists b. split; [| easy]. do 2 right. apply in_app_or in Hb. apply in_or_app. cbn [writable In]. tauto.
        + intros a n (b & Hb & Hrange). exists b. split; [now right | easy].
        + apply Forall_forall. intros a Ha. split; [cbn in Ha; lia | apply (registers_defined _ _ _ _ Hs1); now do 2 right].
      - cbv beta. rewrite <- Hvalues. intros s2 ([_ Hmemory] & _ & Hfit & Hreceived).
        destruct (enter_sound _ _ Hsite _ _ _ _ _ _ _ S0 _ (fun _ => 0) s1 s2 Hown Hknown Hreceived Hscope {| bindings := []; top := stack c_abi s |}) as [Hentry _].
        { split; [easy | split; [easy | split; [| split; [cbn; lia | now exists width]]]].
          apply (memory_later _ _ _ s1); [| easy]. split; [cbn [S0 depth here site_of entry_stack bottom frame start]; lia | easy ..]. }
        eapply goes_weaken; [exact (Hbody _ _ _ _ Hentry Hruns) | easy |]. now intros s' (_ & _ & _ & Hend'). }
    destruct Hgoes as (t & s3 & Ht & Hpermitted & Hreaches & k & m & Hs3 & Hgives).
    destruct (epilogue_sound _ _ Hsite _ _ _ _ _ _ _ _ Hs3 Hepilogue Hgives) as (s4 & Hfinish & Hmemory & Hensures & Hpopped & Hnext).
    { exact (proj2 (in_address_space _ _ _ _ Hs _ (or_introl eq_refl))). }
    exists t, s4. split; [easy |].
    assert (Hcall : call (joined fill extra p) s1 (t ++ [Read (stack c_abi s) 8]) s4) by (apply Hreaches; eapply return_rule; eauto).
    assert (Hallowed : Forall (allowed c_abi f (joined fill extra p) s1) (t ++ [Read (stack c_abi s) 8])).
    { rewrite <- Hhere in Hpermitted. apply Forall_app. split; [exact Hpermitted |]. repeat constructor.
      exists (pushed c_abi s1). split; [now left | now rewrite Hsp]. }
    split; [easy | split; [easy | split]].
    - split; [constructor | split; [unfold limit, pushed; now rewrite <- Hsp |]]. rewrite <- (return_address_kept _ _ _ _ _ _ _ Hs1 Hcall Hallowed), <- Hsp.
      etransitivity; [exact Hnext |]. unfold load. do 2 f_equal. apply read_ext. intros a _. symmetry. now apply same_bytes.
    - rewrite <- Hargs. erewrite map_ext_in; [exact Hensures |]. intros b Hb. apply read_ext. intros a Ha.
      destruct Hs3 as (_ & _ & [Hdepth Hbytes _] & _). rewrite (same_bytes _ _ Hmemory), Hbytes; [easy |].
      specialize (Hlive b (or_intror (in_or_app _ _ _ (or_intror Hb)))). unfold live, limit in *.
      cbn [here site_of entry_stack bottom frame start]. clear - Hlive Ha Hdepth. lia.
  Qed.

  Corollary logic_sound f name fn earlier rooms oracle fill extra : supplied (meets c_abi) fill extra (stack_bytes f) ->
    lookup name (definitions_of U) = Some (Function fn, earlier) ->
    lower_function (definitions_of U) (Some x) name <> None ->
    arity f = List.length (parameters fn) -> own_stack x <= Z.of_N (stack_bytes f) -> derivable f fn rooms oracle ->
    meets c_abi f (option_map (joined fill extra) (lower_function (definitions_of U) (Some x) name)).
  Proof.
    intros Hsupplied Hname Haccepted Harity Hstack Hderivable. apply meets_below_64.
    refine (logic_sound_below 64 f name fn earlier rooms oracle fill extra _ Hname Haccepted Harity Hstack Hderivable).
    intros y q rest (kernel & before & after & [Hmeets%meets_below_64 Hsecret] & Hplace)%Hsupplied.
    exists kernel, before, after. exact (conj (conj Hmeets Hsecret) Hplace).
  Qed.
End Sound.
