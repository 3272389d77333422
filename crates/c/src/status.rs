//! What a call returns, and its text.

use std::ffi::{CStr, CString, c_char};
use std::sync::LazyLock;

use tughra_eddsa::{Backend, Error};

/// Zero for valid or done, positive for a refused key or signature, and negative if the job could not be done.
/// Only zero is success: later releases may add other values.
pub type tughra_status = i32;

/// Valid, or done.
pub const TUGHRA_OK: tughra_status = 0;
/// The signature is well formed, but was not made with this key over this message.
pub const TUGHRA_INVALID_MISMATCH: tughra_status = 1;
/// The public key has the wrong length.
pub const TUGHRA_INVALID_KEY_LENGTH: tughra_status = 2;
/// The signature has the wrong length.
pub const TUGHRA_INVALID_SIGNATURE_LENGTH: tughra_status = 3;
/// An Ed448 public key has unused bits set.
pub const TUGHRA_INVALID_KEY_STRAY_BITS: tughra_status = 4;
/// The public key is no point of the curve.
pub const TUGHRA_INVALID_KEY_NOT_ON_CURVE: tughra_status = 5;
/// The public key is not canonically encoded.
pub const TUGHRA_INVALID_KEY_NOT_CANONICAL: tughra_status = 6;
/// The public key has small order, so that anyone can sign for it.
pub const TUGHRA_INVALID_KEY_SMALL_ORDER: tughra_status = 7;
/// The signature's S is not below the group order.
pub const TUGHRA_INVALID_S_OUT_OF_RANGE: tughra_status = 8;
/// An Ed448 signature's R has unused bits set.
pub const TUGHRA_INVALID_R_STRAY_BITS: tughra_status = 9;
/// The signature's R is not canonically encoded.
pub const TUGHRA_INVALID_R_NOT_CANONICAL: tughra_status = 10;
/// The signature's R has small order.
pub const TUGHRA_INVALID_R_SMALL_ORDER: tughra_status = 11;
/// The signature's R is no point of the curve.
pub const TUGHRA_INVALID_R_NOT_ON_CURVE: tughra_status = 12;
/// From tughra_verify_many: at least one record's verdict is not TUGHRA_OK.
pub const TUGHRA_INVALID_RECORDS: tughra_status = 13;
/// A pointer is null or misaligned, or a length is more than any object can have.
pub const TUGHRA_ERROR_POINTER: tughra_status = -1;
/// The algorithm is unknown.
pub const TUGHRA_ERROR_ALGORITHM: tughra_status = -2;
/// The rule is unknown, or is for Ed25519 only.
pub const TUGHRA_ERROR_RULE: tughra_status = -3;
/// The seed has the wrong length.
pub const TUGHRA_ERROR_SEED_LENGTH: tughra_status = -4;
/// An output buffer has not exactly the length of the result.
pub const TUGHRA_ERROR_OUTPUT_LENGTH: tughra_status = -5;
/// The operating system gave no random bytes.
pub const TUGHRA_ERROR_NO_RANDOMNESS: tughra_status = -6;
/// A bug in Tughra, which was stopped before it reached the caller.
pub const TUGHRA_ERROR_INTERNAL: tughra_status = -7;

/// cbindgen:ignore
const ENGINE_ERRORS: &[(tughra_status, Error)] = &[
    (TUGHRA_INVALID_MISMATCH, Error::Mismatch),
    (TUGHRA_INVALID_KEY_LENGTH, Error::KeyLength),
    (TUGHRA_INVALID_SIGNATURE_LENGTH, Error::SignatureLength),
    (TUGHRA_INVALID_KEY_STRAY_BITS, Error::KeyStrayBits),
    (TUGHRA_INVALID_KEY_NOT_ON_CURVE, Error::KeyNotOnCurve),
    (TUGHRA_INVALID_KEY_NOT_CANONICAL, Error::KeyNotCanonical),
    (TUGHRA_INVALID_KEY_SMALL_ORDER, Error::KeySmallOrder),
    (TUGHRA_INVALID_S_OUT_OF_RANGE, Error::SOutOfRange),
    (TUGHRA_INVALID_R_STRAY_BITS, Error::RStrayBits),
    (TUGHRA_INVALID_R_NOT_CANONICAL, Error::RNotCanonical),
    (TUGHRA_INVALID_R_SMALL_ORDER, Error::RSmallOrder),
    (TUGHRA_INVALID_R_NOT_ON_CURVE, Error::RNotOnCurve),
    (TUGHRA_ERROR_SEED_LENGTH, Error::SeedLength),
    (TUGHRA_ERROR_NO_RANDOMNESS, Error::NoRandomness),
];

/// A status other than `TUGHRA_OK`.
pub(crate) struct Failure(pub tughra_status);

impl From<tughra_status> for Failure {
    fn from(status: tughra_status) -> Self {
        Self(status)
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self(ENGINE_ERRORS.iter().find(|known| known.1 == error).map_or(TUGHRA_ERROR_INTERNAL, |known| known.0))
    }
}

/// A status in English. The text is never null, lasts as long as the library, and must not be freed.
#[unsafe(no_mangle)]
pub extern "C" fn tughra_status_message(status: tughra_status) -> *const c_char {
    static ENGINE_MESSAGES: LazyLock<Vec<CString>> =
        LazyLock::new(|| ENGINE_ERRORS.iter().map(|known| c_text(known.1)).collect());
    let message: &CStr = match status {
        TUGHRA_OK => c"valid, or done",
        TUGHRA_INVALID_RECORDS => c"at least one record is not valid",
        TUGHRA_ERROR_POINTER => c"a pointer is null or misaligned, or a length is impossibly large",
        TUGHRA_ERROR_ALGORITHM => c"the algorithm must be TUGHRA_ED25519 or TUGHRA_ED448",
        TUGHRA_ERROR_RULE => c"the rule is unknown, or is for Ed25519 only",
        TUGHRA_ERROR_OUTPUT_LENGTH => c"an output buffer has not exactly the length of the result",
        TUGHRA_ERROR_INTERNAL => c"a bug in Tughra",
        _ => match ENGINE_ERRORS.iter().position(|known| known.0 == status) {
            Some(index) => &ENGINE_MESSAGES[index],
            None => c"unknown status",
        },
    };
    message.as_ptr()
}

/// The back end in use: "portable", "avx2" or "ifma". Null if TUGHRA_BACKEND names one that is unknown or that the
/// processor lacks; the other calls then use the fastest that it has.
#[unsafe(no_mangle)]
pub extern "C" fn tughra_backend() -> *const c_char {
    static NAME: LazyLock<Option<CString>> = LazyLock::new(|| Backend::selected().ok().map(c_text));
    NAME.as_deref().map_or(std::ptr::null(), CStr::as_ptr)
}

/// The library's version, such as "0.1.0".
#[unsafe(no_mangle)]
pub extern "C" fn tughra_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}

fn c_text(text: impl ToString) -> CString {
    CString::new(text.to_string()).unwrap_or_default()
}
