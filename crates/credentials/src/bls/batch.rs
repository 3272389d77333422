//! Many affine operations for the price of one inversion (Montgomery's trick).

use zeroize::{DefaultIsZeroes, Zeroizing};

use super::field::Field;
use super::{Affine, Group, Point};

/// An element to invert, and the product of it and all before it.
#[derive(Clone, Copy, Default)]
struct Link<F> {
    element: F,
    product: F,
}

impl<F: Field> DefaultIsZeroes for Link<F> {}

/// Space for the trick, reused from one batch to the next.
pub struct Inverter<F: Field>(Zeroizing<Vec<Link<F>>>);

impl<F: Field> Inverter<F> {
    pub fn with_capacity(elements: usize) -> Self {
        Self(Zeroizing::new(Vec::with_capacity(elements)))
    }

    /// The inverses, last first, or nothing if an element is zero or there are none.
    #[inline(always)]
    fn invert(&mut self, mut elements: impl Iterator<Item = F>) -> Option<Inverses<'_, F>> {
        let links = &mut *self.0;
        links.clear();
        let first = elements.next()?;
        links.push(Link { element: first, product: first });
        for element in elements {
            let product = links[links.len() - 1].product.mul(&element);
            links.push(Link { element, product });
        }
        let product = links[links.len() - 1].product;
        if product.is_zero() {
            return None;
        }
        Some(Inverses { links, inverse: product.invert() })
    }
}

struct Inverses<'a, F> {
    links: &'a [Link<F>],
    /// Of the last link's product.
    inverse: F,
}

impl<F: Field> Iterator for Inverses<'_, F> {
    type Item = F;

    #[inline(always)]
    fn next(&mut self) -> Option<F> {
        let last = self.links.split_off_last()?;
        let Some(before) = self.links.last() else { return Some(self.inverse) };
        let own = self.inverse.mul(&before.product);
        self.inverse = self.inverse.mul(&last.element);
        Some(own)
    }
}

/// Adds each of `addends` to its place in `sums`, in 5 multiplications and a squaring. None may be the identity.
///
/// The chord through two points does not exist if they are equal or opposite. If any pair is, this changes nothing and
/// returns false.
#[must_use]
pub fn add<G: Group>(sums: &mut [Affine<G>], addends: &[Affine<G>], inverter: &mut Inverter<G::Field>) -> bool {
    assert_eq!(sums.len(), addends.len());
    let Some(inverses) = inverter.invert(sums.iter().zip(addends).map(|(p, q)| q.x.sub(&p.x))) else {
        return false;
    };
    for ((p, q), inverse) in sums.iter_mut().zip(addends).rev().zip(inverses) {
        let slope = q.y.sub(&p.y).mul(&inverse);
        let x = slope.square().sub(&p.x).sub(&q.x);
        p.y = p.x.sub(&x).mul(&slope).sub(&p.y);
        p.x = x;
    }
    true
}

pub fn to_affine<G: Group>(points: &[Point<G>]) -> Vec<Affine<G>> {
    let mut inverter = Inverter::with_capacity(points.len());
    let Some(inverses) = inverter.invert(points.iter().map(|point| point.z)) else {
        return points.iter().map(|point| point.to_affine()).collect();
    };
    let mut affine = vec![Affine::default(); points.len()];
    for ((affine, point), inverse) in affine.iter_mut().zip(points).rev().zip(inverses) {
        let square = inverse.square();
        *affine = Affine { x: point.x.mul(&square), y: point.y.mul(&square).mul(&inverse) };
    }
    affine
}
