//! EdDSA keys as their bytes alone: a seed, a public key, or a seed followed by its public key.

use base64ct::{Base64, Encoding};
use tughra_eddsa::{ed448, ed25519};
use zeroize::Zeroizing;

use crate::public::Public;
use crate::secret::Secret;
use crate::stored::State;
use crate::text::join_lines;
use crate::{Algorithm, Format, PublicKey, Result, SecretBytes, SecretKey, StoredKey};

/// On both curves a seed is as long as a public key.
const HALVES: [usize; 2] = [ed25519::SEED_LEN, ed448::SEED_LEN];

pub fn has_key_length(bytes: &[u8]) -> bool {
    HALVES.iter().any(|&half| bytes.len() == half || bytes.len() == 2 * half)
}

fn algorithm_of(half: &[u8]) -> Algorithm {
    if half.len() == ed25519::SEED_LEN { Algorithm::Ed25519 } else { Algorithm::Ed448 }
}

pub fn read(bytes: &[u8], format: Format) -> Result<StoredKey> {
    let state = if HALVES.contains(&bytes.len()) {
        State::Bare(Zeroizing::new(bytes.into()))
    } else {
        let (seed, public) = bytes.split_at(bytes.len() / 2);
        State::Secret(SecretKey::unlabelled(Secret::eddsa(algorithm_of(seed), seed, Some(public))?))
    };
    Ok(StoredKey { format, state })
}

pub fn public(bytes: &[u8]) -> Result<PublicKey> {
    Public::eddsa(algorithm_of(bytes), bytes).map(PublicKey::unlabelled)
}

pub fn secret(seed: &[u8]) -> Result<SecretKey> {
    Secret::eddsa(algorithm_of(seed), seed, None).map(SecretKey::unlabelled)
}

pub fn write(half: &[u8], format: Format) -> SecretBytes {
    let digits = Zeroizing::new(match format {
        Format::Hex => base16ct::lower::encode_string(half),
        Format::Base64 => Base64::encode_string(half),
        _ => return Zeroizing::new(half.into()),
    });
    join_lines([digits.as_bytes()])
}
