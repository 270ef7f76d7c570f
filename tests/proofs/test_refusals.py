"""What the model has no meaning for is refused, by the decoder or before it."""

import pytest

from proofs.tools.embed import RefusedError, Relocation, read_object
from tests.proofs.interpreter import PC32

DATA = "\n.section .rodata\nc: .zero 64"


def loads(model, path):
    found = read_object(path, "f")
    return model.count(found.text, found.relocations) is not None


# In each pair the first is modelled, which shows that the second is refused for its difference.
@pytest.mark.parametrize(
    ("modelled", "refused"),
    [
        ("mov (%rax), %rbx", "mov (%eax), %rbx"),
        ("mov (%rax), %rbx", "mov %fs:(%rax), %rbx"),
        ("mov 8(%rbp,%rax,2), %rbx", "mov 8(,%rax,2), %rbx"),
        ("mov c(%rip), %rbx", "mov 64, %rbx"),
        ("mov c(%rip), %rbx", "mov 0(%rip), %rbx"),
        ("mov c(%rip), %rbx", ".Lx: mov .Lx(%rip), %rbx"),
        ("mov c(%rip), %rbx", "mov c(%rax), %rbx"),
        ("mov $0, %rbx", "mov $c, %rbx"),
        ("add %rax, (%rbx)", "lock add %rax, (%rbx)"),
        ("add %eax, %ebx", "add %ax, %bx"),
        ("add %eax, %ebx", "add %al, %bl"),
        ("adcx %rax, %rbx", "adcx %eax, %ebx"),
        ("mulx %rax, %rbx, %rcx", "mulx %eax, %ebx, %ecx"),
        ("not %rax", "div %rax"),
        ("mul %rax", "mul %eax"),
        ("mul %rax", "imul %rax"),
        ("vmovq %rax, %xmm0", "vmovd %eax, %xmm0"),
        ("vpblendw $3, %xmm0, %xmm1, %xmm2", "vpblendw $1, %xmm0, %xmm1, %xmm2"),
        ("vpblendw $3, %xmm0, %xmm1, %xmm2", "vpblendw $3, %ymm0, %ymm1, %ymm2"),
        ("dec %rax", "inc %rax"),
        ("shl $63, %rax", "shl $64, %rax"),
        ("shl $1, %rax", "shl %cl, %rax"),
        ("shl $1, %rax", "rol $1, %rax"),
        ("rorx $63, %rax, %rbx", "rorx $64, %rax, %rbx"),
        ("rorx $1, %rax, %rbx", "rorx $1, %eax, %ebx"),
        ("bswap %rax", "bswap %eax"),
        ("vpalignr $15, %ymm0, %ymm1, %ymm2", "vpalignr $16, %ymm0, %ymm1, %ymm2"),
        ("btr $63, %rax", "btrq $63, (%rax)"),
        ("cmovb %rax, %rbx", "cmovs %rax, %rbx"),
        ("jne 0f; 0:", "jl 0f; 0:"),
        ("jmp 0f; 0: nop", "jmp *%rax"),
        ("jmp 0f; 0: nop", "call 0f; 0: nop"),
        ("jmp 0f; 0: mov $0, %eax", "jmp .Lx + 1; .Lx: mov $0, %eax"),
        (".Lx: jmp .Lx", ".Lx: jmp .Lx - 1"),
        ("jmp 0f; 0:", "jmp .Lx + 1; .Lx:"),
        ("jmp 0f; 0:", "jmp c"),
        ("ret", "ret $8"),
        ("nop", "syscall"),
        ("nop", "xchg %eax, %r8d"),
        ("vmovdqu (%rax), %ymm0", "vmovdqa (%rax), %ymm0"),
        ("vpaddq %xmm0, %xmm1, %xmm1", "paddq %xmm0, %xmm1"),
        ("vpaddq %ymm0, %ymm1, %ymm15", "vpaddq %ymm0, %ymm1, %ymm16"),
        ("vpsrlvq %ymm0, %ymm1, %ymm2", "vpsrlvd %ymm0, %ymm1, %ymm2"),
        ("vpinsrq $1, (%rax), %xmm0, %xmm1", "vpinsrd $1, (%rax), %xmm0, %xmm1"),
        ("vpsrld $31, %ymm0, %ymm1", "vpsrld $32, %ymm0, %ymm1"),
    ],
)
def test_instructions(model, assemble, modelled, refused):
    assert loads(model, assemble(f"{modelled}\nret{DATA}"))
    assert not loads(model, assemble(f"{refused}\nret{DATA}"))


@pytest.mark.parametrize(
    ("modelled", "refused"),
    [
        ("48 01 c3", "48 01"),  # cut short
        ("48 01 c3", "4a 01 c3"),  # REX.X without an index
        ("48 8b 04 24", "48 8b 04 64"),  # a scale without an index
        ("48 05 00 00 00 00", "49 05 00 00 00 00"),  # REX.B without a register
        ("48 ff c8", "4c ff c8"),  # REX.R on a part of the opcode
        ("66 48 0f 38 f6 c0", "48 66 0f 38 f6 c0"),  # REX too early, where the CPU ignores it
        ("eb fe", "66 eb fd"),
        ("eb fe", "48 eb fd"),
        ("c5 fe 6f c1", "c5 f6 6f c1"),  # VEX.vvvv without an operand
        ("c4 e1 7d d4 c1", "c4 e1 fd d4 c1"),  # VEX.W
        ("c4 e2 fb f6 c1", "c4 e2 ff f6 c1"),  # VEX.L on mulx
        ("c5 fd d4 c1", "66 c5 fd d4 c1"),
    ],
)
def test_encodings(model, modelled, refused):
    assert model.count(bytes.fromhex(modelled)) == 1
    assert model.count(bytes.fromhex(refused)) is None


def test_relocations(model):
    text, right = bytes.fromhex("48 8b 05 00 00 00 00 c3"), Relocation(3, PC32, -4)
    assert model.count(text, [right]) == 2
    for wrong in ([], [right, right], [Relocation(4, PC32, -4)], [Relocation(3, 9, -4)]):
        assert model.count(text, wrong) is None
    assert model.count(text, [right, Relocation(7, PC32, 0)]) is None
    assert model.count(bytes.fromhex("48 8b 05 01 00 00 00 c3"), [right]) is None


@pytest.mark.parametrize("compiler", ["gcc", "clang-19"])
def test_padding_of_every_length_is_accepted(model, assemble, compiler):
    source = "".join(f".fill {n}, 1, 0x90\n.p2align 6\n" for n in range(1, 64))
    assert loads(model, assemble(f"{source}ret", compiler))


@pytest.mark.parametrize(
    ("source", "reason"),
    [
        ("ret\n.data\n.byte 1", "section .data"),
        ("ret\n.bss\n.zero 1", "section .bss"),
        ('ret\n.section .init_array, "aw"\n.quad f', "section .init_array"),
        ('ret\n.section .text, "ax", @progbits, unique, 1\nret', "two sections .text"),
        ('ret\n.section .rodata, "aM", @progbits, 8, unique, 1\n.quad 1', "unusual flags"),
        ("ret\n.section .rodata\n.quad f", ".rodata has relocations"),
        ("mov outside(%rip), %rax", "external symbols"),
        ("ret\n.globl g\ng: ret", "external symbols"),
        ("ret\n.weak f", "not an ordinary global function"),
        ("ret\n.type f, @gnu_indirect_function", "not an ordinary global function"),
        ("mov f + 1(%rip), %rax", "outside .rodata"),
        ("", "no code"),
    ],
)
def test_objects(assemble, source, reason):
    with pytest.raises(RefusedError, match=reason):
        read_object(assemble(source), "f")


def test_an_entry_that_is_not_first(assemble, tmp_path):
    (tmp_path / "late.S").write_text(".globl f\n.type f, @function\nnop\nf: ret\n")
    with pytest.raises(RefusedError, match="not at the start"):
        read_object(assemble(tmp_path / "late.S"), "f")
