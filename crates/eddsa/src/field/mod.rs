//! Arithmetic modulo a curve's prime, on one element or on one element in each lane of a vector.
//!
//! Everything above this layer is written once against [`Field`]. Every operation is constant-time, except on a back
//! end's public lanes, which may use floating point.

mod form;
mod invert;
mod invert_vartime;
mod jacobi;
mod limbs;
#[cfg(test)]
mod tests;
mod vector;

use core::ops::{Add, Sub};

pub use form::Unsigned;
pub use form::{CarryFree, Form, Product};
pub use invert::{invert_all, invert_lanes};
pub use invert_vartime::invert_vartime;
pub use jacobi::is_square_vartime;
pub use limbs::Reduced;
pub use vector::QuadVector;
pub use vector::{Row, Vector};

use crate::backend::Cpu;
use crate::curve::Curve;

/// The most lanes of any back end. Arrays with an entry for each lane have this length.
pub const MAX_LANES: usize = 8;

/// A set of lanes: bit `i` stands for lane `i`. Bits beyond the last lane are ignored.
pub type Mask = u8;

/// A field element in little-endian bytes, padded with zeros so that either curve's fits.
pub type Bytes = [u8; 64];

/// The encoding of a small integer.
pub const fn small(value: u8) -> Bytes {
    let mut bytes = [0; 64];
    bytes[0] = value;
    bytes
}

/// The lanes, of the first `lanes`, that satisfy `test`.
#[inline(always)]
pub fn lanes_where(lanes: usize, test: impl Fn(usize) -> bool) -> Mask {
    let mut mask = 0;
    for lane in 0..lanes {
        mask |= Mask::from(test(lane)) << lane;
    }
    mask
}

/// Whether `lane` is in `mask`.
#[inline(always)]
pub fn has_lane(mask: Mask, lane: usize) -> bool {
    mask >> lane & 1 == 1
}

/// Moving values between lanes and memory.
pub trait Lanewise: Copy {
    /// The proof that the processor runs this type's instructions.
    type Cpu: Cpu;
    /// Four values from one lane, such as a point's coordinates, laid out so that any lane can fetch them quickly.
    type Cell: Copy + Default;

    fn cpu(&self) -> Self::Cpu;
    /// `other` in the lanes of `mask`, and `self` in the rest.
    fn select(&self, other: &Self, mask: Mask) -> Self;
    fn gather<'a>(cpu: Self::Cpu, cell_of_lane: impl Fn(usize) -> &'a Self::Cell) -> [Self; 4]
    where
        Self::Cell: 'a;
    /// The same as gathering `cell` into every lane, at less cost.
    fn broadcast(cpu: Self::Cpu, cell: &Self::Cell) -> [Self; 4];
    /// Writes each lane to the cell at its index.
    fn scatter(values: &[Self; 4], cells: &mut [Self::Cell], index_of_lane: impl Fn(usize) -> usize);
}

/// Field elements that are ready to be multiplied.
pub trait Field: Lanewise {
    type Curve: Curve;
    /// An element that is not ready to be multiplied: a signed sum of at most four terms.
    ///
    /// A term is a product or a loaded value. A back end with spare bits may skip the carries of [`Field::reduce`], so
    /// a reduced sum that is widened again still counts as all of its terms.
    type Wide: Lanewise<Cpu = Self::Cpu> + Add<Output = Self::Wide> + Sub<Output = Self::Wide>;
    const LANES: usize;
    /// See [`Vector::LOOKS_UP`].
    const LOOKS_UP: bool;

    /// Reads the first `Curve::FIELD_LEN` bytes of each lane's slice. Bits from `Curve::FIELD_BITS` up are ignored.
    fn load<'a>(cpu: Self::Cpu, bytes_of_lane: impl Fn(usize) -> &'a [u8]) -> Self;
    /// Each lane's least non-negative residue.
    fn to_bytes(&self) -> [Bytes; MAX_LANES];
    fn zero_lanes(&self) -> Mask;
    /// The lanes whose least non-negative residue is odd.
    fn odd_lanes(&self) -> Mask;

    /// See [`Vector::look_up`].
    fn look_up(&self, upper: &Self, indices: &[u64; MAX_LANES]) -> Self;

    fn widen(&self) -> Self::Wide;
    fn reduce(wide: Self::Wide) -> Self;
    /// [`Field::reduce`] for a sum in which no term is subtracted, which some back ends do sooner.
    fn reduce_sum(wide: Self::Wide) -> Self;
    fn mul_wide(&self, other: &Self) -> Self::Wide;
    fn square_wide(&self) -> Self::Wide;

    #[inline(always)]
    fn constant(cpu: Self::Cpu, bytes: &Bytes) -> Self {
        Self::load(cpu, |_| bytes)
    }

    #[inline(always)]
    fn small(cpu: Self::Cpu, value: u8) -> Self {
        Self::constant(cpu, &small(value))
    }

    #[inline(always)]
    fn negate_wide(wide: Self::Wide) -> Self::Wide {
        Self::small(wide.cpu(), 0).widen() - wide
    }

    /// A product that is a call, to keep code small outside the inner loops.
    #[inline(always)]
    fn times(&self, other: &Self) -> Self {
        self.cpu().run(
            #[inline(always)]
            || Self::reduce_sum(self.mul_wide(other)),
        )
    }

    #[inline(always)]
    fn plus(&self, other: &Self) -> Self {
        Self::reduce(self.widen() + other.widen())
    }

    #[inline(always)]
    fn minus(&self, other: &Self) -> Self {
        Self::reduce(self.widen() - other.widen())
    }

    #[inline(always)]
    fn negated(&self) -> Self {
        Self::reduce(Self::negate_wide(self.widen()))
    }
}

/// Vectors whose lanes can hold the four coordinates of one point. A vector of eight holds them twice.
pub trait Quad: Lanewise {
    /// Lane `i` of the result is lane `from[i]` of `self`.
    fn shuffle(&self, from: [u8; 4]) -> Self;
    /// [`Lanewise::select`] for a public mask.
    fn blend(&self, other: &Self, mask: Mask) -> Self;
    /// The cell's four values, one in each lane.
    fn from_cell(cpu: Self::Cpu, cell: &Self::Cell) -> Self;
    fn to_cell(&self) -> Self::Cell;
}

/// `K` values that go through the same chain of squarings and products, each hiding the others' latency.
#[derive(Clone, Copy)]
pub struct Chains<F, const K: usize>(pub [F; K]);

impl<F: Field, const K: usize> Chains<F, K> {
    /// `self^(2^squarings) * factor`.
    #[inline(always)]
    pub fn square_then_mul(&self, squarings: u32, factor: &Self) -> Self {
        self.0[0].cpu().run(
            #[inline(always)]
            || {
                let mut values = self.0;
                for _ in 0..squarings {
                    for value in &mut values {
                        *value = F::reduce_sum(value.square_wide());
                    }
                }
                for (value, factor) in values.iter_mut().zip(&factor.0) {
                    *value = F::reduce_sum(value.mul_wide(factor));
                }
                Self(values)
            },
        )
    }
}
