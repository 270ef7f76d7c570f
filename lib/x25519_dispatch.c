#include "x25519_dispatch.h"

/* No back end has such a kernel yet. */
size_t rung_x25519_runs_at_once(size_t ladders) {
    (void)ladders;
    return 0;
}

void rung_x25519_four_kernel(uint8_t out[128], const uint8_t scalars[128],
                             const uint8_t points[128]) {
    (void)out, (void)scalars, (void)points;
}
