use std::borrow::Cow;
use std::fmt;
use std::sync::OnceLock;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use serde::de::DeserializeOwned;

use crate::algorithm::Allowed;
use crate::claims::{Policy, Registered};
use crate::compact::{Parts, other_format};
use crate::error::quote;
use crate::header::{Header, is_same_type};
use crate::{Algorithm, Invalid, KeySet, json};

/// An issuer writes the same header on every token of a key.
const REMEMBERED_HEADERS: usize = 8;
const MAX_REMEMBERED_BYTES: usize = 4 << 10;

/// Checks tokens against fixed keys and demands. Build it once, and share it between threads.
///
/// The key decides the algorithm, and keys or URLs inside a token are never used. By default `exp` is required, `nbf`
/// is checked if present, there is no leeway, and a token with `aud` is refused until [`Verifier::audience`] names it.
pub struct Verifier {
    pub(crate) keys: KeySet,
    policy: Policy,
    algorithms: Allowed,
    token_type: Option<String>,
    allow_padding: bool,
    clock: Box<dyn Fn() -> SystemTime + Send + Sync>,
    /// Filled only from tokens whose signatures held.
    headers: [OnceLock<(String, Route)>; REMEMBERED_HEADERS],
}

/// What a header means for these keys, under the verifier's algorithms.
#[derive(Clone)]
pub(crate) struct Route {
    algorithm: Algorithm,
    token_type: Option<String>,
    pub candidates: Vec<usize>,
    /// The skipped key that the header may mean.
    suspect: Option<usize>,
}

/// A token whose header is acceptable, and whose signature has yet to be checked.
pub(crate) struct Opened<'a> {
    pub parts: Parts<'a>,
    pub route: Cow<'a, Route>,
    /// The payload, and then the signature.
    bytes: Vec<u8>,
    payload_len: usize,
}

impl Opened<'_> {
    pub fn payload(&self) -> &[u8] {
        &self.bytes[..self.payload_len]
    }

    pub fn signature(&self) -> &[u8] {
        &self.bytes[self.payload_len..]
    }
}

impl Verifier {
    /// A verifier with the default demands.
    pub fn new(keys: KeySet) -> Self {
        Self {
            keys,
            policy: Policy::default(),
            algorithms: Allowed::ANY,
            token_type: None,
            allow_padding: false,
            clock: Box::new(SystemTime::now),
            headers: Default::default(),
        }
    }

    /// Requires `aud` to name this audience. Each further call adds another that will do.
    #[must_use]
    pub fn audience(mut self, audience: impl Into<String>) -> Self {
        self.policy.audiences.push(audience.into());
        self
    }

    /// Accepts a token for any audience, if none has been named.
    #[must_use]
    pub fn allow_any_audience(mut self) -> Self {
        self.policy.any_audience = true;
        self
    }

    /// Requires `iss` to be this issuer. Each further call adds another that will do.
    #[must_use]
    pub fn issuer(mut self, issuer: impl Into<String>) -> Self {
        self.policy.issuers.push(issuer.into());
        self
    }

    /// Requires the header's `typ` to be this, such as `at+jwt`.
    #[must_use]
    pub fn token_type(mut self, token_type: impl Into<String>) -> Self {
        self.token_type = Some(token_type.into());
        self
    }

    /// Accepts only these of the algorithms that the keys allow. `EdDSA` and the name of a key's curve mean the same.
    #[must_use]
    pub fn algorithms(mut self, algorithms: &[Algorithm]) -> Self {
        self.algorithms = algorithms.iter().copied().collect();
        self.headers = Default::default();
        self
    }

    /// Accepts a token without `exp`. One that has it is still checked.
    #[must_use]
    pub fn allow_no_expiry(mut self) -> Self {
        self.policy.expiry_optional = true;
        self
    }

    /// Accepts `=` padding, which some issuers write. The signature is checked over the bytes as received.
    #[must_use]
    pub fn allow_padding(mut self) -> Self {
        self.allow_padding = true;
        self
    }

    /// Allows for clocks that differ by this much, on `exp` and `nbf`.
    #[must_use]
    pub fn leeway(mut self, leeway: Duration) -> Self {
        self.policy.leeway = leeway;
        self
    }

    /// Takes the time from here, and not from the system.
    #[must_use]
    pub fn clock(mut self, now: impl Fn() -> SystemTime + Send + Sync + 'static) -> Self {
        self.clock = Box::new(now);
        self
    }

    /// Checks a JWT's signature and claims, and gives the claims as the caller's type.
    /// `Box<serde_json::value::RawValue>` takes them exactly as they were signed.
    pub fn verify<Claims: DeserializeOwned>(&self, token: &str) -> Result<Claims, Invalid> {
        self.accept(&self.verify_jws(token)?, self.now())
    }

    /// Checks the header and signature of a JWS whose payload is any bytes. No claim is checked, not even `exp`.
    pub fn verify_jws(&self, token: &str) -> Result<Vec<u8>, Invalid> {
        let mut opened = self.open(token)?;
        self.settle(&opened, self.is_signed(&opened))?;
        opened.bytes.truncate(opened.payload_len);
        Ok(opened.bytes)
    }

    pub(crate) fn open<'a>(&'a self, token: &'a str) -> Result<Opened<'a>, Invalid> {
        self.open_compact(token).map_err(|refusal| other_format(token).unwrap_or(refusal))
    }

    fn open_compact<'a>(&'a self, token: &'a str) -> Result<Opened<'a>, Invalid> {
        let parts = Parts::split(token, self.allow_padding)?;
        let route = match self.headers.iter().map_while(OnceLock::get).find(|(header, _)| header == parts.header) {
            Some((_, route)) => Cow::Borrowed(route),
            None => {
                let header = Header::parse(&parts.decode_header()?)?;
                let suspect = self.keys.suspect(header.key_id.as_deref());
                let mut candidates =
                    self.keys.candidates(&header).map_err(|cause| self.keys.explain(cause, suspect))?;
                let names = self.algorithms.and(Allowed::synonyms_of(header.algorithm));
                candidates.retain(|&index| self.keys.key(index).allowed.and(names).iter().next().is_some());
                if candidates.is_empty() {
                    return Err(Invalid::WrongAlgorithm {
                        found: header.algorithm,
                        wanted: self.algorithms.to_string(),
                    });
                }
                Cow::Owned(Route { algorithm: header.algorithm, token_type: header.token_type, candidates, suspect })
            }
        };
        let payload = parts.decode_payload()?;
        Ok(Opened { parts, route, payload_len: payload.len(), bytes: parts.decode_signature(payload)? })
    }

    pub(crate) fn is_signed(&self, token @ Opened { parts, route, .. }: &Opened) -> bool {
        route.candidates.iter().any(|&index| self.keys.holds(index, route.algorithm, parts.signed, token.signature()))
    }

    /// Finishes the header's checks, given the verdict on the signature.
    pub(crate) fn settle(&self, token @ Opened { parts, route, .. }: &Opened, is_signed: bool) -> Result<(), Invalid> {
        if !is_signed {
            let der = self.keys.key(route.candidates[0]).refusal_of_der(route.algorithm, token.signature());
            return Err(der.unwrap_or_else(|| self.keys.explain(Invalid::Signature, route.suspect)));
        }
        if matches!(route, Cow::Owned(_)) && parts.header.len() <= MAX_REMEMBERED_BYTES {
            let entry = || (parts.header.into(), route.clone().into_owned());
            _ = self.headers.iter().any(|slot| slot.get_or_init(entry).0 == parts.header);
        }
        match (route.token_type.as_deref(), &self.token_type) {
            (found, Some(wanted)) if !found.is_some_and(|found| is_same_type(found, wanted)) => {
                Err(Invalid::WrongTokenType { found: quote(found.unwrap_or("missing")), wanted: wanted.clone() })
            }
            _ => Ok(()),
        }
    }

    pub(crate) fn now(&self) -> f64 {
        (self.clock)()
            .duration_since(UNIX_EPOCH)
            .map_or_else(|before| -before.duration().as_secs_f64(), |after| after.as_secs_f64())
    }

    /// Checks the claims of a payload whose signature has held.
    pub(crate) fn accept<Claims: DeserializeOwned>(&self, payload: &[u8], now: f64) -> Result<Claims, Invalid> {
        let claims = self.check_claims(payload, now)?;
        serde_json::from_str(claims).map_err(|error| Invalid::Claims(quote(&error.to_string())))
    }

    fn check_claims<'a>(&self, payload: &'a [u8], now: f64) -> Result<&'a str, Invalid> {
        let claims = json::object_text("payload", payload)?;
        Registered::parse(claims)?.check(&self.policy, now)?;
        Ok(claims)
    }
}

impl fmt::Debug for Verifier {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Verifier").field("keys", &self.keys).field("policy", &self.policy).finish_non_exhaustive()
    }
}
