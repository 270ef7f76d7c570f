"""(wide + a b) mod L, for all back ends, by four folds and no comparison.

L = 2^252 + DELTA. A fold cuts x into low + 2^252 high, and gives low + DELTA (2^n - 1 - high),
which is not negative, and is x + DELTA (2^n - 1) mod L. OFFSET, added beforehand, cancels those
constants. The last high part is one bit, so the result is at most low + DELTA, which is below L.
"""

from collections.abc import Sequence
from functools import reduce

from spec.edwards import L
from synth import convert
from synth.builder import Argument, Builder
from synth.c import printer
from synth.c.routine import Routine
from synth.c.source import Function, word_type
from synth.chains import ones
from synth.field import bounds
from synth.interval import Interval
from synth.ir import Place, Program, Value
from synth.jasmin.printer import print_file
from synth.layout import Bounds, Layout
from synth.recipes.edwards_c import BYTE, bytes_in, bytes_out, c_file
from synth.saturated import WORD, Chain, add_row

CUT = 252
DELTA = L - 2**CUT
HIGH_BITS = (262, 136, 10, 1)  # n, in each fold
OFFSET = -DELTA * sum(map(ones, HIGH_BITS)) % L

WORDS = Layout(L, WORD, WORD)
LIMBS = {64: Layout(L, 63, 64), 32: Layout(L, 28, 32)}  # a limb starts at the cut

METHOD = (
    f"L = 2^{CUT} + DELTA. A fold of n bits cuts x into low + 2^{CUT} high, and gives "
    "low + DELTA (2^n - 1 - high), which is x + DELTA (2^n - 1) mod L. OFFSET cancels those "
    "constants. The last fold gives at most low + DELTA, which is below L."
)


def _digits(value: int, radix: int) -> list[int]:
    return [value >> at & ones(radix) for at in range(0, value.bit_length(), radix)]


# On whole words, for Jasmin.


def _add_product(b: Builder, w: dict[int, Value], f: Sequence[Value], g: Sequence[Value]) -> None:
    """Adds f g to `w`, which has as many words as f."""
    for i, word in enumerate(g):
        w[len(f) + i] = add_row(b, w, i, b.copy(word, "x"), f, f"w{len(f) + i}")


def _high_word(b: Builder, x: Sequence[Value], k: int) -> Value:
    """Word k of x / 2^CUT."""
    at, shift = divmod(CUT, WORD)
    word = b.shift_right(x[at + k], shift, "high")
    if at + k + 1 == len(x):
        return word
    above = x[at + k + 1]
    if above.bound.high >> shift:
        above = b.low_bits(above, shift, "t")
    return b.append_bits(word, above, WORD - shift, "high", WORD)


def _fold_words(b: Builder, x: Sequence[Value], bits: int, offset: int = 0) -> list[Value]:
    complement = [
        b.copy(b.sub(limit, _high_word(b, x, k), "t"), f"rest{k}", place=Place.STACK)
        for k, limit in enumerate(_digits(ones(bits), WORD))
    ]
    low = dict(enumerate([*x[:3], b.low_bits(x[3], CUT % WORD, "low")]))
    if offset:
        Chain(b).finish(low, 0, _digits(offset, WORD))
    delta = [b.copy(b.copy(word, "t"), "delta", place=Place.STACK) for word in _digits(DELTA, WORD)]
    w = {0: low[0], 1: low[1]}
    _add_product(b, w, delta, complement)
    addends = [low[2], low[3]] if 3 in w else [low[2]]
    w.setdefault(3, low[3])
    Chain(b).finish(w, 2, addends)
    return list(w.values())


def _word_programs() -> list[Program]:
    b = Builder(WORDS)
    word = Interval.unsigned(WORD)
    wide = b.parameter("wide", [word] * 8, place=Place.STACK)
    f, g = (b.parameter(name, [word] * 4, place=Place.STACK) for name in "ab")
    w = {k: b.copy(wide[k], f"w{k}") for k in range(4)}
    _add_product(b, w, f, g)
    w[8] = b.copy(0, "w8")
    Chain(b).finish(w, 4, wide[4:])
    h = _fold_words(b, list(w.values()), HIGH_BITS[0], OFFSET)
    for bits in HIGH_BITS[1:-1]:
        h = _fold_words(b, h, bits)
    summary = "h = wide + a b - DELTA mod L, below 2^253: OFFSET, and all folds but the last."
    first = b.finish("scalar_first_folds", summary, h=h)

    b = Builder(WORDS)
    r = _fold_words(b, b.parameter("h", bounds(h)), HIGH_BITS[-1])
    return [first, b.finish("scalar_last_fold", "r = h + DELTA mod L, below L.", r=r)]


# On limbs with spare bits, for C.


def _multiply_add(
    b: Builder,
    f: Sequence[Value],
    g: Sequence[Argument],
    addends: Sequence[Sequence[Argument]],
    n: int,
) -> list[Value]:
    """f g plus the `addends`, in n limbs. The top one takes all that is left."""
    layout, radix = b.layout, int(b.layout.radix)
    limbs: list[Value] = []
    carry: list[Value] = []
    for k in range(n):
        products = [b.product(x, g[k - i]) for i, x in enumerate(f) if 0 <= k - i < len(g)]
        terms = [*products, *(each[k] for each in addends if k < len(each) and each[k]), *carry]
        bits = max(term.bits for term in terms if isinstance(term, Value))
        total = reduce(lambda x, y: b.add(x, y, f"sum{k}", bits), terms)
        assert isinstance(total, Value)
        if k < n - 1:
            limbs.append(b.low_bits(total, radix, f"h{k}", layout.word_bits))
            carry = [b.shift_right(total, radix, "t", b.size_for(total.bound >> radix))]
        else:
            limbs.append(b.copy(total, f"h{k}", layout.word_bits))
    return limbs


def _c_function(b: Builder, name: str, summary: str, out: Sequence[Value]) -> Function:
    program = b.finish(f"ed25519_scalar_{b.layout.word_bits}_{name}", summary, out=out)
    return Function(program.name, summary, printer.parameters(program), printer.body(program))


def _result(function: Function) -> Bounds:
    assert function.parameters[0].gives
    return function.parameters[0].gives


def _edges(step: int, bits: int) -> list[int]:
    return [*range(0, bits, step), bits]


def _limbs_for(layout: Layout, high_bits: int) -> int:
    return len(range(0, CUT + high_bits, int(layout.radix)))


def _load(layout: Layout, size: int) -> Function:
    b = Builder(layout)
    old, new = _edges(8, 8 * size), _edges(int(layout.radix), 8 * size)
    h = convert.regroup(b, b.parameter("s", [BYTE] * size, 8), old, new, "h", layout.word_bits)
    return _c_function(b, f"from_{size}_bytes", "out = the little-endian s.", h)


def _store(layout: Layout, limbs: Bounds) -> Function:
    b = Builder(layout)
    old, new = _edges(int(layout.radix), 256), _edges(8, 256)
    data = convert.regroup(b, b.parameter("x", limbs), old, new, "s", 8)
    return _c_function(b, "to_bytes", "out = x, little-endian.", data)


def _product(layout: Layout, wide: Bounds, factor: Bounds) -> Function:
    b = Builder(layout)
    addends = b.parameter("wide", wide), _digits(OFFSET, int(layout.radix))
    f, g = (b.parameter(name, factor) for name in "ab")
    h = _multiply_add(b, f, g, addends, _limbs_for(layout, HIGH_BITS[0]))
    return _c_function(b, "product", "out = wide + a b + OFFSET.", h)


def _fold_limbs(layout: Layout, limbs: Bounds, bits: int, next_bits: int) -> Function:
    b, radix = Builder(layout), int(layout.radix)
    x = b.parameter("x", limbs)
    low, high = x[: CUT // radix], x[CUT // radix :]
    pairs = zip(_digits(ones(bits), radix), high, strict=True)
    complement = [b.sub(limit, limb, f"rest{k}") for k, (limit, limb) in enumerate(pairs)]
    if bits == 1:
        complement = [b.barrier(complement[0])]
    h = _multiply_add(b, complement, _digits(DELTA, radix), [low], _limbs_for(layout, next_bits))
    return _c_function(b, f"fold_{bits}", f"out = x + DELTA (2^{bits} - 1) mod L.", h)


def _c_kernel(layout: Layout) -> list[Function]:
    parameters = bytes_out("out", 32), bytes_in("wide", 64), bytes_in("a", 32), bytes_in("b", 32)
    r = Routine(layout, f"rung_ed25519_scalar_portable{layout.word_bits}", parameters)

    def assign(name: str, function: Function, *arguments: str) -> None:
        r.local(name, f"{word_type(layout.word_bits)} {name}[{len(_result(function))}];")
        r.call(function, name, *arguments)

    load_wide, load = _load(layout, 64), _load(layout, 32)
    r.note("Every input is read before the output is written, so they may overlap.")
    assign("w", load_wide, "wide")
    assign("f", load, "a")
    assign("g", load, "b")
    steps = [_product(layout, _result(load_wide), _result(load))]
    assign("x0", steps[0], "w", "f", "g")
    for i, (bits, next_bits) in enumerate(zip(HIGH_BITS, (*HIGH_BITS[1:], 1), strict=True)):
        steps.append(_fold_limbs(layout, _result(steps[-1]), bits, next_bits))
        assign(f"x{i + 1}", steps[-1], f"x{i}")
    store = _store(layout, _result(steps[-1]))
    r.call(store, "out", f"x{len(HIGH_BITS)}")
    return [load_wide, load, *steps, store, r.finish("out = (wide + a b) mod L.", prefix="void")]


def files() -> dict[str, str]:
    title = "Arithmetic mod L, the order of Ed25519's base point"
    made = {
        "extracted/jasmin/ed25519_scalar.jinc": print_file(f"{title}. {METHOD}", _word_programs())
    }
    for bits, layout in LIMBS.items():
        notes = f"A limb has {layout.radix} bits. {METHOD}"
        made[f"extracted/c/ed25519_scalar_portable{bits}.c"] = c_file(
            title, __name__, bits, notes, _c_kernel(layout)
        )
    return made
