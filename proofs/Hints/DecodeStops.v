(** Untrusted. Where the kernels that decompress a point keep the variables of their route. *)
From Rung.Algorithms Require Export DecodeLegs.
From Rung.Hints Require Export Background FieldHolders.
From Rung.Hints Require Import Statements.
From Rung.Machine Require Import C.Load.

(** The variables that are live at each stop. *)
Definition live_at_stops : list (label * list label) :=
  let always := [ordinate; sign_bit] in
  let in_chain := always ++ [numerator; radicand; raised] in
  let in_link := progress :: factor :: in_chain in
  [(at_y_squared, y_squared :: always); (at_prepared, in_chain);
   (at_square, squarings :: counter :: in_link); (at_squared, squarings :: counter :: in_link);
   (at_multiply, in_link); (at_multiplied, progress :: in_chain);
   (at_candidates, character :: candidate :: turned :: always); (at_rooted, character :: root :: always);
   (at_negated, character :: root :: opposite :: always)].

Definition decode_sketches (marks : list landmark) (mark_of : label -> label)
    (holders_at : landmark -> list (label * holder)) : list sketch :=
  map (fun '(name, live) =>
    stop_at_mark marks name (mark_of name) (fun m => filter (fun entry => among live (fst entry)) (holders_at m)))
    live_at_stops.

(** Both languages give these the same names. *)
Definition common_holders (element : string -> holder) (m : landmark) : list (label * holder) :=
  [(ordinate, plain (spot m "y" 0 256)); (character, plain (spot m "character" 0 256));
   (root, ranged (spot m "root" 0 256) (0, P - 1)); (opposite, plain (spot m "opposite" 0 256));
   (numerator, element "u"); (radicand, element "z"); (raised, element "t"); (factor, element "factor")]%string.

(** * Jasmin *)

(** [progress] holds the rest of the chain, a byte for each link, from the top down. [counter] counts down. *)
Definition by_schedule : steering := {|
  progress_value k := decode (map Z.of_nat (rev (firstn 16 (skipn k chain ++ repeat O 16))));
  counter_value n i := Z.of_nat (n - i)
|}.

Definition sketches_in_words (marks : list landmark) : list sketch :=
  decode_sketches marks (fun name => name) (fun m =>
    let product name :=
      limbs_at four_words (fun k => if (k <? 3)%nat then unsigned_range 64 else (0, 2 ^ 63)) m name 0 in
    common_holders (saturated m) m ++
    [(sign_bit, plain (spot m "last" 63 1)); (y_squared, saturated m "square");
     (candidate, product "x"%string); (turned, product "turned"%string); (progress, plain (spot m "schedule" 0 128));
     (squarings, plain (spot m "schedule" 120 8)); (counter, plain (spot m "remaining" 0 64))]).

(** * C *)

Definition by_indices : steering := {| progress_value := Z.of_nat; counter_value _ := Z.of_nat |}.

(** The static functions of the kernel [name] begin with [prefix]. *)
Definition c_mark (name prefix : string) (x : label) : label :=
  let in_kernel f := At (name ++ ": " ++ prefix ++ f) in
  let in_power what := At (prefix ++ "power: " ++ what) in
  match labelled x
    [(at_y_squared, in_kernel "sub" 0); (at_prepared, in_power (prefix ++ "copy") 1);
     (at_square, in_power "for j" 0); (at_squared, in_power "next j" 0); (at_multiply, in_power "after for j" 0);
     (at_multiplied, in_power "next i" 0); (at_candidates, in_kernel "swap" 0);
     (at_rooted, in_kernel "from_bytes" 1); (at_negated, in_kernel "output" 0)]%string%nat
  with Some mark => mark | None => x end.

Definition sketches_in_limbs (r : radix) (source : c_source) (name prefix : string) : list sketch :=
  decode_sketches (from_c 4096 source name) (c_mark name prefix) (fun m =>
    common_holders (tight r m) m ++
    [(sign_bit, plain (spot m "last" 7 1)); (y_squared, tight r m "t"); (candidate, tight r m "x");
     (turned, tight r m "turned"); (progress, plain (spot m "i" 0 64)); (squarings, plain (spot m "n" 0 64));
     (counter, plain (spot m "j" 0 64))]).
