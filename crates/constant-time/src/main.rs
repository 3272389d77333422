//! Checks on the optimised engine that no branch or address depends on a secret, and that none is left on the stack.
//!
//! Run it through `scripts/check-constant-time`.

#[cfg(all(target_arch = "x86_64", target_os = "linux"))]
mod checks;
mod report;

use std::process::ExitCode;

#[cfg(all(target_arch = "x86_64", target_os = "linux"))]
fn main() -> ExitCode {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    match arguments.split_first() {
        Some((flag, name)) if flag == checks::worker::FLAG => checks::worker::main(&name.join(" ")),
        _ => checks::runner::main(&arguments),
    }
}

#[cfg(not(all(target_arch = "x86_64", target_os = "linux")))]
fn main() -> ExitCode {
    let mut report = report::Report::default();
    report.add("constant time", report::Status::unavailable(), "the checks need x86-64 Linux");
    report.finish()
}
