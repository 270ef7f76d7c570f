(** Untrusted. Holders of integers mod 2^255 - 19: in the limbs of synth/recipes/edwards_c.py, and in
    whole words. *)
From Rung.Hints Require Export Landmarks.

(** An array of words of [word_size] bits, with one limb in each. *)
Record radix := { positions : limb_positions; word_size : N }.

Definition radix_64 : radix := {| positions := [0; 51; 102; 153; 204]%N; word_size := 64 |}.
Definition radix_32 : radix := {| positions := [0; 26; 51; 77; 102; 128; 153; 179; 204; 230]%N; word_size := 32 |}.
Definition four_words : radix := {| positions := [0; 64; 128; 192]%N; word_size := 64 |}.

Definition limb_width (r : radix) (k : nat) : N := nth (S k) (positions r) 255%N - nth k (positions r) 0%N.

(** The limbs of the source's variable [name], from its word [first] on. *)
Definition limbs_at (r : radix) (range_of : nat -> interval) (m : landmark) (name : string) (first : N) : holder :=
  in_limbs (positions r) (fun k => spot m name (word_size r * (first + N.of_nat k)) (word_size r)) range_of.

(** A limb of w bits is at most [sixteenths] / 16 * 2^w. *)
Definition bounded_limbs (sixteenths : Z) (r : radix) (m : landmark) (name : string) : holder :=
  limbs_at r (fun k => (0, sixteenths * pow2 (limb_width r k - 4))) m name 0.

Definition tight := bounded_limbs 17.
Definition loose := bounded_limbs 49.

(** Any integer below 2^256. *)
Definition saturated (m : landmark) (name : string) : holder :=
  limbs_at four_words (fun _ => unsigned_range 64) m name 0.
