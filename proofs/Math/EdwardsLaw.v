(** The addition law of edwards25519, inside the field: its denominators never vanish, because D is
    not a square, and it is closed and associative.

    The curve's equation is kept as a rule that lowers x^2 y^2. The rules of several points and
    D / D = 1 have coprime left sides, so with them [ring] decides any identity on the curve. *)
From Rung.Math Require Export Field Divide.
From Rung.Math Require Twist.

Local Open Scope field_scope.

(** As [assumption] on each conjunct, but by syntax: it takes seconds to find that two elements are
    not convertible. *)
Ltac known :=
  repeat lazymatch goal with |- _ /\ _ => split end;
  match goal with H : ?fact |- ?goal => constr_eq fact goal; exact H end.

(** * Constants *)

Definition over_D : Fp := 29203323570479832313932222820853031755424015489030106335172286495629888845891.

Lemma D_inverse : D * over_D = 1.
Proof. apply same. vm_compute. reflexivity. Qed.

Lemma I_squared : I^2 = - (1).
Proof. exact Twist.i_squared. Qed.

(** Twice D is a square, and 2 is none. *)
Lemma D_is_no_square (a b : Fp) : a^2 = D * b^2 -> b = 0.
Proof.
  intros Hab. destruct (equal_spec b 0) as [Hb | Hb]; [exact Hb | exfalso].
  assert (Hroot : exists s, s^2 = 2 * D).
  { exists 2408411702730472162503078585159338994375486564770957780436951903305685886781.
    apply same. vm_compute. reflexivity. }
  destruct Hroot as [s Hs]. assert (HD : of_Z D <> 0) by (apply different; vm_compute; reflexivity).
  apply (Twist.two_is_no_square (s * a / (D * b))). field [Hs Hab]. nonzero.
Qed.

Lemma equal_squares_iff (x y : Fp) : x^2 = y^2 <-> x = y \/ x = - y.
Proof. split; [apply equal_squares | intros [-> | ->]; ring]. Qed.

Lemma proportional (c a b a' b' : Fp) : c <> 0 -> a - b = c * (a' - b') -> a = b <-> a' = b'.
Proof.
  intros Hc Hab. split; intros Hequal; rewrite Hequal in Hab; apply zero_difference.
  - apply (cancel c _ _ Hc). rewrite <- Hab. ring.
  - rewrite Hab. ring.
Qed.

Lemma nonzero_quotient (a b : Fp) : a <> 0 -> b <> 0 -> a / b <> 0.
Proof. intros Ha Hb Hzero. apply Ha. transitivity (a / b * b); [now field | rewrite Hzero; ring]. Qed.

Lemma D_plus_one : D + 1 <> 0.
Proof. apply different. vm_compute. reflexivity. Qed.

Lemma D_square_plus_one (y : Fp) : D * y^2 + 1 <> 0.
Proof.
  intros Hzero. assert (Hy : y = 0).
  { apply (D_is_no_square I). rewrite I_squared. transitivity (0 - 1); [| rewrite <- Hzero]; ring. }
  replace (_ + 1) with (of_Z 1) in Hzero by ring [Hy]. revert Hzero. now apply different.
Qed.

(** * The law *)

Notation satisfies x y := (x^2 * y^2 = over_D * (y^2 - x^2 - 1))%F.

Lemma satisfies_iff (x y : Fp) : satisfies x y <-> y^2 - x^2 - 1 - D * x^2 * y^2 = 0.
Proof.
  split; [intros Hxy; ring [Hxy D_inverse] |]. intros ->%zero_difference. ring [D_inverse].
Qed.

Section Sum.

Context {x1 y1 x2 y2 : Fp} (H1 : satisfies x1 y1) (H2 : satisfies x2 y2).

Let t := D * x1 * x2 * y1 * y2.

(** The argument of Bernstein and Lange: otherwise D would be a square. *)
Theorem complete : 1 + t <> 0 /\ 1 - t <> 0.
Proof using H1 H2.
  enough (Hproduct : (1 + t) * (1 - t) <> 0) by (split; contradict Hproduct; rewrite Hproduct; ring).
  intros Hzero. assert (Hroot : forall i, i^2 = - (1) -> x1 * y1 * (i * x2 + y2) = 0).
  { intros i Hi. apply (D_is_no_square (i * x1 + t * y1)), zero_difference.
    transitivity ((1 + t) * (1 - t) * (1 - y1^2)); [unfold t; ring [Hi H1 H2 D_inverse] | rewrite Hzero; ring]. }
  assert (Ht : t = 0).
  { apply (cancel 2); [nonzero |].
    transitivity (D * x2 * (x1 * y1 * (I * x2 + y2) + x1 * y1 * (- I * x2 + y2))); [unfold t; ring |].
    rewrite (Hroot I I_squared), (Hroot (- I)) by ring [I_squared]. ring. }
  rewrite Ht in Hzero. revert Hzero. now apply different.
Qed.

Theorem closed : satisfies ((x1 * y2 + x2 * y1) / (1 + t)) ((y1 * y2 + x1 * x2) / (1 - t)).
Proof using H1 H2. destruct complete as [Hplus Hminus]. unfold t in *. field [H1 H2 D_inverse]. known. Qed.

End Sum.

Definition sum_x (x1 y1 x2 y2 : Fp) : Fp := (x1 * y2 + x2 * y1) / (1 + D * x1 * x2 * y1 * y2).
Definition sum_y (x1 y1 x2 y2 : Fp) : Fp := (y1 * y2 + x1 * x2) / (1 - D * x1 * x2 * y1 * y2).

Lemma equal_fractions {a b a' b' c c' : Fp} : b <> 0 -> b' <> 0 -> c <> 0 -> c' <> 0 ->
  (a * c) * (b' * c') = (a' * c') * (b * c) -> a / b = a' / b'.
Proof.
  intros Hb Hb' Hc Hc' Hcross. transitivity ((a * c) * (b' * c') / (b * c * b' * c')); [| rewrite Hcross]; now field.
Qed.

(** (1 + 2) + 3 = (2 + 3) + 1 *)
Theorem associative {x1 y1 x2 y2 x3 y3} : satisfies x1 y1 -> satisfies x2 y2 -> satisfies x3 y3 ->
  sum_x (sum_x x1 y1 x2 y2) (sum_y x1 y1 x2 y2) x3 y3 = sum_x (sum_x x2 y2 x3 y3) (sum_y x2 y2 x3 y3) x1 y1 /\
  sum_y (sum_x x1 y1 x2 y2) (sum_y x1 y1 x2 y2) x3 y3 = sum_y (sum_x x2 y2 x3 y3) (sum_y x2 y2 x3 y3) x1 y1.
Proof.
  intros H1 H2 H3. destruct (complete H1 H2) as [Hplus12 Hminus12], (complete H2 H3) as [Hplus23 Hminus23].
  destruct (complete (closed H1 H2) H3) as [Hplus Hminus], (complete (closed H2 H3) H1) as [Hplus' Hminus'].
  pose proof (nonzero_product _ _ Hplus12 Hminus12) as H12. pose proof (nonzero_product _ _ Hplus23 Hminus23) as H23.
  split; [apply (equal_fractions Hplus Hplus' H12 H23) | apply (equal_fractions Hminus Hminus' H12 H23)].
  all: unfold sum_x, sum_y; field [H1 H2 H3 D_inverse]; known.
Qed.

(** * The specification's points *)

Definition x_of (q : point) : Fp := fst q.
Definition y_of (q : point) : Fp := snd q.

Lemma in_field a b : congruent P a b <-> of_Z a = of_Z b.
Proof. symmetry. apply of_Z_equal. Qed.

Lemma of_Z_residue a : of_Z (a mod P) = a.
Proof. apply of_Z_mod. Qed.

(** Moves [of_Z] down to the variables and constants. *)
Ltac push := repeat first
  [rewrite of_Z_add | rewrite of_Z_sub | rewrite of_Z_mul | rewrite of_Z_pow | rewrite of_Z_opp | rewrite of_Z_residue].

Lemma of_Z_divide a b : of_Z b <> 0 -> of_Z (divide a b) = a / b.
Proof.
  intros Hb. apply (cancel b _ _ Hb). transitivity a; [| now field].
  rewrite <- of_Z_mul. apply in_field, divide_spec. now rewrite in_field.
Qed.

Lemma on_curve_iff q :
  on_curve q = true <-> 0 <= fst q < P /\ 0 <= snd q < P /\ satisfies (x_of q) (y_of q).
Proof.
  destruct q as [x y]. unfold on_curve, x_of, y_of. cbn [fst snd].
  rewrite satisfies_iff, !andb_true_iff, !Z.leb_le, !Z.ltb_lt, Z.eqb_eq, <- (vanishes_iff prime_P), in_field.
  push. tauto.
Qed.

Lemma equation {q} : on_curve q = true -> satisfies (x_of q) (y_of q).
Proof. apply on_curve_iff. Qed.

Lemma same_point q r : on_curve q = true -> on_curve r = true -> x_of q = x_of r -> y_of q = y_of r -> q = r.
Proof.
  intros (Hxq & Hyq & _)%on_curve_iff (Hxr & Hyr & _)%on_curve_iff Hx%in_field Hy%in_field.
  apply injective_projections; now apply reduced_equal.
Qed.

Lemma add_coordinates {q r} : on_curve q = true -> on_curve r = true ->
  x_of (add q r) = sum_x (x_of q) (y_of q) (x_of r) (y_of r) /\
  y_of (add q r) = sum_y (x_of q) (y_of q) (x_of r) (y_of r).
Proof.
  intros Hq Hr. destruct (complete (equation Hq) (equation Hr)) as [Hplus Hminus].
  destruct q as [x1 y1], r as [x2 y2]. unfold add, x_of, y_of in *. cbn [fst snd] in *.
  split; rewrite of_Z_divide; push; (reflexivity || assumption).
Qed.

Lemma negate_coordinates q : x_of (negate q) = - x_of q /\ y_of (negate q) = y_of q.
Proof. destruct q as [x y]. unfold negate, x_of, y_of. cbn [fst snd]. now push. Qed.

(** The y of a double depends on y alone. *)
Lemma double_y {q} : on_curve q = true ->
  let y := y_of q in let w := 1 + 2 * D * y^2 - D * y^4 in w <> 0 /\ y_of (add q q) = (D * y^4 + 2 * y^2 - 1) / w.
Proof.
  intros Hq y w. destruct (complete (equation Hq) (equation Hq)) as [_ Hminus], (add_coordinates Hq Hq) as [_ ->].
  assert (Hw : w <> 0).
  { pose proof (nonzero_product _ _ Hminus (D_square_plus_one y)) as Hproduct. contradict Hproduct.
    rewrite <- Hproduct. unfold w, y. ring [(equation Hq) D_inverse]. }
  split; [exact Hw |]. apply (equal_fractions Hminus Hw D_plus_one D_plus_one).
  unfold w, y. ring [(equation Hq) D_inverse].
Qed.
