//! Verifying one signature: whether [S]B - R - [k]A is the identity, under the rule's equation.

use super::Verdict;
use super::screen::{self, require};
use crate::backend::Arithmetic;
use crate::curve::Curve;
use crate::field::has_lane;
use crate::hash::Hash;
use crate::multiply::comb::{self, Multiple};
use crate::multiply::double_base::{self, Term};
use crate::point::{Affine, Point, Solo, decode_one, encode_first_lane};
use crate::scalar::{Ratio, Scalar, words};
use crate::{Error, Rule};

/// A public key that decodes.
#[derive(Clone, Copy)]
pub struct Key<'a> {
    pub encoding: &'a [u8],
    pub point: &'a Affine,
    /// The comb of a prepared key.
    pub table: Option<&'a [u8]>,
}

pub fn decode_key<C: Curve, B: Arithmetic<C>>(cpu: B, encoding: &[u8]) -> Result<Affine, Error> {
    decode_one::<B::Element>(cpu, encoding).ok_or_else(|| screen::undecodable_key::<C>(encoding))
}

/// The hash for k, ready for the message.
pub fn start_challenge<C: Curve>(domain: C::Hash, key: &[u8], signature: &[u8]) -> C::Hash {
    domain.chain([&signature[..C::ENCODED_LEN], key])
}

/// `challenge` has taken in everything before `message`.
pub fn verify<C: Curve, B: Arithmetic<C>>(
    cpu: B,
    rule: Rule,
    key: Key<'_>,
    challenge: C::Hash,
    message: &[u8],
    signature: &[u8],
) -> Verdict {
    cpu.run(
        #[inline(always)]
        || {
            screen::key::<C>(rule, key.encoding)?;
            let (r, s) = screen::signature::<C>(rule, signature)?;
            let k = Scalar::from_digest(&challenge.chain([message]).finish());
            let difference = match key.table {
                None => scaled_difference(cpu, key.point, decode_r(cpu, r)?, &s, &k),
                Some(table) => {
                    // An honest signature's R is just what this encodes to, and encoding is cheaper than decoding.
                    let (s, k) = (s.halved(C::ISOGENY_LOG2), k.halved(C::ISOGENY_LOG2));
                    let terms = [Multiple::of_base(&s), Multiple { table, scalar: &k, negative: true }];
                    let expected = comb::sum_vartime::<B::Lanes>(cpu, &terms);
                    if encode_first_lane(&expected)[..C::ENCODED_LEN] == *r {
                        return Ok(());
                    }
                    expected.doubled(C::ISOGENY_LOG2).add_cached(&decode_r(cpu, r)?.to_lanes().cached(), !0)
                }
            };
            require(has_lane(difference.identity_lanes(rule.is_cofactored()), 0), Error::Mismatch)
        },
    )
}

#[inline(always)]
fn decode_r<C: Curve, B: Arithmetic<C>>(cpu: B, encoding: &[u8]) -> Result<B::Solo, Error> {
    Ok(B::Solo::from_affine(cpu, &decode_one::<B::Element>(cpu, encoding).ok_or(Error::RNotOnCurve)?))
}

/// [S]B - R - [k]A times the denominator of k's [`Ratio`], which changes neither equation's verdict.
#[inline(always)]
fn scaled_difference<C: Curve, B: Arithmetic<C>>(
    cpu: B,
    key: &Affine,
    r: B::Solo,
    s: &Scalar<C>,
    k: &Scalar<C>,
) -> Point<B::Lanes> {
    let ratio = Ratio::new_vartime(k);
    let scaled_s = Scalar::from_small(ratio.denominator).factor() * *s;
    let base_part = comb::sum_vartime::<B::Lanes>(cpu, &[Multiple::of_base(&scaled_s)]);
    let terms = [
        Term { point: r, scalar: &ratio.denominator, negative: true },
        Term { point: B::Solo::from_affine(cpu, key), scalar: &ratio.numerator, negative: !ratio.negative },
    ];
    base_part.add_cached(&double_base::sum_vartime(cpu, &terms).to_lanes().cached(), 0)
}

/// Whether a key is canonical and of prime order.
///
/// Dividing by the cofactor modulo L and multiplying by it again removes any part of small order, so only a point
/// without one comes back to its own encoding.
pub fn validate<C: Curve, B: Arithmetic<C>>(cpu: B, key: Key<'_>) -> Verdict {
    cpu.run(
        #[inline(always)]
        || {
            screen::key::<C>(Rule::Strict, key.encoding)?;
            let inverse = Scalar::<C>::from_small(words::from_slice(&[1])).halved(C::COFACTOR_LOG2 + C::ISOGENY_LOG2);
            let term = Term { point: B::Solo::from_affine(cpu, key.point), scalar: inverse.words(), negative: false };
            let prime_part = double_base::sum_vartime(cpu, &[term]).doubled(C::COFACTOR_LOG2);
            require(encode_first_lane(&prime_part.to_lanes())[..C::ENCODED_LEN] == *key.encoding, Error::KeyMixedOrder)
        },
    )
}
