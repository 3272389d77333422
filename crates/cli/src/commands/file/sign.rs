//! `tughra sign`.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::{SystemTime, UNIX_EPOCH};

use clap::builder::{PossibleValuesParser, TypedValueParser};
use tughra_files::{Format, MAX_SIGNATURE_BYTES, Options, Signature};
use tughra_keys::{SecretKey, StoredKey};

use super::{Terms, beside, for_each, progress};
use crate::commands::Outcome;
use crate::error::Error;
use crate::input::Input;
use crate::key_file::SigningKey;
use crate::output::{self, Existing, Readers};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  tughra sign -k ~/.ssh/id_ed25519 release.tar.gz              writes release.tar.gz.sig
  tughra sign -k release.key --format minisign dist/*.zip      writes a .minisig beside each
  tar c src | tughra sign -k release.key --format raw --variant ph -o src.sig -")]
pub struct Arguments {
    #[command(flatten)]
    key: SigningKey,

    /// The format of the signature [default: sshsig; raw for Ed448, or with a variant or a context]
    #[arg(long, value_name = "F", ignore_case = true)]
    #[arg(value_parser = PossibleValuesParser::new(["sshsig", "minisign", "raw"]).try_map(|name| name.parse::<Format>()))]
    format: Option<Format>,

    #[command(flatten)]
    terms: Terms,

    /// A line that is signed with the file, in minisign format [default: the time and the file's name]
    #[arg(short, long, value_name = "TEXT")]
    trusted_comment: Option<String>,

    /// Where to write the signature [default: FILE.sig or FILE.minisig; standard output for standard input]
    #[arg(short, long, value_name = "SIG")]
    output: Option<PathBuf>,

    /// Replace the output file even if it is not an earlier signature
    #[arg(long)]
    force: bool,

    /// What to sign; - is standard input
    #[arg(required = true, value_name = "FILE")]
    files: Vec<Input>,
}

impl Arguments {
    pub fn run(&self) -> Result<Outcome, Error> {
        if self.output.is_some() && self.files.len() > 1 {
            return Err(Error::Usage("-o names one signature, so it takes one file"));
        }
        let key = self.key.load(None)?;
        let format = match self.format {
            Some(format) => format,
            None if self.terms.are_for_raw() => Format::Raw,
            None if self.trusted_comment.is_some() => Format::Minisign,
            None => Format::default_for(key.algorithm()),
        };
        Ok(for_each(&self.files, |data| self.sign_file(&key, format, data).map(|()| Outcome::Success)))
    }

    fn sign_file(&self, key: &SecretKey, format: Format, data: &Input) -> Result<(), Error> {
        let path = self.output.clone().or_else(|| beside(data, format)).unwrap_or_else(|| "-".into());
        if format == Format::Raw {
            output::check_takes_binary(&path)?;
        }
        let existing = existing_at(&path, data, self.force)?;
        let mut options = self.terms.options();
        options.trusted_comment = self.trusted_comment.clone().or_else(|| default_comment(format, data));
        let signature = sign(key, format, &options, data).map_err(|error| match error {
            Error::Signature(_, cause @ tughra_files::Error::KeyAlgorithm(..)) => {
                Error::Signature(self.key.key.clone(), cause)
            }
            _ => error,
        })?;
        output::write(&path, &signature.to_bytes(), Readers::Anyone, existing)?;
        if !output::is_stream(&path) {
            crate::tell(&format!("wrote {}", path.display()));
        }
        Ok(())
    }
}

pub fn sign(key: &SecretKey, format: Format, options: &Options, data: &Input) -> Result<Signature, Error> {
    let bar = progress(data);
    match data {
        Input::File(path) if data.size().is_some() => {
            let file = File::open(path).map_err(|error| data.unreadable(error))?;
            tughra_files::sign_seekable(key, format, options, bar.wrap_read(file))
        }
        _ => tughra_files::sign(key, format, options, bar.wrap_read(data.open()?)),
    }
    .map_err(|error| Error::from_signature(data, error))
}

/// As minisign writes it, so that a recipient sees which file was meant.
fn default_comment(format: Format, data: &Input) -> Option<String> {
    let name = beside(data, format).filter(|_| format == Format::Minisign)?;
    let name = name.file_stem()?.to_string_lossy().replace(char::is_control, " ");
    let seconds = SystemTime::now().duration_since(UNIX_EPOCH).ok()?.as_secs();
    Some(format!("timestamp:{seconds}\tfile:{name}\thashed"))
}

/// An earlier signature is replaced. Anything else may be the only copy of something, and a slip after `-o`.
pub fn existing_at(path: &Path, data: &Input, force: bool) -> Result<Existing, Error> {
    if output::is_stream(path) {
        return Ok(Existing::Keep);
    }
    let real = |path: &Path| fs::canonicalize(path).ok();
    if matches!(data, Input::File(file) if real(path).is_some_and(|path| real(file) == Some(path))) {
        return Err(Error::Usage("the signature would replace the file that it signs"));
    }
    let is_signature = Input::File(path.into()).read(MAX_SIGNATURE_BYTES).is_ok_and(|file| {
        match Signature::parse(&file).map(|signature| signature.format()) {
            // A secret may be as long as a raw signature, so only the name can tell.
            Ok(Format::Raw) => path.extension().is_some_and(|it| it == "sig") && StoredKey::parse(&file).is_err(),
            Err(tughra_files::Error::Invalid(_)) => file.is_empty(),
            _ => true,
        }
    });
    let existing = Existing::replace_if(force || is_signature);
    Ok(existing.check(path).map(|()| existing)?)
}
