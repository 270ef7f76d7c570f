#ifndef _XOPEN_SOURCE
#define _XOPEN_SOURCE 700
#endif
#ifndef _FILE_OFFSET_BITS
#define _FILE_OFFSET_BITS 64
#endif

#include "message.h"

#include "files.h"
#include "rung.h"

#include <errno.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { PIECE_BYTES = 1024 * 1024, NO_FILE = -1 };

static uint8_t buffer[PIECE_BYTES];
static size_t buffer_used;

static bool read_piece(int file, struct span *piece, struct error *error) {
    *piece = (struct span){buffer, 0};
    const bool ok = file_fill(file, buffer, sizeof buffer, &piece->len, error);
    buffer_used = piece->len > buffer_used ? piece->len : buffer_used;
    return ok;
}

static const char *spool_folder(void) {
    const char *folder = getenv("TMPDIR");
    return folder != NULL && folder[0] != '\0' ? folder : "/tmp";
}

static bool fail_on_spool(struct error *error) {
    return FAIL(error,
                "cannot keep a copy in %.80s to read it again: %s; set TMPDIR to another folder, "
                "or give the message as a file",
                spool_folder(), strerror(errno));
}

/* mkstemp gives mode 0600. Signals wait, so that an interrupt cannot leave the name behind. */
static bool open_spool(int *spool, struct error *error) {
    char path[PATH_MAX];
    if (snprintf(path, sizeof path, "%s/rung-XXXXXX", spool_folder()) >= (int)sizeof path) {
        errno = ENAMETOOLONG;
        return fail_on_spool(error);
    }
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &before);
    *spool = mkstemp(path);
    const bool ok = (*spool >= 0 && unlink(path) == 0) || fail_on_spool(error);
    sigprocmask(SIG_SETMASK, &before, NULL);
    return ok;
}

/* Hands on `piece` and the rest of the file, and copies them to `spool` if there is one. */
static bool pass(int file, struct span piece, consumer *consume, void *state, int spool,
                 struct error *error) {
    for (;;) {
        consume(state, piece);
        if (spool != NO_FILE && !file_put(spool, piece, error)) {
            return fail_on_spool(error);
        }
        if (piece.len < sizeof buffer) {
            return true;
        }
        if (!read_piece(file, &piece, error)) {
            return false;
        }
    }
}

/* Where the file can be read again from, or -1. Standard input may not be at its start. */
static off_t place_in(int file) {
    struct stat status;
    const bool is_stored =
        fstat(file, &status) == 0 && (S_ISREG(status.st_mode) || S_ISBLK(status.st_mode));
    return is_stored ? lseek(file, 0, SEEK_CUR) : -1;
}

static bool read_passes(int file, const struct passes *passes, int *spool, struct error *error) {
    const off_t start = place_in(file);
    struct span piece;
    if (!read_piece(file, &piece, error)) {
        return false;
    }
    const bool is_long = piece.len == sizeof buffer;
    if (is_long && passes->if_long != NULL) {
        return FAIL(error, "%s", passes->if_long);
    }
    if (passes->second != NULL && is_long && start < 0 && !open_spool(spool, error)) {
        return false;
    }
    if (!pass(file, piece, passes->first, passes->state, *spool, error)) {
        return false;
    }
    if (passes->second == NULL) {
        return true;
    }

    passes->between(passes->state);
    const int again = *spool != NO_FILE ? *spool : file;
    if (is_long && lseek(again, *spool != NO_FILE ? 0 : start, SEEK_SET) < 0) {
        return FAIL(error, "cannot go back to read it again: %s", strerror(errno));
    }
    /* A short message is still in the buffer. */
    return (!is_long || read_piece(again, &piece, error)) &&
           pass(again, piece, passes->second, passes->state, NO_FILE, error);
}

bool message_read(const char *path, const struct passes *passes, struct error *error) {
    int file = NO_FILE;
    if (!file_open(path, &file, error)) {
        return false;
    }
    int spool = NO_FILE;
    const bool ok = read_passes(file, passes, &spool, error);
    if (spool != NO_FILE) {
        close(spool);
    }
    file_close(path, file);
    rung_wipe(buffer, buffer_used);
    return ok;
}
