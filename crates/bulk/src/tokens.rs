//! The job of checking a token on each line.

use serde_json::value::RawValue;
use tughra_jwt::{Invalid, Verifier, bare_token};
use tughra_keys::Algorithm;
use tughra_output::escape;

use crate::limits::MAX_RECORD_BYTES;
use crate::pipeline::{self, Halt, Job, Needs, Out, Space};
use crate::record::Wanted;
use crate::report::Style;
use crate::report::rows::append_string;
use crate::source::Batch;
use crate::{Error, Run, Source, Summary};

/// Checks the token on each line, and writes a line of JSON for each: its claims, or why it is refused.
pub fn verify_tokens(verifier: &Verifier, sources: Vec<Source>, run: Run) -> Result<Summary, Error> {
    let mut wanted = Wanted::default();
    wanted.only_lines = true;
    let needs = Needs {
        wanted: &wanted,
        max_row_bytes: MAX_RECORD_BYTES,
        // A token's decoded parts and claims take as much again as the engine does.
        record_bytes: 2 * Algorithm::Ed25519.working_bytes(),
        max_batch_records: 8192,
        style: Style::Made,
        terms: String::new(),
    };
    pipeline::run(&Tokens(verifier), needs, sources, run)
}

struct Tokens<'a>(&'a Verifier);

impl Job for Tokens<'_> {
    fn process(&self, batch: &Batch, _: &mut Space, out: &mut Out) -> Result<(), Halt> {
        let lines: Vec<_> = (0..batch.len()).map(|row| batch.text(row).map(String::from_utf8_lossy)).collect();
        let tokens: Vec<_> = lines.iter().map(|line| line.as_ref().map_or("", |line| bare_token(line))).collect();
        for (row, verdict) in self.0.verify_many::<Box<RawValue>>(&tokens).into_iter().enumerate() {
            let verdict = if lines[row].is_ok() { verdict } else { Err(Invalid::TooLarge) };
            let text = &mut out.piece.text;
            text.extend(format!("{{\"line\":{},\"valid\":{},", batch.place(row).line, verdict.is_ok()).into_bytes());
            match &verdict {
                Ok(claims) => {
                    text.extend_from_slice(b"\"claims\":");
                    escape::write_json(text, claims.get()).map_err(Error::Write)?;
                    out.piece.tally.valid += 1;
                }
                Err(cause) => {
                    text.extend_from_slice(b"\"error\":");
                    append_string(&cause.to_string(), text);
                    out.piece.tally.invalid += 1;
                }
            }
            text.extend_from_slice(b"}\n");
            out.piece.has_fields = true;
            out.end_record()?;
        }
        Ok(())
    }
}
