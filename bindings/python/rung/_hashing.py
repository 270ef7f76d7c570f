"""SHA-512."""

from __future__ import annotations

from typing import Final, final

from rung import _native
from rung._types import Bytes

SHA512_BYTES: Final = 64


def sha512(message: Bytes) -> bytes:
    """The 64-byte digest."""
    return _native.sha512(message)


@final
class Sha512:
    """The hash of a message that comes in pieces. One thread may use it at a time."""

    __slots__ = ("_handle",)

    def __init__(self) -> None:
        self._handle = _native.sha512_init()

    def update(self, piece: Bytes) -> None:
        _native.sha512_update(self._handle, piece)

    def digest(self) -> bytes:
        """The digest of all the pieces so far. More may follow."""
        return _native.sha512_final(self._handle)

    def copy(self) -> Sha512:
        twin = Sha512()
        twin._handle = _native.sha512_copy(self._handle)
        return twin

    __copy__ = copy
