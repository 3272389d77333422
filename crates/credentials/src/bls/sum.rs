//! Sums of multiples, where nearly all the time of a scheme goes.
//!
//! Each term becomes a row of 43 table entries, one for each digit of its scalar. Rows are added to each other in
//! affine coordinates, many at a time under one inversion, at half the cost of Jacobian additions. The last row is then
//! combined by Horner's rule, so that all terms share one chain of doublings.

use zeroize::Zeroizing;

use super::batch::{self, Inverter};
use super::table::{DIGIT_BITS, DIGITS, Digit, Table};
use super::{Affine, Group, Point, Scalar};

/// A key keeps tables for this many bases: 6 MiB in G1, 12 MiB in G2. Those of the rest are made as they are needed.
pub(super) const KEPT_TABLES: usize = 2048;
/// Rows are halved when there are this many.
const MAX_ROWS: usize = 16;
/// From this many public terms without tables, the bucket method is faster than making tables.
pub(super) const BUCKET_TERMS: usize = 128;

/// Whether anyone could know a linear relation between some points.
#[derive(Clone, Copy, PartialEq)]
pub enum Origin {
    /// Hashed to the curve. Two partial sums over distinct bases are never equal or opposite, for that would be a
    /// relation; so the affine additions never fail, and the branch on their failure tells nothing.
    Hashed,
    /// An issuer could choose them so that partial sums meet for certain secrets.
    Chosen,
}

/// Public points of order r, prepared for sums.
pub struct Bases<G: Group> {
    points: Vec<Affine<G>>,
    tables: Vec<Table<G>>,
    origin: Origin,
}

impl<G: Group> Bases<G> {
    pub fn new(points: Vec<Affine<G>>, origin: Origin) -> Self {
        Self { tables: Table::for_each_of(&points[..points.len().min(KEPT_TABLES)]), points, origin }
    }

    pub fn point(&self, index: usize) -> Affine<G> {
        self.points[index]
    }

    /// The sum of each scalar times the base at its index. The indices are public and distinct.
    pub fn sum(&self, terms: impl IntoIterator<Item = (usize, Scalar)>) -> Point<G> {
        let mut sum = Sum::new();
        sum.in_affine = self.origin == Origin::Hashed;
        let mut untabled = Zeroizing::new(Vec::with_capacity(Table::<G>::BATCH));
        for (index, scalar) in terms {
            match self.tables.get(index) {
                Some(table) => sum.add_row(table, scalar, Table::select),
                None => untabled.push((self.points[index], scalar)),
            }
            if untabled.len() == Table::<G>::BATCH {
                sum.add_untabled(&untabled, Table::select);
                untabled.clear();
            }
        }
        sum.add_untabled(&untabled, Table::select);
        sum.finish()
    }
}

pub struct Sum<G: Group> {
    rows: Zeroizing<Vec<Affine<G>>>,
    inverter: Inverter<G::Field>,
    /// Whether rows may be added to each other, which is not complete.
    in_affine: bool,
    /// The rows that could not be added in affine coordinates, added by complete formulas. Empty if there are none.
    columns: Zeroizing<Vec<Point<G>>>,
    rest: Point<G>,
}

impl<G: Group> Sum<G> {
    pub fn new() -> Self {
        Self {
            rows: Zeroizing::new(Vec::with_capacity(MAX_ROWS * DIGITS)),
            inverter: Inverter::with_capacity(MAX_ROWS / 2 * DIGITS),
            in_affine: true,
            columns: Zeroizing::default(),
            rest: Point::default(),
        }
    }

    /// Adds public multiples of a key's bases.
    pub fn bases_vartime(mut self, bases: &Bases<G>, terms: impl IntoIterator<Item = (usize, Scalar)>) -> Self {
        let mut untabled = Vec::new();
        for (index, scalar) in terms {
            match bases.tables.get(index) {
                Some(table) => self.add_row(table, scalar, Table::select_vartime),
                None => untabled.push((bases.points[index], scalar)),
            }
        }
        self.points_vartime(&untabled)
    }

    /// Adds public multiples of any points of order r.
    pub fn points_vartime(mut self, terms: &[(Affine<G>, Scalar)]) -> Self {
        if terms.len() < BUCKET_TERMS {
            self.add_untabled(terms, Table::select_vartime);
        } else {
            self.rest = self.rest + Affine::sum_vartime(terms);
        }
        self
    }

    pub fn finish(mut self) -> Point<G> {
        while self.rows.len() > DIGITS {
            self.halve();
        }
        let mut total = Point::default();
        for digit in (0..DIGITS).rev() {
            total = total.shift(DIGIT_BITS);
            total = self.rows.get(digit).map_or(total, |&entry| total + entry);
            total = self.columns.get(digit).map_or(total, |&column| total + column);
        }
        total + self.rest
    }

    fn add_untabled(&mut self, terms: &[(Affine<G>, Scalar)], select: impl Fn(&Table<G>, Digit) -> Affine<G>) {
        let points: Vec<Affine<G>> = terms.iter().map(|term| term.0).collect();
        for (table, term) in Table::for_each_of(&points).iter().zip(terms) {
            self.add_row(table, term.1, &select);
        }
    }

    fn add_row(&mut self, table: &Table<G>, scalar: Scalar, select: impl Fn(&Table<G>, Digit) -> Affine<G>) {
        self.rows.extend(Digit::all_of(scalar).iter().map(|&digit| select(table, digit)));
        if self.rows.len() == MAX_ROWS * DIGITS {
            self.halve();
        }
    }

    /// Adds the last half of the rows to the first, or failing that to the columns.
    fn halve(&mut self) {
        let moved = self.rows.len() / DIGITS / 2 * DIGITS;
        let kept = self.rows.len() - moved;
        let (first, last) = self.rows.split_at_mut(kept);
        if !(self.in_affine && batch::add(&mut first[..moved], last, &mut self.inverter)) {
            self.columns.resize(DIGITS, Point::default());
            for row in last.chunks(DIGITS) {
                self.columns.iter_mut().zip(row).for_each(|(column, &entry)| *column = *column + entry);
            }
        }
        self.rows.truncate(kept);
    }
}

/// The scalar times the standard generator, from a table for each digit, with no doublings.
pub fn mul_generator<G: Group>(scalar: Scalar) -> Point<G> {
    let tables = G::generator_tables().get_or_init(|| {
        let powers = std::iter::successors(Some(Affine::generator().to_point()), |power| Some(power.shift(DIGIT_BITS)));
        Table::for_each_of(&batch::to_affine(&powers.take(DIGITS).collect::<Vec<_>>()))
    });
    tables
        .iter()
        .zip(*Digit::all_of(scalar))
        .fold(Point::default(), |total, (table, digit)| total + table.select(digit))
}
