(** A file of C above the kernels of Ed25519: its functions and tables, the tactics that enter and
    call functions, and what a call of each external procedure does. *)
From Rung.Spec Require Export Edwards.
From Rung.Machine Require C.Parser C.Public.
From Rung.Source Require Export Sound.
From Rung.Signatures Require Export Bytes.

#[global] Opaque P L multiply add negate encode_point decode_point divide Sha512.compress Sha512.sha512.

Definition or_else {A} (default : A) (x : option A) : A := match x with Some a => a | None => default end.

Definition definitions_in (source : c_source) : definitions :=
  or_else [] (Parser.parse (main_text source) (header_texts source)).

Definition header_in (source : c_source) (name : string) : definitions :=
  or_else [] (let? (text, _) := lookup name (header_texts source) in Parser.parse_all Parser.header text).

(** The contract and the parameters of each external procedure. *)
Definition known (name : string) : contract * list parameter :=
  or_else (C.Public.rung_wipe, prototype 0 1) (option_map fst (lookup name
    [("rung_sha512_kernel", (sha512_kernel, prototype 2 0));
     ("rung_ed25519_scalar_kernel", (ed25519_scalar_kernel, prototype 3 0));
     ("rung_ed25519_decode_kernel", (ed25519_decode_kernel, prototype 1 0));
     ("rung_ed25519_base_kernel", (ed25519_base_kernel, prototype 1 0));
     ("rung_ed25519_combine_kernel", (ed25519_combine_kernel, prototype 4 0));
     ("rung_ed25519_encode_kernel", (ed25519_encode_kernel, prototype 1 1))]%string)).

Definition is_among (names : list string) (name : string) : bool := existsb (String.eqb name) names.

Class in_c := {
  St : setting;
  the_unit : unit_of_c;
  tables_at : Z;
  linked_names : list string;
  limit_range : 2 ^ 32 <= size_limit St <= 2 ^ 64;
  file_is : file St = definitions_of the_unit;
  table_is : forall x, table St x = Ptr (tables_at + fst (table_place the_unit x)) (snd (table_place the_unit x));
  callee_is : forall name, callee St name = fst (known name);
  signature_is : forall name, is_among linked_names name = true ->
  signature_in (outside St) name = Some (snd (known name))
}.

Notation runs_as name := (calls St name%string).

Section File.
  Context {C : in_c}.

  (** The file has the functions of [ds], and may call the procedures [names]. *)
  Definition provides (ds : definitions) (names : list string) : Prop :=
    map (fun d => function_in (definitions_of the_unit) (fst d)) ds = map (fun d => function_in ds (fst d)) ds /\
    forallb (is_among linked_names) names = true.

  Lemma provided_function {ds names} name f : provides ds names -> function_in ds name = Some f ->
    function_in (file St) name = Some f.
  Proof.
    intros [Hsame _] Hname. rewrite file_is, <- Hname. unfold function_in in Hname.
    destruct (lookup name ds) as [[d earlier] |] eqn:Hfound; [| easy].
    apply lookup_listed, in_map_iff in Hfound as (entry & <- & Hentry). exact (ext_in_map Hsame entry Hentry).
  Qed.

  Lemma static_call {ds names} ps e k name args m (Q : post) : provides ds names ->
    option_map (fun f => map snd (parameters f)) (function_in ds name) = Some ps -> can_pass_all St e ps args ->
    calls St name (all_passed St e ps args) (top e) m (Q e k) -> runs St e k (Procedure name args) m Q.
  Proof.
    intros Hfile Hps. apply specified_call_rule. destruct (function_in ds name) as [f |] eqn:Hname; [| easy].
    now rewrite (provided_function _ _ Hfile Hname).
  Qed.

  Definition runs_outside (name : string) := calls_outside (fst (known name)) (snd (known name)).

  Lemma outside_call {ds names} ps e k name args m (Q : post) : provides ds names ->
    (is_among names name, snd (known name)) = (true, ps) -> can_pass_all St e ps args ->
    runs_outside name (all_passed St e ps args) m (Q e k) -> runs St e k (Procedure name args) m Q.
  Proof.
    intros [_ Hlinked] [(same & Hin & <-%String.eqb_eq)%existsb_exists <-]%pair_equal_spec.
    unfold runs_outside. rewrite <- callee_is.
    apply known_outside_rule, signature_is. now apply (proj1 (forallb_forall _ _) Hlinked).
  Qed.

  (** * Tables *)

  Definition tables_size : Z := length_of (table_data the_unit).
  Definition loaded : state -> Prop := has tables_at tables_size (table_data the_unit).

  #[export] Instance loaded_about : about loaded tables_at tables_size := has_about _ _ _.

  Definition is_table (name : string) (first n : Z) (data : bytes) : Prop :=
    (table_place the_unit name, member first n (table_data the_unit), (0 <=? first) &&
      (0 <=? n) && (first + n <=? tables_size)) =
    (first, n, data, true).

  Lemma table_given {name first n data m} : is_table name first n data -> loaded m ->
    table St name = Ptr (tables_at + first) n /\ first + n <= tables_size /\ has (tables_at + first) n data m.
  Proof.
    intros [[Hplace <-]%pair_equal_spec Hrange]%pair_equal_spec Hloaded. rewrite table_is, Hplace.
    split; [reflexivity | split; [| apply (has_member _ _ Hloaded)]]; clear - Hrange; lia.
  Qed.
End File.

#[export] Typeclasses Opaque loaded.
Arguments runs_outside _%string.
Arguments is_table _ _%string.

(** * Tactics *)

(** [evaluate], with the tables that are known. *)
Ltac resolve := evaluate; repeat match goal with H : table St ?x = _ |- context [table St ?x] =>
  rewrite H; cbn [number_of room_of] end.

(** Starts the proof of a static function's specification. [given] shows what the file provides. *)
Ltac enter given :=
  pose proof limit_range as Hlimit; pose proof given as Hfile;
  lazymatch goal with Hfile : provides ?ds _ |- calls _ ?name _ _ _ _ =>
    lazymatch eval vm_compute in (function_in ds name) with Some ?f =>
      apply (enter_function _ _ f);
        [apply (provided_function _ _ Hfile); vm_cast_no_check (eq_refl (Some f)) | evaluate]
    end
  end.

(** Proves an assertion from one that is known at the same address, however that is written. *)
Ltac known_assertion :=
  match goal with
  | H : has ?p ?n _ ?m |- has ?p ?n _ ?m => exact H
  | H : has ?q _ _ ?m |- has ?p ?n _ ?m => same_origin p q; refine (has_at p n H _); lia
  | H : byte_is ?q _ ?m |- byte_is ?p _ ?m => same_origin p q; refine (byte_is_at p H _); lia
  | H : ?P ?q _ _ ?m |- ?P ?p _ _ ?m => same_origin p q; first [constr_eq p q | replace p with q by lia]; exact H
  | H : ?A |- ?A => exact H
  end.

Ltac premise :=
  lazymatch goal with
  | |- forall _, _ => idtac
  | |- disjoint _ _ _ _ /\ _ => split; premise
  | |- disjoint _ _ _ _ => try apart
  | |- _ /\ _ => try lia
  | |- _ => try first [known_assertion | lia]
  end.

(** Calls a function by its specification, and leaves the new memory to be introduced. *)
Tactic Notation "call" uconstr(specification) :=
  lazymatch goal with Hfile : provides ?ds _ |- block_runs _ _ _ (Procedure ?name _ :: _) _ _ =>
    statement;
    lazymatch eval vm_compute in (option_map (fun f => map snd (parameters f)) (function_in ds name)) with
    | Some ?ps => refine (static_call ps _ _ _ _ _ _ Hfile _ _ _); [vm_cast_no_check (eq_refl (Some ps)) | ..]
    | None => let ps := eval vm_compute in (snd (known name)) in
        refine (outside_call ps _ _ _ _ _ _ Hfile _ _ _); [vm_cast_no_check (eq_refl (true, ps)) | ..]
    end; [resolve; try solve [repeat split | lia] | resolve; eapply specification; premise]
  end.

(** [uint8_t x[n] = {0};], whose zeros matter. *)
Tactic Notation "zero_array" ident(H) := array; intros H%zero_filled.

(** Arithmetic, by cases on each comparison that is used as a number. *)
Ltac by_cases := repeat match goal with |- context [Z.b2z (?a <? ?b)] =>
  destruct (Z.ltb_spec a b); cbn [Z.b2z] end; lia.

(** Like [branch] and [word], without [easy], which would start to compute the hashes in the context. *)
Ltac both_ways :=
  statement; eapply if_rule; [evaluate; reflexivity | apply Z.leb_le; reflexivity | cbv beta iota ..].
Ltac word_inline := statement; apply word_rule; [apply N.leb_le; reflexivity | side | evaluate].

(** An [if] whose body runs, and one whose body does not. *)
Ltac taken := both_ways; [intros _ | intros ?; exfalso; lia].
Ltac skipped := both_ways; [intros ?; exfalso; lia | intros _].

(** [const size_t x = (size_t)a[i];], for a byte [v] that is in memory and in the oracle. *)
Ltac public_byte v := statement; apply (known_byte_rule v); [side | evaluate; split; assumption | evaluate].

(** [a[i] = e;], with a name for the new byte. *)
Tactic Notation "store" "as" ident(H) :=
  store; advance; lazymatch goal with |- byte_at ?m ?p = ?v -> ?rest => change (byte_is p v m -> rest) end; intros H.

(** * External procedures *)

Lemma contents_sized m p n : contents m {| start := p; size := n |} = slice m p (Z.of_N n).
Proof. now rewrite <- contents_slice, N2Z.id. Qed.

Ltac is_reached :=
  do 2 eexists; split; [cbn [start combine]; repeat first [left; reflexivity | right] | split;
    [cbn [size]; lia | reflexivity]].

(** Leaves the precondition of [contract], and its postcondition to be introduced. *)
Ltac by_contract contract :=
  lazymatch goal with |- runs_outside ?name ?values ?m ?Q =>
    let ps := eval vm_compute in (snd (known name)) in change (calls_outside contract ps values m Q)
  end;
  unfold calls_outside, contract, on_buffers;
  cbn [inputs outputs requires ensures map number_of nth tl combine fst snd List.length Nat.add skipn];
  eexists; split; [reflexivity | split;
    [is_reached | split; [repeat (apply Forall_cons; [is_reached |]); apply Forall_nil |]]];
  cbn [start size]; rewrite ?contents_sized; cbn [Z.of_N]; split;
    [| intros m' _ Hchanges; rewrite contents_sized; cbn [Z.of_N]].

Lemma sha512_calls out r0 p r1 q r2 state block m (Q : _ -> Prop) : has p 64 state m -> has q 128 block m ->
  64 <= r0 /\ 64 <= r1 /\ 128 <= r2 ->
  (forall m', changes [(out, 64)] m m' -> has out 64 (Sha512.compress state block) m' -> Q m') ->
  runs_outside "rung_sha512_kernel" [Ptr out r0; Ptr p r1; Ptr q r2] m Q.
Proof. intros <- <- Hrooms HQ. by_contract sha512_kernel; [constructor | now apply HQ]. Qed.

Lemma scalar_calls out r0 w r1 p r2 q r3 wide a b m (Q : _ -> Prop) :
  has w 64 wide m -> has p 32 a m -> has q 32 b m ->
  32 <= r0 /\ 64 <= r1 /\ 32 <= r2 /\ 32 <= r3 ->
  (forall m', changes [(out, 32)] m m' -> has out 32 (encode 32 ((decode wide + decode a * decode b) mod L)) m' ->
    Q m') ->
  runs_outside "rung_ed25519_scalar_kernel" [Ptr out r0; Ptr w r1; Ptr p r2; Ptr q r3] m Q.
Proof. intros <- <- <- Hrooms HQ. by_contract ed25519_scalar_kernel; [constructor | now apply HQ]. Qed.

Lemma base_calls out r0 p r1 scalar m (Q : _ -> Prop) : has p 32 scalar m -> 96 <= r0 /\ 32 <= r1 ->
  (forall m', changes [(out, 96)] m m' -> forall point, has out 96 point m' ->
    holds_point point (multiply (decode scalar) BASE) -> Q m') ->
  runs_outside "rung_ed25519_base_kernel" [Ptr out r0; Ptr p r1] m Q.
Proof. intros <- Hrooms HQ. by_contract ed25519_base_kernel; [constructor | now apply HQ, has_here]. Qed.

Definition encoded (montgomery : Z) (q : bytes) : bytes :=
  if montgomery =? 0 then encode_point (projected q)
  else encode 32 (divide (coordinate 2 q + coordinate 1 q) (coordinate 2 q - coordinate 1 q)).

Lemma encode_calls out r0 p r1 montgomery point m (Q : _ -> Prop) :
  has p 96 point m -> 32 <= r0 /\ 96 <= r1 /\ 0 <= montgomery <= 1 ->
  (forall m', changes [(out, 32)] m m' -> has out 32 (encoded montgomery point) m' -> Q m') ->
  runs_outside "rung_ed25519_encode_kernel" [Ptr out r0; Ptr p r1; Num montgomery] m Q.
Proof.
  intros <- Hrooms HQ. by_contract ed25519_encode_kernel; [| now apply HQ].
  assert (montgomery = 0 \/ montgomery = 1) as [-> | ->] by lia; auto.
Qed.

Definition difference (s k : Z) (a c : point) : point := add (multiply s BASE) (negate (add (multiply k a) c)).

Lemma combine_calls out r0 ps r1 pk r2 pa r3 pc r4 s k a c m (Q : _ -> Prop) :
  has ps 32 s m -> has pk 32 k m -> has pa 64 a m -> has pc 64 c m ->
  96 <= r0 /\ 32 <= r1 /\ 32 <= r2 /\ 64 <= r3 /\ 64 <= r4 ->
  decode s < 2 ^ 253 /\ decode k < 2 ^ 253 /\ on_curve (affine a) = true /\ on_curve (affine c) = true ->
  (forall m', changes [(out, 96)] m m' -> forall point, has out 96 point m' ->
     holds_point point (difference (decode s) (decode k) (affine a) (affine c)) -> Q m') ->
  runs_outside "rung_ed25519_combine_kernel" [Ptr out r0; Ptr ps r1; Ptr pk r2; Ptr pa r3; Ptr pc r4] m Q.
Proof.
  unfold has. intros Hs Hk Ha Hc Hrooms Hvalid HQ. subst s k a c.
  by_contract ed25519_combine_kernel; [exact Hvalid | exact (HQ _ Hchanges _ eq_refl)].
Qed.

Definition is_given {A} (x : option A) : bool := if x then true else false.
Definition decoded (encoding : bytes) : point := or_else NEUTRAL (decode_point encoding).
Definition coordinates (q : point) : bytes := encode 32 (fst q) ++ encode 32 (snd q).

Lemma coordinates_length q : length_of (coordinates q) = 64.
Proof. unfold coordinates, length_of. now rewrite app_length, !encode_length. Qed.

Lemma stored_flag p b m : has p 8 (encode 8 (Z.b2z b)) m -> byte_is p (Z.b2z b) m.
Proof.
  intros Hword. unfold byte_is. rewrite <- (Z.add_0_r p), <- (slice_nth _ _ 8), Hword by lia. destruct b; reflexivity.
Qed.

Lemma decode_calls out r0 p r1 encoding m (Q : _ -> Prop) : has p 32 encoding m -> 72 <= r0 /\ 32 <= r1 ->
  (forall m', changes [(out, 72)] m m' -> has out 64 (coordinates (decoded encoding)) m' ->
     byte_is (out + 64) (Z.b2z (is_given (decode_point encoding))) m' -> Q m') ->
  runs_outside "rung_ed25519_decode_kernel" [Ptr out r0; Ptr p r1] m Q.
Proof.
  intros <- Hrooms HQ. by_contract ed25519_decode_kernel; [constructor |]. intros Hout.
  assert (Hparts : has out 72 (coordinates (decoded (slice m p 32)) ++
    encode 8 (Z.b2z (is_given (decode_point (slice m p 32))))) m').
  { unfold has, decoded, coordinates. destruct decode_point as [[x y] |];
      cbn [or_else NEUTRAL fst snd is_given Z.b2z] in *; now rewrite <- app_assoc. }
  apply (has_split 64) in Hparts as [Hpoint Hfound]; [| apply coordinates_length | lia]. apply (HQ _ Hchanges Hpoint).
  exact (stored_flag _ _ _ Hfound).
Qed.

Lemma wipe_calls p room n m (Q : _ -> Prop) : 0 <= n <= room ->
  (forall m', changes [(p, n)] m m' -> has p n (zeroed n) m' -> Q m') ->
    runs_outside "rung_wipe" [Ptr p room; Num n] m Q.
Proof.
  intros Hn HQ. by_contract C.Public.rung_wipe; [constructor |]. rewrite Z2N.id in * by easy. intros [= Hzero].
  now apply HQ.
Qed.
