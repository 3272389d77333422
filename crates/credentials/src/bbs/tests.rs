//! Forgeries that the draft's fixtures do not try.

use super::cfrg::FIXED_RANDOM;
use super::*;
use crate::bls::G1;
use crate::scheme::{Engine, Sealed};
use crate::tests::{HEADER, MESSAGES, NONCE, credential, fault, key, shown};
use crate::{Bbs, BbsPlus, BbsPlusG2, BbsShake256, Scheme};

type WitnessOf<S> = <<S as Sealed>::Engine as Engine>::Witness;

/// All of such a proof holds but its pairing.
#[test]
fn an_honest_proof_of_a_wrong_signature_is_refused() {
    fn check<S: Scheme, G: Group>(part: fn(&mut WitnessOf<S>) -> &mut Witness<G>) {
        let key = key::<S>();
        let mut credential = credential(&key);
        let witness = part(credential.witness());
        *witness.a = Affine::generator();
        *witness.xa = (*witness.signed.b - *witness.a * *witness.e).to_affine();
        let proof = credential.prove(&[0], NONCE).unwrap();
        assert_eq!(fault(key.public_key().verify_proof(HEADER, &shown(&[0]), NONCE, &proof)), Invalid::Proof);
    }
    check::<Bbs, _>(|witness| witness);
    check::<BbsShake256, _>(|witness| witness);
    check::<BbsPlus, _>(|witness| &mut witness.0);
    check::<BbsPlusG2, _>(|witness| &mut witness.0);
}

/// Here the pairing holds, and the challenge is made over the claimed value.
#[test]
fn a_shown_value_must_be_the_signed_one() {
    fn check<S: Scheme, G: SignatureGroup>(part: fn(&mut WitnessOf<S>) -> &mut Witness<G>)
    where
        S::Engine: Engine<Public = Public<G>>,
    {
        let key = key::<S>();
        let mut credential = credential(&key);
        part(credential.witness()).signed.messages[0] = key.public_key().inner().suite.messages(&[b"Eve"])[0];
        let proof = credential.prove(&[0], NONCE).unwrap();
        assert_eq!(fault(key.public_key().verify_proof(HEADER, &[(0, b"Eve")], NONCE, &proof)), Invalid::Proof);
    }
    check::<Bbs, _>(|witness| witness);
    check::<BbsPlus, _>(|witness| &mut witness.0);
    check::<BbsPlusG2, _>(|witness| &mut witness.0);
}

/// With r1 = 0, Abar and Bbar are the identity, and every equation holds for any messages without a signature.
#[test]
fn a_proof_at_infinity_is_refused() {
    let key = key::<Bbs>();
    let (public, mut random) = (key.public_key(), Scalar::random(FIXED_RANDOM + 6).unwrap());
    let witness = Witness::<G1> {
        signed: public.inner().commit(HEADER, &MESSAGES, &[]),
        a: Zeroizing::default(),
        e: Zeroizing::new(random[0]),
        xa: Zeroizing::default(),
    };
    random[0] = Scalar::default();
    let proof = Cfrg::<false>::prove_with(public.inner(), &witness, &public.showing(&[0], NONCE).unwrap(), &random);
    assert_eq!(fault(public.verify_proof(HEADER, &shown(&[0]), NONCE, &proof)), Invalid::Element);
}

#[test]
fn a_proof_cannot_make_the_verifier_derive_generators() {
    let key = key::<Bbs>();
    let huge = vec![1; 272 + 32 * 1_000_000];
    assert!(matches!(fault(key.public_key().verify_proof(HEADER, &shown(&[0]), NONCE, &huge)), Invalid::Length { .. }));
    assert!(key.public_key().inner().prepared.get().is_none());
}
