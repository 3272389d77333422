//! Tokens. Claims cross as JSON text, which `tughra.jwt` reads and writes.

use std::time::{Duration, UNIX_EPOCH};

use pyo3::IntoPyObjectExt;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::{PyList, PyString};
use serde_json::value::RawValue;
use tughra_jwt::{Algorithm, KeySet, Signer, Unverified, Verifier};

use crate::bytes::{Bytes, KeyFile};
use crate::error::{OrRaise, Raise, named};
use crate::keys::{SigningKey, VerifyingKey};

/// The tokens checked between two looks for Ctrl-C.
const BATCH_TOKENS: usize = 8192;

type Claims = Box<RawValue>;

#[pyclass(frozen, module = "tughra._native")]
pub struct TokenSigner(Signer);

#[pymethods]
impl TokenSigner {
    #[new]
    fn new(key: &SigningKey, alg: Option<&str>, kid: Option<&str>, typ: Option<&str>) -> PyResult<Self> {
        let signer = match alg {
            Some(name) => Signer::with_algorithm(&key.0, named(name)?),
            None => Signer::new(&key.0),
        };
        Ok(Self(kid.into_iter().fold(signer.or_raise()?, |signer, kid| signer.key_id(Some(kid))).token_type(typ)))
    }

    fn sign(&self, py: Python<'_>, claims: &str) -> PyResult<String> {
        py.detach(|| self.0.sign_json(claims)).or_raise()
    }
}

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
struct Demands {
    audience: Vec<String>,
    issuer: Vec<String>,
    algorithms: Option<Vec<String>>,
    typ: Option<String>,
    leeway: Duration,
    now: Option<f64>,
    allow_any_audience: bool,
    allow_no_expiry: bool,
    allow_padding: bool,
}

#[pyclass(frozen, module = "tughra._native")]
pub struct TokenVerifier(Verifier);

#[pymethods]
impl TokenVerifier {
    #[new]
    fn new(keys: &Bound<'_, PyAny>, demands: Demands) -> PyResult<Self> {
        let mut verifier = Verifier::new(key_set(keys)?).leeway(demands.leeway);
        verifier = demands.audience.into_iter().fold(verifier, Verifier::audience);
        verifier = demands.issuer.into_iter().fold(verifier, Verifier::issuer);
        verifier = demands.typ.into_iter().fold(verifier, Verifier::token_type);
        if let Some(names) = demands.algorithms {
            verifier = verifier.algorithms(&names.iter().map(|it| named(it)).collect::<PyResult<Vec<Algorithm>>>()?);
        }
        if let Some(seconds) = demands.now {
            let now = Duration::try_from_secs_f64(seconds).ok().and_then(|since| UNIX_EPOCH.checked_add(since));
            let now = now.ok_or_else(|| PyValueError::new_err("now must be seconds since 1970"))?;
            verifier = verifier.clock(move || now);
        }
        if demands.allow_any_audience {
            verifier = verifier.allow_any_audience();
        }
        if demands.allow_no_expiry {
            verifier = verifier.allow_no_expiry();
        }
        Ok(Self(if demands.allow_padding { verifier.allow_padding() } else { verifier }))
    }

    fn verify(&self, py: Python<'_>, token: Token) -> PyResult<String> {
        let claims: Claims = py.detach(|| self.0.verify(&token.0)).or_raise()?;
        Ok(Box::<str>::from(claims).into())
    }

    /// For each token, its claims or the exception that `verify` would raise.
    fn verify_many(&self, py: Python<'_>, tokens: Vec<Token>) -> PyResult<Vec<Py<PyAny>>> {
        let mut results = Vec::with_capacity(tokens.len());
        for tokens in tokens.chunks(BATCH_TOKENS) {
            for verdict in py.detach(|| self.0.verify_many::<Claims>(tokens)) {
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
fn key_set(keys: &Bound<'_, PyAny>) -> PyResult<KeySet> {
    let Ok(list) = keys.cast::<PyList>() else {
        let KeyFile(file) = keys.extract()?;
        return keys.py().detach(|| KeySet::load(&*file)).or_raise();
    };
    let mut set = KeySet::default();
    for key in list {
        match key.cast::<SigningKey>() {
            Ok(secret) => set.add_secret(&secret.get().0),
            Err(_) => set.add_public(&key.cast::<VerifyingKey>()?.get().key),
        }
        .or_raise()?;
    }
    Ok(set)
}

/// A stranger chose it, so what is not UTF-8 must get a verdict too: its replacement is not base64url.
pub struct Token(String);

impl<'py> FromPyObject<'_, 'py> for Token {
    type Error = PyErr;

    fn extract(object: Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
        Ok(Self(match object.cast::<PyString>() {
            Ok(text) => text.to_string_lossy().into(),
            Err(_) => String::from_utf8_lossy(&object.extract::<Bytes>()?).into(),
        }))
    }
}

impl AsRef<str> for Token {
    fn as_ref(&self) -> &str {
        &self.0
    }
}

/// The JSON of the header and of the claims.
#[pyfunction]
pub fn inspect_token(token: Token) -> PyResult<(String, String)> {
    let token = Unverified::<Claims>::parse(&token.0).or_raise()?;
    Ok((token.untrusted_header().into(), token.untrusted_claims().get().into()))
}
