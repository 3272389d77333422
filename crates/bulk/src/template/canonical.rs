//! RFC 8785's canonical JSON of a value, without building a tree of it.
//!
//! The scheme is defined for JSON whose members are unique and whose numbers are doubles. Other JSON is refused: two
//! different records would have the same canonical form, and a signature of one would pass for the other.

use std::cell::Cell;

use serde::ser::{Error, Serialize, Serializer};

use crate::Problem;
use crate::limits::{MAX_DEPTH, MAX_ELEMENTS};
use crate::record::{Shape, Value};

/// Text or bytes from a table are taken to hold JSON. `without` applies to the outermost object.
pub fn append(value: Value, without: &[String], out: &mut Vec<u8>) -> Result<(), Problem> {
    let problem = Cell::new(Problem::NotJson);
    let whole = Canonical { value: value.structured()?, without, depth: 0, problem: &problem };
    serde_json_canonicalizer::to_writer(&whole, out).map_err(|_| problem.get())
}

#[derive(Clone, Copy)]
struct Canonical<'a> {
    value: Value<'a>,
    without: &'a [String],
    depth: usize,
    /// A serializer's errors are only text, so the cause is left here.
    problem: &'a Cell<Problem>,
}

impl Serialize for Canonical<'_> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let inner = |value| Canonical { value, without: &[], depth: self.depth + 1, ..*self };
        let refuse = |problem| {
            self.problem.set(problem);
            S::Error::custom(problem)
        };
        match self.value.shape() {
            Shape::Object | Shape::Array if self.depth == MAX_DEPTH => Err(refuse(Problem::TooDeep)),
            Shape::Object => {
                let mut members = Vec::new();
                let walked = self.value.members(&mut |name, value| {
                    if members.len() <= MAX_ELEMENTS && !self.without.iter().any(|it| *it == name) {
                        members.push((name, inner(value)));
                    }
                });
                walked.map_err(refuse)?;
                members.sort_unstable_by(|one, other| one.0.cmp(&other.0));
                if members.len() > MAX_ELEMENTS {
                    Err(refuse(Problem::TooManyElements))
                } else if members.windows(2).any(|pair| pair[0].0 == pair[1].0) {
                    Err(refuse(Problem::RepeatedMember))
                } else {
                    out.collect_map(members)
                }
            }
            Shape::Array => out.collect_seq(self.value.elements().map_err(refuse)?.into_iter().map(inner)),
            Shape::Null => out.serialize_unit(),
            Shape::Boolean(value) => out.serialize_bool(value),
            Shape::Float(value) if value.is_finite() => out.serialize_f64(value),
            Shape::Number => {
                out.serialize_f64(self.value.with_bytes(|digits, _| double(digits)).flatten().map_err(refuse)?)
            }
            Shape::String => {
                self.value.with_bytes(|text, _| out.serialize_str(&String::from_utf8_lossy(text))).map_err(refuse)?
            }
            Shape::Binary => Err(refuse(Problem::BinaryInJson)),
            Shape::Float(_) | Shape::Other => Err(refuse(Problem::NoSpelling)),
        }
    }
}

/// A whole number, such as an amount or an ID, must come through unchanged however it is spelt. A fraction is rounded,
/// as the scheme says, if it has no more digits than programs print for a double.
fn double(text: &[u8]) -> Result<f64, Problem> {
    const MAX_FRACTION_DIGITS: usize = 17;
    let text = str::from_utf8(text).map_err(|_| Problem::NotJson)?;
    let number: f64 = text.parse().map_err(|_| Problem::NotJson)?;
    let (digits, power) = significant(text).ok_or(Problem::InexactNumber)?;
    let is_short_fraction = power < 0 && digits.len() <= MAX_FRACTION_DIGITS && number.is_normal();
    // Rust, like the scheme, writes a double's shortest digits.
    let is_kept = is_short_fraction || significant(&format!("{number:e}")) == Some((digits, power));
    if number.is_finite() && is_kept { Ok(number) } else { Err(Problem::InexactNumber) }
}

/// A number's digits without zeros at either end, and the power of ten of the last. Zero has none.
fn significant(number: &str) -> Option<(String, i64)> {
    let (mantissa, exponent) = number.split_once(['e', 'E']).unwrap_or((number, "0"));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let all = [whole, fraction].concat();
    let all = all.trim_start_matches(['-', '0']);
    let digits = all.trim_end_matches('0');
    let power = i64::from(exponent.parse::<i32>().ok()?) + (all.len() - digits.len()) as i64 - fraction.len() as i64;
    Some((digits.into(), if digits.is_empty() { 0 } else { power }))
}
