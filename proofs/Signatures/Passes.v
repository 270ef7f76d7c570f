(** The static functions of the two-pass signer, and what its struct says of memory. *)
From Rung.Signatures Require Export Sign.

Definition pass_of (now : stage) : Z := match now with Wiped => 0 | FirstPass _ _ => 1 | SecondPass _ _ _ => 2 end.

Definition has_key (seed : bytes) (s : Z) (m : state) : Prop :=
  key_parts seed (slice m (s + 400) 32) (slice m (s + 432) 32) (slice m (s + 464) 32).

#[export] Instance key_about seed s : about (has_key seed s) (s + 400) 96.
Proof.
  intros m m' Hsame. unfold has_key.
  rewrite (slice_moved m m' (s + 400) (s + 400)), (slice_moved m m' (s + 432) (s + 432)),
    (slice_moved m m' (s + 464) (s + 464));
    [trivial | intros i Hi; apply Hsame; lia ..].
Qed.
#[export] Typeclasses Opaque has_key.

Definition signer_at (now : stage) (s : Z) (m : state) : Prop :=
  match now with
  | Wiped => has s 593 (zeroed 593) m
  | FirstPass seed first => has_key seed s m /\ has_hashed (prefix_of seed ++ first) (slice m (s + 0) 200)
  | SecondPass seed first second =>
      let commitment := commitment_of (nonce_of seed first) in
      has_key seed s m /\ has_hashed (prefix_of seed ++ second) (slice m (s + 0) 200) /\
      has_hashed (commitment ++ Ed25519.public_key seed ++ second) (slice m (s + 200) 200) /\
      has (s + 496) 64 (nonce_of seed first) m /\ has (s + 560) 32 commitment m
  end.

Lemma signer_in_memory now m s : is_signer now (slice m s 593) <->
  byte_is (s + 592) (pass_of now) m /\ signer_at now s m.
Proof.
  assert (Hbyte : forall v, [byte_at m (s + 592)] = [v] <-> byte_is (s + 592) v m)
    by (unfold byte_is; split; congruence).
  destruct now; unfold is_signer, signer_at, key_at, has_key, key_parts, has; cbv zeta.
  - split; [| apply proj2]. intros Hzero. split; [apply (lowered_flag _ Hzero); lia | exact Hzero].
  - rewrite !member_slice, slice_byte, Hbyte by lia. cbn [Z.add Pos.add Pos.succ pass_of]. reflexivity.
  - rewrite !member_slice, slice_byte, Hbyte by lia. cbn [Z.add Pos.add Pos.succ pass_of]. reflexivity.
Qed.

Lemma response_of_zeros challenge : zeroed 32 ++ response (zeroed 64) challenge (zeroed 32) = zeroed 64.
Proof. unfold response. rewrite !decode_zeroed, Z.mul_0_r, Zmod_0_l. reflexivity. Qed.

Section Passes.
  Context {C : in_c} {Hash : with_hash} {File : in_ed25519}.

  Lemma start_nonce_calls hash r0 p r1 prefix top m (Q : _ -> Prop) :
    loaded m -> has p 32 prefix m -> 200 <= r0 /\ 32 <= r1 ->
    disjoint tables_at tables_size hash 200 /\ disjoint hash 200 p 32 ->
    (forall m', changes [(hash, 200)] m m' -> slice_has (has_hashed prefix) hash 200 m' -> Q m') ->
    runs_as "ed25519_start_nonce" [Ptr hash r0; Ptr p r1] top m Q.
  Proof.
    intros Hloaded Hprefix Hrooms [Htables Hapart] HQ. enter ed25519_provided. track Hchanges [(hash, 200)].
    call start_calls. advance. intros Hhash. call absorb_calls. advance. intros Hhash.
    finish. apply (HQ _ Hchanges), (hash_left Hhash).
    refine (continues_feed _ _ continues_begun (has_length Hprefix _)). discriminate.
  Qed.

  Lemma announced_later hash n i : announced hash n -> announced hash (n + 1024 * i).
  Proof. unfold announced. intros ->. lia. Qed.

  Lemma both_calls a r0 b r1 p r2 k v n v' n' data top m (Q : _ -> Prop) :
    hashing a v n m -> announced a n -> hashing b v' n' m -> announced b n' -> has p k data m ->
    200 <= r0 /\ 200 <= r1 /\ 0 <= k <= r2 /\ k < size_limit St /\ floor St <= top - 1024 ->
    disjoint a 200 b 200 /\ disjoint a 200 p k /\ disjoint b 200 p k /\
      disjoint (top - 1024) 1024 a 200 /\ disjoint (top - 1024) 1024 b 200 /\ disjoint (top - 1024) 1024 p k ->
    (forall m', changes [(a, 200); (b, 200); (top - 1024, 1024)] m m' ->
       hashing a (feed v data) (n + k) m' -> hashing b (feed v' data) (n' + k) m' -> Q m') ->
    runs_as "ed25519_update_both" [Ptr a r0; Ptr b r1; Ptr p r2; Num k] top m Q.
  Proof.
    intros Ha Ha_public Hb Hb_public Hdata Hsizes Hapart HQ. split_facts Hapart.
    unfold has in Hdata. subst data. enter ed25519_provided.
    track Hchanges [(a, 200); (b, 200); (top - 1024, 1024)]. scratch_array. size whole. size pieces; [by_cases |].
    assert (Hcount : k <= 1024 * pieces < k + 1024) by (rewrite Hpieces; by_cases). clear Hpieces Hwhole.
    loop (fun i m' => let done := Z.min (1024 * i) k in changes [(a, 200); (b, 200); (top - 1024, 1024)] m m' /\
      hashing a (feed v (slice m p done)) (n + done) m' /\ hashing b (feed v' (slice m p done)) (n' + done) m').
    - rewrite Z.min_l, has_nothing, !Z.add_0_r by lia. exact (conj Hchanges (conj Ha Hb)).
    - clear Hchanges Ha Hb. intros i m1 Hi. rewrite Z.min_l by lia. intros (Hchanges & Ha & Hb). size size.
      replace (Z.min _ k) with (1024 * i + size) by lia.
      rewrite (slice_split _ _ (1024 * i + size) (1024 * i)), Z.add_simpl_l, !feed_app, !Z.add_assoc by lia.
      apply (announced_later _ _ i) in Ha_public, Hb_public. pose proof (has_here m (p + 1024 * i) size) as Hsource.
      carry Hchanges.
      call copy_calls. clear Hsource. advance. intros Hpiece. call update_calls. advance. intros Ha.
      call update_calls. advance. intros Hb.
      finish. exact (conj Hchanges (conj Ha Hb)).
    - clear Hchanges Ha Hb. intros m1. rewrite Z.min_r by lia. intros (Hchanges & Ha & Hb).
      finish. exact (HQ _ Hchanges Ha Hb).
  Qed.

  Lemma keep_calls p r0 n f r1 keep data top m (Q : _ -> Prop) : byte_is f (Z.b2z keep) m ->
    has p n data m -> 0 <= n <= r0 /\ 1 <= r1 ->
    (forall m', changes [(p, n)] m m' -> has p n (if keep then data else zeroed n) m' -> Q m') ->
    runs_as "ed25519_keep_if" [Ptr p r0; Num n; Ptr f r1] top m Q.
  Proof.
    intros Hflag Hdata Hsizes HQ. enter ed25519_provided. word factor. rewrite Z.add_0_r, Hflag in Hfactor.
    subst factor. finish.
    loop (fun i m' => changes [(p, i)] m m' /\ bytes_are p i (fun j => if keep then byte_at m (p + j) else 0) m').
    - split; [apply changes_refl | intros i Hi; lia].
    - intros i m1 Hi [Hearlier Hdone]. store.
      rewrite (changes_elsewhere _ _ _ (p + i) 1 Hearlier) by (all_apart || lia).
      pose proof (changes_refl [(p, i + 1)] m) as Hchanges. carry Hearlier. advance. intros Hnew.
      finish. split; [exact Hchanges |].
      apply (bytes_next _ _ _ _ Hdone). rewrite Hnew. generalize (byte_range m (p + i)).
      clear. destruct keep; cbn [Z.b2z]; lia.
    - intros m1 [Hchanges Hdone]. finish. apply (HQ _ Hchanges). destruct keep; [| apply has_zeros, Hdone].
      rewrite <- Hdata. apply slice_moved, Hdone.
  Qed.
End Passes.
