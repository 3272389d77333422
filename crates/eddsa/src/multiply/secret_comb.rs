//! Multiplying the base point by secret scalars. Every entry of a row is read, whatever the digit.

use super::comb::{MAX_ENTRY_LEN, identity_entry, rows};
use crate::backend::{Cpu, opaque};
use crate::curve::Curve;
use crate::field::{Field, MAX_LANES, Mask};
use crate::point::{Niels, Point};
use crate::scalar::Scalar;
use crate::scalar::words::signed_digit;

/// One multiple, in every lane. Its digits are shared out among the lanes.
#[inline(always)]
pub fn base_multiple<F: Field>(cpu: F::Cpu, scalar: &Scalar<F::Curve>) -> Point<F> {
    if F::LANES == 1 {
        return base_multiples(cpu, core::slice::from_ref(scalar));
    }
    let steps = rows::<F::Curve>(F::Curve::SIGNING_WIDTH).div_ceil(F::LANES);
    sum_rows::<F>(cpu, steps, |step, lane| (scalar, step * F::LANES + lane)).sum_of_lanes()
}

/// A different multiple in each lane. Lanes beyond the last scalar repeat it.
#[inline(always)]
pub fn base_multiples<F: Field>(cpu: F::Cpu, scalars: &[Scalar<F::Curve>]) -> Point<F> {
    sum_rows(cpu, rows::<F::Curve>(F::Curve::SIGNING_WIDTH), |row, lane| (&scalars[lane.min(scalars.len() - 1)], row))
}

/// `digit(step, lane)` names a scalar and a row. Rows past the table have the digit zero.
#[inline(always)]
fn sum_rows<'a, F: Field>(
    cpu: F::Cpu,
    steps: usize,
    digit: impl Fn(usize, usize) -> (&'a Scalar<F::Curve>, usize),
) -> Point<F> {
    cpu.run(
        #[inline(always)]
        || {
            let width = F::Curve::SIGNING_WIDTH;
            let mut sum = Point::identity(cpu);
            let mut entries = [[0; MAX_ENTRY_LEN]; MAX_LANES];
            for step in 0..steps {
                let mut negative: Mask = 0;
                for lane in 0..F::LANES {
                    let (scalar, row) = digit(step, lane);
                    let digit = signed_digit(scalar.words(), row as u32 * width, width);
                    let sign = opaque((digit >> 31) as u64);
                    let magnitude = (digit as u64 ^ sign).wrapping_sub(sign);
                    scan::<F::Curve>(&mut entries[lane], row.min(rows::<F::Curve>(width) - 1), magnitude);
                    negative |= (sign as Mask & 1) << lane;
                }
                let addend = Niels::from_entries(cpu, |lane| &entries[lane]);
                sum = if step == 0 { addend.point(negative) } else { sum.add_niels(&addend, negative) };
            }
            sum
        },
    )
}

/// Copies out the entry for `magnitude`.
#[inline(always)]
fn scan<C: Curve>(chosen: &mut [u8; MAX_ENTRY_LEN], row: usize, magnitude: u64) {
    let (entry_len, row_len) = (3 * C::FIELD_LEN, 1 << (C::SIGNING_WIDTH - 1));
    let row = &C::signing_comb()[row * row_len * entry_len..][..row_len * entry_len];
    let mut words = [0; MAX_ENTRY_LEN / 8];
    let mut take_if_chosen = |entry: &[u8], multiple: u64| {
        let mask = opaque(((magnitude ^ multiple).wrapping_sub(1) as i64 >> 63) as u64);
        for i in 0..entry_len / 8 {
            words[i] |= mask & u64::from_ne_bytes(entry.as_chunks().0[i]);
        }
    };
    take_if_chosen(&const { identity_entry::<C>() }, 0);
    for (entry, multiple) in row.chunks_exact(entry_len).zip(1..) {
        take_if_chosen(entry, multiple);
    }
    for i in 0..entry_len / 8 {
        chosen.as_chunks_mut().0[i] = words[i].to_ne_bytes();
    }
}
