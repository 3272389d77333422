//! Tests that hold for every scheme, and what the schemes' own tests share.

mod decoders;
mod json;
mod schemes;

use std::fs;

use base64ct::{Base64UrlUnpadded, Encoding};

use crate::{Algorithm, Credential, Error, Invalid, PublicKey, Scheme, SecretKey};

pub const HEADER: &[u8] = b"header";
pub const NONCE: &[u8] = b"nonce";
/// As many as the frozen keys have attributes.
pub const MESSAGES: [&[u8]; 7] = [b"Ada", b"0", b"", b"\0", b"twice", b"twice", &[0xff; 300]];

pub fn sample(algorithm: Algorithm, name: &str) -> String {
    fs::read_to_string(format!("{}/samples/{algorithm}/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

/// The frozen key, which spares CL its search for primes.
pub fn key<S: Scheme>() -> SecretKey<S> {
    let file: serde_json::Value = serde_json::from_str(&sample(S::ALGORITHM, "issuer.key")).unwrap();
    let bytes = |name: &str| Base64UrlUnpadded::decode_vec(file[name].as_str().unwrap()).unwrap();
    let public = PublicKey::from_bytes(&bytes("public_key"), MESSAGES.len()).unwrap();
    SecretKey::from_bytes(&bytes("secret_key"), &public).unwrap()
}

pub fn credential<S: Scheme>(key: &SecretKey<S>) -> Credential<S> {
    key.public_key().verify(HEADER, &MESSAGES, &key.sign(HEADER, &MESSAGES).unwrap()).unwrap()
}

pub fn shown(positions: &[usize]) -> Vec<(usize, &'static [u8])> {
    positions.iter().map(|&position| (position, MESSAGES[position])).collect()
}

/// `bytes`, with `part` written over them at `at`.
pub fn patched(bytes: &[u8], at: usize, part: &[u8]) -> Vec<u8> {
    [&bytes[..at], part, &bytes[at + part.len()..]].concat()
}

#[track_caller]
pub fn fault<T>(outcome: Result<T, Error>) -> Invalid {
    match outcome {
        Err(Error::Invalid(fault)) => fault,
        Err(other) => panic!("no verdict: {other:?}"),
        Ok(_) => panic!("accepted"),
    }
}
