(** Untrusted. Where the SHA-512 kernels keep the variables of their route, at the two ends of the loop. *)
From Rung.Hints Require Export Background.
From Rung.Hints Require Import Statements.
From Rung.Algorithms Require Import Sha512Route.
Local Open Scope string_scope.

Definition word_at (m : landmark) (source : string) (j : nat) : holder := plain (spot m source (64 * N.of_nat j) 64).

(** [initial_word] and [working_word] give the holders of the j-th word of each state. *)
Definition loop_holders (m : landmark) (initial_word working_word : nat -> holder) : list (label * holder) :=
  let words name count holder_of := map (fun j => (name j, holder_of j)) (seq 0 count) in
  (counter, word_at m "i" 0) :: words initial 8%nat initial_word ++ words working 8%nat working_word ++
  words schedule 16%nat (word_at m "w").

Definition jasmin_stops (marks : list landmark) : list sketch :=
  let held m := loop_holders m (word_at m "initial") (word_at m "v") in
  [stop_at_mark marks loop_head (At "head" 0) held; stop_at_mark marks loop_tail (At "tail" 0) held].

Definition c_stops source (function : string) : list sketch :=
  let marks := from_c (stack_bytes sha512_kernel) source function in
  let letter j := substring j 1 "abcdefgh" in
  let held m := loop_holders m (fun j => word_at m (letter j ++ "0") 0) (fun j => word_at m (letter j) 0) in
  [stop_at_mark marks loop_head (At "sha512_compress: for i" 0) held;
   stop_at_mark marks loop_tail (At "sha512_compress: next i" 0) held].
