//! Special points and encodings: every call gives the oracle's verdict, with the first documented reason.

use std::collections::HashSet;

use fastrand::Rng;

use super::api::{Error, Rule, Variant, VerifyingKey};
use super::{CURVE, assert_bulk, assert_parallel, random_key, signature_of, verify_single};
use crate::support::case::{Case, Encoded, Holds};
use crate::support::special;

fn cases() -> &'static [Case] {
    special::records(&CURVE)
}

#[test]
fn single_verification_follows_the_oracle() {
    for case in cases() {
        for &rule in Rule::ALL {
            assert_eq!(verify_single(case, rule), case.verdict(rule), "{rule}: {case:?}");
        }
    }
}

#[test]
fn prepared_and_streamed_verification_follow_the_oracle() {
    for same_key in cases().chunk_by(|a, b| a.key == b.key).filter(|cases| !cases[0].facts.key.off_curve) {
        let key = VerifyingKey::try_from(&same_key[0].key[..]).unwrap();
        let prepared = key.prepare();
        assert_eq!(prepared.verifying_key().as_bytes()[..], same_key[0].key);
        for case in same_key {
            let (message, signature) = (&case.message, &signature_of(case));
            assert_eq!(prepared.verify(message, signature), case.verdict(Rule::Strict), "{case:?}");
            for &rule in Rule::ALL {
                let mut stream = key.verify_stream(rule, Variant::Pure, signature).unwrap();
                stream.update(message);
                let verdicts = [prepared.verify_with(rule, message, signature), stream.finish()];
                assert_eq!(verdicts, [case.verdict(rule); 2], "{rule}: {case:?}");
            }
        }
    }
}

#[test]
fn bulk_and_parallel_verification_follow_the_oracle() {
    let mut cases: Vec<&Case> = cases().iter().collect();
    Rng::with_seed(2).shuffle(&mut cases);
    for &rule in Rule::ALL {
        assert_bulk(&cases, rule);
        assert_parallel(&cases, rule, 3);
    }
}

#[test]
fn verify_means_the_strict_rule() {
    for case in cases().iter().step_by(3) {
        let key = VerifyingKey::try_from(&case.key[..]);
        let verdict = key.and_then(|key| key.verify(&case.message, &signature_of(case)));
        assert_eq!(verdict, case.verdict(Rule::Strict), "{case:?}");
    }
}

#[test]
fn the_cases_tell_each_pair_of_rules_apart() {
    let accepted = |&rule: &Rule| cases().iter().map(|case| case.verdict(rule).is_ok()).collect::<Vec<_>>();
    assert_eq!(CURVE.rules.iter().map(accepted).collect::<HashSet<_>>().len(), CURVE.rules.len());
}

#[test]
fn the_cases_reach_every_reason_and_both_equations() {
    use Error::*;
    let mut expected = HashSet::from([KeyNotOnCurve, KeyNotCanonical, KeySmallOrder, SOutOfRange]);
    expected.extend([RNotCanonical, RNotOnCurve, Mismatch]);
    expected.extend(if CURVE.is_ed25519() {
        &[RSmallOrder][..]
    } else {
        &[KeyStrayBits, RStrayBits, RuleNotSupported]
    });
    let reasons = cases().iter().flat_map(|case| Rule::ALL.iter().filter_map(|&rule| case.verdict(rule).err()));
    assert_eq!(reasons.collect::<HashSet<_>>(), expected);

    // The key and R are each of large order, of small order, or that and non-canonical, under either equation.
    let satisfied = cases().iter().map(|case| case.facts).filter(|facts| facts.holds != Holds::Neither);
    assert_eq!(satisfied.filter(|facts| !facts.s_out_of_range).collect::<HashSet<_>>().len(), 3 * 3 * 2);
    assert!(cases().iter().any(|case| case.key.iter().chain(&case.signature).all(|&byte| byte == 0)));
}

#[test]
fn validation_refuses_every_non_canonical_key() {
    let mut keys = special::non_canonical(&CURVE);
    keys.retain(|key| !key.flaws.off_curve);
    assert_eq!(keys.iter().filter(|key| key.flaws.small_order).count(), 6);
    assert!(if CURVE.is_ed25519() { keys.len() == 26 } else { keys.len() > 6 });
    assert_eq!(validate_all(&keys), vec![Err(Error::KeyNotCanonical); keys.len()]);
}

#[test]
fn validation_refuses_every_key_of_small_order() {
    let keys = special::coset(&CURVE, &0.into());
    assert_eq!(keys.iter().map(|key| &key.bytes).collect::<HashSet<_>>().len(), CURVE.cofactor);
    assert_eq!(validate_all(&keys), vec![Err(Error::KeySmallOrder); CURVE.cofactor]);
}

#[test]
fn validation_tells_prime_order_from_mixed() {
    let mut rng = Rng::with_seed(3);
    let mut expected = vec![Err(Error::KeyMixedOrder); CURVE.cofactor];
    expected[0] = Ok(());
    for scalar in [1.into(), &CURVE.order - 1, CURVE.random_scalar(&mut rng), CURVE.random_scalar(&mut rng)] {
        assert_eq!(validate_all(&special::coset(&CURVE, &scalar)), expected, "[{scalar}]B");
        assert_eq!(random_key(&mut rng).verifying_key().validate(), Ok(()));
    }
}

fn validate_all(keys: &[Encoded]) -> Vec<Result<(), Error>> {
    keys.iter().map(|key| VerifyingKey::try_from(&key.bytes[..]).unwrap().validate()).collect()
}
