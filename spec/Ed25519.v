(** Ed25519, Ed25519ctx and Ed25519ph (RFC 8032), with two rules of verification. Twin: ed25519.py.

    The three differ only in the domain that precedes all that they hash, and Ed25519ph signs the
    SHA-512 of its message. *)
From Rung.Spec Require Import Encoding Edwards Sha512.

Definition PURE : bytes := [].

(** "SigEd25519 no Ed25519 collisions" *)
Definition TAG : bytes := [83; 105; 103; 69; 100; 50; 53; 53; 49; 57; 32; 110; 111; 32; 69; 100;
                           50; 53; 53; 49; 57; 32; 99; 111; 108; 108; 105; 115; 105; 111; 110; 115].

(** [prehashed] is 0 for Ed25519ctx and 1 for Ed25519ph. A context has at most 255 bytes. *)
Definition domain (prehashed : Z) (context : bytes) : bytes :=
  TAG ++ [prehashed; Z.of_nat (length context)] ++ context.

Definition hash_to_scalar (data : bytes) : Z := decode (sha512 data) mod L.

Definition secret_scalar (seed : bytes) : Z :=
  let n := decode (firstn 32 (sha512 seed)) in
  2^254 + n mod 2^254 - n mod 8.

Definition public_key (seed : bytes) : bytes := encode_point (multiply (secret_scalar seed) BASE).

Definition sign (dom seed message : bytes) : bytes :=
  let r := hash_to_scalar (dom ++ skipn 32 (sha512 seed) ++ message) in
  let commitment := encode_point (multiply r BASE) in
  let k := hash_to_scalar (dom ++ commitment ++ public_key seed ++ message) in
  commitment ++ encode 32 ((r + k * secret_scalar seed) mod L).

Definition equal (q r : point) : bool := (fst q =? fst r) && (snd q =? snd r).

Definition has_small_order (q : point) : bool := equal (multiply 8 q) NEUTRAL.

(** Canonical, and not of small order. *)
Definition is_sound (data : bytes) (q : point) : bool :=
  (decode (encode_point q) =? decode data) && negb (has_small_order q).

(** [strict] is libsodium's rule. The other is ZIP-215's. *)
Definition verify (strict : bool) (dom key message signature : bytes) : bool :=
  let commitment := firstn 32 signature in
  let s := decode (skipn 32 signature) in
  match decode_point key, decode_point commitment with
  | Some a, Some r =>
      let k := hash_to_scalar (dom ++ commitment ++ key ++ message) in
      let difference := add (multiply s BASE) (negate (add (multiply k a) r)) in
      (s <? L) &&
      if strict then is_sound key a && is_sound commitment r && equal difference NEUTRAL
      else has_small_order difference
  | _, _ => false
  end.
