//! Records on which verifiers can disagree, built from the curves' definitions.

use std::sync::OnceLock;

use fastrand::Rng;
use num_bigint::BigInt;

use super::case::{Case, Encoded};
use super::oracle::{Curve, power_of_two};

/// Every special record of a curve. Those with the same key are together.
pub fn records(curve: &'static Curve) -> &'static [Case] {
    static BUILT: [OnceLock<Vec<Case>>; 2] = [const { OnceLock::new() }; 2];
    BUILT[usize::from(curve.is_ed25519())].get_or_init(|| {
        let mut rng = Rng::with_seed(1);
        let (keys, rs) = (known_points(curve, &mut rng), known_points(curve, &mut rng));
        let mut cases = Vec::new();
        for key in &keys {
            cases.extend(rs.iter().flat_map(|r| signed_both_ways(curve, key, r)));
        }
        cases.extend(hashed_over_canonical_forms(curve, &keys, &rs));
        cases.extend(with_one_malformed_part(curve, &keys[0], &rs[0]));
        cases.extend(with_several_faults(curve, &keys));
        cases.sort_by(|a, b| a.key.cmp(&b.key));
        cases
    })
}

/// The encodings of [scalar]B plus each point of small order, the identity first.
pub fn coset(curve: &Curve, scalar: &BigInt) -> Vec<Encoded> {
    let point = curve.base_multiple(scalar);
    let sums = curve.small_order_points().into_iter().map(|small| curve.add(&point, &small));
    sums.map(|sum| Encoded::new(curve, curve.encode(&sum))).collect()
}

/// Encodings with y not below p, on the curve or not, and with an odd x of zero. For Ed25519 that is all there are.
pub fn non_canonical(curve: &Curve) -> Vec<Encoded> {
    let mut ys: Vec<BigInt> = (0..19).map(|excess| &curve.p + excess).collect();
    if !curve.is_ed25519() {
        ys.extend((1..5).map(|shortfall| power_of_two(curve.p.bits()) - shortfall));
    }
    let unreduced = ys.iter().flat_map(|y| [false, true].map(|odd| curve.encoding(y, odd)));
    let odd_zeros = [1.into(), &curve.p - 1].map(|y| curve.encoding(&y, true));
    unreduced.chain(odd_zeros).map(|bytes| Encoded::new(curve, bytes)).collect()
}

/// Encodings that differ from the given one only after their first 16 bytes, with nobody knowing their logarithms.
pub fn neighbours(curve: &Curve, encoding: &[u8]) -> impl Iterator<Item = Encoded> {
    (1..=u8::MAX).map(move |change| {
        let mut bytes = encoding.to_vec();
        bytes[16 + usize::from(change) % 15] ^= change;
        Encoded::new(curve, bytes)
    })
}

/// [scalar]B plus the point of small order with the index `torsion`.
struct Known {
    encoded: Encoded,
    scalar: BigInt,
    torsion: usize,
}

/// A point of prime order, then its mixed-order relatives, then every encoding of a point of small order.
fn known_points(curve: &Curve, rng: &mut Rng) -> Vec<Known> {
    let mut known = Vec::new();
    for scalar in [curve.random_scalar(rng), BigInt::ZERO] {
        let points = coset(curve, &scalar).into_iter().enumerate();
        known.extend(points.map(|(torsion, encoded)| Known { encoded, scalar: scalar.clone(), torsion }));
    }
    for encoded in non_canonical(curve).into_iter().filter(|encoded| encoded.flaws.small_order) {
        let canonical = canonical_form(curve, &encoded);
        let torsion = known.iter().find(|known| known.encoded.bytes == canonical).unwrap().torsion;
        known.push(Known { encoded, scalar: BigInt::ZERO, torsion });
    }
    known
}

fn canonical_form(curve: &Curve, encoded: &Encoded) -> Vec<u8> {
    curve.encode(encoded.point.as_ref().unwrap())
}

fn response(curve: &Curve, key: &Known, r: &Known, k: &BigInt) -> BigInt {
    (&r.scalar + k * &key.scalar) % &curve.order
}

/// A record on which the small-order parts cancel, and one on which they do not, as far as each exists. The message
/// decides which it is.
fn signed_both_ways(curve: &'static Curve, key: &Known, r: &Known) -> impl Iterator<Item = Case> {
    [true, false].into_iter().filter_map(move |cancelling| {
        let (message, k) = (0..100u8)
            .map(|byte| ([byte], curve.challenge(&r.encoded.bytes, &key.encoded.bytes, &[byte])))
            .find(|(_, k)| ((k * key.torsion + r.torsion) % curve.cofactor == BigInt::ZERO) == cancelling)?;
        Some(Case::examined(curve, &key.encoded, &r.encoded, &response(curve, key, r, &k), &message))
    })
}

/// Records that only a verifier that encodes R again before hashing would accept.
fn hashed_over_canonical_forms(curve: &'static Curve, keys: &[Known], rs: &[Known]) -> Vec<Case> {
    let key = &keys[0];
    let sign = |r: &Known| {
        let k = curve.challenge(&canonical_form(curve, &r.encoded), &key.encoded.bytes, b"");
        Case::examined(curve, &key.encoded, &r.encoded, &response(curve, key, r, &k), b"")
    };
    rs.iter().filter(|r| r.encoded.flaws.non_canonical).map(sign).collect()
}

/// A point's encoding with each unused bit set in turn. Ed25519 has none.
fn with_stray_bits(curve: &Curve, encoding: &[u8]) -> Vec<Encoded> {
    let (y, odd) = curve.y_and_parity(encoding);
    let unused = curve.p.bits()..8 * curve.encoded_len as u64 - 1;
    unused.map(|bit| Encoded::new(curve, curve.encoding(&(&y + power_of_two(bit)), odd))).collect()
}

/// Each is signed over the bytes as sent, so a verifier that overlooked stray bits or a large S would accept it.
fn with_one_malformed_part(curve: &'static Curve, key: &Known, r: &Known) -> Vec<Case> {
    let s_for = |key_sent: &Encoded, r_sent: &Encoded| {
        response(curve, key, r, &curve.challenge(&r_sent.bytes, &key_sent.bytes, b""))
    };
    let sign = |key: &Encoded, r: &Encoded| Case::examined(curve, key, r, &s_for(key, r), b"");
    let replacements = |honest: &Encoded| {
        let mut encodings = non_canonical(curve);
        encodings.extend(neighbours(curve, &honest.bytes).take(12));
        encodings.extend(with_stray_bits(curve, &honest.bytes));
        encodings
    };
    let (key, r) = (&key.encoded, &r.encoded);
    let mut cases: Vec<Case> = replacements(key).iter().map(|key| sign(key, r)).collect();
    cases.extend(replacements(r).iter().map(|r| sign(key, r)));

    let (s, order, s_bits) = (s_for(key, r), &curve.order, 8 * curve.encoded_len as u64);
    let mut wrong = vec![BigInt::ZERO, order - 1, order.clone(), order + 1, power_of_two(s_bits) - 1];
    wrong.extend([1, 2, 7, 15].map(|multiple| &s + order * multiple));
    wrong.extend((order.bits()..s_bits).map(|bit| &s + power_of_two(bit)));
    cases.extend(wrong.iter().map(|s| Case::examined(curve, key, r, s, b"")));
    cases
}

/// Every kind of key with every kind of R and S, to pin which fault is reported. The record of all zeros is here, and
/// so is the one with S = L that would otherwise be valid for every message.
fn with_several_faults(curve: &'static Curve, known: &[Known]) -> Vec<Case> {
    let honest = &known[0].encoded;
    let mut kinds = vec![honest.clone()];
    kinds.extend([0, 0xff].map(|byte| Encoded::new(curve, vec![byte; curve.encoded_len])));
    kinds.extend(neighbours(curve, &honest.bytes).find(|encoded| encoded.flaws.off_curve));
    for encoded in non_canonical(curve).into_iter().chain(with_stray_bits(curve, &honest.bytes)) {
        if kinds.iter().all(|kind| kind.flaws != encoded.flaws) {
            kinds.push(encoded);
        }
    }
    kinds.push(known[curve.cofactor].encoded.clone());

    let mut cases = Vec::new();
    for key in &kinds {
        for r in &kinds {
            cases.extend([&BigInt::ZERO, &curve.order].map(|s| Case::examined(curve, key, r, s, b"")));
        }
    }
    cases
}
