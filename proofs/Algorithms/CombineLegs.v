(** The route of the double-scalar multiplication: Straus's method, on signed digits of four bits.

    It negates a and c, and fills a table with the entries of -a to -8 a. Each of 64 rounds then
    multiplies the sum by 16, and adds a multiple of BASE and one of -a. Last, it adds -c. *)
From Rung.Algorithms Require Export CombineFormulas.
From Rung.Routes Require Export Kernel Shorthand.

(** * Variables *)

Definition input_s := At "s" 0.
Definition input_k := At "k" 0.
Definition input_a := [At "a" 0; At "a" 1].
Definition input_c := [At "c" 0; At "c" 1].

Definition the_sum : list label := [At "x" 0; At "y" 0; At "z" 0; At "t" 0].

(** Rows 0 to 7 are the table. *)
Definition row (j : nat) : list label := [At "minus" j; At "plus" j; At "dt" j; At "ez" j].
Definition table_rows : list label := flat_map row (seq 0 8).
Definition addend : list label := row 8.
Definition last_addend : list label := row 9.

Inductive side := OfBase | OfA.

(** At first a scalar plus [EIGHTS], so that each nibble is a digit plus 8. *)
Definition digits (w : side) : label := At "digits" match w with OfBase => 0 | OfA => 1 end.
Definition EIGHTS : Z := 0x8888888888888888888888888888888888888888888888888888888888888888.

Definition row_counter := At "row" 0.
Definition round_counter := At "round" 0.
Definition step_counter := At "step" 0.

(** * Stops *)

Definition at_filling := At "filling" 0.
Definition at_cached := At "cached" 0.
Definition at_picking := At "picking" 0.
Definition at_doubling := At "doubling" 0.
Definition at_doubled := At "doubled" 0.

(** The code adds in four places: for the table, for BASE, for a and for c. *)
Definition at_adding := At "adding".
Definition at_added := At "added".

(** * Legs *)

Inductive step :=
| Start | Cache | Store (j : nat) | Filled (j : nat) | Pick (w : side) | Plus_addend (place : nat)
| Next (i : nat) | Double | Again (j : nat) | Last | Finish.

Definition count_is (x : label) (n : nat) : premise := given x (Z.of_nat n).
Definition count_to (x : label) (n : nat) : promise := set_to x (Z.of_nat n).

(** What the entry of a multiple by [n], up to 8, is computed from, and how. *)
Definition multiple_from (w : side) (n : nat) : list label * list formula :=
  match n, w with
  | O, _ => ([], neutral_entry)
  | S j, OfBase => ([], map Num (nth j base_entries []))
  | S j, OfA => (row j, unchanged_four)
  end.

Definition pick_case (w : side) (nibble : nat) : list premise * list promise :=
  let digit := Z.of_nat nibble - 8 in
  let source := multiple_from w (Z.abs_nat digit) in
  ([Field (digits w) 252 4 (Z.of_nat nibble)],
   [Congruent P (fst source) addend (if digit <? 0 then negated_entry (snd source) else snd source);
    Is (digits w) (Apply Mul (Lit 16) (Part 0 252 (Get (digits w))))]).

Definition pick_fork (w : side) : fork :=
  {| reads := match w with OfBase => [] | OfA => table_rows end;
     writes := digits w :: addend; cases := map (pick_case w) (seq 0 16) |}.

Definition plus_eights (x : label) : term := Apply Micro.Add (Get x) (Lit EIGHTS).

Definition start_leg : leg :=
  straight entry at_filling
    (map (fun x => Between x 0 (2^253 - 1)) [input_s; input_k] ++
     map (fun x => Between x 0 (2^255 - 1)) (input_a ++ input_c))
    ([digits OfBase; digits OfA; row_counter] ++ the_sum ++ last_addend ++ table_rows)
    [Is (digits OfBase) (plus_eights input_s); Is (digits OfA) (plus_eights input_k);
     Congruent P input_c last_addend (entry_of negated_affine); Congruent P input_a the_sum negated_affine;
     count_to row_counter 0].

Definition combine_leg (k : step) : leg :=
  match k with
  | Start => start_leg
  | Cache => straight at_filling at_cached [] addend [Congruent P the_sum addend (entry_of unchanged_four)]
  | Store j =>
      straight at_cached (at_adding 0) [count_is row_counter j] (addend ++ row j)
        [Congruent P addend (row j) unchanged_four; Congruent P (if j then addend else row 0) addend unchanged_four]
  | Filled 7 =>
      straight (at_added 0) at_picking [count_is row_counter 7] (round_counter :: the_sum)
        [count_to round_counter 0; Congruent P [] the_sum neutral_point]
  | Filled j => straight (at_added 0) at_filling [count_is row_counter j] [row_counter] [count_to row_counter (S j)]
  | Pick OfBase => forking at_picking (at_adding 1) (pick_fork OfBase)
  | Pick OfA => forking (at_added 1) (at_adding 2) (pick_fork OfA)
  | Plus_addend n => straight (at_adding n) (at_added n) [] the_sum [Congruent P (the_sum ++ addend) the_sum addition]
  | Next i =>
      straight (at_added 2) at_doubling [count_is round_counter i] [round_counter; step_counter]
        [count_to round_counter (S i); count_to step_counter 0]
  | Double => straight at_doubling at_doubled [] the_sum [Congruent P the_sum the_sum doubling]
  | Again 3 => straight at_doubled at_picking [count_is step_counter 3] [] []
  | Again j => straight at_doubled at_doubling [count_is step_counter j] [step_counter] [count_to step_counter (S j)]
  | Last =>
      straight (at_added 2) (at_adding 3) [count_is round_counter 63] addend
        [Congruent P last_addend addend unchanged_four]
  | Finish =>
      straight (at_added 3) exit [] (firstn 3 the_sum)
        [Congruent P the_sum (firstn 3 the_sum) (firstn 3 unchanged_four)]
  end.

(** * The route *)

Definition filling_round (j : nat) : list step := [Cache; Store j; Plus_addend 0; Filled j].
Definition four_doublings : list step := flat_map (fun j => [Double; Again j]) (seq 0 4).

Definition main_round (i : nat) : list step :=
  match i with O => [] | S before => Next before :: four_doublings end ++
  [Pick OfBase; Plus_addend 1] ++ [Pick OfA; Plus_addend 2].

Definition same_step (a b : step) : {a = b} + {a <> b}.
Proof. repeat decide equality. Defined.

Definition coordinate_field (i : N) : fields := bit_field (256 * i) 256.

Definition combine_itinerary : itinerary := {|
  same_leg := same_step;
  leg_of := combine_leg;
  route _ := Start :: flat_map filling_round (seq 0 8) ++ flat_map main_round (seq 0 64) ++
    [Last; Plus_addend 3; Finish];
  in_variables :=
    [(input_s, (0%nat, bit_field 0 256)); (input_k, (1%nat, bit_field 0 256));
     (At "a" 0, (2%nat, coordinate_field 0)); (At "a" 1, (2%nat, coordinate_field 1));
     (At "c" 0, (3%nat, coordinate_field 0)); (At "c" 1, (3%nat, coordinate_field 1))];
  out_variables := [(At "x" 0, coordinate_field 0); (At "y" 0, coordinate_field 1); (At "z" 0, coordinate_field 2)]
|}.
