(** The judge of Words.v is sound: every step is, modulo 2^64, what its class says. *)
From Rung.Routes Require Import BitFunctions.
From Rung.Routes Require Export Words.
From Rung.Machine Require Import Micro.

Lemma low_word_operate op x y : is_modular op ->
  bits 0 64 (operate op x y) = bits 0 64 (operate op (bits 0 64 x) (bits 0 64 y)).
Proof. intros Hop. symmetry. apply congruent_bits, operate_congruent; auto using bits_congruent. Qed.

Section Soundness.
  Variables (env : atom -> Z) (base : region -> Z).
  Notation worth := (source_value env base).
  Notation low := (bits 0 64).

  Definition belongs (z : Z) (k : class) : Prop :=
    row_value env (class_bits k) = low z /\ low (poly_value env (class_sum k)) = low z.

  Definition description_value (d : description) : Z :=
    match d with Bitwise w => row_value env w | Sum p => poly_value env p end.

  Definition all_inhabited := all_entries (fun _ => Forall (fun k => exists z, belongs z k)).

  Record true_classes (t : classes) : Prop := {
    steps_belong : all_entries (fun a => belongs (env a)) (of_step t);
    met_inhabited : all_inhabited (met t)
  }.

  Lemma class_of_sound t x k : true_classes t -> class_of t x = Some k -> belongs (worth x) k.
  Proof.
    intros Ht. destruct x as [z | a |]; cbn [class_of source_value]; [| destruct PositiveMap.find eqn:Hstep | easy];
      intros Hk; injection Hk as <-.
    - split; [apply (literal_bits_value env z 64) | cbn [class_sum]; now rewrite constant_value].
    - now apply Ht.
    - split; [apply (atom_bits_value env a 0 64) | cbn [class_sum unknown]; now rewrite variable_value].
  Qed.

  Lemma window_sound t o n x w : true_classes t -> window t o n x = Some w -> row_value env w = bits o n (worth x).
  Proof.
    intros Ht. unfold window. destruct (N.leb_spec (o + n) 64).
    - destruct class_of as [k |] eqn:Hk; [| easy]. apply (class_of_sound _ _ _ Ht) in Hk as [Hk _]. intros [= <-].
      rewrite glue_value, skipn_value, Hk. cbn [row_value]. bitwise.
    - destruct x; try easy. intros [= <-]. apply atom_bits_value.
  Qed.

  Lemma describe_operator_sound op j k x y d : belongs x j -> belongs y k -> describe_operator op j k = Some d ->
    low (description_value d) = low (operate op x y).
  Proof.
    intros [Hxbits Hxsum] [Hybits Hysum]. destruct op; intros [= <-].
    3-5: apply bit_ext; intros i; cbn [description_value operate];
      rewrite bit_of_bits, bit_of_gates, Hxbits, Hybits by reflexivity; compare_bits.
    all: rewrite low_word_operate by (unfold is_modular; auto); destruct disjoint eqn:Hapart; cbn [description_value].
    - now rewrite disjoint_sum, Hxbits, Hybits.
    - rewrite poly_add_value, <- Hxsum, <- Hysum. apply (low_word_operate Add). now left.
    - now rewrite disjoint_difference, Hxbits, Hybits.
    - rewrite poly_sub_value, <- Hxsum, <- Hysum. apply (low_word_operate Sub). right. now left.
  Qed.

  Lemma describe_multiple_sound c k x : belongs x k -> low (description_value (describe_multiple c k)) = low (c * x).
  Proof.
    assert (Hscale : forall y, low y = low x -> low (c * y) = low (c * x)).
    { intros y Hy. apply congruent_bits. now rewrite <- (bits_congruent 64 y), Hy, bits_congruent. }
    intros [Hbits Hsum]. unfold describe_multiple. generalize (Z.to_N (Z.log2 c)). intros n.
    destruct (Z.eqb_spec c (shift_left 1 n)) as [Hc | _]; cbn [description_value].
    - rewrite shift_left_eq, Z.mul_1_l in Hc. rewrite glue_value, Nnat.N2Nat.id, Hbits. unfold join. cbn [row_value].
      replace (bits 0 n 0) with 0 by bitwise. rewrite <- Hc. apply Hscale. bitwise.
    - rewrite poly_scale_value. now apply Hscale.
  Qed.

  Lemma describe_slice_sound t a how o n x d : true_classes t -> env a = read_as how o n (worth x) ->
    describe t a (Slice how o n x) = Some d -> low (description_value d) = low (env a).
  Proof.
    intros Ht Ha. destruct how; cbn [describe read_as] in *; [| easy |].
    all: destruct window as [w |] eqn:Hw; [| easy]; apply (window_sound _ _ _ _ _ Ht) in Hw.
    - intros [= <-]. cbn [description_value]. rewrite Hw, Ha. bitwise.
    - generalize dependent (N.min n 64). intros m Hw. remember (64 - m)%N as above. intros [= <-].
      cbn [description_value]. rewrite glue_value, atom_bits_value, Hw, Ha. bitwise.
  Qed.

  Lemma describe_sound t a step d : true_classes t -> env a = operation_value env base step ->
    describe t a step = Some d -> low (description_value d) = low (env a).
  Proof.
    intros Ht Ha. destruct step as [how o n x | op x y |]; [now apply describe_slice_sound | | easy].
    rewrite Ha. cbn [operation_value].
    assert (Hbinary : (let? j := class_of t x in let? k := class_of t y in describe_operator op j k) = Some d ->
      low (description_value d) = low (operate op (worth x) (worth y))).
    { destruct (class_of t x) eqn:Hx, (class_of t y) eqn:Hy; try easy.
      apply describe_operator_sound; now apply (class_of_sound t). }
    destruct op; try exact Hbinary. cbn [describe]. destruct x as [c | |]; try easy.
    destruct (class_of t y) eqn:Hy; [| easy]. intros [= <-]. now apply describe_multiple_sound, (class_of_sound t).
  Qed.

  Lemma founded_sound a d : low (description_value d) = low (env a) -> belongs (env a) (founded a d).
  Proof.
    destruct d as [w | p]; intros Hd; split; cbn [founded class_bits class_sum description_value] in *.
    - rewrite glue_value, <- Hd. cbn [row_value]. bitwise.
    - now rewrite variable_value.
    - apply atom_bits_value.
    - assumption.
  Qed.

  Lemma filed_inhabited key m : all_inhabited m -> Forall (fun k => exists z, belongs z k) (filed key m).
  Proof. intros Hm. unfold filed. destruct PositiveMap.find eqn:Hfound; [exact (Hm _ _ Hfound) | constructor]. Qed.

  Lemma file_inhabited key k z m : belongs z k -> all_inhabited m -> all_inhabited (file key k m).
  Proof. intros Hk Hm. apply all_entries_add; [assumption |]. constructor; eauto using filed_inhabited. Qed.

  Lemma recognize_sound t d z new old : true_classes t -> belongs z new ->
    recognize t d new = Some old -> belongs z old.
  Proof.
    intros [_ Hmet] [Hbits Hsum]. destruct d; intros [Hin Hsame]%find_some;
      destruct (proj1 (Forall_forall _ _) (filed_inhabited _ _ Hmet) _ Hin) as (y & Hybits & Hysum).
    - apply (list_eqb_eq _ same_function_eq) in Hsame. split; congruence.
    - apply poly_eqb_eq in Hsame. split; congruence.
  Qed.

  Lemma classify_all_sound program : true_pending env base program -> true_classes (classify_all program).
  Proof.
    induction 1 as [| [a step] older Ha _ Ht]; [split; apply all_entries_empty |].
    change (true_classes (classify (a, step) (classify_all older))). unfold classify.
    destruct describe as [d |] eqn:Hd; [| assumption]. apply (describe_sound _ _ _ _ Ht Ha), founded_sound in Hd.
    destruct recognize as [old |] eqn:Hold; split; cbn [of_step met].
    - apply all_entries_add; [apply Ht | exact (recognize_sound _ _ _ _ _ Ht Hd Hold)].
    - apply Ht.
    - apply all_entries_add; [apply Ht | exact Hd].
    - do 2 apply (file_inhabited _ _ _ _ Hd). apply Ht.
  Qed.

  Definition true_steps := all_entries (fun a step => env a = operation_value env base step).

  Lemma by_atom_sound program : true_pending env base program -> true_steps (by_atom program).
  Proof. induction 1 as [| [a step] older Ha _ IH]; [apply all_entries_empty | now apply all_entries_add]. Qed.

  Lemma ceiling_sound steps depth : true_steps steps ->
    forall x most, ceiling steps depth x = Some most -> 0 <= worth x <= most.
  Proof.
    intros Hsteps. induction depth as [| depth IH]; intros [z | a |] most; cbn [ceiling source_value]; try easy.
    1-2: destruct (Z.leb_spec 0 z); intros [= <-]; lia.
    destruct PositiveMap.find as [step |] eqn:Ha; [| easy]. rewrite (Hsteps _ _ Ha).
    destruct step as [[] o n x | op x y |]; try easy; cbn [operation_value read_as].
    - intros [= <-]. pose proof (bits_range o n (worth x)). lia.
    - destruct op; try easy; destruct (ceiling steps depth x) eqn:Hx, (ceiling steps depth y) eqn:Hy; intros [= <-];
        apply IH in Hx, Hy; cbn [operate]; [lia |].
      split; [now apply Z.mul_nonneg_nonneg | now apply Z.mul_le_mono_nonneg].
  Qed.

  Lemma exact_bits_sound program depth x w : true_pending env base program ->
    exact_bits (by_atom program) depth (classify_all program) x = Some w -> row_value env w = worth x.
  Proof.
    intros Hprogram. unfold exact_bits. destruct ceiling as [most |] eqn:Hmost; [| easy].
    apply (ceiling_sound _ _ (by_atom_sound _ Hprogram)) in Hmost. destruct (Z.ltb_spec most (pow2 64)); [| easy].
    destruct class_of as [k |] eqn:Hk; [| easy]. intros [= <-].
    apply (class_of_sound _ _ _ (classify_all_sound _ Hprogram)) in Hk as [-> _]. apply bits_small. lia.
  Qed.
End Soundness.

Theorem by_words_sound : sound_judge by_words.
Proof.
  intros W what pairs program Hprogram. eapply yields_bind; [apply yields_all | intros ? Hall; apply yields_ret, Hall].
  intros [x y] _. step yields_blame. cbn [fst snd].
  destruct (exact_bits _ _ _ x) as [v |] eqn:Hv; [| apply yields_fail].
  destruct (exact_bits _ _ _ y) as [w |] eqn:Hw; [| apply yields_fail].
  apply (exact_bits_sound _ _ _ _ _ _ Hprogram) in Hv, Hw.
  conclude yields_require as ? Hsame%(list_eqb_eq _ same_function_eq). congruence.
Qed.
