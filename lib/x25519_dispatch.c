#include "x25519_dispatch.h"

#include "backend.h"
#include "kernels.h"

size_t rung_x25519_runs_at_once(size_t ladders) {
    return ladders == 4 && rung_backend_id() == BACKEND_AVX2;
}

/* It does not ask for the back end again, since another thread may have changed that. */
void rung_x25519_four_kernel(uint8_t out[128], const uint8_t scalars[128],
                             const uint8_t points[128]) {
#ifdef RUNG_HAVE_AVX2
    rung_x25519_four_avx2(out, scalars, points);
#else
    (void)out, (void)scalars, (void)points; /* never called without that back end */
#endif
}
