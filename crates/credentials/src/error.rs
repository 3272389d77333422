//! Why a call failed.

use crate::{Algorithm, MAX_ATTRIBUTES};

pub(crate) type Result<T> = std::result::Result<T, Error>;

/// Why a call failed. [`Error::Invalid`] is a verdict; with any other, the job could not be done.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A signature, proof, credential or presentation did not verify.
    #[error(transparent)]
    Invalid(#[from] Invalid),
    /// A key cannot be decoded.
    #[error("the key is damaged: {0}")]
    Key(Invalid),
    /// Key material under 32 bytes, key information over 65,535 or a tag over 255.
    #[error("key material needs at least 32 bytes, its information at most 65535 and its tag at most 255")]
    KeyMaterial,
    /// Not the name of an [`Algorithm`].
    #[error("unknown scheme {0:?}; the schemes are {names}", names = Algorithm::ALL.iter().map(|known| known.name()).collect::<Vec<_>>().join(", "))]
    UnknownScheme(String),
    /// A key or template without attributes.
    #[error("there are no attributes")]
    NoAttributes,
    /// More than [`MAX_ATTRIBUTES`].
    #[error("there are more than {MAX_ATTRIBUTES} attributes")]
    TooManyAttributes,
    /// The number of messages is not the key's.
    #[error("the key is for {expected} attributes, not {found}")]
    AttributeCount {
        /// The key's number.
        expected: usize,
        /// The number given.
        found: usize,
    },
    /// The positions to disclose are out of order, repeated or out of range.
    #[error("the disclosed positions must increase, and stay below the number of attributes")]
    Positions,
    /// Text that is not JSON, or not the JSON that was expected.
    #[error("{0}")]
    Json(String),
    /// A file of one kind where another is needed.
    #[error("this is a {found}, but a {expected} is needed")]
    WrongKind {
        /// The kind that is needed.
        expected: &'static str,
        /// The kind that was given.
        found: &'static str,
    },
    /// A file format that this release does not know.
    #[error("the file has format version {0}, and this release reads version 1, and 2 of secret keys")]
    Version(u64),
    /// The template has this pointer and the attributes do not.
    #[error("attribute {0:?} is missing")]
    MissingAttribute(String),
    /// The attributes have this pointer and the template does not.
    #[error("attribute {0:?} is not in the key's template")]
    ExtraAttribute(String),
    /// An object in place of an array, or the like.
    #[error("attribute {pointer:?} must be {expected}, as in the key's template")]
    Shape {
        /// Where the attributes differ from the template.
        pointer: String,
        /// What the template has there.
        expected: &'static str,
    },
    /// An object has one name twice.
    #[error("attribute {0:?} appears twice")]
    RepeatedAttribute(String),
    /// A pointer to disclose leads nowhere.
    #[error("there is no attribute {pointer:?}; a pointer looks like {example:?}")]
    UnknownPointer {
        /// The pointer as given.
        pointer: String,
        /// One that the template has.
        example: String,
    },
    /// The empty pointer, which is what an unset variable gives, would disclose everything.
    #[error("the pointer is empty; to disclose everything, say so with --disclose-all or present_all")]
    EmptyPointer,
    /// A template or attributes that are one JSON string, whose text is a JSON document.
    #[error(
        "this is one JSON string that holds a document, which would be a single attribute; give the document itself"
    )]
    EncodedTwice,
    /// A file that is read, or would be written, is over [`MAX_FILE_BYTES`](crate::json::MAX_FILE_BYTES).
    #[error("the file is over the limit of {} MiB, or would be", crate::json::MAX_FILE_BYTES >> 20)]
    TooLarge,
    /// The issuer's key is encrypted, and no password was given.
    #[error("the key is encrypted, and needs its password")]
    PasswordNeeded,
    /// The password does not open the key.
    #[error("wrong password, or the key file has been changed")]
    WrongPassword,
    /// The password to encrypt with is empty.
    #[error("the password is empty")]
    EmptyPassword,
    /// A JSON presentation without a nonce could be replayed.
    #[error("the nonce is empty; the verifier must choose a fresh one for each presentation")]
    EmptyNonce,
    /// The progress callback asked to stop.
    #[error("key generation was cancelled")]
    Cancelled,
    /// The operating system gave no random bytes.
    #[error("the system gave no random bytes: {0}")]
    Random(String),
}

impl Error {
    /// For an error from reading the key of a check. A changed key need not decode, so one that does not is a verdict.
    #[must_use]
    pub fn in_a_check(self) -> Self {
        if matches!(self, Self::Key(_)) { Invalid::Content(self.into()).into() } else { self }
    }
}

/// Why something did not verify.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Invalid {
    /// Cut or padded.
    #[error("the {what} has {found} bytes, not {expected}")]
    Length {
        /// A key, a signature or a proof.
        what: &'static str,
        /// The length that the key's scheme and attributes call for.
        expected: usize,
        /// The length given.
        found: usize,
    },
    /// A group element that is badly encoded, outside its group, or the identity.
    #[error("a group element is badly encoded, outside its group or the identity")]
    Element,
    /// A scalar or an integer outside its range.
    #[error("a number is outside its range")]
    Range,
    /// The disclosed positions are out of order, repeated or out of range.
    #[error("the disclosed positions must increase, and stay below the number of attributes")]
    Positions,
    /// The signature's equation does not hold.
    #[error("the signature does not match these attributes and this key")]
    Signature,
    /// The proof's equations do not hold.
    #[error("the proof does not match these values, this nonce and this key")]
    Proof,
    /// CL: the issuer's proof of a well-formed key fails.
    #[error("the issuer's proof of a well-formed key fails, so the issuer might trace presentations")]
    KeyProof,
    /// CL: the issuer's proof of a well-formed signature fails.
    #[error("the issuer's proof of a well-formed signature fails, so the issuer might trace presentations")]
    SignatureProof,
    /// A secret key and a public key that do not belong together.
    #[error("its secret and public halves do not match")]
    KeyHalves,
    /// A credential or presentation that names another issuer's key.
    #[error("it was made under another issuer's key")]
    OtherKey,
    /// A credential or presentation that is malformed, or does not fit the key's template.
    #[error("{0}")]
    Content(Box<Error>),
}

/// Fills `bytes` from the operating system.
pub(crate) fn fill_random(bytes: &mut [u8]) -> Result<()> {
    getrandom::fill(bytes).map_err(|error| Error::Random(error.to_string()))
}
