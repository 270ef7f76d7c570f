(** Interval arithmetic, and the range of a polynomial from the bounds of its atoms. *)
From Rung.Checker Require Export Context.

Definition interval_add (i j : interval) : interval := (fst i + fst j, snd i + snd j).
Definition interval_sub (i j : interval) : interval := (fst i - snd j, snd i - fst j).
Definition intersect (i j : interval) : interval := (Z.max (fst i) (fst j), Z.min (snd i) (snd j)).
Definition hull (i j : interval) : interval := (Z.min (fst i) (fst j), Z.max (snd i) (snd j)).
Definition included (i j : interval) : bool := (fst j <=? fst i) && (snd i <=? snd j).

Definition interval_scale (c : Z) (i : interval) : interval :=
  let low := Integers.mul c (fst i) in
  let high := Integers.mul c (snd i) in
  if c <? 0 then (high, low) else (low, high).

Definition interval_mul (i j : interval) : interval :=
  if (0 <=? fst i) && (0 <=? fst j) then (Integers.mul (fst i) (fst j), Integers.mul (snd i) (snd j))
  else hull (interval_scale (fst i) j) (interval_scale (snd i) j).

Definition unsigned_range (n : N) : interval := (0, pow2 n - 1).
Definition signed_range (n : N) : interval := (- pow2 (n - 1), pow2 (n - 1) - 1).

(** Only squares are expected. *)
Fixpoint monomial_range (known : PositiveMap.t atom_fact) (m : monomial) : option interval :=
  match m with
  | [] => Some (1, 1)
  | (a, n) :: m =>
      let? f := PositiveMap.find a known in
      let? rest := monomial_range known m in
      match n with
      | 1 => Some (interval_mul rest (bounds f))
      | 2 => Some (interval_mul rest (interval_mul (bounds f) (bounds f)))
      | _ => None
      end%positive
  end.

Fixpoint poly_range (known : PositiveMap.t atom_fact) (p : polynomial) : option interval :=
  match p with
  | [] => Some (0, 0)
  | (m, c) :: p =>
      let? i := monomial_range known m in
      let? rest := poly_range known p in
      Some (interval_add (interval_scale c i) rest)
  end.

Ltac intervals := unfold within in *; cbn [fst snd interval_add interval_sub intersect hull unsigned_range] in *.

Lemma within_add i j x y : within i x -> within j y -> within (interval_add i j) (x + y).
Proof. intervals. lia. Qed.

Lemma within_sub i j x y : within i x -> within j y -> within (interval_sub i j) (x - y).
Proof. intervals. lia. Qed.

Lemma within_intersect i j x : within i x -> within j x -> within (intersect i j) x.
Proof. intervals. lia. Qed.

Lemma within_included i j x : included i j = true -> within i x -> within j x.
Proof. unfold included. rewrite andb_true_iff, !Z.leb_le. intervals. lia. Qed.

Lemma within_scale c i x : within i x -> within (interval_scale c i) (c * x).
Proof. unfold interval_scale. rewrite !Integers.mul_eq. destruct (Z.ltb_spec c 0); intervals; nia. Qed.

Lemma within_mul i j x y : within i x -> within j y -> within (interval_mul i j) (x * y).
Proof.
  intros Hx Hy. unfold interval_mul. rewrite !Integers.mul_eq. destruct (_ && _) eqn:Hsigns.
  - rewrite andb_true_iff, !Z.leb_le in Hsigns. intervals. split; apply Z.mul_le_mono_nonneg; lia.
  - pose proof (within_scale (fst i) j y Hy) as Hlow. pose proof (within_scale (snd i) j y Hy) as Hhigh.
    assert (Hbetween : fst i * y <= x * y <= snd i * y \/ snd i * y <= x * y <= fst i * y).
    { clear - Hx. intervals. destruct (Z.le_ge_cases 0 y); [left | right]; nia. }
    intervals. lia.
Qed.

Lemma within_unsigned o n x : within (unsigned_range n) (bits o n x).
Proof. pose proof (bits_range o n x). intervals. lia. Qed.

Lemma within_signed n x : within (signed_range n) (signed n x).
Proof.
  unfold signed, signed_range. pose proof (bits_range 0 n x). pose proof (pow2_pos (n - 1)).
  assert (Hhalf : pow2 n = 2 * pow2 (n - 1) \/ pow2 n = 1).
  { destruct (N.eq_dec n 0) as [-> |]; [now right | left; apply (pow2_split 1); lia]. }
  destruct (Z.ltb_spec (2 * bits 0 n x) (pow2 n)); intervals; lia.
Qed.

Section Soundness.
  Variables (env : atom -> Z) (known : PositiveMap.t atom_fact).
  Hypothesis Hknown : all_entries (true_fact env) known.

  Lemma monomial_range_sound m : forall i, monomial_range known m = Some i -> within i (monomial_value env m).
  Proof.
    induction m as [| [a n] m IH]; intros i; cbn [monomial_range monomial_value].
    - intros [= <-]. intervals. lia.
    - destruct PositiveMap.find as [f |] eqn:Hf, monomial_range as [rest |]; try easy.
      apply Hknown in Hf as [Hf _]. rewrite Z.mul_comm.
      destruct n as [| [] |]; try easy; intros [= <-]; rewrite ?Z.pow_2_r, ?Z.pow_1_r; auto using within_mul.
  Qed.

  Lemma poly_range_sound p : forall i, poly_range known p = Some i -> within i (poly_value env p).
  Proof.
    induction p as [| [m c] p IH]; intros i; cbn [poly_range poly_value].
    - intros [= <-]. intervals. lia.
    - destruct monomial_range eqn:Hm, poly_range; try easy. intros [= <-].
      auto using within_add, within_scale, monomial_range_sound.
  Qed.
End Soundness.
