(** The second half of the route of FourLegs.v divides in each lane, whichever denominators are zero.
    So the whole route meets the contract [x25519_four_kernel]. *)
From Rung.Algorithms Require Import Digits Inversion.
From Rung.Algorithms Require Export FourLadders.
From Rung.Machine Require Export BatchContracts.

Local Infix "==" := (congruent P) (at level 70).

(** * The divisions *)

Lemma is_product_holds v v' x a b : promise_holds v v' (is_product x a b) -> v' x == v a * v b.
Proof. now intros [Hx _]%Forall2_cons_parts. Qed.

Lemma least_holds v v' x givens f : Forall (promise_holds v v') (least P x givens f) ->
  v' x == evaluate (map v givens) f /\ 0 <= v' x <= P - 1.
Proof. now intros [[Hx _]%Forall2_cons_parts Hrange%Forall_inv]%Forall_cons_iff. Qed.

(** Montgomery's trick, for one lane. *)
Lemma shared_quotient x z others total w r : ~ others == 0 -> w == divide 1 total -> 0 <= r <= P - 1 ->
  total == others * z -> r == others * x * w -> r = divide x z.
Proof.
  intros Hothers Hw Hrange Htotal Hr. rewrite <- (divide_scale others x z Hothers), <- Htotal.
  now apply (least_quotient _ _ w).
Qed.

Section Route.
  Variables unrolled passes : nat.
  Notation legs := (map (four_legs unrolled passes)).

  Lemma zeros_replaced v : leads (legs [Reduce; Test; Replace]) v (fun v' => forall lane, In lane four ->
    ~ v' (denominator lane) == 0 /\ quotient_at v' lane = quotient_at v lane).
  Proof.
    apply leads_straight; [constructor |]. intros v1 Honly1 Hreduced.
    pose proof (fun lane Hlane => least_holds _ _ _ _ _ (each_lane_holds _ _ Hreduced lane Hlane)) as Hleast.
    apply (leads_forked _ _ _ _ _ _ (fun lane => test_case lane (v1 (denominator lane) =? 0))); [constructor | |].
    { intros lane [_ Hrange]%Hleast. split; [apply (in_map (test_case lane)), either_way |].
      constructor; [| constructor]. destruct (Z.eqb_spec (v1 (denominator lane)) 0); cbn [given premise_holds]; lia. }
    intros v2 Honly2 _ Htested.
    apply (leads_forked _ _ _ _ _ _ (fun lane => replace_case lane (v1 (denominator lane) =? 0))); [constructor | |].
    { intros lane Hflag%Htested%Forall_inv. split; [apply (in_map (replace_case lane)), either_way |].
      destruct (Z.eqb_spec (v1 (denominator lane)) 0); (constructor; [exact Hflag |]); [| constructor].
      constructor; [| constructor]. apply given_holds. now look_back. }
    intros v3 _ _ Hreplaced lane Hlane. specialize (Hreplaced lane Hlane).
    destruct (Hleast lane Hlane) as [Hsame Hrange].
    cbn [map evaluate nth] in Hsame. unfold quotient_at. rewrite <- Hsame.
    destruct (Z.eqb_spec (v1 (denominator lane)) 0) as [Hzero | Hnonzero];
      cbn [replace_case fraction map snd] in Hreplaced; open_promises Hreplaced; destruct Hreplaced as (-> & -> & _).
    - split; [now apply nonzero_residue |]. rewrite Hzero, (divide_by_zero _ 0), (divide_by_inverse 0) by reflexivity.
      now rewrite Z.mul_0_l.
    - look_back. split; [| reflexivity]. contradict Hnonzero. apply reduced_equal; [lia | easy | exact Hnonzero].
  Qed.

  Hypothesis Htwenty : (passes * unrolled = 20)%nat.

  Lemma divisions_lead v : leads (legs (divisions_route unrolled passes)) v (fun v' =>
    forall lane, In lane four -> v' (answer lane) = quotient_at v lane).
  Proof using Htwenty.
    unfold divisions_route. rewrite !map_app, map_map. apply (leads_then _ _ _ _ _ (zeros_replaced v)).
    intros v1 Hproper. apply leads_straight; [constructor |].
    intros v2 _ [Hlow%is_product_holds [Hhigh%is_product_holds Hnumerators]%Forall_cons_iff]%Forall_cons_iff.
    apply leads_straight; [constructor |]. intros v3 Honly3 [Htotal Hrange]%least_holds.
    eapply leads_then; [apply (inversion_leads _ _ Htwenty); clear - Hrange; lia |]. intros v4 [Honly4 Hinverse].
    apply leads_straight; [constructor |].
    intros v5 Honly5 [Hfirst%is_product_holds Hsecond%Forall_inv%is_product_holds]%Forall_cons_iff.
    apply leads_straight; [constructor |]. intros v6 _ Hanswers lane Hlane.
    destruct (least_holds _ _ _ _ _ (each_lane_holds _ _ Hanswers lane Hlane)) as [Hanswer Hleast].
    pose proof (is_product_holds _ _ _ _ _ (Forall_inv (each_lane_holds _ _ Hnumerators lane Hlane))) as Hnumerator.
    cbn [map evaluate nth] in Htotal, Hanswer. rewrite <- (proj2 (Hproper lane Hlane)).
    pose (z i := v1 (denominator i)). pose (far := if (lane <? 2)%nat then 2%nat else 0%nat).
    apply (shared_quotient _ _ (z (partner lane) * z far * z (S far)) (v3 divisor) (v4 inverse)); try assumption.
    - rewrite !(product_vanishes prime_P).
      intros [[Hzero | Hzero] | Hzero]; revert Hzero; apply Hproper; destruct Hlane as [<- | [<- | [<- | [<- | []]]]];
        cbn; auto.
    - rewrite Htotal, Hlow, Hhigh. apply equal_congruent. subst z far.
      destruct Hlane as [<- | [<- | [<- | [<- | []]]]]; cbn [partner Nat.even pred Nat.ltb Nat.leb]; ring.
    - assert (Hshare : v5 (pair_inverse (Nat.div2 lane)) == v4 inverse * (z far * z (S far))).
      { destruct Hlane as [<- | [<- | [<- | [<- | []]]]]; cbn [Nat.div2]; rewrite ?Hfirst, ?Hsecond; look_back;
          now rewrite ?Hlow, ?Hhigh. }
      rewrite Hanswer, Hshare. look_back. rewrite Hnumerator. apply equal_congruent. unfold z. ring.
  Qed.
End Route.

(** * From bytes to bytes *)

Lemma item_bits n data lane : is_bytes n data ->
  fields_value (item_field lane 255) data = decode (item lane data) mod 2 ^ 255.
Proof.
  intros [_ Hbytes]. unfold item_field, item. rewrite bit_field_value, decode_firstn_low, decode_skipn by easy.
  rewrite <- pow2_of_bytes. unfold bits. do 3 f_equal. lia.
Qed.

Lemma clamp_ignores_top n : X25519.clamp (n mod 2 ^ 255) = X25519.clamp n.
Proof.
  rewrite !X25519Ladder.clamp_bits. do 2 f_equal. change (2 ^ 255) with (pow2 255). rewrite <- bits_low. bitwise.
Qed.

Lemma x25519_as_quotient scalar point : X25519.x25519 scalar point =
  encode 32 (affine_x (X25519.ladder (X25519.clamp (decode scalar mod 2 ^ 255)) (decode point mod 2 ^ 255))).
Proof.
  rewrite clamp_ignores_top. unfold X25519.x25519. destruct X25519.ladder as [x z]. apply f_equal.
  unfold affine_x, divide. cbn [fst snd]. now replace X25519.P with P.
Qed.

Lemma four_items out : is_bytes 128 out ->
  out = each_lane (fun lane => encode 32 (fields_value (item_field lane 256) out)).
Proof.
  intros Hout. rewrite (is_bytes_encoded _ _ Hout) at 1. rewrite <- (div_pow2_0 (decode out)).
  change (N.to_nat 128) with (32 + (32 + (32 + (32 + 0))))%nat. rewrite 4 encode_field.
  unfold each_lane, item_field. cbn [flat_map four]. now rewrite !bit_field_value.
Qed.

Theorem four_achieves unrolled passes flags valid : (passes * unrolled = 20)%nat ->
  achieves (four_itinerary unrolled passes) 128 [128; 128]%N flags valid (fun ins out =>
    out = x25519_each 4 (nth 0 ins []) (nth 1 ins [])).
Proof.
  intros Htwenty ins v Hsizes _ Hinputs. cbn [route leg_of four_itinerary]. rewrite map_app.
  apply (leads_then _ _ _ _ _ (ladders_lead _ _ v)). intros v1 Hladders.
  eapply leads_weaken; [| apply (divisions_lead _ _ Htwenty)]. intros v2 Hanswers out Hout Houtputs.
  rewrite (four_items out Hout). unfold each_lane, x25519_each. rewrite !flat_map_concat_map. f_equal.
  apply map_ext_in. intros lane Hlane.
  rewrite x25519_as_quotient, <- !(item_bits _ _ _ (nth_is_bytes _ _ Hsizes _)).
  rewrite <- (Hinputs (given_scalar lane) 0%nat), <- (Hinputs (given_point lane) 1%nat), <- (Houtputs (answer lane))
    by (clear - Hlane; now destruct Hlane as [<- | [<- | [<- | [<- | []]]]]).
  f_equal. rewrite (Hanswers lane Hlane). exact (Hladders lane Hlane).
Qed.
