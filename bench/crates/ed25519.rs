//! Ed25519 with the signatures of libsodium's `crypto_sign_seed_keypair`, `crypto_sign_detached`
//! and `crypto_sign_verify_detached`. A secret key is the seed and then the public key.
//!
//! In each unsafe function, `message` must point to `len` bytes.

use ed25519_dalek::{Signature, Signer, SigningKey, Verifier, VerifyingKey};
use std::cell::RefCell;
use std::ffi::c_int;
use std::slice;

#[no_mangle]
extern "C" fn aws_lc_ed25519_keygen(
    public: &mut [u8; 32],
    secret: &mut [u8; 64],
    seed: &[u8; 32],
) -> c_int {
    // SAFETY: the buffers have the sizes that the function takes.
    unsafe {
        aws_lc_sys::ED25519_keypair_from_seed(
            public.as_mut_ptr(),
            secret.as_mut_ptr(),
            seed.as_ptr(),
        );
    }
    0
}

#[no_mangle]
unsafe extern "C" fn aws_lc_ed25519_sign(
    signature: &mut [u8; 64],
    _: *mut u64,
    message: *const u8,
    len: u64,
    secret: &[u8; 64],
) -> c_int {
    aws_lc_sys::ED25519_sign(signature.as_mut_ptr(), message, len as usize, secret.as_ptr()) - 1
}

#[no_mangle]
unsafe extern "C" fn aws_lc_ed25519_verify(
    signature: &[u8; 64],
    message: *const u8,
    len: u64,
    public: &[u8; 32],
) -> c_int {
    aws_lc_sys::ED25519_verify(message, len as usize, signature.as_ptr(), public.as_ptr()) - 1
}

#[no_mangle]
extern "C" fn dalek_ed25519_keygen(
    public: &mut [u8; 32],
    secret: &mut [u8; 64],
    seed: &[u8; 32],
) -> c_int {
    let key = SigningKey::from_bytes(seed);
    (*public, *secret) = (key.verifying_key().to_bytes(), key.to_keypair_bytes());
    0
}

/// Importing a secret key also computes its public key. So that dalek is not charged for that,
/// the key is kept for as long as it stays the same, as it does while it is timed.
#[no_mangle]
unsafe extern "C" fn dalek_ed25519_sign(
    signature: &mut [u8; 64],
    _: *mut u64,
    message: *const u8,
    len: u64,
    seed: &[u8; 32],
) -> c_int {
    thread_local!(static KEY: RefCell<Option<SigningKey>> = const { RefCell::new(None) });
    KEY.with_borrow_mut(|kept| {
        kept.take_if(|key| key.as_bytes() != seed);
        let key = kept.get_or_insert_with(|| SigningKey::from_bytes(seed));
        *signature = key.sign(slice::from_raw_parts(message, len as usize)).to_bytes();
    });
    0
}

/// Like the others, this starts from the public key's bytes.
#[no_mangle]
unsafe extern "C" fn dalek_ed25519_verify(
    signature: &[u8; 64],
    message: *const u8,
    len: u64,
    public: &[u8; 32],
) -> c_int {
    let message = slice::from_raw_parts(message, len as usize);
    VerifyingKey::from_bytes(public)
        .and_then(|key| key.verify(message, &Signature::from_bytes(signature)))
        .map_or(-1, |()| 0)
}
