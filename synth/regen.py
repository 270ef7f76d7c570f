"""`make regen`: rebuilds extracted/. With --check, reports what in it is stale and writes nothing.

Everything is made in memory or in a scratch folder first, so a run that fails changes nothing.
"""

import argparse
import importlib
import pkgutil
import shutil
import sys
import tempfile
from collections.abc import Mapping
from modulefinder import ModuleFinder
from pathlib import Path

from synth import compiler, manifest
from synth.manifest import Entry
from synth.scheduler import printer, schedule
from tools import results

ROOT = Path(__file__).resolve().parent.parent
RECIPE_PACKAGES = ("synth.recipes", "neon")
JASMIN_OUTPUTS = ("extracted/jasmin/", "extracted/x86_64/")

Outputs = dict[str, tuple[str, Entry]]
"""From the path of a generated file to its text and its record."""


def run_recipes() -> Outputs:
    """A recipe is a member of one of RECIPE_PACKAGES that has a function `files`."""
    outputs = {}
    for package in RECIPE_PACKAGES:
        for found in pkgutil.iter_modules(importlib.import_module(package).__path__, f"{package}."):
            recipe = importlib.import_module(found.name)
            if hasattr(recipe, "files"):
                sources = manifest.digests(ROOT, _imported_files(found.name))
                made_by = [f"{found.name}.files()"]
                for path, text in recipe.files().items():
                    entry = Entry(manifest.digest(text.encode()), sources, made_by, [])
                    outputs[path] = text, entry
    return outputs


def _imported_files(module: str) -> list[str]:
    """The project's own files that `module` needs, with the JSON data that lies beside them."""
    finder = ModuleFinder(path=[str(ROOT)])
    finder.import_hook(module)
    files = (vars(each)["__file__"] for each in finder.modules.values())
    paths = {Path(file) for file in files if file}
    paths |= {data for path in paths for data in path.parent.glob("*.json")}
    return [path.relative_to(ROOT).as_posix() for path in sorted(paths)]


def compile_kernels(generated: Outputs, old: Mapping[str, Entry]) -> Outputs:
    """With the scheduled functions that they need. A kernel is kept if this version of the
    compiler made it from the same sources."""
    tools = [compiler.version(ROOT)]
    with tempfile.TemporaryDirectory(prefix="rung-regen-") as folder:
        scratch = Path(folder)
        shutil.copytree(ROOT / "jasmin", scratch / "jasmin")
        _write(scratch, {path: text for path, (text, _) in generated.items()})
        driver = (*compiler.DRIVER, *printer.DRIVER)
        _write(scratch, {path: (ROOT / path).read_text("utf-8") for path in driver})
        outputs = {
            printer.output_of(path): printer.scheduled_file(scratch, path)
            for path in schedule.paths(scratch)
        }
        _write(scratch, {path: text for path, (text, _) in outputs.items()})
        for path, source in compiler.kernels(scratch).items():
            text = (ROOT / path).read_text("utf-8") if (ROOT / path).is_file() else ""
            state = manifest.digest(text.encode()), compiler.source_digests(scratch, source), tools
            entry = old.get(path)
            if entry and (entry.sha256, entry.sources, entry.tools) == state:
                outputs[path] = text, entry
            else:
                outputs[path] = compiler.compile_kernel(scratch, source)
        return outputs


def regenerate() -> int:
    missing = compiler.missing_tools()
    if missing:
        skipped = ", ".join(["extracted/jasmin", *compiler.kernels(ROOT)])
        if results.main(f"regenerating {skipped}", f"not on PATH: {', '.join(missing)}"):
            return 1
    old = manifest.load(ROOT)
    outputs = run_recipes()
    if missing:
        # Jasmin text must not move on without the assembly that is compiled from it.
        kept = {path: entry for path, entry in old.items() if path.startswith(JASMIN_OUTPUTS)}
        outputs = {
            path: (text, entry)
            for path, (text, entry) in outputs.items()
            if not path.startswith(JASMIN_OUTPUTS)
            or (path in kept and kept[path].sha256 == entry.sha256)
        }
    else:
        kept = {}
        outputs |= compile_kernels(outputs, old)
    entries = kept | {path: entry for path, (_, entry) in outputs.items()}
    texts = {path: text for path, (text, _) in outputs.items()}
    changed = _write(ROOT, texts | {manifest.PATH: manifest.dump(entries)})
    print("\n".join(f"wrote {path}" for path in changed) or "nothing changed")
    for problem in check():
        print(f"warning: {problem}", file=sys.stderr)
    return 0


def check() -> list[str]:
    entries = manifest.load(ROOT)
    present = (path for path in (ROOT / "extracted").rglob("*") if path.is_file())
    expected = {path.relative_to(ROOT).as_posix() for path in present} | {*compiler.kernels(ROOT)}
    expected |= set(map(printer.output_of, schedule.paths(ROOT)))
    unlisted = sorted(expected - entries.keys() - {manifest.PATH})
    found = manifest.problems(ROOT, entries)
    return found + [f"{path} is not in the manifest" for path in unlisted]


def _write(root: Path, texts: Mapping[str, str]) -> list[str]:
    """Replaces the files that differ, once all of them have been written beside their places."""
    staged: dict[str, Path] = {}
    try:
        for path, text in texts.items():
            target = root / path
            if not target.exists() or target.read_bytes() != text.encode():
                target.parent.mkdir(parents=True, exist_ok=True)
                staged[path] = target.with_name(f"{target.name}.new")
                staged[path].write_bytes(text.encode())
        for path, new in staged.items():
            new.replace(root / path)
    finally:
        for new in staged.values():
            if new.is_file():
                new.unlink()
    return list(staged)


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m synth.regen", description=__doc__)
    parser.add_argument("--check", action="store_true", help="only compare with the manifest")
    arguments = parser.parse_args()
    try:
        if not arguments.check:
            return regenerate()
        problems = check()
    except (ValueError, OSError, compiler.CompilerError) as error:
        print(f"regen: {error}", file=sys.stderr)
        return 1
    print("\n".join([*problems, "run `make regen`"] if problems else ["extracted/ is up to date"]))
    return int(bool(problems))


if __name__ == "__main__":
    sys.exit(main())
