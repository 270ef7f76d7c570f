(** Integers whose bits are Boolean functions of the bits of atoms.

    A function is a decision tree that tests bits in a fixed order and makes no needless test, so
    equal functions are equal trees. Soundness does not rely on that. *)
From Rung.Checker Require Export Verdict.

Inductive bit_function := Always (b : bool) | Test (a : atom) (i : N) (if_clear if_set : bit_function).

Definition never := Always false.

Definition test_order (a : atom) (i : N) (b : atom) (j : N) : comparison :=
  match Pos.compare a b with Eq => N.compare i j | unequal => unequal end.

Fixpoint same_function (f g : bit_function) : bool :=
  match f, g with
  | Always x, Always y => Bool.eqb x y
  | Test a i f0 f1, Test b j g0 g1 =>
      match test_order a i b j with Eq => if same_function f0 g0 then same_function f1 g1 else false | _ => false end
  | _, _ => false
  end.

Definition test (a : atom) (i : N) (f0 f1 : bit_function) := if same_function f0 f1 then f0 else Test a i f0 f1.

Fixpoint gate (op : bool -> bool -> bool) (f : bit_function) : bit_function -> bit_function :=
  fix with_f g :=
    match f, g with
    | Always x, Always y => Always (op x y)
    | Always _, Test b j g0 g1 => test b j (with_f g0) (with_f g1)
    | Test a i f0 f1, Always _ => test a i (gate op f0 g) (gate op f1 g)
    | Test a i f0 f1, Test b j g0 g1 =>
        match test_order a i b j with
        | Eq => test a i (gate op f0 g0) (gate op f1 g1)
        | Lt => test a i (gate op f0 g) (gate op f1 g)
        | Gt => test b j (with_f g0) (with_f g1)
        end
    end.

Lemma test_order_eq a i b j : test_order a i b j = Eq -> a = b /\ i = j.
Proof. unfold test_order. now destruct (Pos.compare_spec a b), (N.compare_spec i j). Qed.

Lemma same_function_eq f : forall g, same_function f g = true -> f = g.
Proof.
  induction f as [x | a i f0 IH0 f1 IH1]; intros [y | b j g0 g1]; cbn [same_function]; try easy.
  - now intros ->%eqb_prop.
  - destruct test_order eqn:Horder; try easy. apply test_order_eq in Horder as [-> ->].
    destruct (same_function f0 g0) eqn:Hclear; [| easy]. intros ->%IH1. now rewrite (IH0 _ Hclear).
Qed.

(** * Rows of them, lowest bit first, with zeros above the last *)

Definition row := list bit_function.

Fixpoint tabulate (f : N -> bit_function) (from : N) (count : nat) : row :=
  match count with O => [] | S count => f from :: tabulate f (N.succ from) count end.

Definition atom_bits (a : atom) (o n : N) : row := tabulate (fun i => Test a i never (Always true)) o (N.to_nat n).
Definition literal_bits (z : Z) (n : N) : row := tabulate (fun i => Always (bit_of z i)) 0 (N.to_nat n).

(** [n] bits of [low], with [high] above them. *)
Fixpoint glue (n : nat) (low high : row) : row :=
  match n with O => high | S n => hd never low :: glue n (tl low) high end.

Fixpoint gates (op : bool -> bool -> bool) (v w : row) : row :=
  match v with [] => map (gate op never) w | f :: v => gate op f (hd never w) :: gates op v (tl w) end.

(** No bit can be set in both. *)
Fixpoint disjoint (v w : row) : bool :=
  match v, w with
  | f :: v, g :: w => if same_function (gate andb f g) never then disjoint v w else false
  | _, _ => true
  end.

Section Meaning.
  Variable env : atom -> Z.

  Fixpoint truth (f : bit_function) : bool :=
    match f with Always b => b | Test a i f0 f1 => if bit_of (env a) i then truth f1 else truth f0 end.

  Lemma test_truth a i f0 f1 : truth (test a i f0 f1) = if bit_of (env a) i then truth f1 else truth f0.
  Proof.
    unfold test. destruct same_function eqn:Hsame; [| reflexivity].
    apply same_function_eq in Hsame as ->. now destruct bit_of.
  Qed.

  Lemma gate_truth op f : forall g, truth (gate op f g) = op (truth f) (truth g).
  Proof.
    induction f as [x | a i f0 IHf0 f1 IHf1]; induction g as [y | b j g0 IHg0 g1 IHg1]; cbn [gate truth] in *.
    - reflexivity.
    - rewrite test_truth, IHg0, IHg1. now destruct bit_of.
    - rewrite test_truth, IHf0, IHf1. now destruct bit_of.
    - destruct (test_order a i b j) eqn:Horder; rewrite test_truth.
      + apply test_order_eq in Horder as [-> ->]. rewrite IHf0, IHf1. now destruct bit_of.
      + rewrite IHf0, IHf1. now destruct (bit_of (env a) i).
      + rewrite IHg0, IHg1. now destruct (bit_of (env b) j).
  Qed.

  Fixpoint row_value (w : row) : Z := match w with [] => 0 | f :: w => 2 * row_value w + Z.b2z (truth f) end.

  Lemma bit_of_row w i :
    bit_of (row_value w) i = if (i <? 1)%N then truth (hd never w) else bit_of (row_value (tl w)) (i - 1).
  Proof.
    destruct w as [| f w]; cbn [row_value hd tl]; [compare_bits |]. unfold bit_of. destruct (N.ltb_spec i 1).
    - replace i with 0%N by lia. apply Z.testbit_0_r.
    - replace (Z.of_N i) with (Z.succ (Z.of_N (i - 1))) by lia. apply Z.testbit_succ_r. lia.
  Qed.

  Lemma tabulate_value f z count : (forall i, truth (f i) = bit_of z i) ->
    forall o, row_value (tabulate f o count) = bits o (N.of_nat count) z.
  Proof.
    intros Hf. induction count as [| count IH]; intros o; cbn [tabulate]; [cbn [row_value]; bitwise |].
    apply bit_ext. intros i. rewrite bit_of_row. cbn [hd tl]. rewrite IH, Hf. compare_bits.
  Qed.

  Lemma atom_bits_value a o n : row_value (atom_bits a o n) = bits o n (env a).
  Proof.
    unfold atom_bits. rewrite (tabulate_value _ (env a)), Nnat.N2Nat.id; [reflexivity |].
    intros i. cbn [truth never]. now destruct bit_of.
  Qed.

  Lemma literal_bits_value z n : row_value (literal_bits z n) = bits 0 n z.
  Proof. unfold literal_bits. now rewrite (tabulate_value _ z), Nnat.N2Nat.id. Qed.

  Lemma glue_value n high : forall low,
    row_value (glue n low high) = join (N.of_nat n) (row_value low) (row_value high).
  Proof.
    induction n as [| n IH]; intros low; cbn [glue]; [bitwise |].
    apply bit_ext. intros i. rewrite bit_of_row, bit_of_join, (bit_of_row low). cbn [hd tl]. rewrite IH. compare_bits.
  Qed.

  Lemma skipn_value n : forall w, row_value (skipn n w) = row_value w / pow2 (N.of_nat n).
  Proof.
    induction n as [| n IH]; intros w; [cbn [skipn]; bitwise |].
    replace (skipn (S n) w) with (skipn n (tl w)) by now destruct w, n.
    apply bit_ext. intros i. rewrite IH, !bit_of_div, (bit_of_row w). compare_bits.
  Qed.

  Lemma bit_of_gates op v : op false false = false -> forall w i,
    bit_of (row_value (gates op v w)) i = op (bit_of (row_value v) i) (bit_of (row_value w) i).
  Proof.
    intros Hzero. induction v as [| f v IH]; cbn [gates].
    - induction w as [| g w IH]; intros i; cbn [map]; [cbn [row_value]; now rewrite bit_of_0 |].
      rewrite bit_of_row, (bit_of_row []), (bit_of_row (g :: w)). cbn [hd tl].
      rewrite gate_truth, IH. now destruct N.ltb.
    - intros w i. rewrite bit_of_row, (bit_of_row (f :: v)), (bit_of_row w). cbn [hd tl].
      rewrite gate_truth, IH. now destruct N.ltb.
  Qed.

  Lemma disjoint_value v : forall w, disjoint v w = true -> Z.land (row_value v) (row_value w) = 0.
  Proof.
    induction v as [| f v IH]; intros [| g w]; try (intros _; apply Z.land_0_r || apply Z.land_0_l). cbn [disjoint].
    destruct same_function eqn:Hlowest; [| easy]. intros Hrest%IH.
    apply same_function_eq, (f_equal truth) in Hlowest. rewrite gate_truth in Hlowest.
    apply bit_ext. intros i. rewrite bit_of_land, bit_of_row, (bit_of_row (g :: w)), bit_of_0. cbn [hd tl].
    destruct N.ltb; [assumption |]. now rewrite <- bit_of_land, Hrest, bit_of_0.
  Qed.

  (** There is no carry. *)
  Lemma disjoint_sum v w : disjoint v w = true -> row_value (gates xorb v w) = row_value v + row_value w.
  Proof.
    intros Hapart%disjoint_value. rewrite (Z.add_nocarry_lxor _ _ Hapart).
    apply bit_ext. intros i. now rewrite bit_of_gates, bit_of_lxor.
  Qed.

  Lemma disjoint_difference v w : disjoint (gates xorb v w) w = true ->
    row_value (gates xorb v w) = row_value v - row_value w.
  Proof.
    intros Hsum%disjoint_sum. enough (row_value (gates xorb (gates xorb v w) w) = row_value v) by lia.
    apply bit_ext. intros i. now rewrite !bit_of_gates, xorb_assoc, xorb_nilpotent, xorb_false_r.
  Qed.
End Meaning.
