//! EdDSA itself, written once for both curves and every back end.
//!
//! Keys and signatures are slices here, of the lengths that the public types guarantee.

pub mod bulk;
pub mod screen;
pub mod sign;
#[cfg(feature = "std")]
pub mod sign_reader;
pub mod verify;

use crate::Error;

pub type Verdict = Result<(), Error>;

/// Cuts `0..len` into the fewest ranges of at most `limit`, all nearly of one size, and gives that size.
fn even_share(len: usize, limit: usize) -> usize {
    len.div_ceil(len.div_ceil(limit).max(1)).max(1)
}
