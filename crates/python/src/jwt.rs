//! Tokens. Claims cross as JSON text, which `tughra.jwt` reads and writes.

use std::time::{Duration, UNIX_EPOCH};

use pyo3::IntoPyObjectExt;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyList, PyString};
use serde_json::value::RawValue;
use tughra_jwt::{Algorithm, KeySet, Signer, Unverified, Verifier, bare_token};
use tughra_keys::KeyFile;

use crate::argument::{self as arg, Argument, Bytes, KeySource, Options, named, take, wrong_type};
use crate::error::{OrRaise, Raise};
use crate::interrupt::{self, LONG_FILE_BYTES, SHORT_ROWS};
use crate::keys::{SigningKey, VerifyingKey};

/// The tokens checked between two looks for Ctrl-C.
const BATCH_TOKENS: usize = 8192;

type Claims = Box<RawValue>;

#[pyclass(frozen, module = "tughra._native")]
pub struct TokenSigner(Signer);

#[pymethods]
impl TokenSigner {
    #[new]
    fn new(#[pyo3(from_py_with = arg::key)] key: &SigningKey, header: Bound<'_, PyDict>) -> PyResult<Self> {
        let header = Options(header);
        let signer = match header.named_or_none("alg")? {
            Some(algorithm) => Signer::with_algorithm(&key.key, algorithm),
            None => Signer::new(&key.key),
        };
        let mut signer = signer.or_raise()?.token_type(header.get::<Option<String>>("typ")?.as_deref());
        if let Some(kid) = header.get::<Option<String>>("kid")? {
            signer = signer.key_id(Some(kid.as_str()).filter(|kid| !kid.is_empty()));
        }
        Ok(Self(signer))
    }

    fn sign(&self, py: Python<'_>, claims: &str, lifetime: Option<Duration>) -> PyResult<String> {
        py.detach(|| self.0.issue(claims, lifetime)).map(|issued| issued.token).or_raise()
    }
}

/// Those that `tughra.jwt` has converted. The rest are [`Options`].
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
struct Demands {
    audience: Vec<String>,
    issuer: Vec<String>,
    algorithms: Option<Vec<String>>,
    leeway: Duration,
    now: Option<f64>,
}

#[pyclass(frozen, module = "tughra._native")]
pub struct TokenVerifier {
    verifier: Verifier,
    #[pyo3(get)]
    skipped: Vec<String>,
}

#[pymethods]
impl TokenVerifier {
    #[new]
    fn new(keys: &Bound<'_, PyAny>, demands: Demands, options: Bound<'_, PyDict>) -> PyResult<Self> {
        let options = Options(options);
        let keys = key_set(keys, options.get("hmac")?)?;
        let skipped = keys.skipped().iter().map(ToString::to_string).collect();
        let mut verifier = Verifier::new(keys).leeway(demands.leeway);
        verifier = demands.audience.into_iter().fold(verifier, Verifier::audience);
        verifier = demands.issuer.into_iter().fold(verifier, Verifier::issuer);
        verifier = options.get::<Option<String>>("typ")?.into_iter().fold(verifier, Verifier::token_type);
        if let Some(names) = demands.algorithms {
            verifier = verifier
                .algorithms(&names.iter().map(|it| named("algorithms", it)).collect::<PyResult<Vec<Algorithm>>>()?);
        }
        if let Some(seconds) = demands.now {
            let now = Duration::try_from_secs_f64(seconds).ok().and_then(|since| UNIX_EPOCH.checked_add(since));
            let now = now.ok_or_else(|| PyValueError::new_err("now must be seconds since 1970"))?;
            verifier = verifier.clock(move || now);
        }
        if options.get("allow_any_audience")? {
            verifier = verifier.allow_any_audience();
        }
        if options.get("allow_no_expiry")? {
            verifier = verifier.allow_no_expiry();
        }
        if options.get("allow_padding")? {
            verifier = verifier.allow_padding();
        }
        Ok(Self { verifier, skipped })
    }

    fn verify(&self, py: Python<'_>, #[pyo3(from_py_with = arg::token)] token: Token) -> PyResult<String> {
        let claims: Claims = py.detach(|| self.verifier.verify(token.as_ref())).or_raise()?;
        Ok(Box::<str>::from(claims).into())
    }

    /// For each token, its claims or the exception that `verify` would raise.
    fn verify_many(slf: &Bound<'_, Self>, py: Python<'_>, tokens: Vec<Bound<'_, PyAny>>) -> PyResult<Vec<Py<PyAny>>> {
        let mut results = Vec::with_capacity(tokens.len());
        for batch in tokens.chunks(BATCH_TOKENS) {
            let token = |(index, item)| {
                Token::convert(item)?.ok_or_else(|| wrong_type(&format!("tokens[{index}]"), Token::TAKES, item))
            };
            let tokens = (results.len()..).zip(batch).map(token).collect::<PyResult<Vec<_>>>()?;
            let (own, is_long) = (slf.clone().unbind(), tokens.len() > SHORT_ROWS);
            for verdict in interrupt::run(py, is_long, move |_| own.get().verifier.verify_many::<Claims>(&tokens))? {
                results.push(match verdict {
                    Ok(claims) => claims.get().into_py_any(py)?,
                    Err(refusal) => refusal.raise().into_value(py).into_any(),
                });
            }
            py.check_signals()?;
        }
        Ok(results)
    }
}

/// A list of key objects, or the contents or path of a key file.
fn key_set(keys: &Bound<'_, PyAny>, hmac: bool) -> PyResult<KeySet> {
    let Ok(list) = keys.cast::<PyList>() else {
        let source: KeySource = take("keys", keys)?;
        let is_long = source.0.len() > LONG_FILE_BYTES;
        let load = move |_: &_| {
            let file =
                if hmac { KeyFile::parse_hmac(&*source.0, source.1.as_deref()) } else { KeyFile::parse(&*source.0) };
            KeySet::from_file(&file?, None)
        };
        return interrupt::run(keys.py(), is_long, load)?.or_raise();
    };
    let mut set = KeySet::default();
    for key in list {
        match key.cast::<SigningKey>() {
            Ok(secret) => set.add_secret(&secret.get().key),
            Err(_) => set.add_public(&key.cast::<VerifyingKey>()?.get().key),
        }
        .or_raise()?;
    }
    Ok(set)
}

/// A stranger chose it, so what is not UTF-8 must get a verdict too: its replacement is not base64url.
pub struct Token(String);

impl Argument<'_> for Token {
    const TAKES: &'static str = "a str or bytes";

    fn convert(value: &Bound<'_, PyAny>) -> PyResult<Option<Self>> {
        Ok(match value.cast::<PyString>() {
            Ok(text) => Some(Self(text.to_string_lossy().into())),
            Err(_) => Bytes::convert(value)?.map(|bytes| Self(String::from_utf8_lossy(&bytes).into())),
        })
    }
}

impl AsRef<str> for Token {
    fn as_ref(&self) -> &str {
        bare_token(&self.0)
    }
}

/// The JSON of the header and of the claims.
#[pyfunction]
pub fn inspect_token(#[pyo3(from_py_with = arg::token)] token: Token) -> PyResult<(String, String)> {
    let token = Unverified::<Claims>::parse(token.as_ref()).or_raise()?;
    Ok((token.untrusted_header().into(), token.untrusted_claims().get().into()))
}
