#include "rung.h"

const char *rung_strerror(int status) {
    switch (status) {
    case RUNG_OK:
        return "success";
    case RUNG_ERR_POINT:
        return "the peer's public key was rejected";
    case RUNG_ERR_BACKEND:
        return "no back end of that name is usable here";
    case RUNG_ERR_RANDOM:
        return "the operating system gave no random bytes";
    case RUNG_ERR_FIELD:
        return "the name, modulus or field cannot be used";
    case RUNG_ERR_SIGNATURE:
        return "the signature was rejected";
    case RUNG_ERR_CONTEXT:
        return "the context is longer than 255 bytes";
    case RUNG_ERR_STREAM:
        return "the calls came out of order, or the message changed between passes";
    default:
        return "unknown status";
    }
}
