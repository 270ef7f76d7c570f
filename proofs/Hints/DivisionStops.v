(** Untrusted. The stops of the inversion that follows an X25519 ladder. *)
From Rung.Hints Require Export InversionStops.
From Rung.Ladders Require Export Division.

Definition division_in_jasmin (marks : list landmark) : list sketch :=
  inversion_sketches (in_jasmin marks) [(dividend, saturated (find_mark marks (At "numerator" 0)) "x")].

Definition division_in_c (r : radix) (source : C.Load.c_source) (name prefix : string) : list sketch :=
  let site := in_c source name prefix in
  inversion_sketches site
    [(dividend, tight r (find_mark (site_marks site) (At (name ++ ": " ++ prefix ++ "invert") 0)) "x2")].

(** As [find_placement], but from the end of the loop. *)
Definition find_division (abi : convention) (p : option program) (d : list Z -> design) (h : hints)
    (unrolled passes : nat) (sketches : list sketch) : verdict (list (label * stop)) :=
  match p, labelled at_invert sketches with
  | Some p, Some (pc, held) =>
      let sh := kernel_shape [] (d []) (the_loop h) in
      let run := execute (layout_of abi p sh) (text p) in
      let g := handover (the_loop h) (the_invariant h) (stop_named [] at_invert) in
      accept A := entry_anchor abi x25519_kernel p sh in
      accept (after, _) := evaluated A
        (let! (st, _) := run 0%N (Some (head (the_loop h))) (snapshot A) in
         let at_head := {| snapshot := st; learnt := learnt A; next_atom := next_atom A; saved := []; carried := [] |} in
         let! before := enter at_head g in
         run (from g) (Some pc) before) in
      let live := liveness abi (text p) in
      let widths := fold_left (fun table '(r, n) => note table (Uses r n)) (entry_registers abi) (usages (text p)) in
      let data :=
        (whole_view (region_entry abi p sh data_region), Fixed (in_pieces (length (constants p)) (constants p))) in
      let legs := map (division_legs unrolled passes) (distinct _ same_division_leg (division_route unrolled passes)) in
      settle_stops abi p sh A live widths data sketches 20 legs legs
        [(at_invert, offered abi p sh A live widths data pc held after)]
  | _, _ => Rejected (at_instruction 0 "the decoder refuses the code, or the file is not in the C subset" [])
  end.
