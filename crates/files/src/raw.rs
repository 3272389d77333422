//! Signatures that are RFC 8032's bytes alone.

use std::io::{Read, Seek};

use tughra_eddsa::{ReadError, Rule, ed448, ed25519};
use tughra_keys::{Algorithm, PublicKey, SecretKey};

use crate::{Error, Format, Invalid, Options, Result, stream};

/// Each key in a list costs one more hash of the whole file, since a raw signature does not name its key.
const MAX_KEYS: usize = 64;

#[derive(Clone, Debug)]
pub enum Signature {
    Ed25519(ed25519::Signature),
    Ed448(ed448::Signature),
}

fn no_eddsa(key: &SecretKey) -> Error {
    Error::KeyAlgorithm(Format::Raw, key.algorithm())
}

pub fn sign_prehashed(key: &SecretKey, options: &Options, data: &mut dyn Read) -> Result<Signature> {
    let signature = if let Some(key) = key.as_ed25519() {
        key.sign_digest(&options.context, &stream::sha512(data)?).map(Signature::Ed25519)
    } else {
        let (key, mut hash) = (key.as_ed448().ok_or_else(|| no_eddsa(key))?, ed448::Prehasher::new());
        stream::feed(data, |piece| hash.update(piece))?;
        key.sign_digest(&options.context, &hash.finish()).map(Signature::Ed448)
    };
    Ok(signature.map_err(Invalid::Refused)?)
}

pub fn sign_in_two_passes(key: &SecretKey, options: &Options, data: impl Read + Seek) -> Result<Signature> {
    let variant = options.engine_variant();
    let signature = match key.as_ed25519() {
        Some(key) => key.sign_reader(variant, data).map(Signature::Ed25519),
        None => key.as_ed448().ok_or_else(|| no_eddsa(key))?.sign_reader(variant, data).map(Signature::Ed448),
    };
    signature.map_err(|error| match error {
        ReadError::Io(error) => Error::Read(error),
        ReadError::Variant(error) => Invalid::Refused(error).into(),
        _ => Error::DataChanged,
    })
}

/// Streams the data to a verifier for each key of the signature's curve, and gives the index of the first that holds.
macro_rules! verify_on_curve {
    ($as_curve:ident, $signature:expr, $keys:expr, $options:expr, $data:expr) => {{
        let mut checks = Vec::new();
        for (index, key) in $keys.iter().enumerate().filter_map(|(index, key)| Some((index, key.$as_curve()?))) {
            let check = key.verify_stream(Rule::Strict, $options.engine_variant(), $signature);
            checks.push((index, check.map_err(Invalid::Refused)?));
        }
        stream::feed($data, |piece| checks.iter_mut().for_each(|(_, check)| check.update(piece)))?;
        checks.into_iter().map(|(index, check)| check.finish().map(|()| index)).reduce(Result::or)
    }};
}

impl Signature {
    pub fn from_bytes(bytes: &[u8]) -> Option<Self> {
        bytes.try_into().map(Self::Ed25519).or_else(|_| bytes.try_into().map(Self::Ed448)).ok()
    }

    pub fn as_bytes(&self) -> &[u8] {
        match self {
            Self::Ed25519(signature) => signature.as_bytes(),
            Self::Ed448(signature) => signature.as_bytes(),
        }
    }

    pub fn algorithm(&self) -> Algorithm {
        match self {
            Self::Ed25519(_) => Algorithm::Ed25519,
            Self::Ed448(_) => Algorithm::Ed448,
        }
    }

    pub fn verify(&self, keys: &[PublicKey], options: &Options, data: &mut dyn Read) -> Result<usize> {
        if keys.len() > MAX_KEYS {
            return Err(Error::Option("a raw signature does not name its key, and is checked against at most 64"));
        }
        let verdict = match self {
            Self::Ed25519(signature) => verify_on_curve!(as_ed25519, signature, keys, options, data),
            Self::Ed448(signature) => verify_on_curve!(as_ed448, signature, keys, options, data),
        };
        let verdict = verdict.unwrap_or(Err(tughra_eddsa::Error::Mismatch));
        Ok(verdict.map_err(|error| Invalid::from_engine(error, Invalid::Mismatch))?)
    }
}
