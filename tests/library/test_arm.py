"""What is special to Arm: detection, PSTATE.DIT, landing pads, unwinding and other assemblers."""

import re
import signal

import pytest
import unicorn
from elftools.dwarf.callframe import FDE, RegisterRule
from elftools.elf.constants import SH_FLAGS

from tests.library.cases import check_known_answers
from tests.library.objects import definitions, elf, functions, objects
from tests.support import ROOT, make, need, output, run
from tools.emulator import ARCHITECTURES, CALLER, STACK_TOP

KERNELS = ["x25519", "kummer"]
LANDING_PADS = {bytes.fromhex("5f2403d5"): "bti c", bytes.fromhex("3f2303d5"): "paciasp"}


def on_cpu(build, cpu):
    return [*build.recipe.runner, "-cpu", cpu]


def kernel_objects(build):
    paths = sorted(build.folder.glob(f"obj/extracted/{build.recipe.target}/*.o"))
    assert len(paths) >= len(KERNELS)
    return paths


@pytest.mark.parametrize("cpu", ["cortex-a9,neon=off", "cortex-r5f"])
def test_fallback_on_an_armv7_cpu_without_neon(variant, cpu):
    build = variant("armv7")
    runner = on_cpu(build, cpu)
    assert build.backends(runner) == ["portable32"]
    check_known_answers(build, "default", runner)
    assert run(*runner, build.command, "--backend", "neon", "info", check=False).returncode == 2


@pytest.mark.parametrize(("target", "cpu"), [("armv7", "cortex-a8"), ("aarch64", "cortex-a53")])
def test_vectors_on_the_oldest_cpu_with_neon(variant, target, cpu):
    build = variant(target)
    assert build.backends(on_cpu(build, cpu))[0] == "neon"
    check_known_answers(build, "default", on_cpu(build, cpu))


def test_the_armv7_library_is_not_marked_as_needing_neon(variant):
    attributes = output("readelf", "--arch-specific", variant("armv7").shared)
    assert "Tag_FP_arch: VFPv3-D16" in attributes and "Advanced_SIMD" not in attributes


@pytest.mark.parametrize("before", ["set", "clear"])
def test_dit_is_set_during_a_kernel_and_restored_after_it(variant, before):
    build = variant("aarch64")
    said = output(*on_cpu(build, "max"), build.program("dit"), before)
    assert re.fullmatch(rf"((during-set\n)+after-{before}\n){{12}}", said)


def test_every_entry_point_is_a_landing_pad(variant):
    for file in objects(variant("aarch64")).values():
        for symbol in functions(file):
            code = file.get_section(symbol["st_shndx"]).data()[symbol["st_value"] :]
            assert code[:4] in LANDING_PADS, symbol.name


def test_the_shared_library_runs_with_bti_enforced(variant):
    build = variant("aarch64")
    runner = on_cpu(build, "max,pauth-impdef=on")
    control = [*runner, build.program("landing_pad", shared=True)]
    assert run(*control, 0).returncode == 0
    assert run(*control, 4, check=False, cwd=build.scratch).returncode == -signal.SIGILL
    for function, size in (("x25519", 32), ("kummer_scalarmult", 48)):
        driver = [*runner, build.program("driver", shared=True), "neon", function]
        assert len(run(*driver, stdin=b"\x09" * (32 + size)).stdout) == 1 + size


def test_the_aarch64_kernels_leave_x18_alone(variant):
    for path in kernel_objects(variant("aarch64")):
        listing = output("aarch64-linux-gnu-objdump", "--disassemble", path)
        assert re.search(r"\bx0\b", listing) and not re.search(r"\b[xw]18\b", listing), path


@pytest.mark.parametrize("target", ARCHITECTURES)
def test_kernels_have_no_writable_data_and_no_table_in_their_code(variant, target):
    for path in kernel_objects(variant(target)):
        file = elf(path)
        assert not any(
            s["sh_flags"] & SH_FLAGS.SHF_WRITE and s["sh_size"] for s in file.iter_sections()
        )
        listing = output(f"{variant(target).recipe.cc[:-3]}objdump", "--disassemble", path)
        assert not re.search(r"\.word|\.inst|undefined|\[pc", listing), path
        (symbol,) = definitions(file)
        assert symbol["st_info"]["type"] == "STT_FUNC" and symbol["st_size"] > 0


@pytest.mark.parametrize("target", ARCHITECTURES)
@pytest.mark.parametrize("kernel", KERNELS)
def test_the_stack_unwinds_from_every_instruction(variant, target, kernel):
    emulator = variant(target).emulator()
    machine, start = emulator.architecture, emulator.symbols[f"rung_{kernel}_neon"]
    dwarf = emulator.elf.get_dwarf_info()
    entries = [
        *(dwarf.EH_CFI_entries() if dwarf.has_EH_CFI() else []),
        *(dwarf.CFI_entries() if dwarf.has_CFI() else []),
    ]
    entry = next(e for e in entries if isinstance(e, FDE) and e["initial_location"] == start)
    rows, seen = entry.get_decoded().table, {}

    def callers_register(row, frame, number):
        size = machine.word_bytes if number in machine.general else 8
        if number in row and row[number].type == RegisterRule.OFFSET:
            return int.from_bytes(emulator.cpu.mem_read(frame + row[number].arg, size), "little")
        return emulator.read(number) % 2 ** (8 * size)

    def unwind(_, address, *__):
        if address not in seen and address != CALLER:
            row = [row for row in rows if row["pc"] <= address][-1]
            frame = emulator.read(row["cfa"].reg) + row["cfa"].offset
            kept = [callers_register(row, frame, n) for n in (machine.link, *machine.preserved)]
            seen[address] = [frame, *kept]

    hooks = [(unicorn.UC_HOOK_CODE, unwind)]
    emulator.call(f"rung_{kernel}_neon", bytearray(48), b"\x55" * 32, b"\x09" * 48, 1, hooks=hooks)
    assert len(seen) > 500 and seen[start][:2] == [STACK_TOP, CALLER]
    assert [hex(address - start) for address in seen if seen[address] != seen[start]] == []


@pytest.mark.parametrize(
    ("target", "folder"),
    [
        ("arm64-apple-macos11", "aarch64"),
        ("aarch64-linux-gnu", "aarch64"),
        ("armv7a-linux-gnueabihf", "armv7"),
    ],
)
def test_the_compiler_alone_decides_the_target(tmp_path, target, folder):
    """As in a build on an Arm host, no TARGET is given."""
    need("clang-19", "llvm-nm-19")
    settings = [
        f"BUILD={tmp_path}",
        f"CC=clang-19 --target={target}",
        "CFLAGS=-ffreestanding -Werror",
    ]
    planned = re.findall(r" (extracted/\w+/\w+)\.S\b", make("--dry-run", *settings).stdout.decode())
    assert sorted(planned) == sorted(
        f"extracted/{folder}/{p.stem}" for p in ROOT.glob(f"extracted/{folder}/*.S")
    )
    paths = [f"{tmp_path}/obj/{source}.o" for source in [*planned, "lib/cpu"]]
    make(*settings, *paths)
    prefix = "_" if "apple" in target else ""
    defined = re.findall(r" T (\w+)", output("llvm-nm-19", *paths))
    assert {f"{prefix}rung_{kernel}_neon" for kernel in KERNELS} <= set(defined)
