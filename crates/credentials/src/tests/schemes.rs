//! What users rely on, and the faults that they have met elsewhere, through the public interface.

use std::collections::HashSet;
use std::ops::ControlFlow;

use super::*;
use crate::{Bbs, BbsPlus, BbsPlusG2, BbsShake256, Cl, Cl2048, MAX_ATTRIBUTES, Progress, Ps};

macro_rules! for_schemes {
    ($($module:ident: $scheme:ty),*) => {$(
        #[test]
        fn $module() {
            let key = key::<$scheme>();
            shows_any_selection(&key);
            a_signature_binds_everything(&key);
            a_proof_binds_everything(&key);
            positions_must_increase(&key);
            cut_padded_and_changed_bytes_are_refused(&key);
            proofs_share_nothing(&key);
            keys_are_checked_and_not_printed(&key);
        }
    )*};
}
for_schemes!(bbs: Bbs, bbs_shake256: BbsShake256, bbs_plus: BbsPlus, bbs_plus_g2: BbsPlusG2, ps: Ps, cl: Cl, cl_2048: Cl2048);

fn shows_any_selection<S: Scheme>(key: &SecretKey<S>) {
    let credential = credential(key);
    for positions in [&[][..], &[0], &[1], &[6], &[0, 2, 5], &[0, 1, 2, 3, 4, 5, 6]] {
        let proof = credential.prove(positions, NONCE).unwrap();
        assert_eq!(key.public_key().verify_proof(HEADER, &shown(positions), NONCE, &proof), Ok(()));
        assert_eq!(proof.len(), S::ALGORITHM.sizes(7, positions.len()).unwrap().proof);
    }
}

fn a_signature_binds_everything<S: Scheme>(key: &SecretKey<S>) {
    let (public, signature) = (key.public_key(), key.sign(HEADER, &MESSAGES).unwrap());
    for position in 0..MESSAGES.len() {
        let mut changed = MESSAGES;
        changed[position] = b"other";
        assert_eq!(fault(public.verify(HEADER, &changed, &signature)), Invalid::Signature);
    }
    let mut swapped = MESSAGES;
    swapped.swap(0, 1);
    assert_eq!(fault(public.verify(HEADER, &swapped, &signature)), Invalid::Signature);
    assert_eq!(fault(public.verify(b"", &MESSAGES, &signature)), Invalid::Signature);

    for messages in [&MESSAGES[..6], &[&MESSAGES[..], &[b"unsigned"]].concat()] {
        let count = Error::AttributeCount { expected: 7, found: messages.len() };
        assert_eq!(key.sign(HEADER, messages), Err(count.clone()));
        assert_eq!(fault(public.verify(HEADER, messages, &signature)), Invalid::Content(count.into()));
    }
}

fn a_proof_binds_everything<S: Scheme>(key: &SecretKey<S>) {
    let (public, proof) = (key.public_key(), credential(key).prove(&[0, 4], NONCE).unwrap());
    let [first, _, _, _, fifth, ..] = MESSAGES;
    // Positions 4 and 5 hold the same value, so the third is true, but it is not what was proved.
    for disclosed in [[(0, &b"Eve"[..]), (4, fifth)], [(0, fifth), (4, first)], [(0, first), (5, fifth)]] {
        assert_eq!(fault(public.verify_proof(HEADER, &disclosed, NONCE, &proof)), Invalid::Proof);
    }
    assert_eq!(fault(public.verify_proof(b"", &shown(&[0, 4]), NONCE, &proof)), Invalid::Proof);
    assert_eq!(fault(public.verify_proof(HEADER, &shown(&[0, 4]), b"nonce2", &proof)), Invalid::Proof);
    for positions in [&[0][..], &[0, 4, 5]] {
        assert!(matches!(fault(public.verify_proof(HEADER, &shown(positions), NONCE, &proof)), Invalid::Length { .. }));
    }
}

fn positions_must_increase<S: Scheme>(key: &SecretKey<S>) {
    let credential = credential(key);
    let proof = credential.prove(&[0, 4], NONCE).unwrap();
    for positions in [[4, 0], [4, 4], [0, 7], [0, usize::MAX]] {
        assert_eq!(credential.prove(&positions, NONCE), Err(Error::Positions));
        let disclosed = [(positions[0], MESSAGES[0]), (positions[1], MESSAGES[4])];
        assert_eq!(fault(key.public_key().verify_proof(HEADER, &disclosed, NONCE, &proof)), Invalid::Positions);
    }
}

fn cut_padded_and_changed_bytes_are_refused<S: Scheme>(key: &SecretKey<S>) {
    let refuses = |bytes: &[u8], check: &dyn Fn(&[u8]) -> Result<(), Error>| {
        assert_eq!(check(bytes), Ok(()));
        let padded = [bytes, &[1; 80]].concat();
        for len in (0..=padded.len()).filter(|&len| len != bytes.len()) {
            assert!(matches!(fault(check(&padded[..len])), Invalid::Length { .. }));
        }
        // Every field is hit, with no more steps than CL's slow checks allow.
        for at in (0..bytes.len()).rev().step_by(if bytes.len() < 700 { 32 } else { 80 }) {
            fault(check(&patched(bytes, at, &[bytes[at] ^ 1])));
        }
    };
    let (public, disclosed) = (key.public_key(), shown(&[0, 1, 2, 3, 4]));
    refuses(&key.sign(HEADER, &MESSAGES).unwrap(), &|signature| public.verify(HEADER, &MESSAGES, signature).map(drop));
    let proof = credential(key).prove(&[0, 1, 2, 3, 4], NONCE).unwrap();
    refuses(&proof, &|proof| public.verify_proof(HEADER, &disclosed, NONCE, proof));
}

fn proofs_share_nothing<S: Scheme>(key: &SecretKey<S>) {
    let signature = key.sign(HEADER, &MESSAGES).unwrap();
    let credential = key.public_key().verify(HEADER, &MESSAGES, &signature).unwrap();
    let [first, second] = [(); 2].map(|()| credential.prove(&[0], NONCE).unwrap());
    let seen: HashSet<&[u8]> = signature.windows(8).chain(first.windows(8)).collect();
    assert!(!second.windows(8).any(|window| seen.contains(window)));
}

fn keys_are_checked_and_not_printed<S: Scheme>(key: &SecretKey<S>) {
    let (secret, public) = (key.to_bytes(), key.public_key());
    for at in [1, secret.len() - 1] {
        let other = SecretKey::from_bytes(&patched(&secret, at, &[secret[at] ^ 4]), public);
        assert_eq!(other.unwrap_err(), Error::Key(Invalid::KeyHalves));
    }
    assert!(matches!(SecretKey::from_bytes(&secret[1..], public), Err(Error::Key(Invalid::Length { .. }))));
    let padded = [public.as_bytes(), &[0]].concat();
    assert!(matches!(PublicKey::<S>::from_bytes(&padded, 7), Err(Error::Key(Invalid::Length { .. }))));
    for (count, error) in [
        (0, Error::NoAttributes),
        (MAX_ATTRIBUTES + 1, Error::TooManyAttributes),
        (usize::MAX, Error::TooManyAttributes),
    ] {
        assert_eq!(PublicKey::<S>::from_bytes(public.as_bytes(), count).unwrap_err(), error);
        assert_eq!(SecretKey::<S>::generate(count).unwrap_err(), error);
    }

    let public = format!("PublicKey {{ scheme: {:?}, attributes: 7, .. }}", S::ALGORITHM);
    assert_eq!(format!("{key:?}"), format!("SecretKey {{ public: {public}, .. }}"));
    assert_eq!(format!("{:?}", credential(key)), format!("Credential {{ issuer: {public}, .. }}"));
}

#[test]
fn another_key_refuses_signatures_and_proofs() {
    fn check<S: Scheme>() {
        let (other, key) = (SecretKey::<S>::generate(7).unwrap(), key::<S>());
        let (signature, proof) =
            (other.sign(HEADER, &MESSAGES).unwrap(), credential(&other).prove(&[0], NONCE).unwrap());
        assert_eq!(other.public_key().verify_proof(HEADER, &shown(&[0]), NONCE, &proof), Ok(()));
        fault(key.public_key().verify(HEADER, &MESSAGES, &signature));
        fault(key.public_key().verify_proof(HEADER, &shown(&[0]), NONCE, &proof));
    }
    check::<Bbs>();
    check::<BbsShake256>();
    check::<BbsPlus>();
    check::<BbsPlusG2>();
    check::<Ps>();
    check::<Cl2048>();
}

#[test]
fn the_search_for_primes_can_be_cancelled() {
    let mut reports = Vec::new();
    let outcome = SecretKey::<Cl>::generate_with_progress(1, |progress| {
        reports.push(progress);
        ControlFlow::Break(())
    });
    assert_eq!((outcome.unwrap_err(), reports), (Error::Cancelled, vec![Progress::Primes { found: 0, tested: 1 }]));
}

#[test]
fn sizes_are_those_of_the_specifications() {
    let sizes = |algorithm: Algorithm| algorithm.sizes(10, 1).map(|sizes| (sizes.signature, sizes.proof)).unwrap();
    assert_eq!(sizes(Algorithm::Bbs), (80, 272 + 9 * 32));
    assert_eq!([Algorithm::BbsPlus, Algorithm::Ps].map(|algorithm| sizes(algorithm).0), [112, 96]);
    assert_eq!(Algorithm::Bbs.sizes(1, 2), Err(Error::Positions));
    assert!(Algorithm::Cl.sizes(MAX_ATTRIBUTES, 0).is_ok());
}
