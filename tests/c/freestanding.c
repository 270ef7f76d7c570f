/* An x86-64 Linux program without a C library, to link with bare.c and a build with RUNG_NO_OS.
 * Its exit status is 0 if two parties agree and a signature verifies on every back end, and
 * rung_random fails cleanly. */
#include "rung.h"

void start(void);

static int failures(void) {
    uint8_t alice[32] = {1, 2};
    uint8_t bob[32] = {3, 4};
    uint8_t ours[32];
    uint8_t theirs[32];
    int count = 0;
    for (size_t i = 0; rung_backend_name(i) != NULL; i++) {
        count += rung_backend_select(rung_backend_name(i)) != RUNG_OK;
        rung_x25519_base(ours, bob);
        rung_x25519_base(theirs, alice);
        count += rung_x25519(ours, alice, ours) != RUNG_OK;
        count += rung_x25519(theirs, bob, theirs) != RUNG_OK;
        for (size_t k = 0; k < sizeof ours; k++) {
            count += ours[k] != theirs[k];
        }
        rung_ed25519_key key;
        uint8_t signature[64];
        rung_ed25519_expand(&key, ours, alice);
        rung_ed25519_sign(signature, bob, sizeof bob, &key);
        count += rung_ed25519_verify(signature, bob, sizeof bob, ours) != RUNG_OK;
    }
    return count + (rung_random(alice, sizeof alice) != RUNG_ERR_RANDOM) + alice[0];
}

#ifdef __x86_64__
__attribute__((force_align_arg_pointer)) void start(void) {
    enum { EXIT = 60 };
    __asm__ volatile("syscall" : : "a"(EXIT), "D"(failures() != 0));
}
#endif
