/* Writes a key, a shared secret or a signature in one of the output formats. */
#ifndef RUNG_COMMAND_KEY_FORMAT_H
#define RUNG_COMMAND_KEY_FORMAT_H

#include "algorithm.h"
#include "pem.h"

enum format { FORMAT_HEX, FORMAT_RAW, FORMAT_BASE64, FORMAT_PEM, FORMAT_DER, FORMAT_COUNT };

/* A signature in hex, with its line ending, is longer than any PEM. */
enum { FORMATTED_MAX_BYTES = 2 * KEY_MAX_BYTES + 1 };

bool format_suits(enum format format, const struct key_type *type);

/* Returns how many bytes it wrote. The format must suit the type. */
size_t key_format(uint8_t out[FORMATTED_MAX_BYTES], enum format format, const struct key_type *type,
                  const uint8_t *key);

#endif
