//! Keys and signatures are the ones that RFC 8032 defines, and bind everything that they should.

use fastrand::Rng;

use super::api::{Error, Rule, SEED_LEN, SIGNATURE_LEN, Signature, SigningKey, Variant, VerifyingKey};
use super::{CURVE, VARIANTS, random_key, slices};
use crate::support::oracle::integer;
use crate::support::random_bytes;

#[test]
fn keys_and_signatures_are_the_oracles() {
    let mut rng = Rng::with_seed(13);
    let extremes = [0, 0xff].map(|byte| SigningKey::from_seed(&[byte; SEED_LEN]));
    for (signer, len) in extremes.into_iter().chain([(); 8].map(|()| random_key(&mut rng))).zip((0..).step_by(37)) {
        let (secret, message) = (CURVE.expand(signer.seed()), random_bytes(&mut rng, len));
        let nonce = integer(&CURVE.pure_hash(&[&secret.prefix, &message])) % &CURVE.order;
        let [key, r] = [&secret.scalar, &nonce].map(|scalar| CURVE.encode(&CURVE.base_multiple(scalar)));
        let s = (nonce + CURVE.challenge(&r, &key, &message) * secret.scalar) % &CURVE.order;
        assert_eq!(signer.verifying_key().as_bytes()[..], key);
        assert_eq!(signer.sign(&message).as_bytes()[..], [r, CURVE.bytes(&s)].concat());
    }
}

#[test]
fn sign_many_equals_sign_at_every_size_and_message_length() {
    let mut rng = Rng::with_seed(14);
    let signer = random_key(&mut rng);
    let lens = (0..=280).chain(0..=230).chain([4096, 65_537, 200_000]);
    let mut messages: Vec<Vec<u8>> = lens.map(|len| random_bytes(&mut rng, len)).collect();
    rng.shuffle(&mut messages);
    let expected: Vec<Signature> = messages.iter().map(|message| signer.sign(message)).collect();
    for len in (0..=70).chain([255, 256, 257, 512, 515]) {
        let start = rng.usize(..=messages.len() - len);
        assert_eq!(signer.sign_many(&slices(&messages[start..][..len])), expected[start..][..len], "{len} messages");
    }
}

#[test]
fn a_signature_is_valid_only_in_its_own_variant_and_context() {
    let signer = random_key(&mut Rng::with_seed(15));
    let (key, prepared) = (signer.verifying_key(), signer.verifying_key().prepare());
    let variants = [&VARIANTS[..], &[Variant::Context(b"ledgers"), Variant::Prehash(b"Ledger")]].concat();
    for &signed_in in &variants {
        let signature = signer.sign_variant(signed_in, b"pay 5").unwrap();
        for &variant in &variants {
            let verdicts = [
                key.verify_variant(Rule::Strict, variant, b"pay 5", &signature),
                prepared.verify_variant(Rule::Strict, variant, b"pay 5", &signature),
            ];
            let expected = if variant == signed_in { Ok(()) } else { Err(Error::Mismatch) };
            assert_eq!(verdicts, [expected; 2], "signed in {signed_in:?}, verified in {variant:?}");
        }
    }
}

#[test]
fn every_bit_of_the_signature_and_the_key_counts() {
    let signer = random_key(&mut Rng::with_seed(16));
    let (key, signature) = (signer.verifying_key(), signer.sign(b"pay 5"));
    let prepared = key.prepare();
    let flipped = |bytes: &[u8], bit: usize| {
        let mut bytes = bytes.to_vec();
        bytes[bit / 8] ^= 1 << (bit % 8);
        bytes
    };
    assert_eq!(key.verify(b"pay 5", &signature), Ok(()));
    for bit in 0..8 * SIGNATURE_LEN {
        let altered = Signature::try_from(&flipped(signature.as_ref(), bit)[..]).unwrap();
        let verdict = key.verify(b"pay 5", &altered);
        assert!(verdict.is_err(), "bit {bit} of the signature");
        assert_eq!(prepared.verify(b"pay 5", &altered), verdict, "bit {bit} of the signature");
    }
    for bit in 0..8 * CURVE.encoded_len {
        let altered = VerifyingKey::try_from(&flipped(key.as_ref(), bit)[..]);
        assert!(altered.and_then(|key| key.verify(b"pay 5", &signature)).is_err(), "bit {bit} of the key");
    }
}
