//! The job of `tughra bulk verify`, with its verdicts from the simulated core in `sim/verifier.cpp`.
//!
//! `hardware/run verify` reads the user's options, and calls it as `SIMULATOR FILE JSON ENCODING THREADS [KEYS]...`,
//! with an empty argument for each option that was not given.

#![forbid(unsafe_code)]

use std::error::Error;
use std::ffi::OsString;
use std::io::{self, BufWriter, Seek, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};
use std::str::FromStr;
use std::{env, fs};

use tughra_bulk::{Destination, Ending, Judge, Observer, Run, Signers, Summary, Trusted, Verify};
use tughra_keys::{Algorithm, KeyFile, Record, Refusal, Rule, Verdict};
use tughra_output::escape;

fn main() -> ExitCode {
    match verify(&env::args_os().skip(1).collect::<Vec<_>>()) {
        Ok(summary) => {
            if summary.ending == Ending::Complete {
                tell(&format!("{summary}; {}, on the simulated core", summary.terms));
            }
            u8::from(!summary.is_success()).into()
        }
        Err(error) => {
            tell(&format!("error: {error}"));
            2.into()
        }
    }
}

fn tell(message: &str) {
    _ = writeln!(io::stderr(), "{}", escape::text(message));
}

fn verify(arguments: &[OsString]) -> Result<Summary, Box<dyn Error>> {
    let [simulator, file, json, encoding, threads, key_files @ ..] = arguments else {
        return Err("run this with hardware/run verify".into());
    };
    let (encoding, mut keys) = (optional(encoding)?, Vec::new());
    for name in key_files {
        let (usable, skipped) = KeyFile::parse_as(fs::read(name)?, encoding)?.public_keys(None)?;
        skipped.iter().for_each(|entry| tell(&format!("warning: {}: {entry}", name.display())));
        keys.extend(usable);
    }
    let mut job = Verify::new(if key_files.is_empty() { Signers::Any } else { Signers::Only(Trusted::new(&keys)) });
    (job.algorithm, job.encoding, job.json) = (Some(Algorithm::Ed25519), encoding, !json.is_empty());
    let core = Simulator(simulator.as_ref());
    let destination = Destination::File("-".into());
    let run = Run { destination, threads: optional(threads)?, observer: Some(&core), ..Run::default() };
    Ok(job.run_on(&core, vec![PathBuf::from(file).into()], run)?)
}

fn optional<T: FromStr<Err: Error + 'static>>(argument: &OsString) -> Result<Option<T>, Box<dyn Error>> {
    Ok((!argument.is_empty()).then(|| argument.to_string_lossy().parse()).transpose()?)
}

struct Simulator<'a>(&'a Path);

impl Judge for Simulator<'_> {
    fn verdicts(&self, _: Algorithm, _: Rule, records: &[Record]) -> Result<Vec<Verdict>, tughra_bulk::Error> {
        self.simulate(records).map_err(|error| tughra_bulk::Error::Judge(format!("{}: {error}", self.0.display())))
    }

    /// Few, so that every processor gets some of a small file.
    fn batch_records(&self) -> usize {
        256
    }
}

impl Observer for Simulator<'_> {
    fn notice(&self, text: &str) {
        tell(&format!("note: {text}"));
    }
}

impl Simulator<'_> {
    fn simulate(&self, records: &[Record]) -> io::Result<Vec<Verdict>> {
        let mut requests = BufWriter::new(tempfile::tempfile()?);
        for Record { key, message, signature } in records {
            for part in [&(message.len() as u64).to_le_bytes()[..], key, signature, message] {
                requests.write_all(part)?;
            }
        }
        requests.rewind()?;

        let output = Command::new(self.0).stdin(requests.into_inner()?).output()?;
        if !output.status.success() {
            let said = String::from_utf8_lossy(&output.stderr);
            return Err(io::Error::other(format!("the simulation failed with {}: {}", output.status, said.trim_end())));
        }
        if output.stdout.len() != records.len() {
            let (given, wanted) = (output.stdout.len(), records.len());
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
