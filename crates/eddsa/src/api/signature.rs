use core::fmt;

use super::{Hex, SIGNATURE_LEN};
use crate::Error;
use crate::scheme::sign::Halves;

/// A signature's bytes. Nothing about them is checked until they are verified.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Signature([u8; SIGNATURE_LEN]);

impl Signature {
    /// Takes the bytes as they are.
    pub const fn from_bytes(bytes: &[u8; SIGNATURE_LEN]) -> Self {
        Self(*bytes)
    }

    /// R, then S.
    pub const fn to_bytes(&self) -> [u8; SIGNATURE_LEN] {
        self.0
    }

    /// R, then S.
    pub const fn as_bytes(&self) -> &[u8; SIGNATURE_LEN] {
        &self.0
    }

    pub(super) fn from_halves(halves: &Halves) -> Self {
        let mut bytes = [0; SIGNATURE_LEN];
        for (bytes, half) in bytes.chunks_exact_mut(SIGNATURE_LEN / 2).zip(halves) {
            bytes.copy_from_slice(&half[..SIGNATURE_LEN / 2]);
        }
        Self(bytes)
    }
}

impl TryFrom<&[u8]> for Signature {
    type Error = Error;

    fn try_from(bytes: &[u8]) -> Result<Self, Error> {
        bytes.try_into().map(Self).map_err(|_| Error::SignatureLength)
    }
}

impl From<Signature> for [u8; SIGNATURE_LEN] {
    fn from(signature: Signature) -> Self {
        signature.0
    }
}

impl AsRef<[u8]> for Signature {
    fn as_ref(&self) -> &[u8] {
        &self.0
    }
}

impl fmt::Debug for Signature {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Signature").field(&Hex(&self.0)).finish()
    }
}
