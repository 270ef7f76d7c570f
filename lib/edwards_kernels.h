/* The kernels of SHA-512 and Ed25519. proofs/Machine/EdwardsContracts.v is their contract. They
 * take buffers with any alignment and overlap, and cannot fail. Scalars and coordinates are
 * little-endian. In each group, the first function calls the selected back end. Not part of the
 * public interface. */
#ifndef RUNG_EDWARDS_KERNELS_H
#define RUNG_EDWARDS_KERNELS_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#if defined(__GNUC__) && !defined(_WIN32)
#pragma GCC visibility push(hidden)
#endif

/* SHA-512's compression function: the state after one more block. */
void rung_sha512_kernel(uint8_t out[64], const uint8_t state[64], const uint8_t block[128]);
void rung_sha512_avx2(uint8_t out[64], const uint8_t state[64], const uint8_t block[128]);
void rung_sha512_portable64(uint8_t out[64], const uint8_t state[64], const uint8_t block[128]);
void rung_sha512_portable32(uint8_t out[64], const uint8_t state[64], const uint8_t block[128]);

/* wide + a b, reduced mod L. */
void rung_ed25519_scalar_kernel(uint8_t out[32], const uint8_t wide[64], const uint8_t a[32],
                                const uint8_t b[32]);
void rung_ed25519_scalar_avx2(uint8_t out[32], const uint8_t wide[64], const uint8_t a[32],
                              const uint8_t b[32]);
void rung_ed25519_scalar_portable64(uint8_t out[32], const uint8_t wide[64], const uint8_t a[32],
                                    const uint8_t b[32]);
void rung_ed25519_scalar_portable32(uint8_t out[32], const uint8_t wide[64], const uint8_t a[32],
                                    const uint8_t b[32]);

/* x, y and the 64-bit word 1; or, if there is no such point, 0, 1 and the word 0. */
void rung_ed25519_decode_kernel(uint8_t out[72], const uint8_t encoding[32]);
void rung_ed25519_decode_avx2(uint8_t out[72], const uint8_t encoding[32]);
void rung_ed25519_decode_portable64(uint8_t out[72], const uint8_t encoding[32]);
void rung_ed25519_decode_portable32(uint8_t out[72], const uint8_t encoding[32]);

/* X, Y and Z of the scalar's multiple of the base point B. */
void rung_ed25519_base_kernel(uint8_t out[96], const uint8_t scalar[32]);
void rung_ed25519_base_avx2(uint8_t out[96], const uint8_t scalar[32]);
void rung_ed25519_base_portable64(uint8_t out[96], const uint8_t scalar[32]);
void rung_ed25519_base_portable32(uint8_t out[96], const uint8_t scalar[32]);

/* X, Y and Z of s B - (k a + c), for s and k below 2^253, and points a and c given by x and y. */
void rung_ed25519_combine_kernel(uint8_t out[96], const uint8_t s[32], const uint8_t k[32],
                                 const uint8_t a[64], const uint8_t c[64]);
void rung_ed25519_combine_avx2(uint8_t out[96], const uint8_t s[32], const uint8_t k[32],
                               const uint8_t a[64], const uint8_t c[64]);
void rung_ed25519_combine_portable64(uint8_t out[96], const uint8_t s[32], const uint8_t k[32],
                                     const uint8_t a[64], const uint8_t c[64]);
void rung_ed25519_combine_portable32(uint8_t out[96], const uint8_t s[32], const uint8_t k[32],
                                     const uint8_t a[64], const uint8_t c[64]);

/* The encoding of the point with these X, Y and Z. `montgomery` is public and is 0 or 1; if it is
 * 1, the result is the point's u on the Montgomery curve. */
void rung_ed25519_encode_kernel(uint8_t out[32], const uint8_t point[96], size_t montgomery);
void rung_ed25519_encode_avx2(uint8_t out[32], const uint8_t point[96], size_t montgomery);
void rung_ed25519_encode_portable64(uint8_t out[32], const uint8_t point[96], size_t montgomery);
void rung_ed25519_encode_portable32(uint8_t out[32], const uint8_t point[96], size_t montgomery);

#if defined(__GNUC__) && !defined(_WIN32)
#pragma GCC visibility pop
#endif

#ifdef __cplusplus
}
#endif

#endif
