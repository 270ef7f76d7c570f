/* The only macros that C in the provable subset may use (docs/c-subset.md).
 *
 * This file is outside the subset: the proofs take the meaning of each macro from its comment.
 * It needs only freestanding headers, and GNU extensions only where the compiler has them. */
#ifndef RUNG_PRELUDE_H
#define RUNG_PRELUDE_H

/* Symbol prefix. It renames functions, and changes nothing else. */
#include "prefix.h"

/* Linkage. Each external function is declared in one of these: exported if in rung.h, and hidden
 * otherwise. */
#include "edwards_kernels.h"
#include "field_dispatch.h"
#include "field_kernels.h"
#include "kernels.h"
#include "rung.h"
#include "scrub.h"
#include "x25519_dispatch.h"

#include <stddef.h>
#include <stdint.h>

/* The smaller of two size_t values. */
#define RUNG_MIN(a, b) ((a) < (b) ? (a) : (b))

/* Value barrier. RUNG_BARRIER(x); leaves the uint32_t or uint64_t x as it is, but the
 * compiler forgets what it knew of the value. A compiler that knows a mask to be all zeros or all
 * ones may turn a masked select into a branch. -DRUNG_NO_ASM forces the plain C form. */
#if defined(__GNUC__) && !defined(__COMPCERT__) && !defined(RUNG_NO_ASM)
#define RUNG_BARRIER(x) __asm__ volatile("" : "+r"(x))
#else
#define RUNG_BARRIER(x)                                                                            \
    do {                                                                                           \
        volatile uint32_t rung_opaque_zero = 0;                                                    \
        (x) += rung_opaque_zero;                                                                   \
        (x) -= rung_opaque_zero;                                                                   \
    } while (0)
#endif

/* Wipe. RUNG_WIPE(x); sets every byte of the local variable, array or struct x to zero. The stores
 * are kept although nothing reads them: the compiler must assume that the assembly does, or else
 * they are volatile. */
#if defined(__GNUC__) && !defined(__COMPCERT__) && !defined(RUNG_NO_ASM)
#define RUNG_WIPE(x)                                                                               \
    do {                                                                                           \
        __builtin_memset(&(x), 0, sizeof(x));                                                      \
        __asm__ volatile("" : : "r"(&(x)) : "memory");                                             \
    } while (0)
#else
#define RUNG_WIPE(x)                                                                               \
    do {                                                                                           \
        volatile unsigned char *rung_bytes = (volatile unsigned char *)&(x);                       \
        for (size_t rung_index = 0; rung_index < sizeof(x); rung_index++) {                        \
            rung_bytes[rung_index] = 0;                                                            \
        }                                                                                          \
    } while (0)
#endif

/* Scrub. RUNG_SCRUB(); zeroes the stack below its caller, and the scratch registers, where the
 * compiler may have left copies of secrets. It changes nothing that C can see. A call through a
 * volatile pointer can be neither removed nor inlined. */
#define RUNG_SCRUB()                                                                               \
    do {                                                                                           \
        void (*volatile const rung_call_scrub)(void) = rung_scrub_above;                           \
        rung_call_scrub();                                                                         \
    } while (0)

#endif
