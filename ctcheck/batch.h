/* rung_x25519_batch in the shape of a curve function, on a group of four and one more. All state is
 * static, so that only the library can put it on the stack. */
#ifndef RUNG_CTCHECK_BATCH_H
#define RUNG_CTCHECK_BATCH_H

#include "../tests/c/harness.h"

enum { BATCH_ITEMS = 5 };

/* Gives some bytes of each result. Secrets are copied through volatile pointers, since a compiler
 * that vectorized these loops would spill them here. */
static inline int multiply_in_batch(uint8_t *out, const uint8_t *scalar, const uint8_t *point) {
    static uint8_t scalars[BATCH_ITEMS * SCALAR_BYTES];
    static uint8_t points[BATCH_ITEMS * SCALAR_BYTES];
    static uint8_t results[BATCH_ITEMS * SCALAR_BYTES];
    static int8_t statuses[BATCH_ITEMS];
    for (size_t i = 0; i < sizeof scalars; i++) {
        ((volatile uint8_t *)scalars)[i] = scalar[(i + i / SCALAR_BYTES) % SCALAR_BYTES];
        points[i] = point[i % SCALAR_BYTES];
    }
    const int status = rung_x25519_batch(results, statuses, scalars, points, BATCH_ITEMS);
    for (size_t i = 0; i < SCALAR_BYTES; i++) {
        out[i] = ((volatile uint8_t *)results)[BATCH_ITEMS * i];
    }
    return status;
}

static const struct function batch_function = {"x25519_batch", 32, multiply_in_batch, NULL};

#endif
