//! `tughra key public`, `convert` and `jwks`: the same key, written another way.

use tughra_keys::{Contents, Format, Labels, PublicKey, SecretKey};

use super::{Destination, Labelling, Opening, Source, format_parser};
use crate::error::Error;
use crate::input::Input;
use crate::key_file::KeyFile;
use crate::password::{self, Password};

#[derive(clap::Args)]
pub struct Public {
    #[command(flatten)]
    source: Source,

    /// The format to write [default: the one that a label needs, or else the key's own]
    #[arg(long, value_name = "F", value_parser = format_parser(), ignore_case = true)]
    format: Option<Format>,

    #[command(flatten)]
    destination: Destination,

    #[command(flatten)]
    labelling: Labelling,
}

impl Public {
    pub fn run(&self) -> Result<(), Error> {
        let file = self.source.read()?;
        let key = self.source.opening.declare(&file, &file.one(self.labelling.kid.as_deref())?)?;
        let format = self.labelling.format(&key, self.format, key.format().public())?;
        self.destination.check(format)?;
        self.destination.check_spares(&file)?;
        write_public(file.public(&key)?, format, &self.labelling, &self.destination)
    }
}

fn write_public(mut key: PublicKey, format: Format, labelling: &Labelling, to: &Destination) -> Result<(), Error> {
    labelling.apply(key.labels_mut());
    to.write_public(&key.export(format)?, format)
}

#[derive(clap::Args)]
pub struct Convert {
    #[command(flatten)]
    source: Source,

    /// The format to write
    #[arg(long, value_name = "F", value_parser = format_parser(), ignore_case = true)]
    format: Format,

    #[command(flatten)]
    destination: Destination,

    /// Protect the new file with a password; --password-file implies it
    #[arg(long)]
    encrypt: bool,

    /// File whose first line is another password, for the new file
    #[arg(long, value_name = "FILE")]
    new_password_file: Option<Input>,

    /// Write an encrypted key without its password
    #[arg(long, conflicts_with_all = ["encrypt", "new_password_file"])]
    no_password: bool,

    #[command(flatten)]
    labelling: Labelling,
}

impl Convert {
    pub fn run(&self) -> Result<(), Error> {
        self.destination.check(self.format)?;
        let file = self.source.read()?;
        let stored = self.source.opening.declare(&file, &file.one(self.labelling.kid.as_deref())?)?;
        self.labelling.format(&stored, Some(self.format), self.format)?;
        if stored.contents() == Contents::Public && !self.encrypt && self.new_password_file.is_none() {
            return write_public(file.public(&stored)?, self.format, &self.labelling, &self.destination);
        } else if self.source.opening.public {
            return Err(Error::Usage(
                "--public is for a bare public key; `tughra key public` gives a key's public half",
            ));
        }
        let (mut key, old_password) = file.secret(&stored)?;
        self.labelling.apply(key.labels_mut());
        let password = self.new_password(old_password)?;
        let contents = key.export(self.format, password.as_ref().map(|password| password.as_slice()))?;
        self.destination.write_secret(&contents, self.format, &key)?;
        self.warn_of_lost_token_labels(&key);
        if let Ok(public) = key.public_key() {
            self.warn_of_lost_id(public);
        }
        Ok(())
    }

    fn new_password(&self, old: Option<Password>) -> Result<Option<Password>, Error> {
        let passwords = &self.source.opening.passwords;
        match &self.new_password_file {
            Some(file) => password::read(file).map(Some),
            None if self.no_password => Ok(None),
            None if self.encrypt || (old.is_none() && passwords.file().is_some()) => passwords.choose().map(Some),
            None if old.is_some() && !self.format.has_password() => {
                Err(crate::key_file::Error::WouldDropPassword(self.format).into())
            }
            None => Ok(old),
        }
    }

    /// Without them the key signs other tokens than it did.
    fn warn_of_lost_token_labels(&self, key: &SecretKey) {
        let Labels { key_id, token_algorithm, .. } = key.labels();
        let labels = [("kid", key_id), ("alg", token_algorithm)].into_iter().filter(|_| self.format != Format::Jwk);
        for (name, value) in labels.filter_map(|(name, value)| Some((name, value.as_ref()?))) {
            crate::warn(&format!(
                "{} has no place for the {name} {value:?}; give it to `jwt sign` with --{name}",
                self.format
            ));
        }
    }

    /// minisign refuses a signature whose key ID is not the one in the public key that people already have.
    fn warn_of_lost_id(&self, mut key: PublicKey) {
        let stored = key.labels_mut().minisign_id.take().filter(|&id| Some(id) != key.minisign_id());
        if let Some(id) = stored.filter(|_| self.format != Format::Minisign) {
            crate::warn(&format!(
                "{} has no place for the minisign key ID; to restore it, convert back with --minisign-id {id}",
                self.format
            ));
        }
    }
}

#[derive(clap::Args)]
pub struct Jwks {
    /// Keys or JWK sets, in any format. A key without a kid gets its thumbprint as one
    #[arg(required = true, value_name = "KEY")]
    keys: Vec<Input>,

    #[command(flatten)]
    opening: Opening,

    #[command(flatten)]
    destination: Destination,
}

impl Jwks {
    pub fn run(&self) -> Result<(), Error> {
        self.destination.check(Format::Jwk)?;
        let mut keys = Vec::new();
        for name in &self.keys {
            let file = KeyFile::read(name, &self.opening.passwords)?;
            self.destination.check_spares(&file)?;
            let halves = file.all()?.into_iter().map(|key| file.public(&self.opening.declare(&file, &key)?));
            keys.extend(halves.collect::<Result<Vec<_>, _>>()?);
        }
        self.destination.write_public(&tughra_keys::export_jwk_set(&keys)?, Format::Jwk)
    }
}
