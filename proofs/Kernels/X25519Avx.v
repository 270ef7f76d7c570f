(** The AVX kernel for X25519, as linked into the library, is correct, memory-safe and
    constant-time, and wipes what it used. *)
From Rung.Hints Require Import DivisionStops Limbs.
From Rung.Machine Require Import X86.Load.
From Rung.Objects Require X25519Avx.

Definition limbs : limb_positions := [0; 26; 51; 77; 102; 128; 153; 179; 204; 230]%N.
Definition words : limb_positions := [0; 64; 128; 192]%N.

Definition design := x25519_design (1, 1) [limbs; words].

(** Limb 9 takes the last carry. *)
Definition format : limb_format := {|
  limb_places := limbs;
  limb_range k width := (0, pow2 width - 1 + if (k =? 9)%N then 2^12 else 0);
  coordinate_sign _ := 1
|}.

(** The search finds the low word of each limb, but the code adds whole lanes of 64 bits. *)
Definition in_whole_lanes (h : hints) : hints :=
  let inv := the_invariant h in
  let lane_of v := part v 0 64 false in {|
  the_loop := the_loop h;
  the_invariant := {|
    coordinates := map (fun q => {| terms := map (fun '(w, v) => (w, lane_of v)) (terms q); bias := bias q |})
      (coordinates inv);
    limb_bounds := map (fun '(v, range) => (lane_of v, range)) (limb_bounds inv);
    counter := counter inv; counts_up := counts_up inv; scalar_low := scalar_low inv; scalar_top := scalar_top inv;
    register_bits := register_bits inv; last_bit := last_bit inv |}
|}.

Definition loop_hints : hints.
Proof.
  hints_from (accept h := find_aligned_limb_hints 4 sysv x25519_kernel (load X25519Avx.object) [] design format in
              Accepted (in_whole_lanes h)).
Defined.

Definition stops : list (label * stop).
Proof.
  hints_from (find_division sysv (load X25519Avx.object) design loop_hints 10 2
    (division_in_jasmin (from_assembly X25519Avx.landmarks))).
Defined.

Theorem verified : implements sysv x25519_kernel (load X25519Avx.object).
Proof.
  apply (division_implements sysv [limbs; words] loop_hints 10 2 stops); [reflexivity .. |].
  run_checker.
Qed.
