//! `tughra bulk verify` on two million records with distinct keys, beside the library, in wall time.

use std::io::{self, BufWriter, Write};
use std::process::{Command, Stdio};
use std::time::Instant;

use const_hex::encode as hex;
use nix::sys::resource::{UsageWho, getrusage};
use tughra_eddsa::ed25519::{Record, Rule, verify_many};

use crate::corpus::LARGEST_BATCH;
use crate::{ours, suite};

/// The file repeats one largest batch, so that no call sees a key twice.
const REPEATS: usize = 2_000_000_usize.div_ceil(LARGEST_BATCH);
const ROUNDS: usize = 3;

pub fn run(program: &str) -> io::Result<()> {
    let [.., shape] = ours::ed25519::corpus().valid_batches();
    let mut file = BufWriter::new(tempfile::NamedTempFile::new()?);
    for (id, item) in shape.items.iter().cycle().take(REPEATS * LARGEST_BATCH).enumerate() {
        let (key, signature, message) = (hex(item.key), hex(item.signature), hex(item.message));
        writeln!(
            file,
            r#"{{"id":"tx-{id}","public_key":"{key}","signature":"{signature}","message_hex":"{message}"}}"#
        )?;
    }
    let file = file.into_inner()?;

    let command = |prefix: &[&str]| {
        let mut command = Command::new(prefix[0]);
        command.args(&prefix[1..]).args(["bulk", "verify"]).arg(file.path()).stderr(Stdio::null());
        assert!(command.status().expect("the command starts").success());
    };
    let records: Vec<_> =
        shape.items.iter().map(|item| Record::new(&item.key, &item.message, &item.signature)).collect();
    let library = || (0..REPEATS).for_each(|_| assert!(verify_many(&records, Rule::Strict).iter().all(Result::is_ok)));
    let ways: [(&str, &dyn Fn()); 3] = [
        ("tughra/library-one-thread", &library),
        ("tughra/command-one-core", &|| command(&["taskset", "-c", "0", program])),
        ("tughra/command-all-cores", &|| command(&[program])),
    ];

    let mut rows: Vec<_> =
        ways.iter().map(|(name, _)| ("ed25519_bulk_file".into(), name.to_string(), vec![])).collect();
    for _ in 0..ROUNDS {
        for ((_, work), (_, _, samples)) in ways.iter().zip(&mut rows) {
            let start = Instant::now();
            work();
            samples.push(start.elapsed().as_nanos() as f64 / (REPEATS * LARGEST_BATCH) as f64);
        }
    }
    eprintln!("the command's peak memory: {} MB", getrusage(UsageWho::RUSAGE_CHILDREN)?.max_rss() / 1000);
    suite::report(rows)
}
