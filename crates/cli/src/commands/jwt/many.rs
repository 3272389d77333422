//! `tughra jwt verify --file`: a token on each line, and a verdict for each.

use std::io::{self, Write};
use std::time::Instant;

use serde_json::value::RawValue;
use tughra_jwt::{Invalid, MAX_TOKEN_BYTES, Verifier};

use super::bare_token;
use crate::commands::Outcome;
use crate::error::Error;
use crate::input::Input;
use crate::limits::HEAD_BYTES;
use crate::records::{Ahead, Lines, plain_terminator};
use crate::{escape, output};

const BATCH_TOKENS: usize = 8192;
const BATCH_BYTES: usize = 8 << 20;

struct Tokens {
    lines: Lines,
    line: u64,
}

impl Tokens {
    fn new(source: impl io::Read + Send + 'static) -> io::Result<Self> {
        let mut lines = Lines::new(source)?;
        lines.look_ahead(HEAD_BYTES)?;
        lines.terminator = plain_terminator(lines.unread());
        Ok(Self { lines, line: 0 })
    }

    /// Line numbers and their tokens. A line too long to read stands as a token that is just too long.
    fn next_batch(&mut self) -> io::Result<(Vec<u64>, Vec<String>)> {
        let (mut batch, mut bytes) = ((Vec::new(), Vec::new()), 0);
        while batch.0.len() < BATCH_TOKENS && bytes < BATCH_BYTES {
            let token = match self.lines.line_at(0)? {
                Ahead::End => break,
                Ahead::TooFar => self.lines.discard_line().map(|_| ".".repeat(MAX_TOKEN_BYTES + 1))?,
                Ahead::Line(line) => {
                    let token = bare_token(&String::from_utf8_lossy(&self.lines.unread()[..line.end])).to_owned();
                    self.lines.consume(line.next);
                    token
                }
            };
            self.line += 1;
            bytes += token.len();
            batch.extend((!token.is_empty()).then_some((self.line, token)));
        }
        Ok(batch)
    }
}

pub fn verify(verifier: &Verifier, file: &Input) -> Result<Outcome, Error> {
    let started = Instant::now();
    let mut tokens = Tokens::new(file.open()?).map_err(|error| file.unreadable(error))?;
    let (mut total, mut refused) = (0, 0);
    loop {
        let (lines, batch) = tokens.next_batch().map_err(|error| file.unreadable(error))?;
        if batch.is_empty() {
            break;
        }
        let (verdicts, mut out) = (verifier.verify_many(&batch), Vec::new());
        for (line, verdict) in lines.into_iter().zip(&verdicts) {
            write_verdict(&mut out, line, verdict).map_err(Error::Write)?;
        }
        output::print(out)?;
        total += verdicts.len();
        refused += verdicts.iter().filter(|verdict| verdict.is_err()).count();
    }
    if total == 0 {
        return Err(Error::NoRecords(file.clone()));
    }
    crate::tell(&format!("{} valid, {refused} invalid in {:.2} s", total - refused, started.elapsed().as_secs_f64()));
    Ok(if refused == 0 { Outcome::Success } else { Outcome::SomeFailed })
}

fn write_verdict(out: &mut Vec<u8>, line: u64, verdict: &Result<Box<RawValue>, Invalid>) -> io::Result<()> {
    match verdict {
        Ok(claims) => {
            write!(out, "{{\"line\":{line},\"valid\":true,\"claims\":")?;
            escape::write_json(out, claims.get())?;
        }
        Err(cause) => {
            write!(out, "{{\"line\":{line},\"valid\":false,\"error\":")?;
            escape::write_json_string(out, &cause.to_string())?;
        }
    }
    out.write_all(b"}\n")
}
