//! Steps through one operation under several secrets side by side, and compares every instruction and address.

mod decode;
mod tracee;

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::fs;

use super::subject::{Seed, Subject, random_seed};
use super::{Finding, Result};
use decode::Decoded;
use tracee::Tracee;

pub fn examine(subject: Subject) -> Result<Finding> {
    let seeds: [Seed; 3] = [[0; _], [0xff; _], *random_seed()];
    let tracees = Tracee::fork_each(subject, &seeds)?;
    let mut instructions: HashMap<u64, Decoded> = HashMap::new();
    let (mut steps, mut accesses, mut previous) = (0u64, 0, 0);
    loop {
        let registers = tracees.iter().map(Tracee::registers).collect::<nix::Result<Vec<_>>>()?;
        let rip = registers[0].rip;
        if registers.iter().any(|other| other.rip != rip) {
            return Ok(leak("the branch", instructions.get(&previous).ok_or("the traces began apart")?));
        }
        let instruction = match instructions.entry(rip) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => {
                let decoded = Decoded::new(&tracees[0].code_at(rip)?, rip);
                new.insert(decoded.map_err(|reason| format!("{reason} at {}", locate(rip)))?)
            }
        };

        let addresses = instruction.addresses(&registers[0])?;
        for (tracee, registers) in tracees.iter().zip(&registers).skip(1) {
            if instruction.addresses(registers)? != addresses {
                return Ok(leak("the address", instruction));
            }
            if let Some(number) = instruction.memory_mask()
                && tracee.opmask(number)? != tracees[0].opmask(number)?
            {
                return Ok(leak("the memory mask", instruction));
            }
        }
        (steps, accesses, previous) = (steps + 1, accesses + addresses.len(), rip);

        let running = tracees.iter().map(Tracee::step).collect::<Result<Vec<_>>>()?;
        if running.contains(&false) {
            if running.contains(&true) {
                return Err("the traces ended apart".into());
            }
            let detail = format!("{steps} steps and {accesses} addresses agree across {} seeds", seeds.len());
            return Ok(Finding::Clean(detail));
        }
    }
}

fn leak(what: &str, instruction: &Decoded) -> Finding {
    Finding::Leak(format!("{what} of `{instruction}` at {} depends on the seed", locate(instruction.address())))
}

/// The file and offset that `addr2line` and `objdump` take. The tracees' code lies where this process has it.
fn locate(address: u64) -> String {
    let maps = fs::read_to_string("/proc/self/maps").unwrap_or_default();
    let mappings = maps.lines().filter_map(|line| {
        let (start, end) = line.split(' ').next()?.split_once('-')?;
        Some((u64::from_str_radix(start, 16).ok()?..u64::from_str_radix(end, 16).ok()?, line.rsplit_once('/')?.1))
    });
    let file = mappings.clone().find(|(range, _)| range.contains(&address)).map(|(_, file)| file);
    match mappings.into_iter().find(|&(_, name)| Some(name) == file) {
        Some((first, file)) => format!("{file}+{:#x}", address - first.start),
        None => format!("{address:#x}"),
    }
}
