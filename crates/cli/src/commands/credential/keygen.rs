//! `tughra credential keygen`.

use std::ops::ControlFlow;
use std::path::PathBuf;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressFinish, ProgressStyle};
use tughra_credentials::json::IssuerKey;
use tughra_credentials::{Algorithm, Progress};

use super::{Error, Result, files};
use crate::input::Input;
use crate::output::{self, Existing};
use crate::password::{self, PasswordSource};

#[derive(clap::Args)]
pub struct Keygen {
    /// The signature scheme
    #[arg(long, value_enum, default_value_t = Scheme::Bbs)]
    scheme: Scheme,
    /// The length of CL's modulus [default: 3072]
    #[arg(long, value_enum)]
    bits: Option<Bits>,
    /// A JSON document with the names and nesting that every credential will have; its values are not kept
    #[arg(long, value_name = "ATTRIBUTES")]
    template: Input,
    /// Where to write the secret key; the public key goes to KEY.pub
    #[arg(short, long, value_name = "KEY")]
    output: PathBuf,
    /// Replace the key files if they exist
    #[arg(long)]
    force: bool,
    /// Protect the secret key with a password; --password-file implies it
    #[arg(long)]
    encrypt: bool,
    #[command(flatten)]
    passwords: PasswordSource,
}

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("change").required(true))]
pub struct Convert {
    /// The issuer's secret key
    key: Input,
    #[command(flatten)]
    passwords: PasswordSource,
    /// Protect the new file with a password
    #[arg(long, group = "change")]
    encrypt: bool,
    /// File whose first line is another password, for the new file
    #[arg(long, value_name = "FILE", group = "change")]
    new_password_file: Option<Input>,
    /// Write an encrypted key without its password
    #[arg(long, group = "change")]
    no_password: bool,
    /// Where to write the secret key; - is standard output
    #[arg(short, long, value_name = "KEY")]
    output: PathBuf,
    /// Replace the output file if it exists, and another key's KEY.pub beside it
    #[arg(long)]
    force: bool,
}

impl Convert {
    pub fn run(&self) -> Result<()> {
        let existing = files::existing(&self.output, self.force, |_| false)?;
        let key = files::read_issuer(&self.key, &self.passwords)?;
        let password = match &self.new_password_file {
            Some(file) => Some(password::read(file)?),
            None => self.encrypt.then(|| self.passwords.choose()).transpose()?,
        };
        let secret = key.export(password.as_ref().map(|password| &password[..])).map_err(Error::Other)?;
        let public = key.public_key().to_json();
        let is_own = |beside: &Input| super::read_public(beside).is_ok_and(|it| it.to_json() == public);
        output::write_secret(&self.output, secret.as_bytes(), Some(public.as_bytes()), existing, is_own)
    }
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Scheme {
    /// The CFRG draft, with SHA-256
    Bbs,
    /// The CFRG draft, with SHAKE-256
    BbsShake256,
    /// BBS+, with signatures in G1
    BbsPlus,
    /// Pointcheval-Sanders: the fastest to issue
    Ps,
    /// Camenisch-Lysyanskaya: no pairings; making a key takes seconds
    Cl,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Bits {
    #[value(name = "2048")]
    Short,
    #[value(name = "3072")]
    Long,
}

impl Keygen {
    pub fn run(&self) -> Result<()> {
        let algorithm = match (self.scheme, self.bits) {
            (Scheme::Cl, Some(Bits::Short)) => Algorithm::Cl2048,
            (Scheme::Cl, _) => Algorithm::Cl,
            (_, Some(_)) => return Err(Error::BitsNotForScheme.into()),
            (Scheme::Bbs, None) => Algorithm::Bbs,
            (Scheme::BbsShake256, None) => Algorithm::BbsShake256,
            (Scheme::BbsPlus, None) => Algorithm::BbsPlus,
            (Scheme::Ps, None) => Algorithm::Ps,
        };
        if output::is_stream(&self.output) {
            return Err(Error::KeyToStream.into());
        }
        let existing = Existing::replace_if(self.force);
        existing.check(&self.output)?;
        existing.check(&self.output.with_added_extension("pub"))?;

        let password =
            (self.encrypt || self.passwords.file().is_some()).then(|| self.passwords.choose()).transpose()?;
        let key =
            files::read(&self.template, |template| IssuerKey::generate_with_progress(algorithm, template, bar()))?;
        let secret = key.export(password.as_ref().map(|password| &password[..])).map_err(Error::Other)?;
        output::write_key_pair(&self.output, secret.as_bytes(), key.public_key().to_json().as_bytes(), existing)
    }
}

/// Draws nothing unless stderr is a terminal. Each prime and the public key take a third of the bar.
fn bar() -> impl FnMut(Progress) -> ControlFlow<()> {
    const THIRD: usize = 100;
    let style =
        ProgressStyle::with_template("{spinner} {bar:24} {msg}  {elapsed}").expect("the template is well formed");
    let bar = ProgressBar::with_draw_target(Some(3 * THIRD as u64), ProgressDrawTarget::stderr());
    let bar = bar.with_style(style).with_finish(ProgressFinish::AndClear);
    move |progress| {
        let (position, message) = match progress {
            Progress::Primes { found, tested } => {
                (found * THIRD, format!("looking for safe prime {} of 2: {tested} tried", found + 1))
            }
            Progress::PublicKey { done, total } => {
                (2 * THIRD + done * THIRD / total, "computing the public key".into())
            }
            _ => return ControlFlow::Continue(()),
        };
        bar.set_message(message);
        bar.set_position(position as u64);
        ControlFlow::Continue(())
    }
}
