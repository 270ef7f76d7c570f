/* Reading and writing files. The path "-" is standard input or output. No stdio is used, because
 * its buffers would keep copies of secrets. */
#ifndef RUNG_COMMAND_FILES_H
#define RUNG_COMMAND_FILES_H

#include "error.h"
#include "span.h"

bool is_standard_stream(const char *path);

/* Opens a file for reading, and closes it unless it is standard input. */
bool file_open(const char *path, int *file, struct error *error);
void file_close(const char *path, int file);

/* Reads into `buffer` from *len on, until it is full or the file ends. */
bool file_fill(int file, uint8_t *buffer, size_t capacity, size_t *len, struct error *error);

/* Writes all of `contents`. On failure, errno also says why. */
bool file_put(int file, struct span contents, struct error *error);

/* Reads until the end of the file, or until `buffer` is full. *len is set even on failure. */
bool file_read(const char *path, uint8_t *buffer, size_t capacity, size_t *len,
               struct error *error);

/* Whether writing to `output` would destroy the regular file that `input` reads. */
bool file_is_same(const char *input, const char *output);

/* Whether standard output is a regular file that other users may read. */
bool standard_output_is_exposed(void);

struct output {
    const char *path;
    bool is_secret; /* the file gets mode 0600 */
    bool force;     /* a file that exists may be replaced */
};

/* Fails as file_write would, if something is in the way. */
bool file_may_write(const struct output *output, struct error *error);

/* Afterwards a regular file either holds all of `contents` or is as it was before. */
bool file_write(const struct output *output, struct span contents, struct error *error);

#endif
