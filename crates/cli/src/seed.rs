//! Loads a signing key from a file that holds its seed in hex.

use std::io::Read;

use tughra_eddsa::{ed448, ed25519};
use zeroize::Zeroizing;

use crate::error::Error;
use crate::input::Input;

const MAX_FILE_BYTES: usize = 64 << 10;
const EXPECTED: &str = "a seed of 64 hex digits (Ed25519) or 114 (Ed448)";

/// The length of the seed decides which.
pub enum SigningKey {
    Ed25519(ed25519::SigningKey),
    Ed448(ed448::SigningKey),
}

/// None of these quotes the file, which may be a secret in another format.
#[derive(Debug, thiserror::Error)]
pub enum SeedError {
    #[error("the key file is over {} KiB; it should hold {EXPECTED}", MAX_FILE_BYTES >> 10)]
    TooLarge,
    #[error("the key file should hold {EXPECTED}, but it has {0} characters")]
    Length(usize),
    #[error("the key file should hold {EXPECTED}, but it has a character that is not a hex digit")]
    NotHex,
}

pub fn load(input: &Input) -> Result<SigningKey, Error> {
    // With room to spare the buffer is never moved, which would leave an unwiped copy behind.
    let mut file = Zeroizing::new(Vec::with_capacity(2 * MAX_FILE_BYTES));
    input.open()?.take(MAX_FILE_BYTES as u64 + 1).read_to_end(&mut file).map_err(|error| input.unreadable(error))?;
    parse(&file).map_err(|error| Error::Seed(input.clone(), error))
}

fn parse(file: &[u8]) -> Result<SigningKey, SeedError> {
    if file.len() > MAX_FILE_BYTES {
        return Err(SeedError::TooLarge);
    }
    let text = Zeroizing::new(encoding_rs::UTF_8.decode(file).0.into_owned());
    let text = text.trim();
    let digits = text.strip_prefix("0x").or_else(|| text.strip_prefix("0X")).unwrap_or(text);
    match digits.len() / 2 {
        _ if digits.len() % 2 == 1 => Err(SeedError::Length(digits.chars().count())),
        ed25519::SEED_LEN => Ok(SigningKey::Ed25519(ed25519::SigningKey::from_seed(&**decode(digits)?))),
        ed448::SEED_LEN => Ok(SigningKey::Ed448(ed448::SigningKey::from_seed(&**decode(digits)?))),
        _ => Err(SeedError::Length(digits.chars().count())),
    }
}

fn decode<const N: usize>(digits: &str) -> Result<Box<Zeroizing<[u8; N]>>, SeedError> {
    // On the heap, so that returning it leaves no copy behind.
    let mut seed = Box::new(Zeroizing::new([0; N]));
    // Unlike the decoder used for records, this one has no table to index with a secret.
    base16ct::mixed::decode(digits, &mut **seed).map_err(|_| SeedError::NotHex)?;
    Ok(seed)
}
