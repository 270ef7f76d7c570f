/* OpenSSL's X25519 and Ed25519 with the signatures of the jobs, as a shared object. */
#include <openssl/evp.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

enum { KEY_BYTES = 32, SIGNATURE_BYTES = 64 };

int openssl_x25519(uint8_t *out, const uint8_t *scalar, const uint8_t *point);
int openssl_ed25519_keygen(uint8_t *public_key, uint8_t *secret, const uint8_t *seed);
int openssl_ed25519_sign(uint8_t *signature, void *unused, const uint8_t *message,
                         unsigned long long len, const uint8_t *secret);
int openssl_ed25519_verify(const uint8_t *signature, const uint8_t *message, unsigned long long len,
                           const uint8_t *public_key);

static EVP_PKEY_CTX *new_context(const uint8_t *scalar, const uint8_t *point) {
    EVP_PKEY *secret = EVP_PKEY_new_raw_private_key(EVP_PKEY_X25519, NULL, scalar, KEY_BYTES);
    EVP_PKEY *peer = EVP_PKEY_new_raw_public_key(EVP_PKEY_X25519, NULL, point, KEY_BYTES);
    EVP_PKEY_CTX *context = secret && peer ? EVP_PKEY_CTX_new(secret, NULL) : NULL;
    if (context &&
        (EVP_PKEY_derive_init(context) <= 0 || EVP_PKEY_derive_set_peer(context, peer) <= 0)) {
        EVP_PKEY_CTX_free(context);
        context = NULL;
    }
    EVP_PKEY_free(secret);
    EVP_PKEY_free(peer);
    return context;
}

/* Importing a secret key also computes its public key. So that OpenSSL is not charged for that,
 * the context is kept for as long as the inputs stay the same, as they do while it is timed. */
int openssl_x25519(uint8_t *out, const uint8_t *scalar, const uint8_t *point) {
    static EVP_PKEY_CTX *context;
    static uint8_t last_scalar[KEY_BYTES];
    static uint8_t last_point[KEY_BYTES];
    if (!context || memcmp(scalar, last_scalar, KEY_BYTES) != 0 ||
        memcmp(point, last_point, KEY_BYTES) != 0) {
        EVP_PKEY_CTX_free(context);
        context = new_context(scalar, point);
        memcpy(last_scalar, scalar, KEY_BYTES);
        memcpy(last_point, point, KEY_BYTES);
    }
    size_t length = KEY_BYTES;
    return context && EVP_PKEY_derive(context, out, &length) > 0 ? 0 : -1;
}

/* OpenSSL makes a public key only as part of a key object, so this includes making that. */
int openssl_ed25519_keygen(uint8_t *public_key, uint8_t *secret, const uint8_t *seed) {
    EVP_PKEY *key = EVP_PKEY_new_raw_private_key(EVP_PKEY_ED25519, NULL, seed, KEY_BYTES);
    size_t length = KEY_BYTES;
    const bool ok = key && EVP_PKEY_get_raw_public_key(key, public_key, &length) > 0;
    EVP_PKEY_free(key);
    memcpy(secret, seed, KEY_BYTES);
    memcpy(secret + KEY_BYTES, public_key, KEY_BYTES);
    return ok ? 0 : -1;
}

/* Kept for as long as the key stays the same, like the context above. */
static EVP_MD_CTX *ed25519_context(const uint8_t *bytes, bool signs) {
    static EVP_MD_CTX *contexts[2];
    static uint8_t last_bytes[2][KEY_BYTES];
    if (!contexts[signs] || memcmp(bytes, last_bytes[signs], KEY_BYTES) != 0) {
        EVP_PKEY *key = (signs ? EVP_PKEY_new_raw_private_key : EVP_PKEY_new_raw_public_key)(
            EVP_PKEY_ED25519, NULL, bytes, KEY_BYTES);
        EVP_MD_CTX_free(contexts[signs]);
        contexts[signs] = EVP_MD_CTX_new();
        (void)(signs ? EVP_DigestSignInit : EVP_DigestVerifyInit)(contexts[signs], NULL, NULL, NULL,
                                                                  key);
        EVP_PKEY_free(key);
        memcpy(last_bytes[signs], bytes, KEY_BYTES);
    }
    return contexts[signs];
}

int openssl_ed25519_sign(uint8_t *signature, void *unused, const uint8_t *message,
                         unsigned long long len, const uint8_t *secret) {
    (void)unused;
    size_t length = SIGNATURE_BYTES;
    EVP_MD_CTX *context = ed25519_context(secret, true);
    return EVP_DigestSign(context, signature, &length, message, (size_t)len) > 0 ? 0 : -1;
}

int openssl_ed25519_verify(const uint8_t *signature, const uint8_t *message, unsigned long long len,
                           const uint8_t *public_key) {
    EVP_MD_CTX *context = ed25519_context(public_key, false);
    return EVP_DigestVerify(context, signature, SIGNATURE_BYTES, message, (size_t)len) > 0 ? 0 : -1;
}
