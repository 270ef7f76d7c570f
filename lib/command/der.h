/* X25519 and Ed25519 keys in DER (RFC 8410): PKCS #8 for a secret key, SubjectPublicKeyInfo for a
 * public one. Other keys are recognized only so that the message can say what they are. */
#ifndef RUNG_COMMAND_DER_H
#define RUNG_COMMAND_DER_H

#include "algorithm.h"
#include "error.h"
#include "span.h"

enum { DER_MAX_BYTES = 48 };

/* Whether the bytes are DER, perhaps truncated, and so must not be taken as a raw key. Random
 * bytes of the key's size pass with a chance below 2^-38. */
bool der_recognize(struct span bytes, const struct key_type *type);

bool der_read(uint8_t *key, const struct key_type *type, struct span bytes, struct error *error);

/* Returns how many bytes it wrote. The type must have a DER form. */
size_t der_write(uint8_t out[DER_MAX_BYTES], const struct key_type *type, const uint8_t *key);

#endif
