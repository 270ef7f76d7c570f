"""The frame that all pages share, and the pages of source text that they link to."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from html import escape
from pathlib import Path

from proofs.tools.project import Project

MENU = {
    "index": "Claims",
    "statements": "Statements",
    "trusted": "Trusted base",
    "specs": "Specifications",
    "proofs": "Proofs",
    "mutants": "Mutants",
    "benchmark": "Benchmark",
}

# What starts a named definition or theorem in Coq.
COQ_KEYWORDS = "Definition|Fixpoint|Record|Inductive|Theorem|Lemma|Corollary|Notation"


class SiteError(Exception):
    """A reason for `make audit` to fail."""


def line_of(name: str, file: Path) -> int | None:
    """Where a Coq file defines a name, at the top level, as a field or as a constructor."""
    text = file.read_text()
    starts = (rf"^ *(?:{COQ_KEYWORDS}) ", r"^(?:Inductive .*(?::=|\|)|\|) ")
    for pattern in (*(rf"{start}{name}(?![\w'])" for start in starts), rf"^  {name} : "):
        if found := re.search(pattern, text, re.MULTILINE):
            return text.count("\n", 0, found.start()) + 1
    return None


def link(address: str, html: str) -> str:
    return f'<a href="{escape(address)}">{html}</a>'


def code(text: object) -> str:
    return f"<code>{escape(str(text))}</code>"


def table(heads: Sequence[str], rows: Iterable[Sequence[str]], style: str = "") -> str:
    head = "".join(f"<th>{cell}</th>" for cell in heads)
    body = "".join(f"<tr>{''.join(f'<td>{cell}</td>' for cell in row)}</tr>\n" for row in rows)
    return f'<div class="scroll"><table class="{style}"><tr>{head}</tr>\n{body}</table></div>\n'


def listing(file: Path, first: int, lines: Iterable[str]) -> str:
    """Some lines of a file, with their numbers."""
    rows = "".join(f"<span>{escape(line)}\n</span>" for line in lines)
    return f'<pre class="lines" title="{file}" style="counter-reset: line {first - 1}">{rows}</pre>'


@dataclass
class Site:
    """All pages lie in one folder, so that a link is the same from any of them."""

    project: Project
    version: str
    pages: dict[str, str] = field(default_factory=dict)
    gaps: list[str] = field(default_factory=list)

    def add(self, name: str, title: str, body: str) -> None:
        menu = "".join(
            f'<a href="{page}.html"{" aria-current=page" if page == name else ""}>{label}</a>'
            for page, label in MENU.items()
        )
        self.pages[f"{name}.html"] = f"""\
<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{escape(title)} - Rung</title>
<link rel="stylesheet" href="style.css">
</head>
<body>
<nav><b>Rung</b>{menu}</nav>
<main>
<h1>{escape(title)}</h1>
{body}
</main>
<footer>Material for your own audit, not the report of one. From {escape(self.version)}.</footer>
</body>
</html>
"""

    def source(self, file: Path, line: int | None = None) -> str:
        """The address of a file's text. Its page is made on the first call."""
        name = "source." + ".".join(file.parts)
        if f"{name}.html" not in self.pages:
            lines = enumerate(file.read_text().splitlines(), 1)
            rows = "".join(f'<span id="L{n}">{escape(text)}\n</span>' for n, text in lines)
            self.add(name, str(file), f'<pre class="lines">{rows}</pre>')
        return f"{name}.html" + (f"#L{line}" if line else "")

    def file_link(self, file: Path) -> str:
        return link(self.source(file), code(file))

    def gap(self, what: str, command: str) -> str:
        """A notice that a result is absent, partial or out of date. `make audit` repeats it."""
        self.gaps.append(f"{what} Run: {command}")
        then = code("make audit")
        return f'<p class="gap">{escape(what)} Run {code(command)}, then {then}.</p>\n'

    def staleness(self, result: Path, inputs: Iterable[Path], command: str) -> str:
        made = result.stat().st_mtime
        newer = sorted({file for file in inputs if file.stat().st_mtime > made})
        if not newer:
            return ""
        others = f" and {len(newer) - 1} more" if len(newer) > 1 else ""
        return self.gap(f"Out of date: {result.name} is older than {newer[0]}{others}.", command)
