//! Live pipes, Ctrl-C, outputs that go away, and the environment.

use std::io::{self, BufRead, BufReader, Write};
use std::process::Stdio;

use crate::support::{HEADER, Run, Signed, bulk, finish, key_file, path};

fn closed_pipe() -> Stdio {
    io::pipe().unwrap().1.into()
}

fn run_into(stdout: Stdio, arguments: &[&str], input: &str) -> Run {
    finish(bulk(arguments).stdout(stdout).spawn().unwrap(), input.as_bytes())
}

#[test]
fn a_closed_pipe_ends_verify_quietly_as_a_failure() {
    for count in [1, 20_000] {
        let run = run_into(closed_pipe(), &["verify", "--any-key", "-"], &Signed::forged("x").line(1).repeat(count));
        assert_eq!((run.status, run.stderr.as_str()), (1, ""));
    }
}

#[test]
fn a_closed_pipe_does_not_wait_for_more_input() {
    let mut child = bulk(&["verify", "--any-key", "-"]).stdout(closed_pipe()).spawn().unwrap();
    let mut open_stdin = child.stdin.take().unwrap();
    open_stdin.write_all(Signed::forged("x").line(1).as_bytes()).unwrap();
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
        let child = bulk(&["verify", "--any-key", "-"]).stderr(closed_pipe()).spawn().unwrap();
        assert_eq!(finish(child, input.as_bytes()).status, status);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_an_error() {
    let full = std::fs::File::options().write(true).open("/dev/full").unwrap();
    run_into(full.into(), &["verify", "--any-key", "-"], &Signed::forged("x").line(1))
        .assert_refused("cannot write the results");
}

#[test]
fn an_unknown_back_end_is_refused() {
    let child = bulk(&["verify", "--any-key", "-"]).env("TUGHRA_BACKEND", "abacus").spawn().unwrap();
    finish(child, Signed::new("a").line(1).as_bytes()).assert_refused("TUGHRA_BACKEND");
}

#[test]
fn a_check_that_was_not_finished_is_no_success() {
    let arguments = ["verify", "--any-key", "--output", "valid", "-"];
    assert_eq!(run_into(closed_pipe(), &arguments, &Signed::new("a").line(1)).status, 2);
}

#[test]
fn a_quiet_pipe_is_answered_row_by_row() {
    let (signed, object) = (Signed::new("a"), Signed::new("a").object(1));
    for (start, row) in
        [(String::new(), signed.line(1)), (format!("{HEADER}\n"), signed.row("1")), ("[".into(), format!("{object},"))]
    {
        let mut child = bulk(&["verify", "--any-key", "--json", "-"]).spawn().unwrap();
        let (mut stdin, mut answers) =
            (child.stdin.take().unwrap(), BufReader::new(child.stdout.take().unwrap()).lines());
        let forged = row.replace("\"a\"", "\"b\"").replace(",a\n", ",b\n");
        // Each read would wait for good if the command waited for more, or for the end of the half row.
        stdin.write_all(format!("{start}{forged}{}", &forged[..50]).as_bytes()).unwrap();
        assert!(answers.next().unwrap().unwrap().contains("mismatch"));
        stdin.write_all(&forged.as_bytes()[50..]).unwrap();
        assert!(answers.next().unwrap().unwrap().contains("mismatch"));
        drop(stdin);
        assert!(!child.wait().unwrap().success());
    }
}

#[cfg(unix)]
#[test]
fn ctrl_c_judges_what_was_read_and_is_no_success() {
    let (folder, line) = (tempfile::tempdir().unwrap(), Signed::new("a").line(1));
    let file = folder.path().join("out");
    for to_file in [false, true] {
        let target = if to_file { file.to_str().unwrap() } else { "-" };
        let mut child = bulk(&["verify", "--any-key", "--output", "valid", "-o", target, "-"]).spawn().unwrap();
        let (mut stdin, mut messages) =
            (child.stdin.take().unwrap(), BufReader::new(child.stderr.take().unwrap()).lines());
        stdin.write_all(format!("{line}nonsense\n").as_bytes()).unwrap();
        assert!(messages.next().unwrap().unwrap().starts_with("line 2: "));
        stdin.write_all(format!("{line}{}", &line[..50]).as_bytes()).unwrap();
        std::process::Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap();
        let output = child.wait_with_output().unwrap();
        assert!(messages.next().unwrap().unwrap().starts_with("2 valid, 0 invalid, 0 untrusted, 1 unreadable"));
        assert_eq!(
            (output.status.code(), output.stdout),
            (Some(2), line.repeat(if to_file { 0 } else { 2 }).into_bytes())
        );
        assert_eq!(std::fs::read_dir(&folder).unwrap().count(), 0);
    }
}
