(** Untrusted. The one stop of the kernels for arithmetic mod L. *)
From Rung.Algorithms Require Export ScalarRoute.
From Rung.Hints Require Export Background.
From Rung.Hints Require Import Statements.
From Rung.Machine Require Import C.Load.

(** The top word holds both the end of the low part and the high bit. *)
Definition folded_in_words (marks : list landmark) : list sketch :=
  let part m '(o, n, used) :=
    {| weight := pow2 o; limb_view := spot m "h" o n; limb_range := unsigned_range used |} in
  [stop_at_mark marks folded folded (fun m =>
     [(folded, {| limbs := map (part m) [(0, 64, 64); (64, 64, 64); (128, 64, 64); (192, 60, 60); (252, 4, 1)]%N;
                  addend_of := 0 |})])].

(** [last_fold] is the function of the C kernel [name] that makes the last fold. *)
Definition folded_in_limbs (source : c_source) (name last_fold : string) (word radix : N) : list sketch :=
  let positions := map (fun k => radix * N.of_nat k)%N (seq 0 (S (N.to_nat (252 / radix)))) in
  [stop_at_mark (from_c 4096 source name) folded (At (name ++ ": " ++ last_fold) 0) (fun m =>
     [(folded, in_limbs positions (fun k => spot m "x3" (word * N.of_nat k) word)
                 (fun k => unsigned_range (if (radix * N.of_nat k <? 252)%N then radix else 1)))])].
