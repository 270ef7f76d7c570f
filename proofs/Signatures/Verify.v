(** The six functions that verify a whole message meet their contracts. *)
From Rung.Signatures Require Export Check.

Definition rejects (strict : bool) (domain : option bytes) (key message signature : bytes) : bool :=
  match domain with Some domain => negb (Ed25519.verify strict domain key message signature) | None => false end.

Lemma pure_status strict domain key message signature :
  signed 32 ((0 - Z.b2z (rejects strict (Some domain) key message signature) mod 2 * 5) mod 2 ^ 32) =
  verdict strict (Some domain) key message signature.
Proof. unfold rejects, verdict. destruct Ed25519.verify; reflexivity. Qed.

Lemma context_status strict variant m c cn key message signature : 0 <= cn -> let domain :=
  in_context variant (slice m c cn) in
  signed 32 ((0 - Z.b2z (rejects strict domain key message signature) mod 2 * 5 - Z.b2z (255 <? cn) mod 2 * 6)
    mod 2 ^ 32) =
  verdict strict domain key message signature.
Proof.
  intros Hcn. unfold in_context, rejects, verdict. rewrite length_of_slice by exact Hcn.
  destruct (255 <? cn); [| destruct Ed25519.verify]; reflexivity.
Qed.

Section Verify.
  Context {C : in_c} {Hash : with_hash} {File : in_ed25519}.

  Lemma verify_calls f r0 s r1 d r2 dn p r3 n q r4 rule signature domain message key top m (Q : _ -> Prop) :
    loaded m -> has s 64 signature m -> has d dn domain m -> has p n message m -> has q 32 key m ->
    1 <= r0 /\ 64 <= r1 /\ 0 <= dn <= r2 /\ 0 <= n <= r3 /\ 32 <= r4 /\ dn <= 289 /\
      n <= 2 ^ 64 - 4096 /\ n < size_limit St /\
      floor St <= top - 629 ->
    disjoint (top - 629) 629 tables_at tables_size /\ disjoint (top - 629) 629 f 1 /\ disjoint (top - 629) 629 s 64 /\
      disjoint (top - 629) 629 d dn /\ disjoint (top - 629) 629 p n /\ disjoint (top - 629) 629 q 32 ->
    (forall m', byte_is f (Z.b2z (rejects (is_strict rule) (Some domain) key message signature)) m' -> Q m') ->
    runs_as "ed25519_verify" [Ptr f r0; Ptr s r1; Ptr d r2; Num dn; Ptr p r3; Num n; Ptr q r4; Num rule] top m Q.
  Proof.
    intros Hloaded Hsignature Hdomain Hmessage Hkey Hsizes Hapart HQ. split_facts Hapart.
    enter ed25519_provided. scratch_array.
    pose proof (proj1 (has_halves Hsignature)) as Hr.
    call challenge_calls. clear Hr Hdomain Hmessage. advance. intros Hchallenge.
    call check_calls. rewrite (verify_in_memory _ _ _ Hsignature Hkey). intros m2 Hresult.
    finish. exact (HQ _ Hresult).
  Qed.

  Lemma verify_in_context_calls f r0 s r1 variant c r2 cn p r3 n q r4 rule signature context message key top m (Q :
    _ -> Prop) :
    loaded m -> byte_is f (Z.b2z false) m -> has s 64 signature m -> has c cn context m ->
    has p n message m -> has q 32 key m ->
    1 <= r0 /\ 64 <= r1 /\ 0 <= variant <= 1 /\ 0 <= cn <= r2 /\ 0 <= n <= r3 /\ 32 <= r4 /\
      n <= 2 ^ 64 - 4096 /\ n < size_limit St /\
      floor St <= top - 918 ->
    disjoint (top - 918) 918 tables_at tables_size /\ disjoint (top - 918) 918 f 1 /\ disjoint (top - 918) 918 s 64 /\
      disjoint (top - 918) 918 c cn /\ disjoint (top - 918) 918 p n /\ disjoint (top - 918) 918 q 32 ->
    (forall m', byte_is f (Z.b2z (rejects (is_strict rule) (in_context variant context) key message signature)) m' ->
      Q m') ->
    runs_as "ed25519_verify_in_context" [Ptr f r0; Ptr s r1; Num variant; Ptr c r2; Num cn;
      Ptr p r3; Num n; Ptr q r4; Num rule] top m Q.
  Proof.
    intros Hloaded Hflag Hsignature Hcontext Hmessage Hkey Hsizes Hapart HQ. split_facts Hapart.
    enter ed25519_provided.
    unfold in_context in HQ. rewrite (has_length Hcontext) in HQ by lia. scratch_array.
    size_inline. destruct (Z.ltb_spec 255 cn); cbn [Z.b2z].
    - skipped. finish. exact (HQ _ Hflag).
    - taken. call domain_calls. advance. intros Hdomain. call verify_calls. intros m2 Hresult.
      finish. exact (HQ _ Hresult).
  Qed.
End Verify.

(** [const uint8_t rejected = verdict[0];] *)
Ltac read_verdict := word_inline; read_bytes.

(** What the two rules share, with the signature at [s], the message of [n] bytes at [p], and the key at [q]. *)
Ltac verifies m s p n q :=
  intros _; pose proof (has_here m s 64); pose proof (has_here m p n); pose proof (has_here m q 32).

Ltac without_context :=
  let s := fresh "s" in let p := fresh "p" in let n := fresh "n" in let q := fresh "q" in
  ed25519_function; arguments [| s [| p [| n [| q [|]]]]];
  lazymatch goal with Hloaded : loaded ?m |- _ =>
    verifies m s p n q; destruct (table_given tag_table Hloaded) as (? & ? & _);
      pose proof (has_nothing (tables_at + 64) m)
  end; scratch_array; call verify_calls; intros ? ?; read_verdict; conclude; apply pure_status.

Ltac with_context s p n c cn q :=
  let Hzero := fresh "Hzero" in let Hflag := fresh "Hflag" in
  lazymatch goal with _ : loaded ?m |- _ => verifies m s p n q; pose proof (has_here m c cn) end;
  zero_array Hzero; flag Hflag at 0 in Hzero; call verify_in_context_calls; intros ? ?;
    read_verdict; size_inline; conclude;
  apply context_status; lia.

Theorem ed25519_verify : verified rung_ed25519_verify "rung_ed25519_verify".
Proof. without_context. Qed.

Theorem ed25519_verify_zip215 : verified rung_ed25519_verify_zip215 "rung_ed25519_verify_zip215".
Proof. without_context. Qed.

Theorem ed25519ctx_verify : verified rung_ed25519ctx_verify "rung_ed25519ctx_verify".
Proof. ed25519_function. arguments [| s [| p [| n [| c [| cn [| q [|]]]]]]]. with_context s p n c cn q. Qed.

Theorem ed25519ctx_verify_zip215 : verified rung_ed25519ctx_verify_zip215 "rung_ed25519ctx_verify_zip215".
Proof. ed25519_function. arguments [| s [| p [| n [| c [| cn [| q [|]]]]]]]. with_context s p n c cn q. Qed.

Theorem ed25519ph_verify : verified rung_ed25519ph_verify "rung_ed25519ph_verify".
Proof. ed25519_function. arguments [| s [| p [| c [| cn [| q [|]]]]]]. with_context s p 64 c cn q. Qed.

Theorem ed25519ph_verify_zip215 : verified rung_ed25519ph_verify_zip215 "rung_ed25519ph_verify_zip215".
Proof. ed25519_function. arguments [| s [| p [| c [| cn [| q [|]]]]]]. with_context s p 64 c cn q. Qed.
