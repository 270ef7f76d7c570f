(** The legs of the inversion of Safegcd.v, which kernels put inside their own routes.
    A back end makes the 20 steps of a round in [passes] passes of [unrolled] steps. *)
From Rung.Algorithms Require Export Safegcd.
From Rung.Routes Require Export Shorthand.

Definition divisor := At "divisor" 0.
Definition inverse := At "inverse" 0.
Definition zeta := At "zeta" 0.
Definition packed_f := At "packed f" 0.
Definition packed_g := At "packed g" 0.
Definition round := At "round" 0.
Definition pass := At "pass" 0.

(** Integers 0 to 3 are f, g, d and e. Each is [lower k + 2^240 * top k]. Intervals cannot show that
    they stay small, so [Update] takes that as a premise about the tops. *)
Definition integer := At "integer".
Definition lower := At "lower limbs".
Definition top := At "top limb".
Definition four : list nat := [0; 1; 2; 3]%nat.

Definition at_invert := At "invert" 0.
Definition at_step := At "step".
Definition at_stepped := At "stepped" 0.
Definition at_applied := At "applied" 0.
Definition at_reduced := At "reduced" 0.
Definition at_inverted := At "inverted" 0.

Definition packed_words : list label := [zeta; packed_f; packed_g].
Definition updated : list label := packed_f :: packed_g :: map integer four ++ map top four.

(** All that the inversion changes. *)
Definition working : list label := inverse :: zeta :: round :: pass :: updated ++ map lower four.

Declare Scope inversion_scope.
Delimit Scope inversion_scope with term.
Local Notation "a + b" := (Apply Micro.Add a b) : inversion_scope.
Local Notation "a - b" := (Apply Sub a b) : inversion_scope.
Local Notation "a * b" := (Apply Mul a b) : inversion_scope.

(** * A step *)

Definition step_case (odd : Z) (others : list premise) (z f twice_g : term) : list premise * list promise :=
  (Field packed_g 0 1 odd :: others, [Is zeta z; Is packed_f f; Is packed_g (Floor 1 twice_g)]).

Definition halving := step_case 0 [Between zeta (-2000) 2000] (Get zeta - Lit 1)%term (Get packed_f) (Get packed_g).
Definition adding := step_case 1 [Between zeta 0 2000; Field zeta 63 1 0]
  (Get zeta - Lit 1)%term (Get packed_f) (Get packed_g + Get packed_f)%term.

Definition has_sign (x : label) (negative : bool) : premise :=
  if negative then Between x (- 2 ^ 63) (-1) else Between x 0 (2 ^ 63).

(** A subtraction that sets a borrow reads its operands as unsigned, so their signs are cases too. *)
Definition swapping (f_negative g_negative : bool) :=
  let (premises, promises) := step_case 1 [Between zeta (-2000) (-1); Field zeta 63 1 1]
    (Lit (-2) - Get zeta)%term (Get packed_g) (Get packed_g - Get packed_f)%term in
  (has_sign packed_f f_negative :: has_sign packed_g g_negative :: premises, promises).

Definition step_fork : fork := {|
  reads := packed_words; writes := packed_words;
  cases := [halving; adding; swapping false false; swapping false true; swapping true false; swapping true true]
|}.

(** * The functions of Safegcd.v, as terms *)

Definition row_term (w : label) (x y : term) : term :=
  let biased := (Get w + Lit FIELD_BIAS)%term in
  ((Lit (2 ^ 20) - Part 21 21 biased) * x + (Lit (2 ^ 20) - Floor 42 biased) * y)%term.

Definition acts (w : label) (x y : nat) : term :=
  let t := row_term w (Get (integer x)) (Get (integer y)) in Floor 20 (t + Part 0 20 (t * Lit NINETEENTH) * Lit P)%term.

Definition repacked (w : label) (identity : Z) : term :=
  (Part 0 20 (Get w + row_term w (Floor 20 (Get (integer 0))) (Floor 20 (Get (integer 1)))) - Lit identity)%term.

Definition signed_cofactor : term :=
  let sign := (Lit 1 - Lit 2 * Part 1 1 (Get (integer 0)))%term in
  (sign * Get (integer 2) - Floor 15 (sign * Get (top 2) - Lit (2 ^ 14)) * Lit P)%term.

(** * Legs *)

Inductive inversion_leg := Begin | Step (i : nat) | Pass (j : nat) | Update | Round (i : nat) | Conclude.

Definition same_inversion_leg (a b : inversion_leg) : {a = b} + {a <> b}.
Proof. decide equality; apply Nat.eq_dec. Defined.

Definition splits (k : nat) : list promise :=
  [Is (lower k) (Get (integer k) - Lit (2 ^ 240) * Get (top k))%term; Within (lower k) 0 (2 ^ 240)].

Section Legs.
  Variables unrolled passes : nat.

  Definition inversion_legs (k : inversion_leg) : leg :=
    match k with
    | Begin => straight at_invert (at_step 0) [] working
        [Is (integer 0) (Lit P); Is (integer 1) (Get divisor); Is (integer 2) (Lit 0); Is (integer 3) (Lit 1);
         Is zeta (Lit (-1)); Is packed_f (Lit (bits 0 20 P - 2 ^ 41));
         Is packed_g (Part 0 20 (Get divisor) - Lit (2 ^ 62))%term; Is round (Lit 0); Is pass (Lit 0)]
    | Step i => forking (at_step i) (at_step (S i)) step_fork
    | Pass j =>
        if (S j =? passes)%nat
        then straight (at_step unrolled) at_stepped [given pass (Z.of_nat j)] (map lower four) (flat_map splits four)
        else straight (at_step unrolled) (at_step 0) [given pass (Z.of_nat j)] [pass] [Is pass (Lit (Z.of_nat (S j)))]
    | Update => straight at_stepped at_applied (map (fun k => Between (top k) (- 2 ^ 21) (2 ^ 21)) four) updated
        [Is (integer 0) (acts packed_f 0 1); Is (integer 1) (acts packed_g 0 1);
         Is (integer 2) (acts packed_f 2 3); Is (integer 3) (acts packed_g 2 3);
         Is packed_f (repacked packed_f (2 ^ 41)); Is packed_g (repacked packed_g (2 ^ 62))]
    | Round i =>
        let last := (S i =? 30)%nat in
        straight at_applied (if last then at_reduced else at_step 0) [given round (Z.of_nat i)] [round; pass]
          (if last then [] else [Is round (Lit (Z.of_nat (S i))); Is pass (Lit 0)])
    | Conclude => straight at_reduced at_inverted [] [inverse] [Is inverse signed_cofactor]
    end.

  Definition pass_route (j : nat) : list inversion_leg := map Step (seq 0 unrolled) ++ [Pass j].
  Definition round_route (i : nat) : list inversion_leg := flat_map pass_route (seq 0 passes) ++ [Update; Round i].
  Definition inversion_route : list inversion_leg := Begin :: flat_map round_route (seq 0 30) ++ [Conclude].
End Legs.
