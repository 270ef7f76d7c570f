/* For LD_PRELOAD. $FAULT names a system call to disturb. If $DUMP is set, all writable memory is
 * copied to that file when the program exits. */
#define _GNU_SOURCE

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

static bool fault_is(const char *name) {
    const char *fault = getenv("FAULT");
    return fault != NULL && strcmp(fault, name) == 0;
}

static int fail(int code) {
    errno = code;
    return -1;
}

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */
int getentropy(void *out, size_t len) {
    static int calls;
    calls++;
    if (fault_is("getentropy") || (fault_is("second-getentropy") && calls == 2)) {
        return fail(ENOSYS);
    }
    return syscall(SYS_getrandom, out, len, 0) == (long)len ? 0 : -1;
}

ssize_t write(int file, const void *bytes, size_t len) {
    static unsigned calls;
    if (fault_is("short-write")) {
        return calls++ % 2 == 0 ? fail(EINTR) : syscall(SYS_write, file, bytes, 1);
    }
    if (fault_is("interrupt")) {
        raise(SIGTERM);
    }
    return fault_is("write") ? fail(ENOSPC) : syscall(SYS_write, file, bytes, len);
}

/* The command seeks to a place only between its two passes, and the file "message" changes then. */
off64_t lseek64(int file, off64_t offset, int whence) {
    if (whence == SEEK_SET && (fault_is("rewrite") || fault_is("append") || fault_is("truncate"))) {
        const int message = open("message", O_WRONLY);
        const off_t end = message >= 0 ? lseek(message, 0, SEEK_END) : 0;
        const off_t place = fault_is("rewrite") ? end - 3 : end;
        if (end < 3 || (fault_is("truncate") ? ftruncate(message, end - 1) != 0
                                             : pwrite(message, "new", 3, place) != 3)) {
            abort();
        }
    }
    return lseek(file, (off_t)offset, whence);
}

int fsync(int file) {
    return fault_is("fsync") ? fail(EIO) : (int)syscall(SYS_fsync, file);
}

int close(int file) {
    const int status = (int)syscall(SYS_close, file);
    return fault_is("close") ? fail(EIO) : status;
}

int rename(const char *from, const char *to) {
    return fault_is("rename") ? fail(EIO) : renameat(AT_FDCWD, from, AT_FDCWD, to);
}

/* The command flushes last of all. The calls that follow would overwrite its old frames, so they
 * are copied here to where the dump finds them. */
int fflush(FILE *stream) {
    static volatile char old_frames[200 * 1024];
    const volatile char *start = (char *)__builtin_frame_address(0) - sizeof old_frames;
    for (size_t i = 0; i < sizeof old_frames; i++) {
        old_frames[i] = start[i];
    }
    return fflush_unlocked(stream);
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */

__attribute__((destructor)) static void dump_memory(void) {
#ifdef __x86_64__
    /* Any later call may spill the vector registers, so they count as memory. */
    static unsigned char registers[512] __attribute__((aligned(16)));
    __asm__ volatile("fxsave %0" : "=m"(registers));
#endif
    const char *path = getenv("DUMP");
    FILE *maps = path != NULL ? fopen("/proc/self/maps", "r") : NULL;
    if (maps == NULL) {
        return;
    }
    const int dump = open(path, O_WRONLY | O_CREAT | O_TRUNC, 0600);
    static char line[4096];
    while (fgets(line, sizeof line, maps) != NULL) {
        char *rest = line;
        const unsigned long start = strtoul(rest, &rest, 16);
        const unsigned long end = strtoul(rest + 1, &rest, 16);
        if (strncmp(rest, " rw", 3) == 0) {
            syscall(SYS_write, dump, start, end - start);
        }
    }
    fclose(maps);
}
