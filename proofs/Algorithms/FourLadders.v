(** The first half of the route of FourLegs.v runs the specification's ladder in each lane. *)
From Rung.Spec Require X25519.
From Rung.Algorithms Require X25519Ladder.
From Rung.Algorithms Require Export FourLegs.

Local Infix "==" := (congruent P) (at level 70).

(** * Scalars *)

Definition has_words (v : valuation) (lane : nat) (k : Z) : Prop :=
  forall j, In j four -> v (scalar_word lane j) = bits (64 * N.of_nat j) 64 k.

Lemma clamped_words v scalar j : In j four ->
  term_value v (clamped_word scalar j) = bits (64 * N.of_nat j) 64 (X25519.clamp (term_value v scalar)).
Proof.
  intros Hj. set (n := term_value v scalar).
  replace (X25519.clamp n) with (join 3 0 (join 251 (n / pow2 3) 1)).
  2: { rewrite X25519Ladder.clamp_bits. unfold join. rewrite (bits_low 251). fold (bits 3 251 n).
       change (bits 0 3 0) with 0. change (pow2 3) with 8. change (2 ^ 254) with (8 * pow2 251). ring. }
  destruct Hj as [<- | [<- | [<- | [<- | []]]]]; cbn [clamped_word term_value operate]; fold n.
  - change (8 * bits 3 61 n) with (join 3 0 (bits 3 61 n)). bitwise.
  - bitwise.
  - bitwise.
  - transitivity (join 62 (n / pow2 192) (bits 0 2 1)); [unfold join; f_equal |]; bitwise.
Qed.

Lemma shifted_words v lane k j : has_words v lane k -> In j four ->
  term_value v (shifted_word lane j) = bits (64 * N.of_nat j) 64 (2 * k).
Proof.
  intros Hwords Hj. change (2 * k) with (join 1 0 k). cbn [shifted_word term_value operate]. rewrite (Hwords j Hj).
  destruct j as [| below]; cbn [term_value].
  - change (0 + 2 * ?x) with (join 1 0 x). bitwise.
  - rewrite Hwords by (cbn in Hj |- *; lia). clear.
    transitivity (join 1 (k / pow2 (64 * N.of_nat below + 63)) (bits 0 63 (bits (64 * N.of_nat (S below)) 64 k)));
      [unfold join; f_equal |]; bitwise.
Qed.

Lemma top_word_bit k i : (i < 64)%N -> bits i 1 (bits 192 64 k) = Z.b2z (Z.testbit k (Z.of_N (192 + i))).
Proof.
  intros Hi. rewrite Z.testbit_spec' by apply N2Z.is_nonneg. fold (pow2 (192 + i)).
  change (_ mod 2) with (bits (192 + i) 1 k). bitwise.
Qed.

(** * One step *)

Definition stands_for (a b : Z) (q : X25519.point) : Prop := a == snd q + fst q /\ b == snd q - fst q.

Definition has_points (v : valuation) (lane : nat) (pair : X25519.point * X25519.point) : Prop :=
  stands_for (v (At "A" lane)) (v (At "B" lane)) (fst pair) /\
  stands_for (v (At "C" lane)) (v (At "D" lane)) (snd pair).

Definition has_matrix (v : valuation) (lane : nat) (x1 : Z) : Prop :=
  forall i, In i (seq 0 10) -> v (matrix_row lane i) == limb_weight i * x1.

Definition double_and_add (x1 : Z) (pair : X25519.point * X25519.point) :=
  (X25519.reduce (X25519.double (fst pair)), X25519.reduce (X25519.add x1 (fst pair) (snd pair))).

Lemma x1_times_uu_value v lane x1 : has_matrix v lane x1 ->
  evaluate (map v (third_givens lane)) x1_times_uu == v (At "UU" lane) * x1.
Proof.
  intros Hmatrix. set (xs := map v _).
  assert (Hrows : forall i, In i (seq 0 10) -> nth (4 + i) xs 0 == limb_weight i * x1).
  { intros i Hi. specialize (Hmatrix i Hi). do 10 (destruct Hi as [<- | Hi]; [exact Hmatrix |]). destruct Hi. }
  assert (Hfirst : nth 4 xs 0 == x1) by (rewrite <- (Z.mul_1_l x1); apply (Hrows 0%nat), in_eq).
  change (v (At "UU" lane)) with (nth 1 xs 0). clearbody xs. unfold x1_times_uu.
  assert (Hupper : incl (seq 1 9) (seq 0 10)) by apply incl_tl, incl_refl.
  induction (seq 1 9) as [| i rest IH]; cbn [fold_right evaluate]; [now rewrite Hfirst |].
  apply incl_cons_inv in Hupper as [Hi Hrest]. rewrite (IH Hrest), (Hrows i Hi), Hfirst. apply equal_congruent. ring.
Qed.

Lemma three_layers lane x1 pair differ v1 v2 v3 v4 : has_points v1 lane pair -> has_matrix v3 lane x1 ->
  promise_holds v1 v2 (Congruent P (points lane) (first_layer lane) first_formulas) ->
  promise_holds v2 v3 (Congruent P (first_layer lane) (second_layer lane) second_formulas) ->
  v3 (At "S" lane) = v2 (At "S" lane) ->
  promise_holds v3 v4 (Congruent P (third_givens lane) (points lane) (third_formulas differ)) ->
  has_points v4 lane (swap differ (double_and_add x1 pair)).
Proof.
  intros [[Ha Hb] [Hc Hd]] Hx1%x1_times_uu_value Hfirst Hsecond Hkept Hthird.
  cbn [promise_holds points first_layer second_layer first_formulas second_formulas map evaluate nth]
    in Hfirst, Hsecond.
  rewrite !Forall2_cons_parts in Hfirst. rewrite !Forall2_cons_parts in Hsecond.
  destruct Hfirst as (Haa & Hbb & Hs & Hu & _), Hsecond as (Huu & Ha' & Hb' & _), pair as [[x2 z2] [x3 z3]].
  set (z := evaluate _ x1_times_uu) in Hx1. set (next := double_and_add _ _).
  assert (Hnext : stands_for (v3 (At "A'" lane)) (v3 (At "B'" lane)) (fst next) /\
    stands_for (z + v3 (At "S" lane) ^ 2) (z - v3 (At "S" lane) ^ 2) (snd next)).
  { clear Hthird. clearbody z. unfold stands_for.
    cbn [next double_and_add X25519.reduce X25519.double X25519.add fst snd] in *. change X25519.P with P.
    unfold X25519.A. split; split; rewrite !(Modular.residue prime_P).
    1, 2: rewrite ?Ha', ?Hb', Haa, Hbb, Ha, Hb; apply equal_congruent; ring.
    all: rewrite Hx1, Huu, Hkept, Hs, Hu, Ha, Hb, Hc, Hd; apply equal_congruent; ring. }
  destruct next as [q r], Hnext as [[Hq1 Hq2] [Hr1 Hr2]].
  destruct differ; cbn [promise_holds points third_formulas swap app map] in Hthird;
    rewrite !Forall2_cons_parts in Hthird; destruct Hthird as (H1 & H2 & H3 & H4 & _);
    (split; split; (etransitivity; [eassumption |])); assumption.
Qed.

(** * The ladders *)

Definition ladder_step (n x1 : Z) (i : nat) (pair : X25519.point * X25519.point) :=
  let (q, r) := swap (bit n i) pair in
  swap (bit n i) (X25519.reduce (X25519.double q), X25519.reduce (X25519.add x1 q r)).

(** After [t] steps. The pair is already swapped for the next. *)
Record climbed (n x1 : Z) (t : nat) (v : valuation) (lane : nat) : Prop := {
  climbed_words : has_words v lane (n * 2 ^ Z.of_nat t);
  climbed_matrix : has_matrix v lane x1;
  climbed_points : exists pair, fst (for_down (255 - t) (ladder_step n x1) pair) = X25519.ladder n x1 /\
    has_points v lane (swap (Z.testbit n (254 - Z.of_nat t)) pair)
}.

Lemma Forall2_of_maps {A B C} (R : B -> C -> Prop) (f : A -> B) g l :
  Forall2 R (map f l) (map g l) -> forall a, In a l -> R (f a) (g a).
Proof. induction l as [| b l IH]; [easy |]. intros [Hb Hl]%Forall2_cons_parts a [<- | Ha]; auto. Qed.

Lemma each_is v v' (x : nat -> label) t : Forall (promise_holds v v') (map (fun j => Is (x j) (t j)) four) ->
  forall j, In j four -> v' (x j) = term_value v (t j).
Proof. rewrite Forall_map, Forall_forall. intros Hall j Hj. apply Is_holds, Hall, Hj. Qed.

Lemma top_bit_set n : Z.testbit (X25519.clamp n) 254 = true.
Proof.
  apply Z.testbit_true; [easy |]. rewrite X25519Ladder.clamp_bits. pose proof (bits_range 3 251 n) as Hrange.
  change (pow2 251) with (2 ^ 251) in Hrange. revert Hrange. generalize (bits 3 251 n). intros low Hlow.
  now rewrite <- (Z.div_unique_pos _ _ 1 (8 * low)) by lia.
Qed.

Definition affine_x (q : X25519.point) : Z := divide (fst q) (snd q).
Definition quotient_at (v : valuation) (lane : nat) : Z := divide (v (numerator lane)) (v (denominator lane)).

Section Ladders.
  Variables (unrolled passes : nat) (v0 : valuation).
  Notation legs := (map (four_legs unrolled passes)).
  Notation n lane := (X25519.clamp (v0 (given_scalar lane))).
  Notation x1 lane := (v0 (given_point lane)).

  Definition all_climbed (t : nat) (v : valuation) : Prop :=
    v counter = Z.of_nat t + 1 /\ forall lane, In lane four -> climbed (n lane) (x1 lane) t v lane.

  Lemma start_leads : leads (legs [Start]) v0 (all_climbed 0).
  Proof.
    apply leads_straight; [constructor |]. intros v _ [Hcounter Hlanes]%Forall_cons_iff.
    split; [cbn [set_to promise_holds] in Hcounter; lia |]. intros lane Hlane%(each_lane_holds _ _ Hlanes).
    apply Forall_cons_iff in Hlane as [Hpoints [Hrows Hwords]%Forall_cons_iff]. split.
    - intros j Hj. rewrite (each_is _ _ _ _ Hwords j Hj), Z.mul_1_r. now apply clamped_words.
    - unfold promise_holds, matrix_rows in Hrows. rewrite !map_map in Hrows. exact (Forall2_of_maps _ _ _ _ Hrows).
    - exists ((1, 0), (x1 lane, 1)). split; [unfold X25519.ladder; now do 2 f_equal |].
      change (254 - Z.of_nat 0) with 254. rewrite top_bit_set.
      cbn [promise_holds points start_formulas map] in Hpoints. rewrite !Forall2_cons_parts in Hpoints.
      split; split; apply Hpoints.
  Qed.

  Lemma step_leads t v : (t < 255)%nat -> all_climbed t v -> leads (legs step_route) v (all_climbed (S t)).
  Proof.
    intros Ht [Hcounter Hlanes].
    pose (two_bits lane := (Z.testbit (n lane) (254 - Z.of_nat t), Z.testbit (n lane) (254 - Z.of_nat (S t)))).
    apply (leads_forked _ _ _ _ _ _ (fun lane => order_case lane (two_bits lane))).
    { constructor; [cbn [premise_holds]; lia | constructor]. }
    { intros lane [Hwords _ _]%Hlanes. split; [apply (in_map (order_case lane)), in_prod; apply either_way |].
      repeat constructor; cbn [premise_holds two_bits fst snd]; rewrite Hwords by (cbn; auto);
        rewrite top_word_bit, Z.mul_pow2_bits by lia; do 2 f_equal; lia. }
    intros v1 Honly1 [Hcounted%Is_holds Hshifted]%Forall_cons_iff Horders.
    apply leads_straight; [constructor |]. intros v2 Honly2 Hfirst.
    apply leads_straight; [constructor |]. intros v3 Honly3 Hsecond.
    apply (leads_forked _ _ _ _ _ _ (fun lane => third_case lane (xorb (fst (two_bits lane)) (snd (two_bits lane))))).
    { constructor. }
    { intros lane Horder%Horders%Forall_inv. split; [apply (in_map (third_case lane)), either_way |].
      constructor; [| constructor]. cbn [given premise_holds]. look_back. exact Horder. }
    intros v4 Honly4 _ Hthird. split.
    { look_back. rewrite Hcounted. cbn [term_value operate]. lia. }
    intros lane Hlane. destruct (Hlanes lane Hlane) as [Hwords Hmatrix (pair & Hfinal & Hpoints)]. split.
    - intros j Hj. look_back. rewrite (each_is _ _ _ _ (each_lane_holds _ _ Hshifted lane Hlane) j Hj).
      rewrite (shifted_words _ _ _ _ Hwords Hj), Nat2Z.inj_succ, Z.pow_succ_r by apply Nat2Z.is_nonneg. f_equal. ring.
    - intros i Hi. look_back. auto.
    - exists (ladder_step (n lane) (x1 lane) (255 - S t) pair). split.
      { rewrite <- Hfinal. replace (255 - t)%nat with (S (255 - S t)) by lia. now generalize (255 - S t)%nat. }
      replace (swap _ _) with (swap (xorb (fst (two_bits lane)) (snd (two_bits lane)))
        (double_and_add (x1 lane) (swap (fst (two_bits lane)) pair))).
      2: { unfold ladder_step, bit, two_bits. replace (Z.of_nat (255 - S t)) with (254 - Z.of_nat t) by lia.
           now destruct pair, (Z.testbit _ (254 - Z.of_nat t)), (Z.testbit _ (254 - Z.of_nat (S t))). }
      apply (three_layers _ _ _ _ v1 v2 v3).
      + unfold has_points. look_back. exact Hpoints.
      + intros i Hi. look_back. auto.
      + exact (Forall_inv (each_lane_holds _ _ Hfirst lane Hlane)).
      + exact (Forall_inv (each_lane_holds _ _ Hsecond lane Hlane)).
      + now apply Honly3.
      + exact (Forall_inv (Hthird lane Hlane)).
  Qed.

  Lemma again_leads t v : (t < 255)%nat -> all_climbed t v -> leads (legs [Again]) v (all_climbed t).
  Proof.
    intros Ht [Hcounter Hlanes]. apply leads_straight.
    { repeat constructor. unfold premise_holds, bits. change (pow2 8) with 256. now rewrite Z.div_small by lia. }
    intros v1 Honly _. split; [now look_back |]. intros lane [Hwords Hmatrix Hpoints]%Hlanes.
    split; [intros j; look_back; auto .. |]. unfold has_points. now look_back.
  Qed.

  Theorem ladders_lead : leads (legs ladders_route) v0 (fun v => forall lane, In lane four ->
    quotient_at v lane = affine_x (X25519.ladder (n lane) (x1 lane))).
  Proof.
    unfold ladders_route. rewrite map_cons, !map_app, map_flat_map. apply (leads_then [_] _ _ _ _ start_leads).
    intros v1 Hstart. eapply leads_then; [apply (leads_loop all_climbed); [exact Hstart |] |].
    { intros t v Ht Hv. rewrite map_app. apply (leads_then _ _ (all_climbed (S t))).
      - apply step_leads; [lia | exact Hv].
      - intros v'. apply again_leads. lia. }
    intros v2 Hv2. eapply leads_then; [apply (step_leads 254); [apply le_n | exact Hv2] |].
    intros v3 [Hcounter Hlanes].
    apply leads_straight; [repeat constructor; cbn [premise_holds]; now rewrite Hcounter |].
    intros v4 _ Hfractions lane Hlane. destruct (Hlanes lane Hlane) as [_ _ (pair & <- & Hpoints & _)].
    change (Z.testbit _ _) with (Z.testbit (n lane) (-1)) in Hpoints. rewrite Z.testbit_neg_r in Hpoints by easy.
    apply (each_lane_holds _ _ Hfractions), Forall_inv in Hlane. cbn [promise_holds fraction map evaluate nth] in Hlane.
    rewrite !Forall2_cons_parts in Hlane. destruct Hlane as (Hx & Hz & _), pair as [[x z] r], Hpoints as [Ha Hb].
    cbn [swap fst snd] in Ha, Hb. change (divide (v4 (numerator lane)) (v4 (denominator lane)) = divide x z).
    rewrite <- (divide_scale 2 x z) by now apply nonzero_residue.
    apply divide_respects; [rewrite Hx | rewrite Hz]; rewrite Ha, Hb; apply equal_congruent; ring.
  Qed.
End Ladders.
