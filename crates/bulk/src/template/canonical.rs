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

/// A fraction is rounded, as the scheme says. A whole number, such as an amount or an ID, must come through unchanged.
fn double(digits: &[u8]) -> Result<f64, Problem> {
    const ALWAYS_EXACT_DIGITS: usize = 15;
    let digits = str::from_utf8(digits).map_err(|_| Problem::NotJson)?;
    let number: f64 = digits.parse().map_err(|_| Problem::NotJson)?;
    let is_long_integer = digits.len() > ALWAYS_EXACT_DIGITS && !digits.contains(['.', 'e', 'E']);
    // Rust, like the scheme, writes a double's shortest digits and then zeros.
    let is_kept = !is_long_integer || number.to_string() == digits;
    if number.is_finite() && is_kept { Ok(number) } else { Err(Problem::InexactNumber) }
}
