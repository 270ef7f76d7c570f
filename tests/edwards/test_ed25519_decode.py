"""The kernel for decompression, against spec/edwards.py."""

from random import Random

from spec.edwards import BASE, NEUTRAL, D, P, decode_point


def check(kernel, number, **overlap):
    """Returns whether `number` encodes a point."""
    encoding = number.to_bytes(32, "little")
    point = decode_point(encoding)
    x, y = point or NEUTRAL
    expected = x + (y << 256) + ((point is not None) << 512)
    assert kernel("ed25519_decode")(72, encoding, **overlap) == expected.to_bytes(72, "little")
    return point is not None


def test_small_and_unreduced_coordinates_with_either_sign(kernel):
    """Among them are x = 0 with the sign bit set, and every y from p up."""
    for y in [*range(20), *range(P - 20, 2**255), 2**64 - 1, 2**128, 2**192 - 1, BASE[1]]:
        assert check(kernel, y) == check(kernel, y + 2**255)


def test_random_encodings_of_every_character(kernel):
    random, characters = Random(1), set()
    for _ in range(200):
        number = random.getrandbits(256)
        square = (number % 2**255) ** 2
        character = pow((square - 1) * (D * square + 1), (P - 1) // 4, P)
        assert check(kernel, number) == (character in (1, P - 1))
        characters.add(character)
    assert len(characters) == 4


def test_the_output_may_overlap_the_input(kernel):
    for shift in (-71, -64, -33, 0, 1, 31):
        assert check(kernel, BASE[1] + 2**255, over=0, shift=shift)
        assert not check(kernel, 2, over=0, shift=shift)
