"""jasmin-ct accepts every exported function, in every mode, with its buffers typed as secret.

The field kernels take plain addresses, and to jasmin-ct whatever is read from one is secret.
"""

import re
import shutil

import pytest

from synth import compiler
from tests.support import ROOT, need, run

KERNELS = compiler.kernels(ROOT)
EXPORTED = re.compile(r"((?:#\[[^\]]*\]\s*)*)\bexport\s+fn\s+(\w+)\(([^)]*)\)")

ENTRIES = {
    "x25519": "jasmin/x25519/x25519_avx2.jazz",
    "kummer": "jasmin/kummer/kummer_avx2.jazz",
    "field": "jasmin/field/field_p127_avx2.jazz",
}

# The mode that must refuse each edit, and the words in which it does.
LEAKS = {
    "branch": ("", "kummer/kummer_avx2.jazz", "steps = STEPS;", "steps = k[0];", "public"),
    "address": ("", "x25519/x25519_avx2.jazz", "k[0] &= -8;", "k[0] = u[k[0]];", "public"),
    "speculation": (
        "--speculative",
        "kummer/kummer_avx2.jazz",
        "_ = #init_msf();",
        "",
        "transient",
    ),
    "field count": (
        "",
        "field/loops.jinc",
        "sum_round(out, a, b, modulus);",
        "groups = [:u64 modulus];",
        "public",
    ),
    "field address": (
        "",
        "field/loops.jinc",
        "pack_round(out, a, modulus);",
        "a = [:u64 a]; pack_round(out, a, modulus);",
        "public",
    ),
    "field speculation": (
        "--speculative",
        "field/field_p127_avx2.jazz",
        "_ = #init_msf();",
        "",
        "transient",
    ),
    "instruction": (
        "--doit",
        "kummer/step.jinc",
        "#VPSHUFB_256(x, even)",
        "#VSHUFPS_256(x, even, 0)",
        "public",
    ),
}


def argument_types(annotations, kind):
    signature = re.search(rf'#\[{kind} = "([^"]*)->', annotations)
    assert signature, f"without #[{kind}], jasmin-ct would infer that a leaked argument is public"
    return signature[1].split("*")


@pytest.mark.parametrize("assembly", KERNELS)
def test_every_buffer_of_every_exported_function_is_typed_as_secret(assembly):
    text = "".join((ROOT / path).read_text() for path in compiler.required(ROOT, KERNELS[assembly]))
    functions = EXPORTED.findall(text)
    shipped = re.findall(r"\.globl\s+SYMBOL\((\w+)\)", (ROOT / assembly).read_text())
    assert sorted(name for _, name, _ in functions) == sorted(shipped) != []
    for annotations, name, parameters in functions:
        # `reg ptr u64[4] a b` declares two buffers.
        groups = re.findall(r"(ptr )?u\d+(?:\[\d+\])? ([\w ]+)", parameters)
        is_buffer = [bool(pointer) for pointer, names in groups for _ in names.split()]
        for kind in ("ct", "sct"):
            types = zip(argument_types(annotations, kind), is_buffer, strict=True)
            assert all("secret" in each for each, buffer in types if buffer), name


@pytest.mark.parametrize("mode", compiler.CHECKS, ids=lambda mode: " ".join(mode) or "plain")
def test_the_kernels_are_accepted(mode):
    need("jasmin-ct")
    for source in KERNELS.values():
        done = run("jasmin-ct", *mode, source, cwd=ROOT, check=False)
        assert done.returncode == 0, done.stderr.decode()


@pytest.mark.parametrize("leak", LEAKS)
def test_a_leak_is_refused(tmp_path, leak):
    """Through the code of `make regen`, which must then compile nothing."""
    need(*compiler.TOOLS)
    mode, source, old, new, complaint = LEAKS[leak]
    for folder in ("jasmin", "extracted/jasmin"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    path = tmp_path / "jasmin" / source
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new, 1))
    entry = ENTRIES[path.parent.name]
    with pytest.raises(compiler.CompilerError) as refusal:
        compiler.compile_kernel(tmp_path, entry)
    command, _, said = str(refusal.value).partition("\n")
    assert command.split() == ["`jasmin-ct", *mode.split(), f"{entry}`", "failed:"]
    assert "constant type checker" in said and complaint in said
