(** The route of SHA-512's compression function: load the words, five times run sixteen rounds, add the
    initial state and store. Sha512Compress.v shows that it computes the specification. *)
From Rung.Algorithms Require Export BigEndian.
From Rung.Machine Require Import Micro.
From Rung.Spec Require Sha512.

Definition initial := At "initial".
Definition working := At "working".
Definition schedule := At "schedule".
Definition digest := At "digest".
Definition counter := At "counter" 0.

Definition array (name : nat -> label) (count : nat) : list label := map name (seq 0 count).
Definition each (count : nat) (name : nat -> label) (value : nat -> term) : list (label * term) :=
  map (fun j => (name j, value j)) (seq 0 count).

(** * One round, in terms *)

Definition total (first : term) (others : list term) : term := fold_left (Apply Add) others first.
Definition wrapped : term -> term := Part 0 64.
Definition shifted (x : term) (n : N) : term := Part n (64 - n) x.
Definition rotated (x : term) (n : N) : term := Apply Add (shifted x n) (Apply Mul (Lit (pow2 (64 - n))) (Part 0 n x)).
Definition xor3 (x y z : term) : term := Apply Xor (Apply Xor x y) z.
Definition big_sigma (x : term) (i j k : N) : term := xor3 (rotated x i) (rotated x j) (rotated x k).
Definition small_sigma (x : term) (i j k : N) : term := xor3 (rotated x i) (rotated x j) (shifted x k).
Definition choice (x y z : term) : term := Apply Xor (Apply And x y) (Apply And (Apply Xor x (Lit (-1))) z).
Definition majority (x y z : term) : term := xor3 (Apply And x y) (Apply And x z) (Apply And y z).

Definition round_steps (k : Z) : list (label * term) :=
  let v j := Get (working j) in
  let w j := Get (schedule j) in
  let '(t1, t2, next) := (At "t" 1, At "t" 2, At "next" 0) in
  [ (t1, total (v 7) [big_sigma (v 4) 14 18 41; choice (v 4) (v 5) (v 6); Lit k; w 0]);
    (t2, total (big_sigma (v 0) 28 34 39) [majority (v 0) (v 1) (v 2)]);
    (next, wrapped (total (small_sigma (w 14) 19 61 6) [w 9; small_sigma (w 1) 1 8 7; w 0]));
    (working 7, v 6); (working 6, v 5); (working 5, v 4); (working 4, wrapped (total (v 3) [Get t1]));
    (working 3, v 2); (working 2, v 1); (working 1, v 0); (working 0, wrapped (total (Get t1) [Get t2])) ]%nat
  ++ each 15 schedule (fun j => w (S j)) ++ [(schedule 15, Get next)].

(** * The legs *)

Inductive stage := Start | Rounds (i : nat) | Next (i : nat) | Finish.

Definition loop_head := At "head" 0.
Definition loop_tail := At "tail" 0.

Definition constants (i : nat) : list Z := firstn 16 (skipn (16 * i) Sha512.K).

(** The last sixteen rounds may leave anything in the schedule. *)
Definition needed_after (i : nat) : list label := array working 8 ++ if (i =? 4)%nat then [] else array schedule 16.

Definition counted (i : nat) : list premise := [Between counter (Z.of_nat i) (Z.of_nat i)].

Definition computing from to needs changes steps results : leg := {|
  departure := from; arrival := to; premises := needs; changes := changes;
  promises := [Computes steps results]; forks := []
|}.

Definition stage_leg (s : stage) : leg :=
  match s with
  | Start =>
      let all := counter :: array initial 8 ++ array working 8 ++ array schedule 16 in
      computing entry loop_head [] all ((counter, Lit 0) :: each 8 working (fun j => Get (initial j))) all
  | Rounds i =>
      computing loop_head loop_tail (counted i) (array working 8 ++ array schedule 16)
        (flat_map round_steps (constants i)) (needed_after i)
  | Next i => computing loop_tail loop_head (counted i) [counter] [(counter, Lit (Z.of_nat (S i)))] [counter]
  | Finish =>
      computing loop_tail exit (counted 4) (array digest 8)
        (each 8 digest (fun j => wrapped (total (Get (initial j)) [Get (working j)]))) (array digest 8)
  end.

Definition same_stage (a b : stage) : {a = b} + {a <> b}.
Proof. decide equality; apply Nat.eq_dec. Defined.

Definition sha512_route : itinerary := {|
  same_leg := same_stage;
  leg_of := stage_leg;
  route _ := Start :: flat_map (fun i => [Rounds i; Next i]) (seq 0 4) ++ [Rounds 4; Finish];
  in_variables := map (fun j => (initial j, (0%nat, big_endian j))) (seq 0 8) ++
                  map (fun j => (schedule j, (1%nat, big_endian j))) (seq 0 16);
  out_variables := map (fun j => (digest j, big_endian j)) (seq 0 8)
|}.
