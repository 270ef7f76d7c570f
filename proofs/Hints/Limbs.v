(** Untrusted. Finds the invariant of a ladder whose limbs lie anywhere: in general registers, in
    lanes of vectors, or in the frame. After one round on a sample input every coordinate has a
    known value with no pattern, and its limbs are the lanes that add up to that. *)
From Rung.Hints Require Export Invariant.

(** A limb takes 32 bits, and is signed if any can be negative. *)
Record limb_format := {
  limb_places : limb_positions;
  limb_range : N -> N -> interval;  (* of each limb between steps, from its index and its width *)
  coordinate_sign : nat -> Z  (* a coordinate is [coordinate_sign * limbs] *)
}.

Definition same_place (v w : view) : bool := Pos.eqb (slot (place v)) (slot (place w)).

Definition overlap (v w : view) : bool :=
  same_place v w && (first_bit v <? first_bit w + bit_count w)%N && (first_bit w <? first_bit v + bit_count v)%N.

Section Limbs.
  Variables (d : design) (format : limb_format) (run : sample_run).
  Notation l := (algorithm d).

  Definition stated_ranges : list interval :=
    map (fun '(k, width) => limb_range format k width) (numbered (limb_widths l (limb_places format))).

  Definition lanes_of (v : view) : list view :=
    let signed := existsb (fun range => fst range <? 0) stated_ranges in
    map (fun j => part v (32 * N.of_nat j) 32 signed) (seq 0 (N.to_nat (bit_count v / 32))).

  Definition lane_values : list (view * Z) :=
    flat_map (fun v => match constant_in (second_visit run) v with Some z => [(v, z)] | None => [] end)
      (flat_map lanes_of (carriers run)).

  Fixpoint lanes_adding_to (lanes : list (view * Z)) (ps : limb_positions) (rest : Z) : option (list view) :=
    match ps with
    | [] => if rest =? 0 then Some [] else None
    | position :: higher =>
        first_of (fun '(v, limb) =>
          let rest := rest - shift_left limb position in
          if extract 0 (hd 0%N higher) rest =? 0 then option_map (cons v) (lanes_adding_to lanes higher rest) else None)
          lanes
    end.

  (** The sample's first bit is set, so the round swaps. *)
  Definition after_one_round : list Z :=
    let parameters := map (fun '(o, n) => extract o n sample) (parameter_bits d) in
    let first := map (fun e => evaluate parameters e mod prime l) (Ladder.start l) in
    map (evaluate (parameters ++ first)) (step_formulas l (fst (factors d)) (snd (factors d)) true).

  Definition locate_coordinates : option (list quantity) :=
    let lanes := lane_values in
    all_some (map (fun '(c, value) =>
      let sign := coordinate_sign format (N.to_nat c) in
      let? views := first_of
        (fun copies => lanes_adding_to lanes (limb_places format) ((sign * value) mod prime l + copies * prime l))
        [0; 1; -1; 2; 3; 4; 5; 6; 7; 8] in
      Some {| terms := combine (map (fun k => sign * pow2 k) (limb_places format)) views; bias := 0 |})
      (numbered after_one_round)).

  (** A limb can pass for a counter or a bit. *)
  Definition without (qs : list quantity) : sample_run :=
    let limbs := flat_map (fun q => map snd (terms q)) qs in {|
    found_loop := found_loop run; first_visit := first_visit run; second_visit := second_visit run;
    carriers := filter (fun v => negb (existsb (overlap v) limbs)) (carriers run) |}.
End Limbs.

Definition find_aligned_limb_hints (alignment_bits : N) abi f (p : option program) flags
  (design_for : list Z -> design) (format : limb_format) : verdict hints :=
  match p with
  | None => Rejected (at_instruction 0 "the decoder refuses the code" [])
  | Some p =>
      let d := design_for flags in
      accept frame_size := find_frame abi f p flags d alignment_bits in
      accept run := run_sample abi f p flags d alignment_bits frame_size in
      accept qs := or_reject (found_loop run) "the limbs" (locate_coordinates d format run) in
      accept inv := find_cells d (word_bits abi) (without run qs) qs in
      let ranges := flat_map (fun _ => stated_ranges d format) qs in
      Accepted {| the_loop := found_loop run; the_invariant := with_bounds inv ranges |}
  end.

(** For code that does not align its stack. *)
Definition find_limb_hints := find_aligned_limb_hints 0.
