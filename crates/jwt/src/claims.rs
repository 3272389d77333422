//! The registered claims of RFC 7519, section 4.1, and what a verifier demands of them.

use std::borrow::Cow;
use std::time::Duration;
use std::{fmt, mem};

use serde::de::{IgnoredAny, MapAccess, Visitor};
use serde::{Deserialize, Deserializer as _};

use crate::error::quote;
use crate::json::{OneOrSeveral as Audience, Text};
use crate::{Invalid, json};

#[derive(Clone, Debug, Default)]
pub struct Policy {
    pub issuers: Vec<String>,
    pub audiences: Vec<String>,
    pub any_audience: bool,
    pub expiry_optional: bool,
    pub leeway: Duration,
}

/// The claims that are checked, each of the right type. Times are in seconds since 1970.
#[derive(Default)]
pub struct Registered<'a> {
    issuer: Option<Cow<'a, str>>,
    audience: Option<Audience<'a>>,
    expiry: Option<f64>,
    not_before: Option<f64>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(field_identifier, rename_all = "lowercase")]
enum Name {
    Iss,
    Aud,
    Exp,
    Nbf,
    Iat,
    Sub,
    Jti,
    #[serde(other)]
    Unregistered,
}

impl Name {
    /// Its spelling, and the type of its value.
    fn describe(self) -> (&'static str, &'static str) {
        let name = ["iss", "aud", "exp", "nbf", "iat", "sub", "jti", ""][self as usize];
        match self {
            Self::Iss => (name, "a string"),
            Self::Aud => (name, "a string or an array of strings"),
            _ => (name, "a number of seconds"),
        }
    }
}

/// Reads the claims in one pass, and keeps what is needed to explain a failure.
struct Reading<'a> {
    claims: Registered<'a>,
    last: Name,
    repeated: Option<Name>,
}

impl<'a> Visitor<'a> for &mut Reading<'a> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<M: MapAccess<'a>>(self, mut map: M) -> Result<(), M::Error> {
        let mut seen = [false; Name::Unregistered as usize];
        while let Some(name) = map.next_key()? {
            self.last = name;
            if seen.get_mut(name as usize).is_some_and(|seen| mem::replace(seen, true)) {
                self.repeated = Some(name);
            }
            match name {
                Name::Iss => self.claims.issuer = Some(map.next_value::<Text>()?.0),
                Name::Aud => self.claims.audience = Some(map.next_value()?),
                Name::Exp => self.claims.expiry = Some(map.next_value()?),
                Name::Nbf => self.claims.not_before = Some(map.next_value()?),
                // Clocks differ, so a time of issue in the future is no fault.
                Name::Iat => _ = map.next_value::<f64>()?,
                Name::Sub | Name::Jti | Name::Unregistered => _ = map.next_value::<IgnoredAny>()?,
            }
        }
        Ok(())
    }
}

impl<'a> Registered<'a> {
    /// `claims` begins as an object does. The whole of it is checked to be JSON.
    pub fn parse(claims: &'a str) -> Result<Self, Invalid> {
        let mut reading = Reading { claims: Self::default(), last: Name::Unregistered, repeated: None };
        let mut reader = serde_json::Deserializer::from_str(claims);
        match (reader.deserialize_map(&mut reading).and_then(|()| reader.end()), reading.repeated) {
            (_, Some(name)) => Err(Invalid::Repeated { part: "payload", name: name.describe().0.into() }),
            (Err(error), _) if error.is_data() => {
                let (name, expected) = reading.last.describe();
                Err(Invalid::WrongType { name, expected })
            }
            (Err(error), _) => Err(json::not_json("payload", &error)),
            (Ok(()), None) => Ok(reading.claims),
        }
    }

    pub fn check(&self, policy: &Policy, now: f64) -> Result<(), Invalid> {
        let leeway = policy.leeway.as_secs_f64();
        let span = |seconds| Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX);
        match self.expiry {
            Some(expiry) if now >= expiry + leeway => return Err(Invalid::Expired(span(now - expiry))),
            None if !policy.expiry_optional => return Err(Invalid::Missing("exp")),
            _ => {}
        }
        if let Some(start) = self.not_before.filter(|&start| now + leeway < start) {
            return Err(Invalid::NotYetValid(span(start - now)));
        }
        let issuer = self.issuer.as_slice();
        if !policy.issuers.is_empty() && !overlap(issuer, &policy.issuers) {
            return Err(Invalid::WrongIssuer { found: list(issuer), wanted: policy.issuers.join(" or ") });
        }
        let audience: &[_] = match &self.audience {
            Some(Audience::One(one)) => one,
            Some(Audience::Several(several)) => several,
            None => &[],
        };
        match policy.audiences.is_empty() {
            true if self.audience.is_some() && !policy.any_audience => Err(Invalid::UnexpectedAudience(list(audience))),
            false if !overlap(audience, &policy.audiences) => {
                Err(Invalid::WrongAudience { found: list(audience), wanted: policy.audiences.join(" or ") })
            }
            _ => Ok(()),
        }
    }
}

fn overlap(found: &[Cow<str>], wanted: &[String]) -> bool {
    found.iter().any(|name| wanted.iter().any(|wanted| wanted == name))
}

fn list(names: &[Cow<str>]) -> String {
    if names.is_empty() { "missing".into() } else { quote(&names.join(", ")) }
}
