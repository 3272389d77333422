//! `tughra jwt sign`.

use std::collections::HashMap;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use serde::de::IgnoredAny;
use tughra_jwt::{Algorithm, MAX_TOKEN_BYTES, Signer};

use super::{hmac_secret, parse_duration};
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

    /// The key file is a shared secret itself, for HS256, HS384 or HS512
    #[arg(long)]
    hmac: bool,

    /// EdDSA, Ed25519, Ed448, or HS, RS, PS or ES with 256, 384 or 512 [default: the key's own]
    #[arg(long, value_name = "A")]
    alg: Option<Algorithm>,

    /// The header's kid; in a JWK set, it chooses the key [default: the key's own]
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
        // Claims that are no JSON object are left as they are, for the library to say what is wrong.
        let names = serde_json::from_str::<HashMap<String, IgnoredAny>>(&text).ok();
        let has_expiry = names.as_ref().is_some_and(|names| names.contains_key("exp"));
        let claims = match (self.expires_in, names) {
            (Some(_), _) if has_expiry => {
                return Err(Error::Usage("the claims have an exp, so leave out --expires-in"));
            }
            (Some(span), Some(names)) => {
                let expiry = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default() + span;
                let members = text.trim_end().strip_suffix('}').unwrap_or_default();
                format!("{members}{}\"exp\":{}}}", if names.is_empty() { "" } else { "," }, expiry.as_secs())
            }
            _ => text.to_string(),
        };
        let token =
            signer.sign_json(&claims).map_err(|error| Error::Token(super::Error::File(self.claims.clone(), error)))?;
        if !has_expiry && self.expires_in.is_none() {
            crate::warn("the token has no exp, so it never expires and verifiers may refuse it; see --expires-in");
        }
        output::print(token + "\n")
    }

    fn signer(&self) -> Result<Signer, Error> {
        let key = match self.hmac {
            true => hmac_secret(&KeyFile::read(&self.key.key, &self.key.passwords)?)?,
            false => self.key.load(self.kid.as_deref())?,
        };
        let signer = self.alg.map_or_else(|| Signer::new(&key), |algorithm| Signer::with_algorithm(&key, algorithm));
        let signer = signer.map_err(|error| Error::Token(super::Error::File(self.key.key.clone(), error)))?;
        let key_id = self.kid.as_deref().or(key.labels().key_id.as_deref());
        Ok(signer.key_id(key_id).token_type(Some(self.typ.as_str()).filter(|name| !name.is_empty())))
    }
}
