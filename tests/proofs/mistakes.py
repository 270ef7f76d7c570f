"""Mistakes that are put into a copy of the models, all at once. The tests must catch each.

For the instructions that match a pattern: a file of the model, a piece of it, and its replacement.
"""

X86_64 = {
    r"vpmuldq %": ("X86/Lanes.v", "products (SignExtend 32 64)", "products (fun x => x)"),
    r"vpsrlvq %": ("X86/Lanes.v", "Bits (64 * i + 6) 58 b", "Bits (64 * i + 6) 26 b"),
    r"adox %": ("X86/Lift.v", "add_through OF", "add_through CF"),
    r"dec %": ("X86/Lift.v", "Undefine OF; Undefine SF_PF ]", "Undefine SF_PF ]"),
    r"mulx %\w+,(%\w+),\1$": (
        "X86/Lift.v",
        "assign lower (Bits 0 64 (Reg 128 result)) ++ assign upper (Bits 64 64 (Reg 128 result))",
        "assign upper (Bits 64 64 (Reg 128 result)) ++ assign lower (Bits 0 64 (Reg 128 result))",
    ),
    r"mul %": ("X86/Lift.v", "full_product rdx rax rax", "full_product rax rdx rax"),
    r"vpblendw \S+,%": ("X86/Decode.v", "4 * c + 8 * d", "8 * c + 4 * d"),
    r"jump": ("X86/Lift.v", "NotBelow => is_zero (Reg 1 CF)", "NotBelow => Reg 1 CF"),
    r"vpaddq .*%rip": ("X86/Lift.v", "(next + d)%Z", "(next + d - 1)%Z"),
    r"lea .*,8\)": ("X86/Lift.v", "shifted SHL 64 scale", "shifted SHL 64 (N.min scale 2)"),
    # The result is right, but the CPU reads more. Only a guard page shows it.
    r"vpunpcklqdq [^%]*\(%r(?!ip).*ymm": (
        "X86/Lanes.v",
        "| VINSERTI128 _ => 128",
        "| VPUNPCKL _ => width - 64 | VINSERTI128 _ => 128",
    ),
}

ON_BOTH_ARMS = {
    r"smull|vmull\.s32": ("Arm/Neon.v", "extend is_signed 32 64", "extend false 32 64"),
    r"v?bit ": ("Arm/Neon.v", "6 => Some (select m n d)", "6 => Some (select m d n)"),
    r"subs ": ("Arm/Scalar.v", "Assign NF (sign difference)", "Assign NF zero"),
}

ARM = {
    "aarch64": ON_BOTH_ARMS
    | {
        r"add v\d+\.2s": ("A64/Vector.v", '[Assign (doubleword (2 * f "d" + 1)) zero]', "[]"),
        r"add x\d+, xzr": ("A64/General.v", '(x f "D") (x f "N") b', '(x f "D") (x_or_sp f "N") b'),
        r"ldp x.*#-": ("A64/General.v", "signed_field 7", "signed_field 8"),
        r"jump: cbnz w": (
            "A64/General.v",
            'Jump (value (x f "T"))',
            'Jump (value (or_zero 64 (f "T")))',
        ),
    },
    "armv7": ON_BOTH_ARMS
    | {
        r"vld1": ("A32/Vector.v", "(plus base 16)", "(plus base 8)"),
        r"vshrn": ("A32/Vector.v", 'narrow (32 - f "i")', 'narrow (31 - f "i")'),
        r"jump: bne": ("A32/General.v", "is_zero (Reg 1 ZF) else", "is_zero (Reg 1 CF) else"),
    },
}

ALL = list(dict.fromkeys(edit for table in (X86_64, *ARM.values()) for edit in table.values()))
