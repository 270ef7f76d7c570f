/* X25519 and Kummer. */
#include "native.h"

enum { SCALAR_BYTES = 32 }; /* on both curves */

typedef int on_base(uint8_t *out, const uint8_t *scalar);
typedef int on_point(uint8_t *out, const uint8_t *scalar, const uint8_t *point);

static PyObject *multiply_base(PyObject *args, on_base *function, const char *scalar_name,
                               Py_ssize_t point_bytes) {
    Py_buffer scalar;
    if (!PyArg_ParseTuple(args, "y*", &scalar)) {
        return NULL;
    }
    int status = RUNG_OK;
    uint8_t *out = NULL;
    const bool fits = has_length(&scalar, scalar_name, SCALAR_BYTES);
    PyObject *result = fits ? new_bytes(point_bytes, &out) : NULL;
    if (result != NULL) {
        WITHOUT_GIL(status, function(out, scalar.buf));
    }
    PyBuffer_Release(&scalar);
    return checked(status, result);
}

static PyObject *multiply(PyObject *args, on_point *function, const char *scalar_name,
                          const char *point_name, Py_ssize_t point_bytes) {
    Py_buffer scalar;
    Py_buffer point;
    if (!PyArg_ParseTuple(args, "y*y*", &scalar, &point)) {
        return NULL;
    }
    int status = RUNG_OK;
    uint8_t *out = NULL;
    const bool fits = has_length(&scalar, scalar_name, SCALAR_BYTES) &&
                      has_length(&point, point_name, point_bytes);
    PyObject *result = fits ? new_bytes(point_bytes, &out) : NULL;
    if (result != NULL) {
        WITHOUT_GIL(status, function(out, scalar.buf, point.buf));
    }
    PyBuffer_Release(&scalar);
    PyBuffer_Release(&point);
    return checked(status, result);
}

static PyObject *x25519(PyObject *Py_UNUSED(module), PyObject *args) {
    return multiply(args, rung_x25519, "scalar", "point", RUNG_X25519_POINT_BYTES);
}

static PyObject *x25519_base(PyObject *Py_UNUSED(module), PyObject *args) {
    return multiply_base(args, rung_x25519_base, "scalar", RUNG_X25519_POINT_BYTES);
}

/* Gives the secrets and the statuses, so a rejected point is no error. */
static PyObject *multiply_each(const Py_buffer *scalars, const Py_buffer *points) {
    size_t count = 0;
    if (!count_items(scalars, "scalars", SCALAR_BYTES, &count) ||
        !has_length(points, "points", scalars->len)) {
        return NULL;
    }
    uint8_t *out = NULL;
    uint8_t *each = NULL;
    PyObject *secrets = new_bytes(scalars->len, &out);
    PyObject *statuses = secrets != NULL ? new_bytes((Py_ssize_t)count, &each) : NULL;
    PyObject *result = NULL;
    if (statuses != NULL) {
        PyThreadState *const thread = PyEval_SaveThread();
        (void)rung_x25519_batch(out, (int8_t *)each, scalars->buf, points->buf, count);
        PyEval_RestoreThread(thread);
        result = PyTuple_Pack(2, secrets, statuses);
    }
    Py_XDECREF(secrets);
    Py_XDECREF(statuses);
    return result;
}

static PyObject *x25519_batch(PyObject *Py_UNUSED(module), PyObject *args) {
    Py_buffer scalars;
    Py_buffer points;
    if (!PyArg_ParseTuple(args, "y*y*", &scalars, &points)) {
        return NULL;
    }
    PyObject *result = multiply_each(&scalars, &points);
    PyBuffer_Release(&scalars);
    PyBuffer_Release(&points);
    return result;
}

static PyObject *kummer_scalarmult(PyObject *Py_UNUSED(module), PyObject *args) {
    return multiply(args, rung_kummer_scalarmult, "scalar", "point", RUNG_KUMMER_POINT_BYTES);
}

static PyObject *kummer_scalarmult_base(PyObject *Py_UNUSED(module), PyObject *args) {
    return multiply_base(args, rung_kummer_scalarmult_base, "scalar", RUNG_KUMMER_POINT_BYTES);
}

static PyObject *kummer_public_key(PyObject *Py_UNUSED(module), PyObject *args) {
    return multiply_base(args, rung_kummer_public_key, "secret", RUNG_KUMMER_POINT_BYTES);
}

static PyObject *kummer_dh(PyObject *Py_UNUSED(module), PyObject *args) {
    return multiply(args, rung_kummer_dh, "secret", "peer", RUNG_KUMMER_POINT_BYTES);
}

PyMethodDef curve_methods[] = {
    {"x25519", x25519, METH_VARARGS, NULL},
    {"x25519_base", x25519_base, METH_VARARGS, NULL},
    {"x25519_batch", x25519_batch, METH_VARARGS, NULL},
    {"kummer_scalarmult", kummer_scalarmult, METH_VARARGS, NULL},
    {"kummer_scalarmult_base", kummer_scalarmult_base, METH_VARARGS, NULL},
    {"kummer_public_key", kummer_public_key, METH_VARARGS, NULL},
    {"kummer_dh", kummer_dh, METH_VARARGS, NULL},
    {NULL, NULL, 0, NULL},
};
