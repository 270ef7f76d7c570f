(** How the checker is applied to a ladder kernel, for any curve and instruction set.

    The code is cut in three: from entry to the head of the loop; the loop's body, once for
    each pair of this scalar bit and the one before; and from the loop to the return, with
    the power that inverts unrolled. Sound.v shows what the three checks give together.
    Division.v has another third part, for kernels that invert by divsteps. *)
From Rung.Algorithms Require Export Ladder.
From Rung.Checker Require Export Exit.

(** What a kernel means to compute. *)
Record design := {
  algorithm : ladder;
  element_bytes : N;  (* of each coordinate of the output *)
  parameter_bits : list (N * N);  (* offset and width, in the point *)
  scalar_bits : N * N;  (* the bits of the scalar that count ... *)
  scalar_bias : Z;  (* ... and those that clamping sets *)
  last_bits : list bool;  (* what bit 0 of the scalar can be *)
  factors : Z * Z;  (* by which the kernel's doubling and addition differ from the algorithm's *)
  limb_layouts : list limb_positions
}.

(** Untrusted: where the loop is, and what it leaves alone. *)
Record loop := {
  stack_frame : N * N;  (* bytes, and bits of alignment *)
  head : N;
  back_branch : N;
  live : list (location * N);
  untouched : list view
}.

(** Untrusted: where the ladder's state is, at the head of the loop. *)
Record invariant := {
  coordinates : list quantity;
  limb_bounds : list (view * interval);
  counter : view;
  counts_up : bool;  (* the counter holds the steps done, or else those still to do *)
  scalar_low : list (Z * view);  (* the bits still to do are the highest of a shift register: these ... *)
  scalar_top : view;  (* ... and this one *)
  register_bits : N;
  last_bit : view * Z  (* the bit of the step before, times a mask *)
}.

Record hints := { the_loop : loop; the_invariant : invariant }.

Definition out_region := argument_region 0.
Definition scalar_region := argument_region 1.
Definition point_region := argument_region 2.

Definition just (z : Z) : interval := (z, z).

Section Check.
  Variables (abi : convention) (f : contract) (p : program) (wipes : bool) (flags : list Z).
  Variables (d : design) (lp : loop) (inv : invariant).
  Notation l := (algorithm d).

  Definition point_bytes : N := N.of_nat (length (finish l)) * element_bytes d.

  Definition kernel_shape : shape := {|
    output_sizes := [point_bytes]; input_sizes := [32%N; point_bytes]; Regions.flags := flags;
    frame_bytes := fst (stack_frame lp); frame_alignment := snd (stack_frame lp)
  |}.

  Definition parameter_views : list view :=
    map (fun '(o, n) => unsigned_view (Region point_region) o n) (parameter_bits d).
  Definition scalar_view : view := unsigned_view (Region scalar_region) (fst (scalar_bits d)) (snd (scalar_bits d)).
  Definition scalar : quantity := {| terms := [(pow2 (fst (scalar_bits d)), scalar_view)]; bias := scalar_bias d |}.

  Definition output_views : list view :=
    map (fun j => unsigned_view (Region out_region) (8 * (N.of_nat j * element_bytes d)) (8 * element_bytes d))
      (seq 0 (length (finish l))).

  Definition steps_left : quantity :=
    if counts_up inv then {| terms := [(-1, counter inv)]; bias := Z.of_nat (steps l) |} else single (counter inv).
  Definition counter_in_loop : view * interval :=
    (counter inv, if counts_up inv then (0, Z.of_nat (steps l) - 1) else (1, Z.of_nat (steps l))).

  Definition low_bits : quantity := {| terms := scalar_low inv; bias := 0 |}.
  Definition shift_register : quantity :=
    {| terms := (pow2 (register_bits inv - 1), scalar_top inv) :: scalar_low inv; bias := 0 |}.

  Definition last_is (b : bool) : view * interval := (fst (last_bit inv), just (Z.b2z b * snd (last_bit inv))).
  Definition top_is (b : bool) : view * interval := (scalar_top inv, just (Z.b2z b)).
  Definition anything (v : view) : view * interval := (v, natural_range v).

  Definition view_bound (name : string) (entry : view * interval) : bound :=
    {| bound_name := claim name (N.to_nat (first_bit (fst entry)));
       bounded := single (fst entry); allowed_range := snd entry |}.

  (** The part of the invariant that is about ranges. *)
  Definition head_bounds (last : bool) : list bound :=
    view_bound "the last scalar bit, at bit" (last_is last) ::
    view_bound "the next scalar bit, at bit" (scalar_top inv, (0, 1)) ::
    {| bound_name := claim "the other scalar bits" 0;
       bounded := low_bits; allowed_range := unsigned_range (register_bits inv - 1) |} ::
    map (view_bound "a limb of the ladder's state, at bit") (limb_bounds inv).

  Definition equation name m (given result : quantity) (e : formula) : equations :=
    {| equations_name := name; modulus := m; givens := [given]; results := [result]; expected := [e] |}.

  Definition setup : segment := {|
    from := 0; until := Some (head lp);
    opened := entry_locations abi p kernel_shape;
    kept := map whole_view (entry_locations abi p kernel_shape);
    assumed := map anything (scalar_view :: parameter_views);
    carry := map single parameter_views;
    still_open := live lp; still_kept := [];
    ensured :=
      {| bound_name := claim "the number of steps" 0; bounded := steps_left;
         allowed_range := just (Z.of_nat (steps l)) |} :: head_bounds false;
    proved := [
      {| equations_name := "the ladder's first state, coordinate"; modulus := prime l;
         givens := map single parameter_views; results := coordinates inv; expected := Ladder.start l |};
      equation "the scalar" (pow2 (register_bits inv)) scalar shift_register
        (Times (Var 0) (Num (pow2 (register_bits inv - N.of_nat (steps l))))) ];
    tests := []
  |}.

  Definition body (condition : expr) (top last : bool) : segment := {|
    from := head lp; until := Some (back_branch lp);
    opened := live lp; kept := untouched lp;
    assumed := top_is top :: last_is last :: counter_in_loop ::
               limb_bounds inv ++ map anything (map snd (scalar_low inv));
    carry := [];
    still_open := live lp; still_kept := untouched lp;
    ensured := head_bounds top;
    proved := [
      {| equations_name := "a ladder step, coordinate"; modulus := prime l;
         givens := coordinates inv; results := coordinates inv;
         expected := step_formulas l (fst (factors d)) (snd (factors d)) (xorb top last) |};
      equation "shifting the scalar" (pow2 (register_bits inv)) shift_register shift_register
        (Times (Var (parameter_count l)) (Num 2));
      equation "counting the steps" 0 steps_left steps_left
        (Minus (Var (parameter_count l)) (Num 1)) ];
    tests := [(condition, steps_left)]
  |}.

  Definition tail (last : bool) : segment := {|
    from := back_branch lp + 1; until := None;
    opened := live lp; kept := untouched lp;
    assumed := top_is false :: last_is last :: limb_bounds inv;
    carry := []; still_open := []; still_kept := [];
    ensured := map (fun v => view_bound "the output is canonical, at bit" (v, (0, prime l - 1))) output_views;
    proved := [
      {| equations_name := "the output, coordinate"; modulus := prime l;
         givens := coordinates inv; results := map single output_views; expected := finish_formulas l last |} ];
    tests := []
  |}.

  Definition check := check_segment (layout_of abi p kernel_shape) (text p) (limb_layouts d).

  Definition sensible : bool :=
    well_formed l && harmless l (fst (factors d)) && harmless l (snd (factors d)) &&
    (length (parameter_bits d) =? parameter_count l)%nat && (0 <? steps l)%nat &&
      (N.of_nat (steps l) <=? register_bits inv)%N.

  Definition loop_condition : verdict expr :=
    match nth_error (text p) (N.to_nat (back_branch lp)) with
    | Some (JumpIf e target) =>
        if (target =? head lp)%N then Accepted e
          else Rejected (at_instruction (back_branch lp) "does not branch to the loop's head" [])
    | _ => Rejected (at_instruction (back_branch lp) "is not the branch of a loop" [])
    end.

  Definition secret_dependent (at_pc : N) : error :=
    at_instruction at_pc "the addresses or branches from here on, or what is left behind, depend on a scalar bit" [].

  Definition check_body (A : anchor) (condition : expr) : verdict (list touch) :=
    unanimous (list_eqb touch_eqb) (secret_dependent (head lp))
      (fun '(top, last) => accept (_, t) := check A (body condition top last) in Accepted t)
      (list_prod [false; true] [false; true]).

  Definition same_ending (x y : list touch * list Word.word) : bool :=
    list_eqb touch_eqb (fst x) (fst y) && list_eqb word_eqb (snd x) (snd y).

  Definition check_tail (A : anchor) : verdict (list touch * list Word.word) :=
    unanimous same_ending (secret_dependent (back_branch lp + 1))
      (fun last => accept (final, t) := check A (tail last) in
                   accept words := check_exit abi f p wipes kernel_shape final in Accepted (t, words))
      (last_bits d).

  (** The anchor at the head of the loop, and the traces of the first two parts. *)
  Definition check_loop : verdict (anchor * list touch * list touch) :=
    if negb sensible then Rejected (at_instruction 0 "the design does not describe a ladder" []) else
    accept entry := entry_anchor abi f p kernel_shape in
    accept (A, first) := check entry setup in
    accept condition := loop_condition in
    accept round := check_body A condition in
    Accepted (A, first, round).

  Definition check_ladder : verdict (list touch * list Word.word) := accept (A, _, _) := check_loop in check_tail A.
End Check.

(** For each value of the kernel's flags. *)
Definition check_kernel abi f (p : option program) wipes (cases : list (list Z)) (d : list Z -> design) (h : hints) :
  option error :=
  match p with
  | Some p =>
      first_of
        (fun flags => objection (check_ladder abi f p wipes flags (d flags) (the_loop h) (the_invariant h))) cases
  | None => Some (at_instruction 0 "the decoder refuses the code" [])
  end.
