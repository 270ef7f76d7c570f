(** Code that passes [check_ladder] computes the ladder, from entry to return. *)
From Rung.Ladders Require Export Check.

(** A register of [w] bits into whose top [n] was shifted, [i] bits before its end. *)
Lemma top_of_register w i n low top : (N.of_nat i <= w)%N -> (0 < w)%N -> 0 <= top <= 1 -> 0 <= low < pow2 (w - 1) ->
  congruent (pow2 w) (pow2 (w - 1) * top + low) (n * pow2 (w - N.of_nat i)) ->
  top = Z.b2z match i with O => false | S j => bit n j end.
Proof.
  intros Hi Hw Htop Hlow Hsame%congruent_bits.
  replace (pow2 (w - 1) * top + low) with (join (w - 1) low top) in Hsame by (unfold join; rewrite bits_small; lia).
  replace (n * pow2 _) with (join (w - N.of_nat i) 0 n) in Hsame by (unfold join; rewrite bits_low, Zmod_0_l; lia).
  apply (f_equal (fun z => bit_of z (w - 1))) in Hsame.
  transitivity (Z.b2z (bit_of top 0)); [now assert (top = 0 \/ top = 1) as [-> | ->] by lia |]. f_equal.
  revert Hsame. destruct i as [| j]; compare_bits; rewrite N.sub_diag; intros ->; [reflexivity |].
  unfold bit, bit_of. f_equal. lia.
Qed.

Lemma read_elements s a size count :
  read s a (N.to_nat (N.of_nat count * size)) =
  concat (map (fun j => encode (N.to_nat size) (load s (a + Z.of_N (N.of_nat j * size)) size)) (seq 0 count)).
Proof.
  induction count as [| count IH]; [reflexivity |].
  rewrite seq_S, map_app, concat_app, <- IH. cbn [map concat Nat.add]. unfold load. rewrite encode_read, app_nil_r.
  rewrite <- (N_nat_Z (_ * size)), <- read_app. f_equal. lia.
Qed.

Lemma canonical_residues m xs ys : Forall2 (congruent m) xs ys -> Forall (within (0, m - 1)) xs ->
  xs = map (fun y => y mod m) ys.
Proof.
  induction 1 as [| x y xs ys Hxy _ IH]; [reflexivity |]. intros [Hx Hxs]%Forall_cons_iff. cbn [map]. intervals.
  rewrite <- IH, <- (congruent_residues m x y), Z.mod_small by (assumption || lia). reflexivity.
Qed.

Section Sound.
  Variables (abi : convention) (f : contract) (p : program) (wipes : bool) (flags : list Z).
  Variables (d : design) (lp : loop) (inv : invariant).
  Notation l := (algorithm d).
  Notation sh := (kernel_shape flags d lp).
  Notation L := (layout_of abi p sh).
  Notation w := (register_bits inv).

  Hypothesis Hsensible : sensible d inv = true.
  Variable entry : state.
  Hypothesis Hplaced : placed L (bases abi f p sh entry).
  Notation base := (bases abi f p sh entry).
  Notation look := (look L base).
  Notation measure := (measure L base).
  Notation located := (map (locate base)).

  Definition parameters : list Z := map (look entry) (parameter_views d).
  Definition multiplier : Z := measure entry (scalar d).
  Notation n := multiplier.

  Lemma sensible_parts : well_formed l = true /\ harmless l (fst (factors d)) = true /\
    harmless l (snd (factors d)) = true /\
    length parameters = parameter_count l /\ (0 < steps l)%nat /\ (N.of_nat (steps l) <= w)%N.
  Proof.
    unfold sensible in Hsensible. rewrite !andb_true_iff, Nat.eqb_eq, Nat.ltb_lt, N.leb_le in Hsensible.
    unfold parameters, parameter_views. rewrite !map_length. tauto.
  Qed.

  Definition bit_before (i : nat) : bool := if (i =? steps l)%nat then false else bit n i.

  (** The loop invariant, with [i] steps to do. [s0] is the state when the loop was entered. *)
  Record at_head (s0 : state) (i : nat) (s : state) : Prop := {
    head_open : all_open L base s (live lp);
    head_kept : all_kept L base s0 s (untouched lp);
    head_ranges : Forall (bound_holds L base s) (head_bounds inv (bit_before i));
    head_counter : measure s (steps_left d inv) = Z.of_nat i;
    head_scalar : congruent (pow2 w) (measure s (shift_register inv)) (n * pow2 (w - N.of_nat i));
    head_tracks : tracks l parameters n i (bit_before i) (map (measure s) (coordinates inv))
  }.

  Lemma view_bound_holds s name e : bound_holds L base s (view_bound name e) <-> within (snd e) (look s (fst e)).
  Proof. unfold bound_holds. cbn [view_bound allowed_range bounded]. now rewrite measure_single. Qed.

  Lemma anything_holds s vs : all_within L base s (map anything vs).
  Proof. apply Forall_map, Forall_forall. intros v _. apply look_range. Qed.

  Lemma measure_singles s vs : map (measure s) (map single vs) = map (look s) vs.
  Proof. rewrite map_map. apply map_ext, measure_single. Qed.

  Lemma equation_holds xs s s' name m given result e : equations_hold L base xs s s' (equation name m given result e) ->
    congruent m (measure s' result) (evaluate (xs ++ [measure s given]) e).
  Proof. intros Hall. now inversion Hall. Qed.

  Lemma counter_within s i : (i < steps l)%nat -> measure s (steps_left d inv) = Z.of_nat (S i) ->
    within (snd (counter_in_loop d inv)) (look s (counter inv)).
  Proof.
    unfold steps_left, counter_in_loop.
    destruct counts_up; cbn [Observe.measure single terms bias fold_right]; intervals; lia.
  Qed.

  Lemma head_assumptions s0 i s : (i <= steps l)%nat -> at_head s0 i s ->
    all_within L base s (top_is inv match i with O => false | S j => bit n j end :: last_is inv (bit_before i) ::
      limb_bounds inv).
  Proof.
    intros Hi [_ _ Hranges _ Hscalar _]. destruct sensible_parts as (_ & _ & _ & _ & Hsteps & Hw).
    unfold head_bounds in Hranges. rewrite !Forall_cons_iff, !view_bound_holds, Forall_map in Hranges.
    destruct Hranges as (Hlast & Htop & Hlow & Hlimbs). constructor; [| constructor; [assumption |]].
    - unfold bound_holds in Hlow. cbn [top_is fst snd allowed_range bounded] in *. unfold just. intervals.
      rewrite <- (top_of_register w i n (measure s (low_bits inv)) (look s (scalar_top inv))); assumption || lia.
    - eapply Forall_impl; [| exact Hlimbs]. intros e. apply view_bound_holds.
  Qed.

  Variable ys : list Z.

  Lemma setup_sound A0 A t : check abi p flags d lp A0 (setup abi p flags d lp inv) = Accepted (A, t) ->
    anchored L base A0 entry ys [] -> all_open L base entry (entry_locations abi p sh) ->
    exists s0, reaches (text p) 0 entry (located t) (head lp) s0 /\ Forall (permitted L) t /\
               anchored L base A s0 ys parameters /\ at_head s0 (steps l) s0.
  Proof.
    intros Hcheck HA0 Hopen. destruct sensible_parts as (Hformed & _ & _ & Hcount & _).
    destruct (check_segment_sound _ _ _ _ _ _ _ _ _ _ _ entry Hcheck Hplaced HA0 Hopen)
      as (s0 & Hruns & Hsafe & [Hlive _ Hbounds Hequations _] & HA); [now apply Forall_forall | apply anything_holds |].
    cbn [carry ensured proved setup] in *. rewrite measure_singles in HA. exists s0. do 3 (split; [assumption |]).
    apply Forall_cons_iff in Hbounds as [Hcounter Hranges].
    rewrite !Forall_cons_iff in Hequations. destruct Hequations as (Hstart & Hscalar%equation_holds & _).
    split; unfold bit_before; rewrite ?Nat.eqb_refl; try assumption.
    - now apply Forall_forall.
    - unfold bound_holds, just in Hcounter. cbn [bounded allowed_range] in Hcounter. intervals. lia.
    - apply tracks_start; try assumption. unfold parameters. now rewrite <- measure_singles.
  Qed.

  Variables (A : anchor) (s0 : state).
  Hypothesis HA : anchored L base A s0 ys parameters.

  Definition round_trace (t : list touch) (i : nat) : list touch := t ++ [Branches (negb (i =? 0)%nat)].
  Definition pc_with (i : nat) : N := match i with O => back_branch lp + 1 | S _ => head lp end.

  Lemma body_sound condition t i s : loop_condition p lp = Accepted condition ->
    check_body abi p flags d lp inv A condition = Accepted t ->
    (i < steps l)%nat -> at_head s0 (S i) s ->
    Forall (permitted L) t /\ exists s', reaches (text p) (head lp) s (located (round_trace t i)) (pc_with i) s' /\
      at_head s0 i s'.
  Proof.
    intros Hcondition Hbody Hi Hs. destruct sensible_parts as (Hformed & Ha & Hb & Hcount & _ & Hw).
    apply unanimous_sound with (a := (bit n i, bit_before (S i))) in Hbody;
      [| apply list_eqb_eq, touch_eqb_eq | destruct bit, bit_before; cbn; auto].
    destruct check as [[A' t'] |] eqn:Hcheck; [| easy]. injection Hbody as ->.
    pose proof (head_assumptions _ _ _ Hi Hs) as Hassumed. destruct Hs as [Hopen Hkept _ Hcounter Hscalar Htracks].
    destruct (check_segment_sound _ _ _ _ _ _ _ _ _ _ _ s Hcheck Hplaced HA Hopen Hkept)
      as (s' & Hruns & Hsafe & [Hopen' Hkept' Hranges Hequations Htests] & _).
    { unfold all_within in *. cbn [assumed body]. rewrite !Forall_cons_iff, Forall_app in *.
      repeat (split; [tauto |]). split; [now apply (counter_within s i) |]. split; [tauto | apply anything_holds]. }
    cbn [proved tests body] in Hequations, Htests. rewrite !Forall_cons_iff in Hequations.
    destruct Hequations as (Hstep & Hshift%equation_holds & Hcounted%equation_holds%congruent_0 & _).
    cbn [evaluate] in Hshift, Hcounted. rewrite <- Hcount, nth_middle in Hshift, Hcounted.
    split; [assumption |]. exists s'. split.
    - unfold round_trace. rewrite map_app. apply (sequence_rule _ _ _ _ _ _ _ (Some _) _ Hruns).
      apply Forall_inv in Htests as (x & Hx & Hzero). cbn [fst snd] in Hx, Hzero.
      unfold loop_condition in Hcondition. destruct nth_error as [[| e target | |] |] eqn:Hbranch; try easy.
      destruct (N.eqb_spec target (head lp)) as [-> |]; [| easy]. injection Hcondition as ->.
      pose proof (branch_rule _ _ _ _ _ _ Hbranch Hx) as Hjump. rewrite Hzero in Hjump.
      replace (measure s' (steps_left d inv)) with (Z.of_nat i) in Hjump by lia. now destruct i.
    - assert (Hbefore : bit_before i = bit n i)
        by (unfold bit_before; destruct (Nat.eqb_spec i (steps l)); [lia | reflexivity]).
      split; rewrite ?Hbefore; try (assumption || lia).
      + rewrite Hshift, Hscalar, (pow2_split 1 (w - N.of_nat i)) by lia. apply equal_congruent.
        replace (w - N.of_nat i - 1)%N with (w - N.of_nat (S i))%N by lia. change (pow2 1) with 2. ring.
      + exact (tracks_step _ _ _ Hformed Hcount _ _ _ _ _ _ Ha Hb Hi Htracks Hstep).
  Qed.

  Lemma output_bytes s : region_bytes L out_region = point_bytes d ->
    read s (base out_region) (N.to_nat (point_bytes d)) =
      concat (map (encode (N.to_nat (element_bytes d))) (map (look s) (output_views d))).
  Proof.
    intros Hsize. unfold output_views. rewrite !map_map. unfold point_bytes at 1. rewrite read_elements. f_equal.
    apply map_ext_in. intros j Hj%in_seq. f_equal. apply load_part. rewrite Hsize. unfold point_bytes. nia.
  Qed.

  (** From the end of the loop, the code returns the ladder's result, with the trace [t]. *)
  Definition delivers (t : list touch) (words : list Word.word) : Prop :=
    forall s, In (bit n 0) (last_bits d) -> at_head s0 0 s ->
    exists s' final, returns (text p) (back_branch lp + 1) s (located t) s' /\ Forall (permitted L) t /\
      anchored L base final s' ys [] /\ check_exit abi f p wipes sh final = Accepted words /\
      map (look s') (output_views d) = Ladder.result l parameters n.

  Lemma tail_sound t words : check_tail abi f p wipes flags d lp inv A = Accepted (t, words) -> delivers t words.
  Proof.
    intros Htail s Hlast Hs. destruct sensible_parts as (Hformed & _ & _ & Hcount & Hsteps & _).
    assert (Hbefore : bit_before 0 = bit n 0) by (unfold bit_before; destruct (steps l); [lia | reflexivity]).
    apply unanimous_sound with (a := bit_before 0) in Htail; [| | now rewrite Hbefore].
    2: { intros x y [Ht%(list_eqb_eq _ touch_eqb_eq) Hw%(list_eqb_eq _ word_eqb_eq)]%andb_true_iff.
         now apply injective_projections. }
    destruct check as [[final t'] |] eqn:Hcheck; [| easy]. destruct check_exit eqn:Hexit; [| easy].
    injection Htail as -> ->.
    destruct (check_segment_sound _ _ _ _ _ _ _ _ _ _ _ s Hcheck Hplaced HA (head_open _ _ _ Hs) (head_kept _ _ _ Hs)
      (head_assumptions _ 0 _ ltac:(lia) Hs)) as (s' & Hruns & Hsafe & [_ _ Hranges Houtput%Forall_inv _] & Hfinal).
    exists s', final. do 4 (split; [assumption |]).
    rewrite <- (tracks_finish _ _ _ Hformed Hcount _ _ (head_tracks _ _ _ Hs)),
      <- (map_map (evaluate _) (fun y => y mod prime l)).
    apply canonical_residues; [now rewrite <- measure_singles |].
    cbn [ensured tail] in Hranges. rewrite Forall_map in *. eapply Forall_impl; [| exact Hranges]. intros v.
    apply view_bound_holds.
  Qed.
End Sound.

Definition whole_trace (d : design) (first round last : list touch) : list touch :=
  first ++ rounds (round_trace round) (steps (algorithm d)) ++ last.

Lemma map_rounds {A B} (g : A -> B) round n : map g (rounds round n) = rounds (fun i => map g (round i)) n.
Proof. induction n as [| n IH]; cbn [rounds]; now rewrite ?map_app, ?IH. Qed.

(** The first two parts pass their check, and the third is right. *)
Definition runs_ladder abi f p wipes flags d lp inv first round last words : Prop :=
  exists A, check_loop abi f p flags d lp inv = Accepted (A, first, round) /\
    forall entry ys s0, let sh := kernel_shape flags d lp in let base := bases abi f p sh entry in
      placed (layout_of abi p sh) base ->
      anchored (layout_of abi p sh) base A s0 ys (parameters abi f p flags d lp entry) ->
      delivers abi f p wipes flags d lp inv entry ys s0 last words.

Lemma loop_sensible abi f p flags d lp inv result : check_loop abi f p flags d lp inv = Accepted result ->
  sensible d inv = true.
Proof. unfold check_loop. now destruct sensible. Qed.

Theorem check_ladder_sound abi f p wipes flags d lp inv :
  objection (check_ladder abi f p wipes flags d lp inv) = None ->
  exists first round last words, runs_ladder abi f p wipes flags d lp inv first round last words.
Proof.
  unfold check_ladder. destruct check_loop as [[[A first] round] |] eqn:Hloop; [| easy].
  destruct check_tail as [[last words] |] eqn:Htail; [intros _ | easy]. exists first, round, last, words, A.
  split; [assumption |]. intros entry ys s0 sh base Hplaced HA. eapply tail_sound; eauto using loop_sensible.
Qed.

Theorem ladder_returns abi f p wipes flags d lp inv first round last words s :
  let sh := kernel_shape flags d lp in let L := layout_of abi p sh in let base := bases abi f p sh s in
  let n := multiplier abi f p flags d lp s in let t := whole_trace d first round last in
  runs_ladder abi f p wipes flags d lp inv first round last words ->
  callable abi f p s -> fits f sh (arguments abi f s) -> In (bit n 0) (last_bits d) ->
  exists s' final, call p s (map (locate base) t) s' /\ Forall (permitted L) t /\
    anchored L base final s' (saved_values abi f p sh s) [] /\ check_exit abi f p wipes sh final = Accepted words /\
    read s' (base out_region) (N.to_nat (point_bytes d)) =
    concat (map (encode (N.to_nat (element_bytes d)))
      (Ladder.result (algorithm d) (parameters abi f p flags d lp s) n)).
Proof.
  intros sh L base n t (A' & Hloop & Htail). revert Hloop. unfold check_loop. fold sh.
  destruct sensible eqn:Hsensible; [| easy]. destruct entry_anchor as [A0 |] eqn:HA0; [| easy].
  destruct check as [[A first'] |] eqn:Hsetup; [| easy].
  destruct loop_condition as [condition |] eqn:Hcondition; [| easy].
  destruct check_body as [round' |] eqn:Hbody; [| easy].
  intros [= <- -> ->] Hs Hfits Hlast.
  pose proof (callable_placed _ _ _ _ _ Hs Hfits (entry_anchor_frame _ _ _ _ _ HA0)) as Hplaced.
  destruct (setup_sound _ _ _ _ _ _ _ Hsensible s Hplaced _ _ _ _ Hsetup (entry_anchor_sound _ _ _ _ _ Hs Hfits _ HA0)
    (entry_open _ _ _ _ _ Hs)) as (s0 & Hfirst & Hfirst_safe & HA & Hs0).
  pose proof (fun i s1 => body_sound _ _ _ _ _ _ _ Hsensible s Hplaced _ _ _ HA _ _ i s1 Hcondition Hbody) as Hround.
  destruct (loop_rule (text p) (pc_with lp) _ (fun i => map (locate base) (round_trace round i)) _
    (fun i s1 Hi Hs1 => proj2 (Hround i s1 Hi Hs1)) s0 Hs0) as (s1 & Hloop & Hs1).
  destruct (Htail _ _ _ Hplaced HA _ Hlast Hs1) as (s' & final & Hreturn & Hlast_safe & Hfinal & Hexit & Hresult).
  destruct (sensible_parts abi f p flags d lp inv Hsensible s) as (_ & _ & _ & _ & Hsteps & _).
  exists s', final. subst t n. unfold whole_trace. rewrite <- Hresult, !map_app, map_rounds, !Forall_app.
  destruct (steps (algorithm d)) as [| count]; [lia |]. repeat split; try assumption.
  - apply Hfirst, Hloop, Hreturn.
  - destruct (Hround count s0 ltac:(lia) Hs0) as [Hsafe _]. generalize (S count).
    intros i. induction i as [| i IH]; cbn [rounds]; [constructor |]. unfold round_trace at 1. rewrite !Forall_app.
    now repeat constructor.
  - now apply output_bytes.
Qed.
