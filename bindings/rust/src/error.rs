use std::ffi::c_int;
use std::fmt;

use crate::ffi;

/// Why a call failed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Error {
    /// The peer's public key was rejected.
    Point,
    /// No back end of that name is usable here.
    Backend,
    /// The operating system gave no random bytes.
    Random,
    /// The name, modulus or field cannot be used.
    Field,
    /// A slice holds part of an element, or the operands differ in their number of elements.
    Length,
    /// The vecs belong to different [`Field`](crate::Field) values.
    OtherField,
    /// There is no memory for a vec of that length.
    Memory,
    /// The signature was rejected.
    Signature,
    /// The context is longer than 255 bytes.
    Context,
    /// The message changed between the passes of a signer.
    Stream,
}

pub(crate) fn check(status: c_int) -> Result<(), Error> {
    match status {
        0 => Ok(()),
        -1 => Err(Error::Point),
        -2 => Err(Error::Backend),
        -3 => Err(Error::Random),
        -4 => Err(Error::Field),
        -5 => Err(Error::Signature),
        -6 => Err(Error::Context),
        -7 => Err(Error::Stream),
        _ => unreachable!("rung.h has no status {status}"),
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // SAFETY: rung_strerror takes any value, and never returns null.
        let strerror = |status| unsafe { ffi::text(ffi::rung_strerror(status)) };
        f.write_str(match self {
            Self::Point => strerror(-1),
            Self::Backend => strerror(-2),
            Self::Random => strerror(-3),
            Self::Field => strerror(-4),
            Self::Signature => strerror(-5),
            Self::Context => strerror(-6),
            Self::Stream => strerror(-7),
            Self::Length => "the lengths do not match",
            Self::OtherField => "the vecs belong to different fields",
            Self::Memory => "there is no memory for the vec",
        })
    }
}

impl std::error::Error for Error {}
