//! Columns of bytes in, and results out, by Arrow's C data interface and its PyCapsule protocol.
//!
//! The interface is three frozen structs, made to be used without a library. Arrow's own crates would take longer to
//! compile than the rest of the package, which everyone installs from source.

mod abi;
mod chunk;
mod import;
mod output;

pub use import::{Column, Source};
pub use output::Output;
