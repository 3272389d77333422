//! `tughra key`: making, describing and converting keys.

mod convert;
mod generate;
mod show;

use std::path::{Path, PathBuf};

use clap::builder::{PossibleValuesParser, TypedValueParser};
use tughra_keys::{Contents, Format, Labels, MinisignId, PublicKey, StoredKey};

use super::Outcome;
use crate::error::Error;
use crate::input::Input;
use crate::key_file::KeyFile;
use crate::output::{self, Existing, Readers};
use crate::password::Passwords;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Make a secret key, and its public key as FILE.pub
    #[command(after_help = "Examples:
  tughra key generate -o release.key
  tughra key generate --format openssh --encrypt --comment 'release key' -o id_release
  tughra key generate --alg ES256 --format jwk --kid 2027-01 -o tokens.jwk")]
    Generate(generate::Arguments),
    /// Print a key's format, algorithm and fingerprints, and never a secret
    #[command(after_help = "Examples:\n  tughra key show ~/.ssh/id_ed25519\n  tughra key show --public key.hex")]
    Show(Source),
    /// Print the public half of a key
    #[command(after_help = "Examples:
  tughra key public release.key --format openssh
  tughra key public server.crt --format jwk")]
    Public(convert::Public),
    /// Write a key in another format
    #[command(after_help = "An encrypted key keeps its password, unless you give another or say --no-password.

Examples:
  tughra key convert ~/.ssh/id_ed25519 --format pkcs8 -o key.pem
  tughra key convert --secret seed.hex --format minisign --encrypt -o minisign.key")]
    Convert(convert::Convert),
    /// Print the public halves of keys as one JWK set, to publish
    #[command(after_help = "Example:\n  tughra key jwks current.key previous.key.pub -o jwks.json")]
    Jwks(convert::Jwks),
}

impl Command {
    pub fn run(self) -> Result<Outcome, Error> {
        match self {
            Self::Generate(arguments) => arguments.run(),
            Self::Show(source) => show::run(&source),
            Self::Public(arguments) => arguments.run(),
            Self::Convert(arguments) => arguments.run(),
            Self::Jwks(arguments) => arguments.run(),
        }
        .map(|()| Outcome::Success)
    }
}

fn format_parser() -> impl TypedValueParser<Value = Format> {
    let value = |format: &Format| {
        let aliases: &[_] = match format {
            Format::Pkcs8 => &["pem", "spki"],
            Format::OpenSsh => &["ssh"],
            _ => &[],
        };
        clap::builder::PossibleValue::new(format.name()).aliases(aliases)
    };
    PossibleValuesParser::new(Format::WRITABLE.iter().map(value)).try_map(|name| name.parse())
}

/// The format that holds the public half of a key in this one.
fn public_format(format: Format) -> Format {
    if matches!(format, Format::Sec1 | Format::Certificate) { Format::Pkcs8 } else { format }
}

#[derive(clap::Args)]
pub struct Source {
    /// A key in any format; - is standard input
    key: Input,

    #[command(flatten)]
    opening: Opening,
}

impl Source {
    fn read(&self) -> Result<KeyFile<'_>, Error> {
        KeyFile::read(&self.key, &self.opening.passwords)
    }
}

/// What a key file may not say for itself.
#[derive(clap::Args)]
struct Opening {
    /// Bare bytes are a secret seed
    #[arg(long, conflicts_with = "public")]
    secret: bool,

    /// Bare bytes are a public key
    #[arg(long)]
    public: bool,

    #[command(flatten)]
    passwords: Passwords,
}

impl Opening {
    fn is_secret(&self, file: &KeyFile, key: &StoredKey) -> Result<bool, Error> {
        match key.contents() {
            Contents::Ambiguous if self.secret == self.public => {
                Err(crate::key_file::Error::AmbiguousKey(file.name.clone()).into())
            }
            Contents::Ambiguous => Ok(self.secret),
            contents => Ok(contents != Contents::Public),
        }
    }

    fn public_half(&self, file: &KeyFile, key: &StoredKey) -> Result<PublicKey, Error> {
        if self.is_secret(file, key)? && key.contents() == Contents::Ambiguous {
            return file.secret(key)?.0.public_key().map_err(|error| file.fault(error));
        }
        file.public(key)
    }
}

/// Labels to give a key.
#[derive(clap::Args)]
struct Labelling {
    /// The comment, in openssh format
    #[arg(long, value_name = "TEXT")]
    comment: Option<String>,

    /// The key's ID, in jwk format; in a JWK set, it chooses the key
    #[arg(long, value_name = "ID")]
    kid: Option<String>,

    /// The key's ID, in minisign format [default: the stored one, or one derived from the key]
    #[arg(long, value_name = "HEX")]
    minisign_id: Option<MinisignId>,
}

impl Labelling {
    fn apply(&self, labels: &mut Labels) {
        labels.comment = self.comment.clone().or(labels.comment.take());
        labels.key_id = self.kid.clone().or(labels.key_id.take());
        labels.minisign_id = self.minisign_id.or(labels.minisign_id);
    }
}

#[derive(clap::Args)]
struct Destination {
    /// Where to write [default: standard output]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

    /// Replace the file if it exists
    #[arg(long)]
    force: bool,
}

impl Destination {
    fn path(&self) -> &Path {
        self.output.as_deref().unwrap_or(Path::new("-"))
    }

    fn check(&self, format: Format) -> Result<(), Error> {
        check_destination(self.path(), format, self.force)
    }

    fn write(&self, contents: &[u8], readers: Readers) -> Result<(), Error> {
        output::write(self.path(), contents, readers, Existing::replace_if(self.force))
    }
}

fn check_destination(path: &Path, format: Format, force: bool) -> Result<(), Error> {
    if matches!(format, Format::Der | Format::Raw) {
        output::check_takes_binary(path)?;
    }
    Ok(Existing::replace_if(force).check(path)?)
}
