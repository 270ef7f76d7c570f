(** Trusted. What the functions of lib/rung.h above the kernels of Ed25519 promise, for messages of
    every length. Streams.v has the functions that take a message in pieces. *)
From Rung.Spec Require Sha512 Ed25519 X25519.
From Rung.Machine Require Export EdwardsContracts C.Load.
From Rung.Machine Require Import C.Syntax.

(** * What all the functions share *)

(** What an argument is. A [State] is read and written. A [Message] is followed by its [Length]. *)
Inductive role := Input (n : N) | Output (n : N) | State (n : N) | Message | Length.

Definition is_buffer (r : role) : bool := match r with Length => false | _ => true end.
Definition is_read (r : role) : bool := match r with Output _ | Length => false | _ => true end.
Definition is_written (r : role) : bool := match r with Output _ | State _ => true | _ => false end.

Definition extent_of (r : role) (later : list Z) : Z :=
  match r with Input n | Output n | State n => Z.of_N n | _ => hd 0 later end.

(** The address and length of each argument whose role is [chosen]. *)
Fixpoint ranges (chosen : role -> bool) (roles : list role) (args : list Z) : list (Z * Z) :=
  match roles, args with
  | r :: roles, a :: args => (if chosen r then [(a, extent_of r args)] else []) ++ ranges chosen roles args
  | _, _ => []
  end.

Definition buffer_of (range : Z * Z) : buffer := {| start := fst range; size := Z.to_N (snd range) |}.

(** The later arguments that may not overlap the first. All other overlaps are allowed. *)
Definition kept_from (first : role) : role -> bool :=
  match first with State _ => is_buffer | Output _ => is_written | _ => fun _ => false end.

Definition member (offset n : Z) (data : bytes) : bytes := firstn (Z.to_nat n) (skipn (Z.to_nat offset) data).

(** [int f(...)], with a [size_t] of [bits] bits. [promise] takes the bytes of the buffers that are read,
    then of those that are written, then the status. The contents of all buffers are secret, but for
    the bytes of the first at the offsets [revealed]. *)
Definition c_function (roles : list role) (revealed : list Z) (promise : list bytes -> list bytes -> Z -> Prop)
    (bits : N) : contract := {|
  arity := List.length roles;
  has_result := true;
  stack_bytes := 12288;
  inputs args := map buffer_of (ranges is_read roles args);
  outputs args := map buffer_of (ranges is_written roles args);
  requires args _ :=
    let first := buffer_of (hd 0 args, extent_of (hd Length roles) (tl args)) in
    Forall (fun r => limit (buffer_of r) < pow2 bits) (ranges is_buffer roles args) /\
    Forall (fun r => apart first (buffer_of r)) (ranges (kept_from (hd Length roles)) (tl roles) (tl args));
  ensures _ ins outs result := promise ins outs (signed 32 result);
  public _ ins := map (fun offset => member offset 1 (hd [] ins)) revealed
|}.

Definition OK : Z := 0.
Definition ERR_SIGNATURE : Z := -5.
Definition ERR_CONTEXT : Z := -6.
Definition ERR_STREAM : Z := -7.

Definition length_of (data : bytes) : Z := Z.of_nat (List.length data).
Definition zeroed (n : Z) : bytes := repeat 0 (Z.to_nat n).

Notation "buffers # i" := (@nth bytes i buffers []) (at level 9, i at level 0).

(** * Hashing and keys *)

Definition rung_sha512 := c_function [Output 64; Message; Length] []
  (fun ins outs status => status = OK /\ outs#0 = Sha512.sha512 ins#0).

Definition rung_x25519_base := c_function [Output 32; Input 32] []
  (fun ins outs status => status = OK /\ outs#0 = X25519.x25519 ins#0 X25519.BASE).

Definition prefix_of (seed : bytes) : bytes := skipn 32 (Sha512.sha512 seed).

(** The key of [seed] is in [data], from [offset] on. *)
Definition key_at (offset : Z) (seed data : bytes) : Prop :=
  member offset 32 data = encode 32 (Ed25519.secret_scalar seed) /\
  member (offset + 32) 32 data = prefix_of seed /\ member (offset + 64) 32 data = Ed25519.public_key seed.

Definition rung_ed25519_expand := c_function [Output 96; Output 32; Input 32] []
  (fun ins outs status => status = OK /\ key_at 0 ins#0 outs#0 /\ outs#1 = Ed25519.public_key ins#0).

(** * Signing and verifying. The domain is [None] if the context is too long. *)

Definition in_context (prehashed : Z) (context : bytes) : option bytes :=
  if 255 <? length_of context then None else Some (Ed25519.domain prehashed context).

Definition signs (domain : option bytes) (message key signature : bytes) (status : Z) : Prop :=
  match domain with
  | Some domain => status = OK /\ forall seed, key_at 0 seed key -> signature = Ed25519.sign domain seed message
  | None => status = ERR_CONTEXT /\ signature = zeroed 64
  end.

Definition rung_ed25519_sign := c_function [Output 64; Message; Length; Input 96] []
  (fun ins outs => signs (Some Ed25519.PURE) ins#0 ins#1 outs#0).
Definition rung_ed25519ctx_sign := c_function [Output 64; Message; Length; Message; Length; Input 96] []
  (fun ins outs => signs (in_context 0 ins#1) ins#0 ins#2 outs#0).
Definition rung_ed25519ph_sign := c_function [Output 64; Input 64; Message; Length; Input 96] []
  (fun ins outs => signs (in_context 1 ins#1) ins#0 ins#2 outs#0).

Definition verdict (strict : bool) (domain : option bytes) (key message signature : bytes) : Z :=
  match domain with
  | Some domain => if Ed25519.verify strict domain key message signature then OK else ERR_SIGNATURE
  | None => ERR_CONTEXT
  end.

Definition verify_pure (strict : bool) := c_function [Input 64; Message; Length; Input 32] []
  (fun ins _ status => status = verdict strict (Some Ed25519.PURE) ins#2 ins#1 ins#0).
Definition verify_ctx (strict : bool) := c_function [Input 64; Message; Length; Message; Length; Input 32] []
  (fun ins _ status => status = verdict strict (in_context 0 ins#2) ins#3 ins#1 ins#0).
Definition verify_ph (strict : bool) := c_function [Input 64; Input 64; Message; Length; Input 32] []
  (fun ins _ status => status = verdict strict (in_context 1 ins#2) ins#3 ins#1 ins#0).

Definition rung_ed25519_verify := verify_pure true.
Definition rung_ed25519_verify_zip215 := verify_pure false.
Definition rung_ed25519ctx_verify := verify_ctx true.
Definition rung_ed25519ctx_verify_zip215 := verify_ctx false.
Definition rung_ed25519ph_verify := verify_ph true.
Definition rung_ed25519ph_verify_zip215 := verify_ph false.

(** * The theorems. A call goes straight to one back end's kernel: lib/edwards_dispatch.c is not modelled. *)

(** [void name(uint8_t *out, const uint8_t *input..., size_t...)] *)
Definition prototype (inputs sizes : nat) : list parameter :=
  ByAddress false 8 None :: repeat (ByAddress true 8 None) inputs ++ repeat (ByValue Size) sizes.

Local Open Scope string_scope.

Definition sha512_callees (sha512 wipe : option program) : callees :=
  [("rung_sha512_kernel", prototype 2 0, sha512); ("rung_wipe", prototype 0 1, wipe)].

Definition base_callees (base encode : option program) : callees :=
  [("rung_ed25519_base_kernel", prototype 1 0, base); ("rung_ed25519_encode_kernel", prototype 1 1, encode)].

Definition ed25519_callees (sha512 scalar decode base combine encode wipe : option program) : callees :=
  ("rung_ed25519_scalar_kernel", prototype 3 0, scalar) :: ("rung_ed25519_decode_kernel", prototype 1 0, decode) ::
  ("rung_ed25519_combine_kernel", prototype 4 0, combine) ::
  (base_callees base encode ++ sha512_callees sha512 wipe)%list.

(** The function [name], above the callees [cs], meets [promise] for both widths of [size_t]. *)
Definition meets_above (cs : callees) (promise : N -> contract) (source : c_source) (name : string) : Prop :=
  forall bits, bits = 32%N \/ bits = 64%N -> meets c_abi (promise bits) (translate_above cs bits source name).

Arguments meets_above _ _ _ _%string.
