use std::borrow::Borrow;

use crate::error::check;
use crate::{ffi, wipe, Error, Secret};

/// The size of an X25519 secret key.
pub const X25519_SCALAR_BYTES: usize = 32;
/// The size of an X25519 public key or shared secret.
pub const X25519_POINT_BYTES: usize = 32;
/// The size of a Kummer secret key.
pub const KUMMER_SCALAR_BYTES: usize = 32;
/// The size of a Kummer public key or shared secret.
pub const KUMMER_POINT_BYTES: usize = 48;

/// The shared secret of RFC 7748, from our secret key and the peer's public key. Pass it through a
/// key derivation function. Gives [`Error::Point`] if the point has low order.
pub fn x25519(scalar: &[u8; 32], point: &[u8; 32]) -> Result<Secret<32>, Error> {
    let mut out = Secret::from([0; 32]);
    // SAFETY: the types give the lengths.
    check(unsafe { ffi::rung_x25519(&mut out, scalar, point) })?;
    Ok(out)
}

/// The public key of a secret key, which is 32 random bytes.
#[must_use]
pub fn x25519_base(scalar: &[u8; 32]) -> [u8; 32] {
    let mut out = [0; 32];
    // SAFETY: the types give the lengths.
    unsafe { ffi::rung_x25519_base(&mut out, scalar) };
    out
}

/// What [`x25519`] gives for each secret key with its own public key, four at a time on `avx2`. A
/// point of low order fails only its own result. The whole call fails, with [`Error::Length`], only
/// if the slices differ in length. The scalars may be arrays, [`Secret`]s or references to arrays.
pub fn x25519_batch<S: Borrow<[u8; 32]>>(
    scalars: &[S],
    points: &[[u8; 32]],
) -> Result<Vec<Result<Secret<32>, Error>>, Error> {
    let n = points.len();
    if scalars.len() != n {
        return Err(Error::Length);
    }
    // It has its full size from the start, since growing would leave copies of the keys behind.
    let mut buffer = vec![0; 32 * n];
    for (place, scalar) in buffer.chunks_exact_mut(32).zip(scalars) {
        place.copy_from_slice(scalar.borrow());
    }
    let mut statuses = vec![0; n];
    let out = buffer.as_mut_ptr();
    // SAFETY: each array has n items, and the output may be the same buffer as an input.
    unsafe { ffi::rung_x25519_batch(out, statuses.as_mut_ptr(), out, points.as_ptr().cast(), n) };
    let results = buffer.chunks_exact(32).zip(statuses).map(|(bytes, status)| {
        let mut secret = Secret::from([0; 32]);
        secret.copy_from_slice(bytes);
        check(status.into()).map(|()| secret)
    });
    let results = results.collect();
    wipe(&mut buffer);
    Ok(results)
}

/// The raw Kummer function, which validates and clamps nothing. For key exchange, use
/// [`kummer_public_key`] and [`kummer_dh`].
#[must_use]
pub fn kummer_scalarmult(scalar: &[u8; 32], point: &[u8; 48]) -> Secret<48> {
    let mut out = Secret::from([0; 48]);
    // SAFETY: the types give the lengths.
    unsafe { ffi::rung_kummer_scalarmult(&mut out, scalar, point) };
    out
}

/// The raw Kummer function on the base point.
#[must_use]
pub fn kummer_scalarmult_base(scalar: &[u8; 32]) -> [u8; 48] {
    let mut out = [0; 48];
    // SAFETY: the types give the lengths.
    unsafe { ffi::rung_kummer_scalarmult_base(&mut out, scalar) };
    out
}

/// The public key of a secret key, which is 32 random bytes.
#[must_use]
pub fn kummer_public_key(secret: &[u8; 32]) -> [u8; 48] {
    let mut out = [0; 48];
    // SAFETY: the types give the lengths.
    unsafe { ffi::rung_kummer_public_key(&mut out, secret) };
    out
}

/// The shared secret, from our secret key and the peer's public key. Pass it through a key
/// derivation function. Gives [`Error::Point`] if the peer's key is off the surface or has a zero
/// coordinate, or if the result is neutral or zero.
pub fn kummer_dh(secret: &[u8; 32], peer: &[u8; 48]) -> Result<Secret<48>, Error> {
    let mut out = Secret::from([0; 48]);
    // SAFETY: the types give the lengths.
    check(unsafe { ffi::rung_kummer_dh(&mut out, secret, peer) })?;
    Ok(out)
}
