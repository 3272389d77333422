//! The tests that apply to both curves. The enclosing module says which `api` and `CURVE` are.

mod bulk;
mod cancelling;
#[cfg(target_arch = "x86_64")]
mod floating_point;
mod interface;
mod libraries;
mod memory;
mod rules;
mod signing;
mod streaming;
pub mod vectors;

use fastrand::Rng;

use super::api::{self, Record, Rule, SEED_LEN, Signature, SigningKey, Variant, VerifyingKey};
use super::{CURVE, crrl_api};
use crate::support::case::Case;
use crate::support::{Verdict, random_bytes};

const VARIANTS: [Variant<'_>; 4] =
    [Variant::Pure, Variant::Context(b"ledger"), Variant::Prehash(b""), Variant::Prehash(b"ledger")];

fn random_key(rng: &mut Rng) -> SigningKey {
    SigningKey::try_from(&random_bytes(rng, SEED_LEN)[..]).unwrap()
}

fn slices(messages: &[Vec<u8>]) -> Vec<&[u8]> {
    messages.iter().map(Vec::as_slice).collect()
}

fn prehash(message: &[u8]) -> [u8; 64] {
    CURVE.hash(message)[..64].try_into().unwrap()
}

fn signature_of(case: &Case) -> Signature {
    case.signature[..].try_into().unwrap()
}

fn records<'a>(cases: &[&'a Case]) -> Vec<Record<'a>> {
    let record = |case: &&'a Case| {
        Record::new(case.key[..].try_into().unwrap(), &case.message, case.signature[..].try_into().unwrap())
    };
    cases.iter().map(record).collect()
}

fn verify_single(case: &Case, rule: Rule) -> Verdict {
    VerifyingKey::try_from(&case.key[..])?.verify_with(rule, &case.message, &signature_of(case))
}

#[track_caller]
fn assert_verdicts(cases: &[&Case], rule: Rule, verdicts: &[Verdict]) {
    assert_eq!(verdicts.len(), cases.len());
    for (position, (case, verdict)) in cases.iter().zip(verdicts).enumerate() {
        assert_eq!(*verdict, case.verdict(rule), "{rule}, record {position} of {}: {case:?}", cases.len());
    }
}

#[track_caller]
fn assert_bulk(cases: &[&Case], rule: Rule) {
    assert_verdicts(cases, rule, &api::verify_many(&records(cases), rule));
}

#[track_caller]
fn assert_parallel(cases: &[&Case], rule: Rule, threads: usize) {
    assert_verdicts(cases, rule, &api::verify_many_parallel(&records(cases), rule, threads.try_into().unwrap()));
}
