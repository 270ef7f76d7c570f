(** Trusted. What [rung_x25519_batch] promises, for every count. *)
From Rung.Spec Require X25519.
From Rung.Machine Require Import C.Statements.
From Rung.Machine Require Export C.Signing BatchContracts.

Definition ERR_POINT : Z := -1.

(** [rung_x25519_batch(out, status, scalars, points, n)], with a [size_t] of [bits] bits. Each item is what
    [rung_x25519] gives. Scalars and points are secret, and so is which of them are rejected. *)
Definition rung_x25519_batch (bits : N) : contract :=
  let n args := nth 4 args 0 in
  let array i args := buffer_of (nth i args 0, 32 * n args) in
  let status args := buffer_of (nth 1 args 0, if nth 1 args 0 =? 0 then 0 else n args) in {|
  arity := 5;
  has_result := true;
  stack_bytes := 12288;
  inputs args := [array 2%nat args; array 3%nat args];
  outputs args := [array 0%nat args; status args];
  requires args _ :=
    let out := array 0%nat args in
    Forall (fun b => limit b < pow2 bits) [out; status args; array 2%nat args; array 3%nat args] /\
    Forall (fun b => start b = start out \/ apart out b) [array 2%nat args; array 3%nat args] /\
    apart out (status args);
  ensures args ins outs result :=
    let indices := seq 0 (Z.to_nat (n args)) in
    let shared i := X25519.x25519_dh (item i ins#0) (item i ins#1) in
    signed 32 result = (if existsb (fun i => if shared i then false else true) indices then ERR_POINT else OK) /\
    forall i, In i indices ->
      item i outs#0 = match shared i with Some secret => secret | None => encode 32 0 end /\
      (nth 1 args 0 <> 0 -> signed 8 (nth i outs#1 0) = if shared i then OK else ERR_POINT);
  public _ _ := []
|}.

(** * The theorem. A call goes straight to one back end's kernel: the dispatchers are not modelled. *)

(** Whether the back end has a kernel for four ladders at once. *)
Inductive grouping := Singly | ByFours (kernel : option program).

(** Where there is none, a call of it is stuck. *)
Definition four_kernel (g : grouping) : option program :=
  match g with Singly => Some {| text := []; constants := [] |} | ByFours kernel => kernel end.

Local Open Scope string_scope.

(** The declarations of lib/x25519_dispatch.h, and [rung_x25519_kernel]. *)
Definition batch_external (g : grouping) (bits : N) (ps : list (string * procedure)) : external := {|
  procedures := ps;
  own_stack := 4096;
  answers := [("rung_x25519_runs_at_once", ([4], if g then 0 else 1))];
  target_size_bits := Some bits
|}.

Definition translate_batch (single : option program) (g : grouping) (bits : N) (source : c_source) : option program :=
  let? (ps, data) := lay_out 0
    [("rung_x25519_kernel", prototype 2 0, single); ("rung_x25519_four_kernel", prototype 2 0, four_kernel g)] in
  let? p := translate_with (Some (batch_external g bits ps)) source "rung_x25519_batch" in
  Some {| text := text p; constants := (constants p ++ data)%list |}.

(** [holds] is [meets c_abi], or [meets_on] an Arm target. *)
Definition batch_meets (holds : contract -> option program -> Prop) (single : option program) (g : grouping)
    (source : c_source) : Prop :=
  forall bits, bits = 32%N \/ bits = 64%N -> holds (rung_x25519_batch bits) (translate_batch single g bits source).
