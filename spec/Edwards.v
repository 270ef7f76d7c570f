(** The curve edwards25519 of RFC 8032, -x^2 + y^2 = 1 + D x^2 y^2, and the encoding of its points.
    Twin: edwards.py. *)
From Rung.Spec Require Import Encoding.

Definition P := 2^255 - 19.
Definition L := 2^252 + 27742317777372353535851937790883648493.
(** -121665 / 121666 *)
Definition D := 37095705934669439343138083508754565189542113879843219016388785533085940283555.
(** 2^((P - 1) / 4), whose square is -1 *)
Definition I := 19681161376707505956807079304988542015446066515923890162744021073123829784752.

Definition point : Type := Z * Z.  (* (x, y) *)

Definition NEUTRAL : point := (0, 1).
Definition BASE : point :=
  (15112221349535400772501151409588531511454012693041857206046113283949847762202,
   46316835694926478169428394003475163141307993866256225615783033603165251855960).

(** a / b, with a / 0 = 0 *)
Definition divide (a b : Z) : Z := a * pow b (P - 2) P mod P.

Definition on_curve (q : point) : bool :=
  let (x, y) := q in
  (0 <=? x) && (x <? P) && (0 <=? y) && (y <? P) && ((y^2 - x^2 - 1 - D * x^2 * y^2) mod P =? 0).

Definition add (q r : point) : point :=
  let '((x1, y1), (x2, y2)) := (q, r) in
  let t := D * x1 * x2 * y1 * y2 in
  (divide (x1 * y2 + x2 * y1) (1 + t), divide (y1 * y2 + x1 * x2) (1 - t)).

Definition negate (q : point) : point :=
  let (x, y) := q in
  (- x mod P, y).

(** For 0 <= n < 2^256. *)
Definition multiply (n : Z) (q : point) : point :=
  for_down 256 (fun i r => let r := add r r in if bit n i then add r q else r) NEUTRAL.

Definition encode_point (q : point) : bytes :=
  let (x, y) := q in
  encode 32 (y + 2^255 * (x mod 2)).

(** Like ZIP-215, this also accepts y >= P, and x = 0 with the sign bit set. *)
Definition decode_point (data : bytes) : option point :=
  let y := decode data mod 2^255 mod P in
  let square := divide (y^2 - 1) (D * y^2 + 1) in
  let x := pow square ((P + 3) / 8) P in
  let x := if x^2 mod P =? square then x else x * I mod P in
  if x^2 mod P =? square then Some (if x mod 2 =? decode data / 2^255 then x else - x mod P, y) else None.
