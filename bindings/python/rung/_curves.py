"""X25519 and Kummer."""

from collections.abc import Iterable
from typing import Final

from rung import _native
from rung._types import Bytes

X25519_SCALAR_BYTES: Final = 32
X25519_POINT_BYTES: Final = 32
KUMMER_SCALAR_BYTES: Final = 32
KUMMER_POINT_BYTES: Final = 48


def x25519(scalar: Bytes, point: Bytes) -> bytes:
    """The shared secret of RFC 7748, from our secret key and the peer's public key.

    Pass it through a key derivation function. Raises PointError if the point has low order.
    """
    return _native.x25519(scalar, point)


def x25519_base(scalar: Bytes) -> bytes:
    """The public key of a secret key, which is 32 random bytes."""
    return _native.x25519_base(scalar)


def _keys(name: str, keys: Iterable[Bytes], size: int) -> list[memoryview]:
    """A view keeps its buffer from being resized."""
    if isinstance(keys, Bytes):
        raise TypeError(f"{name} must be a sequence of keys, not one buffer")
    views = [memoryview(key) for key in keys]
    for index, view in enumerate(views):
        if view.nbytes != size:
            raise ValueError(f"{name}[{index}] must be {size} bytes, not {view.nbytes}")
    return views


def x25519_batch(scalars: Iterable[Bytes], points: Iterable[Bytes]) -> list[bytes | None]:
    """The shared secret of each secret key with its own public key, four at a time on avx2.

    Where x25519 would raise PointError, the list has None, and the other secrets are still right.
    """
    size = X25519_POINT_BYTES
    ours, theirs = _keys("scalars", scalars, X25519_SCALAR_BYTES), _keys("points", points, size)
    if len(ours) != len(theirs):
        raise ValueError(f"scalars has {len(ours)} keys, but points has {len(theirs)}")
    joined = bytearray().join(ours)
    try:
        secrets, statuses = _native.x25519_batch(joined, b"".join(theirs))
    finally:
        _native.wipe(joined)
    return [None if bad else secrets[size * i : size * (i + 1)] for i, bad in enumerate(statuses)]


def kummer_scalarmult(scalar: Bytes, point: Bytes) -> bytes:
    """The raw function, which validates and clamps nothing. For key exchange, use kummer_dh."""
    return _native.kummer_scalarmult(scalar, point)


def kummer_scalarmult_base(scalar: Bytes) -> bytes:
    """The raw function on the base point."""
    return _native.kummer_scalarmult_base(scalar)


def kummer_public_key(secret: Bytes) -> bytes:
    """The 48-byte public key of a secret key, which is 32 random bytes."""
    return _native.kummer_public_key(secret)


def kummer_dh(secret: Bytes, peer: Bytes) -> bytes:
    """The 48-byte shared secret, from our secret key and the peer's public key.

    Pass it through a key derivation function. Raises PointError if the peer's key is rejected.
    """
    return _native.kummer_dh(secret, peer)
