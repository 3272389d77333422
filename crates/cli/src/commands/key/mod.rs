//! `tughra key`: making, describing and converting keys.

mod convert;
mod generate;
mod show;

use std::fs::File;
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use clap::builder::{PossibleValuesParser, TypedValueParser};
use tughra_keys::{Contents, Format, Half, Labels, MinisignId, SecretKey, StoredKey};

use zeroize::Zeroizing;

use super::Outcome;
use crate::error::Error;
use crate::escape;
use crate::input::Input;
use crate::key_file::KeyFile;
use crate::output::{self, Existing, Readers};
use crate::password::KeyOptions;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Make a secret key, and its public key as FILE.pub
    #[command(after_help = "Examples:
  tughra key generate -o release.key
  tughra key generate --format openssh --encrypt --comment 'release key' -o id_release
  tughra key generate --alg PS256 --kid 2027-01 -o tokens.jwk")]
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
            Format::DidKey => &["did", "did:key"],
            _ => &[],
        };
        clap::builder::PossibleValue::new(format.name()).aliases(aliases)
    };
    PossibleValuesParser::new(Format::WRITABLE.iter().map(value)).try_map(|name| name.parse())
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
    passwords: KeyOptions,
}

impl Opening {
    /// The key, with bare bytes taken as the half that the user has said.
    fn declare(&self, file: &KeyFile, key: &StoredKey) -> Result<StoredKey, Error> {
        if key.contents() == Contents::Ambiguous && self.secret == self.public {
            return Err(crate::key_file::Error::AmbiguousKey(file.name.clone()).into());
        }
        key.declared(if self.secret { Half::Secret } else { Half::Public }).map_err(|error| file.fault(error))
    }
}

/// Labels to give a key.
#[derive(clap::Args)]
struct Labelling {
    /// The comment, which needs the openssh format
    #[arg(long, value_name = "TEXT")]
    comment: Option<String>,

    /// The key's ID, which needs the jwk format; among several keys, it chooses one by kid, thumbprint or name
    #[arg(long, value_name = "ID")]
    kid: Option<String>,

    /// The key's ID, which needs the minisign format [default: the stored one, or one derived from the key]
    #[arg(long, value_name = "HEX")]
    minisign_id: Option<MinisignId>,
}

impl Labelling {
    fn labels(&self) -> Labels {
        let mut labels = Labels::default();
        labels.comment = self.comment.clone().filter(|comment| !comment.is_empty());
        (labels.key_id, labels.minisign_id) = (self.kid.clone(), self.minisign_id);
        labels
    }

    /// The format to write a stored key in, which keeps every label that is given. A `--kid` that chose it is none.
    fn format(&self, key: &StoredKey, asked: Option<Format>, default: Format) -> Result<Format, Error> {
        let mut needed = self.labels();
        needed.key_id.take_if(|name| key.has_name(name));
        Ok(needed.format(asked, default)?)
    }

    fn apply(&self, labels: &mut Labels) {
        labels.comment.take_if(|_| self.comment.is_some());
        labels.update(&self.labels());
    }
}

#[derive(clap::Args)]
struct Destination {
    /// Where to write [default: standard output]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

    /// Replace the file if it exists, and another key's FILE.pub beside a new secret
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

    fn write_public(&self, contents: &[u8], format: Format) -> Result<(), Error> {
        write_key(self.path(), contents, format, Readers::Anyone, self.force)
    }

    /// A public half never takes the place of its secret.
    fn check_spares(&self, file: &KeyFile) -> Result<(), Error> {
        let has_secret = file.parse()?.keys().iter().any(|key| key.contents() != Contents::Public);
        if has_secret { output::check_spares(file.name, self.path()) } else { Ok(()) }
    }

    fn write_secret(&self, contents: &[u8], format: Format, key: &SecretKey) -> Result<(), Error> {
        let own = key.public_key().ok();
        let public = own.as_ref().and_then(|own| own.export(format.public()).ok());
        let is_own = |beside: &Input| {
            let listed = KeyFile::read(beside, &KeyOptions::default()).and_then(|file| file.parse());
            listed.is_ok_and(|it| it.keys().iter().any(|key| own.is_some() && key.public_key(None).ok() == own))
        };
        let (path, existing) = (self.path(), Existing::replace_if(self.force));
        output::write_secret(path, &escaped(path, contents, format), public.as_deref(), existing, is_own)
    }
}

fn write_key(path: &Path, contents: &[u8], format: Format, readers: Readers, force: bool) -> Result<(), Error> {
    output::write(path, &escaped(path, contents, format), readers, Existing::replace_if(force))
}

/// Labels may be a stranger's. A terminal gets them escaped, and so does any JSON, where that changes no value.
fn escaped(path: &Path, contents: &[u8], format: Format) -> Zeroizing<Vec<u8>> {
    let may_need_escapes = |line: &str| !line.is_ascii() || line.contains('\x7f');
    let escaped = str::from_utf8(contents)
        .ok()
        .filter(|text| may_need_escapes(text) && (format == Format::Jwk || is_terminal(path)))
        .map(|text| text.split('\n').map(|line| Zeroizing::new(escape::text(line))).collect::<Vec<_>>())
        .map(|lines| Zeroizing::new(lines.iter().map(|line| line.as_str()).collect::<Vec<_>>().join("\n")));
    Zeroizing::new(escaped.as_ref().map_or(contents, |text| text.as_bytes()).into())
}

fn is_terminal(path: &Path) -> bool {
    // Not every stream may be opened to see: a pipe's reader would take the closing for the end.
    let is_device =
        || ["/dev/tty", "/dev/pts/", "/dev/std"].iter().any(|start| path.to_string_lossy().starts_with(start));
    match path == Path::new("-") {
        true => io::stdout().is_terminal(),
        false => is_device() && File::options().append(true).open(path).is_ok_and(|device| device.is_terminal()),
    }
}

fn check_destination(path: &Path, format: Format, force: bool) -> Result<(), Error> {
    if format.is_binary() {
        output::check_takes_binary(path)?;
    }
    Ok(Existing::replace_if(force).check(path)?)
}
