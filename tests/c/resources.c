/* Usage: resources BACKEND
 * Prints a line for each call of a function of rung.h: its name, the bytes of stack that it used,
 * and how often it allocated. The line "control" is a function that does too much of both. */
#define _DEFAULT_SOURCE

#include "fields.h"

#include <ucontext.h>

enum { STACK_BYTES = 256 * 1024, PAINT = 0xa5, CONTROL_BYTES = 20000 };

static volatile size_t allocations;

/* NOLINTBEGIN(bugprone-reserved-identifier, readability-inconsistent-declaration-parameter-name) */
/* glibc's own functions call these replacements too. */
void *__libc_malloc(size_t size);
void *__libc_calloc(size_t count, size_t size);
void *__libc_realloc(void *old, size_t size);

void *malloc(size_t size) {
    allocations++;
    return __libc_malloc(size);
}

void *calloc(size_t count, size_t size) {
    allocations++;
    return __libc_calloc(count, size);
}

void *realloc(void *old, size_t size) {
    allocations++;
    return __libc_realloc(old, size);
}
/* NOLINTEND(bugprone-reserved-identifier, readability-inconsistent-declaration-parameter-name) */

static const char *subject;
static const char *backend;
static uint8_t scalar[SCALAR_BYTES];
static uint8_t point[MAX_POINT_BYTES];
static uint8_t out[MAX_BUFFER_BYTES];
static rung_field field;
static uint8_t zeros[MAX_BUFFER_BYTES]; /* valid as elements and as a vec */

static bool is(const char *name) {
    return strcmp(subject, name) == 0;
}

static void control(void) {
    uint8_t large[CONTROL_BYTES];
    rung_wipe(large, sizeof large);
    char *volatile copy = strdup(subject);
    free(copy);
}

static rung_sha512_state hasher;
static rung_ed25519_key key;
static rung_ed25519_verifier verifier;
static rung_ed25519_signer signer;
static uint8_t sig[64];

/* In an order in which each succeeds. */
#define SIGNATURE_CALLS(CALL)                                                                      \
    CALL(sha512, out, zeros, 200)                                                                  \
    CALL(sha512_init, &hasher)                                                                     \
    CALL(sha512_update, &hasher, zeros, 200)                                                       \
    CALL(sha512_final, &hasher, out)                                                               \
    CALL(ed25519_expand, &key, point, scalar)                                                      \
    CALL(ed25519ctx_sign, sig, zeros, 200, zeros, 9, &key)                                         \
    CALL(ed25519ctx_verify, sig, zeros, 200, zeros, 9, point)                                      \
    CALL(ed25519ctx_verify_zip215, sig, zeros, 200, zeros, 9, point)                               \
    CALL(ed25519ph_sign, sig, zeros, zeros, 9, &key)                                               \
    CALL(ed25519ph_verify, sig, zeros, zeros, 9, point)                                            \
    CALL(ed25519ph_verify_zip215, sig, zeros, zeros, 9, point)                                     \
    CALL(ed25519_sign, sig, zeros, 200, &key)                                                      \
    CALL(ed25519_verify, sig, zeros, 200, point)                                                   \
    CALL(ed25519_verify_zip215, sig, zeros, 200, point)                                            \
    CALL(ed25519_verifier_init, &verifier, sig, point)                                             \
    CALL(ed25519_verifier_update, &verifier, zeros, 200)                                           \
    CALL(ed25519_verifier_final, &verifier)                                                        \
    CALL(ed25519_verifier_final_zip215, &verifier)                                                 \
    CALL(ed25519_signer_init, &signer, &key)                                                       \
    CALL(ed25519_signer_update, &signer, zeros, 200)                                               \
    CALL(ed25519_signer_rewind, &signer)

#define DEFINE_CALL(name, ...)                                                                     \
    static int call_##name(void) {                                                                 \
        return rung_##name(__VA_ARGS__);                                                           \
    }
#define LIST_CALL(name, ...) {#name, call_##name},

SIGNATURE_CALLS(DEFINE_CALL)
DEFINE_CALL(ed25519_signer_final, &signer, sig)

/* The signer's update comes again, for its second pass. */
static const struct {
    const char *name;
    int (*call)(void);
} signature_calls[] = {SIGNATURE_CALLS(LIST_CALL) LIST_CALL(ed25519_signer_update, 0)
                           LIST_CALL(ed25519_signer_final, 0)};

static void call_other(void) {
    static void (*volatile const call_control)(void) = control;
    if (is("control")) {
        call_control();
    } else if (is("wipe")) {
        rung_wipe(out, sizeof out);
    } else if (is("x25519_batch")) {
        REQUIRE(rung_x25519_batch(out, NULL, zeros, zeros, 5) == RUNG_ERR_POINT);
    } else {
        REQUIRE((is("backend") && rung_backend() != NULL) ||
                (is("backend_name") && rung_backend_name(0) != NULL) ||
                (is("backend_select") && rung_backend_select(backend) == RUNG_OK) ||
                (is("field_named") && rung_field_named(&field, "P-384") == RUNG_OK) ||
                (is("field_init") && rung_field_init(&field, (const uint8_t *)"1", 1) == RUNG_OK) ||
                (is("field_bytes") && rung_field_bytes(&field) > 0) ||
                (is("vec_size") && rung_vec_size(&field, 1) > 0) ||
                (is("random") && rung_random(out, sizeof out) == RUNG_OK) ||
                (is("strerror") && rung_strerror(RUNG_OK) != NULL) ||
                (is("version") && rung_version() != NULL));
    }
}

static void call_subject(void) {
    for (size_t i = 0; i < COUNT(functions); i++) {
        if (is(functions[i].name)) {
            REQUIRE(call(&functions[i], out, scalar, point) == RUNG_OK);
            return;
        }
    }
    for (size_t i = 0; i < COUNT(field_functions); i++) {
        if (is(field_functions[i].name)) {
            REQUIRE(field_functions[i].call(&field, out, zeros, zeros, 1) == RUNG_OK);
            return;
        }
    }
    for (size_t i = 0; i < COUNT(signature_calls); i++) {
        if (is(signature_calls[i].name)) {
            REQUIRE(signature_calls[i].call() == RUNG_OK);
            return;
        }
    }
    call_other();
}

/* Calls on a painted stack, and finds how deep the paint was disturbed. */
static void measure(const char *name) {
    static uint8_t stack[STACK_BYTES];
    static ucontext_t caller;
    static ucontext_t callee;
    subject = name;
    memset(stack, PAINT, sizeof stack);
    REQUIRE(getcontext(&callee) == 0);
    callee.uc_stack.ss_sp = stack;
    callee.uc_stack.ss_size = sizeof stack;
    callee.uc_link = &caller;
    makecontext(&callee, call_subject, 0);

    allocations = 0;
    REQUIRE(swapcontext(&caller, &callee) == 0);
    const size_t allocated = allocations;

    size_t untouched = 0;
    while (stack[untouched] == PAINT) {
        untouched++;
    }
    printf("%s %zu %zu\n", subject, sizeof stack - untouched, allocated);
}

int main(int argc, char **argv) {
    /* The first of these is the library's first use, so it includes CPU detection. */
    static const char *const others[] = {
        "backend", "backend_name", "backend_select", "random",     "strerror",    "version",
        "wipe",    "control",      "field_named",    "field_init", "field_bytes", "vec_size"};
    REQUIRE(argc == 2);
    backend = argv[1];
    for (size_t i = 0; i < COUNT(others); i++) {
        measure(others[i]);
    }
    fill(scalar, sizeof scalar, 3);
    for (size_t i = 0; i < COUNT(functions); i++) {
        make_point(&functions[i], point);
        measure(functions[i].name);
    }
    measure("x25519_batch");
    for (size_t i = 0; i < COUNT(signature_calls); i++) {
        measure(signature_calls[i].name);
    }
    for (size_t kind = 0; kind < FIELD_KINDS; kind++) {
        make_field(&field, kind);
        for (size_t i = 0; i < COUNT(field_functions); i++) {
            if (is_checked_on(&field_functions[i], kind)) {
                measure(field_functions[i].name);
            }
        }
    }
    return 0;
}
