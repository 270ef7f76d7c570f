(** Checks that code follows a route. Each distinct leg is checked once, however often it is run.

    A leg's main run knows no secret, so it gives the one trace. Each case of a fork is another run
    of the same code, and ends in the same state, so what they show adds up. *)
From Rung.Routes Require Export Run.

Fixpoint all_accepted {A B} (check : A -> verdict B) (l : list A) : verdict (list B) :=
  match l with
  | [] => Accepted []
  | a :: l => accept b := check a in accept rest := all_accepted check l in Accepted (b :: rest)
  end.

Lemma all_accepted_sound {A B} (check : A -> verdict B) l : forall bs, all_accepted check l = Accepted bs ->
  Forall2 (fun a b => check a = Accepted b) l bs.
Proof.
  induction l as [| a l IH]; cbn [all_accepted]; intros bs; [now intros [= <-] |].
  destruct (check a) eqn:Ha; [| easy]. destruct all_accepted; [| easy]. intros [= <-]. auto.
Qed.

Lemma all_accepted_in {A B} (check : A -> verdict B) l bs a : all_accepted check l = Accepted bs -> In a l ->
  exists b, check a = Accepted b.
Proof. intros Hall%all_accepted_sound. induction Hall; [easy |]. intros [<- | Hin]; eauto. Qed.

(** Adds to an error where it arose. *)
Definition during {A} (what : detail) (v : verdict A) : verdict A :=
  match v with
  | Rejected (at_instruction n message details) => Rejected (at_instruction n message (details ++ [what]))
  | _ => v
  end.

Lemma during_accepted {A} what (v : verdict A) a : during what v = Accepted a -> v = Accepted a.
Proof. now destruct v as [| []]. Qed.

(** * Premises *)

Definition subject (p : premise) : label := match p with Between x _ _ | Field x _ _ _ => x end.

Definition narrowing (here : stop) (p : premise) : verdict (view * interval) :=
  let refusal := Rejected (at_instruction (pc_of here) "a premise is not about one limb" [about (subject p)]) in
  match labelled (subject p) (holders here), p with
  | Some {| limbs := [ {| weight := 1; limb_view := w; limb_range := i |} ]; addend_of := 0 |}, Between _ low high =>
      Accepted (w, intersect i (low, high))
  | Some {| limbs := [ {| weight := 1; limb_view := w |} ]; addend_of := 0 |}, Field _ o n z =>
      if (o + n <=? bit_count w)%N then Accepted (unsigned_view (place w) (first_bit w + o) n, (z, z)) else refusal
  | _, _ => refusal
  end.

Definition assumptions (here : stop) (wanted : label -> bool) (ps : list premise) : verdict (list (view * interval)) :=
  accept narrowed := all_accepted (narrowing here) ps in Accepted (map snd (limbs_among here wanted) ++ narrowed).

Lemma narrowing_sound L base here s v p entry : holds_values L base here s v -> premise_holds v p ->
  narrowing here p = Accepted entry -> within (snd entry) (look L base s (fst entry)).
Proof.
  intros Hv Hp. unfold narrowing. destruct labelled as [h |] eqn:Hh; [| easy]. apply Hv in Hh as [Hwithin Hvalue].
  destruct h as [[| [[| [] |] w i] []] []]; try easy. apply Forall_inv in Hwithin.
  change (quantity_of _) with (single w) in Hvalue. rewrite measure_single in Hvalue.
  destruct p as [x low high | x o n z]; cbn [subject premise_holds] in *; rewrite <- Hvalue in Hp.
  - intros [= <-]. now apply within_intersect.
  - destruct (N.leb_spec (o + n) (bit_count w)); [| easy]. intros [= <-].
    enough (Hsame : look L base s (unsigned_view (place w) (first_bit w + o) n) = z)
      by (cbn [fst snd]; now rewrite Hsame).
    transitivity (bits o n (bits 0 (bit_count w) (look L base s w))); [| rewrite <- Hp; bitwise].
    rewrite look_bits. unfold look, raw_bits. cbn [unsigned_view is_signed first_bit bit_count place]. bitwise.
Qed.

Lemma assumptions_sound L base here s v wanted ps assumed : holds_values L base here s v ->
  Forall (premise_holds v) ps ->
  assumptions here wanted ps = Accepted assumed -> all_within L base s assumed.
Proof.
  intros Hv Hps. unfold assumptions. destruct all_accepted as [narrowed |] eqn:Hall; [| easy]. intros [= <-].
  apply Forall_app. split.
  - apply Forall_map, Forall_forall. intros [x entry] (_ & h & [Hwithin _]%Hv & Hin)%limbs_among_in.
    exact (proj1 (Forall_forall _ _) Hwithin _ Hin).
  - apply all_accepted_sound in Hall. induction Hall as [| p entry ? ? Hentry _ IH]; [constructor |].
    apply Forall_cons_iff in Hps as [Hp Hps]. eauto using narrowing_sound.
Qed.

(** * One leg *)

Definition stop_named (stops : list (label * stop)) (x : label) : stop :=
  match labelled x stops with
  | Some here => here
  | None => {| stop_pc := None; holders := []; in_use := []; background := [] |}
  end.

Section Legs.
  Variables (L : layout) (c : code) (A : anchor) (equal : judge) (layouts : list limb_positions)
    (stops : list (label * stop)).

  Section Leg.
    Variables (l : leg) (here there : stop).

    Definition check_case (f : fork) (case : list premise * list promise) : verdict unit :=
      accept assumed := assumptions here (among (reads f)) (premises l ++ fst case) in
      accept _ := check_run L c A equal layouts here there assumed (writes f) (snd case) in Accepted tt.

    Definition is_kept (before after : store) (x : label) : bool :=
      match labelled x (holders here), labelled x (holders there) with
      | Some old, Some new => same_holder before after old new
      | _, _ => false
      end.

    Definition check_between : verdict (anchor * list touch) :=
      accept assumed := assumptions here (fun _ => true) (premises l) in
      accept (before, A', t) := check_run L c A equal layouts here there assumed (changes l) (promises l) in
      accept _ := check_furnished A there (snapshot A') in
      accept _ := all_pass (fun x => if among (changed l) x then true else is_kept before (snapshot A') x)
        (fun x => at_instruction (pc_of there) "a variable that should be kept is not" [about x])
          (map fst (holders there)) in
      accept _ := all_accepted (fun f => all_accepted (check_case f) (cases f)) (forks l) in
      Accepted (A', t).
  End Leg.

  Definition check_leg (l : leg) : verdict (anchor * list touch) :=
    during (about (departure l))
      (if stop_pc (stop_named stops (departure l))
       then check_between l (stop_named stops (departure l)) (stop_named stops (arrival l))
       else Rejected (at_instruction 0 "a leg starts at a stop that the code does not have" [])).

  Hypothesis Hequal : sound_judge equal.

  Definition is_at (base : region -> Z) (ys : list Z) (x : label) (s : state) (v : valuation) : Prop :=
    furnished L base ys (stop_named stops x) s /\ holds_values L base (stop_named stops x) s v.

  Lemma among_changed l x : among (changed l) x = true ->
    among (changes l) x = true \/ exists f, In f (forks l) /\ among (writes f) x = true.
  Proof.
    unfold among, changed. rewrite existsb_app, orb_true_iff.
    intros [| (y & (f & Hf & Hy)%in_flat_map & Hsame)%existsb_exists]; [auto |].
    right. exists f. rewrite existsb_exists. eauto.
  Qed.

  Theorem check_leg_sound l A' t base s0 ys s v : check_leg l = Accepted (A', t) -> placed L base ->
    anchored L base A s0 ys [] ->
    is_at base ys (departure l) s v -> enabled l v ->
    exists s' v', arrives c (pc_of (stop_named stops (departure l))) s (map (locate base) t)
      (stop_pc (stop_named stops (arrival l))) s' /\
      Forall (permitted L) t /\ is_at base ys (arrival l) s' v' /\ effect l v v' /\ anchored L base A' s' ys [].
  Proof.
    unfold is_at. intros Hcheck%during_accepted Hplaced HA [Hfurnished Hv] [Hpremises Hforks].
    set (here := stop_named stops (departure l)) in *. set (there := stop_named stops (arrival l)) in *.
    assert (Hmeasures : measures L base here s v) by (intros x h Hh; now apply Hv).
    destruct (stop_pc here); [| easy]. unfold check_between in Hcheck.
    destruct assumptions as [assumed |] eqn:Hassumed; [| easy].
    destruct check_run as [[[before final] t'] |] eqn:Hrun; [| easy].
    destruct check_furnished eqn:Hthere; [| easy]. destruct all_pass eqn:Hkept; [| easy].
    destruct all_accepted eqn:Hcases; [| easy]. injection Hcheck as -> ->.
    apply (assumptions_sound L base here s v) in Hassumed; [| assumption ..].
    destruct (check_run_sound _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ Hequal Hplaced Hfurnished Hmeasures Hassumed _ _ _ Hrun HA)
      as (s' & e & Hmain & HA' & Hbefore & Hafter & Hys).
    assert (Hcase : forall f case, In f (forks l) -> In case (cases f) -> applies v case ->
      exists t, achieved L c here there (writes f) (snd case) base s v t s').
    { intros f case Hf Hin Happlies. destruct (all_accepted_in _ _ _ _ Hcases Hf) as [? Hall].
      destruct (all_accepted_in _ _ _ _ Hall Hin) as [? Hone]. unfold check_case in Hone.
      destruct assumptions eqn:Hnarrow in Hone; [| easy].
      destruct check_run as [[[? ?] t1] |] eqn:Hagain in Hone; [| easy].
      apply (assumptions_sound L base here s v) in Hnarrow; [| assumption | now apply Forall_app].
      destruct (check_run_sound _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ Hequal Hplaced Hfurnished Hmeasures Hnarrow
        _ _ _ Hagain HA) as (again & _ & Hdone & _).
      pose proof (run_arrives _ _ _ _ _ _ _ _ _ _ _ Hdone) as Hsame.
      rewrite (run_arrives _ _ _ _ _ _ _ _ _ _ _ Hmain) in Hsame.
      injection Hsame as ->. eauto. }
    pose (v' x := match among (changed l) x, labelled x (holders there) with
                  | true, Some h => measure L base s' (quantity_of h) | _, _ => v x end).
    assert (Hv' : holds_values L base there s' v').
    { intros x h Hh. unfold v'. rewrite Hh. destruct (among (changed l) x) eqn:Hchanged.
      - split; [| reflexivity]. apply among_changed in Hchanged as [Hx | (f & Hf & Hx)];
          [now apply (run_limbs _ _ _ _ _ _ _ _ _ _ _ Hmain x) |].
        destruct (proj1 (Exists_exists _ _) (proj1 (Forall_forall _ _) Hforks f Hf)) as (case & Hin & Happlies).
        destruct (Hcase f case Hf Hin Happlies) as [? Hdone]. now apply (run_limbs _ _ _ _ _ _ _ _ _ _ _ Hdone x).
      - pose proof (all_pass_sound _ _ _ _ Hkept x (in_map fst _ _ (labelled_in _ _ _ Hh))) as Hsame. cbv beta in Hsame.
        unfold is_kept in Hsame. rewrite Hchanged, Hh in Hsame. destruct (labelled x (holders here)) eqn:Hold; [| easy].
        exact (same_holder_sound L base e _ _ _ _ _ _ _ Hbefore Hafter Hsame (Hv _ _ Hold)). }
    assert (Hmeasures' : measures L base there s' v') by (intros x h Hh; now apply Hv').
    exists s', v'. split; [eapply run_until_arrives, Hmain |]. split; [apply Hmain |].
    split; [split; [rewrite <- Hys; eapply check_furnished_sound; eauto | assumption] |]. split; [split | assumption].
    - intros x Hx. unfold v'. now rewrite Hx.
    - now apply Hmain.
    - apply Forall_forall. intros f Hf case Hin Happlies. destruct (Hcase f case Hf Hin Happlies) as [? Hdone].
      now apply Hdone.
  Qed.

  (** * A route that ends with the return *)

  Variables (K : Type) (same_leg : forall a b : K, {a = b} + {a <> b}) (leg_of : K -> leg).

  Definition distinct (route : list K) : list K :=
    rev' (fold_left (fun seen k => if in_dec same_leg k seen then seen else k :: seen) route []).

  Lemma distinct_in route k : In k route -> In k (distinct route).
  Proof.
    unfold distinct, rev'. rewrite <- rev_alt, <- in_rev. induction route as [| last route IH] using rev_ind; [easy |].
    rewrite fold_left_app, in_app_iff. cbn [fold_left]. destruct in_dec; cbn [In]; intuition congruence.
  Qed.

  (** Each leg starts where the one before has ended. *)
  Fixpoint connects (from : label) (route : list K) (to : label) : bool :=
    match route with
    | [] => same_label from to
    | k :: rest => let l := leg_of k in if same_label from (departure l) then connects (arrival l) rest to else false
    end.

  (** Gives the anchor after the last leg. *)
  Definition check_route (from : label) (route : list K) : verdict anchor :=
    match rev' route with
    | last :: earlier =>
        let body := rev' earlier in
        if connects from body (departure (leg_of last)) && if stop_pc (stop_named stops (arrival (leg_of last)))
          then false else true then
          accept _ := all_accepted (fun k => accept _ := check_leg (leg_of k) in Accepted tt) (distinct body) in
          accept (final, _) := check_leg (leg_of last) in Accepted final
        else Rejected (at_instruction 0 "the legs do not connect the start with the return" [])
    | [] => Rejected (at_instruction 0 "the route is empty" [])
    end.

  Definition follows (from : label) (route : list K) (to : label) (final : anchor) (t : list touch) : Prop :=
    forall base s0 ys s v Q, placed L base -> anchored L base A s0 ys [] -> is_at base ys from s v ->
      leads (map leg_of route) v Q ->
      exists s' v', returns c (pc_of (stop_named stops from)) s (map (locate base) t) s' /\ Forall (permitted L) t /\
        is_at base ys to s' v' /\ Q v' /\ anchored L base final s' ys [].

  Lemma leg_departs l result : check_leg l = Accepted result ->
    stop_pc (stop_named stops (departure l)) = Some (pc_of (stop_named stops (departure l))).
  Proof. intros Hcheck%during_accepted. unfold pc_of. now destruct stop_pc. Qed.

  Lemma legs_follow last final t_last : check_leg (leg_of last) = Accepted (final, t_last) ->
    stop_pc (stop_named stops (arrival (leg_of last))) = None ->
    forall body from, connects from body (departure (leg_of last)) = true ->
    (forall k, In k body -> exists result, check_leg (leg_of k) = Accepted result) ->
    stop_pc (stop_named stops from) = Some (pc_of (stop_named stops from)) /\
    exists t, follows from (body ++ [last]) (arrival (leg_of last)) final t.
  Proof.
    intros Hlast Hreturn. induction body as [| k body IH]; cbn [connects]; intros from.
    - destruct (same_label_spec from (departure (leg_of last))) as [-> |]; [| easy]. intros _ _.
      split; [eauto using leg_departs |].
      exists t_last. intros base s0 ys s v Q Hplaced HA Hat [Henabled HQ].
      destruct (check_leg_sound _ _ _ _ _ _ _ _ Hlast Hplaced HA Hat Henabled)
        as (s' & v' & Harrives & Hsafe & Hthere & Heffect%HQ & Hfinal).
      rewrite Hreturn in Harrives. eauto 8.
    - destruct (same_label_spec from (departure (leg_of k))) as [-> |]; [| easy]. intros Hconnects Hchecked.
      destruct (Hchecked k (or_introl eq_refl)) as [[A' first] Hk]. split; [eauto using leg_departs |].
      destruct (IH _ Hconnects) as (Hnext & rest & Hrest); [intros; apply Hchecked; now right |].
      exists (first ++ rest). intros base s0 ys s v Q Hplaced HA Hat [Henabled HQ].
      destruct (check_leg_sound _ _ _ _ _ _ _ _ Hk Hplaced HA Hat Henabled)
        as (s1 & v1 & Harrives & Hsafe & Hthere & Heffect%HQ & _).
      destruct (Hrest _ _ _ _ _ _ Hplaced HA Hthere Heffect) as (s' & v' & Hreturns & Hsafe' & Hend).
      rewrite Hnext in Harrives. exists s', v'. rewrite map_app, Forall_app. auto.
  Qed.

  Definition terminus (route : list K) : label := match rev' route with k :: _ => arrival (leg_of k) | [] =>
    At "" 0 end.

  Theorem check_route_sound from route final : check_route from route = Accepted final ->
    exists t, follows from route (terminus route) final t.
  Proof.
    unfold check_route, terminus, rev'. rewrite <- rev_alt. destruct (rev route) as [| last earlier] eqn:Hroute;
      [easy |].
    apply (f_equal (@rev K)) in Hroute. rewrite rev_involutive in Hroute. rewrite Hroute, <- rev_alt. cbn [rev].
    destruct connects eqn:Hconnects; [| easy]. destruct stop_pc eqn:Hreturn; [easy |]. cbn [andb].
    destruct all_accepted eqn:Hall; [| easy]. destruct check_leg as [[A' t] |] eqn:Hlast; [| easy]. intros [= ->].
    apply (legs_follow _ _ _ Hlast Hreturn _ _ Hconnects). intros k Hin%distinct_in.
    destruct (all_accepted_in _ _ _ _ Hall Hin) as [? Hk]. destruct (check_leg (leg_of k)); [eauto | easy].
  Qed.
End Legs.
