//! `tughra credential`: the issuer's, the holder's and the verifier's steps.

mod files;
mod keygen;

use std::path::PathBuf;

use tughra_credentials::json::{IssuerKey, PublicKey};

use self::files::MAX_BYTES;
use super::Outcome;
use crate::input::Input;
use crate::output::{self, Readers};
use crate::{error, escape};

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
    #[error("the result would be over the limit of {} MiB", MAX_BYTES >> 20)]
    TooLarge,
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
        use tughra_credentials::Error::{Invalid, Key};
        let (done, checked) = match &self {
            Self::Keygen(command) => (command.run(), None),
            Self::Issue(command) => (command.run(), None),
            Self::Present(command) => (command.run(), Some(&command.credential)),
            Self::Verify(command) => (command.run(), Some(&command.presentation)),
        };
        let verdict = match done {
            Err(error::Error::Credential(Error::File(input, Invalid(cause)))) => format!("{input}: {cause}"),
            // A changed key need not decode, and a cut file may end within a character.
            Err(error @ error::Error::Credential(Error::File(_, Key(_)))) if checked.is_some() => error.to_string(),
            Err(error::Error::NotText(input)) if checked == Some(&input) => format!("{input}: it is not text"),
            done => return done.map(|()| Outcome::Success),
        };
        crate::tell(&format!("not valid: {verdict}"));
        Ok(Outcome::SomeFailed)
    }
}

impl Issue {
    fn run(&self) -> Result<()> {
        let existing = files::existing(&self.output, self.force, None)?;
        let key = files::read(&self.key, IssuerKey::from_json)?;
        let credential = files::read(&self.attributes, |attributes| key.issue(attributes))?;
        output::write(&self.output, files::readable(&credential)?.as_bytes(), Readers::Owner, existing)
    }
}

impl Present {
    fn run(&self) -> Result<()> {
        let existing = files::existing(&self.output, self.force, Some("tughra-presentation"))?;
        let key = files::read(&self.key, PublicKey::from_json)?;
        let credential = files::read(&self.credential, |credential| key.verify_credential(credential))?;
        let presentation = credential.present(&self.disclose, self.nonce.as_bytes()).map_err(Error::Other)?;
        output::write(&self.output, files::readable(&presentation)?.as_bytes(), Readers::Anyone, existing)
    }
}

impl Verify {
    fn run(&self) -> Result<()> {
        let key = files::read(&self.key, PublicKey::from_json)?;
        let disclosed = files::read(&self.presentation, |text| key.verify_presentation(text, self.nonce.as_bytes()))?;
        output::print(for_a_terminal(&disclosed.to_json()) + "\n")
    }
}

/// The same JSON, with nothing in its strings that a terminal would obey.
fn for_a_terminal(json: &str) -> String {
    json.split('\n').map(escape::text).collect::<Vec<_>>().join("\n")
}
