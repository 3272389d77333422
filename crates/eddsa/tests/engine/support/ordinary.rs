//! Valid records by the thousand, made without the engine.

use std::iter::successors;

use fastrand::Rng;
use num_bigint::BigInt;

use super::case::{Case, Facts};
use super::oracle::Curve;
use super::random_bytes;

/// A record for each message length. The keys take turns.
pub fn records(curve: &'static Curve, rng: &mut Rng, key_count: usize, message_lens: &[usize]) -> Vec<Case> {
    let (keys, nonces) = (multiples(curve, rng, key_count), multiples(curve, rng, message_lens.len()));
    let signers = keys.iter().cycle().zip(nonces).zip(message_lens);
    signers
        .map(|(((secret, key), (nonce, r)), &len)| {
            let message = random_bytes(rng, len);
            let s = (nonce + curve.challenge(&r, key, &message) * secret) % &curve.order;
            Case { curve, key: key.clone(), message, signature: [r, curve.bytes(&s)].concat(), facts: Facts::default() }
        })
        .collect()
}

/// Scalars, and their multiples of the base point encoded. A fixed step makes each cost one addition.
fn multiples(curve: &Curve, rng: &mut Rng, count: usize) -> Vec<(BigInt, Vec<u8>)> {
    let (start, step) = (curve.random_scalar(rng), curve.random_scalar(rng));
    let stride = curve.base_multiple(&step);
    let points = successors(Some(curve.base_multiple(&start)), |point| Some(curve.add(point, &stride)));
    (0..count).map(|i| &start + &step * i).zip(curve.encode_all(&points.take(count).collect::<Vec<_>>())).collect()
}
