"""The compiled field operations against Python's integers, on limbs at the ends of their bounds."""

import ctypes
import itertools
import random
import re
from fractions import Fraction

import pytest

from spec import kummer
from synth.layout import Layout
from synth.recipes import portable
from synth.recipes.c_field import TIGHT, Field
from tests.portable.compiled import compile_c, static_functions
from tests.portable.subset import check
from tests.support import ROOT

CASES = 300
CTYPES = {"uint8_t": ctypes.c_uint8, "uint32_t": ctypes.c_uint32, "uint64_t": ctypes.c_uint64}
MEANINGS = {
    "add": lambda f, g: f + g,
    "sub": lambda f, g: f - g,
    "negate": lambda f: -f,
    "add4": lambda a, b, c, d: a + b + c + d,
    "add2_sub2": lambda a, b, c, d: a + b - c - d,
    "mul": lambda f, g: f * g,
    "square": lambda f: f * f,
    "mul_small": lambda f, n: f * n,
}
SHIPPED = {
    **{f"x25519_portable{bits}.c": f for bits, f in portable.X25519.items()},
    **{f"kummer_portable{bits}.c": f for bits, f in portable.KUMMER.items()},
    "kummer_field.h": portable.SURFACE,
}
# The printer is not made for two primes only.
OTHERS = {
    "2^130-5": Field("poly", Layout(2**130 - 5, 26, 32), TIGHT + 2, 1000),
    "2^521-1": Field("p521", Layout(2**521 - 1, Fraction(521, 9), 64), 2 * TIGHT + 3, 1000),
}


def source(name):
    if name in SHIPPED:
        return (ROOT / "extracted/c" / name).read_text()
    f = OTHERS[name]
    functions = [getattr(f, x) for x in ("from_bytes", "to_bytes", "mul", "square", "sub", "swap")]
    return "\n".join(
        ['#include "prelude.h"\n#ifdef RUNG_HAVE_PORTABLE64', *map(str, functions), "#endif\n"]
    )


def has_portable64():
    return "RUNG_HAVE_PORTABLE64" in compile_c("-dM", "-E", "lib/kernels.h")


class Compiled:
    def __init__(self, folder, name, flags):
        self.field = (SHIPPED | OTHERS)[name]
        self.layout, text = self.field.layout, source(name)
        if "RUNG_HAVE_PORTABLE64" in text and not has_portable64():
            pytest.skip(f"{name}: the compiler has no 128-bit type")
        self.operations = re.findall(rf"^static void {self.field.prefix}_(\w+)\(", text, re.M)
        names = [f"{self.field.prefix}_{operation}" for operation in self.operations]
        self.functions = static_functions(folder, text, names, *flags)

    def call(self, operation, *inputs, over=None):
        """The arrays that the function writes. With `over`, that input is the output too."""
        function = getattr(self.field, operation)
        inputs, arguments = iter(inputs), []
        for parameter in function.parameters:
            ctype, values = CTYPES[parameter.type], next(inputs) if parameter.needs else ()
            arguments.append((ctype * parameter.length if parameter.length else ctype)(*values))
        if over is not None:
            arguments[0] = arguments[1 + over]
        self.functions[function.name](*arguments)
        pairs = zip(function.parameters, arguments, strict=True)
        written = [(each.gives, list(array)) for each, array in pairs if each.gives]
        for bounds, values in written:
            assert all(x in bound for x, bound in zip(values, bounds, strict=True)), operation
        return [values for _, values in written]


@pytest.fixture(
    scope="module",
    params=[
        *itertools.product(SHIPPED, ["-O2", "-O0 -DRUNG_NO_ASM"]),
        *itertools.product(OTHERS, ["-O1"]),
    ],
    ids=" ".join,
)
def compiled(request, tmp_path_factory):
    name, flags = request.param
    return Compiled(tmp_path_factory.mktemp("field"), name, flags.split())


def extreme(rng, bounds):
    def limb(high):
        power = 1 << (high.bit_length() - 1)
        return rng.choice([0, 1, power - 1, power, high - 1, high, high, rng.randint(0, high)])

    return [limb(bound.high) for bound in bounds]


def cases(*bounds):
    """Every way to make each input least or greatest, then mixtures."""
    yield from itertools.product(*([[x.low for x in b], [x.high for x in b]] for b in bounds))
    rng = random.Random(1)
    for _ in range(CASES):
        yield [extreme(rng, each) for each in bounds]


def test_arithmetic(compiled):
    layout = compiled.layout
    operations = [name for name in compiled.operations if name in MEANINGS]
    assert {"mul", "square"} < set(operations)
    for operation in operations:
        _, *parameters = getattr(compiled.field, operation).parameters
        for inputs in cases(*(parameter.needs for parameter in parameters)):
            (out,) = compiled.call(operation, *inputs)
            expected = MEANINGS[operation](*map(layout.join, inputs))
            assert (layout.join(out) - expected) % layout.prime == 0, (operation, inputs)
            for index, parameter in enumerate(parameters):
                if parameter.length:
                    assert compiled.call(operation, *inputs, over=index) == [out], operation


def test_to_bytes_is_canonical_where_there_is_a_ladder(compiled):
    layout = compiled.layout
    assert ("to_bytes" in compiled.operations) == (compiled.field is not portable.SURFACE)
    if "to_bytes" not in compiled.operations:
        return
    edges = [layout.split(layout.prime + offset) for offset in range(-2, layout.fold + 3)]
    for limbs in [*edges, *(f for (f,) in cases(compiled.field.tight))]:
        (data,) = compiled.call("to_bytes", limbs)
        assert int.from_bytes(data, "little") == layout.join(limbs) % layout.prime, limbs


def test_from_bytes_ignores_the_bits_above_the_prime(compiled):
    layout = compiled.layout
    for (data,) in cases(compiled.field.from_bytes.parameters[1].needs):
        (limbs,) = compiled.call("from_bytes", data)
        assert layout.join(limbs) == int.from_bytes(data, "little") % 2**layout.bits


def inverted(compiled, limbs):
    """A power works on limbs, and divsteps on the bytes of the least residue."""
    layout, invert = compiled.layout, compiled.functions[f"{compiled.field.prefix}_invert"]
    if layout.bits == 255:
        out = ctypes.create_string_buffer(32)
        invert(out, (layout.join(limbs) % layout.prime).to_bytes(32, "little"))
        return int.from_bytes(out.raw, "little")
    array = CTYPES[compiled.field.word] * layout.limbs
    out = array()
    invert(out, array(*limbs))
    return layout.join(out)


def test_swap_and_invert_where_there_is_a_ladder(compiled):
    layout, tight = compiled.layout, compiled.field.tight
    assert ("swap" in compiled.operations) == (compiled.field is not portable.SURFACE)
    for f, g in cases(tight, tight):
        if "swap" in compiled.operations:
            assert compiled.call("swap", f, g, [0]) == [f, g]
            assert compiled.call("swap", f, g, [1]) == [g, f]
        if "invert" in compiled.operations:
            inverse = pow(layout.join(f), layout.prime - 2, layout.prime)
            assert inverted(compiled, f) % layout.prime == inverse


@pytest.mark.parametrize("name", OTHERS)
def test_other_primes_are_printed_in_the_subset(name):
    assert f"{OTHERS[name].prefix}_mul" in check({"a.c": source(name)})


PEER_IS_BAD = """
static uint32_t peer_is_bad(const uint8_t peer[48]) {
    uint32_t u[5], v[5], w[5], equation[5];
    surface_from_bytes(u, peer);
    surface_from_bytes(v, peer + 16);
    surface_from_bytes(w, peer + 32);
    surface_equation(equation, u, v, w);
    return surface_is_zero(u) || surface_is_zero(v) || surface_is_zero(w) ||
           !surface_is_zero(equation);
}
"""


def test_the_check_of_a_kummer_key_is_that_of_the_spec(tmp_path):
    """Called directly, because the checks of the result would hide some of its mistakes."""
    text = '#include "lib/kummer.c"\n#include "extracted/c/kummer_portable32.c"\n'
    text = "#define rung_kummer_kernel rung_kummer_portable32\n" + text + PEER_IS_BAD
    (is_bad,) = static_functions(tmp_path, text, ["peer_is_bad"], "-O1").values()
    rng, p = random.Random(2), kummer.P
    keys = [kummer.public_key(rng.randbytes(32)) for _ in range(8)]
    good = [[kummer.coordinate(key, i) for i in range(3)] for key in keys]
    flipped = [[u, v ^ 1 << rng.randrange(127), w] for u, v, w in good]
    top_bits = [[x + 2**127 for x in key] for key in good]
    edges = itertools.product([0, 1, p - 1, p, p + 1, 2**128 - 1], repeat=3)
    verdicts = set()
    for key in [*good, *flipped, *top_bits, *edges]:
        reduced = [x % 2**127 % p for x in key]
        verdict = 0 in reduced, kummer.on_surface(kummer.lift(*reduced))
        verdicts.add(verdict)
        assert is_bad(b"".join(x.to_bytes(16, "little") for x in key)) == (verdict != (False, True))
    assert len(verdicts) == 4
