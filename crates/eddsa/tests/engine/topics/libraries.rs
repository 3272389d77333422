//! Signatures pass in both directions between the engine and other implementations.

use fastrand::Rng;

use super::api::{Rule, Signature, Variant};
use super::{CURVE, crrl_api, prehash, random_key, verify_single};
use crate::libraries::native::OpenSsl;
use crate::support::{or_skip, random_bytes, special};

#[test]
fn crrl_in_every_variant() {
    let mut rng = Rng::with_seed(17);
    for context_len in [1, 2, 31, 94, 95, 126, 127, 200, 254, 255] {
        let (signer, context) = (random_key(&mut rng), random_bytes(&mut rng, context_len));
        let message = random_bytes(&mut rng, 3 * (255 - context_len));
        let (key, digest) = (signer.verifying_key(), prehash(&message));
        let their_signer = crrl_api::PrivateKey::from_seed(signer.seed());
        let their_key = crrl_api::PublicKey::decode(key.as_bytes()).unwrap();
        assert_eq!(their_signer.public_key.encoded, key.to_bytes());

        for variant in [Variant::Pure, Variant::Context(&context), Variant::Prehash(b""), Variant::Prehash(&context)] {
            let ours = signer.sign_variant(variant, &message).unwrap().to_bytes();
            let (theirs, they_accept) = match variant {
                Variant::Context(context) => {
                    (their_signer.sign_ctx(context, &message), their_key.verify_ctx(&ours, context, &message))
                }
                Variant::Prehash(context) => {
                    (their_signer.sign_ph(context, &digest), their_key.verify_ph(&ours, context, &digest))
                }
                _ => (their_signer.sign_raw(&message), their_key.verify_raw(&ours, &message)),
            };
            assert!(they_accept, "{variant:?}");
            assert_eq!(key.verify_variant(Rule::Strict, variant, &message, &Signature::from_bytes(&theirs)), Ok(()));
            assert_eq!(ours, theirs, "{variant:?}");
        }
    }
}

/// crrl decodes strictly and multiplies by the cofactor, which makes it a second witness for this rule.
#[test]
fn the_rfc8032_rule_is_crrls() {
    for case in special::records(&CURVE) {
        let key = crrl_api::PublicKey::decode(&case.key);
        let they_accept = key.is_some_and(|key| key.verify_raw(&case.signature, &case.message));
        assert_eq!(verify_single(case, Rule::Rfc8032).is_ok(), they_accept, "{case:?}");
    }
}

#[test]
fn openssl_in_the_pure_variant() {
    let Some(openssl) = or_skip(OpenSsl::load(&CURVE)) else { return };
    let mut rng = Rng::with_seed(18);
    for len in (0..300).step_by(13) {
        let (signer, message) = (random_key(&mut rng), random_bytes(&mut rng, len));
        let (key, ours) = (signer.verifying_key(), signer.sign(&message));
        let theirs = Signature::try_from(&openssl.sign(signer.seed(), &message)[..]).unwrap();
        assert!(openssl.accepts(key.as_ref(), &message, ours.as_ref()), "{len} bytes");
        assert!(!openssl.accepts(key.as_ref(), b"another message", ours.as_ref()));
        assert_eq!(key.verify(&message, &theirs), Ok(()), "{len} bytes");
        assert_eq!(ours, theirs);
    }
}
