//! One line for each check, and the totals.

use std::process::ExitCode;

#[derive(Clone, Copy)]
pub enum Status {
    #[cfg_attr(not(all(target_arch = "x86_64", target_os = "linux")), allow(dead_code))]
    Passed,
    Failed,
    Skipped,
}

impl Status {
    /// For a missing tool or the wrong platform, which must not go unnoticed in CI.
    pub fn unavailable() -> Self {
        if std::env::var_os("CI").is_some_and(|value| value == "true") { Self::Failed } else { Self::Skipped }
    }
}

#[derive(Default)]
pub struct Report {
    counts: [usize; 3],
}

impl Report {
    pub fn add(&mut self, name: &str, status: Status, detail: &str) {
        self.counts[status as usize] += 1;
        println!("{:7} {name}: {detail}", ["ok", "FAILED", "SKIPPED"][status as usize]);
    }

    pub fn finish(self) -> ExitCode {
        let [passed, failed, skipped] = self.counts;
        println!("{passed} passed, {failed} failed, {skipped} skipped");
        if failed == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE }
    }
}
