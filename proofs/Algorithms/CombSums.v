(** The formulas with which fixed-base multiplication adds points, and that they follow the group law.
    A point is [X; Y; Z; T]. An entry of the table is [(y - x) / 2; (y + x) / 2; - D x y]. *)
From Rung.Math Require Export Extended.
From Rung.Routes Require Import Shorthand.

Local Infix "==" := (congruent P) (at level 70).

Definition is_extended (p : list Z) (q : point) : Prop :=
  match p with [x; y; z; t] => extended x y z t q | _ => False end.

Definition is_entry (e : list Z) (q : point) : Prop :=
  match e with [minus; plus; product] => cached minus plus 1 (- product) q | _ => False end.

(** * Formulas *)

Definition sum_from (a b c d : formula) : list formula :=
  let '(e, f, g, h) := (Minus a b, Plus c d, Minus c d, Plus a b) in [Times e f; Times g h; Times g f; Times e h].

Definition y_minus_x (first : nat) := Minus (Var (1 + first)) (Var first).
Definition y_plus_x (first : nat) := Plus (Var (1 + first)) (Var first).

(** Of a point and then an entry. *)
Definition entry_sum : list formula :=
  sum_from (Times (y_minus_x 0) (Var 4)) (Times (y_plus_x 0) (Var 5)) (Times (Var 3) (Var 6)) (Var 2).

(** Of the points that start at variables 0 and [other]. *)
Definition point_sum (other : nat) : list formula :=
  let term factor a b := Times a (Times (Num factor) b) in
  sum_from (term 121666 (y_minus_x 0) (y_minus_x other)) (term 121666 (y_plus_x 0) (y_plus_x other))
    (term 243330 (Var 3) (Var (3 + other))) (term 243332 (Var 2) (Var (2 + other))).

Definition signed_entry (positive : bool) : list formula :=
  if positive then [Var 0; Var 1; Var 2] else [Var 1; Var 0; Minus (Num 0) (Var 2)].

(** * Their laws *)

Definition results_of (formulas : list formula) (givens results : list Z) : Prop :=
  Forall2 (congruent P) results (map (evaluate givens) formulas).

Lemma is_extended_parts p q : is_extended p q -> exists x y z t, p = [x; y; z; t] /\ extended x y z t q.
Proof. destruct p as [| x [| y [| z [| t []]]]]; try contradiction. eauto 6. Qed.

Lemma is_entry_parts e q : is_entry e q -> exists m s k, e = [m; s; k] /\ cached m s 1 (- k) q.
Proof. destruct e as [| m [| s [| k []]]]; try contradiction. eauto 6. Qed.

(** [sum_from] gives the usual sum, times -1. *)
Lemma sum_law x y z t m s w k q r a b c d givens sum : extended x y z t q -> cached m s w k r ->
  evaluate givens a = (y - x) * m -> evaluate givens b = (y + x) * s ->
  evaluate givens c = - (t * k) -> evaluate givens d = z * w ->
  results_of (sum_from a b c d) givens sum -> is_extended sum (add q r).
Proof.
  intros Hq Hr Ha Hb Hc Hd. unfold results_of. cbn [sum_from map evaluate]. rewrite Ha, Hb, Hc, Hd. intros Hsum.
  destruct sum as [| x' [| y' [| z' [| t' rest]]]]; rewrite ?Forall2_cons_parts in Hsum;
    try (exfalso; decompose [and] Hsum; match goal with Hshort : Forall2 _ [] _ |- _ => inversion Hshort end).
  destruct Hsum as (Hx & Hy & Hz & Ht & Hrest). inversion Hrest. cbn [is_extended].
  assert (Hunit : ~ -1 == 0) by now apply nonzero_residue.
  refine (proj2 (extended_respects _ _ _ _ _ _ _ _ _ _ _ _ _ _ eq_refl)
    (extended_scale (-1) _ _ _ _ _ Hunit (extended_add_cached _ _ _ _ _ _ _ _ _ _ Hq Hr))).
  all: etransitivity; [eassumption | apply equal_congruent; ring].
Qed.

Lemma entry_sum_law p e q r sum :
  is_extended p q -> is_entry e r -> results_of entry_sum (p ++ e) sum -> is_extended sum (add q r).
Proof.
  intros (x & y & z & t & -> & Hq)%is_extended_parts (m & s & k & -> & Hr)%is_entry_parts.
  apply (sum_law _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ Hq Hr); cbn [evaluate y_minus_x y_plus_x Nat.add nth app]; ring.
Qed.

Lemma point_sum_law p p' q r sum :
  is_extended p q -> is_extended p' r -> results_of (point_sum 4) (p ++ p') sum -> is_extended sum (add q r).
Proof.
  intros (x & y & z & t & -> & Hq)%is_extended_parts (x' & y' & z' & t' & -> & Hr)%is_extended_parts.
  apply (sum_law _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ Hq (cached_with_small_constants _ _ _ _ _ Hr));
    cbn [evaluate y_minus_x y_plus_x Nat.add nth app]; ring.
Qed.

Lemma point_double_law p q sum : is_extended p q -> results_of (point_sum 0) p sum -> is_extended sum (add q q).
Proof.
  intros Hq Hsum. apply (point_sum_law p p _ _ _ Hq Hq). apply is_extended_parts in Hq as (x & y & z & t & -> & _).
  exact Hsum.
Qed.

Lemma signed_entry_law positive e q m s k :
  is_entry e q -> results_of (signed_entry positive) e [m; s; k] ->
  is_entry [m; s; k] (if positive then q else negate q).
Proof.
  intros (m0 & s0 & k0 & -> & Hq)%is_entry_parts. unfold results_of.
  destruct positive; cbn [signed_entry map evaluate nth is_entry]; rewrite !Forall2_cons_parts;
    intros (-> & -> & Hk & _); rewrite <- Z.sub_0_l, Hk, !Z.sub_0_l; [| apply cached_negate]; exact Hq.
Qed.
