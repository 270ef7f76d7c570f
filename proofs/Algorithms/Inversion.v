(** The route of InversionLegs.v inverts its divisor modulo P, and gives 0 for 0. *)
From Coq Require Import Lia.
From Rung.Algorithms Require Export InversionLegs.

Definition packed (v : valuation) : triple := Build_triple (v zeta) (v packed_f) (v packed_g).

Lemma parity_field x : bits 0 1 x = Z.b2z (Z.odd x).
Proof. unfold bits. rewrite Z.div_1_r, <- Z.bit0_odd. symmetry. apply Z.bit0_mod. Qed.

Lemma sign_field x : Z.abs x <= 2000 -> bits 63 1 x = Z.b2z (x <? 0).
Proof.
  intros Hx. unfold bits. change (pow2 63) with (2 ^ 63). destruct (Z.ltb_spec x 0).
  - now rewrite <- (Z.div_unique_pos x _ (-1) (x + 2 ^ 63)) by lia.
  - now rewrite Z.div_small by lia.
Qed.

(** The words are small enough for [n] more steps. *)
Definition modest (n : nat) (s : triple) : Prop :=
  Z.abs (zeta_of s) + 2 * Z.of_nat n <= 2000 /\ Z.abs (f_of s) <= 2 ^ 63 /\ Z.abs (g_of s) <= 2 ^ 63.

Lemma half_modest x : Z.abs x <= 2 ^ 64 -> Z.abs (x / 2) <= 2 ^ 63.
Proof. rewrite !Z.abs_le. intros Hx. split; [apply Z.div_le_lower_bound | apply Z.div_le_upper_bound]; lia. Qed.

Lemma modest_step n s : modest (S n) s -> modest n (divstep s).
Proof.
  destruct s as [z f g]. unfold modest. cbn [divstep zeta_of f_of g_of]. intros (Hz & Hf & Hg).
  destruct Z.odd; [destruct Z.ltb |]; cbn [zeta_of f_of g_of]; (split; [| split; [| apply half_modest]]); lia.
Qed.

Lemma modest_steps m s : forall n, modest (m + n) s -> modest n (divsteps m s).
Proof.
  induction m as [| m IH]; intros n Hs; [exact Hs |]. rewrite divsteps_last. apply modest_step, IH.
  now rewrite Nat.add_succ_r.
Qed.

Lemma modest_fewer m n s : (m <= n)%nat -> modest n s -> modest m s.
Proof. intros Hle [Hzeta Hwords]. split; [clear Hwords; lia | exact Hwords]. Qed.

Lemma modest_pack x i : (i < 30)%nat -> modest 20 (pack (after_rounds x i)).
Proof.
  intros Hi. pose proof (divsteps_zeta (i * 20) (Build_triple (-1) P x)) as Hzeta. fold (after_rounds x i) in Hzeta.
  destruct (after_rounds x i) as [z f g]. pose proof (proj1 (low_bits_split f)). pose proof (proj1 (low_bits_split g)).
  unfold modest, pack. cbn [zeta_of f_of g_of] in *. lia.
Qed.

Lemma has_own_sign v x : Z.abs (v x) <= 2 ^ 63 -> premise_holds v (has_sign x (v x <? 0)).
Proof. destruct (Z.ltb_spec (v x) 0); cbn [has_sign premise_holds]; lia. Qed.

Lemma step_cases v : modest 0 (packed v) -> exists case, In case (cases step_fork) /\ applies v case /\
  forall v', Forall (promise_holds v v') (snd case) -> packed v' = divstep (packed v).
Proof.
  intros (Hzeta & Hf%has_own_sign & Hg%has_own_sign). cbn [packed zeta_of] in Hzeta. rewrite Z.add_0_r in Hzeta.
  pose proof (parity_field (v packed_g)) as Hparity. pose proof (sign_field _ Hzeta) as Hsign.
  unfold packed, divstep. destruct Z.odd; [destruct (Z.ltb_spec (v zeta) 0) |];
    [exists (swapping (v packed_f <? 0) (v packed_g <? 0)) | exists adding | exists halving].
  all: split; [destruct (v packed_f <? 0), (v packed_g <? 0); cbn [step_fork cases In]; auto 7 |].
  all: split; [repeat (apply Forall_cons; [assumption || (clear Hparity Hsign; cbn [premise_holds]; lia) |]);
    constructor |].
  all: intros v' Hnew; cbn [snd swapping adding halving step_case] in Hnew; open_promises Hnew;
    destruct Hnew as (-> & -> & -> & _); cbn [operate]; f_equal; ring.
Qed.

Section Route.
  Variables unrolled passes : nat.
  Hypothesis Htwenty : (passes * unrolled = 20)%nat.
  Notation legs := (map (inversion_legs unrolled passes)).

  Lemma steps_lead n : forall first v, modest n (packed v) ->
    leads (legs (map Step (seq first n))) v (fun v' => only packed_words v v' /\ packed v' = divsteps n (packed v)).
  Proof using.
    clear Htwenty. induction n as [| n IH]; intros first v Hmodest; [easy |].
    destruct (step_cases v (modest_fewer _ _ _ (Nat.le_0_l _) Hmodest)) as (case & Hin & Happlies & Hstep).
    apply (leads_forking _ _ _ _ _ _ _ Hin Happlies). intros v1 Hsame Hnew%Hstep. eapply leads_weaken, IH.
    - intros v2 [Hlater ->]. rewrite Hnew. split; [now apply (only_then _ packed_words _ v1) | reflexivity].
    - rewrite Hnew. now apply modest_step.
  Qed.

  Definition stepping : list label := pass :: packed_words ++ map lower four.

  Definition tops_lead (v : valuation) : Prop :=
    Forall (fun k => 0 <= v (integer k) - 2 ^ 240 * v (top k) <= 2 ^ 240) four.

  Definition after_passes (v : valuation) (j : nat) (v' : valuation) : Prop :=
    only stepping v v' /\ packed v' = divsteps (j * unrolled) (packed v) /\
    if (j =? passes)%nat then tops_lead v else v' pass = Z.of_nat j.

  Lemma pass_leads v j v1 : modest 20 (packed v) -> (j < passes)%nat -> after_passes v j v1 ->
    leads (legs (pass_route unrolled j)) v1 (after_passes v (S j)).
  Proof using Htwenty.
    intros Hmodest Hj (Hsame & Hpacked & Hpass). rewrite (proj2 (Nat.eqb_neq j passes)) in Hpass by lia.
    unfold pass_route. rewrite map_app. eapply leads_then; [apply steps_lead |].
    { rewrite Hpacked. apply modest_steps, (modest_fewer _ 20), Hmodest. clear - Htwenty Hj. nia. }
    intros v2 [Hsteps Hnew]. rewrite Hpacked, <- divsteps_add, <- Nat.mul_succ_l in Hnew.
    rewrite <- (Hsteps pass eq_refl) in Hpass. apply (only_then _ _ _ _ _ Hsame) in Hsteps; [| reflexivity].
    cbn [map inversion_legs]. unfold after_passes. rewrite <- Hnew.
    destruct (S j =? passes)%nat; (apply leads_straight; [auto using given_holds |]); intros v3 Hlast Hpromised;
      (split; [now apply (only_then _ _ _ _ _ Hsteps Hlast) |]); (split; [unfold packed; now rewrite !Hlast |]).
    - rewrite Forall_flat_map in Hpromised. apply Forall_forall. intros k Hk.
      apply (proj1 (Forall_forall _ _) Hpromised) in Hk as Hsplit. unfold splits in Hsplit. open_promises Hsplit.
      destruct Hsplit as (Hlower & Hrange & _).
      rewrite Hlower in Hrange. now rewrite <- !Hsteps.
    - open_promises Hpromised. apply Hpromised.
  Qed.

  Section Rounds.
    Variable v0 : valuation.
    Notation x := (v0 divisor).

    Record at_round (i : nat) (v : valuation) : Prop := {
      others_kept : only working v0 v;
      holds_f : v (integer 0) = f_of (after_rounds x i);
      holds_g : v (integer 1) = g_of (after_rounds x i);
      holds_cofactors : cofactors x i (v (integer 2)) (v (integer 3));
      holds_packed : packed v = pack (after_rounds x i);
      holds_counters : i <> 30%nat -> v round = Z.of_nat i /\ v pass = 0
    }.

    Lemma tops_small i v v' : 0 <= x < P -> (i < 30)%nat -> at_round i v -> tops_lead v -> only stepping v v' ->
      Forall (premise_holds v') (map (fun k => Between (top k) (- 2 ^ 21) (2 ^ 21)) four).
    Proof using.
      intros Hfg%(rounds_bounded x i) Hi [_ Hf Hg [_ _ Hde _] _ _] Htops Hsame. rewrite <- Hf, <- Hg in Hfg.
      unfold tops_lead, four, pair_within, P in *. rewrite !Forall_cons_iff in Htops. cbn [fst snd] in Hfg, Hde.
      repeat (apply Forall_cons; [cbn [premise_holds]; rewrite Hsame by reflexivity; clear - Hi Hfg Hde Htops; lia |]).
      constructor.
    Qed.

    Lemma round_leads i v : 0 <= x < P -> (i < 30)%nat -> at_round i v ->
      leads (legs (round_route unrolled passes i)) v (at_round (S i)).
    Proof using Htwenty.
      intros Hx Hi Hv. pose proof Hv as [Hkept Hf Hg Hcofactors Hpacked [Hround Hpass]]; [lia |].
      unfold round_route. rewrite map_app, map_flat_map. eapply leads_then; [apply (leads_loop (after_passes v)) |].
      { repeat split. now destruct passes. }
      { intros j v1. apply pass_leads. rewrite Hpacked. now apply modest_pack. }
      intros v1 (Hstepping & Hsteps & Htops). rewrite Nat.eqb_refl in Htops. rewrite Htwenty, Hpacked in Hsteps.
      apply one_round in Hcofactors. cbv beta zeta in Hcofactors. rewrite <- Hsteps, <- Hf, <- Hg in Hcofactors.
      rewrite <- !(Hstepping (integer _)) in Hcofactors by reflexivity. cbn [packed zeta_of f_of g_of] in Hcofactors.
      destruct Hcofactors as (Hde' & Hf' & Hg' & Hpacked').
      apply leads_straight; [now apply (tops_small i v) |]. intros v2 Hupdated Hnew.
      rewrite !Forall_cons_iff, !Is_holds in Hnew.
      destruct Hnew as (Hf2 & Hg2 & Hd2 & He2 & Hfirst & Hsecond & _).
      apply leads_straight; [repeat constructor; now rewrite Hupdated, Hstepping, Hround by reflexivity |].
      intros v3 Hcounters Hnext. split; unfold packed; rewrite ?(Hcounters (integer _)) by reflexivity.
      - apply (only_then _ [round; pass] _ v2);
        [apply (only_then _ updated _ v1); [apply (only_then _ stepping _ v) |..] |..]; trivial.
      - rewrite Hf2, Hf'. reflexivity.
      - rewrite Hg2, Hg'. reflexivity.
      - rewrite Hd2, He2. exact Hde'.
      - rewrite !Hcounters, Hfirst, Hsecond, Hupdated, Hpacked' by reflexivity. reflexivity.
      - intros Hmore%Nat.eqb_neq. rewrite Hmore in Hnext. open_promises Hnext. tauto.
    Qed.
  End Rounds.

  Theorem inversion_leads v : 0 <= v divisor < P -> leads (legs (inversion_route unrolled passes)) v
    (fun v' => only working v v' /\ congruent P (v' inverse) (divide 1 (v divisor))).
  Proof using Htwenty.
    intros Hx. unfold inversion_route. rewrite map_cons, map_app, map_flat_map.
    apply leads_straight; [constructor |]. intros v1 Hkept Hfirst. open_promises Hfirst.
    destruct Hfirst as (Hf & Hg & Hd & He & Hzeta & Hpacked_f & Hpacked_g & Hround & Hpass & _).
    eapply leads_then; [apply (leads_loop (at_round v)); [| intros i v2; now apply round_leads] |].
    { split; auto; [rewrite Hd, He; apply first_cofactors |]. unfold packed. now rewrite Hzeta, Hpacked_f, Hpacked_g. }
    clear - Hx. intros v2 [Hkept Hf _ Hinverts%(last_cofactor _ _ _ Hx) _ _]. rewrite <- Hf in Hinverts. clear Hf.
    apply leads_straight; [constructor |]. intros v3 Hlast Hresult%Forall_inv%Is_holds.
    split; [now apply (only_then _ _ _ _ _ Hkept Hlast) |]. rewrite Hresult, <- Hinverts.
    cbn [signed_cofactor term_value operate]. generalize (1 - 2 * bits 1 1 (v2 (integer 0))). intros sign.
    exists (- ((sign * v2 (top 2) - 2 ^ 14) / pow2 15)). ring.
  Qed.
End Route.

(** How a kernel goes on to a quotient. *)
Lemma least_quotient a b w r : congruent P w (divide 1 b) -> 0 <= r <= P - 1 -> congruent P r (a * w) -> r = divide a b.
Proof. intros Hw Hrange Hr. rewrite divide_by_inverse. apply least_residue; [assumption | now rewrite <- Hw]. Qed.
