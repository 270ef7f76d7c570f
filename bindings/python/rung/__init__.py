"""Constant-time X25519, Ed25519, Kummer Diffie-Hellman, and modular arithmetic in bulk.

Arguments are bytes or other contiguous buffers. A wrong type raises TypeError, a wrong length
ValueError, and a refusal by the library a subclass of rung.Error. The GIL is released.
"""

from rung._curves import (
    KUMMER_POINT_BYTES,
    KUMMER_SCALAR_BYTES,
    X25519_POINT_BYTES,
    X25519_SCALAR_BYTES,
    kummer_dh,
    kummer_public_key,
    kummer_scalarmult,
    kummer_scalarmult_base,
    x25519,
    x25519_base,
    x25519_batch,
)
from rung._errors import (
    BackendError,
    ContextError,
    Error,
    FieldError,
    PointError,
    RandomError,
    SignatureError,
    StreamError,
)
from rung._fields import FIELD_MAX_BYTES, Field, Vec
from rung._hashing import SHA512_BYTES, Sha512, sha512
from rung._signatures import (
    ED25519_MAX_CONTEXT_BYTES,
    ED25519_PUBLIC_KEY_BYTES,
    ED25519_SEED_BYTES,
    ED25519_SIGNATURE_BYTES,
    Ed25519Key,
    Ed25519Signer,
    Ed25519Verifier,
    ed25519_verify,
    ed25519_verify_zip215,
    ed25519ctx_verify,
    ed25519ctx_verify_zip215,
    ed25519ph_verify,
    ed25519ph_verify_zip215,
)
from rung._types import Bytes
from rung._utilities import backend, backend_names, backend_select, random, strerror, version, wipe

__version__ = version()

__all__ = [
    "ED25519_MAX_CONTEXT_BYTES",
    "ED25519_PUBLIC_KEY_BYTES",
    "ED25519_SEED_BYTES",
    "ED25519_SIGNATURE_BYTES",
    "FIELD_MAX_BYTES",
    "KUMMER_POINT_BYTES",
    "KUMMER_SCALAR_BYTES",
    "SHA512_BYTES",
    "X25519_POINT_BYTES",
    "X25519_SCALAR_BYTES",
    "BackendError",
    "Bytes",
    "ContextError",
    "Ed25519Key",
    "Ed25519Signer",
    "Ed25519Verifier",
    "Error",
    "Field",
    "FieldError",
    "PointError",
    "RandomError",
    "Sha512",
    "SignatureError",
    "StreamError",
    "Vec",
    "backend",
    "backend_names",
    "backend_select",
    "ed25519_verify",
    "ed25519_verify_zip215",
    "ed25519ctx_verify",
    "ed25519ctx_verify_zip215",
    "ed25519ph_verify",
    "ed25519ph_verify_zip215",
    "kummer_dh",
    "kummer_public_key",
    "kummer_scalarmult",
    "kummer_scalarmult_base",
    "random",
    "sha512",
    "strerror",
    "version",
    "wipe",
    "x25519",
    "x25519_base",
    "x25519_batch",
]
