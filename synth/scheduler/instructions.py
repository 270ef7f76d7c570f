"""The vector instructions that can be scheduled: how Jasmin spells each, and its encoding."""

from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Instruction:
    form: str  # of the operands a and b, and the immediate i. With one operand, there is no a.
    opcode: int  # 0x100 times the VEX opcode map, plus the opcode
    commutes: bool = False
    reads_memory: bool = True  # whether b may be in memory
    extension: int = -1  # of a shift's opcode
    vex_w: bool = False

    def spell(self, operands: Sequence[str], immediate: int | None, bits: int) -> str:
        lanes = {"q": f"{bits // 64}u64", "d": f"{bits // 32}u32"}
        return self.form.format(a=operands[0], b=operands[-1], i=immediate, bits=bits, **lanes)


SUM = "vpaddq"

INSTRUCTIONS = {
    SUM: Instruction("{a} +{q} {b}", 0x1D4, commutes=True),
    "vpaddd": Instruction("{a} +{d} {b}", 0x1FE, commutes=True),
    "vpsubq": Instruction("{a} -{q} {b}", 0x1FB),
    "vpsubd": Instruction("{a} -{d} {b}", 0x1FA),
    "vpmuludq": Instruction("#VPMULU_{bits}({a}, {b})", 0x1F4, commutes=True),
    "vpmuldq": Instruction("#VPMUL_{bits}({a}, {b})", 0x228, commutes=True),
    "vpand": Instruction("{a} & {b}", 0x1DB, commutes=True),
    "vpor": Instruction("{a} | {b}", 0x1EB, commutes=True),
    "vpxor": Instruction("{a} ^ {b}", 0x1EF, commutes=True),
    "vpsllq": Instruction("{b} <<{q} {i}", 0x173, reads_memory=False, extension=6),
    "vpsrlq": Instruction("{b} >>{q} {i}", 0x173, reads_memory=False, extension=2),
    "vpsrld": Instruction("{b} >>{d} {i}", 0x172, reads_memory=False, extension=2),
    "vpsrlvq": Instruction("#VPSRLV_{q}({a}, {b})", 0x245, vex_w=True),
    "vpunpcklqdq": Instruction("#VPUNPCKL_{q}({a}, {b})", 0x16C),
    "vpunpckhqdq": Instruction("#VPUNPCKH_{q}({a}, {b})", 0x16D),
    "vpshufb": Instruction("#VPSHUFB_{bits}({a}, {b})", 0x200),
    "vpshufd": Instruction("#VPSHUFD_{bits}({b}, {i:#04x})", 0x170),
    "vpermd": Instruction("#VPERMD({a}, {b})", 0x236),
    "vpermq": Instruction("#VPERMQ({b}, {i:#04x})", 0x300, vex_w=True),
    "vpblendd": Instruction("#VPBLEND_{d}({a}, {b}, {i:#04x})", 0x302),
    "vpblendw": Instruction("#VPBLEND_8u16({a}, {b}, {i:#04x})", 0x30E),
    "vpalignr": Instruction("#VPALIGNR_{bits}({a}, {b}, {i})", 0x30F),
    "vperm2i128": Instruction("#VPERM2I128({a}, {b}, {i:#04x})", 0x346),
    "vinserti128": Instruction("#VINSERTI128({a}, (128u){b}, {i})", 0x338, reads_memory=False),
}
