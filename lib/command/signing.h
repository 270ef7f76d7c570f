/* Signs and verifies a file with Ed25519, in a fixed amount of memory. */
#ifndef RUNG_COMMAND_SIGNING_H
#define RUNG_COMMAND_SIGNING_H

#include "options.h"

bool sign_file(uint8_t signature[64], const uint8_t seed[32], const char *path,
               const struct variant *variant, struct error *error);

/* Sets the message unless the result is STATUS_OK. */
enum status verify_file(const uint8_t signature[64], const uint8_t public_key[32], const char *path,
                        const struct variant *variant, struct error *error);

#endif
