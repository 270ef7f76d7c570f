(** The formulas of the double-scalar multiplication, on lists of four integers, and what they do to
    the points that these stand for. The multiples of BASE are computed by the same formulas. *)
From Coq Require Import Lia.
From Rung.Algorithms Require Export Formula.
From Rung.Math Require Export Extended.

Definition is_extended (xs : list Z) (q : point) : Prop :=
  match xs with [x; y; z; t] => extended x y z t q | _ => False end.

(** (Y - X, Y + X, D T, Z) *)
Definition is_entry (xs : list Z) (q : point) : Prop :=
  match xs with [minus; plus; dt; z] => cached minus plus (2 * z) (2 * dt) q | _ => False end.

Definition computes (fs : list formula) (xs ys : list Z) : Prop := Forall2 (congruent P) ys (map (evaluate xs) fs).

(** * The formulas, in the letters of RFC 8032, 5.1.4 *)

Definition scaled (n : Z) : formula -> formula := Times (Num n).
Definition cross_products (e f g h : formula) : list formula := [Times e f; Times g h; Times f g; Times e h].

Definition unchanged_four : list formula := [Var 0; Var 1; Var 2; Var 3].

Definition doubling : list formula :=
  let h := Plus (Power (Var 0) 2) (Power (Var 1) 2) in
  let g := Minus (Power (Var 0) 2) (Power (Var 1) 2) in
  cross_products (Minus h (Power (Plus (Var 0) (Var 1)) 2)) (Plus (scaled 2 (Power (Var 2) 2)) g) g h.

(** Of an extended point, then an entry. *)
Definition addition : list formula :=
  let a := Times (Minus (Var 1) (Var 0)) (Var 4) in
  let b := Times (Plus (Var 1) (Var 0)) (Var 5) in
  let c := Times (Var 3) (scaled 2 (Var 6)) in
  let d := Times (Var 2) (scaled 2 (Var 7)) in
  cross_products (Minus b a) (Minus d c) (Plus d c) (Plus b a).

(** D is -243330 / 243332. *)
Definition entry_of (fs : list formula) : list formula :=
  let f i := nth i fs (Num 0) in
  [scaled 243332 (Minus (f 1) (f 0)); scaled 243332 (Plus (f 1) (f 0));
   scaled (-243330) (f 3); scaled 243332 (f 2)]%nat.

Definition negated_entry (fs : list formula) : list formula :=
  let f i := nth i fs (Num 0) in [f 1; f 0; scaled (-1) (f 2); f 3]%nat.

(** Of (x, y). *)
Definition negated_affine : list formula := let x := scaled (-1) (Var 0) in [x; Var 1; Num 1; Times x (Var 1)].

Definition neutral_point : list formula := map Num [0; 1; 1; 0].
Definition neutral_entry : list formula := map Num [1; 1; 0; 1].

(** * What they do *)

Lemma four_congruent ys a b c d : Forall2 (congruent P) ys [a; b; c; d] ->
  exists a' b' c' d', ys = [a'; b'; c'; d'] /\
    congruent P a' a /\ congruent P b' b /\ congruent P c' c /\ congruent P d' d.
Proof.
  intros Hall. do 4 (inversion_clear Hall as [| ? ? ? ? ? Hrest]; rename Hrest into Hall).
  inversion_clear Hall. eauto 9.
Qed.

Local Ltac four xs := destruct xs as [| ? [| ? [| ? [| ? [|]]]]]; try contradiction.

Lemma is_extended_congruent ys xs q : Forall2 (congruent P) ys xs -> is_extended xs q -> is_extended ys q.
Proof.
  intros Hall Hq. four xs. apply four_congruent in Hall as (a & b & c & d & -> & Ha & Hb & Hc & Hd).
  unfold is_extended. rewrite Ha, Hb, Hc, Hd. exact Hq.
Qed.

Lemma is_entry_congruent ys xs q : Forall2 (congruent P) ys xs -> is_entry xs q -> is_entry ys q.
Proof.
  intros Hall Hq. four xs. apply four_congruent in Hall as (a & b & c & d & -> & Ha & Hb & Hc & Hd).
  unfold is_entry. rewrite Ha, Hb, Hc, Hd. exact Hq.
Qed.

Lemma same_four (R : Z -> Z -> Z -> Z -> point -> Prop) a b c d a' b' c' d' q :
  R a b c d q -> a = a' -> b = b' -> c = c' -> d = d' -> R a' b' c' d' q.
Proof. now intros Hq <- <- <- <-. Qed.

Local Ltac spell_out := cbv beta iota zeta delta [is_extended is_entry map evaluate nth app scaled cross_products
  unchanged_four doubling addition entry_of negated_entry negated_affine neutral_point neutral_entry].

Lemma doubling_sound xs q : is_extended xs q -> is_extended (map (evaluate xs) doubling) (add q q).
Proof.
  intros Hq. four xs. apply extended_projective, completed_double, (completed_scale (-1) 1) in Hq;
    [| now apply nonzero_residue ..].
  spell_out. apply (same_four _ _ _ _ _ _ _ _ _ _ (extended_of_completed _ _ _ _ _ Hq)); ring.
Qed.

Lemma addition_sound xs ys q r : is_extended xs q -> is_entry ys r ->
  is_extended (map (evaluate (xs ++ ys)) addition) (add q r).
Proof. intros Hq Hr. four xs. four ys. spell_out. exact (extended_add_cached _ _ _ _ _ _ _ _ _ _ Hq Hr). Qed.

Lemma entry_of_sound xs fs q : is_extended (map (evaluate xs) fs) q -> is_entry (map (evaluate xs) (entry_of fs)) q.
Proof.
  intros Hq. four fs. apply cached_with_small_constants, (cached_scale 2) in Hq; [| now apply nonzero_residue].
  cbv [entry_of nth map scaled is_entry]. cbn [evaluate]. apply (same_four _ _ _ _ _ _ _ _ _ _ Hq); ring.
Qed.

Lemma negated_entry_sound xs fs q :
  is_entry (map (evaluate xs) fs) q -> is_entry (map (evaluate xs) (negated_entry fs)) (negate q).
Proof.
  intros Hq. four fs. apply cached_negate in Hq.
  cbv [negated_entry nth map scaled is_entry]. cbn [evaluate]. apply (same_four _ _ _ _ _ _ _ _ _ _ Hq); ring.
Qed.

Lemma negated_affine_sound q : on_curve q = true ->
  is_extended (map (evaluate [fst q; snd q]) negated_affine) (negate q).
Proof. intros Hq%extended_affine%extended_negate. spell_out. apply (same_four _ _ _ _ _ _ _ _ _ _ Hq); ring. Qed.

(** * The entries of BASE to 8 BASE *)

Definition residues (fs : list formula) (xs : list Z) : list Z := map (fun f => evaluate xs f mod P) fs.

Lemma residues_congruent fs xs : computes fs xs (residues fs xs).
Proof. induction fs as [| f fs IH]; constructor; [now apply residue_congruent | exact IH]. Qed.

Definition entry_residues : list Z -> list Z := residues (entry_of unchanged_four).
Definition extended_base : list Z := [fst BASE; snd BASE; 1; fst BASE * snd BASE].

(** The entries of a point, and of what it becomes as [step] is added again and again. *)
Fixpoint entries_from (n : nat) (step xs : list Z) : list (list Z) :=
  match n with O => [] | S n => entry_residues xs :: entries_from n step (residues addition (xs ++ step)) end.

Definition base_entries : list (list Z) :=
  Eval vm_compute in entries_from 8 (entry_residues extended_base) extended_base.

Lemma entry_residues_sound xs q : is_extended xs q -> is_entry (entry_residues xs) q.
Proof.
  intros Hq. apply (is_entry_congruent _ _ _ (residues_congruent _ _)), entry_of_sound. four xs. exact Hq.
Qed.

Lemma entries_from_sound step q : on_curve q = true -> is_entry step q -> forall n j m xs, (j < n)%nat ->
  is_extended xs (times m q) -> is_entry (nth j (entries_from n step xs) []) (times (m + Z.of_nat j) q).
Proof.
  intros Hq Hstep. induction n as [| n IH]; intros j m xs Hj Hxs; [clear - Hj; lia |]. destruct j as [| j].
  - change (Z.of_nat 0) with 0. rewrite Z.add_0_r. exact (entry_residues_sound _ _ Hxs).
  - replace (m + Z.of_nat (S j)) with (m + 1 + Z.of_nat j) by (clear; lia). apply IH; [clear - Hj; lia |].
    rewrite (times_succ m q Hq).
    exact (is_extended_congruent _ _ _ (residues_congruent _ _) (addition_sound _ _ _ _ Hxs Hstep)).
Qed.

Lemma base_entries_computed : base_entries = entries_from 8 (entry_residues extended_base) extended_base.
Proof. vm_compute. reflexivity. Qed.

Theorem base_entries_sound j : (j < 8)%nat -> is_entry (nth j base_entries []) (times (Z.of_nat (S j)) BASE).
Proof.
  intros Hj. assert (Hbase : is_extended extended_base BASE) by exact (extended_affine BASE base_on_curve).
  rewrite base_entries_computed, Nat2Z.inj_succ, <- Z.add_1_l.
  apply (entries_from_sound _ BASE base_on_curve (entry_residues_sound _ _ Hbase) 8 j 1 _ Hj).
  rewrite (times_1 BASE base_on_curve). exact Hbase.
Qed.
