//! JSON Web Tokens and compact JWS: EdDSA on Tughra's engine, and HS, RS, PS and ES on aws-lc-rs.
//!
//! ```
//! use tughra_jwt::{KeySet, Signer, Verifier};
//! use tughra_keys::{Algorithm, SecretKey};
//!
//! #[derive(serde::Serialize, serde::Deserialize)]
//! struct Claims {
//!     sub: String,
//!     aud: String,
//!     exp: u64,
//! }
//!
//! let key = SecretKey::generate(Algorithm::Ed25519)?;
//! let token = Signer::new(&key)?.sign(&Claims { sub: "user-1".into(), aud: "api".into(), exp: 4_102_444_800 })?;
//!
//! // Build it once, and share it between threads.
//! let verifier = Verifier::new(KeySet::from_public(&key.public_key()?)?).audience("api");
//! let claims: Claims = verifier.verify(&token)?;
//! assert_eq!(claims.sub, "user-1");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#![forbid(unsafe_code)]

mod algorithm;
mod claims;
mod compact;
mod error;
mod header;
mod json;
mod key;
mod key_kind;
mod key_set;
mod many;
mod repeats;
mod signer;
mod unverified;
mod verifier;

pub use algorithm::Algorithm;
pub use compact::{MAX_TOKEN_BYTES, bare_token};
pub use error::{Error, Invalid};
pub use json::MAX_DEPTH;
pub use key_kind::KeyKind;
pub use key_set::KeySet;
pub use signer::{Issued, Signer};
pub use unverified::Unverified;
pub use verifier::Verifier;
