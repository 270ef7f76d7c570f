/* The functions of SHA-512 and Ed25519 that take a secret, in the shape of a curve function. Each
 * makes the calls that lead up to its own, which is the last, and gives 32 secret bytes. All state
 * is static, so that only the library can put it on the stack. */
#ifndef RUNG_CTCHECK_SIGNATURES_H
#define RUNG_CTCHECK_SIGNATURES_H

#include "../tests/c/harness.h"

/* The message is secret too, and is more than a block. */
static uint8_t message[5 * SCALAR_BYTES];
static const uint8_t context[] = "context";
static uint8_t made[64];
static rung_sha512_state hasher;
static rung_ed25519_key key;
static rung_ed25519_signer signer;

static inline void make_message(const uint8_t *secret) {
    for (size_t i = 0; i < sizeof message; i++) {
        message[i] = secret[i % SCALAR_BYTES];
    }
}

static inline int give(uint8_t *out, int status, const uint8_t *result) {
    for (size_t i = 0; i < SCALAR_BYTES; i++) {
        out[i] = result[i];
    }
    return status;
}

static inline int hash_whole(uint8_t *out, const uint8_t *secret) {
    make_message(secret);
    return give(out, rung_sha512(made, message, sizeof message), made);
}

static inline int hash_update(uint8_t *out, const uint8_t *secret) {
    make_message(secret);
    rung_sha512_init(&hasher);
    rung_sha512_update(&hasher, message, 1);
    return give(out, rung_sha512_update(&hasher, message, sizeof message), hasher.hash);
}

static inline int hash_final(uint8_t *out, const uint8_t *secret) {
    hash_update(out, secret);
    return give(out, rung_sha512_final(&hasher, made), made);
}

static inline int expand(uint8_t *out, const uint8_t *secret) {
    make_message(secret);
    return rung_ed25519_expand(&key, out, secret);
}

static inline int sign_pure(uint8_t *out, const uint8_t *secret) {
    expand(out, secret);
    return give(out, rung_ed25519_sign(made, message, sizeof message, &key), made + 16);
}

static inline int sign_in_context(uint8_t *out, const uint8_t *secret) {
    expand(out, secret);
    return give(out, rung_ed25519ctx_sign(made, message, 9, context, sizeof context, &key), made);
}

static inline int sign_digest(uint8_t *out, const uint8_t *secret) {
    expand(out, secret);
    return give(out, rung_ed25519ph_sign(made, message, context, sizeof context, &key), made);
}

static inline int signer_init(uint8_t *out, const uint8_t *secret) {
    expand(out, secret);
    return give(out, rung_ed25519_signer_init(&signer, &key), signer.prefix);
}

static inline int signer_rewind(uint8_t *out, const uint8_t *secret) {
    signer_init(out, secret);
    rung_ed25519_signer_update(&signer, message, sizeof message);
    return give(out, rung_ed25519_signer_rewind(&signer), signer.nonce);
}

static inline int signer_update(uint8_t *out, const uint8_t *secret) {
    signer_rewind(out, secret);
    const int status = rung_ed25519_signer_update(&signer, message, sizeof message);
    return give(out, status, signer.challenge_hash);
}

static inline int signer_final(uint8_t *out, const uint8_t *secret) {
    signer_update(out, secret);
    return give(out, rung_ed25519_signer_final(&signer, made), made + 16);
}

static const struct function signature_functions[] = {
    {"sha512", 32, NULL, hash_whole},
    {"sha512_update", 32, NULL, hash_update},
    {"sha512_final", 32, NULL, hash_final},
    {"ed25519_expand", 32, NULL, expand},
    {"ed25519_sign", 32, NULL, sign_pure},
    {"ed25519ctx_sign", 32, NULL, sign_in_context},
    {"ed25519ph_sign", 32, NULL, sign_digest},
    {"ed25519_signer_init", 32, NULL, signer_init},
    {"ed25519_signer_rewind", 32, NULL, signer_rewind},
    {"ed25519_signer_update", 32, NULL, signer_update},
    {"ed25519_signer_final", 32, NULL, signer_final},
};

#endif
