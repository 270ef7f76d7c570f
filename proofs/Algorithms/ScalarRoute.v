(** The route of the kernels for (wide + a b) mod L.

    L = 2^252 + delta. The first leg gives low + 2^252 high, with one bit in high. The second gives
    low + delta (1 - high), which is below L. The stop between them is there so that the checker
    bounds low and high apart from each other. *)
From Rung.Spec Require Import Edwards.
From Rung.Routes Require Export Bytes Shorthand.

Definition delta : Z := L - 2 ^ 252.

Definition wide := At "wide" 0.
Definition first_factor := At "a" 0.
Definition second_factor := At "b" 0.
Definition folded := At "folded" 0.  (* a variable, and the stop that holds it *)
Definition reduced := At "reduced" 0.

Definition scalar_leg (is_last : bool) : leg :=
  if is_last then straight folded exit [] [reduced] (least L reduced [folded] (Plus (Var 0) (Num delta)))
  else straight entry folded [] [folded]
    [Congruent L [wide; first_factor; second_factor] [folded]
       [Minus (Plus (Var 0) (Times (Var 1) (Var 2))) (Num delta)]].

Definition scalar_itinerary : itinerary := {|
  same_leg := bool_dec; leg_of := scalar_leg; route _ := [false; true];
  in_variables := [(wide, (0, word_fields 8)); (first_factor, (1, word_fields 4));
                   (second_factor, (2, word_fields 4))]%nat;
  out_variables := [(reduced, bit_field 0 (8 * 32))]
|}.

Lemma scalar_leads v : leads [scalar_leg false; scalar_leg true] v
  (fun v' => v' reduced = (v wide + v first_factor * v second_factor) mod L).
Proof.
  apply leads_straight; [constructor |]. intros v1 _ Hfolded. open_promises Hfolded.
  destruct Hfolded as [[Hfolded _] _].
  apply leads_straight; [constructor |]. intros v2 _ Hleast. open_promises Hleast.
  destruct Hleast as ([Hreduced _] & Hrange & _).
  apply least_residue; [exact Hrange |]. rewrite Hreduced, Hfolded. apply equal_congruent, Z.sub_add.
Qed.

Theorem scalar_achieved flags : achieves scalar_itinerary 32 [64; 32; 32]%N flags (always_valid flags) (fun ins out =>
  out = encode 32 ((decode (nth 0 ins []) + decode (nth 1 ins []) * decode (nth 2 ins [])) mod L)).
Proof.
  intros ins v Hins _ Hv. eapply leads_weaken; [| apply scalar_leads]. cbv beta. intros v' Hresult out Hout Hv'.
  pose proof (nth_is_bytes _ _ Hins) as Hinput.
  rewrite (Hv' reduced _ eq_refl), (Hv wide _ _ eq_refl), (Hv first_factor _ _ eq_refl), (Hv second_factor _ _ eq_refl)
    in Hresult.
  rewrite (whole_field_value 32 out Hout), (word_fields_value 8 _ (Hinput 0%nat)),
    (word_fields_value 4 _ (Hinput 1%nat)), (word_fields_value 4 _ (Hinput 2%nat)) in Hresult.
  rewrite <- Hresult. exact (is_bytes_encoded 32 out Hout).
Qed.
