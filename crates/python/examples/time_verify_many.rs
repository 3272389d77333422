//! The Rust side of `scripts/bench_python.py`. For each line of input it verifies a file of records, each a key, a
//! 64-byte message and a signature, and prints the nanoseconds that `verify_many` took.

use std::time::Instant;
use std::{env, fs, io};

use tughra_eddsa::ed25519::{self, Record, Rule};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let file = fs::read(env::args_os().nth(1).ok_or("name the file of records")?)?;
    let mut records = Vec::new();
    for row in file.as_chunks::<160>().0 {
        records.push(Record::new(row[..32].try_into()?, &row[32..96], row[96..].try_into()?));
    }
    for _ in io::stdin().lines() {
        let start = Instant::now();
        let verdicts = ed25519::verify_many(&records, Rule::Strict);
        println!("{}", start.elapsed().as_nanos());
        verdicts.into_iter().collect::<Result<(), _>>()?;
    }
    Ok(())
}
