/* Usage: registers BACKEND KERNEL
 * Calls an x86-64 kernel with different secrets from one and the same state, and names each part
 * of the state that differs afterwards, or that breaks the calling convention. A name that ends
 * in _kernel is that of the selected back end, as the public functions call it. */
#include "../tests/c/fields.h"
#include "edwards_kernels.h"
#include "field_dispatch.h"
#include "kernels.h"
#include "x25519_dispatch.h"

enum { STACK_BYTES = 32 * 1024, SECRETS = 32, OPERATIONS = 7, BUFFER_BYTES = 4 * 136 };

/* registers_x86_64.S knows this layout. */
struct state {
    uint8_t vectors[16][32];
    uint64_t scratch[9];   /* rax, rcx, rdx, rsi, rdi, r8 to r11 */
    uint64_t preserved[6]; /* rbx, rbp, r12 to r15 */
    uint64_t flags;
    uint64_t mmx[8];
    uint8_t stack[STACK_BYTES];
};

typedef void kernel(void);

/* Loads the registers from `state`, calls on its stack, and stores the registers back. */
void call_in_state(struct state *state, kernel *function, uint8_t *stack_top);

void leak_on_stack(void);
void leak_in_register(void);
void leak_in_vector(void);
void leak_in_flags(void);

static const struct {
    const char *name;
    kernel *function;
} kernels[] = {
    {"x25519_avx2", (kernel *)rung_x25519_avx2},
    {"x25519_four_avx2", (kernel *)rung_x25519_four_avx2},
    {"kummer_avx2", (kernel *)rung_kummer_avx2},
    {"x25519_avx", (kernel *)rung_x25519_avx},
    {"kummer_avx", (kernel *)rung_kummer_avx},
    {"x25519_kernel", (kernel *)rung_x25519_kernel},
    {"kummer_kernel", (kernel *)rung_kummer_kernel},
    {"sha512_kernel", (kernel *)rung_sha512_kernel},
    {"ed25519_scalar_kernel", (kernel *)rung_ed25519_scalar_kernel},
    {"ed25519_decode_kernel", (kernel *)rung_ed25519_decode_kernel},
    {"ed25519_base_kernel", (kernel *)rung_ed25519_base_kernel},
    {"ed25519_combine_kernel", (kernel *)rung_ed25519_combine_kernel},
    {"ed25519_encode_kernel", (kernel *)rung_ed25519_encode_kernel},
    {"field_kernel", (kernel *)rung_field_kernel},
    {"leak_on_stack", leak_on_stack},
    {"leak_in_register", leak_in_register},
    {"leak_in_vector", leak_in_vector},
    {"leak_in_flags", leak_in_flags},
};

static uint8_t point[BUFFER_BYTES];
#define POINT ((uintptr_t)point)

/* The arguments after the output and the first input. */
struct rest {
    uint64_t third, fourth, fifth;
    const rung_field *field;
};

static void run(struct state *after, kernel *function, struct rest rest, uint32_t secret) {
    static struct state state;
    static uint8_t out[BUFFER_BYTES];
    static uint8_t scalar[BUFFER_BYTES];
    fill(scalar, sizeof scalar, secret);
    fill(point, sizeof point, secret + SECRETS);
    fill((uint8_t *)&state, sizeof state, 5);
    state.scratch[1] = rest.fourth;
    state.scratch[2] = rest.third;
    state.scratch[3] = (uintptr_t)scalar;
    state.scratch[4] = (uintptr_t)out;
    state.scratch[5] = rest.fifth;
    state.scratch[6] = (uintptr_t)rest.field;

    uint64_t preserved[COUNT(state.preserved)];
    memcpy(preserved, state.preserved, sizeof preserved);
    call_in_state(&state, function, state.stack + STACK_BYTES);
    if (memcmp(preserved, state.preserved, sizeof preserved) != 0) {
        puts("preserved");
    }
    static const uint8_t zero[16] = {0};
    for (size_t i = 0; i < COUNT(state.vectors); i++) {
        if (memcmp(state.vectors[i] + 16, zero, sizeof zero) != 0) {
            puts("upper-halves");
        }
    }
    *after = state;
}

#define COMPARE(part)                                                                              \
    if (memcmp(&first.part, &other.part, sizeof first.part) != 0) {                                \
        puts(#part);                                                                               \
    }

static void compare_secrets(kernel *function, struct rest rest) {
    static struct state first;
    static struct state other;
    run(&first, function, rest, 0);
    for (uint32_t secret = 1; secret < SECRETS; secret++) {
        run(&other, function, rest, secret);
        COMPARE(vectors)
        COMPARE(scratch)
        COMPARE(flags)
        COMPARE(mmx)
        COMPARE(stack)
    }
}

static void compare_on_fields(kernel *function) {
    static rung_field field;
    for (size_t kind = 0; kind < FIELD_KINDS; kind++) {
        make_field(&field, kind);
        for (uint64_t operation = 0; operation < OPERATIONS; operation++) {
            compare_secrets(function, (struct rest){POINT, 1, operation, &field});
        }
    }
}

int main(int argc, char **argv) {
    REQUIRE(argc == 3);
    select_backend(argv[1]);
    size_t i = 0;
    while (strcmp(kernels[i].name, argv[2]) != 0) {
        REQUIRE(++i < COUNT(kernels));
    }
    if (strcmp(argv[2], "field_kernel") == 0) {
        compare_on_fields(kernels[i].function);
    } else if (strcmp(argv[2], "ed25519_encode_kernel") == 0) {
        compare_secrets(kernels[i].function, (struct rest){0, 0, 0, NULL});
        compare_secrets(kernels[i].function, (struct rest){1, 0, 0, NULL});
    } else if (strncmp(argv[2], "ed25519", strlen("ed25519")) == 0) {
        /* Points off the curve spoil a result, but must leave nothing behind either. */
        compare_secrets(kernels[i].function, (struct rest){POINT, POINT + 32, POINT + 96, NULL});
    } else {
        compare_secrets(kernels[i].function, (struct rest){POINT, 0, 0, NULL});
        compare_secrets(kernels[i].function, (struct rest){POINT, 1, 0, NULL});
    }
    return 0;
}
