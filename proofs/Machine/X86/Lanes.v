(** Trusted. What each vector operation computes, lane by lane. Lane 0 is the lowest. *)
From Rung.Machine Require Export X86.Registers.
Local Open Scope N_scope.

Definition zero (width : N) : expr := Const width 0.

Fixpoint join (lane : N) (parts : list expr) : expr :=
  match parts with
  | [] => zero 0
  | [last] => last
  | low :: rest => Concat lane low (join lane rest)
  end.

Definition part (lane : N) (x : expr) (i : N) : expr := Bits (lane * i) lane x.

(** For count < width. *)
Definition shifted (direction : shift) (width count : N) (x : expr) : expr :=
  match direction with
  | SHL => Concat count (zero count) (Bits 0 (width - count) x)
  | SHR => Bits count (width - count) x
  | SAR => SignExtend (width - count) width (Bits count (width - count) x)
  end.

(** Bits of an immediate byte. *)
Definition choice (offset width : N) (order : Z) : N := Z.to_N (bits offset width order).

(** How much of a second operand in memory is read. *)
Definition source_width (op : vector) (width : N) : N :=
  match op with VPBROADCAST lane => lane | VINSERTI128 _ => 128 | _ => width end.

Definition vector_result (op : vector) (width : N) (a b : expr) : expr :=
  let each lane f := join lane (map f (below (width / lane))) in
  let lanewise op lane := each lane (fun i => Binary op lane (part lane a i) (part lane b i)) in
  let products widen :=
    each 64 (fun i => Binary Mul 64 (widen (part 32 a (2 * i))) (widen (part 32 b (2 * i)))) in
  (* Within each 128 bits, interleaves one half of [a] with the same half of [b]. *)
  let unpack lane half :=
    let count := 128 / lane in
    each lane (fun i =>
      part lane (if N.even i then a else b) (count * (i / count) + (half * count + i mod count) / 2)) in
  match op with
  | VPADD lane => lanewise Add lane
  | VPSUB lane => lanewise Sub lane
  | VPMULUDQ => products (fun x => x)
  | VPMULDQ => products (SignExtend 32 64)
  | VPAND => lanewise And 64
  | VPOR => lanewise Or 64
  | VPXOR => lanewise Xor 64
  | VPSHIFT direction lane count => each lane (fun i => shifted direction lane count (part lane b i))
  | VPSRLVQ =>
      each 64 (fun i =>
        Select (Bits (64 * i + 6) 58 b) (zero 64) (Binary ShiftRight 64 (part 64 a i) (Bits (64 * i) 6 b)))
  | VPUNPCKL lane => unpack lane 0
  | VPUNPCKH lane => unpack lane 1
  | VPALIGNR count => each 128 (fun i => Bits count 128 (Concat 128 (part 128 b i) (part 128 a i)))
  | VPSHUFB =>
      each 8 (fun i =>
        Select (Bits (8 * i + 7) 1 b) (zero 8)
          (Binary ShiftRight 8 (part 128 a (i / 16)) (Concat 3 (zero 3) (Bits (8 * i) 4 b))))
  | VPERMD => each 32 (fun i => Binary ShiftRight 32 b (Concat 5 (zero 5) (Bits (32 * i) 3 a)))
  | VPSHUFD order => each 32 (fun i => part 32 b (4 * (i / 4) + choice (2 * (i mod 4)) 2 order))
  | VPERMQ order => each 64 (fun i => part 64 b (choice (2 * i) 2 order))
  | VPERM2I128 order =>
      each 128 (fun i =>
        if choice (4 * i + 3) 1 order =? 1 then zero 128
        else part 128 (if choice (4 * i + 1) 1 order =? 1 then b else a) (choice (4 * i) 1 order))
  | VPBLENDD order => each 32 (fun i => part 32 (if choice i 1 order =? 1 then b else a) i)
  | VPBLENDVB mask =>
      each 8 (fun i =>
        Select (Bits (8 * i + 7) 1 (Reg 256 (vector_register mask))) (part 8 b i) (part 8 a i))
  | VPBROADCAST lane => each lane (fun _ => part lane b 0)
  | VINSERTI128 order => each 128 (fun i => if i =? choice 0 1 order then part 128 b 0 else part 128 a i)
  end.
