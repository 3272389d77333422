//! SSH's wire encoding (RFC 4251, section 5), in which a string follows its length.

use tughra_eddsa::ed25519;
use tughra_keys::{Algorithm, PublicKey, Refusal};

pub const ED25519: &[u8] = b"ssh-ed25519";

pub fn strings(parts: &[&[u8]]) -> Vec<u8> {
    parts.iter().flat_map(|part| (part.len() as u32).to_be_bytes().into_iter().chain(part.iter().copied())).collect()
}

/// The wire form of a key, if it is an Ed25519 one.
pub fn key_blob(key: &PublicKey) -> Option<Vec<u8>> {
    (key.algorithm() == Algorithm::Ed25519).then(|| strings(&[ED25519, &key.record_forms()[0]]))
}

/// The Ed25519 key of a wire form.
pub fn key(blob: &[u8]) -> Result<PublicKey, Refusal> {
    let bytes = ed25519_bytes(blob).and_then(|bytes| bytes.try_into().ok()).ok_or(Refusal::KeyLength)?;
    ed25519::VerifyingKey::from_bytes(bytes).map(PublicKey::from).map_err(|_| Refusal::KeyNotOnCurve)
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

    pub fn number(&mut self) -> Option<u64> {
        self.bytes().map(u64::from_be_bytes)
    }

    pub fn string(&mut self) -> Option<&'a [u8]> {
        let len = u32::from_be_bytes(self.bytes()?);
        self.0.split_off(..len as usize)
    }

    pub fn strings<const N: usize>(&mut self) -> Option<[&'a [u8]; N]> {
        (0..N).map(|_| self.string()).collect::<Option<Vec<_>>>()?.try_into().ok()
    }
}
