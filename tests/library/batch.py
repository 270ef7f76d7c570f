"""Calling rung_x25519_batch on cases in the form of KNOWN_ANSWERS."""

import ctypes

from tests.library.cases import ERR_POINT, KNOWN_ANSWERS, OK

CASES = KNOWN_ANSWERS["x25519"]


def check_batch(library, backend, cases=CASES):
    assert library.rung_backend_select(backend.encode()) == OK
    n = len(cases)
    scalars, points = (b"".join(inputs[i] for inputs, _, _ in cases) for i in (0, 1))
    out = ctypes.create_string_buffer(b"\xee" * 32 * n, 32 * n)
    statuses = (ctypes.c_int8 * n)(*[0x55] * n)
    result = library.rung_x25519_batch(out, statuses, scalars, points, ctypes.c_size_t(n))
    found = [(statuses[i], out.raw[32 * i : 32 * i + 32]) for i in range(n)]
    assert found == [(status, secret) for _, status, secret in cases]
    assert result == (ERR_POINT if ERR_POINT in statuses else OK)
