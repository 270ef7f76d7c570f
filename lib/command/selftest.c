#include "selftest.h"

#include "digits.h"

#include <stdio.h>
#include <string.h>

struct known_answer {
    const struct algorithm *algorithm;
    const char *secret;
    const char *public_key;
    const char *peer;
    const char *shared;
    const char *invalid_peer;
};

static const struct known_answer known_answers[] = {
    {
        /* RFC 7748, section 6.1; then a point of order 8 */
        .algorithm = &algorithm_x25519,
        .secret = "77076d0a7318a57d3c16c17251b26645df4c2f87ebc0992ab177fba51db92c2a",
        .public_key = "8520f0098930a754748b7ddcb43ef75a0dbf3a0d26381af4eba4a98eaa9b4e6a",
        .peer = "de9edb7d7b7dc1b4d35b61c2ece435373f8343c85b78674dadfc7e146f882b4f",
        .shared = "4a5d9d5ba4ce2de1728e3bf480350f25e07e21c947d19e3376f09b3c1e161742",
        .invalid_peer = "e0eb7a7c3b41b8ae1656e3faf19fc46ada098deb9c32b1fd866205165f49b800",
    },
    {
        /* tests/vectors/kummer_dh.json, case 0; then case 6, which is off the surface */
        .algorithm = &algorithm_kummer,
        .secret = "d952bcd1b0aa366e09162edd5f30db8c4d9a46473a6ad6b44ddf506a4a1b89fc",
        .public_key = "a9beb366585f27c2cf45a679c09c9663b16485e89d2e4569"
                      "b3cb5178a1f7a92d74cea2e219f83d1a8b9fb9b46233621d",
        .peer = "0dabe88bd73f01cb1b8ed944704abd732e0001defe561313"
                "ddf42b4385140d035e9f5263111a79cc567c86372c24b530",
        .shared = "8493dd7c31115f08fbf56276466f853738b446e49ca512ef"
                  "5ceffdee576abd0f8bbc60f80241e4a977180bbffdb9ae34",
        .invalid_peer = "a4e6ed24ec636a8ac0a1271e5866279238aaf84e58056d8f"
                        "2fa8edd094ba97ae8b15442ee2db611a91bfe39469733a92",
    },
};

struct value {
    uint8_t bytes[KEY_MAX_BYTES];
};

static struct value from_hex(const char *hex) {
    struct value value = {{0}};
    hex_decode(value.bytes, (struct span){(const uint8_t *)hex, strlen(hex)});
    return value;
}

static bool is_equal(struct value a, struct value b) {
    return memcmp(a.bytes, b.bytes, sizeof a.bytes) == 0;
}

static bool gives_known_answers(const struct known_answer *known) {
    const struct algorithm *algorithm = known->algorithm;
    const struct value secret = from_hex(known->secret);
    const struct value peer = from_hex(known->peer);
    const struct value invalid_peer = from_hex(known->invalid_peer);
    const struct value zero = {{0}};
    struct value out = zero;
    return algorithm->compute_public(out.bytes, secret.bytes) == RUNG_OK &&
           is_equal(out, from_hex(known->public_key)) &&
           algorithm->derive(out.bytes, secret.bytes, peer.bytes) == RUNG_OK &&
           is_equal(out, from_hex(known->shared)) &&
           algorithm->derive(out.bytes, secret.bytes, invalid_peer.bytes) == RUNG_ERR_POINT &&
           is_equal(out, zero);
}

/* A group of four, which may have a kernel of its own, and one more. The second is rejected. */
static bool batches_as_known(const struct known_answer *known) {
    enum { COUNT = 5, REJECTED = 1, SIZE = RUNG_X25519_POINT_BYTES };
    const struct value secret = from_hex(known->secret);
    const struct value peer = from_hex(known->peer);
    const struct value invalid_peer = from_hex(known->invalid_peer);
    const struct value shared = from_hex(known->shared);
    const struct value zero = {{0}};
    uint8_t scalars[COUNT * SIZE];
    uint8_t points[COUNT * SIZE];
    uint8_t out[COUNT * SIZE];
    int8_t status[COUNT];
    for (size_t i = 0; i < COUNT; i++) {
        memcpy(scalars + SIZE * i, secret.bytes, SIZE);
        memcpy(points + SIZE * i, i == REJECTED ? invalid_peer.bytes : peer.bytes, SIZE);
    }
    bool passed = rung_x25519_batch(out, status, scalars, points, COUNT) == RUNG_ERR_POINT;
    for (size_t i = 0; i < COUNT; i++) {
        passed &= status[i] == (i == REJECTED ? RUNG_ERR_POINT : RUNG_OK) &&
                  memcmp(out + SIZE * i, i == REJECTED ? zero.bytes : shared.bytes, SIZE) == 0;
    }
    return passed;
}

/* RFC 8032, section 7.3, which uses SHA-512 and every kernel of Ed25519. */
static bool signs_as_known(void) {
    const struct value seed =
        from_hex("833fe62409237b9d62ec77587520911e9a759cec1d19755b7da901b96dca3d42");
    const struct value known =
        from_hex("98a70222f0b8121aa9d30f813d683f809e462b469c7ff87639499bb94e6dae41"
                 "31f85042463c2a355a2003d062adf5aaa10b8c61e636062aaad11c2a26083406");
    rung_ed25519_key key;
    uint8_t public_key[RUNG_ED25519_PUBLIC_KEY_BYTES];
    uint8_t digest[RUNG_SHA512_BYTES];
    struct value out = {{0}};
    return rung_ed25519_expand(&key, public_key, seed.bytes) == RUNG_OK &&
           rung_sha512(digest, (const uint8_t *)"abc", 3) == RUNG_OK &&
           rung_ed25519ph_sign(out.bytes, digest, NULL, 0, &key) == RUNG_OK &&
           is_equal(out, known) &&
           rung_ed25519ph_verify(out.bytes, digest, NULL, 0, public_key) == RUNG_OK &&
           rung_ed25519ph_verify_zip215(out.bytes, digest, NULL, 0, public_key) == RUNG_OK &&
           rung_ed25519_verify(out.bytes, digest, sizeof digest, public_key) == RUNG_ERR_SIGNATURE;
}

static bool report(const char *subject, const char *check, bool passed) {
    printf("%-11s %-7s %s\n", subject, check, passed ? "ok" : "FAILED");
    return passed;
}

static bool check_backend(const char *name) {
    const bool selected = rung_backend_select(name) == RUNG_OK;
    bool passed = true;
    for (size_t i = 0; i < sizeof known_answers / sizeof known_answers[0]; i++) {
        const struct known_answer *known = &known_answers[i];
        const bool right = selected && gives_known_answers(known) &&
                           (known->algorithm != &algorithm_x25519 || batches_as_known(known));
        passed &= report(name, known->algorithm->name, right);
    }
    passed &= report(name, algorithm_ed25519.name, selected && signs_as_known());
    return passed;
}

static bool generator_varies(void) {
    struct value first = {{0}};
    struct value second = {{0}};
    return rung_random(first.bytes, sizeof first.bytes) == RUNG_OK &&
           rung_random(second.bytes, sizeof second.bytes) == RUNG_OK && !is_equal(first, second);
}

enum status run_selftest(const char *only_backend) {
    bool passed = true;
    for (size_t i = 0; rung_backend_name(i) != NULL; i++) {
        const char *name = rung_backend_name(i);
        if (only_backend == NULL || strcmp(name, only_backend) == 0) {
            passed &= check_backend(name);
        }
    }
    passed &= report("system", "random", generator_varies());
    if (!passed) {
        fputs("rung: the self-test failed; do not use this build\n", stderr);
    }
    return passed ? STATUS_OK : STATUS_ERROR;
}
