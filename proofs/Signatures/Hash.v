(** The functions of lib/sha512.h that start, continue and finish a hash. *)
From Rung.Signatures Require Export HashBlocks.

Lemma padding_start p k m : (forall i, 0 <= i < 144 -> byte_at m (p + i) = nth (Z.to_nat i) [128] 0 mod 256) ->
  1 <= k <= 144 ->
  has p k ([128] ++ zeroed (k - 1)) m.
Proof.
  intros Hfilled Hk. apply slice_is; unfold zeroed; [rewrite app_length, repeat_length; cbn [List.length]; lia |].
  intros i Hi. rewrite Hfilled by lia. destruct (Z.to_nat i) as [| j]; [reflexivity |].
  cbn [app nth]. rewrite nth_repeat. now destruct j.
Qed.

Lemma padding_parts n len : len = (111 - n) mod 128 + 17 ->
  padding (n mod 2 ^ 64) = ([128] ++ zeroed (len - 9 - 1)) ++ rev (encode 9 (8 * (n mod 2 ^ 64))).
Proof.
  intros Hlen. unfold padding.
  rewrite (encode_app 9 7), rev_app_distr, Z.div_small by (change (256 ^ _) with (2 ^ 72); lia).
  change (rev (encode 7 0)) with (repeat 0 7). unfold zeroed.
  rewrite (app_assoc (repeat _ _)), <- repeat_app, app_assoc.
  do 3 f_equal. lia.
Qed.

Section Hash.
  Context {C : in_c} {Hash : with_hash}.

  Lemma start_calls hash room top m (Q : _ -> Prop) : loaded m -> 200 <= room ->
    disjoint tables_at tables_size hash 200 ->
    (forall m', changes [(hash, 200)] m m' -> hashing hash begun 0 m' -> Q m') ->
      runs_as "hash_start" [Ptr hash room] top m Q.
  Proof.
    intros (Htable & Hend & Hinitial)%(table_given initial_table) Hroom Hapart HQ.
    enter hash_provided. track Hchanges [(hash, 200)].
    call copy_calls. advance. intros Hstate. call clear_calls. advance. intros Hzero. finish. apply (HQ _ Hchanges).
    split; [split; [now split | exact (conj Hstate (has_nothing _ _))] | apply (some_zeros _ 8 Hzero); lia].
  Qed.

  Lemma absorb_calls hash r0 position p r1 k v n data top m (Q : _ -> Prop) : hashing hash v n m -> has p k data m ->
    200 <= r0 /\ 0 <= k <= r1 /\ k < size_limit St /\ 0 <= position < size_limit St /\ position mod 128 = n mod 128 ->
    disjoint hash 200 p k -> (forall m', changes [(hash, 200)] m m' ->
    hashing hash (feed v data) (n + k) m' -> Q m') ->
    runs_as "hash_absorb" [Ptr hash r0; Num position; Ptr p r1; Num k] top m Q.
  Proof.
    destruct v as [state pending]. intros Hhash Hdata (Hr0 & Hk & Hshort & Hposition & Hsame) Hapart HQ.
    enter hash_provided.
    track Hchanges [(hash, 200)]. both_ways; intros Hempty.
    2: { finish. apply (HQ _ Hchanges). subst k. rewrite <- Hdata, has_nothing, Z.add_0_r. exact Hhash. }
    size used. unfold hashing in Hhash, HQ. rewrite <- Zplus_mod_idemp_l in HQ.
    replace (n mod 128) with used in Hhash, HQ by lia.
    clear Hused Hsame. destruct Hhash as [(Hused & Hstate & Hpending) Hcount]. cbn [fst snd] in Hstate, Hpending.
    pose proof (has_length Hpending ltac:(lia)) as Hlength. call count_calls. advance. intros Hcount.
    destruct (Z.eq_dec used 0) as [-> | Hbegun].
    - replace pending with (@nil Z) in HQ by (rewrite <- Hpending; symmetry; apply has_nothing).
      taken. call blocks_calls. advance. intros Hbuffered. finish. skipped. finish.
      exact (HQ _ Hchanges (conj Hbuffered Hcount)).
    - skipped. taken. size head. size_inline. pose proof (has_here m0 p head) as Hfirst.
      pose proof (has_here m0 (p + head) (k - head)) as Hrest.
      unfold has in Hdata. rewrite (slice_split _ _ k head) in Hdata by lia.
      rewrite <- Hdata, feed_app in HQ. clear Hdata.
      pose proof (length_of_slice m0 p head ltac:(lia)) as Hfirst_length. call copy_calls. advance. intros Hcopy.
      apply (has_join (used + head) Hpending) in Hcopy; [clear Hpending | lia]. both_ways; intros Hfull.
      + rewrite Hfull in Hcopy. rewrite feed_block in HQ by lia. call sha512_calls. advance. intros Hstate.
        call blocks_calls. advance. intros Hbuffered. finish. apply (HQ _ Hchanges). split; [| exact Hcount].
        replace ((used + k) mod 128) with ((k - head) mod 128) by (clear - Hfull; lia). exact Hbuffered.
      + finish. assert (head = k) as -> by lia.
        rewrite Z.sub_diag, (has_nothing (p + k)), <- feed_app, app_nil_r, feed_part, Z.mod_small in HQ by lia.
        apply (HQ _ Hchanges). split; [split; [lia | exact (conj Hstate Hcopy)] | exact Hcount].
  Qed.

  Lemma finish_calls hash room position v n top m (Q : _ -> Prop) : hashing hash v n m ->
    200 <= room /\ 0 <= position < size_limit St /\ position mod 128 = n mod 128 /\ floor St <= top - 144 ->
    disjoint (top - 144) 144 hash 200 ->
    (forall m', changes [(hash, 200); (top - 144, 144)] m m' -> has hash 64 (digest v n) m' -> Q m') ->
    runs_as "hash_finish" [Ptr hash room; Num position] top m Q.
  Proof.
    intros Hhash Hsizes Hstack HQ. enter hash_provided. track Hchanges [(hash, 200); (top - 144, 144)].
    array. intros Hpadding.
    size used. size len; [by_cases |]. assert (Hparts : len = (111 - n) mod 128 + 17) by (rewrite Hlen; by_cases).
    assert (Hrange : 17 <= len <= 144) by lia.
    apply padding_parts in Hparts. clear Hused Hlen. apply (padding_start _ (len - 9)) in Hpadding; [| lia].
    pose proof (proj2 Hhash) as Hcount. call count_bits_calls. advance. intros Hbits.
    apply (has_join len Hpadding) in Hbits; [clear Hpadding Hcount; rewrite <- Hparts in Hbits | lia].
    call absorb_calls. advance. intros [(_ & Hdigest & _) _]. finish. exact (HQ _ Hchanges Hdigest).
  Qed.

  Lemma message_calls hash r0 p r1 n message top m (Q : _ -> Prop) : loaded m -> has p n message m ->
    200 <= r0 /\ 0 <= n <= r1 /\ n < size_limit St /\ floor St <= top - 144 ->
    disjoint tables_at tables_size hash 200 /\ disjoint (top - 144) 144 hash 200 /\ disjoint hash 200 p n ->
    (forall m', changes [(hash, 200); (top - 144, 144)] m m' -> has hash 64 (Sha512.sha512 message) m' -> Q m') ->
    runs_as "hash_message" [Ptr hash r0; Ptr p r1; Num n] top m Q.
  Proof.
    intros Hloaded Hmessage Hsizes (Htables & Hstack & Hapart) HQ. enter hash_provided.
    track Hchanges [(hash, 200); (top - 144, 144)].
    pose proof (has_length Hmessage ltac:(lia)) as Hlength. rewrite <- digest_sha512, Hlength in HQ by lia.
    call start_calls. advance. intros Hhash. call absorb_calls. advance. intros Hhash.
    call finish_calls. advance. intros Hdigest.
    finish. exact (HQ _ Hchanges Hdigest).
  Qed.

  (** * Hashes that an earlier call has left *)

  (** The low byte of the count is public. *)
  Definition announced (hash n : Z) : Prop := oracle St (hash + 192) = n mod 256.

  Lemma hash_announced hash {a m} : oracle St a = byte_at m a -> a = hash + 192 ->
    exists v n, hashing hash v n m /\ announced hash n /\ forall message, has_hashed message (slice m hash 200) ->
    continues v n message.
  Proof.
    intros Hpublic ->. destruct (hash_given m hash) as (v & n & Hhash & Hmessage). exists v, n.
    rewrite (count_byte Hhash) in Hpublic. auto.
  Qed.

  Lemma update_calls hash r0 p r1 k v n data top m (Q : _ -> Prop) :
    hashing hash v n m -> announced hash n -> has p k data m ->
    200 <= r0 /\ 0 <= k <= r1 /\ k < size_limit St -> disjoint hash 200 p k ->
    (forall m', changes [(hash, 200)] m m' -> hashing hash (feed v data) (n + k) m' -> Q m') ->
    runs_as "hash_update" [Ptr hash r0; Ptr p r1; Num k] top m Q.
  Proof.
    intros Hhash Hpublic Hdata Hsizes Hapart HQ. enter hash_provided. pose proof (count_byte Hhash) as Hbyte.
    public_byte (n mod 256). call absorb_calls. intros m1 Hchanges Hnext. finish. auto.
  Qed.

  Lemma hashing_copied {p q v n m m'} : hashing p v n m -> has q 200 (slice m p 200) m' -> hashing q v n m'.
  Proof.
    intros [(Hused & Hstate & Hpending) Hcount] Hcopy.
    assert (Hpart : forall first k data, has (p + first) k data m ->
    0 <= first /\ 0 <= k /\ first + k <= 200 -> has (q + first) k data m').
    { intros first k data <- Hrange. rewrite <- (member_slice m p 200) by exact Hrange.
      now apply (has_member _ _ Hcopy). }
    revert Hused Hpending. unfold hashing. generalize (n mod 128). intros used Hused Hpending.
    rewrite <- (Z.add_0_r p) in Hstate.
    apply Hpart in Hstate, Hpending, Hcount; [| lia ..]. rewrite Z.add_0_r in Hstate.
    exact (conj (conj Hused (conj Hstate Hpending)) Hcount).
  Qed.

  Lemma digest_calls out r0 hash r1 v n top m (Q : _ -> Prop) : hashing hash v n m -> announced hash n ->
    64 <= r0 /\ 200 <= r1 /\ floor St <= top - 344 -> disjoint (top - 344) 344 hash 200 /\
      disjoint (top - 344) 344 out 64 ->
    (forall m', changes [(out, 64); (top - 344, 344)] m m' -> has out 64 (digest v n) m' -> Q m') ->
    runs_as "hash_digest" [Ptr out r0; Ptr hash r1] top m Q.
  Proof.
    intros Hhash Hpublic Hsizes [Hstack Hout] HQ. enter hash_provided.
    track Hchanges [(out, 64); (top - 344, 344)]. scratch_array.
    pose proof (count_byte Hhash) as Hbyte. public_byte (n mod 256). clear Hbyte.
    pose proof (has_here m0 hash 200) as Hwhole.
    call copy_calls. intros m1 Hcopied Hcopy%(hashing_copied Hhash). carry Hcopied. clear Hcopied Hhash Hwhole.
    call finish_calls. advance. intros Hdigest. call copy_calls. advance. intros Hresult.
    finish. exact (HQ _ Hchanges Hresult).
  Qed.
End Hash.
