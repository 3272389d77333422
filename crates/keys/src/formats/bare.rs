//! EdDSA keys as their bytes alone: a seed, a public key, or a seed followed by its public key.

use std::fmt::Write;

use base64ct::{Base64, Encoding};
use tughra_eddsa::{ed448, ed25519};
use zeroize::Zeroizing;

use crate::public::Public;
use crate::secret::Secret;
use crate::stored::State;
use crate::text::join_lines;
use crate::{Error, Format, Half, PublicKey, Result, SecretBytes, StoredKey};

/// On both curves a seed is as long as a public key.
const HALVES: [usize; 2] = [ed25519::SEED_LEN, ed448::SEED_LEN];

/// Bytes that may be a seed or a public key. As the wrong one they would let anyone sign, or publish a secret, so
/// they leave this type only when the caller says which they are, or as a key that can do nothing but verify.
#[derive(Clone)]
pub struct Bare(SecretBytes);

impl Bare {
    pub fn declared(&self, half: Half) -> Result<State> {
        match half {
            Half::Secret => Secret::from_seed(&self.0).map(State::from),
            Half::Public => Public::from_bytes(&self.0).map(State::from),
        }
    }

    pub fn to_verify_with(&self) -> Result<PublicKey> {
        let key = Public::from_bytes(&self.0).map_err(|_| Error::NotAPublicKey)?;
        Ok(PublicKey { is_ambiguous: true, ..PublicKey::unlabelled(key) })
    }
}

pub fn has_key_length(bytes: &[u8]) -> bool {
    HALVES.iter().any(|&half| bytes.len() == half || bytes.len() == 2 * half)
}

pub fn read(bytes: &[u8], format: Format) -> Result<StoredKey> {
    if HALVES.contains(&bytes.len()) {
        return Ok(StoredKey::new(format, State::Bare(Bare(Zeroizing::new(bytes.into())))));
    }
    let (seed, public) = bytes.split_at(bytes.len() / 2);
    let format = if format == Format::Raw && seed.len() == ed25519::SEED_LEN { Format::Libsodium } else { format };
    Ok(StoredKey::new(format, Secret::from_seed(seed)?.with_public(public)?))
}

/// libsodium's secret key, which other formats wrap: an Ed25519 seed, and then its public key.
pub fn pair(key: &ed25519::SigningKey) -> SecretBytes {
    Zeroizing::new([&key.seed()[..], key.verifying_key().as_bytes()].concat())
}

pub fn hex(bytes: &[u8]) -> SecretBytes {
    join_lines([Zeroizing::new(base16ct::lower::encode_string(bytes)).as_bytes()])
}

pub fn base64(mark: &str, bytes: &[u8]) -> SecretBytes {
    marked(mark, &Zeroizing::new(Base64::encode_string(bytes)))
}

pub fn base58(mark: &str, bytes: &[u8]) -> SecretBytes {
    marked(mark, &Zeroizing::new(bs58::encode(bytes).into_string()))
}

fn marked(mark: &str, digits: &str) -> SecretBytes {
    Zeroizing::new([mark, digits, "\n"].concat().into_bytes())
}

/// A JSON array of numbers, as Solana's `id.json` is.
pub fn json_array(bytes: &[u8]) -> SecretBytes {
    let mut numbers = Zeroizing::new(String::with_capacity(4 * bytes.len()));
    bytes.iter().for_each(|byte| _ = write!(numbers, "{byte},"));
    Zeroizing::new(["[", numbers.trim_end_matches(','), "]\n"].concat().into_bytes())
}
