(** The functions of lib/ed25519_base.h. *)
From Rung.Spec Require X25519.
From Rung.Signatures Require Export File.
From Rung.Objects Require LibX25519.

Definition base_h : definitions := header_in LibX25519.source "ed25519_base.h".
#[global] Opaque base_h.

Class with_base {C : in_c} : Prop := base_provided :
  provides base_h ["rung_ed25519_base_kernel"; "rung_ed25519_encode_kernel"]%string.

Lemma has_number p x m : little m p 32 = x -> has p 32 (encode 32 x) m.
Proof. intros <-. symmetry. apply (encode_little m p 32). Qed.

Lemma last_of_32 m p : little m p 32 = little m p 31 + 2 ^ 248 * byte_at m (p + 31).
Proof. rewrite (little_split m p 32 31), <- little_byte by easy. reflexivity. Qed.

Lemma first_of_31 m p : little m p 31 = byte_at m (p + 0) + 256 * little m (p + 1) 30.
Proof. rewrite (little_split m p 31 1), Z.add_0_r, <- little_byte by easy. reflexivity. Qed.

Lemma low_bits_cleared x : 0 <= x < 256 -> Z.land x 248 = x - x mod 8.
Proof.
  intros Hx. change 248 with (Z.land (Z.ones 8) (Z.lnot (Z.ones 3))).
  rewrite Z.land_assoc, Z.land_ones, Z.mod_small, <- Z.ldiff_land, Z.ldiff_ones_r, Z.shiftl_mul_pow2, Z.shiftr_div_pow2
    by easy. lia.
Qed.

Lemma clamped_bytes first middle last : 0 <= first < 256 -> 0 <= middle < 2 ^ 240 -> 0 <= last < 256 ->
  (Z.land first 248 mod 2 ^ 32) mod 256 + 256 * middle + 2 ^ 248 *
    (((Z.land last 63 mod 2 ^ 32 + 64) mod 2 ^ 32) mod 256) =
  X25519.clamp (first + 256 * middle + 2 ^ 248 * last).
Proof.
  intros Hfirst Hmiddle Hlast. change 63 with (Z.ones 6). rewrite low_bits_cleared, Z.land_ones by easy.
  unfold X25519.clamp.
  replace ((first + _ + _) mod 2 ^ 254) with (first + 256 * middle + 2 ^ 248 * (last mod 64))
    by (apply (Z.mod_unique_pos _ _ (last / 64)); lia).
  replace ((first + _ + _) mod 8) with (first mod 8)
    by (apply (Z.mod_unique_pos _ _ (first / 8 + 32 * middle + 2 ^ 245 * last)); lia).
  rewrite !(Z.mod_small _ (2 ^ 32)), !(Z.mod_small _ 256); lia.
Qed.

Lemma decode_clamped n : decode (encode 32 (X25519.clamp n)) = X25519.clamp n.
Proof. apply decode_32. unfold X25519.clamp. lia. Qed.

Section Base.
  Context {C : in_c} {Base : with_base}.

  Lemma clamp_calls out r0 p r1 secret top m (Q : _ -> Prop) :
    has p 32 secret m -> 32 <= r0 /\ 32 <= r1 -> disjoint out 32 p 32 ->
    (forall m', changes [(out, 32)] m m' -> has out 32 (encode 32 (X25519.clamp (decode secret))) m' -> Q m') ->
    runs_as "base_clamp" [Ptr out r0; Ptr p r1] top m Q.
  Proof.
    intros Hsecret Hrooms Hapart HQ. unfold has in Hsecret. subst secret. enter base_provided.
    track Hchanges [(out, 32)]. store as Hfirst.
    loop (fun i m' => changes [(out, 32)] m m' /\
      byte_is (out + 0) ((Z.land (byte_at m (p + 0)) 248 mod 2 ^ 32) mod 256) m' /\
      bytes_are (out + 1) i (fun j => byte_at m (p + 1 + j)) m').
    - split; [exact Hchanges | split; [exact Hfirst | intros i Hi; lia]].
    - clear Hchanges Hfirst. intros i m1 Hi (Hchanges & Hfirst & Hdone). store.
      rewrite (changes_elsewhere _ _ _ p 32 Hchanges) by (all_apart || lia). advance.
      rewrite !Z.add_assoc. intros Hnew. finish. auto using bytes_next.
    - clear Hchanges Hfirst. intros m1 (Hchanges & Hfirst & Hmiddle). store.
      rewrite (changes_elsewhere _ _ _ p 32 Hchanges) by (all_apart || lia). advance. intros Hlast.
      finish. apply (HQ _ Hchanges), has_number.
      fold (little m p 32). rewrite !last_of_32, !first_of_31, Hfirst, Hlast. unfold little at 1.
      rewrite (slice_moved _ _ _ _ _ Hmiddle).
      apply clamped_bytes; [apply byte_range | now apply (little_range m (p + 1) 30) | apply byte_range].
  Qed.

  Lemma multiply_calls out r0 p r1 montgomery scalar top m (Q : _ -> Prop) : has p 32 scalar m ->
    32 <= r0 /\ 32 <= r1 /\ 0 <= montgomery <= 1 /\ floor St <= top - 96 ->
    disjoint (top - 96) 96 p 32 /\ disjoint (top - 96) 96 out 32 ->
    (forall m', changes [(out, 32); (top - 96, 96)] m m' ->
      forall point, holds_point point (multiply (decode scalar) BASE) ->
       has out 32 (encoded montgomery point) m' -> Q m') ->
    runs_as "base_multiply" [Ptr out r0; Ptr p r1; Num montgomery] top m Q.
  Proof.
    intros Hscalar Hsizes [Hin Hout] HQ. enter base_provided. track Hchanges [(out, 32); (top - 96, 96)].
    scratch_array.
    call base_calls. advance. intros point Hpoint Hholds. call encode_calls. advance. intros Hresult. finish.
    exact (HQ _ Hchanges _ Hholds Hresult).
  Qed.
End Base.

Lemma encoded_point {data q} : holds_point data q -> encoded 0 data = encode_point q.
Proof. intros [_ <-]. unfold encoded. cbn [Z.eqb]. reflexivity. Qed.
