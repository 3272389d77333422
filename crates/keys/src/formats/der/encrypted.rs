//! PKCS#8 under a password: PBES2 of RFC 8018.

use pkcs8::EncryptedPrivateKeyInfoRef;
use pkcs8::der::asn1::OctetStringRef;
use pkcs8::der::{Decode, Encode};
use pkcs8::pkcs5::{self, pbes2};
use zeroize::Zeroizing;

use super::{damaged, fields_of, private_key_info};
use crate::{Error, Result, SecretBytes, SecretKey, random, work};

/// OWASP's advice for PBKDF2 with SHA-256. More readers have PBKDF2 than scrypt.
const ITERATIONS: u32 = 600_000;

const UNKNOWN_SCHEME: Error = Error::Unsupported(
    "the key's encryption is damaged, or is not PBES2 with AES or 3DES; `openssl pkcs8 -topk8` converts older kinds",
);

#[derive(Clone)]
pub struct Encrypted {
    parameters: pbes2::Parameters,
    ciphertext: Vec<u8>,
}

impl Encrypted {
    pub fn parse(der: &[u8]) -> Result<Self> {
        let info = EncryptedPrivateKeyInfoRef::from_der(der).map_err(|_| UNKNOWN_SCHEME)?;
        let parameters = info.encryption_algorithm.pbes2().ok_or(UNKNOWN_SCHEME)?.clone();
        match &parameters.kdf {
            pbes2::Kdf::Pbkdf2(kdf) => work::check_pbkdf2(kdf.iteration_count),
            pbes2::Kdf::Scrypt(kdf) if kdf.cost_parameter > 1 => {
                work::check_scrypt(kdf.cost_parameter, kdf.block_size.into(), kdf.parallelization.into())
            }
            _ => Err(UNKNOWN_SCHEME),
        }?;
        Ok(Self { parameters, ciphertext: info.encrypted_data.as_bytes().into() })
    }

    pub fn open(&self, password: &[u8]) -> Result<SecretKey> {
        if let pbes2::Kdf::Scrypt(kdf) = &self.parameters.kdf {
            work::check_scrypt_memory(kdf.cost_parameter, kdf.block_size.into(), kdf.parallelization.into())?;
        }
        let mut buffer = Zeroizing::new(self.ciphertext.clone());
        let plain = self.parameters.decrypt_in_place(password, &mut buffer).map_err(|error| match error {
            pkcs5::Error::DecryptFailed => Error::WrongPassword,
            _ => UNKNOWN_SCHEME,
        })?;
        // One wrong password in 256 leaves valid padding.
        private_key_info(&fields_of(plain).map_err(|_| Error::WrongPassword)?).map(SecretKey::unlabelled)
    }
}

pub fn encrypt(private_key_info: &[u8], password: &[u8]) -> Result<SecretBytes> {
    let parameters = pbes2::Parameters::generate_pbkdf2_sha256_aes256cbc(ITERATIONS, &random::<16>()?, random()?);
    let parameters = parameters.map_err(Error::malformed)?;
    let ciphertext = parameters.encrypt(password, private_key_info).map_err(Error::malformed)?;
    let encrypted_data = OctetStringRef::new(&ciphertext).map_err(damaged)?;
    let info = EncryptedPrivateKeyInfoRef { encryption_algorithm: parameters.into(), encrypted_data };
    info.to_der().map(Zeroizing::new).map_err(damaged)
}
