//! What the tests are built from. Nothing here uses the engine's arithmetic.

pub mod case;
pub mod heap;
pub mod oracle;
pub mod ordinary;
pub mod special;

use std::io::Write;

pub type Verdict = Result<(), tughra_eddsa::Error>;

pub const fn assert_send_and_sync<T: Send + Sync>() {}

pub fn random_bytes(rng: &mut fastrand::Rng, len: usize) -> Vec<u8> {
    let mut bytes = vec![0; len];
    rng.fill(&mut bytes);
    bytes
}

/// Something from outside the repository. Without it a test is skipped, except in CI, where it fails.
pub fn or_skip<T>(needed: Result<T, String>) -> Option<T> {
    let skip = |reason: &String| {
        assert!(!std::env::var("CI").is_ok_and(|value| value == "true"), "CI may skip nothing: {reason}");
        let line = format!("SKIPPED {}: {reason}\n", std::thread::current().name().unwrap_or("a test"));
        // The harness captures `eprintln!`, but not this.
        std::io::stderr().write_all(line.as_bytes()).unwrap();
    };
    needed.inspect_err(skip).ok()
}
