//! Multiplying the base point by secret scalars. Every entry of a row is read, whatever the digit.

use super::comb::{MAX_ENTRY_LEN, identity_entry, rows};
use crate::backend::{Arithmetic, Cpu, opaque};
use crate::curve::Curve;
use crate::field::{Field, MAX_LANES, Mask};
use crate::point::{Niels, Point, Solo};
use crate::scalar::Scalar;
use crate::scalar::words::signed_digit;

/// One multiple, whose digits are shared out among the lanes.
#[inline(always)]
pub fn base_multiple<C: Curve, B: Arithmetic<C>>(cpu: B, scalar: &Scalar<C>) -> Point<<B::SecretSolo as Solo>::Lanes> {
    let lanes = B::SecretLanes::LANES;
    if lanes == 1 {
        return base_multiples(cpu, core::slice::from_ref(scalar));
    }
    let shares: Point<B::SecretLanes> =
        sum_rows(cpu, rows::<C>(C::SIGNING_WIDTH).div_ceil(lanes), |step, lane| (scalar, step * lanes + lane));
    B::SecretSolo::sum_of_lanes(&shares).to_lanes()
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
            let (width, entry_len) = (F::Curve::SIGNING_WIDTH, Niels::<F>::ENTRY_LEN);
            let row_len = entry_len << (width - 1);
            let mut sum = Point::identity(cpu);
            let mut entries = [[0; MAX_ENTRY_LEN.next_multiple_of(32)]; MAX_LANES];
            for step in 0..steps {
                let mut negative: Mask = 0;
                for lane in 0..F::LANES {
                    let (scalar, row) = digit(step, lane);
                    let digit = signed_digit(scalar.words(), row as u32 * width, width);
                    let sign = opaque((digit >> 31) as u64);
                    let magnitude = (digit as u64 ^ sign).wrapping_sub(sign);
                    let start = row.min(rows::<F::Curve>(width) - 1) * row_len;
                    let chosen = &mut entries[lane][..entry_len];
                    chosen.copy_from_slice(&const { identity_entry::<F::Curve>() }[..entry_len]);
                    cpu.scan(chosen, &F::Curve::signing_comb()[start..start + row_len], magnitude);
                    negative |= (sign as Mask & 1) << lane;
                }
                let addend = Niels::from_entries(cpu, |lane| &entries[lane]);
                if step == 0 {
                    sum = addend.point(negative);
                } else {
                    sum.add_niels(&addend, negative);
                }
            }
            sum
        },
    )
}
