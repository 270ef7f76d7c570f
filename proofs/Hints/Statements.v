(** Untrusted. The landmarks of a C function, from its lowering. Each names all the variables in scope,
    then those of the callers. In a function [f], their titles are:
    - "f: g" and "f: after g", around a call of [g];
    - "f: for i" and "f: next i", around the body of a loop over [i], and "f: after for i". *)
From Coq Require Import FMapPositive.
From Rung.Hints Require Import Landmarks.
From Rung.Machine Require Import C.Parser C.Statements C.Load.

Definition spots_of (stack : N) (S : scope) : list (string * list view) :=
  flat_map (fun '(x, m) =>
    match m with
    | Scalar t _ r => [(x, [unsigned_view (Register r) 0 (width t)])]
    | Array a _ =>
        if is_local a
        then [(x, [unsigned_view (Region frame_region) (Z.to_N (8 * (Z.of_N stack + Expressions.offset a)))
          (element a * Z.to_N (count a))])]
        else []
    | Untyped _ => []
    end) (names S).

Definition function_named (name : string) (ds : definitions) : option (function * definitions) :=
  match Syntax.lookup name ds with Some (Function f, earlier) => Some (f, earlier) | _ => None end.

Definition has_landmarks (s : statement) : bool := match s with Procedure _ _ | For _ _ _ _ | If _ _ _ _ => true | _ =>
  false end.

Fixpoint marks_in (stack : N) (fuel : nat) (ds : definitions) (f : string) (outer : list (string * list view))
    (body : list statement) (pc : N) (S : scope) : list landmark :=
  match fuel with O => [] | Datatypes.S fuel =>
  let mark what pc S := {| mark_title := f ++ ": " ++ what; mark_pc := pc; spots := spots_of stack S ++ outer |} in
  let within s pc S last after :=
    match s with
    | Procedure g args =>
        let inside :=
          let? (callee, earlier) := function_named g ds in
          let? (before, ms, inner) := pass S (map snd (parameters callee)) args in
          option_map (marks_in stack fuel earlier g (spots_of stack S ++ outer) (statements callee)
            (past pc (instructions before)))
            (function_scope earlier callee ms inner) in
        mark g pc S :: match inside with Some marks => marks | None =>
          [] end ++ [mark ("after " ++ g)%string last after]
    | For i _ _ round =>
        match declare_scalar ds i Size true S with
        | Some inner =>
            mark ("for " ++ i)%string (pc + 2)%N inner :: marks_in stack fuel ds f outer round (pc + 2) inner ++
            [mark ("next " ++ i)%string (last - 2)%N inner; mark ("after for " ++ i)%string last after]
        | None => []
        end
    | If _ _ _ branch => marks_in stack fuel ds f outer branch (pc + 1) S
    | _ => []
    end in
  (fix each body pc S :=
     match body with
     | s :: rest =>
         match lower_statement None 0 deepest ds pc S s with
         | Some (c, after) => within s pc S (past pc c) after ++ each rest (past pc c) after
         | None => []
         end
     | [] => []
     end) (if existsb has_landmarks body then body else []) pc S
  end.

(** [stack] is the size of the contract's frame. *)
Definition from_c (stack : N) (source : c_source) (name : string) : list landmark :=
  let marks :=
    let? ds := parse (main_text source) (header_texts source) in
    let? (f, earlier) := function_named name ds in
    let? (_, ms, r) := prologue (map snd (parameters f)) (argument_registers c_abi) first_variable in
    option_map (marks_in stack deepest earlier name [] (statements f) 1)
      (function_scope earlier f ms {| names := []; free := r; depth := 0; written := PositiveMap.empty _; size_bits :=
        None |}) in
  match marks with Some marks => marks | None => [] end.
