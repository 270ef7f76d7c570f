"""Ed25519. A verifier returns nothing for a valid signature, or else raises SignatureError."""

from typing import Final, final

from rung import _native
from rung._types import Bytes

ED25519_SEED_BYTES: Final = 32
ED25519_PUBLIC_KEY_BYTES: Final = 32
ED25519_SIGNATURE_BYTES: Final = 64
ED25519_MAX_CONTEXT_BYTES: Final = 255


def _frozen(data: Bytes) -> bytes:
    """Signing reads its message twice, and a change in between would give away the key."""
    return data if isinstance(data, bytes) else memoryview(data).tobytes()


@final
class Ed25519Key:
    """A secret key, expanded from a seed of 32 random bytes. It is wiped when it is freed."""

    __slots__ = ("_handle", "_public_key")

    def __init__(self, seed: Bytes) -> None:
        self._handle, self._public_key = _native.ed25519_expand(seed)

    def __repr__(self) -> str:
        return f"<rung.Ed25519Key of the public key {self._public_key.hex()}>"

    @property
    def public_key(self) -> bytes:
        return self._public_key

    def sign(self, message: Bytes) -> bytes:
        """The 64-byte signature. Raises StreamError if the buffer changes during the call."""
        if isinstance(message, bytes):
            return _native.ed25519_sign(self._handle, message)
        signer = Ed25519Signer(self)
        signer.update(message)
        signer.rewind()
        signer.update(message)
        return signer.final()

    def sign_ctx(self, message: Bytes, context: Bytes) -> bytes:
        """Ed25519ctx. Raises ContextError if the context has over 255 bytes."""
        return _native.ed25519ctx_sign(self._handle, _frozen(message), _frozen(context))

    def sign_ph(self, digest: Bytes, context: Bytes = b"") -> bytes:
        """Ed25519ph, from the SHA-512 of the message."""
        return _native.ed25519ph_sign(self._handle, _frozen(digest), _frozen(context))


def ed25519_verify(signature: Bytes, message: Bytes, public_key: Bytes) -> None:
    """By libsodium's rule: the key and R are canonical, and not of small order."""
    _native.ed25519_verify(signature, message, public_key)


def ed25519_verify_zip215(signature: Bytes, message: Bytes, public_key: Bytes) -> None:
    """By the rule of ZIP-215, for consensus protocols."""
    _native.ed25519_verify_zip215(signature, message, public_key)


def ed25519ctx_verify(signature: Bytes, message: Bytes, context: Bytes, public_key: Bytes) -> None:
    """Ed25519ctx, by libsodium's rule."""
    _native.ed25519ctx_verify(signature, message, public_key, context)


def ed25519ctx_verify_zip215(
    signature: Bytes, message: Bytes, context: Bytes, public_key: Bytes
) -> None:
    """Ed25519ctx, by the rule of ZIP-215."""
    _native.ed25519ctx_verify_zip215(signature, message, public_key, context)


def ed25519ph_verify(signature: Bytes, digest: Bytes, context: Bytes, public_key: Bytes) -> None:
    """Ed25519ph, from the SHA-512 of the message, by libsodium's rule."""
    _native.ed25519ph_verify(signature, digest, public_key, context)


def ed25519ph_verify_zip215(
    signature: Bytes, digest: Bytes, context: Bytes, public_key: Bytes
) -> None:
    """Ed25519ph, by the rule of ZIP-215."""
    _native.ed25519ph_verify_zip215(signature, digest, public_key, context)


@final
class Ed25519Verifier:
    """Verifies a message that comes in pieces. One thread may use it at a time."""

    __slots__ = ("_handle",)

    def __init__(self, signature: Bytes, public_key: Bytes) -> None:
        self._handle = _native.ed25519_verifier_init(signature, public_key)

    def update(self, piece: Bytes) -> None:
        _native.ed25519_verifier_update(self._handle, piece)

    def final(self) -> None:
        """As ed25519_verify, for all the pieces so far."""
        _native.ed25519_verifier_final(self._handle)

    def final_zip215(self) -> None:
        """As ed25519_verify_zip215, for all the pieces so far."""
        _native.ed25519_verifier_final_zip215(self._handle)


@final
class Ed25519Signer:
    """Signs a message that comes in pieces, twice: update..., rewind, update..., final.

    Any other order raises StreamError. One thread may use it at a time.
    """

    __slots__ = ("_handle",)

    def __init__(self, key: Ed25519Key) -> None:
        if not isinstance(key, Ed25519Key):
            raise TypeError("a rung.Ed25519Key is required")
        self._handle = _native.ed25519_signer_init(key._handle)

    def update(self, piece: Bytes) -> None:
        _native.ed25519_signer_update(self._handle, piece)

    def rewind(self) -> None:
        """Ends the first pass, and starts the second."""
        _native.ed25519_signer_rewind(self._handle)

    def final(self) -> bytes:
        """The signature. Raises StreamError if the two passes differed."""
        return _native.ed25519_signer_final(self._handle)
