(** The functions of lib/sha512.c meet their contracts, above any kernel that meets its own. *)
From Rung.Signatures Require Import Hash Entry.

Definition sha512_c : definitions := definitions_in LibSha512.source.
Definition sha512_tables := Eval vm_compute in or_else ([], []) (tables sha512_c).

Lemma sha512_laid_out : laid_out (unit_of sha512_c sha512_tables).
Proof. by_layout sha512_tables. Qed.

Lemma sha512_parsed : sha512_c = definitions_in LibSha512.source.
Proof. unfold sha512_c. reflexivity. Qed.

#[global] Opaque sha512_c.

Definition sha512_file : c_file :=
  Build_c_file LibSha512.source (unit_of sha512_c sha512_tables) ["rung_sha512_kernel";
    "rung_wipe"]%string sha512_parsed sha512_laid_out.

Lemma sha512_provides {C : in_c} : the_unit = file_unit sha512_file -> linked_names = file_calls sha512_file ->
  with_hash /\ provides sha512_c (file_calls sha512_file).
Proof. intros Hunit Hnames. split; [split |]; by_computing Hunit Hnames. Qed.

Section AnyKernel.
  Variables (kernel wipe : option program).
  Hypothesis Hkernel : meets c_abi sha512_kernel kernel.
  Hypothesis Hwipe : meets c_abi C.Public.rung_wipe wipe.
  Notation verified promise name := (meets_above (sha512_callees kernel wipe) promise LibSha512.source name).

  Lemma sha512_suitable : suitable (file_calls sha512_file) 12288 (sha512_callees kernel wipe).
  Proof. each_callee. Qed.

  Ltac start :=
    let Hunit := fresh in
    public_function sha512_file sha512_suitable; intros ? Hunit [? ?]%(sha512_provides Hunit);
      clear Hunit Hkernel Hwipe.

  Theorem sha512 : verified rung_sha512 "rung_sha512".
  Proof.
    start. arguments [| out [| p [| n [|]]]]. intros _. pose proof (has_here m p n) as Hmessage. scratch_array.
    call message_calls. advance. intros Hdigest. call copy_calls. advance. intros Hout.
    conclude. split; [reflexivity | exact Hout].
  Qed.

  Theorem sha512_init : verified rung_sha512_init "rung_sha512_init".
  Proof.
    start. arguments [| hasher [|]]. intros _. call start_calls. intros m1 _ Hhash. conclude.
    rewrite Z.add_0_r in Hhash.
    split; [reflexivity | exact (hash_left Hhash continues_begun)].
  Qed.

  Theorem sha512_update : verified rung_sha512_update "rung_sha512_update".
  Proof.
    start. arguments [| hasher [| p [| k [|]]]].
    intros [(v & n & Hhash & Hpublic & Hpast)%(hash_announced (hasher + 0)) _]; [| lia].
    pose proof (has_here m p k) as Hdata. call update_calls. intros m1 _ Hnext. conclude.
    rewrite Z.add_0_r in Hpast, Hnext.
    split; [reflexivity |]. intros message Hmessage%Hpast.
    apply (hash_left Hnext), (continues_feed _ _ Hmessage), length_of_slice. lia.
  Qed.

  Theorem sha512_final : verified rung_sha512_final "rung_sha512_final".
  Proof.
    start. arguments [| hasher [| out [|]]].
    intros [(v & n & Hhash & Hpublic & Hpast)%(hash_announced (hasher + 0)) _]; [| lia].
    call digest_calls. advance. intros Hdigest. call wipe_calls. advance. intros Hzero.
    conclude. rewrite Z.add_0_r in Hpast.
    split; [reflexivity | split; [exact Hzero |]]. intros message Hmessage%Hpast Hshort.
    now rewrite <- (continues_digest Hmessage Hshort).
  Qed.
End AnyKernel.
