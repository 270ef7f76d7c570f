use std::fmt;

use crate::error::check;
use crate::{ffi, Ed25519Key, Error, Secret};

/// Verifies a message that comes in pieces.
#[derive(Clone)]
pub struct Ed25519Verifier([u8; ffi::VERIFIER_BYTES]);

impl Ed25519Verifier {
    /// Starts with the empty message.
    #[must_use]
    pub fn new(signature: &[u8; 64], public_key: &[u8; 32]) -> Self {
        let mut state = [0; ffi::VERIFIER_BYTES];
        // SAFETY: the types give the lengths.
        unsafe { ffi::rung_ed25519_verifier_init(&mut state, signature, public_key) };
        Self(state)
    }

    /// Appends to the message.
    pub fn update(&mut self, piece: &[u8]) {
        // SAFETY: the pointer and the length are those of one slice.
        unsafe { ffi::rung_ed25519_verifier_update(&mut self.0, piece.as_ptr(), piece.len()) };
    }

    /// As [`ed25519_verify`](crate::ed25519_verify), for all the pieces so far.
    pub fn verify(&self) -> Result<(), Error> {
        // SAFETY: the type gives the length.
        check(unsafe { ffi::rung_ed25519_verifier_final(&self.0) })
    }

    /// As [`ed25519_verify_zip215`](crate::ed25519_verify_zip215), for all the pieces so far.
    pub fn verify_zip215(&self) -> Result<(), Error> {
        // SAFETY: the type gives the length.
        check(unsafe { ffi::rung_ed25519_verifier_final_zip215(&self.0) })
    }
}

impl fmt::Debug for Ed25519Verifier {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Ed25519Verifier").finish_non_exhaustive()
    }
}

/// Signs a message that comes in pieces. Signing takes the message twice: this is the first pass.
/// The types keep the calls in order, so only [`Ed25519SecondPass::finish`] can fail.
#[derive(Debug)]
pub struct Ed25519Signer(Box<Secret<{ ffi::SIGNER_BYTES }>>);

impl Ed25519Signer {
    /// Starts with the empty message.
    #[must_use]
    pub fn new(key: &Ed25519Key) -> Self {
        let mut signer = Self(Box::new([0; ffi::SIGNER_BYTES].into()));
        // SAFETY: the types give the lengths.
        unsafe { ffi::rung_ed25519_signer_init(&mut signer.0, &key.raw) };
        signer
    }

    /// Appends to the message.
    pub fn update(&mut self, piece: &[u8]) {
        // SAFETY: the pointer and the length are those of one slice.
        unsafe { ffi::rung_ed25519_signer_update(&mut self.0, piece.as_ptr(), piece.len()) };
    }

    /// Ends the first pass.
    #[must_use]
    pub fn rewind(mut self) -> Ed25519SecondPass {
        // SAFETY: the type gives the length.
        unsafe { ffi::rung_ed25519_signer_rewind(&mut self.0) };
        Ed25519SecondPass(self)
    }
}

/// Takes the message of an [`Ed25519Signer`] again, in any pieces.
#[derive(Debug)]
pub struct Ed25519SecondPass(Ed25519Signer);

impl Ed25519SecondPass {
    /// Appends to the message.
    pub fn update(&mut self, piece: &[u8]) {
        self.0.update(piece);
    }

    /// The signature, or [`Error::Stream`] if the two passes differed.
    pub fn finish(mut self) -> Result<[u8; 64], Error> {
        let mut out = [0; 64];
        // SAFETY: the types give the lengths.
        check(unsafe { ffi::rung_ed25519_signer_final(&mut self.0 .0, &mut out) })?;
        Ok(out)
    }
}
