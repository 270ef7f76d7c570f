"""Inversion mod 2^255 - 19 in C, by divsteps, on the limbs and packed words of the AVX2 code.

It takes and gives bytes, so it is the same for both word sizes. jasmin/x25519/invert.jinc explains
the method, and proofs/Hints/InversionStops.v looks for these names.
"""

from fractions import Fraction

from synth import convert
from synth.builder import Builder
from synth.c import printer
from synth.c.source import Function, Parameter, indent, literal, paragraphs, wrap
from synth.chains import ones
from synth.interval import Interval
from synth.ir import Program
from synth.layout import Layout
from synth.recipes.edwards_c import BYTE, P, bytes_in, bytes_out

ROUNDS, STEPS = 30, 20
LIMB_EDGES = [*range(0, 256, 30), 256]
BYTE_EDGES = range(0, 257, 8)

LIMB_MASK, LOW_BITS = hex(ones(30)), hex(ones(STEPS))
FIELD_BIAS = hex(2**20 + 2**41 + 2**62)  # adds 2^20 to each field of a packed word
COLUMN_BIAS, CARRY_BIAS = 2**62, 2**32
LATER_BIAS = hex(COLUMN_BIAS - CARRY_BIAS)


def inversion(prefix: str) -> list[Function]:
    """The function `prefix`_invert, after all that it calls."""
    return [_split(prefix), _join(prefix), _apply(prefix), _cofactor(prefix), _invert(prefix)]


def _limbs(name: str, *, written: bool) -> Parameter:
    words = (Interval.unsigned(32),) * 9
    return Parameter(name, "uint32_t", 9, words, words if written else None)


def _signed_top(name: str) -> str:
    return f"(uint64_t)({name}[8] + 0x80000000) - 0x80000000"


def _mask(name: str, value: str) -> list[str]:
    return [f"uint64_t {name} = {value};", f"RUNG_BARRIER({name});"]


def _loop(counter: str, end: int, body: list[str]) -> list[str]:
    head = f"for (size_t {counter} = 0; {counter} < {end}; {counter}++) {{"
    return [head, *indent(body), "}"]


def _builder() -> Builder:
    """Only its word size counts here."""
    return Builder(Layout(P, Fraction(51, 2), 32))


def _printed(p: Program) -> Function:
    return Function(p.name, p.summary, printer.parameters(p), printer.body(p))


def _split(prefix: str) -> Function:
    b = _builder()
    limbs = convert.regroup(b, b.parameter("s", [BYTE] * 32, 8), BYTE_EDGES, LIMB_EDGES, "h", 32)
    return _printed(b.finish(f"{prefix}_split", "out = s, in limbs of 30 bits.", out=limbs))


def _join(prefix: str) -> Function:
    b = _builder()
    limbs = b.parameter("f", [Interval.unsigned(30)] * 8 + [Interval.unsigned(16)])
    data = convert.regroup(b, limbs, LIMB_EDGES, BYTE_EDGES, "s", 8)
    return _printed(b.finish(f"{prefix}_join", "out = f < 2^256, from limbs of 30 bits.", out=data))


def _apply(prefix: str) -> Function:
    rows = ("x", "u", "v"), ("y", "q", "r")

    def each(*lines: str) -> list[str]:
        return [line.format(z=z, a=a, b=b) for line in lines for z, a, b in rows]

    first = each(
        "uint64_t {z}_sum = {a} * (uint64_t)x[0] + {b} * (uint64_t)y[0];",
        f"const uint64_t {{z}}_multiple = ({{z}}_sum * {pow(19, -1, 2**STEPS):#x}) & {LIMB_MASK};",
        f"{{z}}_sum = ({{z}}_sum + {COLUMN_BIAS:#x} - {{z}}_multiple * 19) >> 30;",
    )
    middle = [
        each(
            f"{{z}}_sum += {{a}} * (uint64_t)x[{k}] + {{b}} * (uint64_t)y[{k}] + {LATER_BIAS};",
            f"{{z}}[{k - 1}] = (uint32_t){{z}}_sum & {LIMB_MASK};",
            "{z}_sum >>= 30;",
        )
        for k in range(1, 8)
    ]
    last = [f"const uint64_t {z}_top = {_signed_top(z)};" for z in "xy"] + each(
        f"{{z}}_sum += {{a}} * x_top + {{b}} * y_top + ({{z}}_multiple << 15) + {LATER_BIAS};",
        f"{{z}}[7] = (uint32_t){{z}}_sum & {LIMB_MASK};",
        "{z}[8] = (uint32_t)({z}_sum >> 30);",
    )
    entries = (Parameter(name, "uint64_t", None) for name in "uvqr")
    return Function(
        f"{prefix}_apply",
        "(x, y) = (u x + v y, q x + r y) / 2^30, after adding to each the multiple of p that makes "
        "it divisible. The last limbs are signed, and below 2^21 in size. The entries are signed "
        "multiples of 2^10, at most 2^30 in size. A bias of 2^62 keeps each column positive.",
        (_limbs("x", written=True), _limbs("y", written=True), *entries),
        paragraphs(first, *middle, last),
    )


def _cofactor(prefix: str) -> Function:
    body = [
        *_mask("sign", "1 - ((uint64_t)f[0] & 2)"),
        f"const uint64_t top = sign * ({_signed_top('d')}) + {2**30 - 2**14:#x};",
        f"uint64_t sum = (top >> 15) * 19 + {CARRY_BIAS - 19 * 2**15:#x};",
        *_loop(
            "k",
            8,
            [
                f"sum += sign * (uint64_t)d[k] + {LATER_BIAS};",
                f"d[k] = (uint32_t)sum & {LIMB_MASK};",
                "sum >>= 30;",
            ],
        ),
        "d[8] = (uint32_t)(sum + (top & 0x7fff) + 0x4000);",
    ]
    return Function(
        f"{prefix}_cofactor",
        "d = f d, for f = 1 or -1, less the multiple of p that leaves it between 2^253 and 2^256.",
        (_limbs("d", written=True), _limbs("f", written=False)),
        tuple(body),
    )


def _divstep() -> list[str]:
    return [
        *_mask("negative", "0 - (zeta >> 63)"),
        *_mask("odd", "0 - (packed_g & 1)"),
        *_mask("swap", "negative & odd"),
        "const uint64_t addend = (packed_f ^ negative) - negative;",
        "packed_f += (packed_g - packed_f) & swap;",
        f"const uint64_t biased = packed_g + {2**63:#x} + (addend & odd);",
        f"packed_g = (biased >> 1) - {2**62:#x};",
        "zeta = (zeta ^ swap) - 1;",
    ]


def _after_steps(prefix: str) -> list[str]:
    """Unpacks the matrix, packs the next words, and applies the matrix."""
    unpack, repack = [], []
    for z, left, right, identity in (("f", "u", "v", 2**41), ("g", "q", "r", 2**62)):
        unpack += [
            f"const uint64_t {z}_row = packed_{z} + {FIELD_BIAS};",
            f"const uint64_t {left} = 0x100000 - (({z}_row >> 21) & 0x1fffff);",
            f"const uint64_t {right} = 0x100000 - ({z}_row >> 42);",
            f"const uint64_t {z}_bits = (uint64_t)({z}[0] >> 20) + ((uint64_t){z}[1] << 10);",
        ]
        low = f"(packed_{z} + {left} * f_bits + {right} * g_bits) & {LOW_BITS}"
        repack.append(f"packed_{z} = ({low}) - {identity:#x};")
    calls = [
        f"{prefix}_apply({x}, {y}, u << 10, v << 10, q << 10, r << 10);" for x, y in ("fg", "de")
    ]
    return [*unpack, "/* The next steps need not wait for the new f and g. */", *repack, *calls]


def _invert(prefix: str) -> Function:
    modulus = [literal(P >> at & ones(30)) for at in LIMB_EDGES[:-1]]
    arrays = [
        "uint32_t g[9];",
        f"{prefix}_split(g, x);",
        *wrap("uint32_t f[9] = {", modulus, "};", depth=1),
        "uint32_t d[9] = {0, 0, 0, 0, 0, 0, 0, 0, 0};",
        "uint32_t e[9] = {1, 0, 0, 0, 0, 0, 0, 0, 0};",
    ]
    start = [
        f"uint64_t zeta = {ones(64):#x};",
        f"uint64_t packed_f = {(P % 2**STEPS - 2**41) % 2**64:#x};",
        f"uint64_t packed_g = ((uint64_t)g[0] & {LOW_BITS}) - {2**62:#x};",
    ]
    rounds = _loop("round", ROUNDS, _loop("pass", STEPS, _divstep()) + _after_steps(prefix))
    end = [f"{prefix}_cofactor(d, f);", f"{prefix}_join(inverse, d);"]
    return Function(
        f"{prefix}_invert",
        f"inverse = 1 / x mod p, or 0 mod p if x = 0; x < p. It takes {ROUNDS * STEPS} half-delta "
        "divsteps from f = p and g = x, with zeta = -delta - 1/2, and keeps f = d x and g = e x "
        f"mod p. A round makes {STEPS} steps on two packed words, each with signed fields at bits "
        "0, 21 and 42: the low bits of f or g, and a row of the negated matrix.",
        (bytes_out("inverse", 32), bytes_in("x", 32)),
        paragraphs(arrays, start, rounds, end, [f"RUNG_WIPE({name});" for name in "fgde"]),
    )
