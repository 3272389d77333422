//! Finding what signs for a key file that git names: the file itself, ssh-agent, or the secret key beside it.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use tughra_keys::{Algorithm, Contents, MAX_FILE_BYTES, PublicKey, SecretKey, StoredKey};
use zeroize::Zeroizing;

use super::Agent;
use super::line::Key;
use crate::{Data, Error, Format, Options, Result, Signature};

#[cfg(unix)]
type Connection = std::os::unix::net::UnixStream;
#[cfg(not(unix))]
type Connection = File;

type Secret = Zeroizing<Vec<u8>>;

const NOT_OURS: Error = Error::ForSshKeygen("a key that is not plain Ed25519");

/// What makes SSH signatures for one key.
pub struct Signer {
    public: PublicKey,
    holder: Holder,
}

enum Holder {
    Key(SecretKey),
    Agent(Agent<Connection>),
}

impl Signer {
    /// Finds the signer for the contents of the key file at `path`. The agent comes first wherever it saves a password
    /// or a second file. `password` is asked about the file that needs one.
    ///
    /// RSA, ECDSA and hardware keys and certificates give [`Error::ForSshKeygen`].
    pub fn find(
        path: &Path,
        file: &[u8],
        only_agent: bool,
        password: impl FnOnce(&Path) -> Option<Secret>,
    ) -> Result<Self> {
        let stored = parse(file)?;
        let secret_path = path.extension().is_some_and(|it| it == "pub").then(|| path.with_extension(""));
        let is_public = match stored.contents() {
            Contents::Ambiguous if secret_path.is_none() => return Err(tughra_keys::Error::MayBePublic.into()),
            contents => matches!(contents, Contents::Ambiguous | Contents::Public),
        };
        let public = stored.public_key(None);
        public.as_ref().map_or(Ok(()), |key| check_algorithm(key.algorithm()))?;
        if let Ok(public) = &public
            && (only_agent || stored.contents() != Contents::Secret)
            && let Ok(mut agent) = connect().map(Agent::new)
            && agent.holds(public).is_ok_and(|holds| holds)
        {
            return Ok(Self { public: public.clone(), holder: Holder::Agent(agent) });
        }
        let secret = match secret_path.filter(|path| path.exists()) {
            _ if only_agent => return Err(Error::NoSecretHalf),
            _ if !is_public => open(&stored, || password(path))?,
            Some(path) => open(&parse(&read(&path).map_err(Error::Read)?)?, || password(&path))?,
            None => return Err(Error::NoSecretHalf),
        };
        check_algorithm(secret.algorithm())?;
        match secret.public_key()? {
            own if is_public && own != public? => Err(tughra_keys::Error::HalvesDiffer.into()),
            public => Ok(Self { public, holder: Holder::Key(secret) }),
        }
    }

    /// The key that it signs with.
    pub fn public_key(&self) -> &PublicKey {
        &self.public
    }

    /// An SSHSIG signature of the data.
    pub fn sign(&mut self, options: &Options, data: Data) -> Result<Signature> {
        match &mut self.holder {
            Holder::Key(key) => data.sign(key, Format::SshSig, options),
            Holder::Agent(agent) => data.sign_with(|data| agent.sign(&self.public, options, data)),
        }
    }
}

/// ssh-keygen has no Ed448 either, so for that the signing itself says what is wrong.
fn check_algorithm(algorithm: Algorithm) -> Result<()> {
    if Algorithm::EDDSA.contains(&algorithm) { Ok(()) } else { Err(NOT_OURS) }
}

fn parse(file: &[u8]) -> Result<StoredKey> {
    use tughra_keys::Error::{NotBuilt, OtherAlgorithm, RsaSize, Unsupported};
    match StoredKey::parse(file) {
        _ if Key::parse(file.trim_ascii()).is_some_and(|key| key.kind != super::wire::ED25519) => Err(NOT_OURS),
        Err(error) if matches!(error.cause(), NotBuilt(_) | OtherAlgorithm(_) | RsaSize(_) | Unsupported(_)) => {
            Err(NOT_OURS)
        }
        stored => Ok(stored?),
    }
}

fn open(stored: &StoredKey, password: impl FnOnce() -> Option<Secret>) -> Result<SecretKey> {
    let password = (stored.contents() == Contents::Encrypted).then(password).flatten();
    Ok(stored.secret_key(password.as_ref().map(|password| &password[..]))?)
}

/// With room to spare the buffer is never moved, which would leave an unwiped copy behind.
fn read(path: &Path) -> io::Result<Secret> {
    let (file, limit) = (File::open(path)?, MAX_FILE_BYTES as u64 + 1);
    let mut bytes = Zeroizing::new(Vec::with_capacity(file.metadata()?.len().min(limit) as usize + 1));
    file.take(limit).read_to_end(&mut bytes).map(|_| bytes)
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
