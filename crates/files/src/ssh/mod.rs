//! What OpenSSH's signatures need beyond a key: lists of allowed signers and of revoked keys, and ssh-agent.

mod agent;
mod allowed;
mod revoked;
mod signature;
mod wire;

pub use agent::Agent;
pub use allowed::{AllowedSigners, parse_time};
pub use revoked::RevokedKeys;
pub(crate) use signature::{Signature, sign};
