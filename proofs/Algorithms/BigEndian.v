(** The big-endian words of SHA-512's specification, as fields of a buffer. *)
From Rung.Routes Require Export Kernel.
From Rung.Spec Require Import Sha512.

(** The j-th word. *)
Definition big_endian (j : nat) : fields :=
  map (fun k => (256 ^ Z.of_nat (7 - k), (8 * N.of_nat (8 * j + k))%N, 8%N)) (seq 0 8).

Definition is_word (x : Z) : Prop := 0 <= x < 2 ^ 64.

Local Notation all_bytes := (Forall (fun byte => 0 <= byte < 256)).

Lemma byte_field data : all_bytes data -> forall i, bits (8 * N.of_nat i) 8 (decode data) = nth i data 0.
Proof.
  induction 1 as [| byte data Hbyte _ IH]; intros i; [destruct i; cbn [nth decode]; bitwise |].
  cbn [decode]. rewrite <- (bits_small 8 byte Hbyte). change (bits 0 8 byte + 256 * ?y) with (join 8 byte y).
  clear Hbyte. destruct i as [| i]; cbn [nth]; [| rewrite <- IH]; bitwise.
Qed.

Lemma piece_elements (data : bytes) size : forall start, (start + size <= length data)%nat ->
  firstn size (skipn start data) = map (fun k => nth (start + k) data 0) (seq 0 size).
Proof.
  revert size. induction data as [| byte data IH]; intros size [| start] Hfits; cbn [length] in Hfits.
  - now replace size with O by lia.
  - lia.
  - destruct size as [| size]; [reflexivity |]. cbn [skipn firstn seq map]. rewrite <- seq_shift, map_map.
    f_equal. apply (IH size O). lia.
  - apply (IH size start). lia.
Qed.

Lemma to_words_fields count data : is_bytes (8 * N.of_nat count) data ->
  to_words count data = map (fun j => fields_value (big_endian j) data) (seq 0 count).
Proof.
  intros [Hlength Hbytes]. unfold to_words, pieces. rewrite map_map. apply map_ext_in. intros j Hj%in_seq.
  rewrite piece_elements by lia. cbn [big_endian fields_value seq map fold_right rev app decode Nat.sub].
  rewrite !(byte_field _ Hbytes). cbn [Z.of_nat Pos.of_succ_nat Pos.succ]. ring.
Qed.

Lemma decode_bytes data : all_bytes data ->
  0 <= decode data < 256 ^ Z.of_nat (length data) /\ encode (length data) (decode data) = data.
Proof.
  induction 1 as [| byte data Hbyte _ [Hrange Hencode]]; [easy |]. cbn [length decode encode]. split.
  - rewrite Nat2Z.inj_succ, Z.pow_succ_r; lia.
  - now rewrite Z.mul_comm, Z.mod_add, Z.div_add, Z.mod_small, Z.div_small, Z.add_0_l, Hencode.
Qed.

Lemma to_words_bytes count : forall data, length data = (8 * count)%nat -> all_bytes data ->
  Forall is_word (to_words count data) /\ to_bytes (to_words count data) = data.
Proof.
  induction count as [| count IH]; intros data Hlength Hbytes; [destruct data; [now repeat constructor | easy] |].
  do 8 (destruct data as [| ? data]; [cbn [length] in Hlength; lia |]).
  set (all := _ :: _) in *. set (word := rev (firstn 8 all)).
  replace (to_words (S count) all) with (decode word :: to_words count data).
  - rewrite <- (firstn_skipn 8 all) in Hbytes. apply Forall_app in Hbytes as [Hword%Forall_rev Hrest].
    destruct (decode_bytes word Hword) as [Hrange Hencode].
    destruct (IH data) as [Hwords Hback]; [cbn [all length] in Hlength; lia | exact Hrest |].
    split; [now constructor |].
    change (rev (encode (length word) (decode word)) ++ to_bytes (to_words count data) = all).
    now rewrite Hencode, Hback.
  - unfold to_words, pieces. cbn [seq map]. rewrite <- seq_shift, !map_map. f_equal. apply map_ext. intros j.
    now replace (8 * S j)%nat with (8 + 8 * j)%nat by lia.
Qed.
