(** The loops of the route in DecodeLegs.v raise z to the power (P - 5) / 8. *)
From Coq Require Import Lia.
From Rung.Algorithms Require Export DecodeLegs.

Local Opaque P.

Fixpoint exponent_after (k : nat) : Z :=
  match k with
  | O => 1
  | S k => let e := exponent_after k in e * 2 ^ Z.of_nat (squarings_in k) + if is_short k then 1 else e
  end.

Lemma exponent_positive k : 0 < exponent_after k.
Proof.
  induction k as [| k IH]; [easy |]. cbn [exponent_after].
  apply Z.add_pos_pos; [apply Z.mul_pos_pos, Z.pow_pos_nonneg; lia | now destruct is_short].
Qed.

Lemma last_exponent : exponent_after (length chain) = (P - 5) / 8.
Proof. vm_compute. reflexivity. Qed.

Section Chain.
  Variable s : steering.
  Notation legs := (map (decode_leg s)).

  Lemma squarings_lead n v : v squarings = Z.of_nat n -> v counter = counter_value s n 0 ->
    leads (legs (squaring_steps n)) v (fun v' =>
      only [raised; counter] v v' /\ congruent P (v' raised) (v raised ^ 2 ^ Z.of_nat n)).
  Proof.
    intros Hn Hfirst. unfold squaring_steps. rewrite map_flat_map.
    pose (invariant i v' := (only [raised; counter] v v' /\ congruent P (v' raised) (v raised ^ 2 ^ Z.of_nat i)) /\
      ((i < n)%nat -> v' counter = counter_value s n i)).
    apply (leads_weaken _ (invariant n)); [now intros v' [] |]. apply leads_loop.
    { split; [split; [easy | now rewrite Z.pow_1_r] | easy]. }
    intros i v0 Hi [[Hsame0 Hpower] Hcounter]. apply leads_straight; [constructor |]. intros v1 Hsame1 Hsquare.
    open_promises Hsquare. destruct Hsquare as [[Hsquare _] _].
    assert (Hsame : only [raised; counter] v v1) by now apply (only_then _ _ _ _ _ Hsame0 Hsame1).
    assert (Hneeds : Forall (premise_holds v1) [given squarings (Z.of_nat n); given counter (counter_value s n i)]).
    { repeat apply Forall_cons; [apply given_holds .. | constructor]; [now rewrite Hsame | rewrite Hsame1; auto]. }
    assert (Hnext : forall v2, only [counter] v1 v2 ->
      only [raised; counter] v v2 /\ congruent P (v2 raised) (v raised ^ 2 ^ Z.of_nat (S i))).
    { intros v2 Hsame2. split; [now apply (only_then _ _ _ _ _ Hsame Hsame2) |].
      rewrite Hsame2, Hsquare, Hpower by reflexivity. now rewrite Nat2Z.inj_succ, Z.pow_succ_r, Z.pow_twice_r by lia. }
    cbn [map decode_leg]. destruct (Nat.ltb_spec (S i) n) as [Hmore | Hdone].
    - apply leads_straight; [exact Hneeds |]. intros v2 Hsame2%Hnext Hset%Forall_inv.
      split; [assumption |]. intros _. now apply Z.le_antisymm; apply Hset.
    - apply leads_straight; [exact Hneeds |]. intros v2 Hsame2%Hnext _. split; [assumption | lia].
  Qed.

  Definition chain_variables : list label := [raised; factor; progress; squarings; counter].

  Record chained (v : valuation) (k : nat) (v' : valuation) : Prop := {
    chain_keeps : only chain_variables v v';
    chain_steered : Forall (premise_holds v') (after_links s k);
    chain_power : congruent P (v' raised) (v radicand ^ exponent_after k)
  }.

  Lemma link_leads v k v0 : chained v k v0 -> leads (legs (link_steps k)) v0 (chained v (S k)).
  Proof.
    intros [Hsame0 Hsteered Hpower]. apply leads_straight; [exact Hsteered |]. intros v1 Hsame1 Hbegun.
    open_promises Hbegun. destruct Hbegun as (Hprogress & Hsquarings & Hcounter & [Hfactor _] & _).
    change (leads (legs (squaring_steps (squarings_in k) ++ [Multiply])) v1 (chained v (S k))). rewrite map_app.
    eapply leads_then; [apply squarings_lead; now apply Z.le_antisymm |]. intros v2 [Hsame2 Hsquared].
    apply leads_straight; [constructor |]. intros v3 Hsame3 Hproduct.
    open_promises Hproduct. destruct Hproduct as [[Hproduct _] _]. split.
    - do 3 (eapply only_then; [| eassumption | reflexivity]). assumption.
    - constructor; [| constructor]. cbn [given premise_holds]. now rewrite Hsame3, Hsame2.
    - rewrite Hproduct, Hsquared, (Hsame2 factor), Hfactor, (Hsame1 raised), Hpower by reflexivity.
      pose proof (exponent_positive k) as Hpositive. cbn [exponent_after].
      assert (Hshift : 0 <= 2 ^ Z.of_nat (squarings_in k)) by now apply Z.pow_nonneg.
      clear - Hsame0 Hpower Hpositive Hshift. destruct is_short; rewrite Z.pow_add_r, Z.pow_mul_r by lia.
      + now rewrite Z.pow_1_r, (Hsame0 radicand).
      + now rewrite Hpower.
  Qed.

  Theorem chain_leads v : congruent P (v raised) (v radicand) -> leads (legs chain_steps) v (chained v (length chain)).
  Proof.
    intros Hfirst. unfold chain_steps. rewrite map_flat_map. apply leads_loop.
    - split; [easy | constructor | now rewrite Z.pow_1_r].
    - intros k v' _. apply link_leads.
  Qed.
End Chain.
