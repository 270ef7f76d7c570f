#include "scrub.h"

#include "registers.h"
#include "system.h"

#include <stdint.h>

/* More than any C kernel takes in the builds that `make ctcheck` scans. */
#ifndef RUNG_SCRUB_BYTES
#define RUNG_SCRUB_BYTES 8192
#endif

#define DEFINE_SCRUB(name, bytes)                                                                  \
    ZEROES_REGISTERS void name(void) {                                                             \
        void *(*volatile const set_bytes)(void *, int, size_t) = memset;                           \
        uint8_t frames[bytes];                                                                     \
        set_bytes(frames, 0, sizeof frames);                                                       \
    }

DEFINE_SCRUB(rung_scrub, RUNG_SCRUB_BYTES)
DEFINE_SCRUB(rung_scrub_less, RUNG_SCRUB_BYTES - RUNG_SCRUB_BYTES / 4)
DEFINE_SCRUB(rung_scrub_least, RUNG_SCRUB_BYTES / 4)
DEFINE_SCRUB(rung_scrub_above, RUNG_SCRUB_BYTES / 4 + RUNG_SCRUB_BYTES / 8)
DEFINE_SCRUB(rung_scrub_more, RUNG_SCRUB_BYTES + RUNG_SCRUB_BYTES / 2)
