/* The verbs keygen, public, derive, sign and verify. */
#ifndef RUNG_COMMAND_KEYS_H
#define RUNG_COMMAND_KEYS_H

#include "options.h"

/* Runs the verb, and reports any failure on standard error. */
enum status run_key_verb(const struct options *options);

#endif
