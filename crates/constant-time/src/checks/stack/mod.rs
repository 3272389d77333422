//! Looks at what an operation leaves on the stack below its caller.

mod secrets;
mod snapshot;

use std::collections::HashMap;

use super::subject::{Subject, random_seed};
use super::{Finding, Result};
use secrets::{Secret, secrets_of};
use snapshot::{PAINT, stack_after};

/// Long enough never to match by chance, and short enough to find one spilled register.
const PIECE_LEN: usize = 8;
/// The wipe's own calls leave return addresses and saved registers just below it.
const WIPE_CALL_ALLOWANCE: usize = 64;

pub fn examine(subject: Subject) -> Result<Finding> {
    let seed = random_seed();
    let mut stack = Ok(Vec::new());
    let outputs = subject.run(&seed, &mut |work| stack = stack_after(work));
    let stack = stack?;
    let depth = |index: usize| stack.len() - index;

    let written = depth(stack.iter().position(|&byte| byte != PAINT).ok_or("the work left no mark on the stack")?);
    if written == stack.len() {
        return Err("the work went deeper than the snapshot".into());
    }

    let secrets = secrets_of(subject, &seed, &outputs)?;
    if let Some((name, index)) = find_piece(&stack, &secrets) {
        return Ok(Finding::Leak(format!(
            "part of the {name} is left {} bytes down, of {written} written",
            depth(index)
        )));
    }

    // This finds secrets in any form, such as limbs, when the work outgrows the wipe.
    let wiped = depth(start_of_longest_zeros(&stack).ok_or("nothing was wiped")?);
    if written > wiped + WIPE_CALL_ALLOWANCE {
        return Ok(Finding::Leak(format!("written to {written} bytes down, deeper than the wipe at {wiped}")));
    }
    Ok(Finding::Clean(format!("no piece of {} secret values; wiped to {wiped} bytes down", secrets.len())))
}

/// In either byte order, because SHA-512 works on big-endian words.
fn find_piece(stack: &[u8], secrets: &[Secret]) -> Option<(&'static str, usize)> {
    let mut pieces = HashMap::new();
    for secret in secrets {
        for piece in secret.bytes.windows(PIECE_LEN) {
            pieces.insert(piece.to_vec(), secret.name);
            pieces.insert(piece.iter().rev().copied().collect(), secret.name);
        }
    }
    stack.windows(PIECE_LEN).enumerate().find_map(|(index, window)| Some((*pieces.get(window)?, index)))
}

fn start_of_longest_zeros(stack: &[u8]) -> Option<usize> {
    let longest = stack.split(|&byte| byte != 0).max_by_key(|zeros| zeros.len())?;
    stack.element_offset(longest.first()?)
}
