(** Untrusted. Completes the sketches of a route's stops. It finds the registers that are live at each,
    and the addresses, saved registers and constant registers that every arrival there agrees on.
    A constant in the frame is not found: give it a holder. *)
From Coq Require Import MSetPositive.
From Rung.Hints Require Export Usage Landmarks.

(** * Live registers *)

Definition live_before (i : instruction) (after : PositiveSet.t) : PositiveSet.t :=
  fold_right (fun u live => match u with Uses r _ => PositiveSet.add r live | Changes r =>
    PositiveSet.remove r live end)
    after (instruction_uses i).

Definition live_in (table : PositiveMap.t PositiveSet.t) (pc : N) : PositiveSet.t :=
  match PositiveMap.find (N.succ_pos pc) table with Some live => live | None => PositiveSet.empty end.

(** One pass for each depth of loops, and one more. *)
Definition liveness (abi : convention) (c : code) : PositiveMap.t PositiveSet.t :=
  let restored := fold_right PositiveSet.add PositiveSet.empty (stack_pointer abi :: map fst (preserved abi)) in
  let backwards := rev' (numbered c) in
  Nat.iter 4 (fold_left (fun table '(pc, i) =>
    let after := match i with
                 | Return _ => restored
                 | JumpIf _ target => PositiveSet.union (live_in table target) (live_in table (pc + 1))
                 | _ => live_in table (pc + 1)
                 end in
    PositiveMap.add (N.succ_pos pc) (live_before i after) table) backwards) (PositiveMap.empty _).

(** * What a symbolic state offers *)

(** Reading from one long literal would take as long as the literal. *)
Fixpoint in_pieces (fuel : nat) (data : bytes) : Word.word :=
  match fuel, data with
  | S fuel, _ :: _ => whole (8 * N.of_nat (length (firstn 64 data))) (Literal (decode (firstn 64 data))) ++ in_pieces
    fuel (skipn 64 data)
  | _, _ => []
  end.

Definition same_place (a b : location) : bool := Pos.eqb (slot a) (slot b).

Definition same_furniture (a b : view * furniture) : bool :=
  same_place (place (fst a)) (place (fst b)) && (first_bit (fst a) =? first_bit (fst b))%N &&
  match snd a, snd b with Fixed v, Fixed w => same_bits v w | Saved i, Saved j => Nat.eqb i j | _, _ => false end.

Section Search.
  Variables (abi : convention) (p : program) (sh : shape) (A : anchor).
  Variables (live : PositiveMap.t PositiveSet.t) (widths : PositiveMap.t usage) (data : view * furniture).
  Notation L := (layout_of abi p sh).

  Definition as_furniture (v : view) (w : Word.word) : list (view * furniture) :=
    if word_atoms w then [(v, Fixed w)] else
    match find (fun entry => word_eqb (snd entry) w) (numbered (saved A)) with Some (i, _) =>
      [(v, Saved (N.to_nat i))] | None => [] end.

  Fixpoint in_memory (k : region) (o : N) (w : Word.word) : list (view * furniture) :=
    match w with
    | [] => []
    | q :: rest =>
        match origin q with
        | Literal _ => []
        | _ => if (length_of q =? word_bits abi)%N then as_furniture (unsigned_view (Region k) o (length_of q)) [q]
          else []
        end ++ in_memory k (o + length_of q) rest
    end.

  Definition offered (pc : N) (held : list (label * holder)) (st : store) : stop :=
    let width r := match PositiveMap.find r widths with Some u => widest u | None => 0%N end in
    let registers := map (fun r => (Register r, width r)) (PositiveSet.elements (live_in live pc)) in
    let regions := map (region_entry abi p sh) (pushed_region :: frame_region :: argument_regions sh) in
    let defined := filter (fun entry => if peek_view st (whole_view entry) then true
      else false) (registers ++ regions) in
    let is_held l := existsb (fun entry =>
      existsb (fun x => same_place (place (limb_view x)) l) (limbs (snd entry))) held in
    {| stop_pc := Some pc; holders := held; in_use := defined;
       background := data :: flat_map (fun entry =>
         match fst entry, peek_view st (whole_view entry) with
         | Register _, Some w => if is_held (fst entry) then [] else as_furniture (whole_view entry) w
         | Region k, Some w => in_memory k 0 w
         | _, None => []
         end) defined |}.

  Definition in_common (old new : stop) : stop := {|
    stop_pc := stop_pc old; holders := holders old;
    in_use := filter (fun a => existsb (fun b => same_place (fst a) (fst b)) (in_use new)) (in_use old);
    background := filter (fun a => existsb (same_furniture a) (background new)) (background old)
  |}.

  Definition extent (here : stop) : nat := length (in_use here) + length (background here).

  Variable sketches : list sketch.

  Definition after_leg (l : leg) (here : stop) (pc : N) : verdict (store * list touch) :=
    accept assumed := assumptions here (fun _ => true) (premises l) in
    evaluated A (let! before := enter_stop A here assumed in execute L (text p) (pc_of here) (Some pc) before).

  (** The stops so far, newest first, and those that have lost something. *)
  Definition travel (state : verdict (list (label * stop) * list label)) (l : leg) :=
    accept (stops, shrunk) := state in
    if same_label (arrival l) exit then state else
    match labelled (arrival l) sketches with
    | None => Rejected (at_instruction 0 "a stop has no sketch" [about (arrival l)])
    | Some (pc, held) =>
        let here := stop_named stops (departure l) in
        let others := filter (fun entry => negb (same_label (fst entry) (arrival l))) stops in
        match after_leg l here pc, labelled (arrival l) stops with
        | Accepted (after, _), None => Accepted ((arrival l, offered pc held after) :: stops, shrunk)
        | Accepted (after, _), Some old =>
            let common := in_common old (offered pc held after) in
            if Nat.eqb (extent common) (extent old) then state
            else Accepted ((arrival l, common) :: others, arrival l :: shrunk)
        (* The checker will meet the same fault, and report it. *)
        | Rejected _, None =>
            Accepted ((arrival l, {| stop_pc := Some pc; holders := held; in_use := []; background := [] |}) :: stops,
              shrunk)
        | Rejected _, Some _ => state
        end
    end.

  Fixpoint settle_stops (fuel : nat) (legs pending : list leg) (stops : list (label * stop)) :
    verdict (list (label * stop)) :=
    match fuel, pending with
    | S fuel, _ :: _ =>
        accept (stops, shrunk) := fold_left travel pending (Accepted (stops, [])) in
        settle_stops fuel legs (filter (fun l => among shrunk (departure l)) legs) stops
    | _, _ => Accepted stops
    end.
End Search.

(** [alignment] is 5 for Jasmin, whose frame is found, and 0 for C, whose frame is the contract's.
    [cases] lists the values that the flags can have. *)
Definition find_placement (abi : convention) (f : contract) (p : option program) (alignment : N) (it : itinerary)
    (cases : list (list Z)) (sketches : list sketch) : verdict placement :=
  match p with
  | None => Rejected (at_instruction 0 "the decoder refuses the code, or the file is not in the C subset" [])
  | Some p =>
      let args := repeat 0 (arity f) in
      let shape := shape_for (size (hd no_buffer (outputs f args))) (map size (inputs f args)) in
      let bare := shape (0%N, alignment) (hd [] cases) in
      accept frame :=
        if (alignment =? 0)%N then Accepted (stack_bytes f) else
        accept A := entry_anchor abi f p bare in
          evaluated A (first_descent abi (layout_of abi p bare) (text p) (snapshot A)) in
      let live := liveness abi (text p) in
      let widths := fold_left (fun table '(r, n) => note table (Uses r n)) (entry_registers abi) (usages (text p)) in
      let data := (whole_view (region_entry abi p bare data_region),
        Fixed (in_pieces (length (constants p)) (constants p))) in
      accept all := all_accepted (fun flags =>
        let sh := shape (frame, alignment) flags in
        let legs := map (leg_of it) (distinct _ (same_leg it) (route it flags)) in
        accept A := entry_anchor abi f p sh in
        accept stops := settle_stops abi p sh A live widths data sketches 20 legs legs
          [(entry, offered abi p sh A live widths data 0 (entry_holders it) (snapshot A))] in
        Accepted (flags, stops)) cases in
      Accepted {| stack_use := (frame, alignment); stops_for := all |}
  end.
