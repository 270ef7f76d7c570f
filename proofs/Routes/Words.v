(** A judge for code that mixes additions modulo 2^64 with rotations and bitwise operations.

    It sorts the steps of the straight-line program into classes that are equal modulo 2^64. A class
    is known in two ways: by its bits, and as a linear form. A bitwise operation gives new bits, and
    the first step that has them is an atom in later sums. An addition gives a new form, and the
    first step that has it is an atom in later bits. So the order of a sum does not matter, and
    neither does the way in which a bitwise function is computed. *)
From Rung.Routes Require Export Run.
From Rung.Routes Require Import BitFunctions.

Record class := { class_bits : row; class_sum : polynomial }.

Inductive description := Bitwise (w : row) | Sum (p : polynomial).

(** Each class in [met] is filed under the keys of both its descriptions. *)
Record classes := { of_step : PositiveMap.t class; met : PositiveMap.t (list class) }.

Definition unknown (a : atom) : class := {| class_bits := atom_bits a 0 64; class_sum := variable a |}.

(** * Describing one step *)

Definition class_of (t : classes) (x : source) : option class :=
  match x with
  | Literal z => Some {| class_bits := literal_bits z 64; class_sum := constant z |}
  | Node a => Some match PositiveMap.find a (of_step t) with Some k => k | None => unknown a end
  | Pointer _ _ => None
  end.

(** Bits [o] to [o + n] of [x]. An input may be longer than a word. *)
Definition window (t : classes) (o n : N) (x : source) : option row :=
  if (o + n <=? 64)%N then let? k := class_of t x in Some (glue (N.to_nat n) (skipn (N.to_nat o) (class_bits k)) [])
  else match x with Node a => Some (atom_bits a o n) | _ => None end.

(** The checker joins the pieces of a word by adding them, and complements one by subtracting it. *)
Definition describe_operator (op : operator) (j k : class) : option description :=
  let (v, w) := (class_bits j, class_bits k) in
  match op with
  | And => Some (Bitwise (gates andb v w))
  | Or => Some (Bitwise (gates orb v w))
  | Xor => Some (Bitwise (gates xorb v w))
  | Add => Some (if disjoint v w then Bitwise (gates xorb v w) else Sum (poly_add (class_sum j) (class_sum k)))
  | Sub => let d := gates xorb v w in
           Some (if disjoint d w then Bitwise d else Sum (poly_sub (class_sum j) (class_sum k)))
  | Mul | ShiftRight => None
  end.

Definition describe_multiple (c : Z) (k : class) : description :=
  let n := Z.to_N (Z.log2 c) in
  if c =? shift_left 1 n then Bitwise (glue (N.to_nat n) [] (class_bits k)) else Sum (poly_scale c (class_sum k)).

Definition describe (t : classes) (a : atom) (step : operation) : option description :=
  match step with
  | Slice Unsigned o n x => option_map Bitwise (window t o (N.min n 64) x)
  | Slice Wrapping o n x =>
      let n := N.min n 64 in
      let? low := window t o n x in Some (Bitwise (glue (N.to_nat n) low (atom_bits a n (64 - n))))
  | Arithmetic Mul x y => match x with Literal c => option_map (describe_multiple c) (class_of t y) | _ => None end
  | Arithmetic op x y => let? j := class_of t x in let? k := class_of t y in describe_operator op j k
  | _ => None
  end.

(** * Sorting the steps *)

(** The class that [a] founds, if it is the first of its description. *)
Definition founded (a : atom) (d : description) : class :=
  match d with
  | Bitwise w => {| class_bits := glue 64 w []; class_sum := variable a |}
  | Sum p => {| class_bits := atom_bits a 0 64; class_sum := p |}
  end.

Definition same_bits_as (j k : class) : bool := list_eqb same_function (class_bits j) (class_bits k).
Definition same_sum_as (j k : class) : bool := poly_eqb (class_sum j) (class_sum k).

(** Any keys are sound. *)
Fixpoint row_key (w : row) : positive :=
  match w with [] => 1%positive | Always _ :: w => row_key w | Test a _ _ _ :: _ => a end.
Definition sum_key (p : polynomial) : positive := hd 1%positive (atoms (firstn 1 p)).

Definition filed (key : positive) (m : PositiveMap.t (list class)) : list class :=
  match PositiveMap.find key m with Some ks => ks | None => [] end.
Definition file (key : positive) (k : class) m := PositiveMap.add key (k :: filed key m) m.

Definition recognize (t : classes) (d : description) (new : class) : option class :=
  match d with
  | Bitwise _ => find (same_bits_as new) (filed (row_key (class_bits new)) (met t))
  | Sum _ => find (same_sum_as new) (filed (sum_key (class_sum new)) (met t))
  end.

Definition classify (entry : atom * operation) (t : classes) : classes :=
  let (a, step) := entry in
  match describe t a step with
  | None => t
  | Some d =>
      let new := founded a d in
      match recognize t d new with
      | Some old => {| of_step := PositiveMap.add a old (of_step t); met := met t |}
      | None => {| of_step := PositiveMap.add a new (of_step t);
                   met := file (row_key (class_bits new)) new (file (sum_key (class_sum new)) new (met t)) |}
      end
  end.

Definition classify_all : list (atom * operation) -> classes :=
  fold_right classify {| of_step := PositiveMap.empty _; met := PositiveMap.empty _ |}.

(** * The judge: two values are equal if they are in one class and both are words *)

Definition by_atom : list (atom * operation) -> PositiveMap.t operation :=
  fold_right (fun entry => PositiveMap.add (fst entry) (snd entry)) (PositiveMap.empty _).

(** An upper bound, if [x] is made of unsigned slices and is not negative. *)
Fixpoint ceiling (steps : PositiveMap.t operation) (depth : nat) (x : source) : option Z :=
  match depth, x with
  | _, Literal z => if 0 <=? z then Some z else None
  | S depth, Node a =>
      match PositiveMap.find a steps with
      | Some (Slice Unsigned _ n _) => Some (pow2 n - 1)
      | Some (Arithmetic ((Add | Mul) as op) y z) =>
          let? u := ceiling steps depth y in let? v := ceiling steps depth z in Some (operate op u v)
      | _ => None
      end
  | _, _ => None
  end.

Definition exact_bits (steps : PositiveMap.t operation) (depth : nat) (t : classes) (x : source) : option row :=
  let? most := ceiling steps depth x in if most <? pow2 64 then option_map class_bits (class_of t x) else None.

Definition by_words : judge := fun what pairs => {|
  roots := [];
  decide program :=
    let exact := exact_bits (by_atom program) 200 (classify_all program) in  (* enough for a word in 64 pieces *)
    traverse (fun pair =>
      blame (hd 1%positive (source_atoms (fst pair))) ;;
      match exact (fst pair), exact (snd pair) with
      | Some v, Some w => require (list_eqb same_function v w) "a result has the wrong value" [what]
      | _, _ => fail "a result is not a word of 64 bits" [what]
      end) pairs ;;
    ret tt
|}.
