"""`make audit`. The results that it is given here are made up, to test how it shows them."""

import json
import os
import re
from html import unescape
from pathlib import Path

import pytest

from proofs.mutants.catalogue import MUTANTS
from proofs.tools import claims as claims_json
from proofs.tools.project import Project
from proofs.tools.statements import CLAIMS, PROPERTIES
from tests.support import ROOT, make, need, output, run
from tools.audit import benchmark, claims, mutants, specs, trusted
from tools.audit.site import MENU, Site, SiteError

UNPROVED = "Rung.Kernels.KummerAvx2.verified"
ROWS = claims_json.rows([claim for claim in CLAIMS if claim.theorem != UNPROVED])
BENCH = """\
Rung 0: all answers agree; timing for 1 s.

x25519                          us        avx2
  Rung avx2                  20.00       1.000
  a<peer                     40.00       0.500  unsteady
  multiplier bound           10.00       2.000
"""


def text_of(html):
    return unescape(re.sub(r"<[^>]*>", "", html))


@pytest.fixture(autouse=True)
def in_root(monkeypatch):
    monkeypatch.chdir(ROOT)


@pytest.fixture
def site(tmp_path):
    return Site(Project.read(tmp_path), "a test")


@pytest.fixture(scope="module")
def pages(tmp_path_factory):
    """A whole site, with claims, and with one file compiled as `make proofs` would."""
    need("coqdoc", "coqc")
    build = tmp_path_factory.mktemp("site")
    (build / "claims.json").write_text(json.dumps(ROWS))
    (build / "coq/spec").mkdir(parents=True)
    (build / "coq/spec/Encoding.v").write_bytes((ROOT / "spec/Encoding.v").read_bytes())
    run("coqc", "-Q", "spec", "Rung.Spec", "spec/Encoding.v", cwd=build / "coq")
    said = make("audit", f"BUILD={build}").stdout.decode()
    assert "make mutate" in said and "No claims" not in said
    return {path.name: path.read_text() for path in (build / "audit").iterdir()}


def test_every_link_leads_to_a_place_in_the_site(pages):
    anchors = {
        name: {"", *map(unescape, re.findall(r'<\w+ (?:id|name)="([^"]*)"', html))}
        for name, html in pages.items()
    }
    for name, html in pages.items():
        assert not re.search(r"<(script|img|iframe)\b", html)
        for address in set(re.findall(r'<\w+ [^<>]*?\b(?:href|src)="([^"]*)"', html)):
            page, _, anchor = unescape(address).partition("#")
            assert anchor in anchors.get(page or name, ()), f"{name} links to {address}"
    assert not re.search(r"url\(|@import", pages["style.css"])
    assert {f"{name}.html" for name in MENU} <= set(pages)


def test_the_cells_are_those_of_the_claims_and_lead_to_their_statements(pages):
    cells = re.findall(r'href="statements.html#([^"]*)" title="(\w+)"', pages["index.html"])
    assert sorted(cells) == sorted((row[p], p) for row in ROWS for p in PROPERTIES if row[p])
    unproved = sum(not row["correct"] for row in ROWS)
    assert pages["index.html"].count(">not proved</span>") == unproved
    shown = dict(re.findall(r'id="([^"]*)"><h3>.*?(<pre.*?</pre>)', pages["statements.html"], re.S))
    assert UNPROVED not in shown
    for theorem, _ in set(cells):
        full = re.sub(r'<(a|span) [^>]*title="([^"]*)">[^<]*</\1>', r"\2", shown[theorem])
        assert text_of(full).split() == claims.BY_THEOREM[theorem].statement.split()


def test_each_name_in_a_statement_leads_to_the_line_that_defines_it(pages):
    links = set(re.findall(r'href="([^"]*)" title="Rung[\w.]*\.(\w+)"', pages["statements.html"]))
    assert links
    for address, name in links:
        page, _, anchor = address.partition("#")
        assert re.search(rf'id="{anchor}"> *(\w+ |Inductive .* )?{name}\b', pages[page]), name


def test_the_front_page_says_what_is_not_proved(pages):
    listed = text_of(pages["index.html"].partition('id="not-proved"')[2]).lower()
    for topic in ("fault", "power", "speculation", "compiler", "mach-o", "choice of back end"):
        assert topic in listed


def test_the_trusted_base_is_counted_and_has_every_file_that_says_it_is_trusted(pages):
    files = [file for part in trusted.parts().values() for file in part]
    total = int(output("wc", "-l", *files).split()[-2])
    assert f"<b>{total:,}</b>" in pages["trusted.html"]
    marked = output("grep", "-rlE", r'^(\(\*\* |""")Trusted\.', "proofs", "--exclude=*.pyc")
    assert set(map(Path, marked.split())) <= set(files)


def test_an_import_from_outside_the_trusted_base_is_noticed(site):
    need("coqdep")
    for root in site.project.roots:
        (site.project.folder / root).mkdir(parents=True)
    (site.project.folder / "spec/A.v").write_text("From Rung Require B.")
    (site.project.folder / "proofs/B.v").touch()
    assert trusted.untrusted_imports(site.project, [Path("spec/A.v")]) == [Path("proofs/B.v")]


def test_every_coq_file_has_a_page_and_a_compiled_one_has_links(pages, site):
    for file in site.project.files:
        assert f'href="{site.project.module(file)}.html"' in pages["proofs.html"]
    assert 'href="Rung.Spec.Encoding.html#bytes"' in pages["Rung.Spec.Encoding.html"]
    assert "division_implements" in text_of(pages["Rung.Kernels.X25519Avx2.html"])


def test_the_specifications_are_whole_and_aligned(pages):
    for file in [*Path("spec").glob("*.v"), *Path("spec").glob("[a-z]*.py")]:
        parts = re.findall(rf'<pre[^>]*title="{file}".*?</pre>', pages["specs.html"], re.S)
        assert text_of("".join(parts)).split() == file.read_text().split()
    rows = specs.side_by_side(Path("spec/x25519.py"), Path("spec/X25519.v")).split("</div>")
    (row,) = (row for row in rows if "def clamp" in row)
    assert "Definition clamp" in row and "Definition ladder" not in row


def test_absent_results_are_shown_as_absent(site):
    for page in (claims, mutants, benchmark):
        page.write(site)
    for name, command in (("index", "proofs"), ("mutants", "mutate"), ("benchmark", "bench")):
        assert re.search(f"is absent. Run make {command}", text_of(site.pages[f"{name}.html"]))
    assert "statements.html#" not in site.pages["index.html"]


def test_partial_old_and_unknown_claims(site, tmp_path):
    path = tmp_path / "claims-partial.json"
    path.write_text(json.dumps({"rows": ROWS[:1]}))
    os.utime(path, (0, 0))
    claims.write(site)
    assert "Partial" in site.pages["index.html"] and "Out of date" in site.pages["statements.html"]
    path.write_text(json.dumps({"rows": [ROWS[0] | {"correct": "Rung.Gone.verified"}]}))
    with pytest.raises(SiteError, match="unknown"):
        claims.write(site)


def test_a_failed_mutant_comes_first_and_a_skipped_one_is_not_tried(site, tmp_path):
    rows = [
        {"name": mutant.name, "outcome": outcome, "summary": "a<b", "on_the_cpu": None}
        for mutant, outcome in zip(MUTANTS, ("passed", "skipped", "failed"), strict=False)
    ]
    (tmp_path / "mutants.json").write_text(json.dumps({"seed": 7, "mutants": rows}))
    mutants.write(site)
    text = text_of(site.pages["mutants.html"])
    assert f"Partial: {len(MUTANTS) - 2} of {len(MUTANTS)}" in text and "a<b" in text
    assert "1 wrong edits rejected, 0 harmless ones accepted, 1 failed, 1 skipped" in text
    assert text.index(MUTANTS[2].name) < text.index(MUTANTS[0].name)


def test_the_chart_is_to_scale():
    (job,) = benchmark.parse(BENCH)
    chart = benchmark.chart(job)
    bars = re.findall(r'class="(bar[ \w]*)" style="width: ([\d.]+)%', chart)
    assert bars == [("bar ours", "50.0"), ("bar", "100.0")]
    assert "a&lt;peer <i>unsteady" in chart and "2.00&times;" in chart


@pytest.mark.host
def test_the_chart_reads_what_the_benchmark_prints(build, site, tmp_path):
    program, library = tmp_path / "bench/bench", tmp_path / "librung.a"
    library.symlink_to(build.static)
    settings = f"BUILD={tmp_path}", "CARGO=false", "BENCH_SECONDS=0.05"
    make(*settings, f"--assume-old={library}", "--assume-old=bench-openssl", "bench-curves")
    kept = program.with_name("curves.txt")
    for job in benchmark.parse(kept.read_text()):
        assert sum(bar.is_ours for bar in job.bars) == len(build.backends())
    assert "<b>x25519</b>" in benchmark.part(site, "curves")
    assert run("sh", "tools/keep_output.sh", kept, program, "never", check=False).returncode == 2
    assert not kept.exists()
