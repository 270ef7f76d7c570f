#include "key_format.h"

#include "der.h"
#include "digits.h"

#include <string.h>

bool format_suits(enum format format, const struct key_type *type) {
    return type->der != DER_NONE || (format != FORMAT_PEM && format != FORMAT_DER);
}

size_t key_format(uint8_t out[FORMATTED_MAX_BYTES], enum format format, const struct key_type *type,
                  const uint8_t *key) {
    const struct span bytes = {key, type->size};
    switch (format) {
    case FORMAT_RAW:
        memcpy(out, bytes.data, bytes.len);
        return bytes.len;
    case FORMAT_PEM:
        return pem_write(out, type, key);
    case FORMAT_DER:
        return der_write(out, type, key);
    default: {
        const size_t len = (format == FORMAT_HEX ? hex_encode : base64_encode)(out, bytes);
        out[len] = '\n';
        return len + 1;
    }
    }
}
