(** Untrusted. Landmarks name points of the code, and say where the variables of the source are
    there. A kernel's proof builds its stops from them, so it holds no instruction number, register
    or offset. Those of assembly are comments that `make regen` writes; Statements.v finds those of C. *)
From Rung.Routes Require Export Kernel.

(** A variable of the source is its views, one after another. *)
Record landmark := { mark_title : string; mark_pc : N; spots : list (string * list view) }.

(** As proofs/tools/landmarks.py writes them: a register or else the frame, a first bit and a width. *)
Definition from_assembly (marks : list (string * N * list (string * list (option positive * N * N)))) : list landmark :=
  let view '(r, o, n) := unsigned_view match r with Some r => Register r | None => Region frame_region end o n in
  map (fun '(title, pc, named) =>
    {| mark_title := title; mark_pc := pc; spots := map (fun spot => (fst spot, map view (snd spot))) named |}) marks.

(** A missing landmark is past the end of all code. *)
Definition find_mark (marks : list landmark) (x : label) : landmark :=
  let (title, index) := x in
  nth index (filter (fun m => String.eqb (mark_title m) title) marks) {| mark_title := title; mark_pc := 999999;
    spots := [] |}.

Fixpoint bits_among (views : list view) (o n : N) : view :=
  match views with
  | [] => unsigned_view (Register 1%positive) 999999 n
  | v :: rest =>
      if (o <? bit_count v)%N then unsigned_view (place v) (first_bit v + o) n else bits_among rest (o - bit_count v) n
  end.

(** [n] bits of the source's variable [name], from bit [o]. *)
Definition spot (m : landmark) (name : string) (o n : N) : view :=
  bits_among match find (fun entry => String.eqb (fst entry) name) (spots m) with Some entry => snd entry | None =>
    [] end o n.

Definition as_signed (v : view) : view := {| place := place v; first_bit := first_bit v; bit_count := bit_count v;
  is_signed := true |}.

(** * Holders *)

Definition ranged (v : view) (i : interval) : holder :=
  {| limbs := [ {| weight := 1; limb_view := v; limb_range := i |} ]; addend_of := 0 |}.

Definition plain (v : view) : holder := ranged v (natural_range v).

(** Limb k has the weight 2^(the k-th position). *)
Definition in_limbs (positions : limb_positions) (view_of : nat -> view) (range_of : nat -> interval) : holder := {|
  limbs := map (fun k => {| weight := pow2 (nth k positions 0%N); limb_view := view_of k; limb_range := range_of k |})
    (seq 0 (length positions));
  addend_of := 0
|}.

(** A stop, but for its background. *)
Definition sketch : Type := label * (N * list (label * holder)).

Definition stop_at_mark (marks : list landmark) (name mark : label) (held : landmark -> list (label * holder)) :
  sketch :=
  let m := find_mark marks mark in (name, (mark_pc m, held m)).
