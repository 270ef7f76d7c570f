/* SHA-512 and Ed25519, on a message that is given whole. */
#include "native.h"

enum { DIGEST_BYTES = RUNG_SHA512_BYTES, SIGNATURE_BYTES = RUNG_ED25519_SIGNATURE_BYTES };

static PyObject *sha512(PyObject *Py_UNUSED(module), PyObject *args) {
    Py_buffer message;
    if (!PyArg_ParseTuple(args, "y*:sha512", &message)) {
        return NULL;
    }
    int status = RUNG_OK;
    uint8_t *out = NULL;
    PyObject *result = new_bytes(DIGEST_BYTES, &out);
    if (result != NULL) {
        WITHOUT_GIL(status, rung_sha512(out, message.buf, (size_t)message.len));
    }
    PyBuffer_Release(&message);
    return checked(status, result);
}

static PyObject *expand(PyObject *Py_UNUSED(module), PyObject *args) {
    Py_buffer seed;
    if (!PyArg_ParseTuple(args, "y*", &seed)) {
        return NULL;
    }
    struct state *state = NULL;
    const bool fits = has_length(&seed, "seed", RUNG_ED25519_SEED_BYTES);
    PyObject *key = fits ? new_state(KEY_KIND, &state) : NULL;
    int status = RUNG_OK;
    uint8_t public_key[RUNG_ED25519_PUBLIC_KEY_BYTES];
    if (key != NULL) {
        WITHOUT_GIL(status, rung_ed25519_expand(&state->as.key, public_key, seed.buf));
    }
    PyBuffer_Release(&seed);
    if (key == NULL) {
        return NULL;
    }
    return checked(status, Py_BuildValue("Ny#", key, public_key, (Py_ssize_t)sizeof public_key));
}

/* The three variants, with the arguments of Ed25519ctx. */
enum variant { PURE, CTX, PH };

static int sign_as(enum variant variant, uint8_t *out, const Py_buffer *message,
                   const Py_buffer *context, const rung_ed25519_key *key) {
    const size_t len = (size_t)message->len;
    const size_t context_len = (size_t)context->len;
    if (variant == PH) {
        return rung_ed25519ph_sign(out, message->buf, context->buf, context_len, key);
    }
    return variant == CTX
               ? rung_ed25519ctx_sign(out, message->buf, len, context->buf, context_len, key)
               : rung_ed25519_sign(out, message->buf, len, key);
}

/* Takes only bytes: a message that changed between the two passes would give away the key. */
static PyObject *sign(PyObject *args, enum variant variant) {
    PyObject *capsule = NULL;
    PyObject *texts[2] = {NULL, NULL};
    if (!PyArg_ParseTuple(args, variant == PURE ? "OS" : "OSS", &capsule, &texts[0], &texts[1])) {
        return NULL;
    }
    Py_buffer views[2] = {{0}, {0}};
    for (size_t i = 0; i < 2 && texts[i] != NULL; i++) {
        views[i] = (Py_buffer){.buf = PyBytes_AsString(texts[i]), .len = PyBytes_Size(texts[i])};
    }
    const struct state *state = contents_of(capsule, KEY_KIND);
    if (state == NULL || (variant == PH && !has_length(&views[0], "digest", DIGEST_BYTES))) {
        return NULL;
    }
    int status = RUNG_OK;
    uint8_t *out = NULL;
    PyObject *result = new_bytes(SIGNATURE_BYTES, &out);
    if (result != NULL) {
        WITHOUT_GIL(status, sign_as(variant, out, &views[0], &views[1], &state->as.key));
    }
    return checked(status, result);
}

static int verify_as(enum variant variant, bool zip215, const uint8_t *signature,
                     const Py_buffer *message, const Py_buffer *context, const uint8_t *key) {
    const size_t len = (size_t)message->len;
    const size_t context_len = (size_t)context->len;
    if (variant == PH) {
        return (zip215 ? rung_ed25519ph_verify_zip215 : rung_ed25519ph_verify)(
            signature, message->buf, context->buf, context_len, key);
    }
    if (variant == CTX) {
        return (zip215 ? rung_ed25519ctx_verify_zip215 : rung_ed25519ctx_verify)(
            signature, message->buf, len, context->buf, context_len, key);
    }
    return (zip215 ? rung_ed25519_verify_zip215 : rung_ed25519_verify)(signature, message->buf, len,
                                                                       key);
}

/* The library reads a signature and a key more than once, so it gets copies that cannot change. */
bool copy_claim(struct claim *claim, const Py_buffer *signature, const Py_buffer *public_key) {
    if (!has_length(signature, "signature", sizeof claim->signature) ||
        !has_length(public_key, "public_key", sizeof claim->public_key)) {
        return false;
    }
    memcpy(claim->signature, signature->buf, sizeof claim->signature);
    memcpy(claim->public_key, public_key->buf, sizeof claim->public_key);
    return true;
}

static PyObject *verify(PyObject *args, enum variant variant, bool zip215) {
    Py_buffer signature;
    Py_buffer message;
    Py_buffer public_key;
    Py_buffer context = {0};
    if (!PyArg_ParseTuple(args, variant == PURE ? "y*y*y*" : "y*y*y*y*", &signature, &message,
                          &public_key, &context)) {
        return NULL;
    }
    struct claim claim;
    const bool fits = copy_claim(&claim, &signature, &public_key) &&
                      (variant != PH || has_length(&message, "digest", DIGEST_BYTES));
    int status = RUNG_OK;
    if (fits) {
        WITHOUT_GIL(status, verify_as(variant, zip215, claim.signature, &message, &context,
                                      claim.public_key));
    }
    PyBuffer_Release(&signature);
    PyBuffer_Release(&message);
    PyBuffer_Release(&public_key);
    PyBuffer_Release(&context);
    return fits ? checked(status, Py_BuildValue("")) : NULL;
}

#define DEFINE_VARIANT(name, variant)                                                              \
    static PyObject *name##_sign(PyObject *Py_UNUSED(module), PyObject *args) {                    \
        return sign(args, variant);                                                                \
    }                                                                                              \
    static PyObject *name##_verify(PyObject *Py_UNUSED(module), PyObject *args) {                  \
        return verify(args, variant, false);                                                       \
    }                                                                                              \
    static PyObject *name##_verify_zip215(PyObject *Py_UNUSED(module), PyObject *args) {           \
        return verify(args, variant, true);                                                        \
    }

DEFINE_VARIANT(pure, PURE)
DEFINE_VARIANT(ctx, CTX)
DEFINE_VARIANT(ph, PH)

PyMethodDef signature_methods[] = {
    {"sha512", sha512, METH_VARARGS, NULL},
    {"ed25519_expand", expand, METH_VARARGS, NULL},
    {"ed25519_sign", pure_sign, METH_VARARGS, NULL},
    {"ed25519_verify", pure_verify, METH_VARARGS, NULL},
    {"ed25519_verify_zip215", pure_verify_zip215, METH_VARARGS, NULL},
    {"ed25519ctx_sign", ctx_sign, METH_VARARGS, NULL},
    {"ed25519ctx_verify", ctx_verify, METH_VARARGS, NULL},
    {"ed25519ctx_verify_zip215", ctx_verify_zip215, METH_VARARGS, NULL},
    {"ed25519ph_sign", ph_sign, METH_VARARGS, NULL},
    {"ed25519ph_verify", ph_verify, METH_VARARGS, NULL},
    {"ed25519ph_verify_zip215", ph_verify_zip215, METH_VARARGS, NULL},
    {NULL, NULL, 0, NULL},
};
