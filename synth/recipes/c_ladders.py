"""The X25519 and Kummer ladders in C, for any layout of their fields.

Each step computes exactly the coordinates that the step of spec/ does, mod p. A kernel declares the
scalar first, and then the coordinates in the order of spec/: proofs/Hints/Arrays.v looks for that.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from spec import kummer, x25519
from synth.c.routine import Routine
from synth.c.source import Function, Parameter
from synth.chains import KUMMER_CHAIN, ones
from synth.interval import Interval
from synth.recipes.c_field import Field
from synth.recipes.c_inversion import inversion
from synth.recipes.edwards_c import EdwardsField

A24 = (x25519.A - 2) // 4

SCALAR = Parameter("k", "uint64_t", 4, *[(Interval.unsigned(64),) * 4] * 2)


def x25519_kernel(f: Field, name: str) -> list[Function]:
    """The kernel `name`, after all that it calls."""
    ladder = _x25519_ladder(f)
    *helpers, invert = inversion(f.prefix)
    from_256_bits = EdwardsField(f.prefix, f.layout, f.loose_factor, f.small).from_256_bits
    r = _kernel(f, name, 32)
    r.note("Clamp: clear bits 0 to 2 and bit 255, and set bit 254.")
    r.text(*_clamp(cleared=3, top=254))
    r.constant("x2", 1)
    r.constant("z2", 0)
    r.element("x3")
    r.constant("z3", 1)
    r.note("Every input is read before the output is written, so they may overlap.")
    r.call(f.from_bytes, "x1", "point")
    r.call(f.from_bytes, "x3", "point")
    r.call(ladder, "x2", "z2", "x3", "z3", "k", "x1")
    for buffer in ("denominator", "inverse"):
        r.local(buffer, f"uint8_t {buffer}[32];")
    r.call(f.to_bytes, "denominator", "z2")
    r.call(invert, "inverse", "denominator")
    r.call(from_256_bits, "z2", "inverse")
    r.call(f.mul, "x2", "x2", "z2")
    r.call(f.to_bytes, "out", "x2")
    kernel = r.finish("The X25519 function of RFC 7748.", prefix="void")
    return [*_common(f), f.add, f.sub, from_256_bits, *helpers, invert, ladder, kernel]


def _x25519_ladder(f: Field) -> Function:
    q, s = ("x2", "z2"), ("x3", "z3")
    r = f.routine("ladder", *_state(f, *q, *s), SCALAR, f.element("x1", needs=f.tight))
    with _steps(f, r, 255, q, s):
        r.note("The step of RFC 7748.")
        r.call(f.add, "a", "x2", "z2")
        r.call(f.sub, "b", "x2", "z2")
        r.call(f.add, "c", "x3", "z3")
        r.call(f.sub, "d", "x3", "z3")
        r.call(f.square, "aa", "a")
        r.call(f.square, "bb", "b")
        r.call(f.mul, "da", "d", "a")
        r.call(f.mul, "cb", "c", "b")
        r.call(f.sub, "e", "aa", "bb")
        r.call(f.add, "x3", "da", "cb")
        r.call(f.sub, "z3", "da", "cb")
        r.call(f.mul_small, "z2", "e", A24)
        r.call(f.square, "x3", "x3")
        r.call(f.square, "z3", "z3")
        r.call(f.add, "z2", "z2", "aa")
        r.call(f.mul, "x2", "aa", "bb")
        r.call(f.mul, "z3", "z3", "x1")
        r.call(f.mul, "z2", "z2", "e")
    return r.finish(
        "From (x2 : z2) neutral and (x3 : z3) = (x1 : 1), makes (x2 : z2) the multiple of x1 by "
        "the low 255 bits of k, which is used up. All elements are tight, and distinct arrays."
    )


def kummer_kernel(f: Field, name: str) -> list[Function]:
    """The kernel `name`, after all that it calls."""
    invert, hadamard = f.invert(KUMMER_CHAIN), _hadamard(f)
    ladder = _kummer_ladder(f, hadamard)
    r = _kernel(f, name, 48, Parameter("clamp", "size_t", None))
    r.note("Clamp: clear bits 0 to 3, and set bit 250. The bits above do not count.")
    r.text("if (clamp != 0) {", *(f"    {line}" for line in _clamp(cleared=4, top=250)), "}")
    r.note("Every input is read before the output is written, so they may overlap.")
    for variable, source in zip("uvw", ("point", "point + 16", "point + 32"), strict=True):
        r.call(f.from_bytes, variable, source)
    for variable, value in zip(_point("q"), kummer.NEUTRAL, strict=True):
        r.constant(variable, value)
    for variable in _point("r"):
        r.element(variable)
    r.note("q starts as the neutral point, and r as (uvw : vw : uw : uv).")
    r.call(f.mul, "ry", "v", "w")
    r.call(f.mul, "rz", "u", "w")
    r.call(f.mul, "rt", "u", "v")
    r.call(f.mul, "rx", "u", "ry")
    r.call(ladder, *_point("q"), *_point("r"), "k", "u", "v", "w")
    r.note("The result is x / (yzt) times (zt, yt, yz).")
    r.call(f.mul, "u", "qz", "qt")
    r.call(f.mul, "v", "qy", "qt")
    r.call(f.mul, "w", "qy", "qz")
    r.call(f.mul, "ry", "qy", "u")
    r.call(invert, "rx", "ry")
    r.call(f.mul, "rx", "rx", "qx")
    for variable, target in zip("uvw", ("out", "out + 16", "out + 32"), strict=True):
        r.call(f.mul, variable, variable, "rx")
        r.call(f.to_bytes, target, variable)
    kernel = r.finish("The raw Kummer function. clamp is public, and is 0 or 1.", prefix="void")
    sums = [f.negate, f.add4, f.add2_sub2]
    return [*_common(f), *sums, f.square_times, invert, hadamard, ladder, kernel]


def _hadamard(f: Field) -> Function:
    outputs = [f.element(name, gives=f.loose) for name in _point("h")]
    r = f.routine("hadamard", *outputs, *(f.element(name, needs=f.tight) for name in "xyzt"))
    r.call(f.add4, "hx", *"xyzt")
    r.call(f.add2_sub2, "hy", *"xyzt")
    r.call(f.add2_sub2, "hz", *"xzyt")
    r.call(f.add2_sub2, "ht", *"xtyz")
    return r.finish("h = H(x, y, z, t); tight to loose. All are distinct arrays.")


def _kummer_ladder(f: Field, hadamard: Function) -> Function:
    q, s, a, b = map(_point, "qrab")
    difference = [f.element(name, needs=f.tight) for name in "uvw"]
    r = f.routine("ladder", *_state(f, *q, *s), SCALAR, *difference)

    def each(function: Function, *points: Sequence[str | int]) -> None:
        for arguments in zip(*points, strict=True):
            r.call(function, *arguments)

    with _steps(f, r, 251, q, s):
        r.note("a = H(q) and b = H(r).")
        r.call(hadamard, *a, *q)
        r.call(hadamard, *b, *s)
        r.note("q = a / H(N), where N is the neutral point.")
        for target, source, factor in zip(q, a, kummer.INVERSE_DUAL, strict=True):
            r.call(f.mul_small, target, source, abs(factor))
            if factor < 0:
                r.call(f.negate, target, target)
        r.note("The sum: r = H(b q)^2 (1 : u : v : w).")
        each(f.mul, s, b, q)
        r.call(hadamard, *b, *s)
        each(f.square, s, b)
        each(f.mul, s[1:], s[1:], "uvw")
        r.note("The double: q = H(a q)^2 / N.")
        each(f.mul, q, a, q)
        r.call(hadamard, *a, *q)
        each(f.square, q, a)
        for target, factor in zip(q, kummer.INVERSE_NEUTRAL, strict=True):
            if factor < 0:
                r.call(f.negate, target, target)
            r.call(f.mul_small, target, target, abs(factor))
    return r.finish(
        "From q neutral and 1 / r = (1 : u : v : w), makes q the multiple of r by the low 251 "
        "bits of k, which is used up. All elements are tight, and distinct arrays."
    )


def _point(name: str) -> list[str]:
    return [name + coordinate for coordinate in "xyzt"]


def _state(f: Field, *names: str) -> list[Parameter]:
    return [f.element(name, f.tight, f.tight) for name in names]


def _common(f: Field) -> list[Function]:
    return [f.from_bytes, f.to_bytes, f.mul, f.square, f.mul_small, f.swap]


def _kernel(f: Field, name: str, point_bytes: int, *more: Parameter) -> Routine:
    """The start of a kernel, up to where the scalar is in the words k."""
    byte = (Interval.unsigned(8),)
    out = Parameter("out", "uint8_t", point_bytes, gives=byte * point_bytes)
    scalar = Parameter("scalar", "uint8_t", 32, needs=byte * 32)
    point = Parameter("point", "uint8_t", point_bytes, needs=byte * point_bytes)
    r = Routine(f.layout, name, (out, scalar, point, *more))
    r.local("k", "uint64_t k[4] = {0, 0, 0, 0};")
    r.text(
        "for (size_t i = 0; i < 4; i++) {",
        "    for (size_t j = 0; j < 8; j++) {",
        "        k[i] = (k[i] << 8) | (uint64_t)scalar[8 * i + 7 - j];",
        "    }",
        "}",
    )
    return r


def _clamp(cleared: int, top: int) -> list[str]:
    return [
        f"k[0] &= {ones(64) - ones(cleared):#x};",
        f"k[3] = (k[3] & {ones(top % 64):#x}) | {1 << top % 64:#x};",
    ]


@contextmanager
def _steps(f: Field, r: Routine, bits: int, q: Sequence[str], s: Sequence[str]) -> Iterator[None]:
    """The loop around a step that doubles the point `q` and adds it to the point `s`."""

    def swap() -> None:
        for pair in zip(q, s, strict=True):
            r.call(f.swap, *pair, "swap")

    top = f"(k[3] >> {(bits - 1) % 64})"
    cast = "" if f.word == SCALAR.type else f"({f.word})"
    r.local("swap", f"{f.word} swap = 0;")
    with r.loop(0, bits, dict.fromkeys([*q, *s], f.tight)):
        r.note(f"Take bit {bits - 1} of k, and shift the next one into its place.")
        r.text(f"const {f.word} bit = {cast}{top} & 1;")
        r.text(*(f"k[{i}] = (k[{i}] << 1) | (k[{i - 1}] >> 63);" for i in (3, 2, 1)), "k[0] <<= 1;")
        r.note("One exchange undoes that of the last step and makes that of this step.")
        r.text("swap ^= bit;")
        swap()
        r.text("swap = bit;")
        yield
    swap()
