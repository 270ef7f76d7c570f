/* The ABI of librung.so.0. This file compiles only if rung.h still agrees with it. A new function
 * adds a line here. Any other change breaks programs that are already linked, and needs a new
 * SONAME. */
#include "rung.h"

/* NOLINTBEGIN(readability-redundant-declaration) */
const char *rung_version(void);
const char *rung_strerror(int status);
int rung_random(uint8_t *out, size_t len);
void rung_wipe(void *buffer, size_t len);
const char *rung_backend(void);
const char *rung_backend_name(size_t index);
int rung_backend_select(const char *name);
int rung_x25519(uint8_t out[32], const uint8_t scalar[32], const uint8_t point[32]);
int rung_x25519_base(uint8_t out[32], const uint8_t scalar[32]);
int rung_x25519_batch(uint8_t *out, int8_t *status, const uint8_t *scalars, const uint8_t *points,
                      size_t n);
int rung_kummer_scalarmult(uint8_t out[48], const uint8_t scalar[32], const uint8_t point[48]);
int rung_kummer_scalarmult_base(uint8_t out[48], const uint8_t scalar[32]);
int rung_kummer_public_key(uint8_t out[48], const uint8_t secret[32]);
int rung_kummer_dh(uint8_t out[48], const uint8_t secret[32], const uint8_t peer[48]);
int rung_field_named(rung_field *field, const char *name);
int rung_field_init(rung_field *field, const uint8_t *modulus, size_t len);
size_t rung_field_bytes(const rung_field *field);
int rung_field_mul(const rung_field *field, uint8_t *out, const uint8_t *a, const uint8_t *b,
                   size_t n);
int rung_field_add(const rung_field *field, uint8_t *out, const uint8_t *a, const uint8_t *b,
                   size_t n);
int rung_field_sub(const rung_field *field, uint8_t *out, const uint8_t *a, const uint8_t *b,
                   size_t n);
int rung_field_reduce(const rung_field *field, uint8_t *out, const uint8_t *wide, size_t n);
int rung_field_pow(const rung_field *field, uint8_t *out, const uint8_t *a, const uint8_t *exponent,
                   size_t exponent_len, size_t n);
int rung_field_invert(const rung_field *field, uint8_t *out, const uint8_t *a, size_t n);
size_t rung_vec_size(const rung_field *field, size_t n);
int rung_vec_load(const rung_field *field, void *vec, const uint8_t *in, size_t n);
int rung_vec_store(const rung_field *field, uint8_t *out, const void *vec, size_t n);
int rung_vec_mul(const rung_field *field, void *out, const void *a, const void *b, size_t n);
int rung_vec_add(const rung_field *field, void *out, const void *a, const void *b, size_t n);
int rung_vec_sub(const rung_field *field, void *out, const void *a, const void *b, size_t n);
int rung_vec_sqr(const rung_field *field, void *out, const void *a, size_t n);
int rung_sha512(uint8_t out[64], const uint8_t *msg, size_t len);
int rung_sha512_init(rung_sha512_state *hasher);
int rung_sha512_update(rung_sha512_state *hasher, const uint8_t *msg, size_t len);
int rung_sha512_final(rung_sha512_state *hasher, uint8_t out[64]);
int rung_ed25519_expand(rung_ed25519_key *key, uint8_t public_key[32], const uint8_t seed[32]);
int rung_ed25519_sign(uint8_t sig[64], const uint8_t *msg, size_t len, const rung_ed25519_key *key);
int rung_ed25519_verify(const uint8_t sig[64], const uint8_t *msg, size_t len,
                        const uint8_t public_key[32]);
int rung_ed25519_verify_zip215(const uint8_t sig[64], const uint8_t *msg, size_t len,
                               const uint8_t public_key[32]);
int rung_ed25519ctx_sign(uint8_t sig[64], const uint8_t *msg, size_t len, const uint8_t *context,
                         size_t context_len, const rung_ed25519_key *key);
int rung_ed25519ctx_verify(const uint8_t sig[64], const uint8_t *msg, size_t len,
                           const uint8_t *context, size_t context_len,
                           const uint8_t public_key[32]);
int rung_ed25519ctx_verify_zip215(const uint8_t sig[64], const uint8_t *msg, size_t len,
                                  const uint8_t *context, size_t context_len,
                                  const uint8_t public_key[32]);
int rung_ed25519ph_sign(uint8_t sig[64], const uint8_t digest[64], const uint8_t *context,
                        size_t context_len, const rung_ed25519_key *key);
int rung_ed25519ph_verify(const uint8_t sig[64], const uint8_t digest[64], const uint8_t *context,
                          size_t context_len, const uint8_t public_key[32]);
int rung_ed25519ph_verify_zip215(const uint8_t sig[64], const uint8_t digest[64],
                                 const uint8_t *context, size_t context_len,
                                 const uint8_t public_key[32]);
int rung_ed25519_verifier_init(rung_ed25519_verifier *verifier, const uint8_t sig[64],
                               const uint8_t public_key[32]);
int rung_ed25519_verifier_update(rung_ed25519_verifier *verifier, const uint8_t *msg, size_t len);
int rung_ed25519_verifier_final(const rung_ed25519_verifier *verifier);
int rung_ed25519_verifier_final_zip215(const rung_ed25519_verifier *verifier);
int rung_ed25519_signer_init(rung_ed25519_signer *signer, const rung_ed25519_key *key);
int rung_ed25519_signer_update(rung_ed25519_signer *signer, const uint8_t *msg, size_t len);
int rung_ed25519_signer_rewind(rung_ed25519_signer *signer);
int rung_ed25519_signer_final(rung_ed25519_signer *signer, uint8_t sig[64]);
/* NOLINTEND(readability-redundant-declaration) */

#define PIN(name, value, pinned) typedef char pinned_##name[(value) == (pinned) ? 1 : -1]

PIN(ok, RUNG_OK, 0);
PIN(err_point, RUNG_ERR_POINT, -1);
PIN(err_backend, RUNG_ERR_BACKEND, -2);
PIN(err_random, RUNG_ERR_RANDOM, -3);
PIN(err_field, RUNG_ERR_FIELD, -4);
PIN(err_signature, RUNG_ERR_SIGNATURE, -5);
PIN(err_context, RUNG_ERR_CONTEXT, -6);
PIN(err_stream, RUNG_ERR_STREAM, -7);
PIN(x25519_scalar_bytes, RUNG_X25519_SCALAR_BYTES, 32);
PIN(x25519_point_bytes, RUNG_X25519_POINT_BYTES, 32);
PIN(sha512_bytes, RUNG_SHA512_BYTES, 64);
PIN(ed25519_seed_bytes, RUNG_ED25519_SEED_BYTES, 32);
PIN(ed25519_public_key_bytes, RUNG_ED25519_PUBLIC_KEY_BYTES, 32);
PIN(ed25519_signature_bytes, RUNG_ED25519_SIGNATURE_BYTES, 64);
PIN(ed25519_max_context_bytes, RUNG_ED25519_MAX_CONTEXT_BYTES, 255);
PIN(kummer_scalar_bytes, RUNG_KUMMER_SCALAR_BYTES, 32);
PIN(kummer_point_bytes, RUNG_KUMMER_POINT_BYTES, 48);
PIN(field_max_bytes, RUNG_FIELD_MAX_BYTES, 66);

/* Callers allocate these, so their size and alignment count, although their members are private. */
#define PIN_STRUCT(name, size)                                                                     \
    struct name##_after_a_byte {                                                                   \
        char byte;                                                                                 \
        rung_##name value;                                                                         \
    };                                                                                             \
    PIN(name##_size, sizeof(rung_##name), size);                                                   \
    PIN(name##_alignment, offsetof(struct name##_after_a_byte, value), 1)

PIN_STRUCT(field, 1366);
PIN_STRUCT(sha512_state, 200);
PIN_STRUCT(ed25519_key, 96);
PIN_STRUCT(ed25519_verifier, 297);
PIN_STRUCT(ed25519_signer, 593);
