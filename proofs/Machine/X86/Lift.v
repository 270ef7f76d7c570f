(** Trusted. What each x86-64 instruction does, as micro-operations.

    A write of 32 bits to a general register, or of 128 to a vector register, clears the rest,
    as [Assign] does. A flag that an instruction may change is either set exactly or left
    undefined, and code that reads an undefined flag is stuck. *)
From Rung.Machine Require Export X86.Lanes.
Local Open Scope N_scope.

Definition quad (n : number) : expr := Reg 64 (general_register n).
Definition ymm (n : number) : expr := Reg 256 (vector_register n).
Definition is_zero (x : expr) : expr := Select x (Const 1 0) (Const 1 1).

Definition holds (c : condition) : expr :=
  match c with
  | Always => Const 1 1
  | Below => Reg 1 CF
  | NotBelow => is_zero (Reg 1 CF)
  | Equal => Reg 1 ZF
  | NotEqual => is_zero (Reg 1 ZF)
  end.

Definition undefine_flags : list micro := map Undefine [CF; OF; ZF; SF_PF].

Definition same (a : number) (b : operand) : bool :=
  match b with Register b => a =? b | _ => false end.

Section Instruction.
  (** The offset in the text of the byte after this instruction. *)
  Variable next : Z.

  (** * Operands *)

  Definition locate (a : address) : expr :=
    let plus base displacement := Binary Add 64 base (Const 64 displacement) in
    match a with
    | Based base d => plus (quad base) d
    | Indexed base index scale d =>
        Binary Add 64 (plus (quad base) d)
          (if scale =? 0 then quad index else shifted SHL 64 scale (quad index))
    | Relative d => plus (Reg 64 data_base) (next + d)%Z
    end.

  (** Comes before any use of the operand's value. At most one operand is in memory. *)
  Definition fetch (width : N) (o : operand) : list micro :=
    match o with Memory a => [Load loaded (width / 8) (locate a)] | _ => [] end.

  Definition value (file : number -> register) (width : N) (o : operand) : expr :=
    match o with
    | Register n => Reg width (file n)
    | Memory _ => Reg width loaded
    | Immediate x => Const width x
    end.

  (** The decoder never gives an immediate as a destination. *)
  Definition put (file : number -> register) (width : N) (o : operand) (x : expr) : list micro :=
    match o with
    | Register n => [Assign (file n) x]
    | Memory a => [Store (width / 8) (locate a) x]
    | Immediate _ => []
    end.

  Definition scalar := value general_register.
  Definition put_scalar := put general_register.
  Definition assign (n : number) (x : expr) : list micro := [Assign (general_register n) x].

  (** * Arithmetic *)

  (** [result] gets one bit more than the operands have: the carry or borrow. *)
  Definition with_carry (op : operator) (width : N) (a b : expr) (carry_in : option register) : micro :=
    let plain := Binary op (width + 1) a b in
    Assign result
      match carry_in with Some flag => Binary op (width + 1) plain (Reg 1 flag) | None => plain end.

  Definition low (width : N) : expr := Bits 0 width (Reg (width + 1) result).
  Definition carry (width : N) : expr := Bits width 1 (Reg (width + 1) result).

  Definition arithmetic_body (op : arithmetic) (width : N) (destination source : operand) :=
    let a := scalar width destination in
    let b := scalar width source in
    let additive op carry_in :=
      [with_carry op width a b carry_in; Assign CF (carry width); Undefine OF] in
    let logical op := [Assign result (Binary op width a b); Assign CF (zero 1); Assign OF (zero 1)] in
    let x := match op with AND | OR | XOR | TEST => Reg width result | _ => low width end in
    fetch width destination ++ fetch width source ++
    match op with
    | ADD => additive Add None
    | ADC => additive Add (Some CF)
    | SUB | CMP => additive Sub None
    | SBB => additive Sub (Some CF)
    | AND | TEST => logical And
    | OR => logical Or
    | XOR => logical Xor
    end ++
    [ match op with SUB | CMP | TEST | XOR => Assign ZF (is_zero x) | _ => Undefine ZF end;
      Undefine SF_PF ] ++
    match op with CMP | TEST => [] | _ => put_scalar width destination x end.

  (** xor of a register with itself. SF is the high bit of [SF_PF]. *)
  Definition clear (n : number) : list micro :=
    assign n (zero 64) ++
    [Assign CF (zero 1); Assign OF (zero 1); Assign ZF (Const 1 1); Assign SF_PF (Const 2 1)].

  Definition add_through (flag : register) (destination : number) (source : operand) :=
    fetch 64 source ++
    [with_carry Add 64 (quad destination) (scalar 64 source) (Some flag); Assign flag (carry 64)] ++
    assign destination (low 64).

  Definition full_product (upper lower factor : number) (source : operand) :=
    fetch 64 source ++ [Assign result (Binary Mul 128 (quad factor) (scalar 64 source))] ++
    assign lower (Bits 0 64 (Reg 128 result)) ++ assign upper (Bits 64 64 (Reg 128 result)).

  (** * Instructions *)

  Definition body (i : x86) : list micro :=
    match i with
    | NOP | JUMP _ _ => []
    | RET => Load return_target 8 (locate (Based rsp 0)) :: assign rsp (locate (Based rsp 8))
    | MOV width destination source =>
        fetch width source ++ put_scalar width destination (scalar width source)
    | CMOV c destination source =>
        fetch 64 source ++ assign destination (Select (holds c) (scalar 64 source) (quad destination))
    | LEA destination a => assign destination (locate a)
    | Arithmetic XOR width (Register n) source =>
        if same n source then clear n else arithmetic_body XOR width (Register n) source
    | Arithmetic op width destination source => arithmetic_body op width destination source
    | ADCX destination source => add_through CF destination source
    | ADOX destination source => add_through OF destination source
    | DEC destination =>
        fetch 64 destination ++
        [ Assign result (Binary Sub 64 (scalar 64 destination) (Const 64 1));
          Assign ZF (is_zero (Reg 64 result)); Undefine OF; Undefine SF_PF ] ++
        put_scalar 64 destination (Reg 64 result)
    | NOT destination =>
        fetch 64 destination ++
        put_scalar 64 destination (Binary Xor 64 (scalar 64 destination) (Const 64 (-1)))
    | IMUL destination source factor =>
        fetch 64 source ++
        assign destination (Binary Mul 64 (scalar 64 source) (scalar 64 factor)) ++ undefine_flags
    | MUL source => full_product rdx rax rax source ++ undefine_flags
    | MULX upper lower source => full_product upper lower rdx source
    | Shift direction destination count =>
        assign destination (shifted direction 64 count (quad destination)) ++ undefine_flags
    | SHLD destination source count =>
        assign destination
          (Concat count (Bits (64 - count) count (quad source)) (Bits 0 (64 - count) (quad destination)))
        ++ undefine_flags
    | RORX destination source count =>
        fetch 64 source ++ assign destination (Bits count 64 (Concat 64 (scalar 64 source) (scalar 64 source)))
    | BSWAP destination => assign destination (join 8 (map (part 8 (quad destination)) (rev (below 8))))
    | SetBit x destination i =>
        let above := Bits (i + 1) (63 - i) (quad destination) in
        Assign CF (Bits i 1 (quad destination)) :: map Undefine [OF; ZF; SF_PF] ++
        assign destination (Concat i (Bits 0 i (quad destination)) (Concat 1 (Const 1 x) above))
    | VZERO kept =>
        map (fun n => Assign (vector_register n) (if kept =? 0 then zero 256 else Bits 0 kept (ymm n)))
          (below 16)
    | VMOV width destination source =>
        fetch width source ++
        put vector_register width destination (Bits 0 width (value vector_register 256 source))
    | VMOVQ destination source => fetch 64 source ++ [Assign (vector_register destination) (scalar 64 source)]
    | VPINSRQ destination first source order =>
        let lane i := if i =? choice 0 1 order then scalar 64 source else part 64 (ymm first) i in
        fetch 64 source ++ [Assign (vector_register destination) (join 64 [lane 0; lane 1])]
    | Vector op width destination first second =>
        let x := vector_result op width (ymm first) (value vector_register 256 second) in
        fetch (source_width op width) second ++
        [ Assign (vector_register destination)
            match op with VPXOR => if same first second then zero 256 else x | _ => x end ]
    end.

  (** [numbered] gives the number of the instruction that starts at an offset, if one does. *)
  Definition lift (numbered : Z -> option N) (i : x86) : option instruction :=
    match i with
    | JUMP c displacement =>
        let? target := numbered (next + displacement)%Z in Some (JumpIf (holds c) target)
    | RET => Some (Return (body i))
    | _ => Some (Do (body i))
    end.
End Instruction.
