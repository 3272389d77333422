//! Thousands of attributes: the time of each step, and the peak memory of one process that plays all three parts.

use std::io;
use std::process::Command;
use std::time::Instant;

use nix::sys::resource::{UsageWho, getrusage};
use tughra_credentials::{BbsPlus, Ps, Scheme, SecretKey};

use crate::rows::{HEADER, NONCE, messages};

pub fn run_all() -> io::Result<()> {
    println!("scheme\tattributes\tset_up_ms\tsign_ms\tverify_ms\tprove_ms\tverify_proof_ms\tpeak_mib");
    for case in ["bbs-plus_5000", "bbs-plus_50000", "ps_500", "ps_10000"] {
        if !Command::new(std::env::current_exe()?).args(["--large", case]).status()?.success() {
            return Err(io::Error::other(format!("{case} failed")));
        }
    }
    Ok(())
}

pub fn run(case: &str) -> io::Result<()> {
    match case.split_once('_').map(|(scheme, count)| (scheme, count.parse())) {
        Some(("bbs-plus", Ok(count))) => measure::<BbsPlus>(count),
        Some(("ps", Ok(count))) => measure::<Ps>(count),
        _ => Err(io::Error::other("a case looks like bbs-plus_5000 or ps_500")),
    }
}

/// The last result, and the least time in milliseconds.
fn best_of<T>(runs: usize, step: impl Fn() -> T) -> (T, f64) {
    let timed = (0..runs).map(|_| {
        let start = Instant::now();
        (step(), start.elapsed().as_secs_f64() * 1e3)
    });
    timed.reduce(|best, next| (next.0, best.1.min(next.1))).unwrap()
}

fn measure<S: Scheme>(count: usize) -> io::Result<()> {
    let messages = messages(count);
    let (key, set_up) = best_of(1, || {
        let key = SecretKey::<S>::generate(count).unwrap();
        key.public_key().verify(HEADER, &messages, &key.sign(HEADER, &messages).unwrap()).unwrap();
        key
    });
    let public = key.public_key();
    let (signature, sign) = best_of(3, || key.sign(HEADER, &messages).unwrap());
    let (credential, verify) = best_of(3, || public.verify(HEADER, &messages, &signature).unwrap());
    let (proof, prove) = best_of(3, || credential.prove(&[0], NONCE).unwrap());
    let ((), check) = best_of(3, || public.verify_proof(HEADER, &[(0, &messages[0])], NONCE, &proof).unwrap());
    let peak = getrusage(UsageWho::RUSAGE_SELF)?.max_rss() / 1024;
    println!("{}\t{count}\t{set_up:.0}\t{sign:.1}\t{verify:.1}\t{prove:.1}\t{check:.1}\t{peak}", S::ALGORITHM);
    Ok(())
}
