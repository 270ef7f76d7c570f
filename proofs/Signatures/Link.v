(** From a derivation for a function that is not static to its theorem, above any callees that meet
    their contracts. *)
From Rung.Signatures Require Export File.

Definition fits (stack : N) (c : string * list parameter * option program) : Prop :=
  let '(name, ps, p) := c in
  let K := fst (known name) in
  meets c_abi K p /\ ps = snd (known name) /\ arity K = List.length ps /\ (forall args ins, public K args ins = []) /\
  (stack_bytes K + 4096 <=? stack)%N = true.

(** Callees with these names, for a function with so much stack. *)
Definition suitable (names : list string) (stack : N) (cs : callees) : Prop :=
  map (fun c => fst (fst c)) cs = names /\ Forall (fits stack) cs.

(** Proves [suitable] from hypotheses that the callees meet their contracts. *)
Ltac each_callee :=
  split; [reflexivity |]; repeat (apply Forall_cons; [split; [assumption | repeat split] |]); apply Forall_nil.

(** Procedures with these names. [more] has the code of each, and the place of its constants. *)
Fixpoint filled (names : list string) (more : list (code * Z)) : list (string * procedure) :=
  match names with
  | [] => []
  | name :: names => (name,
    Build_procedure (snd (known name)) (fst (hd ([], 0) more)) (snd (hd ([], 0) more))) :: filled names (tl more)
  end.

Definition external_of (names : list string) (more : list (code * Z)) (bits : N) : external :=
  {| procedures := filled names more; own_stack := 4096; answers := []; target_size_bits := Some bits |}.

Lemma filled_signatures names bits name : is_among names name = true ->
  forall more, signature_in (external_of names more bits) name = Some (snd (known name)).
Proof.
  unfold signature_in, is_among. cbn [external_of procedures]. induction names as [| x names IH]; [discriminate |].
  cbn [existsb filled lookup]. destruct (String.eqb_spec name x) as [-> |]; auto.
Qed.

Lemma laid_out_callees stack cs : Forall (fits stack) cs -> forall gap, exists more data,
  let ps := filled (map (fun c => fst (fst c)) cs) more in
  lay_out gap cs = Some (ps, data) /\ forall name p rest, lookup name ps = Some (p, rest) ->
  exists kernel before after,
    fits stack (name, signature p, Some kernel) /\ procedure_code p = text kernel /\
    data = before ++ constants kernel ++ after /\ gap + Z.of_nat (List.length before) = constants_gap p.
Proof.
  induction 1 as [| [[x ps] [kernel |]] cs Hfits _ IH]; intros gap; [now exists [], [] | | destruct (proj1 Hfits)].
  destruct (IH (gap + Z.of_nat (List.length (constants kernel)))) as (more & data & Hrest & Hlookup).
  exists ((text kernel, gap) :: more), (constants kernel ++ data). cbn [lay_out map filled fst snd hd tl lookup].
  rewrite Hrest, <- (proj1 (proj2 Hfits)). split; [reflexivity |]. intros name p rest.
  destruct (String.eqb_spec name x) as [-> | _].
  - intros [= <- _]. exists kernel, [], data. split; [exact Hfits | repeat split; apply Z.add_0_r].
  - intros (other & before & after & Hother & Hcode & -> & <-)%Hlookup.
    exists other, (constants kernel ++ before), after.
    rewrite <- app_assoc, app_length. split; [exact Hother | repeat split; [exact Hcode | clear; lia]].
Qed.

(** [found] is what [tables] gives. *)
Definition unit_of (ds : definitions) (found : list (string * meaning) * bytes) : unit_of_c := {|
  definitions_of := ds;
  table_place x := match lookup x (fst found) with Some (Array a _, _) => (offset a, count a) | _ => (0, 0) end;
  table_data := snd found
|}.

Ltac by_layout found :=
  split; [vm_compute; reflexivity |]; exists (fst found); split; [vm_compute; reflexivity |];
  repeat (apply Forall_cons; [now vm_compute |]); apply Forall_nil.

(** The front end takes the function. *)
Definition accepted (ds : definitions) (names : list string) (name : string) : Prop := forall more,
  forallb (fun bits => is_given (lower_function ds (Some (external_of names more bits)) name)) [32; 64]%N = true.

Ltac accept := intros ?; vm_cast_no_check (eq_refl true).

Lemma unchanged_calls c : map (relink (fun code => code)) c = c.
Proof. induction c as [| [] c IH]; cbn [map relink]; congruence. Qed.

Lemma width_range bits : bits = 32%N \/ bits = 64%N -> 2 ^ 32 <= pow2 bits <= 2 ^ 64.
Proof. now intros [-> | ->]. Qed.

(** A file, and the procedures that it calls. *)
Record c_file := {
  file_source : c_source;
  file_unit : unit_of_c;
  file_calls : list string;
  file_parsed : definitions_of file_unit = definitions_in file_source;
  file_laid_out : laid_out file_unit
}.

Section Link.
  Variables (F : c_file) (bits : N).
  Hypothesis Hbits : bits = 32%N \/ bits = 64%N.
  Notation U := (file_unit F).

  Definition context_at (more : list (code * Z)) (tables top : Z) (oracle : Z -> Z) : in_c :=
    Build_in_c (setting_at U (external_of (file_calls F) more bits) (fun name =>
      fst (known name)) bits tables top oracle)
      U tables (file_calls F) (width_range bits Hbits) eq_refl (fun _ => eq_refl) (fun _ => eq_refl)
      (fun name Hname => filled_signatures _ bits name Hname more).

  Lemma loaded_from m tables : contents m (table_buffer U tables) = table_data U ->
    has tables (length_of (table_data U)) (table_data U) m.
  Proof. unfold table_buffer. now rewrite contents_sized, nat_N_Z. Qed.

  Theorem by_derivation cs f name fn rooms oracle : suitable (file_calls F) (stack_bytes f) cs ->
    accepted (definitions_of U) (file_calls F) name -> function_in (definitions_of U) name = Some fn ->
    arity f = List.length (parameters fn) -> (4096 <= stack_bytes f)%N ->
    (forall more, derivable U (external_of (file_calls F) more bits) (fun name =>
      fst (known name)) bits f fn rooms oracle) ->
    meets c_abi f (translate_above cs bits (file_source F) name).
  Proof.
    intros [Hnames Hfits] Haccepted Hfn Harity Hstack Hderivable.
    destruct (laid_out_callees _ _ Hfits 0) as (more & data & Hlaid & Hlookup).
    rewrite Hnames in Hlaid, Hlookup. set (x := external_of (file_calls F) more bits).
    replace (translate_above _ _ _ _) with (option_map (joined (fun code =>
      code) data) (lower_function (definitions_of U) (Some x) name)).
    2: { unfold translate_above, translate_with. rewrite Hlaid, (file_parsed F). unfold definitions_in.
         destruct Parser.parse as [ds |]; [| reflexivity]. cbn [or_else]. change (Build_external _ _ _ _) with x.
         destruct lower_function; [| reflexivity]. unfold option_map, joined. now rewrite unchanged_calls. }
    unfold function_in in Hfn.
    destruct (lookup name _) as [[[| g] earlier] |] eqn:Hname; [discriminate | injection Hfn as -> | discriminate].
    refine (logic_sound U x _ bits (file_laid_out F) _ _ f name fn earlier _ _ _ _ _ Hname _ Harity _
      (Hderivable more)).
    - split; [reflexivity | clear - Hbits; lia].
    - now split.
    - intros y p rest (kernel & before & after & (Hmeets & _ & Hcount & Hsecret & Hroom%N.leb_le) & Hplace)%Hlookup.
      exists kernel, before, after. split; [now split | split;
        [exact Hcount | split; [clear - Hroom; cbn [x external_of own_stack]; lia | exact Hplace]]].
    - intros Hnone. pose proof (proj1 (forallb_forall _ _) (Haccepted more) bits ltac:(clear - Hbits;
        cbn [In]; lia)) as Hgiven.
      cbv beta in Hgiven. fold x in Hgiven. rewrite Hnone in Hgiven. discriminate Hgiven.
    - clear - Hstack. cbn [x external_of own_stack]. lia.
  Qed.
End Link.
