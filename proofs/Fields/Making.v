(** What rung_field_named and rung_field_init share. Both branch on bytes that they have computed, so
    their oracles must foretell those bytes from the public input. *)
From Rung.Fields Require Export Prepare.

(** * Oracles *)

Definition agrees (oracle : Z -> Z) (part : Z * Z * (Z -> Z)) : Prop :=
  let '(p, n, f) := part in forall i, 0 <= i < n -> oracle (p + i) = f i.

Fixpoint piecewise (parts : list (Z * Z * (Z -> Z))) (a : Z) : Z :=
  match parts with [] => 0 | (p, n, f) :: parts => if (p <=? a) && (a <? p + n) then f (a - p) else piecewise parts a end.

Fixpoint separate (parts : list (Z * Z * (Z -> Z))) : Prop :=
  match parts with [] => True | (p, n, _) :: parts => avoids p n (map fst parts) /\ separate parts end.

Lemma piecewise_agrees parts : separate parts -> all (agrees (piecewise parts)) parts.
Proof.
  induction parts as [| [[p n] f] parts IH]; [easy |]. intros [Havoids Hrest%IH]. split.
  - intros i Hi. cbn [piecewise]. now rewrite (proj2 (Z.leb_le _ _)), (proj2 (Z.ltb_lt _ _)), Z.add_simpl_l by lia.
  - cbn [piecewise]. revert Hrest. generalize (piecewise parts). clear IH. intros oracle.
    induction parts as [| [[q k] g] parts IH]; [easy |]. destruct Havoids as [Hq Havoids]. intros [Hg Hrest]. split; [| auto].
    intros i Hi. unfold disjoint in Hq. destruct (Z.leb_spec p (q + i)), (Z.ltb_spec (q + i) (p + n)); [lia | now apply Hg ..].
Qed.

(** * Outcomes: the modulus of the field that is made, if one is *)

Definition made (t : target) (outcome : option Z) (f : bytes) : Prop :=
  match outcome with Some p => is_field t p f | None => f = zeros field_size end.
Definition made_bytes (outcome : option Z) : Z := match outcome with Some p => byte_length p | None => 0 end.
Definition status (outcome : option Z) : Z := if outcome then RUNG_OK else RUNG_ERR_FIELD.

Lemma nothing_made t f m : slice_has (made t None) f 1366 m -> bytes_are f 1366 (fun _ => 0) m.
Proof. intros Hzero i Hi. rewrite <- (slice_nth _ _ 1366 _ Hi), Hzero. apply nth_repeat. Qed.

Lemma made_member t outcome f m : slice_has (made t outcome) f 1366 m -> byte_at m (f + 82) = made_bytes outcome.
Proof.
  unfold slice_has. destruct outcome as [p |]; cbn [made made_bytes].
  - intros (_ & _ & Hmembers & _). change 80%nat with (Z.to_nat 80) in Hmembers. change 6%nat with (Z.to_nat 6) in Hmembers.
    rewrite slice_rest, slice_first in Hmembers by lia. change 82 with (80 + 2).
    rewrite Z.add_assoc, <- (slice_nth _ _ 6), Hmembers by lia. reflexivity.
  - intros Hzero. apply (nothing_made t f m Hzero). lia.
Qed.

Lemma status_returned outcome : signed 32 ((0 - Z.b2z (made_bytes outcome <? 1) mod 2 * 4) mod 2 ^ 32) = status outcome.
Proof.
  destruct outcome as [p |]; [| reflexivity]. pose proof (Z.log2_nonneg p). cbn [made_bytes]. unfold byte_length.
  now rewrite (proj2 (Z.ltb_ge _ _)) by lia.
Qed.

(** * Calls *)

(** [with_kernel], before there is a modulus. *)
Class making {File : in_file} := {
  wanted : target;
  wanted_supported : supported wanted;
  outside_wanted : outside St = dispatcher wanted;
  callee_wanted : exists extra, callee St = fun _ => with_more_stack extra (field_kernel (layout wanted))
}.

Lemma tables_given m p : contents m (table_buffer field_unit p) = table_data field_unit -> bytes_are p tables_size constant m.
Proof.
  intros Htables i Hi. unfold constant. change (snd field_tables) with (table_data field_unit).
  rewrite <- Htables, <- (slice_nth _ _ tables_size), <- contents_slice by exact Hi. reflexivity.
Qed.

(** [p] is a modulus for the kind [k]. *)
Definition of_kind (k p : Z) : Prop :=
  p mod 2 = 1 /\ 3 <= p < 2 ^ nth (Z.to_nat k) [192; 224; 256; 384; 521; 255; 127; 256; 384; 521] 0 /\
  match nth_error named_primes (Z.to_nat k) with Some (_, q) => p = q | None => True end.

Section Making.
  Context {File : in_file} {Tables : with_tables} {Making : making}.

  Lemma prepare_makes p f a a_room length k top m (Q : state -> Prop) : tables_loaded m -> bytes_are f 1366 (fun _ => 0) m ->
    big m a length = p -> of_kind k p -> k = kind wanted -> length = byte_length p -> length <= a_room ->
    disjoint f 1366 a length /\ disjoint tables_at tables_size f 1366 ->
    (forall m', changes [(f, 1366)] m m' -> slice_has (made wanted (Some p)) f 1366 m' -> Q m') ->
    runs_as "prepare" [Ptr f 1366; Ptr a a_room; Num length; Num k] top m Q.
  Proof.
    intros Htables Hzero Ha (Hodd & [Hlow Hhigh] & Hnamed) -> -> Hroom Hapart HQ. destruct callee_wanted as [extra Hcallee].
    destruct wanted_supported as (Hserves & Hbackend & _). pose proof Hserves as (Hformat & _ & _ & Hfixed & Hbits).
    assert (Hrange : 3 <= p < 2 ^ modulus_bits (layout wanted))
      by (split; [easy |]; eapply Z.lt_le_trans, Z.pow_le_mono_r; [exact Hhigh | easy | exact Hbits]).
    pose (Kernel := Build_with_kernel File wanted p f _ extra outside_wanted Hcallee Hserves Hrange (halving p _ Hodd (shift_positive _ wanted_supported))).
    apply (@prepare_calls _ _ Kernel); try assumption; [| now split].
    cbn [Kernel T modulus]. rewrite Hfixed. now destruct nth_error as [[] |].
  Qed.

  (** It has a name so that [evaluate] leaves it alone. *)
  Definition at_return (last : ending) (Q : state -> Z -> Prop) : post := fun e k m => gives St e k last (Q m).

  (** A call of a function that is not static. *)
  Definition returns_from (name : string) (values : list binding) (top : Z) (m : state) (Q : state -> Z -> Prop) : Prop :=
    let fn := function_named name in
    block_runs St (entry fn values top) (fun _ => 0) (statements fn) m (at_return (last_statement fn) Q).

  Lemma returns_by name fn values top m Q : function_named name = fn ->
    block_runs St (entry fn values top) (fun _ => 0) (statements fn) m (at_return (last_statement fn) Q) -> returns_from name values top m Q.
  Proof. intros <- Hruns. exact Hruns. Qed.
End Making.

Theorem by_making promise name ps rooms parts : accepted name -> map snd (parameters (function_named name)) = ps ->
  (forall t n, arity (promise t n) = List.length ps /\ stack_bytes (promise t n) = (12288 + 16384)%N) ->
  (forall (File : in_file) (Tables : with_tables) (Making : making) n args m top,
     let f := promise wanted n in let ins := map (contents m) (inputs f args) in let tables := span tables_at tables_size in
     List.length args = List.length ps -> tables_loaded m -> size_limit St = pow2 (size_t_bits wanted) -> floor St = top - 12288 ->
     oracle St = piecewise (parts (kind wanted) args (public f args ins) tables_at top) -> all (Z.le 0) args -> requires f args ins ->
     all (fun b => disjoint (top - 12288) 12288 (start b) (room b)) (tables :: inputs f args ++ outputs f args) ->
     all (apart tables) (outputs f args) ->
     backed (inputs f args) (outputs f args) ps args (rooms n args) /\
     returns_from name (entering ps args (rooms n args)) top m (fun m' => ensures f args ins (map (contents m') (outputs f args)))) ->
  verified promise name.
Proof.
  intros Haccepted Hps Hshape Hreturns.
  apply (by_derivation _ _ (fun _ => rooms) (fun t _ args public tables top => piecewise (parts (kind t) args public tables top)) Haccepted);
    clear Haccepted; unfold returns_from, at_return in Hreturns; revert Hps Hreturns; generalize (function_named name); intros fn <- Hreturns.
  { intros t n. rewrite <- (map_length snd). apply Hshape. }
  intros t extra n Ht args m tables top ins setting ps Hlength Hargs%Forall_all Hrequires Htables%tables_given Hstack Houtputs%Forall_all _.
  pose (File := file_for t extra tables top (oracle setting) Ht). rewrite (proj1 (Hshape t n)) in Hlength.
  apply (Hreturns File (Build_with_tables File tables (fun _ => eq_refl)) (Build_making File t Ht eq_refl (ex_intro _ extra eq_refl)) n args m top
    Hlength Htables eq_refl eq_refl eq_refl Hargs Hrequires); [| exact Houtputs].
  apply Forall_all, (off_the_stack t (table_buffer field_unit tables)), Forall_cons; [exact (Forall_inv Hstack) | exact Hstack].
Qed.

(** The first two arguments are the field and the input. *)
Lemma both_backed f a n : 0 <= n ->
  (0 <= 1366 /\ within [span f 1366] f 1366) /\ 0 <= n /\ within [span a n; span f 1366] a n.
Proof.
  intros Hn. split; [apply (span_within _ f 1366); now left |]. split; [easy |].
  exists (span a n). rewrite limit_span, room_span by easy. now split; [left |].
Qed.

Ltac enter_maker :=
  pose proof limit_large as Hlimit;
  lazymatch goal with |- returns_from ?name _ _ _ _ =>
    let fn := eval vm_compute in (function_named name) in
    refine (returns_by name fn _ _ _ _ _ _); [vm_compute; reflexivity | evaluate]
  end.

(** [const size_t x = (size_t)a[i];] leaves that the memory and the oracle hold [v], then what follows. *)
Ltac read_byte v := statement; apply (known_byte_rule v); [side | evaluate ..].

(** Leaves the call of a static function, with its arguments evaluated. *)
Ltac start_call := call (fun H : calls _ _ _ _ _ _ => H).

(** From [made = field->bytes] to the end. *)
Ltac return_status Hmade Horacle HQ :=
  lazymatch type of Hmade with slice_has (made _ ?outcome) _ _ _ =>
    read_byte (made_bytes outcome); [split; [exact (made_member _ _ _ _ Hmade) | rewrite <- (Z.add_0_r (_ + 82)); now apply Horacle] |];
    size_inline; finish; unfold at_return; evaluate; apply HQ; [exact Hmade | apply status_returned]
  end.
