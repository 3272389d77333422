//! ed25519-dalek, which is also the measure of the portable back end.

use ed25519_dalek::hazmat::{ExpandedSecretKey, raw_sign};
use ed25519_dalek::{Signature, Verifier, VerifyingKey, verify_batch};

use super::Peer;
use crate::ours::ed25519::Item;

pub fn register(mut peer: Peer<'_, 32, 64>) {
    let parse = |item: &Item| VerifyingKey::from_bytes(&item.key).unwrap();
    let signature = |item: &Item| Signature::from_bytes(&item.signature);
    let keygen = |seed: &[u8; 32]| {
        let secret = ExpandedSecretKey::from(seed);
        (VerifyingKey::from(&secret), secret)
    };
    peer.signs(keygen, |(public, secret), message| raw_sign::<sha2::Sha512>(secret, message, public).to_bytes())
        .verifies(parse, parse, move |key, item| key.verify(&item.message, &signature(item)).is_ok())
        .batches(move |items| {
            let messages: Vec<&[u8]> = items.iter().map(|item| &item.message[..]).collect();
            let signatures: Vec<Signature> = items.iter().map(signature).collect();
            // A caller would parse a repeated key once.
            let runs = items.chunk_by(|a, b| a.key == b.key);
            let keys: Vec<_> = runs.flat_map(|run| std::iter::repeat_n(parse(&run[0]), run.len())).collect();
            verify_batch(&messages, &signatures, &keys).is_ok()
        });
}
