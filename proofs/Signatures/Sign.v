(** Key expansion and the three functions that sign a whole message meet their contracts. *)
From Rung.Signatures Require Export Shared.

Definition response (nonce challenge scalar : bytes) : bytes :=
  encode 32 ((decode nonce + decode challenge mod L * decode scalar) mod L).

(** What is computed from the members of any key. *)
Definition signature_from (domain scalar prefix key message : bytes) : bytes :=
  let nonce := Sha512.sha512 (domain ++ prefix ++ message) in
  commitment_of nonce ++ response nonce (Sha512.sha512 (domain ++ commitment_of nonce ++ key ++ message)) scalar.

Definition key_parts (seed scalar prefix key : bytes) : Prop :=
  scalar = encode 32 (Ed25519.secret_scalar seed) /\ prefix = prefix_of seed /\ key = Ed25519.public_key seed.

Lemma secret_is_clamped seed : Ed25519.secret_scalar seed = X25519.clamp (decode (firstn 32 (Sha512.sha512 seed))).
Proof. unfold Ed25519.secret_scalar, X25519.clamp. reflexivity. Qed.

Lemma signature_from_seed {seed scalar prefix key} domain message : key_parts seed scalar prefix key ->
  signature_from domain scalar prefix key message = Ed25519.sign domain seed message.
Proof.
  intros (-> & -> & ->). unfold signature_from, response, commitment_of, prefix_of,
    Ed25519.sign, Ed25519.hash_to_scalar. cbv zeta.
  rewrite secret_is_clamped, decode_clamped, Zplus_mod_idemp_l. reflexivity.
Qed.

Lemma key_in_memory seed m p : key_at 0 seed (slice m p 96) <->
  key_parts seed (slice m (p + 0) 32) (slice m (p + 32) 32) (slice m (p + 64) 32).
Proof. unfold key_at, key_parts. rewrite !member_slice by lia. cbn [Z.add]. reflexivity. Qed.

Section Sign.
  Context {C : in_c} {Hash : with_hash} {Base : with_base} {File : in_ed25519}.

  Lemma commit_calls out r0 p r1 nonce top m (Q : _ -> Prop) :
    has p 64 nonce m -> 32 <= r0 /\ 64 <= r1 /\ floor St <= top - 128 ->
    disjoint (top - 128) 128 p 64 /\ disjoint (top - 128) 128 out 32 ->
    (forall m', changes [(out, 32); (top - 128, 128)] m m' -> has out 32 (commitment_of nonce) m' -> Q m') ->
    runs_as "ed25519_commit" [Ptr out r0; Ptr p r1] top m Q.
  Proof.
    intros Hnonce Hsizes [Hin Hout] HQ. enter ed25519_provided. track Hchanges [(out, 32); (top - 128, 128)].
    scratch_array.
    call reduce_calls. advance. intros Hr. call multiply_calls. advance.
    rewrite decode_reduced. intros point ->%encoded_point Hresult.
    finish. exact (HQ _ Hchanges Hresult).
  Qed.

  Lemma respond_calls out r0 c r1 r r2 k r3 a r4 commitment nonce challenge scalar top m (Q : _ -> Prop) :
    has c 32 commitment m -> has r 64 nonce m -> has k 64 challenge m -> has a 32 scalar m ->
    64 <= r0 /\ 32 <= r1 /\ 64 <= r2 /\ 64 <= r3 /\ 32 <= r4 /\ floor St <= top - 32 ->
    disjoint out 64 c 32 /\ disjoint (top - 32) 32 out 64 /\ disjoint (top - 32) 32 c 32 /\
      disjoint (top - 32) 32 r 64 /\
      disjoint (top - 32) 32 k 64 /\ disjoint (top - 32) 32 a 32 ->
    (forall m', changes [(out, 64); (top - 32, 32)] m m' ->
      has out 64 (commitment ++ response nonce challenge scalar) m' -> Q m') ->
    runs_as "ed25519_respond" [Ptr out r0; Ptr c r1; Ptr r r2; Ptr k r3; Ptr a r4] top m Q.
  Proof.
    intros Hcommitment Hnonce Hchallenge Hscalar Hsizes Hapart HQ. split_facts Hapart. enter ed25519_provided.
    track Hchanges [(out, 64); (top - 32, 32)]. scratch_array. call reduce_calls. advance. intros Hk.
    call scalar_calls. advance. rewrite decode_reduced. fold (response nonce challenge scalar). intros Hsecond.
    call copy_calls. advance. intros Hfirst. finish. apply (HQ _ Hchanges), (has_join 64 Hfirst Hsecond). clear. lia.
  Qed.

  Lemma sign_calls out r0 d r1 dn p r2 n k domain message scalar prefix key top m (Q : _ -> Prop) :
    loaded m -> has d dn domain m -> has p n message m -> has (k + 0) 32 scalar m ->
    has (k + 32) 32 prefix m -> has (k + 64) 32 key m ->
    64 <= r0 /\ 0 <= dn <= r1 /\ 0 <= n <= r2 /\ dn <= 289 /\ n <= 2 ^ 64 - 4096 /\
      n < size_limit St /\ floor St <= top - 640 ->
    disjoint (top - 640) 640 tables_at tables_size /\ disjoint (top - 640) 640 out 64 /\
      disjoint (top - 640) 640 d dn /\
      disjoint (top - 640) 640 p n /\ disjoint (top - 640) 640 k 96 ->
    (forall m', changes [(out, 64); (top - 640, 640)] m m' ->
      has out 64 (signature_from domain scalar prefix key message) m' -> Q m') ->
    runs_as "ed25519_sign" [Ptr out r0; Ptr d r1; Num dn; Ptr p r2; Num n; Ptr k 96] top m Q.
  Proof.
    intros Hloaded Hdomain Hmessage Hscalar Hprefix Hkey Hsizes Hapart HQ. split_facts Hapart. enter ed25519_provided.
    track Hchanges [(out, 64); (top - 640, 640)]. do 3 scratch_array. call hash_calls. advance. intros Hnonce.
    call commit_calls. advance. intros Hcommitment.
    call challenge_calls. advance. intros Hchallenge. clear Hloaded Hdomain Hmessage Hprefix Hkey.
    call respond_calls. advance. intros Hresult. finish. exact (HQ _ Hchanges Hresult).
  Qed.

  Lemma sign_in_context_calls out r0 variant c r1 cn p r2 n k context message scalar prefix key top m (Q : _ -> Prop) :
    loaded m -> has c cn context m -> has p n message m -> has (k + 0) 32 scalar m ->
    has (k + 32) 32 prefix m -> has (k + 64) 32 key m ->
    64 <= r0 /\ 0 <= variant <= 1 /\ 0 <= cn <= r1 /\ 0 <= n <= r2 /\ n <= 2 ^ 64 - 4096 /\
      n < size_limit St /\ floor St <= top - 929 ->
    disjoint (top - 929) 929 tables_at tables_size /\ disjoint (top - 929) 929 out 64 /\
      disjoint (top - 929) 929 c cn /\
      disjoint (top - 929) 929 p n /\ disjoint (top - 929) 929 k 96 ->
    (forall m', has out 64 (if 255 <? cn then zeroed 64 else signature_from
      (Ed25519.domain variant context) scalar prefix key message) m' -> Q m') ->
    runs_as "ed25519_sign_in_context" [Ptr out r0; Num variant; Ptr c r1; Num cn; Ptr p r2; Num n; Ptr k 96] top m Q.
  Proof.
    intros Hloaded Hcontext Hmessage Hscalar Hprefix Hkey Hsizes Hapart HQ. split_facts Hapart. enter ed25519_provided.
    scratch_array. size_inline. destruct (Z.ltb_spec 255 cn); cbn [Z.b2z].
    - skipped. taken. call clear_calls. advance. intros Hresult. finish. exact (HQ _ Hresult).
    - taken. call domain_calls. advance. intros Hdomain. call sign_calls. advance. intros Hresult.
      finish. skipped. finish. exact (HQ _ Hresult).
  Qed.
End Sign.

Lemma signs_in_context variant c cn m k message signature : 0 <= cn ->
  signature = (if 255 <? cn then zeroed 64 else
    signature_from (Ed25519.domain variant (slice m c cn)) (slice m (k + 0) 32)
      (slice m (k + 32) 32) (slice m (k + 64) 32) message) ->
  signs (in_context variant (slice m c cn)) message (slice m k 96) signature
    (signed 32 ((0 - Z.b2z (255 <? cn) mod 2 * 6) mod 2 ^ 32)).
Proof.
  intros Hcn ->. unfold in_context. rewrite length_of_slice by exact Hcn.
  destruct (255 <? cn); split; [reflexivity .. |].
  intros seed Hkey%key_in_memory. exact (signature_from_seed _ _ Hkey).
Qed.

(** Names the members of the key at [k]. *)
Tactic Notation "members" constr(m) constr(k) ident(Hscalar) ident(Hprefix) ident(Hkey) :=
  pose proof (has_here m (k + 0) 32) as Hscalar; pose proof (has_here m (k + 32) 32) as Hprefix;
    pose proof (has_here m (k + 64) 32) as Hkey.

Theorem ed25519_expand : verified rung_ed25519_expand "rung_ed25519_expand".
Proof.
  ed25519_function. arguments [| k [| out [| p [|]]]]. intros _. pose proof (has_here m p 32) as Hseed. scratch_array.
  call message_calls. advance. intros [Hlow Hhigh]%has_halves. call clamp_calls. advance. intros Hscalar.
  call copy_calls. advance. intros Hprefix. call multiply_calls. advance. rewrite decode_clamped.
  rewrite <- secret_is_clamped in Hscalar |- *. intros point ->%encoded_point Hkey.
  call copy_calls. advance. intros Hout. conclude.
  split; [reflexivity | split; [apply key_in_memory; exact (conj Hscalar (conj Hprefix Hkey)) | exact Hout]].
Qed.

Theorem ed25519_sign : verified rung_ed25519_sign "rung_ed25519_sign".
Proof.
  ed25519_function. arguments [| out [| p [| n [| k [|]]]]]. intros _. members m k Hscalar Hprefix Hkey.
  pose proof (has_here m p n) as Hmessage.
  destruct (table_given tag_table Hloaded) as (Htable & Hend & _).
  pose proof (has_nothing (tables_at + 64) m) as Hdomain.
  call sign_calls. intros m1 _ Hresult. conclude. split; [reflexivity |]. intros seed Hseed%key_in_memory.
  rewrite Hresult. exact (signature_from_seed _ _ Hseed).
Qed.

Theorem ed25519ctx_sign : verified rung_ed25519ctx_sign "rung_ed25519ctx_sign".
Proof.
  ed25519_function. arguments [| out [| p [| n [| c [| cn [| k [|]]]]]]]. intros _. members m k Hscalar Hprefix Hkey.
  pose proof (has_here m p n) as Hmessage. pose proof (has_here m c cn) as Hcontext.
  call sign_in_context_calls. intros m1 Hresult. size_inline. conclude. apply signs_in_context; [lia | exact Hresult].
Qed.

Theorem ed25519ph_sign : verified rung_ed25519ph_sign "rung_ed25519ph_sign".
Proof.
  ed25519_function. arguments [| out [| p [| c [| cn [| k [|]]]]]]. intros _. members m k Hscalar Hprefix Hkey.
  pose proof (has_here m p 64) as Hmessage. pose proof (has_here m c cn) as Hcontext.
  call sign_in_context_calls. intros m1 Hresult. size_inline. conclude. apply signs_in_context; [lia | exact Hresult].
Qed.
