//! `tughra credential`: the issuer's, the holder's and the verifier's steps.

mod files;
mod keygen;

use std::path::PathBuf;

use tughra_credentials::json::{self, PublicKey};

use super::Outcome;
use crate::error;
use crate::input::Input;
use crate::output::{self, Readers};
use crate::password::PasswordSource;

type Result<T> = std::result::Result<T, error::Error>;

pub const EXAMPLES: &str = "\
Examples:
  tughra credential keygen --template person.json -o issuer.key
  tughra credential issue -k issuer.key -o ada.credential ada.json
  tughra credential present -k issuer.key.pub --disclose /address/city --nonce 7f3a9c -o shown.json ada.credential
  tughra credential verify -k issuer.key.pub --nonce 7f3a9c shown.json";

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{0}: {1}")]
    File(Input, tughra_credentials::Error),
    #[error("{0}")]
    Other(tughra_credentials::Error),
    #[error("--bits is for --scheme cl only")]
    BitsNotForScheme,
    #[error("keygen writes two files, KEY and KEY.pub, so -o must name a file")]
    KeyToStream,
}

#[derive(clap::Subcommand)]
pub enum Command {
    /// Make an issuer's key for attributes of one shape
    #[command(after_help = "Examples:\n  tughra credential keygen --template person.json -o issuer.key\n  \
        tughra credential keygen --scheme cl --bits 2048 --template person.json -o issuer.key")]
    Keygen(keygen::Keygen),
    /// Give an issuer's key a password, or change or remove it
    #[command(after_help = "Example:\n  tughra credential convert --encrypt --force -o issuer.key issuer.key")]
    Convert(keygen::Convert),
    /// Sign a holder's attributes
    #[command(after_help = "Example:\n  tughra credential issue -k issuer.key -o ada.credential ada.json")]
    Issue(Issue),
    /// Check a credential, and show some of its attributes
    #[command(after_help = "Example:\n  tughra credential present -k issuer.key.pub --disclose /over_18 \
        --disclose /address/city \\\n    --nonce 7f3a9c -o shown.json ada.credential")]
    Present(Present),
    /// Check a presentation, and print the disclosed attributes as JSON
    #[command(after_help = "Example:\n  tughra credential verify -k issuer.key.pub --nonce 7f3a9c shown.json\n\n\
        Exit status: 0 valid, 1 not valid, 2 the check could not be done.")]
    Verify(Verify),
}

#[derive(clap::Args)]
pub struct Issue {
    /// The issuer's secret key
    #[arg(short, long)]
    key: Input,
    #[command(flatten)]
    passwords: PasswordSource,
    /// Where to write the credential, which only its owner can read; - is standard output
    #[arg(short, long, value_name = "CREDENTIAL")]
    output: PathBuf,
    /// Replace the output file if it exists
    #[arg(long)]
    force: bool,
    /// A JSON document with the shape of the key's template; - is standard input
    attributes: Input,
}

#[derive(clap::Args)]
pub struct Present {
    /// The issuer's public key
    #[arg(short, long)]
    key: Input,
    /// Show what this JSON Pointer leads to, such as /address/city or all of /address; may be repeated
    #[arg(long, value_name = "POINTER")]
    disclose: Vec<String>,
    /// Show every attribute
    #[arg(long, conflicts_with = "disclose")]
    disclose_all: bool,
    /// The text that the verifier chose for this presentation
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    nonce: String,
    /// Where to write the presentation; - is standard output
    #[arg(short, long, value_name = "PRESENTATION")]
    output: PathBuf,
    /// Replace the output file even if it is not an earlier presentation
    #[arg(long)]
    force: bool,
    /// The credential; - is standard input
    credential: Input,
}

#[derive(clap::Args)]
pub struct Verify {
    /// The issuer's public key
    #[arg(short, long)]
    key: Input,
    /// The text that you chose for this presentation: random, and never used again
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    nonce: String,
    /// The presentation; - is standard input
    presentation: Input,
}

impl Command {
    pub fn run(self) -> Result<Outcome> {
        let done = match &self {
            Self::Keygen(command) => command.run(),
            Self::Convert(command) => command.run(),
            Self::Issue(command) => command.run(),
            Self::Present(command) => command.run(),
            Self::Verify(command) => command.run(),
        };
        if let Err(error::Error::Credential(Error::File(input, tughra_credentials::Error::Invalid(cause)))) = &done {
            crate::tell(&format!("not valid: {input}: {cause}"));
            return Ok(Outcome::SomeFailed);
        }
        done.map(|()| Outcome::Success)
    }
}

fn read_public(key: &Input) -> Result<PublicKey> {
    files::read(key, |file| PublicKey::from_json(file).map_err(tughra_credentials::Error::in_a_check))
}

impl Issue {
    fn run(&self) -> Result<()> {
        let existing = files::existing(&self.output, self.force, |_| false)?;
        output::check_spares(&self.key, &self.output)?;
        let key = files::read_issuer(&self.key, &self.passwords)?;
        let credential = files::read(&self.attributes, |attributes| key.issue(attributes))?;
        output::write(&self.output, credential.as_bytes(), Readers::Owner, existing)
    }
}

impl Present {
    fn run(&self) -> Result<()> {
        let existing = files::existing(&self.output, self.force, json::is_presentation)?;
        output::check_spares(&self.credential, &self.output)?;
        let (key, nonce) = (read_public(&self.key)?, self.nonce.as_bytes());
        let credential = files::read(&self.credential, |credential| key.verify_credential(credential))?;
        let shown =
            if self.disclose_all { credential.present_all(nonce) } else { credential.present(&self.disclose, nonce) };
        output::write(&self.output, shown.map_err(Error::Other)?.as_bytes(), Readers::Anyone, existing)
    }
}

impl Verify {
    fn run(&self) -> Result<()> {
        let key = read_public(&self.key)?;
        let disclosed = files::read(&self.presentation, |file| key.verify_presentation(file, self.nonce.as_bytes()))?;
        output::print(disclosed.to_json() + "\n")
    }
}
