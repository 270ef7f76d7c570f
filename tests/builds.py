"""The ways in which the tests build the library, and compiling programs against a build."""

import os
import platform
from dataclasses import dataclass

from tests.support import ROOT, output, run
from tools.emulator import LINK_FLAGS, Emulator

BACKENDS_OF = {
    "x86_64": ["avx2", "avx", "portable64", "portable32"],
    "aarch64": ["neon", "portable64", "portable32"],
    "armv7": ["neon", "portable32"],
}
HOST = {"arm64": "aarch64", "armv7l": "armv7"}.get(platform.machine(), platform.machine())
# `make TARGET=... test` sets this: the build under test then runs under qemu.
CROSS_TARGET = os.environ.get("RUNG_TARGET", "")
BACKENDS = BACKENDS_OF.get(CROSS_TARGET or HOST, ["portable64", "portable32"])

WARNINGS = ["-Wall", "-Wextra", "-Wpedantic", "-Werror"]
SANITIZE = "-O1 -g -fsanitize=address,undefined -fno-sanitize-recover=all"


@dataclass(frozen=True)
class Recipe:
    cc: str = "cc"
    cflags: str = "-O2"
    cppflags: str = ""
    target: str = ""
    runner: tuple[str, ...] = ()

    def settings(self):
        tools = f"TARGET={self.target}" if self.target else f"CC={self.cc}"
        return [tools, f"CFLAGS={self.cflags} -Werror", f"CPPFLAGS={self.cppflags}"]


def emulation(triple, emulator):
    return (emulator, "-L", f"/usr/{triple}")


def cross(target, triple, emulator):
    return Recipe(f"{triple}-gcc", target=target, runner=emulation(triple, emulator))


VARIANTS = {
    "clang": Recipe("clang-19"),
    "clang-sanitizers": Recipe("clang-19", SANITIZE),
    "clang-threads": Recipe("clang-19", "-O1 -g -fsanitize=thread"),
    "gcc-O0": Recipe("gcc", "-O0"),
    "plain-c": Recipe("gcc", cppflags="-DRUNG_NO_ASM -U__SIZEOF_INT128__"),
    "prefixed": Recipe("gcc", cppflags=f"-DRUNG_PREFIX=app_ -include {ROOT}/lib/prefix.h"),
    "aarch64": cross("aarch64", "aarch64-linux-gnu", "qemu-aarch64"),
    "armv7": cross("armv7", "arm-linux-gnueabihf", "qemu-arm"),
    "big-endian": Recipe("s390x-linux-gnu-gcc", runner=emulation("s390x-linux-gnu", "qemu-s390x")),
    "clang-O0": Recipe("clang-19", "-O0"),
    "clang-Os": Recipe("clang-19", "-Os"),
    "gcc-O3-lto": Recipe("gcc", "-O3 -flto"),
    "gcc-no-int128": Recipe("gcc", "-Os", "-DRUNG_NO_INT128"),
    "gcc-sanitizers": Recipe("gcc", SANITIZE),
}


class Build:
    """A folder that `make` has filled. Test programs are compiled into `scratch`."""

    def __init__(self, folder, scratch, recipe=None):
        self.folder = folder
        self.scratch = scratch
        self.recipe = recipe or Recipe()
        self.static = folder / "librung.a"
        self.shared = folder / "librung.so"
        self.command = folder / "rung"
        self.invocation = [*self.recipe.runner, self.command]

    def backends(self, runner=None):
        info = output(*(runner or self.recipe.runner), self.command, "info")
        return info.partition("usable back ends:")[2].split()

    def program(self, name, *extra, shared=False, folder="tests/c"):
        """Compiles FOLDER/NAME.c, once, and links it with the library."""
        path = self.scratch / f"{name}-{'shared' if shared else 'static'}"
        library = [self.shared, f"-Wl,-rpath,{self.folder}"] if shared else [self.static]
        if not path.exists():
            flags = f"-std=c99 -pthread {self.recipe.cflags} {self.recipe.cppflags}".split()
            source = ROOT / folder / f"{name}.c"
            run(
                self.recipe.cc,
                *flags,
                *WARNINGS,
                f"-I{ROOT}/lib",
                "-o",
                path,
                source,
                *extra,
                *library,
            )
        return path

    def emulator(self, *sources):
        """For an Arm build: its library, and the functions of `sources`."""
        image = self.scratch / "image"
        run(
            self.recipe.cc,
            *("-std=c99", "-O2", "-ffreestanding", f"-I{ROOT}/lib", *LINK_FLAGS),
            *(
                "-o",
                image,
                ROOT / "tests/c/bare.c",
                *sources,
                "-Wl,--unresolved-symbols=ignore-all",
            ),
            *("-Wl,--whole-archive", self.static, "-Wl,--no-whole-archive", "-lgcc"),
        )
        return Emulator(self.recipe.target, image)

    def run(self, name, *arguments, **options):
        return run(*self.recipe.runner, self.program(name), *arguments, **options)
