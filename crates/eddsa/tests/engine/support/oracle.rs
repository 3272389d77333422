//! Both curves from their definitions in RFC 8032, on big integers: slow, and short enough to check by eye.

use std::sync::LazyLock;

use num_bigint::{BigInt, Sign};
use sha2::{Digest, Sha512};
use shake::{ExtendableOutput, Shake256, Update};
use tughra_eddsa::Rule;

/// a x² + y² = 1 + d x² y² modulo p, with `cofactor * order` points.
pub struct Curve {
    pub name: &'static str,
    pub rules: &'static [Rule],
    pub encoded_len: usize,
    pub p: BigInt,
    pub order: BigInt,
    pub cofactor: usize,
    pub base: Point,
    a: BigInt,
    d: BigInt,
}

/// X, Y, Z and T, with x = X/Z, y = Y/Z and xy = T/Z. They may be negative.
#[derive(Clone)]
pub struct Point([BigInt; 4]);

pub static ED25519: LazyLock<Curve> = LazyLock::new(|| {
    let p = power_of_two(255) - 19;
    let fraction = |top: i32, bottom: i32| top * BigInt::from(bottom).modinv(&p).unwrap();
    let (d, base_y) = (fraction(-121_665, 121_666), fraction(4, 5));
    let order = power_of_two(252) + decimal("27742317777372353535851937790883648493");
    let (a, base) = (BigInt::from(-1), Point::identity());
    Curve { name: "Ed25519", rules: Rule::ALL, encoded_len: 32, p, order, cofactor: 8, base, a, d }.with_base(&base_y)
});

pub static ED448: LazyLock<Curve> = LazyLock::new(|| {
    Curve {
        name: "Ed448",
        rules: &[Rule::Strict, Rule::Rfc8032],
        encoded_len: 57,
        p: power_of_two(448) - power_of_two(224) - 1,
        order: power_of_two(446) - decimal("13818066809895115352007386748515426880336692474882178609894547503885"),
        cofactor: 4,
        base: Point::identity(),
        a: BigInt::from(1),
        d: BigInt::from(-39_081),
    }
    .with_base(&decimal(
        "29881921007848149267601793044393067343754404015408024209592824137233\
         1506189835876003536878655418784733982303233503462500531545062832660",
    ))
});

pub fn power_of_two(exponent: u64) -> BigInt {
    BigInt::from(1) << exponent
}

pub fn integer(little_endian: &[u8]) -> BigInt {
    BigInt::from_bytes_le(Sign::Plus, little_endian)
}

pub fn residue(value: BigInt, modulus: &BigInt) -> BigInt {
    let remainder = value % modulus;
    if remainder.sign() == Sign::Minus { remainder + modulus } else { remainder }
}

fn decimal(digits: &str) -> BigInt {
    digits.parse().unwrap()
}

impl Point {
    pub fn identity() -> Self {
        Self([0, 1, 1, 0].map(BigInt::from))
    }

    pub fn negated(&self) -> Self {
        let [x, y, z, t] = self.0.clone();
        Self([-x, y, z, -t])
    }
}

/// The group.
impl Curve {
    fn with_base(self, y: &BigInt) -> Self {
        Self { base: self.point_at(y, false).unwrap(), ..self }
    }

    /// The complete law of Hisil, Wong, Carter and Dawson (2008), section 3.1.
    pub fn add(&self, Point([x1, y1, z1, t1]): &Point, Point([x2, y2, z2, t2]): &Point) -> Point {
        let (zz, dtt) = (z1 * z2, t1 * t2 * &self.d);
        let [e, f, g, h] = [x1 * y2 + y1 * x2, &zz - &dtt, zz + dtt, y1 * y2 - x1 * x2 * &self.a].map(|v| v % &self.p);
        Point([&e * &f, &g * &h, f * g, e * h].map(|v| v % &self.p))
    }

    /// The sum of `[scalar]point`, for scalars that are not negative.
    pub fn sum(&self, terms: &[(&BigInt, &Point)]) -> Point {
        let bits = terms.iter().map(|(scalar, _)| scalar.bits()).max().unwrap_or(0);
        (0..bits).rev().fold(Point::identity(), |sum, bit| {
            let addends = terms.iter().filter(|(scalar, _)| scalar.bit(bit));
            addends.fold(self.add(&sum, &sum), |sum, (_, point)| self.add(&sum, point))
        })
    }

    pub fn base_multiple(&self, scalar: &BigInt) -> Point {
        self.sum(&[(scalar, &self.base)])
    }

    pub fn is_identity(&self, Point([_, y, z, _]): &Point) -> bool {
        (y - z) % &self.p == BigInt::ZERO
    }

    pub fn has_small_order(&self, point: &Point) -> bool {
        self.is_identity(&self.sum(&[(&self.cofactor.into(), point)]))
    }

    /// Every point of small order. They form a cyclic group, and the one at index i is i times a generator.
    pub fn small_order_points(&self) -> Vec<Point> {
        let generator = (2..)
            .filter_map(|y| self.point_at(&BigInt::from(y), false))
            .map(|point| self.sum(&[(&self.order, &point)]))
            .find(|point| !self.is_identity(&self.sum(&[(&(self.cofactor / 2).into(), point)])))
            .unwrap();
        (0..self.cofactor).map(|i| self.sum(&[(&i.into(), &generator)])).collect()
    }
}

/// Encodings.
impl Curve {
    pub fn bytes(&self, value: &BigInt) -> Vec<u8> {
        let (sign, mut bytes) = value.to_bytes_le();
        assert!(sign != Sign::Minus && bytes.len() <= self.encoded_len, "{value} does not fit");
        bytes.resize(self.encoded_len, 0);
        bytes
    }

    /// Takes y as it is, even if it is not below p.
    pub fn encoding(&self, y: &BigInt, odd: bool) -> Vec<u8> {
        self.bytes(&(y + (BigInt::from(odd) << (8 * self.encoded_len - 1))))
    }

    /// Everything below the top bit, and the top bit.
    pub fn y_and_parity(&self, encoding: &[u8]) -> (BigInt, bool) {
        let (value, top) = (integer(encoding), 8 * self.encoded_len as u64 - 1);
        (&value % power_of_two(top), value.bit(top))
    }

    pub fn encode(&self, point: &Point) -> Vec<u8> {
        self.encode_all(std::slice::from_ref(point)).remove(0)
    }

    /// Shares one inversion among the points.
    pub fn encode_all(&self, points: &[Point]) -> Vec<Vec<u8>> {
        let mut products = vec![BigInt::from(1)];
        for Point([_, _, z, _]) in points {
            products.push(products.last().unwrap() * z % &self.p);
        }
        let mut inverse = products.pop().unwrap().modinv(&self.p).unwrap();
        let mut encodings = Vec::new();
        for (Point([x, y, z, _]), earlier) in points.iter().zip(products).rev() {
            let z_inverse = &inverse * earlier;
            encodings.push(self.encoding(&residue(y * &z_inverse, &self.p), residue(x * z_inverse, &self.p).bit(0)));
            inverse = inverse * z % &self.p;
        }
        encodings.reverse();
        encodings
    }

    /// The point with this y modulo p, if there is one. The parity is ignored where x is zero.
    pub fn point_at(&self, y: &BigInt, odd: bool) -> Option<Point> {
        let p = &self.p;
        let square = residue((y * y - 1) * (&self.d * y * y - &self.a).modinv(p).unwrap(), p);
        let candidates = if p.bit(1) {
            vec![square.modpow(&((p + 1) / 4), p)]
        } else {
            let root = square.modpow(&((p + 3) / 8), p);
            vec![&root * BigInt::from(2).modpow(&((p - 1) / 4), p) % p, root]
        };
        let root = candidates.into_iter().find(|root| root * root % p == square)?;
        let x = if root.bit(0) == odd { root } else { -root };
        let t = &x * y % p;
        Some(Point([x, y % p, 1.into(), t]))
    }
}

/// What a seed expands to.
pub struct Secret {
    pub scalar: BigInt,
    pub prefix: Vec<u8>,
}

/// The scheme.
impl Curve {
    pub fn is_ed25519(&self) -> bool {
        self.name == "Ed25519"
    }

    /// The first 64 bytes of the hash of a message are its prehash.
    pub fn hash(&self, input: &[u8]) -> Vec<u8> {
        if self.is_ed25519() {
            return Sha512::digest(input).to_vec();
        }
        let mut digest = vec![0; 114];
        Shake256::default().chain(input).finalize_xof_into(&mut digest);
        digest
    }

    /// The hash for a nonce or a challenge in the pure variant.
    pub fn pure_hash(&self, parts: &[&[u8]]) -> Vec<u8> {
        let domain: &[u8] = if self.is_ed25519() { b"" } else { b"SigEd448\0\0" };
        self.hash(&[domain, &parts.concat()].concat())
    }

    /// k, reduced as the cofactorless libraries reduce it.
    pub fn challenge(&self, r: &[u8], key: &[u8], message: &[u8]) -> BigInt {
        integer(&self.pure_hash(&[r, key, message])) % &self.order
    }

    pub fn expand(&self, seed: &[u8]) -> Secret {
        let digest = self.hash(seed);
        let (low, prefix) = digest.split_at(self.encoded_len);
        let top = power_of_two(self.p.bits() - 1);
        Secret { scalar: integer(low) % &top / self.cofactor * self.cofactor + top, prefix: prefix.to_vec() }
    }

    pub fn random_scalar(&self, rng: &mut fastrand::Rng) -> BigInt {
        integer(&super::random_bytes(rng, 2 * self.encoded_len)) % &self.order
    }
}
