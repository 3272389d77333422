//! The issuer's searches for primes, which take variable time, and the holder's test of e, which does not.

use std::num::NonZero;
use std::sync::LazyLock;

use crypto_bigint::modular::{FixedMontyForm, FixedMontyParams};
use crypto_bigint::{BoxedUint, Limb, U704, Uint};
use crypto_primes::{Flavor, is_prime};
use zeroize::Zeroizing;

use super::integer;
use super::lengths::{E, E_OFFSET, MARGIN};
use crate::error::{Result, fill_random};
use crate::scheme::Report;
use crate::{Error, Progress};

pub const E_BASE: U704 = U704::ONE.shl_vartime(E as u32 - 1);

/// Two safe primes of `bits` bits each, whose product has twice as many.
pub fn safe_pair<const L: usize>(bits: usize, report: Report) -> Result<[Zeroizing<Uint<L>>; 2]> {
    // Sieving this far leaves one test in 2.4 of those that sieving to 2^14 would.
    let sieve = Sieve { divisors: odd_primes_below(1 << 22), span: 1 << 20, flavor: Flavor::Safe };
    let mut tested = 0;
    let mut find = |found| {
        let top_two_set = |start: &mut [u8]| start[0] |= 0xc0;
        sieve.find(bits, top_two_set, &mut || {
            tested += 1;
            report(Progress::Primes { found, tested }).continue_value().ok_or(Error::Cancelled)
        })
    };
    Ok([find(0)?, find(1)?])
}

/// A random prime that [`is_exponent`] accepts.
pub fn exponent() -> Result<Zeroizing<U704>> {
    static SIEVE: LazyLock<Sieve> =
        LazyLock::new(|| Sieve { divisors: odd_primes_below(1 << 15), span: 1 << 11, flavor: Flavor::Any });
    let in_interval = |start: &mut [u8]| {
        let zeros = start.len() - E_OFFSET / 8;
        start[..zeros].fill(0);
        start[0] = 1 << ((E - 1) % 8);
    };
    SIEVE.find(E, in_interval, &mut || Ok(()))
}

/// Whether e is a prime in its interval and is 3 modulo 4.
///
/// For such a number a round of Miller and Rabin's test is one exponentiation, which is constant-time: e would identify
/// its holder. The issuer may have chosen e to pass many bases, so there are 64 rounds, each of which it fails with
/// probability 3/4 or more.
pub fn is_exponent(e: &U704) -> Result<bool> {
    let has_form = e.wrapping_sub(&E_BASE).shr_vartime(E_OFFSET as u32) == U704::ZERO && e.as_words()[0] & 3 == 3;
    let Some(odd) = e.to_odd().into_option().filter(|_| has_form) else { return Ok(false) };
    let (modulus, half) = (FixedMontyParams::new(odd), e.shr_vartime(1));
    let one = FixedMontyForm::one(&modulus);
    for _ in 0..MARGIN / 2 {
        let base = FixedMontyForm::new(&*integer::random(U704::BITS as usize)?, &modulus);
        let power = base.pow_amm_bounded_exp(&half, E as u32 - 1);
        if !((power == one) | (power == -one)) {
            return Ok(false);
        }
    }
    Ok(true)
}

struct Sieve {
    divisors: Vec<u32>,
    /// Candidates for each random start.
    span: usize,
    flavor: Flavor,
}

impl Sieve {
    /// Finds a prime that is 3 modulo 4. `shape` fixes the leading bits of a random start, given as big-endian bytes.
    fn find<const N: usize>(
        &self,
        bits: usize,
        shape: impl Fn(&mut [u8]),
        before_test: &mut dyn FnMut() -> Result<()>,
    ) -> Result<Zeroizing<Uint<N>>> {
        let mut bytes = Zeroizing::new(vec![0; bits.div_ceil(8)]);
        loop {
            fill_random(&mut bytes)?;
            shape(&mut bytes);
            // With bit 31 clear, no step of the search carries into the bits that were shaped.
            let low = bytes.len() - 4;
            bytes[low] &= 0x7f;
            bytes[low + 3] |= 3;
            let start = Zeroizing::new(BoxedUint::from_be_slice_vartime(&bytes));
            for (step, _) in self.survivors(&start).iter().enumerate().filter(|(_, alive)| **alive) {
                before_test()?;
                let candidate = Zeroizing::new(start.wrapping_add(BoxedUint::from(4 * step as u32)));
                if is_prime(self.flavor, &*candidate) {
                    return Ok(Zeroizing::new(integer::decode(&Zeroizing::new(candidate.to_be_bytes()))));
                }
            }
        }
    }

    /// For each k, whether no divisor divides `start` + 4k, nor for a safe prime the half of one less.
    fn survivors(&self, start: &BoxedUint) -> Zeroizing<Vec<bool>> {
        let mut alive = Zeroizing::new(vec![true; self.span]);
        let bad_residues = if self.flavor == Flavor::Safe { 0..2 } else { 0..1 };
        for divisor in self.divisors.iter().copied().filter_map(NonZero::new) {
            let residue = u64::from(start.rem_limb(crypto_bigint::NonZero::<Limb>::from_u32(divisor)).0 as u32);
            let divisor = u64::from(divisor.get());
            let quarter = divisor.div_ceil(2).pow(2) % divisor;
            for bad in bad_residues.clone() {
                let first = (divisor + bad - residue) * quarter % divisor;
                alive.iter_mut().skip(first as usize).step_by(divisor as usize).for_each(|alive| *alive = false);
            }
        }
        alive
    }
}

fn odd_primes_below(limit: usize) -> Vec<u32> {
    let mut composite = vec![false; limit];
    let mut primes = Vec::new();
    for number in (3..limit).step_by(2) {
        if !composite[number] {
            primes.push(number as u32);
            composite.iter_mut().skip(number.saturating_mul(number)).step_by(2 * number).for_each(|flag| *flag = true);
        }
    }
    primes
}

#[cfg(test)]
mod tests {
    use std::ops::ControlFlow;

    use crypto_bigint::U512;

    use super::*;

    #[test]
    fn the_sieve_strikes_out_what_trial_division_does() {
        for flavor in [Flavor::Any, Flavor::Safe] {
            let sieve = Sieve { divisors: odd_primes_below(100), span: 3000, flavor };
            assert_eq!((sieve.divisors.len(), sieve.divisors.last()), (24, Some(&97)));
            for (step, &alive) in sieve.survivors(&BoxedUint::from(1_000_003u32)).iter().enumerate() {
                let rough = |number: u32| sieve.divisors.iter().all(|&divisor| !number.is_multiple_of(divisor));
                let number = 1_000_003 + 4 * step as u32;
                assert_eq!(alive, rough(number) && (flavor == Flavor::Any || rough(number / 2)), "{number}");
            }
        }
    }

    #[test]
    fn a_pair_is_of_safe_primes_with_a_full_length_product() {
        let [p, q]: [Zeroizing<U512>; 2] = safe_pair(256, &mut |_| ControlFlow::Continue(())).unwrap();
        assert!(p != q && p.wrapping_mul(&q).bit_width() == 512);
        assert!([*p, *q, *p >> 1, *q >> 1].iter().all(|number| is_prime(Flavor::Any, number)));
    }
}
