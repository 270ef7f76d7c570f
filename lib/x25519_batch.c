/* Many X25519 calls at once. In the provable subset (docs/c-subset.md). */
#include "prelude.h"

/* A kernel reads its inputs before it writes, so out may be one of them. Four ladders at once cost
 * about as much as three single ones, so it would gain nothing to pad the last group. */
static void batch_multiply(uint8_t *out, const uint8_t *scalars, const uint8_t *points, size_t n) {
    const size_t by_fours = rung_x25519_runs_at_once(4);
    const size_t groups = by_fours * (n >> 2);
    for (size_t i = 0; i < groups; i++) {
        const size_t offset = 128 * i;
        rung_x25519_four_kernel(out + offset, scalars + offset, points + offset);
    }
    for (size_t i = 0; i < n - 4 * groups; i++) {
        const size_t offset = 32 * (4 * groups + i);
        rung_x25519_kernel(out + offset, scalars + offset, points + offset);
    }
}

/* Sets the flag to 1 if all 32 bytes are zero, and otherwise to 0. */
static void batch_test_zero(uint8_t *flag, const uint8_t *shared) {
    flag[0] = 1;
    for (size_t i = 0; i < 32; i++) {
        uint32_t is_zero = ((uint32_t)shared[i] - 1) >> 31;
        RUNG_BARRIER(is_zero);
        flag[0] = (uint8_t)((uint32_t)flag[0] & is_zero);
    }
}

/* Raises any_rejected if a result is zero. The byte 255 is RUNG_ERR_POINT as an int8_t. */
static void batch_judge(uint8_t *any_rejected, uint8_t *status, size_t has_status,
                        const uint8_t *out, size_t n) {
    uint8_t flag[1] = {0};
    for (size_t i = 0; i < n; i++) {
        batch_test_zero(flag, out + 32 * i);
        uint32_t rejected = (uint32_t)flag[0];
        RUNG_BARRIER(rejected);
        any_rejected[0] = (uint8_t)((uint32_t)any_rejected[0] | rejected);
        if (has_status != 0) {
            status[i] = (uint8_t)(255 * rejected);
        }
    }
    RUNG_WIPE(flag);
}

int rung_x25519_batch(uint8_t *out, int8_t *status, const uint8_t *scalars, const uint8_t *points,
                      size_t n) {
    uint8_t any_rejected[1] = {0};
    batch_multiply(out, scalars, points, n);
    /* The one result that is rejected is zero already, so there is nothing to clear. */
    batch_judge(any_rejected, (uint8_t *)status, (size_t)(status != NULL), out, n);
    const uint32_t failed = (uint32_t)any_rejected[0];
    RUNG_WIPE(any_rejected);
    RUNG_SCRUB();
    return (int)(failed & 1) * RUNG_ERR_POINT;
}
