//! `tughra verify`.

use tughra_files::{Format, Invalid, MAX_SIGNATURE_BYTES, Signature, Trusted, signatures_beside};
use zeroize::Zeroizing;

use super::{Terms, for_each, progress};
use crate::commands::Outcome;
use crate::error::Error;
use crate::input::Input;
use crate::key_file::KeyFile;
use crate::password::KeyOptions;
use crate::{escape, output};

#[derive(clap::Args)]
#[command(after_help = "Exit status: 0 all good; 1 some signature is not; 2 some check could not be done.

Examples:
  tughra verify -k id_ed25519.pub release.tar.gz
  tughra verify -k minisign.pub dist/*
  tar c src | tughra verify -k release.key.pub --variant ph -s src.sig -")]
pub struct Arguments {
    /// The signer's public key in any format, a file of several keys, or OpenSSH's allowed signers
    #[arg(short, long)]
    key: Input,

    #[command(flatten)]
    passwords: KeyOptions,

    /// The signature, in any format [default: FILE.sig or FILE.minisig]
    #[arg(short, long, value_name = "SIG")]
    signature: Option<Input>,

    #[command(flatten)]
    terms: Terms,

    /// What was signed; - is standard input
    #[arg(required = true, value_name = "FILE")]
    files: Vec<Input>,
}

impl Arguments {
    pub fn run(&self) -> Result<Outcome, Error> {
        if self.signature.is_some() && self.files.len() > 1 {
            return Err(Error::Usage("-s names one signature, so it takes one file"));
        }
        let mut file = KeyFile::read(&self.key, &self.passwords)?;
        let trusted = Trusted::load_with(std::mem::take(&mut file.bytes), |keys| {
            file.bytes = Zeroizing::new(keys.into());
            file.public_keys().inspect(|(_, skipped)| file.warn_of(skipped)).map(|(keys, _)| keys)
        })?;
        Ok(for_each(&self.files, |data| self.verify_file(&trusted, data)))
    }

    fn verify_file(&self, trusted: &Trusted, data: &Input) -> Result<Outcome, Error> {
        let beside = || signatures_beside(data.as_ref()).into_iter().map(Input::File).collect();
        let mut signatures = self.signature.clone().map_or_else(beside, |named| vec![named]);
        if data.size().is_none() {
            // A pipe can be read only once.
            signatures.truncate(1);
        }
        let mut failures = Vec::new();
        for signature in &signatures {
            match self.check(trusted, data, signature) {
                Ok(report) => return output::print(report).map(|()| Outcome::Success),
                Err(error) => failures.push(error),
            }
        }
        // Of two signatures, the one by the given key has the most to say.
        let relevance = |error: &Error| match error {
            Error::NotValid(_, Invalid::WrongKey { .. }) => 1,
            Error::NotValid(..) => 0,
            _ => 2,
        };
        match failures.into_iter().min_by_key(relevance) {
            Some(failure) => Err(failure),
            // Some tools put the signature within the file.
            None => match data.size().map(|_| read_signature(data, |file| Signature::parse(file))) {
                Some(Err(Error::Signature(name, cause))) if cause.names_a_signature() => {
                    Err(Error::Signature(name, cause))
                }
                _ => data.check_exists().and(Err(Error::NoSignature(data.clone()))),
            },
        }
    }

    /// What to tell the user of a good signature.
    fn check(&self, trusted: &Trusted, data: &Input, signature: &Input) -> Result<String, Error> {
        let signature = read_signature(signature, |file| Signature::parse(file))?;
        let (options, reader) = (self.terms.request().options(), progress(data).wrap_read(data.open()?));
        let verified = trusted.verify(&signature, &options, reader).map_err(|error| {
            let is_about_key = matches!(error, tughra_files::Error::KeyAlgorithm(..));
            Error::from_signature(if is_about_key { &self.key } else { data }, error)
        })?;

        let (format, key) = (signature.format(), &verified.key);
        let name = match format {
            Format::Minisign | Format::Signify => key.minisign_id().map(|id| id.to_string()),
            _ => key.ssh_fingerprint(),
        };
        let name = name.unwrap_or_else(|| key.jwk_thumbprint());
        let mut report = escape::text(&format!("{data}: good {format} signature by {} key {name}", key.algorithm()));
        if let Some(comment) = verified.trusted_comment {
            report += "\nTrusted comment: ";
            report += &comment.split('\t').map(escape::text).collect::<Vec<_>>().join("\t");
        }
        Ok(report + "\n")
    }
}

pub fn read_signature(
    file: &Input,
    parse: fn(&[u8]) -> Result<Signature, tughra_files::Error>,
) -> Result<Signature, Error> {
    // One byte too many is enough for the library to refuse it.
    parse(&file.read_start(MAX_SIGNATURE_BYTES + 1)?).map_err(|error| Error::from_signature(file, error))
}
