/* Fails to compile unless each struct of rung.h has the size in src/ffi.rs, and any alignment. */
#include "rung.h"

#define CHECK_LAYOUT(type, size)                                                                   \
    struct type##_after_a_byte {                                                                   \
        uint8_t byte;                                                                              \
        type value;                                                                                \
    };                                                                                             \
    typedef char type##_size[sizeof(type) == (size) ? 1 : -1];                                     \
    typedef char type##_alignment[offsetof(struct type##_after_a_byte, value) == 1 ? 1 : -1]

CHECK_LAYOUT(rung_field, 1366);
CHECK_LAYOUT(rung_sha512_state, 200);
CHECK_LAYOUT(rung_ed25519_key, 96);
CHECK_LAYOUT(rung_ed25519_verifier, 297);
CHECK_LAYOUT(rung_ed25519_signer, 593);
