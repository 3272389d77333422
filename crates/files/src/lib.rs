//! Detached signatures of files of any size, in constant memory: OpenSSH's SSHSIG, minisign's, and raw EdDSA.
//!
//! ```
//! use tughra_files::{Format, Options, Signature};
//! use tughra_keys::{Algorithm, SecretKey};
//!
//! let key = SecretKey::generate(Algorithm::Ed25519)?;
//! let options = Options::default();
//! let file = tughra_files::sign(&key, Format::SshSig, &options, &b"release 1.0"[..])?.to_bytes();
//!
//! let signature = Signature::parse(&file)?;
//! signature.verify(&[key.public_key()?], &options, &b"release 1.0"[..])?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Every verdict is that of [`Rule::Strict`](tughra_eddsa::Rule::Strict). [`ssh`] has what a signer for git needs.

#![forbid(unsafe_code)]

mod error;
mod minisign;
mod options;
mod raw;
mod signature;
pub mod ssh;
mod stream;

use std::io::{Read, Seek};

use tughra_keys::SecretKey;

pub use error::{Error, Invalid};
pub use options::{Format, Options, Variant};
use signature::Kind;
pub use signature::{MAX_SIGNATURE_BYTES, Signature, Verified};

type Result<T, E = Error> = std::result::Result<T, E>;

/// Signs what a reader holds.
///
/// A raw signature that is not prehashed needs two passes, so for it the data is first copied to an unnamed temporary
/// file. [`sign_seekable`] avoids that.
pub fn sign(key: &SecretKey, format: Format, options: &Options, mut data: impl Read) -> Result<Signature> {
    options.check(format, key.algorithm())?;
    Ok(Signature(match format {
        Format::SshSig => Kind::Ssh(ssh::sign(key, options, &mut data)?),
        Format::Minisign => Kind::Minisign(minisign::Signature::sign(key, options, &mut data)?),
        Format::Raw if options.variant == Variant::Prehash => Kind::Raw(raw::sign_prehashed(key, options, &mut data)?),
        Format::Raw => Kind::Raw(raw::sign_in_two_passes(key, options, stream::spool(&mut data)?)?),
    }))
}

/// Signs from a reader's position to its end. If two passes are needed and read different bytes, nothing is signed.
pub fn sign_seekable(key: &SecretKey, format: Format, options: &Options, data: impl Read + Seek) -> Result<Signature> {
    if format != Format::Raw || options.variant == Variant::Prehash {
        return sign(key, format, options, data);
    }
    options.check(format, key.algorithm())?;
    Ok(Signature(Kind::Raw(raw::sign_in_two_passes(key, options, data)?)))
}
