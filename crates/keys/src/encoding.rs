use std::fmt;
use std::str::FromStr;

use crate::{Error, Format};

/// How a bare key is spelt. It need be named only for text that is a key in two of them, as 1 in 100 base58 keys is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Encoding {
    /// In either case, with or without `0x`.
    Hex,
    /// Either alphabet, with or without padding.
    Base64,
    /// Bitcoin's alphabet, as Solana uses it.
    Base58,
}

impl Encoding {
    /// Every encoding.
    pub const ALL: &[Self] = &[Self::Hex, Self::Base64, Self::Base58];

    /// The name that [`FromStr`] reads.
    pub const fn name(self) -> &'static str {
        self.format().name()
    }

    pub(crate) const fn format(self) -> Format {
        match self {
            Self::Hex => Format::Hex,
            Self::Base64 => Format::Base64,
            Self::Base58 => Format::Base58,
        }
    }
}

impl fmt::Display for Encoding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// Ignores case.
impl FromStr for Encoding {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        let found = Self::ALL.iter().find(|encoding| encoding.name().eq_ignore_ascii_case(name));
        found.copied().ok_or_else(|| Error::unknown_name(name, Self::ALL.iter().map(|encoding| encoding.name())))
    }
}
