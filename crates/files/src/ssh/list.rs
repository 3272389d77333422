//! A file of OpenSSH's key lines, given as the keys to verify with. No principal is asked for, so the kind of list is
//! told from its lines: allowed signers if any names a principal, and otherwise `.pub` files and `authorized_keys`.

use std::time::SystemTime;

use tughra_keys::internal::{is_commented_out, is_login_option};
use zeroize::Zeroizing;

use super::allowed::Signer;
use super::line::{self, Key, Setting, split_before};
use super::wire::{self, Reader};
use super::{pattern, time};

/// What limits a key, and so must never pass for the name of a principal.
const LIMITS: [&str; 7] =
    ["@cert-authority", "cert-authority", "expiry-time", "namespaces", "principals", "valid-after", "valid-before"];
/// So many of a line's patterns are tried as its name. A line that excludes all of them admits no one.
const MAX_NAMES_TRIED: usize = 16;

#[derive(Clone)]
pub struct List {
    text: Zeroizing<Vec<u8>>,
    has_principals: bool,
}

enum Entry<'a> {
    /// A key alone, or with the options of `authorized_keys`.
    Key(Key<'a>, Vec<Setting>),
    Signer(Signer<'a>),
    Revoked(Key<'a>),
    /// A key after a comment's mark that OpenSSH does not have, such as `//`.
    CommentedOut(Key<'a>),
    /// A key with limits, but no principal for them to follow.
    Nameless(Key<'a>),
    /// A key after something that is neither principals nor options.
    Damaged(Key<'a>),
}

/// What one line says of its key.
pub struct Verdict {
    /// The key in wire form, without any certificate around it.
    pub blob: Vec<u8>,
    /// The reason follows "the key".
    pub admitted: Result<(), String>,
    /// It overrules every other line.
    pub is_revoked: bool,
}

impl List {
    /// `None` for a file of another format, even if a field or comment of that format holds an OpenSSH key.
    pub fn recognise(file: &[u8]) -> Option<Self> {
        let text = Zeroizing::new(line::decode(file).into_owned());
        let first = line::entries(&text).next().map_or(&[][..], |entry| entry.1);
        let is_der = matches!(text[..], [0x30, 0x81..=0x84, ..] | [0x30, _, 0x02 | 0x30, ..]);
        let whole = text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&text).trim_ascii();
        let is_json = matches!(whole, [b'{', .., b'}'] | [b'[', .., b']']);
        // A shell's variable, copied with its quotes.
        let is_quoted = |quote: u8| {
            let (name, value) = split_before(whole, |&byte| byte == quote);
            let is_closed_last =
                value.iter().skip(1).position(|&byte| byte == quote).map(|at| at + 2) == Some(value.len());
            matches!(name, [] | [.., b'=']) && Key::search(name).is_none() && is_closed_last
        };
        let starts = [crate::minisign::UNTRUSTED, "---- BEGIN SSH2"];
        if is_der
            || is_json
            || is_quoted(b'"')
            || is_quoted(b'\'')
            || starts.iter().any(|start| first.starts_with(start.as_bytes()))
        {
            return None;
        }
        Key::search(&text)?;
        let mut entries = line::entries(&text).filter_map(|(_, line)| Entry::parse(line));
        let has_principals = entries.any(|entry| matches!(entry, Entry::Signer(_) | Entry::Damaged(_)));
        drop(entries);
        Some(Self { text, has_principals })
    }

    /// The file for the key loader, which reads keys of other formats and names the entries that are unusable. There
    /// is none if every line is judged here. Lines keep their numbers, and lose their limits and comments.
    pub fn for_the_loader(&self) -> Option<Zeroizing<Vec<u8>>> {
        let is_judged = |line| {
            Entry::parse(line).is_some_and(|entry| match entry {
                Entry::Key(key, _) => wire::key(&plain_blob(&key)).is_ok(),
                _ => true,
            })
        };
        if self.has_principals || line::entries(&self.text).all(|(_, line)| is_judged(line)) {
            return None;
        }
        let mut file = Zeroizing::new(Vec::with_capacity(self.text.len() + 1));
        for whole in self.text.split(|&byte| byte == b'\n') {
            match line::entries(whole).next().and_then(|(_, line)| Entry::parse(line)) {
                None => file.extend(whole),
                Some(Entry::Key(key, _)) => file.extend([key.kind, b" ", key.digits].into_iter().flatten()),
                Some(_) => {}
            }
            file.push(b'\n');
        }
        Some(file)
    }

    /// The first place where a key may stand unread, and why, for the refusal of a key that is not listed.
    pub fn unread(&self) -> Option<String> {
        line::entries(&self.text).find_map(|(number, line)| {
            if line.contains(&b'\r') {
                Some(format!("line {number} has a carriage return within it, which ends no line for OpenSSH"))
            } else if self.has_principals && Key::search(line).is_none() {
                Some(format!("line {number} is skipped: allowed signers are PRINCIPALS and an OpenSSH key"))
            } else {
                None
            }
        })
    }

    /// What each line says of a signature at this time. Only an SSH signature has a namespace.
    pub fn verdicts(&self, namespace: Option<&str>, time: SystemTime) -> impl Iterator<Item = Verdict> {
        line::entries(&self.text).filter_map(move |(number, line)| {
            let entry = Entry::parse(line)?;
            let refusal = |reason: &str| Err(format!("is on line {number}, which {reason}"));
            let (key, admitted) = match &entry {
                Entry::Key(key, _) | Entry::Nameless(key) if self.has_principals => {
                    (key, refusal("has no principal, as every line of allowed signers must"))
                }
                Entry::Key(key, settings) => (key, check_key(key, settings, time::whole_seconds(time))),
                Entry::Signer(signer) if !has_name(signer) => (&signer.key, refusal("admits no principal")),
                Entry::Signer(signer) if signer.key.kind != wire::ED25519 => {
                    (&signer.key, refusal("admits only its certificate"))
                }
                Entry::Signer(signer) if namespace.is_none() && signer.has_namespaces() => {
                    (&signer.key, refusal("is only for SSH signatures"))
                }
                Entry::Signer(signer) => (&signer.key, signer.check(namespace, time)),
                Entry::Revoked(key) => (key, refusal("revokes it")),
                Entry::CommentedOut(key) => (key, refusal("is commented out")),
                Entry::Nameless(key) => (key, refusal("limits it, and names no principal")),
                Entry::Damaged(key) => (key, refusal("is not understood")),
            };
            Some(Verdict { blob: plain_blob(key), admitted, is_revoked: matches!(entry, Entry::Revoked(_)) })
        })
    }
}

impl<'a> Entry<'a> {
    /// `None` for a line without an OpenSSH key.
    fn parse(line: &'a [u8]) -> Option<Self> {
        let somewhere = Key::search(line)?;
        let first_word = split_before(line, u8::is_ascii_whitespace).0;
        if first_word.eq_ignore_ascii_case(b"@revoked") {
            return Some(Self::Revoked(somewhere));
        } else if is_commented_out(&String::from_utf8_lossy(first_word)) {
            return Some(Self::CommentedOut(somewhere));
        }
        let is_for_logins = |it: &Setting| it.name == "expiry-time" || is_login_option(&it.name);
        if let Some((options, key)) = line::options_and_key(split_before(line, |&byte| byte == 0).0)
            && let Some(settings) = line::settings(options).filter(|settings| settings.iter().all(is_for_logins))
        {
            return Some(Self::Key(key, settings));
        }
        let is_option = |word: &[u8]| {
            let (name, value) = split_before(word, |&byte| byte == b'=');
            value.starts_with(b"=\"") || LIMITS.iter().any(|limit| name.eq_ignore_ascii_case(limit.as_bytes()))
        };
        Some(match Signer::parse(line) {
            _ if pattern::split(first_word).any(is_option) => Self::Nameless(somewhere),
            Some(signer) => Self::Signer(signer),
            None if line.starts_with(somewhere.kind) => Self::Key(somewhere, Vec::new()),
            None => Self::Damaged(somewhere),
        })
    }
}

/// Whether some name passes the line's patterns. As in git, the patterns themselves are the names that are tried.
fn has_name(signer: &Signer) -> bool {
    let names = pattern::split(&signer.principals).filter(|name| !matches!(name, [] | [b'!', ..]));
    let names = names.filter(|name| name.len() <= pattern::MAX_PATTERN_BYTES);
    names.take(MAX_NAMES_TRIED).any(|name| pattern::list_matches(&signer.principals, name))
}

fn check_key(key: &Key, settings: &[Setting], now: u64) -> Result<(), String> {
    for setting in settings.iter().filter(|setting| setting.name == "expiry-time") {
        let text = setting.value.as_deref().unwrap_or_default();
        match time::seconds(text) {
            None => return Err("has an expiry-time that is not understood".into()),
            Some(end) if now > end => return Err(format!("expired at {}", String::from_utf8_lossy(text))),
            Some(_) => {}
        }
    }
    match certificate(key) {
        Some((_, [start, _])) if now < start => Err("has a certificate that is not valid yet".into()),
        Some((_, [_, end])) if now >= end => Err("has a certificate that has expired".into()),
        _ => Ok(()),
    }
}

fn plain_blob(key: &Key) -> Vec<u8> {
    certificate(key).map_or_else(|| key.blob.clone(), |(blob, _)| blob)
}

/// The key within an Ed25519 certificate, and the start and end of its validity (PROTOCOL.certkeys).
fn certificate(key: &Key) -> Option<(Vec<u8>, [u64; 2])> {
    let mut fields = Reader(&key.blob);
    let [_kind, _nonce, bytes] = fields.strings().filter(|_| key.kind == b"ssh-ed25519-cert-v01@openssh.com")?;
    let (_serial_and_role, [_id, _principals]) = (fields.bytes::<12>()?, fields.strings()?);
    Some((wire::strings(&[wire::ED25519, bytes]), [fields.number()?, fields.number()?]))
}
