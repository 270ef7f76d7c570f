/* A C kernel wipes its arrays, but cannot name the spill slots and registers in which the compiler
 * put copies. The kernels in assembly clear their own. */
#ifndef RUNG_SCRUB_H
#define RUNG_SCRUB_H

#include "backend.h"

/* Each zeroes the stack below its caller, and the scratch registers. */
void rung_scrub(void);

/* Three quarters as much. That is enough for a named field, and leaves inversion room for its
 * products. */
void rung_scrub_less(void);

/* A quarter as much, for SHA-512, which pays for it with every block. */
void rung_scrub_least(void);

/* Three eighths as much, for the frames of the C above the kernels, on every back end. */
void rung_scrub_above(void);

/* Half as much again, for the tables of a double-scalar multiplication. */
void rung_scrub_more(void);

/* Called next after a kernel, the scrub has its frame where the kernel's frames were. */
static inline void scrub_after(enum backend_id backend, void (*scrub)(void)) {
    /* A call through a volatile pointer can be neither removed nor inlined. */
    void (*volatile const call_scrub)(void) = scrub;
    if (backend <= BACKEND_PORTABLE64) {
        call_scrub();
    }
}

#endif
