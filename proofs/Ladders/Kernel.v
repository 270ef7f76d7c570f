(** From [check_kernel] to the contract [scalar_multiplication]: all that a file of
    proofs/Kernels needs. *)
From Rung.Machine Require Export Contracts.
From Rung.Ladders Require Export Sound.

Definition clamped (d : design) (scalar : bytes) : Z :=
  pow2 (fst (scalar_bits d)) * bits (fst (scalar_bits d)) (snd (scalar_bits d)) (decode scalar) + scalar_bias d.

(** The design, on points of [size] bytes, is [function]. *)
Definition design_computes (d : design) (size : N) (function : bytes -> bytes -> bytes) : Prop :=
  point_bytes d = size /\
  forall scalar point, Forall (fun byte => 0 <= byte < 256) point ->
    In (bit (clamped d scalar) 0) (last_bits d) /\
    function scalar point =
    concat (map (encode (N.to_nat (element_bytes d)))
      (Ladder.result (algorithm d) (map (fun '(o, n) => bits o n (decode point)) (parameter_bits d))
        (clamped d scalar))).

Lemma first_of_none {A B} (g : A -> option B) l a : first_of g l = None -> In a l -> g a = None.
Proof. induction l as [| x l IH]; [easy |]. cbn. destruct (g x) eqn:Hx; [easy |]. intros Hl [<- | Hin]; auto. Qed.

Section Kernel.
  Variables (abi : convention) (size : N) (flag_count : nat) (valid : list Z -> Prop) (function : list Z -> bytes ->
    bytes -> bytes).
  Variables (cases : list (list Z)) (d : list Z -> design) (h : hints).
  Notation f := (scalar_multiplication size flag_count valid function).

  Hypothesis Hregisters : (3 + flag_count <=? length (argument_registers abi))%nat = true.
  Hypothesis Hcases : forall flags, length flags = flag_count -> valid flags ->
    In flags cases /\ design_computes (d flags) size (function flags).

  Theorem loop_properties p wipes :
    (forall flags, In flags cases -> exists first round last words,
       runs_ladder abi f p wipes flags (d flags) (the_loop h) (the_invariant h) first round last words) ->
    correct abi f p /\ memory_safe abi f p /\ constant_time abi f p /\ (wipes = true -> wiped abi f p).
  Proof.
    intros Hcheck. apply checked_properties. intros s Hs.
    assert (Hlength : length (arguments abi f s) = (3 + flag_count)%nat).
    { unfold arguments. rewrite map_length. now apply firstn_length_le, Nat.leb_le. }
    pose proof (precondition _ _ _ _ Hs) as Hvalid.
    destruct (arguments abi f s) as [| out [| scalar [| point flags]]]; try easy.
    destruct (Hcases flags ltac:(cbn in Hlength; lia) Hvalid) as (Hin & Hsize & Hcomputes).
    destruct (Hcheck _ Hin) as (first & round & last & words & Hladder).
    set (sh := kernel_shape flags (d flags) (the_loop h)).
    assert (Hfits : fits f sh (out :: scalar :: point :: flags)) by (split; cbn; now rewrite ?Hsize).
    exists sh, (whole_trace (d flags) first round last), words. split; [assumption |]. split.
    { destruct Hladder as (A & Hloop & _). unfold check_loop in Hloop. destruct negb; [easy |].
      destruct entry_anchor eqn:Hentry; [| easy]. exact (entry_anchor_frame _ _ _ _ _ Hentry). }
    intros s1 Hs1 Hargs.
    destruct (Hcomputes (read s1 scalar 32) (read s1 point (N.to_nat size)) (read_bytes _ _ _)) as [Hlast Hfunction].
    assert (Hbases : forall i, (i < 3)%nat -> bases abi f p sh s1 (argument_region i) = nth i [out; scalar; point] 0).
    { intros i Hi. unfold bases. rewrite buffer_of_argument, Hargs. now destruct i as [| [| [| i]]]; [.. | lia]. }
    assert (Hn : multiplier abi f p flags (d flags) (the_loop h) s1 = clamped (d flags) (read s1 scalar 32)).
    { change scalar with (nth 1 [out; scalar; point] 0). now rewrite <- Hbases by lia. }
    assert (Hparameters : parameters abi f p flags (d flags) (the_loop h) s1 =
      map (fun '(o, n) => bits o n (decode (read s1 point (N.to_nat size)))) (parameter_bits (d flags))).
    { unfold parameters, parameter_views. rewrite map_map. apply map_ext. intros [o n].
      change point with (nth 2 [out; scalar; point] 0). rewrite <- Hbases by lia. now rewrite <- Hsize at 3. }
    destruct (ladder_returns _ _ _ _ _ _ _ _ _ _ _ _ s1 Hladder Hs1)
      as (s' & final & Hcall & Hsafe & Hfinal & Hexit & Houtput);
      [now rewrite Hargs | now rewrite Hn |].
    exists s', final, []. do 4 (split; [assumption |]).
    fold sh in Houtput. unfold out_region in Houtput. rewrite Hn, Hparameters, <- Hfunction, Hsize, (Hbases 0%nat) in
      Houtput by lia.
    unfold input_bytes. rewrite Hargs. exact (f_equal (fun x => [x]) Houtput).
  Qed.

  Theorem ladder_properties p wipes : check_kernel abi f (Some p) wipes cases d h = None ->
    correct abi f p /\ memory_safe abi f p /\ constant_time abi f p /\ (wipes = true -> wiped abi f p).
  Proof.
    intros Hcheck. apply loop_properties. intros flags Hin. apply check_ladder_sound, (first_of_none _ _ _ Hcheck Hin).
  Qed.

  Theorem ladder_implements p : check_kernel abi f p true cases d h = None -> implements abi f p.
  Proof. destruct p as [p |]; [| easy]. intros Hall%ladder_properties. cbn. intuition. Qed.
End Kernel.
