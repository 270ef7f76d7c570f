/* The public SHA-512 functions. In the provable subset (docs/c-subset.md). */
#include "sha512.h"

#include "prelude.h"

int rung_sha512(uint8_t out[64], const uint8_t *msg, size_t len) {
    uint8_t hash[200] = {0};
    hash_message(hash, msg, len);
    bytes_copy(out, hash, 64);
    RUNG_WIPE(hash);
    RUNG_SCRUB();
    return RUNG_OK;
}

int rung_sha512_init(rung_sha512_state *hasher) {
    hash_start(hasher->hash);
    return RUNG_OK;
}

int rung_sha512_update(rung_sha512_state *hasher, const uint8_t *msg, size_t len) {
    hash_update(hasher->hash, msg, len);
    RUNG_SCRUB();
    return RUNG_OK;
}

int rung_sha512_final(rung_sha512_state *hasher, uint8_t out[64]) {
    hash_digest(out, hasher->hash);
    rung_wipe(hasher, sizeof(rung_sha512_state));
    RUNG_SCRUB();
    return RUNG_OK;
}
