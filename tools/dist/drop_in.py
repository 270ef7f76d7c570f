"""Joins the library into rung.h, rung.c and rung_asm.S.

The C that is proved is copied as it is, except for its #include lines. The assembly gets local
labels that differ between kernels. tools/dist/verify.py checks both, and trusts nothing here.
"""

import re
from collections import defaultdict
from pathlib import Path

from tools.man_pages import version_of

# How a name starts, and the options that together leave it out. The first match counts.
LEFT_OUT_BY = {
    "x25519": {"RUNG_NO_X25519"},
    "kummer": {"RUNG_NO_KUMMER"},
    "field": {"RUNG_NO_FIELDS"},
    "vec": {"RUNG_NO_FIELDS"},
    # X25519 makes its public keys with these two kernels.
    "ed25519_base": {"RUNG_NO_ED25519", "RUNG_NO_X25519"},
    "ed25519_encode": {"RUNG_NO_ED25519", "RUNG_NO_X25519"},
    "ed25519": {"RUNG_NO_ED25519"},
    "sha512": {"RUNG_NO_ED25519"},
}
TARGETS = ("x86_64", "aarch64", "armv7")

_INCLUDE = re.compile(r'^#include "(.*)"\n', re.MULTILINE)
_PROTOTYPE = re.compile(r"^(?:enum \w+|void|bool|size_t) rung_(\w+)\([^;{]*;\n", re.MULTILINE)
_STATIC = re.compile(r"^static [^=(\[;]*?(\w+)(?:[(\[;]| =)", re.MULTILINE)
_PROPERTY_NOTE = re.compile(r"\t/\* GNU_PROPERTY_.*\n(?:\t\.(?:section|p2align|long|asciz).*\n){5}")
_STACK_NOTE = '\n#if defined(__ELF__)\n\t.section\t.note.GNU-stack, "", %progbits\n#endif\n'

BANNER = """\
/* Rung {version}, as a drop-in: rung.h, rung.c and rung_asm.S. Written by `make dist`.
 * SPDX-License-Identifier: MIT OR Apache-2.0 */
"""

OPTIONS = """\
/* Options. Define them here, or with -D for rung.c, rung_asm.S and every caller.
 *   RUNG_PREFIX=app_  renames each symbol rung_f to app_rung_f; callers still write rung_f
 *   RUNG_STATIC       makes every C function static, for a file that includes rung.c
 *   RUNG_NO_ASM       uses no assembly, so that rung_asm.S is not needed
 *   RUNG_NO_X25519, RUNG_NO_ED25519, RUNG_NO_KUMMER, RUNG_NO_FIELDS
 *                     leave that primitive out; SHA-512 goes with Ed25519
 *   RUNG_NO_INT128    leaves out the portable64 back end
 *   RUNG_NO_OS        takes nothing from an operating system; rung_random then fails */
"""

# Whether a function is used depends on the options, and on the file that includes this one.
ALLOW_UNUSED = """\
#ifdef __GNUC__
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wunused-function"
#endif
"""
END_ALLOW_UNUSED = "#ifdef __GNUC__\n#pragma GCC diagnostic pop\n#endif\n"

STATIC_API = """\
#if defined(RUNG_STATIC) && !defined(RUNG_API)
#define RUNG_API static
#endif
"""

# A definition takes its linkage from the declaration before it, so the proved text need not change.
LINKAGE = """\
#if defined(RUNG_STATIC)
#define RUNG_INTERNAL static
#elif defined(__GNUC__) && !defined(_WIN32) && !defined(__CYGWIN__)
#define RUNG_INTERNAL __attribute__((visibility("hidden")))
#else
#define RUNG_INTERNAL
#endif
"""


def options_of(name: str) -> set[str]:
    return next(
        (options for start, options in LEFT_OUT_BY.items() if name.startswith(start)), set()
    )


def optional(text: str, *names: str) -> str:
    """Guards the text that these files or functions need, if options can leave them all out."""
    if not all(map(options_of, names)):
        return text
    options = sorted(set().union(*map(options_of, names)))
    if len(options) == 1:
        return f"#ifndef {options[0]}\n{text}#endif /* {options[0]} */\n"
    return f"#if {' || '.join(f'!defined({option})' for option in options)}\n{text}#endif\n"


def titled(root: Path, path: Path, text: str) -> str:
    return f"\n/* ======== {path.relative_to(root).as_posix()} ======== */\n{text}"


def interface(text: str) -> str:
    """rung.h with a guard around each primitive: gcc warns of a static that is never defined."""
    start, *sections = re.split(r"(?m)^(?=/\* ---- |#ifdef __cplusplus\n\})", text)
    names = [re.search(r"RUNG_API .*rung_(\w+)\(", section) for section in sections]
    return start + "".join(
        optional(section, name[1]) if name else section
        for name, section in zip(names, sections, strict=True)
    )


def header(root: Path) -> str:
    return "\n".join(
        [
            OPTIONS,
            (root / "lib/prefix.h").read_text(),
            "#ifndef __ASSEMBLER__\n",
            STATIC_API,
            ALLOW_UNUSED,
            interface((root / "lib/rung.h").read_text()),
            END_ALLOW_UNUSED,
            "#endif\n",
        ]
    )


def included(root: Path, path: Path, seen: list[Path]) -> None:
    """Appends the headers that `path` needs, each after those that it needs itself."""
    for name in _INCLUDE.findall(path.read_text()):
        beside = path.parent / name
        found = (beside if beside.exists() else root / "lib" / name).resolve()
        if found not in seen:
            included(root, found, seen)
            seen.append(found)


def source(root: Path) -> str:
    units = [*sorted(root.glob("lib/*.c")), *sorted(root.glob("extracted/c/*.c"))]
    in_header = [root / "lib/rung.h", root / "lib/prefix.h"]
    headers = in_header.copy()
    users: dict[Path, list[str]] = defaultdict(list)
    for path in units:
        needed = in_header.copy()
        included(root, path, needed)
        headers += [each for each in needed if each not in headers]
        for each in (*needed, path):
            users[each].append(path.stem)
    in_assembly = {path.stem for path in root.glob("extracted/*/*.S")}

    def declaration(prototype: re.Match[str]) -> str:
        text, name = prototype[0], prototype[1]
        if name in in_assembly:
            return text
        text = f"RUNG_INTERNAL {text}"
        if name.endswith("_portable64"):
            text = f"#ifdef RUNG_HAVE_PORTABLE64\n{text}#endif\n"
        return optional(text, name)

    def part(path: Path) -> str:
        text = _INCLUDE.sub("", path.read_text())
        if path.suffix == ".h":
            text = _PROTOTYPE.sub(declaration, text)
        return titled(root, path, optional(text, *users[path]))

    body = "".join(map(part, [*headers[len(in_header) :], *units]))
    hand_written = "".join(p.read_text() for p in [*headers, *units] if p.parent.name == "lib")
    statics = sorted(set(_STATIC.findall(hand_written)))
    macros = sorted(set(re.findall(r"^#define (?!RUNG_)(\w+)", body, re.MULTILINE)))
    return "\n".join(
        [
            '#include "rung.h"\n',
            LINKAGE,
            "/* Keeps short names free for the file that includes this one. */",
            "#ifdef RUNG_STATIC",
            *(f"#define {name} rung_own_{name}" for name in statics),
            "#endif\n",
            ALLOW_UNUSED + body,
            END_ALLOW_UNUSED,
            "#ifdef RUNG_STATIC",
            *(f"#undef {name}" for name in statics),
            "#endif",
            *(f"#undef {name}" for name in macros),
            "",
        ]
    )


def assembly(root: Path) -> str:
    """One object needs each note once, and needs it even if the options leave no code."""
    parts, notes = ['#include "rung.h"\n'], {}
    for target in TARGETS:
        for path in sorted(root.glob(f"extracted/{target}/*.S")):
            text = path.read_text().removesuffix(_STACK_NOTE)
            if note := _PROPERTY_NOTE.search(text):
                notes[target] = note[0]
            text = re.sub(r"\bLOCAL\((?!name\))", f"LOCAL({path.stem}_", text)
            parts.append(titled(root, path, optional(_PROPERTY_NOTE.sub("", text), path.stem)))
    for target, text in notes.items():
        guard = f"defined(__ELF__) && defined(__LP64__) && defined(__{target}__)"
        parts.append(f"\n#if {guard}\n{text}#endif\n")
    return "".join([*parts, _STACK_NOTE])


def files(root: Path) -> dict[str, str]:
    banner = BANNER.format(version=version_of((root / "lib/rung.h").read_text()))
    texts = {"rung.h": header(root), "rung.c": source(root), "rung_asm.S": assembly(root)}
    return {name: f"{banner}\n{text}" for name, text in texts.items()}
