//! A client of ssh-agent, which holds a key and signs on request (draft-ietf-sshm-ssh-agent).

use std::io::{self, Read, Write};

use tughra_keys::PublicKey;

use super::wire::{self, Reader};
use crate::rule::Tool;
use crate::signature::Kind;
use crate::{Error, Format, Options, Result, Signature};

const REQUEST_IDENTITIES: u8 = 11;
const IDENTITIES_ANSWER: u8 = 12;
const SIGN_REQUEST: u8 = 13;
const SIGN_RESPONSE: u8 = 14;
/// OpenSSH's own limit.
const MAX_ANSWER_BYTES: usize = 256 << 10;

/// A connection to an agent: on Unix, to the socket that `SSH_AUTH_SOCK` names.
#[derive(Debug)]
pub struct Agent<Connection>(Connection);

impl<Connection: Read + Write> Agent<Connection> {
    /// Sends nothing yet.
    pub fn new(connection: Connection) -> Self {
        Self(connection)
    }

    /// Whether the agent has the secret half of this Ed25519 key.
    pub fn holds(&mut self, key: &PublicKey) -> Result<bool> {
        let Some(wanted) = wire::key_blob(key) else { return Ok(false) };
        let answer = self.ask(&[REQUEST_IDENTITIES], IDENTITIES_ANSWER).map_err(Error::Agent)?;
        // After their count, each key comes with its comment.
        let mut reader = Reader(answer.get(4..).unwrap_or_default());
        Ok(std::iter::from_fn(|| reader.strings()).any(|[blob, _]| blob == wanted))
    }

    /// An SSHSIG signature by an Ed25519 key that the agent holds. It is verified before it is returned.
    pub fn sign(&mut self, key: &PublicKey, options: &Options, mut data: impl Read) -> Result<Signature> {
        options.check(Format::SshSig, key.algorithm())?;
        let ask_agent = |blob: &[u8], message: &[u8]| {
            let no_flags = [0; 4];
            let request = [&[SIGN_REQUEST], &wire::strings(&[blob, message])[..], &no_flags].concat();
            let answer = self.ask(&request, SIGN_RESPONSE).map_err(Error::Agent)?;
            match Reader(&answer).string().and_then(wire::ed25519_bytes) {
                Some(signature) if Tool::OpenSsh.verify(key, message, signature)?.is_ok() => Ok(signature.into()),
                _ => Err(Error::Agent(io::Error::other("its signature is not valid"))),
            }
        };
        Ok(Signature(Kind::Ssh(super::Signature::make(key, options, &mut data, ask_agent)?)))
    }

    fn ask(&mut self, request: &[u8], expected: u8) -> io::Result<Vec<u8>> {
        self.0.write_all(&wire::strings(&[request]))?;
        let mut len = [0; 4];
        self.0.read_exact(&mut len)?;
        let len = u32::from_be_bytes(len) as usize;
        if len > MAX_ANSWER_BYTES {
            return Err(io::Error::other("its answer is over 256 KiB"));
        }
        let mut answer = vec![0; len];
        self.0.read_exact(&mut answer)?;
        answer.strip_prefix(&[expected]).map(Vec::from).ok_or_else(|| io::Error::other("it refused"))
    }
}
