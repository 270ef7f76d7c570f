"""The field arithmetic and the tables of jasmin/ed25519_base.

Shuffles and limb-wise sums are written by hand. SUM and DIFFERENCE restate their bounds.
"""

from fractions import Fraction

from spec.edwards import P
from synth import field, karatsuba, vector
from synth.builder import Builder, require_within
from synth.interval import Interval
from synth.ir import Constant, Program
from synth.jasmin.printer import Tables, print_file
from synth.layout import Layout
from synth.recipes import comb

LIMBS = Layout(P, Fraction(51, 2), word_bits=32, lanes=4)
SLOTS = [*range(0, LIMBS.limbs, 2), *range(1, LIMBS.limbs, 2)]  # the order of limbs in memory

LOOSE = 2  # the carry chains end in this limb, and in the one five above it
SLACK = 1 << 12  # how far those may exceed their width

PRODUCT = tuple(
    Interval(0, bound.high + (SLACK if k % 5 == LOOSE else 0))
    for k, bound in enumerate(LIMBS.tight())
)
BIAS = field.bias(LIMBS, [bound.high for bound in PRODUCT])
SUM = tuple(bound + bound for bound in PRODUCT)
DIFFERENCE = tuple(Interval(0, x.high + bias) for x, bias in zip(PRODUCT, BIAS, strict=True))


def _product() -> Program:
    b = Builder(LIMBS)
    schedule = karatsuba.Schedule(range(5), first_lags=(0, 0, 1, 2, 2), lag=2, loose=LOOSE)
    h = karatsuba.multiply(b, DIFFERENCE, SUM, schedule)
    require_within(field.bounds(h), PRODUCT, "product")
    summary = (
        "h = f * g, by Karatsuba on the even and odd limbs. g_folded[j] = 19 * g_even[j + 1]. Only"
        " the low half of each lane is read. Except in limbs LOOSE and LOOSE + 5, the bits of h"
        " above a limb's width are left for the caller to drop."
    )
    return b.finish("product", summary, h=h)


def _scale() -> Program:
    b = Builder(LIMBS)
    factors = Constant(comb.FACTORS, "FACTORS")
    h = {k: b.product(x, factors, f"h{k}") for k, x in enumerate(b.parameter("h", DIFFERENCE))}
    for limbs, _ in vector.two_chains(LIMBS, LOOSE):
        vector.carry_round(b, h, limbs)
    require_within(field.bounds(list(h.values())), PRODUCT, "scale")
    return b.finish("scale", f"Multiplies the lanes by {comb.FACTORS}.", h=list(h.values()))


def _vectors(*lanes: int) -> list[list[int]]:
    """Elements side by side."""
    return [[LIMBS.split(value)[k] for value in lanes] for k in SLOTS]


def files() -> dict[str, str]:
    neutral = (0, 1, 1, 0)
    start = [_vectors(first, *[x] * 3) for first, x in zip(comb.start(), neutral, strict=True)]
    rows = [_vectors(*column) for row in comb.rows() for column in zip(*row, strict=True)]
    tables: Tables = {
        "BIAS": [[limb] * LIMBS.lanes for limb in BIAS],
        "START": [limb for coordinate in start for limb in coordinate],
        "COMB": [limb for part in rows for limb in part],
    }
    return {
        "extracted/jasmin/ed25519_base.jinc": print_file(
            "Fixed-base multiplication: arithmetic on four elements at once, and the comb's table.",
            [_product(), _scale()],
            {"LOOSE": LOOSE, "ROWS": comb.ROWS},
            tables,
        )
    }
