/* The choice of back end, and the calls to its ladders. */
#include "backend.h"

#include "cpu.h"
#include "dit.h"
#include "kernels.h"
#include "relaxed.h"
#include "rung.h"
#include "scrub.h"

#include <stdbool.h>

/* The drop-in can leave either curve out. */
#ifdef RUNG_NO_X25519
#define X25519_KERNEL(function) NULL
#else
#define X25519_KERNEL(function) function
#endif
#ifdef RUNG_NO_KUMMER
#define KUMMER_KERNEL(function) NULL
#else
#define KUMMER_KERNEL(function) function
#endif

typedef void x25519_function(uint8_t *out, const uint8_t *scalar, const uint8_t *point);
typedef void kummer_function(uint8_t *out, const uint8_t *scalar, const uint8_t *point,
                             size_t clamp);

struct backend {
    const char *name;
    x25519_function *x25519;
    kummer_function *kummer;
    enum backend_id id;
};

/* Best first. A machine that runs one of them runs all that follow it. */
static const struct backend backends[] = {
#ifdef RUNG_HAVE_AVX2
    {"avx2", X25519_KERNEL(rung_x25519_avx2), KUMMER_KERNEL(rung_kummer_avx2), BACKEND_AVX2},
    {"avx", X25519_KERNEL(rung_x25519_avx), KUMMER_KERNEL(rung_kummer_avx), BACKEND_AVX},
#endif
#ifdef RUNG_HAVE_NEON
    {"neon", X25519_KERNEL(rung_x25519_neon), KUMMER_KERNEL(rung_kummer_neon), BACKEND_NEON},
#endif
#ifdef RUNG_HAVE_PORTABLE64
    {"portable64", X25519_KERNEL(rung_x25519_portable64), KUMMER_KERNEL(rung_kummer_portable64),
     BACKEND_PORTABLE64},
#endif
    {"portable32", X25519_KERNEL(rung_x25519_portable32), KUMMER_KERNEL(rung_kummer_portable32),
     BACKEND_PORTABLE32},
};

enum { BACKEND_COUNT = sizeof backends / sizeof backends[0] };

/* Two variables, so that a thread that is still detecting cannot undo another's selection. */
static const struct backend *volatile detected;
static const struct backend *volatile selected;

static const struct backend *detect(void) {
#ifdef RUNG_HAVE_AVX2
    if (!rung_cpu_runs_avx2()) {
        return &backends[rung_cpu_runs_avx() ? 1 : 2];
    }
#endif
#ifdef RUNG_HAVE_NEON
    if (!rung_cpu_runs_neon()) {
        return &backends[1];
    }
#endif
    return &backends[0];
}

/* Threads that race through the first use all store the same answer. */
static const struct backend *best(void) {
    const struct backend *backend = LOAD(detected);
    if (backend == NULL) {
        backend = detect();
        STORE(detected, backend);
    }
    return backend;
}

static const struct backend *current(void) {
    const struct backend *backend = LOAD(selected);
    return backend != NULL ? backend : best();
}

enum backend_id rung_backend_id(void) {
    return current()->id;
}

const char *rung_backend(void) {
    return current()->name;
}

const char *rung_backend_name(size_t index) {
    const size_t first = (size_t)(best() - backends);
    return index < BACKEND_COUNT - first ? backends[first + index].name : NULL;
}

static bool same_name(const char *left, const char *right) {
    size_t i = 0;
    while (left[i] != '\0' && left[i] == right[i]) {
        i++;
    }
    return left[i] == right[i];
}

int rung_backend_select(const char *name) {
    if (name == NULL) {
        return RUNG_ERR_BACKEND;
    }
    for (const struct backend *backend = best(); backend < backends + BACKEND_COUNT; backend++) {
        if (same_name(backend->name, name)) {
            STORE(selected, backend);
            return RUNG_OK;
        }
    }
    return RUNG_ERR_BACKEND;
}

/* Each kernel is called through a volatile pointer. Inlined, it would leave its spills in this
 * frame, which the scrub does not reach. */

#ifndef RUNG_NO_X25519
void rung_x25519_kernel(uint8_t out[32], const uint8_t scalar[32], const uint8_t point[32]) {
    const struct backend *backend = current();
    x25519_function *volatile const run = backend->x25519;
    const bool dit = dit_begin();
    run(out, scalar, point);
    scrub_after(backend->id, rung_scrub);
    dit_end(dit);
}
#endif

#ifndef RUNG_NO_KUMMER
void rung_kummer_kernel(uint8_t out[48], const uint8_t scalar[32], const uint8_t point[48],
                        size_t clamp) {
    const struct backend *backend = current();
    kummer_function *volatile const run = backend->kummer;
    const bool dit = dit_begin();
    run(out, scalar, point, clamp);
    scrub_after(backend->id, rung_scrub);
    dit_end(dit);
}
#endif
