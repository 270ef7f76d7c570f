(** Trusted. What each kernel of Ed25519 promises, on every back end. lib/edwards_kernels.h declares
    them. *)
From Rung.Spec Require Import Edwards.
From Rung.Spec Require Sha512.
From Rung.Machine Require Export Implements.

(** [void kernel(uint8_t out[n], const uint8_t input[size]..., size_t flag...)]. All inputs are
    secret, and the buffers may overlap in any way. [valid] and [gives] take the flags, then the
    inputs, and [gives] also the output. *)
Definition on_buffers (stack n : N) (sizes : list N) (flag_count : nat) (valid : list Z -> list bytes -> Prop)
    (gives : list Z -> list bytes -> bytes -> Prop) : contract := {|
  arity := 1 + length sizes + flag_count;
  has_result := false;
  stack_bytes := stack;
  outputs args := [ {| start := nth 0 args 0; size := n |} ];
  inputs args := map (fun input => {| start := fst input; size := snd input |}) (combine (tl args) sizes);
  requires args ins := valid (skipn (1 + length sizes) args) ins;
  ensures args ins outs _ := gives (skipn (1 + length sizes) args) ins (nth 0 outs []);
  public _ _ := []
|}.

Definition always_valid (_ : list Z) (_ : list bytes) : Prop := True.

(** A point is 32 bytes for each coordinate: x and y, or X, Y and Z with (x, y) = (X / Z, Y / Z).
    These three need not be below P. *)
Definition coordinate (i : N) (data : bytes) : Z := bits (256 * i) 256 (decode data).

Definition affine (data : bytes) : point := (coordinate 0 data, coordinate 1 data).

Definition projected (data : bytes) : point :=
  (divide (coordinate 0 data) (coordinate 2 data), divide (coordinate 1 data) (coordinate 2 data)).

Definition holds_point (data : bytes) (q : point) : Prop := coordinate 2 data mod P <> 0 /\ projected data = q.

(** (out, state, block) *)
Definition sha512_kernel : contract :=
  on_buffers 4096 64 [64; 128]%N 0 always_valid (fun _ ins out => out = Sha512.compress (nth 0 ins []) (nth 1 ins [])).

(** (out, wide, a, b): wide + a b, mod L. *)
Definition ed25519_scalar_kernel : contract :=
  on_buffers 4096 32 [64; 32; 32]%N 0 always_valid (fun _ ins out =>
    out = encode 32 ((decode (nth 0 ins []) + decode (nth 1 ins []) * decode (nth 2 ins [])) mod L)).

(** (out, scalar) *)
Definition ed25519_base_kernel : contract :=
  on_buffers 4096 96 [32%N] 0 always_valid (fun _ ins out => holds_point out (multiply (decode (nth 0 ins [])) BASE)).

(** (out, s, k, a, c): s BASE - (k a + c). *)
Definition ed25519_combine_kernel : contract :=
  on_buffers 8192 96 [32; 32; 64; 64]%N 0
    (fun _ ins => decode (nth 0 ins []) < 2^253 /\ decode (nth 1 ins []) < 2^253 /\
       on_curve (affine (nth 2 ins [])) = true /\ on_curve (affine (nth 3 ins [])) = true)
    (fun _ ins out => holds_point out
       (add (multiply (decode (nth 0 ins [])) BASE)
          (negate (add (multiply (decode (nth 1 ins [])) (affine (nth 2 ins []))) (affine (nth 3 ins [])))))).

(** (out, encoding): x, y and the word 1; or, if there is no such point, NEUTRAL and the word 0. *)
Definition ed25519_decode_kernel : contract :=
  on_buffers 4096 72 [32%N] 0 always_valid (fun _ ins out =>
    let '(x, y, found) := match decode_point (nth 0 ins []) with Some q => (q, 1) | None => (NEUTRAL, 0) end in
    out = encode 32 x ++ encode 32 y ++ encode 8 found).

(** (out, point, montgomery): the point's encoding; or, if the flag is 1, that of u = (1 + y) / (1 - y). *)
Definition ed25519_encode_kernel : contract :=
  on_buffers 4096 32 [96%N] 1 (fun flags _ => flags = [0] \/ flags = [1]) (fun flags ins out =>
    let q := nth 0 ins [] in
    out = if nth 0 flags 0 =? 0 then encode_point (projected q)
          else encode 32 (divide (coordinate 2 q + coordinate 1 q) (coordinate 2 q - coordinate 1 q))).
