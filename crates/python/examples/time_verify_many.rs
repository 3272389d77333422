//! The Rust side of `scripts/bench_python.py`. For each line of input it verifies a file of records, each a key, a
//! 64-byte message and a signature, and prints the nanoseconds that `verify_many` took.

use std::num::NonZeroUsize;
use std::time::Instant;
use std::{env, fs, io};

use tughra_keys::{Algorithm, Record, Rule, verify_many};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let file = fs::read(env::args_os().nth(1).ok_or("name the file of records")?)?;
    let mut records = Vec::new();
    for row in file.as_chunks::<160>().0 {
        records.push(Record { key: &row[..32], message: &row[32..96], signature: &row[96..] });
    }
    for _ in io::stdin().lines() {
        let start = Instant::now();
        let verdicts = verify_many(Algorithm::Ed25519, Rule::Strict, &records, NonZeroUsize::MIN)?;
        println!("{}", start.elapsed().as_nanos());
        verdicts.into_iter().collect::<Result<(), _>>()?;
    }
    Ok(())
}
