//! Products of unsigned limbs below 2^52, from the low and high halves that IFMA gives.
#![deny(unsafe_code)]

use super::Instructions;
use super::zmm::Zmm;
use crate::backend::karatsuba448::HalfProduct;
use crate::curve::Edwards25519;
use crate::field::{Product, Unsigned, Vector};

/// The sums of the low halves and of the high halves of each column's products.
struct Halves<I: Instructions> {
    low: [Zmm<I>; 9],
    high: [Zmm<I>; 9],
}

impl<I: Instructions> Halves<I> {
    #[inline(always)]
    fn zero(like: Zmm<I>) -> Self {
        Self { low: [like.constant(0); 9], high: [like.constant(0); 9] }
    }

    #[inline(always)]
    fn add_product(&mut self, column: usize, Zmm(a, cpu): Zmm<I>, Zmm(b, _): Zmm<I>) {
        self.low[column].0 = cpu.madd_low(self.low[column].0, a, b);
        self.high[column].0 = cpu.madd_high(self.high[column].0, a, b);
    }

    #[inline(always)]
    fn of_product(a: &[Zmm<I>; 5], b: &[Zmm<I>; 5]) -> Self {
        let mut halves = Self::zero(a[0]);
        for i in 0..5 {
            for j in 0..5 {
                halves.add_product(i + j, a[i], b[j]);
            }
        }
        halves
    }

    /// The cross products are doubled as sums, because a doubled limb could have 53 bits.
    #[inline(always)]
    fn of_square(a: &[Zmm<I>; 5]) -> Self {
        let mut halves = Self::zero(a[0]);
        for (i, j) in [(0, 1), (0, 2), (0, 3), (0, 4), (1, 2), (1, 3), (1, 4), (2, 3), (2, 4), (3, 4)] {
            halves.add_product(i + j, a[i], a[j]);
        }
        for column in 1..8 {
            halves.low[column] = halves.low[column].shl(1);
            halves.high[column] = halves.high[column].shl(1);
        }
        for i in 0..5 {
            halves.add_product(2 * i, a[i], a[i]);
        }
        halves
    }

    /// A high half has weight 2^52, which is 2^(52 - limb_bits) in the next column.
    #[inline(always)]
    fn columns(&self, limb_bits: u32) -> [Zmm<I>; 10] {
        let mut columns = [self.low[0].constant(0); 10];
        for k in 0..9 {
            columns[k] = columns[k].add(self.low[k]);
            columns[k + 1] = self.high[k].shl(52 - limb_bits);
        }
        columns
    }

    /// Limbs are below 2^51 + 2^17, so a high half is barely over 2^50. Column 5 is then below 6.51 * 2^52, and the
    /// largest limb, column 0 plus 19 times that, below 2^59.
    #[inline(always)]
    fn modulo_25519(&self) -> [Zmm<I>; 5] {
        let columns = self.columns(51);
        let mut limbs = [columns[0]; 5];
        for k in 0..5 {
            let upper = columns[k + 5];
            limbs[k] = columns[k].add(upper).add(upper.shl(1)).add(upper.shl(4));
        }
        limbs
    }
}

impl<I: Instructions> Product<Edwards25519, 5> for Zmm<I> {
    type Form = Unsigned;

    #[inline(always)]
    fn multiply(a: &[Self; 5], b: &[Self; 5]) -> [Self; 5] {
        Halves::of_product(a, b).modulo_25519()
    }

    #[inline(always)]
    fn square(a: &[Self; 5]) -> [Self; 5] {
        Halves::of_square(a).modulo_25519()
    }
}

/// Limbs are below 2^46.01 even as sums, so a column is below 5 * 2^52 + 5 * 2^47.02.
impl<I: Instructions> HalfProduct for Zmm<I> {
    type Form = Unsigned;
    type Columns = [Self; 10];

    #[inline(always)]
    fn column(columns: &[Self; 10], k: usize) -> Self {
        columns[k]
    }

    #[inline(always)]
    fn add_operands(self, other: Self) -> Self {
        self.add(other)
    }

    #[inline(always)]
    fn half_multiply(a: &[Self; 5], b: &[Self; 5]) -> [Self; 10] {
        Halves::of_product(a, b).columns(45)
    }

    #[inline(always)]
    fn half_square(a: &[Self; 5]) -> [Self; 10] {
        Halves::of_square(a).columns(45)
    }
}
