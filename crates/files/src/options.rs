use std::fmt;
use std::str::FromStr;

use tughra_keys::Algorithm;

use crate::{Error, Result};

/// A format of signature file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Format {
    /// What `ssh-keygen -Y` reads and writes. Ed25519 only.
    SshSig,
    /// What minisign reads and writes. Ed25519 only.
    Minisign,
    /// The 64 or 114 bytes of RFC 8032.
    Raw,
}

impl Format {
    /// SSHSIG for Ed25519, and raw for Ed448, which no other format has.
    pub const fn default_for(algorithm: Algorithm) -> Self {
        if matches!(algorithm, Algorithm::Ed25519) { Self::SshSig } else { Self::Raw }
    }

    /// What is added to a file's name to name its signature, without the dot.
    pub const fn extension(self) -> &'static str {
        if matches!(self, Self::Minisign) { "minisig" } else { "sig" }
    }

    pub(crate) const fn algorithms(self) -> &'static str {
        if matches!(self, Self::Raw) { "Ed25519 or Ed448" } else { "Ed25519" }
    }

    pub(crate) fn check_key(self, algorithm: Algorithm) -> Result<()> {
        let fits = algorithm == Algorithm::Ed25519 || (algorithm, self) == (Algorithm::Ed448, Self::Raw);
        if fits { Ok(()) } else { Err(Error::KeyAlgorithm(self, algorithm)) }
    }
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::SshSig => "sshsig",
            Self::Minisign => "minisign",
            Self::Raw => "raw",
        })
    }
}

impl FromStr for Format {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let found =
            [Self::SshSig, Self::Minisign, Self::Raw].into_iter().find(|it| name.eq_ignore_ascii_case(&it.to_string()));
        found.ok_or_else(|| Error::UnknownName { given: name.into(), expected: "sshsig, minisign or raw" })
    }
}

/// Which of RFC 8032's variants a raw signature is in. The signature itself does not say.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Variant {
    /// Ed25519, or Ed448 with or without a context.
    #[default]
    Pure,
    /// Ed25519ctx. For Ed448 it is the same as `Pure`.
    Context,
    /// Ed25519ph or Ed448ph, with or without a context.
    Prehash,
}

/// Reads `pure`, `ctx` or `ph`.
impl FromStr for Variant {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        match name.to_ascii_lowercase().as_str() {
            "pure" => Ok(Self::Pure),
            "ctx" => Ok(Self::Context),
            "ph" => Ok(Self::Prehash),
            _ => Err(Error::UnknownName { given: name.into(), expected: "pure, ctx or ph" }),
        }
    }
}

/// What signer and verifier must agree on. Each field belongs to one format, and setting it for another is an error,
/// so that no check is dropped in silence.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// SSHSIG: what the signature is for, in at most 1,024 bytes. The default is `file`.
    pub namespace: Option<String>,
    /// minisign, when signing: one line of at most 4,000 bytes. The default holds the time.
    pub trusted_comment: Option<String>,
    /// Raw: the variant.
    pub variant: Variant,
    /// Raw: the context, of at most 255 bytes.
    pub context: Vec<u8>,
}

impl Options {
    pub(crate) fn namespace(&self) -> &str {
        self.namespace.as_deref().unwrap_or("file")
    }

    /// The first option that the format would ignore.
    pub(crate) fn foreign_to(&self, format: Format) -> Option<&'static str> {
        if self.namespace.is_some() && format != Format::SshSig {
            Some("only an sshsig signature has a namespace")
        } else if (self.variant != Variant::Pure || !self.context.is_empty()) && format != Format::Raw {
            Some("only a raw signature has a variant or a context")
        } else if self.trusted_comment.is_some() && format != Format::Minisign {
            Some("only a minisign signature has a trusted comment")
        } else {
            None
        }
    }

    pub(crate) fn check(&self, format: Format, algorithm: Algorithm) -> Result<()> {
        format.check_key(algorithm)?;
        let comment = self.trusted_comment.as_deref().unwrap_or_default();
        let on_ed25519 = algorithm == Algorithm::Ed25519;
        Err(Error::Option(match self.variant {
            _ if self.namespace().is_empty() || self.namespace().len() > 1024 => "a namespace has 1 to 1,024 bytes",
            _ if comment.len() > 4000 || comment.contains(['\r', '\n', '\0']) => {
                "a trusted comment is one line of at most 4,000 bytes"
            }
            _ if self.context.len() > 255 => "a context has at most 255 bytes",
            Variant::Pure if on_ed25519 && format == Format::Raw && !self.context.is_empty() => {
                "pure Ed25519 has no context; use the variant ctx or ph"
            }
            Variant::Context if on_ed25519 && self.context.is_empty() => "Ed25519ctx needs a context that is not empty",
            _ => return self.foreign_to(format).map_or(Ok(()), |fault| Err(Error::Option(fault))),
        }))
    }

    pub(crate) fn engine_variant(&self) -> tughra_eddsa::Variant<'_> {
        match self.variant {
            Variant::Prehash => tughra_eddsa::Variant::Prehash(&self.context),
            _ if self.context.is_empty() => tughra_eddsa::Variant::Pure,
            _ => tughra_eddsa::Variant::Context(&self.context),
        }
    }
}
