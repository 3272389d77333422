//! `tughra -Y sign`.

use std::io;

use tughra_files::Format;
use tughra_files::ssh::Agent;
use tughra_keys::{Algorithm, Contents, PublicKey, SecretKey, StoredKey};

use super::{Arguments, Ending, required};
use crate::commands::file::beside;
use crate::commands::file::sign::{existing_at, sign};
use crate::error::Error;
use crate::input::Input;
use crate::key_file::{KeyFile, warn_of_bare_seed};
use crate::output::{self, Readers};
use crate::password::Passwords;

#[cfg(unix)]
type Connection = std::os::unix::net::UnixStream;
#[cfg(not(unix))]
type Connection = std::fs::File;

enum Signer {
    Key(SecretKey),
    Agent(Agent<Connection>, PublicKey),
}

pub fn run(arguments: &Arguments) -> Result<Ending, Error> {
    let (options, passwords) = (arguments.options()?, Passwords::for_git());
    let file = KeyFile::read(required(&arguments.file, "-f must name the key")?, &passwords)?;
    let not_ours = Ending::NotOurs("a key that is not plain Ed25519");
    let Some(stored) = ours(&file)? else { return Ok(not_ours) };
    let mut signer = find_signer(&file, &stored, &passwords, arguments.only_agent)?;
    // An encrypted key may show its algorithm only now.
    if matches!(&signer, Signer::Key(key) if !is_eddsa(key.algorithm())) {
        return Ok(not_ours);
    }

    let mut files: Vec<Input> =
        arguments.data.iter().filter(|name| !name.is_empty()).cloned().map(Into::into).collect();
    if files.is_empty() {
        files.push(Input::Stdin);
    }
    for data in &files {
        let path = beside(data, Format::SshSig).unwrap_or_else(|| "-".into());
        let existing = existing_at(&path, data, false)?;
        let signature = match &mut signer {
            Signer::Key(key) => sign(key, Format::SshSig, &options, data)?,
            Signer::Agent(agent, key) => {
                agent.sign(key, &options, data.open()?).map_err(|error| Error::from_signature(data, error))?
            }
        };
        output::write(&path, &signature.to_bytes(), Readers::Anyone, existing)?;
    }
    Ok(Ending::Done)
}

fn is_eddsa(algorithm: Algorithm) -> bool {
    matches!(algorithm, Algorithm::Ed25519 | Algorithm::Ed448)
}

/// `None` for what only ssh-keygen signs with: RSA, ECDSA, a hardware key or a certificate.
fn ours(file: &KeyFile) -> Result<Option<StoredKey>, Error> {
    use tughra_keys::Error::{NotBuilt, OtherAlgorithm, RsaSize, Unsupported};
    match file.one(None) {
        _ if memchr::memmem::find(&file.bytes, b"-cert-v01@openssh.com").is_some() => Ok(None),
        Err(Error::Key(_, NotBuilt(_) | OtherAlgorithm(_) | RsaSize(_) | Unsupported(_))) => Ok(None),
        stored => Ok(Some(stored?).filter(|key| key.public_key(None).map_or(true, |key| is_eddsa(key.algorithm())))),
    }
}

/// The agent comes first wherever it saves a password or a second file.
fn find_signer(file: &KeyFile, stored: &StoredKey, passwords: &Passwords, only_agent: bool) -> Result<Signer, Error> {
    let secret_file = match file.name {
        Input::File(path) if path.extension().is_some_and(|it| it == "pub") => Some(path.with_extension("")),
        _ => None,
    };
    // git hides warnings, so a bare public key must not be taken as a seed where its name tells.
    let is_bare_public = stored.contents() == Contents::Ambiguous && secret_file.is_some();
    let contents = if is_bare_public { Contents::Public } else { stored.contents() };
    let is_at_hand = matches!(contents, Contents::Secret | Contents::Ambiguous) && !only_agent;
    let public = stored.public_key(None).ok().filter(|_| !is_at_hand);
    if let Some(public) = &public
        && let Ok(mut agent) = connect().map(Agent::new)
        && agent.holds(public).is_ok_and(|holds| holds)
    {
        return Ok(Signer::Agent(agent, public.clone()));
    }
    match (contents, secret_file.filter(|path| path.exists())) {
        _ if only_agent => Err(Error::NotInAgent(file.name.clone())),
        (Contents::Public, Some(path)) => {
            let name = Input::File(path);
            let beside = KeyFile::read(&name, passwords)?;
            let secret = beside.secret(&beside.one(None)?)?.0;
            let matches = secret.public_key().ok() == Some(file.public(stored)?);
            if matches { Ok(Signer::Key(secret)) } else { Err(file.fault(tughra_keys::Error::HalvesDiffer)) }
        }
        (Contents::Public, None) => Err(Error::NotInAgent(file.name.clone())),
        (contents, _) => {
            if contents == Contents::Ambiguous {
                warn_of_bare_seed(file.name);
            }
            Ok(Signer::Key(file.secret(stored)?.0))
        }
    }
}

#[cfg(unix)]
fn connect() -> io::Result<Connection> {
    Connection::connect(std::env::var_os("SSH_AUTH_SOCK").ok_or(io::ErrorKind::NotFound)?)
}

#[cfg(not(unix))]
fn connect() -> io::Result<Connection> {
    let pipe = std::env::var_os("SSH_AUTH_SOCK").unwrap_or_else(|| r"\\.\pipe\openssh-ssh-agent".into());
    Connection::options().read(true).write(true).open(pipe)
}
