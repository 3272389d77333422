use core::fmt;

/// Why a signature was refused, or could not be made.
///
/// A signature is R, an encoded point, followed by S, a scalar. When a record has several faults, every call reports
/// the one that is listed first here.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Error {
    /// A seed is not 32 bytes for Ed25519, or 57 for Ed448.
    SeedLength,
    /// A public key is not 32 bytes for Ed25519, or 57 for Ed448.
    KeyLength,
    /// A signature is not 64 bytes for Ed25519, or 114 for Ed448.
    SignatureLength,
    /// An Ed448 public key has one of the seven unused bits of its last byte set.
    KeyStrayBits,
    /// The public key encodes no point of the curve.
    KeyNotOnCurve,
    /// The context is longer than 255 bytes.
    ContextTooLong,
    /// Ed25519ctx was asked for with an empty context.
    ContextEmpty,
    /// The rule is for Ed25519 only.
    RuleNotSupported,
    /// The public key is not its point's canonical encoding.
    KeyNotCanonical,
    /// The public key is a point of small order, for which anyone can sign.
    KeySmallOrder,
    /// The public key has a part of small order. Only full validation refuses this; no rule does.
    KeyMixedOrder,
    /// S is not below the group order.
    SOutOfRange,
    /// An Ed448 signature has one of the seven unused bits of R's last byte set.
    RStrayBits,
    /// R is not a canonical encoding.
    RNotCanonical,
    /// R is a point of small order.
    RSmallOrder,
    /// R encodes no point of the curve.
    RNotOnCurve,
    /// The signature is well formed, but was not made with this key over this message.
    Mismatch,
    /// The operating system gave no random bytes.
    NoRandomness,
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::SeedLength => "the seed has the wrong length (32 bytes for Ed25519, 57 for Ed448)",
            Self::KeyLength => "the public key has the wrong length (32 bytes for Ed25519, 57 for Ed448)",
            Self::SignatureLength => "the signature has the wrong length (64 bytes for Ed25519, 114 for Ed448)",
            Self::KeyStrayBits => "the public key has stray bits in its last byte",
            Self::KeyNotOnCurve => "the public key is not a point on the curve",
            Self::ContextTooLong => "the context is longer than 255 bytes",
            Self::ContextEmpty => "Ed25519ctx needs a context that is not empty",
            Self::RuleNotSupported => "Ed448 has only the rules strict and rfc8032",
            Self::KeyNotCanonical => "the public key is not canonically encoded",
            Self::KeySmallOrder => "the public key has small order",
            Self::KeyMixedOrder => "the public key is not of prime order",
            Self::SOutOfRange => "the signature's S is not below the group order",
            Self::RStrayBits => "the signature's R has stray bits in its last byte",
            Self::RNotCanonical => "the signature's R is not canonically encoded",
            Self::RSmallOrder => "the signature's R has small order",
            Self::RNotOnCurve => "the signature's R is not a point on the curve",
            Self::Mismatch => "the signature does not match the key and message",
            Self::NoRandomness => "the operating system gave no random bytes",
        })
    }
}

impl core::error::Error for Error {}

/// Why a message from a reader was not signed.
#[cfg(feature = "std")]
#[derive(Debug)]
#[non_exhaustive]
pub enum ReadError {
    /// Reading or seeking failed.
    Io(std::io::Error),
    /// The second pass read other bytes than the first. A signature would have given away the key.
    MessageChanged,
    /// The variant's context is not allowed.
    Variant(Error),
}

#[cfg(feature = "std")]
impl fmt::Display for ReadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Io(error) => write!(f, "the message could not be read: {error}"),
            Self::MessageChanged => f.write_str("the message changed while it was being signed"),
            Self::Variant(error) => error.fmt(f),
        }
    }
}

#[cfg(feature = "std")]
impl core::error::Error for ReadError {}
