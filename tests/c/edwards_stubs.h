/* Stand-ins for one back end's kernels of Ed25519. Each calls report(kernel, back end). */
#ifndef RUNG_TESTS_EDWARDS_STUBS_H
#define RUNG_TESTS_EDWARDS_STUBS_H

#include "edwards_kernels.h"

#include <string.h>

#define STUB(report, kernel, backend, size, fill, ...)                                             \
    void rung_##kernel##_##backend(uint8_t out[size], __VA_ARGS__) {                               \
        memset(out, (int)(fill), size);                                                            \
        report(#kernel, #backend);                                                                 \
    }

#define EDWARDS_STUBS(report, backend)                                                             \
    STUB(report, sha512, backend, 64, *state | *block, const uint8_t state[64],                    \
         const uint8_t block[128])                                                                 \
    STUB(report, ed25519_scalar, backend, 32, *wide | *a | *b, const uint8_t wide[64],             \
         const uint8_t a[32], const uint8_t b[32])                                                 \
    STUB(report, ed25519_decode, backend, 72, *encoding, const uint8_t encoding[32])               \
    STUB(report, ed25519_base, backend, 96, *scalar, const uint8_t scalar[32])                     \
    STUB(report, ed25519_combine, backend, 96, *s | *k | *a | *c, const uint8_t s[32],             \
         const uint8_t k[32], const uint8_t a[64], const uint8_t c[64])                            \
    STUB(report, ed25519_encode, backend, 32, *point | montgomery, const uint8_t point[96],        \
         size_t montgomery)

/* Calls each dispatcher, and then `after`. */
static inline void call_edwards_kernels(void (*after)(void)) {
    uint8_t bytes[128] = {1};
    rung_sha512_kernel(bytes, bytes, bytes);
    after();
    rung_ed25519_scalar_kernel(bytes, bytes, bytes, bytes);
    after();
    rung_ed25519_decode_kernel(bytes, bytes);
    after();
    rung_ed25519_base_kernel(bytes, bytes);
    after();
    rung_ed25519_combine_kernel(bytes, bytes, bytes, bytes, bytes);
    after();
    rung_ed25519_encode_kernel(bytes, bytes, 0);
    after();
}

#endif
