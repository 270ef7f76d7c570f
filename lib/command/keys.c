#include "keys.h"

#include "files.h"
#include "key_parse.h"
#include "signing.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

/* All that must be wiped, whichever way the verb ends. */
struct secrets {
    uint8_t file[KEY_FILE_MAX_BYTES + 1]; /* the extra byte shows that a file is too large */
    uint8_t inputs[INPUT_MESSAGE][KEY_MAX_BYTES]; /* all but the message */
    uint8_t result[KEY_MAX_BYTES];
    uint8_t formatted[FORMATTED_MAX_BYTES];
};

static const char *input_name(const char *path) {
    return is_standard_stream(path) ? "standard input" : path;
}

/* Whether a missing file's name is more likely a key, which a message must not repeat. */
static bool is_key_in_place_of_path(const char *path, const struct key_type *type, uint8_t *key) {
    struct error ignored;
    const struct span text = {(const uint8_t *)path, strlen(path)};
    return access(path, F_OK) != 0 && key_parse(key, type, text, &ignored);
}

static bool load_key(uint8_t *key, const struct key_type *type, const char *path,
                     struct secrets *secrets) {
    struct error error;
    struct span file = {secrets->file, 0};
    if (file_read(path, secrets->file, sizeof secrets->file, &file.len, &error) &&
        key_parse(key, type, file, &error)) {
        return true;
    }
    if (is_key_in_place_of_path(path, type, key)) {
        fprintf(stderr,
                "rung: no such file, and its name looks like a %s. Other users can see the command "
                "line, so give it in a file or on standard input (-)\n",
                noun_of(type));
    } else {
        fprintf(stderr, "rung: %s: %s\n", input_name(path), error.text);
    }
    return false;
}

static const struct key_type *result_type(const struct options *options) {
    if (options->verb == VERB_KEYGEN) {
        return &options->algorithm->secret_key;
    }
    return options->verb == VERB_PUBLIC ? &options->algorithm->public_key
                                        : &options->algorithm->result;
}

static bool check_output(const struct options *options, struct error *error) {
    const struct key_type *type = result_type(options);
    if (!format_suits(options->format, type)) {
        return FAIL(error, "%s has no PEM or DER form; use hex, base64 or raw", type->name);
    }
    const bool is_binary = options->format == FORMAT_RAW || options->format == FORMAT_DER;
    if (is_binary && is_standard_stream(options->output_path) && isatty(STDOUT_FILENO)) {
        return FAIL(error, "will not write binary data to a terminal; use -o FILE or a pipe");
    }
    const char *secret = options->paths[INPUT_SECRET];
    if (secret != NULL && file_is_same(secret, options->output_path)) {
        return FAIL(error, "the output is the secret key's own file, which even --force keeps");
    }
    const char *message = options->paths[INPUT_MESSAGE];
    if (message != NULL && file_is_same(message, options->output_path)) {
        return FAIL(error, "the output is the message's own file, which even --force keeps");
    }
    return true;
}

static enum status report(const char *subject, const struct error *error, enum status status) {
    fprintf(stderr, "rung: %s: %s\n", subject, error->text);
    return status;
}

static bool load_inputs(const struct options *options, struct secrets *secrets) {
    const struct algorithm *algorithm = options->algorithm;
    const struct key_type *const types[INPUT_MESSAGE] = {
        &algorithm->secret_key, &algorithm->public_key, &algorithm->result};
    for (size_t i = 0; i < INPUT_MESSAGE; i++) {
        const char *path = options->paths[i];
        if (path != NULL && !load_key(secrets->inputs[i], types[i], path, secrets)) {
            return false;
        }
    }
    return true;
}

static enum status sign(const struct options *options, struct secrets *secrets) {
    const struct output output = {options->output_path, false, options->force};
    const char *message = options->paths[INPUT_MESSAGE];
    struct error error;
    /* A message may take minutes to read, and a pipe cannot be read again. */
    if (!file_may_write(&output, &error)) {
        return report(output.path, &error, STATUS_ERROR);
    }
    if (!sign_file(secrets->result, secrets->inputs[INPUT_SECRET], message, &options->variant,
                   &error)) {
        return report(input_name(message), &error, STATUS_ERROR);
    }
    return STATUS_OK;
}

static enum status verify(const struct options *options, const struct secrets *secrets) {
    const char *message = options->paths[INPUT_MESSAGE];
    struct error error;
    const enum status status =
        verify_file(secrets->inputs[INPUT_SIGNATURE], secrets->inputs[INPUT_PUBLIC], message,
                    &options->variant, &error);
    if (status != STATUS_OK) {
        return report(input_name(message), &error, status);
    }
    puts("the signature is valid");
    return STATUS_OK;
}

static enum status compute(const struct options *options, struct secrets *secrets) {
    const struct algorithm *algorithm = options->algorithm;
    const uint8_t *secret = secrets->inputs[INPUT_SECRET];
    int result = RUNG_OK;
    switch (options->verb) {
    case VERB_SIGN:
        return sign(options, secrets);
    case VERB_VERIFY:
        return verify(options, secrets);
    case VERB_DERIVE:
        result = algorithm->derive(secrets->result, secret, secrets->inputs[INPUT_PUBLIC]);
        if (result == RUNG_ERR_POINT) {
            fprintf(stderr, "rung: %s: %s: %s\n", input_name(options->paths[INPUT_PUBLIC]),
                    rung_strerror(result), algorithm->rejection);
            return STATUS_REJECTED;
        }
        break;
    case VERB_PUBLIC:
        result = algorithm->compute_public(secrets->result, secret);
        break;
    default:
        result = rung_random(secrets->result, algorithm->secret_key.size);
    }
    if (result != RUNG_OK) {
        fprintf(stderr, "rung: %s\n", rung_strerror(result));
        return STATUS_ERROR;
    }
    return STATUS_OK;
}

static enum status save(const struct options *options, struct secrets *secrets) {
    const struct key_type *type = result_type(options);
    const struct output output = {options->output_path, type->is_secret, options->force};
    const bool to_stream = is_standard_stream(output.path);
    const size_t len = key_format(secrets->formatted, options->format, type, secrets->result);

    struct error error;
    if (!file_write(&output, (struct span){secrets->formatted, len}, &error)) {
        return report(to_stream ? "standard output" : output.path, &error, STATUS_ERROR);
    }
    if (options->verb == VERB_KEYGEN && to_stream && standard_output_is_exposed()) {
        fputs("rung: warning: other users can read the file that the secret key went to; "
              "-o FILE gives it mode 0600\n",
              stderr);
    }
    return STATUS_OK;
}

enum status run_key_verb(const struct options *options) {
    struct error error;
    const bool has_output = options->verb != VERB_VERIFY;
    if (has_output && !check_output(options, &error)) {
        fprintf(stderr, "rung: %s\n", error.text);
        return STATUS_ERROR;
    }
    struct secrets secrets;
    enum status status = load_inputs(options, &secrets) ? compute(options, &secrets) : STATUS_ERROR;
    if (has_output && status == STATUS_OK) {
        status = save(options, &secrets);
    }
    rung_wipe(&secrets, sizeof secrets);
    return status;
}
