//! Leaving no secret behind, on the heap or the stack.

use alloc::vec::Vec;

use zeroize::Zeroize;

use crate::backend::Cpu;

/// Zeroes and frees a vector, which must never have grown: that would have left a copy.
pub fn wipe<T: Copy>(mut values: Vec<T>) {
    values.clear();
    values.spare_capacity_mut().zeroize();
}

/// Runs `work` as [`Cpu::run`] does, and then zeroes the stack that it used, with every temporary and spilled register.
#[inline(always)]
pub fn with_secrets<R>(cpu: impl Cpu, work: impl FnOnce() -> R) -> R {
    let result = cpu.run(work);
    cpu.wipe_stack();
    result
}
