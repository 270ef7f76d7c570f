"""The compression function, on each back end, against spec/sha512.py and hashlib."""

import hashlib
from functools import partial, reduce
from random import Random

import pytest

from spec import sha512

EXTREME_WORDS = [0, 1, 2**32 - 1, 2**32, 2**63 - 1, 2**63, 2**64 - 1]


@pytest.fixture
def compress(kernel):
    return partial(kernel("sha512"), 64)


def test_random_states_and_blocks(compress):
    random = Random(1)
    for _ in range(100):
        state, block = random.randbytes(64), random.randbytes(128)
        assert compress(state, block) == sha512.compress(state, block)


def test_extreme_words(compress):
    random = Random(2)
    uniform = [[word] * 24 for word in EXTREME_WORDS]
    for words in uniform + [random.choices(EXTREME_WORDS, k=24) for _ in range(50)]:
        state, block = sha512.to_bytes(words[:8]), sha512.to_bytes(words[8:])
        assert compress(state, block) == sha512.compress(state, block)


@pytest.mark.parametrize("length", [0, 3, 111, 112, 128, 1000])
def test_a_padded_message_gives_its_digest(compress, length):
    message = Random(length).randbytes(length)
    padded = sha512.pad(message)
    blocks = sha512.pieces(128, len(padded) // 128, padded)
    assert reduce(compress, blocks, sha512.to_bytes(sha512.H0)) == hashlib.sha512(message).digest()


@pytest.mark.parametrize("over", [0, 1], ids=["state", "block"])
def test_the_output_may_overlap_an_input_anywhere(compress, over):
    random = Random(3)
    inputs = random.randbytes(64), random.randbytes(128)
    expected = sha512.compress(*inputs)
    for shift in range(-63, len(inputs[over])):
        assert compress(*inputs, over=over, shift=shift) == expected
