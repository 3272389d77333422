//! The back end for any processor: one lane of 64-bit integers, in safe Rust.
#![deny(unsafe_code)]

mod products;
mod word;

pub use word::Word;

use super::{Arithmetic, Cpu};
use crate::curve::{Edwards448, Edwards25519};
use crate::field::Reduced;
use crate::point::Point;

#[derive(Clone, Copy)]
pub struct Portable;

/// Five 51-bit limbs.
pub type Element25519<P> = Reduced<Edwards25519, Word<P>, 5>;
/// Eight 56-bit limbs.
pub type Element448<P> = Reduced<Edwards448, Word<P>, 8>;

impl Cpu for Portable {
    type Vector = Word<Self>;

    #[inline(never)]
    fn run<R>(self, work: impl FnOnce() -> R) -> R {
        work()
    }
}

impl Arithmetic<Edwards25519> for Portable {
    type Element = Element25519<Self>;
    type SecretLanes = Self::Element;
    type Lanes = Self::Element;
    type Solo = Point<Self::Element>;
}

impl Arithmetic<Edwards448> for Portable {
    type Element = Element448<Self>;
    type SecretLanes = Self::Element;
    type Lanes = Self::Element;
    type Solo = Point<Self::Element>;
}
