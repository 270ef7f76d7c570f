/* SHA-512 above its kernel. In the provable subset (docs/c-subset.md).
 *
 * A hash is 200 bytes: the state after the last whole block, the block that is being filled, and
 * the count of bytes in 64 little-endian bits. A `position` is any number that is congruent to the
 * count mod 128. It is passed apart, since only a size_t may decide a branch or an address. */
#ifndef RUNG_SHA512_H
#define RUNG_SHA512_H

#include "prelude.h"

#define HASH_BLOCK 64
#define HASH_COUNT 192

static const uint8_t hash_initial[64] = {
    0x6a, 0x09, 0xe6, 0x67, 0xf3, 0xbc, 0xc9, 0x08, 0xbb, 0x67, 0xae, 0x85, 0x84, 0xca, 0xa7, 0x3b,
    0x3c, 0x6e, 0xf3, 0x72, 0xfe, 0x94, 0xf8, 0x2b, 0xa5, 0x4f, 0xf5, 0x3a, 0x5f, 0x1d, 0x36, 0xf1,
    0x51, 0x0e, 0x52, 0x7f, 0xad, 0xe6, 0x82, 0xd1, 0x9b, 0x05, 0x68, 0x8c, 0x2b, 0x3e, 0x6c, 0x1f,
    0x1f, 0x83, 0xd9, 0xab, 0xfb, 0x41, 0xbd, 0x6b, 0x5b, 0xe0, 0xcd, 0x19, 0x13, 0x7e, 0x21, 0x79,
};

static inline void bytes_copy(uint8_t *out, const uint8_t *in, size_t len) {
    for (size_t i = 0; i < len; i++) {
        out[i] = in[i];
    }
}

static inline void bytes_clear(uint8_t *bytes, size_t len) {
    for (size_t i = 0; i < len; i++) {
        bytes[i] = 0;
    }
}

static inline void hash_start(uint8_t *hash) {
    bytes_copy(hash, hash_initial, 64);
    bytes_clear(hash + HASH_BLOCK, 136);
}

static inline void hash_count(uint8_t *count, size_t len) {
    const uint64_t before = (uint64_t)count[0] + ((uint64_t)count[1] << 8) +
                            ((uint64_t)count[2] << 16) + ((uint64_t)count[3] << 24) +
                            ((uint64_t)count[4] << 32) + ((uint64_t)count[5] << 40) +
                            ((uint64_t)count[6] << 48) + ((uint64_t)count[7] << 56);
    const uint64_t total = before + (uint64_t)len;
    for (size_t i = 0; i < 8; i++) {
        count[i] = (uint8_t)(total >> (8 * i));
    }
}

/* Eight times the count, in 9 big-endian bytes. */
static inline void hash_count_bits(uint8_t *out, const uint8_t *count) {
    const uint64_t total = (uint64_t)count[0] + ((uint64_t)count[1] << 8) +
                           ((uint64_t)count[2] << 16) + ((uint64_t)count[3] << 24) +
                           ((uint64_t)count[4] << 32) + ((uint64_t)count[5] << 40) +
                           ((uint64_t)count[6] << 48) + ((uint64_t)count[7] << 56);
    for (size_t i = 0; i < 8; i++) {
        out[i] = (uint8_t)(total >> (61 - 8 * i));
    }
    out[8] = (uint8_t)(total << 3);
}

/* Starts at the edge of a block. Whole blocks are hashed where they are. */
static inline void hash_blocks(uint8_t *hash, const uint8_t *data, size_t len) {
    const size_t blocks = len >> 7;
    for (size_t i = 0; i < blocks; i++) {
        rung_sha512_kernel(hash, hash, data + 128 * i);
    }
    bytes_copy(hash + HASH_BLOCK, data + 128 * blocks, len - 128 * blocks);
}

static inline void hash_absorb(uint8_t *hash, size_t position, const uint8_t *data, size_t len) {
    if (len != 0) { /* or data may be NULL, to which C adds nothing */
        const size_t used = position - 128 * (position >> 7);
        hash_count(hash + HASH_COUNT, len);
        if (used == 0) {
            hash_blocks(hash, data, len);
        }
        if (used != 0) {
            const size_t head = RUNG_MIN(len, 128 - used);
            const size_t filled = used + head;
            bytes_copy(hash + (HASH_BLOCK + used), data, head);
            if (filled == 128) {
                rung_sha512_kernel(hash, hash, hash + HASH_BLOCK);
                hash_blocks(hash, data + head, len - head);
            }
        }
    }
}

/* Leaves the digest in the first 64 bytes. */
static inline void hash_finish(uint8_t *hash, size_t position) {
    uint8_t padding[144] = {0x80};
    const size_t used = position - 128 * (position >> 7);
    const size_t len = 128 + 128 * (size_t)(111 < used) - used;
    hash_count_bits(padding + (len - 9), hash + HASH_COUNT);
    hash_absorb(hash, position, padding, len);
    RUNG_WIPE(padding);
}

/* Leaves the digest in the first 64 bytes. */
static inline void hash_message(uint8_t *hash, const uint8_t *msg, size_t len) {
    hash_start(hash);
    hash_absorb(hash, 0, msg, len);
    hash_finish(hash, len);
}

/* For a hash that an earlier call has left. Its count is public, as all lengths are. */
static inline void hash_update(uint8_t *hash, const uint8_t *data, size_t len) {
    const size_t position = (size_t)hash[HASH_COUNT];
    hash_absorb(hash, position, data, len);
}

/* The same. The hash stays as it is. */
static inline void hash_digest(uint8_t *out, const uint8_t *hash) {
    uint8_t finished[200] = {0};
    const size_t position = (size_t)hash[HASH_COUNT];
    bytes_copy(finished, hash, 200);
    hash_finish(finished, position);
    bytes_copy(out, finished, 64);
    RUNG_WIPE(finished);
}

#endif
