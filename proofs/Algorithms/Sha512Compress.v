(** The route of Sha512Route.v computes [Sha512.compress]. *)
From Rung.Algorithms Require Export Sha512Route.
From Rung.Spec Require Import Sha512.

(** * The terms of a round are the specification's, on words *)

Definition state_of (v : valuation) : list Z * list Z := (map v (array working 8), map v (array schedule 16)).

Definition in_words (st : list Z * list Z) : Prop := Forall is_word (fst st) /\ Forall is_word (snd st).

Lemma nth_word words i : Forall is_word words -> is_word (nth i words 0).
Proof.
  intros Hall. destruct (nth_in_or_default i words 0) as [Hin | ->]; [now apply (Forall_forall _ words) | easy].
Qed.

Lemma round_in_words st k : in_words st -> in_words (round st k).
Proof.
  assert (Hwrapped : forall x, is_word (x mod 2 ^ 64)) by (intros x; now apply Z.mod_pos_bound).
  intros [Hv Hw]. split; cbn [round fst snd].
  - repeat apply Forall_cons; auto using nth_word.
  - apply Forall_app. split; [destruct Hw |]; cbn [tl]; auto.
Qed.

Lemma rounds_in_words ks : forall st, in_words st -> in_words (fold_left round ks st).
Proof. induction ks as [| k ks IH]; cbn [fold_left]; auto using round_in_words. Qed.

Lemma shift_bits x n : is_word x -> x / 2 ^ Z.pos n = bits (N.pos n) (64 - N.pos n) x.
Proof. intros Hx. change (2 ^ Z.pos n) with (pow2 (N.pos n)). rewrite <- (bits_small 64 x Hx). clear Hx. bitwise. Qed.

Lemma rotate_bits x n : is_word x -> (n <=? 64)%positive = true ->
  rotate x (Z.pos n) = bits (N.pos n) (64 - N.pos n) x + pow2 (64 - N.pos n) * bits 0 (N.pos n) x.
Proof.
  intros Hx Hn%Pos.leb_le. unfold rotate. rewrite (shift_bits x n Hx), bits_low, Z.mul_comm.
  unfold pow2. now rewrite N2Z.inj_sub.
Qed.

Lemma round_steps_state v k : in_words (state_of v) ->
  state_of (fold_left assigned (round_steps k) v) = round (state_of v) k.
Proof.
  intros [Hv Hw]. unfold round, big_sigma0, big_sigma1, sigma0, sigma1, choose. cbv beta zeta.
  rewrite !rotate_bits, !shift_bits, <- Z.lxor_m1_r, <- !(bits_low 64) by auto using nth_word.
  lazy -[Z.add Z.mul Z.land Z.lxor bits pow2]. reflexivity.
Qed.

Lemma rounds_state ks : forall v, in_words (state_of v) ->
  state_of (fold_left assigned (flat_map round_steps ks) v) = fold_left round ks (state_of v).
Proof.
  induction ks as [| k ks IH]; intros v Hv; [reflexivity |]. cbn [flat_map fold_left].
  rewrite fold_left_app, IH; rewrite round_steps_state; auto using round_in_words.
Qed.

(** * The legs *)

Lemma leads_computing from to needs xs steps results rest v Q : Forall (premise_holds v) needs ->
  (forall v', (forall ys, existsb (among xs) ys = false -> map v' ys = map v ys) ->
     (forall ys, forallb (among results) ys = true -> map v' ys = map (fold_left assigned steps v) ys) ->
     leads rest v' Q) ->
  leads (computing from to needs xs steps results :: rest) v Q.
Proof.
  intros Hneeds Hrest. split; [split; [assumption | constructor] |]. intros v' [Hkept Hresults%Forall_inv _].
  apply Hrest; intros ys Hys; apply map_ext_in; intros y Hy.
  - apply Hkept. change (among (xs ++ []) y = false). rewrite app_nil_r.
    apply not_true_is_false. intros Hamong. apply not_true_iff_false in Hys. apply Hys, existsb_exists. eauto.
  - apply (proj1 (forallb_forall _ _) Hys), existsb_exists in Hy as (x & Hx & Hsame).
    destruct (same_label_spec y x) as [-> |]; [| easy]. exact (proj1 (Forall_forall _ _) Hresults x Hx).
Qed.

Section Route.
  Variables (state block : list Z).
  Hypothesis Hwords : in_words (state, block).

  (** After 16 i rounds. *)
  Definition after (i : nat) := fold_left round (flat_map constants (seq 0 i)) (state, block).

  Lemma after_succ i : after (S i) = fold_left round (constants i) (after i).
  Proof. unfold after. rewrite seq_S, flat_map_app, fold_left_app. cbn [flat_map Nat.add]. now rewrite app_nil_r. Qed.

  Record invariant (i : nat) (v : valuation) : Prop := {
    counts : map v [counter] = [Z.of_nat i];
    remembers : map v (array initial 8) = state;
    has_run : state_of v = after i
  }.

  Lemma counted_holds i v : map v [counter] = [Z.of_nat i] -> Forall (premise_holds v) (counted i).
  Proof. intros [= Hi]. constructor; [cbn [premise_holds]; lia | constructor]. Qed.

  Lemma sixteen_rounds i v : invariant i v ->
    state_of (fold_left assigned (flat_map round_steps (constants i)) v) = after (S i).
  Proof.
    intros [_ _ Hrun]. rewrite after_succ, rounds_state; rewrite Hrun; [reflexivity | now apply rounds_in_words].
  Qed.

  Lemma start_leads v : map v (array initial 8) = state -> map v (array schedule 16) = block ->
    leads [stage_leg Start] v (invariant 0).
  Proof.
    intros Hstate Hblock. apply leads_computing; [constructor |]. intros v' _ Hnew.
    split; unfold state_of, after; rewrite !Hnew, <- ?Hstate, <- ?Hblock; reflexivity.
  Qed.

  Lemma round_leads i v : (i < 4)%nat -> invariant i v -> leads (map stage_leg [Rounds i; Next i]) v (invariant (S i)).
  Proof.
    intros Hi Hv. pose proof (sixteen_rounds i v Hv) as Hrounds. destruct Hv as [Hcount Hinitial _].
    cbn [map stage_leg]. unfold needed_after. destruct (Nat.eqb_spec i 4); [lia |].
    apply leads_computing; [now apply counted_holds |]. intros v1 Hkept1 Hnew1.
    apply leads_computing; [apply counted_holds; now rewrite Hkept1 |]. intros v2 Hkept2 Hnew2. split.
    - now rewrite Hnew2.
    - now rewrite Hkept2, Hkept1.
    - rewrite <- Hrounds. unfold state_of. now rewrite !Hkept2, !Hnew1 by reflexivity.
  Qed.

  Definition has_digest (v : valuation) : Prop :=
    map v (array digest 8) = map (fun pair => (fst pair + snd pair) mod 2 ^ 64) (combine state (fst (after 5))).

  Lemma finish_leads v : invariant 4 v -> leads (map stage_leg [Rounds 4; Finish]) v has_digest.
  Proof.
    intros Hv. pose proof (sixteen_rounds 4 v Hv) as Hrounds. destruct Hv as [Hcount Hinitial _].
    cbn [map stage_leg]. generalize dependent (flat_map round_steps (constants 4)). intros steps Hrounds.
    apply leads_computing; [now apply counted_holds |]. intros v1 Hkept1 Hnew1.
    apply leads_computing; [apply counted_holds; now rewrite Hkept1 |]. intros v2 _ Hnew2.
    cbn [leads]. unfold has_digest. rewrite <- Hrounds, <- Hinitial. cbn [state_of fst].
    rewrite Hnew2, <- (Hnew1 (array working 8)), <- (Hkept1 (array initial 8)) by reflexivity.
    rewrite (map_ext _ _ (fun pair => eq_sym (bits_low 64 (fst pair + snd pair)))).
    lazy -[Z.add bits]. reflexivity.
  Qed.

  Lemma route_leads flags v : map v (array initial 8) = state -> map v (array schedule 16) = block ->
    leads (map stage_leg (route sha512_route flags)) v has_digest.
  Proof.
    intros Hstate Hblock. cbn [route sha512_route]. rewrite map_cons, map_app, map_flat_map.
    apply (leads_then [_] _ _ _ _ (start_leads v Hstate Hblock)). intros v1 Hfirst.
    apply (leads_then _ _ (invariant 4)); [| exact finish_leads]. apply leads_loop; [exact Hfirst | exact round_leads].
  Qed.
End Route.

Lemma compress_after state block : compress state block =
  to_bytes (map (fun pair => (fst pair + snd pair) mod 2 ^ 64)
    (combine (to_words 8 state) (fst (after (to_words 8 state) (to_words 16 block) 5)))).
Proof.
  unfold compress, after. replace (flat_map constants (seq 0 5)) with K by reflexivity.
  generalize (fold_left round K (to_words 8 state, to_words 16 block)). intros [v w]. reflexivity.
Qed.

(** An array whose variables are the big-endian words of a buffer. *)
Lemma array_words count name (v : valuation) data : is_bytes (8 * N.of_nat count) data ->
  Forall (fun j => v (name j) = fields_value (big_endian j) data) (seq 0 count) ->
  map v (array name count) = to_words count data /\
  Forall is_word (to_words count data) /\ to_bytes (to_words count data) = data.
Proof.
  intros Hdata Hfields. split.
  - rewrite (to_words_fields _ _ Hdata). unfold array. rewrite map_map. now apply map_ext_Forall.
  - destruct Hdata as [Hlength Hbytes]. apply to_words_bytes; [lia | assumption].
Qed.

Theorem sha512_achieves flags :
  achieves sha512_route 64 [64; 128]%N flags (always_valid flags)
    (fun ins out => out = compress (nth 0 ins []) (nth 1 ins [])).
Proof.
  intros ins v Hins _ Hv. inversion Hins as [| ? state ? ? Hstate Hothers]; subst.
  inversion Hothers as [| ? block ? ? Hblock _]; subst. cbn [nth].
  destruct (array_words 8 initial v state Hstate) as (Hinitial & Hstate_words & _).
  { repeat apply Forall_cons; [apply (Hv _ 0%nat); reflexivity .. | constructor]. }
  destruct (array_words 16 schedule v block Hblock) as (Hschedule & Hblock_words & _).
  { repeat apply Forall_cons; [apply (Hv _ 1%nat); reflexivity .. | constructor]. }
  eapply leads_weaken; [| exact (route_leads _ _ (conj Hstate_words Hblock_words) flags v Hinitial Hschedule)].
  intros v' Hdigest out Hout Hv'. destruct (array_words 8 digest v' out Hout) as (Hfinal & _ & Hbytes).
  { repeat apply Forall_cons; [apply Hv'; reflexivity .. | constructor]. }
  rewrite compress_after, <- Hdigest, Hfinal. symmetry. exact Hbytes.
Qed.
