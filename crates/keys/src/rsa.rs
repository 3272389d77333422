//! RSA keys, as big-endian integers without leading zeros.

use crypto_bigint::{BoxedUint, NonZero};
use zeroize::Zeroizing;

use crate::{Error, Result, SecretBytes, provider};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RsaPublic {
    pub modulus: Vec<u8>,
    pub exponent: Vec<u8>,
}

impl RsaPublic {
    pub fn new(modulus: &[u8], exponent: &[u8]) -> Result<Self> {
        let key = Self { modulus: significant(modulus).into(), exponent: significant(exponent).into() };
        if !(2048..=8192).contains(&key.bits()) {
            return Err(Error::RsaSize(key.bits()));
        }
        provider::check_rsa_public(&key)?;
        Ok(key)
    }

    pub fn bits(&self) -> usize {
        self.modulus.len() * 8 - self.modulus.first().map_or(0, |top| top.leading_zeros() as usize)
    }
}

#[derive(Clone)]
pub struct RsaSecret {
    pub public: RsaPublic,
    /// d, p, q, d mod (p − 1), d mod (q − 1) and 1/q mod p: the order of PKCS#1 and of a JWK.
    pub parts: [SecretBytes; 6],
}

impl RsaSecret {
    pub fn new(public: RsaPublic, parts: [&[u8]; 6]) -> Result<Self> {
        let key = Self { public, parts: parts.map(|part| Zeroizing::new(significant(part).into())) };
        provider::check_rsa_secret(&key)?;
        Ok(key)
    }

    /// OpenSSH stores no d mod (p − 1) or d mod (q − 1).
    pub fn from_primes(public: RsaPublic, d: &[u8], p: &[u8], q: &[u8], inverse: &[u8]) -> Result<Self> {
        let bits = 8 * public.modulus.len() as u32;
        let number = |bytes| BoxedUint::from_be_slice(significant(bytes), bits).ok().map(Zeroizing::new);
        let reduced = |prime| {
            let order = Zeroizing::new(NonZero::new(number(prime)?.wrapping_sub(BoxedUint::one())).into_option()?);
            let remainder = Zeroizing::new(BoxedUint::rem(&*number(d)?, &*order));
            Some(Zeroizing::new(remainder.to_be_bytes()))
        };
        let (dp, dq) = reduced(p).zip(reduced(q)).ok_or(Error::HalvesDiffer)?;
        Self::new(public, [d, p, q, &dp, &dq, inverse])
    }
}

pub fn significant(integer: &[u8]) -> &[u8] {
    &integer[integer.iter().take_while(|&&byte| byte == 0).count()..]
}
