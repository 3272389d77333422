//! CL keys, and the issuer's proof that every base is a power of S.
//!
//! An issuer who hid a factor of small order in a base could recognise it in presentations. The issuer also chooses
//! n, so a proof with one long challenge could be tried again until that order divides the challenge. Here each of 128
//! rounds proves knowledge of the logarithm of a product of bases, each base being in it or not by one bit of the
//! challenge. If any base is not a power of S, then at most half of those products are.

use std::sync::OnceLock;

use crypto_bigint::modular::FixedMontyParams;
use crypto_bigint::{Odd, Uint};
use zeroize::Zeroizing;

use super::integer::{self, Wide};
use super::lengths::{CHALLENGE, KEY_ROUNDS, MARGIN, V_EXTRA, masked};
use super::powers::{Comb, Product, Residue, Table};
use super::{NAME, primes};
use crate::error::{Result, fill_random};
use crate::hash::{Expander, key_transcript};
use crate::scheme::{Fields, Report};
use crate::{Error, Invalid, Progress};

/// Indices of the bases: Z, then one R for the header and one for each message.
pub const Z: usize = 0;
pub const HEADER_R: usize = 1;
pub const FIRST_R: usize = 2;

/// A key keeps tables for this many bases, 12 MiB at 3072 bits. Those of the rest are made as they are needed.
pub const KEPT_TABLES: usize = 1024;
pub const SEED_BYTES: usize = 32;

pub struct Secret<const L: usize> {
    /// p, q, and the seed from which S and the logarithms follow.
    pub bytes: Zeroizing<Vec<u8>>,
    /// (p − 1)(q − 1)/4, the order of S.
    pub order: Zeroizing<FixedMontyParams<L>>,
    /// Of each base, to the base S.
    logarithms: Zeroizing<Vec<Uint<L>>>,
}

pub struct Public<const L: usize> {
    pub modulus: FixedMontyParams<L>,
    pub s: Residue<L>,
    /// In Montgomery form.
    bases: Vec<Uint<L>>,
    /// Has absorbed n, S and the bases.
    pub transcript: Expander,
    proof: Vec<u8>,
    well_formed: OnceLock<bool>,
    comb: OnceLock<Comb<L>>,
    tables: OnceLock<Vec<Table<L>>>,
    z_inverse: OnceLock<Table<L>>,
}

impl<const L: usize> Secret<L> {
    const BITS: usize = Public::<L>::BITS;

    pub fn generate(count: usize, report: Report) -> Result<(Self, Vec<u8>)> {
        let mut bytes = Zeroizing::new(Vec::with_capacity(Self::BITS / 8 + SEED_BYTES));
        for prime in primes::safe_pair::<L>(Self::BITS / 2, report)? {
            integer::append(&mut bytes, &prime, Self::BITS / 2);
        }
        bytes.resize(Self::BITS / 8 + SEED_BYTES, 0);
        fill_random(&mut bytes[Self::BITS / 8..])?;
        let (secret, s) = Self::expand(&bytes, count)?;
        let public = secret.publish(&s, report, |_, base| base)?;
        Ok((secret, public))
    }

    /// The key and S. A random square generates all squares, except with probability 2/√n.
    pub fn expand(bytes: &[u8], count: usize) -> Result<(Self, Residue<L>)> {
        let mut fields = Fields(bytes);
        let [p, q] = [(); 2].map(|()| Zeroizing::new(fields.integer::<L>(Self::BITS / 2)));
        let odd = |number: Uint<L>| number.to_odd().into_option().ok_or(Invalid::Range);
        let (n, order) = (odd(p.wrapping_mul(&q))?, odd(p.shr_vartime(1).wrapping_mul(&q.shr_vartime(1)))?);
        let derive = |purpose: &[u8], index: usize, modulus: &Odd<Uint<L>>| {
            let mut wide = Zeroizing::new(vec![0; (Self::BITS + MARGIN) / 8]);
            Expander::sha256().update(fields.0).number(index).expand_into(&[NAME.as_bytes(), purpose], &mut wide);
            Wide::rem(&integer::decode(&wide), modulus.as_nz_ref())
        };
        let s = Residue::new(&derive(b"S_", 0, &n), &FixedMontyParams::new_vartime(n)).square();
        let logarithms = Zeroizing::new((0..FIRST_R + count).map(|index| derive(b"LOG_", index, &order)).collect());
        let order = Zeroizing::new(FixedMontyParams::new(order));
        Ok((Self { bytes: Zeroizing::new(bytes.to_vec()), order, logarithms }, s))
    }

    pub fn decode(bytes: &[u8], public: &Public<L>) -> Result<Self> {
        let (secret, s) = Self::expand(bytes, public.bases.len() - FIRST_R)?;
        let sum = (0..public.bases.len())
            .map(|index| secret.logarithm(index))
            .fold(secret.reduce(&Uint::<L>::ZERO), |a, b| a + b);
        if s != public.s || public.power_of_s(&sum.retrieve()) != public.product_of_bases() {
            return Err(Invalid::KeyHalves.into());
        }
        Ok(secret)
    }

    pub fn logarithm(&self, index: usize) -> Residue<L> {
        Residue::new(&self.logarithms[index], &self.order)
    }

    /// Modulo the order.
    pub fn reduce<const N: usize>(&self, integer: &Uint<N>) -> Residue<L> {
        Residue::new(&integer.rem(self.order.modulus().as_nz_ref()), &self.order)
    }

    /// Uniform modulo the order. A response made with it is, within 2/√n, uniform below n/4, and so tells nothing.
    pub fn random_mask(&self) -> Result<Residue<L>> {
        Ok(self.reduce::<{ Wide::LIMBS }>(&*integer::random(Self::BITS + MARGIN)?))
    }

    /// Encodes n, S, the bases and the proof. Tests use `alter` to play a dishonest issuer.
    pub fn publish(
        &self,
        s: &Residue<L>,
        report: Report,
        alter: impl Fn(usize, Residue<L>) -> Residue<L>,
    ) -> Result<Vec<u8>> {
        let (comb, total) = (Comb::new(s, Self::BITS), self.logarithms.len() + KEY_ROUNDS);
        let mut done = 0;
        let mut power = |exponent: &Uint<L>| {
            report(Progress::PublicKey { done, total }).continue_value().ok_or(Error::Cancelled)?;
            done += 1;
            Ok::<_, Error>(Product::new(s.params()).times_fixed(&comb, exponent, Self::BITS).value())
        };
        let mut bytes = [integer::encode(s.params().modulus()), integer::encode(&s.retrieve())].concat();
        for (index, logarithm) in self.logarithms.iter().enumerate() {
            integer::append(&mut bytes, &alter(index, power(logarithm)?).retrieve(), Self::BITS);
        }

        let mut transcript = key_transcript(NAME, self.logarithms.len() - FIRST_R, &bytes);
        let mut responses = Zeroizing::new(Vec::with_capacity(KEY_ROUNDS));
        for _ in 0..KEY_ROUNDS {
            let mask = self.random_mask()?.retrieve();
            transcript.field(&integer::encode(&power(&mask)?.retrieve()));
            responses.push(mask);
        }
        let challenge = key_challenge(&transcript);
        for (index, logarithm) in self.logarithms.iter().enumerate() {
            for round in rounds_with(&challenge, index) {
                responses[round] = responses[round].sub_mod(logarithm, self.order.modulus().as_nz_ref());
            }
        }
        bytes.extend(challenge);
        bytes.extend(responses.iter().flat_map(integer::encode));
        Ok(bytes)
    }
}

fn key_challenge(transcript: &Expander) -> [u8; CHALLENGE / 8] {
    transcript.expand(&[NAME.as_bytes(), b"KEY_CHALLENGE_"])
}

/// The rounds whose product has this base in it.
fn rounds_with(challenge: &[u8], index: usize) -> impl Iterator<Item = usize> + use<> {
    let bits: [u8; KEY_ROUNDS / 8] =
        Expander::sha256().update(challenge).number(index).expand(&[NAME.as_bytes(), b"KEY_BITS_"]);
    (0..KEY_ROUNDS).filter(move |round| bits[round / 8] >> (round % 8) & 1 == 1)
}

impl<const L: usize> Public<L> {
    pub const BITS: usize = Uint::<L>::BITS as usize;
    pub const V_BITS: usize = Self::BITS + V_EXTRA;
    pub const PROOF_BYTES: usize = (CHALLENGE + KEY_ROUNDS * Self::BITS) / 8;

    pub fn decode(bytes: &[u8], count: usize) -> Result<Self> {
        let (key, proof) = bytes.split_at(bytes.len() - Self::PROOF_BYTES);
        let mut fields = Fields(key);
        let n = fields.integer::<L>(Self::BITS).to_odd().into_option().filter(|n| n.bit_width() == Uint::<L>::BITS);
        let modulus = FixedMontyParams::new_vartime(n.ok_or(Invalid::Range)?);
        let s = fields.element(&modulus)?;
        let bases =
            (0..FIRST_R + count).map(|_| Ok(fields.element(&modulus)?.to_montgomery())).collect::<Result<_>>()?;
        let public = Self {
            modulus,
            s,
            bases,
            transcript: key_transcript(NAME, count, key),
            proof: proof.to_vec(),
            well_formed: OnceLock::new(),
            comb: OnceLock::new(),
            tables: OnceLock::new(),
            z_inverse: OnceLock::new(),
        };
        (public.product_of_bases() * s).invert_vartime().into_option().ok_or(Invalid::Element)?;
        Ok(public)
    }

    pub fn base(&self, index: usize) -> Residue<L> {
        Residue::from_montgomery(self.bases[index], &self.modulus)
    }

    fn product_of_bases(&self) -> Residue<L> {
        (0..self.bases.len()).fold(Residue::one(&self.modulus), |product, index| product * self.base(index))
    }

    pub fn comb(&self) -> &Comb<L> {
        self.comb.get_or_init(|| Comb::new(&self.s, masked(Self::V_BITS)))
    }

    pub fn power_of_s(&self, exponent: &Uint<L>) -> Residue<L> {
        Product::new(&self.modulus).times_fixed(self.comb(), exponent, Self::BITS).value()
    }

    pub fn z_inverse(&self) -> &Table<L> {
        self.z_inverse
            .get_or_init(|| Table::new(&self.base(Z).invert_vartime().expect("decoding found Z to be a unit")))
    }

    /// Multiplies `product` by a power of the base at `index`.
    pub fn raise<const N: usize>(&self, product: &mut Product<L>, index: usize, exponent: &Uint<N>, bits: usize) {
        let table = |index| Table::new(&self.base(index));
        match self.tables.get_or_init(|| (0..self.bases.len().min(KEPT_TABLES)).map(table).collect()).get(index) {
            Some(kept) => product.times(kept, exponent, bits),
            None => product.times(&table(index), exponent, bits),
        };
    }

    /// Checks the issuer's proof, the first time that it is asked.
    pub fn is_well_formed(&self) -> bool {
        *self.well_formed.get_or_init(|| {
            let mut fields = Fields(&self.proof);
            let challenge = fields.take(CHALLENGE / 8);
            let power = |response: Uint<L>| {
                Product::new_vartime(&self.modulus).times_fixed(self.comb(), &response, Self::BITS).value()
            };
            let mut commitments: Vec<Residue<L>> = (0..KEY_ROUNDS).map(|_| power(fields.integer(Self::BITS))).collect();
            for index in 0..self.bases.len() {
                let base = self.base(index);
                rounds_with(challenge, index).for_each(|round| commitments[round] *= &base);
            }
            let mut transcript = self.transcript.clone();
            for commitment in commitments {
                transcript.field(&integer::encode(&commitment.retrieve()));
            }
            key_challenge(&transcript) == challenge
        })
    }
}

impl Fields<'_> {
    /// Reads a residue, and refuses 0, 1, n − 1 and anything from n up.
    pub fn element<const L: usize>(&mut self, modulus: &FixedMontyParams<L>) -> Result<Residue<L>> {
        let value = self.integer::<L>(Public::<L>::BITS);
        if value <= Uint::ONE || value >= modulus.modulus().wrapping_sub(&Uint::ONE) {
            return Err(Invalid::Element.into());
        }
        Ok(Residue::new(&value, modulus))
    }
}
