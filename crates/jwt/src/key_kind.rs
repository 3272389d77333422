use std::str::FromStr;

use tughra_keys::{Algorithm as KeyAlgorithm, Labels, SecretKey};

use crate::Algorithm;
use crate::algorithm::Allowed;

/// A key to generate, named by its own algorithm (`rsa`) or by the token algorithm that it is for (`PS256`).
/// A front end parses its user's name as this.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct KeyKind {
    algorithm: KeyAlgorithm,
    for_tokens: Option<Algorithm>,
}

impl KeyKind {
    /// The key's own algorithm.
    pub fn algorithm(self) -> KeyAlgorithm {
        self.algorithm
    }

    /// A new key, labelled with its token algorithm if one was named. `bits` is for RSA.
    pub fn generate(self, bits: Option<usize>) -> Result<SecretKey, tughra_keys::Error> {
        let mut key = match bits {
            Some(bits) if self.algorithm == KeyAlgorithm::Rsa => SecretKey::generate_rsa(bits)?,
            Some(_) => return Err(tughra_keys::Error::Unsupported("a number of bits is for RSA keys only")),
            None => SecretKey::generate(self.algorithm)?,
        };
        key.labels_mut().token_algorithm = self.for_tokens.map(|algorithm| algorithm.name().into());
        Ok(key)
    }

    /// The labels that the key's file must keep, or it would sign with another algorithm. See [`Labels::format`].
    pub fn needed_labels(self) -> Labels {
        let default = Allowed::for_key(self.algorithm, usize::MAX, None).ok().and_then(|allowed| allowed.iter().next());
        let mut labels = Labels::default();
        labels.token_algorithm =
            self.for_tokens.filter(|&named| Some(named) != default).map(|named| named.name().into());
        labels
    }
}

impl FromStr for KeyKind {
    type Err = tughra_keys::Error;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        name.parse().map(|algorithm| Self { algorithm, for_tokens: None }).or_else(|unknown| {
            let for_tokens = name.parse::<Algorithm>().map_err(|_| unknown)?;
            Ok(Self { algorithm: for_tokens.key_algorithm(), for_tokens: Some(for_tokens) })
        })
    }
}
