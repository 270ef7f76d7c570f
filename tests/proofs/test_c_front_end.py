"""The C front end agrees with gcc and clang, and gives no meaning to what C leaves open."""

import random
import re
import subprocess

import pytest

from proofs.tools import embed_c
from proofs.tools.embed import RefusedError
from spec import kummer, x25519
from tests.portable.subset import STRUCTS, members
from tests.proofs.c_interpreter import Call, FrontEnd, Function, compiled_answers
from tests.proofs.c_programs import KERNEL, LONGEST_LOOP, Program
from tests.support import ROOT

# With a trap on undefined behaviour, which no accepted program may have.
COMPILERS = [
    ("gcc", "-O1"),
    ("clang-19", "-O0", "-fsanitize=undefined", "-fsanitize-trap=undefined"),
]
PROGRAMS = 60
PRELUDE = '#include "prelude.h"\n'


@pytest.fixture(scope="module")
def front_end(tmp_path_factory):
    return FrontEnd.build(tmp_path_factory.mktemp("front_end"))


def written(folder, name, text):
    path = folder / f"{name}.c"
    path.write_bytes(text.encode())
    return Function(path, name)


@pytest.fixture(scope="module")
def generated(tmp_path_factory):
    folder, rng, calls = tmp_path_factory.mktemp("programs"), random.Random(1), []
    kernel = written(folder, "toy", KERNEL)
    for program in map(Program, range(PROGRAMS)):
        function = written(folder, program.name, program.text)
        for data, word in ((rng.randbytes(32), rng.getrandbits(64)), (b"\xff" * 32, 1)):
            size = rng.randint(0, LONGEST_LOOP)
            calls.append(Call(function, (rng.randbytes(32), data, word, size), kernel))
    return calls


@pytest.fixture(scope="module")
def modelled(front_end, generated):
    return front_end.answers(generated)


@pytest.mark.parametrize("compiler", COMPILERS, ids=lambda command: command[0])
def test_generated_programs(generated, modelled, compiler, tmp_path):
    compiled = compiled_answers(tmp_path, compiler, generated)
    for call, ours, theirs in zip(generated, modelled, compiled, strict=True):
        assert ours == theirs, call


def test_the_programs_show_up_a_wrong_front_end(front_end, generated, modelled, tmp_path):
    edit = ("Statements.v", "(Const 64 (first + 1))", "(Const 64 (first + 2))")
    wrong = front_end.edited(tmp_path, [edit]).answers(generated[:40])
    assert None not in wrong
    assert wrong != modelled[:40]


def shipped(curve, bits, name, *inputs):
    kernel = f"{curve}_portable{bits}"
    return Call(
        Function(ROOT / f"lib/{curve}.c", name),
        (b"\xa5" * len(inputs[-1]), *inputs),
        Function(ROOT / f"extracted/c/{kernel}.c", f"rung_{kernel}"),
        curve,
    )


SECRET = random.Random(2).randbytes(32)
SHIPPED = [
    (shipped("x25519", 64, "rung_x25519", SECRET, bytes(32)), None),
    (shipped("x25519", 32, "rung_x25519", SECRET, x25519.BASE), x25519.x25519(SECRET, x25519.BASE)),
    (shipped("kummer", 64, "rung_kummer_dh", SECRET, kummer.BASE), kummer.public_key(SECRET)),
    (shipped("kummer", 32, "rung_kummer_dh", SECRET, bytes(range(48))), None),
]


@pytest.mark.parametrize(("call", "out"), SHIPPED, ids=[call.kernel.name for call, _ in SHIPPED])
def test_shipped_files(front_end, call, out, tmp_path):
    [answer] = front_end.answers([call])
    rejected = [str(2**32 - 1), f"x{bytes(len(call.arguments[0])).hex()}"]
    assert answer[:2] == (["0", f"x{out.hex()}"] if out else rejected)
    for compiler, *_ in COMPILERS:
        assert compiled_answers(tmp_path, (compiler,), [call]) == [answer]


def test_the_model_has_the_structs_and_errors_of_the_header():
    syntax = (ROOT / "proofs/Machine/C/Syntax.v").read_text()
    structs = re.findall(r'\("(\w+)", Build_struct "(\w+)" (\w+)(.*?\])\)', syntax, re.DOTALL)
    (field_size,) = re.findall(r"field_size : Z := (\d+)", syntax)
    assert {name: struct for name, struct, _, _ in structs} == STRUCTS
    facts = [f"{name} == -{n}" for name, n in re.findall(r'\("(RUNG_ERR_\w+)", (\d+)\)', syntax)]
    assert len(facts) == 5
    for _, struct, size, listed in structs:
        offsets = dict(re.findall(r'\("(\w+)", (\d+)\)', listed))
        assert offsets.keys() == members(struct).keys()
        facts += [f"offsetof({struct}, {name}) == {offset}" for name, offset in offsets.items()]
        facts.append(f"sizeof({struct}) == {size.replace('field_size', field_size)}")
    text = '#include "rung.h"\n' + "".join(f'_Static_assert({fact}, "");\n' for fact in facts)
    command = ["cc", "-fsyntax-only", f"-I{ROOT / 'lib'}", "-xc", "-"]
    subprocess.run(command, input=text, text=True, check=True)


def test_wipe(front_end):
    wipe = Function(ROOT / "lib/wipe.c", "rung_wipe")
    answers = front_end.answers([Call(wipe, (b"\x11\x22\x33", n)) for n in range(4)])
    assert [buffer for _, buffer in answers] == ["x112233", "x002233", "x000033", "x000000"]


BODY = """\
static const uint32_t table[2] = {1, 2};
static void set_first(uint32_t a[2]) { a[0] = 1; }
static uint32_t second(const uint32_t *a) { return a[1]; }
static void ignore(const uint32_t *a) { (void)a; }
static void pass_on(uint32_t *a) { set_first(a); }
void f(uint8_t out[4], const uint8_t in[4], uint32_t x, uint64_t y, size_t n) {
    uint32_t a[2] = {0};
    uint32_t b[2];
    uint32_t v = 0;
    %s
}
"""


def outcomes(front_end, folder, texts):
    """For n = 2."""
    calls = []
    for i, text in enumerate(texts):
        path = written(folder, f"text{i}", text).path
        calls.append(Call(Function(path, "f"), (bytes(4), bytes(4), 1, 1, 2)))
    answers = front_end.answers(calls)
    return ["refused" if a is None else "stuck" if a == ["stuck"] else "runs" for a in answers]


# Each has an accepted twin, so that it is refused for the reason meant.
REFUSED = [
    # Text
    ("/* a */ v = 1;", "/* a *\\\n/ v = 1; /* */"),
    ("/* a */ v = 1;", "/* a *??/\n/ v = 1; /* */"),
    ("/* a */", "// a"),
    ("/* a */", "/* a"),
    ("/* e */", "/* \u00e9 */"),
    ("v = 1;\n", "v = 1;\r"),
    ("\n", "\n#define x v\n"),
    ("v = 10;", "v = 010;"),
    ("v = 1;", "v = 1u;"),
    ("v = 0x80000000;", "v = 2147483648;"),
    ("v = 0xffffffff;", "v = 0x100000000;"),
    # Promotions and conversions
    ("v = (uint32_t)in[0] + (uint32_t)in[1];", "v = (uint32_t)(in[0] + in[1]);"),
    ("v = (uint32_t)in[0] << 24;", "v = (uint32_t)(in[0] << 7);"),
    ("v = ~(uint32_t)in[0];", "v = (uint32_t)~in[0];"),
    ("out[0] = 1;", "out[0] += 1;"),
    ("out[0] = 255;", "out[0] = 256;"),
    ("v = (uint32_t)y;", "v = y;"),
    ("const uint64_t z = y + (uint64_t)x;", "const uint64_t z = y + x;"),
    ("v = x * 65536 * 65536;", "v = 65536 * 65536 * x;"),
    ("v = x << 31;", "v = 1 << 31;"),
    ("v = x & ~x;", "v = x & ~1;"),
    ("v = (uint32_t)n;", "v = n;"),
    ("const size_t z = (size_t)in[0];", "const size_t z = (size_t)a[0];"),
    ("const size_t z = (size_t)in[0];", "const size_t z = (size_t)in[0] + 1;"),
    ("const size_t z = RUNG_MIN(n, 1);", "const size_t z = RUNG_MIN(x, 1);"),
    ("const size_t z = (size_t)(n < 1);", "const size_t z = (size_t)(x < 1);"),
    ("const size_t z = n;", "const size_t z = SIZE_MAX;"),
    ("const size_t z = n;", "const size_t z = n; z = 1;"),
    ("const size_t z = n;", "const size_t z = rung_field_backend(n);"),
    ("v = a[n - 1];", "v = a[x];"),
    ("v = a[n >> 1];", "v = a[n << 0];"),
    # Operators
    ("v = x >> 31;", "v = x >> 32;"),
    ("v = x << 1;", "v = x << x;"),
    ("v = (x + 1) & 3;", "v = x + 1 & 3;"),
    ("v = x | (x & 3);", "v = x | x & 3;"),
    ("v = (x << 1) + 1;", "v = x << 1 + 1;"),
    ("v = x & x;", "v = x && x;"),
    ("v = x * 2;", "v = x / 2;"),
    ("for (size_t i = 0; i < n + 1; i++) {}", "for (size_t i = 0; i < n & 1; i++) {}"),
    ("for (size_t i = 0; i < n; i++) {}", "for (size_t i = 0; i < n; n++) {}"),
    ("for (size_t i = 0; i < n; i++) { v = 0; }", "for (size_t i = 0; i < n; i++) { i = 0; }"),
    # Arrays
    ("v = a[1];", "v = a[2];"),
    ("out[3] = 0;", "out[4] = 0;"),
    ("set_first(a);", "set_first(a + 1);"),
    ("uint32_t z = second(a);", "uint32_t z = second(a + 1);"),
    ("set_first(a + (n - 2));", "set_first(b + (n - 2));"),
    ("set_first(a + (n - 2));", "set_first(a + n - 2);"),
    ("set_first(a);", "set_first((uint8_t *)a);"),
    ("set_first(b);", "set_first(table);"),
    ("set_first(b);", "set_first(out);"),
    ("out[0] = 0;", "in[0] = 0;"),
    ("uint32_t c[2] = {1, 2};", "uint32_t c[2] = {1, 2, 3};"),
    ("RUNG_WIPE(a);", "RUNG_WIPE(out);"),
    # Values that may be missing
    ("v = a[0];", "v = b[0];"),
    ("b[0] = 1;", "b[0] += 1;"),
    ("set_first(b); v = b[0];", "set_first(b); v = b[1];"),
    ("b[0] = 1; b[1] = 1; v = b[n - 1];", "b[0] = 1; v = b[n - 1];"),
    ("if (x == 1) { b[0] = 1; v = b[0]; }", "if (x == 1) { b[0] = 1; } v = b[0];"),
    (
        "for (size_t i = 0; i < n; i++) { b[0] = 1; v = b[0]; }",
        "for (size_t i = 0; i < n; i++) { b[0] = 1; } v = b[0];",
    ),
    ("b[0] = 1; v = b[0];", "b[n - 1] = 1; v = b[0];"),
    ("uint32_t z = 0;", "uint32_t z;"),
    ("uint32_t z = v;", "uint32_t z = z;"),
    # Names
    ("if (x == 1) { uint32_t z = v; }", "if (x == 1) { uint32_t v = v; }"),
    ("uint32_t bytes = 0; RUNG_WIPE(bytes);", "uint32_t rung_bytes = 0; RUNG_WIPE(rung_bytes);"),
    ("uint32_t z = 0;", "uint32_t size_t = 0;"),
    ("uint32_t z = 0;", "uint32_t field = 0;"),
    ("uint32_t z = 0;", "uint32_t signer = 0;"),
    ("(void)x;", "(void)z;"),
    ("v = 1; RUNG_SCRUB();", "RUNG_SCRUB(); v = 1;"),
    ("\n#define HASH_A 1\nv = HASH_A;", "\n#define RUNG_A 1\nv = RUNG_A;"),
    ("\n#define FIELD_A 1\nv = FIELD_A;", "\n#define FIELD_A 1 + 1\nv = FIELD_A;"),
    ("\n#define FIELD_A 1\nv = FIELD_A;", "\n#define FIELD_A \nv = FIELD_A;"),
    ("\n#define FIELD_A 1\nv = FIELD_A;", "v = FIELD_A;\n#define FIELD_A 1\n"),
    ("set_first(a);", "f(out, in, x, y, n);"),
    ("set_first(a);", "rung_x25519_kernel(out, in, in);"),
]

STUCK = [
    ("v = a[n - 1];", "v = a[n];"),
    ("a[n - 1] = 0;", "a[n] = 0;"),
    ("v = table[n - 1];", "v = table[n];"),
    ("out[n + 1] = 0;", "out[n + 2] = 0;"),
    ("set_first(a + (n - 2));", "set_first(a + (n - 1));"),
    ("uint32_t z = second(a + (n - 2));", "uint32_t z = second(a + (n - 1));"),
    ("ignore(a + n);", "ignore(a + (n + 1));"),
    ("pass_on(a + (n - 2));", "pass_on(a + (n - 1));"),
    ("v = x >> (n + 29);", "v = x >> (n + 30);"),
    ("v = a[n >> 31];", "v = a[n >> 32];"),
    ("v = a[n + 1 - 3];", "v = a[n - 3 + 1];"),
    ("v = a[n * 0x7fffffff * 0];", "v = a[(n * 0x7fffffff + 2) * 0];"),
]


@pytest.mark.parametrize(("pairs", "outcome"), [(REFUSED, "refused"), (STUCK, "stuck")])
def test_statements_without_a_meaning(front_end, pairs, outcome, tmp_path):
    found = outcomes(front_end, tmp_path, [PRELUDE + BODY % s for pair in pairs for s in pair])
    for pair, good, bad in zip(pairs, found[::2], found[1::2], strict=True):
        assert (good, bad) == ("runs", outcome), pair


def test_preprocessor_lines(front_end, tmp_path):
    def header(name, tested, defined):
        (tmp_path / name).write_text(f"#ifndef {tested}\n#define {defined}\n{PRELUDE}#endif\n")
        return f'#include "{name}"\n{PRELUDE}{body}'

    body = BODY % ""
    good = [
        header("a.h", "RUNG_A_H", "RUNG_A_H"),
        f"{PRELUDE}#ifdef RUNG_HAVE_PORTABLE64\n{body}#endif\n",
    ]
    bad = [
        header("b.h", "RUNG_B_H", "RUNG_B_H 1"),
        header("c.h", "RUNG_OK", "RUNG_OK"),
        f"{PRELUDE}#ifdef OTHER\n{body}#endif\n",
        f"{PRELUDE}#ifdef RUNG_HAVE_PORTABLE64\n{body}#else\n#endif\n",
        f"#include <string.h>\n{PRELUDE}{body}",
        f'#include "prelude.h" /*\n{body}',
        f"{PRELUDE}{body}{body}",
        body,
    ]
    assert outcomes(front_end, tmp_path, good + bad) == ["runs"] * 2 + ["refused"] * len(bad)


def test_another_prelude_is_not_taken_for_ours(tmp_path):
    path = written(tmp_path, "f", PRELUDE).path
    assert "source" in embed_c.coq_source(path)
    (tmp_path / "prelude.h").write_text("")
    with pytest.raises(RefusedError, match="hides"):
        embed_c.coq_source(path)
