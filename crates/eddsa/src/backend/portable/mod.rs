//! The back end for any processor: one lane of 64-bit integers, in safe Rust.
#![deny(unsafe_code)]

mod products;
mod word;

use super::{Arithmetic, Cpu};
use crate::curve::{Edwards448, Edwards25519};
use crate::field::Reduced;
use crate::point::Point;
use word::Word;

#[derive(Clone, Copy)]
pub struct Portable;

impl Cpu for Portable {
    type Vector = Word;

    #[inline(never)]
    fn run<R>(self, work: impl FnOnce() -> R) -> R {
        work()
    }
}

impl Arithmetic<Edwards25519> for Portable {
    type SecretLanes = Self::Lanes;
    type SecretSolo = Self::Solo;
    type Lanes = Reduced<Edwards25519, Word, 5>;
    type Solo = Point<Self::Lanes>;
}

impl Arithmetic<Edwards448> for Portable {
    type SecretLanes = Self::Lanes;
    type SecretSolo = Self::Solo;
    type Lanes = Reduced<Edwards448, Word, 8>;
    type Solo = Point<Self::Lanes>;
}
