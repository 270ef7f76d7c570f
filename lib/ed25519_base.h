/* Multiples of the base point, for Ed25519 and X25519. In the provable subset (docs/c-subset.md).
 */
#ifndef RUNG_ED25519_BASE_H
#define RUNG_ED25519_BASE_H

#include "prelude.h"

/* Copies 32 bytes, with bits 0 to 2 and 255 cleared and bit 254 set. */
static inline void base_clamp(uint8_t *scalar, const uint8_t *secret) {
    scalar[0] = (uint8_t)((uint32_t)secret[0] & 248);
    for (size_t i = 0; i < 30; i++) {
        scalar[1 + i] = secret[1 + i];
    }
    scalar[31] = (uint8_t)(((uint32_t)secret[31] & 63) + 64);
}

/* Encodes the scalar's multiple of the base point; or, if montgomery is 1, that point's u. */
static inline void base_multiply(uint8_t *out, const uint8_t *scalar, size_t montgomery) {
    uint8_t point[96] = {0};
    rung_ed25519_base_kernel(point, scalar);
    rung_ed25519_encode_kernel(out, point, montgomery);
    RUNG_WIPE(point);
}

#endif
