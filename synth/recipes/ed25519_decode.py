"""Decompression: the C kernels, and the field arithmetic of the Jasmin one.

proofs/Algorithms/DecodeLegs.v explains the method.
"""

from collections.abc import Sequence

from spec.edwards import D, I, P
from synth import saturated
from synth.builder import Argument, Builder, Lanes
from synth.c.routine import Routine
from synth.c.source import INDENT, Function, literal, word_type, wrap
from synth.interval import Interval
from synth.ir import Op, Place, Program, Value
from synth.jasmin.printer import print_file
from synth.recipes.edwards_c import EdwardsField, bytes_in, bytes_out, c_file, field_for, legend
from synth.saturated import WORD, Chain

WORDS = saturated.layout_for(P)
ANYTHING = 2**256 - 1

SQUARINGS = (1, 1, 3, 1, 7, 1, 15, 1, 31, 62, 1, 125, 2)
"""The chain from z to z^((p - 5) / 8). A link squares n times. Then it multiplies by z if n is
below LONG, and otherwise by the power at which it began."""
LONG = 3

CHAIN = (
    "A link of the chain squares n times. Then it multiplies by z if n is below "
    f"{LONG}, and otherwise by the power at which it began."
)


class _Doubling(Builder):
    """Moves a word's top bit into the word above by doubling both, which has half the latency of
    shld and btr."""

    def emit(
        self,
        op: Op,
        arguments: Sequence[Argument],
        wanted: Sequence[tuple[str, int | None, Place]],
        amount: Lanes = 0,
    ) -> tuple[Value, ...]:
        words = {k: word for k, word in enumerate(arguments) if isinstance(word, Value)}
        if op is not Op.SPLIT or len(words) != 2:
            return super().emit(op, arguments, wanted, amount)
        Chain(self).finish(words, 0, arguments)
        return self.shift_right(words[0], 1, words[0].name), words[1]


def _increment(largest: int) -> Program:
    b = Builder(WORDS)
    words = dict(enumerate(b.element("h", largest)))
    Chain(b).finish(words, 0, [1])
    return b.finish("fe_increment", "h + 1, for h as fe_mul gives it.", h=list(words.values()))


def _decrement() -> Program:
    b = Builder(WORDS)
    *low, top = b.element("h", ANYTHING)
    first, *others = WORDS.split(P - 1)
    excess = b.add(b.mul(b.shift_right(top, WORD - 1, "t"), WORDS.fold, "t"), first, "t")
    words = dict(enumerate([*low, b.low_bits(top, WORD - 1, "h3")]))
    Chain(b).finish(words, 0, [excess, *others])
    summary = "h - 1 mod p. Folding the top bit leaves room to add p - 1."
    return b.finish("fe_decrement", summary, h=list(words.values()))


def _word_programs() -> list[Program]:
    b = Builder(WORDS)
    h = saturated.mul_adx(b, b.element("f", ANYTHING, Place.STACK), b.element("g", ANYTHING))
    mul = b.finish("fe_mul", "h = f * g mod p, below 2^255 + 2^12.", h=h)
    largest = b.span(h).high

    b = _Doubling(WORDS)
    order = [(0, 1), (0, 2), (0, 3), (1, 3), (1, 2), (2, 3)]
    h = saturated.square_adx(b, b.element("f", ANYTHING), order)
    square = b.finish("fe_square", "h = f^2 mod p.", h=h)

    b = Builder(WORDS)
    h = saturated.canonical(b, b.element("h", largest))
    canonical = b.finish(
        "fe_canonical", "The least residue of h, which is as fe_mul gives it.", h=h
    )

    return [mul, square, canonical, _increment(largest), _decrement()]


def _jasmin_file() -> str:
    schedule = int.from_bytes(bytes(SQUARINGS).ljust(16, b"\0"), "big")
    parameters = {"FIELD_P": P, "CURVE_D": D, "ROOT_OF_MINUS_ONE": I, "LONG": LONG}
    title = (
        f"Decompression: arithmetic on one element, in general registers. {CHAIN} From the top "
        f"down, the bytes of SQUARINGS are each link's n: {', '.join(map(str, SQUARINGS))}."
    )
    return print_file(title, _word_programs(), parameters | {"SQUARINGS": schedule})


class _Kernel(Routine):
    def static_element(self, name: str, value: int) -> str:
        """The definition of a constant element, which calls may then read."""
        limbs = self._layout.split(value)
        self._bounds[name] = tuple(map(Interval.point, limbs))
        return _table(word_type(self._layout.word_bits), name, limbs)


def _table(word: str, name: str, values: Sequence[int]) -> str:
    rows = wrap(INDENT, map(literal, values), ",", depth=0)
    return "\n".join([f"static const {word} {name}[{len(values)}] = {{", *rows, "};"])


def _copy(f: EdwardsField) -> Function:
    parameters = f.element("out", gives=f.tight), f.element("f", needs=f.tight)
    body = tuple(f"out[{k}] = f[{k}];" for k in range(f.layout.limbs))
    return Function(f"{f.prefix}_copy", "out = f; tight to tight.", parameters, body)


def _power(f: EdwardsField, copy: Function) -> Function:
    r = f.routine("power", f.element("t", gives=f.tight), f.element("z", needs=f.tight))
    r.call(copy, "t", "z")
    r.call(copy, "factor", "z")
    r.text(
        f"for (size_t i = 0; i < {len(SQUARINGS)}; i++) {{",
        f"    const size_t n = (size_t){f.prefix}_squarings[i];",
        f"    const size_t is_long = (size_t)({LONG - 1} < n);",
        f"    {copy.name}(factor, z);",
        "    if (is_long != 0) {",
        f"        {copy.name}(factor, t);",
        "    }",
        "    for (size_t j = 0; j < n; j++) {",
        f"        {f.square.name}(t, t);",
        "    }",
        f"    {f.mul.name}(t, t, factor);",
        "}",
    )
    return r.finish(f"t = z^((p - 5) / 8); tight to tight. t is not z.\n{CHAIN}")


def _mask(name: str, bit: str) -> list[str]:
    return [f"uint32_t {name} = 0 - {bit};", f"RUNG_BARRIER({name});"]


def _output(f: EdwardsField) -> Function:
    inputs = (bytes_in(name, 32) for name in ("root", "opposite", "y", "character"))
    parameters = (bytes_out("out", 72), *inputs, bytes_in("last", 1))
    body = [
        "const uint32_t found = (~(uint32_t)character[0] >> 4) & 1;",
        "const uint32_t differs = ((uint32_t)root[0] & 1) ^ ((uint32_t)last[0] >> 7);",
        *_mask("exists", "found"),
        *_mask("negated", "differs"),
        *_mask("kept", "(differs ^ 1)"),
        "for (size_t i = 0; i < 32; i++) {",
        "    const uint32_t x = ((uint32_t)root[i] & kept) | ((uint32_t)opposite[i] & negated);",
        "    out[i] = (uint8_t)(x & exists);",
        "    out[32 + i] = (uint8_t)((uint32_t)y[i] & exists);",
        "}",
        "out[32] = (uint8_t)(((uint32_t)y[0] & exists) | (found ^ 1));",
        "out[64] = (uint8_t)found;",
        "for (size_t i = 65; i < 72; i++) {",
        "    out[i] = 0;",
        "}",
    ]
    summary = (
        "If bit 4 of character is clear, writes y and 1 after whichever of root and opposite the "
        "top bit of last asks for. Otherwise writes 0, 1 and 0."
    )
    return Function(f"{f.prefix}_output", summary, parameters, tuple(body))


def _c_kernel(f: EdwardsField, name: str) -> list[Function | str]:
    copy, output = _copy(f), _output(f)
    power = _power(f, copy)
    r = _Kernel(f.layout, name, (bytes_out("out", 72), bytes_in("encoding", 32)))
    one, d, i = (f"{f.prefix}_{each}" for each in ("one", "d", "root_of_minus_one"))
    tables = [r.static_element(*pair) for pair in ((one, 1), (d, D), (i, I))]
    tables.append(_table("uint8_t", f"{f.prefix}_squarings", SQUARINGS))
    for array, size in (("last", 1), ("y", 32), ("character", 32), ("root", 32), ("opposite", 32)):
        r.local(array, f"uint8_t {array}[{size}];")
    r.note("The input is read before the output is written, so they may overlap.")
    r.text("last[0] = encoding[31];")
    r.call(f.from_bytes, "t", "encoding")
    r.call(f.to_bytes, "y", "t")
    r.call(f.square, "t", "t")
    r.note("x^2 = u / v, where u = y^2 - 1 and v = d y^2 + 1. Let z = u v.")
    r.call(f.sub, "u", "t", one)
    r.call(f.carry, "u", "u")
    r.call(f.mul, "z", "t", d)
    r.call(f.add, "z", "z", one)
    r.call(f.mul, "z", "z", "u")
    r.call(power, "t", "z")
    r.note(
        "v (u t)^2 = u c, where the character c = z t^2 is 0 or a fourth root of 1. Bit 4 of c is "
        "set if there is no x. Otherwise bit 2 is set if c = -1, when u t needs the root of -1."
    )
    r.call(f.mul, "x", "u", "t")
    r.call(f.mul, "turned", "x", i)
    r.call(f.square, "t", "t")
    r.call(f.mul, "t", "t", "z")
    r.call(f.to_bytes, "character", "t")
    r.call(f.swap, "x", "turned", f"(({f.word})character[0] >> 2) & 1")
    r.call(f.to_bytes, "root", "x")
    r.call(f.from_bytes, "x", "root")
    r.call(f.negate, "x", "x")
    r.call(f.carry, "x", "x")
    r.call(f.to_bytes, "opposite", "x")
    r.call(output, "out", "root", "opposite", "y", "character", "last")
    kernel = r.finish("x, y and the word 1; or 0, 1 and the word 0 if there is no point.", "void")
    arithmetic = [f.from_bytes, f.to_bytes, f.add, f.sub, f.negate, f.carry, f.mul, f.square]
    return [*tables, *arithmetic, f.swap, copy, power, output, kernel]


def files() -> dict[str, str]:
    made = {"extracted/jasmin/ed25519_decode.jinc": _jasmin_file()}
    for bits in (64, 32):
        f, name = field_for("ed25519_decode", bits), f"ed25519_decode_portable{bits}"
        made[f"extracted/c/{name}.c"] = c_file(
            "Decompression on edwards25519", __name__, bits, legend(f), _c_kernel(f, f"rung_{name}")
        )
    return made
