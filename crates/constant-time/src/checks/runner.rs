//! Starts a worker for each check, one at a time on each processor, and judges how it ends.

use std::env::current_exe;
use std::io::ErrorKind;
use std::process::{Command, ExitCode};
use std::sync::Mutex;
use std::thread;

use nix::sched::{CpuSet, sched_getaffinity, sched_setaffinity};
use nix::unistd::Pid;

use super::plan::{Check, Method, all_checks};
use super::{Result, worker};
use crate::report::{Report, Status};

const THIS_THREAD: Pid = Pid::from_raw(0);

/// Runs the checks whose names have every one of `words`.
pub fn main(words: &[String]) -> ExitCode {
    let mut checks = all_checks();
    checks.retain(|check| words.iter().all(|word| check.name().split(' ').any(|part| part == word)));
    if checks.is_empty() {
        eprintln!("no check has all of these words in its name: {}", words.join(" "));
        return ExitCode::FAILURE;
    }
    if cfg!(debug_assertions) {
        eprintln!("debug assertions branch on secrets: build with --release, as scripts/check-constant-time does");
        return ExitCode::FAILURE;
    }

    let (queue, report) = (Mutex::new(checks.iter()), Mutex::new(Report::default()));
    let next = || queue.lock().expect("no thread panics").next();
    let allowed = sched_getaffinity(THIS_THREAD).expect("a thread can read its own affinity");
    thread::scope(|scope| {
        for processor in (0..CpuSet::count()).filter(|&processor| allowed.is_set(processor) == Ok(true)) {
            let report = &report;
            scope.spawn(move || {
                pin_to(processor).expect("the processor is an allowed one");
                while let Some(check) = next() {
                    let (status, detail) = run(check).unwrap_or_else(|error| (Status::Failed, error.to_string()));
                    report.lock().expect("no thread panics").add(&check.name(), status, &detail);
                }
            });
        }
    });
    report.into_inner().expect("no thread panics").finish()
}

/// Workers inherit this. Stepping is far quicker when tracer and tracee share a processor.
fn pin_to(processor: usize) -> nix::Result<()> {
    let mut only = CpuSet::new();
    only.set(processor)?;
    sched_setaffinity(THIS_THREAD, &only)
}

fn run(check: &Check) -> Result<(Status, String)> {
    if !processor_has(check.backend)? {
        return Ok((Status::Skipped, "this processor lacks the back end".into()));
    }
    let output = match worker_command(check)?.output() {
        Err(error) if error.kind() == ErrorKind::NotFound && check.method == Method::Memcheck => {
            return Ok((Status::unavailable(), "valgrind is not installed".into()));
        }
        output => output?,
    };
    let (finding, log) = (String::from_utf8_lossy(&output.stdout), String::from_utf8_lossy(&output.stderr));
    let finding = finding.trim();
    let leaked = output.status.code() == Some(worker::LEAK.into());
    Ok(match check.expected_leak {
        None if output.status.success() => (Status::Passed, finding.into()),
        Some(words) if leaked && (finding.contains(words) || log.contains(words)) => {
            (Status::Passed, format!("caught: {finding}"))
        }
        None => (Status::Failed, format!("{finding} ({})\n{log}", output.status).trim_end().into()),
        Some(_) => (Status::Failed, format!("not caught: {finding} ({})\n{log}", output.status).trim_end().into()),
    })
}

/// Asked outside valgrind, so that a feature which valgrind hides is a failure and not a skip.
fn processor_has(backend: &str) -> Result<bool> {
    let mut probe = Command::new(current_exe()?);
    let status = probe.args([worker::FLAG, worker::PROBE]).env("TUGHRA_BACKEND", backend).status()?;
    Ok(status.code() != Some(worker::UNSUPPORTED.into()))
}

fn worker_command(check: &Check) -> Result<Command> {
    let (mut command, mut backend) = (Command::new(current_exe()?), check.backend);
    if check.method == Method::Memcheck {
        command = Command::new("valgrind");
        command.args(["--tool=memcheck", "--quiet", "--error-limit=no", "--leak-check=no"]).arg(current_exe()?);
        if backend == "avx2" {
            backend = "avx2-under-valgrind";
        }
    }
    command.args([worker::FLAG, &check.name()]).env("TUGHRA_BACKEND", backend);
    Ok(command)
}
