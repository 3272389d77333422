//! Back ends: the processor-specific part of the engine, and the only `unsafe` code.
//!
//! Generic code is `#[inline(always)]` and gets its instructions from the [`Cpu::run`] that it is inlined into.
#![allow(unsafe_code)]

#[cfg(target_arch = "x86_64")]
mod avx2;
mod divsteps;
mod ifma;
mod karatsuba448;
mod portable;
mod selection;
mod sha512;

pub use divsteps::{PACKED_STEPS, divsteps};
#[cfg(test)]
pub use portable::Portable;
pub use selection::{Backend, BackendError};
pub(crate) use selection::{Token, dispatch};
pub use sha512::compress_sha512;

use crate::curve::Curve;
use crate::field::{Field, Vector};
use crate::point::{LaidOutLike, Solo};

/// A proof that the processor has a back end's instructions.
pub trait Cpu: Copy {
    /// The integer lanes that hash several messages at once.
    type Vector: Vector<Cpu = Self>;

    /// Calls `work` in a function of its own, compiled with this back end's instructions.
    ///
    /// Mark the closure `#[inline(always)]`. Code that is not inlined into it is still right, but far slower.
    fn run<R>(self, work: impl FnOnce() -> R) -> R;

    /// Replaces `chosen` by the entry with the secret `number`, counting from 1, or leaves it if that is 0. Entries are
    /// as long as `chosen`, which is a multiple of 8 from 32 to 192, and all are read.
    #[inline(always)]
    fn scan(self, chosen: &mut [u8], entries: &[u8], number: u64) {
        let len = chosen.len();
        let mask_if = |candidate: usize| opaque(((number ^ candidate as u64).wrapping_sub(1) as i64 >> 63) as u64);
        let (chosen, mut words) = (chosen.as_chunks_mut().0, [0; 24]);
        let keep = mask_if(0);
        for i in 0..len / 8 {
            words[i] = keep & u64::from_ne_bytes(chosen[i]);
        }
        for (index, entry) in entries.chunks_exact(len).enumerate() {
            let take = mask_if(index + 1);
            for i in 0..len / 8 {
                words[i] |= take & u64::from_ne_bytes(entry.as_chunks().0[i]);
            }
        }
        for i in 0..len / 8 {
            chosen[i] = words[i].to_ne_bytes();
        }
    }
}

/// A back end's arithmetic for one curve.
pub trait Arithmetic<C: Curve>: Cpu {
    /// The fastest lanes whose timing does not depend on their values.
    type SecretLanes: Field<Curve = C, Cpu = Self>;
    /// One secret point.
    type SecretSolo: Solo<Lanes: Field<Curve = C, Cpu = Self> + LaidOutLike<Self::SecretLanes>>;
    /// The fastest lanes.
    type Lanes: Field<Curve = C, Cpu = Self>;
    /// One public point at the least latency.
    type Solo: Solo<Lanes: Field<Curve = C, Cpu = Self> + LaidOutLike<Self::Lanes>>;
}

/// Hides a value from the optimiser, which would otherwise turn a secret mask into a branch.
#[inline(always)]
pub fn opaque(value: u64) -> u64 {
    #[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
    {
        let mut value = value;
        // SAFETY: the assembly is a comment.
        unsafe { core::arch::asm!("/* {} */", inout(reg) value, options(pure, nomem, nostack, preserves_flags)) };
        value
    }
    #[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
    core::hint::black_box(value)
}

/// All ones if the lowest bit of `bit` is set, and otherwise zero.
#[inline(always)]
pub fn secret_mask(bit: u64) -> u64 {
    opaque((bit & 1).wrapping_neg())
}

/// Asks for `values`, which is not empty, to be brought into the cache.
#[inline(always)]
pub fn prefetch<T>(values: &[T]) {
    #[cfg(target_arch = "x86_64")]
    {
        use core::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        let (start, len) = (values.as_ptr().cast::<i8>(), size_of_val(values));
        for line in 0..=(len - align_of::<T>()).div_ceil(64) {
            // SAFETY: every x86-64 processor has the instruction, and it has no effect but on timing.
            unsafe { _mm_prefetch::<_MM_HINT_T0>(start.wrapping_add((64 * line).min(len - 1))) };
        }
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = values;
}
