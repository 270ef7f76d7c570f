"""Fixed-base multiplication in C: four passes over the comb's table, with a doubling between."""

from dataclasses import replace

from synth.c.routine import Routine
from synth.c.source import Function, Parameter, comment, indent, literal, paragraphs, wrap
from synth.interval import Interval
from synth.recipes import comb
from synth.recipes.c_field import Field
from synth.recipes.edwards_c import (
    LAYOUTS,
    EdwardsField,
    bytes_in,
    bytes_out,
    c_file,
    field_for,
    legend,
)

POINT = ("x", "y", "z", "t")
ENTRY = ("minus", "plus", "product")
BIT = (Interval(0, 1),)

NOTES = (
    "A point is (x : y : z : t), with x y = z t. With G = BASE / 16, the table's entry j of row r "
    "is (4096 +- 256 +- 16 +- 1) 2^(16 r) 8 G, with + for each set bit of j. It is held as "
    "minus = (y - x) / 2, plus = (y + x) / 2 and product = -d x y."
)


def _tight(f: Field, names: tuple[str, ...]) -> list[Parameter]:
    return [f.element(name, f.tight, f.tight) for name in names]


def _add(f: Field) -> Function:
    r = f.routine("add_entry", *_tight(f, POINT), *(f.element(x, needs=f.tight) for x in ENTRY))
    r.call(f.sub, "a", "y", "x")
    r.call(f.add, "b", "y", "x")
    r.call(f.mul, "t", "t", "product")
    r.call(f.mul, "a", "a", "minus")
    r.call(f.mul, "b", "b", "plus")
    r.call(f.add, "f", "t", "z")
    r.call(f.sub, "g", "t", "z")
    r.call(f.sub, "e", "a", "b")
    r.call(f.add, "a", "a", "b")
    r.call(f.mul, "z", "g", "f")
    r.call(f.mul, "t", "e", "a")
    r.call(f.mul, "x", "e", "f")
    r.call(f.mul, "y", "g", "a")
    return r.finish("Adds an entry to a point. All elements are tight, and distinct arrays.")


def _with_sign(f: EdwardsField) -> Function:
    r = f.routine("with_sign", *_tight(f, ENTRY), Parameter("positive", f.word, None, needs=BIT))
    r.text(f"const {f.word} negative = 1 - positive;")
    r.call(f.negate, "negated", "product")
    r.call(f.carry, "negated", "negated")
    r.call(f.swap, "product", "negated", "negative")
    r.call(f.swap, "minus", "plus", "negative")
    return r.finish("Negates an entry if positive is 0, and leaves it if that is 1.")


def _double(f: Field, add: Function) -> Function:
    r = f.routine("double", *_tight(f, POINT))
    r.call(f.sub, "minus", "y", "x")
    r.call(f.add, "plus", "y", "x")
    r.call(f.mul, "z", "z", "z")
    targets, sources = ("minus", "plus", "z", "product"), ("minus", "plus", "z", "t")
    for target, source, factor in zip(targets, sources, comb.FACTORS, strict=True):
        r.call(f.mul_small, target, source, factor)
    r.call(add, *POINT, *ENTRY)
    return r.finish("Adds a point to itself. The factors are 121666 times 1, 1, 2 and -2 d.")


def _digit(f: Field) -> Function:
    word = f.word
    parameters = (
        Parameter("digit", word, 2, gives=(Interval(0, comb.ENTRIES - 1), *BIT)),
        Parameter("block", word, None),
        Parameter("offset", "size_t", None),
    )
    body = (
        f"const {word} positive = (block >> (offset + 12)) & 1;",
        f"{word} flip = positive - 1;",
        "RUNG_BARRIER(flip);",
        f"const {word} teeth = (block >> offset) ^ flip;",
        "digit[0] = (teeth & 1) | ((teeth >> 3) & 2) | ((teeth >> 6) & 4);",
        "digit[1] = positive;",
    )
    summary = "The index and the sign that bits 0, 4, 8 and 12 of block >> offset stand for."
    return Function(f"{f.prefix}_digit", summary, parameters, body)


def _lookup(f: Field) -> list[Function]:
    word, n = f.word, f.layout.limbs
    cells = [f"{name}[{k}]" for name in ENTRY for k in range(n)]
    gather = Function(
        f"{f.prefix}_gather",
        "Ors in the entry if difference is 0, and nothing if it is from 1 to 7.",
        (
            *_tight(f, ENTRY),
            Parameter("entry", word, len(cells)),
            Parameter("difference", word, None),
        ),
        (
            f"{word} mask = 0 - ((difference - 1) >> {f.layout.word_bits - 1});",
            "RUNG_BARRIER(mask);",
            *(f"{cell} |= entry[{i}] & mask;" for i, cell in enumerate(cells)),
        ),
    )
    arguments = [*ENTRY, f"row + {len(cells)} * j", f"index ^ ({word})j"]
    pick = Function(
        f"{f.prefix}_pick",
        "Reads the whole row, and keeps one entry.",
        (
            *_tight(f, ENTRY),
            Parameter("row", word, comb.ENTRIES * len(cells)),
            Parameter("index", word, None),
        ),
        (
            *(f"{cell} = 0;" for cell in cells),
            *_loop("j", comb.ENTRIES, *wrap(f"{gather.name}(", arguments, ");", depth=2)),
        ),
    )
    return [gather, pick]


def _loop(counter: str, end: int, *body: str) -> list[str]:
    return [f"for (size_t {counter} = 0; {counter} < {end}; {counter}++) {{", *indent(body), "}"]


def _table(f: Field) -> str:
    elements = [value for row in comb.rows() for entry in row for value in entry]
    limbs = [f"{limb:#x}" for value in elements for limb in f.layout.split(value)]
    lines = [", ".join(limbs[i : i + 5]) + "," for i in range(0, len(limbs), 5)]
    head = f"static const {f.word} {f.prefix}_comb[{len(limbs)}] = {{"
    return "\n".join([*comment("Rows of eight entries.", depth=0), head, *indent(lines), "};"])


def _kernel(f: Field, name: str) -> Function:
    word, prefix, n = f.word, f.prefix, f.layout.limbs
    point, entry = ", ".join(POINT), ", ".join(ENTRY)
    r = Routine(f.layout, name, (bytes_out("out", 96), bytes_in("scalar", 32)))
    for coordinate, value in zip(POINT, comb.start(), strict=True):
        r.constant(coordinate, value)
    for part in ENTRY:
        r.element(part)
    r.local("digit", f"{word} digit[2];")
    row = f"{prefix}_comb + {literal(comb.ENTRIES * len(ENTRY) * n)} * row"
    rounds = _loop(
        "row",
        comb.ROWS,
        f"const {word} block = ({word})scalar[2 * row] | (({word})scalar[2 * row + 1] << 8);",
        f"{prefix}_digit(digit, block, offset);",
        *wrap(f"{prefix}_pick(", [entry, row, "digit[0]"], ");", depth=3),
        f"{prefix}_with_sign({entry}, digit[1]);",
        f"{prefix}_add_entry({point}, {entry});",
    )
    doubling = ["if (pass != 0) {", *indent([f"{prefix}_double({point});"]), "}"]
    r.note("The point starts as (2^256 - 1) G, which makes up for digits of +1 and -1.")
    r.text(*_loop("pass", 4, *paragraphs(["const size_t offset = 3 - pass;", *doubling], rounds)))
    r.note("The scalar is read before the output is written, so they may overlap.")
    for coordinate, target in zip("xyz", ("out", "out + 32", "out + 64"), strict=True):
        r.call(f.to_bytes, target, coordinate)
    return r.finish("out = scalar * BASE, as x, y and z, for any scalar.", prefix="void")


def files() -> dict[str, str]:
    made = {}
    for bits in LAYOUTS:
        f = replace(field_for("ed25519_base", bits), small=max(comb.FACTORS))
        name, add = f"ed25519_base_portable{bits}", _add(f)
        operations = [f.to_bytes, f.add, f.sub, f.negate, f.carry, f.mul, f.mul_small, f.swap]
        points = [add, _double(f, add), _digit(f), *_lookup(f), _with_sign(f)]
        # The table comes late, as the proofs' front end encodes it again for each later function.
        definitions: list[Function | str] = [*operations, *points, _table(f)]
        made[f"extracted/c/{name}.c"] = c_file(
            "Fixed-base multiplication on edwards25519",
            __name__,
            bits,
            f"{legend(f)}\n\n{NOTES}",
            [*definitions, _kernel(f, f"rung_{name}")],
        )
    return made
