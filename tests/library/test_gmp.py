"""Products, powers and inverses on every back end, against GMP."""

import ctypes
import ctypes.util
import random

import pytest

from tests.library.fields import NAMED, Field

pytestmark = pytest.mark.not_on("avx")  # it runs the kernels of portable64


@pytest.fixture(scope="module")
def gmp():
    """gmp("mul", x, y) gives the integer that mpz_mul computes."""
    path = ctypes.util.find_library("gmp")
    if path is None:
        pytest.skip("GMP is not installed")
    library = ctypes.CDLL(path)

    def compute(name, *numbers):
        integers = [ctypes.create_string_buffer(16) for _ in (0, *numbers)]
        for integer, number in zip(integers, (0, *numbers), strict=True):
            library["__gmpz_init_set_str"](integer, b"%x" % number, 16)
        library[f"__gmpz_{name}"](*integers)
        text = ctypes.create_string_buffer(400)
        library["__gmpz_get_str"](text, 16, integers[0])
        for integer in integers:
            library["__gmpz_clear"](integer)
        return int(text.value, 16)

    return compute


@pytest.mark.parametrize("which", [*NAMED, 3**160, 3**242, 3**328], ids=lambda x: str(x)[:8])
def test_random_inputs(library, backend, gmp, which):
    field, generator = Field(library, backend, which), random.Random(186)
    m, exponent = field.modulus, generator.randbytes(field.size)
    a, b = ([generator.randrange(1, m) for _ in range(200)] for _ in "ab")
    products = [gmp("mod", gmp("mul", x, y), m) for x, y in zip(a, b, strict=True)]
    assert field.apply("mul", a, b) == products
    assert field.pow(a[:3], exponent) == [
        gmp("powm", x, int.from_bytes(exponent), m) for x in a[:3]
    ]
    if which in NAMED:
        assert field.apply("invert", a) == [gmp("invert", x, m) for x in a]
