//! `tughra._native`, which the Python files in `tughra/` present. Doc comments on what it exports are docstrings.

#[allow(unsafe_code, reason = "Arrow's C data interface")]
mod arrow;
mod bulk;
mod bytes;
mod column;
mod credentials;
mod error;
mod files;
mod jwt;
mod keys;
mod message;

use std::ffi::OsString;

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

/// The back end that does the arithmetic: `portable`, `avx2` or `ifma`.
///
/// Raises ValueError if TUGHRA_BACKEND names one that is unknown, or that the processor lacks.
#[pyfunction]
fn backend() -> PyResult<&'static str> {
    tughra_eddsa::Backend::selected().map(|it| it.name()).map_err(|error| PyValueError::new_err(error.to_string()))
}

#[pyfunction]
fn run_command(py: Python<'_>, arguments: Vec<OsString>) -> u8 {
    py.detach(|| tughra::run(arguments))
}

#[pymodule]
mod _native {
    #[pymodule_export]
    use super::{
        backend,
        bulk::{sign_column, verify_columns},
        credentials::{Credential, IssuerKey, IssuerPublicKey},
        files::{sign_stream, verify_stream},
        jwt::{TokenSigner, TokenVerifier, inspect_token},
        keys::{SigningKey, VerifyingKey},
        run_command,
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
    #[pymodule_export]
    const MAX_SIGNATURE_BYTES: usize = tughra_files::MAX_SIGNATURE_BYTES;
}
