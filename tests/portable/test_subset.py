"""The shipped C is in the subset of docs/c-subset.md, and each rule refuses something."""

import re

import pytest

from tests.portable.subset import RefusedError, check
from tests.support import ROOT

HAND_WRITTEN = [
    "lib/bytes.h",
    "lib/ed25519_base.h",
    "lib/sha512.h",
    "lib/sha512.c",
    "lib/ed25519.c",
    "lib/x25519.c",
    "lib/x25519_batch.c",
    "lib/kummer.c",
    "lib/wipe.c",
    "lib/field_primes.h",
    "lib/field.c",
]


def shipped(generated="[kx]*"):
    """By default with the ladders as the only kernels: the others take seconds to parse."""
    paths = [
        *(ROOT / name for name in HAND_WRITTEN),
        *sorted(ROOT.glob(f"extracted/c/{generated}")),
    ]
    return {str(path.relative_to(ROOT)): path.read_text() for path in paths}


def test_shipped_files_conform_and_define_every_proved_function():
    public = (ROOT / "lib/rung.h").read_text()
    headers = public + (ROOT / "lib/kernels.h").read_text()
    declared = set(re.findall(r"\b(rung_(?:x25519|kummer)\w*)\(", headers))
    declared |= set(re.findall(r"\b(rung_(?:field_|vec_|sha512|ed25519)\w*)\(", public))
    in_c = {name for name in declared if not name.endswith(("_kernel", "_avx2", "_avx", "_neon"))}
    assert {name for name in check(shipped()) if name.startswith("rung_")} == {"rung_wipe", *in_c}


@pytest.mark.slow
def test_the_field_kernels_conform():
    declared = re.findall(r"\b(rung_\w+_portable\d+)\(", (ROOT / "lib/field_kernels.h").read_text())
    assert len(declared) == 20 and set(declared) <= set(check(shipped("*")))


def test_the_kernels_of_ed25519_conform():
    header = (ROOT / "lib/edwards_kernels.h").read_text()
    declared = re.findall(r"\b(rung_\w+_portable\d+)\(", header)
    assert len(declared) == 12 and set(declared) <= set(check(shipped("[!f]*")))


@pytest.mark.parametrize(
    ("path", "old", "new", "reason"),
    [
        ("extracted/c/x25519_portable64.c", "RUNG_BARRIER(mask);", "", "misses its barrier"),
        ("extracted/c/x25519_portable32.c", "(uint64_t)g[0]", "g[0]", "implicit conversion"),
        ("extracted/c/kummer_portable32.c", "kummer_32_swap", "kummer_64_swap", "defined twice"),
        ("lib/kummer.c", "peer + 32", "peer + 33", "too short"),
        ("lib/kummer.c", "RUNG_WIPE(term);", "", "not wiped"),
        ("lib/sha512.c", "hasher->hash", "hasher->state", "not a member"),
        ("lib/ed25519.c", "signer->pass = 1", "signer->nonce = 1", "not a byte"),
        (
            "lib/ed25519.c",
            "bytes_copy(signer->scalar",
            "bytes_copy(key->scalar",
            "const is dropped",
        ),
        ("lib/ed25519.c", "rung_ed25519_key *key", "rung_ed25519_key *signer", "another's name"),
        ("lib/wipe.c", "uint8_t *bytes", "uint32_t *bytes", "implicit conversion"),
    ],
)
def test_an_edit_of_a_shipped_file_is_refused(path, old, new, reason):
    sources = shipped()
    assert old in sources[path]
    with pytest.raises(RefusedError, match=reason):
        check(sources | {path: sources[path].replace(old, new)})


def in_function(statements):
    return f"""
static uint32_t first(const uint32_t f[2]) {{ return f[0]; }}
static void clear(uint32_t f[2]) {{ f[0] = 0; }}
static void test(uint32_t a[2], const uint32_t c[2], uint8_t *b, uint32_t x, uint64_t y,
                 size_t n) {{
    {statements}
}}
"""


KERNEL = "void rung_kummer_kernel(uint8_t out[48], const uint8_t s[32], const uint8_t p[48], "


@pytest.mark.parametrize(
    ("good", "bad", "reason"),
    [
        ("a[0] = x * 2;", "a[0] = x / 2;", "syntax"),
        ("a[0] = 0 - x;", "a[0] = -x;", "syntax"),
        ("a[0] = x;", "a[0] = x ? 1 : 0;", "forbidden characters"),
        ("a[0] = x ^ 0;", "a[0] = x == 0;", "syntax"),
        ("a[0] = (x + 1) & 3;", "a[0] = x + 1 & 3;", "syntax"),
        ("a[0] = (x | 1) ^ 3;", "a[0] = x | 1 ^ 3;", "syntax"),
        ("a[0] = 10;", "a[0] = 010;", "syntax"),
        ("a[0] = 0;", "*a = 0;", "syntax"),
        ("uint32_t v = 0;", "int v = 0;", "syntax"),
        ("uint32_t v = 0;", "uint32_t v;", "syntax"),
        ("uint32_t v = first(a);", "uint32_t v = first(a) + 1;", "syntax"),
        ("a[n] = 0;", "a[(size_t)x] = 0;", "syntax"),
        ("if (n != 0) { }", "while (n != 0) { }", "syntax"),
        ("/* a */", "// a", "syntax"),
        ("/* a */", "/* *\\\n/ */", "forbidden characters"),
        ("/* / */", "/* ??/ */", "forbidden characters"),
        ("uint32_t v = x;", "uint32_t v = v;", "not declared"),
        ("clear(a);", "test(a, c, b, x, y, n);", "not declared"),
        ("uint32_t v = 0;", "uint32_t first = 0;", "hides"),
        ("clear(a);", "x(a);", "not a function"),
        ("a[0] = (uint32_t)y;", "a[0] = y;", "implicit conversion"),
        ("uint64_t v = y + (uint64_t)x;", "uint64_t v = y + x;", "implicit conversion"),
        ("a[0] = (uint32_t)b[0] << 24;", "a[0] = (uint32_t)(b[0] << 24);", "promoted"),
        ("a[0] = ~x;", "b[0] = ~b[0];", "promoted"),
        ("a[0] ^= 1;", "b[0] ^= 1;", "promoted"),
        ("b[n >> 1] = 0;", "b[n << 1] = 0;", "size_t has no"),
        ("b[n >> 31] = 0;", "b[n >> 32] = 0;", "shift distance"),
        ("a[0] = x >> n;", "a[0] = x << n;", "shift distance"),
        ("b[RUNG_MIN(n, 1)] = 0;", "b[RUNG_MIN(x, 1)] = 0;", "implicit conversion"),
        ("b[(size_t)(n < 1)] = 0;", "b[(size_t)(x < 1)] = 0;", "implicit conversion"),
        ("const size_t v = (size_t)b[0];", "const size_t v = (size_t)x;", "byte in memory"),
        ("const size_t v = (size_t)b[0];", "const size_t v = (size_t)a[0];", "implicit"),
        ("const size_t v = n;", "const size_t v = n; v = 0;", "read-only"),
        ("(void)x;", "(void)z;", "not declared"),
        ("a[0] = x + 0xffffffff;", "a[0] = x + 0x100000000;", "does not fit"),
        ("b[0] = 255;", "b[0] = 256;", "does not fit"),
        ("a[0] = x + 0x80000000;", "a[0] = x + 2147483648;", "too large"),
        ("a[0] = x << 31;", "a[0] = 1 << 31;", "only numbers"),
        ("a[0] = x + 1 + 2;", "a[0] = 1 + 2 + x;", "only numbers"),
        ("a[0] = x >> 31;", "a[0] = x >> 32;", "shift distance"),
        ("a[0] <<= 1;", "a[0] <<= x;", "shift distance"),
        ("a[0] = (uint32_t)n;", "a[0] = (uint32_t)1;", "cast takes a word"),
        ("uint64_t v = 0;", "__uint128_t v = 0;", "unguarded"),
        ("clear(a);", "first(a);", "result is dropped"),
        ("clear(a);", "clear(a, a);", "number of arguments"),
        ("", "return RUNG_OK;", "kind of return"),
        ("", "return x;", "kind of return"),
        ("a[1] = 0;", "a[2] = 0;", "out of range"),
        ("a[0] = c[0];", "a[0] = c;", "use of an array"),
        ("clear(a + 0);", "clear(a + 1);", "too short"),
        ("clear(a + n);", "clear(a + x);", "implicit conversion"),
        ("clear(a);", "clear(x);", "not an array"),
        ("clear(a);", "clear(b);", "implicit conversion"),
        ("clear(a);", "clear(c);", "const is dropped"),
        ("a[0] = 0;", "c[0] = 0;", "read-only"),
        ("a[0] = 0;", "x = 0;", "read-only"),
        ("uint32_t v[1] = {1}; RUNG_WIPE(v);", "uint32_t v[1] = {1, 2};", "initializers"),
        ("b[n] = 0;", "b[x] = 0;", "implicit conversion"),
        ("if (n == 0) { }", "if (x == 0) { }", "may be secret"),
        ("rung_kummer_kernel(b, b, b, 1);", "rung_kummer_kernel(b, b, b, y);", "implicit"),
        ("for (size_t i = 0; i < n; i++) { }", "for (size_t i = 0; i < x; i++) { }", "implicit"),
        ("for (size_t i = 0; i < n; i++) { }", "for (size_t i = 0; i < 9; n++) { }", "counter"),
        ("a[0] &= 1;", "a[0] &= 0 - x;", "number or a mask"),
        ("a[0] &= 1;", "a[0] &= x;", "number or a mask"),
        ("uint32_t m = x; RUNG_BARRIER(m); a[0] &= m;", "uint32_t m = x; a[0] &= m;", "misses"),
        (
            "uint32_t m = x; RUNG_BARRIER(m); a[0] &= m; m = ~m; RUNG_BARRIER(m);",
            "uint32_t m = x; RUNG_BARRIER(m); a[0] &= m; m = ~m;",
            "misses",
        ),
        ("uint32_t v = x; RUNG_BARRIER(v);", "RUNG_BARRIER(a);", "barrier cannot take"),
        ("uint32_t v[2]; RUNG_WIPE(v);", "RUNG_WIPE(a);", "wipe cannot take"),
        ("uint32_t v[2]; RUNG_WIPE(v);", "uint32_t v[2]; RUNG_WIPE(v); v[0] = x;", "not wiped"),
        ("if (n == 0) { uint32_t v = 0; }", "if (n == 0) { uint32_t v[2]; }", "inner block"),
    ],
)
def test_a_statement_is_accepted_and_its_neighbour_refused(good, bad, reason):
    check({"a.c": in_function(good)})
    with pytest.raises(RefusedError, match=reason):
        check({"a.c": in_function(bad)})


@pytest.mark.parametrize(
    ("good", "bad", "reason"),
    [
        ('#include "prelude.h"', "#include <string.h>", "syntax"),
        ('#include "prelude.h"', '#include "cpu.h"', "not in the subset"),
        ("#ifndef RUNG_A_H\n#define RUNG_A_H\n#endif", "#define x y", "syntax"),
        ("static const uint8_t t[1] = {0};", "static uint8_t t[1] = {0};", "syntax"),
        ("static void f(size_t n) { }", "void f(size_t n) { }", "not declared"),
        ("static void f(size_t n) { }", "static uint32_t f(size_t n) { }", "missing return"),
        (KERNEL + "size_t c) { if (c != 0) { } }", KERNEL + "uint32_t c) { }", "prototype"),
    ],
)
def test_a_file_is_accepted_and_its_neighbour_refused(good, bad, reason):
    check({"a.c": good})
    with pytest.raises(RefusedError, match=reason):
        check({"a.c": bad})
