//! One check in a process of its own, because a process chooses its back end once.

use std::process::ExitCode;

use tughra_eddsa::{Backend, BackendError};

use super::plan::{Method, all_checks};
use super::{Finding, Result, memcheck, stack, trace};

pub const FLAG: &str = "--worker";
/// In place of a check's name: only asks whether the processor has the back end.
pub const PROBE: &str = "probe";

/// Exit codes that neither a panic nor valgrind gives.
pub const LEAK: u8 = 10;
pub const UNSUPPORTED: u8 = 11;

pub fn main(name: &str) -> ExitCode {
    if name == PROBE {
        let unsupported = matches!(Backend::selected(), Err(BackendError::Unsupported));
        return if unsupported { UNSUPPORTED.into() } else { ExitCode::SUCCESS };
    }
    let (code, detail) = match examine(name) {
        Ok(Finding::Clean(detail)) => (ExitCode::SUCCESS, detail),
        Ok(Finding::Leak(detail)) => (LEAK.into(), detail),
        Err(error) => (ExitCode::FAILURE, error.to_string()),
    };
    println!("{detail}");
    code
}

fn examine(name: &str) -> Result<Finding> {
    let check = all_checks().into_iter().find(|check| check.name() == name).ok_or("no such check")?;
    let selected = Backend::selected()?;
    if selected.name() != check.backend {
        return Err(format!("the engine selected {selected}").into());
    }
    match check.method {
        Method::Trace => trace::examine(check.subject),
        Method::Memcheck => memcheck::examine(check.subject),
        Method::Stack => stack::examine(check.subject),
    }
}
