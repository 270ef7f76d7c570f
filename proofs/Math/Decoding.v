(** [decode_point] finds the point with the given y and sign whenever the curve has one, and so
    undoes [encode_point]. The last theorem gives its answer with one power and no division, as the
    kernels compute it. *)
From Coq Require Import Lia.
From Rung.Algorithms Require Import Digits.
From Rung.Math Require Import EdwardsLaw SquareRoots.
From Rung.Math Require Export EdwardsGroup.

(** * Signs *)

Definition with_sign (sign x : Z) : Z := if x mod 2 =? sign then x else - x mod P.

Lemma opposite_parity x : 0 < x < P -> - x mod P = P - x /\ (P - x) mod 2 = 1 - x mod 2.
Proof.
  intros Hx. split; [symmetry; apply Z.mod_unique with (-1); lia |].
  clear Hx. unfold P. Z.div_mod_to_equations. lia.
Qed.

Lemma with_sign_spec sign x : 0 <= sign < 2 -> 0 <= x < P ->
  with_sign sign (- x mod P) = with_sign sign x /\ (with_sign sign x = 0 \/ with_sign sign x mod 2 = sign).
Proof.
  intros Hsign Hx. destruct (Z.eq_dec x 0) as [-> | Hnonzero].
  { split; [reflexivity | left]. unfold with_sign. now destruct (_ =? _). }
  destruct (opposite_parity x) as [Hopposite Hparity]; [lia |].
  destruct (opposite_parity (P - x)) as [Hback _]; [clear - Hx Hnonzero; lia |].
  unfold with_sign. rewrite Hopposite, Hback, Hparity. clear Hopposite Hback.
  destruct (Z.eqb_spec (x mod 2) sign) as [Hbit | Hbit]; rewrite ?Hparity; clear Hparity.
  all: revert Hbit; generalize (x mod 2), (Z.mod_pos_bound x 2 eq_refl); intros b Hb Hbit.
  all: destruct (Z.eqb_spec (1 - b) sign); lia.
Qed.

(** * Decoding *)

Definition y_in (data : bytes) : Z := decode data mod 2^255 mod P.
Definition sign_in (data : bytes) : Z := decode data / 2^255.

Lemma sign_range data : 0 <= decode data < 2^256 -> 0 <= sign_in data < 2.
Proof. unfold sign_in. Z.div_mod_to_equations. lia. Qed.

Lemma decode_cases data : let y := y_in data in
  (exists x, on_curve (x, y) = true /\ decode_point data = Some (with_sign (sign_in data) x, y)) \/
  (forall x, on_curve (x, y) <> true) /\ decode_point data = None.
Proof.
  intros y. pose (s := divide (y^2 - 1) (D * y^2 + 1)).
  replace (decode_point data)
    with (if candidate s ^ 2 mod P =? s then Some (with_sign (sign_in data) (candidate s), y) else None)
    by (unfold decode_point, candidate, with_sign, sign_in, s, y, y_in; reflexivity).
  assert (Hy : 0 <= y < P) by apply residue_range. assert (Hs : 0 <= s < P) by apply divide_range. clearbody y.
  assert (Hsquare : of_Z s = ((y^2 - 1) / (D * y^2 + 1))%F).
  { unfold s. rewrite of_Z_divide; push; [reflexivity | apply D_square_plus_one]. }
  clearbody s. destruct (square_test (candidate s) s Hs) as [Hroot | Hnone]; [left | right].
  - exists (candidate s). split; [| reflexivity]. rewrite Hsquare in Hroot.
    exact (proj2 (on_curve_by_square _ y (candidate_range s) Hy) Hroot).
  - split; [| reflexivity]. intros x Hq. apply Hnone, (candidate_is_a_root s x Hs). rewrite Hsquare.
    exact (proj1 (on_curve_by_square x y (proj1 (on_curve_range _ Hq)) Hy) Hq).
Qed.

#[global] Strategy 100 [decode_point].
#[global] Arguments decode_point : simpl never.

Theorem decode_none data : decode_point data = None <-> forall x, on_curve (x, y_in data) <> true.
Proof.
  destruct (decode_cases data) as [(x & Hq & ->) | [Hnone ->]]; split; try discriminate; auto.
  intros Hnone. destruct (Hnone x Hq).
Qed.

Lemma decode_some data q : decode_point data = Some q ->
  exists x, on_curve (x, y_in data) = true /\ q = (with_sign (sign_in data) x, y_in data).
Proof.
  destruct (decode_cases data) as [(x & Hq & ->) | [_ ->]]; [| discriminate].
  intros Hsome. exists x. split; [exact Hq | congruence].
Qed.

Theorem decode_on_curve data q : decode_point data = Some q -> on_curve q = true.
Proof.
  intros (x & Hq & ->)%decode_some. unfold with_sign. destruct (_ =? _); [exact Hq | exact (negate_on_curve _ Hq)].
Qed.

Lemma decode_root data x : 0 <= decode data < 2^256 -> on_curve (x, y_in data) = true ->
  decode_point data = Some (with_sign (sign_in data) x, y_in data).
Proof.
  intros Hsign%sign_range Hq. destruct (decode_cases data) as [(x' & Hr & ->) | [Hnone _]]; [| destruct (Hnone x Hq)].
  destruct (same_y x x' _ Hq Hr) as [-> | ->]; [reflexivity |].
  now destruct (with_sign_spec _ x Hsign (proj1 (on_curve_range _ Hq))) as [-> _].
Qed.

Theorem decode_exactly data q : 0 <= decode data < 2^256 ->
  decode_point data = Some q <-> on_curve q = true /\ snd q = y_in data /\ (fst q = 0 \/ fst q mod 2 = sign_in data).
Proof.
  intros Hdata. split.
  - intros Hsome. split; [exact (decode_on_curve data q Hsome) |]. apply decode_some in Hsome as (x & Hq & ->).
    split; [reflexivity |]. exact (proj2 (with_sign_spec _ x (sign_range data Hdata) (proj1 (on_curve_range _ Hq)))).
  - destruct q as [x y]. cbn [fst snd]. intros (Hq & -> & Hsign). rewrite (decode_root data x Hdata Hq).
    do 2 f_equal. unfold with_sign. destruct Hsign as [-> | ->]; [now destruct (_ =? _) | now rewrite Z.eqb_refl].
Qed.

(** * Encoding *)

Lemma encoding_value q : on_curve q = true -> let n := decode (encode_point q) in
  0 <= n < 2^256 /\ n mod 2^255 = snd q /\ n / 2^255 = fst q mod 2.
Proof.
  intros [_ Hy]%on_curve_range. destruct q as [x y]. unfold encode_point, P in *. cbn [fst snd] in *.
  rewrite decode_encode. change (256 ^ Z.of_nat 32) with (2^256).
  generalize (x mod 2), (Z.mod_pos_bound x 2 eq_refl). intros b Hb. rewrite (Z.mod_small (y + _)) by lia.
  cbv zeta. Z.div_mod_to_equations. lia.
Qed.

Theorem decode_encode_point q : on_curve q = true -> decode_point (encode_point q) = Some q.
Proof.
  intros Hq. destruct (encoding_value q Hq) as (Hrange & Hy & Hsign). apply (decode_exactly _ q Hrange).
  unfold y_in, sign_in. rewrite Hy, Hsign, (Z.mod_small (snd q)) by apply (on_curve_range q Hq). auto.
Qed.

Theorem encode_point_injective q r :
  on_curve q = true -> on_curve r = true -> encode_point q = encode_point r -> q = r.
Proof. intros Hq%decode_encode_point Hr%decode_encode_point Hsame. congruence. Qed.

(** * Without division *)

Lemma residue_is a b : 0 <= b < P -> of_Z a = of_Z b -> a mod P = b.
Proof. intros Hb Hab%in_field%(congruent_iff prime_P). now rewrite Hab, Z.mod_small. Qed.

(** With x^2 = u / v and z = u v, the square of u t is c u / v. *)
Theorem decode_by_character data : 0 <= decode data < 2^256 ->
  let y := decode data mod 2^255 mod P in let u := y^2 - 1 in let z := u * (D * y^2 + 1) in
  let t := z ^ ((P - 5) / 8) in let c := (z * t^2) mod P in
  let signed x := Some (if x mod 2 =? decode data / 2^255 then x else - x mod P, y) in
  (c = 0 \/ c = 1) /\ decode_point data = signed ((u * t) mod P) \/
  c = P - 1 /\ decode_point data = signed ((u * t * I) mod P) \/
  (c = I \/ c = P - I) /\ decode_point data = None.
Proof.
  intros Hdata y u z t c signed. pose proof (character z t (of_Z_pow z ((P - 5) / 8))) as Hcases.
  pose proof (D_square_plus_one y) as Hv. set (v := (D * y^2 + 1)%F) in *.
  assert (Hy : 0 <= y < P) by apply residue_range.
  assert (Hcurve : forall x, 0 <= x < P -> on_curve (x, y) = true <-> (x^2 = u / v)%F).
  { intros x Hx. unfold u. clearbody y. push. exact (on_curve_by_square x y Hx Hy). }
  assert (Hroot : forall x : Z, ((v * x)^2 = z)%F -> of_Z z = (u * v)%F -> decode_point data = signed (x mod P)).
  { intros x Hx Hz. apply (decode_root data _ Hdata), (Hcurve _ (residue_range x)). rewrite of_Z_residue.
    transitivity ((v * x)^2 / (v * v))%F; [| rewrite Hx, Hz]; field; known. }
  assert (Hz : of_Z z = (u * v)%F) by (unfold z, v; clearbody u y; now push).
  assert (Hc : forall b, (0 <=? b) && (b <? P) = true -> (z * t^2 = b)%F -> c = b).
  { intros b [Hlow%Z.leb_le Hhigh%Z.ltb_lt]%andb_true_iff Hb. apply residue_is; [now split |].
    rewrite of_Z_mul, (of_Z_pow t 2). exact Hb. }
  assert (Hsquare : ((v * of_Z (u * t))^2 = z * (z * t^2))%F) by (rewrite (of_Z_mul u t), Hz; ring).
  clearbody c t z u v. destruct Hcases as [Hcase | [Hcase | [Hcase | [Hcase Hnone]]]].
  - left. split; [left; apply Hc; [reflexivity |] | apply Hroot, Hz; rewrite Hsquare]; ring [Hcase].
  - left. split; [right; now apply Hc | apply Hroot, Hz; rewrite Hsquare; ring [Hcase]].
  - right. left. split; [apply Hc; [reflexivity | rewrite Hcase; now apply same] | apply Hroot, Hz].
    transitivity ((v * of_Z (u * t))^2 * I^2)%F; [rewrite (of_Z_mul _ I) | rewrite Hsquare, Hcase, I_squared]; ring.
  - right. right. split.
    + destruct Hcase as [Hcase | Hcase]; [left | right]; (apply Hc; [reflexivity | rewrite Hcase; now apply same]).
    + apply decode_none. intros x Hq. apply (Hnone (v * x)%F). rewrite Hz.
      apply (Hcurve x (proj1 (on_curve_range _ Hq))) in Hq. transitivity (v * v * x^2)%F; [ring | rewrite Hq].
      field. known.
Qed.
