//! SSH's wire encoding (RFC 4251, section 5), in which a string follows its length.

use tughra_eddsa::ed25519;

pub const ED25519: &[u8] = b"ssh-ed25519";

pub fn strings(parts: &[&[u8]]) -> Vec<u8> {
    parts.iter().flat_map(|part| (part.len() as u32).to_be_bytes().into_iter().chain(part.iter().copied())).collect()
}

pub fn key_blob(key: &ed25519::VerifyingKey) -> Vec<u8> {
    strings(&[ED25519, key.as_bytes()])
}

/// The bytes within the blob of an Ed25519 key or signature.
pub fn ed25519_bytes(blob: &[u8]) -> Option<&[u8]> {
    let mut reader = Reader(blob);
    let [kind, bytes] = reader.strings()?;
    (kind == ED25519 && reader.0.is_empty()).then_some(bytes)
}

/// What is still to be read.
pub struct Reader<'a>(pub &'a [u8]);

impl<'a> Reader<'a> {
    pub fn bytes<const N: usize>(&mut self) -> Option<[u8; N]> {
        self.0.split_off(..N)?.try_into().ok()
    }

    pub fn string(&mut self) -> Option<&'a [u8]> {
        let len = u32::from_be_bytes(self.bytes()?);
        self.0.split_off(..len as usize)
    }

    pub fn strings<const N: usize>(&mut self) -> Option<[&'a [u8]; N]> {
        (0..N).map(|_| self.string()).collect::<Option<Vec<_>>>()?.try_into().ok()
    }
}
