use crate::{Algorithm, Format, MAX_FILE_BYTES};

/// Why a key could not be read, made or written. No message quotes a secret.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The file is larger than [`MAX_FILE_BYTES`].
    #[error("the key file is over {} MiB", MAX_FILE_BYTES >> 20)]
    TooLarge,
    /// The file is empty or blank.
    #[error("the key file is empty")]
    Empty,
    /// The file is in none of the formats.
    #[error("this is not a key in a known format: PEM, DER, OpenSSH, JWK, minisign, raw, hex or base64")]
    Unrecognised,
    /// The file holds something known that is not a key.
    #[error("this is {0}, not a key")]
    NotAKey(String),
    /// The file lists OpenSSH's allowed signers with options, which its keys alone would not honour.
    #[error("this is a list of allowed signers with options, which is only for checking SSH signatures")]
    AllowedSigners,
    /// The format was recognised, but the contents break its rules.
    #[error("the key is damaged: {0}")]
    Malformed(String),
    /// Hex or base64 holds this many bytes, which no key has.
    #[error("it holds {0} bytes, but a bare key has 32 or 64 for Ed25519, and 57 or 114 for Ed448")]
    Length(usize),
    /// A key of a kind that Tughra does not sign with, such as X25519.
    #[error("this is {0}; a signing key is needed: Ed25519 or Ed448, or for tokens also RSA, EC or HMAC")]
    OtherAlgorithm(String),
    /// A way of storing a key that is not read. The text says what to do.
    #[error("{0}")]
    Unsupported(&'static str),
    /// An RSA or EC key, without the feature `aws-lc`.
    #[error("this is an {0} key, but this build has only Ed25519 and Ed448")]
    NotBuilt(Algorithm),
    /// An RSA key of this many bits, which is outside 2048 to 8192.
    #[error("this is an RSA key of {0} bits; the range is 2048 to 8192")]
    RsaSize(usize),
    /// The public key is not a point of its curve.
    #[error("the public key is not a point on the curve")]
    NotOnCurve,
    /// The stored public half is not the secret's.
    #[error("the stored public key does not match the secret key")]
    HalvesDiffer,
    /// A public key was given where a secret one is needed.
    #[error("this is an {0} public key, but a secret key is needed")]
    SecretNeeded(Algorithm),
    /// An HMAC secret was given where a public key is needed.
    #[error("this is an HMAC secret, which has no public key")]
    NoPublicHalf,
    /// A key of another kind was given as an HMAC secret.
    #[error("this is a key file of another kind, which must never serve as an HMAC secret")]
    NotAnHmacSecret,
    /// One key is needed, and the file holds this many.
    #[error("the file holds {0} keys, but one is needed")]
    SeveralKeys(usize),
    /// The key is encrypted, and no password was given.
    #[error("the key is encrypted, and needs its password")]
    PasswordNeeded,
    /// The password does not open the key.
    #[error("wrong password")]
    WrongPassword,
    /// The password to encrypt with is empty.
    #[error("the password is empty")]
    EmptyPassword,
    /// The file asks for more key-derivation work than this limit.
    #[error("the key asks for more password hashing than the limit of {0}")]
    TooMuchWork(&'static str),
    /// The format cannot hold a key of this kind, or this half of it.
    #[error("the {0} format cannot hold this {1} key")]
    CannotWrite(Format, Algorithm),
    /// The format has no encryption.
    #[error("the {0} format cannot have a password; pkcs8, der, openssh and minisign can")]
    CannotEncrypt(Format),
    /// Text is not one of the names or forms that it should be.
    #[error("{given:?} is not {expected}")]
    #[allow(missing_docs)]
    UnknownName { given: String, expected: String },
    /// The operating system gave no random bytes.
    #[error("the operating system gave no random bytes")]
    NoRandomness,
}

impl Error {
    pub(crate) fn malformed(cause: impl ToString) -> Self {
        Self::Malformed(cause.to_string())
    }

    pub(crate) fn unknown_name(given: &str, names: impl Iterator<Item = &'static str>) -> Self {
        Self::UnknownName { given: given.into(), expected: format!("one of {}", names.collect::<Vec<_>>().join(", ")) }
    }
}
