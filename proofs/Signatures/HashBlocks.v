(** The functions of lib/sha512.h that move bytes, count them, and hash whole blocks. *)
From Rung.Signatures Require Export File Progress.
From Rung.Objects Require LibSha512.

Definition sha512_h : definitions := header_in LibSha512.source "sha512.h".
#[global] Opaque sha512_h.

Class with_hash {C : in_c} : Prop := {
  hash_provided : provides sha512_h ["rung_sha512_kernel"%string];
  initial_table : is_table "hash_initial" 0 64 (fst begun)
}.

(** The 64-bit sum of eight shifted bytes. *)
Lemma eight_bytes m p n : has p 8 (encode 8 n) m ->
  fold_left (fun sum i => (sum + (byte_at m (p + i) * 2 ^ (8 * i)) mod 2 ^ 64) mod 2 ^ 64) [1; 2; 3; 4; 5; 6; 7]
    (byte_at m (p + 0)) = n mod 2 ^ 64.
Proof.
  intros Hcount. transitivity (little m p 8); [| unfold little; rewrite Hcount; apply decode_encode]. clear Hcount.
  assert (Hstep : forall i j, 0 <= i < 8 -> j = i + 1 ->
    (little m p i + (byte_at m (p + i) * 2 ^ (8 * i)) mod 2 ^ 64) mod 2 ^ 64 = little m p j).
  { intros i ? Hi ->. rewrite Zplus_mod_idemp_r, Z.pow_mul_r, Z.mul_comm, <- little_byte by lia.
    rewrite <- (Z.add_simpl_l i 1) at 1. rewrite <- little_split by lia. apply Z.mod_small.
    pose proof (little_range m p (i + 1)). pose proof (Z.pow_le_mono_r 256 (i + 1) 8). lia. }
  cbn [fold_left]. rewrite Z.add_0_r, <- (little_byte m p).
  now rewrite (Hstep 1 2), (Hstep 2 3), (Hstep 3 4), (Hstep 4 5), (Hstep 5 6), (Hstep 6 7), (Hstep 7 8).
Qed.

Lemma bits_of_count total i : 0 <= i < 8 ->
  nth (Z.to_nat i) (rev (encode 9 (8 * total))) 0 = (total / 2 ^ (61 - 8 * i)) mod 256.
Proof.
  intros Hi. rewrite rev_nth, nth_encode; rewrite ?encode_length; [| lia ..].
  replace (8 * Z.of_nat _) with (3 + (61 - 8 * i)) by lia. rewrite Z.pow_add_r by lia.
  rewrite (Z.div_mul_cancel_l total _ 8); [reflexivity | apply Z.pow_nonzero; lia | discriminate].
Qed.

Section Blocks.
  Context {C : in_c} {Hash : with_hash}.

  Lemma copy_calls out r0 p r1 n data top m (Q : _ -> Prop) :
    has p n data m -> 0 <= n <= r0 /\ n <= r1 -> disjoint out n p n ->
    (forall m', changes [(out, n)] m m' -> has out n data m' -> Q m') ->
      runs_as "bytes_copy" [Ptr out r0; Ptr p r1; Num n] top m Q.
  Proof.
    intros Hdata Hn Hapart HQ. enter hash_provided.
    loop (fun i m' => changes [(out, n)] m m' /\ bytes_are out i (fun j => byte_at m (p + j)) m').
    - split; [apply changes_refl | intros i Hi; lia].
    - intros i m1 Hi [Hchanges Hdone]. store. rewrite (changes_elsewhere _ _ _ p n Hchanges) by (all_apart || lia).
      advance. intros Hnew. finish. auto using bytes_next.
    - intros m1 [Hchanges Hdone]. finish. apply (HQ _ Hchanges). rewrite <- Hdata. now apply slice_moved.
  Qed.

  Lemma clear_calls p room n top m (Q : _ -> Prop) : 0 <= n <= room ->
    (forall m', changes [(p, n)] m m' -> has p n (zeroed n) m' -> Q m') ->
      runs_as "bytes_clear" [Ptr p room; Num n] top m Q.
  Proof.
    intros Hn HQ. enter hash_provided. loop (fun i m' => changes [(p, n)] m m' /\ bytes_are p i (fun _ => 0) m').
    - split; [apply changes_refl | intros i Hi; lia].
    - intros i m1 Hi [Hchanges Hzero]. store. advance. intros Hnew. finish. auto using bytes_next.
    - intros m1 [Hchanges Hzero%has_zeros]. finish. auto.
  Qed.

  Lemma count_calls p room n k top m (Q : _ -> Prop) : has p 8 (encode 8 n) m -> 8 <= room ->
    (forall m', changes [(p, 8)] m m' -> has p 8 (encode 8 (n + k)) m' -> Q m') ->
      runs_as "hash_count" [Ptr p room; Num k] top m Q.
  Proof.
    intros Hcount%eight_bytes Hroom HQ. enter hash_provided. word before.
    apply (fun H => eq_trans H Hcount) in Hbefore. clear Hcount.
    word total. rewrite Hbefore, Zplus_mod_idemp_l in Htotal. rewrite <- encode_mod in HQ.
    change (256 ^ _) with 18446744073709551616 in HQ.
    rewrite <- Htotal in HQ. clear Hbefore Htotal.
    loop (fun i m' => changes [(p, 8)] m m' /\ bytes_are p i (fun j => (total / 2 ^ (8 * j)) mod 256) m').
    - split; [apply changes_refl | intros i Hi; lia].
    - intros i m1 Hi [Hchanges Hdone]. store. advance. intros Hnew. finish. auto using bytes_next.
    - intros m1 [Hchanges Hdone]. finish. apply (HQ _ Hchanges), slice_is; [reflexivity |].
      intros i Hi. rewrite nth_encode, Z2Nat.id by lia. auto.
  Qed.

  Lemma count_bits_calls out r0 p r1 n top m (Q : _ -> Prop) : has p 8 (encode 8 n) m -> 9 <= r0 /\ 8 <= r1 ->
    (forall m', changes [(out, 9)] m m' -> has out 9 (rev (encode 9 (8 * (n mod 2 ^ 64)))) m' -> Q m') ->
    runs_as "hash_count_bits" [Ptr out r0; Ptr p r1] top m Q.
  Proof.
    intros Hcount%eight_bytes Hrooms HQ. enter hash_provided. word total. apply (fun H => eq_trans H Hcount) in Htotal.
    rewrite <- Htotal in HQ. clear Hcount Htotal. set (byte i := nth (Z.to_nat i) (rev (encode 9 (8 * total))) 0).
    loop (fun i m' => changes [(out, 9)] m m' /\ bytes_are out i byte m').
    - split; [apply changes_refl | intros i Hi; lia].
    - intros i m1 Hi [Hchanges Hdone]. store. rewrite <- (bits_of_count total i Hi). advance. intros Hnew.
      finish. auto using bytes_next.
    - intros m1 [Hchanges Hdone]. store. advance. intros Hlast. finish.
      apply (HQ _ Hchanges), slice_is; [reflexivity |].
      apply (bytes_next out 8 byte _ Hdone). rewrite Hlast. change (byte 8) with ((8 * total) mod 256). clear. lia.
  Qed.

  Lemma blocks_calls hash r0 p r1 n state data top m (Q : _ -> Prop) : has hash 64 state m -> has p n data m ->
    192 <= r0 /\ 0 <= n <= r1 /\ n < size_limit St -> disjoint hash 192 p n ->
    (forall m', changes [(hash, 192)] m m' -> buffered hash (n mod 128) (feed (state, []) data) m' -> Q m') ->
    runs_as "hash_blocks" [Ptr hash r0; Ptr p r1; Num n] top m Q.
  Proof.
    intros Hstate Hdata Hsizes Hapart HQ. enter hash_provided. size blocks.
    replace (n mod 128) with (n - 128 * blocks) in HQ by lia.
    assert (Hrest : 0 <= n - 128 * blocks < 128) by lia. clear Hblocks.
    loop (fun i m' => changes [(hash, 192)] m m' /\ exists now, has hash 64 now m' /\
      feed (state, []) (slice m p (128 * i)) = (now, [])).
    - split; [apply changes_refl |]. exists state. split; [exact Hstate |]. rewrite has_nothing. now apply feed_part.
    - intros i m1 Hi (Hchanges & now & Hnow & Hfed). pose proof (has_here m (p + 128 * i) 128) as Hblock.
      carry Hchanges.
      call sha512_calls. advance. intros Hnext. finish. split; [exact Hchanges |]. eexists. split; [exact Hnext |].
      rewrite (slice_split _ _ (128 * (i + 1)) (128 * i)), feed_app, Hfed by lia. replace (_ - _) with 128 by lia.
      rewrite feed_block; [cbn [app]; reflexivity | reflexivity | rewrite length_of_slice by lia; reflexivity].
    - intros m1 (Hchanges & now & Hnow & Hfed). unfold has in Hdata.
      rewrite <- Hdata, (slice_split _ _ n (128 * blocks)), feed_app, Hfed, feed_part in
        HQ by (rewrite ?length_of_slice; change (length_of []) with 0; lia).
      pose proof (has_here m (p + 128 * blocks) (n - 128 * blocks)) as Htail. carry Hchanges.
      call copy_calls. advance. intros Hpending. finish. exact (HQ _ Hchanges (conj Hrest (conj Hnow Hpending))).
  Qed.
End Blocks.
