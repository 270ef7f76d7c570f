(** What is left to prove of a function whose contract is a [c_function], and a tactic that starts on it. *)
From Rung.Signatures Require Export Link.

Fixpoint all {A} (P : A -> Prop) (l : list A) : Prop := match l with [] => True | a :: l => P a /\ all P l end.

Lemma all_in {A} (P : A -> Prop) l : (forall a, In a l -> P a) -> all P l.
Proof. induction l as [| a l IH]; cbn [all In]; auto. Qed.

Fixpoint rooms_of (roles : list role) (args : list Z) : list Z :=
  match roles with [] => [] | r :: roles => extent_of r (tl args) :: rooms_of roles (tl args) end.

Definition slices (m : state) : list (Z * Z) -> list bytes := map (fun r => slice m (fst r) (snd r)).

Lemma contents_of_ranges m rs : map (contents m) (map buffer_of rs) = slices m rs.
Proof. rewrite map_map. apply map_ext. intros r. apply contents_slice. Qed.

Lemma ranges_signs chosen roles : forall args r, Forall (Z.le 0) args -> In r (ranges chosen roles args) ->
  0 <= fst r /\ 0 <= snd r.
Proof.
  induction roles as [| role roles IH]; intros args r [| a later Ha Hlater]; try easy. cbn [ranges].
  intros [Hr | Hr]%in_app_or; [| eauto]. destruct chosen; [destruct Hr as [<- | []] | easy].
  split; [exact Ha |]. destruct role, Hlater; cbn; lia.
Qed.

Lemma ranges_read_or_written roles : forall args r, In r (ranges is_buffer roles args) ->
  In r (ranges is_read roles args) \/ In r (ranges is_written roles args).
Proof.
  induction roles as [| role roles IH]; intros [| a args] r; try easy. cbn [ranges]. rewrite !in_app_iff.
  intros [Hr | Hr%IH]; [destruct role |]; tauto.
Qed.

(** * Parameters and roles *)

Definition plays (p : parameter) (r : role) : bool :=
  match p, r with
  | ByValue Size, Length | ByAddress true 8 None, (Message | Input _) | ByAddress false 8 None, (Output _ | State _) =>
    true
  | ByAddress true 8 (Some k), Input n | ByAddress false 8 (Some k), Output n => Z.of_N n =? k
  | _, _ => false
  end.

Lemma plays_backed ins outs p r a later : plays p r = true -> 0 <= extent_of r later ->
  (is_read r = true -> within (ins ++ outs) a (extent_of r later)) ->
    (is_written r = true -> within outs a (extent_of r later)) ->
  backed ins outs [p] [a] [extent_of r later].
Proof.
  intros Hplays Hsize Hread Hwritten. split; [| exact Logic.I]. cbn [hd].
  destruct p as [[] | const [| w] declared |]; try easy; [now destruct const |].
  do 4 (destruct w as [w | w |]; try now destruct const).
  destruct const, declared, r; try discriminate; try apply Z.eqb_eq in Hplays as <-; auto.
Qed.

Lemma roles_backed ins outs ps : forall roles args, List.length ps = List.length roles ->
  List.length args = List.length roles ->
  forallb (fun pair => plays (fst pair) (snd pair)) (combine ps roles) = true -> Forall (Z.le 0) args ->
  incl (map buffer_of (ranges is_read roles args)) ins -> incl (map buffer_of (ranges is_written roles args)) outs ->
  backed ins outs ps args (rooms_of roles args).
Proof.
  induction ps as [| p ps IH]; intros [| r roles] [| a args]; try easy.
  cbn [List.length combine forallb ranges fst snd]. rewrite !map_app.
  intros [= Hps] [= Hargs] [Hp Hrest]%andb_prop Hsigns [Hread Hins]%incl_app_inv [Hwritten Houts]%incl_app_inv.
  assert (Hsize : 0 <= extent_of r args) by (apply (ranges_signs (fun _ => true) [r] _ (a, _) Hsigns); now left).
  assert (Hwithin : forall bs, In (buffer_of (a, extent_of r args)) bs -> within bs a (extent_of r args)).
  { intros bs Hin. eexists. split; [exact Hin | unfold limit; cbn [buffer_of start size fst snd]; lia]. }
  split; [| apply IH; eauto using Forall_inv_tail].
  apply (plays_backed ins outs p r a args Hp Hsize); intros Hrole; rewrite Hrole in *; apply Hwithin;
    [apply in_or_app; left; apply Hread | apply Hwritten]; now left.
Qed.

(** * The bytes that are revealed *)

Definition can_reveal (first : role) (offset : Z) : bool :=
  match first with Input n | State n => (0 <=? offset) && (offset <? Z.of_N n) | _ => false end.

Fixpoint revealed_byte (first : Z) (offsets : list Z) (shown : list bytes) (a : Z) : Z :=
  match offsets with
  | [] => 0
  | offset :: offsets => if a =? first + offset then hd 0 (hd [] shown) else revealed_byte first offsets (tl shown) a
  end.

Lemma revealed_right roles args m offsets offset : List.length args = List.length roles ->
  forallb (can_reveal (hd Length roles)) offsets = true -> In offset offsets ->
  revealed_byte (hd 0 args) offsets (map (fun i =>
    member i 1 (hd [] (slices m (ranges is_read roles args)))) offsets) (hd 0 args + offset) =
  byte_at m (hd 0 args + offset).
Proof.
  intros Hlength. induction offsets as [| i offsets IH]; [easy |].
  cbn [forallb revealed_byte map hd tl In]. intros [Hi Hrest]%andb_prop Hin.
  destruct (Z.eqb_spec (hd 0 args + offset) (hd 0 args + i)) as [-> | Hother];
    [| destruct Hin as [-> |]; [easy | auto]].
  clear - Hi Hlength. destruct roles as [| [] roles], args; try discriminate; cbn [hd can_reveal] in Hi;
    cbn [ranges is_read app slices map hd fst snd extent_of]; now rewrite member_slice, slice_byte by lia.
Qed.

(** * The theorem *)

Section Entry.
  Context {C : in_c}.

  (** It has a name so that [evaluate] leaves it alone. *)
  Definition returning (last : ending) (Q : state -> Z -> Prop) : post :=
    fun e k m => gives St e k last (fun result => Q m (signed 32 result)).

  Definition runs_public (fn : function) (roles : list role) (revealed : list Z) (promise :
    list bytes -> list bytes -> Z -> Prop) :=
    forall args, List.length args = List.length roles -> forall top m, loaded m ->
    floor St = top - 4096 /\ disjoint tables_at tables_size (top - 4096) 4096 /\
    all (fun r => disjoint (top - 4096) 4096 (fst r) (snd r) /\ (0 <= snd r <= 2 ^ 64 - 4096 /\ snd r < size_limit St))
      (ranges is_buffer roles args) /\
    all (fun r => disjoint tables_at tables_size (fst r) (snd r)) (ranges is_written roles args) /\
    all (fun r => disjoint (hd 0 args) (extent_of (hd Length roles) (tl args)) (fst r) (snd r))
      (ranges (kept_from (hd Length roles)) (tl roles) (tl args)) ->
    all (fun offset => oracle St (hd 0 args + offset) = byte_at m (hd 0 args + offset)) revealed ->
    block_runs St (entry fn (entering (map snd (parameters fn)) args (rooms_of roles args)) top) (fun _ =>
      0) (statements fn) m
      (returning (last_statement fn) (fun m' =>
        promise (slices m (ranges is_read roles args)) (slices m' (ranges is_written roles args)))).
End Entry.

Lemma block_weakened St e k body m (R Q : post) : block_runs St e k body m R ->
  (forall e k m, R e k m -> Q e k m) -> block_runs St e k body m Q.
Proof. intros Hruns. revert Q. induction Hruns; intros Q' HQ; [apply empty_rule | eapply next_rule]; eauto. Qed.

Definition well_cast (fn : function) (roles : list role) (revealed : list Z) : bool :=
  (List.length (parameters fn) =? List.length roles)%nat && forallb (can_reveal (hd Length roles)) revealed &&
  forallb (fun pair => plays (fst pair) (snd pair)) (combine (map snd (parameters fn)) roles).

Theorem by_running F cs name fn roles revealed promise : suitable (file_calls F) 12288 cs ->
  accepted (definitions_of (file_unit F)) (file_calls F) name ->
  function_in (definitions_of (file_unit F)) name = Some fn ->
  well_cast fn roles revealed = true ->
  (forall C : in_c, the_unit = file_unit F -> linked_names = file_calls F -> runs_public fn roles revealed promise) ->
  meets_above cs (c_function roles revealed promise) (file_source F) name.
Proof.
  intros Hcs Haccepted Hfn [[Harity%Nat.eqb_eq Hrevealed]%andb_prop Hplays]%andb_prop Hruns bits Hbits.
  apply (by_derivation F bits Hbits cs _ name fn (rooms_of roles) (fun args shown _ _ =>
    revealed_byte (hd 0 args) revealed shown));
    [exact Hcs | exact Haccepted | exact Hfn | now symmetry | discriminate | clear Hcs Haccepted Hfn].
  intros more args m tables top. cbn [c_function arity inputs outputs requires ensures public own_stack external_of].
  rewrite contents_of_ranges.
  intros Hlength Hsigns [Hspace Hapart] Hloaded%loaded_from [Htables Hstack]%Forall_cons_iff Houtputs Htop.
  split; [apply roles_backed; rewrite ?map_length; auto using incl_refl |].
  rewrite <- map_app, Forall_map in Hstack. rewrite Forall_map in Houtputs.
  rewrite Forall_forall in Hspace, Hapart, Hstack, Houtputs.
  pose proof (width_range bits Hbits) as Hwidth. eapply block_weakened.
  - refine (Hruns (context_at F bits Hbits more tables top _) eq_refl eq_refl args Hlength top m Hloaded _ _);
      clear Hruns;
      [| apply all_in; intros offset; now apply revealed_right].
    unfold tables_size, length_of, disjoint, Implements.apart, limit in *.
    cbn [St context_at setting_at size_limit tables_at the_unit table_buffer buffer_of start size fst snd] in *.
    split; [reflexivity | split; [lia | split; [| split]]]; apply all_in; intros r Hr.
    + specialize (Hstack r (in_or_app _ _ _ (ranges_read_or_written _ _ _ Hr))).
      specialize (Hspace r Hr). apply (ranges_signs _ _ _ _ Hsigns) in Hr. lia.
    + specialize (Houtputs r Hr). apply (ranges_signs _ _ _ _ Hsigns) in Hr. lia.
    + specialize (Hapart r Hr). apply ranges_signs in Hr; [lia | destruct Hsigns; [constructor | assumption]].
  - intros e k m'. now rewrite contents_of_ranges.
Qed.

(** * Tactics *)

Declare Reduction roles :=
  cbv beta iota zeta delta [all ranges rooms_of entering slices extent_of kept_from is_buffer is_read is_written
  hd tl nth app map fst snd parameters Z.of_N].

Ltac split_facts H :=
  lazymatch type of H with
  | True => clear H
  | _ <= _ <= _ /\ _ => idtac
  | _ /\ _ => let First := fresh "Hfact" in destruct H as [First H]; split_facts First; split_facts H
  | _ => idtac
  end.

(** Proves [provides] or [is_table], given which the file is. Only the VM can parse it in good time. *)
Ltac by_computing Hunit Hnames :=
  lazymatch goal with |- is_table _ _ _ _ => unfold is_table, tables_size | _ => apply conj end;
  rewrite ?Hunit, ?Hnames; vm_compute; reflexivity.

(** Turns [meets_above] into [runs_public]. [F] is the file, and [Hcs] says that the callees are suitable. *)
Ltac public_function F Hcs :=
  lazymatch goal with |- meets_above ?cs _ _ ?name =>
    lazymatch eval vm_compute in (function_in (definitions_of (file_unit F)) name) with Some ?fn =>
      refine (by_running F cs name fn _ _ _ Hcs _ _ _ _);
        [accept | vm_cast_no_check (eq_refl (Some fn)) | reflexivity |]
    end
  end.

(** Turns [runs_public] into the body of the function, from the memory [m]. The pattern names the arguments.
    It leaves what the oracle says to be introduced. *)
Ltac unpack m top destruct_args :=
  let args := fresh in let Hlength := fresh in let Hloaded := fresh "Hloaded" in let Hfacts :=
    fresh "Hfacts" in let Hlimit := fresh "Hlimit" in
  pose proof limit_range as Hlimit; intros args Hlength; destruct_args args; try discriminate Hlength; clear Hlength;
  lazymatch goal with |- ?G => let G' := eval roles in G in change G' end;
  intros top m Hloaded Hfacts; split_facts Hfacts; evaluate.

Tactic Notation "arguments" simple_intropattern(names) :=
  let m := fresh "m" in let top := fresh "stack" in unpack m top ltac:(fun args => destruct args as names).

(** The end of a public function. *)
Ltac conclude := finish; unfold returning; evaluate.
