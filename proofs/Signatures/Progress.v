(** SHA-512 can be computed a byte at a time, and what it means that memory has such a hash in progress. *)
From Rung.Signatures Require Export Bytes.

Definition progress : Type := bytes * bytes.

Definition begun : progress := (Sha512.to_bytes Sha512.H0, []).
Definition feed (v : progress) (data : bytes) : progress := fold_left absorb data v.

Lemma feed_app v a b : feed v (a ++ b) = feed (feed v a) b.
Proof. apply fold_left_app. Qed.

Lemma feed_part state data : forall pending, length_of pending + length_of data < 128 ->
  feed (state, pending) data = (state, pending ++ data).
Proof.
  induction data as [| b data IH] using rev_ind; intros pending Hshort; [now rewrite app_nil_r |].
  rewrite length_of_app in Hshort. change (length_of [b]) with 1 in Hshort. rewrite feed_app, IH by lia.
  unfold feed, absorb. cbn [fold_left fst snd]. rewrite !length_of_app, <- app_assoc. change (length_of [b]) with 1.
  now rewrite (proj2 (Z.eqb_neq _ _)) by lia.
Qed.

Lemma feed_block state pending data : length_of pending < 128 -> length_of pending + length_of data = 128 ->
  feed (state, pending) data = (Sha512.compress state (pending ++ data), []).
Proof.
  destruct data as [| b data _] using rev_ind; [change (length_of []) with 0; lia |].
  rewrite length_of_app. change (length_of [b]) with 1. intros _ Hfull. rewrite feed_app, feed_part by lia.
  unfold feed, absorb. cbn [fold_left fst snd]. rewrite !length_of_app, <- app_assoc. change (length_of [b]) with 1.
  now rewrite (proj2 (Z.eqb_eq _ _)) by lia.
Qed.

Lemma feed_blocks state data count : (128 * count <= List.length data)%nat ->
  feed (state, []) (firstn (128 * count) data) = (fold_left Sha512.compress (Sha512.pieces 128 count data) state, []).
Proof.
  induction count as [| count IH]; intros Hcount; [reflexivity |]. unfold Sha512.pieces in *.
  rewrite seq_S, map_app, fold_left_app. cbn [map fold_left]. rewrite Nat.add_0_l.
  rewrite <- (firstn_skipn (128 * count) (firstn _ data)), firstn_firstn, Nat.min_l, skipn_firstn_comm by lia.
  replace (128 * S count - 128 * count)%nat with 128%nat by lia. rewrite feed_app, IH by lia.
  apply feed_block; [reflexivity |]. unfold length_of.
  rewrite firstn_length_le; [reflexivity | rewrite skipn_length; lia].
Qed.

(** * The end of a message of [n] bytes *)

Definition padding (n : Z) : bytes := [128] ++ zeroed ((111 - n) mod 128) ++ rev (encode 16 (8 * n)).
Definition digest (v : progress) (n : Z) : bytes := fst (feed v (padding (n mod 2 ^ 64))).

Lemma padded_length message : exists count, List.length (Sha512.pad message) = (count * 128)%nat.
Proof.
  exists (Z.to_nat ((length_of message + 144) / 128)). unfold Sha512.pad, length_of.
  rewrite !app_length, repeat_length, rev_length, encode_length. cbn [List.length]. lia.
Qed.

Lemma digest_sha512 message : length_of message < 2 ^ 64 ->
  digest (feed begun message) (length_of message) = Sha512.sha512 message.
Proof.
  intros Hshort. unfold digest, Sha512.sha512. rewrite Z.mod_small, <- feed_app by (unfold length_of in *; lia).
  change (message ++ _) with (Sha512.pad message). destruct (padded_length message) as [count Hcount].
  rewrite Hcount, Nat.div_mul by discriminate.
  rewrite <- (firstn_all2 (n := 128 * count) (Sha512.pad message)) at 1 by lia.
  unfold begun. now rewrite feed_blocks by lia.
Qed.

(** [v], and a count [n] of which 64 bits are known, are those of [message]. *)
Definition continues (v : progress) (n : Z) (message : bytes) : Prop :=
  v = feed begun message /\ n mod 2 ^ 64 = length_of message mod 2 ^ 64.

Lemma continues_begun : continues begun 0 [].
Proof. split; reflexivity. Qed.

Lemma continues_feed {v n message} data k : continues v n message -> length_of data = k ->
  continues (feed v data) (n + k) (message ++ data).
Proof.
  intros [-> Hn] <-. split; [now rewrite feed_app |].
  now rewrite length_of_app, <- Zplus_mod_idemp_l, Hn, Zplus_mod_idemp_l.
Qed.

Lemma continues_digest {v n message} : continues v n message -> length_of message < 2 ^ 64 ->
  digest v n = Sha512.sha512 message.
Proof. intros [-> Hn] Hshort. rewrite <- digest_sha512 by exact Hshort. unfold digest. now rewrite Hn. Qed.

(** * In memory *)

Definition buffered (hash used : Z) (v : progress) (m : state) : Prop :=
  0 <= used < 128 /\ has hash 64 (fst v) m /\ has (hash + 64) used (snd v) m.

Definition hashing (hash : Z) (v : progress) (n : Z) (m : state) : Prop :=
  buffered hash (n mod 128) v m /\ has (hash + 192) 8 (encode 8 n) m.

#[export] Instance buffered_about hash used v : about (buffered hash used v) hash 192.
Proof.
  intros m m' Hsame (Hused & Hstate & Hpending).
  split; [exact Hused | split]; (eapply has_about; [intros a Ha; apply Hsame; lia | assumption]).
Qed.

#[export] Instance hashing_about hash v n : about (hashing hash v n) hash 200.
Proof.
  intros m m' Hsame [Hbuffered Hcount].
  split; [eapply buffered_about | eapply has_about]; try eassumption; intros a Ha; apply Hsame; lia.
Qed.

#[export] Typeclasses Opaque buffered hashing.

Lemma count_byte {hash v n m} : hashing hash v n m -> byte_at m (hash + 192) = n mod 256.
Proof. intros [_ Hcount]. rewrite <- (Z.add_0_r (hash + 192)), <- (slice_nth _ _ 8), Hcount; easy. Qed.

Lemma same_position n k : n mod 2 ^ 64 = k mod 2 ^ 64 -> n mod 128 = k mod 128.
Proof. lia. Qed.

Lemma has_hashed_slice message m hash : has_hashed message (slice m hash 200) <->
  hashing hash (feed begun message) (length_of message) m.
Proof.
  unfold has_hashed, hashing, buffered, has. fold begun (feed begun message).
  pose proof (Z.mod_pos_bound (length_of message) 128 eq_refl) as Hused. revert Hused.
  generalize (length_of message mod 128), (encode 8 (length_of message)), (feed begun message).
  intros used count [state pending] Hused.
  rewrite !member_slice, Z.add_0_r, pair_equal_spec by lia. cbn [fst snd]. tauto.
Qed.

(** Any 200 bytes are some hash in progress. *)
Lemma hash_given m hash : exists v n, hashing hash v n m /\ forall message, has_hashed message (slice m hash 200) ->
  continues v n message.
Proof.
  set (n := little m (hash + 192) 8). exists (slice m hash 64, slice m (hash + 64) (n mod 128)), n. split.
  - split; [split; [now apply Z.mod_pos_bound | split; reflexivity] | symmetry; apply (encode_little m _ 8)].
  - intros message [(_ & Hstate & Hpending) Hcount]%has_hashed_slice.
    assert (Hn : n mod 2 ^ 64 = length_of message mod 2 ^ 64)
      by (unfold n, little; rewrite Hcount, decode_encode; apply Zmod_mod).
    split; [| exact Hn]. rewrite (same_position _ _ Hn), Hstate, Hpending. symmetry. apply surjective_pairing.
Qed.

Lemma hash_left {hash v n m message} : hashing hash v n m -> continues v n message ->
  has_hashed message (slice m hash 200).
Proof.
  intros [Hbuffered Hcount] [-> Hn]. apply has_hashed_slice. split; [now rewrite <- (same_position _ _ Hn) |].
  rewrite <- encode_mod in *. change (256 ^ Z.of_nat 8) with (2 ^ 64) in *. now rewrite <- Hn.
Qed.

#[global] Opaque feed.
