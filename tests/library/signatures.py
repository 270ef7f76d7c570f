"""Known answers for Ed25519, and calls of its functions."""

import ctypes
import hashlib
from dataclasses import dataclass

from spec import ed25519, edwards
from spec.encoding import decode, encode
from tests.library.cases import ERR_SIGNATURE, OK
from tests.support import published, vectors

HASHER_BYTES, KEY_BYTES, VERIFIER_BYTES, SIGNER_BYTES = 200, 96, 297, 593
RULES = ("", "_zip215")


@dataclass(frozen=True)
class Signed:
    variant: str  # "", "ctx" or "ph"
    seed: bytes
    public_key: bytes
    message: bytes
    context: bytes
    signature: bytes


def signed(variant, *fields):
    return Signed(variant, *map(bytes.fromhex, fields))


# RFC 8032, section 7: TEST 1, TEST 3, foo and abc
EMPTY = signed(
    "",
    "9d61b19deffd5a60ba844af492ec2cc44449c5697b326919703bac031cae7f60",
    "d75a980182b10ab7d54bfed3c964073a0ee172f3daa62325af021a68f707511a",
    "",
    "",
    "e5564300c360ac729086e2cc806e828a84877f1eb8e5d974d873e06522490155"
    "5fb8821590a33bacc61e39701cf9b46bd25bf5f0595bbe24655141438e7a100b",
)
PLAIN = signed(
    "",
    "c5aa8df43f9f837bedb7442f31dcb7b166d38535076f094b85ce3a2e0b4458f7",
    "fc51cd8e6218a1a38da47ed00230f0580816ed13ba3303ac5deb911548908025",
    "af82",
    "",
    "6291d657deec24024827e69c3abe01a30ce548a284743a445e3680d7db5ac3ac"
    "18ff9b538d16f290ae67f760984dc6594a7c15e9716ed28dc027beceea1ec40a",
)
WITH_CONTEXT = signed(
    "ctx",
    "0305334e381af78f141cb666f6199f57bc3495335a256a95bd2a55bf546663f6",
    "dfc9425e4f968f7f0c29f0259cf5f9aed6851c2bb4ad8bfb860cfee0ab248292",
    "f726936d19c800494e3fdaff20b276a8",
    "666f6f",
    "55a4cc2f70a54e04288c5f4cd1e45a7bb520b36292911876cada7323198dd87a"
    "8b36950b95130022907a7fb7c4e9b2d5f6cca685a587b4b21f4b888e4e7edb0d",
)
PREHASHED = signed(
    "ph",
    "833fe62409237b9d62ec77587520911e9a759cec1d19755b7da901b96dca3d42",
    "ec172b93ad5e563bf4932c70e1245034c35467ef2efd4d64ebf819683467e2bf",
    "616263",
    "",
    "98a70222f0b8121aa9d30f813d683f809e462b469c7ff87639499bb94e6dae41"
    "31f85042463c2a355a2003d062adf5aaa10b8c61e636062aaad11c2a26083406",
)
RFC_8032 = [EMPTY, PLAIN, WITH_CONTEXT, PREHASHED]


def published_signatures(name):
    fields = ("seed", "pk", "msg", "ctx", "sig")
    cases = published(name)
    assert cases
    return [signed(c["variant"].removeprefix("Ed25519"), *map(c.get, fields)) for c in cases]


@dataclass(frozen=True)
class Verdicts:
    tag: str
    public_key: bytes
    message: bytes
    signature: bytes
    strict: bool
    zip215: bool

    @property
    def statuses(self):
        return [OK if is_valid else ERR_SIGNATURE for is_valid in (self.strict, self.zip215)]


EDGE_CASES = [
    Verdicts(
        v["tag"], *(bytes.fromhex(v[k]) for k in ("pk", "msg", "sig")), v["libsodium"], v["zip215"]
    )
    for v in vectors("edge_ed25519_verify")
]
# One for each tag and pair of verdicts.
SOME_EDGE_CASES = list({(c.tag, c.strict, c.zip215): c for c in EDGE_CASES}.values())


def digest_of(*pieces):
    state = hashlib.sha512()
    for piece in pieces:
        state.update(piece)
    return state.digest()


def expected_signature(seed, *pieces, variant="", context=b""):
    """spec.ed25519.sign with hashlib's SHA-512, of the message that the pieces make."""
    dom = ed25519.domain(variant == "ph", context) if variant else ed25519.PURE
    pieces = [digest_of(*pieces)] if variant == "ph" else pieces
    r = decode(digest_of(dom, digest_of(seed)[32:], *pieces)) % edwards.L
    commitment = edwards.encode_point(edwards.multiply(r, edwards.BASE))
    k = decode(digest_of(dom, commitment, ed25519.public_key(seed), *pieces))
    return commitment + encode(32, (r + k * ed25519.secret_scalar(seed)) % edwards.L)


def buffer(size, fill=b"\xee"):
    return ctypes.create_string_buffer(fill * size, size)


def sized(data):
    """A pointer and a length. None stands for NULL."""
    return [data, ctypes.c_size_t(len(data or b""))]


class Signatures:
    """The functions of SHA-512 and Ed25519, in a ctypes library or a RemoteLibrary."""

    def __init__(self, library, backend):
        self.library = library
        assert library.rung_backend_select(backend.encode()) == OK

    def call(self, name, *arguments):
        return getattr(self.library, f"rung_{name}")(*arguments)

    def sha512(self, message):
        out = buffer(64)
        assert self.call("sha512", out, *sized(message)) == OK
        return out.raw

    def expand(self, seed):
        key, public_key = buffer(KEY_BYTES), buffer(32)
        assert self.call("ed25519_expand", key, public_key, seed) == OK
        return key.raw, public_key.raw

    def subject(self, variant, message, context):
        if not variant:
            return sized(message)
        return [*([self.sha512(message)] if variant == "ph" else sized(message)), *sized(context)]

    def sign(self, key, message, variant="", context=b""):
        out, subject = buffer(64), self.subject(variant, message, context)
        return self.call(f"ed25519{variant}_sign", out, *subject, key), out.raw

    def verify(self, signature, message, public_key, variant="", context=b""):
        """The status under each rule."""
        arguments = [signature, *self.subject(variant, message, context), public_key]
        return [self.call(f"ed25519{variant}_verify{rule}", *arguments) for rule in RULES]

    def check(self, case):
        key, public_key = self.expand(case.seed)
        assert public_key == case.public_key
        assert self.sign(key, case.message, case.variant, case.context) == (OK, case.signature)
        for variant in ("", "ctx", "ph"):
            statuses = self.verify(case.signature, case.message, public_key, variant, case.context)
            assert statuses == [OK if variant == case.variant else ERR_SIGNATURE] * 2


def check_signatures(library, backend):
    """A sample, for other builds."""
    signatures = Signatures(library, backend)
    for case in RFC_8032:
        signatures.check(case)
    for case in SOME_EDGE_CASES:
        assert signatures.verify(case.signature, case.message, case.public_key) == case.statuses
    message = bytes(range(256)) * 2
    assert signatures.sha512(message) == digest_of(message)
