(** Untrusted. Where the kernels of the double-scalar multiplication keep the variables of their route. *)
From Rung.Algorithms Require Export CombineLegs.
From Rung.Hints Require Export Background FieldHolders.
From Rung.Hints Require Import Statements.
From Rung.Machine Require Import C.Load.

Section Sketches.
  Variable marks : list landmark.
  Variable mark_of : label -> label.
  Variable coordinate_at : landmark -> nat -> holder.
  (** Of the i-th element in an array of entries. Its limbs are loose if the flag is set. *)
  Variable element_at : bool -> landmark -> string -> N -> holder.

  Definition entry_holders_at (loose : bool) (m : landmark) (name : string) (xs : list label) :=
    map (fun '(i, x) => (x, element_at loose m name i)) (numbered xs).

  (** The checker is quicker to fill a frame from its top down. *)
  Definition top_down (held : list (label * holder)) : list (label * holder) :=
    let address entry := match limbs (snd entry) with l :: _ => first_bit (limb_view l) | [] => 0%N end in
    fold_right (fun x sorted =>
      let (above, below) := partition (fun y => (address x <? address y)%N) sorted in above ++ x :: below) [] held.

  Definition combine_sketches : list sketch :=
    let stop name parts := stop_at_mark marks name (mark_of name) (fun m => top_down (flat_map (fun f => f m) parts)) in
    let sum m := map (fun '(i, x) => (x, coordinate_at m (N.to_nat i))) (numbered the_sum) in
    let q loose m := entry_holders_at loose m "q" addend in
    let counter x m := let (name, _) := x : label in [(x, plain (spot m name 0 64))] in
    let kept m :=
      [(digits OfBase, plain (spot m "s_digits" 0 256)); (digits OfA, plain (spot m "k_digits" 0 256))] ++
      entry_holders_at false m "table" table_rows ++ entry_holders_at false m "last" last_addend in
    let filling := [sum; kept; counter row_counter] in
    let in_round := [sum; kept; counter round_counter] in
    [stop at_filling filling; stop at_cached (q false :: filling);
     stop (at_adding 0) (q true :: filling); stop (at_added 0) filling;
     stop at_picking in_round; stop (at_adding 1) (q true :: in_round); stop (at_added 1) in_round;
     stop (at_adding 2) (q true :: in_round); stop (at_added 2) in_round;
     stop at_doubling (counter step_counter :: in_round); stop at_doubled (counter step_counter :: in_round);
     stop (at_adding 3) [sum; q true]; stop (at_added 3) [sum]]%nat.
End Sketches.

(** * Jasmin *)

(** The sum is [T, Y, X, Z] in radix 2^51. An entry has two limbs in each lane of five vectors. *)
Definition sketches_in_lanes (marks : list landmark) : list sketch :=
  combine_sketches marks (fun name => name)
    (fun m i =>
       in_limbs (positions radix_64) (fun k => spot m "p" (256 * N.of_nat k + 64 * nth i [2; 1; 3; 0] 0)%N 64)
         (fun _ => (0, 2^59)))
    (fun loose m name i =>
       in_limbs (positions radix_32)
         (fun k => let k := N.of_nat k in
                   spot m name (1280 * (i / 4) + 256 * (k / 2) + 64 * (i mod 4) + 32 * (k mod 2)) 32)
         (fun k => let top := pow2 (limb_width radix_32 k) in (0, if loose then 2 * top else top + 2^16))).

(** * C *)

(** The static functions of the kernel [name] begin with [prefix]. *)
Definition c_mark (name prefix : string) (x : label) : label :=
  let before f := At (name ++ ": " ++ prefix ++ f) in
  let after f := At (name ++ ": after " ++ prefix ++ f) in
  let (title, n) := x in
  match labelled (At title 0)
    [(at_filling, before "to_entry" 1); (at_cached, after "to_entry" 1); (at_picking, before "pick" 0);
     (at_adding 0, before "add_entry" n); (at_added 0, after "add_entry" n);
     (at_doubling, before "double" 0); (at_doubled, after "double" 0)]%string%nat
  with Some mark => mark | None => x end.

Definition sketches_in_limbs (r : radix) (source : c_source) (name prefix : string) : list sketch :=
  combine_sketches (from_c 8192 source name) (c_mark name prefix)
    (fun m i => tight r m (nth i ["x"; "y"; "z"; "t"] "")%string)
    (fun loose m name i =>
       limbs_at r (fun k => (0, (if loose then 49 else 17) * pow2 (limb_width r k - 4))) m name
         (i * N.of_nat (length (positions r)))).
