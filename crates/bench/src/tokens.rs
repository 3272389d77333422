//! Tokens of seven claims, under one key for each algorithm. `decode` checks the signature, `exp`, `nbf`, `iss` and
//! `aud`, and gives owned claims.

use std::time::{SystemTime, UNIX_EPOCH};

use tughra_jwt::{Algorithm, KeySet, Signer, Verifier};
use tughra_keys::SecretKey;

use crate::suite::Suite;

pub const ISSUER: &str = "https://issuer.example";
pub const AUDIENCE: &str = "api.example";
const TOKENS: usize = 64;

#[derive(Clone, serde::Serialize, serde::Deserialize)]
pub struct Claims {
    pub iss: String,
    pub sub: String,
    pub aud: String,
    pub exp: u64,
    pub nbf: u64,
    pub iat: u64,
    pub scope: String,
}

pub fn claims(count: usize) -> impl Iterator<Item = Claims> {
    let now = SystemTime::now().duration_since(UNIX_EPOCH).unwrap().as_secs();
    (0..count).map(move |user| Claims {
        iss: ISSUER.into(),
        sub: format!("user-{user:010}"),
        aud: AUDIENCE.into(),
        exp: now + 3600,
        nbf: now - 60,
        iat: now,
        scope: "read write".into(),
    })
}

/// A library's two rows for one algorithm. It decodes its own tokens, and both closures panic on a failure.
pub fn add<T>(
    suite: &mut Suite,
    (peer, algorithm): (&str, Algorithm),
    encode: impl Fn(&Claims) -> String + 'static,
    decode: impl Fn(&String) -> T + 'static,
) {
    suite.add(&format!("jwt_{algorithm}_decode"), peer, 1, claims(TOKENS).map(|claims| encode(&claims)), decode);
    suite.add(&format!("jwt_{algorithm}_encode"), peer, 1, claims(TOKENS), encode);
}

pub fn register(suite: &mut Suite) {
    for algorithm in [Algorithm::EdDsa, Algorithm::Hs256, Algorithm::Rs256, Algorithm::Ps256, Algorithm::Es256] {
        let key = SecretKey::generate(algorithm.key_algorithm()).unwrap();
        let signer = Signer::with_algorithm(&key, algorithm).unwrap().key_id(None);
        let verifier = || Verifier::new(KeySet::from_secret(&key).unwrap()).issuer(ISSUER).audience(AUDIENCE);
        if algorithm == Algorithm::EdDsa {
            let (batch, verifier) = (|| claims(1024).map(|claims| signer.sign(&claims).unwrap()).collect(), verifier());
            suite.add(
                "jwt_EdDSA_decode_many_1024",
                "tughra",
                1024,
                std::iter::once_with(batch),
                move |tokens: &Vec<_>| {
                    assert!(verifier.verify_many::<Claims>(tokens).iter().all(Result::is_ok));
                },
            );
        }
        let verifier = verifier();
        let encode = move |claims: &Claims| signer.sign(claims).unwrap();
        add(suite, ("tughra", algorithm), encode, move |token| verifier.verify::<Claims>(token).unwrap());
        #[cfg(feature = "peers")]
        crate::peers::tokens::register(suite, algorithm, &key);
    }
}
