"""Runs either twin of the specification, as it is or with one edit.

A twin maps a list of calls to a list of results. A call is a function's name followed by its
arguments, and a result is bytes, or None for a rejection. An accepted signature gives no bytes.
"""

import shutil
import sys
from pathlib import Path
from types import ModuleType
from typing import NamedTuple
from unittest import mock

import pytest

from spec.encoding import encode
from tests.support import ROOT, need, output, run

HERE = Path(__file__).parent
LANGUAGES = ["python", "coq"]

# Each comes after those that it imports.
MODULES = ("X25519", "Kummer", "Sha512", "Edwards", "Ed25519")


class Edit(NamedTuple):
    """Replaces text that occurs once in each twin of a module."""

    module: str
    old: str
    new: str


def source(name, edit):
    path = ROOT / "spec" / name
    text = path.read_text()
    if edit is None or edit.module != path.stem.lower():
        return text
    assert text.count(edit.old) == 1, f"{edit.old!r} must occur once in {name}"
    return text.replace(edit.old, edit.new)


def python_modules(edit):
    """Fresh copies, which import each other."""
    modules = [ModuleType(name.lower()) for name in MODULES]
    with mock.patch.dict(sys.modules, {f"spec.{module.__name__}": module for module in modules}):
        for module in modules:
            exec(source(f"{module.__name__}.py", edit), vars(module))
    return modules


def python_twin(edit=None):
    x25519, kummer, sha512, edwards, ed25519 = python_modules(edit)

    def coordinates(data):
        point = edwards.decode_point(data)
        return None if point is None else encode(32, point[0]) + encode(32, point[1])

    def verdict(strict):
        return lambda *arguments: b"" if ed25519.verify(strict, *arguments) else None

    functions = {
        "x25519": x25519.x25519,
        "x25519_base": lambda scalar: x25519.x25519(scalar, x25519.BASE),
        "x25519_dh": x25519.x25519_dh,
        "kummer_scalarmult": kummer.scalarmult,
        "kummer_public_key": kummer.public_key,
        "kummer_dh": kummer.dh,
        "sha512": sha512.sha512,
        "ed25519_decode": coordinates,
        "ed25519_domain": lambda prehashed, context: ed25519.domain(*prehashed, context),
        "ed25519_public_key": ed25519.public_key,
        "ed25519_sign": ed25519.sign,
        "ed25519_verify": verdict(strict=True),
        "ed25519_verify_zip215": verdict(strict=False),
    }
    return lambda calls: [functions[name](*arguments) for name, *arguments in calls]


def build_driver(folder, edit):
    need("coqc", "ocamlfind", "ocamlopt")
    zarith = run("ocamlfind", "query", "zarith", check=False).stdout.decode().strip()
    if not (Path(zarith) / "zarith.cmxa").exists():
        pytest.skip("libzarith-ocaml-dev is not installed")
    (folder / "spec").mkdir()
    for name in (f"{module}.v" for module in ("Encoding", *MODULES)):
        (folder / "spec" / name).write_text(source(name, edit))
        run("coqc", "-Q", "spec", "Rung.Spec", f"spec/{name}", cwd=folder)
    for name in ("Extract.v", "power.ml", "driver.ml"):
        shutil.copy(HERE / name, folder)
    run("coqc", "-Q", "spec", "Rung.Spec", "Extract.v", cwd=folder)
    compiler = ("ocamlfind", "ocamlopt", "-package", "zarith", "-linkpkg")
    run(*compiler, "power.ml", "spec.mli", "spec.ml", "driver.ml", "-o", "driver", cwd=folder)
    return folder / "driver"


def coq_twin(folder, edit=None):
    driver = build_driver(folder, edit)

    def answer(calls):
        lines = (" ".join([name, *map(bytes.hex, arguments)]) + "\n" for name, *arguments in calls)
        results = output(driver, stdin="".join(lines).encode()).splitlines()
        return [None if result == "rejected" else bytes.fromhex(result) for result in results]

    return answer
