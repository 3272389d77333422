//! What OpenSSH's signatures need beyond a key: lists of allowed signers and of revoked keys, and ssh-agent.

mod agent;
mod allowed;
mod line;
mod list;
mod pattern;
mod revoked;
mod signature;
mod signer;
mod time;
pub(crate) mod wire;

pub use agent::Agent;
pub use allowed::AllowedSigners;
pub(crate) use list::List;
pub use revoked::RevokedKeys;
pub(crate) use signature::{BEGIN, LABEL, Signature, sign};
pub use signer::Signer;
pub use time::parse_time;

/// Reads an SSH signature as ssh-keygen does, and so not in the wrappings that [`crate::Signature::parse`] takes.
pub fn parse_signature(file: &[u8]) -> crate::Result<crate::Signature> {
    if file.len() > crate::MAX_SIGNATURE_BYTES {
        return Err(crate::Invalid::Malformed("it is over 256 KiB").into());
    }
    Signature::parse_strictly(file).map(|signature| crate::Signature(crate::signature::Kind::Ssh(signature)))
}
