use tughra_eddsa::{ed448, ed25519};

use crate::ec::EcPublic;
use crate::formats::{bare, der, jwk, minisign, openssh};
use crate::rsa::RsaPublic;
use crate::{Algorithm, Error, Format, Labels, MinisignId, Result, StoredKey};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Public {
    Ed25519(ed25519::VerifyingKey),
    Ed448(ed448::VerifyingKey),
    Rsa(RsaPublic),
    Ec(EcPublic),
}

impl Public {
    pub fn eddsa(algorithm: Algorithm, bytes: &[u8]) -> Result<Self> {
        let key = match algorithm {
            Algorithm::Ed25519 => bytes.try_into().map(Self::Ed25519),
            _ => bytes.try_into().map(Self::Ed448),
        };
        key.map_err(|error| match error {
            tughra_eddsa::Error::KeyLength => Error::malformed(error),
            _ => Error::NotOnCurve,
        })
    }

    pub fn algorithm(&self) -> Algorithm {
        match self {
            Self::Ed25519(_) => Algorithm::Ed25519,
            Self::Ed448(_) => Algorithm::Ed448,
            Self::Rsa(_) => Algorithm::Rsa,
            Self::Ec(key) => key.curve.algorithm,
        }
    }

    pub fn eddsa_bytes(&self) -> Option<&[u8]> {
        match self {
            Self::Ed25519(key) => Some(key.as_ref()),
            Self::Ed448(key) => Some(key.as_ref()),
            _ => None,
        }
    }
}

/// A public key of any algorithm. Two are equal if they are the same key, whatever their labels.
#[derive(Clone, Debug)]
pub struct PublicKey {
    pub(crate) key: Public,
    pub(crate) labels: Labels,
}

impl PublicKey {
    pub(crate) fn unlabelled(key: Public) -> Self {
        Self { key, labels: Labels::default() }
    }

    /// Reads the one key in a file of any format. A certificate or a secret key gives its public key, and 32 or 57
    /// bare bytes are taken as a public key.
    pub fn load(file: impl AsRef<[u8]>) -> Result<Self> {
        StoredKey::parse(file)?.public_key(None)
    }

    /// The contents of a key file.
    pub fn export(&self, format: Format) -> Result<Vec<u8>> {
        let written = match format {
            Format::Pkcs8 | Format::Der | Format::Pkcs1 => der::write::public(&self.key, format)?,
            Format::OpenSsh => openssh::write_public(self),
            Format::Jwk => Some(jwk::write_public(self)),
            Format::Minisign => minisign::write_public(self),
            Format::Raw | Format::Hex | Format::Base64 => self.key.eddsa_bytes().map(|key| bare::write(key, format)),
            Format::Sec1 | Format::Certificate => None,
        };
        written.map(|bytes| bytes.to_vec()).ok_or(Error::CannotWrite(format, self.algorithm()))
    }

    /// The kind of key.
    pub fn algorithm(&self) -> Algorithm {
        self.key.algorithm()
    }

    /// The size of the modulus, if this is an RSA key.
    pub fn rsa_bits(&self) -> Option<usize> {
        if let Public::Rsa(key) = &self.key { Some(key.bits()) } else { None }
    }

    /// The engine's key, if this is an Ed25519 one.
    pub fn as_ed25519(&self) -> Option<&ed25519::VerifyingKey> {
        if let Public::Ed25519(key) = &self.key { Some(key) } else { None }
    }

    /// The engine's key, if this is an Ed448 one.
    pub fn as_ed448(&self) -> Option<&ed448::VerifyingKey> {
        if let Public::Ed448(key) = &self.key { Some(key) } else { None }
    }

    /// What the file said about the key.
    pub fn labels(&self) -> &Labels {
        &self.labels
    }

    /// The labels, to change before exporting.
    pub fn labels_mut(&mut self) -> &mut Labels {
        &mut self.labels
    }

    /// `SHA256:…`, as `ssh-keygen -l` prints it. OpenSSH has no Ed448.
    pub fn ssh_fingerprint(&self) -> Option<String> {
        openssh::fingerprint(&self.key)
    }

    /// The ID by which minisign knows an Ed25519 key: the stored one, or else one derived from the key, so that a key
    /// of another format always has the same.
    pub fn minisign_id(&self) -> Option<MinisignId> {
        self.as_ed25519().map(|key| self.labels.minisign_id.unwrap_or_else(|| minisign::derive_id(key)))
    }

    /// The SHA-256 thumbprint of RFC 7638, in base64url.
    pub fn jwk_thumbprint(&self) -> String {
        jwk::thumbprint(&self.key)
    }
}

impl PartialEq for PublicKey {
    fn eq(&self, other: &Self) -> bool {
        self.key == other.key
    }
}

impl Eq for PublicKey {}

impl From<ed25519::VerifyingKey> for PublicKey {
    fn from(key: ed25519::VerifyingKey) -> Self {
        Self::unlabelled(Public::Ed25519(key))
    }
}

impl From<ed448::VerifyingKey> for PublicKey {
    fn from(key: ed448::VerifyingKey) -> Self {
        Self::unlabelled(Public::Ed448(key))
    }
}
