(** Trusted. The abstract syntax of the C subset, which docs/c-subset.md describes. *)
From Coq Require Export String.
From Rung.Machine Require Export Micro.

(** [Unsigned 32] is [uint32_t]. *)
Inductive ctype := Unsigned (width : N) | Size.

Inductive infix := Plain (op : operator) | ShiftLeft.

Inductive expression :=
| Number (n : Z)
| Name (x : string)
| Index (array : string) (index : expression)
| Cast (width : N) (e : expression)
| Complement (e : expression)
| Infix (op : infix) (a b : expression)
| Less (a b : expression)  (* (size_t)(a < b) *)
| Minimum (a b : expression)  (* RUNG_MIN(a, b) *)
| SizeMax
| NotNull (x : string)  (* (size_t)(x != NULL) *)
| AsBytes (argument : expression).  (* cast to a pointer to uint8_t *)

(** [x op= e] is read as [x = x op (e)]: no expression has an effect. *)
Inductive statement :=
| Declare (const : bool) (width : N) (x : string) (e : expression)
| DeclareResult (const : bool) (width : N) (x f : string) (arguments : list expression)
| DeclareSize (x : string) (e : expression)  (* const size_t x = e; *)
| DeclareSizeFrom (x array : string) (index : expression)  (* const size_t x = (size_t)array[index]; *)
| DeclareAnswer (x f : string) (arguments : list expression)  (* const size_t x = f(arguments); *)
| DeclareArray (const : bool) (width : N) (x : string) (count : Z) (initial : option (list Z))
| DeclareBytes (x buffer : string)  (* volatile uint8_t *x = buffer; *)
| Update (place e : expression)
| Procedure (f : string) (arguments : list expression)
| For (counter : string) (first : Z) (bound : expression) (body : list statement)
| If (x : string) (equal : bool) (n : Z) (body : list statement)
| Unused (x : string)  (* (void)x; *)
| Barrier (x : string)
| Wipe (x : string).

Inductive parameter :=
| ByValue (t : ctype)
| ByAddress (const : bool) (width : N) (count : option Z)  (* [None] for a pointer *)
| VoidPointer (const : bool).  (* or to char, which cannot be indexed either *)

(** A function's result type, with its last statement. *)
Inductive ending :=
| Void
| ReturnWord (width : N) (e : expression)
| ReturnSize (e : expression)
| ReturnStatus (flags : list (string * Z)).  (* the sum of each (int)(x & 1) * -n, or RUNG_OK if there is none *)

Record function := {
  is_static : bool;
  parameters : list (string * parameter);
  statements : list statement;
  last_statement : ending
}.

Inductive definition := Table (width : N) (count : Z) (initial : list Z) | Function (f : function).

(** Latest first, so that each definition is followed by all that it can see. *)
Definition definitions := list (string * definition).

(** The structs of lib/rung.h. Each is taken as an array of bytes, with its members at these offsets. *)
Record struct :=
  { type_name : string; struct_size : Z; byte_members : list (string * Z); array_members : list (string * Z) }.

Definition field_size : Z := 1366.

(** By the one name that a parameter of the type may have. *)
Definition structs : list (string * struct) := [
  ("field", Build_struct "rung_field" field_size
     [("kind", 80); ("backend", 81); ("bytes", 82); ("slot", 83); ("named", 84); ("montgomery", 85)]
     [("modulus", 0); ("r_squared", 86)]);
  ("hasher", Build_struct "rung_sha512_state" 200 [] [("hash", 0)]);
  ("key", Build_struct "rung_ed25519_key" 96 [] [("scalar", 0); ("prefix", 32); ("public_key", 64)]);
  ("verifier", Build_struct "rung_ed25519_verifier" 297 [("started", 296)]
     [("hash", 0); ("signature", 200); ("public_key", 264)]);
  ("signer", Build_struct "rung_ed25519_signer" 593 [("pass", 592)]
     [("nonce_hash", 0); ("challenge_hash", 200); ("scalar", 400); ("prefix", 432); ("public_key", 464);
      ("nonce", 496); ("commitment", 560)])]%string.

(** The errors of lib/rung.h that the subset returns, negated. *)
Definition errors : list (string * Z) :=
  [("RUNG_ERR_POINT", 1); ("RUNG_ERR_FIELD", 4); ("RUNG_ERR_SIGNATURE", 5); ("RUNG_ERR_CONTEXT", 6);
   ("RUNG_ERR_STREAM", 7)]%string.

Fixpoint lookup {A} (x : string) (entries : list (string * A)) : option (A * list (string * A)) :=
  match entries with
  | [] => None
  | (y, a) :: earlier => if String.eqb x y then Some (a, earlier) else lookup x earlier
  end.

Notation "'check' test 'in' rest" := (if test then rest else None) (at level 200, rest at level 200).
