//! Outputs that go away, and the environment.

use std::io::{self, Write};
use std::process::Stdio;

use crate::support::{Run, Signed, bulk, finish, key_file, path};

fn closed_pipe() -> Stdio {
    io::pipe().unwrap().1.into()
}

fn run_into(stdout: Stdio, arguments: &[&str], input: &str) -> Run {
    finish(bulk(arguments).stdout(stdout).spawn().unwrap(), input.as_bytes())
}

#[test]
fn a_closed_pipe_ends_verify_quietly_as_a_failure() {
    for count in [1, 500_000] {
        let run = run_into(closed_pipe(), &["verify", "-"], &"{}\n".repeat(count));
        assert_eq!((run.status, run.stderr.as_str()), (1, ""));
    }
}

#[test]
fn a_closed_pipe_does_not_wait_for_more_input() {
    let mut child = bulk(&["verify", "-"]).stdout(closed_pipe()).spawn().unwrap();
    let mut open_stdin = child.stdin.take().unwrap();
    // The command may end before it has read all of this.
    open_stdin.write_all(format!("{{}}{:100}\n", "").repeat(15_000).as_bytes()).ok();
    assert_eq!(child.wait().unwrap().code(), Some(1));
}

#[test]
fn a_closed_pipe_ends_sign_quietly() {
    let key = key_file();
    let arguments = ["sign", "--secret", "-k", path(&key), "-"];
    let run = run_into(closed_pipe(), &arguments, &"message\n".repeat(2000));
    assert_eq!((run.status, run.stderr.as_str()), (0, ""));
    assert_eq!(run_into(closed_pipe(), &arguments, "message_hex\nzz\n00\n").status, 1);
}

#[test]
fn a_closed_stderr_changes_no_status() {
    for (input, status) in [(Signed::new("a").line(1), 0), (Signed::forged("a").line(1), 1), (String::new(), 2)] {
        let child = bulk(&["verify", "-"]).stderr(closed_pipe()).spawn().unwrap();
        assert_eq!(finish(child, input.as_bytes()).status, status);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_an_error() {
    let full = std::fs::File::options().write(true).open("/dev/full").unwrap();
    run_into(full.into(), &["verify", "-"], "{}\n").assert_refused("cannot write the results");
}

#[test]
fn an_unknown_back_end_is_refused() {
    let child = bulk(&["verify", "-"]).env("TUGHRA_BACKEND", "abacus").spawn().unwrap();
    finish(child, Signed::new("a").line(1).as_bytes()).assert_refused("TUGHRA_BACKEND");
}
