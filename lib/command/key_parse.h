/* Finds the key or signature in a file's contents, whichever way it was saved. */
#ifndef RUNG_COMMAND_KEY_PARSE_H
#define RUNG_COMMAND_KEY_PARSE_H

#include "algorithm.h"
#include "error.h"
#include "span.h"

/* Tries PEM, hex, base64, DER and raw, in that order. Writes type->size bytes to `key` on success,
 * and nothing on failure. */
bool key_parse(uint8_t *key, const struct key_type *type, struct span file, struct error *error);

#endif
