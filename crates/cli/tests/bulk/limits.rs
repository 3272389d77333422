//! Size limits, order across batches, and memory.

use crate::support::{HEADER, MIB, MISMATCH, Signed, run, sign, verify};

const TOO_LARGE: &str = "over 16 MiB";

#[test]
fn a_record_may_take_exactly_16_mib() {
    let good = Signed::new("a").line(1);
    let padded = |length: usize| format!("{}{}\r\n", good.trim_end(), " ".repeat(length + 1 - good.len()));
    verify([padded(16 * MIB + 1), padded(16 * MIB), Signed::forged("x").line(3), "x".repeat(17 * MIB)].concat())
        .assert_verdicts(1, &[(1, TOO_LARGE), (3, MISMATCH), (4, TOO_LARGE)]);
}

#[cfg(unix)]
#[test]
fn an_endless_line_ends_the_job() {
    run(&["verify", "--any-key", "/dev/zero"], "").assert_refused("no records found");
    let endless = std::process::Command::new("sh")
        .args(["-c", "(printf %s \"$1\"; exec cat /dev/zero) | \"$0\" bulk verify --any-key -"])
        .args([env!("CARGO_BIN_EXE_tughra"), &Signed::new("a").line(1)])
        .output()
        .unwrap();
    assert!(
        endless.status.code() == Some(2)
            && String::from_utf8_lossy(&endless.stderr).contains("line 2: this record has not ended")
    );
}

#[test]
fn a_huge_quoted_cell_fails_once() {
    let (good, forged) = (Signed::new("a").row("a"), Signed::forged("x").row("b"));
    let paragraph = "some \"\"words\"\", ".repeat(MIB / 16) + "\n";
    verify(format!("{HEADER}\n{good}a,b,c,\"{}\"\n{forged}{good}", paragraph.repeat(18)))
        .assert_verdicts(2, &[(3, "over 16 MiB (the record runs to line 21)"), (22, MISMATCH)]);
}

#[test]
fn sign_writes_nothing_that_verify_cannot_read() {
    // Each control character takes six bytes in JSON.
    let signed = sign(format!("message\n{}\n{}\n", "\u{1}".repeat(3 * MIB), "a".repeat(3 * MIB)));
    assert!(signed.stderr.starts_with("line 2: with its signature, the record is over 16 MiB\n"), "{}", signed.stderr);
    verify(signed.stdout).assert_verdicts(1, &[]);
}

#[test]
fn failures_keep_their_order_on_any_number_of_threads() {
    let (good, forged) = (Signed::new("a").line(0), Signed::forged("x").line(0));
    let large = Signed::forged(&"x".repeat(5 * MIB)).line(0);
    let kind = |line: usize| match line {
        9000 => (large.as_str(), Some(MISMATCH)),
        _ if line.is_multiple_of(101) => (forged.as_str(), Some(MISMATCH)),
        _ if line.is_multiple_of(7) => (good.as_str(), None),
        _ => ("{}\n", Some("missing")),
    };
    let count = 20_000;
    let input: String = (1..=count).map(|line| kind(line).0).collect();
    let failures: Vec<_> = (1..=count).filter_map(|line| Some((line, kind(line).1?))).collect();
    for threads in ["1", "2", "7", "100000"] {
        run(&["verify", "--any-key", "--json", "--threads", threads, "-"], &input)
            .assert_verdicts(count - failures.len(), &failures);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn memory_stays_under_200_mb() {
    use std::io::Write;
    use std::process::Stdio;

    use crate::support::{bulk, file_of, finish, path};

    for (algorithm, seed_bytes) in [("ed25519", 32), ("ed448", 57)] {
        let key = file_of("ab".repeat(seed_bytes));
        let signed =
            |text: &str| run(&["sign", "--secret", "-k", path(&key), "-"], format!("message\n\"{text}\"\n")).stdout;
        let (small, large) = (signed("a"), signed(&"line\n".repeat(2 * MIB)));
        let arguments = ["verify", "--any-key", "--alg", algorithm, "--threads", "64", "-"];
        let mut child = bulk(&arguments).stdout(Stdio::null()).spawn().unwrap();
        let stdin = child.stdin.as_mut().unwrap();
        let parts = [(&small, 30_000), (&large, 6), (&"{}\n".repeat(1000), 500), (&"x".repeat(MIB), 300)];
        for (text, count) in parts {
            (0..count).for_each(|_| stdin.write_all(text.as_bytes()).unwrap());
        }
        // The command is still waiting for the end of its last line, so its high-water mark can be read.
        let status = std::fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap();
        let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:")).unwrap();
        let peak_kib: usize = peak.trim_end_matches("kB").trim().parse().unwrap();
        assert!(peak_kib * 1024 < 200_000_000, "{algorithm}: {peak}");
        assert!(finish(child, b"").stderr.starts_with("30006 valid, 0 invalid, 0 untrusted, 500001 unreadable"));
    }
}
