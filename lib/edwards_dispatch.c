/* The calls to the selected back end's kernels of SHA-512 and Ed25519. */
#include "backend.h"
#include "dit.h"
#include "edwards_kernels.h"
#include "kernels.h"
#include "scrub.h"

#ifdef RUNG_HAVE_PORTABLE64
#define IF_PORTABLE64(function) function
#define BEST_PORTABLE BACKEND_PORTABLE64
#else
#define IF_PORTABLE64(function) NULL
#define BEST_PORTABLE BACKEND_PORTABLE32
#endif
#ifdef RUNG_HAVE_AVX2
#define IF_AVX2(function) function
#else
#define IF_AVX2(function) NULL
#endif

/* The table is in the order of enum backend_id. neon and avx have none of these kernels, and use
 * the next best. The pointer is volatile for the reason that backend.c gives. */
#define RUN_KERNEL(kernel, scrub, ...)                                                             \
    do {                                                                                           \
        static kernel##_function *const table[] = {rung_##kernel##_portable32,                     \
                                                   IF_PORTABLE64(rung_##kernel##_portable64),      \
                                                   IF_AVX2(rung_##kernel##_avx2)};                 \
        const enum backend_id chosen = rung_backend_id();                                          \
        const enum backend_id backend = chosen <= BACKEND_AVX2 ? chosen : BEST_PORTABLE;           \
        kernel##_function *volatile const run = table[backend];                                    \
        const bool dit = dit_begin();                                                              \
        run(__VA_ARGS__);                                                                          \
        scrub_after(backend, scrub);                                                               \
        dit_end(dit);                                                                              \
    } while (0)

typedef void sha512_function(uint8_t *out, const uint8_t *state, const uint8_t *block);
typedef void ed25519_scalar_function(uint8_t *out, const uint8_t *wide, const uint8_t *a,
                                     const uint8_t *b);
typedef void ed25519_decode_function(uint8_t *out, const uint8_t *encoding);
typedef void ed25519_base_function(uint8_t *out, const uint8_t *scalar);
typedef void ed25519_combine_function(uint8_t *out, const uint8_t *s, const uint8_t *k,
                                      const uint8_t *a, const uint8_t *c);
typedef void ed25519_encode_function(uint8_t *out, const uint8_t *point, size_t montgomery);

/* The drop-in can leave Ed25519 out. X25519 makes its public keys with these two. */
#if !defined(RUNG_NO_ED25519) || !defined(RUNG_NO_X25519)
void rung_ed25519_base_kernel(uint8_t out[96], const uint8_t scalar[32]) {
    RUN_KERNEL(ed25519_base, rung_scrub, out, scalar);
}

void rung_ed25519_encode_kernel(uint8_t out[32], const uint8_t point[96], size_t montgomery) {
    RUN_KERNEL(ed25519_encode, rung_scrub, out, point, montgomery);
}
#endif

#ifndef RUNG_NO_ED25519
void rung_sha512_kernel(uint8_t out[64], const uint8_t state[64], const uint8_t block[128]) {
    RUN_KERNEL(sha512, rung_scrub_least, out, state, block);
}

void rung_ed25519_scalar_kernel(uint8_t out[32], const uint8_t wide[64], const uint8_t a[32],
                                const uint8_t b[32]) {
    RUN_KERNEL(ed25519_scalar, rung_scrub, out, wide, a, b);
}

void rung_ed25519_decode_kernel(uint8_t out[72], const uint8_t encoding[32]) {
    RUN_KERNEL(ed25519_decode, rung_scrub, out, encoding);
}

void rung_ed25519_combine_kernel(uint8_t out[96], const uint8_t s[32], const uint8_t k[32],
                                 const uint8_t a[64], const uint8_t c[64]) {
    RUN_KERNEL(ed25519_combine, rung_scrub_more, out, s, k, a, c);
}
#endif
