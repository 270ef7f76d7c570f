(** Trusted. From tokens to syntax, by recursive descent, with the few preprocessor lines
    that a file may have. *)
From Rung.Machine Require Export C.Syntax.
From Rung.Machine Require Import C.Lexer.

Local Open Scope string_scope.

(** * Combinators *)

Definition parser (A : Type) := list token -> option (A * list token).

Definition give {A} (a : A) : parser A := fun ts => Some (a, ts).
Definition refuse {A} : parser A := fun _ => None.
Definition next {A B} (p : parser A) (q : A -> parser B) : parser B := fun ts => let? (a, ts) := p ts in q a ts.
Definition either {A} (p q : parser A) : parser A := fun ts => match p ts with None => q ts | found => found end.

Local Notation "x <- p ; q" := (next p (fun x => q)) (at level 80, p at level 70, right associativity).
Local Notation "p >> q" := (next p (fun _ => q)) (at level 80, right associativity).
Local Infix "<|>" := either (at level 85, right associativity).

Definition one {A} (accept : token -> option A) : parser A := fun ts =>
  match ts with t :: ts => let? a := accept t in Some (a, ts) | [] => None end.

Definition one_of {A} (meanings : list (string * A)) : parser A :=
  one (fun t => match t with Symbol s => option_map fst (lookup s meanings) | _ => None end).

Definition symbol (s : string) : parser unit := one_of [(s, tt)].
Definition the (symbols : list string) : parser unit := fold_right (fun s rest => symbol s >> rest) (give tt) symbols.
Definition optional {A} (p : parser A) : parser (option A) := (a <- p; give (Some a)) <|> give None.
Definition flag (s : string) : parser bool := symbol s >> give true <|> give false.

(** The tokens serve as fuel. *)
Definition many {A} (p : parser A) : parser (list A) := fun ts =>
  (fix more (fuel ts : list token) :=
     match fuel, p ts with
     | _ :: fuel, Some (a, ts) => let? (others, ts) := more fuel ts in Some (a :: others, ts)
     | _, _ => Some ([], ts)
     end) ts ts.

Definition separated {A} (s : string) (p : parser A) : parser (list A) :=
  a <- p; others <- many (symbol s >> p); give (a :: others).
Definition commas {A} : parser A -> parser (list A) := separated ",".
Definition enclosed {A} (left right : string) (p : parser A) : parser A :=
  symbol left >> a <- p; symbol right >> give a.

(** * Words *)

Definition widths : list (string * N) := [("uint8_t", 8); ("uint32_t", 32); ("uint64_t", 64); ("__uint128_t", 128)]%N.

Definition reserved : list string :=
  map fst widths ++ map fst structs ++ map (fun entry => type_name (snd entry)) structs ++
  ["int8_t"; "size_t";
   "asm"; "auto"; "break"; "case"; "char"; "const"; "continue"; "default"; "do"; "double"; "else"; "enum";
   "extern"; "float"; "for"; "goto"; "if"; "inline"; "int"; "long"; "register"; "restrict"; "return"; "short";
   "signed"; "sizeof"; "static"; "struct"; "switch"; "typedef"; "union"; "unsigned"; "void"; "volatile"; "while"].

Definition is_name (s : string) : bool :=
  match s with
  | String c _ => is_lower c && every (fun c => negb (is_upper c)) s && negb (existsb (String.eqb s) reserved)
  | "" => false
  end.

Definition name : parser string := one (fun t => match t with Symbol s => check is_name s in Some s | _ => None end).
Definition number : parser Z := one (fun t => match t with Numeral n => Some n | _ => None end).
Definition word_type : parser N := one_of widths.

(** The name of a struct parameter, and a struct's type. Each gives its entry in [structs]. *)
Definition struct_name := one_of (map (fun entry => (fst entry, entry)) structs).
Definition struct_type := one_of (map (fun entry => (type_name (snd entry), entry)) structs).

(** * Expressions *)

Definition operators : list (string * infix) :=
  [("+", Plain Add); ("-", Plain Sub); ("*", Plain Mul); ("&", Plain And); ("|", Plain Or); ("^", Plain Xor);
   ("<<", ShiftLeft); (">>", Plain ShiftRight)].

Section Expressions.
  Variable operand : parser expression.

  (** [first] and one or more further operands, grouped from the left. *)
  Definition chain (op : parser infix) (item : parser expression) (first : expression) : parser expression :=
    links <- many (o <- op; e <- item; give (o, e));
    if links then refuse else give (fold_left (fun a link => Infix (fst link) a (snd link)) links first).

  Definition among (symbols : list string) : parser infix :=
    one_of (filter (fun entry => existsb (String.eqb (fst entry)) symbols) operators).

  Definition product_from (first : expression) : parser expression := chain (among ["*"]) operand first <|> give first.

  (** Any other mix of operators leaves one unread, which nothing that follows accepts. *)
  Definition operation : parser expression :=
    a <- operand;
    (chain (among ["&"]) operand a <|> chain (among ["|"]) operand a <|> chain (among ["^"]) operand a <|>
     (op <- among ["<<"; ">>"]; b <- operand; give (Infix op a b)) <|>
     (a <- product_from a; (chain (among ["+"; "-"]) (next operand product_from) a <|> give a))).

  Definition place : parser expression :=
    (x <- name; ((i <- enclosed "[" "]" operation; give (Index x i)) <|> give (Name x))) <|>
    (s <- struct_name; symbol "->" >> n <- one_of (byte_members (snd s)); give (Index (fst s) (Number n))).

  Definition comparison : parser expression :=
    (a <- operation; symbol "<" >> b <- operation; give (Less a b)) <|>
    (x <- name; the ["!="; "NULL"] >> give (NotNull x)).
End Expressions.

Fixpoint operand_within (depth : nat) (ts : list token) : option (expression * list token) :=
  match depth with
  | O => None
  | S depth =>
      let inner ts := operand_within depth ts in
      ((n <- number; give (Number n)) <|>
       (w <- enclosed "(" ")" word_type; e <- inner; give (Cast w e)) <|>
       (symbol "~" >> e <- inner; give (Complement e)) <|>
       (the ["("; "size_t"; ")"] >> enclosed "(" ")" (comparison inner)) <|>
       (the ["RUNG_MIN"; "("] >> a <- operation inner; b <- enclosed "," ")" (operation inner);
        give (Minimum a b)) <|>
       (symbol "SIZE_MAX" >> give SizeMax) <|>
       enclosed "(" ")" (operation inner) <|> place inner) ts
  end.

Definition deepest : nat := 50.
Definition operand := operand_within deepest.
Definition value := operation operand.

(** * Statements *)

(** Only a pointer to a struct has its name, and this is its only use but [place]. *)
Definition pointer : parser expression :=
  s <- struct_name;
  ((symbol "->" >> n <- one_of (array_members (snd s)); give (Infix (Plain Add) (Name (fst s)) (Number n))) <|>
   give (Name (fst s))).

Definition argument : parser expression :=
  (symbol "(" >> flag "const" >> the ["uint8_t"; "*"; ")"] >> e <- (value <|> pointer); give (AsBytes e)) <|>
  (symbol "sizeof" >> s <- enclosed "(" ")" struct_type; give (Number (struct_size (snd s)))) <|> value <|> pointer.

Definition argument_list := enclosed "(" ")" (commas argument).
Definition initializer := enclosed "{" "}" (ns <- commas number; flag "," >> give ns).

Definition declaration : parser statement :=
  const <- flag "const"; w <- word_type; x <- name;
  ((count <- enclosed "[" "]" number; initial <- optional (symbol "=" >> initializer);
    give (DeclareArray const w x count initial)) <|>
   (symbol "=" >> f <- name; args <- argument_list; give (DeclareResult const w x f args)) <|>
   (symbol "=" >> e <- value; give (Declare const w x e))).

Definition size_declaration : parser statement :=
  the ["const"; "size_t"] >> x <- name; symbol "=" >>
  ((f <- name; args <- argument_list; give (DeclareAnswer x f args)) <|>
   (e <- value; give (DeclareSize x e)) <|>
   (the ["("; "size_t"; ")"] >> p <- place operand;
    match p with Index a i => give (DeclareSizeFrom x a i) | _ => refuse end)).

Definition assignment : parser statement :=
  p <- place operand;
  ((symbol "=" >> e <- value; give (Update p e)) <|>
   (op <- one_of (map (fun entry => (fst entry ++ "=", snd entry)) operators); e <- value;
     give (Update p (Infix op p e)))).

Definition simple_statement : parser statement :=
  declaration <|> size_declaration <|> assignment <|>
  (f <- name; args <- argument_list; give (Procedure f args)) <|>
  (the ["volatile"; "uint8_t"; "*"] >> x <- name; the ["="; "("; "volatile"; "uint8_t"; "*"; ")"] >>
   buffer <- name; give (DeclareBytes x buffer)) <|>
  (the ["("; "void"; ")"] >> x <- name; give (Unused x)) <|>
  (symbol "RUNG_BARRIER" >> x <- enclosed "(" ")" name; give (Barrier x)) <|>
  (symbol "RUNG_WIPE" >> x <- enclosed "(" ")" name; give (Wipe x)).

(** In C, [i < a & b] is [(i < a) & b]. The bound is a [size_t], whose operators all bind tighter. *)
Fixpoint statement_within (depth : nat) (ts : list token) : option (statement * list token) :=
  match depth with
  | O => None
  | S depth =>
      let block := enclosed "{" "}" (many (fun ts => statement_within depth ts)) in
      ((the ["for"; "("; "size_t"] >> i <- name; symbol "=" >> first <- number; the [";"; i; "<"] >>
        bound <- value; the [";"; i; "++"; ")"] >> body <- block; give (For i first bound body)) <|>
       (the ["if"; "("] >> x <- name; equal <- one_of [("==", true); ("!=", false)]; n <- number; symbol ")" >>
        body <- block; give (If x equal n body)) <|>
       (s <- simple_statement; symbol ";" >> give s)) ts
  end.

(** * Definitions *)

Definition named_parameter : parser (string * parameter) :=
  (symbol "size_t" >> x <- name; give (x, ByValue Size)) <|>
  (const <- flag "const"; (symbol "void" <|> symbol "char" <|> symbol "int8_t") >> symbol "*" >> x <- name;
   give (x, VoidPointer const)) <|>
  (const <- flag "const"; s <- struct_type; the ["*"; fst s] >> give (fst s, ByAddress const 8 None)) <|>
  (const <- flag "const"; w <- word_type;
   ((symbol "*" >> x <- name; give (x, ByAddress const w None)) <|>
    (x <- name; ((count <- enclosed "[" "]" number; give (x, ByAddress const w (Some count))) <|>
                 give (x, ByValue (Unsigned w)))))).

Definition flagged_error : parser (string * Z) :=
  the ["("; "int"; ")"; "("] >> x <- name; symbol "&" >> mask <- number; the [")"; "*"] >> n <- one_of errors;
  if (mask =? 1)%Z then give (x, n) else refuse.

(** Reads a result type, and gives the parser of the matching last statement. *)
Definition result_type : parser (parser ending) :=
  (symbol "void" >> give (give Void)) <|>
  (w <- word_type; give (e <- enclosed "return" ";" value; give (ReturnWord w e))) <|>
  (symbol "size_t" >> give (e <- enclosed "return" ";" value; give (ReturnSize e))) <|>
  (symbol "int" >> give (enclosed "return" ";"
     (flags <- (symbol "RUNG_OK" >> give [] <|> separated "+" flagged_error); give (ReturnStatus flags)))).

(** It changes nothing that C can see. *)
Definition scrub := optional (the ["RUNG_SCRUB"; "("; ")"; ";"]).

Definition named_definition : parser (string * definition) :=
  (the ["static"; "const"] >> w <- word_type; x <- name; count <- enclosed "[" "]" number;
   initial <- enclosed "=" ";" initializer; give (x, Table w count initial)) <|>
  (static <- ((symbol "static" >> flag "inline" >> give true) <|> give false);
   last_parser <- result_type; f <- name; ps <- enclosed "(" ")" (commas named_parameter);
   symbol "{" >> body <- many (statement_within deepest); scrub >> e <- last_parser; symbol "}" >>
   give (f, Function {| is_static := static; parameters := ps; statements := body; last_statement := e |})).

(** * Files *)

Definition directive (start : string) : parser string :=
  one (fun t => match t with Directive line => after start line | _ => None end).
Definition line (whole : string) : parser unit := rest <- directive whole; if rest then give tt else refuse.

(** lib/prelude.h is not read. Its macros are statements of the subset. *)
Definition prelude := line "#include ""prelude.h""".

Definition parse_all {A} (p : parser A) (file : list Byte.byte) : option A :=
  let? ts := tokens file in let? (a, unread) := p ts in if unread then Some a else None.

(** The guard is [RUNG_..._H], which is no token of the subset. *)
Definition header : parser (list (string * definition)) :=
  guard <- directive "#ifndef RUNG_";
  if every in_word guard && (substring (String.length guard - 2) 2 guard =? "_H") then
    line ("#define RUNG_" ++ guard) >> prelude >> ds <- many named_definition; line "#endif" >> give ds
  else refuse.

Definition included (headers : list (string * list Byte.byte)) : parser (list (string * definition)) :=
  quoted <- directive "#include ";
  match lookup quoted (map (fun h => ("""" ++ fst h ++ """", snd h)) headers) with
  | Some (file, _) => match parse_all header file with Some ds => give ds | None => refuse end
  | None => refuse
  end.

(** Where RUNG_HAVE_PORTABLE64 is not defined, the file's functions do not exist. *)
Definition main_file (headers : list (string * list Byte.byte)) : parser (list (string * definition)) :=
  earlier <- many (included headers); prelude >>
  own <- ((line "#ifdef RUNG_HAVE_PORTABLE64" >> ds <- many named_definition; line "#endif" >> give ds) <|>
          many named_definition);
  give (List.concat earlier ++ own)%list.

Fixpoint distinct (ds : definitions) : bool :=
  match ds with [] => true | (x, _) :: earlier => if lookup x earlier then false else distinct earlier end.

Definition parse (main : list Byte.byte) (headers : list (string * list Byte.byte)) : option definitions :=
  let? ds := parse_all (main_file headers) main in check distinct ds in Some (rev ds).
