"""Ed25519, Ed25519ctx and Ed25519ph (RFC 8032), with two rules of verification. Twin: Ed25519.v.

The three differ only in the domain that precedes all that they hash, and Ed25519ph signs the
SHA-512 of its message.
"""

from spec.edwards import BASE, NEUTRAL, L, Point, add, decode_point, encode_point, multiply, negate
from spec.encoding import decode, encode
from spec.sha512 import sha512

PURE = b""

TAG = b"SigEd25519 no Ed25519 collisions"


def domain(prehashed: int, context: bytes) -> bytes:
    """`prehashed` is 0 for Ed25519ctx and 1 for Ed25519ph. A context has at most 255 bytes."""
    return TAG + bytes([prehashed, len(context)]) + context


def hash_to_scalar(data: bytes) -> int:
    return decode(sha512(data)) % L


def secret_scalar(seed: bytes) -> int:
    n = decode(sha512(seed)[:32])
    return 2**254 + n % 2**254 - n % 8


def public_key(seed: bytes) -> bytes:
    return encode_point(multiply(secret_scalar(seed), BASE))


def sign(dom: bytes, seed: bytes, message: bytes) -> bytes:
    r = hash_to_scalar(dom + sha512(seed)[32:] + message)
    commitment = encode_point(multiply(r, BASE))
    k = hash_to_scalar(dom + commitment + public_key(seed) + message)
    return commitment + encode(32, (r + k * secret_scalar(seed)) % L)


def equal(q: Point, r: Point) -> bool:
    return q == r


def has_small_order(q: Point) -> bool:
    return equal(multiply(8, q), NEUTRAL)


def is_sound(data: bytes, q: Point) -> bool:
    """Canonical, and not of small order."""
    return decode(encode_point(q)) == decode(data) and not has_small_order(q)


def verify(strict: bool, dom: bytes, key: bytes, message: bytes, signature: bytes) -> bool:
    """`strict` is libsodium's rule. The other is ZIP-215's."""
    commitment = signature[:32]
    s = decode(signature[32:])
    a, r = decode_point(key), decode_point(commitment)
    if a is None or r is None:
        return False
    k = hash_to_scalar(dom + commitment + key + message)
    difference = add(multiply(s, BASE), negate(add(multiply(k, a), r)))
    return s < L and (
        is_sound(key, a) and is_sound(commitment, r) and equal(difference, NEUTRAL)
        if strict
        else has_small_order(difference)
    )
