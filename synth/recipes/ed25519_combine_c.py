"""ed25519_combine in C. It takes the same steps as jasmin/ed25519_combine."""

from dataclasses import replace
from textwrap import dedent

from synth.c.routine import Routine
from synth.c.source import Function, Parameter, comment, literal, wrap
from synth.interval import Interval
from synth.recipes.combine_table import ENTRIES, SCALE, SCALED_D, base_entries
from synth.recipes.edwards_c import EdwardsField, bytes_in, bytes_out, c_file, field_for, legend

POINT = "xyzt"
ENTRY = ("minus", "plus", "dt", "ez")
WORDS = (Interval.unsigned(32),) * 8


def _point(f: EdwardsField, *, reads: bool = True, writes: bool = True) -> list[Parameter]:
    return [f.element(x, f.tight if reads else None, f.tight if writes else None) for x in POINT]


def _cross_products(f: EdwardsField, r: Routine) -> None:
    for target, factors in zip(POINT, ("ef", "gh", "fg", "eh"), strict=True):
        r.call(f.mul, target, *factors)


def _double(f: EdwardsField) -> Function:
    r = f.routine("double", *_point(f))
    r.call(f.add, "t", "x", "y")
    for name in POINT:
        r.call(f.square, name, name)
    r.call(f.add, "h", "x", "y")
    r.call(f.carry, "h", "h")
    r.call(f.sub, "g", "x", "y")
    r.call(f.carry, "g", "g")
    r.call(f.sub, "e", "h", "t")
    r.call(f.add, "f", "z", "z")
    r.call(f.carry, "f", "f")
    r.call(f.add, "f", "f", "g")
    _cross_products(f, r)
    return r.finish("Doubles a tight extended point, as in RFC 8032, 5.1.4.")


def _add(f: EdwardsField) -> Function:
    r = f.routine("add_entry", *_point(f), *(f.element(x, needs=f.loose) for x in ENTRY))
    r.call(f.sub, "e", "y", "x")
    r.call(f.add, "h", "y", "x")
    r.call(f.add, "f", "t", "t")
    r.call(f.add, "g", "z", "z")
    for target, factor, part in zip("xytz", "ehfg", ENTRY, strict=True):
        r.call(f.mul, target, factor, part)
    r.call(f.sub, "e", "y", "x")
    r.call(f.add, "h", "y", "x")
    r.call(f.sub, "f", "z", "t")
    r.call(f.add, "g", "z", "t")
    _cross_products(f, r)
    return r.finish("Adds a loose entry to a tight extended point, as in RFC 8032, 5.1.4.")


def _to_entry(f: EdwardsField) -> Function:
    entry = (f.element(x, gives=f.tight) for x in ENTRY)
    r = f.routine("to_entry", *entry, *_point(f, writes=False))
    r.call(f.sub, "minus", "y", "x")
    r.call(f.add, "plus", "y", "x")
    r.call(f.negate, "dt", "t")
    r.call(f.mul_small, "minus", "minus", SCALE)
    r.call(f.mul_small, "plus", "plus", SCALE)
    r.call(f.mul_small, "dt", "dt", -SCALED_D)
    r.call(f.mul_small, "ez", "z", SCALE)
    return r.finish(f"The tight entry of a point, times {SCALE} to clear d's denominator.")


def _load_negated(f: EdwardsField) -> Function:
    r = f.routine("load_negated", *_point(f, reads=False), bytes_in("point", 64))
    r.constant("one", 1)
    r.call(f.from_bytes, "x", "point")
    r.call(f.negate, "x", "x")
    r.call(f.carry, "x", "x")
    r.call(f.from_bytes, "y", "point + 32")
    r.call(f.carry, "z", "one")
    r.call(f.mul, "t", "x", "y")
    return r.finish("The negative of an affine point, extended and tight.")


def _written(
    f: EdwardsField, name: str, summary: str, head: list[Parameter], body: str
) -> Function:
    return Function(
        f"{f.prefix}_{name}", summary, tuple(head), tuple(dedent(body).splitlines()[1:])
    )


def _entries(f: EdwardsField, name: str, count: int, *, writes: bool) -> Parameter:
    length = 4 * count * f.layout.limbs
    return Parameter(name, f.word, length, gives=f.loose * (4 * count) if writes else None)


def _add_eights(f: EdwardsField) -> Function:
    body = """
        uint64_t sum = 0;
        for (size_t i = 0; i < 8; i++) {
            sum += (uint64_t)scalar[4 * i] + ((uint64_t)scalar[4 * i + 1] << 8) + 0x88888888;
            sum += ((uint64_t)scalar[4 * i + 2] << 16) + ((uint64_t)scalar[4 * i + 3] << 24);
            digits[i] = (uint32_t)sum;
            sum >>= 32;
        }"""
    summary = "digits = scalar + 0x88...8, whose nibbles less 8 are digits from -8 to 7."
    head = [Parameter("digits", "uint32_t", 8, gives=WORDS), bytes_in("scalar", 32)]
    return _written(f, "add_eights", summary, head, body)


def _copy(f: EdwardsField) -> Function:
    body = f"""
        for (size_t i = 0; i < {4 * f.layout.limbs}; i++) {{
            out[i] = entry[i];
        }}"""
    head = [_entries(f, "out", 1, writes=True), _entries(f, "entry", 1, writes=False)]
    return _written(f, "copy_entry", "out = entry.", head, body)


def _pick(f: EdwardsField) -> Function:
    n, word, top = f.layout.limbs, f.word, f.layout.word_bits - 1
    nibble = "digits[7] >> 28" if word == "uint32_t" else f"({word})(digits[7] >> 28)"
    body = f"""
        {word} negated[{n}];
        const {word} nibble = {nibble};
        const {word} negative = (nibble - 8) >> {top};
        {word} distance = ((nibble - 8) ^ (0 - negative)) + negative;
        for (size_t i = 0; i < 7; i++) {{
            digits[7 - i] = (digits[7 - i] << 4) | (digits[6 - i] >> 28);
        }}
        digits[0] <<= 4;

        /* distance is 0 just at the digit's row, and wraps around after it. */
        for (size_t j = 0; j < {4 * n}; j++) {{
            q[j] = 0;
        }}
        q[0] = (distance - 1) >> {top};
        q[{n}] = q[0];
        q[{3 * n}] = q[0];
        for (size_t i = 0; i < {ENTRIES}; i++) {{
            distance -= 1;
            {word} mask = ((distance | (0 - distance)) >> {top}) - 1;
            RUNG_BARRIER(mask);
            for (size_t j = 0; j < {4 * n}; j++) {{
                q[j] |= table[{4 * n} * i + j] & mask;
            }}
        }}

        {f.negate.name}(negated, q + {2 * n});
        {f.swap.name}(q + {2 * n}, negated, negative);
        {f.swap.name}(q, q + {n}, negative);
        RUNG_WIPE(negated);"""
    head = [_entries(f, "q", 1, writes=True), Parameter("digits", "uint32_t", 8, WORDS, WORDS)]
    summary = "Shifts out the top digit. q is its loose entry, from the multiples by 1 to 8."
    return _written(f, "pick", summary, [*head, _entries(f, "table", ENTRIES, writes=False)], body)


def _base_table(f: EdwardsField) -> str:
    limbs = [literal(x) for entry in base_entries() for part in entry for x in f.layout.split(part)]
    head = f"static const {f.word} {f.prefix}_base_table[{len(limbs)}] = {{"
    rows = wrap("    ", limbs, ",", depth=0)
    return "\n".join([*comment("The entries of BASE to 8 BASE.", depth=0), head, *rows, "};"])


def _kernel(f: EdwardsField) -> Function:
    n, own, size = f.layout.limbs, f.prefix, 4 * f.layout.limbs
    q, last = (", ".join([x, *(f"{x} + {k * n}" for k in (1, 2, 3))]) for x in ("q", "last"))
    # The checker reaches soonest what is declared last.
    arrays = {"table": ENTRIES * size, "last": size, "q": size, **dict.fromkeys(POINT, n)}
    declarations = [f"{f.word} {name}[{length}] = {{0}};" for name, length in arrays.items()]
    declarations += ["uint32_t s_digits[8] = {0};", "uint32_t k_digits[8] = {0};"]
    body = f"""

        /* Every input is read before the output is written, so they may overlap. */
        {own}_add_eights(s_digits, s);
        {own}_add_eights(k_digits, k);
        {own}_load_negated(x, y, z, t, c);
        {own}_to_entry({last}, x, y, z, t);
        {own}_load_negated(x, y, z, t, a);
        for (size_t row = 0; row < {ENTRIES}; row++) {{
            {own}_to_entry({q}, x, y, z, t);
            {own}_copy_entry(table + {size} * row, q);
            {own}_copy_entry(q, table);
            {own}_add_entry(x, y, z, t, {q});
        }}

        for (size_t i = 0; i < {n}; i++) {{
            x[i] = 0;
            y[i] = 0;
            z[i] = 0;
            t[i] = 0;
        }}
        y[0] = 1;
        z[0] = 1;
        for (size_t round = 0; round < 64; round++) {{
            if (round != 0) {{
                for (size_t step = 0; step < 4; step++) {{
                    {own}_double(x, y, z, t);
                }}
            }}
            {own}_pick(q, s_digits, {own}_base_table);
            {own}_add_entry(x, y, z, t, {q});
            {own}_pick(q, k_digits, table);
            {own}_add_entry(x, y, z, t, {q});
        }}

        {own}_copy_entry(q, last);
        {own}_add_entry(x, y, z, t, {q});
        {own}_to_bytes(out, x);
        {own}_to_bytes(out + 32, y);
        {own}_to_bytes(out + 64, z);
        """
    wipes = [f"RUNG_WIPE({name});" for name in (*arrays, "s_digits", "k_digits")]
    inputs = bytes_in("s", 32), bytes_in("k", 32), bytes_in("a", 64), bytes_in("c", 64)
    return Function(
        f"rung_ed25519_combine_portable{f.layout.word_bits}",
        "out = s BASE + k (-a) + (-c), by Straus's method on signed digits of four bits.",
        (bytes_out("out", 96), *inputs),
        (*declarations, *dedent(body).split("\n")[1:], *wipes),
        prefix="void",
    )


def files() -> dict[str, str]:
    made = {}
    for bits in (64, 32):
        f = replace(field_for("ed25519_combine", bits), small=SCALE)
        sums = [f.from_bytes, f.to_bytes, f.add, f.sub, f.negate, f.carry, f.swap]
        makers = (_double, _add, _to_entry, _load_negated, _add_eights, _copy, _pick, _base_table)
        definitions = [*sums, f.mul, f.square, f.mul_small, *(m(f) for m in makers), _kernel(f)]
        notes = f"{legend(f)}\nAn entry is a point as (Y - X, Y + X, d T, Z), ready to be added."
        made[f"extracted/c/ed25519_combine_portable{bits}.c"] = c_file(
            "Ed25519: the double-scalar multiplication", __name__, bits, notes, definitions
        )
    return made
