(** Untrusted. What every search for hints needs: the registers that code uses, and its frame. *)
From Rung.Checker Require Export Exit.

Definition evaluated {A} (anchor : Segment.anchor) (m : M A) : verdict A :=
  accept (a, _, _) := number_atoms (m (learnt anchor)) (next_atom anchor) in Accepted a.

Definition numbered {A} (l : list A) : list (N * A) :=
  rev' (snd (fold_left (fun '(n, done) a => (N.succ n, (n, a) :: done)) l (0%N, []))).

(** Defines hints as what [search] finds, so that the search is not run again by [coqchk]. *)
Ltac hints_from search :=
  lazymatch eval vm_compute in search with
  | Accepted ?h => exact h
  | Rejected ?e => fail "the code is rejected while looking for hints:" e
  end.

(** The first move of the stack pointer. *)
Fixpoint first_descent (abi : convention) (L : layout) (c : code) (st : store) : M N :=
  match c with
  | Do body :: c =>
      let! (st, _) := execute_body L body st in
      match option_map as_pointer (peek_view st (word_view abi (stack_pointer abi))) with
      | Some (Some (_, Zneg n, _)) => ret (Npos n)
      | _ => first_descent abi L c st
      end
  | _ => ret 0%N
  end.

(** * Registers, from the text *)

Inductive use := Uses (r : register) (width : N) | Changes (r : register).

Fixpoint expr_uses (e : expr) (rest : list use) : list use :=
  match e with
  | Const _ _ => rest
  | Reg width r => Uses r width :: rest
  | Bits _ _ a | SignExtend _ _ a => expr_uses a rest
  | Concat _ a b | Binary _ _ a b => expr_uses a (expr_uses b rest)
  | Select c a b => expr_uses c (expr_uses a (expr_uses b rest))
  end.

Definition micro_uses (m : micro) (rest : list use) : list use :=
  match m with
  | Assign r e | Load r _ e => expr_uses e (Changes r :: rest)
  | Undefine r => Changes r :: rest
  | Store _ a e => expr_uses a (expr_uses e rest)
  end.

Definition instruction_uses (i : instruction) : list use :=
  match i with Do body | Return body => fold_right micro_uses [] body | JumpIf e _ => expr_uses e [] | Call _ => [] end.

Record usage := { widest : N; read_first : bool; changed : bool }.

Definition note (table : PositiveMap.t usage) (u : use) : PositiveMap.t usage :=
  let '(r, width, writes) := match u with Uses r width => (r, width, false) | Changes r => (r, 0%N, true) end in
  let unseen := {| widest := 0; read_first := negb writes; changed := false |} in
  let old := match PositiveMap.find r table with Some o => o | None => unseen end in
  PositiveMap.add r
    {| widest := N.max width (widest old); read_first := read_first old; changed := changed old || writes |} table.

Definition usages (c : code) : PositiveMap.t usage :=
  fold_left (fun table i => fold_left note (instruction_uses i) table) c (PositiveMap.empty _).
