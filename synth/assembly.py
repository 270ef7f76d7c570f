"""Turns jasminc's output into an assembly file that is fit to link into any program.

jasminc leaves constants in writable memory and secrets in registers, and gives no symbol size,
unwind information or security notes. This adds them. Its own instructions stay as they are, and
anything unexpected in its output is refused.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

START = """\
#if defined(__x86_64__) && defined(__LP64__) && (defined(__ELF__) || defined(__APPLE__)) && \\
    !defined(RUNG_NO_ASM)

#if defined(__APPLE__)
#define JOIN(a, b) a##b
#define SYMBOL(name) JOIN(_, name)
#define LOCAL(name) L##name
#else
#define SYMBOL(name) name
#define LOCAL(name) .L##name
#endif

"""

CALLEE_SAVED = {"%rbx": 3, "%rbp": 6, "%r12": 12, "%r13": 13, "%r14": 14, "%r15": 15}
"""With their numbers in DWARF."""

CALLER_SAVED = ("%eax", "%ecx", "%edx", "%esi", "%edi", "%r8d", "%r9d", "%r10d", "%r11d")

NOTES = """\
#if defined(__ELF__)
\t/* GNU_PROPERTY_X86_FEATURE_1_AND: the code is fit for IBT and SHSTK. */
\t.section\t.note.gnu.property, "a", @note
\t.p2align\t3
\t.long\t4, 16, 5
\t.asciz\t"GNU"
\t.long\t0xc0000002, 4, 3, 0
#endif

#endif

#if defined(__ELF__)
\t.section\t.note.GNU-stack, "", %progbits
#endif
"""

_STACK_SLOT = re.compile(r"(\d*)\(%rsp\)")
_DW_CFA_DEF_CFA_EXPRESSION, _DW_CFA_EXPRESSION = 0x0F, 0x10
_DW_OP_BREG_RSP, _DW_OP_DEREF, _DW_OP_PLUS_UCONST = 0x77, 0x06, 0x23


class AssemblyError(ValueError):
    """jasminc's output is not of the shape that this module understands."""


@dataclass(frozen=True)
class Function:
    name: str
    code: tuple[str, ...]  # labels, comments, and instructions up to but not including the one ret
    data: tuple[str, ...]


def parse(text: str) -> Function:
    lines = [line.strip() for line in text.splitlines() if line.strip()]
    exported = [line.split()[1] for line in lines if re.match(r"\.globa?l\s", line)]
    if len(exported) != 1 or lines.count("ret") != 1:
        raise AssemblyError("expected one exported function, with one ret")
    [name] = exported
    start, end = lines.index(f"{name}:"), lines.index("ret")
    for line in lines[:start]:
        if not re.match(r"\.(att_syntax|text|p2align|globa?l|type)\b", line):
            raise AssemblyError(f"unexpected line before the function: {line}")
    code = []
    for line in lines[start + 1 : end]:
        if re.match(r"\.|call|push|pop|jmp", line):
            raise AssemblyError(f"unexpected line in the function: {line}")
        local = re.sub(rf"\bL{name}\$(\d+)", r"LOCAL(loop\1)", line)
        code.append(re.sub(r"\bglob_data(?= \+ \d+\(%rip\))", "LOCAL(constants)", local))
        if "glob_data" in code[-1]:
            raise AssemblyError(f"a constant is not addressed relative to rip: {line}")
    return Function(name, tuple(code), tuple(_constants(lines[end + 1 :])))


def _constants(lines: Sequence[str]) -> Iterator[str]:
    for line in lines:
        if line.startswith(".byte"):
            yield line
        elif label := re.fullmatch(r"G\$(.*):", line):
            yield f"/* {label[1]} */"
        elif not re.match(r"glob_data:|\.(data|ident|p2align\s+[0-5]$|section.*GNU-stack)", line):
            raise AssemblyError(f"unexpected line after the function: {line}")


def with_unwind_information(code: Sequence[str]) -> Iterator[str]:
    """Follows the caller's stack pointer and registers to wherever jasminc keeps them."""
    caller_rsp = "%rsp"
    untouched = set(CALLEE_SAVED)
    saved: dict[str, str] = {}
    for line in code:
        yield line
        if line.startswith("/*"):
            continue
        mnemonic, _, rest = line.partition("\t")
        *inputs, target = rest.split(", ")
        source = inputs[0] if mnemonic == "movq" else None
        products = {"mulxq": [*inputs[1:], target], "mulq": ["%rax", "%rdx"]}
        outputs = products.get(mnemonic, [target])
        written = {_full_register(x) for x in outputs}
        if source == caller_rsp and source is not None:
            caller_rsp = target
            yield _frame_rule(target)
        elif source is not None and source in untouched:
            untouched.remove(source)
            saved[source] = target
            yield _escape([_DW_CFA_EXPRESSION, CALLEE_SAVED[source]], _slot_address(target))
        elif source is not None and saved.get(target) == source:
            del saved[target]
            untouched.add(target)
            yield f".cfi_restore {target}"
        elif written & {caller_rsp, *untouched, *saved.values()} or (saved and target == "%rsp"):
            raise AssemblyError(f"the caller's state is lost at: {line}")
    if caller_rsp != "%rsp" or saved:
        raise AssemblyError("the caller's state is not restored")


def _full_register(operand: str) -> str:
    return re.sub(r"^%e(..)$|^%r(\d+)d$", lambda match: f"%r{match[1] or match[2]}", operand)


def _frame_rule(caller_rsp: str) -> str:
    if caller_rsp.startswith("%"):
        return f".cfi_def_cfa {caller_rsp}, 8"
    address = [*_slot_address(caller_rsp), _DW_OP_DEREF, _DW_OP_PLUS_UCONST, 8]
    return _escape([_DW_CFA_DEF_CFA_EXPRESSION], address)


def _slot_address(operand: str) -> list[int]:
    """A DWARF expression, whose offset is in signed LEB128."""
    slot = _STACK_SLOT.fullmatch(operand)
    if not slot:
        raise AssemblyError(f"the caller's state is kept outside the frame, in {operand}")
    offset, expression = int(slot[1] or 0), [_DW_OP_BREG_RSP]
    while offset >= 0x40:
        expression.append(0x80 | offset & 0x7F)
        offset >>= 7
    return [*expression, offset]


def _escape(rule: Sequence[int], expression: Sequence[int]) -> str:
    return ".cfi_escape " + ", ".join(f"{x:#04x}" for x in (*rule, len(expression), *expression))


def wipe(avx2: bool) -> Iterator[str]:
    """vpxor on a ymm register needs AVX2. On an xmm register it clears the upper half too."""
    vector = "%ymm" if avx2 else "%xmm"
    yield "/* Leave nothing in the scratch registers or the flags. */"
    yield from (f"vpxor\t{vector}{n}, {vector}{n}, {vector}{n}" for n in range(16))
    yield from (f"xorl\t{register}, {register}" for register in CALLER_SAVED)
    yield "vzeroupper"


def finish(text: str, header: Sequence[str], avx2: bool = True, padding: int = 0) -> str:
    """The file to ship, from what jasminc printed and the lines of its opening comment."""
    function = parse(text)
    name = function.name
    lines = [
        ".text",
        ".p2align\t6",
        f".globl\tSYMBOL({name})",
        "#if defined(__APPLE__)",
        f".private_extern\tSYMBOL({name})",
        "#else",
        f".hidden\t{name}",
        f".type\t{name}, @function",
        "#endif",
        f"SYMBOL({name}):",
        ".cfi_startproc",
        "endbr64",
        *["nop"] * padding,
        *with_unwind_information(function.code),
        *wipe(avx2),
        "ret",
        ".cfi_endproc",
        "#if defined(__APPLE__)",
        ".section\t__TEXT, __const",
        "#else",
        f".size\t{name}, . - {name}",
        ".section\t.rodata",
        "#endif",
        ".p2align\t5",
        "LOCAL(constants):",
        *function.data,
        "",
    ]
    body = "".join(f"{x}\n" if re.fullmatch("|#.*|.*:", x) else f"\t{x}\n" for x in lines)
    comment = "".join(f" * {line}".rstrip() + "\n" for line in header)
    return f"/*\n{comment} */\n\n{START}{body}{NOTES}"
