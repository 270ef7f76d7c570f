(** The route of the kernels that decompress a point. DecodeChain.v, DecodeOutcome.v and
    DecodeRoute.v show that it is right.

    x^2 = u / v, where u = y^2 - 1 and v = D y^2 + 1. With z = u v and t = z^((P - 5) / 8), we have
    v (u t)^2 = u c, where the character c = z t^2 is 0 or a fourth root of 1. So x is u t if c is 0
    or 1, is u t I if c is -1, and does not exist otherwise. Two bits of c tell these apart. *)
From Rung.Spec Require Export Edwards.
From Rung.Routes Require Export Bytes Shorthand.

(** * Variables and stops *)

Definition encoded := At "encoded" 0.  (* all but the sign *)
Definition sign_bit := At "sign" 0.
Definition ordinate := At "y" 0.
Definition y_squared := At "y_squared" 0.
Definition numerator := At "u" 0.
Definition radicand := At "z" 0.
Definition raised := At "t" 0.
Definition factor := At "factor" 0.
Definition character := At "character" 0.
Definition candidate := At "candidate" 0.
Definition turned := At "turned" 0.  (* the candidate times I *)
Definition root := At "root" 0.
Definition opposite := At "opposite" 0.
Definition abscissa := At "x" 0.
Definition point_exists := At "exists" 0.

(** These three steer the loops of the chain. *)
Definition progress := At "progress" 0.
Definition squarings := At "squarings" 0.
Definition counter := At "counter" 0.

Definition at_y_squared := At "y_squared" 0.
Definition at_prepared := At "prepared" 0.
Definition at_square := At "square" 0.
Definition at_squared := At "squared" 0.
Definition at_multiply := At "multiply" 0.
Definition at_multiplied := At "multiplied" 0.
Definition at_candidates := At "candidates" 0.
Definition at_rooted := At "rooted" 0.
Definition at_negated := At "negated" 0.

(** * The chain from z to t

    Link k squares t several times. If they are few it then multiplies by z, and otherwise by the t
    at which it began. *)

Definition chain : list nat := [1; 1; 3; 1; 7; 1; 15; 1; 31; 62; 1; 125; 2]%nat.
Definition squarings_in (k : nat) : nat := nth k chain O.
Definition is_short (k : nat) : bool := (squarings_in k <? 3)%nat.

(** How a back end counts: [progress] during link k, and [counter] after i of n squarings. *)
Record steering := { progress_value : nat -> Z; counter_value : nat -> nat -> Z }.

Inductive decode_step :=
| Read | Prepare | Begin (k : nat) | Square | Count (n i : nat) | Multiply | Candidates | Root | Negate | Write.

Definition same_step (a b : decode_step) : {a = b} + {a <> b}.
Proof. decide equality; apply Nat.eq_dec. Defined.

Definition squaring_steps (n : nat) : list decode_step := flat_map (fun i => [Square; Count n i]) (seq 0 n).
Definition link_steps (k : nat) : list decode_step := Begin k :: squaring_steps (squarings_in k) ++ [Multiply].
Definition chain_steps : list decode_step := flat_map link_steps (seq 0 (length chain)).

(** * Legs *)

Definition root_choice : fork := {|
  reads := [character; candidate; turned]; writes := [root];
  cases := [([Field character 2 1 0], least P root [candidate] (Var 0));
            ([Field character 2 1 1], least P root [turned] (Var 0))]
|}.

Definition point_case (parity sign : Z) : list premise * list promise :=
  ([Field character 4 1 0; Field root 0 1 parity; given sign_bit sign],
   [set_to point_exists 1; Is ordinate (Get ordinate); Is abscissa (Get (if parity =? sign then root else opposite))]).

Definition no_point_case : list premise * list promise :=
  ([Field character 4 1 1], [set_to point_exists 0; set_to ordinate 1; set_to abscissa 0]).

Definition output_choice : fork := {|
  reads := [character; root; sign_bit; ordinate]; writes := [abscissa; ordinate; point_exists];
  cases := [no_point_case; point_case 0 0; point_case 0 1; point_case 1 0; point_case 1 1]
|}.

Section Steered.
  Variable s : steering.

  (** What holds when k links are done. *)
  Definition after_links (k : nat) : list premise :=
    match k with O => [] | S j => [given progress (progress_value s j)] end.

  Definition decode_leg (name : decode_step) : leg :=
    match name with
    | Read =>
        straight entry at_y_squared [] [ordinate; y_squared]
          (Congruent P [encoded] [y_squared] [Times (Var 0) (Var 0)] :: least P ordinate [encoded] (Var 0))
    | Prepare =>
        let u := Minus (Var 0) (Num 1) in
        let z := Times u (Plus (Times (Num D) (Var 0)) (Num 1)) in
        straight at_y_squared at_prepared [] [numerator; radicand; raised]
          [Congruent P [y_squared] [numerator; radicand; raised] [u; z; z]]
    | Begin k =>
        straight (match k with O => at_prepared | S _ => at_multiplied end) at_square (after_links k)
          [progress; squarings; counter; factor]
          [set_to progress (progress_value s k); set_to squarings (Z.of_nat (squarings_in k));
           set_to counter (counter_value s (squarings_in k) 0);
           Congruent P [if is_short k then radicand else raised] [factor] [Var 0]]
    | Square => straight at_square at_squared [] [raised] [Congruent P [raised] [raised] [Times (Var 0) (Var 0)]]
    | Count n i =>
        let needs := [given squarings (Z.of_nat n); given counter (counter_value s n i)] in
        if (S i <? n)%nat then straight at_squared at_square needs [counter] [set_to counter (counter_value s n (S i))]
        else straight at_squared at_multiply needs [counter] []
    | Multiply =>
        straight at_multiply at_multiplied [] [raised] [Congruent P [raised; factor] [raised] [Times (Var 0) (Var 1)]]
    | Candidates =>
        let x := Times (Var 0) (Var 1) in
        straight at_multiplied at_candidates (after_links (length chain)) [candidate; turned; character]
          (Congruent P [numerator; raised] [candidate; turned] [x; Times x (Num I)] ::
           least P character [radicand; raised] (Times (Var 0) (Times (Var 1) (Var 1))))
    | Root => forking at_candidates at_rooted root_choice
    | Negate => straight at_rooted at_negated [] [opposite] (least P opposite [root] (Minus (Num 0) (Var 0)))
    | Write => forking at_negated exit output_choice
    end.

  Definition decode_itinerary : itinerary := {|
    same_leg := same_step; leg_of := decode_leg;
    route _ := [Read; Prepare] ++ chain_steps ++ [Candidates; Root; Negate; Write];
    in_variables := [(encoded, (O, bit_field 0 255)); (sign_bit, (O, bit_field 255 1))];
    out_variables := [(abscissa, bit_field 0 256); (ordinate, bit_field 256 256); (point_exists, bit_field 512 64)]
  |}.
End Steered.
