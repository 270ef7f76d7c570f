use std::borrow::Borrow;
use std::fmt;
use std::ops::{Deref, DerefMut};

use crate::{random, wipe, Error};

/// Bytes that `Debug` does not print, and that are wiped when they are dropped.
///
/// It dereferences to `[u8; N]`. A move may leave a copy behind, which is not wiped. There is no
/// `==`, as that of arrays is not constant-time:
///
/// ```compile_fail,E0369
/// let _ = rung::Secret::from([0; 32]) == rung::Secret::from([0; 32]);
/// ```
#[derive(Clone)]
pub struct Secret<const N: usize>([u8; N]);

impl<const N: usize> Secret<N> {
    /// Reads the operating system's generator.
    pub fn random() -> Result<Self, Error> {
        let mut secret = Self([0; N]);
        random(&mut secret.0)?;
        Ok(secret)
    }
}

impl<const N: usize> From<[u8; N]> for Secret<N> {
    fn from(bytes: [u8; N]) -> Self {
        Self(bytes)
    }
}

impl<const N: usize> Deref for Secret<N> {
    type Target = [u8; N];

    fn deref(&self) -> &[u8; N] {
        &self.0
    }
}

impl<const N: usize> DerefMut for Secret<N> {
    fn deref_mut(&mut self) -> &mut [u8; N] {
        &mut self.0
    }
}

impl<const N: usize> AsRef<[u8]> for Secret<N> {
    fn as_ref(&self) -> &[u8] {
        &self.0
    }
}

impl<const N: usize> Borrow<[u8; N]> for Secret<N> {
    fn borrow(&self) -> &[u8; N] {
        &self.0
    }
}

impl<const N: usize> fmt::Debug for Secret<N> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Secret<{N}>(..)")
    }
}

impl<const N: usize> Drop for Secret<N> {
    fn drop(&mut self) {
        wipe(&mut self.0);
    }
}
