//! Finds where rows end. Each framer looks at every byte once, however the input is split into reads, and never guesses:
//! where the format's own rules do not tell, it gives the cause.

use memchr::{memchr, memchr_iter, memchr2, memchr3};

use crate::record::csv::Dialect;

/// A stretch at the start of the window.
#[derive(Clone, Copy)]
pub struct Cut {
    /// Whether it is a row, and not what lies between the rows of JSON.
    pub is_row: bool,
    /// Where the row's text ends.
    pub end: usize,
    /// Where its line end, if it has one, ends.
    pub next: usize,
    /// The line breaks within its text.
    pub inner_lines: u64,
    pub has_line_end: bool,
}

type Found = Result<Option<Cut>, &'static str>;

/// How far a framer has got in the row at the start of the window.
pub struct Framer {
    /// LF, or CR in a file from an old Mac.
    terminator: u8,
    /// The bytes that have been looked at. The last two of them are needed again.
    pub scanned: usize,
    inner_lines: u64,
    state: State,
}

enum State {
    Lines,
    Csv(Dialect, Quoting),
    Json(Json),
}

#[derive(Clone, Copy, PartialEq)]
enum Quoting {
    Outside,
    Inside,
    /// After a quote that closes the cell, unless another follows.
    AfterQuote,
    /// After a CR outside quotes.
    BeforeLineFeed,
}

/// What may come next, between the rows of JSON.
#[derive(Clone, Copy, PartialEq)]
enum Expect {
    Value,
    Array,
    FirstElement,
    Element,
    CommaOrEnd,
}

struct Json {
    expect: Expect,
    in_row: bool,
    depth: u64,
    in_string: bool,
    escaped: bool,
}

impl Framer {
    fn new(terminator: u8, state: State) -> Self {
        Self { terminator, scanned: 0, inner_lines: 0, state }
    }

    pub fn lines(terminator: u8) -> Self {
        Self::new(terminator, State::Lines)
    }

    pub fn csv(terminator: u8, dialect: Dialect) -> Self {
        Self::new(terminator, State::Csv(dialect, Quoting::Outside))
    }

    /// The rows are the elements of one or more arrays, or else the values themselves.
    pub fn json(terminator: u8, in_array: bool) -> Self {
        let expect = if in_array { Expect::Array } else { Expect::Value };
        Self::new(terminator, State::Json(Json { expect, in_row: false, depth: 0, in_string: false, escaped: false }))
    }

    /// The next stretch, or nothing if it goes on beyond the window.
    #[inline(always)]
    pub fn next(&mut self, window: &[u8]) -> Found {
        let (terminator, from) = (self.terminator, self.scanned);
        self.scanned = window.len();
        let line_end = match &mut self.state {
            State::Lines => memchr(terminator, &window[from..]).map(|at| from + at),
            State::Csv(dialect, quoting) => {
                csv_line_end(window, from, terminator, *dialect, quoting, &mut self.inner_lines)?
            }
            State::Json(json) => {
                let is_row = json.in_row || window.first().is_some_and(|&first| json.begins_row(first));
                let end = if is_row { json.row_end(window, from)? } else { json.gap_end(window)? };
                self.inner_lines += memchr_iter(terminator, &window[from..end.unwrap_or(window.len())]).count() as u64;
                return Ok(end.map(|end| self.cut(is_row, end, end, false)));
            }
        };
        Ok(line_end.map(|at| self.cut(true, without_returns(&window[..at]), at + 1, true)))
    }

    /// What is left when the input has ended.
    pub fn finish(&mut self, window: &[u8]) -> Found {
        match &self.state {
            State::Csv(_, Quoting::Inside) => Err("a quote opens a cell and does not close it"),
            State::Json(json) if json.in_row || !matches!(json.expect, Expect::Value | Expect::Array) => {
                Err("the JSON is cut short")
            }
            _ => Ok((!window.is_empty()).then(|| self.cut(true, without_returns(window), window.len(), false))),
        }
    }

    fn cut(&mut self, is_row: bool, end: usize, next: usize, has_line_end: bool) -> Cut {
        self.scanned = 0;
        Cut { is_row, end, next, inner_lines: std::mem::take(&mut self.inner_lines), has_line_end }
    }
}

/// Windows makes CR CR LF of a CSV writer's CR LF in text mode.
#[inline]
fn without_returns(line: &[u8]) -> usize {
    line.len() - line.iter().rev().take_while(|&&byte| byte == b'\r').count()
}

fn csv_line_end(
    window: &[u8],
    mut at: usize,
    terminator: u8,
    Dialect { separator, spaced }: Dialect,
    quoting: &mut Quoting,
    inner_lines: &mut u64,
) -> Result<Option<usize>, &'static str> {
    loop {
        let found = match quoting {
            Quoting::Outside => memchr3(b'"', b'\n', b'\r', &window[at..]),
            Quoting::Inside => memchr2(b'"', terminator, &window[at..]),
            Quoting::AfterQuote | Quoting::BeforeLineFeed => Some(0),
        };
        at = found.map_or(window.len(), |found| at + found);
        let Some(&byte) = window.get(at) else { return Ok(None) };
        *quoting = match (*quoting, byte) {
            (Quoting::Inside, b'"') => Quoting::AfterQuote,
            (Quoting::Inside, _) => {
                *inner_lines += 1;
                Quoting::Inside
            }
            _ if byte == terminator => {
                *quoting = Quoting::Outside;
                return Ok(Some(at));
            }
            (_, b'\r') => Quoting::BeforeLineFeed,
            // Other programs end a row here, and would see a row that was never checked.
            (Quoting::BeforeLineFeed, _) | (_, b'\n') => {
                return Err("a line break outside quotes is unlike the file's other line ends");
            }
            // A quote opens a cell only at its start. Further on it is text, as in `a 5" disk`.
            (Quoting::Outside, _) => match window[..at] {
                [] => Quoting::Inside,
                [.., before] if before == separator => Quoting::Inside,
                [.., before, b' '] if before == separator && spaced => Quoting::Inside,
                _ => Quoting::Outside,
            },
            (Quoting::AfterQuote, b'"') => Quoting::Inside,
            (Quoting::AfterQuote, _) if byte == separator => Quoting::Outside,
            _ => return Err("a cell has text after its closing quote; a quote inside a quoted cell is written twice"),
        };
        at += 1;
    }
}

impl Json {
    fn begins_row(&self, byte: u8) -> bool {
        match self.expect {
            Expect::Value => matches!(byte, b'{' | b'[' | b'"'),
            Expect::FirstElement | Expect::Element => !byte.is_ascii_whitespace() && !b",]}".contains(&byte),
            Expect::Array | Expect::CommaOrEnd => false,
        }
    }

    /// Passes over white space, commas and the array's own brackets.
    fn gap_end(&mut self, window: &[u8]) -> Result<Option<usize>, &'static str> {
        for (at, &byte) in window.iter().enumerate() {
            self.expect = match (self.expect, byte) {
                _ if self.begins_row(byte) => return Ok(Some(at)),
                (same, _) if byte.is_ascii_whitespace() => same,
                // The byte-order mark of a joined file.
                (same @ (Expect::Value | Expect::Array), 0xef | 0xbb | 0xbf) => same,
                (Expect::Array, b'[') => Expect::FirstElement,
                (Expect::FirstElement | Expect::CommaOrEnd, b']') => Expect::Array,
                (Expect::CommaOrEnd, b',') => Expect::Element,
                // What comes before the fault is cut first, so that the fault is reported on its own line.
                _ if at > 0 => return Ok(Some(at)),
                (Expect::Value | Expect::Array, _) => return Err("other text follows the JSON"),
                (Expect::CommaOrEnd, _) => return Err("a comma or the end of the JSON array should come here"),
                (Expect::FirstElement | Expect::Element, _) => {
                    return Err("an element of the JSON array should come here");
                }
            };
        }
        Ok((!window.is_empty()).then_some(window.len()))
    }

    /// Follows only strings and brackets. The rest of JSON's rules are checked when the row is parsed.
    fn row_end(&mut self, window: &[u8], mut at: usize) -> Result<Option<usize>, &'static str> {
        self.in_row = true;
        let end = loop {
            if self.in_string && !self.escaped {
                at = memchr3(b'"', b'\\', b'\n', &window[at..]).map_or(window.len(), |found| at + found);
            }
            let Some(&byte) = window.get(at) else { return Ok(None) };
            at += 1;
            match byte {
                _ if std::mem::take(&mut self.escaped) => continue,
                b'\\' if self.in_string => self.escaped = true,
                b'\n' if self.in_string => return Err("a JSON string runs on past the end of its line"),
                b'"' => self.in_string = !self.in_string,
                b'{' | b'[' => self.depth += 1,
                b'}' | b']' if self.depth > 0 => self.depth -= 1,
                // A number or a word ends only with what follows it.
                b'}' | b']' | b',' | b' ' | b'\t' | b'\r' | b'\n' if self.depth == 0 => break at - 1,
                _ => continue,
            }
            if self.depth == 0 && !self.in_string {
                break at;
            }
        };
        self.in_row = false;
        if self.expect != Expect::Value {
            self.expect = Expect::CommaOrEnd;
        }
        Ok(Some(end))
    }
}
