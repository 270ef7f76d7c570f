/* Hashers, verifiers and signers, which take a message in pieces. */
#include "native.h"

#define HASHER_KIND "rung.Sha512"
#define VERIFIER_KIND "rung.Ed25519Verifier"
#define SIGNER_KIND "rung.Ed25519Signer"

static void free_state(PyObject *capsule) {
    struct state *state = PyCapsule_GetPointer(capsule, PyCapsule_GetName(capsule));
    rung_wipe(state, sizeof *state);
    PyMem_Free(state);
}

PyObject *new_state(const char *kind, struct state **state) {
    *state = PyMem_Calloc(1, sizeof **state);
    if (*state == NULL) {
        return PyErr_NoMemory();
    }
    PyObject *capsule = PyCapsule_New(*state, kind, free_state);
    if (capsule == NULL) {
        PyMem_Free(*state);
    }
    return capsule;
}

/* The state in a capsule, unless another thread is using it. */
static struct state *idle_state(PyObject *capsule, const char *kind) {
    struct state *state = contents_of(capsule, kind);
    if (state != NULL && state->is_busy) {
        PyErr_Format(PyExc_RuntimeError, "another thread is using this %s", kind);
        return NULL;
    }
    return state;
}

/* One step of a stream. It gets a piece of the message, or a place for 64 bytes, or neither. */
typedef int step(struct state *state, uint8_t *bytes, size_t len);

/* Gives `result`, or raises. */
static PyObject *run(PyObject *capsule, const char *kind, step *function, uint8_t *bytes,
                     size_t len, PyObject *result) {
    struct state *state = result != NULL ? idle_state(capsule, kind) : NULL;
    if (state == NULL) {
        Py_XDECREF(result);
        return NULL;
    }
    int status = RUNG_OK;
    state->is_busy = true;
    WITHOUT_GIL(status, function(state, bytes, len));
    state->is_busy = false;
    return checked(status, result);
}

static PyObject *update(PyObject *args, const char *kind, step *function) {
    PyObject *capsule = NULL;
    Py_buffer piece;
    if (!PyArg_ParseTuple(args, "Oy*:update", &capsule, &piece)) {
        return NULL;
    }
    PyObject *result =
        run(capsule, kind, function, piece.buf, (size_t)piece.len, Py_BuildValue(""));
    PyBuffer_Release(&piece);
    return result;
}

static PyObject *advance(PyObject *capsule, const char *kind, step *function) {
    return run(capsule, kind, function, NULL, 0, Py_BuildValue(""));
}

/* A digest and a signature have the same size. */
static PyObject *finish(PyObject *capsule, const char *kind, step *function) {
    uint8_t *out = NULL;
    PyObject *result = new_bytes(RUNG_SHA512_BYTES, &out);
    return run(capsule, kind, function, out, 0, result);
}

/* Defines the module's function `name`, which has `way` make the call. */
#define DEFINE_STEP(name, way, kind, call)                                                         \
    static int name##_step(struct state *state, uint8_t *bytes, size_t len) {                      \
        (void)bytes, (void)len;                                                                    \
        return call;                                                                               \
    }                                                                                              \
    static PyObject *name(PyObject *Py_UNUSED(module), PyObject *args) {                           \
        return way(args, kind, name##_step);                                                       \
    }

/* On a copy, so that more may be appended, as with hashlib. */
static int digest_so_far(const rung_sha512_state *hasher, uint8_t *out) {
    rung_sha512_state copy = *hasher;
    return rung_sha512_final(&copy, out);
}

/* NOLINTBEGIN(readability-non-const-parameter): all steps have one type */
DEFINE_STEP(sha512_update, update, HASHER_KIND, rung_sha512_update(&state->as.hasher, bytes, len))
DEFINE_STEP(sha512_final, finish, HASHER_KIND, digest_so_far(&state->as.hasher, bytes))
DEFINE_STEP(verifier_update, update, VERIFIER_KIND,
            rung_ed25519_verifier_update(&state->as.verifier, bytes, len))
DEFINE_STEP(verifier_final, advance, VERIFIER_KIND,
            rung_ed25519_verifier_final(&state->as.verifier))
DEFINE_STEP(verifier_final_zip215, advance, VERIFIER_KIND,
            rung_ed25519_verifier_final_zip215(&state->as.verifier))
DEFINE_STEP(signer_update, update, SIGNER_KIND,
            rung_ed25519_signer_update(&state->as.signer, bytes, len))
DEFINE_STEP(signer_rewind, advance, SIGNER_KIND, rung_ed25519_signer_rewind(&state->as.signer))
DEFINE_STEP(signer_final, finish, SIGNER_KIND, rung_ed25519_signer_final(&state->as.signer, bytes))
/* NOLINTEND(readability-non-const-parameter) */

static PyObject *sha512_init(PyObject *Py_UNUSED(module), PyObject *Py_UNUSED(args)) {
    struct state *state = NULL;
    PyObject *capsule = new_state(HASHER_KIND, &state);
    return capsule != NULL ? checked(rung_sha512_init(&state->as.hasher), capsule) : NULL;
}

static PyObject *sha512_copy(PyObject *Py_UNUSED(module), PyObject *original) {
    struct state *state = NULL;
    PyObject *capsule = new_state(HASHER_KIND, &state);
    const struct state *from = capsule != NULL ? idle_state(original, HASHER_KIND) : NULL;
    if (from == NULL) {
        Py_XDECREF(capsule);
        return NULL;
    }
    state->as.hasher = from->as.hasher;
    return capsule;
}

static PyObject *verifier_init(PyObject *Py_UNUSED(module), PyObject *args) {
    Py_buffer signature;
    Py_buffer public_key;
    if (!PyArg_ParseTuple(args, "y*y*", &signature, &public_key)) {
        return NULL;
    }
    struct claim claim;
    const bool fits = copy_claim(&claim, &signature, &public_key);
    PyBuffer_Release(&signature);
    PyBuffer_Release(&public_key);
    struct state *state = NULL;
    PyObject *capsule = fits ? new_state(VERIFIER_KIND, &state) : NULL;
    if (capsule == NULL) {
        return NULL;
    }
    return checked(
        rung_ed25519_verifier_init(&state->as.verifier, claim.signature, claim.public_key),
        capsule);
}

static PyObject *signer_init(PyObject *Py_UNUSED(module), PyObject *key_capsule) {
    const struct state *key = contents_of(key_capsule, KEY_KIND);
    struct state *state = NULL;
    PyObject *capsule = key != NULL ? new_state(SIGNER_KIND, &state) : NULL;
    if (capsule == NULL) {
        return NULL;
    }
    return checked(rung_ed25519_signer_init(&state->as.signer, &key->as.key), capsule);
}

PyMethodDef stream_methods[] = {
    {"sha512_init", sha512_init, METH_NOARGS, NULL},
    {"sha512_copy", sha512_copy, METH_O, NULL},
    {"sha512_update", sha512_update, METH_VARARGS, NULL},
    {"sha512_final", sha512_final, METH_O, NULL},
    {"ed25519_verifier_init", verifier_init, METH_VARARGS, NULL},
    {"ed25519_verifier_update", verifier_update, METH_VARARGS, NULL},
    {"ed25519_verifier_final", verifier_final, METH_O, NULL},
    {"ed25519_verifier_final_zip215", verifier_final_zip215, METH_O, NULL},
    {"ed25519_signer_init", signer_init, METH_O, NULL},
    {"ed25519_signer_update", signer_update, METH_VARARGS, NULL},
    {"ed25519_signer_rewind", signer_rewind, METH_O, NULL},
    {"ed25519_signer_final", signer_final, METH_O, NULL},
    {NULL, NULL, 0, NULL},
};
