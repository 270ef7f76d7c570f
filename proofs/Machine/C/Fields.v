(** Trusted. What the functions of lib/field.c promise. *)
From Rung.Machine Require Export FieldKernel C.Load.
From Rung.Machine Require Import C.Statements.

(** * Moduli *)

(** The kinds from 0 to 6. *)
Definition named_primes : list (string * Z) :=
  [("P-192", 2 ^ 192 - 2 ^ 64 - 1); ("P-224", 2 ^ 224 - 2 ^ 96 + 1);
   ("P-256", 2 ^ 256 - 2 ^ 224 + 2 ^ 192 + 2 ^ 96 - 1); ("P-384", 2 ^ 384 - 2 ^ 128 - 2 ^ 96 + 2 ^ 32 - 1);
   ("P-521", 2 ^ 521 - 1); ("2^255-19", 2 ^ 255 - 19); ("2^127-1", 2 ^ 127 - 1)]%string.

(** The kinds from 7 to 9 serve the moduli that are given at run time. *)
Definition acceptable (m : Z) : Prop := m mod 2 = 1 /\ 3 <= m < 2 ^ 521.
Definition run_time_kind (m : Z) : Z := if m <? 2 ^ 256 then 7 else if m <? 2 ^ 384 then 8 else 9.

Definition byte_length (m : Z) : Z := Z.log2 m / 8 + 1.
Definition big_endian (data : bytes) : Z := decode (rev data).

(** A C string, with its final 0. *)
Definition c_string (s : string) : bytes := map (fun c => Z.of_N (Ascii.N_of_ascii c)) (list_ascii_of_string s) ++ [0].

(** * The dispatcher. Its table, in lib/field_dispatch.c, is not modelled: every call goes to one kernel. *)

(** That kernel's format, its place in the table, and the width of [size_t]. *)
Record target := { layout : format; kind : Z; backend : Z; size_t_bits : N }.

Definition dispatcher (T : target) : external := {|
  procedures := [("rung_field_kernel"%string,
    unlinked [ByAddress false 8 None; ByAddress true 8 None; ByAddress true 8 None; ByValue Size; ByValue Size;
              ByAddress true 8 None])];
  own_stack := 12288;
  answers := [("rung_field_backend", ([kind T], backend T));
              ("rung_field_montgomery_bits", ([backend T; kind T], montgomery_bits (layout T)))]%string;
  target_size_bits := Some (size_t_bits T)
|}.

Definition span (start length : Z) : buffer := {| start := start; size := Z.to_N length |}.

Definition RUNG_OK : Z := 0.
Definition RUNG_ERR_FIELD : Z := -4.
Definition zeros (n : Z) : bytes := repeat 0 (Z.to_nat n).

Section Contracts.
  Variable T : target.
  Notation F := (layout T).
  Notation R := (2 ^ montgomery_bits F).
  Notation "args # i" := (nth i args 0) (at level 9, i at level 0).

  (** * Vecs and fields, modulo [m] *)

  Definition group_count (n : Z) : Z := (n + 3) / 4.
  Definition vec_bytes (n : Z) : Z := group_bytes F * group_count n.

  (** Every stream, those past [n] in the last group too, is within the bounds of the format. *)
  Definition is_vec (m n : Z) (v : bytes) : Prop :=
    forall i, 0 <= i < 4 * group_count n -> bounded F m (item (group_bytes F) v (i / 4)) (i mod 4).

  (** Stream [i] of [v] stands for [x]. *)
  Definition stands_for (m : Z) (v : bytes) (i x : Z) : Prop :=
    value F (item (group_bytes F) v (i / 4)) (i mod 4) mod m = (x * R) mod m.

  Definition is_field (m : Z) (f : bytes) : Prop :=
    suits F (firstn 80 f) /\ modulus_of (firstn 80 f) = m /\
    firstn 6 (skipn 80 f) =
      [kind T; backend T; byte_length m; slot_bytes F; Z.b2z (kind T <? 7); Z.b2z (0 <? montgomery_bits F)] /\
    is_vec m 16 (skipn 86 f) /\ forall i, 0 <= i < 16 -> stands_for m (skipn 86 f) i R.

  (** * What all the functions share *)

  Definition addressable (args : list Z) (buffers : list buffer) : Prop :=
    Forall (fun x => x < pow2 (size_t_bits T)) (args ++ map limit buffers).

  Definition field_of (args : list Z) : buffer := span args#0 field_size.

  (** [int f(rung_field *field, input, ...)]. The input is public. *)
  Definition maker (arity : nat) (input : list Z -> buffer) (requires : list Z -> bytes -> Prop)
      (ensures : bytes -> bytes -> Z -> Prop) : contract := {|
    arity := arity; has_result := true; stack_bytes := 12288 + 16384;
    outputs args := [field_of args];
    inputs args := [input args];
    Implements.requires args ins :=
      addressable args [field_of args; input args] /\ apart (field_of args) (input args) /\ requires args (nth 0 ins []);
    Implements.ensures _ ins outs status := ensures (nth 0 ins []) (nth 0 outs []) (signed 32 status);
    public _ ins := ins
  |}.

  (** A function of a field of modulus [m], which is public, and of other inputs, which are secret. *)
  Definition user (m : Z) (arity : nat) (outputs inputs : list Z -> list buffer)
      (requires : list Z -> list bytes -> Prop) (ensures : list Z -> list bytes -> bytes -> Z -> Prop) : contract := {|
    arity := arity; has_result := true; stack_bytes := 12288 + 16384;
    Implements.outputs := outputs;
    Implements.inputs args := field_of args :: inputs args;
    Implements.requires args ins :=
      addressable args (field_of args :: inputs args ++ outputs args) /\ Forall (apart (field_of args)) (outputs args) /\
      is_field m (hd [] ins) /\ requires args (tl ins);
    Implements.ensures args ins outs result := ensures args (tl ins) (nth 0 outs []) result;
    public _ ins := firstn 1 ins
  |}.

  (** * Making a field. Each contract is for the inputs that fail, and those that lead to the kind of [T]. *)

  Definition refused (f : bytes) (status : Z) : Prop := status = RUNG_ERR_FIELD /\ f = zeros field_size.

  Definition names (kind : nat) (name : bytes) (p : Z) : Prop :=
    exists text, nth_error named_primes kind = Some (text, p) /\ name = c_string text.

  (** [length] counts the final 0 of the name, and is 0 for NULL. *)
  Definition rung_field_named (length : Z) : contract := maker 2 (fun args => span args#1 length)
    (fun args name =>
      (args#1 = 0 /\ length = 0 \/ args#1 <> 0 /\ exists text, name = text ++ [0] /\ ~ In 0 text) /\
      forall k p, names k name p -> Z.of_nat k = kind T)
    (fun name f status =>
      (forall k p, names k name p -> status = RUNG_OK /\ is_field p f) /\
      ((forall k p, ~ names k name p) -> refused f status)).

  Definition rung_field_init (_ : Z) : contract := maker 3 (fun args => span args#1 args#2)
    (fun _ modulus => let m := big_endian modulus in acceptable m -> run_time_kind m = kind T)
    (fun modulus f status => let m := big_endian modulus in
      (acceptable m -> status = RUNG_OK /\ is_field m f) /\ (~ acceptable m -> refused f status)).

  Variable m : Z.
  Notation width := (byte_length m).

  Definition rung_field_bytes : contract :=
    user m 1 (fun _ => []) (fun _ => []) (fun _ _ => True) (fun _ _ _ result => result = width).

  (** * Arrays of elements *)

  Definition element (data : bytes) (i : Z) : Z := big_endian (item width data i).
  Definition elements (start n : Z) : buffer := span start (width * n).
  Definition in_place_or_apart (out a : buffer) : Prop := start out = start a \/ apart out a.

  (** It succeeds, and [P] holds of every stream. *)
  Definition for_each (n result : Z) (P : Z -> Prop) : Prop := signed 32 result = RUNG_OK /\ forall i, 0 <= i < n -> P i.

  (** [f(field, out, a, b, n)] *)
  Definition on_elements (op : Z -> Z -> Z) : contract :=
    let array args i := elements args#i args#4 in
    user m 5 (fun args => [array args 1%nat]) (fun args => [array args 2%nat; array args 3%nat])
      (fun args _ => in_place_or_apart (array args 1%nat) (array args 2%nat) /\
                     in_place_or_apart (array args 1%nat) (array args 3%nat))
      (fun args ins out result => for_each args#4 result (fun i =>
         element out i = op (element (nth 0 ins []) i) (element (nth 1 ins []) i) mod m)).

  Definition rung_field_mul := on_elements Z.mul.
  Definition rung_field_add := on_elements Z.add.
  Definition rung_field_sub := on_elements Z.sub.

  Definition rung_field_reduce : contract :=
    let wide args := span args#2 (2 * width * args#3) in
    user m 4 (fun args => [elements args#1 args#3]) (fun args => [wide args])
      (fun args _ => apart (elements args#1 args#3) (wide args))
      (fun args ins out result => for_each args#3 result (fun i =>
         element out i = big_endian (item (2 * width) (nth 0 ins []) i) mod m)).

  Definition rung_field_pow : contract :=
    user m 6 (fun args => [elements args#1 args#5]) (fun args => [elements args#2 args#5; span args#3 args#4])
      (fun args _ => in_place_or_apart (elements args#1 args#5) (elements args#2 args#5) /\
                     apart (elements args#1 args#5) (span args#3 args#4))
      (fun args ins out result => for_each args#5 result (fun i =>
         element out i = element (nth 0 ins []) i ^ big_endian (nth 1 ins []) mod m)).

  Definition inverse_or_zero (x y : Z) : Prop := 0 <= y < m /\ if x mod m =? 0 then y = 0 else (x * y) mod m = 1.

  Definition rung_field_invert : contract :=
    user m 4 (fun args => [elements args#1 args#3]) (fun args => [elements args#2 args#3])
      (fun args _ => in_place_or_apart (elements args#1 args#3) (elements args#2 args#3))
      (fun args ins out result =>
         if kind T <? 7 then for_each args#3 result (fun i => inverse_or_zero (element (nth 0 ins []) i) (element out i))
         else signed 32 result = RUNG_ERR_FIELD /\ out = zeros (width * args#3)).

  (** * Vecs. Each function gives what all of them take, so the bounds hold after any sequence of calls. *)

  Definition vec (start n : Z) : buffer := span start (vec_bytes n).

  Definition rung_vec_size : contract :=
    user m 2 (fun _ => []) (fun _ => []) (fun _ _ => True)
      (fun args _ _ result => result = if vec_bytes args#1 <? pow2 (size_t_bits T) then vec_bytes args#1 else 0).

  Definition rung_vec_load : contract :=
    user m 4 (fun args => [vec args#1 args#3]) (fun args => [elements args#2 args#3])
      (fun args _ => apart (vec args#1 args#3) (elements args#2 args#3))
      (fun args ins out result => is_vec m args#3 out /\
         for_each args#3 result (fun i => stands_for m out i (element (nth 0 ins []) i))).

  Definition rung_vec_store : contract :=
    user m 4 (fun args => [elements args#1 args#3]) (fun args => [vec args#2 args#3])
      (fun args ins => apart (elements args#1 args#3) (vec args#2 args#3) /\ is_vec m args#3 (nth 0 ins []))
      (fun args ins out result => for_each args#3 result (fun i =>
         forall x, stands_for m (nth 0 ins []) i x -> element out i = x mod m)).

  (** [f(field, out, a, b, n)] *)
  Definition on_vecs (op : Z -> Z -> Z) : contract :=
    let array args i := vec args#i args#4 in
    user m 5 (fun args => [array args 1%nat]) (fun args => [array args 2%nat; array args 3%nat])
      (fun args ins => in_place_or_apart (array args 1%nat) (array args 2%nat) /\
                       in_place_or_apart (array args 1%nat) (array args 3%nat) /\
                       is_vec m args#4 (nth 0 ins []) /\ is_vec m args#4 (nth 1 ins []))
      (fun args ins out result => is_vec m args#4 out /\ for_each args#4 result (fun i =>
         forall x y, stands_for m (nth 0 ins []) i x -> stands_for m (nth 1 ins []) i y -> stands_for m out i (op x y))).

  Definition rung_vec_mul := on_vecs Z.mul.
  Definition rung_vec_add := on_vecs Z.add.
  Definition rung_vec_sub := on_vecs Z.sub.

  Definition rung_vec_sqr : contract :=
    user m 4 (fun args => [vec args#1 args#3]) (fun args => [vec args#2 args#3])
      (fun args ins => in_place_or_apart (vec args#1 args#3) (vec args#2 args#3) /\ is_vec m args#3 (nth 0 ins []))
      (fun args ins out result => is_vec m args#3 out /\ for_each args#3 result (fun i =>
         forall x, stands_for m (nth 0 ins []) i x -> stands_for m out i (x * x))).
End Contracts.

(** * The theorems *)

(** The function [name] meets [promise] on each of a back end's ten kernels, which are listed by kind with
    their formats: whatever the back end's number, for both widths of [size_t], and for every modulus or
    length of name. [holds] is [meets c_abi], or its like for a target. *)
Definition on_every_kind (holds : contract -> option program -> Prop) (kernels : list (format * option program))
    (promise : target -> Z -> contract) (source : c_source) (name : string) : Prop :=
  List.length kernels = 10%nat /\
  forall kind F kernel backend bits parameter, nth_error kernels kind = Some (F, kernel) ->
    0 <= backend < 256 -> bits = 32%N \/ bits = 64%N ->
    let T := {| layout := F; kind := Z.of_nat kind; backend := backend; size_t_bits := bits |} in
    holds (promise T parameter) (linked (translate_with (Some (dispatcher T)) source name) kernel).

Arguments on_every_kind _ _ _ _ _%string.
