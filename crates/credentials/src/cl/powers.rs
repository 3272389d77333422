//! Products of powers modulo n, from tables, with one chain of squarings for all factors.

use std::hint::black_box;
use std::ops::Range;

use crypto_bigint::modular::{FixedMontyForm, FixedMontyParams};
use crypto_bigint::{Uint, Word};
use zeroize::Zeroizing;

const DIGIT_BITS: usize = 5;
const ENTRIES: usize = 1 << DIGIT_BITS;
/// A fixed base has a table for every so many bits of the exponent.
const COMB_BITS: usize = 16 * DIGIT_BITS;

pub type Residue<const L: usize> = FixedMontyForm<L>;

/// The powers 0 to 31 of a base, in Montgomery form.
pub struct Table<const L: usize>(Zeroizing<Vec<Uint<L>>>);

impl<const L: usize> Table<L> {
    pub fn new(base: &Residue<L>) -> Self {
        let mut powers = Zeroizing::new(Vec::with_capacity(ENTRIES));
        powers.extend([*base.params().one(), base.to_montgomery()]);
        let mut power = *base;
        while powers.len() < ENTRIES {
            power *= base;
            powers.push(power.to_montgomery());
        }
        Self(powers)
    }

    /// Reads every entry.
    fn select(&self, digit: usize) -> Uint<L> {
        let mut chosen = [0; L];
        // Behind the barrier, the compiler cannot tell that one mask alone is set, and so cannot branch on it.
        let one_hot: Word = black_box(1 << digit);
        for (index, entry) in self.0.iter().enumerate() {
            let mask = black_box((one_hot >> index & 1).wrapping_neg());
            chosen.iter_mut().zip(entry.as_words()).for_each(|(word, entry)| *word |= entry & mask);
        }
        Uint::from_words(chosen)
    }
}

/// Tables for S, S^(2^80), S^(2^160) and so on, so that a long exponent needs only 80 squarings.
pub struct Comb<const L: usize>(Vec<Table<L>>);

impl<const L: usize> Comb<L> {
    pub fn new(base: &Residue<L>, exponent_bits: usize) -> Self {
        let teeth = std::iter::successors(Some(*base), |tooth| Some(tooth.square_repeat_vartime(COMB_BITS as u32)));
        Self(teeth.take(exponent_bits.div_ceil(COMB_BITS)).map(|tooth| Table::new(&tooth)).collect())
    }
}

pub struct Product<'a, const L: usize> {
    modulus: &'a FixedMontyParams<L>,
    /// For each place, the product of every factor's power for its digit there.
    columns: Zeroizing<Vec<Uint<L>>>,
    secret: bool,
}

impl<'a, const L: usize> Product<'a, L> {
    /// An empty product whose time depends only on the stated lengths of its exponents.
    pub fn new(modulus: &'a FixedMontyParams<L>) -> Self {
        // Room for every exponent that comes without a comb: growing would leave a copy behind.
        Self { modulus, columns: Zeroizing::new(Vec::with_capacity(192)), secret: true }
    }

    pub fn new_vartime(modulus: &'a FixedMontyParams<L>) -> Self {
        Self { secret: false, ..Self::new(modulus) }
    }

    /// Multiplies by a base to the power of `exponent`, which is below 2^`bits`.
    pub fn times<const N: usize>(&mut self, base: &Table<L>, exponent: &Uint<N>, bits: usize) -> &mut Self {
        self.times_part(base, exponent.as_words(), 0..bits);
        self
    }

    pub fn times_fixed<const N: usize>(&mut self, base: &Comb<L>, exponent: &Uint<N>, bits: usize) -> &mut Self {
        for (tooth, start) in (0..bits).step_by(COMB_BITS).enumerate() {
            self.times_part(&base.0[tooth], exponent.as_words(), start..bits.min(start + COMB_BITS));
        }
        self
    }

    fn times_part(&mut self, base: &Table<L>, exponent: &[Word], bits: Range<usize>) {
        const WORD: usize = Word::BITS as usize;
        let bit = |at: usize| exponent.get(at / WORD).map_or(0, |word| (word >> (at % WORD)) as usize & 1);
        for (place, start) in bits.step_by(DIGIT_BITS).enumerate() {
            let digit = (0..DIGIT_BITS).fold(0, |digit, offset| digit | bit(start + offset) << offset);
            // Public zeros are not skipped: the compiler would test the digit first, and so branch on a secret one.
            let power = if self.secret { base.select(digit) } else { base.0[digit] };
            match self.columns.get_mut(place) {
                None => self.columns.push(power),
                Some(column) => {
                    let [left, right] = [*column, power].map(|factor| Residue::from_montgomery(factor, self.modulus));
                    *column = left.mul(&right).to_montgomery();
                }
            }
        }
    }

    pub fn value(&self) -> Residue<L> {
        let columns = self.columns.iter().rev().map(|&column| Residue::from_montgomery(column, self.modulus));
        let horner = |total: Residue<L>, column| total.square_repeat_vartime(DIGIT_BITS as u32).mul(&column);
        columns.reduce(horner).unwrap_or(Residue::one(self.modulus))
    }
}

#[cfg(test)]
mod tests {
    use crypto_bigint::{U256, U704};

    use super::*;
    use crate::cl::integer::decode;

    #[test]
    fn products_agree_with_plain_exponentiation() {
        let mut rng = fastrand::Rng::with_seed(1);
        let mut bytes = |len| std::iter::repeat_with(|| rng.u8(..)).take(len).collect::<Vec<_>>();
        let modulus = FixedMontyParams::new((decode::<{ U256::LIMBS }>(&bytes(32)) | U256::ONE).to_odd().unwrap());
        let [a, b] = [(); 2].map(|()| Residue::new(&decode(&bytes(32)), &modulus));
        let (table, comb) = (Table::new(&a), Comb::new(&b, 704));
        for bits in [1, 4, 5, 6, 64, 79, 80, 81, 256, 645, 704] {
            for x in [U704::ZERO, U704::MAX, decode(&bytes(88))].map(|x| x >> (704 - bits)) {
                for mut product in [Product::new(&modulus), Product::new_vartime(&modulus)] {
                    assert_eq!(product.times(&table, &x, bits).times_fixed(&comb, &x, bits).value(), (a * b).pow(&x));
                }
            }
        }
    }
}
