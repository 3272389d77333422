//! OpenSSH's keys. Public keys may be Ed25519, RSA or EC; secret keys are read and written for Ed25519.

use ssh_key::private::{Ed25519Keypair, Ed25519PrivateKey, KeypairData};
use ssh_key::public::{EcdsaPublicKey, Ed25519PublicKey, KeyData, RsaPublicKey};
use ssh_key::{EcdsaCurve, HashAlg, Mpint};

use super::Found;
use super::ssh_line::KeyLine;
use crate::ec::{CURVES, EcPublic};
use crate::public::Public;
use crate::rsa::RsaPublic;
use crate::secret::Secret;
use crate::stored::State;
use crate::{Algorithm, Error, Format, Labels, PublicKey, Result, SecretBytes, SecretKey, StoredKey, text, work};

fn labels(comment: &str) -> Labels {
    Labels { comment: Some(comment.into()).filter(|_| !comment.is_empty()), ..Labels::default() }
}

fn from_ssh(key: &KeyData) -> Result<Public> {
    match key {
        KeyData::Ed25519(key) => Public::eddsa(Algorithm::Ed25519, &key.0),
        KeyData::Rsa(key) => RsaPublic::new(key.n().as_bytes(), key.e().as_bytes()).map(Public::Rsa),
        KeyData::Ecdsa(key) => {
            let curve = match key.curve() {
                EcdsaCurve::NistP256 => &CURVES[0],
                EcdsaCurve::NistP384 => &CURVES[1],
                EcdsaCurve::NistP521 => &CURVES[2],
            };
            EcPublic::new(curve, key.as_sec1_bytes()).map(Public::Ec)
        }
        _ => Err(Error::OtherAlgorithm(format!("an OpenSSH key of the type {:?}", key.algorithm().as_str()))),
    }
}

fn to_ssh(key: &Public) -> Option<KeyData> {
    match key {
        Public::Ed25519(key) => Some(Ed25519PublicKey(key.to_bytes()).into()),
        Public::Ed448(_) => None,
        Public::Rsa(key) => {
            let (exponent, modulus) = (Mpint::from_bytes(&key.exponent).ok()?, Mpint::from_bytes(&key.modulus).ok()?);
            RsaPublicKey::new(exponent, modulus).ok().map(Into::into)
        }
        Public::Ec(key) => EcdsaPublicKey::from_sec1_bytes(&key.point).ok().map(Into::into),
    }
}

pub fn read_lines(text: &str, found: Found) -> Result<()> {
    for line in text::lines(text).filter_map(KeyLine::parse) {
        match line.prefix[..] {
            [_, _] => return Err(Error::AllowedSigners),
            [options] if options.to_ascii_lowercase().split(',').any(|option| option == "cert-authority") => {
                found(Err(Error::NotAKey("a certificate authority's line".into())));
            }
            _ => found(read_line(&line)),
        }
    }
    Ok(())
}

fn read_line(line: &KeyLine) -> Result<StoredKey> {
    let key = ssh_key::PublicKey::from_bytes(&line.plain_blob()).map_err(Error::malformed)?;
    let key = PublicKey { key: from_ssh(key.key_data())?, labels: labels(line.comment) };
    Ok(StoredKey { format: Format::OpenSsh, state: State::Public(key) })
}

/// They end the third field after the magic. ssh-key would report too many as mere damage.
fn bcrypt_rounds(file: &[u8]) -> Option<u32> {
    let (mut field, mut rest) = (&[][..], file.strip_prefix(b"openssh-key-v1\0")?);
    for _ in 0..3 {
        let (len, after) = rest.split_first_chunk()?;
        (field, rest) = after.split_at_checked(u32::from_be_bytes(*len) as usize)?;
    }
    field.last_chunk().copied().map(u32::from_be_bytes)
}

/// A private key file, with or without a password.
pub struct Private(ssh_key::PrivateKey);

impl Private {
    pub fn parse(bytes: &[u8]) -> Result<Self> {
        bcrypt_rounds(bytes).map_or(Ok(()), work::check_bcrypt)?;
        let key = Self(ssh_key::PrivateKey::from_bytes(bytes).map_err(|error| match error {
            ssh_key::Error::PublicKey => Error::HalvesDiffer,
            ssh_key::Error::Crypto => {
                Error::malformed("its check numbers or its copies of the public key do not match")
            }
            _ => Error::malformed(error),
        })?);
        if key.0.key_data().is_ed25519() {
            key.open(Err(Error::PasswordNeeded))?;
        }
        key.public_key().map(|_| key)
    }

    pub fn is_encrypted(&self) -> bool {
        self.0.is_encrypted()
    }

    pub fn public_key(&self) -> Result<PublicKey> {
        let labels = labels(&String::from_utf8_lossy(self.0.comment().as_ref()));
        Ok(PublicKey { key: from_ssh(self.0.public_key().key_data())?, labels })
    }

    pub fn open(&self, password: Result<&[u8]>) -> Result<SecretKey> {
        if !self.0.public_key().key_data().is_ed25519() {
            return Err(Error::Unsupported(
                "this is an RSA or ECDSA key in OpenSSH's format, whose secret is read only for Ed25519; \
                 for tokens, convert a copy with `ssh-keygen -p -m PKCS8 -f COPY`",
            ));
        }
        if self.is_encrypted() {
            let plain =
                self.0.decrypt(Some(password?).filter(|password| !password.is_empty()).ok_or(Error::WrongPassword)?);
            return Self(plain.map_err(|error| match error {
                ssh_key::Error::Crypto => Error::WrongPassword,
                ssh_key::Error::PublicKey => Error::HalvesDiffer,
                _ => Error::malformed(error),
            })?)
            .open(Err(Error::PasswordNeeded));
        }
        let pair = self.0.key_data().ed25519().ok_or(Error::HalvesDiffer)?;
        let key = Secret::eddsa(Algorithm::Ed25519, pair.private.as_ref(), Some(&pair.public.0))?;
        Ok(SecretKey { key, labels: self.public_key()?.labels })
    }
}

/// On one line, since a line break in a comment would add a line to `authorized_keys`.
fn comment(labels: &Labels) -> String {
    labels.comment.as_deref().unwrap_or_default().replace(char::is_control, " ")
}

pub fn write_public(key: &PublicKey) -> Option<SecretBytes> {
    let line = ssh_key::PublicKey::new(to_ssh(&key.key)?, comment(&key.labels)).to_openssh().ok()?;
    Some(text::join_lines([line.as_bytes()]))
}

pub fn write_secret(key: &SecretKey, password: Option<&[u8]>) -> Result<Option<SecretBytes>> {
    let Some(pair) = key.as_ed25519() else { return Ok(None) };
    let public = Ed25519PublicKey(pair.verifying_key().to_bytes());
    let pair = KeypairData::Ed25519(Ed25519Keypair { public, private: Ed25519PrivateKey::from_bytes(pair.seed()) });
    let mut private = ssh_key::PrivateKey::new(pair, comment(&key.labels)).map_err(Error::malformed)?;
    if let Some(password) = password {
        private = private.encrypt(&mut getrandom::SysRng, password).map_err(|_| Error::NoRandomness)?;
    }
    Ok(Some(text::armour("OPENSSH PRIVATE KEY", &private.to_bytes().map_err(Error::malformed)?, 70)))
}

pub fn fingerprint(key: &Public) -> Option<String> {
    to_ssh(key).map(|key| key.fingerprint(HashAlg::Sha256).to_string())
}
