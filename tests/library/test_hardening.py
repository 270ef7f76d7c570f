"""Properties of the objects and libraries that a program which links them inherits."""

import re

import pytest
from elftools.dwarf.callframe import FDE
from elftools.elf.constants import P_FLAGS, SH_FLAGS
from elftools.elf.enums import ENUM_DT_FLAGS, ENUM_DT_FLAGS_1

from tests.builds import CROSS_TARGET
from tests.library.cases import EDWARDS_KERNELS, PUBLIC_FUNCTIONS
from tests.library.objects import (
    BRANCH_PROTECTION,
    definitions,
    elf,
    functions,
    is_defined,
    objects,
    symbols,
)
from tests.support import make, need, output, run, x86_64_only

KERNELS = [f"{name}_avx2" for name in ("x25519", "x25519_four", "kummer", *EDWARDS_KERNELS)]
KERNELS += ["x25519_avx", "kummer_avx"]
ENDBR64 = bytes.fromhex("f30f1efa")

# All that the library may take from outside. None of it allocates.
IMPORTS = {
    *("getentropy", "getauxval", "memcpy", "memset"),
    *("__stack_chk_fail", "__stack_chk_guard"),
}


@pytest.fixture(scope="module", params=["default"] if CROSS_TARGET else ["default", "clang"])
def subject(request, build):
    return build if request.param == "default" else request.getfixturevalue("variant")("clang")


def dynamic(file, name):
    return list(file.get_section_by_name(".dynamic").iter_tags(name))


def kernel_object(build, kernel):
    path = build.folder / f"obj/extracted/x86_64/{kernel}.o"
    if not path.exists():
        pytest.skip("this build has no x86-64 assembly")
    return path


def test_shared_library_exports_exactly_the_header(subject):
    assert {s.name for s in definitions(elf(subject.shared), ".dynsym")} == PUBLIC_FUNCTIONS


def test_static_library_hides_and_prefixes_all_else(subject):
    defined = [symbol for file in objects(subject).values() for symbol in definitions(file)]
    assert {
        s.name for s in defined if s["st_other"]["visibility"] != "STV_HIDDEN"
    } == PUBLIC_FUNCTIONS
    assert [s.name for s in defined if not s.name.startswith("rung_")] == []


def test_nothing_imported_can_allocate(subject):
    file = elf(subject.shared)
    assert {s.name for s in symbols(file, ".dynsym") if not is_defined(s)} <= IMPORTS
    assert all(re.match(r"libc\.so|ld-linux", tag.needed) for tag in dynamic(file, "DT_NEEDED"))


def test_no_object_asks_for_an_executable_stack(subject):
    for path, file in objects(subject).items():
        note = file.get_section_by_name(".note.GNU-stack")
        assert note is not None and not note["sh_flags"] & SH_FLAGS.SHF_EXECINSTR, path


@pytest.mark.not_on("armv7")
def test_branch_protection_is_declared_by_every_object_and_survives_linking(subject):
    expected = BRANCH_PROTECTION[elf(subject.shared)["e_machine"]]
    for path in [*objects(subject), subject.shared]:
        assert expected in output("readelf", "--notes", path), path


@pytest.mark.parametrize("name", ["librung.so", "rung"])
def test_linked_files_are_hardened(subject, name):
    file = elf(subject.folder / name)
    segments = {segment["p_type"]: segment["p_flags"] for segment in file.iter_segments()}
    assert file["e_type"] == "ET_DYN"
    assert "PT_GNU_RELRO" in segments
    assert not segments["PT_GNU_STACK"] & P_FLAGS.PF_X
    writable_code = P_FLAGS.PF_W | P_FLAGS.PF_X
    assert all(s["p_flags"] & writable_code != writable_code for s in file.iter_segments())
    assert dynamic(file, "DT_FLAGS_1")[0]["d_val"] & ENUM_DT_FLAGS_1["DF_1_NOW"]
    assert not dynamic(file, "DT_FLAGS")[0]["d_val"] & ENUM_DT_FLAGS["DF_TEXTREL"]
    assert dynamic(file, "DT_TEXTREL") == []


# Its C has unwind information only in the debugging sections; test_arm.py checks its kernels.
@pytest.mark.not_on("armv7")
def test_every_function_has_a_size_and_unwind_information(subject):
    file = elf(subject.shared)
    entries = [entry for entry in file.get_dwarf_info().EH_CFI_entries() if isinstance(entry, FDE)]
    covered = {entry["initial_location"]: entry["address_range"] for entry in entries}
    # Clang names a function's static variable after it.
    ours = [s for s in symbols(file) if s.name.startswith("rung_") and ".table" not in s.name]
    assert len(ours) > len(PUBLIC_FUNCTIONS)
    for symbol in ours:
        assert symbol["st_info"]["type"] == "STT_FUNC", symbol.name
        assert covered.get(symbol["st_value"]) == symbol["st_size"] > 0, symbol.name


@pytest.mark.host
@x86_64_only
def test_every_entry_point_starts_with_endbr64(build):
    for file in objects(build).values():
        for symbol in functions(file):
            code = file.get_section(symbol["st_shndx"]).data()[symbol["st_value"] :]
            assert code.startswith(ENDBR64), symbol.name


@pytest.mark.host
@pytest.mark.parametrize("kernel", KERNELS)
def test_the_stack_unwinds_from_every_instruction(avx2_build, kernel):
    tried, lost = map(int, avx2_build.run("unwind", kernel).stdout.split())
    assert tried > 300
    assert lost == 0


@pytest.mark.host
@pytest.mark.parametrize("kernel", KERNELS)
def test_kernel_has_no_writable_data_and_no_table_in_its_code(build, kernel):
    path = kernel_object(build, kernel)
    file = elf(path)
    for section in file.iter_sections():
        assert not (section["sh_flags"] & SH_FLAGS.SHF_WRITE and section["sh_size"]), section.name
    # A reference to another section is relocated, and one into the code would not be.
    listing = output("objdump", "--disassemble", "--reloc", "--wide", path)
    references = [line for line in listing.splitlines() if "(%rip)" in line]
    assert references and all("R_X86_64_PC32" in line for line in references)
    assert not re.search(r"\(bad\)|R_X86_64_PC32\s+(\.text|rung_)", listing)


@pytest.mark.host
@pytest.mark.parametrize("kernel", KERNELS)
def test_kernel_clears_the_upper_halves_last(build, kernel):
    listing = output("objdump", "--disassemble", kernel_object(build, kernel))
    *paths_to_return, _ = re.split(r"\tret", listing)
    assert paths_to_return
    for path in paths_to_return:
        assert re.search(r"vzero(upper|all)", path.rpartition("%ymm")[2])


@pytest.mark.host
@pytest.mark.parametrize("kernel", KERNELS)
def test_both_libraries_hold_the_kernel_object_that_the_build_leaves(build, kernel):
    path = kernel_object(build, kernel)
    assert run("ar", "p", build.static, path.name).stdout == path.read_bytes()

    file, shared = elf(path), elf(build.shared)
    (symbol,) = shared.get_section_by_name(".symtab").get_symbol_by_name(f"rung_{kernel}")
    text = shared.get_section(symbol["st_shndx"])
    linked = bytearray(text.data()[symbol["st_value"] - text["sh_addr"] :][: symbol["st_size"]])
    for relocation in file.get_section_by_name(".rela.text").iter_relocations():
        linked[relocation["r_offset"] : relocation["r_offset"] + 4] = bytes(4)
    assert linked == file.get_section_by_name(".text").data()[: symbol["st_size"]]


def test_a_prefix_renames_every_symbol(variant):
    files = objects(variant("prefixed")).values()
    names = {symbol.name for file in files for symbol in definitions(file)}
    assert {f"app_{name}" for name in PUBLIC_FUNCTIONS} <= names
    assert [name for name in names if not name.startswith("app_rung_")] == []


def test_an_embedding_library_can_hide_the_interface(tmp_path):
    make(f"BUILD={tmp_path}", "CFLAGS=-O0", "CPPFLAGS=-DRUNG_API=", f"{tmp_path}/librung.so")
    assert definitions(elf(tmp_path / "librung.so"), ".dynsym") == []


@pytest.mark.parametrize("target", ["x86_64-pc-windows-gnu", "i686-linux-gnu"])
def test_targets_that_cannot_use_the_assembly_get_only_c(tmp_path, target):
    """There are no system headers for these here, so the arithmetic is only compiled."""
    need("clang-19")
    settings = [
        f"BUILD={tmp_path}",
        f"CC=clang-19 --target={target}",
        "CFLAGS=-ffreestanding -Werror",
    ]
    plan = make("--dry-run", *settings).stdout.decode()
    assert "x25519_portable32.c" in plan and "_avx" not in plan
    sources = re.findall(r" ((?:extracted/c/\w+|lib/(?:\w+25519|kummer|sha512|cpu)))\.c\b", plan)
    make(*settings, *(f"{tmp_path}/obj/{source}.o" for source in sources))
