(** Untrusted. Where the kernel for four X25519 keeps the variables of its route. *)
From Rung.Algorithms Require Export FourLegs.
From Rung.Hints Require Export InversionStops.
From Rung.Machine Require Import BatchContracts.

Local Open Scope string_scope.
Local Open Scope list_scope.

Section Lane.
  Variables (m : landmark) (lane : nat).

  (** [size] bits of this lane of vector [k], from bit [o] of the lane. *)
  Definition cell (name : string) (k o : nat) (size : N) : view :=
    spot m name (256 * N.of_nat k + 64 * N.of_nat lane + N.of_nat o) size.

  (** Limb 1 ends the carry chain. *)
  Definition carried_limb (k : nat) : interval :=
    (0, pow2 (limb_width radix_32 k) - 1 + if (k =? 1)%nat then 4096 else 0).

  Definition element (name : string) (n o : nat) : holder :=
    in_limbs (positions radix_32) (fun k => cell name (10 * n + k) o 32) carried_limb.

  Definition unmasked (n : nat) : holder :=
    in_limbs (positions radix_32)
      (fun k => cell "second" (10 * n + k) 0 (if (k =? 1)%nat then 32 else limb_width radix_32 k)) carried_limb.

  (** Diagonal d - 4 of one of the three matrices. *)
  Definition diagonal (part d : nat) (w : Z) : limb :=
    let size := (if (d <? 4)%nat then 19 else 1) * 2 ^ 26 in
    {| weight := w; limb_view := as_signed (cell "matrix" (9 * part + d) 0 32);
       limb_range := (if (part =? 0)%nat then 0 else - size, if (9 * part + d =? 13)%nat then 19 * size else size) |}.

  (** Rows share limbs, so the checker must not solve for one. It would if its weight were 1. *)
  Definition row_holder (i : nat) : holder := {|
    limbs := flat_map (fun j =>
      let d := (4 + j - i / 2)%nat in
      [diagonal 0 d (limb_weight (2 * j) + limb_weight (2 * j + 1));
       if Nat.even i then diagonal 2 d (limb_weight (2 * j + 1))
       else diagonal 1 d (if (j =? 0)%nat then 1 + P else limb_weight (2 * j))]) (seq 0 5);
    addend_of := 0
  |}.

  Definition all_along : list (label * holder) :=
    map (fun j => (scalar_word lane j, plain (cell "state" (20 + j) 0 64))) four ++
    map (fun i => (matrix_row lane i, row_holder i)) (seq 0 10).

  Definition held_points :=
    combine (points lane) [element "state" 0 0; element "state" 1 0; element "state" 0 32; element "state" 1 32].
  Definition held_order := [(byte_order lane, plain (cell "order" 0 0 64))].
  Definition held_first := combine (first_layer lane) (map (fun n => element "first" n 0) four).

  Definition held_second :=
    (At "S" lane, element "first" 2 0) :: combine (second_layer lane) [element "second" 0 0; unmasked 1; unmasked 2] ++
    map (fun i => (uu_limb lane i, ranged (cell "second" i 0 32) (carried_limb i))) (seq 1 9).

  Definition across (first : nat) : holder :=
    in_limbs (positions four_words) (fun j => cell "results" (first + j) 0 64) (fun _ => unsigned_range 64).
End Lane.

Definition words_of (m : landmark) (x : nat -> label) (name : string) (count : nat) : list (label * holder) :=
  map (fun i => (x i, limbs_at four_words (fun _ => unsigned_range 64) m name (4 * N.of_nat i))) (seq 0 count).

Definition four_sketches (marks : list landmark) : list sketch :=
  let at_mark title := stop_at_mark marks (At title 0) (At title 0) in
  let in_ladder title held := at_mark title (fun m =>
    (counter, plain (spot m "step" 0 64)) :: each_lane (fun lane => held m lane ++ all_along m lane)) in
  let numerators m := words_of m numerator "x" 4 in
  let reduced m := numerators m ++
    map (fun i => (denominator i, ranged (spot m "z" (256 * N.of_nat i) 256) (0, P - 1))) four in
  let paired m := numerators m ++ words_of m pair_product "pairs" 2 in
  [ in_ladder "head" held_points;
    in_ladder "first" (fun m lane => held_points m lane ++ held_order m lane);
    in_ladder "second" (fun m lane => held_first m lane ++ held_order m lane);
    in_ladder "third" (fun m lane => held_second m lane ++ held_order m lane);
    in_ladder "tail" held_points;
    at_mark "gathered" (fun m => each_lane (fun lane => combine (fraction lane) (map (across m lane) [0; 4]%nat)));
    at_mark "fractions" reduced;
    at_mark "tested" (fun m =>
      reduced m ++ map (fun i => (is_nonzero i, plain (spot m "nonzero" (64 * N.of_nat i) 64))) four);
    at_mark "proper" (fun m => numerators m ++ words_of m denominator "z" 4);
    at_mark "paired" paired;
    at_mark "shared" (fun m => numerators m ++ words_of m pair_inverse "shares" 2) ] ++
  inversion_sketches (in_jasmin marks) (paired (find_mark marks (At "paired" 0))).

(** The stops are large, so the result is left for the checker's run to evaluate. *)
Definition four_placement (abi : convention) (p : option program) (it : itinerary) (marks : list landmark) :
  placement :=
  let found := match find_placement abi x25519_four_kernel p 5 it [[]] (four_sketches marks) with
               | Accepted h => h
               | Rejected _ => {| stack_use := (0, 0)%N; stops_for := [] |}
               end in
  {| stack_use := stack_use found; stops_for := [([], flat_map snd (stops_for found))] |}.
