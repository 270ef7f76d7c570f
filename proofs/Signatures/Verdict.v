(** The tests that lib/ed25519.c makes of a signature are the specification's two rules. No code is in sight. *)
From Rung.Math Require Import SmallOrder.
From Rung.Signatures Require Export Shared.

Definition y_of (encoding : bytes) : Z := decode encoding mod 2 ^ 255.
Definition looks_small (encoding : bytes) : bool := existsb (Z.eqb (y_of encoding)) SMALL_ORDER_Y.
Definition is_reduced (s : bytes) : bool := decode s mod L =? decode s.

Definition combined (s challenge : bytes) (a c : point) : bytes :=
  encode_point (difference (decode s mod L) (decode challenge mod L) a c).

Definition strict_tests (key r s challenge : bytes) : bool :=
  is_given (decode_point key) && is_reduced s && (decode (combined s challenge (decoded key) NEUTRAL) =? decode r) &&
  (y_of key =? snd (decoded key)) && negb (looks_small key || looks_small r).

Definition zip215_tests (key r s challenge : bytes) : bool :=
  is_given (decode_point key) && is_given (decode_point r) && is_reduced s &&
  looks_small (combined s challenge (decoded key) (decoded r)).

Definition all_tests (strict : bool) (key signature challenge : bytes) : bool :=
  (if strict then strict_tests else zip215_tests) key (firstn 32 signature) (skipn 32 signature) challenge.

(** * Points in memory *)

Lemma decoded_on_curve encoding : on_curve (decoded encoding) = true.
Proof.
  unfold decoded. generalize (decode_on_curve encoding). destruct (decode_point encoding) as [q |]; intros Hq;
    [exact (Hq q eq_refl) | exact neutral_on_curve].
Qed.

Lemma coordinate_ranges q : on_curve q = true -> 0 <= fst q < 2 ^ 256 /\ 0 <= snd q < 2 ^ 256.
Proof. intros Hq%on_curve_range. assert (HP : P < 2 ^ 256) by reflexivity. lia. Qed.

Lemma affine_coordinates q : on_curve q = true -> affine (coordinates q) = q.
Proof.
  intros [Hx Hy]%coordinate_ranges. destruct q as [x y]. unfold affine, coordinate, coordinates, bits.
  cbn [fst snd] in *.
  rewrite decode_app, encode_length, !decode_32 by assumption. change (pow2 (256 * 0)) with 1.
  change (pow2 (256 * 1)) with (2 ^ 256).
  change (pow2 256) with (2 ^ 256). change (256 ^ Z.of_nat 32) with (2 ^ 256).
  rewrite Z.div_1_r, Z.mul_comm, Z_mod_plus_full, Z_div_plus_full, Z.div_small, Z.add_0_l, !Z.mod_small
    by (assumption || discriminate). reflexivity.
Qed.

(** * The rules *)

Lemma looks_small_iff encoding : looks_small encoding = true <-> In (y_of encoding) SMALL_ORDER_Y.
Proof.
  unfold looks_small. rewrite existsb_exists. generalize (y_of encoding), SMALL_ORDER_Y. intros y ys.
  split; [now intros (x & Hx & ->%Z.eqb_eq) | exists y; now rewrite Z.eqb_refl].
Qed.

Lemma encoding_looks_small q : on_curve q = true -> looks_small (encode_point q) = Ed25519.has_small_order q.
Proof.
  intros Hq. apply eq_iff_eq_true. rewrite looks_small_iff, (small_order_by_y q Hq). unfold y_of.
  rewrite (proj1 (proj2 (encoding_value q Hq))). reflexivity.
Qed.

Lemma is_reduced_below s : 0 <= decode s -> is_reduced s = (decode s <? L).
Proof.
  unfold is_reduced. assert (HL : 0 < L) by reflexivity. revert HL. generalize L, (decode s). intros l x Hl Hx.
  apply eq_iff_eq_true. rewrite Z.eqb_eq, Z.ltb_lt, Z.mod_small_iff; lia.
Qed.

Lemma multiple_on_curve x q : on_curve q = true -> on_curve (multiply (x mod L) q) = true.
Proof.
  intros Hq. generalize (reduced_range x). generalize (x mod L). intros n Hn.
  rewrite (multiply_times n q Hq) by (clear Hq; lia). exact (times_on_curve n q Hq).
Qed.

Lemma difference_on_curve s k a c : on_curve a = true -> on_curve c = true ->
  on_curve (difference (s mod L) (k mod L) a c) = true.
Proof.
  intros Ha Hc. exact (add_on_curve _ _ (multiple_on_curve s _ base_on_curve)
    (negate_on_curve _ (add_on_curve _ _ (multiple_on_curve k _ Ha) Hc))).
Qed.

Lemma subtracted_last b a r : on_curve b = true -> on_curve a = true -> on_curve r = true ->
  add b (negate (add a r)) = NEUTRAL <-> add b (negate (add a NEUTRAL)) = r.
Proof.
  intros Hb Ha Hr. pose proof (negate_on_curve a Ha) as Hna. pose proof (negate_on_curve r Hr) as Hnr.
  rewrite (add_neutral_r a Ha), (negate_add a r Ha Hr), (add_associative _ _ _ Hb Hna Hnr).
  split; [intros Hzero | intros ->; exact (add_negate_r r Hr)].
  rewrite <- (negate_unique _ _ Hnr (add_on_curve _ _ Hb Hna) Hzero). exact (negate_involutive r Hr).
Qed.

Lemma decode_by_value a b : decode a = decode b -> decode_point a = decode_point b.
Proof. intros Hsame. with_strategy transparent [decode_point] unfold decode_point. rewrite Hsame. reflexivity. Qed.

Lemma sound_by_tests data q : 0 <= decode data < 2 ^ 256 -> decode_point data = Some q ->
  Ed25519.is_sound data q = (y_of data =? snd q) && negb (looks_small data).
Proof.
  intros Hrange Hq. apply eq_iff_eq_true. rewrite (sound_by_encoding data q Hrange Hq).
  apply (decode_exactly data q Hrange) in Hq as (_ & -> & _). unfold y_in. fold (y_of data).
  rewrite andb_true_iff, negb_true_iff, <- not_true_iff_false, looks_small_iff, Z.eqb_eq. apply and_iff_compat_r.
  assert (HP : 0 < P) by reflexivity. assert (Hy : 0 <= y_of data) by (apply Z.mod_pos_bound; reflexivity).
  revert HP Hy. clear. generalize P, (y_of data). intros p y Hp Hy.
  split; [intros Hsmall; symmetry; now apply Z.mod_small | intros ->; now apply Z.mod_pos_bound].
Qed.

(** R decodes to a sound point that is [e], just if it is the encoding of [e] and does not look small. *)
Lemma commitment_tests data e : 0 <= decode data < 2 ^ 256 -> on_curve e = true ->
  (decode (encode_point e) =? decode data) && negb (looks_small data) = true <->
    decode_point data = Some e /\ Ed25519.is_sound data e = true.
Proof.
  intros Hrange He. assert (Hsame :
    (decode (encode_point e) =? decode data) && negb (looks_small data) = Ed25519.is_sound data e).
  { unfold Ed25519.is_sound. rewrite <- (encoding_looks_small e He). unfold looks_small, y_of.
    destruct (Z.eqb_spec (decode (encode_point e)) (decode data)) as [-> |]; [| rewrite !andb_false_l]; reflexivity. }
  rewrite Hsame. clear Hsame. split; [intros Hsound; split; [| exact Hsound] | intros [_ Hsound]; exact Hsound].
  apply andb_prop in Hsound as [Hvalue%Z.eqb_eq _]. rewrite <- (decode_by_value _ _ Hvalue).
  exact (decode_encode_point e He).
Qed.

Theorem verify_by_tests strict domain key message signature :
  0 <= decode key < 2 ^ 256 -> 0 <= decode (firstn 32 signature) < 2 ^ 256 -> 0 <= decode (skipn 32 signature) ->
  Ed25519.verify strict domain key message signature =
  all_tests strict key signature (Sha512.sha512 (domain ++ firstn 32 signature ++ key ++ message)).
Proof.
  unfold Ed25519.verify, Ed25519.hash_to_scalar, all_tests. cbv zeta.
  generalize (Sha512.sha512 (domain ++ firstn 32 signature ++ key ++ message)).
  generalize (firstn 32 signature), (skipn 32 signature). intros r s k Hkey Hr Hs. rewrite <- (is_reduced_below s Hs).
  replace ((if strict then strict_tests else zip215_tests) key r s k) with
    (if strict then strict_tests key r s k else zip215_tests key r s k)
    by (destruct strict; reflexivity).
  unfold strict_tests, zip215_tests, combined, decoded.
  generalize (decode_on_curve key) (fun a => sound_by_tests key a Hkey).
  generalize (decode_on_curve r) (fun e => commitment_tests r e Hr).
  generalize (decode_point key), (decode_point r). clear.
  intros [a |] found Hr Hcommitment Ha Hsound; cbn [is_given or_else];
    [| destruct strict; rewrite !andb_false_l; reflexivity].
  specialize (Ha a eq_refl). rewrite (Hsound a eq_refl), !andb_true_l. clear Hsound.
  destruct (is_reduced s) eqn:Hs;
    [apply Z.eqb_eq in Hs | destruct strict, found; rewrite ?andb_false_r, ?andb_false_l; reflexivity].
  specialize (Hcommitment _ (difference_on_curve (decode s) (decode k) a _ Ha neutral_on_curve)).
  pose proof (fun c => difference_on_curve (decode s) (decode k) a c Ha) as Hdifference.
  pose proof (fun c => subtracted_last _ _ c (multiple_on_curve (decode s) _ base_on_curve)
    (multiple_on_curve (decode k) _ Ha)) as Hlast.
  unfold difference in *. rewrite Hs in *. revert Hcommitment Hdifference Hlast.
  generalize (multiply (decode s) BASE), (multiply (decode k mod L) a), (y_of key =? snd a), (looks_small key).
  clear - Hr.
  intros sB kA canonical small Hcommitment Hdifference Hlast. destruct strict.
  - revert Hcommitment. generalize (decode (encode_point (add sB (negate (add kA NEUTRAL)))) =? decode r),
      (looks_small r).
    intros same small_r Hcommitment. transitivity (canonical && negb small && (same && negb small_r));
      [| clear; now destruct canonical, small, same, small_r].
    apply eq_iff_eq_true. rewrite (andb_true_iff _ (same && _)), Hcommitment. clear Hcommitment Hdifference.
    destruct found as [c |]; [| split; [discriminate | intros (_ & Hnone & _); discriminate Hnone]].
    rewrite andb_true_l, 2 andb_true_iff, equal_iff, (Hlast c (Hr c eq_refl)). clear.
    generalize (add sB (negate (add kA NEUTRAL))). intros e.
    split; [intros [[Hkey Hsound] ->] | intros (Hkey & [= ->] & Hsound)]; auto.
  - destruct found as [c |]; cbn [is_given or_else]; [| rewrite !andb_false_l; reflexivity].
    rewrite !andb_true_l. symmetry. exact (encoding_looks_small _ (Hdifference c (Hr c eq_refl))).
Qed.

Lemma value_range {p data m} : has p 32 data m -> 0 <= decode data < 2 ^ 256.
Proof. intros <-. now apply (little_range m p 32). Qed.

Corollary verify_in_memory {p q signature key m} strict domain message : has p 64 signature m -> has q 32 key m ->
  all_tests strict key signature (Sha512.sha512 (domain ++ firstn 32 signature ++ key ++ message)) =
  Ed25519.verify strict domain key message signature.
Proof.
  intros [Hr%value_range [Hs _]%value_range]%has_halves Hkey%value_range. symmetry.
  exact (verify_by_tests _ _ _ _ _ Hkey Hr Hs).
Qed.

(** * The table *)

Lemma next_entry (f : Z -> bool) i : 0 <= i < 5 ->
  existsb f (firstn (Z.to_nat i) SMALL_ORDER_Y) || f (decode (member (32 * i) 32 small_order_table)) =
  existsb f (firstn (Z.to_nat (i + 1)) SMALL_ORDER_Y).
Proof.
  intros Hi. assert (Hcases : i = 0 \/ i = 1 \/ i = 2 \/ i = 3 \/ i = 4) by lia.
  repeat destruct Hcases as [-> | Hcases]; subst; vm_compute; repeat destruct (f _); reflexivity.
Qed.

#[global] Opaque Ed25519.verify.
