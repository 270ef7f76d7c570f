(** The functions of lib/ed25519.c that test a signature, given its challenge. *)
From Rung.Math Require EdwardsGroup.
From Rung.Signatures Require Export Verdict.

Local Notation word32 x := (x mod 4294967296).

Lemma product_of_four a b c d :
  word32 (1 - word32 (word32 (word32 (Z.b2z a * Z.b2z b) * Z.b2z c) * Z.b2z d)) mod 256 =
    Z.b2z (negb (a && b && c && d)).
Proof. now destruct a, b, c, d. Qed.

Lemma product_of_five a b c d e :
  word32 (1 - word32 (word32 (word32 (word32 (Z.b2z a * Z.b2z b) * Z.b2z c) * Z.b2z d) * word32 (1 - Z.b2z e)))
    mod 256 =
  Z.b2z (negb (a && b && c && d && negb e)).
Proof. now destruct a, b, c, d, e. Qed.

Lemma without_sign low last : 0 <= low < 2 ^ 248 -> 0 <= last < 256 ->
  low + 2 ^ 248 * (word32 (Z.land last 127) mod 256) = (low + 2 ^ 248 * last) mod 2 ^ 255.
Proof.
  intros Hlow Hlast. change 127 with (Z.ones 7).
  rewrite Z.land_ones, (Z.mod_small _ 4294967296), (Z.mod_small _ 256) by lia.
  apply (Z.mod_unique_pos _ _ (last / 128)); lia.
Qed.

Lemma decode_y encoding : decode (encode 32 (y_of encoding)) = y_of encoding.
Proof. apply decode_32. unfold y_of. lia. Qed.

Lemma y_in_memory {p q m} : has p 64 (coordinates q) m -> on_curve q = true ->
  exists y, has (p + 32) 32 y m /\ decode y = snd q.
Proof.
  intros [_ Hy]%(has_split 32) [_ Hrange]%coordinate_ranges;
    [| unfold length_of; now rewrite encode_length | discriminate].
  exists (encode 32 (snd q)). split; [exact Hy | exact (decode_32 _ Hrange)].
Qed.

Definition is_strict (rule : Z) : bool := negb (rule =? 0).

Section Check.
  Context {C : in_c} {Hash : with_hash} {File : in_ed25519}.

  Lemma y_calls out r0 p r1 encoding top m (Q : _ -> Prop) : has p 32 encoding m ->
    32 <= r0 /\ 32 <= r1 -> disjoint out 32 p 32 ->
    (forall m', changes [(out, 32)] m m' -> has out 32 (encode 32 (y_of encoding)) m' -> Q m') ->
    runs_as "ed25519_y" [Ptr out r0; Ptr p r1] top m Q.
  Proof.
    intros Hencoding Hrooms Hapart HQ. unfold has in Hencoding. subst encoding.
    enter ed25519_provided. track Hchanges [(out, 32)].
    pose proof (has_here m p 31) as Hlow. call copy_calls. advance. intros Hcopy. store.
    rewrite (changes_elsewhere _ _ _ p 32 Hchanges) by (all_apart || lia). advance. intros Hlast.
    finish. apply (HQ _ Hchanges), has_number.
    unfold y_of. fold (little m p 32). rewrite !last_of_32, Hlast. unfold little at 1. rewrite Hcopy.
    apply without_sign; [apply (little_range m p 31); discriminate | apply byte_range].
  Qed.

  Lemma small_calls f r0 p r1 raised encoding top m (Q : _ -> Prop) :
    loaded m -> byte_is f (Z.b2z raised) m -> has p 32 encoding m ->
    1 <= r0 /\ 32 <= r1 /\ floor St <= top - 33 ->
    disjoint tables_at tables_size f 1 /\ disjoint (top - 33) 33 tables_at tables_size /\
      disjoint (top - 33) 33 f 1 /\ disjoint (top - 33) 33 p 32 ->
    (forall m', changes [(f, 1); (top - 33, 33)] m m' -> byte_is f (Z.b2z (raised || looks_small encoding)) m' ->
      Q m') ->
    runs_as "ed25519_note_small" [Ptr f r0; Ptr p r1] top m Q.
  Proof.
    intros (Htable & Hend & Hentries)%(table_given order_table) Hflag Hencoding Hsizes Hapart HQ.
    split_facts Hapart. enter ed25519_provided.
    track Hchanges [(f, 1); (top - 33, 33)]. scratch_array. call y_calls. advance. intros Hy. clear Hencoding.
    loop (fun i m' => changes [(f, 1); (top - 33, 1)] m1 m' /\
      byte_is f (Z.b2z (raised || existsb (Z.eqb (y_of encoding)) (firstn (Z.to_nat i) SmallOrder.SMALL_ORDER_Y))) m').
    - split; [apply changes_refl |]. change (existsb _ _) with false. rewrite orb_false_r. exact Hflag.
    - clear Hflag Hchanges. intros i m2 Hi [Hloop Hflag]. apply (has_member (32 * i) 32) in Hentries; [| lia].
      carry Hloop.
      call equal_calls. advance. rewrite decode_y, <- orb_assoc, (next_entry _ i Hi). intros Hnext.
      finish. exact (conj Hloop Hnext).
    - clear Hflag. intros m2 [Hloop Hflag]. carry Hloop. finish. exact (HQ _ Hchanges Hflag).
  Qed.

  Lemma difference_calls out r0 f r1 ps r2 pk r3 pa r4 pc r5 s challenge a c top m (Q : _ -> Prop) :
    byte_is f (Z.b2z false) m -> has ps 32 s m -> has pk 64 challenge m -> has pa 64 (coordinates a) m ->
    has pc 64 (coordinates c) m ->
    on_curve a = true -> on_curve c = true ->
    32 <= r0 /\ 1 <= r1 /\ 32 <= r2 /\ 64 <= r3 /\ 64 <= r4 /\ 64 <= r5 /\ floor St <= top - 225 ->
    disjoint f 1 out 32 /\ disjoint f 1 pa 64 /\ disjoint f 1 pc 64 /\ disjoint (top - 225) 225 out 32 /\
      disjoint (top - 225) 225 f 1 /\
      disjoint (top - 225) 225 ps 32 /\ disjoint (top - 225) 225 pk 64 /\
        disjoint (top - 225) 225 pa 64 /\ disjoint (top - 225) 225 pc 64 ->
    (forall m', changes [(out, 32); (f, 1); (top - 225, 225)] m m' -> has out 32 (combined s challenge a c) m' ->
       byte_is f (Z.b2z (is_reduced s)) m' -> Q m') ->
    runs_as "ed25519_combine" [Ptr out r0; Ptr f r1; Ptr ps r2; Ptr pk r3; Ptr pa r4; Ptr pc r5] top m Q.
  Proof.
    intros Hflag Hs Hchallenge Ha Hc Ha_valid Hc_valid Hsizes Hapart HQ. split_facts Hapart. enter ed25519_provided.
    track Hchanges [(out, 32); (f, 1); (top - 225, 225)]. zero_array Hzero.
    apply (some_zeros (top - 64 + 32) 32) in Hzero; [| lia].
    do 3 scratch_array. call copy_calls. advance. intros Hwide.
    apply (fun H => has_join 64 H Hzero) in Hwide; [clear Hzero | lia].
    assert (Hsame : reduced (s ++ zeroed 32) = reduced s)
      by (unfold reduced; rewrite decode_app, decode_zeroed, Z.mul_0_r, Z.add_0_r; reflexivity).
    call reduce_calls. advance. rewrite Hsame. intros Hreduced. clear Hwide Hsame.
    call reduce_calls. advance. intros Hk. clear Hchallenge.
    call equal_calls. advance. rewrite decode_reduced, orb_false_l. intros Hflag. call combine_calls.
    - rewrite !decode_reduced, (affine_coordinates a Ha_valid), (affine_coordinates c Hc_valid).
      exact (conj (proj2 (reduced_range _)) (conj (proj2 (reduced_range _)) (conj Ha_valid Hc_valid))).
    - clear Ha Hc Hreduced Hk. advance.
      rewrite !decode_reduced, (affine_coordinates a Ha_valid), (affine_coordinates c Hc_valid).
      intros point Hpoint Hholds. call encode_calls. advance.
      rewrite (encoded_point Hholds). intros Hresult. clear Hpoint.
      finish. exact (HQ _ Hchanges Hresult Hflag).
  Qed.

  (** The specification of a function that sets the flag [rejected]. *)
  Definition checks (name : string) (more : list binding) (strict : bool) : Prop :=
    forall f r0 p r1 q r2 k r3 signature key challenge top m (Q : _ -> Prop),
    loaded m -> has p 64 signature m -> has q 32 key m -> has k 64 challenge m ->
    1 <= r0 /\ 64 <= r1 /\ 32 <= r2 /\ 64 <= r3 /\ floor St <= top - 429 ->
    disjoint (top - 429) 429 tables_at tables_size /\ disjoint (top - 429) 429 f 1 /\ disjoint (top - 429) 429 p 64 /\
      disjoint (top - 429) 429 q 32 /\ disjoint (top - 429) 429 k 64 ->
    (forall m', byte_is f (Z.b2z (negb (all_tests strict key signature challenge))) m' -> Q m') ->
    calls St name (Ptr f r0 :: Ptr p r1 :: Ptr q r2 :: Ptr k r3 :: more) top m Q.

  Lemma strict_calls : checks "ed25519_check_strict" [] true.
  Proof.
    intros f r0 p r1 q r2 k r3 signature key challenge top m Q Hloaded [Hr Hs]%has_halves
      Hkey Hchallenge Hsizes Hapart HQ.
    split_facts Hapart. enter ed25519_provided. scratch_array. zero_array Hzero.
    pose proof (some_zeros (top - 72 - 64) 32 Hzero ltac:(lia)) as Hx.
    apply (some_zeros (top - 72 - 64 + 33) 31) in Hzero as Hrest; [clear Hzero | lia].
    do 2 scratch_array. zero_array Hzero. store as Hone.
    assert (Hneutral : has (top - 72 - 64) 64 (coordinates NEUTRAL) m5)
      by (refine (has_join 64 Hx (has_join 32 (has_byte Hone) Hrest _) _); lia).
    clear Hx Hone Hrest. call decode_calls. advance. intros Ha Hfound. pose proof (decoded_on_curve key) as Hvalid.
    pose proof EdwardsGroup.neutral_on_curve as Hneutral_valid.
    flag Hreduced at 0 in Hzero. flag Hright at 1 in Hzero. flag Hcanonical at 2 in Hzero.
    flag Hsmall at 3 in Hzero. clear Hzero.
    call difference_calls. destruct (y_in_memory Ha Hvalid) as (y & Hy & Hvalue).
    clear Hs Hchallenge Hneutral Ha Hvalid Hneutral_valid.
    advance. intros Hdifference Hreduced. call equal_calls. clear Hdifference. advance. intros Hright.
    call y_calls. advance. intros Hgiven.
    call equal_calls. clear Hy Hgiven. advance. rewrite decode_y, Hvalue. intros Hcanonical.
    do 2 (call small_calls; advance; intros Hsmall).
    store. read_bytes. rewrite product_of_five, !orb_false_l, Z.add_0_r.
    clear Hloaded Hr Hkey Hfound Hreduced Hright Hcanonical Hsmall.
    intros last _ Hresult. change (byte_is f (Z.b2z (negb (all_tests true key signature challenge))) last) in Hresult.
    finish. exact (HQ _ Hresult).
  Qed.

  Lemma zip215_calls : checks "ed25519_check_zip215" [] false.
  Proof.
    intros f r0 p r1 q r2 k r3 signature key challenge top m Q Hloaded [Hr Hs]%has_halves
      Hkey Hchallenge Hsizes Hapart HQ.
    split_facts Hapart. enter ed25519_provided. do 3 scratch_array. zero_array Hzero.
    call decode_calls. clear Hkey. advance. intros Ha Hfound_a.
    call decode_calls. clear Hr. advance. intros Hc Hfound_r.
    pose proof (decoded_on_curve key) as Ha_valid. pose proof (decoded_on_curve (firstn 32 signature)) as Hc_valid.
    flag Hreduced at 0 in Hzero. flag Hsmall at 1 in Hzero. clear Hzero.
    call difference_calls. clear Hs Hchallenge Ha Hc Ha_valid Hc_valid. advance. intros Hdifference Hreduced.
    call small_calls. clear Hloaded Hdifference. advance. intros Hsmall.
    store. read_bytes. rewrite product_of_four, orb_false_l, Z.add_0_r. clear Hfound_a Hfound_r Hreduced Hsmall.
    intros last _ Hresult. change (byte_is f (Z.b2z (negb (all_tests false key signature challenge))) last) in Hresult.
    finish. exact (HQ _ Hresult).
  Qed.

  Lemma check_calls rule : checks "ed25519_check" [Num rule] (is_strict rule).
  Proof.
    intros f r0 p r1 q r2 k r3 signature key challenge top m Q Hloaded Hsignature Hkey Hchallenge Hsizes Hapart HQ.
    split_facts Hapart. enter ed25519_provided. unfold is_strict in HQ.
    destruct (Z.eqb_spec rule 0) as [Hzip215 | Hstrict].
    - taken. call zip215_calls. intros m1 Hresult. finish. skipped. finish. exact (HQ _ Hresult).
    - skipped. taken. call strict_calls. intros m1 Hresult. finish. exact (HQ _ Hresult).
  Qed.
End Check.
