//! Verdicts from the simulated hardware core, which is the program in `hardware/sim/verifier.cpp`.

use std::io::{self, BufWriter, Seek, Write};
use std::path::Path;
use std::process::Command;

use tughra_eddsa::Error as Refusal;

use super::{Claim, Judge, Verdict};
use crate::algorithm::Ed25519;
use crate::error::Error;
use crate::input::Input;

pub struct Simulator<'a>(pub &'a Path);

impl Judge for Simulator<'_> {
    type Curve = Ed25519;
    /// Far more than a record takes. It makes batches of 256, so that a simulation's slow progress shows.
    const RECORD_BYTES: usize = 32 << 10;

    fn verdicts(&self, claims: &[Claim<Ed25519>], messages: &[u8]) -> Result<Vec<Verdict>, Error> {
        self.simulate(claims, messages).map_err(|error| Input::File(self.0.to_owned()).unreadable(error))
    }
}

impl Simulator<'_> {
    fn simulate(&self, claims: &[Claim<Ed25519>], messages: &[u8]) -> io::Result<Vec<Verdict>> {
        let mut requests = BufWriter::new(tempfile::tempfile()?);
        for claim in claims {
            let message = &messages[claim.message.clone()];
            for part in [&(message.len() as u64).to_le_bytes()[..], &claim.public_key, &claim.signature, message] {
                requests.write_all(part)?;
            }
        }
        requests.rewind()?;

        let output = Command::new(self.0).stdin(requests.into_inner()?).output()?;
        if !output.status.success() {
            let said = String::from_utf8_lossy(&output.stderr);
            return Err(io::Error::other(format!("the simulation failed with {}: {}", output.status, said.trim_end())));
        }
        if output.stdout.len() != claims.len() {
            let (given, wanted) = (output.stdout.len(), claims.len());
            return Err(io::Error::other(format!("the simulation gave {given} verdicts for {wanted} records")));
        }
        output.stdout.into_iter().map(decode).collect()
    }
}

/// The codes are those of `docs/hardware.md`.
fn decode(code: u8) -> io::Result<Verdict> {
    Ok(match code {
        0x01 => Ok(()),
        0x10 => Err(Refusal::KeyNotOnCurve),
        0x11 => Err(Refusal::KeyNotCanonical),
        0x12 => Err(Refusal::KeySmallOrder),
        0x13 => Err(Refusal::SOutOfRange),
        0x14 => Err(Refusal::RNotCanonical),
        0x15 => Err(Refusal::RNotOnCurve),
        0x16 => Err(Refusal::Mismatch),
        _ => return Err(io::Error::other(format!("the core answered {code:#04x}, which judges no signature"))),
    })
}
