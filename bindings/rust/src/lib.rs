//! Constant-time X25519, Ed25519, Kummer Diffie-Hellman, and modular arithmetic in bulk.
//!
//! This is a safe interface to all of `rung.h`. Any number of threads may use it.
//!
//! ```
#![doc = include_str!("../example.rs")]
//! ```
#![warn(missing_docs, missing_debug_implementations, clippy::undocumented_unsafe_blocks)]

mod curves;
mod ed25519;
mod error;
mod ffi;
mod field;
mod secret;
mod sha512;
mod streams;
mod utilities;
mod vec;

pub use curves::*;
pub use ed25519::*;
pub use error::Error;
pub use field::{Field, FIELD_MAX_BYTES};
pub use secret::Secret;
pub use sha512::*;
pub use streams::*;
pub use utilities::*;
pub use vec::FieldVec;
