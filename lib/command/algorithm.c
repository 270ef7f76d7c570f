#include "algorithm.h"

#include <strings.h>

const struct algorithm algorithm_x25519 = {
    .name = "x25519",
    .secret_key = {"an X25519 secret key", RUNG_X25519_SCALAR_BYTES, .is_secret = true,
                   .der = DER_X25519},
    .public_key = {"an X25519 public key", RUNG_X25519_POINT_BYTES, .der = DER_X25519},
    .result = {"a shared secret", RUNG_X25519_POINT_BYTES, .is_secret = true},
    .compute_public = rung_x25519_base,
    .derive = rung_x25519,
    .rejection = "it is a point of low order",
};

const struct algorithm algorithm_kummer = {
    .name = "kummer",
    .secret_key = {"a Kummer secret key", RUNG_KUMMER_SCALAR_BYTES, .is_secret = true},
    .public_key = {"a Kummer public key", RUNG_KUMMER_POINT_BYTES, .is_secret = false},
    .result = {"a shared secret", RUNG_KUMMER_POINT_BYTES, .is_secret = true},
    .compute_public = rung_kummer_public_key,
    .derive = rung_kummer_dh,
    .rejection = "it is off the surface, has a zero coordinate or has low order",
};

static int ed25519_public(uint8_t *out, const uint8_t *seed) {
    rung_ed25519_key key;
    const int status = rung_ed25519_expand(&key, out, seed);
    rung_wipe(&key, sizeof key);
    return status;
}

const struct algorithm algorithm_ed25519 = {
    .name = "ed25519",
    .secret_key = {"an Ed25519 secret key", RUNG_ED25519_SEED_BYTES, .is_secret = true,
                   .der = DER_ED25519},
    .public_key = {"an Ed25519 public key", RUNG_ED25519_PUBLIC_KEY_BYTES, .der = DER_ED25519},
    .result = {"an Ed25519 signature", RUNG_ED25519_SIGNATURE_BYTES, .is_signature = true},
    .compute_public = ed25519_public,
};

const struct algorithm *algorithm_named(const char *name) {
    const struct algorithm *const all[] = {&algorithm_x25519, &algorithm_kummer,
                                           &algorithm_ed25519};
    for (size_t i = 0; i < sizeof all / sizeof all[0]; i++) {
        if (strcasecmp(name, all[i]->name) == 0) {
            return all[i];
        }
    }
    return NULL;
}

const char *noun_of(const struct key_type *type) {
    return type->is_signature ? "signature" : "key";
}
