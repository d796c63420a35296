//! Cutting a table into pieces, and reading them side by side.
//!
//! Pieces start at line ends. One of those may turn out to lie inside a quoted field: then the piece
//! before reads past it, and this one is read again from where that stopped.

use super::part::{Kind, Part, Want};
use super::records::Records;
use super::table::Head;
use anyhow::{Result, ensure};
use rayon::prelude::*;
use std::borrow::Cow;
use std::ops::Range;

/// Some whole rows, already turned into columns.
pub struct Piece {
    /// Its bytes in the table's body.
    bytes: Range<usize>,
    /// The lines at which it starts and ends.
    span: Range<usize>,
    /// Each row's line.
    pub lines: Vec<usize>,
    pub parts: Vec<Part>,
    /// The line and the first cell of its last row.
    pub last_row: Option<(usize, String)>,
}

/// A few pieces for each core, each small enough for the cache, and with many cells in each column.
pub fn usual_len(bytes: usize, columns: usize) -> usize {
    (bytes / (4 * rayon::current_num_threads())).clamp(16 << 10, 256 << 10).max(256 * columns)
}

/// Ranges that cover `text`, each of which ends at the first line end past `len` bytes.
pub fn cut(text: &str, len: usize) -> Vec<Range<usize>> {
    let (mut ranges, mut start) = (Vec::new(), 0);
    while start < text.len() {
        let far_enough = start.saturating_add(len).min(text.len());
        let line_end = memchr::memchr(b'\n', &text.as_bytes()[far_enough..]);
        let end = line_end.map_or(text.len(), |at| far_enough + at + 1);
        ranges.push(start..end);
        start = end;
    }
    ranges
}

/// The error is the first in the file.
pub fn read(head: &Head, piece_len: usize, mark: Option<char>) -> Result<Vec<Piece>> {
    let ranges = cut(head.body, piece_len);
    let count_lines = |range: &Range<usize>| {
        memchr::memchr_iter(b'\n', &head.body.as_bytes()[range.clone()]).count()
    };
    let counts: Vec<usize> = ranges.par_iter().map(count_lines).collect();
    let lines: Vec<usize> = counts
        .iter()
        .scan(head.body_line, |line, count| Some(std::mem::replace(line, *line + count)))
        .collect();
    let want = Want { mark, least: Kind::Whole };
    let attempt =
        |(range, line): (&Range<usize>, usize)| Piece::read(head, range.clone(), line, want);
    let attempts: Vec<Result<Piece>> = ranges.par_iter().zip(lines).map(attempt).collect();

    let (mut pieces, mut start, mut line) = (Vec::new(), 0, head.body_line);
    for (range, attempt) in ranges.into_iter().zip(attempts) {
        let piece = if start == range.start {
            attempt?
        } else {
            Piece::read(head, start..range.end, line, want)?
        };
        (start, line) = (piece.bytes.end, piece.span.end);
        pieces.push(piece);
    }
    Ok(pieces)
}

/// A piece's fields, for as long as it takes to convert them.
struct Fields<'t> {
    columns: Vec<Vec<Cow<'t, str>>>,
    lines: Vec<usize>,
    /// What follows the last record.
    records: Records<'t>,
}

impl<'t> Fields<'t> {
    /// Of the records that start within `bytes`.
    fn read(head: &Head<'t>, bytes: Range<usize>, line: usize) -> Result<Self> {
        let Head { delimiter, width, first_line, body, .. } = *head;
        let mut records = Records::new(&body[bytes.start..], delimiter, line);
        let likely_rows = bytes.len() / (6 * width);
        let mut columns: Vec<_> = (0..width).map(|_| Vec::with_capacity(likely_rows)).collect();
        let mut lines = Vec::with_capacity(likely_rows);
        while body.len() - records.rest().len() < bytes.end {
            // How many fields there are, and how many as far as the last that is not empty.
            let (mut found, mut filled) = (0, 0);
            let line = records.read(|field| {
                found += 1;
                filled = if field.is_empty() { filled } else { found };
                if let Some(column) = columns.get_mut(found - 1) {
                    column.push(field);
                }
            })?;
            if filled == 0 {
                columns.iter_mut().take(found).for_each(|column| column.truncate(lines.len()));
                continue;
            }
            ensure!(
                found >= width && filled <= width,
                "line {line} has {found} field(s), and line {first_line} has {width}, with {delimiter:?} between them"
            );
            lines.push(line);
        }
        Ok(Self { columns, lines, records })
    }
}

impl Piece {
    fn read(head: &Head, bytes: Range<usize>, line: usize, want: Want) -> Result<Self> {
        let Fields { columns, lines, records } = Fields::read(head, bytes.clone(), line)?;
        let parts = columns.iter().map(|cells| Part::new(cells, &lines, want)).collect();
        let last_row =
            lines.last().zip(columns[0].last()).map(|(line, cell)| (*line, cell.to_string()));
        let bytes = bytes.start..head.body.len() - records.rest().len();
        Ok(Self { bytes, span: line..records.line, lines, parts, last_row })
    }

    /// Reads again those parts that are not as their columns want them. Returns whether there were any.
    pub fn conform(&mut self, head: &Head, wants: &[Want]) -> Result<bool> {
        if self.parts.iter().zip(wants).all(|(part, want)| part.suits(*want)) {
            return Ok(false);
        }
        let fields = Fields::read(head, self.bytes.clone(), self.span.start)?;
        for ((part, want), cells) in self.parts.iter_mut().zip(wants).zip(&fields.columns) {
            if !part.suits(*want) {
                *part = Part::new(cells, &self.lines, *want);
            }
        }
        Ok(true)
    }
}
