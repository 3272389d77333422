//! `SigningKey` and `VerifyingKey`.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::Write;
use std::path::{Path, PathBuf};

use pyo3::exceptions::{PyTypeError, PyUserWarning};
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyType};
use tughra_eddsa::{ed448, ed25519};
use tughra_keys::{Contents, Format, PublicKey, SecretKey, StoredKey};

use crate::bytes::{Bytes, KeyFile, Text};
use crate::error::{OrRaise, named};
use crate::message::{self, Prepared, not_eddsa};

/// A secret key. Ed25519 and Ed448 keys sign anything; RSA, EC and HMAC keys sign only tokens.
///
/// Threads may share it. It cannot be pickled, and its repr shows no secret.
#[pyclass(frozen, module = "tughra")]
pub struct SigningKey(pub SecretKey);

#[pymethods]
impl SigningKey {
    /// A new key: "ed25519", "ed448", or for tokens also "rsa", "p256", "p384", "p521" or "hmac".
    #[staticmethod]
    #[pyo3(signature = (algorithm = "ed25519"))]
    fn generate(py: Python<'_>, algorithm: &str) -> PyResult<Self> {
        let algorithm = named(algorithm)?;
        py.detach(|| SecretKey::generate(algorithm)).map(Self).or_raise()
    }

    /// The key for a seed of 32 bytes (Ed25519) or 57 (Ed448).
    #[staticmethod]
    fn from_seed(seed: Bytes) -> PyResult<Self> {
        let key = ed25519::SigningKey::try_from(&*seed).map(SecretKey::from);
        key.or_else(|_| ed448::SigningKey::try_from(&*seed).map(SecretKey::from)).map(Self).or_raise()
    }

    /// A shared secret, for HS256, HS384 and HS512 tokens. A key file of another kind is refused.
    #[staticmethod]
    fn from_hmac_secret(secret: Text) -> PyResult<Self> {
        SecretKey::hmac(&secret).map(Self).or_raise()
    }

    /// Reads a secret key in any format, from bytes, text or a pathlib.Path.
    ///
    /// Raises InvalidKey, which may be PasswordNeeded or WrongPassword. Bare bytes are taken as a seed with a warning,
    /// because a public key looks the same; from_seed does not warn.
    #[staticmethod]
    #[pyo3(signature = (source, password = None))]
    fn load(py: Python<'_>, source: KeyFile, password: Option<Text>) -> PyResult<Self> {
        let stored = py.detach(|| StoredKey::parse(&*source.0)).or_raise()?;
        if stored.contents() == Contents::Ambiguous {
            let warning =
                c"bare bytes are taken as a secret seed; if they are a public key, anyone can sign the same. \
                SigningKey.from_seed does not warn";
            PyErr::warn(py, &py.get_type::<PyUserWarning>(), warning, 1)?;
        }
        py.detach(|| stored.secret_key(password.as_deref())).map(Self).or_raise()
    }

    /// The contents of a key file: "pkcs8" (PEM), "der", "openssh" or "minisign", which can have a password, or "jwk",
    /// "pkcs1", "sec1", "raw", "hex" or "base64".
    #[pyo3(signature = (format = "pkcs8", password = None))]
    fn export<'py>(&self, py: Python<'py>, format: &str, password: Option<Text>) -> PyResult<Bound<'py, PyBytes>> {
        let format = named(format)?;
        Ok(PyBytes::new(py, &py.detach(|| self.0.export(format, password.as_deref())).or_raise()?))
    }

    /// Writes what export gives to a new file that only its owner can read. Raises FileExistsError if there is one.
    #[pyo3(signature = (path, format = "pkcs8", password = None))]
    fn save(&self, py: Python<'_>, path: PathBuf, format: &str, password: Option<Text>) -> PyResult<()> {
        let format = named(format)?;
        py.detach(|| save_secret(&path, &self.0.export(format, password.as_deref()).or_raise()?))
    }

    /// The name that generate takes.
    #[getter]
    fn algorithm(&self) -> &'static str {
        self.0.algorithm().name()
    }

    /// The public half.
    #[getter]
    fn verifying_key(&self) -> PyResult<VerifyingKey> {
        self.0.public_key().map(VerifyingKey::from).or_raise()
    }

    /// The signature of a message: 64 bytes for Ed25519, and 114 for Ed448.
    ///
    /// The variant is RFC 8032's "pure", "ctx" or "ph"; by default "pure", or "ctx" if there is a context.
    /// A buffer that is not bytes is copied first.
    #[pyo3(signature = (message, *, variant = None, context = None))]
    fn sign(&self, py: Python<'_>, message: Bytes, variant: Option<&str>, context: Option<Text>) -> PyResult<Vec<u8>> {
        let variant = message::variant(variant, context.as_deref().unwrap_or_default(), self.0.algorithm())?;
        py.detach(|| message::sign(&self.0, variant, &message))
    }

    fn __reduce__(&self) -> PyResult<()> {
        Err(PyTypeError::new_err("a secret key is never pickled; pass on what export gives, and load it"))
    }

    fn __repr__(&self) -> String {
        format!("<tughra.SigningKey {}>", self.algorithm())
    }
}

/// The file appears whole or not at all.
pub fn save_secret(path: &Path, contents: &[u8]) -> PyResult<()> {
    let save = || {
        let mut file = tempfile::NamedTempFile::new_in(path.parent().unwrap_or(path))?;
        file.write_all(contents)?;
        file.as_file().sync_all()?;
        file.persist_noclobber(path).map(drop).map_err(|failure| failure.error)
    };
    Ok(save().map_err(|error| std::io::Error::new(error.kind(), format!("{}: {error}", path.display())))?)
}

/// A public key. bytes(key) is the 32 bytes of an Ed25519 key, or the 57 of an Ed448 one.
///
/// Keys are equal if they are the same key. They can be hashed, pickled and shared between threads.
#[pyclass(frozen, module = "tughra")]
pub struct VerifyingKey {
    pub key: PublicKey,
    prepared: Option<Prepared>,
}

impl From<PublicKey> for VerifyingKey {
    fn from(key: PublicKey) -> Self {
        Self { key, prepared: None }
    }
}

#[pymethods]
impl VerifyingKey {
    /// The key with exactly these 32 bytes (Ed25519) or 57 (Ed448).
    #[staticmethod]
    fn from_bytes(data: Bytes) -> PyResult<Self> {
        let key = match data.len() {
            ed448::PUBLIC_KEY_LEN => ed448::VerifyingKey::try_from(&*data).map(PublicKey::from),
            _ => ed25519::VerifyingKey::try_from(&*data).map(PublicKey::from),
        };
        key.map(Self::from).or_raise()
    }

    /// Reads a public key in any format, from bytes, text or a pathlib.Path. Raises InvalidKey.
    ///
    /// A certificate or a secret key gives its public key.
    #[classmethod]
    #[pyo3(signature = (source, password = None))]
    fn load(class: &Bound<'_, PyType>, source: KeyFile, password: Option<Text>) -> PyResult<Self> {
        let load = || StoredKey::parse(&*source.0)?.public_key(password.as_deref());
        class.py().detach(load).map(Self::from).or_raise()
    }

    /// The contents of a key file: "pkcs8" (PEM), "der", "openssh", "minisign", "jwk", "pkcs1", "raw", "hex" or
    /// "base64".
    #[pyo3(signature = (format = "pkcs8"))]
    fn export(&self, format: &str) -> PyResult<Vec<u8>> {
        self.key.export(named(format)?).or_raise()
    }

    /// The name that SigningKey.generate takes.
    #[getter]
    fn algorithm(&self) -> &'static str {
        self.key.algorithm().name()
    }

    /// What `ssh-keygen -l` prints, or None for Ed448.
    #[getter]
    fn ssh_fingerprint(&self) -> Option<String> {
        self.key.ssh_fingerprint()
    }

    /// The SHA-256 thumbprint of RFC 7638, in base64url.
    #[getter]
    fn jwk_thumbprint(&self) -> String {
        self.key.jwk_thumbprint()
    }

    /// The same key with a table of at most 256 KiB, with which verify is several times faster.
    fn prepare(&self, py: Python<'_>) -> PyResult<Self> {
        Ok(Self { key: self.key.clone(), prepared: Some(py.detach(|| Prepared::new(&self.key))?) })
    }

    /// Returns None if the signature holds, and otherwise raises InvalidSignature with the reason.
    ///
    /// The rule is "strict" or "rfc8032", or for Ed25519 also "zip215", "libsodium" or "openssl".
    /// The variant and context are those of SigningKey.sign.
    #[pyo3(signature = (message, signature, *, rule = "strict", variant = None, context = None))]
    fn verify(
        &self,
        py: Python<'_>,
        message: Bytes,
        signature: Bytes,
        rule: &str,
        variant: Option<&str>,
        context: Option<Text>,
    ) -> PyResult<()> {
        let variant = message::variant(variant, context.as_deref().unwrap_or_default(), self.key.algorithm())?;
        let rule = named(rule)?;
        py.detach(|| message::verify((&self.key, self.prepared.as_ref()), rule, variant, &message, &signature))
    }

    pub fn __bytes__(&self) -> PyResult<&[u8]> {
        let bytes = self.key.as_ed25519().map(AsRef::as_ref).or(self.key.as_ed448().map(AsRef::as_ref));
        bytes.ok_or_else(|| not_eddsa(self.key.algorithm()))
    }

    fn __eq__(&self, other: &Self) -> bool {
        self.key == other.key
    }

    fn __hash__(&self) -> u64 {
        let mut hasher = DefaultHasher::new();
        self.jwk_thumbprint().hash(&mut hasher);
        hasher.finish()
    }

    /// A table is left behind.
    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<(Bound<'py, PyAny>, (Vec<u8>,))> {
        // Each of the two keeps a label that decides verdicts: minisign's key ID, or a JWK's kid and alg.
        let format = if self.key.labels().minisign_id.is_some() { Format::Minisign } else { Format::Jwk };
        Ok((py.get_type::<Self>().getattr("load")?, (self.key.export(format).or_raise()?,)))
    }

    fn __repr__(&self) -> String {
        format!("<tughra.VerifyingKey {} {}>", self.algorithm(), self.jwk_thumbprint())
    }
}
