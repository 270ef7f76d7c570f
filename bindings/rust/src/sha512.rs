use std::io;

use crate::{ffi, Secret};

/// The size of a digest.
pub const SHA512_BYTES: usize = 64;

/// The SHA-512 of a message.
#[must_use]
pub fn sha512(message: &[u8]) -> [u8; 64] {
    let mut out = [0; 64];
    // SAFETY: the pointer and the length are those of one slice.
    unsafe { ffi::rung_sha512(&mut out, message.as_ptr(), message.len()) };
    out
}

/// The SHA-512 of a message that comes in pieces.
#[derive(Clone, Debug)]
pub struct Sha512(Secret<{ ffi::HASHER_BYTES }>);

impl Sha512 {
    /// Starts with the empty message.
    #[must_use]
    pub fn new() -> Self {
        let mut state = Secret::from([0; ffi::HASHER_BYTES]);
        // SAFETY: the type gives the length.
        unsafe { ffi::rung_sha512_init(&mut state) };
        Self(state)
    }

    /// Appends to the message.
    pub fn update(&mut self, piece: &[u8]) {
        // SAFETY: the pointer and the length are those of one slice.
        unsafe { ffi::rung_sha512_update(&mut self.0, piece.as_ptr(), piece.len()) };
    }

    /// The digest of all the pieces.
    #[must_use]
    pub fn finish(mut self) -> [u8; 64] {
        let mut out = [0; 64];
        // SAFETY: the types give the lengths.
        unsafe { ffi::rung_sha512_final(&mut self.0, &mut out) };
        out
    }
}

impl Default for Sha512 {
    fn default() -> Self {
        Self::new()
    }
}

/// Lets `io::copy` feed a type that has `update`.
macro_rules! write_by_update {
    ($($stream:ty),*) => {$(
        impl io::Write for $stream {
            fn write(&mut self, piece: &[u8]) -> io::Result<usize> {
                self.update(piece);
                Ok(piece.len())
            }

            fn flush(&mut self) -> io::Result<()> {
                Ok(())
            }
        }
    )*};
}

write_by_update!(Sha512, crate::Ed25519Verifier, crate::Ed25519Signer, crate::Ed25519SecondPass);
