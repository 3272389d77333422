//! Long chains of operations on one public point, where latency counts rather than throughput.

use super::{Affine, Cached, Point, PointCell};
use crate::backend::Cpu;
use crate::field::{Field, Lanewise};

type CpuOf<S> = <<S as Solo>::Lanes as Lanewise>::Cpu;

pub trait Solo: Copy {
    /// The lanes with which it shares a layout in memory.
    type Lanes: Field;
    type Cached: Copy;

    fn from_cell(cpu: CpuOf<Self>, cell: &PointCell<Self::Lanes>) -> Self;
    /// The point in every lane.
    fn to_lanes(&self) -> Point<Self::Lanes>;
    fn cached(&self) -> Self::Cached;
    fn add_vartime(&self, other: &Self::Cached, negative: bool) -> Self;
    /// The point times `2^count`.
    fn doubled(&self, count: u32) -> Self;

    #[inline(always)]
    fn identity(cpu: CpuOf<Self>) -> Self {
        Self::from_cell(cpu, &Point::<Self::Lanes>::identity(cpu).cells()[0])
    }

    #[inline(always)]
    fn from_affine(cpu: CpuOf<Self>, point: &Affine) -> Self {
        cpu.run(
            #[inline(always)]
            || Self::from_cell(cpu, &Point::<Self::Lanes>::from_affine(cpu, point).cells()[0]),
        )
    }
}

/// For a back end with one lane.
impl<F: Field> Solo for Point<F> {
    type Lanes = F;
    type Cached = Cached<F>;

    #[inline(always)]
    fn from_cell(cpu: F::Cpu, cell: &PointCell<F>) -> Self {
        Self::gather(cpu, |_| cell)
    }

    #[inline(always)]
    fn to_lanes(&self) -> Self {
        *self
    }

    #[inline(always)]
    fn cached(&self) -> Cached<F> {
        Point::cached(self)
    }

    #[inline(always)]
    fn add_vartime(&self, other: &Cached<F>, negative: bool) -> Self {
        self.add_cached(other, negative.into())
    }

    #[inline(always)]
    fn doubled(&self, count: u32) -> Self {
        Point::doubled(self, count)
    }
}
