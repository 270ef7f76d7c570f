(** Trusted. From the text of a C file to the program of one of its functions. Whatever is
    outside the subset of docs/c-subset.md gives [None]. *)
From Coq Require Import FMapPositive.
From Coq Require Export Init.Byte String.
From Rung.Machine Require Export C.Convention.
From Rung.Machine Require Import C.Parser C.Statements.

(** A file, and the headers that it includes, by the names it gives them.
    proofs/tools/embed_c.py writes values of this type. *)
Record c_source := { main_text : list byte; header_texts : list (string * list byte) }.

(** A caller's buffer is one of bytes, which need no alignment and may alias anything. *)
Definition receive (p : parameter) (r : register) : option meaning :=
  let buffer n const := {| base := r; offset := 0; element := 8; count := n; remaining := None; read_only := const |} in
  match p with
  | ByValue t => check (width t <=? 64)%N in Some (Scalar t true r)
  | ByAddress const w declared =>
      let n := match declared with Some n => n | None => unknown_count end in
      check (w =? 8)%N && (0 <? n) in Some (Array (buffer n const) false)
  | VoidPointer const => Some (Untyped (buffer unknown_count const))
  end.

(** Moves each argument to a variable. *)
Fixpoint prologue (ps : list parameter) (from : list register) (r : register) :
  option (list micro * list meaning * register) :=
  match ps, from with
  | [], _ => Some ([], [], r)
  | p :: ps, argument :: from =>
      let? m := receive p r in
      let? (moves, ms, unused) := prologue ps from (Pos.succ r) in
      Some (Assign r (Reg 64 argument) :: moves, m :: ms, unused)
  | _, [] => None
  end.

(** An [int] is in the low 32 bits. *)
Fixpoint lower_status (S : scope) (flags : list (string * Z)) : option expr :=
  match flags with
  | [] => Some (Const 32 0)
  | (x, n) :: flags =>
      match resolve S x, lower_status S flags with
      | Some (Scalar t _ r), Some rest =>
          Some (Binary Sub 32 rest (Binary Mul 32 (Bits 0 1 (Reg (width t) r)) (Const 32 n)))
      | _, _ => None
      end
  end.

Definition epilogue (S : scope) (e : ending) : option (list micro) :=
  let result := result_register c_abi in
  let sp := stack_pointer c_abi in
  let? first :=
    match e with
    | Void => Some []
    | ReturnWord w e => check (w <=? 64)%N in assign S (Unsigned w) result e
    | ReturnSize e => assign S Size result e
    | ReturnStatus flags => let? x := lower_status S flags in Some [Assign result x]
    end in
  Some (first ++ [Load (next_address c_abi) 8 (Reg 64 sp); Assign sp (above sp 8)]).

Definition lower_function (ds : definitions) (x : option external) (name : string) : option program :=
  match lookup name ds with
  | Some (Function f, earlier) =>
      let? (_, data) := tables earlier in
      let? (moves, ms, r) := prologue (map snd (parameters f)) (argument_registers c_abi) first_variable in
      let empty := {| names := []; free := r; depth := 0; written := PositiveMap.empty _;
                      size_bits := let? x := x in target_size_bits x |} in
      let? entry := function_scope earlier f ms empty in
      let? (body, final) :=
        block (lower_statement x (Z.of_nat (List.length data)) deepest earlier) 1 entry (statements f) in
      let? finish := epilogue final (last_statement f) in
      (* A file that defines an external function does not call the one given. *)
      let outside := match x with Some x => map fst (procedures x) ++ map fst (answers x) | None => [] end in
      check negb (is_static f) && forallb (fun y => if lookup y ds then false else true) outside in
      Some {| text := Do moves :: body ++ [Return finish]; constants := data |}
  | _ => None
  end.

Definition translate_with (x : option external) (source : c_source) (name : string) : option program :=
  let? ds := parse (main_text source) (header_texts source) in lower_function ds x name.

(** A function that calls nothing outside its file. *)
Definition translate : c_source -> string -> option program := translate_with None.

(** For a caller with one procedure, [unlinked]: puts the code in each [Call], and the constants after the caller's. *)
Definition link (caller callee : program) : program :=
  {| text := map (fun i => match i with Call _ => Call (text callee) | _ => i end) (text caller);
     constants := constants caller ++ constants callee |}.

Definition linked (caller callee : option program) : option program :=
  let? caller := caller in let? callee := callee in Some (link caller callee).

(** Several procedures, each with its name, its parameters and its program. Their constants go in that order. *)
Definition callees := list (string * list parameter * option program).

Fixpoint lay_out (gap : Z) (cs : callees) : option (list (string * procedure) * bytes) :=
  match cs with
  | [] => Some ([], [])
  | (name, ps, p) :: cs =>
      let? p := p in
      let? (others, data) := lay_out (gap + Z.of_nat (List.length (constants p))) cs in
      Some ((name, {| signature := ps; procedure_code := text p; constants_gap := gap |}) :: others, constants p ++ data)
  end.

(** A function with its callees, for a [size_t] of [bits] bits. It has 4,096 bytes of stack to itself. *)
Definition translate_above (cs : callees) (bits : N) (source : c_source) (name : string) : option program :=
  let? (ps, data) := lay_out 0 cs in
  let x := {| procedures := ps; own_stack := 4096; answers := []; target_size_bits := Some bits |} in
  let? p := translate_with (Some x) source name in Some {| text := text p; constants := constants p ++ data |}.

Arguments translate _ _%string.
Arguments translate_with _ _ _%string.
