//! The registered claims of RFC 7519, section 4.1, and what a verifier demands of them.

use std::borrow::Cow;
use std::time::Duration;

use crate::error::quote;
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
pub struct Registered<'a> {
    issuer: Option<Cow<'a, str>>,
    audience: Option<Audience<'a>>,
    expiry: Option<f64>,
    not_before: Option<f64>,
}

enum Audience<'a> {
    One([Cow<'a, str>; 1]),
    Several(Vec<Cow<'a, str>>),
}

fn typed<'a, T>(
    name: &'static str,
    value: Option<&'a str>,
    expected: &'static str,
    read: impl FnOnce(&'a str) -> Option<T>,
) -> Result<Option<T>, Invalid> {
    value.map(|value| read(value).ok_or(Invalid::WrongType { name, expected })).transpose()
}

fn time(name: &'static str, value: Option<&str>) -> Result<Option<f64>, Invalid> {
    // Of valid JSON, only a number parses.
    typed(name, value, "a number of seconds", |value| value.parse().ok().filter(|seconds: &f64| seconds.is_finite()))
}

impl<'a> Registered<'a> {
    pub fn parse(claims: &'a str) -> Result<Self, Invalid> {
        let (mut values, mut repeated) = ([None; 7], None);
        json::members("payload", claims, |name, value| {
            let at =
                ["iss", "aud", "exp", "nbf", "iat", "sub", "jti"].iter().position(|registered| *registered == name);
            if at.is_some_and(|at| values[at].replace(value).is_some()) {
                repeated = Some(name);
            }
        })?;
        if let Some(name) = repeated {
            return Err(Invalid::Repeated { part: "payload", name: name.into() });
        }
        let [iss, aud, exp, nbf, iat, ..] = values;
        // Clocks differ, so a time of issue in the future is no fault.
        time("iat", iat)?;
        let audience = |value| match json::string(value) {
            Some(one) => Some(Audience::One([one])),
            None => json::strings(value).map(Audience::Several),
        };
        Ok(Self {
            expiry: time("exp", exp)?,
            not_before: time("nbf", nbf)?,
            issuer: typed("iss", iss, "a string", json::string)?,
            audience: typed("aud", aud, "a string or an array of strings", audience)?,
        })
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
