//! Cutting text into fields.
//!
//! The usual CSV readers let an unclosed quote swallow the rest of the file in silence, and none
//! takes a run of spaces as one delimiter, so this is our own.

use super::{MOST_COLUMNS, lines};
use anyhow::{Result, bail};
use std::borrow::Cow;

pub struct Record<'t> {
    /// Where it starts, from 1.
    pub line: usize,
    /// The text from its start to the file's end.
    pub onwards: &'t str,
    /// No more than one past the limit, so that an endless line cannot fill the memory.
    pub fields: Vec<Cow<'t, str>>,
}

impl Record<'_> {
    pub fn filled(&self) -> usize {
        self.fields.iter().filter(|field| !field.is_empty()).count()
    }
}

#[derive(Clone)]
pub struct Records<'t> {
    rest: &'t str,
    delimiter: char,
    /// The line at which the rest starts.
    pub line: usize,
}

impl<'t> Records<'t> {
    pub fn new(text: &'t str, delimiter: char, line: usize) -> Self {
        Self { rest: text, delimiter, line }
    }

    /// The text that has not been read.
    pub fn rest(&self) -> &'t str {
        self.rest
    }

    /// Gives `take` the next record's fields, and returns its line. It may be blank.
    pub fn read(&mut self, mut take: impl FnMut(Cow<'t, str>)) -> Result<usize> {
        let line = self.line;
        loop {
            let (field, is_last) = match self.bare_field() {
                Some((field, is_last)) => (field.into(), is_last),
                None => (self.field()?, self.pass_delimiter()),
            };
            take(field);
            if is_last {
                self.line += 1;
                return Ok(line);
            }
        }
    }

    /// The quick way past the usual field, and whether it ends its record. Such a field is empty, or starts
    /// and ends with a printable ASCII character, and has no quote at its start.
    #[inline(always)]
    fn bare_field(&mut self) -> Option<(&'t str, bool)> {
        let delimiter =
            u8::try_from(self.delimiter).ok().filter(|byte| byte.is_ascii() && *byte != b' ')?;
        let bytes = self.rest.as_bytes();
        // One comparison finds both line ends, and a few rare characters with them.
        let end = bytes.iter().position(|byte| *byte == delimiter || *byte <= b'\r')?;
        let is_bare = end == 0
            || (bytes[0] != b'"'
                && bytes[0].is_ascii_graphic()
                && bytes[end - 1].is_ascii_graphic());
        if !is_bare {
            return None;
        }
        let (next, is_last) = match bytes[end] {
            byte if byte == delimiter => (end + 1, false),
            b'\n' => (end + 1, true),
            b'\r' if bytes.get(end + 1) == Some(&b'\n') => (end + 2, true),
            _ => return None,
        };
        let field = &self.rest[..end];
        self.rest = &self.rest[next..];
        Some((field, is_last))
    }

    /// Goes past what follows a field, and says whether that was the end of its record.
    fn pass_delimiter(&mut self) -> bool {
        let after = self.skip_padding(self.rest);
        if after.is_empty() || after.starts_with(lines::ENDS) {
            self.rest = lines::strip_end(after).unwrap_or(after);
            return true;
        }
        self.rest = &self.rest[self.delimiter.len_utf8()..];
        false
    }

    fn skip_padding(&self, text: &'t str) -> &'t str {
        text.trim_start_matches(|c| c == ' ' || (c == '\t' && self.delimiter != '\t'))
    }

    /// A quote matters only at the start of a field, so `12" pipe` is just that.
    fn field(&mut self) -> Result<Cow<'t, str>> {
        self.rest = self.skip_padding(self.rest);
        let end = self.rest.find([self.delimiter, '\n', '\r']).unwrap_or(self.rest.len());
        if let Some(inside) = self.rest.strip_prefix('"') {
            let mut close = 0;
            loop {
                let Some(quote) = inside[close..].find('"') else {
                    bail!("line {}: a quote opens and never closes", self.line)
                };
                close += quote;
                if !inside[close + 1..].starts_with('"') {
                    break;
                }
                close += 2;
            }
            let (text, after) = (&inside[..close], &inside[close + 1..]);
            let next = if self.delimiter == ' ' { after } else { self.skip_padding(after) };
            if next.is_empty() || next.starts_with([self.delimiter, '\n', '\r']) {
                self.rest = next;
                self.line += lines::count(text.as_bytes());
                return Ok(if text.contains('"') {
                    text.replace("\"\"", "\"").into()
                } else {
                    text.into()
                });
            } else if close >= end {
                bail!(
                    "line {}: a quote opens, and closes in the middle of a later field",
                    self.line
                );
            }
            // Such as `"Best" pipe`, in which the quotes are part of the text.
        }
        let (field, rest) = self.rest.split_at(end);
        self.rest = rest;
        Ok(field.trim().into())
    }

    fn record(&mut self) -> Result<Record<'t>> {
        let (onwards, mut fields) = (self.rest, Vec::new());
        let line = self.read(|field| {
            if fields.len() <= MOST_COLUMNS {
                fields.push(field);
            }
        })?;
        Ok(Record { line, onwards, fields })
    }
}

/// Blank lines, and lines of nothing but delimiters, are passed over.
impl<'t> Iterator for Records<'t> {
    type Item = Result<Record<'t>>;

    fn next(&mut self) -> Option<Self::Item> {
        while !self.rest.is_empty() {
            match self.record() {
                Ok(record) if record.filled() == 0 => {}
                Ok(record) => return Some(Ok(record)),
                Err(error) => {
                    self.rest = "";
                    return Some(Err(error));
                }
            }
        }
        None
    }
}
