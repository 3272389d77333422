//! A forked process that runs the subject one instruction at a time.
#![allow(unsafe_code)]

use std::arch::x86_64::__cpuid_count;
use std::fs::File;
use std::hint::black_box;
use std::os::unix::fs::FileExt;

use nix::errno::Errno;
use nix::libc::{self, user_regs_struct};
use nix::sys::ptrace;
use nix::sys::signal::{Signal, kill, raise};
use nix::sys::wait::{WaitStatus, waitpid};
use nix::unistd::{ForkResult, Pid, fork};

use crate::checks::Result;
use crate::checks::subject::{Seed, Subject};

const MAX_INSTRUCTION_LEN: usize = 15;
const NT_X86_XSTATE: usize = 0x202;
const XSAVE_LEAF: u32 = 0xd;
const OPMASK_COMPONENT: u32 = 5;

pub struct Tracee(Pid);

impl Tracee {
    /// One for each seed, stopped just before the work. Nothing is allocated between forks, so their addresses agree.
    pub fn fork_each(subject: Subject, seeds: &[Seed]) -> Result<Vec<Self>> {
        let mut tracees = Vec::with_capacity(seeds.len());
        let mut seed_in_use = Box::new([0; _]);
        for seed in seeds {
            *seed_in_use = *seed;
            // SAFETY: a worker has one thread, so the child inherits no lock that is held.
            match unsafe { fork() }? {
                ForkResult::Child => run_between_stops(subject, &seed_in_use),
                ForkResult::Parent { child } => tracees.push(Self(child)),
            }
        }
        for tracee in &tracees {
            match waitpid(tracee.0, None)? {
                WaitStatus::Stopped(_, Signal::SIGSTOP) => {}
                status => return Err(format!("a tracee did not start: {status:?}").into()),
            }
            ptrace::setoptions(tracee.0, ptrace::Options::PTRACE_O_EXITKILL)?;
        }
        Ok(tracees)
    }

    /// Runs one instruction, and tells whether there is more work.
    pub fn step(&self) -> Result<bool> {
        ptrace::step(self.0, None)?;
        match waitpid(self.0, None)? {
            WaitStatus::Stopped(_, Signal::SIGTRAP) => Ok(true),
            WaitStatus::Stopped(_, Signal::SIGSTOP) => Ok(false),
            status => Err(format!("a tracee did not finish: {status:?}").into()),
        }
    }

    pub fn registers(&self) -> nix::Result<user_regs_struct> {
        ptrace::getregs(self.0)
    }

    pub fn code_at(&self, address: u64) -> Result<Vec<u8>> {
        let mut code = vec![0; MAX_INSTRUCTION_LEN];
        let len = File::open(format!("/proc/{}/mem", self.0))?.read_at(&mut code, address)?;
        code.truncate(len);
        Ok(code)
    }

    /// An AVX-512 mask register.
    pub fn opmask(&self, number: usize) -> Result<u64> {
        let masks = self.extended_state(OPMASK_COMPONENT)?;
        Ok(u64::from_le_bytes(*masks.as_chunks().0.get(number).ok_or("the processor has no such opmask")?))
    }

    /// One component of the XSAVE area, which `nix` has no call for.
    fn extended_state(&self, component: u32) -> Result<Vec<u8>> {
        let layout = __cpuid_count(XSAVE_LEAF, component);
        let (start, end) = (layout.ebx as usize, (layout.ebx + layout.eax) as usize);
        let mut state = vec![0u8; end];
        let mut buffer = libc::iovec { iov_base: state.as_mut_ptr().cast(), iov_len: state.len() };
        // SAFETY: the kernel writes at most `iov_len` bytes to `state`, and their count to `buffer`.
        Errno::result(unsafe {
            libc::ptrace(libc::PTRACE_GETREGSET, self.0.as_raw(), NT_X86_XSTATE, &raw mut buffer)
        })?;
        Ok(state[..buffer.iov_len].get(start..end).ok_or("the kernel gave too little register state")?.to_vec())
    }
}

impl Drop for Tracee {
    fn drop(&mut self) {
        let _ = kill(self.0, Signal::SIGKILL).and_then(|()| waitpid(self.0, None));
    }
}

fn run_between_stops(subject: Subject, seed: &Seed) -> ! {
    if let Err(error) = ptrace::traceme() {
        eprintln!("ptrace was refused: {error}");
        std::process::exit(1);
    }
    let stop = || raise(Signal::SIGSTOP).expect("a process can signal itself");
    black_box(subject.run(seed, &mut |work| {
        stop();
        work();
        stop();
    }));
    std::process::exit(0)
}
