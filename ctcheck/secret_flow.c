/* Usage: valgrind secret_flow BACKEND
 * Marks the secret inputs as undefined, so that Valgrind reports each branch and address
 * that depends on them. Prints a line for each call: the function, and the number of reports.
 * Only the returned status is declassified. */
#include "../tests/c/fields.h"
#include "batch.h"
#include "controls.h"
#include "cpu.h"
#include "kernels.h"
#include "signatures.h"

#include <valgrind/memcheck.h>

struct kernels {
    const char *backend;
    void (*x25519)(uint8_t *out, const uint8_t *scalar, const uint8_t *point);
    void (*kummer)(uint8_t *out, const uint8_t *scalar, const uint8_t *point, size_t clamp);
};

static const struct kernels all_kernels[] = {
#ifdef RUNG_HAVE_AVX2
    {"avx2", rung_x25519_avx2, rung_kummer_avx2},
    {"avx", rung_x25519_avx, rung_kummer_avx},
#endif
#ifdef RUNG_HAVE_NEON
    {"neon", rung_x25519_neon, rung_kummer_neon},
#endif
#ifdef RUNG_HAVE_PORTABLE64
    {"portable64", rung_x25519_portable64, rung_kummer_portable64},
#endif
    {"portable32", rung_x25519_portable32, rung_kummer_portable32},
};

static const struct function controls[] = {
    {"leak_by_branch", 32, leak_by_branch, NULL},
    {"leak_by_address", 32, leak_by_address, NULL},
};

#ifdef RUNG_HAVE_AVX2
/* Replaces lib/cpu.c. Valgrind runs ADX but hides it from CPUID, so the public functions would
 * never reach the avx2 kernels. The caller names only back ends that the real CPU runs. */
bool rung_cpu_runs_avx2(void) {
    return true;
}

bool rung_cpu_runs_avx(void) {
    return true;
}
#endif

static uint8_t scalar[SCALAR_BYTES];
static uint8_t point[MAX_POINT_BYTES];
static uint8_t out[MAX_POINT_BYTES];
static unsigned reports_printed;

static void classify_inputs(void) {
    memset(out, 0, sizeof out);
    VALGRIND_MAKE_MEM_UNDEFINED(scalar, sizeof scalar);
    VALGRIND_MAKE_MEM_UNDEFINED(point, sizeof point);
}

/* If Valgrind had lost track of the secrets on the way, its silence would mean nothing. It does
 * lose them at a branch, but then it is not silent. */
static void require_secret_output(size_t size) {
    uint8_t undefined_bits[MAX_POINT_BYTES] = {0};
    REQUIRE(VALGRIND_GET_VBITS(out, undefined_bits, size) == 1);
    REQUIRE(memchr(undefined_bits, 0, size) == NULL || VALGRIND_COUNT_ERRORS > reports_printed);
}

/* Each report counts against the next line, so none is lost between calls. */
static void print_reports(const char *name) {
    const unsigned total = VALGRIND_COUNT_ERRORS;
    printf("%s %u\n", name, total - reports_printed);
    reports_printed = total;
}

static int declassified_status(const struct function *function) {
    classify_inputs();
    int status = call(function, out, scalar, point);
    VALGRIND_MAKE_MEM_DEFINED(&status, sizeof status);
    require_secret_output(function->size);
    return status;
}

static void check_function(const struct function *function) {
    make_point(function, point);
    REQUIRE(declassified_status(function) == RUNG_OK);
    memset(point, 0, sizeof point);
    REQUIRE(declassified_status(function) == (rejects_points(function) ? RUNG_ERR_POINT : RUNG_OK));
    print_reports(function->name);
}

static void check_kernels(const struct kernels *kernels) {
    fill(point, sizeof point, 5);
    classify_inputs();
    kernels->x25519(out, scalar, point);
    require_secret_output(32);
    print_reports("x25519_kernel");

    for (size_t clamp = 0; clamp <= 1; clamp++) {
        classify_inputs();
        kernels->kummer(out, scalar, point, clamp);
        require_secret_output(48);
    }
    print_reports("kummer_kernel");
}

/* Verification needs no secrecy, but is proved constant-time, as are the kernels that only it uses.
 */
static void check_verification(void) {
    uint8_t public_key[32];
    classify_inputs();
    sign_pure(out, scalar);
    memcpy(public_key, key.public_key, sizeof public_key);
    int status[] = {rung_ed25519_verify(made, message, sizeof message, public_key),
                    rung_ed25519_verify_zip215(made, message, sizeof message, public_key)};
    out[0] = (uint8_t)status[0];
    out[1] = (uint8_t)status[1];
    require_secret_output(2);
    VALGRIND_MAKE_MEM_DEFINED(status, sizeof status);
    REQUIRE(status[0] == RUNG_OK && status[1] == RUNG_OK);
    print_reports("verification");
}

static void check_field_function(const struct field_function *function, const rung_field *field) {
    enum { STREAMS = 5 };
    static uint8_t a[MAX_BUFFER_BYTES];
    static uint8_t b[MAX_BUFFER_BYTES];
    static uint8_t result[MAX_BUFFER_BYTES];
    make_input(field, function->a, a, STREAMS, 1);
    make_input(field, function->b, b, STREAMS, 2);
    VALGRIND_MAKE_MEM_UNDEFINED(a, sizeof a);
    VALGRIND_MAKE_MEM_UNDEFINED(b, sizeof b);
    memset(result, 0, sizeof result);
    REQUIRE(function->call(field, result, a, b, STREAMS) == RUNG_OK);
    /* The lowest byte of the first stream. */
    out[0] = result[function->out == VEC ? 0 : rung_field_bytes(field) - 1];
    require_secret_output(1);
}

static void check_fields(void) {
    static rung_field fields[FIELD_KINDS];
    for (size_t kind = 0; kind < FIELD_KINDS; kind++) {
        make_field(&fields[kind], kind);
    }
    for (size_t i = 0; i < COUNT(field_functions); i++) {
        for (size_t kind = 0; kind < FIELD_KINDS; kind++) {
            if (is_checked_on(&field_functions[i], kind)) {
                check_field_function(&field_functions[i], &fields[kind]);
            }
        }
        print_reports(field_functions[i].name);
    }
}

int main(int argc, char **argv) {
    REQUIRE(argc == 2 && RUNNING_ON_VALGRIND);
    const char *backend = argv[1];
    select_backend(backend);
    fill(scalar, sizeof scalar, 4);
    for (size_t i = 0; i < COUNT(functions); i++) {
        check_function(&functions[i]);
    }
    check_function(&batch_function);
    for (size_t i = 0; i < COUNT(all_kernels); i++) {
        if (strcmp(all_kernels[i].backend, backend) == 0) {
            check_kernels(&all_kernels[i]);
        }
    }
    for (size_t i = 0; i < COUNT(signature_functions); i++) {
        REQUIRE(declassified_status(&signature_functions[i]) == RUNG_OK);
        print_reports(signature_functions[i].name);
    }
    check_verification();
    check_fields();
    for (size_t i = 0; i < COUNT(controls); i++) {
        check_function(&controls[i]);
    }
    rung_wipe(scalar, sizeof scalar);
    print_reports("wipe");
    return 0;
}
