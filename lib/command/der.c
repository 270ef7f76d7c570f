#include "der.h"

#include <string.h>

enum {
    TAG_INTEGER = 0x02,
    TAG_BIT_STRING = 0x03,
    TAG_OCTET_STRING = 0x04,
    TAG_OID = 0x06,
    TAG_SEQUENCE = 0x30,
    TAG_ATTRIBUTES = 0xa0,
    TAG_PUBLIC_KEY = 0x81,
};

#define OID_START "\x06\x03\x2b\x65" /* 1.3.101, which an enum der_id completes */
#define ENCRYPTED_KEY "an encrypted key (decrypt it with `openssl pkey`)"

struct signature {
    struct span start;
    const char *description;
};

/* How the algorithm identifier starts. */
static const struct signature algorithms[] = {
    {SPAN_OF(OID_START "\x6e"), "an X25519 key"},
    {SPAN_OF(OID_START "\x6f"), "an X448 key"},
    {SPAN_OF(OID_START "\x70"), "an Ed25519 key"},
    {SPAN_OF(OID_START "\x71"), "an Ed448 key"},
    {SPAN_OF("\x06\x07\x2a\x86\x48\xce\x3d\x02\x01"), "an EC key (such as P-256)"},
    {SPAN_OF("\x06\x07\x2a\x86\x48\xce\x38\x04\x01"), "a DSA key"},
    {SPAN_OF("\x06\x09\x2a\x86\x48\x86\xf7\x0d\x01\x01"), "an RSA key"},
    {SPAN_OF("\x06\x09\x2a\x86\x48\x86\xf7\x0d\x01\x03"), "a finite-field Diffie-Hellman key"},
    {SPAN_OF("\x06\x09\x2a\x86\x48\x86\xf7\x0d\x01\x05"), ENCRYPTED_KEY},
    {SPAN_OF("\x06\x0a\x2a\x86\x48\x86\xf7\x0d\x01\x0c"), ENCRYPTED_KEY},
    {SPAN_OF("\xa0\x03\x02\x01\x02"), "a certificate"},
};

/* How the outer sequence starts, in the older forms that have no algorithm identifier. */
static const struct signature traditional_forms[] = {
    {SPAN_OF("\x02\x01\x00\x02"), "an RSA or DSA key"},
    {SPAN_OF("\x02\x01\x01\x04"), "an EC key (such as P-256)"},
};

/* The parts that PKCS #8 and SubjectPublicKeyInfo share. A missing part is empty. */
struct envelope {
    struct span body;    /* all that is in the outer sequence */
    struct span version; /* only a secret key has one */
    struct span algorithm;
    struct span payload; /* the rest of the body */
    struct span trailer; /* what follows the outer sequence */
    bool truncated;
};

/* Moves an element with this tag from `in` to `content`, or returns false and changes nothing.
 * One that claims more bytes than are left gets those that are, and sets *truncated. */
static bool take(struct span *in, uint8_t tag, struct span *content, bool *truncated) {
    if (in->len < 2 || in->data[0] != tag) {
        return false;
    }
    size_t header = 2;
    size_t len = in->data[1];
    if (len >= 0x80) {
        header += len - 0x80;
        /* Two length bytes cover the largest file that is read. */
        if (header == 2 || header > 4 || header > in->len) {
            return false;
        }
        len = header == 3 ? in->data[2] : (size_t)in->data[2] << 8 | in->data[3];
    }
    *content = span_after(*in, header);
    if (len > content->len) {
        *truncated = true;
    } else {
        content->len = len;
    }
    *in = span_after(*in, header + content->len);
    return true;
}

static bool open_envelope(struct envelope *envelope, struct span bytes) {
    *envelope = (struct envelope){.trailer = bytes};
    if (!take(&envelope->trailer, TAG_SEQUENCE, &envelope->body, &envelope->truncated)) {
        return false;
    }
    envelope->payload = envelope->body;
    take(&envelope->payload, TAG_INTEGER, &envelope->version, &envelope->truncated);
    take(&envelope->payload, TAG_SEQUENCE, &envelope->algorithm, &envelope->truncated);
    envelope->trailer = span_trim(envelope->trailer, WHITE_SPACE);
    return true;
}

static const char *look_up(struct span bytes, const struct signature *table, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (span_starts_with(bytes, table[i].start)) {
            return table[i].description;
        }
    }
    return NULL;
}

/* What the envelope holds, or NULL if that is unknown. */
static const char *describe(const struct envelope *envelope) {
    const char *description =
        look_up(envelope->algorithm, algorithms, sizeof algorithms / sizeof algorithms[0]);
    return description != NULL ? description
                               : look_up(envelope->body, traditional_forms,
                                         sizeof traditional_forms / sizeof traditional_forms[0]);
}

bool der_recognize(struct span bytes, const struct key_type *type) {
    struct envelope envelope;
    if (!open_envelope(&envelope, bytes)) {
        return false;
    }
    const bool is_whole = !envelope.truncated && envelope.trailer.len == 0;
    return describe(&envelope) != NULL || (is_whole && bytes.len != type->size);
}

static bool find_secret_key(const struct envelope *envelope, struct span *key) {
    struct span rest = envelope->payload;
    struct span wrapper;
    struct span unused;
    bool truncated = false;
    if (envelope->version.len != 1 || envelope->version.data[0] > 1 ||
        !take(&rest, TAG_OCTET_STRING, &wrapper, &truncated) ||
        !take(&wrapper, TAG_OCTET_STRING, key, &truncated)) {
        return false;
    }
    /* RFC 5958 lets these two follow. */
    take(&rest, TAG_ATTRIBUTES, &unused, &truncated);
    take(&rest, TAG_PUBLIC_KEY, &unused, &truncated);
    return !truncated && wrapper.len == 0 && rest.len == 0;
}

static bool find_public_key(const struct envelope *envelope, struct span *key) {
    struct span rest = envelope->payload;
    struct span bits;
    bool truncated = false;
    /* A bit string starts with its count of unused bits. */
    if (!take(&rest, TAG_BIT_STRING, &bits, &truncated) || bits.len == 0 || bits.data[0] != 0) {
        return false;
    }
    *key = span_after(bits, 1);
    return !truncated && rest.len == 0;
}

bool der_read(uint8_t *key, const struct key_type *type, struct span bytes, struct error *error) {
    uint8_t oid_bytes[] = OID_START;
    oid_bytes[sizeof oid_bytes - 1] = (uint8_t)type->der;
    const struct span oid = {oid_bytes, sizeof oid_bytes};
    struct envelope envelope;
    if (!open_envelope(&envelope, bytes)) {
        return FAIL(error, "the key is damaged or truncated: it is not DER");
    }
    const char *description = describe(&envelope);
    if (description != NULL && type->der == DER_NONE) {
        return FAIL(error, "holds %s, but %s is needed, which has no PEM or DER form", description,
                    type->name);
    }
    const bool is_wanted = type->der != DER_NONE && span_starts_with(envelope.algorithm, oid);
    if (envelope.truncated && (is_wanted || description == NULL)) {
        return FAIL(error, "the key is truncated: its DER ends early");
    }
    if (!is_wanted) {
        return FAIL(error, "holds %s, but %s is needed",
                    description != NULL ? description : "DER of an unknown kind", type->name);
    }
    const bool is_secret = envelope.version.len != 0;
    if (is_secret != type->is_secret) {
        return FAIL(error, "holds a %s key, but %s is needed", is_secret ? "secret" : "public",
                    type->name);
    }
    struct span found;
    if (envelope.algorithm.len != oid.len ||
        !(is_secret ? find_secret_key : find_public_key)(&envelope, &found) ||
        found.len != type->size) {
        return FAIL(error, "the key is damaged: its DER is not as RFC 8410 describes");
    }
    if (envelope.trailer.len != 0) {
        return FAIL(error, "other data follows the DER key");
    }
    memcpy(key, found.data, found.len);
    return true;
}

size_t der_write(uint8_t out[DER_MAX_BYTES], const struct key_type *type, const uint8_t *key) {
    static const struct span secret[] = {SPAN_OF("\x30\x2e\x02\x01\x00\x30\x05" OID_START),
                                         SPAN_OF("\x04\x22\x04\x20")};
    static const struct span public[] = {SPAN_OF("\x30\x2a\x30\x05" OID_START),
                                         SPAN_OF("\x03\x21\x00")};
    const struct span *header = type->is_secret ? secret : public;
    const uint8_t id = (uint8_t)type->der;
    const struct span parts[] = {header[0], {&id, 1}, header[1], {key, type->size}};
    size_t len = 0;
    for (size_t i = 0; i < sizeof parts / sizeof parts[0]; i++) {
        memcpy(out + len, parts[i].data, parts[i].len);
        len += parts[i].len;
    }
    return len;
}
