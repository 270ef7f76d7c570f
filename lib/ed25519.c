/* The public Ed25519 functions. In the provable subset (docs/c-subset.md).
 *
 * As in RFC 8032, a is the secret scalar and A = aB the public key. The nonce r gives the
 * commitment R = rB, the challenge k is the hash of R, A and the message, and S = r + ka. A flag is
 * a byte that is 0 or 1. */
#include "ed25519_base.h"
#include "sha512.h"

#include "prelude.h"

/* The variants that have a context, and the rules of verification. */
#define ED25519_CTX 0
#define ED25519_PH 1
#define ED25519_ZIP215 0
#define ED25519_STRICT 1

/* "SigEd25519 no Ed25519 collisions" */
static const uint8_t ed25519_tag[32] = {
    0x53, 0x69, 0x67, 0x45, 0x64, 0x32, 0x35, 0x35, 0x31, 0x39, 0x20, 0x6e, 0x6f, 0x20, 0x45, 0x64,
    0x32, 0x35, 0x35, 0x31, 0x39, 0x20, 0x63, 0x6f, 0x6c, 0x6c, 0x69, 0x73, 0x69, 0x6f, 0x6e, 0x73,
};

/* The y of the eight points of small order: 0, 1, -1, and two for the points of order 8. */
static const uint8_t ed25519_small_order[160] = {
    0x00, 0x00, 0x00, 0x00, 0x00, 0x00, 0x00, 0x00, 0x00, 0x00, 0x00, 0x00, 0x00, 0x00, 0x00, 0x00,
    0x00, 0x00, 0x00, 0x00, 0x00, 0x00, 0x00, 0x00, 0x00, 0x00, 0x00, 0x00, 0x00, 0x00, 0x00, 0x00,
    0x01, 0x00, 0x00, 0x00, 0x00, 0x00, 0x00, 0x00, 0x00, 0x00, 0x00, 0x00, 0x00, 0x00, 0x00, 0x00,
    0x00, 0x00, 0x00, 0x00, 0x00, 0x00, 0x00, 0x00, 0x00, 0x00, 0x00, 0x00, 0x00, 0x00, 0x00, 0x00,
    0xec, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff,
    0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0x7f,
    0x26, 0xe8, 0x95, 0x8f, 0xc2, 0xb2, 0x27, 0xb0, 0x45, 0xc3, 0xf4, 0x89, 0xf2, 0xef, 0x98, 0xf0,
    0xd5, 0xdf, 0xac, 0x05, 0xd3, 0xc6, 0x33, 0x39, 0xb1, 0x38, 0x02, 0x88, 0x6d, 0x53, 0xfc, 0x05,
    0xc7, 0x17, 0x6a, 0x70, 0x3d, 0x4d, 0xd8, 0x4f, 0xba, 0x3c, 0x0b, 0x76, 0x0d, 0x10, 0x67, 0x0f,
    0x2a, 0x20, 0x53, 0xfa, 0x2c, 0x39, 0xcc, 0xc6, 0x4e, 0xc7, 0xfd, 0x77, 0x92, 0xac, 0x03, 0x7a,
};

/* ---- Hashes, scalars and comparisons ---- */

/* The 34 + context_len bytes that Ed25519ctx and Ed25519ph hash first. Ed25519 has none. */
static void ed25519_domain(uint8_t *domain, size_t variant, const uint8_t *context,
                           size_t context_len) {
    bytes_copy(domain, ed25519_tag, 32);
    domain[32] = (uint8_t)variant;
    domain[33] = (uint8_t)context_len;
    bytes_copy(domain + 34, context, context_len);
}

/* Leaves the digest of domain, head and message in the first 64 bytes of the hash. */
static void ed25519_hash(uint8_t *hash, const uint8_t *domain, size_t domain_len,
                         const uint8_t *head, size_t head_len, const uint8_t *msg, size_t len) {
    const size_t rest = len - 128 * (len >> 7); /* with all of len, the sum might wrap around */
    hash_start(hash);
    hash_absorb(hash, 0, domain, domain_len);
    hash_absorb(hash, domain_len, head, head_len);
    hash_absorb(hash, domain_len + head_len, msg, len);
    hash_finish(hash, domain_len + head_len + rest);
}

/* Leaves k, not yet reduced, in the first 64 bytes of the hash. */
static void ed25519_challenge(uint8_t *hash, const uint8_t *domain, size_t domain_len,
                              const uint8_t *commitment, const uint8_t *public_key,
                              const uint8_t *msg, size_t len) {
    uint8_t points[64] = {0};
    bytes_copy(points, commitment, 32);
    bytes_copy(points + 32, public_key, 32);
    ed25519_hash(hash, domain, domain_len, points, 64, msg, len);
    RUNG_WIPE(points);
}

/* From 64 bytes to 32, mod L. */
static void ed25519_reduce(uint8_t *scalar, const uint8_t *wide) {
    bytes_clear(scalar, 32);
    rung_ed25519_scalar_kernel(scalar, wide, scalar, scalar);
}

/* Raises the flag if a and b have the same len bytes, and otherwise leaves it. */
static inline void ed25519_note_equal(uint8_t *flag, const uint8_t *a, const uint8_t *b,
                                      size_t len) {
    uint8_t difference[1] = {0};
    for (size_t i = 0; i < len; i++) {
        difference[0] = (uint8_t)((uint32_t)difference[0] | ((uint32_t)a[i] ^ (uint32_t)b[i]));
    }
    uint32_t equal = 1 - (((uint32_t)difference[0] + 255) >> 8);
    RUNG_BARRIER(equal);
    flag[0] = (uint8_t)((uint32_t)flag[0] | equal);
    RUNG_WIPE(difference);
}

/* ---- Signing ---- */

/* R, from r before it is reduced. */
static void ed25519_commit(uint8_t *commitment, const uint8_t *nonce) {
    uint8_t r[32] = {0};
    ed25519_reduce(r, nonce);
    base_multiply(commitment, r, 0);
    RUNG_WIPE(r);
}

/* R and S, from r and k before they are reduced. The signature may overlap the scalar. */
static void ed25519_respond(uint8_t *sig, const uint8_t *commitment, const uint8_t *nonce,
                            const uint8_t *challenge, const uint8_t *scalar) {
    uint8_t k[32] = {0};
    ed25519_reduce(k, challenge);
    rung_ed25519_scalar_kernel(sig + 32, nonce, k, scalar);
    bytes_copy(sig, commitment, 32);
    RUNG_WIPE(k);
}

static void ed25519_sign(uint8_t *sig, const uint8_t *domain, size_t domain_len, const uint8_t *msg,
                         size_t len, const rung_ed25519_key *key) {
    uint8_t nonce[200] = {0};
    uint8_t commitment[32] = {0};
    uint8_t challenge[200] = {0};
    ed25519_hash(nonce, domain, domain_len, key->prefix, 32, msg, len);
    ed25519_commit(commitment, nonce);
    ed25519_challenge(challenge, domain, domain_len, commitment, key->public_key, msg, len);
    ed25519_respond(sig, commitment, nonce, challenge, key->scalar);
    RUNG_WIPE(nonce);
    RUNG_WIPE(commitment);
    RUNG_WIPE(challenge);
}

/* Zeroes the signature if the context is too long. */
static void ed25519_sign_in_context(uint8_t *sig, size_t variant, const uint8_t *context,
                                    size_t context_len, const uint8_t *msg, size_t len,
                                    const rung_ed25519_key *key) {
    uint8_t domain[289] = {0};
    const size_t too_long = (size_t)(255 < context_len);
    if (too_long == 0) {
        ed25519_domain(domain, variant, context, context_len);
        ed25519_sign(sig, domain, 34 + context_len, msg, len, key);
    }
    if (too_long != 0) {
        bytes_clear(sig, 64);
    }
    RUNG_WIPE(domain);
}

int rung_ed25519_expand(rung_ed25519_key *key, uint8_t public_key[32], const uint8_t seed[32]) {
    uint8_t hash[200] = {0};
    hash_message(hash, seed, 32);
    base_clamp(key->scalar, hash);
    bytes_copy(key->prefix, hash + 32, 32);
    base_multiply(key->public_key, key->scalar, 0);
    bytes_copy(public_key, key->public_key, 32);
    RUNG_WIPE(hash);
    RUNG_SCRUB();
    return RUNG_OK;
}

int rung_ed25519_sign(uint8_t sig[64], const uint8_t *msg, size_t len,
                      const rung_ed25519_key *key) {
    ed25519_sign(sig, ed25519_tag, 0, msg, len, key);
    RUNG_SCRUB();
    return RUNG_OK;
}

int rung_ed25519ctx_sign(uint8_t sig[64], const uint8_t *msg, size_t len, const uint8_t *context,
                         size_t context_len, const rung_ed25519_key *key) {
    ed25519_sign_in_context(sig, ED25519_CTX, context, context_len, msg, len, key);
    const size_t too_long = (size_t)(255 < context_len);
    RUNG_SCRUB();
    return (int)(too_long & 1) * RUNG_ERR_CONTEXT;
}

int rung_ed25519ph_sign(uint8_t sig[64], const uint8_t digest[64], const uint8_t *context,
                        size_t context_len, const rung_ed25519_key *key) {
    ed25519_sign_in_context(sig, ED25519_PH, context, context_len, digest, 64, key);
    const size_t too_long = (size_t)(255 < context_len);
    RUNG_SCRUB();
    return (int)(too_long & 1) * RUNG_ERR_CONTEXT;
}

/* ---- Verifying. Each function sets the flag `rejected`. ---- */

/* An encoding without the sign of x. */
static inline void ed25519_y(uint8_t *y, const uint8_t *encoding) {
    bytes_copy(y, encoding, 31);
    y[31] = (uint8_t)((uint32_t)encoding[31] & 127);
}

/* Raises the flag if a canonical encoding is that of a point of small order. */
static void ed25519_note_small(uint8_t *flag, const uint8_t *encoding) {
    uint8_t y[32] = {0};
    ed25519_y(y, encoding);
    for (size_t i = 0; i < 5; i++) {
        ed25519_note_equal(flag, y, ed25519_small_order + 32 * i, 32);
    }
    RUNG_WIPE(y);
}

/* Encodes SB - (kA + C), for decoded points A and C. Raises the flag if S is below L. */
static void ed25519_combine(uint8_t *out, uint8_t *flag, const uint8_t *response,
                            const uint8_t *challenge, const uint8_t *a, const uint8_t *c) {
    uint8_t wide[64] = {0};
    uint8_t s[32] = {0};
    uint8_t k[32] = {0};
    uint8_t point[96] = {0};
    bytes_copy(wide, response, 32);
    ed25519_reduce(s, wide);
    ed25519_reduce(k, challenge);
    ed25519_note_equal(flag, s, response, 32);
    rung_ed25519_combine_kernel(point, s, k, a, c);
    rung_ed25519_encode_kernel(out, point, 0);
    RUNG_WIPE(wide);
    RUNG_WIPE(s);
    RUNG_WIPE(k);
    RUNG_WIPE(point);
}

/* R is not decoded: if it is the encoding of SB - kA, it is canonical. Nor is the sign of A's x
 * tested: it can be wrong only if x is 0, and then A has small order. */
static void ed25519_check_strict(uint8_t *rejected, const uint8_t *sig, const uint8_t *public_key,
                                 const uint8_t *challenge) {
    uint8_t a[72] = {0};
    uint8_t neutral[64] = {0};
    uint8_t commitment[32] = {0};
    uint8_t y[32] = {0};
    uint8_t flags[4] = {0}; /* S < L; R is right; A's y is reduced; A or R has small order */
    neutral[32] = 1;
    rung_ed25519_decode_kernel(a, public_key);
    ed25519_combine(commitment, flags, sig + 32, challenge, a, neutral);
    ed25519_note_equal(flags + 1, commitment, sig, 32);
    ed25519_y(y, public_key);
    ed25519_note_equal(flags + 2, y, a + 32, 32);
    ed25519_note_small(flags + 3, public_key);
    ed25519_note_small(flags + 3, sig);
    rejected[0] = (uint8_t)(1 - (uint32_t)a[64] * (uint32_t)flags[0] * (uint32_t)flags[1] *
                                    (uint32_t)flags[2] * (1 - (uint32_t)flags[3]));
    RUNG_WIPE(a);
    RUNG_WIPE(neutral);
    RUNG_WIPE(commitment);
    RUNG_WIPE(y);
    RUNG_WIPE(flags);
}

static void ed25519_check_zip215(uint8_t *rejected, const uint8_t *sig, const uint8_t *public_key,
                                 const uint8_t *challenge) {
    uint8_t a[72] = {0};
    uint8_t r[72] = {0};
    uint8_t difference[32] = {0};
    uint8_t flags[2] = {0}; /* S < L; the difference has small order */
    rung_ed25519_decode_kernel(a, public_key);
    rung_ed25519_decode_kernel(r, sig);
    ed25519_combine(difference, flags, sig + 32, challenge, a, r);
    ed25519_note_small(flags + 1, difference);
    rejected[0] =
        (uint8_t)(1 - (uint32_t)a[64] * (uint32_t)r[64] * (uint32_t)flags[0] * (uint32_t)flags[1]);
    RUNG_WIPE(a);
    RUNG_WIPE(r);
    RUNG_WIPE(difference);
    RUNG_WIPE(flags);
}

static void ed25519_check(uint8_t *rejected, const uint8_t *sig, const uint8_t *public_key,
                          const uint8_t *challenge, size_t rule) {
    if (rule == ED25519_ZIP215) {
        ed25519_check_zip215(rejected, sig, public_key, challenge);
    }
    if (rule != ED25519_ZIP215) {
        ed25519_check_strict(rejected, sig, public_key, challenge);
    }
}

static void ed25519_verify(uint8_t *rejected, const uint8_t *sig, const uint8_t *domain,
                           size_t domain_len, const uint8_t *msg, size_t len,
                           const uint8_t *public_key, size_t rule) {
    uint8_t challenge[200] = {0};
    ed25519_challenge(challenge, domain, domain_len, sig, public_key, msg, len);
    ed25519_check(rejected, sig, public_key, challenge, rule);
    RUNG_WIPE(challenge);
}

/* Does nothing if the context is too long. */
static void ed25519_verify_in_context(uint8_t *rejected, const uint8_t *sig, size_t variant,
                                      const uint8_t *context, size_t context_len,
                                      const uint8_t *msg, size_t len, const uint8_t *public_key,
                                      size_t rule) {
    uint8_t domain[289] = {0};
    const size_t too_long = (size_t)(255 < context_len);
    if (too_long == 0) {
        ed25519_domain(domain, variant, context, context_len);
        ed25519_verify(rejected, sig, domain, 34 + context_len, msg, len, public_key, rule);
    }
    RUNG_WIPE(domain);
}

int rung_ed25519_verify(const uint8_t sig[64], const uint8_t *msg, size_t len,
                        const uint8_t public_key[32]) {
    uint8_t verdict[1] = {0};
    ed25519_verify(verdict, sig, ed25519_tag, 0, msg, len, public_key, ED25519_STRICT);
    const uint8_t rejected = verdict[0];
    RUNG_WIPE(verdict);
    return (int)(rejected & 1) * RUNG_ERR_SIGNATURE;
}

int rung_ed25519_verify_zip215(const uint8_t sig[64], const uint8_t *msg, size_t len,
                               const uint8_t public_key[32]) {
    uint8_t verdict[1] = {0};
    ed25519_verify(verdict, sig, ed25519_tag, 0, msg, len, public_key, ED25519_ZIP215);
    const uint8_t rejected = verdict[0];
    RUNG_WIPE(verdict);
    return (int)(rejected & 1) * RUNG_ERR_SIGNATURE;
}

int rung_ed25519ctx_verify(const uint8_t sig[64], const uint8_t *msg, size_t len,
                           const uint8_t *context, size_t context_len,
                           const uint8_t public_key[32]) {
    uint8_t verdict[1] = {0};
    ed25519_verify_in_context(verdict, sig, ED25519_CTX, context, context_len, msg, len, public_key,
                              ED25519_STRICT);
    const uint8_t rejected = verdict[0];
    const size_t too_long = (size_t)(255 < context_len);
    RUNG_WIPE(verdict);
    return (int)(too_long & 1) * RUNG_ERR_CONTEXT + (int)(rejected & 1) * RUNG_ERR_SIGNATURE;
}

int rung_ed25519ctx_verify_zip215(const uint8_t sig[64], const uint8_t *msg, size_t len,
                                  const uint8_t *context, size_t context_len,
                                  const uint8_t public_key[32]) {
    uint8_t verdict[1] = {0};
    ed25519_verify_in_context(verdict, sig, ED25519_CTX, context, context_len, msg, len, public_key,
                              ED25519_ZIP215);
    const uint8_t rejected = verdict[0];
    const size_t too_long = (size_t)(255 < context_len);
    RUNG_WIPE(verdict);
    return (int)(too_long & 1) * RUNG_ERR_CONTEXT + (int)(rejected & 1) * RUNG_ERR_SIGNATURE;
}

int rung_ed25519ph_verify(const uint8_t sig[64], const uint8_t digest[64], const uint8_t *context,
                          size_t context_len, const uint8_t public_key[32]) {
    uint8_t verdict[1] = {0};
    ed25519_verify_in_context(verdict, sig, ED25519_PH, context, context_len, digest, 64,
                              public_key, ED25519_STRICT);
    const uint8_t rejected = verdict[0];
    const size_t too_long = (size_t)(255 < context_len);
    RUNG_WIPE(verdict);
    return (int)(too_long & 1) * RUNG_ERR_CONTEXT + (int)(rejected & 1) * RUNG_ERR_SIGNATURE;
}

int rung_ed25519ph_verify_zip215(const uint8_t sig[64], const uint8_t digest[64],
                                 const uint8_t *context, size_t context_len,
                                 const uint8_t public_key[32]) {
    uint8_t verdict[1] = {0};
    ed25519_verify_in_context(verdict, sig, ED25519_PH, context, context_len, digest, 64,
                              public_key, ED25519_ZIP215);
    const uint8_t rejected = verdict[0];
    const size_t too_long = (size_t)(255 < context_len);
    RUNG_WIPE(verdict);
    return (int)(too_long & 1) * RUNG_ERR_CONTEXT + (int)(rejected & 1) * RUNG_ERR_SIGNATURE;
}

/* ---- Verifying a stream ---- */

static void ed25519_start_challenge(uint8_t *hash, const uint8_t *commitment,
                                    const uint8_t *public_key) {
    hash_start(hash);
    hash_absorb(hash, 0, commitment, 32);
    hash_absorb(hash, 32, public_key, 32);
}

static void ed25519_verify_stream(uint8_t *rejected, const rung_ed25519_verifier *verifier,
                                  size_t rule) {
    uint8_t challenge[64] = {0};
    hash_digest(challenge, verifier->hash);
    ed25519_check(rejected, verifier->signature, verifier->public_key, challenge, rule);
    RUNG_WIPE(challenge);
}

int rung_ed25519_verifier_init(rung_ed25519_verifier *verifier, const uint8_t sig[64],
                               const uint8_t public_key[32]) {
    bytes_copy(verifier->signature, sig, 64);
    bytes_copy(verifier->public_key, public_key, 32);
    ed25519_start_challenge(verifier->hash, verifier->signature, verifier->public_key);
    verifier->started = 1;
    return RUNG_OK;
}

int rung_ed25519_verifier_update(rung_ed25519_verifier *verifier, const uint8_t *msg, size_t len) {
    hash_update(verifier->hash, msg, len);
    return RUNG_OK;
}

int rung_ed25519_verifier_final(const rung_ed25519_verifier *verifier) {
    uint8_t verdict[1] = {0};
    const size_t started = (size_t)verifier->started;
    if (started != 0) {
        ed25519_verify_stream(verdict, verifier, ED25519_STRICT);
    }
    const uint8_t rejected = verdict[0];
    const size_t idle = (size_t)(started < 1);
    RUNG_WIPE(verdict);
    return (int)(idle & 1) * RUNG_ERR_STREAM + (int)(rejected & 1) * RUNG_ERR_SIGNATURE;
}

int rung_ed25519_verifier_final_zip215(const rung_ed25519_verifier *verifier) {
    uint8_t verdict[1] = {0};
    const size_t started = (size_t)verifier->started;
    if (started != 0) {
        ed25519_verify_stream(verdict, verifier, ED25519_ZIP215);
    }
    const uint8_t rejected = verdict[0];
    const size_t idle = (size_t)(started < 1);
    RUNG_WIPE(verdict);
    return (int)(idle & 1) * RUNG_ERR_STREAM + (int)(rejected & 1) * RUNG_ERR_SIGNATURE;
}

/* ---- Signing a stream. The pass is 1 or 2, and 0 in a wiped signer. ---- */

static void ed25519_start_nonce(uint8_t *hash, const uint8_t *prefix) {
    hash_start(hash);
    hash_absorb(hash, 0, prefix, 32);
}

/* Each byte of the message is read once, so both hashes get the same even if it is changing. */
static void ed25519_update_both(uint8_t *first, uint8_t *second, const uint8_t *msg, size_t len) {
    uint8_t piece[1024] = {0};
    const size_t whole = len >> 10;
    const size_t pieces = whole + (size_t)(1024 * whole < len);
    for (size_t i = 0; i < pieces; i++) {
        const size_t size = RUNG_MIN(len - 1024 * i, 1024);
        bytes_copy(piece, msg + 1024 * i, size);
        hash_update(first, piece, size);
        hash_update(second, piece, size);
    }
    RUNG_WIPE(piece);
}

/* Zeroes len bytes unless the flag is raised. */
static void ed25519_keep_if(uint8_t *bytes, size_t len, const uint8_t *flag) {
    uint32_t keep = (uint32_t)flag[0];
    RUNG_BARRIER(keep);
    for (size_t i = 0; i < len; i++) {
        bytes[i] = (uint8_t)((uint32_t)bytes[i] * keep);
    }
}

int rung_ed25519_signer_init(rung_ed25519_signer *signer, const rung_ed25519_key *key) {
    bytes_clear((uint8_t *)signer, sizeof(rung_ed25519_signer));
    bytes_copy(signer->scalar, key->scalar, 32);
    bytes_copy(signer->prefix, key->prefix, 32);
    bytes_copy(signer->public_key, key->public_key, 32);
    ed25519_start_nonce(signer->nonce_hash, signer->prefix);
    signer->pass = 1;
    RUNG_SCRUB();
    return RUNG_OK;
}

int rung_ed25519_signer_update(rung_ed25519_signer *signer, const uint8_t *msg, size_t len) {
    const size_t pass = (size_t)signer->pass;
    if (pass == 1) {
        hash_update(signer->nonce_hash, msg, len);
    }
    if (pass == 2) {
        ed25519_update_both(signer->nonce_hash, signer->challenge_hash, msg, len);
    }
    const size_t idle = (size_t)(pass < 1) + (size_t)(2 < pass);
    RUNG_SCRUB();
    return (int)(idle & 1) * RUNG_ERR_STREAM;
}

int rung_ed25519_signer_rewind(rung_ed25519_signer *signer) {
    const size_t pass = (size_t)signer->pass;
    if (pass == 1) {
        hash_digest(signer->nonce, signer->nonce_hash);
        ed25519_commit(signer->commitment, signer->nonce);
        ed25519_start_nonce(signer->nonce_hash, signer->prefix);
        ed25519_start_challenge(signer->challenge_hash, signer->commitment, signer->public_key);
        signer->pass = 2;
    }
    if (pass != 1) {
        rung_wipe(signer, sizeof(rung_ed25519_signer));
    }
    const size_t out_of_order = (size_t)(pass < 1) + (size_t)(1 < pass);
    RUNG_SCRUB();
    return (int)(out_of_order & 1) * RUNG_ERR_STREAM;
}

int rung_ed25519_signer_final(rung_ed25519_signer *signer, uint8_t sig[64]) {
    uint8_t digest[64] = {0};
    uint8_t agreed[1] = {0};
    const size_t pass = (size_t)signer->pass;
    if (pass == 2) {
        hash_digest(digest, signer->nonce_hash);
        ed25519_note_equal(agreed, digest, signer->nonce, 64);
    }
    /* Unless the passes agree, a, r and R are zero before S is formed, and so is the signature. */
    ed25519_keep_if(signer->scalar, 32, agreed);
    ed25519_keep_if(signer->nonce, 64, agreed);
    ed25519_keep_if(signer->commitment, 32, agreed);
    hash_digest(digest, signer->challenge_hash);
    ed25519_respond(sig, signer->commitment, signer->nonce, digest, signer->scalar);
    rung_wipe(signer, sizeof(rung_ed25519_signer));
    const uint32_t failed = 1 - (uint32_t)agreed[0];
    RUNG_WIPE(digest);
    RUNG_WIPE(agreed);
    RUNG_SCRUB();
    return (int)(failed & 1) * RUNG_ERR_STREAM;
}
