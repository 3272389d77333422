//! `tughra jwt`: what its commands have in common.

mod error;
mod inspect;
mod many;
mod sign;
mod verify;

use std::ffi::OsStr;
use std::path::Path;
use std::time::Duration;

use jiff::{Span, SpanRelativeTo};
use tughra_jwt::{Invalid, MAX_TOKEN_BYTES};
use tughra_keys::SecretKey;
use zeroize::Zeroizing;

pub use self::error::{Error, remedy};
use super::Outcome;
use crate::input::Input;
use crate::key_file::KeyFile;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Issue a token
    #[command(after_help = "Examples:
  tughra jwt sign -k tokens.key claims.json
  echo '{\"sub\": \"user-1\", \"aud\": \"api\"}' | tughra jwt sign -k tokens.key --expires-in 15m -")]
    Sign(sign::Arguments),
    /// Check a token and print its claims, or check a file of tokens
    #[command(after_help = "Exit status: 0 valid; 1 malformed or refused; 2 the check could not be done.

Examples:
  tughra jwt verify -k jwks.json --aud api --iss https://login.example \"$TOKEN\"
  tughra jwt verify -k tokens.key.pub --aud api --file tokens.txt")]
    Verify(verify::Arguments),
    /// Show what a token says, without checking any of it
    #[command(after_help = "Example:\n  tughra jwt inspect \"$TOKEN\"")]
    Inspect(inspect::Arguments),
}

impl Command {
    pub fn run(self) -> Result<Outcome, crate::error::Error> {
        match self {
            Self::Sign(arguments) => arguments.run().map(|()| Outcome::Success),
            Self::Verify(arguments) => arguments.run(),
            Self::Inspect(arguments) => arguments.run().map(|()| Outcome::Success),
        }
    }
}

/// The token that an argument is, or standard input's for `-`. It is never taken as a file's name: a stranger's
/// token could then name a file that holds someone else's.
fn read_token(argument: &OsStr) -> Result<String, crate::error::Error> {
    if argument != "-" {
        let token = argument.to_string_lossy();
        let is_a_name = token.matches('.').count() != 2 && Path::new(argument).is_file();
        let hint = "it is a file's name; to read a token from a file, give - and redirect standard input";
        return if is_a_name { Err(Invalid::Malformed(hint.into()).into()) } else { Ok(bare_token(&token).into()) };
    }
    // Room for UTF-16 and white space.
    match Input::Stdin.read_text(4 * MAX_TOKEN_BYTES) {
        Err(crate::error::Error::TooLarge(..)) => Err(Invalid::TooLarge.into()),
        Err(crate::error::Error::NotText(_)) => Err(Invalid::Malformed("it is not text".into()).into()),
        text => Ok(bare_token(&text?).into()),
    }
}

/// Without the white space and the part of an HTTP header that get copied along with a token.
fn bare_token(text: &str) -> &str {
    ["\u{feff}", "authorization:", "bearer ", "bearer\t"].iter().fold(text.trim(), |text, prefix| {
        let split = text.split_at_checked(prefix.len()).filter(|(start, _)| start.eq_ignore_ascii_case(prefix));
        split.map_or(text, |(_, rest)| rest.trim_start())
    })
}

/// A secret saved as text is its one line, without the byte-order mark and line end that editors add.
fn hmac_secret(file: &KeyFile) -> Result<SecretKey, crate::error::Error> {
    let (text, _, malformed) = encoding_rs::UTF_8.decode(&file.bytes);
    let text = Zeroizing::new(text.into_owned());
    let line = text.trim();
    let is_text = !malformed && !line.contains(char::is_control);
    if is_text && !text.split(['\r', '\n']).any(|whole| whole == line) {
        return Err(crate::error::Error::Usage(
            "spaces around the secret may or may not be part of it; remove them, or use an oct JWK",
        ));
    }
    SecretKey::hmac(if is_text { line.as_bytes() } else { &file.bytes }).map_err(|error| file.fault(error))
}

/// Seconds, or a span such as `15m` or `7d`.
fn parse_duration(text: &str) -> Result<Duration, &'static str> {
    let span = || text.parse::<Span>().ok()?.to_duration(SpanRelativeTo::days_are_24_hours()).ok()?.try_into().ok();
    let seconds = text.parse::<u32>().ok().map(|seconds| Duration::from_secs(seconds.into()));
    seconds.or_else(span).ok_or("give seconds, or a span such as 90s, 15m, 12h or 7d")
}
