"""What the Makefile promises to someone who only wants the library."""

import shutil

import pytest

from tests.support import ROOT, make, output, run

QUICK = "CFLAGS=-O0"


@pytest.fixture(scope="module")
def checkout(tmp_path_factory):
    """The sources that a build needs, and no others, in a folder whose path has a space."""
    folder = tmp_path_factory.mktemp("a checkout")
    for name in ("lib", "extracted", "mk", "tools", "cmake", "man"):
        shutil.copytree(ROOT / name, folder / name)
    shutil.copy(ROOT / "Makefile", folder)
    make(QUICK, cwd=folder)
    return folder


def test_demo_needs_only_a_compiler_and_basic_commands(checkout, tmp_path):
    tools = tmp_path / "bin"
    tools.mkdir()
    for name in ("ar", "as", "cat", "cc", "ld", "ln", "make", "mkdir", "mktemp", "rm", "sh"):
        (tools / name).symlink_to(shutil.which(name))
    settings = [QUICK, f"BUILD={tmp_path}/out"]
    said = make("demo", *settings, cwd=checkout, env={"PATH": str(tools)}).stdout.decode()
    assert "x25519 key exchange" in said and "kummer key exchange" in said
    assert "Bob accepts it" in said
    assert said.count("They agree.") == 2
    assert output(tmp_path / "out/rung", "info") in said


def planned(checkout, *arguments):
    return make("--dry-run", "V=1", QUICK, *arguments, cwd=checkout).stdout.decode()


def test_a_second_make_does_nothing(checkout):
    assert make("--question", QUICK, cwd=checkout, check=False).returncode == 0


@pytest.mark.parametrize(
    "setting", ["CC=gcc", "CFLAGS=-O1", "CPPFLAGS=-DNAME='\"a b\"'", "LDFLAGS=-s", "LDLIBS=-lm"]
)
def test_a_changed_setting_is_used_and_rebuilds_everything(checkout, setting):
    plan = planned(checkout, setting)
    assert plan.count(" -c ") == len(list(checkout.glob("build/obj/**/*.o")))
    value = setting.partition("=")[2]
    assert any(value in line for line in plan.splitlines() if " -o " in line)


def test_a_setting_with_quotes_is_remembered(checkout, tmp_path):
    arguments = [f"BUILD={tmp_path}", "CPPFLAGS=-DNAME='\"a  b\"'", f"{tmp_path}/obj/lib/wipe.o"]
    make(*arguments, cwd=checkout)
    assert make("--question", *arguments, cwd=checkout, check=False).returncode == 0


def test_a_changed_header_rebuilds_its_users(checkout):
    plan = planned(checkout, "--what-if=lib/command/pem.h")
    assert "lib/command/pem.c" in plan and "lib/wipe.c" not in plan


def test_install_gives_a_usable_library_and_uninstall_removes_it(checkout, tmp_path):
    stage, source, program = tmp_path / "the stage", tmp_path / "user.c", tmp_path / "user"
    settings = [QUICK, f"DESTDIR={stage}", "PREFIX=/opt/rung"]
    make("install", *settings, cwd=checkout)
    prefix = stage / "opt/rung"
    source.write_text(
        "#include <rung.h>\n#include <stdio.h>\nint main(void) { puts(rung_version()); }"
    )
    run("cc", f"-I{prefix}/include", "-o", program, source, f"-L{prefix}/lib", "-lrung")
    version = output(program, env={"LD_LIBRARY_PATH": f"{prefix}/lib"})
    assert output(prefix / "bin/rung", "--version") == f"rung {version}"

    make("uninstall", *settings, cwd=checkout)
    assert [path for path in stage.rglob("*") if not path.is_dir()] == []


def test_clean_spares_the_users_own_files(checkout, tmp_path):
    folder = shutil.copytree(checkout / "build", tmp_path / "out", symlinks=True)
    (folder / "notes").write_text("mine")
    make("clean", f"BUILD={folder}", cwd=checkout)
    assert [path.name for path in folder.iterdir()] == ["notes"]


@pytest.mark.parametrize("setting", ["BUILD=.", "BUILD=", "BUILD=a b", "TARGET=vax"])
def test_a_bad_setting_is_refused(checkout, setting):
    done = make("--dry-run", "clean", setting, cwd=checkout, check=False)
    assert done.returncode != 0
    assert f"{setting.partition('=')[0]} must".encode() in done.stderr


def test_help_lists_the_main_targets():
    listed = {line.split()[0] for line in make("help").stdout.decode().splitlines() if line}
    assert {"all", "demo", "deps", "lint", "test", "check", "check-full", "clean"} <= listed
