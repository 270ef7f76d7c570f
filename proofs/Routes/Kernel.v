(** From a route and its check to the contract [on_buffers]: all that a file of proofs/Kernels needs. *)
From Rung.Machine Require Export EdwardsContracts.
From Rung.Machine Require Import C.Convention.
From Rung.Routes Require Export Check.

(** A variable that is a weighted sum of fields of a buffer: each a weight, a first bit and a width. *)
Definition fields : Type := list (Z * N * N).

Definition fields_value (fs : fields) (data : bytes) : Z :=
  fold_right (fun '(w, o, n) sum => w * bits o n (decode data) + sum) 0 fs.

Definition fields_holder (k : region) (fs : fields) : holder := {|
  limbs := map (fun '(w, o, n) => {| weight := w; limb_view := unsigned_view (Region k) o n; limb_range :=
    unsigned_range n |}) fs;
  addend_of := 0
|}.

Definition bit_field (o n : N) : fields := [(1, o, n)].

(** What a kernel means to do. Back ends that use one algorithm share it. *)
Record itinerary := {
  leg_name : Type;
  same_leg : forall a b : leg_name, {a = b} + {a <> b};
  leg_of : leg_name -> leg;
  route : list Z -> list leg_name;  (* for each value of the flags, from [entry] to [exit] *)
  in_variables : list (label * (nat * fields));  (* with the number of the input *)
  out_variables : list (label * fields)
}.

Definition entry : label := At "entry" 0.
Definition exit : label := At "exit" 0.

Definition is_bytes (n : N) (data : bytes) : Prop := length data = N.to_nat n /\ Forall (fun byte =>
  0 <= byte < 256) data.

(** The route computes what the contract asks. This is proved with no code in sight. *)
Definition achieves (it : itinerary) (n : N) (sizes : list N) (flags : list Z) (valid : list bytes -> Prop)
    (gives : list bytes -> bytes -> Prop) : Prop :=
  forall ins v, Forall2 is_bytes sizes ins -> valid ins ->
    (forall x i fs, labelled x (in_variables it) = Some (i, fs) -> v x = fields_value fs (nth i ins [])) ->
    leads (map (leg_of it) (route it flags)) v (fun v' => forall out, is_bytes n out ->
      (forall x fs, labelled x (out_variables it) = Some fs -> v' x = fields_value fs out) -> gives ins out).

(** Untrusted. The holders at [entry] and [exit] are replaced by those of the itinerary. *)
Record placement := { stack_use : N * N; (* bytes, and bits of alignment *) stops_for :
  list (list Z * list (label * stop)) }.

Lemma labelled_map {A B} (f : A -> B) x entries :
  labelled x (map (fun entry => (fst entry, f (snd entry))) entries) = option_map f (labelled x entries).
Proof. induction entries as [| [y a] rest IH]; [easy |]. cbn [map labelled fst snd]. now destruct same_label. Qed.

Section Kernel.
  Variables (abi : convention) (stack n : N) (sizes : list N) (flag_count : nat).
  Variables (valid : list Z -> list bytes -> Prop) (gives : list Z -> list bytes -> bytes -> Prop).
  Variables (it : itinerary) (equal : judge) (layouts : list limb_positions).
  Notation f := (on_buffers stack n sizes flag_count valid gives).

  Definition shape_for (frame : N * N) (flags : list Z) : shape :=
    {| output_sizes := [n]; input_sizes := sizes; Regions.flags := flags; frame_bytes := fst frame; frame_alignment :=
      snd frame |}.

  Definition entry_holders : list (label * holder) :=
    map (fun entry => (fst entry, (fun '(i, fs) => fields_holder (argument_region (S i)) fs) (snd entry)))
      (in_variables it).
  Definition exit_holders : list (label * holder) :=
    map (fun entry => (fst entry, fields_holder (argument_region 0) (snd entry))) (out_variables it).

  Definition with_ends (stops : list (label * stop)) : list (label * stop) :=
    (entry, {| stop_pc := Some 0%N; holders := entry_holders;
               in_use := in_use (stop_named stops entry); background := background (stop_named stops entry) |}) ::
    (exit, {| stop_pc := None; holders := exit_holders; in_use := []; background := [] |}) :: stops.

  Definition check_call (p : program) (wipes : bool) (sh : shape) (stops : list (label * stop)) :
    verdict (list Word.word) :=
    let legs := route it (Regions.flags sh) in
    accept A := entry_anchor abi f p sh in
    accept _ := check_furnished A (stop_named (with_ends stops) entry) (snapshot A) in
    accept final := check_route (layout_of abi p sh) (text p) A equal layouts (with_ends stops) _ (same_leg it)
      (leg_of it) entry legs in
    if same_label (terminus _ (leg_of it) legs) exit then check_exit abi f p wipes sh final
    else Rejected (at_instruction 0 "the route does not end at the exit" []).

  Definition check_kernel (p : option program) (wipes : bool) (h : placement) : option error :=
    match p with
    | Some p => objection (all_accepted (fun '(flags, stops) =>
      check_call p wipes (shape_for (stack_use h) flags) stops) (stops_for h))
    | None => Some (at_instruction 0 "the decoder refuses the code" [])
    end.

  Section Call.
    Variables (p : program) (sh : shape) (s : state).
    Hypothesis Hfits : fits f sh (arguments abi f s).
    Notation L := (layout_of abi p sh).
    Notation base := (bases abi f p sh s).

    Lemma fields_held s' k fs :
      holds_value L base s' (fields_holder k fs) (fields_value fs (contents s' (buffer_of abi f p sh s k))).
    Proof.
      unfold holds_value, limb_ranges, measure, quantity_of, fields_holder. cbn [limbs addend_of terms bias].
      induction fs as [| [[w o] m] fs [Hwithin Hvalue]]; [now repeat constructor |].
      cbn [map fold_right fields_value fst snd limb_view weight].
      split; [constructor; [apply (look_range L base s' (unsigned_view (Region k) o m)) | assumption] |].
      rewrite Hvalue. unfold look, raw_bits. cbn [unsigned_view is_signed place content].
      now rewrite (region_size _ _ _ _ _ Hfits).
    Qed.

    Lemma input_contents i : contents s (buffer_of abi f p sh s (argument_region (S i))) = nth i (input_bytes abi f s)
      [].
    Proof. rewrite buffer_of_argument. symmetry. exact (map_nth (contents s) _ no_buffer i). Qed.
  End Call.

  Lemma contents_bytes s b : is_bytes (size b) (contents s b).
  Proof. split; [apply read_length | apply read_bytes]. Qed.

  Lemma sized_buffers : forall args, (length sizes <= length args)%nat ->
    let buffers := map (fun input => {| start := fst input; size := snd input |}) (combine args sizes) in
    map size buffers = sizes /\ map start buffers ++ skipn (length sizes) args = args.
  Proof.
    induction sizes as [| m rest IH]; intros [| a args] Hlength; try easy.
    destruct (IH args) as [Hsizes Hstarts]; [cbn in Hlength; lia |]. cbn. now rewrite Hsizes, Hstarts.
  Qed.

  Variable h : placement.
  Hypothesis Hequal : sound_judge equal.
  Hypothesis Hregisters : (1 + length sizes + flag_count <=? length (argument_registers abi))%nat = true.
  Hypothesis Hflags : forall flags ins, length flags = flag_count -> valid flags ins ->
    In flags (map fst (stops_for h)).
  Hypothesis Hachieves : forall flags, achieves it n sizes flags (valid flags) (gives flags).

  Theorem route_properties p wipes : check_kernel (Some p) wipes h = None ->
    correct abi f p /\ memory_safe abi f p /\ constant_time abi f p /\ (wipes = true -> wiped abi f p).
  Proof.
    cbn [check_kernel]. destruct all_accepted eqn:Hall; [intros _ | easy]. apply checked_properties. intros s Hs.
    assert (Hlength : length (arguments abi f s) = (1 + length sizes + flag_count)%nat).
    { unfold arguments. rewrite map_length. now apply firstn_length_le, Nat.leb_le. }
    pose proof (precondition _ _ _ _ Hs) as Hvalid.
    destruct (arguments abi f s) as [| out args]; [easy |]. cbn [length] in Hlength.
    set (flags := skipn (length sizes) args).
    apply (Hflags flags) in Hvalid; [| unfold flags; rewrite skipn_length; lia].
    apply in_map_iff in Hvalid as ([? stops] & Hflags' & Hin). cbn [fst] in Hflags'. rewrite Hflags' in Hin.
    destruct (all_accepted_in _ _ _ _ Hall Hin) as [words Hcall]. set (sh := shape_for (stack_use h) flags) in *.
    unfold check_call in Hcall.
    destruct entry_anchor as [A |] eqn:Hentry; [| easy]. destruct check_furnished eqn:Hfurnished; [| easy].
    destruct check_route as [final |] eqn:Hroute; [| easy]. apply check_route_sound in Hroute as [t Hfollows];
      [| assumption].
    destruct (same_label_spec (terminus _ (leg_of it) (route it (Regions.flags sh))) exit) as [Hend |]; [| easy].
    rewrite Hend in Hfollows.
    destruct (sized_buffers args ltac:(lia)) as [Hsizes Hstarts].
    assert (Hfits : fits f sh (out :: args)) by (split;
      [reflexivity | exact Hsizes | exact (f_equal (cons out) Hstarts)]).
    pose proof (entry_anchor_frame _ _ _ _ _ Hentry) as Hframe.
    exists sh, t, words. do 2 (split; [assumption |]). intros s1 Hs1 Hargs. rewrite <- Hargs in Hfits.
    pose proof (entry_anchor_sound _ _ _ _ _ Hs1 Hfits _ Hentry) as HA.
    pose (v x := match labelled x (in_variables it) with Some (i, fs) =>
      fields_value fs (nth i (input_bytes abi f s1) []) | None => 0 end).
    edestruct (Hfollows (bases abi f p sh s1) s1 (saved_values abi f p sh s1) s1 v)
      as (s' & v' & Hreturns & Hsafe & [_ Hout] & HQ & Hfinal);
      [exact (callable_placed _ _ _ _ _ Hs1 Hfits Hframe) | exact HA | split | apply
        (Hachieves flags (input_bytes abi f s1)) |].
    - destruct HA as [e He]. destruct (He e (agree_refl _ _)) as (_ & Hsnapshot & <- & _).
      eapply check_furnished_sound; eauto.
    - intros x holder Hx. change (labelled x entry_holders = Some holder) in Hx. unfold entry_holders in Hx.
      rewrite (labelled_map (fun '(i, fs) => fields_holder (argument_region (S i)) fs)) in Hx.
      unfold v. destruct labelled as [[i fs] |]; [| easy]. injection Hx as <-. rewrite <- (input_contents p sh).
      now apply fields_held.
    - unfold input_bytes. rewrite Hargs. cbn [inputs on_buffers tl]. rewrite <- Hsizes at 1.
      induction (map _ (combine args sizes)) as [| b bs IH] in |- *; constructor; auto using contents_bytes.
    - pose proof (precondition _ _ _ _ Hs1) as Hvalid. now rewrite Hargs in Hvalid.
    - intros x i fs Hx. unfold v. now rewrite Hx.
    - exists s', final, []. do 4 (split; [assumption |]). rewrite Hargs.
      apply HQ; [apply (contents_bytes s' {| size := n |}) |].
      intros x fs Hx. destruct (Hout x (fields_holder (argument_region 0) fs)) as [_ <-].
      { change (labelled x exit_holders = Some (fields_holder (argument_region 0) fs)). unfold exit_holders.
        now rewrite (labelled_map (fields_holder (argument_region 0))), Hx. }
      rewrite (proj2 (fields_held p sh s1 Hfits s' _ fs)), buffer_of_argument, Hargs. reflexivity.
  Qed.

  Theorem route_implements p : check_kernel p true h = None -> implements abi f p.
  Proof. destruct p as [p |]; [| easy]. intros Hall%route_properties. cbn. intuition. Qed.

  (** For C, of which wiping cannot be promised. *)
  Theorem route_meets p : check_kernel p false h = None -> meets abi f p.
  Proof. destruct p as [p |]; [| easy]. intros Hall%route_properties. cbn [meets]. tauto. Qed.
End Kernel.
