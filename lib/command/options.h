/* The command line. */
#ifndef RUNG_COMMAND_OPTIONS_H
#define RUNG_COMMAND_OPTIONS_H

#include "algorithm.h"
#include "error.h"
#include "key_format.h"

enum verb {
    VERB_HELP,
    VERB_VERSION,
    VERB_INFO,
    VERB_SELFTEST,
    VERB_KEYGEN,
    VERB_PUBLIC,
    VERB_DERIVE,
    VERB_SIGN,
    VERB_VERIFY
};

enum status { STATUS_OK = 0, STATUS_REJECTED = 1, STATUS_ERROR = 2 };

/* Which variant of Ed25519 signs or verifies. */
struct variant {
    uint8_t context[RUNG_ED25519_MAX_CONTEXT_BYTES];
    size_t context_len;
    bool prehash;
    bool zip215;
};

/* The files that a verb may read. */
enum input { INPUT_SECRET, INPUT_PUBLIC, INPUT_SIGNATURE, INPUT_MESSAGE, INPUT_COUNT };

struct options {
    enum verb verb;
    const struct algorithm *algorithm;
    const char *paths[INPUT_COUNT]; /* NULL for those that the verb does not read */
    struct variant variant;
    const char *output_path;
    const char *backend; /* NULL for the default */
    enum format format;
    bool force;
};

extern const char usage[];

bool options_parse(struct options *options, int argc, char **argv, struct error *error);

#endif
