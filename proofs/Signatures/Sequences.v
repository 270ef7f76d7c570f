(** The contracts of Streams.v compose: however a message is cut into pieces, the result is that of the
    specification on the whole. Nothing here speaks of what a struct holds. *)
From Rung.Spec Require Sha512 Ed25519.
From Rung.Machine Require Import C.Streams.

Section Sequences.
  Variable bits : N.

  (** A call may read [ins], write [outs] and return [status]. *)
  Definition may (f : N -> contract) (ins outs : list bytes) (status : Z) : Prop :=
    exists args result, ensures (f bits) args ins outs result /\ signed 32 result = status.

  (** From one struct to another, by any number of calls of [update], whose pieces make up a message. *)
  Inductive updates (update : N -> contract) (start : bytes) : bytes -> bytes -> Prop :=
  | no_piece : updates update start [] start
  | one_more message before piece after status :
      updates update start message before -> may update [before; piece] [after] status ->
      updates update start (message ++ piece) after.

  Theorem hash_in_pieces unused s0 s1 s2 message out status0 status :
    may rung_sha512_init [unused] [s0] status0 -> updates rung_sha512_update s0 message s1 ->
    may rung_sha512_final [s1] [s2; out] status ->
    length_of message < 2 ^ 64 -> status = OK /\ out = Sha512.sha512 message.
  Proof.
    intros (? & ? & [_ Hinit] & _) Hupdates (? & ? & (Hok & _ & Hfinal) & <-) Hshort.
    split; [exact Hok |]. apply Hfinal; [clear - Hinit Hupdates | exact Hshort].
    induction Hupdates as [| message before piece after status _ IH (? & ? & [_ Hupdate] & _)];
      [exact Hinit | exact (Hupdate _ IH)].
  Qed.

  Theorem verify_in_pieces strict unused signature key v0 v1 message status0 status :
    may rung_ed25519_verifier_init [unused; signature; key] [v0] status0 ->
    updates rung_ed25519_verifier_update v0 message v1 ->
    may (verifier_final strict) [v1] [] status -> within_count message ->
    status = verdict strict (Some Ed25519.PURE) key message signature.
  Proof.
    intros (? & ? & [_ Hinit] & _) Hupdates (? & ? & [_ Hfinal] & <-).
    refine (Hfinal signature key message _). clear - Hinit Hupdates.
    induction Hupdates as [| message before piece after status _ IH (? & ? & [_ Hupdate] & _)];
      [exact Hinit | exact (Hupdate _ _ _ IH)].
  Qed.

  Lemma one_pass (stage_of : bytes -> stage) s0 message s1 :
    (exists seed, stage_of = FirstPass seed \/ exists first, stage_of = SecondPass seed first) ->
    updates rung_ed25519_signer_update s0 message s1 -> is_signer (stage_of []) s0 -> is_signer (stage_of message) s1.
  Proof.
    intros Hstage Hupdates Hstart.
    induction Hupdates as [| message before piece after status _ IH (? & ? & Hupdate & _)]; [exact Hstart |].
    specialize (Hupdate _ IH). destruct Hstage as [seed [-> | [first ->]]]; exact (proj2 Hupdate).
  Qed.

  Section Signing.
    Variables (seed key public_key unused s0 s1 s2 s3 s4 first second signature :
      bytes) (status0 status1 status2 status : Z).
    Hypothesis Hexpand : may rung_ed25519_expand [seed] [key; public_key] status0.
    Hypothesis Hinit : may rung_ed25519_signer_init [unused; key] [s0] status1.
    Hypothesis Hfirst : updates rung_ed25519_signer_update s0 first s1.
    Hypothesis Hrewind : may rung_ed25519_signer_rewind [s1] [s2] status2.
    Hypothesis Hsecond : updates rung_ed25519_signer_update s2 second s3.
    Hypothesis Hfinal : may rung_ed25519_signer_final [s3] [s4; signature] status.
    Hypothesis Hshort : within_count first /\ within_count second.

    Theorem sign_in_pieces : two_passes seed first second signature status.
    Proof.
      destruct Hexpand as (? & ? & (_ & Hkey & _) & _), Hinit as (? & ? & [_ Hstarted] & _),
        Hrewind as (? & ? & Hrewound & _).
      destruct Hfinal as (? & ? & [_ Hsigned] & <-). refine (Hsigned (SecondPass seed first second) _ (proj2 Hshort)).
      apply (one_pass (SecondPass seed first) s2); [eauto | exact Hsecond |].
      refine (proj2 (Hrewound (FirstPass seed first) _) (proj1 Hshort)).
      apply (one_pass (FirstPass seed) s0); [eauto | exact Hfirst | exact (Hstarted seed Hkey)].
    Qed.

    Corollary sign_the_same_twice : first = second -> status = OK /\ signature = Ed25519.sign Ed25519.PURE seed first.
    Proof. intros Hsame. rewrite Hsame. apply (proj1 sign_in_pieces). exact (f_equal (nonce_of seed) Hsame). Qed.
  End Signing.

  Theorem expand_then_sign seed key public_key message signature status0 status :
    may rung_ed25519_expand [seed] [key; public_key] status0 ->
    may rung_ed25519_sign [message; key] [signature] status ->
    status = OK /\ public_key = Ed25519.public_key seed /\ signature = Ed25519.sign Ed25519.PURE seed message.
  Proof.
    intros (? & ? & (_ & Hkey & Hpublic) & _) (? & ? & [Hok Hsign] & <-).
    exact (conj Hok (conj Hpublic (Hsign seed Hkey))).
  Qed.
End Sequences.
