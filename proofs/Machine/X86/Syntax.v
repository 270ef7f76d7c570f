(** Trusted. The x86-64 instructions that are modelled, with operands in Intel's order:
    the destination comes first. Widths and counts are in bits. *)
From Rung.Machine Require Export Micro.

(** From 0 to 15, as encoded. The instruction says whether it is general or vector. *)
Definition number := N.

Inductive address :=
| Based (base : number) (displacement : Z)
| Indexed (base index : number) (log_scale : N) (displacement : Z)
(** rip-relative, as it would be if the text started where the read-only data does. *)
| Relative (displacement : Z).

Inductive operand := Register (n : number) | Memory (a : address) | Immediate (x : Z).

Inductive condition := Always | Below | NotBelow | Equal | NotEqual.

Inductive arithmetic := ADD | OR | ADC | SBB | AND | SUB | XOR | CMP | TEST.

Inductive shift := SHL | SHR | SAR.

(** The first [N] of several is the width of a lane. [order] is the immediate byte. *)
Inductive vector :=
| VPADD (lane : N) | VPSUB (lane : N) | VPMULUDQ | VPMULDQ
| VPAND | VPOR | VPXOR
| VPSHIFT (direction : shift) (lane count : N) | VPSRLVQ
| VPUNPCKL (lane : N) | VPUNPCKH (lane : N)
| VPALIGNR (count : N)
| VPSHUFB | VPERMD | VPSHUFD (order : Z) | VPERMQ (order : Z) | VPERM2I128 (order : Z)
| VPBLENDD (order : Z) | VPBLENDVB (mask : number)
| VPBROADCAST (lane : N) | VINSERTI128 (order : Z).

(** An instruction without a width has 64-bit operands. *)
Inductive x86 :=
| NOP  (* also endbr64 and lfence, which change no state that is modelled *)
| RET
| JUMP (c : condition) (displacement : Z)
| MOV (width : N) (destination source : operand)
| CMOV (c : condition) (destination : number) (source : operand)
| LEA (destination : number) (a : address)
| Arithmetic (op : arithmetic) (width : N) (destination source : operand)
| ADCX (destination : number) (source : operand)
| ADOX (destination : number) (source : operand)
| DEC (destination : operand)
| NOT (destination : operand)
| IMUL (destination : number) (source factor : operand)
| MUL (source : operand)
| MULX (high low : number) (source : operand)
| Shift (direction : shift) (destination : number) (count : N)
| SHLD (destination source : number) (count : N)
| RORX (destination : number) (source : operand) (count : N)
| BSWAP (destination : number)
| SetBit (value : Z) (destination : number) (position : N)  (* btr, bts *)
| VZERO (kept : N)  (* vzeroall, vzeroupper *)
| VMOV (width : N) (destination source : operand)  (* vmovq, vmovdqu *)
| VMOVQ (destination : number) (general : operand)
| VPINSRQ (destination first : number) (general : operand) (order : Z)
(** An operation with one source takes it from [second]. *)
| Vector (op : vector) (width : N) (destination first : number) (second : operand).
