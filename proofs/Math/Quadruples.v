(** Arithmetic on the curve that [vm_compute] can afford, for checking tables: a point is a quadruple
    (X, Y, Z, T), nothing divides, and a product is shortened by folding its top down. *)
From Coq Require Import Lia.
From Rung.Math Require Export Extended.

Local Infix "==" := (congruent P) (at level 70).

(** * The field *)

Definition LOW_BITS : Z := Eval vm_compute in Z.ones 255.

Definition fold_top (a : Z) : Z := Z.land a LOW_BITS + 19 * Z.shiftr a 255.

(** Congruent to a b, and little above 2^255, but not always the least residue. *)
Definition product (a b : Z) : Z := fold_top (fold_top (a * b)).

Definition is_congruent (a b : Z) : bool := let c := fold_top (a - b) in (c =? 0) || (c mod P =? 0).

Lemma fold_top_congruent a : fold_top a == a.
Proof.
  unfold fold_top. change LOW_BITS with (Z.ones 255). rewrite Z.land_ones, Z.shiftr_div_pow2, Z.mod_eq by easy.
  exists (- (a / 2^255)). unfold P. ring.
Qed.

Lemma product_congruent a b : product a b == a * b.
Proof. unfold product. etransitivity; apply fold_top_congruent. Qed.

Lemma is_congruent_sound a b : is_congruent a b = true -> a == b.
Proof.
  intros Htest. apply difference_vanishes. rewrite <- (fold_top_congruent (a - b)).
  apply orb_true_iff in Htest as [Hzero%Z.eqb_eq | Hzero%Z.eqb_eq]; [now rewrite Hzero |].
  apply (vanishes_iff prime_P), Hzero.
Qed.

#[global] Opaque product is_congruent.

(** * The curve *)

Definition quadruple : Type := Z * Z * Z * Z.

Definition stands_for (p : quadruple) (q : point) : Prop := let '(x, y, z, t) := p in extended x y z t q.

Definition quad_of (q : point) : quadruple := (fst q, snd q, 1, product (fst q) (snd q)).

Definition quad_complete (e f g h : Z) : quadruple := (product e f, product g h, product f g, product e h).

Definition quad_add (p p' : quadruple) : quadruple :=
  let '((x, y, z, t), (x', y', z', t')) := (p, p') in
  let a := product (y - x) (121666 * (y' - x')) in
  let b := product (y + x) (121666 * (y' + x')) in
  let c := product t (- 243330 * t') in
  let d := product z (243332 * z') in
  quad_complete (b - a) (d - c) (d + c) (b + a).

Definition quad_double (p : quadruple) : quadruple :=
  let '(x, y, z, _) := p in
  let a := product x x in
  let b := product y y in
  quad_complete (product (2 * x) y) (2 * product z z + a - b) (b - a) (b + a).

Fixpoint quad_times (n : positive) (p : quadruple) : quadruple :=
  match n with
  | 1 => p
  | half~0 => quad_double (quad_times half p)
  | half~1 => quad_add (quad_double (quad_times half p)) p
  end%positive.

Lemma quad_of_sound q : on_curve q = true -> stands_for (quad_of q) q.
Proof. unfold stands_for, quad_of. rewrite product_congruent. apply extended_affine. Qed.

Lemma stands_on_curve p q : stands_for p q -> on_curve q = true.
Proof. destruct p as [[[x y] z] t]. apply extended_on_curve. Qed.

Lemma quad_complete_sound e f g h q : completed e f g h q -> stands_for (quad_complete e f g h) q.
Proof. unfold stands_for, quad_complete. rewrite !product_congruent. apply extended_of_completed. Qed.

Lemma quad_add_sound p p' q q' : stands_for p q -> stands_for p' q' -> stands_for (quad_add p p') (add q q').
Proof.
  destruct p as [[[x y] z] t], p' as [[[x' y'] z'] t']. intros Hq Hq'%cached_with_small_constants.
  unfold quad_add. apply quad_complete_sound. rewrite !product_congruent. now apply completed_add.
Qed.

Lemma quad_double_sound p q : stands_for p q -> stands_for (quad_double p) (add q q).
Proof.
  destruct p as [[[x y] z] t]. intros [Hq _]. unfold quad_double. apply quad_complete_sound.
  rewrite !product_congruent, <- !Z.pow_2_r. now apply completed_double.
Qed.

Lemma quad_times_sound n p q : stands_for p q -> stands_for (quad_times n p) (times (Z.pos n) q).
Proof.
  intros Hp. pose proof (stands_on_curve p q Hp) as Hq. induction n as [n IH | n IH |]; cbn [quad_times].
  - rewrite Pos2Z.inj_xI, times_succ, times_double by exact Hq. apply quad_add_sound, Hp. apply quad_double_sound, IH.
  - rewrite Pos2Z.inj_xO, times_double by exact Hq. apply quad_double_sound, IH.
  - now rewrite times_1.
Qed.

(** * Tests *)

(** Are these the affine coordinates of p, modulo P? *)
Definition has_coordinates (p : quadruple) (u v : Z) : bool :=
  let '(x, y, z, _) := p in is_congruent x (product u z) && is_congruent y (product v z).

Definition is_point (p : quadruple) (q : point) : bool :=
  (0 <=? fst q) && (fst q <? P) && (0 <=? snd q) && (snd q <? P) && has_coordinates p (fst q) (snd q).

(** Are these its y - x, y + x and 2 D x y? *)
Definition is_cached (p : quadruple) (m s k : Z) : bool :=
  let '(x, y, z, t) := p in
  is_congruent (product m z) (y - x) && is_congruent (product s z) (y + x) &&
  is_congruent (121666 * product k z) (- 243330 * t).

Lemma has_coordinates_sound p q u v : stands_for p q -> has_coordinates p u v = true -> u == fst q /\ v == snd q.
Proof.
  destruct p as [[[x y] z] t]. intros [(_ & Hz & Hx & Hy) _].
  intros [Hu%is_congruent_sound Hv%is_congruent_sound]%andb_true_iff. rewrite product_congruent in Hu, Hv.
  split; apply (cancel_factor prime_P z _ _ Hz); rewrite !(Z.mul_comm z); [now rewrite <- Hu | now rewrite <- Hv].
Qed.

Theorem is_point_sound p q r : stands_for p q -> is_point p r = true -> q = r.
Proof.
  intros Hp. unfold is_point. rewrite !andb_true_iff, !Z.leb_le, !Z.ltb_lt. intros [Hrange Htest].
  destruct (has_coordinates_sound p q _ _ Hp Htest) as [Hx Hy], (on_curve_range q (stands_on_curve p q Hp)).
  symmetry. apply injective_projections; apply reduced_equal; tauto.
Qed.

Theorem is_cached_sound p q m s k : stands_for p q -> is_cached p m s k = true -> cached m s 2 k q.
Proof.
  destruct p as [[[x y] z] t]. intros [(Hq & Hz & Hx & Hy) Ht]. unfold is_cached. rewrite !andb_true_iff.
  intros [[Hm%is_congruent_sound Hs%is_congruent_sound] Hk%is_congruent_sound].
  rewrite product_congruent in Hm, Hs, Hk.
  refine (proj2 (cached_respects _ _ _ _ _ _ 2 2 (reflexivity 2) _ _ _ q q eq_refl) (cached_affine q Hq)).
  all: apply (cancel_factor prime_P z _ _ Hz); rewrite !(Z.mul_comm z).
  - rewrite Hm, Hx, Hy. apply equal_congruent. ring.
  - rewrite Hs, Hx, Hy. apply equal_congruent. ring.
  - apply (cancel_factor prime_P 121666); [now apply nonzero_residue |].
    change (- 243330) with (2 * - 121665) in Hk. rewrite Hk, Ht, <- D_is_a_fraction. apply equal_congruent. ring.
Qed.
