(** Untrusted. Where the kernels of fixed-base multiplication keep the variables of their routes. *)
From Rung.Machine Require Import C.Load.
From Rung.Hints Require Statements.
From Rung.Hints Require Export Background FieldHolders.
From Rung.Algorithms Require Export CombLegs.

Local Open Scope string_scope.
Local Open Scope list_scope.

(** The search follows [scouted], a few legs that reach every stop. Every stop holds the whole table, so the
    result is left for the checker's run to evaluate. *)
Definition comb_placement (abi : convention) (p : option program) (alignment : N) (scouted : itinerary)
    (sketches : list sketch) : placement :=
  let found := match find_placement abi ed25519_base_kernel p alignment scouted [[]] sketches with
               | Accepted h => h
               | Rejected _ => {| stack_use := (0, 0)%N; stops_for := [] |}
               end in
  {| stack_use := stack_use found; stops_for := [([], flat_map snd (stops_for found))] |}.

(** * AVX2 *)

Definition element := in_limbs (positions radix_32).
Definition exact_limb (k : nat) : interval := unsigned_range (limb_width radix_32 k).

(** Limbs 2 and 7 end the carry chains. *)
Definition carried_limb (k : nat) : interval := (0, snd (exact_limb k) + if (k mod 5 =? 2)%nat then 4096 else 0).

(** A limb of P. *)
Definition reduced_limb (k : nat) : interval := (0, snd (exact_limb k) - if (k =? 0)%nat then 18 else 0).

(** [size] bits from bit [o] of each vector of the n-th element of an array, which has its even limbs first. *)
Definition stored (m : landmark) (name : string) (n o : nat) (size : N) : (nat -> interval) -> holder :=
  element (fun k => spot m name (N.of_nat (256 * (10 * n + k / 2 + 5 * (k mod 2)) + o)) size).

Definition four_points (place : nat -> nat -> holder) : list (label * holder) :=
  flat_map (fun lane => combine (point_of lane) (map (place lane) (seq 0 4))) all_lanes.

Definition across (m : landmark) (n lane : nat) : holder := stored m "points" n (64 * lane) 64 carried_limb.

Definition each_lane (m : landmark) (x : nat -> label) (name : string) (size : N) : list (label * holder) :=
  map (fun lane => (x lane, plain (spot m name (64 * N.of_nat lane) size))) all_lanes.

Definition in_pass (more : landmark -> list (label * holder)) (m : landmark) : list (label * holder) :=
  [(scalar, plain (spot m "blocks" 0 256)); (row, plain (spot m "row" 0 64))] ++ each_lane m offset_of "offset" 64 ++
  four_points (fun lane n => across m n lane) ++ more m.

Definition in_horner (m : landmark) : list (label * holder) :=
  (counter, plain (spot m "addends" 0 64)) :: four_points (across m).

Definition vector_sketches (marks : list landmark) : list sketch :=
  let at_mark title := stop_at_mark marks (stop_at title) (stop_at title) in
  let signs m := each_lane m sign_of "positive" 64 in
  let entries (parts : nat -> list holder) :=
    flat_map (fun lane => combine (entry_of lane) (parts (64 * lane)%nat)) all_lanes in
  let picked m o :=
    [stored m "pair" 0 o 32 exact_limb; stored m "pair" 0 (o + 32) 32 exact_limb;
     stored m "product" 0 o 32 reduced_limb] in
  let signed m o := map (fun name => stored m name 0 o 32 exact_limb) ["minus"; "plus"; "product"] in
  let other m lane := element (fun k => spot m "other" (N.of_nat (256 * k + 64 * lane)) 64) carried_limb in
  [ at_mark "fetch" (in_pass (fun _ => []));
    at_mark "digit" (in_pass (fun m => each_lane m block_of "block" 16));
    at_mark "pick" (in_pass (fun m => each_lane m index_of "index" 3 ++ signs m));
    at_mark "sign" (in_pass (fun m => entries (picked m) ++ signs m));
    at_mark "add" (in_pass (fun m => entries (signed m)));
    at_mark "added" (in_pass (fun _ => []));
    at_mark "summed" (fun m => four_points (fun lane n => across m n lane));
    at_mark "take" in_horner;
    at_mark "join" (fun m => combine other_point (map (other m) all_lanes) ++ in_horner m);
    at_mark "joined" in_horner;
    at_mark "finished" (fun m => four_points (across m)) ].

Definition vector_placement (abi : convention) (p : option program) (marks : list landmark) : placement :=
  comb_placement abi p 5 (comb_itinerary same_vector_leg vector_legs
    (StartAll :: map InLanes (round 0 0 ++ [Next 15]) ++ [Transpose; Take 0; Join; Joined 0; Joined 5]))
    (vector_sketches marks).

(** * C *)

Definition scalar_sketches (r : radix) (kernel prefix : string) (marks : list landmark) : list sketch :=
  let at_mark title what := stop_at_mark marks (stop_at title) (At (kernel ++ ": " ++ what) 0) in
  let at_call title callee := at_mark title (prefix ++ callee)%string in
  let size m name := plain (spot m name 0 64) in
  let point m := combine (point_of 0) (map (tight r m) ["x"; "y"; "z"; "t"]) in
  let entry m := combine (entry_of 0) (map (tight r m) ["minus"; "plus"; "product"]) in
  let digit m i x high := (x 0%nat, ranged (spot m "digit" (i * word_size r) (word_size r)) (0, high)) in
  let in_pass m :=
    (scalar, plain (unsigned_view (Region (argument_region 1)) 0 256)) :: (counter, size m "pass") :: point m in
  let in_round more m := (row, size m "row") :: (offset_of 0, size m "offset") :: in_pass m ++ more m in
  [ at_mark "fetch" "for row" (in_round (fun _ => []));
    at_call "digit" "digit" (in_round (fun m => [(block_of 0, plain (spot m "block" 0 16))]));
    at_call "pick" "pick" (in_round (fun m => [digit m 0%N index_of 7; digit m 1%N sign_of 1]));
    at_call "sign" "with_sign" (in_round (fun m => digit m 1%N sign_of 1 :: entry m));
    at_call "add" "add_entry" (in_round entry);
    at_mark "added" "next row" (in_round (fun _ => []));
    at_mark "summed" "after for row" in_pass;
    at_mark "finished" "after for pass" point ].

Definition scalar_placement (r : radix) (bits : string) (source : c_source) : placement :=
  let kernel := ("rung_ed25519_base_portable" ++ bits)%string in
  comb_placement c_abi (translate source kernel) 0 (comb_itinerary same_scalar_leg scalar_legs
    (StartOne :: map InLane (round 0 0 ++ [Next 15]) ++ [Passed 0; Passed 3]))
    (scalar_sketches r kernel ("ed25519_base_" ++ bits ++ "_") (Statements.from_c 4096 source kernel)).
