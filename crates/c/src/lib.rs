//! The C interface to the EdDSA of `tughra-keys`. cbindgen writes `include/tughra.h` from these files, doc comments included.

#![allow(unsafe_code, reason = "a foreign interface")]
#![allow(non_camel_case_types, reason = "the names are C's")]
#![allow(clippy::missing_safety_doc, reason = "one contract, at the top of the header, covers every call")]

mod boundary;
mod constants;
mod sign;
mod status;
mod verify;

pub use constants::*;
pub use sign::*;
pub use status::*;
pub use verify::*;
