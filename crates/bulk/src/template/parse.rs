//! Reads templates and paths, and points at their mistakes.

use std::fmt;

use tughra_keys::Encoding;
use tughra_output::escape;

use super::filter::Filter;
use super::path::{FieldPath, Step};
use super::{Kind, Part, pass_through};

const FILTERS: &str = "this is no filter; they are hex, base64, base58, base32, A:B, after:TEXT, sha256, len and jcs";

/// A mistake in a template or a path. Its text shows the template, with a mark under the mistake.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TemplateError {
    before: String,
    rest: String,
    cause: String,
}

impl TemplateError {
    /// How many characters stand before the mistake.
    pub fn position(&self) -> usize {
        self.before.chars().count()
    }
}

impl fmt::Display for TemplateError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (before, rest, at) = (escape::text(&self.before), escape::text(&self.rest), self.position() + 1);
        let indent = " ".repeat(before.chars().count());
        write!(f, "at character {at}: {}\n    {before}{rest}\n    {indent}^", self.cause)
    }
}

impl std::error::Error for TemplateError {}

type Result<T> = std::result::Result<T, TemplateError>;

pub fn template(source: &str) -> Result<Vec<Part<FieldPath>>> {
    if !source.contains('{') {
        return Ok(vec![Part::Field(lone_path(source)?, Vec::new())]);
    }
    let (mut parser, mut parts) = (Parser { source, rest: source }, Vec::new());
    while !parser.rest.is_empty() {
        let text = if parser.take("{{") {
            "{"
        } else if parser.take("}}") || parser.take("}") {
            "}"
        } else if parser.rest.starts_with('{') {
            parts.push(parser.placeholder()?);
            continue;
        } else {
            parser.until(&['{', '}'])
        };
        parts.push(Part::Constant(text.into(), Kind::Text));
    }
    Ok(parts)
}

/// A path that stands alone. Text that is no path is a field's name, since a column can be called anything.
pub fn lone_path(source: &str) -> Result<FieldPath> {
    let mut parser = Parser { source, rest: source };
    match parser.path() {
        Ok(path) if parser.rest.is_empty() => Ok(path),
        Err(error) if source.trim().is_empty() => Err(error),
        _ => Ok(FieldPath { text: source.into(), in_element: false, steps: vec![Step::Member(source.into())] }),
    }
}

#[derive(Clone, Copy)]
struct Parser<'a> {
    source: &'a str,
    rest: &'a str,
}

impl<'a> Parser<'a> {
    fn mistake(&self, cause: impl ToString) -> TemplateError {
        let before = &self.source[..self.source.len() - self.rest.len()];
        TemplateError { before: before.into(), rest: self.rest.into(), cause: cause.to_string() }
    }

    fn take(&mut self, text: &str) -> bool {
        self.rest.strip_prefix(text).map(|rest| self.rest = rest).is_some()
    }

    fn until(&mut self, ends: &[char]) -> &'a str {
        let (text, rest) = self.rest.split_at(self.rest.find(ends).unwrap_or(self.rest.len()));
        self.rest = rest;
        text
    }

    fn skip_spaces(&mut self) {
        self.rest = self.rest.trim_start_matches(' ');
    }

    /// Text between quotes of either kind, if a quote comes next.
    fn quoted(&mut self) -> Result<Option<&'a str>> {
        let Some(quote @ ('\'' | '"')) = self.rest.chars().next() else { return Ok(None) };
        let (text, rest) =
            self.rest[1..].split_once(quote).ok_or_else(|| self.mistake("this quote is never closed"))?;
        self.rest = rest;
        Ok(Some(text))
    }

    fn placeholder(&mut self) -> Result<Part<FieldPath>> {
        let opening = *self;
        self.take("{");
        self.skip_spaces();
        let inside = *self;
        let constant = if self.rest.starts_with('\'') { self.quoted()? } else { None };
        let path = if constant.is_none() && !self.rest.is_empty() { Some(self.path()?) } else { None };
        let mut filters = Vec::new();
        loop {
            self.skip_spaces();
            if self.take("}") {
                break;
            } else if self.take("|") {
                self.skip_spaces();
                filters.push(self.filter()?);
            } else if self.rest.is_empty() || self.rest.starts_with('{') {
                return Err(opening.mistake("this { is never closed; for a brace itself, write {{"));
            } else {
                return Err(self.mistake("a | or a } should come here"));
            }
        }
        if let Some(path) = path {
            return Ok(Part::Field(path, filters));
        }
        let mut bytes = Vec::new();
        let kind = pass_through(constant.unwrap_or_default().as_bytes(), Kind::Text, &filters, &mut bytes);
        Ok(Part::Constant(bytes, kind.map_err(|problem| inside.mistake(format!("this constant {problem}")))?))
    }

    fn path(&mut self) -> Result<FieldPath> {
        let (start, mut steps) = (self.rest, Vec::new());
        let ends = |rest: &str| rest.trim_start_matches(' ').chars().next().is_none_or(|next| "|}".contains(next));
        // `@timestamp` is a field's name.
        let in_element = start.strip_prefix('@').is_some_and(|rest| rest.starts_with(['.', '[']) || ends(rest));
        if in_element || start.strip_prefix('.').is_some_and(|rest| rest.starts_with('[') || ends(rest)) {
            self.rest = &start[1..];
        } else if !start.starts_with(['.', '[']) {
            steps.push(self.member()?);
        }
        loop {
            if self.take(".") {
                steps.push(self.member()?);
            } else if self.rest.starts_with('[') {
                steps.push(self.bracket()?);
            } else {
                let text = start[..start.len() - self.rest.len()].trim_end_matches(' ');
                return Ok(FieldPath { text: text.into(), in_element, steps });
            }
        }
    }

    fn member(&mut self) -> Result<Step> {
        let start = *self;
        if let Some(name) = self.quoted()? {
            return Ok(Step::Member(name.into()));
        }
        match self.until(&['.', '[', '|', '{', '}']).trim_end_matches(' ') {
            "" => Err(start.mistake("a field's name should come here")),
            name => Ok(Step::Member(name.into())),
        }
    }

    fn bracket(&mut self) -> Result<Step> {
        let opening = *self;
        self.take("[");
        let inside = *self;
        let no_index = |_| inside.mistake("an index from 0, or a name in quotes, should come here");
        let step = match self.quoted()? {
            Some(name) => Step::Member(name.into()),
            None => Step::Index(self.until(&[']', '|', '}']).parse().map_err(no_index)?),
        };
        if self.take("]") { Ok(step) } else { Err(opening.mistake("this [ is never closed")) }
    }

    fn filter(&mut self) -> Result<Filter> {
        let start = *self;
        if self.take("after:") {
            let marker = self.quoted()?.unwrap_or_else(|| self.until(&['|', '}']));
            let empty = || start.mistake("after needs the text to look for");
            return if marker.is_empty() { Err(empty()) } else { Ok(Filter::After(marker.into())) };
        }
        let text = self.until(&['|', '{', '}']).trim_end_matches(' ');
        let place = |digits: &str| {
            let number = || digits.parse().map_err(|_| start.mistake(FILTERS));
            (!digits.is_empty()).then(number).transpose()
        };
        Ok(match (text, text.split_once(':')) {
            ("hex", _) => Filter::Decode(Encoding::Hex),
            ("base64" | "base64url", _) => Filter::Decode(Encoding::Base64),
            ("base58", _) => Filter::Decode(Encoding::Base58),
            ("base32", _) => Filter::Base32,
            ("sha256", _) => Filter::Sha256,
            ("len", _) => Filter::Length,
            ("jcs", _) => Filter::Canonical(Vec::new()),
            (_, Some(("jcs", names))) => {
                let names: Vec<String> = names.split(',').map(|name| name.trim().into()).collect();
                if names.iter().any(String::is_empty) {
                    return Err(start.mistake("jcs takes the names of members, between commas"));
                }
                Filter::Canonical(names)
            }
            (_, Some((from, to))) => match (place(from)?.unwrap_or(0), place(to)?) {
                // It would give no bytes of any record, so that every record had the same message.
                (from, Some(to)) if to == 0 || (to <= from && (from < 0) == (to < 0)) => {
                    return Err(start.mistake("this range holds no bytes"));
                }
                (from, to) => Filter::Slice(from, to),
            },
            _ => return Err(start.mistake(FILTERS)),
        })
    }
}
