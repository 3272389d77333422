//! In place of aws-lc. Its keys cannot be made, so they are never used.

use tughra_keys::SecretKey;

use crate::{Algorithm, Error};

pub const IS_BUILT: bool = false;

pub enum Checker {}

impl Checker {
    pub fn new(_: Algorithm, _key: &[u8]) -> Option<Self> {
        None
    }

    pub fn holds(&self, _message: &[u8], _signature: &[u8]) -> bool {
        match *self {}
    }
}

pub enum Maker {}

impl Maker {
    pub fn new(algorithm: Algorithm, _: &SecretKey) -> Result<Self, Error> {
        Err(Error::NotBuilt(algorithm))
    }

    pub fn signature_len(&self) -> usize {
        match *self {}
    }

    pub fn sign(&self, _message: &[u8]) -> Option<Vec<u8>> {
        match *self {}
    }
}
