(** The mathematics of Ed25519, in one place. The statements use only spec/, [congruent], [times],
    which [multiples] determines, and [Signatures.nonce], the r of [sign]. Nothing is assumed. *)
From Coq Require Import Znumtheory.
From Rung.Spec Require X25519.
From Rung.Math Require Import EdwardsGroup.
From Rung.Math Require Power Decoding SmallOrder BaseOrder FixedBase Signatures.
From Rung.Spec Require Import Ed25519.

Local Infix "==" := (congruent P) (at level 70).

(** * The curve *)

Theorem constants :
  121666 * D == - 121665 /\ I = 2^((P - 1) / 4) mod P /\ I^2 == - 1 /\
  on_curve BASE = true /\ 5 * snd BASE == 4 /\ fst BASE mod 2 = 0.
Proof.
  assert (Hpower : forall e, 0 < e -> I = Power.power_mod P 2 e -> I = 2^e mod P).
  { intros e He ->. now apply Power.power_mod_correct. }
  split; [| split; [apply Hpower | split; [| split; [| split]]]]; clear Hpower.
  all: lazymatch goal with |- _ == _ => apply (congruent_iff prime_P) | _ => idtac end; vm_compute; reflexivity.
Qed.

Theorem divide_divides : forall a b, ~ b == 0 -> b * divide a b == a.
Proof. exact divide_spec. Qed.

Theorem addition_is_complete : forall q r, on_curve q = true -> on_curve r = true ->
  let t := D * fst q * fst r * snd q * snd r in ~ 1 + t == 0 /\ ~ 1 - t == 0.
Proof. exact add_complete. Qed.

Theorem abelian_group : forall q r s, on_curve q = true -> on_curve r = true -> on_curve s = true ->
  on_curve NEUTRAL = true /\ on_curve (add q r) = true /\ on_curve (negate q) = true /\
  add q NEUTRAL = q /\ add q (negate q) = NEUTRAL /\ add q r = add r q /\ add q (add r s) = add (add q r) s.
Proof.
  intros q r s Hq Hr Hs.
  exact (conj neutral_on_curve (conj (add_on_curve q r Hq Hr) (conj (negate_on_curve q Hq) (conj (add_neutral_r q Hq)
    (conj (add_negate_r q Hq) (conj (add_commutative q r) (add_associative q r s Hq Hr Hs))))))).
Qed.

Theorem multiples : forall n q, on_curve q = true ->
  on_curve (times n q) = true /\ times 0 q = NEUTRAL /\ times (n + 1) q = add (times n q) q.
Proof. intros n q Hq. exact (conj (times_on_curve n q Hq) (conj (times_0 q) (times_succ n q Hq))). Qed.

Theorem multiply_gives_the_multiple : forall n q, on_curve q = true -> 0 <= n < 2^256 -> multiply n q = times n q.
Proof. exact multiply_times. Qed.

Theorem base_has_prime_order : prime L /\ forall n, times n BASE = NEUTRAL <-> (L | n).
Proof. exact (conj BaseOrder.prime_L BaseOrder.base_order). Qed.

Theorem points_of_small_order : forall q, on_curve q = true ->
  let y8 := 2707385501144840649318225287225658788936804267575313519463743609750303402022 in
  has_small_order q = true <-> In (snd q) [0; 1; P - 1; y8; P - y8].
Proof. exact SmallOrder.small_order_by_y. Qed.

(** * Encodings *)

Theorem decoding_finds_the_point : forall data q, 0 <= decode data < 2^256 ->
  decode_point data = Some q <->
  on_curve q = true /\ snd q = decode data mod 2^255 mod P /\ (fst q = 0 \/ fst q mod 2 = decode data / 2^255).
Proof. exact Decoding.decode_exactly. Qed.

Theorem decoding_fails_only_without_a_point : forall data,
  decode_point data = None <-> forall x, on_curve (x, decode data mod 2^255 mod P) <> true.
Proof. exact Decoding.decode_none. Qed.

(** So no two points have the same encoding. *)
Theorem decoding_undoes_encoding : forall q, on_curve q = true -> decode_point (encode_point q) = Some q.
Proof. exact Decoding.decode_encode_point. Qed.

(** * Signatures *)

Theorem public_keys_are_sound : forall seed,
  exists a, decode_point (public_key seed) = Some a /\ is_sound (public_key seed) a = true.
Proof. exact Signatures.public_key_is_sound. Qed.

Theorem signatures_verify_under_zip215 : forall dom seed message,
  verify false dom (public_key seed) message (sign dom seed message) = true.
Proof. intros dom seed message. rewrite Signatures.verify_signed, andb_false_l. reflexivity. Qed.

Theorem signatures_verify_strictly_unless_r_has_small_order : forall dom seed message, exists r,
  decode_point (firstn 32 (sign dom seed message)) = Some r /\
  verify true dom (public_key seed) message (sign dom seed message) = negb (has_small_order r) /\
  has_small_order r = (Signatures.nonce dom seed message =? 0).
Proof.
  intros dom seed message. destruct (Signatures.commitment_of_signed dom seed message) as (r & Hr & Hsmall).
  exists r. split; [exact Hr |]. split; [| exact Hsmall].
  rewrite Signatures.verify_signed, andb_true_l, Hsmall. reflexivity.
Qed.

(** * X25519 *)

Theorem x25519_public_keys_come_from_the_base : forall scalar,
  let y := snd (multiply (X25519.clamp (decode scalar)) BASE) in
  X25519.x25519 scalar X25519.BASE = encode 32 (divide (1 + y) (1 - y)).
Proof. exact FixedBase.x25519_on_the_base. Qed.
