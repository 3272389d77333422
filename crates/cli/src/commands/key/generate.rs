//! `tughra key generate`.

use std::path::PathBuf;

use tughra_keys::{Algorithm, Format, SecretKey};

use super::{Labelling, check_destination, format_parser, public_format};
use crate::error::Error;
use crate::output::{self, Existing, Readers};
use crate::password::Passwords;

/// A kind of key, which the user may name by the token algorithm that it is for.
#[derive(Clone)]
struct Kind(Algorithm, Option<tughra_jwt::Algorithm>);

fn parse_kind(name: &str) -> Result<Kind, tughra_keys::Error> {
    name.parse().map(|algorithm| Kind(algorithm, None)).or_else(|unknown| {
        let for_tokens = name.parse::<tughra_jwt::Algorithm>().map_err(|_| unknown)?;
        Ok(Kind(for_tokens.key_algorithm(), Some(for_tokens)))
    })
}

#[derive(clap::Args)]
pub struct Arguments {
    /// ed25519 or ed448; for tokens also rsa, p256, p384, p521, hmac, or a name such as PS256
    #[arg(long, value_name = "A", default_value = "ed25519", value_parser = parse_kind)]
    alg: Kind,

    /// The size of an RSA key: 2048, 3072, 4096 or 8192 [default: 2048]
    #[arg(long, value_name = "N")]
    bits: Option<usize>,

    /// The format of both files [default: pkcs8, or jwk for hmac]
    #[arg(long, value_name = "F", value_parser = format_parser(), ignore_case = true)]
    format: Option<Format>,

    /// Where to write the secret key, which only its owner can read
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,

    /// Replace FILE and FILE.pub if they exist
    #[arg(long)]
    force: bool,

    /// Protect the secret key with a password; --password-file implies it
    #[arg(long)]
    encrypt: bool,

    #[command(flatten)]
    passwords: Passwords,

    #[command(flatten)]
    labelling: Labelling,
}

impl Arguments {
    pub fn run(&self) -> Result<(), Error> {
        let Kind(algorithm, for_tokens) = self.alg;
        let format = self.format.unwrap_or(if algorithm == Algorithm::Hmac { Format::Jwk } else { Format::Pkcs8 });
        check_destination(&self.output, format, self.force)?;
        let mut key = match self.bits {
            Some(bits) if algorithm == Algorithm::Rsa => SecretKey::generate_rsa(bits)?,
            Some(_) => return Err(Error::Usage("--bits is for RSA keys only")),
            None => SecretKey::generate(algorithm)?,
        };
        self.labelling.apply(key.labels_mut());
        key.labels_mut().token_algorithm = for_tokens.map(|algorithm| algorithm.name().into());

        let password = (self.encrypt || self.passwords.has_file()).then(|| self.passwords.choose()).transpose()?;
        let secret = key.export(format, password.as_ref().map(|password| password.as_slice()))?;
        let (existing, path) = (Existing::replace_if(self.force), self.output.display());
        match key.public_key() {
            Ok(public) if !output::is_stream(&self.output) => {
                output::write_key_pair(&self.output, &secret, &public.export(public_format(format))?, existing)?;
                crate::tell(&format!("wrote an {algorithm} secret key to {path}, and its public key to {path}.pub"));
                Ok(())
            }
            _ => output::write(&self.output, &secret, Readers::Owner, existing),
        }
    }
}
