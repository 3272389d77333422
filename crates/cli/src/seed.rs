//! Loads a signing key from a file that holds its seed in hex.

use std::io::Read;

use tughra_eddsa::ed25519::SigningKey;
use zeroize::Zeroizing;

use crate::error::Error;
use crate::input::Input;

const MAX_FILE_BYTES: usize = 64 << 10;

/// None of these quotes the file, which may be a secret in another format.
#[derive(Debug, thiserror::Error)]
pub enum SeedError {
    #[error("the key file is over {} KiB; it should hold a seed of 64 hex digits", MAX_FILE_BYTES >> 10)]
    TooLarge,
    #[error("the key file should hold a seed of 64 hex digits, but it has {0} characters")]
    Length(usize),
    #[error("the key file should hold a seed of 64 hex digits, but it has a character that is not one")]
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
    let mut seed = Zeroizing::new([0; 32]);
    if digits.len() != 2 * seed.len() {
        return Err(SeedError::Length(digits.chars().count()));
    }
    // Unlike the decoder used for records, this one has no table to index with a secret.
    base16ct::mixed::decode(digits, &mut *seed).map_err(|_| SeedError::NotHex)?;
    Ok(SigningKey::from_seed(&seed))
}
