//! Integers to and from bytes. Time depends on the stated lengths alone.

use crypto_bigint::{Uint, nlimbs};
use zeroize::Zeroizing;

use crate::error::{Result, fill_random};
use crate::scheme::Fields;

/// Holds the longest integer, the response for v at 3072 bits.
pub type Wide = Uint<{ nlimbs(4288) }>;

/// Reads big-endian bytes, no more than the type holds.
pub fn decode<const N: usize>(bytes: &[u8]) -> Uint<N> {
    Uint::from_be_slice_truncated(bytes, 8 * bytes.len() as u32)
}

/// Appends the low `bits`, big-endian, in whole bytes.
pub fn append<const N: usize>(out: &mut Vec<u8>, integer: &Uint<N>, bits: usize) {
    let bytes = Zeroizing::new(integer.to_be_bytes());
    out.extend_from_slice(&bytes[bytes.len() - bits.div_ceil(8)..]);
}

/// The bytes of an integer that fills its type.
pub fn encode<const N: usize>(integer: &Uint<N>) -> Vec<u8> {
    integer.to_be_bytes().to_vec()
}

/// Uniform below 2^`bits`, a multiple of 8.
pub fn random<const N: usize>(bits: usize) -> Result<Zeroizing<Uint<N>>> {
    let mut bytes = Zeroizing::new(vec![0; bits / 8]);
    fill_random(&mut bytes)?;
    Ok(Zeroizing::new(decode(&bytes)))
}

impl Fields<'_> {
    pub fn integer<const N: usize>(&mut self, bits: usize) -> Uint<N> {
        decode(self.take(bits.div_ceil(8)))
    }
}
