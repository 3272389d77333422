//! Text as a run of entries. Each begins a line, and its first characters say what it is and where it ends.

use std::collections::HashSet;

use super::ssh_line::KeyLine;
use super::{Reading, json, minisign, openssh, pem, ssh_terms, word};
use crate::file::Place;
use crate::{Contents, Error, Format, KeyFile, Result, Skipped, StoredKey};

pub fn read(text: &str, reading: Reading) -> Result<KeyFile> {
    // A carriage return within a line ends nothing, or a comment could hide a key. Classic Mac files have no other end.
    let line_end = if text.contains('\n') { '\n' } else { '\r' };
    let mut entries = Entries {
        text: Cursor { rest: text, line: 1, line_end },
        reading,
        found: KeyFile { keys: Vec::new(), skipped: Vec::new() },
        revoked: HashSet::new(),
        has_armour: false,
        has_certificate: false,
    };
    while entries.text.skip_blanks() {
        entries.read_one()?;
    }
    entries.finish()
}

#[derive(Clone, Copy)]
struct Cursor<'a> {
    rest: &'a str,
    line: usize,
    line_end: char,
}

impl<'a> Cursor<'a> {
    fn advance(&mut self, bytes: usize) {
        let (passed, rest) = self.rest.split_at(bytes);
        self.line += passed.matches(self.line_end).count();
        self.rest = rest;
    }

    /// Whether anything is left. Joined files may have a byte-order mark on any line.
    fn skip_blanks(&mut self) -> bool {
        let rest = self.rest.trim_start_matches(|it: char| it.is_whitespace() || it == '\u{feff}');
        self.advance(self.rest.len() - rest.len());
        !rest.is_empty()
    }

    /// The next line that is not blank, trimmed.
    fn take_line(&mut self) -> &'a str {
        self.skip_blanks();
        let (line, rest) = self.rest.split_at(self.rest.find(self.line_end).unwrap_or(self.rest.len()));
        self.rest = rest;
        line.trim_end()
    }

    /// Passes the rest of a PEM block whose BEGIN was within a comment or other text. Its digits are no key.
    fn skip_disabled_block(&mut self) {
        let mut ahead = *self;
        let end = std::iter::repeat_with(|| ahead.take_line()).find(|line| !word::is_digits(line));
        if end.is_some_and(|line| line.trim_start_matches(['#', ' ']).starts_with(pem::END)) {
            *self = ahead;
        }
    }
}

struct Entries<'a> {
    text: Cursor<'a>,
    reading: Reading,
    found: KeyFile,
    /// The thumbprints of keys on `@revoked` lines.
    revoked: HashSet<String>,
    has_armour: bool,
    has_certificate: bool,
}

impl Entries<'_> {
    fn read_one(&mut self) -> Result<()> {
        let (rest, place) = (self.text.rest, Place::Line(self.text.line));
        if rest.starts_with(pem::BEGIN) {
            let (block, len) = pem::take_block(rest)?;
            self.text.advance(len);
            self.has_armour = true;
            match block.label {
                "EC PARAMETERS" => Ok(()),
                label if pem::is_certificate(label) && std::mem::replace(&mut self.has_certificate, true) => {
                    self.found.add(place, None, Err(pem::LATER_CERTIFICATE))
                }
                // Skipped, a faulty secret would leave a public key beside it to stand for the file.
                label if label.ends_with("PRIVATE KEY") => self.found.add(place, None, Ok(pem::read(&block)?)),
                _ => self.found.add(place, None, pem::read(&block)),
            }
        } else if rest.starts_with(pem::END) || rest.starts_with(openssh::RFC4716_END) {
            Err(Error::malformed(format!("the END on line {} has no BEGIN at the start of a line", self.text.line)))
        } else if rest.starts_with(openssh::RFC4716_BEGIN) {
            let key = openssh::read_rfc4716(std::iter::repeat_with(|| self.text.take_line()).skip(1))?;
            self.found.add(place, None, key)
        } else if rest.starts_with(minisign::COMMENT) {
            self.text.take_line();
            self.found.add(place, None, Ok(minisign::read_line(self.text.take_line())?))
        } else if let Some(value) = json::take_value(rest)? {
            self.text.advance(value.len());
            json::read(value, place, &mut self.found)
        } else {
            self.read_line(place)
        }
    }

    fn read_line(&mut self, place: Place) -> Result<()> {
        let line = self.text.take_line();
        let has_begin = line.contains(pem::BEGIN);
        if has_begin && !line.contains(pem::END) {
            self.text.skip_disabled_block();
        }
        let entry = match KeyLine::parse(line) {
            _ if line.starts_with('#') => return Ok(()),
            Some(_) if self.text.line_end == '\r' && self.text.line > 1 => {
                Err(Error::Restricted("it follows a carriage return, which ends no line for OpenSSH"))
            }
            Some(ssh) => {
                if ssh_terms::is_revocation(&ssh) {
                    self.revoked.extend(openssh::read_blob(&ssh.plain_blob()).map(|key| key.jwk_thumbprint()));
                }
                ssh_terms::read(&ssh)
            }
            None if has_begin => Err(pem::WITHIN_TEXT),
            None if line.contains(" AAAA") && (line.starts_with("ssh-") || line.starts_with("ecdsa-")) => {
                Err(Error::malformed("its base64 is not that of an OpenSSH key"))
            }
            None => self.read_listed(line),
        };
        match entry {
            Err(Error::AllowedSigners) => Err(Error::AllowedSigners),
            // Skipped, a good key would be distrusted for want of one word from the caller.
            Err(reason @ Error::AmbiguousEncoding)
                if self.found.keys.is_empty() && self.text.rest.trim().is_empty() =>
            {
                Err(reason)
            }
            Err(reason @ Error::AmbiguousEncoding) => {
                Err(Error::OnLine { line: self.text.line, cause: Box::new(reason) })
            }
            entry => self.found.add(place, None, entry),
        }
    }

    /// `KEY`, `KEY NAME`, `KEY,NAME` or `KEY # NAME`.
    fn read_listed(&self, line: &str) -> Result<StoredKey> {
        let is_separator = |it: char| it.is_whitespace() || it == ',' || it == ';';
        let (digits, after) = line.split_once(is_separator).unwrap_or((line, ""));
        let digits = digits.trim_matches('"');
        if digits.len() < word::MIN_CHARS {
            return Err(Error::Unrecognised);
        }
        let key = word::read_wrapped(digits, self.reading)?;
        let name = after.trim_matches(|it| is_separator(it) || it == '"');
        let next = name.split(is_separator).next().unwrap_or_default();
        if next.len().abs_diff(digits.len()) <= 1
            && word::read(next, self.reading).is_ok_and(|it| it.format == key.format)
        {
            return Err(Error::Unsupported("this line has a second key where a name belongs; give each key a line"));
        }
        let name = name.trim_start_matches('#').trim_start();
        Ok(StoredKey { comment: (!name.is_empty()).then(|| name.into()).or(key.comment.clone()), ..key })
    }

    fn finish(self) -> Result<KeyFile> {
        let Self { mut found, revoked, .. } = self;
        let is_text = |entry: &Skipped| entry.reason == Error::Unrecognised;
        if self.has_armour {
            // RFC 7468, section 5.2, allows explanatory text around PEM.
            found.skipped.retain(|entry| !is_text(entry));
        }
        // Bare digits have no mark of their own, so a document with a few of them is no list of keys.
        let is_all_bare = found.keys.iter().all(|key| key.contents() == Contents::Ambiguous);
        if is_all_bare
            && !found.keys.is_empty()
            && found.skipped.iter().filter(|it| is_text(it)).count() > found.keys.len()
        {
            return Err(Error::Unrecognised);
        }
        if !revoked.is_empty() {
            let is_revoked =
                |key: &StoredKey| key.public_key(None).is_ok_and(|it| revoked.contains(&it.jwk_thumbprint()));
            found = found.skipping(is_revoked, &ssh_terms::REVOKED);
        }
        // A server's file has its key and then its own certificate, or its issuer's.
        if let Some(secret) = found.keys.iter().find(|key| self.has_certificate && key.is_secret()) {
            let own = secret.public_key(None);
            let is_certificate = |key: &StoredKey| key.format == Format::Certificate;
            found.keys.retain(|key| !is_certificate(key) || key.public_key(None) != own);
            found = found.skipping(is_certificate, &pem::BESIDE_SECRET);
        }
        Ok(found)
    }
}
