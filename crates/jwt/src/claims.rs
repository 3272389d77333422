//! The registered claims of RFC 7519, section 4.1, and what a verifier demands of them.

use std::borrow::Cow;
use std::fmt;
use std::time::Duration;

use serde::Deserializer as _;
use serde::de::{MapAccess, Visitor};
use serde_json::value::RawValue;

use crate::error::quote;
use crate::json::{OneOrSeveral as Audience, Text};
use crate::repeats::{self, Sieve};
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

/// Reads the claims in one pass, and keeps what is needed to explain a failure.
struct Reading<'a> {
    claims: Registered<'a>,
    /// The name of the last registered claim, and the type that its value must have.
    last: (&'static str, &'static str),
    names: Sieve,
    within_value: Result<(), Invalid>,
}

impl Reading<'_> {
    fn expect(&mut self, name: &'static str, kind: &'static str) {
        self.last = (name, kind);
    }
}

impl<'a> Visitor<'a> for &mut Reading<'a> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<M: MapAccess<'a>>(self, mut map: M) -> Result<(), M::Error> {
        const TIME: &str = "a number of seconds";
        while let Some(Text(name)) = map.next_key()? {
            self.names.add(&name);
            match &*name {
                "iss" => {
                    self.expect("iss", "a string");
                    self.claims.issuer = Some(map.next_value::<Text>()?.0);
                }
                "aud" => {
                    self.expect("aud", "a string or an array of strings");
                    self.claims.audience = Some(map.next_value()?);
                }
                "exp" => {
                    self.expect("exp", TIME);
                    self.claims.expiry = Some(map.next_value()?);
                }
                "nbf" => {
                    self.expect("nbf", TIME);
                    self.claims.not_before = Some(map.next_value()?);
                }
                // Clocks differ, so a time of issue in the future is no fault.
                "iat" => {
                    self.expect("iat", TIME);
                    map.next_value::<f64>()?;
                }
                _ => {
                    let value = map.next_value::<&RawValue>()?.get();
                    if value.starts_with(['{', '[']) && value.contains(':') && self.within_value.is_ok() {
                        self.within_value = repeats::check("payload", value);
                    }
                }
            }
        }
        Ok(())
    }
}

impl<'a> Registered<'a> {
    /// `claims` begins as an object does. The whole of it is checked to be JSON.
    pub fn parse(claims: &'a str) -> Result<Self, Invalid> {
        let mut reading =
            Reading { claims: Self::default(), last: ("", ""), names: Sieve::default(), within_value: Ok(()) };
        let mut reader = serde_json::Deserializer::from_str(claims);
        match reader.deserialize_map(&mut reading).and_then(|()| reader.end()) {
            Err(error) if error.is_data() => {
                return Err(Invalid::WrongType { name: reading.last.0, expected: reading.last.1 });
            }
            Err(error) => return Err(json::not_json("payload", &error)),
            Ok(()) if reading.names.may_repeat => repeats::check("payload", claims)?,
            Ok(()) => reading.within_value?,
        }
        Ok(reading.claims)
    }

    pub fn has_expiry(&self) -> bool {
        self.expiry.is_some()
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
