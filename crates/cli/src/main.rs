//! The `tughra` command: arguments, files and messages around the library crates.

#![forbid(unsafe_code)]

mod algorithm;
mod commands;
mod error;
mod escape;
mod input;
mod limits;
mod pipeline;
mod records;
mod seed;

use std::io::{self, Write};
use std::process::ExitCode;

use clap::Parser;

use commands::{Command, Outcome};
use error::Error;

/// Sign and verify Ed25519 and Ed448 signatures, fast
#[derive(Parser)]
#[command(name = "tughra", bin_name = "tughra", version)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

const SOME_FAILED: u8 = 1;
const NOT_DONE: u8 = 2;

fn main() -> ExitCode {
    let outcome = match Arguments::try_parse() {
        Ok(arguments) => arguments.command.run(),
        Err(usage) if usage.use_stderr() => {
            usage.to_string().lines().for_each(tell);
            return ExitCode::from(NOT_DONE);
        }
        Err(help) => match help.print() {
            Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(Error::Write(error)),
            _ => Ok(Outcome::Success),
        },
    };
    match outcome {
        Ok(Outcome::Success) => ExitCode::SUCCESS,
        Ok(Outcome::SomeFailed) => ExitCode::from(SOME_FAILED),
        Err(error) => {
            tell(&format!("error: {error}"));
            ExitCode::from(NOT_DONE)
        }
    }
}

/// Prints a line on stderr. It may quote an argument or a path, so control codes are escaped.
fn tell(message: &str) {
    let mut line = Vec::new();
    // If stderr is gone there is nowhere left to say so, and the exit status still stands.
    let _ = escape::write_text(&mut line, message).and_then(|()| {
        line.push(b'\n');
        io::stderr().write_all(&line)
    });
}
