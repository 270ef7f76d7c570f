(** The route of the kernels that encode a point, and that it meets their contract.

    For the Montgomery curve, the point (X : Y : Z) is first replaced by (0 : Z + Y : Z - Y). *)
From Coq Require Import Lia.
From Rung.Algorithms Require Export Inversion.
From Rung.Routes Require Export Bytes.

Definition projective := At "coordinate".
Definition numerator := At "numerator".
Definition quotient := At "quotient".
Definition encoding := At "encoding" 0.
Definition at_affine := At "affine" 0.

Inductive encode_leg := Start (edwards : bool) | Invert (k : inversion_leg) | Multiply | Output.

Definition same_encode_leg (a b : encode_leg) : {a = b} + {a <> b}.
Proof. decide equality; [apply bool_dec | apply same_inversion_leg]. Defined.

Section Route.
  Variables unrolled passes : nat.

  Definition encode_legs (k : encode_leg) : leg :=
    match k with
    | Start edwards => straight entry at_invert [] [numerator 0; numerator 1; divisor]
        [Congruent P [projective 0; projective 1; projective 2] [numerator 0; numerator 1; divisor]
           (if edwards then [Var 0; Var 1; Var 2] else [Num 0; Plus (Var 2) (Var 1); Minus (Var 2) (Var 1)]);
         Within divisor 0 (P - 1)]
    | Invert k => inversion_legs unrolled passes k
    | Multiply => straight at_inverted at_affine [] [quotient 0; quotient 1]
        (flat_map (fun i => least P (quotient i) [numerator i; inverse] (Times (Var 0) (Var 1))) [0; 1]%nat)
    | Output => straight at_affine exit [] [encoding]
        [Is encoding (Apply Micro.Add (Get (quotient 1)) (Apply Mul (Lit (2 ^ 255)) (Part 0 1 (Get (quotient 0)))))]
    end.

  Definition encode_itinerary : itinerary := {|
    same_leg := same_encode_leg;
    leg_of := encode_legs;
    route flags := Start (nth 0 flags 0 =? 0) :: map Invert (inversion_route unrolled passes) ++ [Multiply; Output];
    in_variables := map (fun i => (projective i, (0%nat, bit_field (256 * N.of_nat i) 256))) [0; 1; 2]%nat;
    out_variables := [(encoding, bit_field 0 256)]
  |}.

  Hypothesis Htwenty : (passes * unrolled = 20)%nat.

  Lemma quotients_lead v : 0 <= v divisor < P ->
    leads (map encode_legs (map Invert (inversion_route unrolled passes) ++ [Multiply; Output])) v (fun v' =>
      v' encoding = divide (v (numerator 1)) (v divisor) + 2 ^ 255 * (divide (v (numerator 0)) (v divisor) mod 2)).
  Proof using Htwenty.
    intros Hdivisor. rewrite map_app, map_map. apply (leads_then _ _ _ _ _ (inversion_leads _ _ Htwenty v Hdivisor)).
    intros v1 [Hkept Hinverse]. apply leads_straight; [constructor |]. intros v2 _ Hproducts.
    cbn [flat_map least app] in Hproducts. open_promises Hproducts.
    rewrite !(Hkept (numerator _)) in Hproducts by reflexivity.
    destruct Hproducts as ([Hx _] & Hx_range & [Hy _] & Hy_range & _).
    apply leads_straight; [constructor |]. intros v3 _ Hencoding%Forall_inv%Is_holds. cbn [leads].
    rewrite Hencoding. cbn [term_value operate].
    now rewrite bits_low, (least_quotient _ _ _ _ Hinverse Hx_range Hx), (least_quotient _ _ _ _ Hinverse Hy_range Hy).
  Qed.

  Theorem encode_achieves flags valid : achieves encode_itinerary 32 [96%N] flags valid (fun ins out =>
    let q := nth 0 ins [] in
    out = if nth 0 flags 0 =? 0 then encode_point (projected q)
          else encode 32 (divide (coordinate 2 q + coordinate 1 q) (coordinate 2 q - coordinate 1 q))).
  Proof using Htwenty.
    intros ins v _ _ Hinputs. cbn [route leg_of encode_itinerary]. rewrite map_cons. cbv zeta.
    assert (Hpoint : map v [projective 0; projective 1; projective 2] =
      map (fun i => coordinate i (nth 0 ins [])) [0; 1; 2]%N).
    { cbn [map]. erewrite !(Hinputs (projective _)) by reflexivity. now rewrite !bit_field_value. }
    apply leads_straight; [constructor |]. intros v1 _ Hstart. rewrite !Forall_cons_iff in Hstart.
    destruct Hstart as (Hcongruent & Hrange & _). cbn [promise_holds] in Hcongruent, Hrange.
    rewrite Hpoint in Hcongruent.
    eapply leads_weaken, quotients_lead; [| clear - Hrange; lia]. intros v2 Hencoding out Hout Houtputs.
    rewrite (is_bytes_encoded _ _ Hout), <- (whole_field_value _ _ Hout),
      <- (Houtputs encoding (bit_field 0 (8 * 32)) eq_refl), Hencoding.
    destruct (nth 0 flags 0 =? 0); cbn [map evaluate nth] in Hcongruent; rewrite !Forall2_cons_parts in Hcongruent;
      destruct Hcongruent as (Hx & Hy & Hz & _);
        rewrite (divide_respects _ _ Hx _ _ Hz), (divide_respects _ _ Hy _ _ Hz).
    - reflexivity.
    - now rewrite (divide_by_inverse 0), Z.mul_0_l, !Zmod_0_l, Z.mul_0_r, Z.add_0_r.
  Qed.
End Route.

Lemma both_flags (h : placement) : map fst (stops_for h) = [[0]; [1]] ->
  forall flags (_ : list bytes), length flags = 1%nat -> flags = [0] \/ flags = [1] -> In flags (map fst (stops_for h)).
Proof. intros -> flags _ _ [-> | ->]; cbn; auto. Qed.
