(** Trusted. From the bytes of a C file to tokens.

    Backslashes and question marks are refused even in comments, so there is no line splice
    and no trigraph, and a comment ends where it seems to. *)
From Coq Require Export String.
From Coq Require Import Ascii.
From Rung.Machine Require Export Micro.

Inductive token :=
| Symbol (spelling : string)  (* a name, a keyword or a punctuator *)
| Numeral (value : Z)
| Directive (line : string).  (* all of a line that starts with # *)

Local Open Scope string_scope.

Definition between (low high : ascii) : ascii -> bool :=
  let (low, high) := (N_of_ascii low, N_of_ascii high) in
  fun c => let code := N_of_ascii c in (low <=? code)%N && (code <=? high)%N.

Definition is_digit := between "0" "9".
Definition is_lower := between "a" "z".
Definition is_upper := between "A" "Z".
Definition is_printable := between " " "~".
Definition is_newline := Ascii.eqb "010".
Definition in_word (c : ascii) : bool := is_lower c || is_digit c || is_upper c || Ascii.eqb c "_".

Definition is_plain (c : ascii) : bool :=
  is_newline c || is_printable c && negb (Ascii.eqb c "\" || Ascii.eqb c "?").

Definition every (test : ascii -> bool) (s : string) : bool := forallb test (list_ascii_of_string s).

(** What follows [start] in [s], if [s] begins so. *)
Fixpoint after (start s : string) : option string :=
  match start, s with
  | "", _ => Some s
  | String a start, String b s => if Ascii.eqb a b then after start s else None
  | _, _ => None
  end.

Fixpoint span (test : ascii -> bool) (s : string) : string * string :=
  match s with
  | String c rest => if test c then let (run, rest) := span test rest in (String c run, rest) else ("", s)
  | "" => ("", "")
  end.

Fixpoint end_of_comment (s : string) : option string :=
  match after "*/" s, s with
  | Some rest, _ => Some rest
  | None, String _ rest => end_of_comment rest
  | None, "" => None
  end.

Definition digit_value (c : ascii) : Z := Z.of_N (N_of_ascii c) - if is_digit c then 48 else 87.

Definition digits_value (radix : Z) (s : string) : Z :=
  fold_left (fun n c => radix * n + digit_value c) (list_ascii_of_string s) 0.

(** No octal and no suffix. The bounds keep a number from widening the type of an operation. *)
Definition numeral (s : string) : option token :=
  let below limit n := if (n <? limit)%Z then Some (Numeral n) else None in
  match after "0x" s, after "0" s with
  | Some digits, _ =>
      if every (fun c => is_digit c || between "a" "f" c) digits && negb (digits =? "")
      then below (2 ^ 64) (digits_value 16 digits) else None
  | None, Some (String _ _) => None
  | None, _ => if every is_digit s then below (2 ^ 31) (digits_value 10 s) else None
  end.

(** Longest first. C's other punctuators are refused here, or split into two that never parse. *)
Definition punctuators : list string :=
  ["<<="; ">>="; "<<"; ">>"; "++"; "+="; "-="; "*="; "&="; "|="; "^="; "=="; "!="; "->";
   "("; ")"; "["; "]"; "{"; "}"; ","; ";"; "="; "<"; "+"; "-"; "*"; "&"; "|"; "^"; "~"].

Fixpoint punctuator (choices : list string) (s : string) : option (token * string) :=
  match choices with
  | [] => None
  | p :: others => match after p s with Some rest => Some (Symbol p, rest) | None => punctuator others s end
  end.

Fixpoint scan (fuel : nat) (line_start : bool) (s : string) (found : list token) : option (list token) :=
  match fuel, s with
  | _, "" => if line_start then Some (rev' found) else None
  | O, _ => None
  | S fuel, String c rest =>
      if is_newline c || Ascii.eqb c " " then scan fuel (is_newline c) rest found
      else if line_start && Ascii.eqb c "#" then
        let (line, rest) := span (fun c => negb (is_newline c)) s in scan fuel false rest (Directive line :: found)
      else if in_word c then
        let (run, rest) := span in_word s in
        let? t := if is_digit c then numeral run else Some (Symbol run) in scan fuel false rest (t :: found)
      else match after "/*" s with
      | Some comment => let? rest := end_of_comment comment in scan fuel false rest found
      | None => let? (t, rest) := punctuator punctuators s in scan fuel false rest (t :: found)
      end
  end.

(** No macro of the prelude starts with one of these. *)
Definition macro_prefixes : list string := ["FIELD_"; "HASH_"; "ED25519_"].

(** The line [#define NAME number], with one space before the number and none after. *)
Definition defined_number (line : string) : option (string * token) :=
  let? rest := after "#define " line in
  let (name, rest) := span in_word rest in
  let? digits := after " " rest in
  let? n := if digits then None else numeral digits in
  if existsb (fun start => prefix start name) macro_prefixes then Some (name, n) else None.

Fixpoint expand (macros : list (string * token)) (ts : list token) : list token :=
  match ts with
  | [] => []
  | Directive line as t :: ts =>
      match defined_number line with Some m => expand (m :: macros) ts | None => t :: expand macros ts end
  | Symbol s as t :: ts =>
      match find (fun m => fst m =? s) macros with Some (_, n) => n | None => t end :: expand macros ts
  | t :: ts => t :: expand macros ts
  end.

Definition tokens (file : list Byte.byte) : option (list token) :=
  let s := string_of_list_byte file in
  if every is_plain s then option_map (expand []) (scan (List.length file) true s []) else None.
