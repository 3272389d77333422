//! The back end for AVX-512 IFMA: eight lanes of 52-bit integer products, for secrets as well as public values.
//!
//! All of it is written over [`Instructions`], one processor instruction each, so that the same code runs on a
//! plain-Rust [`Model`] where the processor lacks them.

#[cfg(target_arch = "x86_64")]
mod avx512;
#[cfg(any(test, feature = "test-backends"))]
mod model;
mod products;
#[cfg(all(test, target_arch = "x86_64"))]
mod tests;
mod zmm;

#[cfg(target_arch = "x86_64")]
pub use avx512::Avx512;
#[cfg(any(test, feature = "test-backends"))]
pub use model::Model;

use super::{Arithmetic, Cpu};
use crate::curve::{Edwards448, Edwards25519};
use crate::field::{Mask, Reduced, Row};
use crate::point::QuadPoint;
use zmm::Zmm;

/// The instructions in use, on registers of eight 64-bit lanes.
pub trait Instructions: Copy {
    type Register: Copy;

    /// See [`Cpu::run`].
    fn enable<R>(self, work: impl FnOnce() -> R) -> R;

    fn set(self, lanes: [u64; 8]) -> Self::Register;
    /// `low` in lanes 0 to 3, and `high` in the rest.
    fn join(self, low: &Row, high: &Row) -> Self::Register;
    fn split(self, a: Self::Register) -> [Row; 2];

    fn add(self, a: Self::Register, b: Self::Register) -> Self::Register;
    fn sub(self, a: Self::Register, b: Self::Register) -> Self::Register;
    fn and(self, a: Self::Register, b: Self::Register) -> Self::Register;
    fn or(self, a: Self::Register, b: Self::Register) -> Self::Register;
    fn xor(self, a: Self::Register, b: Self::Register) -> Self::Register;
    /// Each count is below 64, here and in the next two.
    fn shl(self, a: Self::Register, counts: Self::Register) -> Self::Register;
    fn shr(self, a: Self::Register, counts: Self::Register) -> Self::Register;
    fn rotate_right(self, a: Self::Register, counts: Self::Register) -> Self::Register;
    /// The product of the low 32 bits of each.
    fn mul_32(self, a: Self::Register, b: Self::Register) -> Self::Register;
    /// `sum` plus the low 52 bits of the product of the low 52 bits of `a` and `b`.
    fn madd_low(self, sum: Self::Register, a: Self::Register, b: Self::Register) -> Self::Register;
    /// `sum` plus the high 52 bits of the same product.
    fn madd_high(self, sum: Self::Register, a: Self::Register, b: Self::Register) -> Self::Register;

    fn equal_lanes(self, a: Self::Register, b: Self::Register) -> Mask;
    /// `b` in the lanes of `mask`, and `a` in the rest.
    fn blend(self, mask: Mask, a: Self::Register, b: Self::Register) -> Self::Register;
    /// Each index picks a lane: 0 to 7 of `a`, 8 to 15 of `b`.
    fn permute(self, a: Self::Register, indices: Self::Register, b: Self::Register) -> Self::Register;
    /// Each byte of `indices`, which is below 16, picks a byte from the same 16 bytes of `a`.
    fn permute_bytes(self, a: Self::Register, indices: Self::Register) -> Self::Register;
}

impl<I: Instructions> Cpu for I {
    type Vector = Zmm<I>;

    #[inline(always)]
    fn run<R>(self, work: impl FnOnce() -> R) -> R {
        self.enable(work)
    }
}

impl<I: Instructions> Arithmetic<Edwards25519> for I {
    type SecretLanes = Self::Lanes;
    type SecretSolo = Self::Solo;
    type Lanes = Reduced<Edwards25519, Zmm<I>, 5>;
    type Solo = QuadPoint<Self::Lanes>;
}

impl<I: Instructions> Arithmetic<Edwards448> for I {
    type SecretLanes = Self::Lanes;
    type SecretSolo = Self::Solo;
    type Lanes = Reduced<Edwards448, Zmm<I>, 10>;
    type Solo = QuadPoint<Self::Lanes>;
}
