(** Untrusted. Finds a ladder's invariant: which registers or stack slots hold the limbs, the
    scalar and the counter, by their values on a sample input; and the least bounds on the
    limbs, by iteration. A kernel only says which lane is which coordinate. *)
From Rung.Hints Require Export Loop.

(** Limb [k] of every coordinate is in one vector, which is to be found. *)
Record sketch := {
  stack_alignment_bits : N;
  positions : limb_positions;
  lane : nat -> nat -> N * N;  (* coordinate, limb: first bit in the vector, and width *)
  signed_limbs : bool;
  sign : nat -> Z;  (* a coordinate is [sign * limbs + skew] *)
  skew : nat -> Z;
  telltale : nat  (* a coordinate, with sign 1, that starts out different for each point *)
}.

Definition part (v : view) (o n : N) (signed : bool) : view :=
  {| place := place v; first_bit := first_bit v + o; bit_count := n; is_signed := signed |}.

Definition constant_in (st : store) (v : view) : option Z :=
  let? w := peek_view st v in let? z := as_constant w in Some (if is_signed v then signed (bit_count v) z else z).

Definition holds_value (st : store) (test : Z -> bool) (v : view) : bool :=
  match constant_in st v with Some z => test z | None => false end.

Definition or_reject {A} (lp : loop) (what : string) (x : option A) : verdict A :=
  match x with
  | Some a => Accepted a
  | None => Rejected (at_instruction (head lp) "the hint finder cannot locate" [claim what 0])
  end.

Fixpoint all_some {A} (l : list (option A)) : option (list A) :=
  match l with [] => Some [] | x :: l => let? a := x in let? rest := all_some l in Some (a :: rest) end.

Definition limb_widths (l : ladder) (positions : limb_positions) : list N :=
  map (fun '(low, high) => high - low)%N (combine positions (tl positions ++ [Z.to_N (Z.log2_up (prime l))])).

Section Cells.
  Variables (d : design) (word_width : N) (run : sample_run).
  Notation l := (algorithm d).

  Definition words : list view := filter (fun v => (bit_count v <=? word_width)%N) (carriers run).

  Definition word_that (before after : Z -> bool) : option view :=
    find (fun v => holds_value (first_visit run) before v && holds_value (second_visit run) after v) words.

  Definition shift_register_bits : N := 256.

  Definition sample_register : Z :=
    let (o, n) := scalar_bits d in
    shift_left (shift_left (extract o n sample) o + scalar_bias d) (shift_register_bits - N.of_nat (steps l)).

  (** Everything but the limbs. *)
  Definition find_cells (coordinates : list quantity) : verdict invariant :=
    let lp := found_loop run in
    let count := Z.of_nat (steps l) in
    let offsets := map (fun j => N.of_nat j * word_width)%N (seq 0 (N.to_nat (shift_register_bits / word_width))) in
    accept counter := or_reject lp "the counter" (word_that (Z.eqb count) (Z.eqb (count - 1))) in
    accept last := or_reject lp "the last scalar bit" (word_that (Z.eqb 0) (Z.ltb 0)) in
    accept mask := or_reject lp "the mask of the last bit" (constant_in (second_visit run) last) in
    accept scalar := or_reject lp "the scalar" (all_some (map
      (fun o => option_map (pair (pow2 o)) (word_that (Z.eqb (extract o word_width sample_register)) (fun _ => true)))
        offsets)) in
    let (weight, top) := List.last scalar (0, counter) in
    Accepted {|
      Check.coordinates := coordinates;
      limb_bounds := flat_map (fun q => map (fun t => anything (snd t)) (terms q)) coordinates;
      Check.counter := counter;
      counts_up := false;
      scalar_low := removelast scalar ++ [(weight, part top 0 (word_width - 1) false)];
      scalar_top := part top (word_width - 1) 1 false;
      register_bits := shift_register_bits;
      last_bit := (last, mask) |}.

  Variable s : sketch.

  Definition limb_view (vector : view) (coordinate k : nat) : view :=
    let (o, n) := lane s coordinate k in part vector o n (signed_limbs s).

  (** The vectors whose limbs, from [k] up, add to [rest]. *)
  Fixpoint match_limbs (k : nat) (ps : limb_positions) (rest : Z) : option (list view) :=
    match ps with
    | [] => if rest =? 0 then Some [] else None
    | position :: higher =>
        first_of (fun vector =>
          let? limb := constant_in (first_visit run) (limb_view vector (telltale s) k) in
          let rest := rest - shift_left limb position in
          if extract 0 (hd 0%N higher) rest =? 0 then option_map (cons vector) (match_limbs (S k) higher rest)
            else None)
          (filter (fun v => (word_width <? bit_count v)%N) (carriers run))
    end.

  Definition find_coordinates : verdict (list quantity) :=
    let parameters := map (fun '(o, n) => extract o n sample) (parameter_bits d) in
    let target := (evaluate parameters (nth (telltale s) (Ladder.start l) (Num 0)) - skew s (telltale s)) mod prime l in
    accept vectors := or_reject (found_loop run) "the limbs"
      (first_of (fun copies => match_limbs 0 (positions s) (target + copies * prime l)) [0; 1; -1; 2; 3; 4]) in
    Accepted (map (fun c => {|
      terms := map (fun '(k, (position, vector)) => (sign s c * pow2 position, limb_view vector c (N.to_nat k)))
                 (numbered (combine (positions s) vectors));
      bias := skew s c |}) (seq 0 (2 * dimension l))).
End Cells.

Section Bounds.
  Variables (abi : convention) (f : contract) (p : program) (flags : list Z) (d : design) (lp : loop) (inv : invariant).
  Notation sh := (kernel_shape flags d lp).

  Definition with_bounds (ranges : list interval) : invariant := {|
    coordinates := coordinates inv; limb_bounds := combine (map fst (limb_bounds inv)) ranges; counter := counter inv;
    counts_up := counts_up inv;
    scalar_low := scalar_low inv; scalar_top := scalar_top inv;
    register_bits := register_bits inv; last_bit := last_bit inv |}.

  (** Runs a segment, and reports the ranges of the limbs instead of checking them. *)
  Definition limb_ranges (A : anchor) (g : segment) : verdict (anchor * list interval) :=
    let m :=
      let! before := enter A g in
      let! (after, _) := execute (layout_of abi p sh) (text p) (from g) (until g) before in
      let! xs := traverse (observe_view after) (map fst (limb_bounds inv)) in
      analyse (next_atom A) (store_atoms after ++ flat_map source_atoms xs) ;;
      let! vs := traverse (value_of []) xs in
      ret (after, map range vs) in
    accept (after, ranges, context, next) := number_atoms (m (learnt A)) (next_atom A) in
    Accepted ({| snapshot := after; learnt := context; next_atom := next; saved := []; carried := [] |}, ranges).

  Definition hulls (is js : list interval) : list interval := map (fun '(i, j) => hull i j) (combine is js).

  Fixpoint widen (A : anchor) (rounds : nat) (ranges : list interval) : verdict (list interval) :=
    match rounds with
    | O => Accepted ranges
    | S rounds =>
        accept (_, plain) := limb_ranges A (body d lp (with_bounds ranges) (Const 0 0) false false) in
        accept (_, swapped) := limb_ranges A (body d lp (with_bounds ranges) (Const 0 0) true false) in
        let next := hulls plain swapped in
        if forallb (fun '(i, j) => included i j) (combine next ranges) then Accepted ranges
          else widen A rounds (hulls ranges next)
    end.

  Definition find_bounds : verdict invariant :=
    accept entry := entry_anchor abi f p sh in
    accept (A, first) := limb_ranges entry (setup abi p flags d lp inv) in
    accept ranges := widen A 8 first in
    Accepted (with_bounds ranges).
End Bounds.

Definition find_hints abi f (p : option program) (flags : list Z) (design_for : list Z -> design) (s : sketch) :
  verdict hints :=
  match p with
  | None => Rejected (at_instruction 0 "the decoder refuses the code" [])
  | Some p =>
      let d := design_for flags in
      accept frame_size := find_frame abi f p flags d (stack_alignment_bits s) in
      accept run := run_sample abi f p flags d (stack_alignment_bits s) frame_size in
      accept coordinates := find_coordinates d (word_bits abi) run s in
      accept inv := find_cells d (word_bits abi) run coordinates in
      accept inv := find_bounds abi f p flags d (found_loop run) inv in
      Accepted {| the_loop := found_loop run; the_invariant := inv |}
  end.
