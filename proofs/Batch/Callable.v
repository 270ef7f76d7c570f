(** The contract of [rung_x25519_batch] is not vacuous. It accepts separate buffers, an output on either
    input, a NULL status, and NULL for every buffer of an empty batch, all within 32-bit addresses. *)
From Coq Require Import FMapPositive Lia.
From Rung.Machine Require Import C.Batch Arm.Calling.
From Rung.Kernels Require Witness.

Definition examples : list (list Z) :=
  [[0x1001; 0x1802; 0x2003; 0x2804; 59]; [0x1001; 0x1802; 0x1001; 0x2804; 59]; [0x1001; 0; 0x2003; 0x1001; 59];
   [0; 0; 0; 0; 0]].

Definition entry (args : list Z) (p : program) : state := {|
  registers := fold_right (fun r => PositiveMap.add (fst r) (snd r)) (PositiveMap.empty Z)
    ((stack_pointer c_abi, 0x8008) :: (constants_pointer c_abi, 0x9000) ::
     combine (argument_registers c_abi) (args ++ [0]));
  memory := memory (write {| registers := PositiveMap.empty Z; memory := PositiveMap.empty Z |} 0x9000 (constants p))
|}.

Ltac each := repeat apply Forall_cons; try apply Forall_nil.
Ltac by_numbers := repeat apply conj; (left + right + idtac); vm_compute; reflexivity || discriminate.

Theorem entry_callable bits extra p : bits = 32%N \/ bits = 64%N -> extra = 0%N \/ extra = stack_gap ->
  Forall (fun b => 0 <= b < 256) (constants p) -> Z.of_nat (List.length (constants p)) <= 2 ^ 31 ->
  let f := with_more_stack extra (rung_x25519_batch bits) in
  Forall (fun args => callable c_abi f p (entry args p) /\ lies_below 32 f p (entry args p)) examples.
Proof.
  intros Hbits Hextra Hbytes Hshort f. subst f.
  assert (Hdata : forall args,
    data c_abi p (entry args p) = {| start := 0x9000; size := N.of_nat (List.length (constants p)) |}).
  { intros args. unfold data, word, get, entry. cbn [registers fold_right fst snd].
    now rewrite PositiveMap.gso, PositiveMap.gss. }
  assert (Hloaded : forall args, contents (entry args p) (data c_abi p (entry args p)) = constants p).
  { intros args. rewrite Hdata. unfold contents. cbn [start size]. rewrite Nnat.Nat2N.id.
    etransitivity; [| apply Witness.read_back, Hbytes]. now apply Witness.read_depends_on_bytes. }
  destruct Hextra as [-> | ->]; each;
    (split; [split; [| reflexivity | | apply Hloaded | | |
       split; [| split]; each; destruct Hbits as [-> | ->]; first [by_numbers | right; by_numbers]]
     | unfold lies_below]);
    apply Forall_forall; unfold readable; rewrite ?Hdata; each;
    first [ discriminate | unfold limit; cbn [start size]; change (pow2 32) with (2 ^ 32); lia
          | unfold limit; cbn [start size]; change (pow2 _) with (2 ^ 64); lia | by_numbers ].
Qed.
