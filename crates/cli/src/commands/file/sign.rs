//! `tughra sign`.

use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use tughra_files::{Data, Destination, Format, Request, signature_path};
use tughra_keys::SecretKey;

use super::{Terms, for_each, progress};
use crate::commands::Outcome;
use crate::error::Error;
use crate::input::Input;
use crate::key_file::SigningKey;
use crate::output;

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
    #[arg(value_parser = PossibleValuesParser::new(Format::ALL.iter().map(|it| it.name())).try_map(|name| name.parse::<Format>()))]
    format: Option<Format>,

    #[command(flatten)]
    terms: Terms,

    /// A line that is signed with the file, in minisign format [default: the time and the file's name]
    #[arg(short, long, value_name = "TEXT")]
    trusted_comment: Option<String>,

    /// Where to write the signature [default: FILE.sig or FILE.minisig; standard output for standard input]
    #[arg(short, long, value_name = "SIG")]
    output: Option<PathBuf>,

    /// Replace the output file even if it is not a signature by this key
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
        let request =
            Request { format: self.format, trusted_comment: self.trusted_comment.clone(), ..self.terms.request() };
        Ok(for_each(&self.files, |data| self.sign_file(&key, &request, data).map(|()| Outcome::Success)))
    }

    fn sign_file(&self, key: &SecretKey, request: &Request, data: &Input) -> Result<(), Error> {
        let (format, options) = (request.format_for(key.algorithm()), request.options());
        let path = self.output.clone().or_else(|| signature_path(data.as_ref(), format)).unwrap_or_else(|| "-".into());
        if format == Format::Raw {
            output::check_takes_binary(&path)?;
        }
        let fault = |error| {
            let is_about_key = matches!(error, tughra_files::Error::KeyAlgorithm(..));
            Error::from_signature(if is_about_key { &self.key.key } else { data }, error)
        };
        let public = key.public_key().map_err(|_| fault(tughra_files::Error::KeyAlgorithm(format, key.algorithm())))?;
        let destination = Destination::new(&path, data.as_ref(), &public, &options, self.force).map_err(fault)?;
        output::check_spares(&self.key.key, &path)?;
        let signature = open(data)?.sign(key, format, &options).map_err(fault)?;
        destination.write(&signature).map_err(fault)?;
        if !output::is_stream(&path) {
            crate::tell(&format!("wrote {}", path.display()));
        }
        Ok(())
    }
}

/// What is to be signed, with a progress bar.
pub fn open(name: &Input) -> Result<Data<'static>, Error> {
    let data = match name {
        Input::Stdin => Input::take_stdin().map(|()| Data::stdin())?,
        Input::File(path) => Data::open(path),
    };
    let bar = progress(name);
    Ok(data.map_err(|error| Error::from_signature(name, error))?.with_progress(move |bytes| {
        bar.inc(bytes);
        Ok(())
    }))
}
