//! The declarations of `rung.h`. Where a reference says all that a function needs, it stands for
//! the pointer.

use std::ffi::{c_char, c_int, CStr};

/// `rung_field`. layout.c checks the size.
#[repr(C)]
#[derive(Clone)]
pub struct RawField([u8; 1366]);

impl RawField {
    pub const ZERO: Self = Self([0; 1366]);
}

// The sizes of the other structs, which layout.c checks too.
pub const HASHER_BYTES: usize = 200;
pub const KEY_BYTES: usize = 96;
pub const VERIFIER_BYTES: usize = 297;
pub const SIGNER_BYTES: usize = 593;

type Hasher = [u8; HASHER_BYTES];
type Key = [u8; KEY_BYTES];
type Verifier = [u8; VERIFIER_BYTES];
type Signer = [u8; SIGNER_BYTES];

pub type Binary = unsafe extern "C" fn(&RawField, *mut u8, *const u8, *const u8, usize) -> c_int;

extern "C" {
    pub fn rung_version() -> *const c_char;
    pub fn rung_strerror(status: c_int) -> *const c_char;
    pub fn rung_random(out: *mut u8, len: usize) -> c_int;
    pub fn rung_wipe(buffer: *mut u8, len: usize);

    pub fn rung_backend() -> *const c_char;
    pub fn rung_backend_name(index: usize) -> *const c_char;
    pub fn rung_backend_select(name: *const c_char) -> c_int;

    pub fn rung_x25519(out: &mut [u8; 32], scalar: &[u8; 32], point: &[u8; 32]) -> c_int;
    pub fn rung_x25519_base(out: &mut [u8; 32], scalar: &[u8; 32]) -> c_int;
    pub fn rung_x25519_batch(
        out: *mut u8,
        status: *mut i8,
        scalars: *const u8,
        points: *const u8,
        n: usize,
    ) -> c_int;

    pub fn rung_sha512(out: &mut [u8; 64], msg: *const u8, len: usize) -> c_int;
    pub fn rung_sha512_init(hasher: &mut Hasher) -> c_int;
    pub fn rung_sha512_update(hasher: &mut Hasher, msg: *const u8, len: usize) -> c_int;
    pub fn rung_sha512_final(hasher: &mut Hasher, out: &mut [u8; 64]) -> c_int;

    pub fn rung_ed25519_expand(key: &mut Key, public_key: &mut [u8; 32], seed: &[u8; 32]) -> c_int;
    pub fn rung_ed25519_sign(sig: &mut [u8; 64], msg: *const u8, len: usize, key: &Key) -> c_int;
    pub fn rung_ed25519_verify(sig: &[u8; 64], msg: *const u8, len: usize, key: &[u8; 32])
        -> c_int;
    pub fn rung_ed25519_verify_zip215(
        sig: &[u8; 64],
        msg: *const u8,
        len: usize,
        key: &[u8; 32],
    ) -> c_int;
    pub fn rung_ed25519ctx_sign(
        sig: &mut [u8; 64],
        msg: *const u8,
        len: usize,
        ctx: *const u8,
        ctx_len: usize,
        key: &Key,
    ) -> c_int;
    pub fn rung_ed25519ctx_verify(
        sig: &[u8; 64],
        msg: *const u8,
        len: usize,
        ctx: *const u8,
        ctx_len: usize,
        key: &[u8; 32],
    ) -> c_int;
    pub fn rung_ed25519ctx_verify_zip215(
        sig: &[u8; 64],
        msg: *const u8,
        len: usize,
        ctx: *const u8,
        ctx_len: usize,
        key: &[u8; 32],
    ) -> c_int;
    pub fn rung_ed25519ph_sign(
        sig: &mut [u8; 64],
        digest: &[u8; 64],
        ctx: *const u8,
        ctx_len: usize,
        key: &Key,
    ) -> c_int;
    pub fn rung_ed25519ph_verify(
        sig: &[u8; 64],
        digest: &[u8; 64],
        ctx: *const u8,
        ctx_len: usize,
        key: &[u8; 32],
    ) -> c_int;
    pub fn rung_ed25519ph_verify_zip215(
        sig: &[u8; 64],
        digest: &[u8; 64],
        ctx: *const u8,
        ctx_len: usize,
        key: &[u8; 32],
    ) -> c_int;

    pub fn rung_ed25519_verifier_init(v: &mut Verifier, sig: &[u8; 64], key: &[u8; 32]) -> c_int;
    pub fn rung_ed25519_verifier_update(v: &mut Verifier, msg: *const u8, len: usize) -> c_int;
    pub fn rung_ed25519_verifier_final(v: &Verifier) -> c_int;
    pub fn rung_ed25519_verifier_final_zip215(v: &Verifier) -> c_int;
    pub fn rung_ed25519_signer_init(signer: &mut Signer, key: &Key) -> c_int;
    pub fn rung_ed25519_signer_update(signer: &mut Signer, msg: *const u8, len: usize) -> c_int;
    pub fn rung_ed25519_signer_rewind(signer: &mut Signer) -> c_int;
    pub fn rung_ed25519_signer_final(signer: &mut Signer, sig: &mut [u8; 64]) -> c_int;

    pub fn rung_kummer_scalarmult(out: &mut [u8; 48], scalar: &[u8; 32], point: &[u8; 48])
        -> c_int;
    pub fn rung_kummer_scalarmult_base(out: &mut [u8; 48], scalar: &[u8; 32]) -> c_int;
    pub fn rung_kummer_public_key(out: &mut [u8; 48], secret: &[u8; 32]) -> c_int;
    pub fn rung_kummer_dh(out: &mut [u8; 48], secret: &[u8; 32], peer: &[u8; 48]) -> c_int;

    pub fn rung_field_named(field: &mut RawField, name: *const c_char) -> c_int;
    pub fn rung_field_init(field: &mut RawField, modulus: *const u8, len: usize) -> c_int;
    pub fn rung_field_bytes(field: &RawField) -> usize;
    pub fn rung_field_mul(
        f: &RawField,
        out: *mut u8,
        a: *const u8,
        b: *const u8,
        n: usize,
    ) -> c_int;
    pub fn rung_field_add(
        f: &RawField,
        out: *mut u8,
        a: *const u8,
        b: *const u8,
        n: usize,
    ) -> c_int;
    pub fn rung_field_sub(
        f: &RawField,
        out: *mut u8,
        a: *const u8,
        b: *const u8,
        n: usize,
    ) -> c_int;
    pub fn rung_field_reduce(f: &RawField, out: *mut u8, wide: *const u8, n: usize) -> c_int;
    pub fn rung_field_pow(
        f: &RawField,
        out: *mut u8,
        a: *const u8,
        exponent: *const u8,
        exponent_len: usize,
        n: usize,
    ) -> c_int;
    pub fn rung_field_invert(f: &RawField, out: *mut u8, a: *const u8, n: usize) -> c_int;

    pub fn rung_vec_size(f: &RawField, n: usize) -> usize;
    pub fn rung_vec_load(f: &RawField, vec: *mut u8, input: *const u8, n: usize) -> c_int;
    pub fn rung_vec_store(f: &RawField, out: *mut u8, vec: *const u8, n: usize) -> c_int;
    pub fn rung_vec_mul(f: &RawField, out: *mut u8, a: *const u8, b: *const u8, n: usize) -> c_int;
    pub fn rung_vec_add(f: &RawField, out: *mut u8, a: *const u8, b: *const u8, n: usize) -> c_int;
    pub fn rung_vec_sub(f: &RawField, out: *mut u8, a: *const u8, b: *const u8, n: usize) -> c_int;
    pub fn rung_vec_sqr(f: &RawField, out: *mut u8, a: *const u8, n: usize) -> c_int;
}

/// # Safety
/// `constant` is a string that the library returned, and is not null.
pub unsafe fn text(constant: *const c_char) -> &'static str {
    CStr::from_ptr(constant).to_str().expect("the library's strings are ASCII")
}
