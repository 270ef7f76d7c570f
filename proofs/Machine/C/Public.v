(** Trusted. What the functions of lib/rung.h promise. *)
From Rung.Spec Require X25519 Kummer.
From Rung.Machine Require Export Contracts C.Load.
From Rung.Machine Require Import C.Statements.

(** [int f(uint8_t out[n], const uint8_t input[size]...)] sets [out] to [function inputs] and
    returns 0; or, if that is [None], zeroes [out] and returns -1. All inputs are secret, and
    the buffers may overlap in any way. *)
Definition curve_function (n : N) (sizes : list N) (function : list bytes -> option bytes) : contract := {|
  arity := 1 + List.length sizes;
  has_result := true;
  stack_bytes := 8192;
  outputs args := [ {| start := nth 0 args 0; size := n |} ];
  inputs args := map (fun input => {| start := fst input; size := snd input |}) (combine (tl args) sizes);
  requires _ _ := True;
  ensures _ ins outs status :=
    (outs, signed 32 status) =
    match function ins with Some out => ([out], 0) | None => ([encode (N.to_nat n) 0], -1) end;
  public _ _ := []
|}.

Definition of_scalar (n : N) (f : bytes -> option bytes) := curve_function n [32%N] (fun ins => f (nth 0 ins [])).
Definition of_scalar_and_point (n : N) (f : bytes -> bytes -> option bytes) :=
  curve_function n [32%N; n] (fun ins => f (nth 0 ins []) (nth 1 ins [])).

Definition rung_x25519 := of_scalar_and_point 32 X25519.x25519_dh.
Definition rung_kummer_scalarmult := of_scalar_and_point 48 (fun scalar point => Some (Kummer.scalarmult scalar point)).
Definition rung_kummer_scalarmult_base := of_scalar 48 (fun scalar => Some (Kummer.scalarmult scalar Kummer.BASE)).
Definition rung_kummer_public_key := of_scalar 48 (fun secret => Some (Kummer.public_key secret)).
Definition rung_kummer_dh := of_scalar_and_point 48 Kummer.dh.

(** [rung_wipe(buffer, len)], for every length. *)
Definition rung_wipe : contract := {|
  arity := 2;
  has_result := false;
  stack_bytes := 0;
  outputs args := [ {| start := nth 0 args 0; size := Z.to_N (nth 1 args 0) |} ];
  inputs _ := [];
  requires _ _ := True;
  ensures args _ outs _ := outs = [repeat 0 (Z.to_nat (nth 1 args 0))];
  public _ _ := []
|}.

(** * The prototypes of lib/kernels.h. A call goes straight to one back end's kernel: the
    choice of back end, in lib/backend.c, is not modelled. *)

Definition kernel_prototype (name : string) (n : Z) (flags : list parameter) : option external :=
  let ps := [ByAddress false 8 (Some n); ByAddress true 8 (Some 32); ByAddress true 8 (Some n)] ++ flags in
  Some {| procedures := [(name, unlinked ps)]; own_stack := 4096; answers := []; target_size_bits := None |}.

Definition above_x25519 := translate_with (kernel_prototype "rung_x25519_kernel" 32 []).
Definition above_kummer := translate_with (kernel_prototype "rung_kummer_kernel" 48 [ByValue Size]).
Arguments above_x25519 _ _%string.
Arguments above_kummer _ _%string.
