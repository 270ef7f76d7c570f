/* A libFuzzer target for the key parser. Besides crashes, it looks for broken promises. */
#include "command/key_format.h"
#include "command/key_parse.h"
#include "harness.h"

static void check_message(const struct error *error) {
    REQUIRE(error->text[0] != '\0' && strlen(error->text) < sizeof error->text - 1);
    for (const char *c = error->text; *c != '\0'; c++) {
        REQUIRE(*c >= ' ' && *c <= '~');
    }
}

/* PEM and DER are unambiguous, so every key comes back from them. */
static void check_round_trip(const struct key_type *type, const uint8_t *key, enum format format) {
    uint8_t file[FORMATTED_MAX_BYTES];
    uint8_t again[KEY_MAX_BYTES];
    struct error error;
    const size_t len = key_format(file, format, type, key);
    REQUIRE(key_parse(again, type, (struct span){file, len}, &error));
    REQUIRE(memcmp(key, again, type->size) == 0);
}

static void check_type(const struct key_type *type, struct span file) {
    uint8_t before[KEY_MAX_BYTES];
    uint8_t key[KEY_MAX_BYTES];
    fill(before, sizeof before, 6);
    memcpy(key, before, sizeof key);
    struct error error = {""};

    const bool found = key_parse(key, type, file, &error);
    const size_t written = found ? type->size : 0;
    REQUIRE(memcmp(key + written, before + written, sizeof key - written) == 0);
    if (!found) {
        check_message(&error);
    } else if (type->der != DER_NONE) {
        check_round_trip(type, key, FORMAT_PEM);
        check_round_trip(type, key, FORMAT_DER);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const struct span file = {data, size};
    check_type(&algorithm_x25519.secret_key, file);
    check_type(&algorithm_x25519.public_key, file);
    check_type(&algorithm_kummer.secret_key, file);
    check_type(&algorithm_kummer.public_key, file);
    check_type(&algorithm_ed25519.secret_key, file);
    check_type(&algorithm_ed25519.public_key, file);
    check_type(&algorithm_ed25519.result, file);
    return 0;
}
