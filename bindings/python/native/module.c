/* The module, and the handling of arguments and results that its functions share. */
#include "native.h"

PyObject *checked(int status, PyObject *result) {
    if (status == RUNG_OK) {
        return result;
    }
    Py_XDECREF(result);
    PyObject *errors = PyImport_ImportModule("rung._errors");
    if (errors != NULL) {
        PyObject *type = PyObject_CallMethod(errors, "error_for", "i", status);
        if (type != NULL) {
            PyErr_SetString(type, rung_strerror(status));
            Py_DECREF(type);
        }
        Py_DECREF(errors);
    }
    return NULL;
}

PyObject *new_bytes(Py_ssize_t len, uint8_t **contents) {
    PyObject *bytes = PyBytes_FromStringAndSize(NULL, len);
    if (bytes != NULL) {
        *contents = (uint8_t *)PyBytes_AsString(bytes);
    }
    return bytes;
}

bool has_length(const Py_buffer *buffer, const char *name, Py_ssize_t len) {
    if (buffer->len != len) {
        PyErr_Format(PyExc_ValueError, "%s must be %zd bytes, not %zd", name, len, buffer->len);
        return false;
    }
    return true;
}

bool count_items(const Py_buffer *buffer, const char *name, size_t width, size_t *count) {
    *count = (size_t)buffer->len / width;
    if ((size_t)buffer->len % width != 0) {
        PyErr_Format(PyExc_ValueError, "%s must be a multiple of %zu bytes, not %zd", name, width,
                     buffer->len);
        return false;
    }
    return true;
}

void *contents_of(PyObject *capsule, const char *kind) {
    if (!PyCapsule_IsValid(capsule, kind)) {
        return PyErr_Format(PyExc_TypeError, "a %s is required", kind);
    }
    return PyCapsule_GetPointer(capsule, kind);
}

static PyModuleDef definition = {.m_base = PyModuleDef_HEAD_INIT, .m_name = "rung._native"};

PyMODINIT_FUNC PyInit__native(void);

PyMODINIT_FUNC PyInit__native(void) {
    PyMethodDef *const tables[] = {utility_methods, curve_methods,     field_methods,
                                   vec_methods,     signature_methods, stream_methods};
    PyObject *module = PyModule_Create(&definition);
    for (size_t i = 0; module != NULL && i < sizeof tables / sizeof tables[0]; i++) {
        if (PyModule_AddFunctions(module, tables[i]) < 0) {
            Py_CLEAR(module);
        }
    }
    return module;
}
