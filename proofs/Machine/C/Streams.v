(** Trusted. What the functions of lib/rung.h that take a message in pieces promise.

    Each is memory-safe and constant-time whatever its struct holds, and reveals of it only the low
    bytes of counts, and which calls have been made. Each establishes what the next one needs, so the
    meaning of a struct's bytes cancels out: Signatures/Sequences.v has the theorems without it. *)
From Rung.Spec Require Sha512 Edwards Ed25519.
From Rung.Machine Require Export C.Signing.

(** * Hashing *)

(** One more byte, for a state and the bytes of a block that is not yet whole. *)
Definition absorb (progress : bytes * bytes) (byte : Z) : bytes * bytes :=
  let block := snd progress ++ [byte] in
  if length_of block =? 128 then (Sha512.compress (fst progress) block, []) else (fst progress, block).

Definition has_hashed (message hash : bytes) : Prop :=
  (member 0 64 hash, member 64 (length_of message mod 128) hash) =
    fold_left absorb message (Sha512.to_bytes Sha512.H0, []) /\
  member 192 8 hash = encode 8 (length_of message).

Definition rung_sha512_init := c_function [State 200] [] (fun _ outs status => status = OK /\ has_hashed [] outs#0).

Definition rung_sha512_update := c_function [State 200; Message; Length] [192] (fun ins outs status =>
  status = OK /\ forall message, has_hashed message ins#0 -> has_hashed (message ++ ins#1) outs#0).

Definition rung_sha512_final := c_function [State 200; Output 64] [192] (fun ins outs status =>
  status = OK /\ outs#0 = zeroed 200 /\
  forall message, has_hashed message ins#0 -> length_of message < 2 ^ 64 -> outs#1 = Sha512.sha512 message).

(** * Verifying *)

Definition within_count (message : bytes) : Prop := length_of message < 2 ^ 64 - 64.

Definition is_verifier (signature key message verifier : bytes) : Prop :=
  has_hashed (firstn 32 signature ++ key ++ message) (member 0 200 verifier) /\
  member 200 64 verifier = signature /\ member 264 32 verifier = key /\ member 296 1 verifier = [1].

Definition rung_ed25519_verifier_init := c_function [State 297; Input 64; Input 32] [] (fun ins outs status =>
  status = OK /\ is_verifier ins#1 ins#2 [] outs#0).

Definition rung_ed25519_verifier_update := c_function [State 297; Message; Length] [192] (fun ins outs status =>
  status = OK /\ forall signature key message,
  is_verifier signature key message ins#0 -> is_verifier signature key (message ++ ins#1) outs#0).

Definition verifier_final (strict : bool) := c_function [Input 297] [192; 296] (fun ins _ status =>
  (ins#0 = zeroed 297 -> status = ERR_STREAM) /\
  forall signature key message, is_verifier signature key message ins#0 -> within_count message ->
  status = verdict strict (Some Ed25519.PURE) key message signature).

Definition rung_ed25519_verifier_final := verifier_final true.
Definition rung_ed25519_verifier_final_zip215 := verifier_final false.

(** * Signing *)

(** With the message of each pass so far. *)
Inductive stage := Wiped | FirstPass (seed first : bytes) | SecondPass (seed first second : bytes).

Definition nonce_of (seed message : bytes) : bytes := Sha512.sha512 (prefix_of seed ++ message).
Definition commitment_of (nonce : bytes) : bytes :=
  Edwards.encode_point (Edwards.multiply (decode nonce mod Edwards.L) Edwards.BASE).

Definition is_signer (now : stage) (signer : bytes) : Prop :=
  match now with
  | Wiped => signer = zeroed 593
  | FirstPass seed first =>
      member 592 1 signer = [1] /\ key_at 400 seed signer /\ has_hashed (prefix_of seed ++ first) (member 0 200 signer)
  | SecondPass seed first second =>
      let commitment := commitment_of (nonce_of seed first) in
      member 592 1 signer = [2] /\ key_at 400 seed signer /\
        has_hashed (prefix_of seed ++ second) (member 0 200 signer) /\
      has_hashed (commitment ++ Ed25519.public_key seed ++ second) (member 200 200 signer) /\
      member 496 64 signer = nonce_of seed first /\ member 560 32 signer = commitment
  end.

Definition rung_ed25519_signer_init := c_function [State 593; Input 96] [] (fun ins outs status =>
  status = OK /\ forall seed, key_at 0 seed ins#1 -> is_signer (FirstPass seed []) outs#0).

Definition rung_ed25519_signer_update :=
  c_function [State 593; Message; Length] [192; 392; 592] (fun ins outs status =>
  forall now, is_signer now ins#0 ->
  match now with
  | Wiped => status = ERR_STREAM /\ is_signer Wiped outs#0
  | FirstPass seed first => status = OK /\ is_signer (FirstPass seed (first ++ ins#1)) outs#0
  | SecondPass seed first second => status = OK /\ is_signer (SecondPass seed first (second ++ ins#1)) outs#0
  end).

Definition rung_ed25519_signer_rewind := c_function [State 593] [192; 592] (fun ins outs status =>
  forall now, is_signer now ins#0 ->
  match now with
  | FirstPass seed first => status = OK /\ (within_count first -> is_signer (SecondPass seed first []) outs#0)
  | _ => status = ERR_STREAM /\ is_signer Wiped outs#0
  end).

(** There is a signature only if the nonce hashes of the passes agree, as they do if the passes are
    equal. It is then the signature of the second pass's message. *)
Definition two_passes (seed first second signature : bytes) (status : Z) : Prop :=
  (nonce_of seed first = nonce_of seed second -> status = OK /\ signature = Ed25519.sign Ed25519.PURE seed second) /\
  (nonce_of seed first <> nonce_of seed second -> status = ERR_STREAM /\ signature = zeroed 64).

Definition rung_ed25519_signer_final := c_function [State 593; Output 64] [192; 392; 592] (fun ins outs status =>
  is_signer Wiped outs#0 /\ forall now, is_signer now ins#0 ->
  match now with
  | SecondPass seed first second => within_count second -> two_passes seed first second outs#1 status
  | _ => status = ERR_STREAM /\ outs#1 = zeroed 64
  end).
