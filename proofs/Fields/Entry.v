(** From a derivation for a public function of lib/field.c to its theorem, for every format and kernel. *)
From Rung.Algorithms Require Import Formula.
From Rung.Source Require Export Sound.
From Rung.Fields Require Export Kernel.

Definition supported (t : target) : Prop :=
  serves (layout t) (kind t) /\ 0 <= backend t < 256 /\ (size_t_bits t = 32%N \/ size_t_bits t = 64%N).

(** What is proved of each function. [extra] is the stack that a call on Arm needs beyond the kernel's. *)
Definition verified (promise : target -> Z -> contract) (name : string) : Prop :=
  forall t extra parameter kernel, supported t -> meets c_abi (with_more_stack extra (field_kernel (layout t))) kernel ->
  meets c_abi (with_more_stack extra (promise t parameter))
    (linked (translate_with (Some (dispatcher t)) LibField.source name) kernel).

Arguments verified _ _%string.

(** * The file *)

(** To type a [match] on the file, Coq would start to parse it without the VM. *)
Definition or_else {A} (default : A) (x : option A) : A := match x with Some a => a | None => default end.
Definition is_given {A} (x : option A) : bool := if x then true else false.

Definition field_tables := Eval vm_compute in or_else ([], []) (tables field_file).

Definition field_unit : unit_of_c := {|
  definitions_of := field_file;
  table_place x := match lookup x (fst field_tables) with Some (Array a _, _) => (offset a, count a) | _ => (0, 0) end;
  table_data := snd field_tables
|}.

Lemma field_laid_out : laid_out field_unit.
Proof.
  split; [now vm_compute |]. exists (fst field_tables). split; [now vm_compute |].
  repeat (apply Forall_cons; [now vm_compute |]). apply Forall_nil.
Qed.

Definition function_named (name : string) : function := or_else (Build_function true [] [] Void) (function_in field_file name).

(** The front end takes the function. *)
Definition accepted_in (ds : definitions) (name : string) : Prop := forall format kind backend,
  forallb (fun bits => is_given (lower_function ds (Some (dispatcher (Build_target format kind backend bits))) name)) [32; 64]%N = true.
Notation accepted := (accepted_in field_file).

Lemma accepted_function ds name t : size_t_bits t = 32%N \/ size_t_bits t = 64%N -> accepted_in ds name ->
  lower_function ds (Some (dispatcher t)) name <> None /\
  exists earlier, lookup name ds = Some (Function (or_else (Build_function true [] [] Void) (function_in ds name)), earlier).
Proof.
  destruct t as [format k b bits]. cbn [size_t_bits]. intros Hbits Haccepted. specialize (Haccepted format k b).
  pose proof (proj1 (forallb_forall _ _) Haccepted bits ltac:(clear Haccepted; cbn [In]; lia)) as Hgiven. clear Haccepted. cbv beta in Hgiven.
  split; [intros Hnone; rewrite Hnone in Hgiven; discriminate Hgiven |]. revert Hgiven. unfold function_in, lower_function.
  destruct (lookup name ds) as [[[| f] earlier] |]; [discriminate | intros _; now exists earlier | discriminate].
Qed.

Ltac accept := intros ? ? ?; vm_compute; reflexivity.

Definition setting_for (t : target) (extra : N) : Z -> Z -> (Z -> Z) -> setting :=
  setting_at field_unit (dispatcher t) (fun _ => with_more_stack extra (field_kernel (layout t))) (size_t_bits t).

Lemma linked_joined p kernel : linked p (Some kernel) = option_map (joined (fun _ => text kernel) (constants kernel)) p.
Proof. now destruct p. Qed.

Theorem by_derivation promise name rooms oracle : accepted name ->
  (forall t parameter, arity (promise t parameter) = List.length (parameters (function_named name)) /\
     stack_bytes (promise t parameter) = (12288 + 16384)%N) ->
  (forall t extra parameter, supported t ->
     derivable field_unit (dispatcher t) (fun _ => with_more_stack extra (field_kernel (layout t))) (size_t_bits t)
       (promise t parameter) (function_named name) (rooms t parameter) (oracle t parameter)) ->
  verified promise name.
Proof.
  intros Haccepted Hshape Hderivable t extra parameter kernel Ht Hkernel. rewrite translated.
  specialize (Hderivable t extra parameter Ht). destruct (Hshape t parameter) as [Harity Hstack], Ht as (_ & _ & Hbits).
  destruct (accepted_function field_file name t Hbits Haccepted) as [Hlowered [earlier Hname]].
  destruct kernel as [kernel |]; [rewrite linked_joined | destruct Hkernel].
  refine (logic_sound field_unit (dispatcher t) _ (size_t_bits t) field_laid_out _ _ (with_more_stack extra (promise t parameter))
    name (function_named name) earlier _ _ (fun _ => text kernel) (constants kernel) _ Hname Hlowered Harity _ Hderivable);
    clear - Hbits Hstack Hkernel; cbn [with_more_stack stack_bytes]; rewrite ?Hstack.
  - split; [reflexivity | lia].
  - now split.
  - intros y p rest. cbn [dispatcher procedures lookup]. destruct String.eqb; [intros [= <- _] | discriminate].
    exists kernel, [], []. split; [split; [exact Hkernel | reflexivity] |]. rewrite app_nil_r.
    repeat split. cbn [with_more_stack field_kernel stack_bytes own_stack dispatcher]. lia.
  - cbn [own_stack dispatcher]. lia.
Qed.

(** * The classes of File.v and Kernel.v *)

Lemma wide_enough t : supported t -> 2 ^ 32 <= pow2 (size_t_bits t).
Proof. now intros (_ & _ & [-> | ->]). Qed.

Definition file_for t extra tables_at top oracle (Ht : supported t) : in_file :=
  Build_in_file (setting_for t extra tables_at top oracle) eq_refl (wide_enough t Ht).

Lemma halving m bits : m mod 2 = 1 -> 0 <= bits -> congruent m (((m + 1) / 2) ^ bits * 2 ^ bits) 1.
Proof.
  intros Hodd Hbits. rewrite <- Z.pow_mul_l. transitivity (1 ^ bits); [| now rewrite Z.pow_1_l].
  apply pow_respects; [exists 1; lia | easy].
Qed.

Lemma shift_positive t : supported t -> 0 <= montgomery_bits (layout t).
Proof. intros [[Hformat _] _]. apply Hformat. Qed.

Definition kernel_for t extra tables_at top oracle (Ht : supported t) m address (Hodd : m mod 2 = 1)
    (Hm : 3 <= m < 2 ^ modulus_bits (layout t)) : @with_kernel (file_for t extra tables_at top oracle Ht) :=
  Build_with_kernel (file_for t extra tables_at top oracle Ht) t m address _ extra eq_refl eq_refl (proj1 Ht) Hm
    (halving m _ Hodd (shift_positive t Ht)).

Lemma suits_odd format block : suits format block -> modulus_of block mod 2 = 1.
Proof.
  intros (_ & Hinverse & _). revert Hinverse. generalize (modulus_of block), (decode (skipn 72 block)). intros m k Hinverse.
  destruct (Z.Even_or_Odd m) as [[h ->] | [h ->]]; [rewrite <- Z.mul_assoc in Hinverse |]; lia.
Qed.

(** * Functions that use a field *)

Definition room (b : buffer) : Z := Z.of_N (size b).

(** The pointers come first: the field, the output, the other inputs. *)
Definition rooms_of (f : contract) (args : list Z) : list Z :=
  map room (firstn 1 (inputs f args) ++ outputs f args ++ tl (inputs f args)).

Lemma span_within bs p n : In (span p n) bs -> 0 <= room (span p n) /\ within bs p (room (span p n)).
Proof. intros Hin. split; [apply N2Z.is_nonneg |]. now exists (span p n). Qed.

(** A derivation for all calls that meet the precondition of [f]. *)
Definition runs_function {File : in_file} (fn : function) (f : contract) (args : list Z) (m : state) : Prop :=
  let ins := map (contents m) (inputs f args) in
  forall top, List.length args = arity f -> Forall (Z.le 0) args -> floor St = top - 12288 -> requires f args ins ->
  Forall (fun b => disjoint (top - 12288) 12288 (start b) (room b)) (inputs f args ++ outputs f args) ->
  backed (inputs f args) (outputs f args) (map snd (parameters fn)) args (rooms_of f args) /\
  block_runs St (entry fn (entering (map snd (parameters fn)) args (rooms_of f args)) top) (fun _ => 0) (statements fn) m
    (fun e k m' => gives St e k (last_statement fn) (ensures f args ins (map (contents m') (outputs f args)))).

Definition runs_public {File : in_file} (name : string) := runs_function (function_named name).
Arguments runs_public _ _%string.

Lemma off_the_stack t b bs top : Forall (fun b => limit b <= top - own_stack (dispatcher t) \/ top <= start b) (b :: bs) ->
  Forall (fun b => disjoint (top - 12288) 12288 (start b) (room b)) bs.
Proof. intros Hbs%Forall_inv_tail. revert Hbs. apply Forall_impl. unfold disjoint, limit, room. cbn [own_stack dispatcher]. lia. Qed.

Definition field_oracle (args : list Z) (public : list bytes) (_ _ a : Z) : Z :=
  nth (Z.to_nat (a - nth 0 args 0)) (hd [] public) 0.

Theorem by_use promise name : accepted name ->
  (forall t m, exists n outputs inputs requires ensures,
     promise t m = user t m (S n) outputs inputs requires ensures /\ S n = List.length (parameters (function_named name))) ->
  (forall (File : in_file) (Kernel : with_kernel) args m, members_public -> ready m -> pow2 (size_t_bits T) = size_limit St ->
     runs_public name (promise T modulus) (field :: args) m) ->
  verified promise name.
Proof.
  intros Haccepted Huser Hruns. apply (by_derivation _ _ (fun t p => rooms_of (promise t p)) (fun _ _ => field_oracle)); [exact Haccepted | clear Haccepted ..].
  { intros t p. now destruct (Huser t p) as (? & ? & ? & ? & ? & -> & <-). }
  intros t extra p Ht args m tables_at top ins St ps Hlength Hargs Hrequires _ Hstack%off_the_stack _ _.
  assert (Hfield : is_field t p (slice m (nth 0 args 0) 1366) /\ public (promise t p) args ins = [slice m (nth 0 args 0) 1366]).
  { subst ins. clear - Huser Hrequires. destruct (Huser t p) as (? & ? & ? & ? & ? & Hpromise & _). rewrite Hpromise in *.
    rewrite <- contents_slice. split; [apply Hrequires | reflexivity]. }
  destruct Hfield as [Hfield Hpublic]. pose proof Hfield as (Hsuits & Hmodulus & _). pose proof (suits_odd _ _ Hsuits) as Hodd.
  destruct Hsuits as [Hrange _]. rewrite Hmodulus in Hodd, Hrange. subst St. rewrite Hpublic.
  destruct args as [| address args].
  { destruct (Huser t p) as (? & ? & ? & ? & ? & Hpromise & _). now rewrite Hpromise in Hlength. }
  set (oracle := field_oracle _ _ _ _).
  pose (Kernel := kernel_for t extra tables_at top oracle Ht p address Hodd Hrange).
  apply (Hruns _ Kernel args m); try assumption; try reflexivity.
  intros offset Hoffset. rewrite <- (@ready_member _ Kernel offset m Hfield Hoffset).
  change (nth (Z.to_nat (address + offset - address)) (slice m address 1366) 0 = byte_at m (address + offset)).
  rewrite Z.add_simpl_l. apply slice_nth. lia.
Qed.

Lemma apart_spans p n q k : apart (span p n) (span q k) = disjoint p (room (span p n)) q (room (span q k)).
Proof. reflexivity. Qed.

Lemma room_span p n : 0 <= n -> room (span p n) = n.
Proof. apply Z2N.id. Qed.

Lemma contents_span m p n : contents m (span p n) = slice m p n.
Proof. apply contents_slice. Qed.

Lemma limit_span p n : limit (span p n) = p + room (span p n).
Proof. reflexivity. Qed.

Fixpoint all {A} (P : A -> Prop) (l : list A) : Prop := match l with [] => True | a :: l => P a /\ all P l end.

Lemma Forall_all {A} (P : A -> Prop) l : Forall P l <-> all P l.
Proof. induction l as [| a l IH]; [easy |]. now rewrite Forall_cons_iff, IH. Qed.

(** Starts the proof of [verified promise name] for a function that uses a field. *)
Ltac uses_a_field := apply by_use; [accept | intros ? ?; do 5 eexists; split; [| vm_compute]; reflexivity | intros File Kernel args m Hpublic Hready Hbits].

Declare Reduction contract :=
  cbv beta iota zeta delta [rung_field_bytes rung_field_mul rung_field_add rung_field_sub on_elements rung_field_reduce rung_field_pow
    rung_field_invert rung_vec_size rung_vec_load rung_vec_store rung_vec_mul rung_vec_add rung_vec_sub on_vecs rung_vec_sqr user
    arity inputs outputs requires ensures addressable field_of field_size elements vec in_place_or_apart vec_bytes group_bytes group_count
    rooms_of nth map app firstn tl hd parameters snd backed entering all].

Ltac unfold_in H := let P := type of H in let Q := eval contract in P in change Q in H.

Lemma by_function {File : in_file} name fn f args m : function_named name = fn -> runs_function fn f args m -> runs_public name f args m.
Proof. intros <- Hruns. exact Hruns. Qed.

Ltac as_ranges H :=
  unfold_in H; rewrite ?apart_spans, ?limit_span, ?contents_span in H; cbn [start span] in H.

Ltac each_room :=
  repeat match goal with
  | H : context [room (span ?p ?n)] |- _ => rewrite (room_span p n) in * by (repeat first [lia | apply Z.mul_nonneg_nonneg])
  end.

(** Hypotheses that only [apart] looks at. *)
Ltac split_up H := lazymatch type of H with _ /\ _ => let First := fresh in destruct H as [First H]; split_up H | _ => clear H end.

(** Turns [runs_public] into the body of the function. The pattern names the arguments after the field. [Hargs] and [Hspace]
    bound them, [Hfield] keeps the output off the field, and the function's own precondition is left to be introduced. *)
Ltac unpack Hargs Hspace Hfield destruct_args :=
  lazymatch goal with Hbits : pow2 (size_t_bits T) = _ |- runs_public ?name _ (_ :: ?args) _ =>
    let top := fresh "top" in let Hlength := fresh in let Hfloor := fresh "Hfloor" in let Hrequires := fresh in let Hstack := fresh in
    let Hlimit := fresh "Hlimit" in let Hformat := fresh "Hformat" in
    let fn := eval vm_compute in (function_named name) in
    refine (by_function name fn _ _ _ _ _); [vm_compute; reflexivity |]; intros top Hlength;
    destruct_args args; try discriminate Hlength; clear Hlength; intros Hargs%Forall_all Hfloor Hrequires Hstack%Forall_all;
    pose proof limit_large as Hlimit; pose proof sizes as Hformat;
    unfold_in Hrequires; destruct Hrequires as (Hspace%Forall_all & Hfield%Forall_all & _ & Hrequires); rewrite Hbits in Hspace;
    unfold_in Hargs; as_ranges Hspace; as_ranges Hfield; as_ranges Hrequires; as_ranges Hstack;
    lazymatch goal with |- ?P => let Q := eval contract in P in change Q end; split;
    [ repeat (split; [first [exact I | apply span_within; cbn [In]; auto 6] |]); exact I
    | each_room; split_up Hstack; try destruct Hfield as [Hfield _]; evaluate; revert Hrequires ]
  end.

Tactic Notation "arguments" simple_intropattern(names) :=
  let Hargs := fresh "Hargs" in let Hspace := fresh "Hspace" in let Hfield := fresh "Hfield" in
  unpack Hargs Hspace Hfield ltac:(fun args => destruct args as names).

Section Shared.
  Context {File : in_file} {Kernel : with_kernel}.

  Lemma has_bytes : Z.b2z (bytes_each <? 1) = 0.
  Proof. pose proof sizes. destruct (Z.ltb_spec bytes_each 1); [lia | easy]. Qed.

  (** An array beside the field leaves some of the range of [size_t]. *)
  Lemma short_of_limit p n : disjoint field 1366 p n -> 0 <= field /\ 0 <= p /\ field + 1366 < size_limit St /\ p + n < size_limit St ->
    n + 1366 < size_limit St.
  Proof. unfold disjoint. lia. Qed.

  Lemma numbers_items p size n x m : 0 <= size ->
    numbers p size n x m <-> forall i, 0 <= i < n -> big_endian (item size (slice m p (size * n)) i) = x i.
  Proof. intros Hsize. split; intros Hx i Hi; specialize (Hx i Hi); cbv beta in *; now rewrite slice_item in * by nia. Qed.

  Lemma numbers_given m p size n : 0 <= size -> numbers p size n (fun i => big_endian (item size (slice m p (size * n)) i)) m.
  Proof. intros Hsize. now apply numbers_items. Qed.

  (** What is left of an input when the first [done] bytes of the output are written. *)
  Lemma in_place_rest out a total done n : in_place out a total -> 0 <= done /\ 0 <= n /\ done + n <= total ->
    disjoint (a + done) n out done /\ in_place (out + done) (a + done) n.
  Proof. unfold in_place, disjoint. lia. Qed.
End Shared.

(** [bytes = field->bytes; failed = bytes < 1; if (failed == 0) {] *)
Ltac field_is_made := read_member; size_inline; rewrite has_bytes; branch; [intros _ | easy].

(** A loop by [batches_rule]. Leaves the body, then what follows. *)
Ltac batches P out size total batch scratch :=
  statement; apply (batches_rule P out size total batch scratch); [side | evaluate; lia | all_apart | evaluate ..].

(** The end of a public function. *)
Ltac conclude := finish; evaluate; rewrite ?contents_span.
