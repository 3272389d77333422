//! Signatures that are RFC 8032's bytes alone.

use std::io::{Read, Seek};

use tughra_keys::{Algorithm, PublicKey, ReadError, Rule, SecretKey, Signer};

use crate::{Error, Invalid, Options, Result, rule, stream};

#[derive(Clone, Debug)]
pub struct Signature {
    pub algorithm: Algorithm,
    pub bytes: Vec<u8>,
}

pub fn sign_prehashed(key: &SecretKey, options: &Options, data: &mut dyn Read) -> Result<Signature> {
    let signer = Signer::new(key)?;
    let mut hash = signer.prehasher(&options.context)?;
    stream::feed(data, |piece| hash.update(piece))?;
    Ok(Signature { algorithm: key.algorithm(), bytes: hash.finish() })
}

pub fn sign_in_two_passes(key: &SecretKey, options: &Options, data: impl Read + Seek) -> Result<Signature> {
    match Signer::new(key)?.with(options.variant, &options.context)?.sign_reader(data)? {
        Ok(bytes) => Ok(Signature { algorithm: key.algorithm(), bytes }),
        Err(ReadError::Io(error)) => Err(Error::Read(error)),
        Err(_) => Err(Error::DataChanged),
    }
}

impl Signature {
    pub fn from_bytes(bytes: &[u8]) -> Option<Self> {
        Algorithm::of_signature_len(bytes.len()).map(|algorithm| Self { algorithm, bytes: bytes.into() })
    }

    pub fn verify(&self, keys: &[PublicKey], options: &Options, data: &mut dyn Read) -> Result<usize> {
        let keys: Vec<_> = keys.iter().enumerate().filter(|(_, key)| key.algorithm() == self.algorithm).collect();
        let verdict = rule::verify_stream(&keys, Rule::Strict, options, data, &self.bytes)?;
        Ok(verdict.map_err(|refusal| Invalid::from_refusal(refusal, Invalid::Mismatch))?)
    }
}
