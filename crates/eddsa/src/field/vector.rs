//! The integer lane operations that limb arithmetic and lane hashing are built from.

use super::{MAX_LANES, Mask};
use crate::backend::Cpu;

/// Four little-endian 64-bit words: the unit in which one lane's data moves to and from memory.
pub type Row = [u8; 32];

/// 64-bit lanes. Sums wrap, and shift counts are constants below 64 once inlined.
pub trait Vector: Copy {
    /// A vector can be made only from this token, so holding one proves that its instructions exist.
    type Cpu: Cpu;
    const LANES: usize;
    /// Whether there is a [`Vector::look_up`].
    const LOOKS_UP: bool = false;

    fn cpu(self) -> Self::Cpu;
    fn splat(cpu: Self::Cpu, value: u64) -> Self;
    /// Vector `i` of the result holds word `i` of every lane's row.
    fn load_rows<'a>(cpu: Self::Cpu, row_of_lane: impl Fn(usize) -> &'a Row) -> [Self; 4];
    /// The reverse of [`Vector::load_rows`].
    fn store_rows(words: [Self; 4], store_lane: impl FnMut(usize, Row));

    fn add(self, other: Self) -> Self;
    fn sub(self, other: Self) -> Self;
    fn and(self, other: Self) -> Self;
    fn or(self, other: Self) -> Self;
    fn xor(self, other: Self) -> Self;
    fn shl(self, count: u32) -> Self;
    fn shr(self, count: u32) -> Self;
    /// The product of lanes that are below 2^32 with `factor`.
    fn mul_small(self, factor: u32) -> Self;
    fn swap_bytes(self) -> Self;
    /// `other` in the lanes of `mask`, and `self` in the rest.
    fn select(self, other: Self, mask: Mask) -> Self;
    fn zero_lanes(self) -> Mask;

    /// Lane `i` of the result is lane `indices[i]` of `self` followed by `upper`. The indices may be secret.
    #[inline(always)]
    fn look_up(self, _upper: Self, _indices: &[u64; MAX_LANES]) -> Self {
        unreachable!("this back end has no look-up in registers")
    }

    /// `value` in every lane of a vector of the same kind.
    #[inline(always)]
    fn constant(self, value: u64) -> Self {
        Self::splat(self.cpu(), value)
    }

    #[inline(always)]
    fn low_bits(self, count: u32) -> Self {
        self.and(self.constant((1 << count) - 1))
    }

    #[inline(always)]
    fn rotate_right(self, count: u32) -> Self {
        self.shr(count).xor(self.shl(64 - count))
    }
}

/// Vectors made of groups of four lanes.
pub trait QuadVector: Vector {
    /// Within each group, lane `i` of the result is lane `from[i]` of `self`.
    fn shuffle(self, from: [u8; 4]) -> Self;
    /// [`Vector::select`] for a public mask.
    #[inline(always)]
    fn blend(self, other: Self, mask: Mask) -> Self {
        self.select(other, mask)
    }
    /// The row's words in every group.
    fn from_row(cpu: Self::Cpu, row: &Row) -> Self;
    /// The first group.
    fn to_row(self) -> Row;
}
