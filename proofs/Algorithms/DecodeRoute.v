(** The route of DecodeLegs.v meets the contract of decompression. *)
From Coq Require Import Lia.
From Rung.Algorithms Require Import DecodeOutcome.
From Rung.Math Require Import Decoding.

Local Opaque P D I.

Lemma character_bits :
  (bits 4 1 0 = 0 /\ bits 2 1 0 = 0) /\ (bits 4 1 1 = 0 /\ bits 2 1 1 = 0) /\
  (bits 4 1 (P - 1) = 0 /\ bits 2 1 (P - 1) = 1) /\ bits 4 1 I = 1 /\ bits 4 1 (P - I) = 1.
Proof. vm_compute. repeat split. Qed.

Lemma outcome_decodes data : 0 <= decode data < 2 ^ 256 ->
  outcome_for ((P - 5) / 8) (decode data mod 2 ^ 255 mod P) (decode data / 2 ^ 255) =
  match decode_point data with Some q => (q, 1) | None => (NEUTRAL, 0) end.
Proof.
  intros Hcases%decode_by_character. revert Hcases. generalize ((P - 5) / 8) (decode_point data). intros e answer.
  destruct character_bits
    as ([H0_exists H0_turns] & [H1_exists H1_turns] & [Hminus_exists Hminus_turns] & HI & Hminus_I).
  unfold outcome_for, output_for, root_for. cbv zeta.
  intros [[[-> | ->] ->] | [[-> ->] | [[-> | ->] ->]]].
  - now rewrite H0_exists, H0_turns.
  - now rewrite H1_exists, H1_turns.
  - now rewrite Hminus_exists, Hminus_turns.
  - now rewrite HI.
  - now rewrite Hminus_I.
Qed.

Lemma input_fields data : 0 <= decode data < 2 ^ 256 ->
  bits 0 255 (decode data) = decode data mod 2 ^ 255 /\ bits 255 1 (decode data) = decode data / 2 ^ 255.
Proof.
  intros [Hlow Hhigh]. split; [apply bits_low |]. apply Z.mod_small.
  split; [now apply Z.div_pos | now apply Z.div_lt_upper_bound].
Qed.

Lemma output_fields out answer : is_bytes 72 out ->
  (bits 0 256 (decode out), bits 256 256 (decode out), bits 512 64 (decode out)) = answer ->
  let '(x, y, flag) := answer in out = encode 32 x ++ encode 32 y ++ encode 8 flag.
Proof.
  intros Hout%is_bytes_encoded <-. rewrite <- (div_pow2_0 (decode out)) in Hout.
  change (N.to_nat 72) with (32 + (32 + (8 + 0)))%nat in Hout. rewrite !encode_field, app_nil_r in Hout. exact Hout.
Qed.

Theorem decode_achieved s flags : achieves (decode_itinerary s) 72 [32%N] flags (always_valid flags) (fun ins out =>
  let '(x, y, flag) := match decode_point (nth 0 ins []) with Some q => (q, 1) | None => (NEUTRAL, 0) end in
  out = encode 32 x ++ encode 32 y ++ encode 8 flag).
Proof.
  intros ins v Hins _ Hv. pose proof (is_bytes_range 32 _ (nth_is_bytes _ _ Hins 0)) as Hrange.
  destruct (input_fields _ Hrange) as [Hlow Hsign].
  eapply leads_weaken; [| apply decode_leads; rewrite (Hv sign_bit _ _ eq_refl), bit_field_value; apply one_bit].
  cbv beta. intros v' Houtcome out Hout Hv'. unfold outputs_in in Houtcome.
  rewrite (Hv encoded _ _ eq_refl), (Hv sign_bit _ _ eq_refl), (Hv' abscissa _ eq_refl), (Hv' ordinate _ eq_refl),
    (Hv' point_exists _ eq_refl), !bit_field_value, Hlow, Hsign in Houtcome.
  exact (output_fields out _ Hout (eq_trans Houtcome (outcome_decodes _ Hrange))).
Qed.
