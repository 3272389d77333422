//! The two signature algorithms: as a value that the user chooses, and as a type that a job is generic over.

use std::fmt;

use tughra_eddsa::{Error, Rule, ed448, ed25519};

#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
pub enum Algorithm {
    Ed25519,
    Ed448,
}

impl Algorithm {
    /// The value of `--alg`.
    pub fn argument(self) -> String {
        self.to_string().to_ascii_lowercase()
    }

    pub fn has_rule(self, rule: Rule) -> bool {
        self == Self::Ed25519 || matches!(rule, Rule::Strict | Rule::Rfc8032)
    }
}

impl fmt::Display for Algorithm {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        fmt::Debug::fmt(self, formatter)
    }
}

/// A byte array of a fixed length.
pub trait Bytes: AsRef<[u8]> + AsMut<[u8]> {
    const ZERO: Self;
}

impl<const N: usize> Bytes for [u8; N] {
    const ZERO: Self = [0; N];
}

/// The engine's calls for one algorithm.
pub trait Curve {
    const ALGORITHM: Algorithm;
    /// The engine's working memory for each record of a bulk call, however short its message.
    const RECORD_BYTES: usize;
    type SigningKey: Sync;
    type PublicKey: Bytes;
    type Signature: Bytes;

    fn public_key(key: &Self::SigningKey) -> Self::PublicKey;

    fn sign_many(key: &Self::SigningKey, messages: &[&[u8]]) -> impl Iterator<Item = Self::Signature>;

    fn verify_many<'a>(
        records: impl Iterator<Item = (&'a Self::PublicKey, &'a [u8], &'a Self::Signature)>,
        rule: Rule,
    ) -> Vec<Result<(), Error>>
    where
        Self: 'a;
}

macro_rules! curve {
    ($name:ident, $module:ident, $record_bytes:expr) => {
        pub struct $name;

        impl Curve for $name {
            const ALGORITHM: Algorithm = Algorithm::$name;
            const RECORD_BYTES: usize = $record_bytes;
            type SigningKey = $module::SigningKey;
            type PublicKey = [u8; $module::PUBLIC_KEY_LEN];
            type Signature = [u8; $module::SIGNATURE_LEN];

            fn public_key(key: &Self::SigningKey) -> Self::PublicKey {
                key.verifying_key().to_bytes()
            }

            fn sign_many(key: &Self::SigningKey, messages: &[&[u8]]) -> impl Iterator<Item = Self::Signature> {
                key.sign_many(messages).into_iter().map(Into::into)
            }

            fn verify_many<'a>(
                records: impl Iterator<Item = (&'a Self::PublicKey, &'a [u8], &'a Self::Signature)>,
                rule: Rule,
            ) -> Vec<Result<(), Error>> {
                let records = records.map(|(key, message, signature)| $module::Record::new(key, message, signature));
                $module::verify_many(&records.collect::<Vec<_>>(), rule)
            }
        }
    };
}

curve!(Ed25519, ed25519, 1024);
curve!(Ed448, ed448, 1664);
