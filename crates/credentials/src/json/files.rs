//! What all four files share: a type, a version and a scheme, one document, and some bytes in base64url.

use std::io::Read;

use base64ct::{Base64UrlUnpadded, Encoding};
use zeroize::Zeroizing;

use super::document::{Node, members, validate};
use crate::error::Result;
use crate::{Algorithm, Error};

/// The most that a file may hold. The largest key, CL's for 65,536 attributes, takes about half of it.
pub const MAX_FILE_BYTES: usize = 64 << 20;
/// The field that version 2 of a secret key has in place of `secret_key`. Every other file is of version 1.
pub const ENCRYPTED: &str = "encrypted_secret_key";
/// A larger file is known for a presentation by its start alone.
const MAX_INSPECTED_BYTES: usize = 1 << 20;

/// The text of a file: UTF-8, or what a byte-order mark says.
pub fn decode(file: &[u8]) -> Result<Zeroizing<String>> {
    check_size(file)?;
    let (text, _, is_malformed) = encoding_rs::UTF_8.decode(file);
    let text = Zeroizing::new(text.into_owned());
    if is_malformed { Err(Error::Json("it is not text in UTF-8 or UTF-16".into())) } else { Ok(text) }
}

/// Nothing is written that could not be read back.
pub fn check_size<T: AsRef<[u8]>>(file: T) -> Result<T> {
    if file.as_ref().len() > MAX_FILE_BYTES { Err(Error::TooLarge) } else { Ok(file) }
}

/// Whether a file is a presentation, which can be made again, and so be replaced. It reads at most 1 MiB.
pub fn is_presentation(file: impl Read) -> bool {
    let mut start = Vec::new();
    match file.take(MAX_INSPECTED_BYTES as u64).read_to_end(&mut start) {
        Ok(MAX_INSPECTED_BYTES) => start.starts_with(heading(Kind::Presentation, 1).as_bytes()),
        Ok(_) => decode(&start).is_ok_and(|text| File::read(&text, &[Kind::Presentation]).is_ok()),
        Err(_) => false,
    }
}

fn heading(kind: Kind, version: u64) -> String {
    format!("{{\n  \"type\": \"{}\",\n  \"version\": {version},\n", kind.names().0)
}

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    SecretKey,
    PublicKey,
    Credential,
    Presentation,
}

impl Kind {
    const ALL: [Self; 4] = [Self::SecretKey, Self::PublicKey, Self::Credential, Self::Presentation];

    /// The file's `type`, and its name in a message.
    fn names(self) -> (&'static str, &'static str) {
        match self {
            Self::SecretKey => ("tughra-issuer-secret-key", "secret key"),
            Self::PublicKey => ("tughra-issuer-public-key", "public key"),
            Self::Credential => ("tughra-credential", "credential"),
            Self::Presentation => ("tughra-presentation", "presentation"),
        }
    }
}

/// A file whose fields are taken one by one, until none may be left.
pub struct File<'a> {
    pub kind: Kind,
    pub is_encrypted: bool,
    fields: Vec<(String, &'a str)>,
}

impl<'a> File<'a> {
    /// Messages name the first of `kinds` as the one that is needed.
    pub fn read(text: &'a str, kinds: &[Kind]) -> Result<Self> {
        let (kind_type, expected) = kinds[0].names();
        let not_ours = |cause: &str| Error::Json(format!("cannot be read as a {expected}: {cause}"));
        let json = validate(text).map_err(|error| not_ours(&error.to_string()))?;
        let fields = if json.starts_with('{') {
            members(json, |name| Error::Json(format!("the field {name:?} appears twice")))?
        } else {
            Vec::new()
        };
        let mut file = Self { kind: kinds[0], is_encrypted: false, fields };
        let found = file.string("type").unwrap_or_default();
        let kind = Kind::ALL.into_iter().find(|kind| kind.names().0 == *found);
        file.kind = kind.ok_or_else(|| not_ours(&format!("its \"type\" is not {kind_type:?}")))?;
        if !kinds.contains(&file.kind) {
            return Err(Error::WrongKind { expected, found: file.kind.names().1 });
        }
        match file.take("version")?.parse() {
            Ok(1) => Ok(file),
            Ok(2) if file.kind == Kind::SecretKey => Ok(Self { is_encrypted: true, ..file }),
            Ok(other) => Err(Error::Version(other)),
            Err(_) => Err(Error::Json("the field \"version\" must be a whole number".into())),
        }
    }

    /// A field's JSON.
    pub fn take(&mut self, name: &str) -> Result<&'a str> {
        let index = self.fields.iter().position(|field| field.0 == name);
        Ok(self.fields.remove(index.ok_or_else(|| Error::Json(format!("the field {name:?} is missing")))?).1)
    }

    /// The message never quotes the field, which may be a secret.
    fn string(&mut self, name: &str) -> Result<Zeroizing<String>> {
        let string = serde_json::from_str(self.take(name)?);
        string.map(Zeroizing::new).map_err(|_| Error::Json(format!("the field {name:?} must be a string")))
    }

    pub fn bytes(&mut self, name: &str) -> Result<Zeroizing<Vec<u8>>> {
        let bytes = Base64UrlUnpadded::decode_vec(&self.string(name)?).map(Zeroizing::new);
        bytes.map_err(|_| Error::Json(format!("the field {name:?} is cut, padded or not base64url")))
    }

    /// Returns the scheme. An unknown field is refused, because it would pass for something that was signed.
    pub fn finish(mut self) -> Result<Algorithm> {
        let algorithm = self.string("scheme")?.parse()?;
        match self.fields.first() {
            Some((name, _)) => Err(Error::Json(format!("the field {name:?} does not belong here"))),
            None => Ok(algorithm),
        }
    }
}

pub fn write(kind: Kind, algorithm: Algorithm, (name, document): (&str, &Node), bytes: &[(&str, &[u8])]) -> String {
    let version = if bytes.iter().any(|field| field.0 == ENCRYPTED) { 2 } else { 1 };
    let mut text = format!("{}  \"scheme\": \"{algorithm}\",\n  \"{name}\": ", heading(kind, version));
    document.write(&mut text, 1);
    // Growing later would leave a copy of a secret key behind.
    text.reserve(bytes.iter().map(|(name, bytes)| name.len() + Base64UrlUnpadded::encoded_len(bytes) + 16).sum());
    for (name, bytes) in bytes {
        text.extend([",\n  \"", name, "\": \"", &Zeroizing::new(Base64UrlUnpadded::encode_string(bytes)), "\""]);
    }
    text + "\n}\n"
}
