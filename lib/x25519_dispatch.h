/* The way from lib/x25519_batch.c to the four-way kernel. Not part of the public interface. */
#ifndef RUNG_X25519_DISPATCH_H
#define RUNG_X25519_DISPATCH_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#if defined(__GNUC__) && !defined(_WIN32)
#pragma GCC visibility push(hidden)
#endif

/* 1 if the selected back end has a kernel for that many ladders at once, and otherwise 0. */
size_t rung_x25519_runs_at_once(size_t ladders);

/* Four X25519 functions, on buffers with any alignment and overlap. The first may be called only
 * after rung_x25519_runs_at_once(4) has given 1. */
void rung_x25519_four_kernel(uint8_t out[128], const uint8_t scalars[128],
                             const uint8_t points[128]);
void rung_x25519_four_avx2(uint8_t out[128], const uint8_t scalars[128], const uint8_t points[128]);

#if defined(__GNUC__) && !defined(_WIN32)
#pragma GCC visibility pop
#endif

#ifdef __cplusplus
}
#endif

#endif
