(** Untrusted. Finds a kernel's frame, its ladder loop, and what that loop reads and writes, by
    running the first round on a sample input. *)
From Rung.Hints Require Export Usage.
From Rung.Ladders Require Export Check.

(** The longest backward branch, as (head, branch). *)
Definition longest_loop (c : code) : N * N :=
  fold_left
    (fun best '(pc, i) =>
       match i with
       | JumpIf _ target => if (snd best - fst best <? pc - target)%N then (target, pc) else best
       | _ => best
       end)
    (numbered c) (0, 0)%N.

(** * The frame, from a trace *)

Definition written (t : list touch) (byte : N) : bool :=
  existsb
    (fun u => match u with Writes k o n => Pos.eqb k frame_region && (o <=? byte)%N && (byte <? o + n)%N | _ => false end)
    t.

Definition frame_view (o n : N) : view := unsigned_view (Region frame_region) (8 * o) (8 * n).

(** The maximal runs of bytes that [t] does not write. *)
Definition unwritten (t : list touch) (size : N) : list view :=
  let writes := filter (fun u => match u with Writes _ _ _ => true | _ => false end) t in
  map (fun '(o, n) => frame_view o n)
    (N.peano_rect (fun _ => list (N * N)) []
       (fun byte runs =>
          if written writes byte then runs else
          match runs with
          | (o, n) :: older => if (o + n =? byte)%N then (o, n + 1)%N :: older else (byte, 1%N) :: runs
          | [] => [(byte, 1%N)]
          end) size).

(** The slots that a round reads, and only then writes: it carries them to the next. *)
Fixpoint carried_slots (before t : list touch) : list view :=
  match t with
  | [] => []
  | Reads k o n :: t =>
      if Pos.eqb k frame_region && negb (written before o) && written t o
      then frame_view o n :: carried_slots (Writes k o n :: before) t else carried_slots before t
  | u :: t => carried_slots (u :: before) t
  end.

(** Two consecutive visits to the loop's head. *)
Record sample_run := { found_loop : loop; first_visit : store; second_visit : store; carriers : list view }.

(** An input with no pattern. Bits 250 and 254, which the ladders take first, are set. *)
Definition sample : Z := Z.lor (3 ^ 240) (2 ^ 254 + 2 ^ 250).

Section Find.
  Variables (abi : convention) (f : contract) (p : program) (flags : list Z) (d : design) (alignment : N).

  Definition bare_loop (size : N) : loop :=
    let (head, branch) := longest_loop (text p) in
    {| stack_frame := (size, alignment); head := head; back_branch := branch; live := []; untouched := [] |}.

  Definition find_frame : verdict N :=
    let sh := kernel_shape flags d (bare_loop 0) in
    accept A := entry_anchor abi f p sh in evaluated A (first_descent abi (layout_of abi p sh) (text p) (snapshot A)).

  Definition run_sample (frame_size : N) : verdict sample_run :=
    let lp := bare_loop frame_size in
    let sh := kernel_shape flags d lp in
    let L := layout_of abi p sh in
    let fill st k := let v := whole_view (region_entry abi p sh k) in
    set_view st v (whole (bit_count v) (Literal sample)) in
    accept A := entry_anchor abi f p sh in
    accept (first, second, t) := evaluated A
      (let! (first, _) := execute L (text p) 0 (Some (head lp)) (fill (fill (snapshot A) scalar_region) point_region) in
       let! (second, t) := execute L (text p) (head lp) (Some (back_branch lp)) first in
       ret (first, second, t)) in
    let in_round := usages (skipn (N.to_nat (head lp)) (firstn (N.to_nat (back_branch lp)) (text p))) in
    let holds (test : usage -> bool) r := match PositiveMap.find r in_round with Some u => test u | None => false end in
    let widths := fold_left (fun table '(r, n) => note table (Uses r n)) (entry_registers abi) (usages (text p)) in
    let registers := filter
      (fun '(r, n) => match peek first (Register r) 0 n, peek second (Register r) 0 n with Some _, Some _ =>
        (0 <? n)%N | _, _ => false end)
      (map (fun '(r, u) => (r, widest u)) (PositiveMap.elements widths)) in
    let views test := map (fun r => whole_view (register_entry r)) (filter (fun r => test (fst r)) registers) in
    let others := map (region_entry abi p sh) (pushed_region :: data_region :: argument_regions sh) in
    Accepted {|
      found_loop := {|
        stack_frame := stack_frame lp; head := head lp; back_branch := back_branch lp;
        live := region_entry abi p sh frame_region :: others ++ map register_entry registers;
        untouched := views (fun r => negb (holds changed r)) ++ map whole_view others ++ unwritten t frame_size |};
      first_visit := first; second_visit := second;
      carriers := views (holds (fun u => read_first u && changed u)) ++ carried_slots [] t |}.
End Find.
