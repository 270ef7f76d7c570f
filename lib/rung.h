/* Rung: constant-time X25519, Ed25519, Kummer Diffie-Hellman, and modular arithmetic in bulk.
 * SPDX-License-Identifier: MIT OR Apache-2.0
 *
 * These rules hold for every function:
 *  - There is no initialization call, nothing is allocated, and any number of threads may call.
 *  - An int result is RUNG_OK or a negative RUNG_ERR_*. On error, the output is zeroed; in a batch,
 *    only the results that failed.
 *  - Buffers may have any alignment. Except in a batch, the output of a curve function or a hash
 *    may overlap the inputs in any way. A hasher, verifier or signer is disjoint from the other
 *    arguments.
 *  - A pointer may be NULL only where its length is 0, or where it says so. Lengths are public. */
#ifndef RUNG_H
#define RUNG_H

#include <stddef.h>
#include <stdint.h>

/* Define RUNG_API as empty to keep these functions out of the exports of a shared library that
 * embeds Rung. */
#ifndef RUNG_API
#if defined(__GNUC__) && !defined(_WIN32)
#define RUNG_API __attribute__((visibility("default")))
#else
#define RUNG_API
#endif
#endif

#ifdef __cplusplus
extern "C" {
#endif

#define RUNG_VERSION "0.1.0"

#define RUNG_OK 0
#define RUNG_ERR_POINT (-1)     /* the peer's public key was rejected */
#define RUNG_ERR_BACKEND (-2)   /* no back end of that name is usable here */
#define RUNG_ERR_RANDOM (-3)    /* the operating system gave no random bytes */
#define RUNG_ERR_FIELD (-4)     /* the name, modulus or field cannot be used */
#define RUNG_ERR_SIGNATURE (-5) /* the signature was rejected */
#define RUNG_ERR_CONTEXT (-6)   /* the context is longer than 255 bytes */
#define RUNG_ERR_STREAM (-7)    /* calls out of order, or the message changed between passes */

#define RUNG_X25519_SCALAR_BYTES 32
#define RUNG_X25519_POINT_BYTES 32
#define RUNG_SHA512_BYTES 64
#define RUNG_ED25519_SEED_BYTES 32
#define RUNG_ED25519_PUBLIC_KEY_BYTES 32
#define RUNG_ED25519_SIGNATURE_BYTES 64
#define RUNG_ED25519_MAX_CONTEXT_BYTES 255
#define RUNG_KUMMER_SCALAR_BYTES 32
#define RUNG_KUMMER_POINT_BYTES 48
#define RUNG_FIELD_MAX_BYTES 66 /* the most that rung_field_bytes returns */

/* ---- Utilities ---- */

/* Returns the version of the library in use, in the form of RUNG_VERSION. */
RUNG_API const char *rung_version(void);

/* Returns a constant English description, never NULL.
 *   status: any value */
RUNG_API const char *rung_strerror(int status);

/* Reads the operating system's generator, first waiting until it is seeded.
 *   out: receives the random bytes
 *   len: how many
 * Returns RUNG_OK or RUNG_ERR_RANDOM. */
RUNG_API int rung_random(uint8_t *out, size_t len);

/* Zeroes memory in a way that the compiler does not remove.
 *   buffer: the memory
 *   len:    its size in bytes */
RUNG_API void rung_wipe(void *buffer, size_t len);

/* ---- Back ends ----
 * "avx2", "avx", "neon", "portable64" and "portable32" give the same results. The first of them
 * that the build, the CPU and the operating system all support is the default. */

/* Returns the name of the back end in use. */
RUNG_API const char *rung_backend(void);

/* Returns the name of a back end that is usable here, or NULL past the last.
 *   index: counts from 0, which is the default */
RUNG_API const char *rung_backend_name(size_t index);

/* Switches the whole process to another back end. Calls in progress are not disturbed.
 *   name: one that rung_backend_name returns
 * Returns RUNG_OK, or for NULL or any other name RUNG_ERR_BACKEND, and then changes nothing. */
RUNG_API int rung_backend_select(const char *name);

/* ---- X25519 (RFC 7748) ---- */

/* Computes a shared secret. Pass it through a key derivation function before use.
 *   out:    receives the secret
 *   scalar: our secret key, any 32 bytes; clamped as the RFC says
 *   point:  the peer's public key; its top bit is ignored
 * Returns RUNG_OK, or RUNG_ERR_POINT if the result is all zero (the point has low order). */
RUNG_API int rung_x25519(uint8_t out[32], const uint8_t scalar[32], const uint8_t point[32]);

/* Computes a public key.
 *   out:    receives the public key
 *   scalar: our secret key, 32 random bytes
 * Returns RUNG_OK. */
RUNG_API int rung_x25519_base(uint8_t out[32], const uint8_t scalar[32]);

/* Computes n shared secrets, each as rung_x25519 does. On avx2 it is faster from n = 4 up.
 *   out:     receives n secrets of 32 bytes; the same buffer as an input, or disjoint from it
 *   status:  receives n results, each RUNG_OK or RUNG_ERR_POINT; disjoint from out, or NULL
 *   scalars: n secret keys of 32 bytes
 *   points:  n public keys of 32 bytes
 *   n:       how many
 * Returns RUNG_OK, or RUNG_ERR_POINT if any secret is all zero. The others are still right. */
RUNG_API int rung_x25519_batch(uint8_t *out, int8_t *status, const uint8_t *scalars,
                               const uint8_t *points, size_t n);

/* ---- SHA-512 (FIPS 180-4) ---- */

/* Hashes a message.
 *   out: receives the digest
 *   msg: the message
 *   len: its size in bytes
 * Returns RUNG_OK. */
RUNG_API int rung_sha512(uint8_t out[64], const uint8_t *msg, size_t len);

/* The hash of a message that comes in pieces, of up to 2^64 - 1 bytes in all, whatever the width of
 * size_t. It may be copied. The member is private. */
typedef struct rung_sha512_state {
    uint8_t hash[200];
} rung_sha512_state;

/* Starts a hash.
 *   hasher: receives the state of an empty message
 * Returns RUNG_OK. */
RUNG_API int rung_sha512_init(rung_sha512_state *hasher);

/* Appends to the message.
 *   hasher: one that has been started
 *   msg:    the next piece
 *   len:    its size in bytes
 * Returns RUNG_OK. */
RUNG_API int rung_sha512_update(rung_sha512_state *hasher, const uint8_t *msg, size_t len);

/* Ends a hash.
 *   hasher: is wiped, and must be started again before another use
 *   out:    receives the digest of all the pieces
 * Returns RUNG_OK. */
RUNG_API int rung_sha512_final(rung_sha512_state *hasher, uint8_t out[64]);

/* ---- Ed25519 (RFC 8032) ----
 * A signature is a point R and a scalar S, and a public key is a point A. Each verifier comes with
 * two rules, which agree on honest signatures. Both require S to be below the group's order.
 *  - Without a suffix, libsodium's: A and R are canonical and not of small order, and SB = R + kA.
 *  - With _zip215, that of ZIP-215, for consensus protocols: A and R are any encodings of points,
 *    and 8SB = 8R + 8kA. */

/* A secret key, expanded. It is made only from a seed, so it cannot hold a wrong public key. It may
 * be copied, and shared between threads; give it to rung_wipe at last. The members are private. */
typedef struct rung_ed25519_key {
    uint8_t scalar[32], prefix[32], public_key[32];
} rung_ed25519_key;

/* Makes a key pair.
 *   key:        receives the secret key; disjoint from public_key
 *   public_key: receives the public key
 *   seed:       32 random bytes, which the RFC calls the private key
 * Returns RUNG_OK. */
RUNG_API int rung_ed25519_expand(rung_ed25519_key *key, uint8_t public_key[32],
                                 const uint8_t seed[32]);

/* Signs a message, which it reads twice. If another thread or process changes it in between, the
 * signature gives away the key: for a mapped file, use a rung_ed25519_signer.
 *   sig: receives the signature
 *   msg: the message
 *   len: its size in bytes
 *   key: from rung_ed25519_expand
 * Returns RUNG_OK. */
RUNG_API int rung_ed25519_sign(uint8_t sig[64], const uint8_t *msg, size_t len,
                               const rung_ed25519_key *key);

/* Verify a signature.
 *   sig:        the signature
 *   msg:        the message
 *   len:        its size in bytes
 *   public_key: the signer's
 * Return RUNG_OK or RUNG_ERR_SIGNATURE. */
RUNG_API int rung_ed25519_verify(const uint8_t sig[64], const uint8_t *msg, size_t len,
                                 const uint8_t public_key[32]);
RUNG_API int rung_ed25519_verify_zip215(const uint8_t sig[64], const uint8_t *msg, size_t len,
                                        const uint8_t public_key[32]);

/* Ed25519ctx: the same three, for signatures that are valid in one context only.
 *   context:     names the protocol or purpose; the RFC advises against an empty one
 *   context_len: its size in bytes
 * They return RUNG_ERR_CONTEXT if that is above 255. */
RUNG_API int rung_ed25519ctx_sign(uint8_t sig[64], const uint8_t *msg, size_t len,
                                  const uint8_t *context, size_t context_len,
                                  const rung_ed25519_key *key);
RUNG_API int rung_ed25519ctx_verify(const uint8_t sig[64], const uint8_t *msg, size_t len,
                                    const uint8_t *context, size_t context_len,
                                    const uint8_t public_key[32]);
RUNG_API int rung_ed25519ctx_verify_zip215(const uint8_t sig[64], const uint8_t *msg, size_t len,
                                           const uint8_t *context, size_t context_len,
                                           const uint8_t public_key[32]);

/* Ed25519ph: like Ed25519ctx, for a message that is read once. The context may be empty.
 *   digest: the SHA-512 of the message */
RUNG_API int rung_ed25519ph_sign(uint8_t sig[64], const uint8_t digest[64], const uint8_t *context,
                                 size_t context_len, const rung_ed25519_key *key);
RUNG_API int rung_ed25519ph_verify(const uint8_t sig[64], const uint8_t digest[64],
                                   const uint8_t *context, size_t context_len,
                                   const uint8_t public_key[32]);
RUNG_API int rung_ed25519ph_verify_zip215(const uint8_t sig[64], const uint8_t digest[64],
                                          const uint8_t *context, size_t context_len,
                                          const uint8_t public_key[32]);

/* ---- Ed25519 on streams ----
 * The results of rung_ed25519_verify and rung_ed25519_sign, for a message that comes in pieces, of
 * less than 2^64 - 64 bytes in all. */

/* A verification in progress. It holds no secret, and may be copied. The members are private. */
typedef struct rung_ed25519_verifier {
    uint8_t hash[200], signature[64], public_key[32], started;
} rung_ed25519_verifier;

/* Starts a verification.
 *   verifier:   receives the state of an empty message
 *   sig:        the signature
 *   public_key: the signer's
 * Returns RUNG_OK. */
RUNG_API int rung_ed25519_verifier_init(rung_ed25519_verifier *verifier, const uint8_t sig[64],
                                        const uint8_t public_key[32]);

/* Appends to the message.
 *   verifier: one that has been started
 *   msg:      the next piece
 *   len:      its size in bytes
 * Returns RUNG_OK. */
RUNG_API int rung_ed25519_verifier_update(rung_ed25519_verifier *verifier, const uint8_t *msg,
                                          size_t len);

/* Verify the signature of all the pieces so far.
 *   verifier: one that has been started
 * Return RUNG_OK or RUNG_ERR_SIGNATURE; or RUNG_ERR_STREAM for a verifier that is only zeroed. */
RUNG_API int rung_ed25519_verifier_final(const rung_ed25519_verifier *verifier);
RUNG_API int rung_ed25519_verifier_final_zip215(const rung_ed25519_verifier *verifier);

/* A signature in progress. Signing takes the message twice: call init, update for each piece,
 * rewind, update for each piece again, and final. The passes may be cut into different pieces. They
 * are compared, since a signature from two different passes would give away the key.
 *
 * A signer holds the secret key: give one that does not reach final to rung_wipe. A wiped signer
 * answers RUNG_ERR_STREAM until it is started again. The members are private. */
typedef struct rung_ed25519_signer {
    uint8_t nonce_hash[200], challenge_hash[200];
    uint8_t scalar[32], prefix[32], public_key[32], nonce[64], commitment[32], pass;
} rung_ed25519_signer;

/* Starts the first pass.
 *   signer: receives the state of an empty message
 *   key:    from rung_ed25519_expand; it is copied
 * Returns RUNG_OK. */
RUNG_API int rung_ed25519_signer_init(rung_ed25519_signer *signer, const rung_ed25519_key *key);

/* Appends to the message of this pass. Memory that changes during the call cannot harm the key.
 *   signer: one that has been started
 *   msg:    the next piece
 *   len:    its size in bytes
 * Returns RUNG_OK, or RUNG_ERR_STREAM for a wiped signer. */
RUNG_API int rung_ed25519_signer_update(rung_ed25519_signer *signer, const uint8_t *msg,
                                        size_t len);

/* Ends the first pass, and starts the second.
 *   signer: one in its first pass
 * Returns RUNG_OK, or for any other signer RUNG_ERR_STREAM, and then wipes it. */
RUNG_API int rung_ed25519_signer_rewind(rung_ed25519_signer *signer);

/* Ends the second pass.
 *   signer: one in its second pass; it is wiped, on error too
 *   sig:    receives the signature
 * Returns RUNG_OK, or RUNG_ERR_STREAM for any other signer or if the passes differed. */
RUNG_API int rung_ed25519_signer_final(rung_ed25519_signer *signer, uint8_t sig[64]);

/* ---- The Gaudry-Schost Kummer surface over 2^127 - 1 ----
 * This key exchange is not standardized. A point (x : y : z : t) is written as x/y, x/z and x/t,
 * each in 16 little-endian bytes whose top bit is ignored. */

/* The raw function, SUPERCOP's crypto_scalarmult/kummer. It validates and clamps nothing: for
 * key exchange, use rung_kummer_public_key and rung_kummer_dh.
 *   out:    receives the multiple of the point, in canonical form
 *   scalar: little-endian; the low 251 bits count
 *   point:  any 48 bytes
 * Returns RUNG_OK. */
RUNG_API int rung_kummer_scalarmult(uint8_t out[48], const uint8_t scalar[32],
                                    const uint8_t point[48]);

/* The raw function on the base point.
 *   out:    receives the multiple of the base point
 *   scalar: little-endian; the low 251 bits count
 * Returns RUNG_OK. */
RUNG_API int rung_kummer_scalarmult_base(uint8_t out[48], const uint8_t scalar[32]);

/* Computes a public key.
 *   out:    receives the public key
 *   secret: our secret key, 32 random bytes; used with bits 0 to 3 cleared and bit 250 set
 * Returns RUNG_OK. */
RUNG_API int rung_kummer_public_key(uint8_t out[48], const uint8_t secret[32]);

/* Computes a shared secret. Pass it through a key derivation function before use.
 *   out:    receives the secret
 *   secret: our secret key, as given to rung_kummer_public_key
 *   peer:   the peer's public key
 * Returns RUNG_OK, or RUNG_ERR_POINT if the peer's key is off the surface or has a zero
 * coordinate, or if the result is neutral or zero. */
RUNG_API int rung_kummer_dh(uint8_t out[48], const uint8_t secret[32], const uint8_t peer[48]);

/* ---- Modular arithmetic on n streams ----
 * An element is rung_field_bytes() big-endian bytes, and an array is n elements with no gaps.
 * Every input value is accepted and reduced, and every output is below the modulus. Values are
 * secret; the modulus and n are public. n may be 0.
 *
 * Unless a function says otherwise, its output is either the same buffer as an input or disjoint
 * from it. It never overlaps the field. Each int function returns RUNG_OK, or RUNG_ERR_FIELD for a
 * field whose making failed, whose elements have no bytes. */

/* A modulus, and the back end that was selected when the field was made. It may be copied, and
 * shared between threads. The members are private. */
typedef struct rung_field {
    uint8_t modulus[80];
    uint8_t kind, backend, bytes, slot, named, montgomery;
    uint8_t r_squared[1280];
} rung_field;

/* Makes the field of a prime that has kernels of its own.
 *   field: receives it
 *   name:  "P-192", "P-224", "P-256", "P-384", "P-521", "2^255-19" or "2^127-1"
 * Returns RUNG_OK, or for NULL or any other name RUNG_ERR_FIELD. */
RUNG_API int rung_field_named(rung_field *field, const char *name);

/* Makes the ring of integers modulo any odd number from 3 to 2^521 - 1.
 *   field:   receives it; disjoint from the modulus
 *   modulus: big-endian; leading zero bytes are ignored, and do not count in rung_field_bytes
 *   len:     its size in bytes
 * Returns RUNG_OK, or RUNG_ERR_FIELD if the modulus is even, too small or too large. */
RUNG_API int rung_field_init(rung_field *field, const uint8_t *modulus, size_t len);

/* Returns the size of an element, which is that of the modulus; 0 if making the field failed. */
RUNG_API size_t rung_field_bytes(const rung_field *field);

/* Compute a[i] * b[i], a[i] + b[i] and a[i] - b[i].
 *   out:  receives n elements
 *   a, b: n elements each */
RUNG_API int rung_field_mul(const rung_field *field, uint8_t *out, const uint8_t *a,
                            const uint8_t *b, size_t n);
RUNG_API int rung_field_add(const rung_field *field, uint8_t *out, const uint8_t *a,
                            const uint8_t *b, size_t n);
RUNG_API int rung_field_sub(const rung_field *field, uint8_t *out, const uint8_t *a,
                            const uint8_t *b, size_t n);

/* Reduces numbers of twice the size of an element.
 *   out:  receives n elements; disjoint from wide
 *   wide: n big-endian numbers of 2 * rung_field_bytes() bytes */
RUNG_API int rung_field_reduce(const rung_field *field, uint8_t *out, const uint8_t *wide,
                               size_t n);

/* Raises each element to one secret power. 0^0 is 1.
 *   out:          receives n elements; disjoint from the exponent
 *   a:            n elements
 *   exponent:     big-endian
 *   exponent_len: its size in bytes, to which the time is proportional; may be 0 */
RUNG_API int rung_field_pow(const rung_field *field, uint8_t *out, const uint8_t *a,
                            const uint8_t *exponent, size_t exponent_len, size_t n);

/* Inverts each element, with one exponentiation for many. The inverse of 0 is taken to be 0.
 *   out: receives n elements
 *   a:   n elements
 * Returns RUNG_OK, or RUNG_ERR_FIELD unless rung_field_named made the field. */
RUNG_API int rung_field_invert(const rung_field *field, uint8_t *out, const uint8_t *a, size_t n);

/* ---- The same, with values kept in limb layout between calls ----
 * Converting costs more than multiplying, so a chain of operations is much faster this way. A vec
 * is a buffer of rung_vec_size() bytes that one of these functions has filled. It is valid only
 * with its own field and n. */

/* Returns the size in bytes of a vec of n elements, or 0 if that does not fit a size_t. */
RUNG_API size_t rung_vec_size(const rung_field *field, size_t n);

/* Converts elements to a vec.
 *   vec: receives the vec; disjoint from in
 *   in:  n elements */
RUNG_API int rung_vec_load(const rung_field *field, void *vec, const uint8_t *in, size_t n);

/* Converts a vec to elements.
 *   out: receives n elements; disjoint from vec */
RUNG_API int rung_vec_store(const rung_field *field, uint8_t *out, const void *vec, size_t n);

/* Compute a[i] * b[i], a[i] + b[i], a[i] - b[i] and a[i] * a[i].
 *   out:  receives a vec
 *   a, b: vecs */
RUNG_API int rung_vec_mul(const rung_field *field, void *out, const void *a, const void *b,
                          size_t n);
RUNG_API int rung_vec_add(const rung_field *field, void *out, const void *a, const void *b,
                          size_t n);
RUNG_API int rung_vec_sub(const rung_field *field, void *out, const void *a, const void *b,
                          size_t n);
RUNG_API int rung_vec_sqr(const rung_field *field, void *out, const void *a, size_t n);

#ifdef __cplusplus
}
#endif

#endif
