//! Deliberate leaks, which show that each method can fail.

use std::hint::black_box;

use super::subject::Seed;

#[derive(Clone, Copy)]
pub enum Control {
    Branch,
    TableIndex,
    SeedOnStack,
    ShallowWipe,
}

impl Control {
    pub fn name(self) -> &'static str {
        match self {
            Self::Branch => "secret-branch",
            Self::TableIndex => "secret-index",
            Self::SeedOnStack => "seed-on-stack",
            Self::ShallowWipe => "shallow-wipe",
        }
    }

    pub fn run(self, seed: &Seed) {
        match self {
            Self::Branch => branch_on(seed),
            Self::TableIndex => index_by(seed),
            Self::SeedOnStack => copy_to_stack(seed),
            Self::ShallowWipe => {
                fill_stack::<{ 8 << 10 }>(1);
                fill_stack::<{ 4 << 10 }>(0);
            }
        }
    }
}

#[inline(never)]
fn branch_on(seed: &Seed) {
    // The barrier is a side effect, so this cannot become a conditional move.
    if seed[0] & 1 == 1 {
        black_box(seed);
    }
}

#[inline(never)]
fn index_by(seed: &Seed) {
    static TABLE: [u8; 256] = [1; 256];
    black_box(black_box(&TABLE)[usize::from(seed[0])]);
}

#[inline(never)]
fn copy_to_stack(seed: &Seed) {
    let mut copy = *seed;
    black_box(&mut copy);
}

#[inline(never)]
fn fill_stack<const LEN: usize>(byte: u8) {
    black_box(&mut [byte; LEN]);
}
