(** One symbolic run from a stop to the next, which shows some promises and the bounds of some limbs. *)
From Rung.Routes Require Export Stops.

(** Shows that two values of the straight-line program are equal. *)
Definition judge := detail -> list (source * source) -> obligation unit.

Definition sound_judge (j : judge) : Prop := forall W what pairs program, true_pending (env W) (base W) program ->
  yields W (decide (j what pairs) program)
    (fun _ => Forall (fun pair => source_value (env W) (base W) (fst pair) = source_value (env W) (base W) (snd pair))
      pairs).

(** Equal quotients get one atom, so the polynomials are equal if the code follows the term. *)
Definition by_polynomials : judge := fun what pairs => {|
  roots := flat_map (fun pair => [fst pair; snd pair]) pairs;
  decide program :=
    traverse (fun pair =>
      let! v := decided_value program (fst pair) in
      let! w := value_of program (snd pair) in
      require (poly_eqb (form v) (form w)) "a result has the wrong value" (explain what (poly_sub (form v) (form w))))
        pairs ;;
    ret tt
|}.

Lemma by_polynomials_sound : sound_judge by_polynomials.
Proof.
  intros W what pairs program _. eapply yields_bind; [apply yields_all | intros ? Hall; apply yields_ret, Hall].
  intros pair _. step decided_value_sound as u [Hu _]. step value_of_sound as v [Hv _].
  conclude yields_require as ? Hsame%poly_eqb_eq. cbv beta. congruence.
Qed.

Definition about (x : label) : detail := let (title, index) := x in claim title index.

Definition holder_at (here : stop) (x : label) : M holder :=
  match labelled x (holders here) with Some h => ret h | None =>
    fail "a variable has no place at this stop" [about x] end.

Definition quantities (here : stop) (xs : list label) : M (list quantity) :=
  traverse (fun x => let! h := holder_at here x in ret (quantity_of h)) xs.

Definition title_of (xs : list label) : string := match xs with At title _ :: _ => title | [] => "" end.

Section Obligations.
  Variables (L : layout) (equal : judge) (layouts : list limb_positions) (here there : stop) (before after : store).

  Fixpoint emit_term (temporaries : list (label * source)) (t : term) : M source :=
    match t with
    | Get x =>
        match labelled x temporaries with
        | Some y => ret y
        | None => let! h := holder_at here x in observe before (quantity_of h)
        end
    | Lit z => ret (Literal z)
    | Apply op a b => let! x := emit_term temporaries a in let! y := emit_term temporaries b in compute op x y
    | Floor o a => let! x := emit_term temporaries a in emit (Slice Wrapping o 0 x)
    | Part o n a => let! x := emit_term temporaries a in emit (Slice Unsigned o n x)
    | SignedPart o n a => let! x := emit_term temporaries a in emit (Slice Signed o n x)
    end.

  Fixpoint emit_assignments (temporaries : list (label * source)) (assignments : list (label * term)) :=
    match assignments with
    | [] => ret temporaries
    | (x, t) :: rest => let! y := emit_term temporaries t in emit_assignments ((x, y) :: temporaries) rest
    end.

  Definition promise_obligation (p : promise) : M (obligation unit) :=
    match p with
    | Computes assignments results =>
        let! temporaries := emit_assignments [] assignments in
        let! pairs := traverse (fun x =>
          let! h := holder_at there x in
          let! actual := observe after (quantity_of h) in
          let! due := emit_term temporaries (Get x) in ret (actual, due)) results in
        ret (equal (about (hd (At "" 0) results)) pairs)
    | Congruent m xs ys formulas =>
        let! old := quantities here xs in
        let! new := quantities there ys in
        equations_obligation layouts [] before after
          {| equations_name := title_of ys; modulus := m; givens := old; results := new; expected := formulas |}
    | Within x low high =>
        let! h := holder_at there x in
        bound_obligation after {| bound_name := about x; bounded := quantity_of h; allowed_range := (low, high) |}
    end.

  (** A limb that may hold anything needs no value. *)
  Definition limb_obligation (x : label) (entry : view * interval) : M (obligation unit) :=
    if included (natural_range (fst entry)) (snd entry) then ret {| roots := []; decide _ := ret tt |}
    else bound_obligation after {| bound_name := about x; bounded := single (fst entry); allowed_range := snd entry |}.

  Variables (W : world) (s s' : state) (v : valuation).
  Notation worth := (source_value (env W) (base W)).
  Hypothesis Hequal : sound_judge equal.
  Hypothesis Hbefore : represents L (env W) (base W) before s.
  Hypothesis Hafter : represents L (env W) (base W) after s'.
  Hypothesis Hv : measures L (base W) here s v.

  (** As [shows], but [o] may rely on the program. *)
  Definition settles (P : Prop) (o : obligation unit) : Prop :=
    forall program, true_pending (env W) (base W) program -> yields W (decide o program) (fun _ => P).

  Lemma holder_at_sound at_stop x : yields W (holder_at at_stop x) (fun h => labelled x (holders at_stop) = Some h).
  Proof. unfold holder_at. destruct labelled; [now apply yields_ret | apply yields_fail]. Qed.

  Lemma quantities_sound at_stop state xs : yields W (quantities at_stop xs) (fun qs =>
    forall u, measures L (base W) at_stop state u -> map (measure L (base W) state) qs = map u xs).
  Proof.
    induction xs as [| x xs IH]; [now apply yields_ret |]. eapply yields_bind.
    { step holder_at_sound as h Hh.
      apply (yields_ret W _ (fun q => exists h, labelled x (holders at_stop) = Some h /\ q = quantity_of h)). eauto. }
    intros q (h & Hh & ->). step IH as qs Hqs. apply yields_ret. intros u Hu. cbn [map].
    now rewrite (Hu _ _ Hh), (Hqs u Hu).
  Qed.

  Definition overlays (temporaries : list (label * source)) (u : valuation) : Prop :=
    forall x, u x = match labelled x temporaries with Some y => worth y | None => v x end.

  Lemma emit_term_sound temporaries u t : overlays temporaries u ->
    yields W (emit_term temporaries t) (fun x => worth x = term_value u t).
  Proof.
    intros Hu. induction t as [x | z | op a IHa b IHb | o a IH | o n a IH | o n a IH]; cbn [emit_term term_value];
      try (step IH as x <-; apply yields_emit).
    - rewrite Hu. destruct labelled; [now apply yields_ret |].
      step holder_at_sound as h <-%Hv. now apply observe_sound.
    - now apply yields_ret.
    - step IHa as x <-. step IHb as y <-. apply compute_sound.
  Qed.

  Lemma emit_assignments_sound assignments : forall temporaries u, overlays temporaries u ->
    yields W (emit_assignments temporaries assignments) (fun all => overlays all (fold_left assigned assignments u)).
  Proof.
    induction assignments as [| [x t] rest IH]; intros temporaries u Hu; [now apply yields_ret |].
    step emit_term_sound as y Hy. apply IH. intros z. unfold assigned. cbn [labelled fst snd]. now destruct same_label.
  Qed.

  Definition kept_promise (p : promise) : Prop := forall v', measures L (base W) there s' v' -> promise_holds v v' p.

  Lemma promise_obligation_sound p : yields W (promise_obligation p) (settles (kept_promise p)).
  Proof.
    destruct p as [assignments xs | m xs ys formulas | x low high]; cbn [promise_obligation].
    - step (emit_assignments_sound assignments [] v) as temporaries Hfinal; [easy |].
      step (yields_traverse W _ (fun x pair => worth (snd pair) = fold_left assigned assignments v x /\
        forall v', measures L (base W) there s' v' -> worth (fst pair) = v' x)) as pairs Hpairs.
      { intros x _. step holder_at_sound as h Hh. step (observe_sound L W after s') as a Ha.
        step (emit_term_sound temporaries) as b Hb. apply yields_ret. split; [assumption |]. intros v' Hv'.
        now rewrite <- (Hv' _ _ Hh). }
      apply yields_ret. intros program Hprogram. conclude Hequal as ? Hsame. intros v' Hv'. cbn [promise_holds].
      induction Hpairs as [| x pair ? ? [Hwanted Hfound] _ IH]; [constructor |].
      apply Forall_cons_iff in Hsame as [Hpair Hrest]. constructor; [| auto]. now rewrite <- Hwanted, <- Hfound.
    - step (quantities_sound here s) as old Hold. step (quantities_sound there s') as new Hnew.
      conclude (equations_obligation_sound L W layouts [] before after s s') as o Ho. intros program _.
      conclude Ho as ? Hholds. intros v' Hv'. cbn [promise_holds]. now rewrite <- (Hold v Hv), <- (Hnew v' Hv').
    - step holder_at_sound as h Hh. conclude (bound_obligation_sound L W after s') as o Ho. intros program _.
      conclude Ho as ? Hholds. intros v' Hv'. cbn [promise_holds]. now rewrite <- (Hv' _ _ Hh).
  Qed.

  Lemma limb_obligation_sound x entry :
    yields W (limb_obligation x entry) (settles (within (snd entry) (look L (base W) s' (fst entry)))).
  Proof.
    unfold limb_obligation. destruct included eqn:Hany.
    - apply yields_ret. intros program _. apply yields_ret, (within_included _ _ _ Hany), look_range.
    - conclude (bound_obligation_sound L W after s') as o Ho. intros program _. conclude Ho as ? Hholds.
      now rewrite <- measure_single.
  Qed.

  Lemma settle_all {A} (P : A -> Prop) items os program : true_pending (env W) (base W) program ->
    Forall2 (fun a => settles (P a)) items os -> yields W (traverse (fun o => decide o program) os) (fun _ =>
      Forall P items).
  Proof.
    intros Hprogram. induction 1 as [| a o items os Ho _ IH]; [now apply yields_ret |].
    step Ho as ? Ha. step IH as ? Hrest. apply yields_ret. now constructor.
  Qed.
End Obligations.

Definition limbs_among (at_stop : stop) (wanted : label -> bool) : list (label * (view * interval)) :=
  flat_map (fun entry => if wanted (fst entry) then
    match labelled (fst entry) (holders at_stop) with Some h => map (pair (fst entry)) (limb_ranges h) | None =>
      [] end else [])
    (holders at_stop).

Lemma limbs_among_in at_stop wanted x entry : In (x, entry) (limbs_among at_stop wanted) <->
  wanted x = true /\ exists h, labelled x (holders at_stop) = Some h /\ In entry (limb_ranges h).
Proof.
  unfold limbs_among. rewrite in_flat_map. split.
  - intros ([y ?] & _ & Hin). cbn [fst] in Hin. destruct (wanted y) eqn:Hy; [| easy].
    destruct (labelled y) eqn:Hh; [| easy].
    apply in_map_iff in Hin as (? & [= -> ->] & Hin). eauto.
  - intros (Hx & h & Hh & Hin). exists (x, h). cbn [fst]. rewrite Hx, Hh. auto using labelled_in, in_map.
Qed.

(** Given this as the first input, the advice names no operand. *)
Definition no_operands : atom := (2 ^ 32)%positive.

Section Run.
  Variables (L : layout) (c : code) (A : anchor) (equal : judge) (layouts : list limb_positions).
  Variables (here there : stop) (assumed : list (view * interval)) (written : list label) (ps : list promise).

  Definition is_congruence (p : promise) : bool := match p with Congruent _ _ _ _ => true | _ => false end.

  Definition survey_run : M (store * store * list touch) :=
    set_site (pc_of here) ;;
    let! before := enter_stop A here assumed in
    let! (after, t) := execute L c (pc_of here) (stop_pc there) before in
    let! of_promises := traverse (promise_obligation equal layouts here there before after) ps in
    let! of_limbs := traverse (fun entry =>
      limb_obligation after (fst entry) (snd entry)) (limbs_among there (among written)) in
    let! now := ask in
    analyse (if layouts then no_operands else if existsb is_congruence ps then next_atom A else no_operands)
      (flat_map source_atoms (flat_map roots (of_promises ++ of_limbs))) ;;
    traverse (fun o => decide o (pending now)) of_promises ;;
    traverse (fun o => decide o (pending now)) of_limbs ;;
    ret (before, after, t).

  Definition check_run : verdict (store * anchor * list touch) :=
    accept (before, after, t, context, next) := number_atoms (survey_run (learnt A)) (next_atom A) in
    Accepted (before, {| snapshot := after; learnt := context; next_atom := next; saved := saved A; carried := [] |},
      t).

  Variables (bases : region -> Z) (s0 s : state) (ys : list Z) (v : valuation).

  Record achieved (t : list touch) (s' : state) : Prop := {
    run_arrives : run_until c (stop_pc there) longest_run (pc_of here) s = Some (s', map (locate bases) t);
    run_permitted : Forall (permitted L) t;
    run_promises : forall v', measures L bases there s' v' -> Forall (promise_holds v v') ps;
    run_limbs : forall x h, among written x = true -> labelled x (holders there) = Some h ->
      all_within L bases s' (limb_ranges h)
  }.

  Hypothesis Hequal : sound_judge equal.
  Hypothesis Hplaced : placed L bases.
  Hypothesis Hfurnished : furnished L bases ys here s.
  Hypothesis Hv : measures L bases here s v.
  Hypothesis Hassumed : all_within L bases s assumed.
  Notation world e := {| env := e; base := bases; observed := look L bases s |}.

  Lemma survey_run_sound e : map (denote e bases) (saved A) = ys ->
    yields (world e) survey_run (fun '(before, after, t) =>
      exists s', achieved t s' /\ represents L e bases before s /\ represents L e bases after s').
  Proof.
    intros Hys. step yields_set_site. step (enter_stop_sound L (world e) A here assumed s) as before Hbefore;
      [cbn [env base]; now rewrite Hys |].
    step (execute_sound L (world e) Hplaced c (stop_pc there) (pc_of here) before s)
      as [after t] (s' & Hruns & Hafter & Hsafe).
    step yields_traverse as of_promises Hpromises;
      [intros p _; now apply (promise_obligation_sound L _ _ _ _ _ _ _ s s' v) |].
    step yields_traverse as of_limbs Hlimbs; [intros entry _; now apply (limb_obligation_sound L _ _ s') |].
    step yields_ask as now [Hprogram _]. step analyse_sound.
    step (settle_all _ _ _ _ _ Hprogram Hpromises) as ? Hkept.
    step (settle_all _ _ _ _ _ Hprogram Hlimbs) as ? Hbounded.
    apply yields_ret. exists s'. repeat split; try assumption.
    - intros v' Hv'. eapply Forall_impl; [| exact Hkept]. intros p Hp. now apply Hp.
    - intros x h Hx Hh. rewrite Forall_forall in Hbounded. apply Forall_forall. intros entry Hin.
      apply (Hbounded (x, entry)), limbs_among_in. eauto.
  Qed.

  Theorem check_run_sound before A' t : check_run = Accepted (before, A', t) -> anchored L bases A s0 ys [] ->
    exists s' e, achieved t s' /\ anchored L bases A' s' ys [] /\
      represents L e bases before s /\ represents L e bases (snapshot A') s' /\ map (denote e bases) (saved A) = ys.
  Proof.
    unfold check_run. intros Hcheck [e0 He0].
    destruct number_atoms as [[[[[first after] t'] context] next] |] eqn:Hrun; [| easy]. injection Hcheck as -> <- ->.
    destruct (run_sound bases (look L bases s) _ _ _ _ _ _ e0 Hrun) as [e1 He1].
    assert (Hall : forall e, agree next e1 e -> exists s', achieved t s' /\ valid e bases context /\
      represents L e bases before s /\ represents L e bases after s' /\ map (denote e bases) (saved A) = ys).
    { intros e [(Hvalid & _ & Hsaved & _)%He0 Hyields]%He1.
      destruct (Hyields _ Hvalid (survey_run_sound e Hsaved)) as [Hvalid' (s' & Hfacts)]. exists s'. tauto. }
    destruct (Hall e1 (agree_refl _ _)) as (s' & Hdone & Hfirst). exists s', e1. split; [assumption |].
    split; [| tauto].
    exists e1. intros e (s'' & Hagain%run_arrives & Hfacts)%Hall. rewrite (run_arrives _ _ Hdone) in Hagain.
    injection Hagain as <-. cbn. tauto.
  Qed.
End Run.
