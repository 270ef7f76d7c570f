"""The three files, with each of their options."""

import contextlib
import dataclasses
import re
import shutil
import sys

import pytest

from tests.builds import BACKENDS_OF, HOST, VARIANTS, WARNINGS, Build, Recipe
from tests.dist.manual import agreed, blocks, defined, follow, write_example
from tests.library.batch import check_batch
from tests.library.cases import PUBLIC_FUNCTIONS, check_known_answers
from tests.library.fields import check_field_vectors
from tests.library.objects import BRANCH_PROTECTION
from tests.library.remote import RemoteLibrary
from tests.library.signatures import check_signatures
from tests.support import ROOT, make, need, output, run
from tools.dist import verify

SOURCES = ["rung.c", "rung_asm.S"]
LEAVE_OUT = {
    "x25519": "-DRUNG_NO_X25519",
    "ed25519": "-DRUNG_NO_ED25519",
    "kummer": "-DRUNG_NO_KUMMER",
    "field": "-DRUNG_NO_FIELDS",
}


def only(primitive):
    return [flag for name, flag in LEAVE_OUT.items() if name != primitive]


def cc(folder, *arguments):
    run("cc", *WARNINGS, "-I.", *arguments, cwd=folder)


def test_the_manuals_command(drop_in, best_backend):
    """With an option at the top of rung.h, which also saves time."""
    assert sorted(path.name for path in drop_in.iterdir()) == ["rung.c", "rung.h", "rung_asm.S"]
    header = drop_in / "rung.h"
    header.write_text("#define RUNG_NO_FIELDS\n" + header.read_text())
    write_example(drop_in)
    assert follow("The drop-in", drop_in) == agreed(best_backend)
    assert not any("field" in name for name in defined(drop_in / "example"))


@pytest.mark.parametrize(
    "recipe",
    [
        pytest.param(Recipe(cflags="-O0"), id="cc-O0"),
        *(
            pytest.param(recipe, id=name, marks=pytest.mark.slow)
            for name, recipe in {
                "cc-O2": Recipe(),
                "clang": VARIANTS["clang"],
                "aarch64": dataclasses.replace(VARIANTS["aarch64"], cflags="-O0"),
                "armv7": dataclasses.replace(VARIANTS["armv7"], cflags="-O0"),
            }.items()
        ),
    ],
)
def test_it_gives_the_known_answers_and_exports_only_the_interface(drop_in, build, recipe):
    need(recipe.cc, *recipe.runner[:1])
    run(recipe.cc, "-std=c99", recipe.cflags, *WARNINGS, "-fPIC", "-c", *SOURCES, cwd=drop_in)
    run("ar", "rcs", "librung.a", "rung.o", "rung_asm.o", cwd=drop_in)
    run(recipe.cc, "-shared", "-o", "librung.so", "rung.o", "rung_asm.o", cwd=drop_in)
    copy = Build(drop_in, drop_in, recipe)
    assert defined(copy.shared, ".dynsym") == PUBLIC_FUNCTIONS
    for backend in BACKENDS_OF.get(recipe.target) or build.backends():
        check_known_answers(copy, backend)
        with contextlib.closing(RemoteLibrary(copy)) as library:
            check_batch(library, backend)
            check_field_vectors(library, backend)
            check_signatures(library, backend)


@pytest.mark.parametrize("primitive", LEAVE_OUT)
def test_one_primitive_links_without_the_others(drop_in, primitive):
    options = [*only(primitive), "-DRUNG_NO_INT128"]
    cc(drop_in, *options, "-shared", "-fPIC", "-Wl,--no-undefined", "-o", "a.so", *SOURCES)
    symbols = output("nm", drop_in / "a.so")
    if primitive == "x25519":
        symbols = re.sub("rung_ed25519_(base|encode)_", "", symbols)
    assert {name for name in LEAVE_OUT if f"rung_{name}_" in symbols} == {primitive}
    assert ("rung_sha512" in symbols) == (primitive == "ed25519")


def test_two_prefixed_copies_link_into_one_program(drop_in, best_backend):
    write_example(drop_in)
    for prefix in ("one_", "two_"):
        options = [f"-DRUNG_PREFIX={prefix}", "-DRUNG_NO_FIELDS", f"-Dmain={prefix}main"]
        cc(drop_in, *options, "-r", "-o", f"{prefix}.o", "example.c", *SOURCES)
    (drop_in / "main.c").write_text(
        "int one_main(void), two_main(void), one_rung_backend_select(const char *);\n"
        'int main(void) { one_rung_backend_select("portable32"); return one_main() || two_main(); }'
    )
    cc(drop_in, "main.c", "one_.o", "two_.o")
    assert output(drop_in / "a.out") == agreed("portable32") + agreed(best_backend)


def test_the_prefix_reaches_every_symbol(drop_in):
    cc(drop_in, "-DRUNG_PREFIX=app_", "-r", "-o", "all.o", *SOURCES)
    names = defined(drop_in / "all.o")
    assert {f"app_{name}" for name in PUBLIC_FUNCTIONS} <= names
    assert [name for name in names if not name.startswith(("app_rung_", "__"))] == []


@pytest.mark.parametrize("compiler", ["gcc", "clang-19", "g++", "clang++-19"])
def test_the_manuals_static_file(drop_in, compiler):
    need(compiler)
    [text] = blocks("The drop-in", "c")
    name = "keys.cpp" if "++" in compiler else "keys.c"
    (drop_in / name).write_text(text)
    run(compiler, *WARNINGS, "-DRUNG_NO_INT128", "-c", name, cwd=drop_in)
    [symbol] = defined(drop_in / "keys.o")
    assert "make_key_pair" in symbol


def test_all_static_beside_the_users_own_names(drop_in, best_backend):
    write_example(drop_in)
    (drop_in / "main.c").write_text(
        "#include <stdio.h>\n#include <unistd.h>\nint load, best;\n"
        '#define RUNG_STATIC\n#include "rung.c"\n'
        'int store, primes, LOAD;\n#include "example.c"\n'
    )
    cc(drop_in, "-c", "main.c", "rung_asm.S")
    assert defined(drop_in / "main.o") == {"main", "load", "best", "store", "primes", "LOAD"}
    cc(drop_in, "main.o", "rung_asm.o")
    assert output(drop_in / "a.out") == agreed(best_backend)


@pytest.mark.not_on("armv7")
@pytest.mark.parametrize("options", [[], ["-DRUNG_NO_ASM"]])
def test_the_assembly_has_its_notes_once(drop_in, options):
    cc(drop_in, *options, "-c", "rung_asm.S")
    listing = output("readelf", "--notes", "--sections", "--wide", drop_in / "rung_asm.o")
    assert listing.count(BRANCH_PROTECTION[f"EM_{HOST.upper()}"]) == 1
    assert ".note.GNU-stack" in listing
    assert bool(output("nm", drop_in / "rung_asm.o")) == (not options)


def test_it_holds_the_proved_text_and_bytes(home):
    need(*verify.COMPILERS.values())
    said = follow("The theorems cover it", home / "rung", {"PYTHON": sys.executable})
    for target in ("x86_64", "aarch64", "armv7"):
        assert f"{target}: the drop-in holds the proved text and bytes" in said


def edit(path, after, old, new):
    """Replaces the first `old` in the part that comes from the file `after`."""
    start, title, rest = path.read_text().partition(f"== {after} ==")
    assert old in rest
    path.write_text(start + title + rest.replace(old, new, 1))


def test_each_change_is_noticed_and_its_file_named(dist, tmp_path):
    need(*verify.COMPILERS.values())
    folder = shutil.copytree(dist / "drop-in", tmp_path / "a copy")
    in_c = {
        "lib/x25519.c": ("clamped, 1)", "clamped, 0)"),
        "lib/x25519_batch.c": ("128 * i", "96 * i"),
        "lib/ed25519_base.h": ("& 248", "& 252"),
        "lib/bytes.h": ("0x7fffffff", "0x7ffffffe"),
        "lib/kummer.c": ("#ifndef RUNG_NO_KUMMER", "#if 0"),
        "extracted/c/x25519_portable64.c": ("#ifdef", "#define x2 z2\n#ifdef"),
    }
    in_assembly = {
        "extracted/x86_64/field_p127_avx2.S": ("+ 0(%rip)", "+ 32(%rip)"),
        "extracted/x86_64/kummer_avx2.S": (".byte\t", ".byte\t1 ^ "),
        "extracted/x86_64/x25519_avx2.S": ("vpaddq", "vpaddd"),
        "extracted/aarch64/field_p256_neon.S": ("\tumlal\t", "\tumlsl\t"),
        "extracted/armv7/kummer_neon.S": ("\tvadd.", "\tvsub."),
    }
    for name, edits in (("rung.c", in_c), ("rung_asm.S", in_assembly)):
        for path, (old, new) in edits.items():
            edit(folder / name, path, old, new)
    done = make("dist-check", f"DROP_IN={folder}", f"PYTHON={sys.executable}", check=False)
    assert done.returncode != 0
    named = {line.split()[-1] for line in done.stdout.decode().splitlines()}
    assert named == {*in_c, *in_assembly}


def test_the_check_knows_every_file_of_the_subset():
    marked = {path for path in ROOT.glob("lib/*.[ch]") if "In the provable" in path.read_text()}
    assert marked and marked <= verify.proved_files()
