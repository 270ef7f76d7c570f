"""Calls each function of rung._native with every combination of some awkward arguments.

Run it with an allocator that notices stray writes. It also looks for references that leak.
"""

import array
import contextlib
import datetime
import gc
import itertools
import sys

from rung import _native


def arguments():
    named, small = _native.field_named("2^127-1"), _native.field_init(b"\x65")
    vecs = [_native.vec_load(field, bytes(n)) for field in (named, small) for n in (0, 16, 80)]
    buffers = [bytearray(b"\xff" * n) for n in (0, 1, 17, 31, 32, 33, 47, 48, 49, 272)]
    views = [memoryview(bytes(64))[::2], memoryview(bytes(33))[1:], array.array("I", range(8))]
    others = [None, -1, 3, sys.maxsize, 2**64, "P-521", "portable32", "\0", b"\x65", b""]
    keys = [_native.x25519_base(bytes(32)), _native.kummer_public_key(bytes(32))]
    keys += [_native.ed25519_expand(bytes(32))[0], _native.sha512_init()]
    return [named, small, *vecs, *keys, *buffers, *views, datetime.datetime_CAPI], others


def call_all(values):
    """Gives the names of the functions that never took their arguments."""
    functions = {name: value for name, value in vars(_native).items() if callable(value)}
    unused = set(functions)
    for count in range(4):
        for chosen in itertools.product(values, repeat=count):
            # Only the functions on fields take three arguments.
            names = [name for name in functions if count < 3 or name.startswith("field_")]
            for name in names if count < 3 or chosen[0] in values[:3] else ():
                try:
                    functions[name](*chosen)
                except (TypeError, ValueError, BufferError, OverflowError, MemoryError):
                    continue
                unused.discard(name)
    return unused


def valid_calls():
    """Arguments that each function of signatures takes, in an order in which all succeed."""
    n, seed, text, digest = _native, bytearray(32), b"message", bytes(64)
    key, public = n.ed25519_expand(seed)
    yield "ed25519_expand", [seed]
    for variant, message, *context in (("", text), ("ctx", text, b"c"), ("ph", digest, b"c")):
        signature = getattr(n, f"ed25519{variant}_sign")(key, message, *context)
        yield f"ed25519{variant}_sign", [key, message, *context]
        for rule in ("", "_zip215"):
            yield f"ed25519{variant}_verify{rule}", [signature, message, public, *context]

    hasher, signer = n.sha512_init(), n.ed25519_signer_init(key)
    claim = [n.ed25519_sign(key, text), public]
    verifier = n.ed25519_verifier_init(*claim)
    yield from ((f"sha512_{name}", [hasher]) for name in ("copy", "final"))
    yield "sha512_update", [hasher, text]
    yield "ed25519_verifier_init", claim
    yield "ed25519_verifier_update", [verifier, text]
    yield from ((f"ed25519_verifier_final{rule}", [verifier]) for rule in ("", "_zip215"))
    yield "ed25519_signer_init", [key]
    yield "ed25519_signer_update", [n.ed25519_signer_init(key), text]
    yield from ((f"ed25519_signer_{name}", [signer]) for name in ("rewind", "final"))


def call_signatures(values):
    """Replaces each argument of those calls in turn. Gives the names of the functions."""
    names = set()
    for name, valid in valid_calls():
        function = getattr(_native, name)
        function(*valid)
        names.add(name)
        # An update with another piece would spoil the calls that follow.
        for index in range(1 if name == "ed25519_verifier_update" else len(valid)):
            for value in values:
                with contextlib.suppress(TypeError, ValueError, BufferError):
                    function(*valid[:index], value, *valid[index + 1 :])
    return names


def references(values):
    gc.collect()
    return [sys.getrefcount(value) for value in values]


own, shared = arguments()
before = references(own)
unused = call_all(own + shared) - call_signatures(own + shared)
assert not unused, unused
assert references(own) == before

# A vec keeps its field alive.
vec = _native.vec_load(_native.field_init(b"\x65"), b"\x0b")
litter = [_native.field_named("P-521") for _ in range(8)]
assert _native.vec_store(_native.vec_sqr(vec)) == bytes([121 % 101])
print("survived")
