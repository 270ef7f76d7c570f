"""The finishing of jasminc's output. tests/library checks the objects that come of it."""

import io

import pytest
from elftools.elf.elffile import ELFFile

from synth import assembly, compiler
from tests.support import ROOT, need, output, run, x86_64_only

# Written for this test, in the shape that jasminc prints.
SAMPLE = """\
\t.att_syntax
\t.text
\t.global\tf
f:
\tmovq\t%rsp, %rax
\tleaq\t-144(%rsp), %rsp
\tmovq\t%rbx, 128(%rsp)
\tmovq\t%rax, 136(%rsp)
Lf$1:
\tmovq\tglob_data + 0(%rip), %rbx
\tjne \tLf$1
\tmovq\t128(%rsp), %rbx
\tmovq\t136(%rsp), %rsp
\tret
\t.data
glob_data:
G$ONE:
\t.byte\t1, 0, 0, 0, 0, 0, 0, 0
"""


def test_the_frame_is_described_wherever_it_is():
    lines = [line.strip() for line in assembly.finish(SAMPLE, []).splitlines()]
    assert [line for line in lines if line.startswith(".cfi")][1:-1] == [
        ".cfi_def_cfa %rax, 8",
        ".cfi_escape 0x10, 0x03, 0x03, 0x77, 0x80, 0x01",
        ".cfi_escape 0x0f, 0x06, 0x77, 0x88, 0x01, 0x06, 0x23, 0x08",
        ".cfi_restore %rbx",
        ".cfi_def_cfa %rsp, 8",
    ]


def test_without_avx2_the_wipe_names_no_ymm_register():
    narrow = assembly.finish(SAMPLE, [], avx2=False)
    assert narrow.count("vpxor\t%xmm") == 16
    assert narrow == assembly.finish(SAMPLE, []).replace("%ymm", "%xmm")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("\tjne ", "\tret\n\tjne ", "one ret"),
        ("\tjne ", "\tcall\tg\n\tjne ", "unexpected line in"),
        ("glob_data + 0(%rip)", "$glob_data", "relative to rip"),
        ("\t.byte", "\t.quad", "unexpected line after"),
        ("\tjne ", "\txorl\t%r12d, %r12d\n\tjne ", "state is lost"),
        ("\tjne ", "\tmulxq\t%rax, %rbp, %rcx\n\tjne ", "state is lost"),
        ("\tleaq", "\tmulq\t%rcx\n\tleaq", "state is lost"),
        ("\tjne ", "\tmovq\t%rcx, 136(%rsp)\n\tjne ", "state is lost"),
        ("\tmovq\t128(%rsp), %rbx\n", "", "not restored"),
    ],
)
def test_output_of_another_shape_is_refused(old, new, message):
    with pytest.raises(assembly.AssemblyError, match=message):
        assembly.finish(SAMPLE.replace(old, new), [])


def test_padding_adds_only_nops_after_the_landing_pad():
    padded = assembly.finish(SAMPLE, []).replace("endbr64\n", "endbr64\n" + 3 * "\tnop\n")
    assert assembly.finish(SAMPLE, [], padding=3) == padded


@pytest.mark.parametrize("kernel", compiler.kernels(ROOT))
@pytest.mark.parametrize("cc", [pytest.param("gcc", marks=x86_64_only), "clang-19"])
def test_a_kernel_assembles_without_warnings(kernel, cc, tmp_path):
    need(cc, "nm")
    target = ["--target=x86_64-linux-gnu"] if cc != "gcc" else []
    run(cc, *target, "-Werror", "-Wa,--fatal-warnings", "-c", ROOT / kernel, "-o", tmp_path / "k.o")
    assert output("nm", tmp_path / "k.o").split()[1:] == ["T", f"rung_{(ROOT / kernel).stem}"]


@pytest.mark.parametrize("kernel", compiler.kernels(ROOT))
def test_mach_o_gets_the_same_code_and_constants_as_elf(kernel, tmp_path):
    need("clang-19")

    def assembled(target):
        run("clang-19", f"--target={target}", "-Werror", "-c", ROOT / kernel, "-o", tmp_path / "o")
        return (tmp_path / "o").read_bytes()

    elf = ELFFile(io.BytesIO(assembled("x86_64-linux-gnu")))
    mach_o = assembled("x86_64-apple-macos11")
    assert elf.get_section_by_name(".rodata").data() in mach_o
    expected = elf.get_section_by_name(".text").data()
    code = bytearray(mach_o[mach_o.index(expected[:8]) :][: len(expected)])
    # Mach-O keeps each distance in the code. All must lead to one start of the constants.
    starts = set()
    for relocation in elf.get_section_by_name(".rela.text").iter_relocations():
        site = relocation["r_offset"]
        distance = int.from_bytes(code[site : site + 4], "little", signed=True)
        starts.add(site + distance - relocation["r_addend"])
        code[site : site + 4] = bytes(4)
    assert code == expected
    assert starts == {len(code) + -len(code) % 32}


@pytest.mark.parametrize("kernel", compiler.kernels(ROOT))
@pytest.mark.parametrize(
    "target",
    [
        "aarch64-linux-gnu",
        "armv7-linux-gnueabihf",
        "i686-linux-gnu",
        "x86_64-linux-gnux32",
        "arm64-apple-darwin",
        "x86_64-w64-mingw32",
    ],
)
def test_a_kernel_is_empty_on_other_targets(kernel, target, tmp_path):
    need("clang-19")
    clang = ["clang-19", f"--target={target}", ROOT / kernel]
    run(*clang, "-c", "-o", tmp_path / "k.o")
    left = [line for line in output(*clang, "-E", "-P").splitlines() if line.strip()]
    assert ["GNU-stack" in line for line in left] == ([True] if "linux" in target else [])
