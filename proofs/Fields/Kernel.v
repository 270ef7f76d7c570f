(** Calls of a field kernel, in terms of the residues that vecs stand for. *)
From Rung.Machine Require Export Arm.Calling.
From Rung.Algorithms Require Export Congruence.
From Rung.Algorithms Require Import Formula.
From Rung.Fields Require Export File.

(** The format is one for its kind. *)
Definition serves (F : format) (kind : Z) : Prop :=
  well_formed F /\ 0 <= kind < 10 /\ slot_bytes F = nth (Z.to_nat kind) [32; 32; 40; 56; 72; 40; 24; 40; 56; 80] 0 /\
  fixed_modulus F = option_map snd (nth_error named_primes (Z.to_nat kind)) /\
  nth (Z.to_nat kind) [192; 224; 256; 384; 521; 255; 127; 256; 384; 521] 0 <= modulus_bits F.

Class with_kernel {File : in_file} := {
  T : target;
  modulus : Z;
  field : Z;  (* its address *)
  unR : Z;
  extra_stack : N;
  outside_is : outside St = dispatcher T;
  callee_is : callee St = fun _ => with_more_stack extra_stack (field_kernel (layout T));
  layout_serves : serves (layout T) (kind T);
  modulus_range : 3 <= modulus < 2 ^ modulus_bits (layout T);
  unR_inverts : congruent modulus (unR * 2 ^ montgomery_bits (layout T)) 1
}.

Notation kernel_signature :=
  [ByAddress false 8 None; ByAddress true 8 None; ByAddress true 8 None; ByValue Size; ByValue Size; ByAddress true 8 None].
Notation element_bytes := FieldKernel.element_bytes.
Notation F := (layout T).
Notation R := (2 ^ montgomery_bits F).
Notation slot := (slot_bytes F).
Notation bytes_each := (byte_length modulus).
Notation "a == b" := (congruent modulus a b) (at level 70).

Ltac each_kind kind :=
  let H := fresh in
  assert (H : kind = 0 \/ kind = 1 \/ kind = 2 \/ kind = 3 \/ kind = 4 \/ kind = 5 \/ kind = 6 \/ kind = 7 \/ kind = 8 \/ kind = 9)
    by lia;
  repeat destruct H as [H | H]; rewrite H in *.

Lemma byte_length_range m : 0 < m -> 256 ^ (byte_length m - 1) <= m < 256 ^ byte_length m /\ 1 <= byte_length m.
Proof.
  intros Hm. pose proof (Z.log2_nonneg m). unfold byte_length. change 256 with (2 ^ 8). rewrite <- !Z.pow_mul_r by lia.
  repeat split; [apply Z.log2_le_pow2 | apply Z.log2_lt_pow2 |]; lia.
Qed.

Definition numbers (p size n : Z) (x : Z -> Z) := items (fun i data => big_endian data = x i) p size n.
Definition staged (p length n : Z) (x : Z -> Z) := items (fun i data => decode (firstn (Z.to_nat length) data) = x i) p 136 n.

#[export] Instance numbers_about p size n x : about (numbers p size n x) p (size * n) := items_about _ _ _ _.
#[export] Instance staged_about p length n x : about (staged p length n x) p (136 * n) := items_about _ _ _ _.

Section Kernel.
  Context {File : in_file} {Kernel : with_kernel}.

  Lemma sizes : 8 <= slot <= 80 /\ 1 <= bytes_each <= element_bytes F /\ element_bytes F <= 66 /\ 0 <= montgomery_bits F <= 1024.
  Proof.
    destruct layout_serves as ((_ & Hbits & Hshift & _) & Hkind & Hslot & _). pose proof modulus_range as [Hlow Hhigh].
    apply Z.log2_lt_pow2 in Hhigh; [| lia]. pose proof (Z.log2_nonneg modulus). unfold byte_length, element_bytes.
    split; [| lia]. rewrite Hslot. clear - Hkind. now each_kind (kind T).
  Qed.

  Lemma slot_words : slot = 8 * (slot / 8).
  Proof. destruct layout_serves as (_ & Hkind & -> & _). now each_kind (kind T). Qed.

  Lemma slots n : 0 <= n -> 8 * n <= slot * n <= 80 * n.
  Proof. pose proof sizes as [Hslot _]. nia. Qed.

  Lemma widths n : 0 <= n -> n <= bytes_each * n <= 66 * n.
  Proof. pose proof sizes as (_ & Hwidth & Hmost & _). nia. Qed.

  Lemma fixed_if_named : if fixed_modulus F then kind T < 7 else 7 <= kind T.
  Proof. destruct layout_serves as (_ & Hkind & _ & -> & _). now each_kind (kind T). Qed.

  Lemma residues a b : a mod modulus = b mod modulus <-> a == b.
  Proof.
    pose proof modulus_range as [Hm _]. split; [| apply congruent_residues; lia].
    intros Hab. now rewrite <- (residue_congruent modulus a), Hab, residue_congruent by lia.
  Qed.

  Lemma divided_by_R z x : z * R == x -> z == x * unR.
  Proof. intros <-. rewrite <- Z.mul_assoc, (Z.mul_comm R), unR_inverts. now rewrite Z.mul_1_r. Qed.

  Lemma R_cancels x : x * unR * R == x.
  Proof. now rewrite <- Z.mul_assoc, unR_inverts, Z.mul_1_r. Qed.

  Lemma R_cancels_too x : x * R * unR == x.
  Proof. symmetry. now apply divided_by_R. Qed.

  (** * Vecs in memory *)

  Definition group_holds (bounds : format -> Z -> bytes -> Z -> Prop) (x : Z -> Z) (j : Z) (group : bytes) : Prop :=
    forall s, 0 <= s < 4 -> bounds F modulus group s /\ value F group s == x (4 * j + s) * R.

  (** Stream [i] of the [groups] at [p] stands for [x i]. *)
  Definition holds_within bounds (p groups : Z) (x : Z -> Z) := items (group_holds bounds x) p (4 * slot) groups.
  Notation holds := (holds_within bounded).

  #[export] Instance holds_about bounds p groups x : about (holds_within bounds p groups x) p (4 * slot * groups) :=
    items_about _ _ _ _.

  Lemma holds_congruent bounds p g x y m : holds_within bounds p g x m -> (forall i, 0 <= i < 4 * g -> x i == y i) ->
    holds_within bounds p g y m.
  Proof. intros Hx Hxy j Hj s Hs. rewrite <- Hxy by lia. now apply Hx. Qed.

  Lemma holds_loosely p g x m : holds p g x m -> holds_within loose p g x m.
  Proof. intros Hx j Hj s Hs. destruct (Hx j Hj s Hs). split; [now apply layout_serves | easy]. Qed.

  Lemma holds_part first k q p g x m : holds p g x m -> q = p + 4 * slot * first /\ 0 <= first /\ first + k <= g ->
    holds q k (fun i => x (4 * first + i)) m.
  Proof.
    intros Hx Hq. apply (items_part _ _ _ _ _ _ _ _ _ Hx Hq). intros j group _ Hgroup s.
    now replace (4 * first + (4 * j + s)) with (4 * (first + j) + s) by lia; apply Hgroup.
  Qed.

  (** * The field in memory *)

  Definition has_modulus := slice_has (fun block => suits F block /\ modulus_of block = modulus) field 80.
  Definition ready := slice_has (is_field T modulus) field 1366.

  #[export] Instance modulus_about : about has_modulus field 80 := slice_about _ _ _.
  #[export] Instance ready_about : about ready field 1366 := slice_about _ _ _.

  Definition members : bytes :=
    [kind T; backend T; bytes_each; slot; Z.b2z (kind T <? 7); Z.b2z (0 <? montgomery_bits F)].

  Lemma vec_streams p size g x m : 4 * slot * g <= size -> holds p g x m <->
    forall i, 0 <= i < 4 * g -> bounded F modulus (item (group_bytes F) (slice m p size) (i / 4)) (i mod 4) /\
      stands_for T modulus (slice m p size) i (x i).
  Proof.
    intros Hsize. pose proof sizes as [Hslot _]. unfold stands_for, group_bytes.
    assert (Hitem : forall j, 0 <= j < g -> item (4 * slot) (slice m p size) j = slice m (p + 4 * slot * j) (4 * slot))
      by (intros j Hj; apply slice_item; nia).
    split.
    - intros Hx i Hi. rewrite Hitem, residues by lia. replace (x i) with (x (4 * (i / 4) + i mod 4)) by (f_equal; lia).
      apply Hx; lia.
    - intros Hx j Hj s Hs. specialize (Hx (4 * j + s) ltac:(lia)).
      rewrite <- (Z.div_unique_pos _ 4 j s), <- (Z.mod_unique_pos _ 4 j s) in Hx by easy.
      now rewrite Hitem, residues in Hx.
  Qed.

  Lemma ready_parts m : ready m <-> has_modulus m /\ slice m (field + 80) 6 = members /\ holds (field + 86) 4 (fun _ => R) m.
  Proof.
    unfold ready, has_modulus, slice_has, is_field, is_vec. pose proof sizes as [Hslot _].
    change 86%nat with (Z.to_nat 86). change 80%nat with (Z.to_nat 80). change 6%nat with (Z.to_nat 6). change (4 * group_count 16) with 16.
    rewrite !slice_rest, !slice_first, (vec_streams (field + 86) (1366 - 86)) by lia. fold members. change (4 * 4) with 16.
    split; [intros (? & ? & ? & ? & ?) | intros ([? ?] & ? & Hvec)]; repeat (split; [now auto |]); [auto | split; apply Hvec].
  Qed.

  Lemma ready_modulus m : ready m -> has_modulus m.
  Proof. now intros [Hmodulus _]%ready_parts. Qed.

  Lemma ready_constant g m : ready m -> 0 <= g <= 4 -> holds (field + 86) g (fun _ => R) m.
  Proof. intros (_ & _ & Hconstant)%ready_parts Hg. apply (holds_part 0 _ _ _ _ _ _ Hconstant). lia. Qed.

  Definition member (offset : Z) : Z := nth (Z.to_nat (offset - 80)) members 0.

  Lemma ready_member offset m : ready m -> 80 <= offset < 86 -> byte_at m (field + offset) = member offset.
  Proof. intros (_ & Hmembers & _)%ready_parts Hoffset. unfold member. rewrite <- Hmembers, slice_nth by lia. f_equal. lia. Qed.

  Class members_public : Prop := member_public : forall offset, 80 <= offset < 86 -> oracle St (field + offset) = member offset.

  (** * Calls *)

  Notation kernel_call out out_room a a_room b b_room g code :=
    (calls_outside (callee St "rung_field_kernel") kernel_signature [Ptr out out_room; Ptr a a_room; Ptr b b_room; Num g; Num code; Ptr field 1366]).

  Definition beside (op : operation) (out a stride g : Z) : Prop :=
    stride = 0 \/ out = a /\ stride = out_stride F op /\ op <> Reduce /\ op <> Pack \/ disjoint out (out_stride F op * g) a (stride * g).

  Lemma any_operation op code out out_room a a_room b b_room g m (Q : state -> Prop) : operation_of code = op -> has_modulus m ->
    0 <= code <= 6 /\ 1 <= g <= 65536 /\ out_stride F op * g <= out_room /\ a_stride F op * g <= a_room /\ b_stride F op * g <= b_room ->
    disjoint out (out_stride F op * g) field 80 -> beside op out a (a_stride F op) g -> beside op out b (b_stride F op) g ->
    let group m p stride j := slice m (p + stride * j) stride in
    (forall j s, 0 <= j < g -> 0 <= s < 4 ->
       stream_requires F modulus op (group m a (a_stride F op) j) (group m b (b_stride F op) j) s) ->
    (forall m', changes [(out, out_stride F op * g)] m m' ->
       (forall j s, 0 <= j < g -> 0 <= s < 4 -> stream_ensures F modulus op
          (group m a (a_stride F op) j) (group m b (b_stride F op) j) (group m' out (out_stride F op) j) s) -> Q m') ->
    kernel_call out out_room a a_room b b_room g code m Q.
  Proof.
    intros Hop [Hsuits Hmodulus] Hsizes Hfield Ha Hb group Hrequires HQ. pose proof sizes as [Hslot _].
    assert (Hstrides : 0 < out_stride F op /\ 0 <= a_stride F op /\ 0 <= b_stride F op /\ (op = Reduce \/ op = Pack -> 0 < a_stride F op))
      by (destruct op; cbn [out_stride a_stride b_stride]; unfold group_bytes, stage_bytes; intuition (discriminate || lia)).
    assert (Hitem : forall m p stride j, 0 <= stride -> 0 <= j < g -> item stride (slice m p (g * stride)) j = group m p stride j)
      by (intros; apply slice_item; nia).
    assert (Hproducts : 0 < g * out_stride F op /\ 0 <= g * a_stride F op /\ 0 <= g * b_stride F op) by nia.
    unfold calls_outside, reached. rewrite callee_is.
    cbn [with_more_stack field_kernel outputs inputs requires ensures map number_of combine].
    unfold every_stream, out_array, a_array, b_array, FieldKernel.array, modulus_block, selected, groups, modulus_bytes. cbn [nth].
    rewrite Hop, !contents_slice, Hmodulus. eexists. split; [reflexivity |]. cbn [start size]. 
    assert (Hbeside : forall p stride, 0 <= g * stride -> beside op out p stride g ->
      same_or_apart {| start := out; size := Z.to_N (g * out_stride F op) |} {| start := p; size := Z.to_N (g * stride) |}).
    { unfold same_or_apart, apart, limit. cbn [start size]. intros p stride Hstride [-> | [(-> & -> & _) | Hapart]]; [left; lia | auto |].
      do 2 right. unfold disjoint in Hapart. lia. }
    split; [exists false, out_room; cbn [In]; split; [auto | lia] | split; [| split]].
    - repeat constructor; exists true; [exists a_room | exists b_room | exists 1366]; cbn [In start size]; (split; [auto 7 | lia]).
    - do 2 (split; [lia |]). split; [easy |]. do 2 (split; [now apply Hbeside |]). unfold apart, limit. cbn [start size].
      split; [unfold disjoint in Hfield; lia | split]; [| intros j s Hj Hs; rewrite !Hitem by easy; auto].
      intros Hstaged. apply Hstrides in Hstaged as Hpositive. destruct Ha as [| [| Ha]]; [lia | tauto | unfold disjoint in Ha; lia].
    - intros m' _ Hchanges Hensures. apply HQ; [now replace (_ * g) with (Z.of_N (Z.to_N (g * out_stride F op))) by lia |].
      intros j s Hj Hs. specialize (Hensures j s Hj Hs). now rewrite contents_slice, !Hitem in Hensures by lia.
  Qed.

  Ltac strides := cbn [out_stride a_stride b_stride stream_requires stream_ensures]; unfold group_bytes, stage_bytes.

  Lemma in_place_beside op out a g : in_place out a (4 * slot * g) -> out_stride F op = 4 * slot -> op <> Reduce -> op <> Pack ->
    beside op out a (4 * slot) g.
  Proof. unfold beside. intros [|] ->; auto 6. Qed.

  Definition arithmetic (code : Z) (x y : Z) : Z :=
    match code with 0 => x * y | 1 => x * x | 2 => x + y | _ => x - y end.

  Lemma product_holds z a b x y : (z * R) mod modulus = (a * b) mod modulus -> a == x * R -> b == y * R -> z == x * y * R.
  Proof.
    intros ->%residues%divided_by_R -> ->. rewrite <- (R_cancels_too (x * y * R)). apply equal_congruent. ring.
  Qed.

  Lemma kernel_multiplies out out_room a a_room b b_room g x y m (Q : state -> Prop) : has_modulus m ->
    holds_within loose a g x m -> holds b g y m ->
    1 <= g <= 65536 /\ 4 * slot * g <= out_room /\ 4 * slot * g <= a_room /\ 4 * slot * g <= b_room ->
    disjoint out (4 * slot * g) field 80 /\ in_place out a (4 * slot * g) /\ in_place out b (4 * slot * g) ->
    (forall m', changes [(out, 4 * slot * g)] m m' -> holds out g (fun i => x i * y i) m' -> Q m') ->
    kernel_call out out_room a a_room b b_room g 0 m Q.
  Proof.
    intros Hmodulus Hx Hy Hsizes (Hfield & Ha & Hb) HQ. apply (any_operation Multiply); strides; try easy; try now apply in_place_beside.
    - intros j s Hj Hs. split; [now apply Hx | now apply Hy].
    - intros m' Hchanges Hout. apply HQ; [easy |]. intros j Hj s Hs. destruct (Hout j s Hj Hs) as [Hfits Hvalue].
      split; [easy |]. eapply product_holds; [exact Hvalue | now apply Hx | now apply Hy].
  Qed.

  (** Multiply, Square, Sum or Difference. *)
  Lemma kernel_computes code out out_room a a_room b b_room g x y m (Q : state -> Prop) : has_modulus m ->
    holds a g x m -> holds b g y m ->
    0 <= code <= 3 /\ 1 <= g <= 65536 /\ 4 * slot * g <= out_room /\ 4 * slot * g <= a_room /\ 4 * slot * g <= b_room ->
    disjoint out (4 * slot * g) field 80 /\ in_place out a (4 * slot * g) /\ in_place out b (4 * slot * g) ->
    (forall m', changes [(out, 4 * slot * g)] m m' -> holds out g (fun i => arithmetic code (x i) (y i)) m' -> Q m') ->
    kernel_call out out_room a a_room b b_room g code m Q.
  Proof.
    intros Hmodulus Hx Hy [Hcode Hsizes] Hapart HQ. pose proof (slots g).
    assert (Hcases : code = 0 \/ code = 1 \/ code = 2 \/ code = 3) by lia.
    destruct Hcases as [-> | Hcases]; [eapply kernel_multiplies; eauto using holds_loosely |]. destruct Hapart as (Hfield & Ha & Hb).
    destruct Hcases as [-> | [-> | ->]]; [apply (any_operation Square) | apply (any_operation Sum) | apply (any_operation Difference)];
      strides; try (easy || lia); try (now apply in_place_beside); try (now left).
    all: try (intros j s Hj Hs; destruct (Hx j Hj s Hs), (Hy j Hj s Hs); now auto).
    all: intros m' Hchanges Hout; apply HQ; [easy |]; intros j Hj s Hs;
      destruct (Hout j s Hj Hs) as [Hfits Hvalue], (Hx j Hj s Hs) as [_ Hxs], (Hy j Hj s Hs) as [_ Hys]; split; [easy |]; cbn [arithmetic].
    - eapply product_holds; eauto.
    - apply residues in Hvalue. now rewrite Hvalue, Hxs, Hys, Z.mul_add_distr_r.
    - apply residues in Hvalue. now rewrite Hvalue, Hxs, Hys, Z.mul_sub_distr_r.
  Qed.

  Lemma kernel_sets_one out out_room a a_room b b_room g m (Q : state -> Prop) : has_modulus m ->
    1 <= g <= 65536 /\ 4 * slot * g <= out_room /\ 0 <= a_room /\ 0 <= b_room -> disjoint out (4 * slot * g) field 80 ->
    (forall m', changes [(out, 4 * slot * g)] m m' -> holds out g (fun _ => unR) m' -> Q m') ->
    kernel_call out out_room a a_room b b_room g 6 m Q.
  Proof.
    intros Hmodulus Hsizes Hfield HQ. apply (any_operation One); strides; try (easy || lia); try now left.
    intros m' Hchanges Hout. apply HQ; [easy |]. intros j Hj s Hs. destruct (Hout j s Hj Hs) as [Hfits Hvalue%residues].
    now rewrite unR_inverts.
  Qed.

  Lemma staged_item m p j s : 0 <= s < 4 -> item 136 (slice m (p + 4 * 136 * j) (4 * 136)) s = slice m (p + 136 * (4 * j + s)) 136.
  Proof. intros Hs. rewrite slice_item by lia. f_equal. lia. Qed.

  Lemma kernel_reduces out out_room a a_room b b_room g x m (Q : state -> Prop) : has_modulus m ->
    staged a (2 * element_bytes F) (4 * g) x m ->
    1 <= g <= 65536 /\ 4 * slot * g <= out_room /\ 544 * g <= a_room /\ 0 <= b_room ->
    disjoint out (4 * slot * g) field 80 /\ disjoint out (4 * slot * g) a (544 * g) ->
    (forall m', changes [(out, 4 * slot * g)] m m' ->
       (if kind T <? 7 then holds out g (fun i => x i * unR) m' else holds_within loose out g (fun i => x i * unR * unR) m') -> Q m') ->
    kernel_call out out_room a a_room b b_room g 4 m Q.
  Proof.
    intros Hmodulus Hx Hsizes [Hfield Ha] HQ. apply (any_operation Reduce); strides; try (easy || lia); [now do 2 right | now left |].
    intros m' Hchanges Hout. apply HQ; [easy |]. pose proof fixed_if_named as Hnamed.
    destruct (fixed_modulus F), (Z.ltb_spec (kind T) 7); try lia; intros j Hj s Hs; destruct (Hout j s Hj Hs) as [Hfits Hvalue%residues];
      unfold wide, stage_bytes in Hvalue; rewrite staged_item, Hx in Hvalue by lia; rewrite R_cancels; auto using divided_by_R.
  Qed.

  Lemma kernel_packs out out_room a a_room b b_room g x m (Q : state -> Prop) : has_modulus m -> holds a g x m ->
    1 <= g <= 65536 /\ 544 * g <= out_room /\ 4 * slot * g <= a_room /\ 0 <= b_room ->
    disjoint out (544 * g) field 80 /\ disjoint out (544 * g) a (4 * slot * g) ->
    (forall m', changes [(out, 544 * g)] m m' -> staged out bytes_each (4 * g) (fun i => (x i * R) mod modulus) m' -> Q m') ->
    kernel_call out out_room a a_room b b_room g 5 m Q.
  Proof.
    intros Hmodulus Hx Hsizes [Hfield Ha] HQ. apply (any_operation Pack); strides; try (easy || lia); [now do 2 right | now left | |].
    - intros j s Hj Hs. now apply Hx.
    - intros m' Hchanges Hout. apply HQ; [easy |]. intros i Hi. pose proof sizes as (_ & Hwidth & Hmost & _).
      specialize (Hout (i / 4) (i mod 4) ltac:(lia) ltac:(lia)). destruct (Hx (i / 4) ltac:(lia) (i mod 4) ltac:(lia)) as [_ Hvalue%residues].
      rewrite staged_item, Hvalue, <- Z.div_mod in Hout by lia. clear Hvalue. rewrite slice_first in Hout |- * by (clear - Hwidth Hmost; lia).
      pose proof modulus_range as [Hm _]. assert (Hpositive : 0 < modulus) by lia.
      pose proof (byte_length_range _ Hpositive) as [[_ Hshort] _]. pose proof (Z.mod_pos_bound (x i * R) _ Hpositive) as Hresidue. rewrite <- Hout in *. revert Hresidue.
      fold (little m' (out + 136 * i) bytes_each) (little m' (out + 136 * i) (element_bytes F)).
      rewrite (little_split _ _ (element_bytes F) bytes_each) by lia.
      destruct (little_range m' (out + 136 * i) bytes_each) as [Hlow _]; [lia |].
      destruct (little_range m' (out + 136 * i + bytes_each) (element_bytes F - bytes_each)) as [Hhigh _]; [lia |].
      revert Hlow Hhigh Hshort Hpositive. generalize (256 ^ bytes_each). generalize (little m' (out + 136 * i + bytes_each) (element_bytes F - bytes_each)).
      clear. intros high base **. destruct (Z.eq_dec high 0) as [-> |]; nia.
  Qed.
End Kernel.

Notation holds := (holds_within bounded).
Notation the_field := (Ptr field 1366).

#[export] Typeclasses Opaque numbers staged holds_within has_modulus ready.

(** [const size_t x = (size_t)field->x;] *)
Ltac read_member :=
  lazymatch goal with |- block_runs _ _ _ (DeclareSizeFrom _ _ (Number ?offset) :: _) _ _ =>
    let index := eval vm_compute in (Z.to_nat (offset - 80)) in
    let v := eval cbv [nth] in (nth index [kind T; backend T; bytes_each; slot; Z.b2z (kind T <? 7); Z.b2z (0 <? montgomery_bits F)] 0) in
    statement; apply (known_byte_rule v);
      [side | evaluate; split; [apply (ready_member offset); [assumption | easy] | now apply (member_public offset)] | evaluate]
  end.

(** Calls the kernel by one of the lemmas above, and leaves the new memory to be introduced. *)
Tactic Notation "kernel" uconstr(specification) :=
  statement;
  apply (known_outside_rule _ _ _ _ _ kernel_signature);
    [now rewrite outside_is | side | evaluate; eapply specification; [first [assumption | apply ready_modulus; assumption] | premise ..]].
