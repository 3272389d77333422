//! The inverse of a public element, and whether it is a square, by the binary algorithm for the greatest common divisor.
//!
//! A step takes odd (a, b) to (|a - b| / 2^t, min(a, b)), with t as large as it can be. From (x, p) the steps end at
//! (1, 1). Most are taken on the numbers' first and last words alone, and then applied to the whole numbers together.

use core::hint::select_unpredictable as select;

use super::Bytes;
use crate::curve::Curve;
use crate::scalar::words::{self, bit_len_vartime, bits_from};
use crate::scalar::{Words, inverse_mod_word};

/// The most twos that one [`Steps`] divides by. Three bits of the last words then stay right, as the symbol needs.
const MAX_TWOS: u32 = 61;
/// Each step adds less than one to the error of a first word, so a difference this large has the right sign.
const SURE_DIFFERENCE: u64 = 128;

/// Whether a residue below p is a square modulo p. Zero is one.
#[inline(always)]
pub fn is_square_vartime<C: Curve>(value: &Bytes) -> bool {
    Gcd::run::<C>(value).is_none_or(|gcd| gcd.symbol & 2 == 0)
}

/// The inverse of a residue below p, or zero for zero (Kaliski, "The Montgomery inverse and its applications", 1995).
#[inline(always)]
pub fn invert_vartime<C: Curve>(value: &Bytes) -> Bytes {
    let (prime, len) = (const { words::from_bytes(&C::PRIME) }, C::FIELD_LEN / 8);
    let negated_inverse = const { inverse_mod_word(words::from_bytes(&C::PRIME)[0]).wrapping_neg() };
    let Some(Gcd { cofactors: [u, v], mut twos, swapped, .. }) = Gcd::run::<C>(value) else { return [0; _] };
    let mut inverse = if swapped { v } else { u };
    while twos > 0 {
        // The multiple of p that makes the sum divisible. The quotient is below p again.
        let count = twos.min(63);
        let multiple = inverse[0].wrapping_mul(negated_inverse) & ((1 << count) - 1);
        inverse = shifted_right(&sum_of_multiples([1, multiple], [&inverse, &prime], len), count, len);
        twos -= count;
    }
    words::to_bytes(&inverse)
}

/// The state of the algorithm on x. Its callers inline it, and so compute only the parts that they read.
struct Gcd {
    /// a and b, which are coprime.
    pair: [Words; 2],
    /// u and v, with a v + b u = p. Modulo p, 2^twos a = u x and 2^twos b = -v x, or both negated if `swapped`.
    cofactors: [Words; 2],
    twos: u32,
    swapped: bool,
    /// The Jacobi symbol (x / p) is (a / b), negated if bit 1 of this is set.
    symbol: u64,
}

impl Gcd {
    /// The last state, unless `value` is zero.
    #[inline(always)]
    fn run<C: Curve>(value: &Bytes) -> Option<Self> {
        let (value, len) = (words::from_slice(&value[..C::FIELD_LEN]), C::FIELD_LEN / 8);
        if value == [0; 8] {
            return None;
        }
        let (pair, cofactors) = ([value, const { words::from_bytes(&C::PRIME) }], [words::from_slice(&[1]), [0; 8]]);
        let mut gcd = Self { pair, cofactors, twos: 0, swapped: false, symbol: 0 };
        loop {
            while gcd.pair[0][0] & 1 == 0 {
                gcd.apply(&Steps::halving(&gcd.pair), len);
            }
            let mut steps = Steps::predict(&gcd.pair, len);
            if steps.twos == 0 {
                if gcd.pair[0] == gcd.pair[1] {
                    return Some(gcd);
                }
                steps = Steps::subtraction(&gcd.pair, len);
            }
            gcd.apply(&steps, len);
        }
    }

    #[inline(always)]
    fn apply(&mut self, steps: &Steps, len: usize) {
        let ([a, b], [u, v]) = (self.pair, self.cofactors);
        for i in 0..2 {
            let [f, g] = steps.rows[i];
            // All ones to negate f a - g b, which is then positive.
            let sign = u64::from(steps.swapped != (i == 1)).wrapping_neg();
            let (mut difference, mut carries, mut borrow, mut carry) = ([0; 8], [0; 2], false, sign != 0);
            for j in 0..=len {
                let (fa, gb, word);
                (fa, carries[0]) = f.carrying_mul(if j < len { a[j] } else { 0 }, carries[0]);
                (gb, carries[1]) = g.carrying_mul(if j < len { b[j] } else { 0 }, carries[1]);
                (word, borrow) = fa.borrowing_sub(gb, borrow);
                (difference[j], carry) = (word ^ sign).carrying_add(0, carry);
            }
            self.pair[i] = shifted_right(&difference, steps.twos, len);
            self.cofactors[i] = sum_of_multiples([f, g], [&u, &v], len);
        }
        self.twos += steps.twos;
        self.swapped ^= steps.swapped;
        self.symbol ^= steps.symbol;
    }
}

/// Some steps together. With the rows as (f, g), the new a and the new b are each |f a - g b| / 2^twos.
struct Steps {
    /// Each row's sum is at most 2^(twos + 1).
    rows: [[u64; 2]; 2],
    twos: u32,
    /// The first row's f a - g b is the negative one.
    swapped: bool,
    /// Bit 1 is set if the steps negate the symbol.
    symbol: u64,
}

impl Steps {
    /// As many steps as the first and last words decide, which may be none.
    #[inline(always)]
    fn predict([a, b]: &[Words; 2], len: usize) -> Self {
        let mut either = [0; 8];
        for i in 0..len {
            either[i] = a[i] | b[i];
        }
        let start = bit_len_vartime(&either).saturating_sub(64);
        let sure = if start == 0 { 1 } else { SURE_DIFFERENCE };
        let (mut first, mut last) = ([bits_from(a, start), bits_from(b, start)], [a[0], b[0]]);
        let mut steps = Self { rows: [[1, 0], [0, 1]], twos: 0, swapped: false, symbol: 0 };
        loop {
            let (forward, backward) = (last[0].wrapping_sub(last[1]), last[1].wrapping_sub(last[0]));
            let (twos, swap, difference) = (forward.trailing_zeros(), first[0] < first[1], first[0].abs_diff(first[1]));
            if steps.twos + twos > MAX_TWOS || difference < sure {
                return steps;
            }
            let ([upper, lower], smaller) = (steps.rows, select(swap, last[0], last[1]));
            steps = Self {
                rows: [
                    [upper[0] + lower[0], upper[1] + lower[1]],
                    [select(swap, upper[0], lower[0]) << twos, select(swap, upper[1], lower[1]) << twos],
                ],
                twos: steps.twos + twos,
                swapped: steps.swapped != swap,
                symbol: steps.symbol ^ symbol_of_swap(swap, last) ^ symbol_of_twos(twos, smaller),
            };
            first = [difference >> twos, select(swap, first[0], first[1])];
            last = [select(swap, backward, forward) >> twos, smaller];
        }
    }

    /// The first half of one step, decided by the whole numbers. It leaves a even.
    #[inline(always)]
    fn subtraction([a, b]: &[Words; 2], len: usize) -> Self {
        let swapped = words::sub(a, b, len).1;
        let rows = [[1, 1], [swapped.into(), (!swapped).into()]];
        Self { rows, twos: 0, swapped, symbol: symbol_of_swap(swapped, [a[0], b[0]]) }
    }

    /// The second half, or as much of it as fits.
    #[inline(always)]
    fn halving([a, b]: &[Words; 2]) -> Self {
        let twos = a[0].trailing_zeros().min(MAX_TWOS);
        Self { rows: [[1, 0], [0, 1 << twos]], twos, swapped: false, symbol: symbol_of_twos(twos, b[0]) }
    }
}

/// By reciprocity, a swap negates the symbol just when both numbers are 3 modulo 4.
#[inline(always)]
fn symbol_of_swap(swap: bool, [a, b]: [u64; 2]) -> u64 {
    select(swap, a & b, 0)
}

/// (2 / b) is -1 just when b is 3 or 5 modulo 8.
#[inline(always)]
fn symbol_of_twos(twos: u32, b: u64) -> u64 {
    (b ^ b >> 1) & u64::from(twos << 1)
}

/// `f a + g b` in `len + 1` words, for `f + g` of at most 2^63.
#[inline(always)]
fn sum_of_multiples([f, g]: [u64; 2], [a, b]: [&Words; 2], len: usize) -> Words {
    let (mut sum, mut carry) = ([0; 8], 0);
    for i in 0..len {
        carry += u128::from(f) * u128::from(a[i]) + u128::from(g) * u128::from(b[i]);
        (sum[i], carry) = (carry as u64, carry >> 64);
    }
    sum[len] = carry as u64;
    sum
}

/// From `len + 1` words to `len`, for `count` below 64.
#[inline(always)]
fn shifted_right(value: &Words, count: u32, len: usize) -> Words {
    let mut shifted = [0; 8];
    for i in 0..len {
        shifted[i] = value[i] >> count | value[i + 1] << 1 << (63 - count);
    }
    shifted
}
