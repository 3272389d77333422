//! The SSHSIG format, as OpenSSH's PROTOCOL.sshsig has it.

use std::io::Read;

use base64ct::{Base64, Encoding};
use sha2::{Digest, Sha256};
use tughra_keys::internal::{armour, decode_base64, decode_text};
use tughra_keys::{PublicKey, SecretKey, Signer};

use super::wire::{self, Reader};
use crate::rule::Tool;
use crate::{Error, Format, Invalid, Options, Result, stream};

pub const LABEL: &str = "SSH SIGNATURE";
pub const BEGIN: &str = "-----BEGIN SSH SIGNATURE-----";
const END: &str = "-----END SSH SIGNATURE-----";
const MAGIC: &[u8; 6] = b"SSHSIG";
const VERSION: [u8; 4] = 1u32.to_be_bytes();
const SHA512: &[u8] = b"sha512";
const SHA256: &[u8] = b"sha256";

#[derive(Clone, Debug)]
pub struct Signature {
    pub key: PublicKey,
    key_blob: Vec<u8>,
    namespace: Vec<u8>,
    hash: &'static [u8],
    signature: Vec<u8>,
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
    let public = key.public_key().map_err(|_| Error::KeyAlgorithm(Format::SshSig, key.algorithm()))?;
    Signature::make(&public, options, data, |_, message| Ok(Signer::new(key)?.sign(message)?))
}

impl Signature {
    /// `sign` is given the key in wire form, and the message.
    pub(super) fn make(
        key: &PublicKey,
        options: &Options,
        data: &mut dyn Read,
        sign: impl FnOnce(&[u8], &[u8]) -> Result<Vec<u8>>,
    ) -> Result<Self> {
        let key_blob = wire::key_blob(key).ok_or(Error::KeyAlgorithm(Format::SshSig, key.algorithm()))?;
        let namespace = options.namespace().as_bytes();
        let signature = sign(&key_blob, &message(namespace, SHA512, data)?)?;
        Ok(Self { key: key.clone(), key_blob, namespace: namespace.into(), hash: SHA512, signature })
    }

    /// Reads one block with nothing but white space around it, wherever its line breaks went.
    pub fn parse(text: &str) -> Result<Self> {
        let text = text.trim().trim_end_matches("\\n");
        let rest = text.strip_prefix(BEGIN).ok_or(Invalid::Malformed("it does not start with its BEGIN line"))?;
        let (body, after) = rest.split_once(END).ok_or(Invalid::Malformed("it is cut short before its END line"))?;
        if !after.is_empty() {
            return Err(Invalid::Malformed("other text follows its END line").into());
        }
        // An environment variable may hold the line breaks spelt out.
        let bytes = decode_base64(&body.replace("\\n", "").replace("\\r", ""));
        Self::from_wire(&bytes.ok_or(Invalid::Malformed("the text between BEGIN and END is not base64"))?)
    }

    /// Reads what ssh-keygen reads, and that with CRLF, a byte-order mark or UTF-16.
    pub(super) fn parse_strictly(file: &[u8]) -> Result<Self> {
        let text = decode_text(file).replace("\r\n", "\n");
        let block = text.strip_prefix(&format!("{BEGIN}\n")).and_then(|rest| rest.split_once(&format!("\n{END}")));
        let (body, _) = block.ok_or(Invalid::Malformed("it does not have an SSH signature's BEGIN and END lines"))?;
        let bytes = Base64::decode_vec(&body.split_ascii_whitespace().collect::<String>());
        Self::from_wire(&bytes.map_err(|_| Invalid::Malformed("the text between BEGIN and END is not base64"))?)
    }

    fn from_wire(bytes: &[u8]) -> Result<Self> {
        let misshapen = || Invalid::Malformed("its fields are not those of SSHSIG version 1");
        let mut reader = Reader(bytes);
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
        let signature = wire::ed25519_bytes(signature).filter(|bytes| bytes.len() == 64);
        let hash = [SHA512, SHA256].into_iter().find(|known| *known == hash);
        Ok(Self {
            key: wire::key(key).map_err(Invalid::Refused)?,
            key_blob: key.into(),
            namespace: namespace.into(),
            hash: hash.ok_or(Invalid::Malformed("its hash is neither sha512 nor sha256"))?,
            signature: signature.ok_or_else(misshapen)?.into(),
        })
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let signature = wire::strings(&[wire::ED25519, &self.signature]);
        let fields = wire::strings(&[&self.key_blob, &self.namespace, b"", self.hash, &signature]);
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
        let verdict = Tool::OpenSsh.verify(&self.key, &message(&self.namespace, self.hash, data)?, &self.signature)?;
        Ok(verdict.map(|()| index).map_err(|error| Invalid::from_refusal(error, Invalid::DataChanged))?)
    }
}
