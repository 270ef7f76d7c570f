(** [rung_x25519_base] meets its contract, above any kernels that meet their own. *)
From Rung.Math Require FixedBase.
From Rung.Signatures Require Import Base Entry.

Definition x25519_c : definitions := definitions_in LibX25519.source.
Definition x25519_tables := Eval vm_compute in or_else ([], []) (tables x25519_c).

Lemma x25519_laid_out : laid_out (unit_of x25519_c x25519_tables).
Proof. by_layout x25519_tables. Qed.

Lemma x25519_parsed : x25519_c = definitions_in LibX25519.source.
Proof. unfold x25519_c. reflexivity. Qed.

#[global] Opaque x25519_c.

Definition x25519_file : c_file := Build_c_file LibX25519.source (unit_of x25519_c x25519_tables)
  ["rung_ed25519_base_kernel"; "rung_ed25519_encode_kernel"]%string x25519_parsed x25519_laid_out.

Lemma x25519_provides {C : in_c} : the_unit = file_unit x25519_file -> linked_names = file_calls x25519_file ->
  with_base /\ provides x25519_c (file_calls x25519_file).
Proof. intros Hunit Hnames. split; by_computing Hunit Hnames. Qed.

Theorem x25519_base base encode : meets c_abi ed25519_base_kernel base -> meets c_abi ed25519_encode_kernel encode ->
  meets_above (base_callees base encode) rung_x25519_base LibX25519.source "rung_x25519_base".
Proof.
  intros Hbase Hencode. assert (Hcallees : suitable (file_calls x25519_file) 12288 (base_callees base encode))
    by each_callee.
  public_function x25519_file Hcallees. clear. intros C Hunit [Base Hfile]%(x25519_provides Hunit). clear Hunit.
  arguments [| out [| p [|]]]. intros _. pose proof (has_here m p 32) as Hsecret. scratch_array.
  call clamp_calls. advance. intros Hclamped. call multiply_calls. advance.
  rewrite decode_clamped. intros point Hpoint Hout. conclude.
  split; [reflexivity |]. rewrite Hout, <- (FixedBase.fixed_base_is_x25519 _ _ Hpoint).
  unfold encoded. cbn [Z.eqb]. reflexivity.
Qed.
