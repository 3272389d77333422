//! `tughra -Y find-principals`, `verify` and `check-novalidate`.

use std::slice;
use std::time::SystemTime;

use tughra_files::Signature;
use tughra_files::ssh::{AllowedSigners, RevokedKeys};
use tughra_keys::{MAX_FILE_BYTES, PublicKey};

use super::{Arguments, Ending, Operation, required};
use crate::commands::file::verify::read_signature;
use crate::error::Error;
use crate::input::Input;
use crate::{escape, output};

/// git believes the first line of stdout whatever the exit status, so a "Good" line is printed last of all.
pub fn run(arguments: &Arguments) -> Result<Ending, Error> {
    let name = required(&arguments.signature, "-s must name the signature")?;
    let report = read_signature(name).and_then(|signature| {
        let key = signature.claimed_key().ok_or(Error::Usage("-s must name an SSH signature"))?;
        match arguments.operation {
            Operation::FindPrincipals => find_principals(arguments, key),
            _ => verify(arguments, name, &signature, key),
        }
    });
    match report {
        Ok(report) => output::print(report).map(|()| Ending::Done),
        Err(Error::Signature(_, tughra_files::Error::OtherSshKey(_))) => {
            Ok(Ending::NotOurs("a signature whose key is not plain Ed25519"))
        }
        Err(error) if arguments.operation == Operation::FindPrincipals => Err(error),
        Err(error) => output::print("Could not verify signature.\n").and(Err(error)),
    }
}

fn allowed_signers(arguments: &Arguments) -> Result<(AllowedSigners, SystemTime), Error> {
    let file = required(&arguments.file, "-f must name the allowed signers")?.read(MAX_FILE_BYTES)?;
    Ok((AllowedSigners::parse(file), arguments.time.unwrap_or_else(SystemTime::now)))
}

fn find_principals(arguments: &Arguments, key: &PublicKey) -> Result<String, Error> {
    let (signers, time) = allowed_signers(arguments)?;
    let lines: String = signers.principals(key, time).into_iter().map(|name| escape::text(name) + "\n").collect();
    if lines.is_empty() { Err(Error::Usage("No principal matched.")) } else { Ok(lines) }
}

fn verify(arguments: &Arguments, name: &Input, signature: &Signature, key: &PublicKey) -> Result<String, Error> {
    let (options, fault) = (arguments.options()?, |error| Error::from_signature(name, error));
    let namespace = options.namespace.as_deref().unwrap_or_default();
    signature.verify(slice::from_ref(key), &options, Input::Stdin.open()?).map_err(fault)?;
    if let Some(file) = &arguments.revoked {
        let revoked = RevokedKeys::parse(file.read(MAX_FILE_BYTES)?);
        revoked.map_err(|error| Error::from_signature(file, error))?.check(key).map_err(fault)?;
    }
    let mut signer = String::new();
    if arguments.operation == Operation::Verify {
        let principal = required(&arguments.principal, "-I must name the signer")?;
        let (signers, time) = allowed_signers(arguments)?;
        signers.check(key, Some(principal), namespace, time).map_err(fault)?;
        signer = format!(" for {principal}");
    }
    let fingerprint = key.ssh_fingerprint().unwrap_or_default();
    Ok(escape::text(&format!("Good \"{namespace}\" signature{signer} with ED25519 key {fingerprint}")) + "\n")
}
