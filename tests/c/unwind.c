/* Usage: unwind KERNEL
 * Steps through an x86-64 kernel, and unwinds the stack at each instruction as a profiler would.
 * Prints how many instructions it tried, and at how many the caller was not found. */
#define _GNU_SOURCE

#include "harness.h"

#ifdef __x86_64__

#include "edwards_kernels.h"
#include "kernels.h"
#include "x25519_dispatch.h"

#include <signal.h>
#include <ucontext.h>
#include <unwind.h>

enum { TRAP_FLAG = 0x100, MAX_CODE_BYTES = 1 << 18, DWARF_RBX = 3, DWARF_RBP = 6, DWARF_R12 = 12 };

/* The callee-saved registers, by their numbers in DWARF and in a signal's context. */
static const int saved[][2] = {{DWARF_RBX, REG_RBX},     {DWARF_RBP, REG_RBP},
                               {DWARF_R12, REG_R12},     {DWARF_R12 + 1, REG_R13},
                               {DWARF_R12 + 2, REG_R14}, {DWARF_R12 + 3, REG_R15}};

static uintptr_t entry;
static uintptr_t return_address;
static gregset_t at_entry;
static bool visited[MAX_CODE_BYTES];
static size_t tried;
static size_t lost;

static _Unwind_Reason_Code find_caller(struct _Unwind_Context *frame, void *found) {
    if (_Unwind_GetIP(frame) != return_address) {
        return _URC_NO_REASON;
    }
    bool right = _Unwind_GetCFA(frame) == (uintptr_t)at_entry[REG_RSP] + 8;
    for (size_t i = 0; i < COUNT(saved); i++) {
        right &= _Unwind_GetGR(frame, saved[i][0]) == (uintptr_t)at_entry[saved[i][1]];
    }
    *(bool *)found = right;
    return _URC_END_OF_STACK;
}

static void on_step(int signal, siginfo_t *info, void *context) {
    (void)info;
    greg_t *registers = ((ucontext_t *)context)->uc_mcontext.gregs;
    const uintptr_t here = (uintptr_t)registers[REG_RIP];
    if (signal == SIGUSR1 || here == return_address) {
        registers[REG_EFL] ^= TRAP_FLAG;
        return;
    }
    if (here == entry) {
        memcpy(at_entry, registers, sizeof at_entry);
        /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
        return_address = *(const uintptr_t *)registers[REG_RSP];
    }
    if (return_address != 0 && !visited[here % MAX_CODE_BYTES]) {
        visited[here % MAX_CODE_BYTES] = true;
        bool found = false;
        _Unwind_Backtrace(find_caller, &found);
        tried++;
        lost += !found;
    }
}

/* A kernel ignores the registers of the arguments that it does not have. */
typedef void any_kernel(void *, const void *, uintptr_t, uintptr_t, const void *);

#define KERNEL(name, flag) {#name, (void (*)(void))rung_##name, flag}

static const struct {
    const char *name;
    void (*function)(void);
    size_t flag; /* which argument is a flag, counting from 1 */
} kernels[] = {
    KERNEL(x25519_avx2, 0),          KERNEL(kummer_avx2, 4),         KERNEL(sha512_avx2, 0),
    KERNEL(ed25519_scalar_avx2, 0),  KERNEL(ed25519_decode_avx2, 0), KERNEL(ed25519_base_avx2, 0),
    KERNEL(ed25519_combine_avx2, 0), KERNEL(ed25519_encode_avx2, 3), KERNEL(x25519_avx, 0),
    KERNEL(kummer_avx, 4),           KERNEL(x25519_four_avx2, 0),
};

int main(int argc, char **argv) {
    REQUIRE(argc == 2);
    size_t index = 0;
    while (strcmp(kernels[index].name, argv[1]) != 0) {
        index++;
        REQUIRE(index < COUNT(kernels));
    }
    any_kernel *volatile const kernel = (any_kernel *)kernels[index].function;
    entry = (uintptr_t)kernel;
    const struct sigaction action = {.sa_sigaction = on_step, .sa_flags = SA_SIGINFO};
    REQUIRE(sigaction(SIGTRAP, &action, NULL) == 0 && sigaction(SIGUSR1, &action, NULL) == 0);

    /* As a point of Ed25519, this is the neutral one. */
    const uint8_t in[128] = {[32] = 1, [64] = 1};
    uint8_t out[128];
    const size_t flag = kernels[index].flag;
    raise(SIGUSR1);
    kernel(out, in, flag == 3 ? 1 : (uintptr_t)in, flag == 4 ? 1 : (uintptr_t)in, in);
    printf("%zu %zu\n", tried, lost);
    return 0;
}

#endif
