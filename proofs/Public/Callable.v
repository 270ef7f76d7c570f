(** The theorems about C are not vacuous: each contract accepts some state, for any program
    whose constants are bytes, as those of the front end are. *)
From Coq Require Import FMapPositive Lia.
From Rung.Machine Require Import C.Statements C.Public Arm.Calling.
From Rung.Kernels Require Witness.

Notation are_bytes := (Forall (fun b => 0 <= b < 256)).

Lemma encode_bytes n : forall x, are_bytes (encode n x).
Proof. induction n as [| n IH]; intros x; constructor; [now apply Z.mod_pos_bound | apply IH]. Qed.

Lemma tables_are_bytes ds : forall ns data, tables ds = Some (ns, data) -> are_bytes data.
Proof.
  induction ds as [| [x [w n initial | f]] ds IH]; intros ns data; cbn [tables]; [now intros [= _ <-] | | apply IH].
  destruct (tables ds) as [[others earlier] |]; [| easy]. unfold initial_bytes. destruct andb; [| easy].
  intros [= _ <-]. apply Forall_app. split; [eauto |]. apply Forall_flat_map, Forall_forall. auto using encode_bytes.
Qed.

Theorem translated_constants x source name p : translate_with x source name = Some p -> are_bytes (constants p).
Proof.
  unfold translate_with, lower_function. generalize Parser.deepest. intros fuel.
  destruct Parser.parse as [ds |]; [| discriminate].
  destruct (lookup name ds) as [[[| f] earlier] |]; try discriminate.
  destruct (tables earlier) as [[ns data] |] eqn:Htables; [| discriminate].
  repeat match goal with |- match ?step with _ => _ end = _ -> _ => destruct step; try discriminate end.
  intros [= <-]. exact (tables_are_bytes _ _ _ Htables).
Qed.

Definition contracts : list contract :=
  [x25519_kernel; kummer_kernel; rung_wipe; rung_x25519;
   rung_kummer_scalarmult; rung_kummer_scalarmult_base; rung_kummer_public_key; rung_kummer_dh].

(** Those of the functions above an Arm kernel. *)
Definition arm_contracts : list contract := map (with_more_stack stack_gap) (skipn 3 contracts).

Definition entry (p : program) : state := {|
  registers := fold_right (fun r => PositiveMap.add (fst r) (snd r)) (PositiveMap.empty Z)
    ((stack_pointer c_abi, 0x8008) :: (constants_pointer c_abi, 0x9000) ::
     combine (argument_registers c_abi) [0x1001; 0x1102; 0x1203; 0; 0; 0]);
  memory := memory (write {| registers := PositiveMap.empty Z; memory := PositiveMap.empty Z |} 0x9000 (constants p))
|}.

Theorem entry_callable p : are_bytes (constants p) -> Z.of_nat (List.length (constants p)) <= 2 ^ 32 ->
  Forall (fun f => callable c_abi f p (entry p)) (contracts ++ arm_contracts).
Proof.
  intros Hbytes Hshort.
  assert (Hloaded : contents (entry p) (data c_abi p (entry p)) = constants p).
  { unfold contents. cbn [data size]. rewrite Nnat.Nat2N.id.
    etransitivity; [| apply Witness.read_back, Hbytes]. now apply Witness.read_depends_on_bytes. }
  assert (Hdata : data c_abi p (entry p) = {| start := 0x9000; size := N.of_nat (List.length (constants p)) |})
    by reflexivity.
  repeat apply Forall_cons; try apply Forall_nil;
    (split; [| reflexivity | | exact Hloaded | | | exact I || now left]);
    apply Forall_forall; unfold readable; rewrite ?Hdata; repeat apply Forall_cons; try apply Forall_nil;
    first [ discriminate | unfold limit; cbn [start size]; change (pow2 _) with (2 ^ 64); lia
          | repeat split; (left + right + idtac); vm_compute; reflexivity || discriminate ].
Qed.

Theorem entry_fits_32_bits p : Z.of_nat (List.length (constants p)) <= 2 ^ 31 ->
  Forall (fun f => lies_below 32 f p (entry p)) arm_contracts.
Proof.
  intros Hshort.
  assert (Hdata : data c_abi p (entry p) = {| start := 0x9000; size := N.of_nat (List.length (constants p)) |})
    by reflexivity.
  repeat apply Forall_cons; try apply Forall_nil; unfold lies_below;
    apply Forall_forall; unfold readable; rewrite Hdata; repeat apply Forall_cons; try apply Forall_nil;
    first [ unfold limit; cbn [start size]; change (pow2 32) with (2 ^ 32); lia | vm_compute; reflexivity ].
Qed.
