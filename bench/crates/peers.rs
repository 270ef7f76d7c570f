//! Exports each crate's X25519 with the signature of NaCl's `crypto_scalarmult`, its Ed25519
//! with those of libsodium, and fiat-crypto's products as functions of three arrays of words.

mod ed25519;

use std::ffi::c_int;

#[no_mangle]
pub extern "C" fn aws_lc_x25519(out: &mut [u8; 32], scalar: &[u8; 32], point: &[u8; 32]) -> c_int {
    // SAFETY: X25519 takes three buffers of 32 bytes. It returns 1 on success.
    unsafe { aws_lc_sys::X25519(out.as_mut_ptr(), scalar.as_ptr(), point.as_ptr()) - 1 }
}

#[no_mangle]
pub extern "C" fn aws_lc_x25519_base(out: &mut [u8; 32], scalar: &[u8; 32]) -> c_int {
    // SAFETY: the function takes two buffers of 32 bytes.
    unsafe { aws_lc_sys::X25519_public_from_private(out.as_mut_ptr(), scalar.as_ptr()) };
    0
}

#[no_mangle]
pub extern "C" fn dalek_x25519(out: &mut [u8; 32], scalar: &[u8; 32], point: &[u8; 32]) -> c_int {
    *out = x25519_dalek::x25519(*scalar, *point);
    0
}

macro_rules! fiat_product {
    ($name:ident, $module:ident, $function:ident, $output:ident, $input:ident) => {
        #[no_mangle]
        #[allow(improper_ctypes_definitions)] // each type is one array of words
        pub extern "C" fn $name(
            out: &mut fiat_crypto::$module::$output,
            a: &fiat_crypto::$module::$input,
            b: &fiat_crypto::$module::$input,
        ) {
            fiat_crypto::$module::$function(out, a, b);
        }
    };
    ($name:ident, $module:ident, $function:ident, $element:ident) => {
        fiat_product!($name, $module, $function, $element, $element);
    };
}

fiat_product!(fiat_p224, p224_64, fiat_p224_mul, fiat_p224_montgomery_domain_field_element);
fiat_product!(fiat_p256, p256_64, fiat_p256_mul, fiat_p256_montgomery_domain_field_element);
fiat_product!(fiat_p384, p384_64, fiat_p384_mul, fiat_p384_montgomery_domain_field_element);
fiat_product!(
    fiat_p521,
    p521_64,
    fiat_p521_carry_mul,
    fiat_p521_tight_field_element,
    fiat_p521_loose_field_element
);
fiat_product!(
    fiat_p25519,
    curve25519_64,
    fiat_25519_carry_mul,
    fiat_25519_tight_field_element,
    fiat_25519_loose_field_element
);
