//! `tughra jwt verify`.

use std::ffi::OsString;
use std::time::{Duration, SystemTime};

use jiff::Timestamp;
use serde_json::value::RawValue;
use tughra_jwt::{Algorithm, KeySet, Verifier};

use super::{many, parse_duration, read_token};
use crate::commands::Outcome;
use crate::error::Error;
use crate::input::Input;
use crate::key_file::KeyFile;
use crate::password::KeyOptions;
use crate::{escape, output};

#[derive(clap::Args)]
pub struct Arguments {
    /// The issuer's key in any format, a JWK set, or a map from kid to certificate
    #[arg(short, long, value_name = "KEY_OR_JWKS")]
    key: Input,

    #[command(flatten)]
    passwords: KeyOptions,

    /// The key file is a shared secret, for HS256, HS384 or HS512: its line of text, its bytes or its oct JWKs
    #[arg(long)]
    hmac: bool,

    /// The audience that the token must name; repeat it for others that will do
    #[arg(long, value_name = "A")]
    aud: Vec<String>,

    /// Accept a token for any audience
    #[arg(long, conflicts_with = "aud")]
    allow_any_aud: bool,

    /// The issuer that the token must name; repeat it for others that will do
    #[arg(long, value_name = "I")]
    iss: Vec<String>,

    /// The typ that the header must have, such as at+jwt
    #[arg(long, value_name = "TYPE")]
    typ: Option<String>,

    /// Accept only this of the algorithms that the key allows; may be repeated
    #[arg(long, value_name = "A")]
    alg: Vec<Algorithm>,

    /// Allow for clocks that differ by this much: seconds, or a span such as 2m
    #[arg(long, value_name = "SPAN", default_value = "0", value_parser = parse_duration)]
    leeway: Duration,

    /// Check as at this time: seconds since 1970, or such as 2027-01-31T12:00:00Z
    #[arg(long, value_name = "TIME", value_parser = parse_time)]
    now: Option<SystemTime>,

    /// Accept a token without exp
    #[arg(long)]
    allow_no_exp: bool,

    /// Accept = padding, which some issuers write
    #[arg(long)]
    allow_padding: bool,

    /// Check a token on each line of this file, and print a verdict for each as JSON; - is standard input
    #[arg(long, conflicts_with = "token")]
    file: Option<Input>,

    /// The token itself; - reads it from standard input
    #[arg(required_unless_present = "file")]
    token: Option<OsString>,
}

fn parse_time(text: &str) -> Result<SystemTime, &'static str> {
    let time = text.parse().map_or_else(|_| text.parse(), Timestamp::from_second);
    time.ok().and_then(|time| time.try_into().ok()).ok_or("give seconds since 1970, or such as 2027-01-31T12:00:00Z")
}

impl Arguments {
    pub fn run(&self) -> Result<Outcome, Error> {
        let verifier = self.verifier(self.keys()?);
        if let Some(file) = &self.file {
            return many::verify(&verifier, file);
        }
        let claims: Box<RawValue> = verifier.verify(&read_token(self.token.as_deref().unwrap_or_default())?)?;
        output::print(escape::json(claims.get()) + "\n").map(|()| Outcome::Success)
    }

    fn keys(&self) -> Result<KeySet, Error> {
        let read = if self.hmac { KeyFile::read_hmac } else { KeyFile::read };
        let file = read(&self.key, &self.passwords)?;
        let keys = if self.hmac { file.parse_hmac()? } else { file.parse()? };
        let (set, _) = file.with_password(|password| match KeySet::from_file(&keys, password) {
            Err(tughra_jwt::Error::Key(error)) => Err(error),
            set => Ok(set),
        })?;
        Ok(set.map_err(|error| super::Error::File(self.key.clone(), error))?)
    }

    fn verifier(&self, keys: KeySet) -> Verifier {
        let mut verifier = Verifier::new(keys).leeway(self.leeway);
        verifier = self.aud.iter().fold(verifier, Verifier::audience);
        verifier = self.iss.iter().fold(verifier, Verifier::issuer);
        verifier = self.typ.iter().fold(verifier, Verifier::token_type);
        if let Some(now) = self.now {
            verifier = verifier.clock(move || now);
        }
        if !self.alg.is_empty() {
            verifier = verifier.algorithms(&self.alg);
        }
        if self.allow_any_aud {
            verifier = verifier.allow_any_audience();
        }
        if self.allow_no_exp {
            verifier = verifier.allow_no_expiry();
        }
        if self.allow_padding { verifier.allow_padding() } else { verifier }
    }
}
