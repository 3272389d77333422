//! `tughra sign` and `verify` beside ssh-keygen and minisign, as whole processes, in wall time.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

use nix::sys::resource::{UsageWho, getrusage};

use crate::suite;

/// The name of each file, its size in blocks, and its rounds.
const FILES: [(&str, usize, usize); 2] = [("1KB", 1, 300), ("4GB", 4_000_000, 7)];
const BLOCK_BYTES: usize = 1000;

/// The step, the peer, and the command. Each has the file on standard input too, where ssh-keygen wants it.
const COMMANDS: [(&str, &str, &str); 8] = [
    ("sshsig_sign", "tughra", "sign -k ssh FILE"),
    ("sshsig_verify", "tughra", "verify -k ssh.pub -s FILE.sig FILE"),
    ("minisign_sign", "tughra", "sign -k mini --format minisign FILE"),
    ("minisign_verify", "tughra", "verify -k mini.pub -s FILE.minisig FILE"),
    ("sshsig_sign", "ssh-keygen", "-Y sign -n file -f ssh"),
    ("sshsig_verify", "ssh-keygen", "-Y verify -n file -f signers -I bench -s FILE.sig"),
    ("minisign_sign", "minisign", "-S -s mini -m FILE"),
    ("minisign_verify", "minisign", "-V -p mini.pub -m FILE"),
];

pub fn run(tughra: &str) -> io::Result<()> {
    let (folder, tughra) = (tempfile::tempdir()?, fs::canonicalize(tughra)?);
    let time = |peer: &str, arguments: &str, file: &str| -> io::Result<f64> {
        let mut command = Command::new(if peer == "tughra" { &tughra } else { Path::new(peer) });
        command.args(arguments.replace("FILE", file).split(' ')).current_dir(&folder);
        command.stdin(File::open(folder.path().join(file))?).stdout(Stdio::null()).stderr(Stdio::null());
        let start = Instant::now();
        assert!(command.status()?.success(), "{command:?}");
        Ok(start.elapsed().as_nanos() as f64)
    };
    for (name, blocks, _) in FILES {
        let mut file = io::BufWriter::new(File::create(folder.path().join(name))?);
        (0..blocks).try_for_each(|block| file.write_all(&[block as u8; BLOCK_BYTES]))?;
        file.into_inner()?.sync_all()?;
    }
    time("tughra", "key generate --format openssh -o ssh", "1KB")?;
    time("tughra", "key generate --format minisign -o mini", "1KB")?;
    fs::write(folder.path().join("signers"), format!("bench {}", fs::read_to_string(folder.path().join("ssh.pub"))?))?;

    // The peak is over all children so far, so it is read before any peer has run.
    COMMANDS[..4].iter().try_for_each(|(_, peer, arguments)| time(peer, arguments, "4GB").map(drop))?;
    eprintln!("the command's peak memory: {:.1} MB", getrusage(UsageWho::RUSAGE_CHILDREN)?.max_rss() as f64 / 1000.0);

    let mut rows = Vec::new();
    for (name, _, rounds) in FILES {
        let mut samples = COMMANDS.map(|(step, peer, _)| (format!("file_{step}_{name}"), peer.into(), Vec::new()));
        for _ in 0..rounds {
            for ((_, peer, arguments), row) in COMMANDS.iter().zip(&mut samples) {
                row.2.push(time(peer, arguments, name)?);
            }
        }
        rows.extend(samples);
    }
    suite::report(rows)
}
