"""rung_field_add, sub and mul on every back end, against fiat-crypto's fields."""

import random

import pytest

from tests.library.fields import Field

pytestmark = pytest.mark.not_on("avx")  # it runs the kernels of portable64

P256_ORDER = 0xFFFFFFFF00000000FFFFFFFFFFFFFFFFBCE6FAADA7179E84F3B9CAC2FC632551
P384_ORDER = 2**384 - 0x389CB27E0BC8D220A7E5F24DB74F58851313E695333AD68D

# By the name of fiat-crypto's module. The orders are moduli given at run time.
MONTGOMERY = {
    "p224_64": "P-224",
    "p256_64": "P-256",
    "p384_64": "P-384",
    "p256_scalar_64": P256_ORDER,
    "p384_scalar_64": P384_ORDER,
}
UNSATURATED = {"p521_64": "P-521", "curve25519_64": "2^255-19"}


def in_words(oracle, module, operation, size, *numbers):
    words = ([(x >> shift) % 2**64 for shift in range(0, 8 * size, 64)] for x in numbers)
    return sum(word << 64 * i for i, word in enumerate(oracle(module, operation, *words)))


def in_limbs(oracle, module, operation, size, *numbers):
    limbs = [oracle(module, "from_bytes", x.to_bytes(size, "little")) for x in numbers]
    carried = oracle(module, "carry", oracle(module, operation, *limbs))
    return int.from_bytes(oracle(module, "to_bytes", carried), "little")


@pytest.mark.parametrize("module", MONTGOMERY | UNSATURATED)
def test_arithmetic(oracle, library, backend, module):
    field = Field(library, backend, (MONTGOMERY | UNSATURATED)[module])
    theirs = in_words if module in MONTGOMERY else in_limbs
    m, generator = field.modulus, random.Random(module)
    edges = [0, 1, m // 2, m - 2**32, m - 1]
    pairs = [(x, y) for x in edges for y in edges]
    pairs += [(generator.randrange(m), generator.randrange(m)) for _ in range(50)]
    for operation in ("add", "sub", "mul"):
        expected = [theirs(oracle, module, operation, field.size, *pair) for pair in pairs]
        assert field.apply(operation, *zip(*pairs, strict=True)) == expected, operation
