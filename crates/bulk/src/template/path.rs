//! Paths to values in a record, such as `a.b[0]`.

use std::str::FromStr;

use super::{TemplateError, parse};
use crate::record::{Record, Slot, Value, Wanted};
use crate::{Fault, FieldName, Problem};

/// A column, or a way into nested data such as `a.b[0]` or `a["b.c"]`. `.` is the whole record, and `@` the element
/// that a job takes of an array.
#[derive(Clone, Debug)]
pub struct FieldPath {
    pub(super) text: String,
    pub(super) in_element: bool,
    pub(super) steps: Vec<Step>,
}

#[derive(Clone, Debug)]
pub(super) enum Step {
    Member(String),
    Index(usize),
}

impl FromStr for FieldPath {
    type Err = TemplateError;

    fn from_str(text: &str) -> Result<Self, TemplateError> {
        parse::lone_path(text)
    }
}

impl FieldPath {
    pub(crate) fn is_in_element(&self) -> bool {
        self.in_element
    }

    pub(super) fn is_whole_record(&self) -> bool {
        !self.in_element && self.steps.is_empty()
    }

    pub(crate) fn bind(&self, wanted: &mut Wanted, is_needed: bool) -> Lookup {
        let name = self.text.as_str().into();
        let (start, steps) = match &self.steps[..] {
            steps if self.in_element => (Start::Element, steps),
            [Step::Member(first), rest @ ..] => {
                // Tables, and logs too, have fields whose own names hold dots.
                let flat = (*first != self.text).then(|| wanted.exact(&self.text));
                let slot = wanted.exact(first);
                if is_needed {
                    wanted.need(&self.text, flat.into_iter().chain([slot]));
                }
                (Start::Field { slot, flat }, rest)
            }
            steps => {
                wanted.whole_record = true;
                (Start::Record, steps)
            }
        };
        Lookup { name, start, steps: steps.into() }
    }
}

enum Start {
    Record,
    Element,
    /// `flat` is for a field whose name is the whole path.
    Field {
        slot: Slot,
        flat: Option<Slot>,
    },
}

/// A path that knows where its first field is.
pub(crate) struct Lookup {
    pub name: FieldName,
    start: Start,
    steps: Vec<Step>,
}

impl Lookup {
    pub fn usual(name: &str, wanted: &mut Wanted) -> Self {
        Self { name: name.into(), start: Start::Field { slot: wanted.usual(name), flat: None }, steps: Vec::new() }
    }

    /// False only if it is surely absent.
    #[inline(always)]
    pub fn may_be_in(&self, record: &Record) -> bool {
        !matches!(self.start, Start::Field { slot, flat: None } if record.field(slot).is_none())
    }

    /// A value that is there, and is not null.
    #[inline(always)]
    pub fn find<'a>(&self, record: &Record<'a>) -> Result<Value<'a>, Fault> {
        self.get(record).map_err(|problem| problem.in_field(&self.name))
    }

    // Inlined, a plain field's value stays in registers.
    #[inline(always)]
    pub fn get<'a>(&self, record: &Record<'a>) -> Result<Value<'a>, Problem> {
        let found = match self.start {
            Start::Field { slot, flat: None } if self.steps.is_empty() => record.field(slot).ok_or(Problem::Absent)?,
            _ => self.search(record)?,
        };
        record.count_work(found)?;
        match found {
            Value::Null => Err(Problem::Null),
            _ if record.may_be_damaged(found) => Err(Problem::DamagedUtf16),
            _ => Ok(found),
        }
    }

    fn search<'a>(&self, record: &Record<'a>) -> Result<Value<'a>, Problem> {
        match self.start {
            Start::Field { slot, flat } => {
                match (flat.and_then(|it| record.field(it)), self.descend(record, record.field(slot))) {
                    (None, nested) => nested,
                    (Some(flat), Err(Problem::Absent | Problem::Null | Problem::NotJson | Problem::NotAnArray)) => {
                        Ok(flat)
                    }
                    // Whoever reads the row next may take the other.
                    (Some(_), _) => Err(Problem::Repeated),
                }
            }
            Start::Record => self.descend(record, Some(record.whole())),
            Start::Element => self.descend(record, record.element),
        }
    }

    #[inline]
    fn descend<'a>(&self, record: &Record, start: Option<Value<'a>>) -> Result<Value<'a>, Problem> {
        self.steps.iter().try_fold(start.ok_or(Problem::Absent)?, |outer, step| {
            record.count_work(outer)?;
            match step {
                Step::Member(name) => outer.structured()?.member(name),
                Step::Index(index) => outer.structured()?.element(*index),
            }
        })
    }
}
