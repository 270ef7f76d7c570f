/* Usage: stack_scan BACKEND
 * Calls each function with different secrets, from one and the same state on a stack of its own.
 * Prints a line for each: its name, and how many bytes of that stack then depend on the secrets.
 * Comparing stacks finds a secret in any form, such as limbs, which searching for it would not. */
#define _DEFAULT_SOURCE

#include "../tests/c/fields.h"
#include "batch.h"
#include "controls.h"
#include "signatures.h"

#include <ucontext.h>

enum { STACK_BYTES = 64 * 1024, GAP_BYTES = 1024, PAINT = 0xa5, SECRETS = 16 };
enum { FIELD_SECRETS = 3, STREAMS = 3 };

static const struct function control = {"leak_by_spill", 32, leak_by_spill, NULL};

static uint8_t stack[STACK_BYTES];
static ucontext_t callee;

/* Static, so that only the library can put them on the stack. */
static const struct function *subject;
static const struct field_function *field_subject;
static rung_field field;
static uint8_t scalar[MAX_BUFFER_BYTES];
static uint8_t point[MAX_BUFFER_BYTES];
static uint8_t out[MAX_BUFFER_BYTES];
static int status;

static int call_either(void) {
    return subject != NULL ? call(subject, out, scalar, point)
                           : field_subject->call(&field, out, point, scalar, STREAMS);
}

/* Leaving the context writes to the top of this stack. The gap keeps that apart from what the
 * subject wrote, and is not scanned. */
static void call_subject(void) {
    static int (*volatile const call_below_gap)(void) = call_either;
    volatile uint8_t gap[GAP_BYTES];
    for (size_t i = 0; i < sizeof gap; i++) {
        gap[i] = 0;
    }
    status = call_below_gap();
    gap[0] = 0;
}

static void call_on_painted_stack(void) {
    static ucontext_t caller;
    memset(stack, PAINT, sizeof stack);
    callee.uc_stack.ss_sp = stack;
    callee.uc_stack.ss_size = sizeof stack;
    callee.uc_link = &caller;
    makecontext(&callee, call_subject, 0);
    REQUIRE(swapcontext(&caller, &callee) == 0);
}

static void choose_scalar(uint32_t secret) {
    fill(scalar, SCALAR_BYTES, secret);
}

static void choose_scalar_and_point(uint32_t secret) {
    choose_scalar(secret);
    fill(point, MAX_POINT_BYTES, SECRETS + secret);
}

static void choose_streams(uint32_t secret) {
    make_input(&field, field_subject->a, point, STREAMS, secret);
    make_input(&field, field_subject->b, scalar, STREAMS, 2 * secret);
}

/* The status is the same for all the secrets, since it may be left behind. */
static size_t secret_bytes(void (*choose)(uint32_t secret), uint32_t secrets, int expected_status) {
    static uint8_t first[STACK_BYTES];
    static bool differs[STACK_BYTES];
    memset(differs, 0, sizeof differs);
    size_t count = 0;
    for (uint32_t secret = 0; secret < secrets; secret++) {
        choose(secret);
        call_on_painted_stack();
        REQUIRE(status == expected_status);
        if (secret == 0) {
            memcpy(first, stack, sizeof first);
        }
        const bool same = memcmp(stack, first, STACK_BYTES - GAP_BYTES) == 0;
        for (size_t i = 0; !same && i < STACK_BYTES - GAP_BYTES; i++) {
            if (stack[i] != first[i] && !differs[i]) {
                differs[i] = true;
                count++;
            }
        }
    }
    return count;
}

static void scan(const struct function *function) {
    subject = function;
    /* rung_kummer_dh checks its peer's key, which is public, outside any kernel. */
    const bool checks_peer = function->of_point == rung_kummer_dh;
    make_point(function, point);
    size_t count =
        secret_bytes(checks_peer ? choose_scalar : choose_scalar_and_point, SECRETS, RUNG_OK);
    if (rejects_points(function)) {
        /* A key off the surface, whose secret result is computed and then withheld; or u = 0. */
        memset(point, checks_peer ? 7 : 0, sizeof point);
        count += secret_bytes(choose_scalar, SECRETS, RUNG_ERR_POINT);
    }
    printf("%s %zu\n", function->name, count);
}

static void scan_fields(const struct field_function *function) {
    subject = NULL;
    field_subject = function;
    size_t count = 0;
    for (size_t kind = 0; kind < FIELD_KINDS; kind++) {
        if (is_checked_on(function, kind)) {
            make_field(&field, kind);
            count += secret_bytes(choose_streams, FIELD_SECRETS, RUNG_OK);
        }
    }
    printf("%s %zu\n", function->name, count);
}

int main(int argc, char **argv) {
    REQUIRE(argc == 2);
    select_backend(argv[1]);
    /* Once, so that every call starts with the same values in the registers that it may save. */
    REQUIRE(getcontext(&callee) == 0);
    for (size_t i = 0; i < COUNT(functions); i++) {
        scan(&functions[i]);
    }
    scan(&batch_function);
    for (size_t i = 0; i < COUNT(signature_functions); i++) {
        scan(&signature_functions[i]);
    }
    for (size_t i = 0; i < COUNT(field_functions); i++) {
        scan_fields(&field_functions[i]);
    }
    scan(&control);
    return 0;
}
