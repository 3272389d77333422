//! Exact integer products on the floating-point units (Emmart, Zheng and Weems, "Faster modular exponentiation using
//! double precision floating point arithmetic on the GPU", 2018), and their use for 45-bit limbs.
//!
//! Limbs are doubles that hold signed integers. For limbs of `b` bits, take H = 3 * 2^(51 + b), around which doubles
//! are 2^b apart, and L = 3 * 2^51, around which they are 1 apart. While |x y| < 2^(51 + b):
//!
//! - high = fma(x, y, H) is H plus x y rounded to a multiple of 2^b;
//! - low = fma(x, y, H + L - high) is exactly L plus what the rounding left out, which is at most 2^(b-1).
//!
//! Around H and around L a double's bit pattern is linear in its value, so both are then summed as integers. Further
//! products can share a chain: each starts from the last `high`, and its exact remainder is added to `low`.
//!
//! This relies on rounding to nearest, as all Rust code does.

use core::arch::x86_64::*;

use super::ymm::{Ymm, avx2};
use crate::backend::karatsuba448::HalfProduct;
use crate::field::{Form, Vector};

/// L above.
pub const LOW_BASE: f64 = (3u64 << 51) as f64;

/// H above.
pub const fn high_base(limb_bits: u32) -> f64 {
    LOW_BASE * (1u64 << limb_bits) as f64
}

impl Ymm {
    #[inline(always)]
    pub(super) fn float_constant(self, value: f64) -> __m256d {
        self.constant(value.to_bits()).floats()
    }
}

/// Carried limbs, as doubles around zero.
pub struct Doubles;

impl Form<Ymm> for Doubles {
    const CENTRED: bool = true;

    #[inline(always)]
    fn operand(limb: Ymm, offset: u64) -> Ymm {
        const BASE: f64 = (1u64 << 52) as f64;
        let raised = limb.add(limb.constant(BASE.to_bits()));
        Ymm::from_floats(avx2!(_mm256_sub_pd(raised.floats(), limb.float_constant(BASE + offset as f64))))
    }

    #[inline(always)]
    fn integer(operand: Ymm) -> Ymm {
        let raised = Ymm::from_floats(avx2!(_mm256_add_pd(operand.floats(), operand.float_constant(LOW_BASE))));
        raised.sub(operand.constant(LOW_BASE.to_bits()))
    }
}

/// Limbs are below 2^45.01 even as sums, so a whole column is below 2^92.4 and one chain holds it.
impl HalfProduct for Ymm {
    type Form = Doubles;

    #[inline(always)]
    fn add_operands(self, other: Self) -> Self {
        Self::from_floats(avx2!(_mm256_add_pd(self.floats(), other.floats())))
    }

    #[inline(always)]
    fn half_multiply(a: &[Self; 5], b: &[Self; 5]) -> [Self; 10] {
        let ([a0, a1, a2, a3, a4], [b0, b1, b2, b3, b4]) = (*a, *b);
        let mut columns = Columns::new(a0);
        columns.chain(0, [(a0, b0)]);
        columns.chain(1, [(a0, b1), (a1, b0)]);
        columns.chain(2, [(a0, b2), (a1, b1), (a2, b0)]);
        columns.chain(3, [(a0, b3), (a1, b2), (a2, b1), (a3, b0)]);
        columns.chain(4, [(a0, b4), (a1, b3), (a2, b2), (a3, b1), (a4, b0)]);
        columns.chain(5, [(a1, b4), (a2, b3), (a3, b2), (a4, b1)]);
        columns.chain(6, [(a2, b4), (a3, b3), (a4, b2)]);
        columns.chain(7, [(a3, b4), (a4, b3)]);
        columns.chain(8, [(a4, b4)]);
        columns.0
    }

    #[inline(always)]
    fn half_square(a: &[Self; 5]) -> [Self; 10] {
        let [a0, a1, a2, a3, a4] = *a;
        let [d0, d1, d2, d3] = [a0.add_operands(a0), a1.add_operands(a1), a2.add_operands(a2), a3.add_operands(a3)];
        let mut columns = Columns::new(a0);
        columns.chain(0, [(a0, a0)]);
        columns.chain(1, [(d0, a1)]);
        columns.chain(2, [(d0, a2), (a1, a1)]);
        columns.chain(3, [(d0, a3), (d1, a2)]);
        columns.chain(4, [(d0, a4), (d1, a3), (a2, a2)]);
        columns.chain(5, [(d1, a4), (d2, a3)]);
        columns.chain(6, [(d2, a4), (a3, a3)]);
        columns.chain(7, [(d3, a4)]);
        columns.chain(8, [(a4, a4)]);
        columns.0
    }
}

/// The integer columns of a product of 45-bit limbs.
struct Columns([Ymm; 10]);

impl Columns {
    const HIGH_BASE: f64 = high_base(45);

    #[inline(always)]
    fn new(like: Ymm) -> Self {
        Self([like.constant(0); 10])
    }

    /// Adds a sum of products at `column`.
    #[inline(always)]
    fn chain<const LEN: usize>(&mut self, column: usize, factors: [(Ymm, Ymm); LEN]) {
        let like = self.0[0];
        let (x, y) = (factors[0].0.floats(), factors[0].1.floats());
        let both_bases = like.float_constant(Self::HIGH_BASE + LOW_BASE);
        let mut high = avx2!(_mm256_fmadd_pd(x, y, like.float_constant(Self::HIGH_BASE)));
        let mut low = avx2!(_mm256_fmadd_pd(x, y, _mm256_sub_pd(both_bases, high)));
        for i in 1..LEN {
            let (x, y) = (factors[i].0.floats(), factors[i].1.floats());
            let next = avx2!(_mm256_fmadd_pd(x, y, high));
            low = avx2!(_mm256_add_pd(low, _mm256_fmadd_pd(x, y, _mm256_sub_pd(high, next))));
            high = next;
        }
        for (column, sum, base) in [(column, low, LOW_BASE), (column + 1, high, Self::HIGH_BASE)] {
            self.0[column] = self.0[column].add(Ymm::from_floats(sum)).sub(like.constant(base.to_bits()));
        }
    }
}
