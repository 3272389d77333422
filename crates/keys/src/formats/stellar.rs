//! Stellar's keys (SEP-23): the base32 of a byte for the kind, an Ed25519 key or seed, and a checksum.

use data_encoding::BASE32_NOPAD;
use zeroize::Zeroizing;

use super::bare;
use crate::{Error, Format, Half, Result, SecretBytes, StoredKey, text};

const CHARS: usize = 56;

/// In base32 these begin with `G` and `S`.
const fn kind(half: Half) -> u8 {
    match half {
        Half::Public => 6 << 3,
        Half::Secret => 18 << 3,
    }
}

/// CRC-16/XMODEM, low byte first.
fn checksum(bytes: &[u8]) -> [u8; 2] {
    let step = |crc: u16, _| (crc << 1) ^ (0x1021 * (crc >> 15));
    bytes.iter().fold(0, |crc, &byte| (0..8).fold(crc ^ (u16::from(byte) << 8), step)).to_le_bytes()
}

/// `None` if the word is of another format.
pub fn read(word: &str) -> Option<Result<StoredKey>> {
    let bytes = Zeroizing::new((word.len() == CHARS).then(|| BASE32_NOPAD.decode(word.as_bytes()).ok())??);
    let half = [Half::Public, Half::Secret].into_iter().find(|&half| kind(half) >> 3 == bytes[0] >> 3)?;
    let (checked, stored) = bytes.split_last_chunk()?;
    Some(match checksum(checked) == *stored && checked[0] == kind(half) {
        true => bare::read(&checked[1..], Format::Stellar).and_then(|key| key.declared(half)),
        false => Err(Error::malformed("it has the form of a Stellar key, but its checksum is wrong")),
    })
}

pub fn write(half: Half, key: &[u8]) -> SecretBytes {
    let checked = Zeroizing::new([&[kind(half)], key].concat());
    let bytes = Zeroizing::new([&checked[..], &checksum(&checked)].concat());
    text::join_lines([Zeroizing::new(BASE32_NOPAD.encode(&bytes)).as_bytes()])
}
