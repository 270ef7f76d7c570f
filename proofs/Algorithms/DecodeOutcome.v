(** What the route of DecodeLegs.v leaves in its outputs, as a function of its inputs. *)
From Coq Require Import Lia.
From Rung.Algorithms Require Export DecodeChain.

Local Opaque P D I.

Definition root_for (c x : Z) : Z := (if bits 2 1 c =? 0 then x else x * I) mod P.

Definition output_for (c x y sign : Z) : Z * Z * Z :=
  if bits 4 1 c =? 0 then (if x mod 2 =? sign then x else - x mod P, y, 1) else (0, 1, 0).

Definition outputs_in (v : valuation) : Z * Z * Z := (v abscissa, v ordinate, v point_exists).

(** [e] is the exponent of the chain. *)
Definition outcome_for (e y sign : Z) : Z * Z * Z :=
  let u := y^2 - 1 in
  let z := u * (D * y^2 + 1) in
  let t := z ^ e in
  let c := (z * t^2) mod P in
  output_for c (root_for c (u * t)) y sign.

Lemma one_bit o x : bits o 1 x = 0 \/ bits o 1 x = 1.
Proof. pose proof (bits_range o 1 x) as Hrange. change (pow2 1) with 2 in Hrange. lia. Qed.

Section Outcome.
  Variable s : steering.
  Notation legs := (map (decode_leg s)).

  Lemma first_legs_lead v : let y := v encoded mod P in
    leads (legs [Read; Prepare]) v (fun v' =>
      v' sign_bit = v sign_bit /\ v' ordinate = y /\ congruent P (v' numerator) (y^2 - 1) /\
      congruent P (v' radicand) ((y^2 - 1) * (D * y^2 + 1)) /\ congruent P (v' raised) (v' radicand)).
  Proof.
    intros y. apply leads_straight; [constructor |]. intros v1 Hsame1 Hread. open_promises Hread.
    destruct Hread as ([Hsquare _] & [Hy _] & Hrange & _).
    rewrite <- (residue_congruent P (v encoded)), <- Z.pow_2_r in Hsquare by easy. fold y in Hsquare.
    apply leads_straight; [constructor |]. intros v2 Hsame2 Hprepared. open_promises Hprepared.
    destruct Hprepared as [(Hu & Hz & Ht & _) _]. cbn [leads map].
    rewrite (Hsame2 sign_bit), (Hsame1 sign_bit), (Hsame2 ordinate), Hu, Ht, Hz, Hsquare by reflexivity.
    repeat split; try reflexivity. now apply least_residue.
  Qed.

  Lemma root_leads x v : congruent P (v candidate) x -> congruent P (v turned) (x * I) ->
    leads (legs [Root]) v (fun v' => only [root] v v' /\ v' root = root_for (v character) x).
  Proof.
    intros Hcandidate Hturned. unfold root_for. destruct (one_bit 2 (v character)) as [Hbit | Hbit].
    1: eapply leads_forking; [left; reflexivity | now repeat constructor |].
    2: eapply leads_forking; [right; left; reflexivity | now repeat constructor |].
    all: cbn [snd]; intros v1 Hsame Hleast; open_promises Hleast; destruct Hleast as ([Hroot _] & Hrange & _).
    all: split; [exact Hsame |]; rewrite Hbit; apply least_residue; [exact Hrange | now rewrite Hroot].
  Qed.

  Lemma write_leads v : v sign_bit = 0 \/ v sign_bit = 1 -> v opposite = - v root mod P ->
    leads (legs [Write]) v (fun v' => outputs_in v' = output_for (v character) (v root) (v ordinate) (v sign_bit)).
  Proof.
    intros Hsign Hopposite. unfold output_for, outputs_in. destruct (one_bit 4 (v character)) as [Hbit | Hbit].
    - apply (leads_forking _ _ _ (point_case (bits 0 1 (v root)) (v sign_bit))).
      + cbn [cases output_choice In]. destruct (one_bit 0 (v root)) as [-> | ->], Hsign as [-> | ->]; tauto.
      + repeat apply Forall_cons; [exact Hbit | reflexivity | now apply given_holds | constructor].
      + cbn [snd point_case]. intros v1 _ Hwritten. open_promises Hwritten. cbn [leads map].
        destruct Hwritten as (Hexists & -> & -> & _). rewrite Hbit, <- Hopposite, bits_low.
        replace (v1 point_exists) with 1 by now apply Z.le_antisymm. change (pow2 1) with 2.
        now destruct (v root mod 2 =? v sign_bit).
    - apply (leads_forking _ _ _ no_point_case); [now left | now repeat constructor |].
      cbn [snd no_point_case]. intros v1 _ Hwritten. open_promises Hwritten. cbn [leads map]. rewrite Hbit.
      clear - Hwritten. cbn [Z.eqb]. repeat f_equal; lia.
  Qed.

  Lemma last_legs_lead x v : v sign_bit = 0 \/ v sign_bit = 1 ->
    congruent P (v candidate) x -> congruent P (v turned) (x * I) ->
    leads (legs [Root; Negate; Write]) v (fun v' =>
      outputs_in v' = output_for (v character) (root_for (v character) x) (v ordinate) (v sign_bit)).
  Proof.
    intros Hsign Hcandidate Hturned. apply (leads_then (legs [Root]) _ _ _ _ (root_leads x v Hcandidate Hturned)).
    intros v1 [Hsame1 <-]. apply leads_straight; [constructor |]. intros v2 Hsame2 Hleast. open_promises Hleast.
    destruct Hleast as ([Hopposite _] & Hrange & _).
    rewrite <- (Hsame1 character), <- (Hsame1 ordinate), <- (Hsame1 sign_bit), <- (Hsame2 character),
      <- (Hsame2 ordinate), <- (Hsame2 sign_bit), <- (Hsame2 root) by reflexivity.
    apply write_leads; [now rewrite Hsame2, Hsame1 |]. rewrite (Hsame2 root) by reflexivity. now apply least_residue.
  Qed.

  Theorem decode_leads flags v : v sign_bit = 0 \/ v sign_bit = 1 ->
    leads (legs (route (decode_itinerary s) flags)) v (fun v' =>
      outputs_in v' = outcome_for ((P - 5) / 8) (v encoded mod P) (v sign_bit)).
  Proof.
    intros Hsign. cbn [route decode_itinerary]. rewrite !map_app, <- last_exponent.
    eapply leads_then; [apply first_legs_lead |]. intros v1 (Hsign1 & Hy & Hu & Hz & Hstart).
    eapply leads_then; [apply chain_leads, Hstart |]. intros v2 [Hsame2 Hsteered Ht].
    revert Ht. generalize (exponent_after (length chain)). intros e Ht. rewrite Hz in Ht.
    apply leads_straight; [exact Hsteered |]. intros v3 Hsame3 Hproducts. open_promises Hproducts.
    destruct Hproducts as ((Hcandidate & Hturned & _) & [Hc _] & Hrange & _).
    rewrite (Hsame2 numerator), Hu, Ht in Hcandidate, Hturned by reflexivity.
    rewrite (Hsame2 radicand), Hz, <- Z.pow_2_r, Ht in Hc by reflexivity. apply (least_residue _ _ _ Hrange) in Hc.
    assert (Hsign3 : v3 sign_bit = v sign_bit) by now rewrite Hsame3, Hsame2.
    eapply leads_weaken; [| apply last_legs_lead; [now rewrite Hsign3 | exact Hcandidate | exact Hturned]].
    cbv beta. intros v4 ->. now rewrite Hc, Hsign3, Hsame3, Hsame2, Hy.
  Qed.
End Outcome.
