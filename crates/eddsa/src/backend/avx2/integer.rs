//! Products of narrow unsigned limbs with the 32-bit integer multiplier, for secrets.
//!
//! A product's columns nearly fill 64 bits, so it ends with one round of carries, and reducing it makes the second.

use core::arch::asm;

use super::ymm::{Ymm, avx2};
use crate::backend::Cpu;
use crate::curve::{Edwards448, Edwards25519};
use crate::field::{Product, Unsigned, Vector};

/// A loop that is certain to be unrolled.
macro_rules! unrolled {
    ($index:ident in [$($value:literal),*] $body:block) => {$({
        let $index: usize = $value;
        $body
    })*};
}

/// Column `k` of a product of `N` limbs.
#[inline(always)]
fn column<const N: usize>(a: &[Ymm; N], b: &[Ymm; N], k: usize) -> Ymm {
    let first = k.saturating_sub(N - 1);
    let mut sum = avx2!(product(a[first], &b[k - first]));
    for i in 1..N {
        if first < i && i <= k {
            sum = avx2!(add_product(sum, a[i], &b[k - i]));
        }
    }
    sum
}

// These two are assembly so that `b` stays in memory and the products stay in order. Otherwise the compiler loads both
// operands whole, runs out of registers, and spends a third of the instructions on spills.

#[inline]
#[target_feature(enable = "avx2")]
fn product(a: Ymm, b: &Ymm) -> Ymm {
    let product;
    // SAFETY: the assembly reads `b` and writes only its output.
    unsafe {
        asm!(
            "vpmuludq {product}, {a}, [{b}]",
            product = lateout(ymm_reg) product, a = in(ymm_reg) a.0, b = in(reg) b,
            options(readonly, nostack, preserves_flags),
        );
    }
    Ymm(product)
}

#[inline]
#[target_feature(enable = "avx2")]
fn add_product(mut sum: Ymm, a: Ymm, b: &Ymm) -> Ymm {
    // SAFETY: the assembly reads `b` and writes only its outputs.
    unsafe {
        asm!(
            "vpmuludq {product}, {a}, [{b}]",
            "vpaddq {sum}, {sum}, {product}",
            sum = inout(ymm_reg) sum.0, product = out(ymm_reg) _, a = in(ymm_reg) a.0, b = in(reg) b,
            options(readonly, nostack, preserves_flags),
        );
    }
    sum
}

/// Nine 29-bit limbs. As operands they are below 2^29 + 2^15, and the first, which takes the wrapped carry, is below
/// 1.08 * 2^29. So a column is below 2^61.2.
impl Product<Edwards25519, 9> for Ymm {
    type Form = Unsigned;
    /// A limb is a remainder and a carry below 2^32.2. The top one also takes 2^26.01 * 9728 from column 16.
    const WIDE_BITS: u32 = 42;

    #[inline(always)]
    fn multiply(a: &[Self; 9], b: &[Self; 9]) -> [Self; 9] {
        /// 2^261 modulo the prime.
        const WRAP: u32 = 19 << 6;
        a[0].cpu().run(
            #[inline(always)]
            || {
                let top = column(a, b, 8);
                let mut limbs = [top; 9];
                let (mut carry, mut wrapped_high) = (top.constant(0), top.constant(0));
                // Column k + 9 wraps in halves of 32 bits, which is all that the multiplier takes.
                unrolled!(k in [0, 1, 2, 3, 4, 5, 6, 7] {
                    let upper = if k == 0 { column(a, b, 9).add(top.shr(29)) } else { column(a, b, k + 9) };
                    let sum = column(a, b, k).add(upper.mul_32(top.constant(WRAP.into()))).add(wrapped_high);
                    limbs[k] = sum.low_bits(29).add(carry);
                    (carry, wrapped_high) = (sum.shr(29), upper.shr(32).mul_small(WRAP << 3));
                });
                limbs[8] = top.low_bits(29).add(carry).add(wrapped_high);
                limbs
            },
        )
    }

    /// Secrets are squared too seldom to deserve code of their own.
    #[inline(always)]
    fn square(a: &[Self; 9]) -> [Self; 9] {
        Self::multiply(a, a)
    }
}

/// Sixteen 28-bit limbs, split as the portable back end splits its eight. As operands they are below 2^28 + 2^12, and a
/// column sums at most 38 of their products, so it is below 2^61.3 once the wrapping differences cancel.
impl Product<Edwards448, 16> for Ymm {
    type Form = Unsigned;
    /// A limb is a remainder and at most two carries below 2^33.3.
    const WIDE_BITS: u32 = 37;

    #[inline(always)]
    fn multiply(a: &[Self; 16], b: &[Self; 16]) -> [Self; 16] {
        a[0].cpu().run(
            #[inline(always)]
            || {
                let (a_halves, b_halves) = (a.as_chunks::<8>().0, b.as_chunks::<8>().0);
                let (mut a_sum, mut b_sum, mut limbs) = (a_halves[0], b_halves[0], *a);
                for i in 0..8 {
                    (a_sum[i], b_sum[i]) = (a[i].add(a[i + 8]), b[i].add(b[i + 8]));
                }
                let (bottom, top) =
                    (half_product(&a_halves[0], &b_halves[0]), half_product(&a_halves[1], &b_halves[1]));
                let middle = half_product(&a_sum, &b_sum);
                let (mut low_carry, mut high_carry) = (a[0].constant(0), a[0].constant(0));
                unrolled!(k in [0, 1, 2, 3, 4, 5, 6, 7] {
                    let low = bottom[k].add(top[k]).add(middle[k + 8]).sub(bottom[k + 8]);
                    let high = middle[k].sub(bottom[k]).add(top[k + 8]).add(middle[k + 8]);
                    (limbs[k], limbs[k + 8]) = (low.low_bits(28).add(low_carry), high.low_bits(28).add(high_carry));
                    (low_carry, high_carry) = (low.shr(28), high.shr(28));
                });
                (limbs[0], limbs[8]) = (limbs[0].add(high_carry), limbs[8].add(low_carry).add(high_carry));
                limbs
            },
        )
    }

    #[inline(always)]
    fn square(a: &[Self; 16]) -> [Self; 16] {
        Self::multiply(a, a)
    }
}

#[inline(always)]
fn half_product(a: &[Ymm; 8], b: &[Ymm; 8]) -> [Ymm; 16] {
    a[0].cpu().run(
        #[inline(always)]
        || {
            let (a, mut columns) = (*a, [a[0].constant(0); 16]);
            unrolled!(k in [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14] {
                columns[k] = column(&a, b, k);
            });
            columns
        },
    )
}
