/* The algorithms that the command offers, and the kinds of value that they use. */
#ifndef RUNG_COMMAND_ALGORITHM_H
#define RUNG_COMMAND_ALGORITHM_H

#include "rung.h"

#include <stdbool.h>

enum { KEY_MAX_BYTES = RUNG_ED25519_SIGNATURE_BYTES, KEY_FILE_MAX_BYTES = 64 * 1024 };

/* The last byte of the algorithm's identifier in RFC 8410. */
enum der_id { DER_NONE = 0, DER_X25519 = 0x6e, DER_ED25519 = 0x70 };

/* A key, or another value that is saved in the same formats. */
struct key_type {
    const char *name; /* with its article, for messages */
    size_t size;
    bool is_secret;
    bool is_signature;
    enum der_id der;
};

struct algorithm {
    const char *name;
    struct key_type secret_key;
    struct key_type public_key;
    struct key_type result; /* a shared secret or a signature */
    int (*compute_public)(uint8_t *out, const uint8_t *secret);
    /* These two are NULL for an algorithm that signs. */
    int (*derive)(uint8_t *out, const uint8_t *secret, const uint8_t *peer);
    const char *rejection; /* why `derive` can give RUNG_ERR_POINT */
};

extern const struct algorithm algorithm_x25519;
extern const struct algorithm algorithm_kummer;
extern const struct algorithm algorithm_ed25519;

/* The algorithm of that name, in any letter case, or NULL. */
const struct algorithm *algorithm_named(const char *name);

/* "key" or "signature", for messages. */
const char *noun_of(const struct key_type *type);

#endif
