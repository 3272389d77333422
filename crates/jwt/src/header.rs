//! The parts of a header that count. `jwk`, `jku`, `x5c` and `x5u` are never looked at.

use crate::error::quote;
use crate::{Algorithm, Invalid, json, repeats};

pub struct Header {
    pub algorithm: Algorithm,
    pub key_id: Option<String>,
    pub token_type: Option<String>,
}

impl Header {
    pub fn parse(bytes: &[u8]) -> Result<Self, Invalid> {
        let mut members = Vec::new();
        let text = json::object_text("header", bytes)?;
        json::members("header", text, |name, value| members.push((name, value)))?;
        repeats::check("header", text)?;
        let value = |wanted| members.iter().find(|(name, _)| name == wanted).map(|&(_, value)| value);
        let text = |name| {
            let string = |value| {
                serde_json::from_str::<String>(value).map_err(|_| Invalid::WrongType { name, expected: "a string" })
            };
            value(name).map(string).transpose()
        };

        let name = text("alg")?.ok_or(Invalid::Missing("alg"))?;
        if name.eq_ignore_ascii_case("none") {
            return Err(Invalid::Unsigned);
        }
        let algorithm = Algorithm::from_exact_name(&name).ok_or_else(|| Invalid::UnknownAlgorithm(quote(&name)))?;
        if let Some(extensions) = value("crit") {
            return Err(Invalid::Extension(format!("crit is {}", quote(extensions))));
        }
        // RFC 7797 demands `crit` with it. Ignored, it would make one signature mean two payloads.
        if value("b64").is_some_and(|encoded| encoded != "true") {
            return Err(Invalid::Extension("b64, for a payload that is not encoded".into()));
        }
        Ok(Self { algorithm, key_id: text("kid")?, token_type: text("typ")? })
    }
}

/// RFC 7515, section 4.1.9: case does not matter, and `application/` may be left out.
pub fn is_same_type(one: &str, other: &str) -> bool {
    fn subtype(name: &str) -> &str {
        name.split_once('/').filter(|(kind, _)| kind.eq_ignore_ascii_case("application")).map_or(name, |(_, rest)| rest)
    }
    subtype(one).eq_ignore_ascii_case(subtype(other))
}
