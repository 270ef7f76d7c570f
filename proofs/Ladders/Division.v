(** X25519 kernels that invert by divsteps. A segment goes from the end of the ladder's loop to the
    first stop of the inversion, and a route from there to the return. *)
From Rung.Algorithms Require Export Inversion.
From Rung.Machine Require Import C.Convention.
From Rung.Routes Require Export Bytes.
From Rung.Ladders Require Export Designs.

Definition dividend := At "dividend" 0.
Definition shared_secret := At "shared secret" 0.

Inductive division_leg := Inverting (k : inversion_leg) | Multiplying.

Definition same_division_leg (a b : division_leg) : {a = b} + {a <> b}.
Proof. decide equality. apply same_inversion_leg. Defined.

Definition division_legs (unrolled passes : nat) (k : division_leg) : leg :=
  match k with
  | Inverting k => inversion_legs unrolled passes k
  | Multiplying =>
    straight at_inverted exit [] [shared_secret] (least P shared_secret [dividend; inverse] (Times (Var 0) (Var 1)))
  end.

Definition division_route (unrolled passes : nat) : list division_leg :=
  map Inverting (inversion_route unrolled passes) ++ [Multiplying].

Lemma division_leads unrolled passes v : (passes * unrolled = 20)%nat -> 0 <= v divisor < P ->
  leads (map (division_legs unrolled passes) (division_route unrolled passes)) v
    (fun v' => v' shared_secret = divide (v dividend) (v divisor)).
Proof.
  intros Htwenty Hdivisor. unfold division_route. rewrite map_app, map_map.
  apply (leads_then _ _ _ _ _ (inversion_leads _ _ Htwenty v Hdivisor)). intros v1 [Hkept Hinverse].
  apply leads_straight; [constructor |]. intros v2 _ Hproduct. open_promises Hproduct.
  rewrite (Hkept dividend) in Hproduct by reflexivity. destruct Hproduct as ([Hsame _] & Hrange & _).
  exact (least_quotient _ _ _ _ Hinverse Hrange Hsame).
Qed.

Lemma finish_divides x1 state :
  map (fun e => evaluate (x1 :: state) e mod P) (finish_formulas X25519Ladder.formulas false) =
  [divide (nth 0 state 0) (nth 1 state 0)].
Proof.
  assert (Hpower : forall e, map (fun e => evaluate (x1 :: state) e mod P) (X25519Ladder.affine e) =
    [nth 0 state 0 * pow (nth 1 state 0) (Z.pos e) P mod P]).
  { intros e. unfold pow. now rewrite Zpow_facts.Zpow_mod_correct, Z.mul_mod_idemp_r. }
  unfold divide. rewrite <- (Z2Pos.id (P - 2)), <- Hpower by easy. f_equal.
Qed.

Definition holder_in (here : stop) (x : label) : holder :=
  match labelled x (holders here) with Some h => h | None => {| limbs := []; addend_of := 0 |} end.

Definition handover (lp : loop) (inv : invariant) (there : stop) : segment :=
  let held x := quantity_of (holder_in there x) in {|
  from := back_branch lp + 1; until := Some (pc_of there);
  opened := live lp; kept := untouched lp;
  assumed := top_is inv false :: last_is inv false :: limb_bounds inv;
  carry := []; still_open := []; still_kept := [];
  ensured := {| bound_name := about divisor; bounded := held divisor; allowed_range := (0, P - 1) |} ::
    map (view_bound "a limb of the ladder's result, at bit")
      (flat_map (fun entry => limb_ranges (snd entry)) (holders there));
  proved := [ {| equations_name := "the ladder's result, coordinate"; modulus := P; givens := coordinates inv;
                 results := [held dividend; held divisor]; expected := [Var 1; Var 2] |} ];
  tests := []
|}.

Section Division.
  Variables (abi : convention) (layouts : list limb_positions) (h : hints).
  Variables (unrolled passes : nat) (hinted : list (label * stop)).
  Notation f := x25519_kernel.
  Notation d := (x25519_design (1, 1) layouts []).
  Notation lp := (the_loop h).
  Notation inv := (the_invariant h).
  Notation sh := (kernel_shape [] d lp).
  Notation legs := (division_legs unrolled passes).
  Notation route := (division_route unrolled passes).

  Definition output_holder : holder := fields_holder out_region (bit_field 0 256).

  Definition division_stops : list (label * stop) :=
    (exit, {| stop_pc := None; holders := [(shared_secret, output_holder)]; in_use := []; background := [] |})
    :: hinted.

  Notation there := (stop_named division_stops at_invert).

  Definition check_division (p : option program) (wipes : bool) : option error :=
    match p with
    | Some p => objection (
        accept (A, _, _) := check_loop abi f p [] d lp inv in
        accept (B, _) := check abi p [] d lp A (handover lp inv there) in
        accept _ := check_furnished B there (snapshot B) in
        accept final := check_route (layout_of abi p sh) (text p) B by_polynomials layouts division_stops _
          same_division_leg legs at_invert route in
        check_exit abi f p wipes sh final)
    | None => Some (at_instruction 0 "the decoder refuses the code" [])
    end.

  Lemma handover_sound p entry A B t s0 s ys :
    let L := layout_of abi p sh in let base := bases abi f p sh entry in let xs := parameters abi f p [] d lp entry in
    sensible d inv = true -> check abi p [] d lp A (handover lp inv there) = Accepted (B, t) ->
    placed L base -> anchored L base A s0 ys xs -> In (bit (multiplier abi f p [] d lp entry) 0) (last_bits d) ->
    at_head abi f p [] d lp inv entry s0 0 s ->
    exists s' v, reaches (text p) (back_branch lp + 1) s (map (locate base) t) (pc_of there) s' /\
      Forall (permitted L) t /\
      anchored L base B s' ys [] /\ holds_values L base there s' v /\ 0 <= v divisor < P /\
      [divide (v dividend) (v divisor)] = Ladder.result X25519Ladder.formulas xs (multiplier abi f p [] d lp entry).
  Proof.
    intros L base xs Hsensible Hcheck Hplaced HA [Heven | []] Hs.
    assert (Hlast : bit_before abi f p [] d lp entry 0 = false) by (symmetry; exact Heven).
    pose proof (head_assumptions _ _ _ _ _ _ _ Hsensible _ _ 0 _ (Nat.le_0_l _) Hs) as Hassumed.
    destruct Hs as [Hopen Hkept _ _ _ Htracks]. rewrite Hlast in Hassumed, Htracks.
    destruct (check_segment_sound _ _ _ _ _ _ _ _ _ _ _ s Hcheck Hplaced HA Hopen Hkept Hassumed)
      as (s' & Hruns & Hsafe & [_ _ [Hdivisor Hlimbs]%Forall_cons_iff Hsame%Forall_inv _] & HB).
    exists s', (fun x => measure L base s' (quantity_of (holder_in there x))). do 3 (split; [assumption |]).
    split; [| split].
    - intros x holder Hx. unfold holder_in. rewrite Hx. split; [| reflexivity]. apply labelled_in in Hx.
      rewrite Forall_map, Forall_flat_map, Forall_forall in Hlimbs. eapply Forall_impl; [| exact (Hlimbs _ Hx)].
      intros e. apply view_bound_holds.
    - split; [| apply Z.lt_le_pred]; apply Hdivisor.
    - rewrite <- (tracks_finish _ xs _ X25519Ladder.formulas_well_formed eq_refl _ _ Htracks).
      apply Forall2_cons_parts in Hsame as [Hx [Hz _]%Forall2_cons_parts].
      subst L base. cbv beta. rewrite (divide_respects _ _ Hx _ _ Hz). symmetry. apply finish_divides.
  Qed.

  Hypothesis Hregisters : (3 <=? length (argument_registers abi))%nat = true.
  Hypothesis Htwenty : (passes * unrolled = 20)%nat.

  Lemma division_runs p wipes : check_division (Some p) wipes = None ->
    exists first round last words, runs_ladder abi f p wipes [] d lp inv first round last words.
  Proof using Htwenty.
    unfold check_division.
    destruct check_loop as [[[A first] round] |] eqn:Hloop; [| intros [=]].
    destruct check as [[B t] |] eqn:Hhandover; [| intros [=]]. destruct check_furnished eqn:Hfurnished; [| intros [=]].
    destruct check_route as [final |] eqn:Hroute; [| intros [=]].
    destruct check_exit as [words |] eqn:Hexit; [intros _ | intros [=]].
    apply check_route_sound in Hroute as [rest Hfollows]; [| exact by_polynomials_sound].
    replace (terminus _ _ _) with exit in Hfollows
      by (unfold terminus, division_route, rev'; now rewrite <- rev_alt, rev_unit).
    exists first, round, (t ++ rest), words, A. split; [assumption |].
    intros entry ys s0 shape base Hplaced HA s Hlast Hs.
    destruct (handover_sound _ _ _ _ _ _ _ _ (loop_sensible _ _ _ _ _ _ _ _ Hloop) Hhandover Hplaced HA Hlast Hs)
      as (s1 & v & Hreaches & Hsafe & HB & Hv & Hleads%(division_leads _ _ _ Htwenty) & Hresult).
    edestruct (Hfollows base s1 ys s1 v) as (s' & v' & Hreturns & Hsafe' & [_ Hout] & Hquotient & Hfinal);
      [exact Hplaced | exact HB | split; [| exact Hv] | exact Hleads |].
    { destruct HB as [e He]. destruct (He e (agree_refl _ _)) as (_ & Hsnapshot & <- & _).
      eapply check_furnished_sound; eauto. }
    exists s', final. rewrite map_app, Forall_app. repeat apply conj; try assumption; [now apply Hreaches |].
    etransitivity; [| exact Hresult]. cbv beta in Hquotient.
    rewrite <- Hquotient, <- (proj2 (Hout shared_secret output_holder eq_refl)).
    change (quantity_of output_holder) with (single (unsigned_view (Region out_region) 0 256)).
    now rewrite measure_single.
  Qed.

  Theorem division_properties p wipes : check_division (Some p) wipes = None ->
    correct abi f p /\ memory_safe abi f p /\ constant_time abi f p /\ (wipes = true -> wiped abi f p).
  Proof using Hregisters Htwenty.
    intros Hcheck. apply (loop_properties abi _ _ _ _ x25519_cases (x25519_design (1, 1) layouts) h Hregisters).
    - apply x25519_designed.
    - intros flags [<- | []]. now apply division_runs.
  Qed.

  Theorem division_implements p : check_division p true = None -> implements abi f p.
  Proof using Hregisters Htwenty.
    destruct p as [p |]; [| easy]. intros Hall%division_properties. cbn [implements]. intuition.
  Qed.

  (** For C, of which wiping cannot be promised. *)
  Theorem division_meets p : check_division p false = None -> meets abi f p.
  Proof using Hregisters Htwenty.
    destruct p as [p |]; [| easy]. intros Hall%division_properties. cbn [meets]. tauto.
  Qed.
End Division.
