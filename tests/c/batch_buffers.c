/* Usage: batch_buffers BACKEND
 * Wherever its buffers are, and for every count, rung_x25519_batch gives what rung_x25519 does, and
 * touches nothing beyond them. */
#define _DEFAULT_SOURCE

#include "guard.h"

enum { SIZE = 32, MOST = 17, MOST_GUARDED = 9, ROOM = (MOST + 2) * SIZE };
enum placement { APART, ON_SCALARS, ON_POINTS, PLACEMENTS };

static uint8_t scalars[MOST * SIZE];
static uint8_t points[MOST * SIZE];
static uint8_t results[MOST * SIZE];
static int8_t statuses[MOST];

/* Items 2 and 8 are rejected. */
static void make_example(void) {
    fill(scalars, sizeof scalars, 1);
    fill(points, sizeof points, 2);
    for (size_t i = 0; i < MOST; i++) {
        const size_t at = SIZE * i;
        if (i == 2 || i == 8) {
            memset(points + at, 0, SIZE);
        }
        statuses[i] = (int8_t)rung_x25519(results + at, scalars + at, points + at);
    }
}

static int overall_status(size_t n) {
    return n > 2 ? RUNG_ERR_POINT : RUNG_OK;
}

/* Makes the call within one array, and compares all of that afterwards. */
static void check_in_arena(size_t n, enum placement placement, size_t skew, bool has_status) {
    const size_t at_scalars = skew % SIZE;
    const size_t at_points = ROOM + 5 * skew % SIZE;
    const size_t places[PLACEMENTS] = {(size_t)2 * ROOM + 11 * skew % SIZE, at_scalars, at_points};
    const size_t at_out = places[placement];
    const size_t at_status = (size_t)3 * ROOM + skew % SIZE;
    uint8_t arena[4 * ROOM];
    fill(arena, sizeof arena, 3);
    memcpy(arena + at_scalars, scalars, SIZE * n);
    memcpy(arena + at_points, points, SIZE * n);

    uint8_t expected[sizeof arena];
    memcpy(expected, arena, sizeof arena);
    memcpy(expected + at_out, results, SIZE * n);
    memcpy(expected + at_status, statuses, has_status ? n : 0);
    int8_t *status = has_status ? (int8_t *)arena + at_status : NULL;
    REQUIRE(rung_x25519_batch(arena + at_out, status, arena + at_scalars, arena + at_points, n) ==
            overall_status(n));
    REQUIRE(memcmp(arena, expected, sizeof arena) == 0);
}

/* Read-only bytes that start or end at a page that faults. */
static const uint8_t *guarded_input(size_t page, size_t at, const uint8_t *bytes, size_t len) {
    uint8_t *start = guarded_page(page);
    memcpy(start + at, bytes, len);
    REQUIRE(mprotect(start, page, PROT_READ) == 0);
    return start + at;
}

static void check_guard(size_t n, bool at_end) {
    const size_t page = (size_t)sysconf(_SC_PAGESIZE);
    const size_t at = at_end ? page - SIZE * n : 0;
    uint8_t *out = guarded_page(page) + at;
    int8_t *status = (int8_t *)guarded_page(page) + (at_end ? page - n : 0);
    REQUIRE(rung_x25519_batch(out, status, guarded_input(page, at, scalars, SIZE * n),
                              guarded_input(page, at, points, SIZE * n), n) == overall_status(n));
    REQUIRE(memcmp(out, results, SIZE * n) == 0 && memcmp(status, statuses, n) == 0);
}

static void check_one_buffer_for_all(size_t n) {
    uint8_t buffer[MOST * SIZE];
    uint8_t expected[MOST * SIZE];
    memcpy(buffer, scalars, sizeof buffer);
    for (size_t at = 0; at < SIZE * n; at += SIZE) {
        REQUIRE(rung_x25519(expected + at, buffer + at, buffer + at) == RUNG_OK);
    }
    REQUIRE(rung_x25519_batch(buffer, NULL, buffer, buffer, n) == RUNG_OK);
    REQUIRE(memcmp(buffer, expected, SIZE * n) == 0);
}

int main(int argc, char **argv) {
    REQUIRE(argc == 2);
    select_backend(argv[1]);
    make_example();
    REQUIRE(rung_x25519_batch(NULL, NULL, NULL, NULL, 0) == RUNG_OK);
    /* Each buffer takes every offset modulo 32 in turn. */
    size_t skew = 0;
    for (size_t n = 0; n <= MOST; n++) {
        for (int placement = APART; placement < PLACEMENTS; placement++, skew++) {
            check_in_arena(n, (enum placement)placement, skew, skew % 2 == 0);
        }
    }
    for (size_t n = 0; n <= MOST_GUARDED; n++) {
        check_guard(n, false);
        check_guard(n, true);
    }
    check_one_buffer_for_all(MOST_GUARDED);
    return 0;
}
