//! The libraries' errors, as the exceptions of `tughra._errors`.

use std::fmt::Display;
use std::str::FromStr;

use pyo3::exceptions::{PyOSError, PyValueError};
use pyo3::{PyErr, PyResult, import_exception};

import_exception!(tughra._errors, ExpiredToken);
import_exception!(tughra._errors, InvalidCredential);
import_exception!(tughra._errors, InvalidKey);
import_exception!(tughra._errors, InvalidSignature);
import_exception!(tughra._errors, InvalidToken);
import_exception!(tughra._errors, PasswordNeeded);
import_exception!(tughra._errors, WrongPassword);

pub trait Raise {
    fn raise(self) -> PyErr;
}

pub trait OrRaise<T> {
    fn or_raise(self) -> PyResult<T>;
}

impl<T, E: Raise> OrRaise<T> for Result<T, E> {
    fn or_raise(self) -> PyResult<T> {
        self.map_err(E::raise)
    }
}

/// Reads the name of a rule, format or the like.
pub fn named<T: FromStr<Err: Display>>(name: &str) -> PyResult<T> {
    name.parse().map_err(|error: T::Err| PyValueError::new_err(error.to_string()))
}

impl Raise for tughra_eddsa::Error {
    fn raise(self) -> PyErr {
        let message = self.to_string();
        match self {
            Self::SeedLength | Self::KeyLength | Self::KeyStrayBits | Self::KeyNotOnCurve => {
                InvalidKey::new_err(message)
            }
            Self::ContextTooLong | Self::ContextEmpty | Self::RuleNotSupported => PyValueError::new_err(message),
            _ => InvalidSignature::new_err(message),
        }
    }
}

impl Raise for tughra_keys::Error {
    fn raise(self) -> PyErr {
        let message = self.to_string();
        match self {
            Self::PasswordNeeded => PasswordNeeded::new_err(message),
            Self::WrongPassword => WrongPassword::new_err(message),
            Self::Unrecognised => InvalidKey::new_err(message + "; to read a file, give a pathlib.Path"),
            Self::EmptyPassword | Self::CannotWrite(..) | Self::CannotEncrypt(_) => PyValueError::new_err(message),
            Self::NoRandomness => PyOSError::new_err(message),
            _ => InvalidKey::new_err(message),
        }
    }
}

impl Raise for tughra_files::Error {
    fn raise(self) -> PyErr {
        let message = self.to_string();
        match self {
            Self::Invalid(_) | Self::OtherSshKey(_) => InvalidSignature::new_err(message),
            // It gives back the very exception that a Python file raised.
            Self::Read(cause) => cause.into(),
            Self::Spool(_) | Self::DataChanged => PyOSError::new_err(message),
            Self::KeyAlgorithm(..) => InvalidKey::new_err(message),
            _ => PyValueError::new_err(message),
        }
    }
}

impl Raise for tughra_jwt::Error {
    fn raise(self) -> PyErr {
        match self {
            Self::Key(cause) => cause.raise(),
            Self::KeyNotFor { .. } | Self::ShortSecret { .. } | Self::Scheme(_) => {
                InvalidKey::new_err(self.to_string())
            }
            _ => PyValueError::new_err(self.to_string()),
        }
    }
}

impl Raise for tughra_jwt::Invalid {
    fn raise(self) -> PyErr {
        match self {
            Self::Expired(_) => ExpiredToken::new_err(self.to_string()),
            _ => InvalidToken::new_err(self.to_string()),
        }
    }
}

impl Raise for tughra_credentials::Error {
    fn raise(self) -> PyErr {
        let message = self.to_string();
        match self {
            Self::Invalid(_) => InvalidCredential::new_err(message),
            Self::Random(_) => PyOSError::new_err(message),
            _ => PyValueError::new_err(message),
        }
    }
}
