#include "options.h"

#include "digits.h"
#include "files.h"

#include <getopt.h>
#include <string.h>
#include <strings.h>

/* The arguments that are not options. The longest command has five; a sixth shows an excess. */
enum { FILES_MAX = 3, WORDS_MAX = 2 + FILES_MAX + 1 };

/* Which options were given, of those that only some verbs take. */
struct given {
    bool format;
    bool output;
    bool context;
};

struct words {
    const char *at[WORDS_MAX];
    size_t count;
};

static void add_word(struct words *words, const char *word) {
    if (words->count < WORDS_MAX) {
        words->at[words->count++] = word;
    }
}

static bool parse_format(enum format *format, const char *name, struct error *error) {
    static const char *const names[FORMAT_COUNT] = {
        [FORMAT_HEX] = "hex", [FORMAT_RAW] = "raw", [FORMAT_BASE64] = "base64",
        [FORMAT_PEM] = "pem", [FORMAT_DER] = "der",
    };
    for (*format = FORMAT_HEX; *format < FORMAT_COUNT; (*format)++) {
        if (strcasecmp(name, names[*format]) == 0) {
            return true;
        }
    }
    return FAIL(error, "unknown format '%.20s'; use hex, raw, base64, pem or der", name);
}

static bool parse_context(struct variant *variant, const char *text, bool is_hex,
                          struct error *error) {
    struct span context = {(const uint8_t *)text, strlen(text)};
    uint8_t bytes[8 * RUNG_ED25519_MAX_CONTEXT_BYTES]; /* the digits may have separators */
    if (is_hex && context.len <= sizeof bytes) {
        const struct decoded hex = hex_decode(bytes, context);
        if (hex.stray != NULL || hex.ends_within_byte) {
            return FAIL(error, "--context-hex takes pairs of hex digits");
        }
        context = (struct span){bytes, hex.len};
    }
    if (context.len > RUNG_ED25519_MAX_CONTEXT_BYTES) {
        return FAIL(error, "the context is too long: it may have 255 bytes");
    }
    memcpy(variant->context, context.data, context.len);
    variant->context_len = context.len;
    return true;
}

static const struct verb_form {
    const char *name;
    enum verb verb;
    unsigned files;
    enum input inputs[FILES_MAX];
    const char *takes;
} verb_forms[] = {
    {"keygen", VERB_KEYGEN, 0, .takes = "no argument; name its output with -o FILE"},
    {"public", VERB_PUBLIC, 1, {INPUT_SECRET}, "one argument, SECRET_FILE"},
    {"derive",
     VERB_DERIVE,
     2,
     {INPUT_SECRET, INPUT_PUBLIC},
     "two arguments, SECRET_FILE and PEER_FILE"},
    {"sign",
     VERB_SIGN,
     2,
     {INPUT_SECRET, INPUT_MESSAGE},
     "two arguments, SECRET_FILE and MESSAGE_FILE"},
    {"verify",
     VERB_VERIFY,
     3,
     {INPUT_PUBLIC, INPUT_SIGNATURE, INPUT_MESSAGE},
     "three arguments, PUBLIC_FILE, SIGNATURE_FILE and MESSAGE_FILE"},
};

static bool is_about_signatures(enum verb verb) {
    return verb == VERB_SIGN || verb == VERB_VERIFY;
}

static bool parse_files(struct options *options, const struct verb_form *form,
                        const struct words *words, struct error *error) {
    if (words->count != 2 + form->files) {
        return FAIL(error, "%s takes %s", form->name, form->takes);
    }
    options->verb = form->verb;
    size_t streams = 0;
    for (size_t i = 0; i < form->files; i++) {
        options->paths[form->inputs[i]] = words->at[2 + i];
        streams += is_standard_stream(words->at[2 + i]);
    }
    return streams <= 1 || FAIL(error, "only one of the %s can come from standard input",
                                form->verb == VERB_DERIVE ? "two keys" : "files");
}

static bool parse_key_verb(struct options *options, const struct words *words,
                           struct error *error) {
    const bool signs = options->algorithm->derive == NULL;
    const char *choice = signs ? "keygen, public, sign or verify" : "keygen, public or derive";
    if (words->count < 2) {
        return FAIL(error, "%s needs a verb: %s", options->algorithm->name, choice);
    }
    for (size_t i = 0; i < sizeof verb_forms / sizeof verb_forms[0]; i++) {
        const struct verb_form *form = &verb_forms[i];
        const bool suits = signs ? form->verb != VERB_DERIVE : !is_about_signatures(form->verb);
        if (suits && strcmp(words->at[1], form->name) == 0) {
            return parse_files(options, form, words, error);
        }
    }
    return FAIL(error, "unknown verb '%.20s'; use %s", words->at[1], choice);
}

static bool options_suit_verb(const struct options *options, const struct given *given,
                              struct error *error) {
    const struct variant *variant = &options->variant;
    if ((given->context || variant->prehash) && !is_about_signatures(options->verb)) {
        return FAIL(error, "only sign and verify take a context or --prehash");
    }
    if (variant->zip215 && options->verb != VERB_VERIFY) {
        return FAIL(error, "only verify takes --zip215");
    }
    if (given->output && options->verb == VERB_VERIFY) {
        return FAIL(error, "verify writes no file; its answer is the exit status");
    }
    /* An unset shell variable must not turn Ed25519ctx into plain Ed25519. */
    if (given->context && variant->context_len == 0 && !variant->prehash) {
        return FAIL(error, "the context is empty; for plain Ed25519, give none");
    }
    return true;
}

static bool parse_words(struct options *options, const struct words *words,
                        const struct given *given, struct error *error) {
    static const char commands[] = "x25519, kummer, ed25519, info or selftest";
    if (words->count == 0) {
        return FAIL(error, "no command given; use %s", commands);
    }
    const char *command = words->at[0];
    options->algorithm = algorithm_named(command);
    if (options->algorithm != NULL) {
        return parse_key_verb(options, words, error) && options_suit_verb(options, given, error);
    }
    if (strcmp(command, "info") == 0) {
        options->verb = VERB_INFO;
    } else if (strcmp(command, "selftest") == 0) {
        options->verb = VERB_SELFTEST;
    } else if (strcmp(command, "help") == 0) {
        options->verb = VERB_HELP;
        return true;
    } else {
        return FAIL(error, "unknown command '%.20s'; use %s", command, commands);
    }
    if (words->count > 1 || given->output || given->format) {
        return FAIL(error, "%s takes no argument, and no option but --backend", command);
    }
    return options_suit_verb(options, given, error);
}

bool options_parse(struct options *options, int argc, char **argv, struct error *error) {
    enum { WORD = 1 }; /* what getopt gives for an argument that is no option */
    enum { BACKEND = 256, CONTEXT, CONTEXT_HEX, FORCE, FORMAT, PREHASH, ZIP215 };
    static const struct option long_options[] = {
        {"backend", required_argument, NULL, BACKEND},
        {"context", required_argument, NULL, CONTEXT},
        {"context-hex", required_argument, NULL, CONTEXT_HEX},
        {"force", no_argument, NULL, FORCE},
        {"format", required_argument, NULL, FORMAT},
        {"help", no_argument, NULL, 'h'},
        {"output", required_argument, NULL, 'o'},
        {"prehash", no_argument, NULL, PREHASH},
        {"version", no_argument, NULL, 'V'},
        {"zip215", no_argument, NULL, ZIP215},
        {NULL, 0, NULL, 0},
    };
    *options = (struct options){.output_path = "-", .format = FORMAT_HEX};
    struct words words = {0};
    struct given given = {0};

    while (optind < argc) {
        const char *argument = argv[optind];
        /* '-' lets options follow words even under POSIXLY_CORRECT; ':' leaves messages to us. */
        const int option = getopt_long(argc, argv, "-:ho:V", long_options, NULL);
        given.output |= option == 'o' || option == FORCE;
        given.format |= option == FORMAT;
        given.context |= option == CONTEXT || option == CONTEXT_HEX;
        switch (option) {
        case WORD:
            add_word(&words, argument);
            break;
        case -1: /* "--" */
            while (optind < argc) {
                add_word(&words, argv[optind++]);
            }
            break;
        case 'h':
        case 'V':
            options->verb = option == 'h' ? VERB_HELP : VERB_VERSION;
            return true;
        case 'o':
            options->output_path = optarg;
            break;
        case BACKEND:
            options->backend = optarg;
            break;
        case FORCE:
            options->force = true;
            break;
        case FORMAT:
            if (!parse_format(&options->format, optarg, error)) {
                return false;
            }
            break;
        case CONTEXT:
        case CONTEXT_HEX:
            if (!parse_context(&options->variant, optarg, option == CONTEXT_HEX, error)) {
                return false;
            }
            break;
        case PREHASH:
            options->variant.prehash = true;
            break;
        case ZIP215:
            options->variant.zip215 = true;
            break;
        case ':':
            return FAIL(error, "option '%s' needs a value", argument);
        default:
            return FAIL(error, "unknown option '%.20s'", argument);
        }
    }
    return parse_words(options, &words, &given, error);
}
