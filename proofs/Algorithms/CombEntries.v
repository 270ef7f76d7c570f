(** What the comb's table must hold, and a test of it. With G = BASE / 16, entry j of row r is
    (4096 +- 256 +- 16 +- 1) 2^(16 r) 8 G, with + for each set bit of j, and the comb starts from
    (2^256 - 1) G. Twin: synth/recipes/comb.py. *)
From Rung.Checker Require Import Bits.
From Rung.Math Require Export Quadruples.
From Rung.Algorithms Require Export CombSums.

(** * Multiples of G *)

Definition SIXTEENTH : point :=
  (32411484927544814054023811355952659244567180123162963702899654971123644039786,
   8917017083778915126426175229628177673897901055020554294328445200829813934147).

Lemma sixteenth_on_curve : on_curve SIXTEENTH = true.
Proof. vm_compute. reflexivity. Qed.

Definition multiple (n : Z) : point := times n SIXTEENTH.

Lemma multiple_0 : multiple 0 = NEUTRAL.
Proof. apply times_0. Qed.

Lemma multiple_add m n : add (multiple m) (multiple n) = multiple (m + n).
Proof. symmetry. apply times_add, sixteenth_on_curve. Qed.

Lemma multiple_negate n : negate (multiple n) = multiple (- n).
Proof. symmetry. apply times_opp, sixteenth_on_curve. Qed.

Lemma multiple_of_base k : 0 <= k < 2^256 -> multiple (k * 16) = multiply k BASE.
Proof.
  intros Hk. unfold multiple. rewrite (multiply_times k BASE base_on_curve Hk), (times_mul _ _ _ sixteenth_on_curve).
  apply f_equal, (is_point_sound _ _ _ (quad_times_sound 16 _ _ (quad_of_sound _ sixteenth_on_curve))).
  vm_compute. reflexivity.
Qed.

Definition is_multiple (p : quadruple) (n : Z) : Prop := stands_for p (multiple n).

Lemma first_multiple : is_multiple (quad_of SIXTEENTH) 1.
Proof. unfold is_multiple, multiple. rewrite times_1; auto using quad_of_sound, sixteenth_on_curve. Qed.

Lemma multiple_times c p n : is_multiple p n -> is_multiple (quad_times c p) (Z.pos c * n).
Proof. unfold is_multiple, multiple. rewrite (times_mul _ _ _ sixteenth_on_curve). apply quad_times_sound. Qed.

Lemma multiple_sum p p' m n : is_multiple p m -> is_multiple p' n -> is_multiple (quad_add p p') (m + n).
Proof. unfold is_multiple. rewrite <- multiple_add. apply quad_add_sound. Qed.

Definition quad_sub (p p' : quadruple) : quadruple := let '(x, y, z, t) := p' in quad_add p (- x, y, z, - t).

Lemma multiple_difference p p' m n : is_multiple p m -> is_multiple p' n -> is_multiple (quad_sub p p') (m - n).
Proof.
  destruct p' as [[[x y] z] t]. intros Hp Hp'. apply (multiple_sum _ _ m (- n) Hp).
  unfold is_multiple. rewrite <- multiple_negate. apply extended_negate, Hp'.
Qed.

#[global] Opaque SIXTEENTH multiple.

(** * A row *)

Definition entry_value (j : Z) : Z :=
  4096 + 256 * (2 * bits 2 1 j - 1) + 16 * (2 * bits 1 1 j - 1) + (2 * bits 0 1 j - 1).

Definition both_ways (ps : list quadruple) (tooth : quadruple) : list quadruple :=
  flat_map (fun p => [quad_sub p tooth; quad_add p tooth]) ps.

(** From 2^(16 r) G to the points of row r, and 2^(16 (r + 1)) G. *)
Definition row_from (g : quadruple) : list quadruple * quadruple :=
  let t0 := quad_times 8 g in
  let t1 := quad_times 16 t0 in
  let t2 := quad_times 16 t1 in
  let t3 := quad_times 16 t2 in
  (both_ways (both_ways (both_ways [t3] t2) t1) t0, quad_times 2 t3).

Lemma both_ways_sound ps ns tooth m : is_multiple tooth m -> Forall2 is_multiple ps ns ->
  Forall2 is_multiple (both_ways ps tooth) (flat_map (fun n => [n - m; n + m]) ns).
Proof.
  intros Htooth. induction 1 as [| p n ps ns Hp _ IH]; [constructor |].
  repeat apply Forall2_cons; [apply multiple_difference | apply multiple_sum |]; assumption.
Qed.

Lemma row_from_sound g n : is_multiple g n ->
  Forall2 is_multiple (fst (row_from g)) (map (fun c => 8 * n * c) (map entry_value [0; 1; 2; 3; 4; 5; 6; 7])) /\
  is_multiple (snd (row_from g)) (65536 * n).
Proof.
  intros H0%(multiple_times 8). pose proof (multiple_times 16 _ _ H0) as H1.
  pose proof (multiple_times 16 _ _ H1) as H2. pose proof (multiple_times 16 _ _ H2) as H3.
  cbv beta iota zeta delta [row_from fst snd]. split.
  - refine (eq_ind _ _ (both_ways_sound _ _ _ _ H0 (both_ways_sound _ _ _ _ H1 (both_ways_sound _ _ _ _ H2
      (Forall2_cons _ _ H3 (Forall2_nil _))))) _ _).
    change (map entry_value _) with [3823; 3825; 3855; 3857; 4335; 4337; 4367; 4369]. cbn [map flat_map app].
    repeat (apply (f_equal2 cons); [ring |]). reflexivity.
  - replace (65536 * n) with (2 * (16 * (16 * (16 * (8 * n))))) by ring. apply multiple_times, H3.
Qed.

#[global] Opaque row_from.

(** * The test *)

Definition entry_agrees (p : quadruple) (e : list Z) : bool :=
  match e with [m; s; k] => is_cached p (2 * m) (2 * s) (- 2 * k) | _ => false end.

Definition start_agrees (p : quadruple) (start : list Z) : bool :=
  match start with [x; y; z; t] => (z =? 1) && is_point p (x, y) && is_congruent t (x * y) | _ => false end.

Fixpoint row_agrees (ps : list quadruple) (row : list (list Z)) : bool :=
  match ps with [] => true | p :: ps => entry_agrees p (hd [] row) && row_agrees ps (tl row) end.

Fixpoint table_agrees (g : quadruple) (rows : list (list (list Z))) (start : list Z) : bool :=
  match rows with
  | [] => start_agrees (quad_sub g (quad_of SIXTEENTH)) start
  | row :: rows => let (ps, next) := row_from g in row_agrees ps row && table_agrees next rows start
  end.

Lemma entry_agrees_sound p q e : stands_for p q -> entry_agrees p e = true -> is_entry e q.
Proof.
  intros Hp. destruct e as [| m [| s [| k []]]]; try discriminate.
  intros (Hq & _ & Hm & Hs & Hk)%(is_cached_sound _ _ _ _ _ Hp).
  split; [exact Hq |]. split; [now apply nonzero_residue |].
  split; [| split]; (apply (cancel_factor prime_P 2); [now apply nonzero_residue |]).
  - rewrite Hm. apply equal_congruent. ring.
  - rewrite Hs. apply equal_congruent. ring.
  - replace (2 * - k) with (- 2 * k) by ring. rewrite Hk. apply equal_congruent. ring.
Qed.

Lemma start_agrees_sound p q start : stands_for p q -> start_agrees p start = true -> is_extended start q.
Proof.
  intros Hp. destruct start as [| x [| y [| z [| t []]]]]; try discriminate. cbn [start_agrees is_extended].
  intros [[->%Z.eqb_eq Hq%(is_point_sound _ _ _ Hp)]%andb_true_iff ->%is_congruent_sound]%andb_true_iff.
  apply stands_on_curve in Hp. rewrite Hq in *. exact (extended_affine (x, y) Hp).
Qed.

Lemma row_agrees_sound ps ns : Forall2 is_multiple ps ns -> forall row j, row_agrees ps row = true ->
  (j < length ns)%nat -> is_entry (nth j row []) (multiple (nth j ns 0)).
Proof.
  induction 1 as [| p n ps ns Hp _ IH]; intros row j; cbn [row_agrees length]; [lia |].
  destruct row as [| e row]; [discriminate |]. intros [He Hrow]%andb_true_iff Hj.
  destruct j as [| j]; [exact (entry_agrees_sound _ _ _ Hp He) | apply (IH row j Hrow); lia].
Qed.

Definition row_weight (r : nat) : Z := pow2 (16 * N.of_nat r).

Lemma row_weight_succ r : row_weight (S r) = 65536 * row_weight r.
Proof. unfold row_weight. rewrite Nnat.Nat2N.inj_succ, N.mul_succ_r, pow2_add. apply Z.mul_comm. Qed.

Theorem table_agrees_sound start rows : forall g first, is_multiple g (row_weight first) ->
  table_agrees g rows start = true ->
  is_extended start (multiple (row_weight (first + length rows) - 1)) /\
  forall r j, (r < length rows)%nat -> (j < 8)%nat ->
    is_entry (nth j (nth r rows []) []) (multiple (8 * row_weight (first + r) * entry_value (Z.of_nat j))).
Proof.
  induction rows as [| row rows IH]; intros g first Hg; cbn [table_agrees length].
  - rewrite Nat.add_0_r. intros Hstart. split; [| lia].
    exact (start_agrees_sound _ _ _ (multiple_difference _ _ _ _ Hg first_multiple) Hstart).
  - destruct (row_from_sound _ _ Hg) as [Hps Hnext]. rewrite <- row_weight_succ in Hnext.
    destruct (row_from g) as [ps next]. intros [Hrow [Hstart Hlater]%(IH _ _ Hnext)]%andb_true_iff.
    rewrite Nat.add_succ_r. split; [exact Hstart |]. intros [| r] j Hr Hj.
    + rewrite Nat.add_0_r. generalize (row_agrees_sound _ _ Hps row j Hrow Hj).
      do 8 (destruct j as [| j]; [exact (fun Hentry => Hentry) |]). lia.
    + rewrite Nat.add_succ_r. apply Hlater; lia.
Qed.
