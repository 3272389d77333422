//! Eight 64-bit lanes in an AVX-512 register.
#![deny(unsafe_code)]

use super::Instructions;
use crate::field::{Mask, QuadVector, Row, Vector};

#[derive(Clone, Copy)]
pub struct Zmm<I: Instructions>(pub(super) I::Register, pub(super) I);

impl<I: Instructions> Zmm<I> {
    #[inline(always)]
    fn permute(self, other: Self, indices: [u64; 8]) -> Self {
        Self(self.1.permute(self.0, self.1.set(indices), other.0), self.1)
    }

    /// Transposes the four low lanes of the four vectors, and likewise the four high lanes.
    #[inline(always)]
    fn transpose([a, b, c, d]: [Self; 4]) -> [Self; 4] {
        const EVEN: [u64; 8] = [0, 8, 2, 10, 4, 12, 6, 14];
        const ODD: [u64; 8] = [1, 9, 3, 11, 5, 13, 7, 15];
        const FIRST_PAIRS: [u64; 8] = [0, 1, 8, 9, 4, 5, 12, 13];
        const SECOND_PAIRS: [u64; 8] = [2, 3, 10, 11, 6, 7, 14, 15];
        let (ab_even, ab_odd) = (a.permute(b, EVEN), a.permute(b, ODD));
        let (cd_even, cd_odd) = (c.permute(d, EVEN), c.permute(d, ODD));
        [
            ab_even.permute(cd_even, FIRST_PAIRS),
            ab_odd.permute(cd_odd, FIRST_PAIRS),
            ab_even.permute(cd_even, SECOND_PAIRS),
            ab_odd.permute(cd_odd, SECOND_PAIRS),
        ]
    }
}

impl<I: Instructions> Vector for Zmm<I> {
    type Cpu = I;
    const LANES: usize = 8;

    #[inline(always)]
    fn cpu(self) -> I {
        self.1
    }

    #[inline(always)]
    fn splat(cpu: I, value: u64) -> Self {
        Self(cpu.set([value; 8]), cpu)
    }

    #[inline(always)]
    fn load_rows<'a>(cpu: I, row_of_lane: impl Fn(usize) -> &'a Row) -> [Self; 4] {
        let mut rows = [Self::splat(cpu, 0); 4];
        for lane in 0..4 {
            rows[lane].0 = cpu.join(row_of_lane(lane), row_of_lane(lane + 4));
        }
        Self::transpose(rows)
    }

    #[inline(always)]
    fn store_rows(words: [Self; 4], mut store_lane: impl FnMut(usize, Row)) {
        let rows = Self::transpose(words);
        for lane in 0..4 {
            let [low, high] = rows[lane].1.split(rows[lane].0);
            store_lane(lane, low);
            store_lane(lane + 4, high);
        }
    }

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self(self.1.add(self.0, other.0), self.1)
    }

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self(self.1.sub(self.0, other.0), self.1)
    }

    #[inline(always)]
    fn and(self, other: Self) -> Self {
        Self(self.1.and(self.0, other.0), self.1)
    }

    #[inline(always)]
    fn or(self, other: Self) -> Self {
        Self(self.1.or(self.0, other.0), self.1)
    }

    #[inline(always)]
    fn xor(self, other: Self) -> Self {
        Self(self.1.xor(self.0, other.0), self.1)
    }

    #[inline(always)]
    fn shl(self, count: u32) -> Self {
        Self(self.1.shl(self.0, self.constant(count.into()).0), self.1)
    }

    #[inline(always)]
    fn shr(self, count: u32) -> Self {
        Self(self.1.shr(self.0, self.constant(count.into()).0), self.1)
    }

    #[inline(always)]
    fn rotate_right(self, count: u32) -> Self {
        Self(self.1.rotate_right(self.0, self.constant(count.into()).0), self.1)
    }

    #[inline(always)]
    fn mul_small(self, factor: u32) -> Self {
        Self(self.1.mul_32(self.0, self.constant(factor.into()).0), self.1)
    }

    #[inline(always)]
    fn swap_bytes(self) -> Self {
        let (low, high) = (0x0001_0203_0405_0607, 0x0809_0a0b_0c0d_0e0f);
        Self(self.1.permute_bytes(self.0, self.1.set([low, high, low, high, low, high, low, high])), self.1)
    }

    #[inline(always)]
    fn select(self, other: Self, mask: Mask) -> Self {
        Self(self.1.blend(mask, self.0, other.0), self.1)
    }

    #[inline(always)]
    fn zero_lanes(self) -> Mask {
        self.1.equal_lanes(self.0, self.constant(0).0)
    }
}

impl<I: Instructions> QuadVector for Zmm<I> {
    #[inline(always)]
    fn shuffle(self, from: [u8; 4]) -> Self {
        let [a, b, c, d] = from.map(u64::from);
        self.permute(self, [a, b, c, d, a + 4, b + 4, c + 4, d + 4])
    }

    #[inline(always)]
    fn from_row(cpu: I, row: &Row) -> Self {
        Self(cpu.join(row, row), cpu)
    }

    #[inline(always)]
    fn to_row(self) -> Row {
        self.1.split(self.0)[0]
    }
}
