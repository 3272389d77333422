//! Libraries outside Rust. Each runs in a driver of its own, from `../outside`, and takes its turns with the rest.
//!
//! A driver first prints its library's version and its operations, on one line. For each line `OPERATION FIRST END`
//! that it reads, it makes the calls so numbered and prints their processor time in nanoseconds. It ends on a failure.

use std::cell::RefCell;
use std::fs;
use std::io::{self, BufRead, BufReader, Write};
use std::process::{Command, Stdio};
use std::rc::Rc;
use std::time::Duration;

use crate::suite::Suite;

pub fn register(suite: &mut Suite, drivers: &str) -> io::Result<()> {
    for driver in fs::read_dir(drivers)? {
        let driver = driver?;
        let child = Command::new(driver.path()).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        let (requests, mut answers) = (child.stdin.unwrap(), BufReader::new(child.stdout.unwrap()).lines());
        let greeting = answers.next().transpose()?.unwrap_or_default();
        let failed = || io::Error::other(format!("{} failed", driver.path().display()));
        let (version, operations) = greeting.split_once(' ').ok_or_else(failed)?;
        let peer = format!("{}-{version}", driver.file_name().display());
        let pipes = Rc::new(RefCell::new((requests, answers)));
        for (index, operation) in operations.split(' ').enumerate() {
            let pipes = pipes.clone();
            suite.add_timed(operation, &peer, 1, move |calls| {
                let (requests, answers) = &mut *pipes.borrow_mut();
                requests.write_all(format!("{index} {} {}\n", calls.start, calls.end).as_bytes()).unwrap();
                Duration::from_nanos(answers.next().expect("the driver's calls succeed").unwrap().parse().unwrap())
            });
        }
    }
    Ok(())
}
