(** The route of four X25519 side by side: four ladders, and then four divisions that share one
    inversion. jasmin/x25519_four/ladder.jinc explains the letters. *)
From Rung.Algorithms Require Import Substitution.
From Rung.Algorithms Require Export InversionLegs.
From Rung.Routes Require Export Bytes.

(** * Variables, most of them one for each lane *)

Definition given_scalar := At "scalar".
Definition given_point := At "point".
Definition answer := At "answer".
Definition counter := At "counter" 0.
Definition byte_order := At "order".
Definition scalar_word (lane j : nat) := At "scalar word" (4 * lane + j).
Definition points (lane : nat) := [At "A" lane; At "B" lane; At "C" lane; At "D" lane].
Definition first_layer (lane : nat) := [At "AA" lane; At "BB" lane; At "S" lane; At "U" lane].
Definition second_layer (lane : nat) := [At "UU" lane; At "A'" lane; At "B'" lane].

(** Row i of the matrix of x1 is what limb i of UU is multiplied by. It should be [limb_weight i * x1]. *)
Definition matrix_row (lane i : nat) := At "row" (10 * lane + i).
Definition uu_limb (lane i : nat) := At "limb of UU" (10 * lane + i).
Definition matrix_rows (lane : nat) := map (matrix_row lane) (seq 0 10).
Definition upper_limbs (lane : nat) := map (uu_limb lane) (seq 1 9).
Definition limb_weight (i : nat) : Z := pow2 ((51 * N.of_nat i + 1) / 2).

Definition numerator := At "numerator".
Definition denominator := At "denominator".
Definition is_nonzero := At "nonzero".
Definition pair_product := At "pair".
Definition pair_inverse := At "share".

(** * Kinds of leg *)

Definition each_lane {A} (f : nat -> list A) : list A := flat_map f four.

Definition plain_leg (from to : string) := straight (At from 0) (At to 0).

Definition forked_leg (from to : string) needs outputs gives (f : nat -> fork) : leg :=
  {| departure := At from 0; arrival := At to 0; premises := needs; changes := outputs; promises := gives;
     forks := map f four |}.

Definition is_product (x a b : label) : promise := Congruent P [a; b] [x] [Times (Var 0) (Var 1)].

(** * The ladders *)

Section Formulas.
  Local Open Scope formula_scope.

  Definition start_formulas := [Num 1 + Var 0; Num 1 - Var 0; Num 1; Num (-1)].

  Definition first_formulas := [Var 0 ^ 2; Var 1 ^ 2; Var 3 * Var 0 + Var 2 * Var 1; Var 3 * Var 0 - Var 2 * Var 1].

  Definition second_formulas :=
    [Var 3 ^ 2; Var 0 ^ 2 + Num 121665 * (Var 0 - Var 1) ^ 2; Num 121666 * (Var 0 - Var 1) ^ 2 - Var 1 ^ 2].

  (** Over S, the second layer, the rows and the upper limbs: the sum of each limb times its row. *)
  Definition x1_times_uu : formula :=
    fold_right (fun i rest => Var (13 + i) * (Var (4 + i) - Num (limb_weight i) * Var 4) + rest) (Var 1 * Var 4)
      (seq 1 9).

  Definition third_formulas (differ : bool) : list formula :=
    let (q, r) := swap differ ([Var 2; Var 3], [x1_times_uu + Var 0 ^ 2; x1_times_uu - Var 0 ^ 2]) in q ++ r.
End Formulas.

Definition clamped_word (scalar : term) (j : nat) : term :=
  match j with
  | 0%nat => Apply Mul (Lit 8) (Part 3 61 scalar)
  | 3%nat => Apply Micro.Add (Part 192 62 scalar) (Lit (2 ^ 62))
  | _ => Part (64 * N.of_nat j) 64 scalar
  end.

Definition start_leg : leg :=
  plain_leg "entry" "head" []
    (counter :: each_lane (fun lane => map (scalar_word lane) four ++ points lane ++ matrix_rows lane))
    (set_to counter 1 :: each_lane (fun lane =>
       Congruent P [given_point lane] (points lane) start_formulas ::
       Congruent P [given_point lane] (matrix_rows lane) (map (fun i => Times (Num (limb_weight i)) (Var 0)) (seq 0 10))
       :: map (fun j => Is (scalar_word lane j) (clamped_word (Get (given_scalar lane)) j)) four)).

Definition order_of (lane : nat) (differ : bool) : Z :=
  (if differ then 0x0706050403020100 else 0x0302010007060504) + if Nat.odd lane then 0x0808080808080808 else 0.

Definition order_case (lane : nat) (two_bits : bool * bool) : list premise * list promise :=
  ([Field (scalar_word lane 3) 62 1 (Z.b2z (fst two_bits)); Field (scalar_word lane 3) 61 1 (Z.b2z (snd two_bits))],
   [set_to (byte_order lane) (order_of lane (xorb (fst two_bits) (snd two_bits)))]).

Definition shifted_word (lane j : nat) : term :=
  Apply Micro.Add match j with O => Lit 0 | S below => Part 63 1 (Get (scalar_word lane below)) end
    (Apply Mul (Lit 2) (Part 0 63 (Get (scalar_word lane j)))).

Definition shift_leg : leg :=
  forked_leg "head" "first" [Between counter 1 255] (counter :: each_lane (fun lane => map (scalar_word lane) four))
    (Is counter (Apply Micro.Add (Get counter) (Lit 1)) ::
     each_lane (fun lane => map (fun j => Is (scalar_word lane j) (shifted_word lane j)) four))
    (fun lane =>
       {| reads := []; writes := [byte_order lane];
          cases := map (order_case lane) (list_prod [false; true] [false; true]) |}).

Definition first_leg : leg :=
  plain_leg "first" "second" [] (each_lane first_layer)
    (each_lane (fun lane => [Congruent P (points lane) (first_layer lane) first_formulas])).

Definition second_leg : leg :=
  plain_leg "second" "third" [] (each_lane (fun lane => second_layer lane ++ upper_limbs lane))
    (each_lane (fun lane => [Congruent P (first_layer lane) (second_layer lane) second_formulas])).

Definition third_givens (lane : nat) := At "S" lane :: second_layer lane ++ matrix_rows lane ++ upper_limbs lane.

Definition third_case (lane : nat) (differ : bool) : list premise * list promise :=
  ([given (byte_order lane) (order_of lane differ)],
   [Congruent P (third_givens lane) (points lane) (third_formulas differ)]).

Definition third_leg : leg :=
  forked_leg "third" "tail" [] [] [] (fun lane =>
    {| reads := third_givens lane; writes := points lane; cases := map (third_case lane) [false; true] |}).

Definition again_leg : leg := plain_leg "tail" "head" [Field counter 8 1 0] [] [].

Definition fraction (lane : nat) := [numerator lane; denominator lane].

Definition leave_leg : leg :=
  plain_leg "tail" "gathered" [Field counter 8 1 1] (each_lane fraction) (each_lane (fun lane =>
    [Congruent P [At "A" lane; At "B" lane] (fraction lane) [Minus (Var 0) (Var 1); Plus (Var 0) (Var 1)]])).

(** * The divisions *)

Definition reduce_leg : leg :=
  plain_leg "gathered" "fractions" [] (map denominator four)
    (each_lane (fun lane => least P (denominator lane) [denominator lane] (Var 0))).

Definition test_case (lane : nat) (zero : bool) : list premise * list promise :=
  ([if zero then given (denominator lane) 0 else Between (denominator lane) 1 (P - 1)],
   [set_to (is_nonzero lane) (if zero then 0 else 1)]).

Definition test_leg : leg :=
  forked_leg "fractions" "tested" [] [] [] (fun lane =>
    {| reads := []; writes := [is_nonzero lane]; cases := map (test_case lane) [false; true] |}).

Definition replace_case (lane : nat) (zero : bool) : list premise * list promise :=
  if zero
  then ([given (is_nonzero lane) 0; given (denominator lane) 0],
        [Is (numerator lane) (Lit 0); Is (denominator lane) (Lit 1)])
  else ([given (is_nonzero lane) 1], map (fun x => Is x (Get x)) (fraction lane)).

Definition replace_leg : leg :=
  forked_leg "tested" "proper" [] [] [] (fun lane =>
    {| reads := fraction lane; writes := fraction lane; cases := map (replace_case lane) [false; true] |}).

Definition partner (lane : nat) : nat := if Nat.even lane then S lane else pred lane.

Definition pair_leg : leg :=
  plain_leg "proper" "paired" [] (pair_product 0 :: pair_product 1 :: map numerator four)
    (is_product (pair_product 0) (denominator 0) (denominator 1) ::
     is_product (pair_product 1) (denominator 2) (denominator 3) ::
     each_lane (fun lane => [is_product (numerator lane) (numerator lane) (denominator (partner lane))])).

Definition total_leg : leg :=
  straight (At "paired" 0) at_invert [] [divisor]
    (least P divisor [pair_product 0; pair_product 1] (Times (Var 0) (Var 1))).

Definition share_leg : leg :=
  straight at_inverted (At "shared" 0) [] [pair_inverse 0; pair_inverse 1]
    [is_product (pair_inverse 0) inverse (pair_product 1); is_product (pair_inverse 1) inverse (pair_product 0)].

Definition output_leg : leg :=
  plain_leg "shared" "exit" [] (map answer four) (each_lane (fun lane =>
    least P (answer lane) [numerator lane; pair_inverse (Nat.div2 lane)] (Times (Var 0) (Var 1)))).

(** * The route *)

Inductive four_leg :=
| Start | Shift | First | Second | Third | Again | Leave
| Reduce | Test | Replace | Pair | Total | Invert (k : inversion_leg) | Share | Output.

Definition same_four_leg (a b : four_leg) : {a = b} + {a <> b}.
Proof. decide equality. apply same_inversion_leg. Defined.

Section Route.
  Variables unrolled passes : nat.

  Definition four_legs (k : four_leg) : leg :=
    match k with
    | Start => start_leg | Shift => shift_leg | First => first_leg | Second => second_leg | Third => third_leg
    | Again => again_leg | Leave => leave_leg | Reduce => reduce_leg | Test => test_leg | Replace => replace_leg
    | Pair => pair_leg | Total => total_leg | Invert k => inversion_legs unrolled passes k | Share => share_leg
    | Output => output_leg
    end.

  Definition step_route := [Shift; First; Second; Third].

  Definition ladders_route := Start :: flat_map (fun _ => step_route ++ [Again]) (seq 0 254) ++ step_route ++ [Leave].

  Definition divisions_route :=
    [Reduce; Test; Replace] ++ [Pair; Total] ++ map Invert (inversion_route unrolled passes) ++ [Share; Output].

  Definition item_field (lane : nat) := bit_field (256 * N.of_nat lane).

  Definition four_itinerary : itinerary := {|
    same_leg := same_four_leg;
    leg_of := four_legs;
    route _ := ladders_route ++ divisions_route;
    in_variables := each_lane (fun lane =>
      [(given_scalar lane, (0%nat, item_field lane 255)); (given_point lane, (1%nat, item_field lane 255))]);
    out_variables := map (fun lane => (answer lane, item_field lane 256)) four
  |}.
End Route.

(** * How a proof passes these legs *)

Lemma each_lane_holds {A} (R : A -> Prop) f : Forall R (each_lane f) -> forall lane, In lane four -> Forall R (f lane).
Proof. unfold each_lane. now rewrite Forall_flat_map, Forall_forall. Qed.

(** [choice] picks a case in each lane. *)
Lemma leads_forked from to needs outputs gives f choice rest v (Q : valuation -> Prop) :
  Forall (premise_holds v) needs ->
  (forall lane, In lane four -> In (choice lane) (cases (f lane)) /\ applies v (choice lane)) ->
  (forall v', only (outputs ++ flat_map writes (map f four)) v v' -> Forall (promise_holds v v') gives ->
     (forall lane, In lane four -> Forall (promise_holds v v') (snd (choice lane))) -> leads rest v' Q) ->
  leads (forked_leg from to needs outputs gives f :: rest) v Q.
Proof.
  intros Hneeds Hchoice Hrest. split; [split; [exact Hneeds |] |].
  - apply Forall_map, Forall_forall. intros lane Hlane. apply Exists_exists. eauto.
  - intros v' [Hsame Hgives Hforked]. apply (Hrest v' Hsame Hgives). intros lane Hlane.
    apply (proj1 (Forall_forall _ _) Hforked _ (in_map f _ _ Hlane)); now apply Hchoice.
Qed.

Lemma either_way (b : bool) : In b [false; true].
Proof. destruct b; cbn; auto. Qed.

(** Replaces each value in the goal by an earlier one, across the legs that leave it alone. *)
Ltac look_back :=
  repeat match goal with Honly : only _ _ ?later |- context [?later ?x] => rewrite (Honly x) by reflexivity end.
