/* Usage: dispatch BACKEND
 * Replaces the kernels by ones that print their names, to show which of them each call reaches.
 * There is a line for each call. */
#include "edwards_stubs.h"
#include "harness.h"
#include "kernels.h"
#include "x25519_dispatch.h"

static void print_kernel(const char *kernel, const char *backend) {
    printf("%s:%s ", kernel, backend);
}

static void end_line(void) {
    putchar('\n');
}

#define PRINTING_KERNELS(backend)                                                                  \
    void rung_x25519_##backend(uint8_t out[32], const uint8_t scalar[32],                          \
                               const uint8_t point[32]) {                                          \
        memset(out, scalar[0] | point[0], 32);                                                     \
        print_kernel("x25519", #backend);                                                          \
    }                                                                                              \
    void rung_kummer_##backend(uint8_t out[48], const uint8_t scalar[32], const uint8_t point[48], \
                               size_t clamp) {                                                     \
        memset(out, scalar[0] | point[0] | (int)clamp, 48);                                        \
        print_kernel("kummer", #backend);                                                          \
    }

PRINTING_KERNELS(avx2)
PRINTING_KERNELS(avx)
PRINTING_KERNELS(neon)
PRINTING_KERNELS(portable64)
PRINTING_KERNELS(portable32)

void rung_x25519_four_avx2(uint8_t out[128], const uint8_t scalars[128],
                           const uint8_t points[128]) {
    memset(out, scalars[0] | points[0], 128);
    print_kernel("x25519_four", "avx2");
}

EDWARDS_STUBS(print_kernel, avx2)
EDWARDS_STUBS(print_kernel, portable64)
EDWARDS_STUBS(print_kernel, portable32)

int main(int argc, char **argv) {
    REQUIRE(argc == 2);
    select_backend(argv[1]);
    const uint8_t in[MAX_POINT_BYTES] = {1};
    uint8_t out[MAX_POINT_BYTES];
    for (size_t i = 0; i < COUNT(functions); i++) {
        call(&functions[i], out, in, in);
        end_line();
    }
    enum { BATCH_ITEMS = 11 };
    uint8_t batch[BATCH_ITEMS * SCALAR_BYTES] = {0};
    rung_x25519_batch(batch, NULL, batch, batch, BATCH_ITEMS);
    end_line();
    call_edwards_kernels(end_line);
    return 0;
}
