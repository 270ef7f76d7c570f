(** The C text of the portable64 kernel computes SHA-512's compression function. *)
From Rung.Algorithms Require Import Sha512Compress.
From Rung.Routes Require Import WordsSound.
From Rung.Hints Require Import Sha512Stops.
From Rung.Machine Require Import C.Load.
From Rung.Objects Require Sha512Portable64.

Definition hints : placement.
Proof.
  hints_from (find_placement c_abi sha512_kernel (translate Sha512Portable64.source "rung_sha512_portable64") 0
    sha512_route [[]] (c_stops Sha512Portable64.source "rung_sha512_portable64")).
Defined.

Theorem verified : meets c_abi sha512_kernel (translate Sha512Portable64.source "rung_sha512_portable64").
Proof.
  apply (route_meets c_abi _ _ _ _ _ _ sha512_route by_words [] hints by_words_sound).
  - reflexivity.
  - intros [|] ins Hno_flags _; [now left | discriminate].
  - exact sha512_achieves.
  - run_checker.
Qed.
