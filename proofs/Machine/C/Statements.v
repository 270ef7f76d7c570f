(** Trusted. C statements as instructions.

    Static functions are inlined. Scalars are in registers, and arrays in the frame. An element
    of a local array may be read only where it surely has a value: the body of a loop or of an
    [if] may not run, so what it writes counts only inside it. *)
From Coq Require Import FMapPositive.
From Rung.Machine Require Export C.Expressions.

(** A [void] function from elsewhere. Its constants start [constants_gap] bytes after the caller's end. *)
Record procedure := { signature : list parameter; procedure_code : code; constants_gap : Z }.

(** One whose code and constants [Load.link] is to supply. *)
Definition unlinked (ps : list parameter) : procedure := {| signature := ps; procedure_code := []; constants_gap := 0 |}.

(** What a file may use without defining it. *)
Record external := {
  procedures : list (string * procedure);
  own_stack : Z;  (* a procedure's stack is below this many bytes of the caller's *)
  (* Functions on [size_t] that have no effect: for each, the only arguments allowed, and its result. *)
  answers : list (string * (list Z * Z));
  target_size_bits : option N
}.

(** * Scopes *)

Definition with_names (S : scope) (ns : list (string * meaning)) : scope :=
  {| names := ns; free := free S; depth := depth S; written := written S; size_bits := size_bits S |}.
Definition with_written (S : scope) (w : PositiveMap.t unit) : scope :=
  {| names := names S; free := free S; depth := depth S; written := w; size_bits := size_bits S |}.
Definition with_free (S : scope) (r : register) : scope :=
  {| names := names S; free := r; depth := depth S; written := written S; size_bits := size_bits S |}.
Definition with_depth (S : scope) (d : Z) : scope :=
  {| names := names S; free := free S; depth := d; written := written S; size_bits := size_bits S |}.
Definition take_register (S : scope) : scope := with_free S (Pos.succ (free S)).

Definition mark (S : scope) (ks : list positive) : scope :=
  with_written S (fold_right (fun k => PositiveMap.add k tt) (written S) ks).

(** A name hides no other, nor one that the prelude's macros use. *)
Definition declare (ds : definitions) (x : string) (m : meaning) (S : scope) : option scope :=
  match lookup x (names S), lookup x ds with
  | None, None => check negb (prefix "rung_" x) in Some (with_names S ((x, m) :: names S))
  | _, _ => None
  end.

Definition declare_scalar ds x t const (S : scope) := declare ds x (Scalar t const (free S)) (take_register S).

(** * Tables, in the order of their definitions *)

(** The elements that an initializer leaves out are zero. *)
Definition initial_bytes (w : N) (n : Z) (initial : list Z) : option bytes :=
  check forallb (fits (Unsigned w)) initial && (Z.of_nat (List.length initial) <=? n) && (n <=? 65536) in
  Some (flat_map (encode (N.to_nat (w / 8))) (initial ++ repeat 0 (Z.to_nat n - List.length initial))).

Fixpoint tables (ds : definitions) : option (list (string * meaning) * bytes) :=
  match ds with
  | [] => Some ([], [])
  | (_, Function _) :: earlier => tables earlier
  | (x, Table w n initial) :: earlier =>
      let? (ns, data) := tables earlier in
      let? own := initial_bytes w n initial in
      let a := {| base := constants_pointer c_abi; offset := Z.of_nat (List.length data);
                  element := w; count := n; remaining := None; read_only := true |} in
      Some ((x, Array a false) :: ns, data ++ own)
  end.

(** * Statements without control flow *)

Definition assign (S : scope) (t : ctype) (r : register) (e : expression) : option (list micro) :=
  let? (before, x, _) := lower S t e (free S) in Some (before ++ [Assign r x]).

Definition fill (a : array) (data : bytes) : micro :=
  let n := N.of_nat (List.length data) in Store n (address a 0) (Const (8 * n) (decode data)).

Definition straight (ds : definitions) (S : scope) (s : statement) : option (list micro * scope) :=
  match s with
  | Declare const w x e =>
      let? body := assign S (Unsigned w) (free S) e in
      let? S := declare_scalar ds x (Unsigned w) const S in Some (body, S)
  | DeclareSize x e =>
      let? body := assign S Size (free S) e in let? S := declare_scalar ds x Size true S in Some (body, S)
  | DeclareSizeFrom x a index =>
      let? body := assign S (Unsigned 8) (free S) (Index a index) in
      let? S := declare_scalar ds x Size true S in Some (body, S)
  | DeclareArray const w x n initial =>
      let? data := initial_bytes w n (match initial with Some l => l | None => [0] end) in
      let d := depth S + Z.of_nat (List.length data) in
      let a := {| base := stack_pointer c_abi; offset := - d; element := w; count := n; remaining := None;
                  read_only := const |} in
      let unwritten := fold_right (@PositiveMap.remove _) (written S) (keys a None) in
      let? S := declare ds x (Array a true) (with_written (with_depth S d) unwritten) in
      Some (if initial then ([fill a data], mark S (keys a None)) else ([], S))
  | DeclareBytes x buffer =>
      match resolve S buffer with
      | Some (Untyped a) => let? S := declare ds x (Array a false) S in check negb (read_only a) in Some ([], S)
      | _ => None
      end
  | Update (Name x) e =>
      match resolve S x with Some (Scalar t false r) => let? body := assign S t r e in Some (body, S) | _ => None end
  | Update (Index x index) e =>
      match resolve S x with
      | Some (Array a _) =>
          let? (first, value, r) := lower S (Unsigned (element a)) e (free S) in
          let? i := lower S Size index r in
          let? (second, place, _) := element_address a index i in
          check negb (read_only a) in
          Some (first ++ second ++ [Store (element_bytes a) place value],
                if is_number index then mark S (keys a (as_number index)) else S)
      | _ => None
      end
  | Unused x => let? _ := resolve S x in Some ([], S)
  | Barrier x => match resolve S x with Some (Scalar (Unsigned (32 | 64)%N) false _) => Some ([], S) | _ => None end
  | Wipe x =>
      match resolve S x with
      | Some (Scalar t false r) => Some ([Assign r (Const (width t) 0)], S)
      | Some (Array a true) =>
          let? zeros := initial_bytes (element a) (count a) [] in
          check negb (read_only a) in Some ([fill a zeros], mark S (keys a None))
      | _ => None
      end
  | _ => None
  end.

(** * Calls *)

(** Evaluates the arguments in the caller's names. Each value takes a register. *)
Fixpoint pass (S : scope) (ps : list parameter) (args : list expression) : option (list micro * list meaning * scope) :=
  match ps, args with
  | [], [] => Some ([], [], S)
  | ByValue t :: ps, e :: args =>
      let? first := assign S t (free S) e in
      let? (rest, ms, after) := pass (take_register S) ps args in
      Some (first ++ rest, Scalar t true (free S) :: ms, after)
  | ByAddress const w n :: ps, e :: args =>
      let? (first, a, r) := lower_array S const w n e in
      let? (rest, ms, after) := pass (with_free S r) ps args in Some (first ++ rest, Array a false :: ms, after)
  | _, _ => None
  end.

(** A function sees the tables before it, and its parameters. *)
Definition function_scope (ds : definitions) (f : function) (ms : list meaning) (S : scope) : option scope :=
  let? (visible, _) := tables ds in
  fold_left (fun S entry => let? S := S in declare ds (fst entry) (snd entry) S)
    (combine (map fst (parameters f)) ms) (Some (with_names S visible)).

Definition above (r : register) (n : Z) : expr := Binary Add 64 (Reg 64 r) (Const 64 n).

Definition argument_value (S : scope) (m : meaning) : option expr :=
  match m with
  | Scalar t _ r => check (width t <=? 64)%N in Some (Reg (width t) r)
  | Array a _ => check has_value S a None in Some (address a 0)
  | Untyped _ => None
  end.

(** The callee keeps no register, so the variables wait in the frame, 16 bytes each. The
    caller has [data_offset] bytes of constants. The return address means nothing. *)
Definition call_external (x : external) (p : procedure) (data_offset : Z) (S : scope) (args : list expression) :
  option code :=
  let? (before, ms, S) := pass S (signature p) args in
  let? values := fold_right (fun m rest => let? v := argument_value S m in option_map (cons v) rest) (Some []) ms in
  check (List.length values <=? 6)%nat in
  let sp := stack_pointer c_abi in
  let data := constants_pointer c_abi in
  let variables := seq (Pos.to_nat first_variable) (Pos.to_nat (free S) - Pos.to_nat first_variable) in
  let live := Reg 64 data :: map (fun r => Reg 128 (Pos.of_nat r)) variables in
  let homes := map (fun i => - 16 * (depth S / 16 + 2 + Z.of_nat i)) (seq 0 (List.length live)) in
  check depth S + 16 * Z.of_nat (List.length live + 2) <=? own_stack x in
  Some [Do (before ++ map (fun entry => Store 16 (above sp (snd entry)) (fst entry)) (combine live homes) ++
            map (fun entry => Assign (fst entry) (snd entry))
              (combine (argument_registers c_abi) (values ++ repeat (Const 0 0) 6)) ++
            [Assign data (above data (data_offset + constants_gap p)); Assign sp (above sp (- own_stack x))]);
        Call (procedure_code p);
        Do (Assign sp (above sp (own_stack x - 8)) ::
            map (fun entry => Load (fst entry) 16 (above sp (snd entry)))
              (combine (data :: map Pos.of_nat variables) homes))].

(** Stuck unless the arguments have the given values. *)
Fixpoint expect (S : scope) (args : list expression) (values : list Z) : option (list micro) :=
  match args, values with
  | [], [] => Some []
  | e :: args, v :: values =>
      let? (before, x, _) := lower S Size e (free S) in
      let? rest := expect S args values in Some (before ++ stuck_if (Binary Sub 64 x (Const 64 v)) ++ rest)
  | _, _ => None
  end.

(** * All statements *)

Definition instructions (body : list micro) : code := if body then [] else [Do body].
Definition past (pc : N) (c : code) : N := pc + N.of_nat (List.length c).

Section Block.
  Variable lower_one : N -> scope -> statement -> option (code * scope).

  (** [pc] is the number that the first instruction will have. *)
  Fixpoint block (pc : N) (S : scope) (body : list statement) : option (code * scope) :=
    match body with
    | [] => Some ([], S)
    | s :: body =>
        let? (first, S) := lower_one pc S s in
        let? (rest, S) := block (past pc first) S body in Some (first ++ rest, S)
    end.
End Block.

Section Statement.
  Variables (x : option external) (data_offset : Z).

  Fixpoint lower_statement (fuel : nat) (ds : definitions) (pc : N) (S : scope) (s : statement) :
    option (code * scope) :=
    match fuel with O => None | Datatypes.S fuel =>
    let inline name args :=
      match lookup name ds with
      | Some (Function f, earlier) =>
          let? (before, ms, inner) := pass S (map snd (parameters f)) args in
          let? inner := function_scope earlier f ms inner in
          let? (c, inner) :=
            block (lower_statement fuel earlier) (past pc (instructions before)) inner (statements f) in
          check is_static f in Some (instructions before ++ c, inner, last_statement f)
      | _ => None
      end in
    match s with
    | Procedure name args =>
        match lookup name ds, x with
        | None, Some x =>
            let? (p, _) := lookup name (procedures x) in let? c := call_external x p data_offset S args in Some (c, S)
        | _, _ =>
            match inline name args with
            | Some (c, inner, Void) => Some (c, with_written S (written inner))
            | _ => None
            end
        end
    | DeclareResult const w y name args =>
        match inline name args with
        | Some (c, inner, ReturnWord v e) =>
            let? result := assign inner (Unsigned w) (free S) e in
            let? S := declare_scalar ds y (Unsigned w) const (with_written S (written inner)) in
            check (v =? w)%N in Some (c ++ [Do result], S)
        | _ => None
        end
    | DeclareAnswer y name args =>
        let? x := x in
        let? (values, result, _) := lookup name (answers x) in
        let? checks := expect S args values in
        let? inner := declare_scalar ds y Size true S in
        Some ([Do (checks ++ [Assign (free S) (Const 64 result)])], inner)
    | For counter first bound body =>
        (* No [size_t] can be assigned, so the bound stays the same and the counter meets it. *)
        let i := Reg 64 (free S) in
        let? (before, limit, _) := lower S Size bound (free S) in
        let? inner := declare_scalar ds counter Size true S in
        let? (c, _) := block (lower_statement fuel ds) (pc + 2) inner body in
        check fits Size first in
        Some ([Do (before ++ [Assign (free S) (Const 64 first)]);
               JumpIf (less limit (Const 64 (first + 1))) (past pc c + 4)] ++ c ++
              [Do [Assign (free S) (Binary Add 64 i (Const 64 1))]; JumpIf (Binary Sub 64 limit i) (pc + 2)], S)
    | If y equal n body =>
        match resolve S y with
        | Some (Scalar t _ r) =>
            let differs := Binary Sub (width t) (Reg (width t) r) (Const (width t) n) in
            let? (c, _) := block (lower_statement fuel ds) (pc + 1) S body in
            check fits t n in
            Some (JumpIf (if equal then differs else Select differs (Const 1 0) (Const 1 1)) (past pc c + 1) :: c, S)
        | _ => None
        end
    | _ => let? (body, S) := straight ds S s in Some (instructions body, S)
    end end.
End Statement.
