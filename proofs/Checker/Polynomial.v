(** Sparse polynomials over the integers, and the soundness of their arithmetic.

    Terms are kept sorted, newest atom first, so that equal polynomials are equal lists.
    Soundness does not rely on that order. *)
From Rung.Algorithms Require Export Formula Congruence.
From Rung.Checker Require Export Bits.

Definition atom := positive.
Definition monomial := list (atom * positive).  (* with exponents *)
Definition polynomial := list (monomial * Z).

Fixpoint monomial_compare (m n : monomial) : comparison :=
  match m, n with
  | [], [] => Eq
  | [], _ => Lt
  | _, [] => Gt
  | (a, i) :: m, (b, j) :: n =>
      match Pos.compare a b with
      | Eq => match Pos.compare i j with Eq => monomial_compare m n | c => c end
      | c => c
      end
  end.

Fixpoint monomial_mul (m : monomial) : monomial -> monomial :=
  match m with
  | [] => fun n => n
  | (a, i) :: m' => fix merge n :=
      match n with
      | [] => m
      | (b, j) :: n' =>
          match Pos.compare a b with
          | Gt => (a, i) :: monomial_mul m' n
          | Lt => (b, j) :: merge n'
          | Eq => (a, (i + j)%positive) :: monomial_mul m' n'
          end
      end
  end.

Definition add_term (m : monomial) (c : Z) (p : polynomial) : polynomial :=
  match c with 0 => p | _ => (m, c) :: p end.

Definition constant (c : Z) : polynomial := add_term [] c [].
Definition variable (a : atom) : polynomial := [([(a, 1%positive)], 1)].

Fixpoint poly_add (p : polynomial) : polynomial -> polynomial :=
  match p with
  | [] => fun q => q
  | (m, c) :: p' => fix merge q :=
      match q with
      | [] => p
      | (n, d) :: q' =>
          match monomial_compare m n with
          | Gt => (m, c) :: poly_add p' q
          | Lt => (n, d) :: merge q'
          | Eq => add_term m (c + d) (poly_add p' q')
          end
      end
  end.

Definition map_coefficients (f : Z -> Z) (p : polynomial) : polynomial :=
  fold_right (fun '(m, c) => add_term m (f c)) [] p.

Definition poly_scale (c : Z) : polynomial -> polynomial := map_coefficients (Integers.mul c).
Definition poly_sub (p q : polynomial) : polynomial := poly_add p (map_coefficients Z.opp q).

Definition term_mul (m : monomial) (c : Z) : polynomial -> polynomial :=
  map (fun '(n, d) => (monomial_mul m n, Integers.mul c d)).

Definition poly_mul (p q : polynomial) : polynomial :=
  fold_right (fun '(m, c) => poly_add (term_mul m c q)) [] p.

Fixpoint poly_power (p : polynomial) (n : positive) : polynomial :=
  match n with
  | xH => p
  | xO n => let h := poly_power p n in poly_mul h h
  | xI n => let h := poly_power p n in poly_mul p (poly_mul h h)
  end.

Fixpoint poly_eqb (p q : polynomial) : bool :=
  match p, q with
  | [], [] => true
  | (m, c) :: p, (n, d) :: q =>
      match monomial_compare m n with Eq => if c =? d then poly_eqb p q else false | _ => false end
  | _, _ => false
  end.

Definition atoms (p : polynomial) : list atom := flat_map (fun t => map fst (fst t)) p.

(** Replaces, all at once, the atoms that have a rule. *)
Section Substitute.
  Variable rule : atom -> option polynomial.

  Definition rewrites (t : monomial * Z) : bool :=
    existsb (fun f => if rule (fst f) then true else false) (fst t).

  Definition substitute_term (m : monomial) (c : Z) : polynomial :=
    fold_right
      (fun '(a, i) p =>
         match rule a with Some q => poly_mul p (poly_power q i) | None => term_mul [(a, i)] 1 p end)
      (constant c) m.

  Definition substitute (p : polynomial) : polynomial :=
    let (changed, kept) := partition rewrites p in
    fold_right (fun '(m, c) => poly_add (substitute_term m c)) kept changed.
End Substitute.

Fixpoint of_formula (xs : list polynomial) (f : formula) : polynomial :=
  match f with
  | Var i => nth i xs []
  | Num z => constant z
  | Plus a b => poly_add (of_formula xs a) (of_formula xs b)
  | Minus a b => poly_sub (of_formula xs a) (of_formula xs b)
  | Times a b => poly_mul (of_formula xs a) (of_formula xs b)
  | Power a n => poly_power (of_formula xs a) n
  end.

Lemma monomial_compare_eq m : forall n, monomial_compare m n = Eq -> m = n.
Proof.
  induction m as [| [a i] m IH]; intros [| [b j] n]; cbn; try congruence.
  destruct (Pos.compare_spec a b), (Pos.compare_spec i j); try discriminate.
  intros Hrest%IH. congruence.
Qed.

Lemma poly_eqb_eq p : forall q, poly_eqb p q = true -> p = q.
Proof.
  induction p as [| [m c] p IH]; intros [| [n d] q]; cbn; try congruence.
  destruct (monomial_compare m n) eqn:Hmn, (Z.eqb_spec c d); try discriminate.
  apply monomial_compare_eq in Hmn. intros Hrest%IH. congruence.
Qed.

(** * Congruences *)

Lemma congruent_0 a b : congruent 0 a b -> a = b.
Proof. intros [k Hk]. lia. Qed.

(** * Values *)

Section Value.
  Variable env : atom -> Z.

  Fixpoint monomial_value (m : monomial) : Z :=
    match m with [] => 1 | (a, i) :: m => env a ^ Z.pos i * monomial_value m end.

  Fixpoint poly_value (p : polynomial) : Z :=
    match p with [] => 0 | (m, c) :: p => c * monomial_value m + poly_value p end.

  Lemma monomial_mul_value m : forall n,
    monomial_value (monomial_mul m n) = monomial_value m * monomial_value n.
  Proof.
    induction m as [| [a i] m IHm]; intros n; [cbn [monomial_mul monomial_value]; ring |].
    induction n as [| [b j] n IHn]; cbn [monomial_mul] in *; [cbn [monomial_value]; ring |].
    destruct (Pos.compare_spec a b) as [-> | |]; cbn [monomial_value] in *;
      rewrite ?IHm, ?IHn, ?Pos2Z.inj_add, ?Z.pow_add_r by lia; cbn [monomial_value]; ring.
  Qed.

  Lemma add_term_value m c p : poly_value (add_term m c p) = c * monomial_value m + poly_value p.
  Proof. now destruct c. Qed.

  Lemma constant_value c : poly_value (constant c) = c.
  Proof. unfold constant. rewrite add_term_value. cbn [monomial_value poly_value]. ring. Qed.

  Lemma variable_value a : poly_value (variable a) = env a.
  Proof. cbn [variable poly_value monomial_value]. ring. Qed.

  Lemma poly_add_value p : forall q, poly_value (poly_add p q) = poly_value p + poly_value q.
  Proof.
    induction p as [| [m c] p IHp]; intros q; [reflexivity |].
    induction q as [| [n d] q IHq]; cbn [poly_add] in *; [cbn [poly_value]; ring |].
    destruct (monomial_compare m n) eqn:Hmn; [apply monomial_compare_eq in Hmn as -> | |];
      rewrite ?add_term_value; cbn [poly_value] in *; rewrite ?IHp, ?IHq; cbn [poly_value]; ring.
  Qed.

  Lemma map_coefficients_cons f m c p :
    poly_value (map_coefficients f ((m, c) :: p)) =
    f c * monomial_value m + poly_value (map_coefficients f p).
  Proof. apply add_term_value. Qed.

  Lemma map_coefficients_linear f k p :
    (forall c, f c = k * c) -> poly_value (map_coefficients f p) = k * poly_value p.
  Proof.
    intros Hf. induction p as [| [m c] p IH]; [cbn; ring |].
    rewrite map_coefficients_cons, IH, Hf. cbn [poly_value]. ring.
  Qed.

  Lemma poly_scale_value c p : poly_value (poly_scale c p) = c * poly_value p.
  Proof. apply map_coefficients_linear, Integers.mul_eq. Qed.

  Lemma poly_sub_value p q : poly_value (poly_sub p q) = poly_value p - poly_value q.
  Proof. unfold poly_sub. rewrite poly_add_value, (map_coefficients_linear _ (-1)); lia. Qed.

  Lemma term_mul_value m c p : poly_value (term_mul m c p) = c * monomial_value m * poly_value p.
  Proof.
    unfold term_mul. induction p as [| [n d] p IH]; cbn [map poly_value];
      rewrite ?IH, ?monomial_mul_value, ?Integers.mul_eq; ring.
  Qed.

  Lemma poly_mul_value p q : poly_value (poly_mul p q) = poly_value p * poly_value q.
  Proof.
    unfold poly_mul. induction p as [| [m c] p IH]; cbn [fold_right poly_value];
      rewrite ?poly_add_value, ?term_mul_value, ?IH; ring.
  Qed.

  Lemma poly_power_value p n : poly_value (poly_power p n) = poly_value p ^ Z.pos n.
  Proof.
    induction n as [n IH | n IH |]; cbn [poly_power]; rewrite ?poly_mul_value, ?IH.
    - rewrite Pos2Z.inj_xI, Z.pow_add_r, Z.pow_twice_r by lia. ring.
    - now rewrite Pos2Z.inj_xO, Z.pow_twice_r.
    - ring.
  Qed.

  Lemma of_formula_value xs f : poly_value (of_formula xs f) = evaluate (map poly_value xs) f.
  Proof.
    induction f; cbn [of_formula evaluate];
      rewrite ?constant_value, ?poly_sub_value, ?poly_add_value, ?poly_mul_value, ?poly_power_value;
      try congruence.
    symmetry. apply (map_nth poly_value xs []).
  Qed.

  Lemma partition_value f p :
    poly_value p = poly_value (fst (partition f p)) + poly_value (snd (partition f p)).
  Proof.
    induction p as [| [m c] p IH]; [reflexivity |]. cbn [partition].
    destruct (partition f p), (f (m, c)); cbn [fst snd poly_value] in *; lia.
  Qed.

  Definition sound_rules (modulus : Z) (rule : atom -> option polynomial) : Prop :=
    forall a p, rule a = Some p -> congruent modulus (poly_value p) (env a).

  Lemma substitute_term_value modulus rule m c : sound_rules modulus rule ->
    congruent modulus (poly_value (substitute_term rule m c)) (c * monomial_value m).
  Proof.
    intros Hrules. unfold substitute_term.
    induction m as [| [a i] m IH]; cbn [fold_right monomial_value].
    - now rewrite constant_value, Z.mul_1_r.
    - rewrite (Z.mul_comm (_ ^ _)), Z.mul_assoc. destruct (rule a) eqn:Hrule.
      + rewrite poly_mul_value, poly_power_value. now rewrite IH, (Hrules _ _ Hrule).
      + rewrite term_mul_value. cbn [monomial_value]. rewrite Z.mul_1_l, Z.mul_1_r, Z.mul_comm.
        now rewrite IH.
  Qed.

  Lemma substitute_value modulus rule p : sound_rules modulus rule ->
    congruent modulus (poly_value (substitute rule p)) (poly_value p).
  Proof.
    intros Hrules. unfold substitute. rewrite (partition_value (rewrites rule) p).
    destruct partition as [changed kept]. cbn [fst snd].
    induction changed as [| [m c] changed IH]; cbn [fold_right poly_value]; [reflexivity |].
    rewrite poly_add_value, <- Z.add_assoc. now rewrite IH, substitute_term_value.
  Qed.
End Value.

#[global] Hint Rewrite add_term_value constant_value variable_value poly_sub_value poly_add_value
  poly_scale_value poly_mul_value : polynomial.

Lemma poly_value_ext env env' p :
  (forall a, In a (atoms p) -> env a = env' a) -> poly_value env p = poly_value env' p.
Proof.
  induction p as [| [m c] p IH]; intros Hsame; [reflexivity |].
  cbn [atoms flat_map poly_value fst] in *. rewrite IH by auto with datatypes. do 2 f_equal.
  clear IH. induction m as [| [a i] m IH]; [reflexivity |].
  cbn [monomial_value]. rewrite Hsame, IH; cbn in *; auto.
Qed.
