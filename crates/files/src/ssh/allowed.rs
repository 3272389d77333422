//! OpenSSH's allowed-signers file, as the section of that name in ssh-keygen(1) describes it.

use std::time::SystemTime;

use tughra_keys::PublicKey;

use super::line::{self, Key, Setting, split_before};
use super::{pattern, time, wire};
use crate::{Invalid, Result};

/// Who may sign with which key, for what, and when. Each line is `PRINCIPALS [OPTIONS] KEY`.
///
/// It admits no one whom ssh-keygen refuses, except that the file may have CRLF, byte-order marks or UTF-16. A line
/// that cannot be understood admits no one, and leaves the others in force. So does a plain `.pub` line.
#[derive(Clone, Debug)]
pub struct AllowedSigners(Vec<u8>);

/// A line that has all its parts. Its options have not been read yet.
pub(super) struct Signer<'a> {
    pub principals: Vec<u8>,
    options: &'a [u8],
    pub key: Key<'a>,
}

#[derive(Default)]
struct Limits {
    is_authority: bool,
    namespaces: Option<Vec<u8>>,
    valid_after: Option<(u64, String)>,
    valid_before: Option<(u64, String)>,
}

impl AllowedSigners {
    /// Reads the file.
    pub fn parse(file: impl AsRef<[u8]>) -> Self {
        Self(line::decode(file.as_ref()).into())
    }

    fn lines_for(&self, key: &PublicKey) -> impl Iterator<Item = Signer<'_>> {
        let blob = wire::key_blob(key);
        let signers = line::entries(&self.0).filter_map(|(_, line)| Signer::parse(line));
        signers.filter(move |signer| Some(&signer.key.blob) == blob.as_ref())
    }

    /// The principals of the first line that has this Ed25519 key and is valid at that time, as they are written.
    pub fn principals(&self, key: &PublicKey, time: SystemTime) -> Vec<Vec<u8>> {
        let first = self.lines_for(key).find(|signer| signer.check(None, time).is_ok());
        let list = first.map(|signer| signer.principals).unwrap_or_default();
        pattern::split(&list).take_while(|name| !name.is_empty()).map(Vec::from).collect()
    }

    /// Checks that an Ed25519 key may sign as the principal, in a namespace and at that time.
    pub fn check(&self, key: &PublicKey, principal: &[u8], namespace: &str, time: SystemTime) -> Result<()> {
        let verdicts = self.lines_for(key).map(|signer| match pattern::list_matches(&signer.principals, principal) {
            true => signer.check(Some(namespace), time),
            false => Err(format!("is not listed for {:?}", String::from_utf8_lossy(principal))),
        });
        let verdict = verdicts.reduce(Result::or).unwrap_or_else(|| Err("is not among the allowed signers".into()));
        Ok(verdict.map_err(|reason| Invalid::not_allowed(key, &reason))?)
    }
}

impl<'a> Signer<'a> {
    /// The principals end at white space, or at the end of their first quoted part. OpenSSH reads no further than NUL.
    pub fn parse(line: &'a [u8]) -> Option<Self> {
        let is_space = |byte: &u8| b" \t\r".contains(byte);
        let line = split_before(line, |&byte| byte == 0).0;
        let (plain, rest) = split_before(line, |byte| is_space(byte) || *byte == b'"');
        let (quoted, rest) = match rest.strip_prefix(b"\"") {
            Some(rest) => split_before(rest, |&byte| byte == b'"'),
            None => (&[][..], rest),
        };
        let (options, key) = line::options_and_key(split_before(rest.get(1..)?, |byte| !is_space(byte)).1)?;
        Some(Self { principals: [plain, quoted].concat(), options, key }).filter(|_| !line.starts_with(b"\r"))
    }

    /// Whether the line names the namespaces that it is for.
    pub fn has_namespaces(&self) -> bool {
        Limits::parse(self.options).is_some_and(|limits| limits.namespaces.is_some())
    }

    /// The reason for a refusal follows "the key".
    pub fn check(&self, namespace: Option<&str>, time: SystemTime) -> Result<(), String> {
        let Some(limits) = Limits::parse(self.options) else {
            let start = String::from_utf8_lossy(&self.options[..self.options.len().min(200)]);
            return Err(format!("is listed with options that are not understood: {start}"));
        };
        let now = time::whole_seconds(time);
        let is_excluded = |list: &[u8]| namespace.is_some_and(|name| !pattern::list_matches(list, name.as_bytes()));
        match limits {
            Limits { is_authority: true, .. } => Err("is listed only as a certificate authority".into()),
            Limits { namespaces: Some(list), .. } if is_excluded(&list) => {
                Err(format!("may sign only in the namespaces {:?}", String::from_utf8_lossy(&list)))
            }
            Limits { valid_after: Some((start, text)), .. } if now < start => {
                Err(format!("is not valid before {text}"))
            }
            Limits { valid_before: Some((end, text)), .. } if now > end => Err(format!("expired at {text}")),
            _ => Ok(()),
        }
    }
}

impl Limits {
    /// No option may be unknown or given twice, and the time that they leave may not be empty.
    fn parse(options: &[u8]) -> Option<Self> {
        let read_time = |text: Vec<u8>| Some((time::seconds(&text)?, String::from_utf8(text).ok()?));
        let mut limits = Self::default();
        for Setting { name, value } in line::settings(options)? {
            match (name.as_str(), value) {
                ("cert-authority", None) => limits.is_authority = true,
                ("namespaces", Some(list)) if limits.namespaces.is_none() => limits.namespaces = Some(list),
                ("valid-after", Some(text)) if limits.valid_after.is_none() => {
                    limits.valid_after = Some(read_time(text)?);
                }
                ("valid-before", Some(text)) if limits.valid_before.is_none() => {
                    limits.valid_before = Some(read_time(text)?);
                }
                _ => return None,
            }
        }
        let span = limits.valid_after.as_ref().zip(limits.valid_before.as_ref());
        span.is_none_or(|(start, end)| start.0 < end.0).then_some(limits)
    }
}
