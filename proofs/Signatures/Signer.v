(** The functions that sign a stream meet their contracts. *)
From Rung.Signatures Require Export Passes.

Theorem ed25519_signer_init : verified rung_ed25519_signer_init "rung_ed25519_signer_init".
Proof.
  ed25519_function. arguments [| s [| k [|]]]. intros _. members m k Hgiven_scalar Hgiven_prefix Hgiven_key.
  call clear_calls. advance. intros _. call copy_calls. advance. intros Hscalar.
  call copy_calls. advance. intros Hprefix.
  call copy_calls. advance. intros Hkey. call start_nonce_calls. advance. intros Hhash.
  store as Hpass. conclude. split; [reflexivity |].
  intros seed Hseed%key_in_memory. apply signer_in_memory. split; [exact Hpass | split].
  - unfold has_key. rewrite Hscalar, Hprefix, Hkey. exact Hseed.
  - rewrite app_nil_r, <- (proj1 (proj2 Hseed)). exact Hhash.
Qed.

(** Takes the stage of the signer that was given. Only those of the pass that is known are left. *)
Tactic Notation "stages" "as" simple_intropattern(names) ident(Hnow) :=
  let now := fresh in let Hbyte := fresh in
  intros now [Hbyte Hnow]%signer_in_memory; unfold byte_is in Hbyte; destruct now as names;
    cbn [pass_of] in Hbyte; try (exfalso; lia).

Theorem ed25519_signer_update : verified rung_ed25519_signer_update "rung_ed25519_signer_update".
Proof.
  ed25519_function. arguments [| s [| p [| k [|]]]].
  intros ((v & n & Hnonce & Hn & Hnonce_past)%(hash_announced (s + 0)) &
    (v' & n' & Hchallenge & Hn' & Hchallenge_past)%(hash_announced (s + 200)) & Horacle & _);
    [| lia ..].
  pose proof (has_here m p k) as Hdata. pose proof (length_of_slice m p k ltac:(lia)) as Hlength.
  remember (byte_at m (s + 592)) as pass eqn:Hpass. symmetry in Hpass. public_byte pass.
  both_ways; intros Hfirst; [| both_ways; intros Hsecond].
  - call update_calls. intros m1 Hchanges Hnext. finish. skipped. size_inline; [by_cases |]. conclude.
    stages as [| seed first |] Hnow. destruct Hnow as [Hkey Hpast%Hnonce_past].
    rewrite Hfirst in Hpass |- *. split; [reflexivity |].
    change (byte_is (s + 592) 1 m) in Hpass. carry Hchanges. apply signer_in_memory. refine (conj Hpass (conj Hkey _)).
    rewrite app_assoc. exact (hash_left Hnext (continues_feed _ _ Hpast Hlength)).
  - call both_calls. intros m1 Hchanges Hnext Hnext'. finish. size_inline; [by_cases |]. conclude.
    stages as [| | seed first second] Hnow.
    destruct Hnow as (Hkey & Hpast%Hnonce_past & Hpast'%Hchallenge_past & Hr & Hcommitment).
    rewrite Hsecond in Hpass |- *. split; [reflexivity |]. change (byte_is (s + 592) 2 m) in Hpass.
    carry Hchanges. apply signer_in_memory.
    refine (conj Hpass (conj Hkey (conj _ (conj _ (conj Hr Hcommitment))))).
    + rewrite app_assoc. exact (hash_left Hnext (continues_feed _ _ Hpast Hlength)).
    + rewrite (app_assoc _ second), app_assoc. exact (hash_left Hnext' (continues_feed _ _ Hpast' Hlength)).
  - size_inline; [by_cases |]. conclude. stages as [| |] Hnow. replace pass with 0 by lia.
    split; [reflexivity | exact Hnow].
Qed.

Lemma short_enough {m p data} message : slice m p 32 = data -> within_count message ->
  length_of (data ++ message) < 2 ^ 64 - 32.
Proof. unfold within_count. intros <-. rewrite length_of_app, length_of_slice; lia. Qed.

Theorem ed25519_signer_rewind : verified rung_ed25519_signer_rewind "rung_ed25519_signer_rewind".
Proof.
  ed25519_function. arguments [| s [|]].
  intros ((v & n & Hhash & Hn & Hpast)%(hash_announced (s + 0)) & Horacle & _); [| lia].
  remember (byte_at m (s + 592)) as pass eqn:Hpass. symmetry in Hpass. public_byte pass. both_ways; intros Hfirst.
  - pose proof (has_here m (s + 400) 32) as Hscalar. pose proof (has_here m (s + 432) 32) as Hprefix.
    pose proof (has_here m (s + 464) 32) as Hkey.
    call digest_calls. advance. intros Hnonce. call commit_calls. advance. intros Hcommitment.
    call start_nonce_calls. advance. intros Hrepeat.
    call start_challenge_calls. advance. intros Hchallenge. store as Hsecond. finish. skipped.
    size_inline; [by_cases |]. conclude.
    stages as [| seed first |] Hnow. destruct Hnow as [Hseed Hmessage%Hpast]. rewrite Hfirst. split; [reflexivity |].
    pose proof Hseed as (_ & Hseed_prefix & Hseed_key). intros Hshort%(short_enough _ Hseed_prefix).
    rewrite (continues_digest Hmessage) in Hnonce, Hcommitment, Hchallenge by (clear - Hshort; lia).
    rewrite Hseed_prefix in Hrepeat. rewrite Hseed_key in Hchallenge. apply signer_in_memory.
    unfold signer_at, has_key.
    rewrite !app_nil_r, Hscalar, Hprefix, Hkey.
    exact (conj Hsecond (conj Hseed (conj Hrepeat (conj Hchallenge (conj Hnonce Hcommitment))))).
  - taken. call wipe_calls. intros m1 _ Hzero. finish. size_inline; [by_cases |]. conclude.
    stages as [| |] Hnow; [replace pass with 0 by lia | replace pass with 2 by lia];
      (split; [reflexivity | exact Hzero]).
Qed.

(** What [rung_ed25519_signer_final] computes from the members of a signer in its second pass. *)
Lemma second_pass_signs {seed first second s m v n v' n'} :
  signer_at (SecondPass seed first second) s m -> within_count second ->
  (forall message, has_hashed message (slice m (s + 0) 200) -> continues v n message) ->
  (forall message, has_hashed message (slice m (s + 200) 200) -> continues v' n' message) ->
  digest v n = nonce_of seed second /\ slice m (s + 496) 64 = nonce_of seed first /\
  (nonce_of seed first = nonce_of seed second ->
   slice m (s + 560) 32 ++ response (slice m (s + 496) 64) (digest v' n') (slice m (s + 400) 32) =
     Ed25519.sign Ed25519.PURE seed second).
Proof.
  intros (Hseed & Hrepeat & Hchallenge & Hnonce & Hcommitment) Hshort Hpast Hpast'.
  pose proof Hseed as (_ & Hprefix & Hkey).
  pose proof (short_enough _ Hprefix Hshort) as Hfits. apply (short_enough _ Hkey) in Hshort.
  split; [apply (continues_digest (Hpast _ Hrepeat)); clear - Hfits; lia | split; [exact Hnonce |]]. intros Hsame.
  rewrite (continues_digest (Hpast' _ Hchallenge))
    by (rewrite length_of_app, (has_length Hcommitment); clear - Hshort; lia).
  rewrite <- (signature_from_seed _ _ Hseed), Hcommitment, Hnonce, Hprefix, Hkey, Hsame.
  unfold signature_from, nonce_of, Ed25519.PURE.
  rewrite !app_nil_l. reflexivity.
Qed.

Theorem ed25519_signer_final : verified rung_ed25519_signer_final "rung_ed25519_signer_final".
Proof.
  ed25519_function. arguments [| s [| out [|]]].
  intros ((v & n & Hrepeat & Hn & Hpast)%(hash_announced (s + 0)) &
    (v' & n' & Hhash & Hn' & Hpast')%(hash_announced (s + 200)) & Horacle & _);
    [| lia ..].
  remember (byte_at m (s + 592)) as pass eqn:Hpass. symmetry in Hpass.
  pose proof (Hpass : byte_is (s + 592) pass m) as Hbyte.
  pose proof (has_here m (s + 400) 32) as Hscalar. pose proof (has_here m (s + 496) 64) as Hnonce.
  pose proof (has_here m (s + 560) 32) as Hcommitment.
  clear Hloaded. scratch_array. zero_array Hzero. flag Hflag at 0 in Hzero. public_byte pass. clear Hzero Hbyte.
  meet Hrest 1%nat (fun m' => changes [(stack - 4096, 4096)] m1 m' /\
    exists agreed, byte_is (stack - 64 - 1 + 0) (Z.b2z agreed) m' /\
      (agreed = true <-> pass = 2 /\ digest v n = slice m (s + 496) 64)).
  { clear Hflag Hrepeat. intros m2 (Hlocal & agreed & Hflag & Hagreed). carry Hlocal. clear Hlocal.
    call keep_calls. advance. intros Hscalar. call keep_calls. advance. intros Hnonce.
    call keep_calls. advance. intros Hcommitment.
    call digest_calls. advance. intros Hchallenge.
    call respond_calls. clear Hscalar Hnonce Hcommitment Hchallenge Hhash. advance. intros Hout.
    call wipe_calls. advance. intros Hzero. word_inline. read_bytes. conclude.
    split; [exact Hzero |]. rewrite Hout.
    destruct agreed; [destruct (proj1 Hagreed eq_refl) as [Hsecond Hsame] | rewrite response_of_zeros].
    - stages as [| | seed first second] Hnow. intros Hshort.
      destruct (second_pass_signs Hnow Hshort Hpast Hpast') as (Hagain & Hfirst & Hsigns).
      split; [intros Hsignature%Hsigns; split; [reflexivity | exact Hsignature] | intros [];
        rewrite <- Hagain, Hsame; symmetry; exact Hfirst].
    - stages as [| | seed first second] Hnow; [split; reflexivity .. |]. intros Hshort.
      destruct (second_pass_signs Hnow Hshort Hpast Hpast') as (Hagain & Hfirst & _).
      split; [intros Hsame | split; reflexivity].
      exfalso. apply diff_false_true, (proj2 Hagreed). split; [lia | rewrite Hagain, Hfirst, Hsame; reflexivity]. }
  track Hlocal [(stack - 4096, 4096)]. both_ways; intros Hsecond.
  - call digest_calls. advance. intros Hdigest. call equal_calls.
    pose proof (has_same_value Hdigest Hnonce) as Hinjective. advance. intros Hflag.
    apply empty_rule, Hrest. split; [exact Hlocal |]. eexists. split; [rewrite Z.add_0_r; exact Hflag |].
    rewrite orb_false_l, Z.eqb_eq.
    split; [intros Hsame%Hinjective; exact (conj Hsecond Hsame) | intros [_ ->]; reflexivity].
  - apply Hrest. split; [exact Hlocal |]. exists false.
    split; [exact Hflag | split; [intros []%diff_false_true | intros [[]%Hsecond _]]].
Qed.
