(** Extracts the Coq specification to OCaml, with Zarith's integers, for driver.ml to run. *)
From Coq Require Import Extraction ExtrOcamlBasic ExtrOcamlZBigInt.
From Rung.Spec Require Encoding X25519 Kummer Sha512 Edwards Ed25519.

(* Each addition on the Edwards curve takes two powers, and the library's are much faster. *)
Extract Constant Encoding.pow => "Power.modulo".

Definition run_x25519 := X25519.x25519.
Definition run_x25519_base scalar := X25519.x25519 scalar X25519.BASE.
Definition run_x25519_dh := X25519.x25519_dh.
Definition run_kummer_scalarmult := Kummer.scalarmult.
Definition run_kummer_public_key := Kummer.public_key.
Definition run_kummer_dh := Kummer.dh.
Definition run_sha512 := Sha512.sha512.
Definition run_ed25519_decode data :=
  option_map (fun q => app (Encoding.encode 32 (fst q)) (Encoding.encode 32 (snd q))) (Edwards.decode_point data).
Definition run_ed25519_domain := Ed25519.domain.
Definition run_ed25519_public_key := Ed25519.public_key.
Definition run_ed25519_sign := Ed25519.sign.
Definition run_ed25519_verify := Ed25519.verify.

Extraction "spec.ml" run_x25519 run_x25519_base run_x25519_dh
  run_kummer_scalarmult run_kummer_public_key run_kummer_dh run_sha512
  run_ed25519_decode run_ed25519_domain run_ed25519_public_key run_ed25519_sign run_ed25519_verify.
