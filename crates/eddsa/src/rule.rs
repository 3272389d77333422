use core::fmt;
use core::str::FromStr;

/// Which signatures to accept.
///
/// Every rule accepts every signature made as RFC 8032 says, and refuses an S that is not below the group order. They
/// differ only on specially built keys and signatures, which matters where several parties must agree on a verdict.
///
/// | Rule | Non-canonical key | Non-canonical R | Small-order key | Small-order R | Equation |
/// |---|---|---|---|---|---|
/// | `Strict` | refused | refused | refused | allowed | cofactored |
/// | `Rfc8032` | refused | refused | allowed | allowed | cofactored |
/// | `Zip215` | allowed | allowed | allowed | allowed | cofactored |
/// | `Libsodium` | refused | refused | refused | refused | cofactorless |
/// | `OpenSsl` | allowed | refused | allowed | allowed | cofactorless |
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Rule {
    /// RFC 8032, and no public key of small order, for which a signature can be valid for every message.
    #[default]
    Strict,
    /// RFC 8032 with its cofactored equation.
    Rfc8032,
    /// Zcash's ZIP 215. Ed25519 only.
    Zip215,
    /// libsodium 1.0.18 to 1.0.22. Ed25519 only.
    Libsodium,
    /// OpenSSL 3 and Go. Ed25519 only.
    OpenSsl,
}

impl Rule {
    /// Every rule.
    pub const ALL: &[Self] = &[Self::Strict, Self::Rfc8032, Self::Zip215, Self::Libsodium, Self::OpenSsl];

    /// The name in lower case, which [`FromStr`] reads in any case.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Strict => "strict",
            Self::Rfc8032 => "rfc8032",
            Self::Zip215 => "zip215",
            Self::Libsodium => "libsodium",
            Self::OpenSsl => "openssl",
        }
    }

    pub(crate) fn allows_non_canonical_key(self) -> bool {
        matches!(self, Self::Zip215 | Self::OpenSsl)
    }

    pub(crate) fn allows_non_canonical_r(self) -> bool {
        matches!(self, Self::Zip215)
    }

    pub(crate) fn allows_small_order_key(self) -> bool {
        matches!(self, Self::Rfc8032 | Self::Zip215 | Self::OpenSsl)
    }

    pub(crate) fn allows_small_order_r(self) -> bool {
        !matches!(self, Self::Libsodium)
    }

    pub(crate) fn is_cofactored(self) -> bool {
        matches!(self, Self::Strict | Self::Rfc8032 | Self::Zip215)
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Rule {
    type Err = UnknownRule;

    fn from_str(name: &str) -> Result<Self, UnknownRule> {
        Self::ALL.iter().copied().find(|rule| rule.name().eq_ignore_ascii_case(name)).ok_or(UnknownRule)
    }
}

/// The text is not the name of a [`Rule`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct UnknownRule;

impl fmt::Display for UnknownRule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the rule must be strict, rfc8032, zip215, libsodium or openssl")
    }
}

impl core::error::Error for UnknownRule {}
