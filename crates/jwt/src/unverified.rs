use serde::de::DeserializeOwned;

use crate::compact::{Parts, other_format};
use crate::error::quote;
use crate::{Invalid, json};

/// What a token says, when nothing has been checked. Anyone could have written it.
///
/// It is for showing a token, or for choosing the verifier that will check it.
#[derive(Clone, Debug)]
pub struct Unverified<Claims> {
    header: String,
    claims: Claims,
}

impl<Claims: DeserializeOwned> Unverified<Claims> {
    /// Decodes a token, even one that a verifier would refuse for its header, padding or claims.
    pub fn parse(token: &str) -> Result<Self, Invalid> {
        let parts = other_format(token).map_or_else(|| Parts::split(token, true), Err)?;
        let object = |part, bytes: &[u8]| {
            let text = json::object_text(part, bytes)?;
            json::members(part, text, |_, _| {}).map(|()| text.to_owned())
        };
        let (header, payload) =
            (object("header", &parts.decode_header()?)?, object("payload", &parts.decode_payload()?)?);
        let claims = serde_json::from_str(&payload).map_err(|error| Invalid::Claims(quote(&error.to_string())))?;
        Ok(Self { header, claims })
    }

    /// The header's JSON.
    pub fn untrusted_header(&self) -> &str {
        &self.header
    }

    /// The claims.
    pub fn untrusted_claims(&self) -> &Claims {
        &self.claims
    }
}
