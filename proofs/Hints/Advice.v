(** Untrusted. Looks ahead in a straight-line program, and advises the checker which values
    are needed, which bounds to aim for, and which operands to name. It reads data flow
    only, so the order of instructions and the choice of registers do not matter. *)
From Rung.Checker Require Export Interval.

(** * Demand *)

(** The highest bit that anything reads of a value, and how. *)
Definition demand : Type := N * reading.

Definition stronger (new old : demand) : demand :=
  match N.compare (fst new) (fst old), snd new with
  | Gt, _ | Eq, (Unsigned | Signed) => new
  | _, _ => old
  end.

Definition add_demand (d : demand) (table : PositiveMap.t demand) (a : atom) : PositiveMap.t demand :=
  PositiveMap.add a match PositiveMap.find a table with Some old => stronger d old | None => d end table.

Definition whole_value : demand := (0%N, Wrapping).

Definition demands (newest_first : list (atom * operation)) (roots : list atom) : PositiveMap.t demand :=
  fold_left
    (fun table '(a, o) =>
       if PositiveMap.find a table then
         let d := match o with Slice how offset width _ => ((offset + width)%N, how) | _ => whole_value end in
         fold_left (add_demand d) (mentions (Computed o)) table
       else table)
    newest_first (fold_left (add_demand whole_value) roots (PositiveMap.empty _)).

(** Bits that nothing reads are lost, so the value had better fit below them. *)
Definition target_of (d : demand) : option interval :=
  match d with
  | (n, Unsigned) => Some (0, Integers.ones n)
  | (n, Signed) => Some (signed_range n)
  | (_, Wrapping) => None
  end.

(** * Names *)

Section Names.
  Variable program : PositiveMap.t operation.
  Variable first_input : atom.  (* older atoms are loop invariants, whose products stay small unnamed *)

  (** Two reads of the same bits have the same key. *)
  Definition key_of (a : atom) : positive :=
    match PositiveMap.find a program with
    | Some (Slice _ offset width (Node x)) => 65536 * x + N.succ_pos (256 * offset + width)
    | _ => 65536 * a
    end.

  (** Looks through a sign extension. *)
  Definition narrowest (a : atom) : atom :=
    match PositiveMap.find a program with
    | Some (Slice Wrapping 0%N _ (Node x)) =>
        match PositiveMap.find x program with Some (Slice Signed _ _ _) => x | _ => a end
    | _ => a
    end.

  (** Looks through low bits, which a multiply-add of zero takes twice. *)
  Fixpoint producer (depth : nat) (a : atom) : option operation :=
    match depth, PositiveMap.find a program with
    | S depth, Some (Slice _ 0%N _ (Node x)) => producer depth x
    | _, o => o
    end.

  (** The values of which [a] is a small multiple, or a Karatsuba sum. *)
  Fixpoint factors (is_operand : atom -> bool) (depth : nat) (a : atom) : list atom :=
    let a := narrowest a in
    match depth, producer 2 a with
    | S depth, Some (Arithmetic Mul (Node x) (Literal _) | Arithmetic Mul (Literal _) (Node x)) =>
        factors is_operand depth x
    | S depth, Some (Arithmetic Add (Node x) (Node y)) =>
        if if Pos.eqb (key_of x) (key_of y) then true else if is_operand x then is_operand y else false
        then factors is_operand depth x ++ factors is_operand depth y else [a]
    | _, _ => [a]
    end.

  Fixpoint varies (depth : nat) (a : atom) : bool :=
    match depth, PositiveMap.find a program with
    | S depth, Some o => existsb (varies depth) (mentions (Computed o))
    | _, _ => (first_input <=? a)%positive
    end.

  Definition set_of (l : list positive) : PositiveMap.t unit :=
    fold_left (fun s a => PositiveMap.add a tt s) l (PositiveMap.empty _).

  Definition names (multiplied : list atom) : PositiveMap.t unit :=
    let keys := set_of (map key_of (flat_map (factors (fun _ => false) 4) multiplied)) in
    set_of (filter (varies 4) (flat_map (factors (fun a => PositiveMap.mem (key_of a) keys) 4) multiplied)).
End Names.

Record advice := { needed : PositiveMap.t demand; named : PositiveMap.t unit }.

Definition advise (first_input : atom) (newest_first : list (atom * operation)) (roots : list atom) : advice :=
  let needed := demands newest_first roots in
  let live := filter (fun entry => PositiveMap.mem (fst entry) needed) newest_first in
  let program := fold_left (fun m '(a, o) => PositiveMap.add a o m) live (PositiveMap.empty _) in
  let multiplied :=
    flat_map (fun '(_, o) => match o with Arithmetic Mul (Node x) (Node y) => [x; y] | _ => [] end) live in
  {| needed := needed; named := names program first_input multiplied |}.
