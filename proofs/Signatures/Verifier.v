(** The functions that verify a stream meet their contracts. *)
From Rung.Signatures Require Export Verify.

Lemma verifier_in_memory signature key message m v : is_verifier signature key message (slice m v 297) <->
  has_hashed (firstn 32 signature ++ key ++ message) (slice m (v + 0) 200) /\
  has (v + 200) 64 signature m /\ has (v + 264) 32 key m /\ byte_is (v + 296) 1 m.
Proof.
  unfold is_verifier, has, byte_is. rewrite !member_slice, slice_byte by lia.
  do 3 apply and_iff_compat_l. split; congruence.
Qed.

Theorem ed25519_verifier_init : verified rung_ed25519_verifier_init "rung_ed25519_verifier_init".
Proof.
  ed25519_function. arguments [| v [| s [| q [|]]]]. intros _. pose proof (has_here m s 64) as Hs.
  pose proof (has_here m q 32) as Hq.
  call copy_calls. advance. intros Hsignature. call copy_calls. advance. intros Hkey.
  pose proof (proj1 (has_halves Hsignature)) as Hr.
  call start_challenge_calls. advance. intros Hhash. store as Hstarted. conclude. split; [reflexivity |].
  apply verifier_in_memory. rewrite app_nil_r. exact (conj Hhash (conj Hsignature (conj Hkey Hstarted))).
Qed.

Theorem ed25519_verifier_update : verified rung_ed25519_verifier_update "rung_ed25519_verifier_update".
Proof.
  ed25519_function. arguments [| v [| p [| k [|]]]].
  intros [(h & n & Hhash & Hpublic & Hpast)%(hash_announced (v + 0)) _]; [| lia].
  pose proof (has_here m p k) as Hdata. call update_calls. intros m1 Hchanges Hnext. conclude. split; [reflexivity |].
  intros signature key message (Hmessage%Hpast & Hsignature & Hkey & Hstarted)%verifier_in_memory.
  carry Hchanges. apply verifier_in_memory.
  split; [| exact (conj Hsignature (conj Hkey Hstarted))]. rewrite (app_assoc key), app_assoc.
  apply (hash_left Hnext), (continues_feed _ _ Hmessage), length_of_slice. lia.
Qed.

Section Verifier.
  Context {C : in_c} {Hash : with_hash} {File : in_ed25519}.

  Lemma stream_calls f r0 v rule h n signature key top m (Q : _ -> Prop) :
    loaded m -> hashing (v + 0) h n m -> announced (v + 0) n -> has (v + 200) 64 signature m ->
    has (v + 264) 32 key m ->
    1 <= r0 /\ floor St <= top - 493 ->
    disjoint (top - 493) 493 tables_at tables_size /\ disjoint (top - 493) 493 f 1 /\ disjoint (top - 493) 493 v 297 ->
    (forall m', byte_is f (Z.b2z (negb (all_tests (is_strict rule) key signature (digest h n)))) m' -> Q m') ->
    runs_as "ed25519_verify_stream" [Ptr f r0; Ptr v 297; Num rule] top m Q.
  Proof.
    intros Hloaded Hhash Hpublic Hsignature Hkey Hsizes Hapart HQ. split_facts Hapart.
    enter ed25519_provided. scratch_array.
    call digest_calls. advance. intros Hchallenge. call check_calls. intros m2 Hresult. finish. exact (HQ _ Hresult).
  Qed.
End Verifier.

Lemma final_status strict v h n m rejected : let started := byte_at m (v + 296) in
  (forall message, has_hashed message (slice m (v + 0) 200) -> continues h n message) ->
  (started = 0 -> rejected = false) ->
  (started <> 0 -> rejected = negb (all_tests strict (slice m (v + 264) 32) (slice m (v + 200) 64) (digest h n))) ->
  let status := signed 32 ((0 - Z.b2z rejected mod 2 * 5 - Z.b2z (started <? 1) mod 2 * 7) mod 2 ^ 32) in
  (slice m v 297 = zeroed 297 -> status = ERR_STREAM) /\
  forall signature key message, is_verifier signature key message (slice m v 297) -> within_count message ->
  status = verdict strict (Some Ed25519.PURE) key message signature.
Proof.
  cbv zeta. intros Hpast Hidle Hstarted. split.
  - intros Hzero. pose proof (lowered_flag (v + 296) Hzero ltac:(lia)) as Hbyte.
    rewrite (Hidle Hbyte), Hbyte. reflexivity.
  - intros signature key message (Hmessage%Hpast & Hsignature & Hkey & Hbyte)%verifier_in_memory Hshort.
    rewrite Hstarted, Hbyte, Hsignature, Hkey by (unfold byte_is in Hbyte; lia). rewrite (continues_digest Hmessage).
    + rewrite <- (app_nil_l (firstn 32 signature ++ _)), (verify_in_memory strict [] message Hsignature Hkey).
      unfold verdict, Ed25519.PURE.
      destruct Ed25519.verify; reflexivity.
    + unfold within_count in Hshort.
      rewrite !length_of_app, (has_length (proj1 (has_halves Hsignature))), (has_length Hkey); lia.
Qed.

Ltac finalises :=
  let v := fresh "v" in let Hpast := fresh "Hpast" in let Hzero := fresh "Hzero" in let Hflag :=
    fresh "Hflag" in let Hstarted := fresh "Hstarted" in
  ed25519_function; arguments [| v [|]]; intros ((? & ? & ? & ? & Hpast)%(hash_announced (v + 0)) & ? & _); [| lia];
  lazymatch goal with _ : loaded ?m |- _ =>
    pose proof (has_here m (v + 200) 64); pose proof (has_here m (v + 264) 32);
    pose proof (eq_refl : byte_is (v + 296) (byte_at m (v + 296)) m); zero_array Hzero; flag Hflag at 0 in Hzero;
    public_byte (byte_at m (v + 296))
  end;
  both_ways; intros Hstarted; [call stream_calls; intros ? ?; finish |]; read_verdict; size_inline; conclude;
  (apply (final_status _ _ _ _ _ _ Hpast); intros ?; [first [exfalso; lia | reflexivity] ..]).

Theorem ed25519_verifier_final : verified rung_ed25519_verifier_final "rung_ed25519_verifier_final".
Proof. finalises. Qed.

Theorem ed25519_verifier_final_zip215 :
  verified rung_ed25519_verifier_final_zip215 "rung_ed25519_verifier_final_zip215".
Proof. finalises. Qed.
