/* The kernels: whole ladders from bytes to bytes. They take buffers with any alignment and
 * overlap, and cannot fail. Not part of the public interface. */
#ifndef RUNG_KERNELS_H
#define RUNG_KERNELS_H

#include <stddef.h>
#include <stdint.h>

/* Which back ends this target has, besides portable32; avx comes with avx2. The Makefile reads
 * these too. */
#if defined(__x86_64__) && defined(__LP64__) && (defined(__ELF__) || defined(__APPLE__)) &&        \
    defined(__GNUC__) && !defined(RUNG_NO_ASM)
#define RUNG_HAVE_AVX2 1
#endif
#if defined(__AARCH64EL__) && defined(__LP64__) && defined(__ARM_NEON) &&                          \
    (defined(__ELF__) || defined(__APPLE__)) && defined(__GNUC__) && !defined(RUNG_NO_ASM)
#define RUNG_HAVE_NEON 1
#define RUNG_HAVE_NEON_AARCH64 1
#endif
/* NEON is optional on ARMv7, so Linux must be there to ask, or the compiler must assume it. */
#if defined(__ARMEL__) && defined(__ARM_ARCH_PROFILE) && defined(__ARM_ARCH_ISA_ARM) &&            \
    ((defined(__linux__) && !defined(RUNG_NO_OS)) || defined(__ARM_NEON)) && defined(__ELF__) &&   \
    defined(__GNUC__) && !defined(RUNG_NO_ASM)
#if __ARM_ARCH >= 7 && __ARM_ARCH_PROFILE == 'A'
#define RUNG_HAVE_NEON 1
#define RUNG_HAVE_NEON_ARMV7 1
#endif
#endif
#if defined(__SIZEOF_INT128__) && !defined(RUNG_NO_INT128)
#define RUNG_HAVE_PORTABLE64 1
#endif

#ifdef __cplusplus
extern "C" {
#endif

#if defined(__GNUC__) && !defined(_WIN32)
#pragma GCC visibility push(hidden)
#endif

/* The X25519 function of RFC 7748, which clamps the scalar. The first calls the selected back
 * end. */
void rung_x25519_kernel(uint8_t out[32], const uint8_t scalar[32], const uint8_t point[32]);
void rung_x25519_avx2(uint8_t out[32], const uint8_t scalar[32], const uint8_t point[32]);
void rung_x25519_avx(uint8_t out[32], const uint8_t scalar[32], const uint8_t point[32]);
void rung_x25519_neon(uint8_t out[32], const uint8_t scalar[32], const uint8_t point[32]);
void rung_x25519_portable64(uint8_t out[32], const uint8_t scalar[32], const uint8_t point[32]);
void rung_x25519_portable32(uint8_t out[32], const uint8_t scalar[32], const uint8_t point[32]);

/* The raw Kummer function. `clamp` is public and is 0 or 1; if it is 1, the scalar is used with
 * bits 0 to 3 cleared and bit 250 set. It is a size_t so that it fills one register on every
 * target. The first calls the selected back end. */
void rung_kummer_kernel(uint8_t out[48], const uint8_t scalar[32], const uint8_t point[48],
                        size_t clamp);
void rung_kummer_avx2(uint8_t out[48], const uint8_t scalar[32], const uint8_t point[48],
                      size_t clamp);
void rung_kummer_avx(uint8_t out[48], const uint8_t scalar[32], const uint8_t point[48],
                     size_t clamp);
void rung_kummer_neon(uint8_t out[48], const uint8_t scalar[32], const uint8_t point[48],
                      size_t clamp);
void rung_kummer_portable64(uint8_t out[48], const uint8_t scalar[32], const uint8_t point[48],
                            size_t clamp);
void rung_kummer_portable32(uint8_t out[48], const uint8_t scalar[32], const uint8_t point[48],
                            size_t clamp);

#if defined(__GNUC__) && !defined(_WIN32)
#pragma GCC visibility pop
#endif

#ifdef __cplusplus
}
#endif

#endif
