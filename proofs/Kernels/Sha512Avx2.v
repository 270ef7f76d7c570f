(** The assembled AVX2 kernel computes SHA-512's compression function. *)
From Rung.Algorithms Require Import Sha512Compress.
From Rung.Routes Require Import WordsSound.
From Rung.Hints Require Import Sha512Stops.
From Rung.Machine Require Import X86.Load.
From Rung.Objects Require Sha512Avx2.

Definition hints : placement.
Proof.
  hints_from (find_placement sysv sha512_kernel (load Sha512Avx2.object) 5 sha512_route [[]]
    (jasmin_stops (from_assembly Sha512Avx2.landmarks))).
Defined.

Theorem verified : implements sysv sha512_kernel (load Sha512Avx2.object).
Proof.
  apply (route_implements sysv _ _ _ _ _ _ sha512_route by_words [] hints by_words_sound).
  - reflexivity.
  - intros [|] ins Hno_flags _; [now left | discriminate].
  - exact sha512_achieves.
  - run_checker.
Qed.
