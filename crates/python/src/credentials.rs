//! JSON credentials. Documents cross as JSON text, which `tughra.credentials` reads and writes.

use std::ops::ControlFlow;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use pyo3::prelude::*;
use pyo3::types::PyString;
use tughra_credentials::json;

use crate::bytes::Text;
use crate::error::{InvalidKey, OrRaise, named};
use crate::keys::save_secret;

/// How often CL's search for primes takes the GIL, to look for Ctrl-C.
const SIGNAL_INTERVAL: Duration = Duration::from_millis(100);

fn unreadable_key(error: tughra_credentials::Error) -> PyErr {
    InvalidKey::new_err(error.to_string())
}

#[pyclass(frozen, module = "tughra._native")]
pub struct IssuerKey(json::IssuerKey);

#[pymethods]
impl IssuerKey {
    #[staticmethod]
    fn generate(py: Python<'_>, scheme: &str, template: &str) -> PyResult<Self> {
        let (scheme, mut looked, mut signals) = (named(scheme)?, Instant::now(), Ok(()));
        let progress = |_| {
            if signals.is_ok() && looked.elapsed() > SIGNAL_INTERVAL {
                (signals, looked) = (Python::attach(|py| py.check_signals()), Instant::now());
            }
            if signals.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        };
        let key = py.detach(|| json::IssuerKey::generate_with_progress(scheme, template, progress));
        signals.and(key.map(Self).or_raise())
    }

    #[staticmethod]
    fn from_json(py: Python<'_>, text: &str) -> PyResult<Self> {
        py.detach(|| json::IssuerKey::from_json(text)).map(Self).map_err(unreadable_key)
    }

    fn to_json<'py>(&self, py: Python<'py>) -> Bound<'py, PyString> {
        PyString::new(py, &self.0.to_json())
    }

    fn save(&self, py: Python<'_>, path: PathBuf) -> PyResult<()> {
        py.detach(|| save_secret(&path, self.0.to_json().as_bytes()))
    }

    fn public_key(&self) -> IssuerPublicKey {
        IssuerPublicKey(self.0.public_key().clone())
    }

    fn issue(&self, py: Python<'_>, attributes: &str) -> PyResult<String> {
        py.detach(|| self.0.issue(attributes)).or_raise()
    }
}

#[pyclass(frozen, module = "tughra._native")]
pub struct IssuerPublicKey(json::PublicKey);

#[pymethods]
impl IssuerPublicKey {
    #[staticmethod]
    fn from_json(py: Python<'_>, text: &str) -> PyResult<Self> {
        py.detach(|| json::PublicKey::from_json(text)).map(Self).map_err(unreadable_key)
    }

    fn to_json(&self) -> String {
        self.0.to_json()
    }

    fn scheme(&self) -> &'static str {
        self.0.algorithm().name()
    }

    fn pointers(&self) -> Vec<&str> {
        self.0.pointers().collect()
    }

    fn verify_credential(&self, py: Python<'_>, credential: &str) -> PyResult<Credential> {
        py.detach(|| self.0.verify_credential(credential)).map(Credential).or_raise()
    }

    fn verify_presentation(&self, py: Python<'_>, presentation: &str, nonce: Text) -> PyResult<String> {
        py.detach(|| self.0.verify_presentation(presentation, &nonce).map(|shown| shown.to_json())).or_raise()
    }
}

#[pyclass(frozen, module = "tughra._native")]
pub struct Credential(json::Credential);

#[pymethods]
impl Credential {
    fn present(&self, py: Python<'_>, disclose: Vec<String>, nonce: Text) -> PyResult<String> {
        py.detach(|| self.0.present(&disclose, &nonce)).or_raise()
    }
}
