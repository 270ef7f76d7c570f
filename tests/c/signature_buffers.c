/* Usage: signature_buffers BACKEND overlap|guard|splits
 * Wherever the buffers of SHA-512 and Ed25519 are, and however a stream is cut, a call gives the
 * same result, and touches nothing beyond them. */
#define _DEFAULT_SOURCE

#include "guard.h"

enum { ARENA_BYTES = 512, MESSAGE_BYTES = 70, CONTEXT_BYTES = 9, STREAM_BYTES = 2200 };
enum variant { PURE, CTX, PH, VARIANTS };

static rung_ed25519_key key;
static uint8_t public_key[32];

/* For PH, the message stands for a digest. */
static void sign(int variant, uint8_t *sig, const uint8_t *msg, size_t len, const uint8_t *context,
                 const rung_ed25519_key *with) {
    REQUIRE((variant == PURE ? rung_ed25519_sign(sig, msg, len, with)
             : variant == CTX
                 ? rung_ed25519ctx_sign(sig, msg, len, context, CONTEXT_BYTES, with)
                 : rung_ed25519ph_sign(sig, msg, context, CONTEXT_BYTES, with)) == RUNG_OK);
}

static bool verifies(int variant, const uint8_t *sig, const uint8_t *msg, size_t len,
                     const uint8_t *context, const uint8_t *by) {
    if (variant == PH) {
        return rung_ed25519ph_verify(sig, msg, context, CONTEXT_BYTES, by) == RUNG_OK &&
               rung_ed25519ph_verify_zip215(sig, msg, context, CONTEXT_BYTES, by) == RUNG_OK;
    }
    if (variant == CTX) {
        return rung_ed25519ctx_verify(sig, msg, len, context, CONTEXT_BYTES, by) == RUNG_OK &&
               rung_ed25519ctx_verify_zip215(sig, msg, len, context, CONTEXT_BYTES, by) == RUNG_OK;
    }
    return rung_ed25519_verify(sig, msg, len, by) == RUNG_OK &&
           rung_ed25519_verify_zip215(sig, msg, len, by) == RUNG_OK;
}

/* The message, the key and the context lie side by side, and the output is at `at`. */
static void check_output_at(int variant, size_t at) {
    enum { MESSAGE = 65, KEY = MESSAGE + MESSAGE_BYTES, CONTEXT = KEY + sizeof key };
    uint8_t arena[ARENA_BYTES];
    uint8_t expected[ARENA_BYTES];
    fill(arena, sizeof arena, 1);
    memcpy(arena + KEY, &key, sizeof key);
    memcpy(expected, arena, sizeof arena);
    sign(variant, expected + at, arena + MESSAGE, MESSAGE_BYTES, arena + CONTEXT, &key);
    sign(variant, arena + at, arena + MESSAGE, MESSAGE_BYTES, arena + CONTEXT,
         (const rung_ed25519_key *)(arena + KEY));
    REQUIRE(memcmp(arena, expected, sizeof arena) == 0);

    rung_sha512(expected + at, arena + MESSAGE, 2 * (size_t)MESSAGE_BYTES);
    rung_sha512(arena + at, arena + MESSAGE, 2 * (size_t)MESSAGE_BYTES);
    REQUIRE(memcmp(arena, expected, sizeof arena) == 0);
}

/* Either output of key expansion overlaps the seed. */
static void check_seed_at(size_t at) {
    enum { KEY = 33, PUBLIC = KEY + sizeof key };
    uint8_t arena[ARENA_BYTES];
    uint8_t expected[ARENA_BYTES];
    fill(arena, sizeof arena, 2);
    memcpy(expected, arena, sizeof arena);
    rung_ed25519_expand((rung_ed25519_key *)(expected + KEY), expected + PUBLIC, arena + at);
    rung_ed25519_expand((rung_ed25519_key *)(arena + KEY), arena + PUBLIC, arena + at);
    REQUIRE(memcmp(arena, expected, sizeof arena) == 0);
}

static void check_overlap(void) {
    for (size_t at = 0; at < 242; at++) {
        check_output_at(PURE, at);
        check_output_at(at % 2 == 0 ? CTX : PH, at);
    }
    for (size_t at = 0; at < 162; at++) {
        check_seed_at(at);
    }
}

/* Room for `len` bytes against the start or the end of a page, beyond which access faults. */
static void *guarded(size_t len, bool at_end) {
    const size_t page = (size_t)sysconf(_SC_PAGESIZE);
    return guarded_page(page) + (at_end ? page - len : 0);
}

/* A copy that cannot be written. */
static const void *sealed(const void *bytes, size_t len, bool at_end) {
    const size_t page = (size_t)sysconf(_SC_PAGESIZE);
    uint8_t *start = guarded_page(page);
    uint8_t *copy = memcpy(start + (at_end ? page - len : 0), bytes, len);
    REQUIRE(mprotect(start, page, PROT_READ) == 0);
    return copy;
}

/* Each stream gets the message in two pieces, and the signer's second pass is cut elsewhere. */
static void check_streams(const uint8_t *msg, size_t len, size_t cut, bool at_end) {
    static void *places[2][4];
    void **place = places[at_end];
    const size_t sizes[4] = {sizeof(rung_sha512_state), sizeof(rung_ed25519_verifier),
                             sizeof(rung_ed25519_signer), 64};
    for (size_t i = 0; i < 4; i++) {
        place[i] = place[i] != NULL ? place[i] : guarded(sizes[i], at_end);
    }
    uint8_t expected[64];
    uint8_t *out = place[3];

    rung_sha512(expected, msg, len);
    REQUIRE(!rung_sha512_init(place[0]) && !rung_sha512_update(place[0], msg, cut) &&
            !rung_sha512_update(place[0], msg + cut, len - cut) &&
            !rung_sha512_final(place[0], out) && memcmp(out, expected, 64) == 0);

    rung_ed25519_sign(expected, msg, len, &key);
    REQUIRE(!rung_ed25519_signer_init(place[2], &key) &&
            !rung_ed25519_signer_update(place[2], msg, cut) &&
            !rung_ed25519_signer_update(place[2], msg + cut, len - cut) &&
            !rung_ed25519_signer_rewind(place[2]) &&
            !rung_ed25519_signer_update(place[2], msg, len - cut) &&
            !rung_ed25519_signer_update(place[2], msg + len - cut, cut) &&
            !rung_ed25519_signer_final(place[2], out) && memcmp(out, expected, 64) == 0);

    REQUIRE(!rung_ed25519_verifier_init(place[1], out, public_key) &&
            !rung_ed25519_verifier_update(place[1], msg, cut) &&
            !rung_ed25519_verifier_update(place[1], msg + cut, len - cut) &&
            !rung_ed25519_verifier_final(place[1]));
}

static void check_guard(bool at_end) {
    static const size_t lengths[] = {0, 1, 47, 48, 64, 111, 112, 128, 192, 1024, 1025};
    uint8_t bytes[STREAM_BYTES];
    fill(bytes, sizeof bytes, 3);
    rung_ed25519_key *made = guarded(sizeof key, at_end);
    uint8_t *made_public = guarded(32, at_end);
    rung_ed25519_expand(made, made_public, sealed(bytes, 32, at_end));
    const rung_ed25519_key *with = sealed(made, sizeof key, at_end);
    const uint8_t *by = sealed(made_public, 32, at_end);
    const uint8_t *context = sealed(bytes, CONTEXT_BYTES, at_end);
    uint8_t *sig = guarded(64, at_end);
    for (size_t i = 0; i < COUNT(lengths); i++) {
        const size_t len = lengths[i];
        const uint8_t *msg = sealed(bytes, len, at_end);
        for (int variant = PURE; variant < (len == 64 ? VARIANTS : PH); variant++) {
            sign(variant, sig, msg, len, context, with);
            REQUIRE(verifies(variant, sealed(sig, 64, at_end), msg, len, context, by));
        }
        check_streams(msg, len, len / 2, at_end);
    }
}

/* Every cut of a message of over two blocks, then those near the pieces that a signer copies. */
static void check_splits(void) {
    uint8_t bytes[STREAM_BYTES];
    fill(bytes, sizeof bytes, 4);
    for (size_t cut = 0; cut <= 300; cut++) {
        check_streams(bytes, 300, cut, false);
    }
    for (size_t cut = 1023; cut <= 1025; cut++) {
        check_streams(bytes, 2048, cut, false);
        check_streams(bytes, sizeof bytes, cut, false);
    }
}

int main(int argc, char **argv) {
    REQUIRE(argc == 3);
    select_backend(argv[1]);
    uint8_t seed[32];
    fill(seed, sizeof seed, 5);
    rung_ed25519_expand(&key, public_key, seed);
    if (strcmp(argv[2], "guard") == 0) {
        check_guard(false);
        check_guard(true);
    } else {
        (strcmp(argv[2], "overlap") == 0 ? check_overlap : check_splits)();
    }
    return 0;
}
