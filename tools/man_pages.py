"""`make man`: writes man/man3 from the comments of lib/rung.h.

The pages are committed, so that installing needs no Python. A test keeps them equal to the header.
"""

import re
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
FOLDER = ROOT / "man/man3"

_COMMENT = r"/\*((?:(?!\*/).)*)\*/\n"
_BLOCK = re.compile(rf"^{_COMMENT}((?:RUNG_API [^;]*;\n)*)", re.DOTALL | re.MULTILINE)
_ARGUMENT = re.compile(r"  (\w+(?:, \w+)*): +(.*)")
_RESULT = re.compile(r"(Returns?|They return) ")
_HEADING = re.compile(r"---- (.*) ----")


@dataclass(frozen=True)
class Section:
    title: str
    rules: list[str]


@dataclass(frozen=True)
class Entry:
    """One comment, and the prototypes below it."""

    section: Section
    comment: list[str]
    prototypes: list[str]

    @property
    def names(self) -> list[str]:
        return re.findall(r"(rung_\w+)\(", " ".join(self.prototypes))


def comment_lines(comment: str) -> list[str]:
    return [re.sub(r"^ \* ?", "", line).rstrip() for line in comment.strip().split("\n")]


def entries(header: str) -> list[Entry]:
    found, section = [], Section("", [])
    for comment, code in _BLOCK.findall(header):
        lines = comment_lines(comment)
        if heading := _HEADING.fullmatch(lines[0]):
            # "The same, ..." continues the section before it, whose rules still hold.
            inherited = [*section.rules, ""] if heading[1].startswith("The same") else []
            section = Section(heading[1], inherited + lines[1:])
        elif code:
            prototypes = [" ".join(text.split()) for text in code.split("RUNG_API ")[1:]]
            found.append(Entry(section, lines, prototypes))
    if sum(len(entry.names) for entry in found) != header.count("\nRUNG_API "):
        raise ValueError("a function of lib/rung.h has no comment directly above it")
    return found


def escape(text: str) -> str:
    text = re.sub(r"(?<![A-Za-z])-", r"\\-", text.replace("\\", r"\e")).replace("^", r"\(ha")
    return rf"\&{text}" if text.startswith((".", "'")) else text


def prose(lines: list[str]) -> list[str]:
    """Paragraphs, lists of arguments and lists with dashes."""
    roff = []
    for line in lines:
        if argument := _ARGUMENT.fullmatch(line):
            roff += [".TP", rf"\fI{argument[1]}\fR", escape(argument[2])]
        elif line.startswith(" - "):
            roff += [r".IP \(bu 2", escape(line[3:])]
        else:
            roff.append(escape(line.strip()) or ".PP")
    return roff


def synopsis(prototypes: list[str]) -> list[str]:
    roff = [".SH SYNOPSIS", ".B #include <rung.h>"]
    for prototype in prototypes:
        start, _, arguments = prototype.partition("(")
        unbroken = arguments.replace(" ", r"\ ").replace(r",\ ", ", ")
        roff += [".HP", rf"\fB{start}\fR({unbroken}"]
    return [*roff, ".PP", r"Link with \fB\-lrung\fR."]


def page(title: str, names: list[str], summary: str, body: list[str], version: str) -> str:
    head = [
        r".\" Written by `make man` from lib/rung.h. Do not edit.",
        f'.TH {title.upper()} 3 "" "Rung {version}" "Rung Manual"',
        ".nh",
        ".ad l",
        ".SH NAME",
        rf"{', '.join(names)} \- {escape(summary)}",
    ]
    return "\n".join([*head, *body]) + "\n"


def references(pages: list[tuple[str, int]]) -> list[str]:
    lines = [f".BR {name} ({number})," for name, number in pages]
    return [".SH SEE ALSO", *lines[:-1], lines[-1].removesuffix(",")]


def summary_of(entry: Entry) -> str:
    sentence = re.split(r"\.(?: |$)", " ".join(entry.comment))[0]
    return sentence if sentence.startswith("Ed25519") else sentence[0].lower() + sentence[1:]


def function_page(entry: Entry, everything: list[Entry], version: str) -> str:
    lines = entry.comment
    result = next((i for i in range(1, len(lines)) if _RESULT.match(lines[i])), len(lines))
    body = [*synopsis(entry.prototypes), ".SH DESCRIPTION", *prose(lines[:result])]
    if lines[result:]:
        body += [".SH RETURN VALUE", *prose(lines[result:])]
    if entry.section.rules:
        body += [".SH NOTES", *prose(entry.section.rules)]
    related = [e.names[0] for e in everything if e.section is entry.section and e is not entry]
    body += references([(name, 3) for name in ("rung", *related)])
    return page(entry.names[0], entry.names, summary_of(entry), body, version)


def overview(header: str, everything: list[Entry], version: str) -> str:
    blocks = [comment_lines(comment) for comment, _ in _BLOCK.findall(header)]
    title, _licence, _, *rules = blocks[0]
    body = [*synopsis([]), ".SH DESCRIPTION", *prose(rules)]
    section = None
    for entry in everything:
        if entry.section is not section:
            section = entry.section
            body.append(f".SS {escape(section.title)}")
        names = ", ".join(rf"\fB{name}\fR(3)" for name in entry.names)
        body += [".TP", names, escape(summary_of(entry))]
    body.append(".SH TYPES")
    for comment, name in re.findall(rf"^{_COMMENT}typedef struct (\w+)", header, re.S | re.M):
        body += [".TP", f".B {name}", *prose(comment_lines(comment))]
    body.append(".SH CONSTANTS")
    constant = r'^#define (RUNG_\w+) \(?(-?\d+|".*")\)?(?: +/\* (.*) \*/)?$'
    for name, value, meaning in re.findall(constant, header, re.MULTILINE):
        body += [".TP", f".B {name}", escape(f"{value}: {meaning}" if meaning else value)]
    body += references([("rung", 1)])
    return page("rung", ["rung"], title.removeprefix("Rung: ").removesuffix("."), body, version)


def version_of(header: str) -> str:
    [version] = re.findall(r'^#define RUNG_VERSION "(.*)"$', header, re.MULTILINE)
    return str(version)


def pages(header: str) -> dict[str, str]:
    """From the name of each file to its text."""
    everything, version = entries(header), version_of(header)
    texts = {"rung.3": overview(header, everything, version)}
    for entry in everything:
        first, *others = entry.names
        texts[f"{first}.3"] = function_page(entry, everything, version)
        texts |= {f"{name}.3": f".so man3/{first}.3\n" for name in others}
    return texts


def main() -> None:
    texts = pages((ROOT / "lib/rung.h").read_text())
    for path in FOLDER.glob("*.3"):
        path.unlink()
    for name, text in texts.items():
        (FOLDER / name).write_text(text)


if __name__ == "__main__":
    main()
