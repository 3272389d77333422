//! `tughra verify`.

use std::collections::HashSet;
use std::time::SystemTime;

use tughra_files::ssh::AllowedSigners;
use tughra_files::{Format, Invalid, MAX_SIGNATURE_BYTES, Signature};
use tughra_keys::PublicKey;

use super::{Terms, beside, for_each, progress};
use crate::commands::Outcome;
use crate::error::Error;
use crate::input::Input;
use crate::key_file::KeyFile;
use crate::password::Passwords;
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
    passwords: Passwords,

    /// The signature, in any format [default: FILE.sig or FILE.minisig]
    #[arg(short, long, value_name = "SIG")]
    signature: Option<Input>,

    #[command(flatten)]
    terms: Terms,

    /// What was signed; - is standard input
    #[arg(required = true, value_name = "FILE")]
    files: Vec<Input>,
}

enum Trusted {
    Keys(Vec<PublicKey>),
    Signers(AllowedSigners),
}

impl Arguments {
    pub fn run(&self) -> Result<Outcome, Error> {
        if self.signature.is_some() && self.files.len() > 1 {
            return Err(Error::Usage("-s names one signature, so it takes one file"));
        }
        let file = KeyFile::read(&self.key, &self.passwords)?;
        let trusted = match file.all() {
            Err(Error::Key(_, tughra_keys::Error::AllowedSigners)) => {
                Trusted::Signers(AllowedSigners::parse(&file.bytes))
            }
            keys => Trusted::Keys(keys?.iter().map(|key| file.public(key)).collect::<Result<_, _>>()?),
        };
        // A wildcard names the signatures along with their files. One that is itself signed is checked as a file.
        let signatures: HashSet<_> = self.files.iter().flat_map(signatures_beside).collect();
        let files = self.files.iter().filter(|file| !signatures.contains(file) || !signatures_beside(file).is_empty());
        Ok(for_each(files, |data| self.verify_file(&trusted, data)))
    }

    fn verify_file(&self, trusted: &Trusted, data: &Input) -> Result<Outcome, Error> {
        let mut signatures = self.signature.clone().map_or_else(|| signatures_beside(data), |named| vec![named]);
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
            None => data.check_exists().and(Err(Error::NoSignature(data.clone()))),
        }
    }

    /// What to tell the user of a good signature.
    fn check(&self, trusted: &Trusted, data: &Input, signature: &Input) -> Result<String, Error> {
        let signature = read_signature(signature)?;
        let options = self.terms.options();
        let keys = match (trusted, signature.claimed_key()) {
            (Trusted::Keys(keys), _) => keys,
            (Trusted::Signers(signers), Some(key)) => {
                let allowed =
                    signers.check(key, None, options.namespace.as_deref().unwrap_or("file"), SystemTime::now());
                allowed.map_err(|error| Error::from_signature(data, error))?;
                std::slice::from_ref(key)
            }
            (Trusted::Signers(_), None) => {
                return Err(Error::Key(self.key.clone(), tughra_keys::Error::AllowedSigners));
            }
        };
        let verified = signature.verify(keys, &options, progress(data).wrap_read(data.open()?)).map_err(|error| {
            let is_about_key = matches!(error, tughra_files::Error::KeyAlgorithm(..));
            Error::from_signature(if is_about_key { &self.key } else { data }, error)
        })?;

        let (format, key) = (signature.format(), &keys[verified.key_index]);
        let name = match format {
            Format::Minisign => key.minisign_id().map(|id| id.to_string()),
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

fn signatures_beside(data: &Input) -> Vec<Input> {
    let paths = [Format::SshSig, Format::Minisign].into_iter().filter_map(|format| beside(data, format));
    paths.filter(|path| path.exists()).map(Input::File).collect()
}

pub fn read_signature(file: &Input) -> Result<Signature, Error> {
    // One byte too many is enough for the library to refuse it.
    Signature::parse(file.read_start(MAX_SIGNATURE_BYTES + 1)?).map_err(|error| Error::from_signature(file, error))
}
