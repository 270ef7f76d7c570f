(** Trusted. The opcodes that are modelled. Every other byte string is refused.

    An opcode is written as in Intel's manual, with its mandatory prefix and escape bytes, as
    one number: 66 0F 38 F6 is 0x660F38F6. *)
From Rung.Machine Require Export X86.Operands.

Definition concatenate (opcode : bytes) : Z := decode (rev opcode).

Definition lookup {T} (table : list (N * T)) (n : N) : reader T :=
  match find (fun row => (fst row =? n)%N) table with Some (_, x) => yield x | None => refuse end.

Definition arithmetic_of :=
  lookup [(0, ADD); (1, OR); (2, ADC); (3, SBB); (4, AND); (5, SUB); (6, XOR); (7, CMP)]%N.
Definition condition_of := lookup [(2, Below); (3, NotBelow); (4, Equal); (5, NotEqual)]%N.

(** * Without a VEX prefix *)

Definition jump (opcode : Z) : reader x86 :=
  let by_offset c count := let* d := next_signed count in yield (JUMP c d) in
  match opcode with
  | 0xEB => by_offset Always 1%nat
  | 0xE9 => by_offset Always 4%nat
  | 0x72 | 0x73 | 0x74 | 0x75 => let* c := condition_of (field 0 4 opcode) in by_offset c 1%nat
  | 0x0F82 | 0x0F83 | 0x0F84 | 0x0F85 =>
      let* c := condition_of (field 0 4 opcode) in by_offset c 4%nat
  | _ => refuse
  end.

(** These have a ModRM byte, and are modelled only with REX.W. *)
Definition quadword (opcode : Z) (reg : number) (rm : operand) : reader x86 :=
  match opcode with
  | 0x8D => match rm with Memory a => yield (LEA reg a) | _ => refuse end
  | 0x0F42 | 0x0F43 | 0x0F44 | 0x0F45 =>
      let* c := condition_of (field 0 4 opcode) in yield (CMOV c reg rm)
  | 0x660F38F6 => yield (ADCX reg rm)
  | 0xF30F38F6 => yield (ADOX reg rm)
  | 0xFF => require (reg =? 1)%N in yield (DEC rm)
  | 0xF7 => lookup [(2, NOT rm); (4, MUL rm)]%N reg
  | 0x0FAF => yield (IMUL reg rm (Register reg))
  | 0x69 => let* x := immediate 4 in yield (IMUL reg rm x)
  | 0x6B => let* x := immediate 1 in yield (IMUL reg rm x)
  | 0xC1 | 0xD1 =>
      let* direction := lookup [(4, SHL); (5, SHR); (7, SAR)]%N reg in
      let* r := only_register rm in
      let* count := if opcode =? 0xD1 then yield 1%N else count_below 64 in
      yield (Shift direction r count)
  | 0x0FA4 => let* r := only_register rm in let* count := count_below 64 in yield (SHLD r reg count)
  | 0x0FBA =>
      let* value := lookup [(5%N, 1); (6%N, 0)] reg in
      let* r := only_register rm in let* i := count_below 64 in yield (SetBit value r i)
  | _ => refuse
  end.

Definition with_modrm (wide : bool) (opcode : Z) (reg : number) (rm : operand) : reader x86 :=
  let width := if wide then 64%N else 32%N in
  let compute digit destination source :=
    let* op := arithmetic_of digit in yield (Arithmetic op width destination source) in
  match opcode with
  | 0x01 | 0x09 | 0x11 | 0x19 | 0x21 | 0x29 | 0x31 | 0x39 =>
      compute (field 3 3 opcode) rm (Register reg)
  | 0x03 | 0x0B | 0x13 | 0x1B | 0x23 | 0x2B | 0x33 | 0x3B =>
      compute (field 3 3 opcode) (Register reg) rm
  | 0x81 => let* x := immediate 4 in compute reg rm x
  | 0x83 => let* x := immediate 1 in compute reg rm x
  | 0x85 => yield (Arithmetic TEST width rm (Register reg))
  | 0x89 => yield (MOV width rm (Register reg))
  | 0x8B => yield (MOV width (Register reg) rm)
  | 0xC7 => require (reg =? 0)%N in let* x := immediate 4 in yield (MOV width rm x)
  | _ => require wide in quadword opcode reg rm
  end.

Definition general (e : extension) (opcode : Z) : reader x86 :=
  let width := if W e then 64%N else 32%N in
  match opcode with
  | 0x05 | 0x0D | 0x15 | 0x1D | 0x25 | 0x2D | 0x35 | 0x3D =>
      require negb (R e || X e || B e) in
      let* op := arithmetic_of (field 3 3 opcode) in
      let* x := immediate 4 in yield (Arithmetic op width (Register 0%N) x)
  | 0xB8 | 0xB9 | 0xBA | 0xBB | 0xBC | 0xBD | 0xBE | 0xBF =>
      require negb (R e || X e) in
      let* x := immediate (if W e then 8 else 4) in
      yield (MOV width (Register (extend (B e) (field 0 3 opcode))) x)
  | 0x0FC8 | 0x0FC9 | 0x0FCA | 0x0FCB | 0x0FCC | 0x0FCD | 0x0FCE | 0x0FCF =>
      require W e && negb (R e || X e) in yield (BSWAP (extend (B e) (field 0 3 opcode)))
  | _ => let* (reg, rm) := modrm e in with_modrm (W e) opcode reg rm
  end.

(** The opcode that starts with the byte [first]. *)
Definition escaped (first : Z) : reader bytes :=
  if first =? 0x0F then
    let* second := next_byte in
    if second =? 0x38 then let* third := next_byte in yield [first; second; third]
    else yield [first; second]
  else yield [first].

(** [prefix] has been read, and then [first]: a REX prefix, or the start of the opcode. *)
Definition legacy (prefix : bytes) (first : Z) : reader x86 :=
  if (field 4 4 first =? 4)%N then
    let e := {| W := bit first 3; R := bit first 2; X := bit first 1; B := bit first 0 |} in
    let* opcode := bind next_byte escaped in general e (concatenate (prefix ++ opcode))
  else
    let* opcode := escaped first in
    let opcode := concatenate (prefix ++ opcode) in
    fun c => match jump opcode c with
             | None => general {| W := false; R := false; X := false; B := false |} opcode c
             | found => found
             end.

(** * With a VEX prefix. [v] is VEX.vvvv, inverted, and [long] is VEX.L. *)

(** The immediate of a vpblendw that splits no doubleword, as that of the vpblendd that does the same. *)
Definition whole_doublewords : reader Z :=
  let* words := next_byte in
  let chosen i := lookup [(0%N, 0); (3%N, 1)] (field (2 * i) 2 words) in
  let* a := chosen 0 in let* b := chosen 1 in let* c := chosen 2 in let* d := chosen 3 in
  yield (a + 2 * b + 4 * c + 8 * d).

Definition vex (opcode : Z) (e : extension) (v : number) (long : bool) : reader x86 :=
  let* (reg, rm) := modrm e in
  let width := if long then 256%N else 128%N in
  let binary op := yield (Vector op width reg v rm) in
  let unary op := require (v =? 0)%N in binary op in
  let move width destination source := require (v =? 0)%N in yield (VMOV width destination source) in
  let shift lane :=
    let* direction := lookup [(2, SHR); (6, SHL)]%N reg in
    let* r := only_register rm in let* count := count_below lane in
    yield (Vector (VPSHIFT direction lane count) width v 0%N (Register r)) in
  if W e then
    match opcode with
    | 0xF20F38F6 => require negb long in yield (MULX reg v rm)
    | 0xF20F3AF0 =>
        require negb long && (v =? 0)%N in let* count := count_below 64 in yield (RORX reg rm count)
    | 0x660F6E => require negb long && (v =? 0)%N in yield (VMOVQ reg rm)
    | 0x660F3845 => binary VPSRLVQ
    | 0x660F3A00 => require long in let* order := next_byte in unary (VPERMQ order)
    | 0x660F3A22 => require negb long in let* order := next_byte in yield (VPINSRQ reg v rm order)
    | _ => refuse
    end
  else
    match opcode with
    | 0xF30F6F => move width (Register reg) rm
    | 0xF30F7F => move width rm (Register reg)
    | 0xF30F7E => require negb long in move 64%N (Register reg) rm
    | 0x660FFE => binary (VPADD 32)
    | 0x660FD4 => binary (VPADD 64)
    | 0x660FFA => binary (VPSUB 32)
    | 0x660FFB => binary (VPSUB 64)
    | 0x660FF4 => binary VPMULUDQ
    | 0x660F3828 => binary VPMULDQ
    | 0x660FDB => binary VPAND
    | 0x660FEB => binary VPOR
    | 0x660FEF => binary VPXOR
    | 0x660F72 => shift 32%N
    | 0x660F73 => shift 64%N
    | 0x660F62 => binary (VPUNPCKL 32)
    | 0x660F6C => binary (VPUNPCKL 64)
    | 0x660F6A => binary (VPUNPCKH 32)
    | 0x660F6D => binary (VPUNPCKH 64)
    | 0x660F3800 => binary VPSHUFB
    | 0x660F3836 => require long in binary VPERMD
    | 0x660F3858 => unary (VPBROADCAST 32)
    | 0x660F3859 => unary (VPBROADCAST 64)
    | 0x660F70 => let* order := next_byte in unary (VPSHUFD order)
    | 0x660F3A02 => let* order := next_byte in binary (VPBLENDD order)
    | 0x660F3A0E => require negb long in let* order := whole_doublewords in binary (VPBLENDD order)
    | 0x660F3A0F => let* count := count_below 16 in binary (VPALIGNR (8 * count))
    | 0x660F3A38 => require long in let* order := next_byte in binary (VINSERTI128 order)
    | 0x660F3A46 => require long in let* order := next_byte in binary (VPERM2I128 order)
    | 0x660F3A4C =>
        let* b := next_byte in require (field 0 4 b =? 0)%N in binary (VPBLENDVB (field 4 4 b))
    | _ => refuse
    end.

(** [last] is the last byte of the prefix, in either of its forms. *)
Definition after_vex (e : extension) (escape : bytes) (last : Z) : reader x86 :=
  let* prefix := lookup [(1%N, 0x66); (2%N, 0xF3); (3%N, 0xF2)] (field 0 2 last) in
  let* opcode := next_byte in
  vex (concatenate (prefix :: escape ++ [opcode])) e (15 - field 3 4 last)%N (bit last 2).

Definition vex2 : reader x86 :=
  let* b := next_byte in
  after_vex {| W := false; R := negb (bit b 7); X := false; B := false |} [0x0F] b.

Definition vex3 : reader x86 :=
  let* a := next_byte in let* b := next_byte in
  let* escape := lookup [(1%N, [0x0F]); (2%N, [0x0F; 0x38]); (3%N, [0x0F; 0x3A])] (field 0 5 a) in
  after_vex {| W := bit b 7; R := negb (bit a 7); X := negb (bit a 6); B := negb (bit a 5) |} escape b.

(** * Instructions that are modelled in one spelling only *)

(** What assemblers align code with. *)
Definition padding : list bytes :=
  let long := [0x0F; 0x1F; 0x84; 0; 0; 0; 0; 0] in
  [ [0x90]; [0x66; 0x90]; [0x0F; 0x1F; 0]; [0x0F; 0x1F; 0x40; 0]; [0x0F; 0x1F; 0x44; 0; 0];
    [0x66; 0x0F; 0x1F; 0x44; 0; 0]; [0x0F; 0x1F; 0x80; 0; 0; 0; 0]; long; 0x66 :: long ]
  ++ map (fun count => repeat 0x66 count ++ 0x2E :: long) (seq 1 6).

Definition spellings : list (bytes * x86) :=
  [ ([0xC3], RET);
    ([0xF3; 0x0F; 0x1E; 0xFA], NOP);  (* endbr64 *)
    ([0x0F; 0xAE; 0xE8], NOP);  (* lfence *)
    ([0xC5; 0xF8; 0x77], VZERO 128);
    ([0xC5; 0xFC; 0x77], VZERO 0) ]
  ++ map (fun nop => (nop, NOP)) padding.

Fixpoint starts_with (prefix data : bytes) : bool :=
  match prefix, data with
  | [], _ => true
  | a :: prefix, b :: data => if a =? b then starts_with prefix data else false
  | _, [] => false
  end.

(** * One instruction *)

Definition next_instruction : reader x86 := fun c =>
  match find (fun row => starts_with (fst row) (unread c)) spellings with
  | Some (spelling, i) => let* _ := next_bytes (length spelling) in yield i
  | None =>
      let* first := next_byte in
      match first with
      | 0xC5 => vex2
      | 0xC4 => vex3
      | 0x66 | 0xF3 => bind next_byte (legacy [first])
      | _ => legacy [] first
      end
  end c.
