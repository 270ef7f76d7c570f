#ifndef _XOPEN_SOURCE
#define _XOPEN_SOURCE 700
#endif
#ifndef _FILE_OFFSET_BITS
#define _FILE_OFFSET_BITS 64
#endif

#include "files.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool fail_with_errno(struct error *error, const char *action) {
    const int code = errno;
    error_set(error, "cannot %s: %s", action, strerror(code));
    errno = code;
    return false;
}

bool is_standard_stream(const char *path) {
    return strcmp(path, "-") == 0;
}

bool file_fill(int file, uint8_t *buffer, size_t capacity, size_t *len, struct error *error) {
    while (*len < capacity) {
        const ssize_t count = read(file, buffer + *len, capacity - *len);
        if (count == 0) {
            break;
        }
        if (count > 0) {
            *len += (size_t)count;
        } else if (errno == EISDIR) {
            return FAIL(error, "is a directory, not a file");
        } else if (errno != EINTR) {
            return fail_with_errno(error, "read");
        }
    }
    return true;
}

bool file_open(const char *path, int *file, struct error *error) {
    *file = is_standard_stream(path) ? STDIN_FILENO : open(path, O_RDONLY | O_NOCTTY);
    return *file >= 0 || fail_with_errno(error, "open");
}

void file_close(const char *path, int file) {
    if (!is_standard_stream(path)) {
        close(file);
    }
}

bool file_read(const char *path, uint8_t *buffer, size_t capacity, size_t *len,
               struct error *error) {
    *len = 0;
    int file = -1;
    if (!file_open(path, &file, error)) {
        return false;
    }
    const bool ok = file_fill(file, buffer, capacity, len, error);
    file_close(path, file);
    return ok;
}

bool file_is_same(const char *input, const char *output) {
    struct stat from;
    struct stat to;
    if ((is_standard_stream(input) ? fstat(STDIN_FILENO, &from) : stat(input, &from)) != 0) {
        return false;
    }
    return !is_standard_stream(output) && stat(output, &to) == 0 && S_ISREG(to.st_mode) &&
           from.st_dev == to.st_dev && from.st_ino == to.st_ino;
}

bool standard_output_is_exposed(void) {
    struct stat status;
    return fstat(STDOUT_FILENO, &status) == 0 && S_ISREG(status.st_mode) &&
           (status.st_mode & (S_IRGRP | S_IROTH)) != 0;
}

bool file_put(int file, struct span contents, struct error *error) {
    while (contents.len > 0) {
        const ssize_t count = write(file, contents.data, contents.len);
        if (count >= 0) {
            contents = span_after(contents, (size_t)count);
        } else if (errno != EINTR) {
            return fail_with_errno(error, "write");
        }
    }
    return true;
}

/* Some file systems report a failed write only here. `ok` is the result so far. */
static bool close_written(int file, bool ok, struct error *error) {
    if (close(file) != 0 && ok) {
        return fail_with_errno(error, "write");
    }
    return ok;
}

static mode_t mode_of(const struct output *output) {
    const mode_t mask = umask(0);
    umask(mask);
    return output->is_secret ? 0600 : 0666 & ~mask;
}

/* Fills and closes a file that was just created with mode 0600 or less. */
static bool fill(int file, const struct output *output, struct span contents, struct error *error) {
    /* This fails on file systems that have no modes, where there is nothing to set. */
    (void)fchmod(file, mode_of(output));
    bool ok = file_put(file, contents, error);
    if (ok && fsync(file) != 0 && errno != EINVAL) {
        ok = fail_with_errno(error, "write");
    }
    return close_written(file, ok, error);
}

static bool create(const struct output *output, struct span contents, struct error *error) {
    /* O_EXCL also refuses a dangling symbolic link, and a file that appeared a moment ago. */
    const int file = open(output->path, O_WRONLY | O_CREAT | O_EXCL, 0600);
    if (file < 0) {
        return fail_with_errno(error, "create");
    }
    if (!fill(file, output, contents, error)) {
        unlink(output->path);
        return false;
    }
    return true;
}

/* Writes a new file beside the old one, which is given up only when the new one is on the disk. */
static bool replace(const struct output *output, struct span contents, struct error *error) {
    static const char template[] = "/.rung-XXXXXX";
    char target[PATH_MAX];
    char folder[PATH_MAX];
    char temporary[PATH_MAX + sizeof template];
    if (realpath(output->path, target) == NULL) {
        return fail_with_errno(error, "replace");
    }
    snprintf(folder, sizeof folder, "%s", target);
    snprintf(temporary, sizeof temporary, "%s%s", dirname(folder), template);

    const int file = mkstemp(temporary);
    if (file < 0) {
        return fail_with_errno(error, "create a file beside it");
    }
    bool ok = fill(file, output, contents, error);
    if (ok && rename(temporary, target) != 0) {
        ok = fail_with_errno(error, "replace");
    }
    if (!ok) {
        unlink(temporary);
    }
    return ok;
}

/* Signals wait, so that an interrupt leaves neither half a file nor a stray copy of a secret. */
static bool write_regular(const struct output *output, bool exists, struct span contents,
                          struct error *error) {
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &before);
    const bool ok = (exists ? replace : create)(output, contents, error);
    sigprocmask(SIG_SETMASK, &before, NULL);
    return ok;
}

static bool write_stream(const char *path, struct span contents, struct error *error) {
    const int file = open(path, O_WRONLY | O_NOCTTY);
    if (file < 0) {
        return fail_with_errno(error, "open");
    }
    return close_written(file, file_put(file, contents, error), error);
}

static bool is_standard_output(const char *path) {
    return is_standard_stream(path) || strcmp(path, "/dev/stdout") == 0;
}

static bool is_stream(const struct stat *status) {
    return S_ISCHR(status->st_mode) || S_ISFIFO(status->st_mode);
}

static bool may_replace(const struct output *output, const struct stat *status,
                        struct error *error) {
    if (!S_ISREG(status->st_mode)) {
        return FAIL(error, "is %s",
                    S_ISDIR(status->st_mode) ? "a directory" : "not a regular file");
    }
    return output->force || FAIL(error, "already exists; use --force to replace it");
}

bool file_may_write(const struct output *output, struct error *error) {
    struct stat status;
    return is_standard_output(output->path) || stat(output->path, &status) != 0 ||
           is_stream(&status) || may_replace(output, &status, error);
}

bool file_write(const struct output *output, struct span contents, struct error *error) {
    if (is_standard_output(output->path)) {
        return file_put(STDOUT_FILENO, contents, error);
    }
    struct stat status;
    if (stat(output->path, &status) != 0) {
        return write_regular(output, false, contents, error);
    }
    if (is_stream(&status)) {
        return write_stream(output->path, contents, error);
    }
    return may_replace(output, &status, error) && write_regular(output, true, contents, error);
}
