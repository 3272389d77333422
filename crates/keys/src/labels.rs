use std::fmt;
use std::str::FromStr;

use crate::Error;

/// What a file says about its key. Each label is written by the format that has a place for it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Labels {
    /// OpenSSH's comment.
    pub comment: Option<String>,
    /// A JWK's `kid`.
    pub key_id: Option<String>,
    /// A JWK's `alg`: the one token algorithm that the key is for.
    pub token_algorithm: Option<String>,
    /// minisign's key ID.
    pub minisign_id: Option<MinisignId>,
}

/// The eight bytes by which minisign names a key. As text it is the 16 hex digits that minisign prints.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct MinisignId(pub [u8; 8]);

impl fmt::Display for MinisignId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:016X}", u64::from_le_bytes(self.0))
    }
}

impl FromStr for MinisignId {
    type Err = Error;

    fn from_str(digits: &str) -> Result<Self, Error> {
        let unknown = |_| Error::UnknownName { given: digits.into(), expected: "a key ID of 16 hex digits".into() };
        u64::from_str_radix(digits, 16).map(|id| Self(id.to_le_bytes())).map_err(unknown)
    }
}
