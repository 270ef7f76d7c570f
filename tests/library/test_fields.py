"""The functions on fields and vecs, against vectors and Python's integers."""

import operator
import random

import pytest

from tests.library.cases import ERR_FIELD, OK
from tests.library.fields import FIELD_BYTES, NAMED, Field, check_field_vectors, dirty, size_t

pytestmark = pytest.mark.not_on("avx")  # it runs the kernels of portable64

OPERATIONS = {"mul": operator.mul, "add": operator.add, "sub": operator.sub}

# The ends of each size class, and moduli far smaller than their bytes.
MODULI = {
    "3": 3,
    "255": 255,
    "257": 257,
    **{f"2^{bits}-1": 2**bits - 1 for bits in (64, 256, 384, 521)},
    **{f"2^{bits}+1": 2**bits + 1 for bits in (64, 255, 256, 384, 520)},
}


@pytest.fixture(params=[*NAMED, *MODULI])
def field(request, library, backend):
    return Field(library, backend, MODULI.get(request.param, request.param))


def values(field, count, seed, width=1):
    """Numbers that fill their bytes: edge cases, long runs of equal bits, and random ones."""
    generator, bits, m = random.Random(seed), 8 * width * field.size, field.modulus
    edges = [0, 1, 2, m - 2, m - 1, m, m + 1, 2 * m - 1, 2 * m, m * m - 1, m // 2, -1, -2]

    def runs():
        return sum((-1) ** i << generator.randrange(bits) for i in range(4))

    kinds = [lambda: generator.choice(edges), runs, lambda: generator.getrandbits(bits)]
    return [generator.choice(kinds)() % 2**bits for _ in range(count)]


def test_vectors(library, backend):
    check_field_vectors(library, backend)


def test_arithmetic(field):
    for n in (0, 1, 2, 3, 4, 5, 15, 16, 17, 33, 250):
        a, b, wide = values(field, n, n), values(field, n, n + 1), values(field, n, n, width=2)
        for name, operation in OPERATIONS.items():
            expected = [operation(x, y) % field.modulus for x, y in zip(a, b, strict=True)]
            assert field.apply(name, a, b) == expected, (name, n)
        assert field.apply("reduce", wide) == [c % field.modulus for c in wide], n


def test_a_random_modulus_of_every_length(library, backend):
    generator = random.Random(521)
    for bits in range(2, 522):
        m = generator.getrandbits(bits) | 1 << bits - 1 | 1
        field = Field(library, backend, m)
        a, b = values(field, 5, bits), values(field, 5, bits + 1)
        assert field.apply("mul", a, b) == [x * y % m for x, y in zip(a, b, strict=True)], m


def test_pow(field):
    bases = [0, *values(field, 17, 1)]
    for exponent in (b"", b"\0", b"\0\1", b"\xff", random.Random(2).randbytes(5)):
        expected = [pow(x, int.from_bytes(exponent), field.modulus) for x in bases]
        assert field.pow(bases, exponent) == expected, exponent


def test_an_exponent_may_be_longer_than_the_modulus(library, backend):
    field, exponent = Field(library, backend, "2^127-1"), random.Random(3).randbytes(100)
    assert field.pow([3], exponent) == [pow(3, int.from_bytes(exponent), field.modulus)]


@pytest.mark.parametrize("name", NAMED)
def test_a_zero_spoils_no_other_inverse(library, backend, name):
    field = Field(library, backend, name)
    p = field.modulus
    for a in ([], [5], [0], [0, p, 0, p, 0], [0, *values(field, 260, 4), p]):
        assert field.apply("invert", a) == [pow(x, -1, p) if x % p else 0 for x in a]


def test_any_chain_of_operations_on_vecs(field):
    generator, n = random.Random(5), 7
    pool = [values(field, n, seed) for seed in range(3)]
    vecs = [field.vec("vec_load", field.encode(numbers), n=n) for numbers in pool]
    # Long runs of sums are what would let a value outgrow its limbs.
    steps = [*generator.choices([*OPERATIONS, "sqr"], k=60), *["add"] * 40, *["sub"] * 40, "mul"]
    for step in steps:
        out, i, j = generator.choices(range(3), k=3)
        inputs = [i] if step == "sqr" else [i, j]
        field.call(f"vec_{step}", vecs[out], *(vecs[k] for k in inputs), n=n)
        operation = OPERATIONS.get(step, operator.mul)
        pairs = zip(pool[i], pool[inputs[-1]], strict=True)
        pool[out] = [operation(x, y) % field.modulus for x, y in pairs]
        assert field.elements("vec_store", vecs[out], n=n) == pool[out], step


def test_more_streams_than_a_kernel_takes_at_once(library, backend):
    field = Field(library, backend, "2^127-1")
    a = values(field, 1009, 6)
    n = 4 * 65536 + 5
    vec = field.vec("vec_load", (field.encode(a) * 261)[: n * field.size], n=n)
    squares = field.call("vec_store", dirty(n * field.size), field.vec("vec_sqr", vec, n=n), n=n)
    assert squares.raw == (field.encode(x * x % field.modulus for x in a) * 261)[: n * field.size]


def test_a_field_keeps_its_back_end(library, backend):
    field = Field(library, backend, "P-256")
    vec = field.vec("vec_load", field.encode([6, 7]), n=2)
    assert (
        library.rung_backend_select(library.rung_backend_name(int(backend != "portable32"))) == OK
    )
    assert field.elements("vec_store", field.vec("vec_sqr", vec, n=2), n=2) == [36, 49]


def test_vec_size_is_zero_on_overflow(field):
    def size(n):
        return field.library.rung_vec_size(field.handle, size_t(n))

    assert size(0) == 0 and size(1) == size(4) >= 4 * field.size and size(5) == 2 * size(4)
    assert [size(n) for n in (-1, -2, -3, -4, -5)] == [0] * 5
    for n in (2**power for power in range(2, 32)):
        exact = n // 4 * size(4)
        assert size(n) == exact or (exact >= 2**32 and size(n) == 0)


def check_refused(library, handle):
    out = dirty(8)
    assert library.rung_field_bytes(handle) == 0
    assert library.rung_field_mul(handle, out, bytes(8), bytes(8), size_t(1)) == ERR_FIELD
    assert library.rung_vec_load(handle, out, bytes(8), size_t(1)) == ERR_FIELD


@pytest.mark.parametrize("name", [None, b"", b"P-25", b"P-2566", b"p-256", b"2^255-19 ", b"P-512"])
def test_an_unknown_name_is_an_error(library, name):
    handle = dirty(FIELD_BYTES)
    assert library.rung_field_named(handle, name) == ERR_FIELD
    check_refused(library, handle)


@pytest.mark.parametrize(
    "m", [0, 1, 2, 256, 2**256, 2**521 - 2, 2**521 + 1, 2**528 + 3, 2**600 - 1]
)
def test_an_even_small_or_large_modulus_is_an_error(library, m):
    for length in (-(-m.bit_length() // 8), 100):
        handle = dirty(FIELD_BYTES)
        assert library.rung_field_init(handle, m.to_bytes(length), size_t(length)) == ERR_FIELD
        check_refused(library, handle)


def test_leading_zeros_of_a_modulus_do_not_count(library):
    handle = dirty(FIELD_BYTES)
    assert library.rung_field_init(handle, (257).to_bytes(300), size_t(300)) == OK
    assert library.rung_field_bytes(handle) == 2


def test_inversion_needs_a_named_field(library, backend):
    field, out = Field(library, backend, 257), dirty(4)
    assert library.rung_field_invert(field.handle, out, b"\0\1\0\2", size_t(2)) == ERR_FIELD
    assert out.raw == bytes(4)
