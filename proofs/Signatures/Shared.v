(** lib/ed25519.c as a file, and the functions that signing and verifying share. *)
From Rung.Math Require SmallOrder.
From Rung.Signatures Require Export Hash Base Entry.
From Rung.Objects Require LibEd25519.

Definition ed25519_c : definitions := definitions_in LibEd25519.source.
Definition ed25519_tables := Eval vm_compute in or_else ([], []) (tables ed25519_c).

Lemma ed25519_laid_out : laid_out (unit_of ed25519_c ed25519_tables).
Proof. by_layout ed25519_tables. Qed.

Lemma ed25519_parsed : ed25519_c = definitions_in LibEd25519.source.
Proof. unfold ed25519_c. reflexivity. Qed.

#[global] Opaque ed25519_c.

Definition ed25519_calls : list string :=
  ["rung_ed25519_scalar_kernel"; "rung_ed25519_decode_kernel"; "rung_ed25519_combine_kernel";
    "rung_ed25519_base_kernel";
   "rung_ed25519_encode_kernel"; "rung_sha512_kernel"; "rung_wipe"]%string.

Definition ed25519_file : c_file :=
  Build_c_file LibEd25519.source (unit_of ed25519_c ed25519_tables) ed25519_calls ed25519_parsed ed25519_laid_out.

Definition small_order_table : bytes := flat_map (encode 32) SmallOrder.SMALL_ORDER_Y.

Class in_ed25519 {C : in_c} : Prop := {
  ed25519_provided : provides ed25519_c ed25519_calls;
  tag_table : is_table "ed25519_tag" 64 32 Ed25519.TAG;
  order_table : is_table "ed25519_small_order" 96 160 small_order_table
}.

Lemma ed25519_provides {C : in_c} : the_unit = file_unit ed25519_file -> linked_names = file_calls ed25519_file ->
  with_hash /\ with_base /\ in_ed25519.
Proof. intros Hunit Hnames. split; [split | split; [| split]]; by_computing Hunit Hnames. Qed.

(** The function meets [promise] above any callees that meet their contracts. *)
Definition verified (promise : N -> contract) (name : string) : Prop :=
  forall cs, suitable ed25519_calls 12288 cs -> meets_above cs promise LibEd25519.source name.
Arguments verified _ _%string.

Lemma ed25519_suitable {sha512 scalar decode base combine encode wipe} :
  meets c_abi sha512_kernel sha512 -> meets c_abi ed25519_scalar_kernel scalar ->
  meets c_abi ed25519_decode_kernel decode ->
  meets c_abi ed25519_base_kernel base -> meets c_abi ed25519_combine_kernel combine ->
  meets c_abi ed25519_encode_kernel encode ->
  meets c_abi C.Public.rung_wipe wipe ->
  suitable ed25519_calls 12288 (ed25519_callees sha512 scalar decode base combine encode wipe).
Proof. intros. each_callee. Qed.

(** Turns [verified] into [runs_public]. *)
Ltac ed25519_function :=
  let cs := fresh in let Hcs := fresh in let Hunit := fresh in let Hfile := fresh "Hfile" in
  intros cs Hcs; public_function ed25519_file Hcs; clear; intros ? Hunit (? & ? & ?)%(ed25519_provides Hunit);
    clear Hunit;
  pose proof ed25519_provided as Hfile.

(** * Scalars and flags *)

Definition reduced (wide : bytes) : bytes := encode 32 (decode wide mod L).

Lemma reduced_range x : 0 <= x mod L < 2 ^ 253.
Proof.
  destruct (Z.mod_pos_bound x L eq_refl) as [Hlow Hhigh].
  split; [exact Hlow | exact (Z.lt_trans _ L (2 ^ 253) Hhigh eq_refl)].
Qed.

Lemma decode_reduced wide : decode (reduced wide) = decode wide mod L.
Proof. apply decode_32. generalize (reduced_range (decode wide)). generalize (decode wide mod L). lia. Qed.

Lemma is_byte x : 0 <= x < 256 <-> Z.shiftr x 8 = 0.
Proof. rewrite Z.shiftr_div_pow2 by easy. lia. Qed.

Lemma accumulated d x y : 0 <= d < 256 -> 0 <= x < 256 -> 0 <= y < 256 ->
  (Z.lor d (Z.lxor x y mod 2 ^ 32) mod 2 ^ 32) mod 256 = 0 <-> d = 0 /\ x = y.
Proof.
  intros Hd%is_byte Hx%is_byte Hy%is_byte.
  assert (Hxor : 0 <= Z.lxor x y < 256) by (apply is_byte; now rewrite Z.shiftr_lxor, Hx, Hy).
  assert (Hor : 0 <= Z.lor d (Z.lxor x y) < 256)
    by (apply is_byte; now rewrite Z.shiftr_lor, Z.shiftr_lxor, Hd, Hx, Hy).
  rewrite (Z.mod_small (Z.lxor x y)), (Z.mod_small (Z.lor _ _)), Z.mod_small by lia.
  now rewrite Z.lor_eq_0_iff, Z.lxor_eq_0_iff.
Qed.

Lemma zero_test d : 0 <= d < 256 -> (1 - ((d + 255) mod 2 ^ 32) / 256) mod 2 ^ 32 = Z.b2z (d =? 0).
Proof. intros Hd. destruct (Z.eqb_spec d 0); cbn [Z.b2z]; lia. Qed.

(** Names the flag at offset [i] of an array that [Hzero] says to be zero. *)
Tactic Notation "flag" ident(H) "at" constr(i) "in" hyp(Hzero) :=
  lazymatch type of Hzero with has ?p _ _ _ => pose proof (lowered_flag (p + i) Hzero ltac:(lia)) as H end.

(** Puts each known byte in the goal. *)
Ltac read_bytes :=
  repeat match goal with H : byte_is ?q ?v ?m |- context [byte_at ?m ?p] =>
    same_origin p q; rewrite (byte_is_at p H ltac:(lia) : byte_at m p = v)
  end.

Section Shared.
  Context {C : in_c} {Hash : with_hash} {File : in_ed25519}.

  Lemma domain_calls out r0 variant p r1 n context top m (Q : _ -> Prop) : loaded m -> has p n context m ->
    289 <= r0 /\ 0 <= n <= r1 /\ n <= 255 /\ 0 <= variant <= 1 ->
    disjoint tables_at tables_size out 289 /\ disjoint out 289 p n ->
    (forall m', changes [(out, 289)] m m' -> has out (34 + n) (Ed25519.domain variant context) m' -> Q m') ->
    runs_as "ed25519_domain" [Ptr out r0; Num variant; Ptr p r1; Num n] top m Q.
  Proof.
    intros (Htable & Hend & Htag)%(table_given tag_table) Hcontext Hsizes [Htables Hapart] HQ. enter ed25519_provided.
    track Hchanges [(out, 289)]. call copy_calls. advance. intros Hfirst. store as Hvariant. store as Hlength.
    call copy_calls. advance. intros Hlast. finish. apply (HQ _ Hchanges).
    rewrite Z.mod_small in Hvariant, Hlength by lia.
    unfold Ed25519.domain. fold (length_of context). rewrite (has_length Hcontext) by lia.
    refine (has_join _ Hfirst (has_join (2 + n) (has_byte Hvariant) (has_join (1 + n) (has_byte Hlength) Hlast _) _)
      _); lia.
  Qed.

  Lemma hash_calls hash r0 d r1 dn h r2 hn p r3 n domain head message top m (Q : _ -> Prop) :
    loaded m -> has d dn domain m -> has h hn head m -> has p n message m ->
    200 <= r0 /\ 0 <= dn <= r1 /\ 0 <= hn <= r2 /\ 0 <= n <= r3 /\ dn <= 289 /\ hn <= 64 /\
      n <= 2 ^ 64 - 4096 /\ n < size_limit St /\
      floor St <= top - 144 ->
    disjoint tables_at tables_size hash 200 /\ disjoint (top - 144) 144 hash 200 /\
      disjoint hash 200 d dn /\ disjoint hash 200 h hn /\ disjoint hash 200 p n ->
    (forall m', changes [(hash, 200); (top - 144, 144)] m m' ->
      has hash 64 (Sha512.sha512 (domain ++ head ++ message)) m' -> Q m') ->
    runs_as "ed25519_hash" [Ptr hash r0; Ptr d r1; Num dn; Ptr h r2; Num hn; Ptr p r3; Num n] top m Q.
  Proof.
    intros Hloaded Hdomain Hhead Hmessage Hsizes Hapart HQ. split_facts Hapart. enter ed25519_provided.
    assert (Hlength : length_of (domain ++ head ++ message) = 0 + dn + hn + n)
      by (rewrite !length_of_app, (has_length Hdomain), (has_length Hhead), (has_length Hmessage); lia).
    rewrite <- digest_sha512, Hlength, !feed_app in HQ by lia. track Hchanges [(hash, 200); (top - 144, 144)].
    size rest. call start_calls. advance. intros Hhash. do 3 (call absorb_calls; advance; intros Hhash).
    call finish_calls. advance. intros Hdigest. finish. exact (HQ _ Hchanges Hdigest).
  Qed.

  Lemma challenge_calls hash r0 d r1 dn c r2 a r3 p r4 n domain commitment key message top m (Q : _ -> Prop) :
    loaded m -> has d dn domain m -> has c 32 commitment m -> has a 32 key m -> has p n message m ->
    200 <= r0 /\ 0 <= dn <= r1 /\ 32 <= r2 /\ 32 <= r3 /\ 0 <= n <= r4 /\ dn <= 289 /\
      n <= 2 ^ 64 - 4096 /\ n < size_limit St /\
      floor St <= top - 208 ->
    disjoint tables_at tables_size hash 200 /\ disjoint hash 200 d dn /\ disjoint hash 200 p n /\
      disjoint (top - 208) 208 tables_at tables_size /\ disjoint (top - 208) 208 hash 200 /\
        disjoint (top - 208) 208 d dn /\
      disjoint (top - 208) 208 c 32 /\ disjoint (top - 208) 208 a 32 /\ disjoint (top - 208) 208 p n ->
    (forall m', changes [(hash, 200); (top - 208, 208)] m m' ->
       has hash 64 (Sha512.sha512 (domain ++ commitment ++ key ++ message)) m' -> Q m') ->
    runs_as "ed25519_challenge" [Ptr hash r0; Ptr d r1; Num dn; Ptr c r2; Ptr a r3; Ptr p r4; Num n] top m Q.
  Proof.
    intros Hloaded Hdomain Hcommitment Hkey Hmessage Hsizes Hapart HQ. split_facts Hapart. enter ed25519_provided.
    track Hchanges [(hash, 200); (top - 208, 208)]. scratch_array. call copy_calls. advance. intros Hfirst.
    call copy_calls. advance.
    intros Hpoints%(has_join 64 Hfirst); [clear Hfirst Hcommitment Hkey | lia].
    call hash_calls. advance. rewrite <- app_assoc. intros Hdigest.
    finish. exact (HQ _ Hchanges Hdigest).
  Qed.

  Lemma reduce_calls out r0 p r1 wide top m (Q : _ -> Prop) :
    has p 64 wide m -> 32 <= r0 /\ 64 <= r1 -> disjoint out 32 p 64 ->
    (forall m', changes [(out, 32)] m m' -> has out 32 (reduced wide) m' -> Q m') ->
      runs_as "ed25519_reduce" [Ptr out r0; Ptr p r1] top m Q.
  Proof.
    intros Hwide Hrooms Hapart HQ. enter ed25519_provided. track Hchanges [(out, 32)].
    call clear_calls. advance. intros Hzero.
    call scalar_calls. advance. rewrite decode_zeroed, Z.mul_0_l, Z.add_0_r. intros Hout.
    finish. exact (HQ _ Hchanges Hout).
  Qed.

  Lemma equal_calls f r0 p r1 q r2 n raised a b top m (Q : _ -> Prop) :
    byte_is f (Z.b2z raised) m -> has p n a m -> has q n b m ->
    1 <= r0 /\ 0 <= n <= r1 /\ n <= r2 /\ floor St <= top - 1 ->
    disjoint (top - 1) 1 f 1 /\ disjoint (top - 1) 1 p n /\ disjoint (top - 1) 1 q n ->
    (forall m', changes [(f, 1); (top - 1, 1)] m m' -> byte_is f (Z.b2z (raised || (decode a =? decode b))) m' ->
      Q m') ->
    runs_as "ed25519_note_equal" [Ptr f r0; Ptr p r1; Ptr q r2; Num n] top m Q.
  Proof.
    intros Hflag Ha Hb Hsizes Hapart HQ. split_facts Hapart. enter ed25519_provided.
    track Hchanges [(f, 1); (top - 1, 1)].
    zero_array Hzero. flag Hnone at 0 in Hzero.
    loop (fun i m' => changes [(top - 1, 1)] m0 m' /\ (byte_at m' (top - 1 + 0) = 0 <-> slice m0 p i = slice m0 q i)).
    - split; [apply changes_refl |]. rewrite !has_nothing. split; [reflexivity | intros _; exact Hnone].
    - intros i m1 Hi [Hloop Hsame]. store.
      rewrite (changes_elsewhere _ _ _ p n Hloop) with (a := p + i), (changes_elsewhere _ _ _ q n Hloop) with (a :=
        q + i) by (all_apart || lia).
      advance. intros Hnew. finish. split; [exact Hloop |]. rewrite Hnew, accumulated, Hsame by apply byte_range.
      rewrite !(slice_split _ _ (i + 1) i), Z.add_simpl_l, !slice_byte by (clear - Hi; lia).
      symmetry. apply app_inj_tail_iff.
    - intros m1 [Hloop Hsame]. rewrite Ha, Hb in Hsame.
      pose proof (has_same_value Ha Hb) as Hinjective. clear Ha Hb Hzero Hnone. carry Hloop.
      word equal. rewrite (zero_test _ (byte_range _ _) : _ mod 4294967296 = _) in Hequal.
      replace (_ =? 0) with (decode a =? decode b) in
        Hequal by (apply eq_iff_eq_true; rewrite !Z.eqb_eq, Hsame; split; [exact Hinjective | now intros ->]).
      clear Hsame Hinjective. finish. store. read_bytes. advance. intros Hnew.
      assert (Hresult : byte_is f (Z.b2z (raised || (decode a =? decode b))) m2).
      { rewrite <- (Z.add_0_r f). unfold byte_is. rewrite Hnew, Hequal.
        destruct raised, (decode a =? decode b); reflexivity. }
      finish. exact (HQ _ Hchanges Hresult).
  Qed.

  (** For the streams. *)
  Lemma start_challenge_calls hash r0 c r1 a r2 commitment key top m (Q : _ -> Prop) :
    loaded m -> has c 32 commitment m -> has a 32 key m ->
    200 <= r0 /\ 32 <= r1 /\ 32 <= r2 -> disjoint tables_at tables_size hash 200 /\
      disjoint hash 200 c 32 /\ disjoint hash 200 a 32 ->
    (forall m', changes [(hash, 200)] m m' -> slice_has (has_hashed (commitment ++ key)) hash 200 m' -> Q m') ->
    runs_as "ed25519_start_challenge" [Ptr hash r0; Ptr c r1; Ptr a r2] top m Q.
  Proof.
    intros Hloaded Hcommitment Hkey Hrooms Hapart HQ. split_facts Hapart. enter ed25519_provided.
    track Hchanges [(hash, 200)].
    call start_calls. advance. intros Hhash. do 2 (call absorb_calls; advance; intros Hhash).
    finish. apply (HQ _ Hchanges), (hash_left Hhash).
    refine (continues_feed _ _ (continues_feed _ _ continues_begun (has_length Hcommitment _)) (has_length Hkey _));
      discriminate.
  Qed.
End Shared.
