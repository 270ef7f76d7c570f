/* rung._native: the functions of rung.h, for Python.
 *
 * Memory safety rests on these files alone, and not on the Python above them. Every length is
 * checked here, fields, vecs, keys and streams are capsules that Python can neither forge nor
 * change, and a buffer stays exported, so that it cannot be resized, while the GIL is released. */
#ifndef RUNG_NATIVE_H
#define RUNG_NATIVE_H

#define PY_SSIZE_T_CLEAN
#define Py_LIMITED_API 0x030b0000 /* one wheel serves Python 3.11 and later */
#include <Python.h>

#include "rung.h"

#include <stdbool.h>
#include <string.h>

/* Sets `result` to the value of `call`, which must not touch any Python object. */
#define WITHOUT_GIL(result, call)                                                                  \
    do {                                                                                           \
        PyThreadState *const thread = PyEval_SaveThread();                                         \
        (result) = (call);                                                                         \
        PyEval_RestoreThread(thread);                                                              \
    } while (0)

extern PyMethodDef utility_methods[], curve_methods[], field_methods[], vec_methods[];
extern PyMethodDef signature_methods[], stream_methods[];

/* Gives `result` if the status is RUNG_OK. Otherwise drops it, and raises the status's error. */
PyObject *checked(int status, PyObject *result);

/* Makes a bytes object, which must be filled through *contents before Python sees it. */
PyObject *new_bytes(Py_ssize_t len, uint8_t **contents);

/* These raise ValueError and give false if the length of the argument `name` is wrong. */
bool has_length(const Py_buffer *buffer, const char *name, Py_ssize_t len);
bool count_items(const Py_buffer *buffer, const char *name, size_t width, size_t *count);

/* What a capsule of that kind holds. For any other object, raises TypeError and gives NULL. */
void *contents_of(PyObject *capsule, const char *kind);
#define FIELD_KIND "rung.Field"
#define VEC_KIND "rung.Vec"
#define KEY_KIND "rung.Ed25519Key"

/* What the capsule of a key or a stream holds. Its kind says which. */
struct state {
    bool is_busy; /* a call is changing it, with the GIL released */
    union {
        rung_ed25519_key key;
        rung_sha512_state hasher;
        rung_ed25519_verifier verifier;
        rung_ed25519_signer signer;
    } as;
};

/* Makes a capsule whose state is zero, and is wiped when it is freed. */
PyObject *new_state(const char *kind, struct state **state);

struct claim {
    uint8_t signature[RUNG_ED25519_SIGNATURE_BYTES];
    uint8_t public_key[RUNG_ED25519_PUBLIC_KEY_BYTES];
};

/* Raises ValueError and gives false if either length is wrong. */
bool copy_claim(struct claim *claim, const Py_buffer *signature, const Py_buffer *public_key);

#endif
