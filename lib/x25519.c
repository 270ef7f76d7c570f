/* The public X25519 functions. In the provable subset (docs/c-subset.md). */
#include "bytes.h"
#include "ed25519_base.h"
#include "prelude.h"

static const uint8_t x25519_zero[32] = {0};

int rung_x25519(uint8_t out[32], const uint8_t scalar[32], const uint8_t point[32]) {
    rung_x25519_kernel(out, scalar, point);
    /* The one result that is rejected is zero already, so there is nothing to clear. */
    const uint32_t rejected = bytes_equal(out, x25519_zero, 32);
    return (int)(rejected & 1) * RUNG_ERR_POINT;
}

/* On the Edwards curve, where a table makes the base point's multiples fast. */
int rung_x25519_base(uint8_t out[32], const uint8_t scalar[32]) {
    uint8_t clamped[32] = {0};
    base_clamp(clamped, scalar);
    base_multiply(out, clamped, 1);
    RUNG_WIPE(clamped);
    RUNG_SCRUB();
    return RUNG_OK;
}
