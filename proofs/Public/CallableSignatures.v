(** The contracts of Signing.v and Streams.v are not vacuous: each accepts some state, with either width of
    [size_t], for any program whose constants are bytes. Sequences.v shows that their promises compose. *)
From Coq Require Import FMapPositive Lia.
From Rung.Machine Require Import C.Streams.
From Rung.Kernels Require Witness.
From Rung.Public Require Callable.

Notation are_bytes := Callable.are_bytes.

Theorem constants_above cs bits source name p : translate_above cs bits source name = Some p ->
  (forall c kernel, In c cs -> snd c = Some kernel -> are_bytes (constants kernel)) -> are_bytes (constants p).
Proof.
  unfold translate_above. generalize 0 at 1. intros gap.
  destruct (lay_out gap cs) as [[ps data] |] eqn:Hlaid; [| discriminate].
  destruct translate_with as [own |] eqn:Hown; [intros [= <-] Hcs | discriminate].
  apply Forall_app. split; [exact (Callable.translated_constants _ _ _ _ Hown) | clear Hown]. revert gap ps data Hlaid.
  induction cs as [| [[x signature] [kernel |]] cs IH]; cbn [lay_out]; intros gap ps data;
    [now intros [= _ <-] | | discriminate].
  destruct lay_out as [[others rest] |] eqn:Hrest; [intros [= _ <-] | discriminate]. apply Forall_app.
  split; [exact (Hcs _ _ (or_introl eq_refl) eq_refl) | exact (IH (fun c k Hc => Hcs c k (or_intror Hc)) _ _ _ Hrest)].
Qed.

(** With the places of the arguments that are lengths. *)
Definition contracts : list ((N -> contract) * list nat) :=
  [(rung_x25519_base, []); (rung_sha512, [2]); (rung_sha512_init, []); (rung_sha512_update, [2]);
    (rung_sha512_final, []);
   (rung_ed25519_expand, []); (rung_ed25519_sign, [2]); (rung_ed25519ctx_sign, [2; 4]); (rung_ed25519ph_sign, [3]);
   (rung_ed25519_verify, [2]); (rung_ed25519ctx_verify, [2; 4]); (rung_ed25519ph_verify, [3]);
   (rung_ed25519_verify_zip215, [2]); (rung_ed25519ctx_verify_zip215, [2; 4]); (rung_ed25519ph_verify_zip215, [3]);
   (rung_ed25519_verifier_init, []); (rung_ed25519_verifier_update, [2]);
   (rung_ed25519_verifier_final, []); (rung_ed25519_verifier_final_zip215, []);
   (rung_ed25519_signer_init, []); (rung_ed25519_signer_update, [2]);
   (rung_ed25519_signer_rewind, []); (rung_ed25519_signer_final, [])]%nat.

Definition entry (lengths : list nat) (p : program) : state := {|
  registers := fold_right (fun r => PositiveMap.add (fst r) (snd r)) (PositiveMap.empty Z)
    ((stack_pointer c_abi, 0x8008) :: (constants_pointer c_abi, 0x9000) :: combine (argument_registers c_abi)
       (map (fun i => if existsb (Nat.eqb i) lengths then 59 else 0x1001 + 0x400 * Z.of_nat i) (seq 0 6)));
  memory := memory (write {| registers := PositiveMap.empty Z; memory := PositiveMap.empty Z |} 0x9000 (constants p))
|}.

Ltac each := repeat apply Forall_cons; try apply Forall_nil.
Ltac by_numbers := repeat apply conj; (left + right + idtac); vm_compute; reflexivity || discriminate.

Theorem entry_callable bits p : bits = 32%N \/ bits = 64%N -> are_bytes (constants p) ->
  Z.of_nat (List.length (constants p)) <= 2 ^ 31 ->
  Forall (fun c => callable c_abi (fst c bits) p (entry (snd c) p)) contracts.
Proof.
  intros Hbits Hbytes Hshort.
  assert (Hdata : forall lengths, data c_abi p (entry lengths p) =
    {| start := 0x9000; size := N.of_nat (List.length (constants p)) |})
    by reflexivity.
  assert (Hloaded : forall lengths, contents (entry lengths p) (data c_abi p (entry lengths p)) = constants p).
  { intros lengths. rewrite Hdata. unfold contents. cbn [start size]. rewrite Nnat.Nat2N.id.
    etransitivity; [| apply Witness.read_back, Hbytes]. now apply Witness.read_depends_on_bytes. }
  each; cbn [fst snd]; (split;
    [| reflexivity | | apply Hloaded | | | split; each; destruct Hbits as [-> | ->]; by_numbers]);
    apply Forall_forall; unfold readable; rewrite ?Hdata; each;
    first [ discriminate | unfold limit; cbn [start size]; change (pow2 _) with (2 ^ 64); lia | by_numbers ].
Qed.
