//! The SSHSIG format, as OpenSSH's PROTOCOL.sshsig has it.

use std::io::Read;

use sha2::{Digest, Sha256};
use tughra_eddsa::ed25519;
use tughra_keys::internal::{armour, armoured_blocks};
use tughra_keys::{PublicKey, SecretKey};

use super::wire::{self, Reader};
use crate::{Error, Format, Invalid, Options, Result, stream};

const LABEL: &str = "SSH SIGNATURE";
const MAGIC: &[u8; 6] = b"SSHSIG";
const VERSION: [u8; 4] = 1u32.to_be_bytes();
const SHA512: &[u8] = b"sha512";
const SHA256: &[u8] = b"sha256";

#[derive(Clone, Debug)]
pub struct Signature {
    pub key: PublicKey,
    key_bytes: ed25519::VerifyingKey,
    namespace: Vec<u8>,
    hash: &'static [u8],
    signature: ed25519::Signature,
}

/// What the key signs. Like OpenSSH, this takes the reserved field as empty whatever a signature file holds there.
fn message(namespace: &[u8], hash: &[u8], data: &mut dyn Read) -> Result<Vec<u8>> {
    let digest = if hash == SHA512 {
        stream::sha512(data)?.to_vec()
    } else {
        let mut sha256 = Sha256::new();
        stream::feed(data, |piece| sha256.update(piece))?;
        sha256.finalize().to_vec()
    };
    Ok([&MAGIC[..], &wire::strings(&[namespace, b"", hash, &digest])].concat())
}

pub fn sign(key: &SecretKey, options: &Options, data: &mut dyn Read) -> Result<Signature> {
    let key = key.as_ed25519().ok_or(Error::KeyAlgorithm(Format::SshSig, key.algorithm()))?;
    Signature::make(key.verifying_key(), options, data, |message| Ok(key.sign(message)))
}

impl Signature {
    pub(super) fn make(
        key: ed25519::VerifyingKey,
        options: &Options,
        data: &mut dyn Read,
        sign: impl FnOnce(&[u8]) -> Result<ed25519::Signature>,
    ) -> Result<Self> {
        let namespace = options.namespace().as_bytes();
        let signature = sign(&message(namespace, SHA512, data)?)?;
        Ok(Self { key: key.into(), key_bytes: key, namespace: namespace.into(), hash: SHA512, signature })
    }

    pub fn parse(text: &str) -> Result<Self> {
        let block = armoured_blocks(text).next().and_then(Result::ok);
        let block = block.ok_or(Invalid::Malformed("it is cut short before its END line"))?;
        if block.label != LABEL {
            return Err(Invalid::Malformed("it is armoured, but is not an SSH signature").into());
        }
        let bytes = block.decode().ok_or(Invalid::Malformed("the text between BEGIN and END is not base64"))?;
        let misshapen = || Invalid::Malformed("its fields are not those of SSHSIG version 1");
        let mut reader = Reader(&bytes);
        let is_known = reader.bytes() == Some(*MAGIC) && reader.bytes() == Some(VERSION);
        let fields = reader.strings().filter(|_| is_known && reader.0.is_empty());
        let [key, namespace, _reserved, hash, signature] = fields.ok_or_else(misshapen)?;

        let key_type = Reader(key).string().ok_or_else(misshapen)?;
        if key_type != wire::ED25519 {
            // A type that OpenSSH has. Anything else is an Ed25519 signature that was damaged here.
            let families = ["ssh-rsa", "ssh-dss", "ecdsa-", "sk-", "ssh-ed25519-cert", "ssh-mldsa", "webauthn-"];
            let name = str::from_utf8(key_type).ok().filter(|name| families.iter().any(|it| name.starts_with(it)));
            return Err(Error::OtherSshKey(name.ok_or_else(misshapen)?.into()));
        }
        let key = wire::ed25519_bytes(key).ok_or_else(misshapen)?;
        let key = ed25519::VerifyingKey::try_from(key).map_err(Invalid::Refused)?;
        let hash = [SHA512, SHA256].into_iter().find(|known| *known == hash);
        Ok(Self {
            key: key.into(),
            key_bytes: key,
            namespace: namespace.into(),
            hash: hash.ok_or(Invalid::Malformed("its hash is neither sha512 nor sha256"))?,
            signature: wire::ed25519_bytes(signature).and_then(|it| it.try_into().ok()).ok_or_else(misshapen)?,
        })
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let (key, signature) =
            (wire::key_blob(&self.key_bytes), wire::strings(&[wire::ED25519, self.signature.as_bytes()]));
        let fields = wire::strings(&[&key, &self.namespace, b"", self.hash, &signature]);
        armour(LABEL, &[&MAGIC[..], &VERSION, &fields].concat(), 70).to_vec()
    }

    pub fn verify(&self, keys: &[PublicKey], options: &Options, data: &mut dyn Read) -> Result<usize> {
        let index = keys.iter().position(|key| *key == self.key).ok_or_else(|| {
            Invalid::wrong_key(
                self.key.ssh_fingerprint().unwrap_or_default(),
                keys.iter().filter_map(PublicKey::ssh_fingerprint),
            )
        })?;
        if self.namespace != options.namespace().as_bytes() {
            let signed = String::from_utf8_lossy(&self.namespace).into();
            return Err(Invalid::WrongNamespace { signed, wanted: options.namespace().into() }.into());
        }
        let verdict = self.key_bytes.verify(&message(&self.namespace, self.hash, data)?, &self.signature);
        Ok(verdict.map(|()| index).map_err(|error| Invalid::from_engine(error, Invalid::DataChanged))?)
    }
}
