/* The jobs: their arguments, their inputs, and Rung's function for each. Those of Ed25519 have the
 * signatures of libsodium's crypto_sign_seed_keypair, _detached and _verify_detached. */
#include "bench.h"

#include <string.h>

/* Ladder steps, times the vector multiplications in a step of the avx2 kernel. A test counts them
 * in the assembly. */
enum { X25519_PRODUCTS = 255 * 207, X25519_FOUR_PRODUCTS = 255 * 699, KUMMER_PRODUCTS = 251 * 125 };

typedef int multiply_function(uint8_t *out, const uint8_t *scalar, const uint8_t *point);
typedef void batch_function(uint8_t *out, const uint8_t *scalars, const uint8_t *points,
                            long long n);
typedef int base_function(uint8_t *out, const uint8_t *scalar);
typedef int keygen_function(uint8_t *public_key, struct signing_key *key, const uint8_t *seed);
typedef int sign_function(uint8_t *signature, void *unused, const uint8_t *message,
                          unsigned long long len, const struct signing_key *key);
typedef int verify_function(const uint8_t *signature, const uint8_t *message,
                            unsigned long long len, const uint8_t *public_key);

static const uint8_t *public_key_of(const struct input *input) {
    return input->key.bytes + SCALAR_BYTES;
}

/* Peers return an int or nothing, so except in verifying only their output is looked at. */

static void call_multiply(any_function function, uint8_t *out, const struct input *input) {
    (void)((multiply_function *)function)(out, input->scalar, input->point);
}

static void call_base(any_function function, uint8_t *out, const struct input *input) {
    (void)((base_function *)function)(out, input->scalar);
}

static void call_batch(any_function function, uint8_t *out, const struct input *input) {
    ((batch_function *)function)(out, input->scalars, input->points, BATCH_ITEMS);
}

static void call_keygen(any_function function, uint8_t *out, const struct input *input) {
    struct signing_key key;
    (void)((keygen_function *)function)(out, &key, input->scalar);
}

static void call_sign(any_function function, uint8_t *out, const struct input *input) {
    (void)((sign_function *)function)(out, NULL, input->message, MESSAGE_BYTES, &input->key);
}

static void call_verify(any_function function, uint8_t *out, const struct input *input) {
    out[0] = ((verify_function *)function)(input->signature, input->message, MESSAGE_BYTES,
                                           public_key_of(input)) != 0;
}

/* A peer may put randomness in its nonce, so its signatures need not be Rung's. */
static bool is_valid_signature(const uint8_t *out, const struct input *input) {
    return rung_ed25519_verify(out, input->message, MESSAGE_BYTES, public_key_of(input)) == RUNG_OK;
}

static bool is_right_verdict(const uint8_t *out, const struct input *input) {
    return out[0] == input->is_forged;
}

/* With the arguments of lib25519's nPbatch. */
static void batch(uint8_t *out, const uint8_t *scalars, const uint8_t *points, long long n) {
    int8_t status[BATCH_ITEMS];
    (void)rung_x25519_batch(out, status, scalars, points, (size_t)n);
}

static int keygen(uint8_t *public_key, struct signing_key *key, const uint8_t *seed) {
    return rung_ed25519_expand(&key->expanded, public_key, seed);
}

static int sign(uint8_t *signature, void *unused, const uint8_t *message, unsigned long long len,
                const struct signing_key *key) {
    (void)unused;
    return rung_ed25519_sign(signature, message, (size_t)len, &key->expanded);
}

/* The peers keep a seed and a public key, and hash the seed for each signature. Rung keeps the
 * hash, so this makes it again, to do as much work as they do. */
static int hash_seed_and_sign(uint8_t *signature, void *unused, const uint8_t *message,
                              unsigned long long len, const struct signing_key *key) {
    (void)rung_sha512(signature, key->bytes, SCALAR_BYTES);
    return sign(signature, unused, message, len, key);
}

static int verify(const uint8_t *signature, const uint8_t *message, unsigned long long len,
                  const uint8_t *public_key) {
    return rung_ed25519_verify(signature, message, (size_t)len, public_key);
}

const struct job jobs[] = {
    {"x25519", .rung = (any_function)rung_x25519, .call = call_multiply,
     .make_point = rung_x25519_base, .vector_products = X25519_PRODUCTS},
    {"x25519-base", .rung = (any_function)rung_x25519_base, .call = call_base},
    {"x25519-batch", .rung = (any_function)batch, .call = call_batch, .is_batch = true,
     .vector_products = X25519_FOUR_PRODUCTS / 4},
    {"kummer", .rung = (any_function)rung_kummer_scalarmult, .call = call_multiply,
     .make_point = rung_kummer_public_key, .vector_products = KUMMER_PRODUCTS},
    {"kummer-dh", .rung = (any_function)rung_kummer_dh, .call = call_multiply,
     .make_point = rung_kummer_public_key},
    {"ed25519-keygen", .rung = (any_function)keygen, .call = call_keygen},
    {"ed25519-sign", .rung = (any_function)sign, .call = call_sign, .is_right = is_valid_signature},
    {"ed25519-sign-seed", .peers_of = "ed25519-sign", .rung = (any_function)hash_seed_and_sign,
     .call = call_sign, .is_right = is_valid_signature},
    {"ed25519-verify", .rung = (any_function)verify, .call = call_verify,
     .is_right = is_right_verdict},
};
const size_t job_count = sizeof jobs / sizeof jobs[0];

static void fill(uint8_t *out, size_t len, uint64_t *state) {
    for (size_t i = 0; i < len; i++) {
        *state = *state * 6364136223846793005U + 1442695040888963407U; /* Knuth's MMIX generator */
        out[i] = (uint8_t)(*state >> 56);
    }
}

/* Arbitrary secrets and valid public keys, the same for each seed on every run. The signature of an
 * odd seed is for another message. */
struct input make_input(const struct job *job, unsigned seed) {
    struct input input = {.is_forged = seed % 2 == 1};
    uint64_t state = seed;
    fill(input.scalar, sizeof input.scalar, &state);
    fill(input.message, sizeof input.message, &state);
    fill(input.key.bytes, SCALAR_BYTES, &state);
    if (job->make_point != NULL) {
        (void)job->make_point(input.point, input.key.bytes);
    }
    if (job->is_batch) {
        fill(input.scalars, sizeof input.scalars, &state);
        fill(input.points, sizeof input.points, &state);
        for (size_t at = 0; at < BATCH_BYTES; at += SCALAR_BYTES) {
            (void)rung_x25519_base(input.points + at, input.points + at);
        }
    }
    (void)rung_ed25519_expand(&input.key.expanded, input.key.bytes + SCALAR_BYTES, input.key.bytes);
    (void)rung_ed25519_sign(input.signature, input.message, MESSAGE_BYTES, &input.key.expanded);
    input.message[0] ^= input.is_forged;
    return input;
}
