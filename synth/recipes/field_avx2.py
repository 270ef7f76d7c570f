"""The rounds of the ten AVX2 field kernels, for jasmin/field/."""

import re

from synth.jasmin.rounds import print_rounds
from synth.modular.catalogue import KINDS, shipped


def _rounds(name: str) -> str:
    """The products of a fixed prime leave their names to their forms in jasmin/schedules/."""
    kind = KINDS[name]
    text = print_rounds(shipped(name, "avx2"), kind.title, kind.slot_bytes)
    return re.sub(r"(?<=fn )(?=(multiply|square)_round)", "plain_", text) if kind.modulus else text


def files() -> dict[str, str]:
    return {f"extracted/jasmin/field_{name}.jinc": _rounds(name) for name in KINDS}
