#include "field_dispatch.h"

#include "../extracted/field_table.h"
#include "backend.h"
#include "dit.h"
#include "field_kernels.h"
#include "kernels.h"
#include "scrub.h"

enum { KINDS = 10 };

typedef void field_function(uint8_t *out, const uint8_t *a, const uint8_t *b, size_t groups,
                            size_t operation, const uint8_t *modulus);

struct kernel {
    field_function *run;
    size_t montgomery_bits;
};

#define KERNEL(function, slot_bytes, montgomery_bits) {function, montgomery_bits},

/* In the order of enum backend_id, since C++ has no designators for arrays. */
static const struct kernel kernels[BACKEND_IDS][KINDS] = {
    {RUNG_FIELD_KERNELS_PORTABLE32(KERNEL)},
#ifdef RUNG_HAVE_PORTABLE64
    {RUNG_FIELD_KERNELS_PORTABLE64(KERNEL)},
#else
    {{NULL, 0}},
#endif
#ifdef RUNG_HAVE_AVX2
    {RUNG_FIELD_KERNELS_AVX2(KERNEL)},
#else
    {{NULL, 0}},
#endif
#ifdef RUNG_HAVE_NEON_AARCH64
    {RUNG_FIELD_KERNELS_NEON(KERNEL)},
#else
    {{NULL, 0}},
#endif
    {{NULL, 0}},
};

/* avx, and neon on ARMv7, lack these kernels. */
size_t rung_field_backend(size_t kind) {
    const enum backend_id backend = rung_backend_id();
    if (kernels[backend][kind].run != NULL) {
        return backend;
    }
    return kernels[BACKEND_PORTABLE64][kind].run != NULL ? BACKEND_PORTABLE64 : BACKEND_PORTABLE32;
}

size_t rung_field_montgomery_bits(size_t backend, size_t kind) {
    return kernels[backend][kind].montgomery_bits;
}

void rung_field_kernel(uint8_t *out, const uint8_t *a, const uint8_t *b, size_t groups,
                       size_t operation, const rung_field *field) {
    const enum backend_id backend = (enum backend_id)field->backend;
    /* Volatile, for the reason that backend.c gives. */
    field_function *volatile const run = kernels[backend][field->kind].run;
    const bool dit = dit_begin();
    run(out, a, b, groups, operation, field->modulus);
    scrub_after(backend, field->named ? rung_scrub_less : rung_scrub);
    dit_end(dit);
}
