/* Usage: timing BACKEND CALLS
 * Times each function on a seeded mixture of two classes of scalar: 0, all zeros, and 1, random.
 * Prints a line for each call: the function, the class, and the nanoseconds that it took. */
#define _POSIX_C_SOURCE 200809L

#include "../tests/c/fields.h"
#include "batch.h"
#include "controls.h"
#include "signatures.h"

#include <time.h>

enum { BATCH = 250 };

static const struct function control = {"leak_by_branch", 32, leak_by_branch, NULL};

static const struct field_function *field_subject;
static rung_field p256;

/* The scalar is one element of P-256, and both operands. For a vec, loading it is timed too. */
static int call_on_field(uint8_t *out, const uint8_t *scalar) {
    static uint8_t operand[4 * MAX_SLOT_BYTES];
    static uint8_t result[4 * MAX_SLOT_BYTES];
    memcpy(operand, scalar, SCALAR_BYTES);
    if (field_subject->a == VEC) {
        rung_vec_load(&p256, operand, scalar, 1);
    }
    const int status = field_subject->call(&p256, result, operand, operand, 1);
    out[0] = result[0];
    return status;
}

static long long nanoseconds(void) {
    struct timespec now;
    REQUIRE(clock_gettime(CLOCK_MONOTONIC, &now) == 0);
    return now.tv_sec * 1000000000LL + now.tv_nsec;
}

/* Inputs are made before the batch and results printed after it, so that between two readings of
 * the clock the classes differ only in the bytes of the scalar. */
static void time_batch(const struct function *function, uint32_t seed) {
    static struct {
        uint8_t coin;
        uint8_t scalar[SCALAR_BYTES];
    } inputs[BATCH];
    static long long times[BATCH + 1];
    uint8_t point[MAX_POINT_BYTES];
    uint8_t out[MAX_POINT_BYTES];

    make_point(function, point);
    fill((uint8_t *)inputs, sizeof inputs, seed);
    for (size_t i = 0; i < BATCH; i++) {
        inputs[i].coin >>= 7;
        if (inputs[i].coin == 0) {
            memset(inputs[i].scalar, 0, SCALAR_BYTES);
        }
    }
    times[0] = nanoseconds();
    for (size_t i = 0; i < BATCH; i++) {
        call(function, out, inputs[i].scalar, point);
        times[i + 1] = nanoseconds();
    }
    for (size_t i = 0; i < BATCH; i++) {
        printf("%s %d %lld\n", function->name, inputs[i].coin, times[i + 1] - times[i]);
    }
}

int main(int argc, char **argv) {
    REQUIRE(argc == 3);
    select_backend(argv[1]);
    make_field(&p256, KIND_P256);
    const unsigned long calls = strtoul(argv[2], NULL, 10);
    for (uint32_t batch = 0; (unsigned long)batch * BATCH < calls; batch++) {
        for (size_t i = 0; i < COUNT(functions); i++) {
            time_batch(&functions[i], batch);
        }
        time_batch(&batch_function, batch);
        for (size_t i = 0; i < COUNT(signature_functions); i++) {
            time_batch(&signature_functions[i], batch);
        }
        for (size_t i = 0; i < COUNT(field_functions); i++) {
            field_subject = &field_functions[i];
            const struct function adapted = {field_subject->name, 32, NULL, call_on_field};
            time_batch(&adapted, batch);
        }
        time_batch(&control, batch);
    }
    return 0;
}
