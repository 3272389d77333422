//! The `tughra` command: arguments, files and messages around the library crates.
//!
//! It is a library only so that the Python package can hold the command too. Programs use `tughra-eddsa` and the
//! crates built on it.

#![forbid(unsafe_code)]

mod algorithm;
mod commands;
mod error;
mod escape;
mod input;
mod limits;
mod output;
mod pipeline;
mod records;
mod seed;

use std::ffi::OsString;
use std::io::{self, Write};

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

const DONE: u8 = 0;
const SOME_FAILED: u8 = 1;
const NOT_DONE: u8 = 2;

/// Runs the command, given its own name and then its arguments, and returns its exit status.
#[doc(hidden)]
pub fn run(arguments: Vec<OsString>) -> u8 {
    let outcome = match Arguments::try_parse_from(arguments) {
        Ok(arguments) => arguments.command.run(),
        Err(usage) if usage.use_stderr() => {
            usage.to_string().lines().for_each(tell);
            return NOT_DONE;
        }
        Err(help) => match help.print() {
            Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(Error::Write(error)),
            _ => Ok(Outcome::Success),
        },
    };
    match outcome {
        Ok(Outcome::Success) => DONE,
        Ok(Outcome::SomeFailed) => SOME_FAILED,
        Err(error) => {
            tell(&format!("error: {error}"));
            NOT_DONE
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
