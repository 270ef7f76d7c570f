use crate::error::check;
use crate::{ffi, Error, Secret};

/// The size of an Ed25519 seed, which RFC 8032 calls the private key.
pub const ED25519_SEED_BYTES: usize = 32;
/// The size of an Ed25519 public key.
pub const ED25519_PUBLIC_KEY_BYTES: usize = 32;
/// The size of an Ed25519 signature.
pub const ED25519_SIGNATURE_BYTES: usize = 64;
/// The size of the longest context.
pub const ED25519_MAX_CONTEXT_BYTES: usize = 255;

/// A secret key, expanded. It is on the heap, so a move leaves no copy, and is wiped when dropped.
#[derive(Clone, Debug)]
pub struct Ed25519Key {
    pub(crate) raw: Box<Secret<{ ffi::KEY_BYTES }>>,
    public_key: [u8; 32],
}

impl Ed25519Key {
    /// Makes the key of a seed, which is 32 random bytes.
    #[must_use]
    pub fn from_seed(seed: &[u8; 32]) -> Self {
        let mut key = Self { raw: Box::new([0; ffi::KEY_BYTES].into()), public_key: [0; 32] };
        // SAFETY: the types give the lengths.
        unsafe { ffi::rung_ed25519_expand(&mut key.raw, &mut key.public_key, seed) };
        key
    }

    /// The key that verifies this one's signatures.
    #[must_use]
    pub fn public_key(&self) -> [u8; 32] {
        self.public_key
    }

    /// Signs a message. For a mapped file, which others can change, use an
    /// [`Ed25519Signer`](crate::Ed25519Signer): a change during this call gives away the key.
    #[must_use]
    pub fn sign(&self, message: &[u8]) -> [u8; 64] {
        let mut out = [0; 64];
        // SAFETY: the pointer and the length are those of one slice.
        unsafe { ffi::rung_ed25519_sign(&mut out, message.as_ptr(), message.len(), &self.raw) };
        out
    }

    /// Signs with Ed25519ctx. Gives [`Error::Context`] if the context has over 255 bytes.
    pub fn sign_ctx(&self, message: &[u8], context: &[u8]) -> Result<[u8; 64], Error> {
        let mut out = [0; 64];
        let ((msg, len), (ctx, ctx_len)) = (parts(message), parts(context));
        // SAFETY: each pointer and length are those of one slice.
        check(unsafe { ffi::rung_ed25519ctx_sign(&mut out, msg, len, ctx, ctx_len, &self.raw) })?;
        Ok(out)
    }

    /// Signs with Ed25519ph, from the SHA-512 of the message. The context may be empty.
    pub fn sign_ph(&self, digest: &[u8; 64], context: &[u8]) -> Result<[u8; 64], Error> {
        let mut out = [0; 64];
        let (ctx, ctx_len) = parts(context);
        // SAFETY: the pointer and the length are those of one slice.
        check(unsafe { ffi::rung_ed25519ph_sign(&mut out, digest, ctx, ctx_len, &self.raw) })?;
        Ok(out)
    }
}

fn parts(bytes: &[u8]) -> (*const u8, usize) {
    (bytes.as_ptr(), bytes.len())
}

/// Defines the three verifiers of one rule.
macro_rules! verifiers {
    ($rule:literal, $pure:ident = $c_pure:path, $ctx:ident = $c_ctx:path, $ph:ident = $c_ph:path) => {
        #[doc = concat!("Verifies by ", $rule, ", or gives [`Error::Signature`].")]
        pub fn $pure(
            signature: &[u8; 64],
            message: &[u8],
            public_key: &[u8; 32],
        ) -> Result<(), Error> {
            // SAFETY: the pointer and the length are those of one slice.
            check(unsafe { $c_pure(signature, message.as_ptr(), message.len(), public_key) })
        }

        #[doc = concat!("Verifies Ed25519ctx by ", $rule, ".")]
        pub fn $ctx(
            signature: &[u8; 64],
            message: &[u8],
            context: &[u8],
            public_key: &[u8; 32],
        ) -> Result<(), Error> {
            let ((msg, len), (ctx, ctx_len)) = (parts(message), parts(context));
            // SAFETY: each pointer and length are those of one slice.
            check(unsafe { $c_ctx(signature, msg, len, ctx, ctx_len, public_key) })
        }

        #[doc = concat!("Verifies Ed25519ph by ", $rule, ", from the SHA-512 of the message.")]
        pub fn $ph(
            signature: &[u8; 64],
            digest: &[u8; 64],
            context: &[u8],
            public_key: &[u8; 32],
        ) -> Result<(), Error> {
            // SAFETY: the pointer and the length are those of one slice.
            check(unsafe { $c_ph(signature, digest, context.as_ptr(), context.len(), public_key) })
        }
    };
}

verifiers!(
    "libsodium's rule",
    ed25519_verify = ffi::rung_ed25519_verify,
    ed25519ctx_verify = ffi::rung_ed25519ctx_verify,
    ed25519ph_verify = ffi::rung_ed25519ph_verify
);
verifiers!(
    "the rule of ZIP-215",
    ed25519_verify_zip215 = ffi::rung_ed25519_verify_zip215,
    ed25519ctx_verify_zip215 = ffi::rung_ed25519ctx_verify_zip215,
    ed25519ph_verify_zip215 = ffi::rung_ed25519ph_verify_zip215
);
