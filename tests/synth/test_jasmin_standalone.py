"""A field kernel made outside the library's build is the one that the build makes."""

from synth import compiler
from synth.jasmin import standalone
from synth.modular.catalogue import KINDS, shipped
from tests.support import ROOT, need


def test_it_is_the_shipped_kernel():
    need(*compiler.TOOLS)
    design, slot_bytes = shipped("any256", "avx2"), KINDS["any256"].slot_bytes
    made = standalone.assembly(design, slot_bytes, "rung_field_any256_avx2")
    expected = (ROOT / "extracted/x86_64/field_any256_avx2.S").read_text()
    assert made.partition("#if")[2] == expected.partition("#if")[2] != ""
