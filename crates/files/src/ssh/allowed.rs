//! OpenSSH's allowed-signers file, as the section of that name in ssh-keygen(1) describes it.

use std::time::SystemTime;

use jiff::Timestamp;
use jiff::civil::DateTime;
use jiff::tz::TimeZone;
use tughra_keys::PublicKey;
use tughra_keys::internal::{KeyLine, decode_text, lines, split_unquoted};
use wildmatch::WildMatch;

use super::wire;
use crate::{Error, Invalid, Result};

/// Who may sign with which key, for what, and when.
///
/// A line that cannot be understood admits no one, and leaves the others in force. A plain `.pub` line admits its key
/// under any name. Lines for certificate authorities admit no plain key.
#[derive(Clone, Debug)]
pub struct AllowedSigners(Vec<Line>);

#[derive(Clone, Debug)]
struct Line {
    blob: Vec<u8>,
    /// `None` on a plain `.pub` line.
    principals: Option<String>,
    comment: String,
    options: String,
}

impl AllowedSigners {
    /// Reads the file's lines.
    pub fn parse(file: impl AsRef<[u8]>) -> Self {
        let text = decode_text(file.as_ref());
        let line = |line: KeyLine| Line {
            principals: line.prefix.first().map(|principals| principals.replace('"', "")),
            options: line.prefix.get(1).copied().unwrap_or_default().into(),
            comment: line.comment.into(),
            blob: line.blob,
        };
        Self(lines(&text).filter_map(KeyLine::parse).map(line).collect())
    }

    fn lines_for(&self, key: &PublicKey) -> impl Iterator<Item = &Line> {
        let blob = key.as_ed25519().map(wire::key_blob);
        self.0.iter().filter(move |line| Some(&line.blob) == blob.as_ref())
    }

    /// The names and patterns under which an Ed25519 key may sign at that time. A plain `.pub` line gives its comment,
    /// or else `*`.
    pub fn principals(&self, key: &PublicKey, time: SystemTime) -> Vec<&str> {
        let mut names = Vec::new();
        for line in self.lines_for(key).filter(|line| line.check_options(None, time).is_ok()) {
            match &line.principals {
                Some(list) => names.extend(list.split(',').filter(|name| !name.is_empty() && !name.starts_with('!'))),
                None => names.push(if line.comment.is_empty() { "*" } else { &line.comment }),
            }
        }
        names
    }

    /// Checks that an Ed25519 key may sign in a namespace at that time, as the principal if one is given.
    pub fn check(&self, key: &PublicKey, principal: Option<&str>, namespace: &str, time: SystemTime) -> Result<()> {
        let verdicts = self.lines_for(key).map(|line| match principal.zip(line.principals.as_deref()) {
            Some((name, list)) if !matches_list(list, name) => Err(format!("is not listed for {name:?}")),
            _ => line.check_options(Some(namespace), time),
        });
        let verdict = verdicts.reduce(Result::or).unwrap_or_else(|| Err("is not among the allowed signers".into()));
        let fingerprint = || key.ssh_fingerprint().unwrap_or_default();
        Ok(verdict.map_err(|reason| Invalid::NotAllowed(format!("the key {} {reason}", fingerprint())))?)
    }
}

impl Line {
    fn check_options(&self, namespace: Option<&str>, time: SystemTime) -> Result<(), String> {
        let mut rest = self.options.as_str();
        while !rest.is_empty() {
            let option;
            (option, rest) = split_unquoted(rest, |character| character == ',').unwrap_or((rest, ""));
            let (name, value) = option.split_once('=').unwrap_or((option, ""));
            let value = value.trim_matches('"');
            let unknown = || format!("is listed with the option {option:?}, which is not understood");
            match name.to_ascii_lowercase().as_str() {
                "cert-authority" => return Err("is listed only as a certificate authority".into()),
                "namespaces" if namespace.is_some_and(|namespace| !matches_list(value, namespace)) => {
                    return Err(format!("may sign only in the namespaces {value:?}"));
                }
                "valid-after" if time < parse_time(value).map_err(|_| unknown())? => {
                    return Err(format!("is not valid before {value}"));
                }
                "valid-before" if time > parse_time(value).map_err(|_| unknown())? => {
                    return Err(format!("expired at {value}"));
                }
                "namespaces" | "valid-after" | "valid-before" => {}
                _ => return Err(unknown()),
            }
        }
        Ok(())
    }
}

/// Patterns with `*` and `?`, between commas. One that begins with `!` and matches overrules the others.
fn matches_list(list: &str, name: &str) -> bool {
    let matches = |pattern| WildMatch::new(pattern).matches(name);
    let (excluded, included): (Vec<_>, Vec<_>) = list.split(',').partition(|pattern| pattern.starts_with('!'));
    included.into_iter().any(matches) && !excluded.into_iter().any(|pattern| matches(&pattern[1..]))
}

/// Reads OpenSSH's `YYYYMMDD[HHMM[SS]]`, which is local time unless `Z` or `UTC` follows it.
pub fn parse_time(text: &str) -> Result<SystemTime> {
    let digits = text.trim_end_matches(|character: char| character.is_ascii_alphabetic());
    let read = || {
        let zone = match text[digits.len()..].to_ascii_uppercase().as_str() {
            "" => TimeZone::system(),
            "Z" | "UTC" => TimeZone::UTC,
            _ => return None,
        };
        let is_whole = [8, 12, 14].contains(&digits.len()) && digits.bytes().all(|digit| digit.is_ascii_digit());
        let time = DateTime::strptime("%Y%m%d%H%M%S", format!("{digits:0<14}")).ok().filter(|_| is_whole)?;
        // The last hours of 9999, which people write for "never", lie beyond the range of timestamps.
        zone.to_timestamp(time).unwrap_or(Timestamp::MAX).try_into().ok()
    };
    read().ok_or_else(|| Error::UnknownName { given: text.into(), expected: "a time as YYYYMMDD[HHMM[SS]][Z]" })
}
