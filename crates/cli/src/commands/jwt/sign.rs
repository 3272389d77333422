//! `tughra jwt sign`.

use std::time::Duration;

use tughra_jwt::{Algorithm, MAX_TOKEN_BYTES, Signer};

use super::parse_duration;
use crate::error::Error;
use crate::input::Input;
use crate::key_file::{KeyFile, SigningKey};
use crate::output;

/// Room for indentation, which is removed.
const MAX_CLAIMS_BYTES: usize = 16 * MAX_TOKEN_BYTES;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    key: SigningKey,

    /// The key file is a shared secret, for HS256, HS384 or HS512: its line of text, its bytes or its oct JWKs
    #[arg(long)]
    hmac: bool,

    /// EdDSA, Ed25519, Ed448, or HS, RS, PS or ES with 256, 384 or 512 [default: the key's own]
    #[arg(long, value_name = "A")]
    alg: Option<Algorithm>,

    /// The header's kid; among several keys, it chooses one; '' leaves it out [default: as `key jwks` publishes it]
    #[arg(long, value_name = "ID")]
    kid: Option<String>,

    /// The header's typ
    #[arg(long, value_name = "TYPE", default_value = "JWT")]
    typ: String,

    /// Add exp, this far from now: seconds, or a span such as 15m or 7d
    #[arg(long, value_name = "SPAN", value_parser = parse_duration)]
    expires_in: Option<Duration>,

    /// The claims, as a JSON object; - is standard input
    #[arg(value_name = "CLAIMS_FILE")]
    claims: Input,
}

impl Arguments {
    pub fn run(&self) -> Result<(), Error> {
        let signer = self.signer()?;
        let text = self.claims.read_text(MAX_CLAIMS_BYTES)?;
        let issued =
            signer.issue(&text, self.expires_in).map_err(|error| super::Error::File(self.claims.clone(), error))?;
        if !issued.expires {
            crate::warn("the token has no exp, so it never expires and verifiers may refuse it; see --expires-in");
        }
        output::print(issued.token + "\n")
    }

    fn signer(&self) -> Result<Signer, Error> {
        let name = self.kid.as_deref().filter(|name| !name.is_empty());
        let key = if self.hmac {
            let file = KeyFile::read_hmac(&self.key.key, &self.key.passwords)?;
            file.secret(file.parse_hmac()?.choose(name).map_err(|error| file.fault(error))?)?.0
        } else {
            self.key.load(name)?
        };
        let signer = self.alg.map_or_else(|| Signer::new(&key), |algorithm| Signer::with_algorithm(&key, algorithm));
        let signer = signer.map_err(|error| Error::Token(super::Error::File(self.key.key.clone(), error)))?;
        let signer = if self.kid.is_some() { signer.key_id(name) } else { signer };
        Ok(signer.token_type(Some(self.typ.as_str()).filter(|name| !name.is_empty())))
    }
}
