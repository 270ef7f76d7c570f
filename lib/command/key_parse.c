#include "key_parse.h"

#include "der.h"
#include "digits.h"
#include "pem.h"
#include "text.h"

#include <string.h>

/* What may stand around a key that was copied out of a program or a message. */
#define WRAPPING WHITE_SPACE "\"'`()[]{},;"

struct scratch {
    uint8_t ascii[KEY_FILE_MAX_BYTES];
    uint8_t bytes[KEY_FILE_MAX_BYTES];
};

/* What else a value of the wrong size may be. */
static const char *guess_from_size(const struct key_type *type, size_t len) {
    if (type->is_signature) {
        return len == algorithm_ed25519.public_key.size ? ", or is a key" : "";
    }
    if (len == algorithm_ed25519.result.size && type->der == DER_ED25519) {
        return type->is_secret ? ", or is a seed with the wrong public key, or a signature"
                               : ", and may be a signature or a secret key";
    }
    if (len == algorithm_kummer.public_key.size) {
        return ", and may be a Kummer public key";
    }
    return len == algorithm_kummer.secret_key.size ? ", or is a secret key or an X25519 key" : "";
}

static bool fail_on_size(const struct key_type *type, size_t len, const char *form,
                         struct error *error) {
    return FAIL(error, "the %s is %s%s: it has %zu bytes (read as %s), but %s has %zu",
                noun_of(type), len < type->size ? "truncated" : "too long",
                guess_from_size(type, len), len, form, type->name, type->size);
}

/* libsodium and Go keep an Ed25519 secret key as the seed and then its public key. */
static bool take_key_pair(uint8_t *key, const struct key_type *type, struct span bytes) {
    uint8_t public_key[KEY_MAX_BYTES];
    if (type != &algorithm_ed25519.secret_key || bytes.len != 2 * type->size ||
        algorithm_ed25519.compute_public(public_key, bytes.data) != RUNG_OK ||
        memcmp(public_key, bytes.data + type->size, type->size) != 0) {
        return false;
    }
    memcpy(key, bytes.data, type->size);
    return true;
}

/* DER, or else the key itself. Text comes here too once it is decoded, because the body of an
 * X25519 PEM block has the size of a Kummer public key. */
static bool parse_bytes(uint8_t *key, const struct key_type *type, struct span bytes,
                        const char *form, struct error *error) {
    if (take_key_pair(key, type, bytes)) {
        return true;
    }
    if (der_recognize(bytes, type)) {
        return der_read(key, type, bytes, error);
    }
    if (bytes.len != type->size) {
        return fail_on_size(type, bytes.len, form, error);
    }
    memcpy(key, bytes.data, bytes.len);
    return true;
}

/* Names the formats of other programs that are easily taken for ours, or returns NULL. */
static const char *describe_foreign(struct span text) {
    static const struct {
        const char *mark;
        const char *description;
    } formats[] = {
        {"ssh-ed25519 ", "an OpenSSH Ed25519 key"},
        {"ssh-rsa ", "an OpenSSH RSA key"},
        {"ecdsa-sha2-", "an OpenSSH ECDSA key"},
        {"AGE-SECRET-KEY-", "an age key"},
        {"untrusted comment:", "a minisign or signify file"},
        {"\"kty\"", "a JSON Web Key"},
        {"[Interface]", "a WireGuard configuration (save one key's value on its own)"},
        {"[Peer]", "a WireGuard configuration (save one key's value on its own)"},
    };
    for (size_t i = 0; i < sizeof formats / sizeof formats[0]; i++) {
        if (span_contains(text, formats[i].mark)) {
            return formats[i].description;
        }
    }
    return NULL;
}

static bool fail_on_stray(const struct key_type *type, struct span text, const uint8_t *stray,
                          const char *form, struct error *error) {
    const struct position at = text_position(text, stray);
    return FAIL(error, "line %zu, column %zu is not %s; the file should hold one %s and no more",
                at.line, at.column, form, noun_of(type));
}

static bool parse_text(uint8_t *key, const struct key_type *type, struct span text, uint8_t *bytes,
                       struct error *error) {
    const struct span digits = span_trim(text, WRAPPING);
    if (digits.len == 0) {
        return FAIL(error, "the file is empty but for white space, punctuation or comments");
    }
    const char *foreign = describe_foreign(text);
    if (foreign != NULL) {
        return FAIL(error, "holds %s, but %s is needed", foreign, type->name);
    }

    const struct decoded hex = hex_decode(bytes, digits);
    if (hex.stray == NULL && hex.ends_within_byte) {
        return FAIL(error, "the %s is %s: it has %zu hex digits, but %s has %zu", noun_of(type),
                    hex.len < type->size ? "truncated" : "too long", hex.digits, type->name,
                    2 * type->size);
    }
    if (hex.stray == NULL) {
        return parse_bytes(key, type, (struct span){bytes, hex.len}, "hex", error);
    }

    /* Hex with a typing error is often valid base64, but real base64 is only a third hex digits. */
    const struct decoded base64 = base64_decode(bytes, digits);
    const bool is_whole = base64.stray == NULL && !base64.ends_within_byte;
    const bool is_nearly_hex = hex.digits >= type->size && hex.digits + 4 >= base64.digits;
    if (is_nearly_hex && !(is_whole && base64.len == type->size)) {
        return fail_on_stray(type, text, hex.stray, "a hex digit", error);
    }
    if (base64.stray != NULL) {
        return fail_on_stray(type, text, base64.stray, "hex or base64", error);
    }
    if (base64.ends_within_byte && base64.len == type->size) {
        return FAIL(error, "the %s is damaged or truncated: its base64 ends within a byte",
                    noun_of(type));
    }
    return parse_bytes(key, type, (struct span){bytes, base64.len}, "base64", error);
}

static bool parse_file(uint8_t *key, const struct key_type *type, struct span file,
                       struct scratch *scratch, struct error *error) {
    if (take_key_pair(key, type, file)) {
        return true;
    }
    struct span text = {scratch->ascii, 0};
    const bool is_text = text_to_ascii(scratch->ascii, &text.len, file, file.len == type->size);
    if (pem_recognize(text)) {
        return pem_read(key, type, text, scratch->bytes, error);
    }
    if (is_text) {
        text_blank_comments(scratch->ascii, text.len);
        return parse_text(key, type, text, scratch->bytes, error);
    }
    /* Not accepted, because a longer key of some other kind could end in the same byte. */
    if (file.len > type->size && span_trim(span_after(file, type->size), "\r\n").len == 0 &&
        !der_recognize(file, type)) {
        return FAIL(error, "the %s is too long: a line ending follows its %zu raw bytes",
                    noun_of(type), type->size);
    }
    return parse_bytes(key, type, file, "raw", error);
}

bool key_parse(uint8_t *key, const struct key_type *type, struct span file, struct error *error) {
    if (file.len == 0) {
        return FAIL(error, "the file is empty");
    }
    if (file.len > KEY_FILE_MAX_BYTES) {
        return FAIL(error, "the file is too large to be a %s: it is over 64 KiB", noun_of(type));
    }
    struct scratch scratch;
    const bool found = parse_file(key, type, file, &scratch, error);
    rung_wipe(scratch.ascii, file.len);
    rung_wipe(scratch.bytes, file.len);
    return found;
}
