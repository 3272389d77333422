//! What differs between Ed25519 and Ed448.
//!
//! Point arithmetic is always on a *working curve* -x² + y² = 1 + d x² y². For Ed25519 that is the curve of the
//! encodings. For Ed448 it is an isogenous one, which decoding maps to and encoding maps back from.

mod edwards25519;
mod edwards448;

pub use edwards448::Edwards448;
pub use edwards25519::Edwards25519;

use crate::Rule;
use crate::field::{Bytes, Chains, Field, Mask};
use crate::hash::Hash;
use crate::point::Point;
use crate::scalar::Order;

pub trait Curve: Copy + 'static {
    /// The prime p is 2^FIELD_BITS less the excess.
    const FIELD_BITS: u32;
    /// The excess, as terms `factor * 2^position` given as `(position, factor)`.
    const EXCESS: &[(u32, u32)];
    const PRIME: Bytes;
    const FIELD_LEN: usize = Self::FIELD_BITS.div_ceil(8) as usize;
    /// The length of a seed, an encoded point and an encoded scalar. A point's last bit is the parity of x.
    const ENCODED_LEN: usize = Self::FIELD_BITS as usize / 8 + 1;

    /// The prime order L of the base point.
    const ORDER: Order;
    /// Twice the working curve's d.
    const TWO_D: Bytes;
    /// Decoded points lie in a group of L times 2 to this power.
    const COFACTOR_LOG2: u32;
    /// Decoding and then encoding multiplies a point by 2 to this power.
    const ISOGENY_LOG2: u32;
    /// The y of every point of small order. The first two are 1 and -1, where x is 0.
    const SMALL_ORDER_Y: &[Bytes];

    /// The digit width of the comb for secret scalars, whose rows are read whole.
    const SIGNING_WIDTH: u32;
    /// The digit width of combs for public scalars: the widest whose table is at most 256 KiB.
    const VERIFYING_WIDTH: u32;
    /// The base point's combs.
    fn signing_comb() -> &'static [u8];
    fn verifying_comb() -> &'static [u8];

    type Hash: Hash;
    const RULES: &[Rule];
    /// The text that starts `dom2` or `dom4` in RFC 8032.
    const DOMAIN_TAG: &[u8];
    /// What the plain variant hashes first.
    const PURE_DOMAIN: &[u8];

    /// Turns the first half of a seed's hash into the secret scalar.
    fn prune(bytes: &mut [u8]);

    /// The numerator u and denominator v of x² for an encoded `y`. Since d is not a square, v is never zero.
    fn x_squared<F: Field<Curve = Self>>(y: &F) -> (F, F);
    /// Decoding takes one long power. This is its base, for the encoded `y`.
    fn radicand<F: Field<Curve = Self>>(y: &F, x_squared: &(F, F)) -> F;
    fn power<F: Field<Curve = Self>, const K: usize>(radicands: &Chains<F, K>) -> Chains<F, K>;
    /// The working curve's x and y for an encoded `y` and parity, and the lanes in which there is such a point.
    fn recover<F: Field<Curve = Self>>(y: &F, x_squared: &(F, F), power: &F, odd: Mask) -> ([F; 2], Mask);
    /// Projective X, Y and Z on the curve of the encodings.
    fn to_encoded_curve<F: Field<Curve = Self>>(point: &Point<F>) -> [F; 3];
}

/// Keeps a table's entries from straddling more cache lines than they must.
#[repr(align(64))]
struct Aligned<T: ?Sized>(T);

/// Little-endian bytes from a big-endian hexadecimal number.
pub const fn from_hex(digits: &str) -> Bytes {
    let (digits, mut bytes) = (digits.as_bytes(), [0; 64]);
    let mut i = 0;
    while i < digits.len() {
        let digit = (digits[digits.len() - 1 - i] as char).to_digit(16).expect("a hexadecimal constant");
        bytes[i / 2] |= (digit as u8) << (i % 2 * 4);
        i += 1;
    }
    bytes
}

/// `x` or `-x`, whichever is odd in just the lanes of `odd`. Zero stays zero.
#[inline(always)]
fn with_parity<F: Field>(x: &F, odd: Mask) -> F {
    x.select(&x.negated(), x.odd_lanes() ^ odd)
}
