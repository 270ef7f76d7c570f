(** A program logic on the syntax of C, for code whose lengths are known only at run time.

    It takes the part of the subset in which arrays hold bytes and no scalar is assigned twice, so
    an assertion speaks of memory alone. Every [size_t] and pointer is public, and only they decide
    branches and addresses. So a derivation for one call also shows constant time: Sound.v proves
    that it gives [meets]. *)
From Rung.Machine Require Export C.Statements.
From Rung.Checker Require Export Calls.

(** A pointer may reach the [room] bytes from its address. The value of a word is secret, and is
    kept apart, in [secrets]. *)
Inductive binding := Num (n : Z) | Ptr (address room : Z) | Word (width : N).

Definition secrets := string -> Z.

(** The next local array will end at [top]. *)
Record env := { bindings : list (string * binding); top : Z }.

(** What stays the same throughout a call. All of it is public. *)
Record setting := {
  file : definitions;
  outside : external;
  callee : string -> contract;  (* of each external procedure *)
  size_limit : Z;  (* 2^32 or 2^64 *)
  table : string -> binding;
  floor : Z;  (* no local array is lower *)
  oracle : Z -> Z  (* the byte at each address that is cast to [size_t] *)
}.

Definition number_of (b : binding) : Z := match b with Num n | Ptr n _ => n | Word _ => 0 end.
Definition room_of (b : binding) : Z := match b with Ptr _ room => room | _ => 0 end.

Definition bind (e : env) (x : string) (b : binding) : env := {| bindings := (x, b) :: bindings e; top := top e |}.

(** [m'] differs from [m] only in these ranges, each an address and a length. *)
Definition changes (ranges : list (Z * Z)) (m m' : state) : Prop :=
  forall a, Forall (fun r => a < fst r \/ fst r + snd r <= a) ranges -> byte_at m' a = byte_at m a.

(** One of the arguments reaches all of [b], and if [writing], is not const. *)
Definition reached (ps : list parameter) (values : list binding) (writing : bool) (b : buffer) : Prop :=
  exists const room, In (ByAddress const 8 None, Ptr (start b) room) (combine ps values) /\
    Z.of_N (size b) <= room /\ const && writing = false.

(** A call of an external procedure, by its contract [K]. *)
Definition calls_outside (K : contract) (ps : list parameter) (values : list binding) (m : state) (Q : state -> Prop) :=
  let args := map number_of values in
  let ins := map (contents m) (inputs K args) in
  exists out, outputs K args = [out] /\ reached ps values true out /\
    Forall (reached ps values false) (inputs K args) /\ requires K args ins /\
    forall m' result, changes [(start out, Z.of_N (size out))] m m' -> ensures K args ins [contents m' out] result -> Q m'.

Section Rules.
  Variable St : setting.

  Section Expressions.
    Variable e : env.

    Definition meaning_of (x : string) : binding :=
      match lookup x (bindings e) with Some (b, _) => b | None => table St x end.

    Fixpoint size_value (a : expression) : Z :=
      match a with
      | Number n => n
      | Name x => number_of (meaning_of x)
      | Infix (Plain ShiftRight) a b => size_value a / 2 ^ size_value b
      | Infix (Plain op) a b => operate op (size_value a) (size_value b)
      | Less a b => Z.b2z (size_value a <? size_value b)
      | Minimum a b => Z.min (size_value a) (size_value b)
      | SizeMax => size_limit St - 1
      | NotNull x => Z.b2z (0 <? number_of (meaning_of x))
      | _ => 0
      end.

    Definition place (x : string) (index : expression) : Z := number_of (meaning_of x) + size_value index.

    Fixpoint type_of (a : expression) : ctype :=
      match a with
      | Name x => match meaning_of x with Word w => Unsigned w | _ => Size end
      | Index _ _ => Unsigned 8
      | Cast w _ => Unsigned w
      | Complement a => type_of a
      | Infix _ a b => type_of (if is_number a then b else a)
      | _ => Size
      end.

    Fixpoint value_of (k : secrets) (m : state) (t : ctype) (a : expression) : Z :=
      match t, a with
      | Size, _ | _, Number _ => size_value a
      | _, Name x => k x
      | _, Index x index => byte_at m (place x index)
      | Unsigned w, Cast _ a =>
          let x := value_of k m (type_of a) a in if (w <? width (type_of a))%N then x mod pow2 w else x
      | Unsigned w, Infix ShiftLeft a b => (value_of k m t a * 2 ^ size_value b) mod pow2 w
      | _, Infix (Plain ShiftRight) a b => value_of k m t a / 2 ^ size_value b
      | Unsigned w, Infix (Plain op) a b => operate op (value_of k m t a) (value_of k m t b) mod pow2 w
      | _, _ => 0
      end.

    (** No index is out of range, no shift is too far, and no [size_t] wraps around. *)
    Fixpoint safe (t : ctype) (a : expression) : Prop :=
      match a with
      | Number (Zneg _) | Complement _ | AsBytes _ => False
      | Number _ | Name _ | SizeMax | NotNull _ => True
      | Index x index => safe Size index /\ size_value index < room_of (meaning_of x)
      | Cast _ a => safe (type_of a) a
      | Infix (ShiftLeft | Plain ShiftRight) a b =>
          safe t a /\ safe Size b /\ size_value b < match t with Unsigned w => Z.of_N w | Size => 32 end /\
          (width t <= 128)%N
      | Infix _ x y => safe t x /\ safe t y /\ if t then True else 0 <= size_value a < size_limit St
      | Less a b | Minimum a b => safe t a /\ safe t b
      end.

    Definition passed (p : parameter) (a : expression) : binding :=
      match p, pointer_parts 8 a with
      | ByAddress _ _ _, Some (x, None) => Ptr (number_of (meaning_of x)) (room_of (meaning_of x))
      | ByAddress _ _ _, Some (x, Some index) => Ptr (place x index) (room_of (meaning_of x) - size_value index)
      | _, _ => Num (size_value a)
      end.

    Definition can_pass (p : parameter) (a : expression) : Prop :=
      match p, pointer_parts 8 a with
      | ByValue Size, _ => safe Size a
      | ByAddress _ 8 None, Some (_, None) => True
      | ByAddress _ 8 None, Some (x, Some index) => safe Size index /\ size_value index <= room_of (meaning_of x)
      | _, _ => False
      end.

    Fixpoint all_passed (ps : list parameter) (args : list expression) : list binding :=
      match ps, args with p :: ps, a :: args => passed p a :: all_passed ps args | _, _ => [] end.

    Fixpoint can_pass_all (ps : list parameter) (args : list expression) : Prop :=
      match ps, args with p :: ps, a :: args => can_pass p a /\ can_pass_all ps args | _, _ => True end.
  End Expressions.

  Definition entry (f : function) (values : list binding) (top : Z) : env :=
    fold_left (fun e x => bind e (fst x) (snd x)) (combine (map fst (parameters f)) values)
      {| bindings := []; top := top |}.

  Definition post := env -> secrets -> state -> Prop.

  (** [runs e k s m Q]: from the memory [m], the statement [s] is safe, and ends where [Q] holds. *)
  Inductive runs (e : env) (k : secrets) : statement -> state -> post -> Prop :=
  | size_rule x a m (Q : post) :
      safe e Size a -> Q (bind e x (Num (size_value e a))) k m -> runs e k (DeclareSize x a) m Q
  | public_byte_rule x a index m (Q : post) :
      safe e (Unsigned 8) (Index a index) -> byte_at m (place e a index) = oracle St (place e a index) ->
      Q (bind e x (Num (oracle St (place e a index)))) k m -> runs e k (DeclareSizeFrom x a index) m Q
  | answer_rule x f args result rest m (Q : post) :
      Forall (safe e Size) args -> lookup f (answers (outside St)) = Some (map (size_value e) args, result, rest) ->
      0 <= result < 2 ^ 32 -> Q (bind e x (Num result)) k m -> runs e k (DeclareAnswer x f args) m Q
  | word_rule const w x a m (Q : post) :
      (w <= 64)%N -> safe e (Unsigned w) a ->
      Q (bind e x (Word w)) (fun y => if String.eqb y x then value_of e k m (Unsigned w) a else k y) m ->
      runs e k (Declare const w x a) m Q
  | array_rule x n initial m (Q : post) :
      floor St <= top e - n ->
      (forall m', changes [(top e - n, n)] m m' ->
         (forall i, 0 <= i < n -> byte_at m' (top e - n + i) = nth (Z.to_nat i) initial 0 mod 256) ->
         Q {| bindings := (x, Ptr (top e - n) n) :: bindings e; top := top e - n |} k m') ->
      runs e k (DeclareArray false 8 x n (Some initial)) m Q
  | store_rule x index a m (Q : post) :
      safe e (Unsigned 8) (Index x index) -> safe e (Unsigned 8) a ->
      (forall m', changes [(place e x index, 1)] m m' ->
         byte_at m' (place e x index) = value_of e k m (Unsigned 8) a -> Q e k m') ->
      runs e k (Update (Index x index) a) m Q
  | barrier_rule x m (Q : post) : Q e k m -> runs e k (Barrier x) m Q
  | wipe_rule x p n m (Q : post) :
      meaning_of e x = Ptr p n -> (forall m', changes [(p, n)] m m' -> Q e k m') -> runs e k (Wipe x) m Q
  | if_rule x equal n body m (Q : post) v :
      meaning_of e x = Num v -> 0 <= n ->
      ((if equal : bool then v = n else v <> n) -> block_runs e k body m (fun _ _ => Q e k)) ->
      ((if equal then v <> n else v = n) -> Q e k m) -> runs e k (If x equal n body) m Q
  | for_rule (invariant : Z -> state -> Prop) counter bound body m (Q : post) :
      safe e Size bound -> invariant 0 m ->
      (forall i m', 0 <= i < size_value e bound -> invariant i m' ->
         block_runs (bind e counter (Num i)) k body m' (fun _ _ => invariant (i + 1))) ->
      (forall m', invariant (size_value e bound) m' -> Q e k m') -> runs e k (For counter 0 bound body) m Q
  | call_rule name args f earlier m (Q : post) :
      lookup name (file St) = Some (Function f, earlier) -> can_pass_all e (map snd (parameters f)) args ->
      block_runs (entry f (all_passed e (map snd (parameters f)) args) (top e)) (fun _ => 0) (statements f) m
        (fun _ _ => Q e k) ->
      runs e k (Procedure name args) m Q
  | outside_rule name p rest args m (Q : post) :
      lookup name (procedures (outside St)) = Some (p, rest) -> can_pass_all e (signature p) args ->
      calls_outside (callee St name) (signature p) (all_passed e (signature p) args) m (Q e k) ->
      runs e k (Procedure name args) m Q
  with block_runs (e : env) (k : secrets) : list statement -> state -> post -> Prop :=
  | empty_rule m (Q : post) : Q e k m -> block_runs e k [] m Q
  | next_rule s rest m (R Q : post) :
      runs e k s m R -> (forall e' k' m', R e' k' m' -> block_runs e' k' rest m' Q) -> block_runs e k (s :: rest) m Q.

  (** The form in which a static function is specified. *)
  Definition calls (name : string) (values : list binding) (top : Z) (m : state) (Q : state -> Prop) : Prop :=
    exists f earlier, lookup name (file St) = Some (Function f, earlier) /\
      block_runs (entry f values top) (fun _ => 0) (statements f) m (fun _ _ => Q).

  Fixpoint status_value (e : env) (k : secrets) (flags : list (string * Z)) : Z :=
    match flags with
    | [] => 0
    | (x, n) :: flags => status_value e k flags - match meaning_of e x with Word _ => k x | b => number_of b end mod 2 * n
    end.

  (** The last statement of a function that is not static is safe, and its result has the property [Q]. *)
  Definition gives (e : env) (k : secrets) (last : ending) (Q : Z -> Prop) : Prop :=
    match last with
    | ReturnSize a => safe e Size a /\ Q (size_value e a)
    | ReturnStatus flags => Q (status_value e k flags mod 2 ^ 32)
    | _ => False
    end.
End Rules.
