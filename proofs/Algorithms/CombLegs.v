(** The routes of fixed-base multiplication. A pass runs through the scalar's 16 blocks of 16 bits.
    For each block, each lane takes a digit at its own offset, and adds that entry to its own point.

    [side_by_side] makes one pass with four lanes, and joins their points by Horner's rule.
    [in_turn] makes four passes with one lane, and doubles its point between them. *)
From Rung.Routes Require Export Bytes Shorthand.
From Rung.Algorithms Require Export CombTable.

(** * Variables and stops *)

Definition scalar := At "scalar" 0.
Definition row := At "row" 0.
Definition counter := At "counter" 0.  (* of the passes, or of Horner's rule *)
Definition offset_of := At "offset".
Definition block_of := At "block".
Definition index_of := At "index".
Definition sign_of := At "positive".
Definition point_of (lane : nat) := [At "X" lane; At "Y" lane; At "Z" lane; At "T" lane].
Definition entry_of (lane : nat) := [At "minus" lane; At "plus" lane; At "product" lane].
Definition other_point := point_of 4.
Definition output := map (At "out") [0; 1; 2]%nat.

Definition stop_at (title : string) := At title 0.

(** * Kinds of leg *)

Definition become (xs : list label) (zs : list Z) : list promise :=
  map (fun '(x, z) => Is x (Lit z)) (combine xs zs).

Definition setting (from to : label) (needs : list premise) (xs : list label) (zs : list Z) : leg :=
  straight from to needs xs (become xs zs).

Definition lane_by_lane (from to : label) (needs : list premise) (fs : list fork) : leg :=
  {| departure := from; arrival := to; premises := needs; changes := []; promises := []; forks := fs |}.

(** * A pass *)

Definition all_teeth : list (Z * Z * Z * Z) := list_prod (list_prod (list_prod [0; 1] [0; 1]) [0; 1]) [0; 1].

Definition digit_fork (offset : N) (lane : nat) : fork := {|
  reads := []; writes := [index_of lane; sign_of lane];
  cases := map (fun '(b0, b1, b2, b3) =>
    let tooth i := Field (block_of lane) (offset + 4 * i) 1 in
    let j := b0 + 2 * b1 + 4 * b2 in
    ([tooth 0%N b0; tooth 1%N b1; tooth 2%N b2; tooth 3%N b3],
     become [index_of lane; sign_of lane] [if b3 =? 1 then j else 7 - j; b3])) all_teeth
|}.

Definition pick_fork (r lane : nat) : fork := {|
  reads := []; writes := entry_of lane;
  cases := map (fun j => ([given (index_of lane) (Z.of_nat j)], become (entry_of lane) (comb_entry r j))) (seq 0 8)
|}.

Definition sign_fork (lane : nat) : fork := {|
  reads := entry_of lane; writes := entry_of lane;
  cases := map (fun positive => ([given (sign_of lane) (Z.b2z positive)],
    [Congruent P (entry_of lane) (entry_of lane) (signed_entry positive)])) [false; true]
|}.

Inductive pass_leg := Fetch (r : nat) | Digit (pass : nat) | Pick (r : nat) | Sign | AddEntry | Next (r : nat).

(** Lane 0 of pass 0 has the highest bits. *)
Definition offset_in (pass lane : nat) : N := N.of_nat (3 - pass - lane).

Definition pass_legs (lanes : list nat) (k : pass_leg) : leg :=
  let at_row r := [given row (Z.of_nat r)] in
  match k with
  | Fetch r =>
      straight (stop_at "fetch") (stop_at "digit") (at_row r) (map block_of lanes)
        (map (fun lane => Is (block_of lane) (Part (16 * N.of_nat r) 16 (Get scalar))) lanes)
  | Digit pass =>
      lane_by_lane (stop_at "digit") (stop_at "pick")
        (map (fun lane => given (offset_of lane) (Z.of_N (offset_in pass lane))) lanes)
        (map (fun lane => digit_fork (offset_in pass lane) lane) lanes)
  | Pick r => lane_by_lane (stop_at "pick") (stop_at "sign") (at_row r) (map (pick_fork r) lanes)
  | Sign => lane_by_lane (stop_at "sign") (stop_at "add") [] (map sign_fork lanes)
  | AddEntry =>
      straight (stop_at "add") (stop_at "added") [] (flat_map point_of lanes)
        (map (fun lane => Congruent P (point_of lane ++ entry_of lane) (point_of lane) entry_sum) lanes)
  | Next r =>
      if (r <? 15)%nat then setting (stop_at "added") (stop_at "fetch") (at_row r) [row] [Z.of_nat (S r)]
      else setting (stop_at "added") (stop_at "summed") (at_row r) [] []
  end.

Definition round (pass r : nat) : list pass_leg := [Fetch r; Digit pass; Pick r; Sign; AddEntry; Next r].
Definition rounds (pass : nat) : list pass_leg := flat_map (round pass) (seq 0 16).

(** * The two routes *)

Definition finish : leg :=
  straight (stop_at "finished") exit [] output [Congruent P (firstn 3 (point_of 0)) output [Var 0; Var 1; Var 2]].

Definition comb_itinerary {K} (same : forall a b : K, {a = b} + {a <> b}) (legs : K -> leg) (names : list K) := {|
  same_leg := same; leg_of := legs; route _ := names;
  in_variables := [(scalar, (0%nat, bit_field 0 256))];
  out_variables := map (fun i => (At "out" i, bit_field (256 * N.of_nat i) 256)) [0; 1; 2]%nat
|}.

Inductive vector_leg :=
  StartAll | InLanes (k : pass_leg) | Transpose | Take (step : nat) | Join | Joined (step : nat) | FinishAll.

Definition all_lanes := [0; 1; 2; 3]%nat.

(** At each step of Horner's rule, point 0 gains the point that the counter's last hexadecimal digit names. *)
Definition addends (step : nat) : Z := Z.shiftr 0x302010 (4 * Z.of_nat step).
Definition addend_at (step : nat) : nat := nth step [0; 1; 0; 2; 0; 3]%nat 0%nat.

Definition vector_legs (k : vector_leg) : leg :=
  let at_step step := [given counter (addends step)] in
  match k with
  | StartAll =>
      setting entry (stop_at "fetch") [] (row :: map offset_of all_lanes ++ flat_map point_of all_lanes)
        ([0; 3; 2; 1; 0] ++ comb_start ++ [0; 1; 1; 0] ++ [0; 1; 1; 0] ++ [0; 1; 1; 0])
  | InLanes k => pass_legs all_lanes k
  | Transpose => setting (stop_at "summed") (stop_at "take") [] [counter] [addends 0]
  | Take step =>
      straight (stop_at "take") (stop_at "join") (at_step step) other_point
        (map (fun '(x, y) => Is x (Get y)) (combine other_point (point_of (addend_at step))))
  | Join =>
      straight (stop_at "join") (stop_at "joined") [] (point_of 0)
        [Congruent P (point_of 0 ++ other_point) (point_of 0) (point_sum 4)]
  | Joined step =>
      if (step <? 5)%nat then setting (stop_at "joined") (stop_at "take") (at_step step) [counter] [addends (S step)]
      else setting (stop_at "joined") (stop_at "finished") (at_step step) [] []
  | FinishAll => finish
  end.

Definition same_vector_leg (a b : vector_leg) : {a = b} + {a <> b}.
Proof. repeat decide equality. Defined.

Definition side_by_side : itinerary := comb_itinerary same_vector_leg vector_legs
  (StartAll :: map InLanes (rounds 0) ++
   Transpose :: flat_map (fun step => [Take step; Join; Joined step]) (seq 0 6) ++ [FinishAll]).

Inductive scalar_leg := StartOne | InLane (k : pass_leg) | Passed (pass : nat) | FinishOne.

Definition scalar_legs (k : scalar_leg) : leg :=
  let counters := [row; counter; offset_of 0] in
  let opening pass := [0; Z.of_nat pass; Z.of_N (offset_in pass 0)] in
  match k with
  | StartOne => setting entry (stop_at "fetch") [] (counters ++ point_of 0) (opening 0%nat ++ comb_start)
  | InLane k => pass_legs [0%nat] k
  | Passed pass =>
      if (pass <? 3)%nat then
        straight (stop_at "summed") (stop_at "fetch") [given counter (Z.of_nat pass)] (counters ++ point_of 0)
          (Congruent P (point_of 0) (point_of 0) (point_sum 0) :: become counters (opening (S pass)))
      else setting (stop_at "summed") (stop_at "finished") [given counter (Z.of_nat pass)] [] []
  | FinishOne => finish
  end.

Definition same_scalar_leg (a b : scalar_leg) : {a = b} + {a <> b}.
Proof. repeat decide equality. Defined.

Definition in_turn : itinerary := comb_itinerary same_scalar_leg scalar_legs
  (StartOne :: flat_map (fun pass => map InLane (rounds pass) ++ [Passed pass]) (seq 0 4) ++ [FinishOne]).
