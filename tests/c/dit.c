/* Usage: dit set|clear
 * Replaces the kernels that neon uses by ones that print PSTATE.DIT, gives it that value, and
 * prints it again after each call. */
#include "harness.h"

#ifdef __aarch64__

#include "edwards_stubs.h"
#include "kernels.h"

#include <asm/hwcap.h>
#include <sys/auxv.h>

/* qemu 7 has the bit, but does not say so. */
unsigned long getauxval(unsigned long type) {
    return type == AT_HWCAP ? HWCAP_DIT : 0;
}

static void print_dit(const char *when) {
    uint64_t dit = 0;
    __asm__ volatile("mrs %0, s3_3_c4_c2_5" : "=r"(dit));
    printf("%s-%s\n", when, dit != 0 ? "set" : "clear");
}

void rung_x25519_neon(uint8_t out[32], const uint8_t scalar[32], const uint8_t point[32]) {
    memset(out, scalar[0] | point[0], 32);
    print_dit("during");
}

void rung_kummer_neon(uint8_t out[48], const uint8_t scalar[32], const uint8_t point[48],
                      size_t clamp) {
    memset(out, scalar[0] | point[0] | (int)clamp, 48);
    print_dit("during");
}

static void print_during(const char *kernel, const char *backend) {
    (void)kernel, (void)backend;
    print_dit("during");
}

static void print_after(void) {
    print_dit("after");
}

EDWARDS_STUBS(print_during, portable64)

int main(int argc, char **argv) {
    REQUIRE(argc == 2);
    const uint64_t dit = strcmp(argv[1], "set") == 0 ? 1 << 24 : 0;
    __asm__ volatile("msr s3_3_c4_c2_5, %0" : : "r"(dit));
    const uint8_t in[MAX_POINT_BYTES] = {1};
    uint8_t out[MAX_POINT_BYTES];
    for (size_t i = 0; i < COUNT(functions); i++) {
        call(&functions[i], out, in, in);
        print_after();
    }
    call_edwards_kernels(print_after);
    return 0;
}

#endif
