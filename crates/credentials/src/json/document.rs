//! A JSON document as a tree whose leaves are attributes. Numbers never pass through floating point.

use std::fmt;

use serde::de::{self, Deserializer as _, MapAccess, SeqAccess};
use serde_json::value::RawValue;

use super::value::{Value, quote};
use crate::error::Result;
use crate::hash::Expander;
use crate::{Error, MAX_ATTRIBUTES};

const MAX_DEPTH: usize = 64;
/// Deep chains of arrays would otherwise make a tree sixty times as large as its attributes.
const MAX_BRANCHES: usize = 4 * MAX_ATTRIBUTES;
const MAX_POINTER_BYTES: usize = 1024;

pub enum Node {
    /// A string, a number, a boolean, null, or an empty array or object.
    Leaf(Value),
    /// An object's members are sorted by name. An array's elements are named by their indices.
    Branch { is_array: bool, children: Vec<(String, Node)> },
}

/// The nodes read so far.
#[derive(Default)]
pub struct Count {
    leaves: usize,
    branches: usize,
}

impl Node {
    pub fn from_text(text: &str) -> Result<Self> {
        Self::from_raw(validate(text)?)
    }

    /// `json` is valid, with no space around it.
    pub fn from_raw(json: &str) -> Result<Self> {
        Self::parse(json, "", 0, &mut Count::default())
    }

    pub fn parse(json: &str, pointer: &str, depth: usize, count: &mut Count) -> Result<Self> {
        if pointer.len() > MAX_POINTER_BYTES {
            let start = &pointer[..pointer.floor_char_boundary(40)];
            return Err(Error::Json(format!(
                "the pointer that starts {start:?} is over {MAX_POINTER_BYTES} bytes long"
            )));
        }
        let is_array = json.starts_with('[');
        let value = if is_array || json.starts_with('{') {
            if depth == MAX_DEPTH {
                return Err(Error::Json(format!("the attributes are nested more than {MAX_DEPTH} deep")));
            }
            let members = members(json, |name| Error::RepeatedAttribute(child_pointer(pointer, name)))?;
            if !members.is_empty() {
                count.branches += 1;
                if count.branches > MAX_BRANCHES {
                    return Err(Error::Json(format!("there are more than {MAX_BRANCHES} arrays and objects")));
                }
                let children = members.into_iter().map(|(name, json)| {
                    let child = Self::parse(json, &child_pointer(pointer, &name), depth + 1, count)?;
                    Ok((name, child))
                });
                return Ok(Self::Branch { is_array, children: children.collect::<Result<_>>()? });
            }
            Value::literal(if is_array { "[]" } else { "{}" })
        } else {
            Value::scalar(json, pointer)?
        };
        count.leaves += 1;
        if count.leaves > MAX_ATTRIBUTES { Err(Error::TooManyAttributes) } else { Ok(Self::Leaf(value)) }
    }

    /// Appends indented JSON, with no line end after it.
    pub fn write(&self, out: &mut String, depth: usize) {
        let (is_array, children) = match self {
            Self::Leaf(value) => return out.push_str(value.json()),
            Self::Branch { is_array, children } => (*is_array, children),
        };
        let new_line = |out: &mut String, depth| out.extend(["\n"].into_iter().chain(std::iter::repeat_n("  ", depth)));
        out.push(if is_array { '[' } else { '{' });
        for (index, (name, child)) in children.iter().enumerate() {
            out.push_str(if index == 0 { "" } else { "," });
            new_line(out, depth + 1);
            if !is_array {
                out.extend([&quote(name), ": "]);
            }
            child.write(out, depth + 1);
        }
        if !children.is_empty() {
            new_line(out, depth);
        }
        out.push(if is_array { ']' } else { '}' });
    }

    /// Hashes the names and the nesting, without the values.
    pub fn absorb_shape(&self, hash: &mut Expander) {
        match self {
            Self::Leaf(_) => _ = hash.update(b"v"),
            Self::Branch { is_array, children } => {
                hash.update(if *is_array { b"a" } else { b"o" }).number(children.len());
                children.iter().for_each(|(name, child)| child.absorb_shape(hash.field(name.as_bytes())));
            }
        }
    }
}

/// RFC 6901.
pub fn child_pointer(parent: &str, name: &str) -> String {
    [parent, "/", &name.replace('~', "~0").replace('/', "~1")].concat()
}

/// Checks the syntax of a whole text, and returns it without a byte-order mark or space around it.
pub fn validate(text: &str) -> Result<&str> {
    let raw = serde_json::from_str::<&RawValue>(text.strip_prefix('\u{feff}').unwrap_or(text));
    raw.map(RawValue::get).map_err(|error| Error::Json(format!("not valid JSON: {error}")))
}

/// The members of a valid object, sorted by name, or the elements of a valid array, named by their indices.
pub fn members(json: &str, repeated: impl Fn(&str) -> Error) -> Result<Vec<(String, &str)>> {
    let mut members = Vec::new();
    let outcome = serde_json::Deserializer::from_str(json).deserialize_any(Members(&mut members));
    if members.len() > MAX_ATTRIBUTES {
        return Err(Error::TooManyAttributes);
    }
    outcome.map_err(|_| Error::Json("a name has half of a surrogate pair".into()))?;
    if json.starts_with('{') {
        members.sort_unstable_by(|a, b| a.0.cmp(&b.0));
        if let Some([first, _]) = members.windows(2).find(|pair| pair[0].0 == pair[1].0) {
            return Err(repeated(&first.0));
        }
    }
    Ok(members)
}

/// Stops as soon as there are too many.
struct Members<'a, 'de>(&'a mut Vec<(String, &'de str)>);

impl<'de> de::Visitor<'de> for Members<'_, 'de> {
    type Value = ();

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("an object or an array")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> std::result::Result<(), A::Error> {
        while self.0.len() <= MAX_ATTRIBUTES
            && let Some((name, value)) = map.next_entry::<String, &RawValue>()?
        {
            self.0.push((name, value.get()));
        }
        Ok(())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut sequence: A) -> std::result::Result<(), A::Error> {
        while self.0.len() <= MAX_ATTRIBUTES
            && let Some(value) = sequence.next_element::<&RawValue>()?
        {
            self.0.push((self.0.len().to_string(), value.get()));
        }
        Ok(())
    }
}
