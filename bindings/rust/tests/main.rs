//! The crate's interface, on the vectors in tests/vectors and on arguments that it must refuse.

mod curves;
mod fields;
mod signatures;
mod support;
mod utilities;
