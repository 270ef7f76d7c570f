(** An x86-64 kernel of Ed25519, called from C, meets its contract under C's convention. *)
From Rung.Machine Require Import X86.Load EdwardsContracts.
From Rung.Public Require Import FromC.

Corollary buffers_from_c stack n sizes flag_count valid gives kernel :
  let f := on_buffers stack n sizes flag_count valid gives in
  implements sysv f kernel -> meets c_abi f (option_map (called_from_c sysv) kernel).
Proof. apply any_from_c. split; [intros args ins outs x y Hgives; exact Hgives | reflexivity]. Qed.
