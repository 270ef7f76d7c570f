(** Coordinates that need no division, after Hisil, Wong, Carter and Dawson, "Twisted Edwards Curves
    Revisited", and their formulas, which are right for all points of the curve. All four relations
    respect congruence, so [rewrite] works in them, and each has a lemma for scaling.

    An addition or a doubling is two layers of products. The first gives a [completed] point, and
    the second an [extended] one. *)
From Rung.Math Require Import EdwardsLaw.
From Rung.Math Require Export EdwardsGroup.
From Rung.Machine Require EdwardsContracts.

Local Infix "==" := (congruent P) (at level 70).
Local Notation integer := BinNums.Z.

Definition projective (X Y Z : integer) (q : point) : Prop :=
  on_curve q = true /\ ~ Z == 0 /\ X == fst q * Z /\ Y == snd q * Z.

Definition extended (X Y Z T : integer) (q : point) : Prop := projective X Y Z q /\ T == fst q * snd q * Z.

(** x = E / G and y = H / F *)
Definition completed (E F G H : integer) (q : point) : Prop :=
  on_curve q = true /\ ~ F == 0 /\ ~ G == 0 /\ E == fst q * G /\ H == snd q * F.

(** (Y - X, Y + X, 2 Z, 2 D T). For an affine point, W is 2. *)
Definition cached (M S W K : integer) (q : point) : Prop :=
  on_curve q = true /\ ~ W == 0 /\
  2 * M == (snd q - fst q) * W /\ 2 * S == (snd q + fst q) * W /\ K == D * fst q * snd q * W.

#[export] Instance projective_respects :
  Proper (congruent P ==> congruent P ==> congruent P ==> eq ==> iff) projective.
Proof. intros X X' HX Y Y' HY Z Z' HZ q _ <-. unfold projective. rewrite HX, HY, HZ. reflexivity. Qed.

#[export] Instance extended_respects :
  Proper (congruent P ==> congruent P ==> congruent P ==> congruent P ==> eq ==> iff) extended.
Proof. intros X X' HX Y Y' HY Z Z' HZ T T' HT q _ <-. unfold extended. rewrite HX, HY, HZ, HT. reflexivity. Qed.

#[export] Instance completed_respects :
  Proper (congruent P ==> congruent P ==> congruent P ==> congruent P ==> eq ==> iff) completed.
Proof. intros E E' HE F F' HF G G' HG H H' HH q _ <-. unfold completed. rewrite HE, HF, HG, HH. reflexivity. Qed.

#[export] Instance cached_respects :
  Proper (congruent P ==> congruent P ==> congruent P ==> congruent P ==> eq ==> iff) cached.
Proof. intros M M' HM S S' HS W W' HW K K' HK q _ <-. unfold cached. rewrite HM, HS, HW, HK. reflexivity. Qed.

(** * The same inside the field *)

Section InField.

Local Open Scope field_scope.

Lemma projective_iff X Y Z q : projective X Y Z q <->
  on_curve q = true /\ of_Z Z <> 0 /\ of_Z X = x_of q * Z /\ of_Z Y = y_of q * Z.
Proof using. unfold projective. rewrite !in_field. push. reflexivity. Qed.

Lemma extended_iff X Y Z T q : extended X Y Z T q <->
  on_curve q = true /\ of_Z Z <> 0 /\ of_Z X = x_of q * Z /\ of_Z Y = y_of q * Z /\ of_Z T = x_of q * y_of q * Z.
Proof using. unfold extended, x_of, y_of. rewrite projective_iff, in_field. push. tauto. Qed.

Lemma completed_iff E F G H q : completed E F G H q <->
  on_curve q = true /\ of_Z F <> 0 /\ of_Z G <> 0 /\ of_Z E = x_of q * G /\ of_Z H = y_of q * F.
Proof using. unfold completed. rewrite !in_field. push. reflexivity. Qed.

Lemma halved (a b : Fp) : 2 * a = b <-> a = b / 2.
Proof using. split; [intros <- | intros ->]; field; nonzero. Qed.

Lemma cached_iff M S W K q : cached M S W K q <->
  on_curve q = true /\ of_Z W <> 0 /\ of_Z M = (y_of q - x_of q) * W / 2 /\ of_Z S = (y_of q + x_of q) * W / 2 /\
  of_Z K = D * x_of q * y_of q * W.
Proof using. unfold cached. rewrite !in_field. push. rewrite !halved. reflexivity. Qed.

(** Numerators and denominators of the law, each pair with a nonzero factor. *)
Lemma completed_sum (c : Fp) E F G H q r : on_curve q = true -> on_curve r = true -> c <> 0 ->
  let t := D * x_of q * x_of r * y_of q * y_of r in
  of_Z E = c * (x_of q * y_of r + x_of r * y_of q) -> of_Z F = c * (1 - t) ->
  of_Z G = c * (1 + t) -> of_Z H = c * (y_of q * y_of r + x_of q * x_of r) -> completed E F G H (add q r).
Proof using.
  cbv zeta. intros Hq Hr Hc HE HF HG HH. destruct (complete (equation Hq) (equation Hr)) as [Hplus Hminus].
  apply completed_iff. destruct (add_coordinates Hq Hr) as [-> ->]. rewrite HE, HF, HG, HH. unfold sum_x, sum_y.
  split; [now apply add_on_curve |]. nonzero; now field.
Qed.

End InField.

(** Splits one of the four relations into conditions in the field. *)
Local Ltac conditions :=
  lazymatch goal with
  | |- projective _ _ _ _ => apply projective_iff
  | |- extended _ _ _ _ _ => apply extended_iff
  | |- completed _ _ _ _ _ => apply completed_iff
  | |- cached _ _ _ _ _ => apply cached_iff
  end; push; (split; [solve [auto with curve] |]); repeat lazymatch goal with |- _ /\ _ => split end.

Local Ltac use_values := repeat match goal with Hvalue : of_Z _ = _ |- _ => rewrite ?Hvalue; clear Hvalue end.

Local Ltac calculate := use_values; lazymatch goal with |- _ <> _ => nonzero | |- _ = _ => field; nonzero end.

(** * Between the forms *)

Lemma projective_on_curve X Y Z q : projective X Y Z q -> on_curve q = true.
Proof. intros [Hq _]. exact Hq. Qed.

Lemma extended_projective X Y Z T q : extended X Y Z T q -> projective X Y Z q.
Proof. intros [Hq _]. exact Hq. Qed.

Lemma extended_on_curve X Y Z T q : extended X Y Z T q -> on_curve q = true.
Proof. intros [[Hq _] _]. exact Hq. Qed.

Lemma extended_affine q : on_curve q = true -> extended (fst q) (snd q) 1 (fst q * snd q) q.
Proof. intros Hq. conditions; unfold x_of, y_of; calculate. Qed.

Lemma extended_neutral : extended 0 1 1 0 NEUTRAL.
Proof. exact (extended_affine NEUTRAL neutral_on_curve). Qed.

Lemma extended_of_projective X Y Z q : projective X Y Z q -> extended (X * Z) (Y * Z) (Z * Z) (X * Y) q.
Proof. intros (Hq & HZ & HX & HY)%projective_iff. conditions; calculate. Qed.

Lemma extended_of_completed E F G H q : completed E F G H q -> extended (E * F) (G * H) (F * G) (E * H) q.
Proof. intros (Hq & HF & HG & HE & HH)%completed_iff. conditions; calculate. Qed.

Lemma cached_of_extended X Y Z T q : extended X Y Z T q -> cached (Y - X) (Y + X) (2 * Z) (2 * D * T) q.
Proof. intros (Hq & HZ & HX & HY & HT)%extended_iff. conditions; calculate. Qed.

Lemma D_is_a_fraction : 121666 * D == - 121665.
Proof. apply (congruent_iff prime_P). vm_compute. reflexivity. Qed.

Lemma cached_with_small_constants X Y Z T q : extended X Y Z T q ->
  cached (121666 * (Y - X)) (121666 * (Y + X)) (243332 * Z) (- 243330 * T) q.
Proof.
  intros (Hq & HZ & HX & HY & HT)%extended_iff. conditions; [calculate .. |].
  replace (of_Z (- 243330)) with (243332 * D)%F by (apply same; vm_compute; reflexivity). calculate.
Qed.

Lemma cached_affine q : on_curve q = true -> cached (snd q - fst q) (snd q + fst q) 2 (2 * D * fst q * snd q) q.
Proof. intros Hq. conditions; unfold x_of, y_of; calculate. Qed.

Lemma cached_neutral : cached 1 1 2 0 NEUTRAL.
Proof. exact (cached_affine NEUTRAL neutral_on_curve). Qed.

Lemma completed_of_cached M S W K q : cached M S W K q -> completed (S - M) W W (S + M) q.
Proof. intros (Hq & HW & HM & HS & HK)%cached_iff. conditions; calculate. Qed.

(** * Scaling and negation *)

Lemma projective_scale c X Y Z q : ~ c == 0 -> projective X Y Z q -> projective (c * X) (c * Y) (c * Z) q.
Proof. rewrite in_field. intros Hc (Hq & HZ & HX & HY)%projective_iff. conditions; calculate. Qed.

Lemma extended_scale c X Y Z T q : ~ c == 0 -> extended X Y Z T q -> extended (c * X) (c * Y) (c * Z) (c * T) q.
Proof. rewrite in_field. intros Hc (Hq & HZ & HX & HY & HT)%extended_iff. conditions; calculate. Qed.

Lemma completed_scale c d E F G H q :
  ~ c == 0 -> ~ d == 0 -> completed E F G H q -> completed (c * E) (d * F) (c * G) (d * H) q.
Proof. rewrite !in_field. intros Hc Hd (Hq & HF & HG & HE & HH)%completed_iff. conditions; calculate. Qed.

Lemma cached_scale c M S W K q : ~ c == 0 -> cached M S W K q -> cached (c * M) (c * S) (c * W) (c * K) q.
Proof. rewrite in_field. intros Hc (Hq & HW & HM & HS & HK)%cached_iff. conditions; calculate. Qed.

Lemma projective_negate X Y Z q : projective X Y Z q -> projective (- X) Y Z (negate q).
Proof.
  intros (Hq & HZ & HX & HY)%projective_iff. destruct (negate_coordinates q) as [Hx Hy].
  conditions; rewrite ?Hx, ?Hy; calculate.
Qed.

Lemma extended_negate X Y Z T q : extended X Y Z T q -> extended (- X) Y Z (- T) (negate q).
Proof.
  intros (Hq & HZ & HX & HY & HT)%extended_iff. destruct (negate_coordinates q) as [Hx Hy].
  conditions; rewrite ?Hx, ?Hy; calculate.
Qed.

Lemma cached_negate M S W K q : cached M S W K q -> cached S M W (- K) (negate q).
Proof.
  intros (Hq & HW & HM & HS & HK)%cached_iff. destruct (negate_coordinates q) as [Hx Hy].
  conditions; rewrite ?Hx, ?Hy; calculate.
Qed.

(** * Addition and doubling *)

Theorem completed_add X Y Z T M S W K q r : extended X Y Z T q -> cached M S W K r ->
  completed ((Y + X) * S - (Y - X) * M) (Z * W - T * K) (Z * W + T * K) ((Y + X) * S + (Y - X) * M) (add q r).
Proof.
  intros (Hq & HZ & HX & HY & HT)%extended_iff (Hr & HW & HM & HS & HK)%cached_iff.
  apply (completed_sum (Z * W)%F); [exact Hq | exact Hr | nonzero | ..]; push; calculate.
Qed.

Theorem completed_double X Y Z q : projective X Y Z q ->
  completed (2 * X * Y) (2 * Z^2 + X^2 - Y^2) (Y^2 - X^2) (Y^2 + X^2) (add q q).
Proof.
  intros (Hq & HZ & HX & HY)%projective_iff.
  apply (completed_sum (Z * Z)%F); [exact Hq | exact Hq | nonzero | ..]; push; ring [HX HY (equation Hq) D_inverse].
Qed.

(** With W = 2 this is the mixed addition. *)
Corollary extended_add_cached X Y Z T M S W K q r : extended X Y Z T q -> cached M S W K r ->
  let E := (Y + X) * S - (Y - X) * M in let F := Z * W - T * K in
  let H := (Y + X) * S + (Y - X) * M in let G := Z * W + T * K in
  extended (E * F) (G * H) (F * G) (E * H) (add q r).
Proof. intros Hq Hr. now apply extended_of_completed, completed_add. Qed.

Corollary extended_add X1 Y1 Z1 T1 X2 Y2 Z2 T2 q r : extended X1 Y1 Z1 T1 q -> extended X2 Y2 Z2 T2 r ->
  let E := (Y1 + X1) * (Y2 + X2) - (Y1 - X1) * (Y2 - X2) in let F := Z1 * (2 * Z2) - T1 * (2 * D * T2) in
  let H := (Y1 + X1) * (Y2 + X2) + (Y1 - X1) * (Y2 - X2) in let G := Z1 * (2 * Z2) + T1 * (2 * D * T2) in
  extended (E * F) (G * H) (F * G) (E * H) (add q r).
Proof. intros Hq Hr%cached_of_extended. now apply extended_add_cached. Qed.

Corollary extended_double X Y Z q : projective X Y Z q ->
  let E := 2 * X * Y in let F := 2 * Z^2 + X^2 - Y^2 in let G := Y^2 - X^2 in let H := Y^2 + X^2 in
  extended (E * F) (G * H) (F * G) (E * H) (add q q).
Proof. intros Hq. now apply extended_of_completed, completed_double. Qed.

(** * Back to the point *)

Lemma projective_divide X Y Z q : projective X Y Z q -> (divide X Z, divide Y Z) = q.
Proof.
  destruct q as [x y]. intros ([Hx Hy]%on_curve_range & HZ & HX & HY). cbn [fst snd] in *.
  rewrite (divide_unique X Z x HZ), (divide_unique Y Z y HZ), (Z.mod_small x), (Z.mod_small y);
    rewrite ?(Z.mul_comm Z); easy.
Qed.

Lemma projective_of_quotients X Y Z :
  ~ Z == 0 -> on_curve (divide X Z, divide Y Z) = true -> projective X Y Z (divide X Z, divide Y Z).
Proof.
  intros HZ Hq. split; [exact Hq |]. split; [exact HZ |]. cbn [fst snd].
  split; symmetry; rewrite Z.mul_comm; apply divide_spec, HZ.
Qed.

Import EdwardsContracts.

Theorem projective_holds data q :
  projective (coordinate 0 data) (coordinate 1 data) (coordinate 2 data) q -> holds_point data q.
Proof.
  intros Hq. split; [rewrite <- (vanishes_iff prime_P); apply Hq | exact (projective_divide _ _ _ q Hq)].
Qed.

Lemma holds_projective data q : on_curve q = true -> holds_point data q ->
  projective (coordinate 0 data) (coordinate 1 data) (coordinate 2 data) q.
Proof. intros Hq [HZ <-]. apply projective_of_quotients; [now rewrite (vanishes_iff prime_P) | exact Hq]. Qed.
