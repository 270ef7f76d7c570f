(** Operations of [Z] in forms that the virtual machine runs faster. Each is proved equal to the
    usual one, so no other proof need look inside. Use them by their qualified names. *)
From Coq Require Import ZArith Lia.

(** * Iteration, sixteen steps to a call *)

Section Iteration.
  Context {A : Type}.

  Definition twice (f : A -> A) (x : A) : A := f (f x).

  (** [pairs n] is to do [2 n] steps. *)
  Definition stage (f : A -> A) (pairs : positive -> A -> A) (n : positive) (x : A) : A :=
    match n with 1 => f x | n~0 => pairs n x | n~1 => pairs n (f x) end%positive.

  Definition repeated (f : A -> A) : positive -> A -> A :=
    stage f (stage (twice f) (stage (twice (twice f)) (stage (twice (twice (twice f)))
      (fun n x => Pos.iter (twice (twice (twice (twice f)))) x n)))).

  Definition iterates (f : A -> A) (g : positive -> A -> A) : Prop := forall n x, g n x = Pos.iter f x n.

  Lemma iter_twice f n : forall x, Pos.iter (twice f) x n = Pos.iter f x n~0.
  Proof.
    induction n as [| n IH] using Pos.peano_ind; intros x; [reflexivity |].
    now rewrite Pos.double_succ, !Pos.iter_succ, IH.
  Qed.

  Lemma stage_iterates f pairs : iterates (twice f) pairs -> iterates f (stage f pairs).
  Proof.
    intros Hpairs [n | n |] x; cbn [stage]; rewrite ?Hpairs, ?iter_twice; [apply Pos.iter_swap | reflexivity ..].
  Qed.

  Lemma repeated_iterates f : iterates f (repeated f).
  Proof. do 4 apply stage_iterates. intros n x. reflexivity. Qed.
End Iteration.

Definition append_zeros := Eval cbv beta delta [repeated twice] in repeated xO.
Definition append_ones := Eval cbv beta delta [repeated twice] in repeated xI.

(** Stops at 1. *)
Definition drop_digits := Eval cbv beta delta [repeated twice Pos.div2] in repeated Pos.div2.

Local Open Scope Z_scope.

(** * Shifts *)

Definition shiftl (x : Z) (n : N) : Z :=
  match n, x with
  | Npos n, Zpos p => Zpos (append_zeros n p)
  | Npos n, Zneg p => Zneg (append_zeros n p)
  | _, _ => x
  end.

Definition pow2 (n : N) : Z := shiftl 1 n.

Definition ones (n : N) : Z := match n with N0 => 0 | Npos n => Z.div2 (Zpos (append_ones n 1%positive)) end.

Definition shiftr_natural (x : Z) (n : positive) : Z :=
  match x with Zpos p => Z.div2 (Zpos (drop_digits n p~0)) | _ => 0 end.

Definition shiftr (x : Z) (n : N) : Z :=
  match n, x with
  | N0, _ => x
  | Npos n, Zneg _ => Z.lnot (shiftr_natural (Z.lnot x) n)
  | Npos n, _ => shiftr_natural x n
  end.

Definition low_bits (x : Z) (n : N) : Z := match x with 0 => 0 | _ => Z.land x (ones n) end.

Lemma shiftl_eq x n : shiftl x n = Z.shiftl x (Z.of_N n).
Proof.
  destruct n as [| n]; [reflexivity |]. destruct x as [| p | p]; [now rewrite Z.shiftl_0_l | |];
    unfold shiftl; rewrite (repeated_iterates xO n p : append_zeros n p = _); now apply Pos.iter_swap_gen.
Qed.

Lemma pow2_eq n : pow2 n = 2 ^ Z.of_N n.
Proof. unfold pow2. rewrite shiftl_eq. apply Z.shiftl_1_l. Qed.

Lemma ones_eq n : ones n = 2 ^ Z.of_N n - 1.
Proof.
  destruct n as [| n]; [reflexivity |]. unfold ones. rewrite (repeated_iterates xI n xH : append_ones n xH = _).
  cbn [Z.of_N]. induction n as [| n IH] using Pos.peano_ind; [reflexivity |].
  rewrite Pos2Z.inj_succ, Z.pow_succ_r, Pos.iter_succ by easy. rewrite <- (Z.sub_add 1 (2 ^ Z.pos n)), <- IH.
  destruct (Pos.succ_pred_or n) as [-> | <-]; [reflexivity |]. rewrite Pos.iter_succ. cbn [Z.div2 Pos.div2]. lia.
Qed.

Lemma shiftr_natural_eq x n : 0 <= x -> shiftr_natural x n = Z.shiftr x (Zpos n).
Proof.
  destruct x as [| p | p]; intros Hx; [now rewrite Z.shiftr_0_l | | lia]. unfold shiftr_natural.
  rewrite (repeated_iterates Pos.div2 n (xO p) : drop_digits n (xO p) = _).
  apply (Pos.iter_swap_gen _ _ (fun q => Z.div2 (Zpos q)) Pos.div2 Z.div2). now intros [q | q |].
Qed.

Lemma shiftr_eq x n : shiftr x n = Z.shiftr x (Z.of_N n).
Proof.
  destruct n as [| n]; [reflexivity |]. destruct x as [| p | p]; [now apply shiftr_natural_eq .. |].
  unfold shiftr. rewrite shiftr_natural_eq by (unfold Z.lnot; lia). now rewrite Z.lnot_shiftr, Z.lnot_involutive.
Qed.

Lemma low_bits_eq x n : low_bits x n = x mod 2 ^ Z.of_N n.
Proof.
  rewrite <- Z.land_ones, Z.ones_equiv, <- Z.sub_1_r, <- ones_eq by apply N2Z.is_nonneg. now destruct x.
Qed.

(** * Products. [Pos.mul] adds its second factor, trailing zeros and all, for each 1 in the first. *)

Fixpoint mul_by_pairs (x y triple : positive) : positive :=
  match x with
  | 1 => y
  | 3 => triple
  | x~0 => (mul_by_pairs x y triple)~0
  | x~0~1 => y + (mul_by_pairs x y triple)~0~0
  | x~1~1 => triple + (mul_by_pairs x y triple)~0~0
  end%positive.

Fixpoint mul_odd (x y : positive) : positive :=
  match y with 1 => x | y~0 => (mul_odd x y)~0 | _ => mul_by_pairs x y (y + y~0) end%positive.

Fixpoint mul_positive (x y : positive) : positive :=
  match x with 1 => y | x~0 => (mul_positive x y)~0 | _ => mul_odd x y end%positive.

Definition mul (x y : Z) : Z :=
  match x, y with
  | 0, _ | _, 0 => 0
  | Zpos x, Zpos y | Zneg x, Zneg y => Zpos (mul_positive x y)
  | Zpos x, Zneg y | Zneg x, Zpos y => Zneg (mul_positive x y)
  end.

Lemma mul_by_pairs_eq y : forall x, (mul_by_pairs x y (y + y~0) = x * y)%positive.
Proof.
  fix IH 1. intros [[x | x |] | x |]; cbn [mul_by_pairs]; [rewrite (IH x) .. | | rewrite (IH x) |]; clear IH; lia.
Qed.

Lemma mul_odd_eq x y : (mul_odd x y = x * y)%positive.
Proof. induction y as [y _ | y IH |]; cbn [mul_odd]; [apply mul_by_pairs_eq | lia ..]. Qed.

Lemma mul_positive_eq x y : (mul_positive x y = x * y)%positive.
Proof. induction x as [x _ | x IH |]; cbn [mul_positive]; [apply mul_odd_eq | lia ..]. Qed.

Lemma mul_eq x y : mul x y = x * y.
Proof. destruct x, y; cbn [mul]; now rewrite ?mul_positive_eq. Qed.

Arguments shiftl : simpl never.
Arguments shiftr : simpl never.
Arguments pow2 : simpl never.
Arguments ones : simpl never.
Arguments low_bits : simpl never.
Arguments mul : simpl never.
