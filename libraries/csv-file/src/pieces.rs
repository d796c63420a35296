//! Cutting a table into pieces, and reading them side by side.
//!
//! Pieces start at line ends. One of those may turn out to lie inside a quoted field: then the piece
//! before reads past it, and this one is read again from where that stopped.

use super::lines;
use super::part::{Glance, Kind, Part, Want};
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
    pub rows: RowLines,
    /// One for each column that is kept.
    pub parts: Vec<Part>,
    /// One for each column of the file.
    pub glances: Vec<Glance>,
    /// The line and the first cell of its last row.
    pub last_row: Option<(usize, String)>,
}

/// The line of each row in a piece.
pub enum RowLines {
    /// The usual case, which needs no list.
    Consecutive(Range<usize>),
    Listed(Vec<usize>),
}

impl RowLines {
    fn new(mut lines: Vec<usize>) -> Self {
        if let [first, .., last] = lines[..]
            && last - first + 1 == lines.len()
        {
            return Self::Consecutive(first..last + 1);
        }
        lines.shrink_to_fit();
        Self::Listed(lines)
    }

    pub fn len(&self) -> usize {
        match self {
            Self::Consecutive(range) => range.len(),
            Self::Listed(lines) => lines.len(),
        }
    }

    pub fn line(&self, row: usize) -> usize {
        match self {
            Self::Consecutive(range) => range.start + row,
            Self::Listed(lines) => lines[row],
        }
    }
}

/// A few pieces for each core, each small enough for the cache, and with many cells in each column.
pub fn usual_len(bytes: usize, columns: usize) -> usize {
    (bytes / (4 * rayon::current_num_threads())).clamp(16 << 10, 256 << 10).max(256 * columns)
}

/// The error is the first in the file, unless `check` refuses the most rows that there can be.
pub fn read(
    head: &Head,
    piece_len: usize,
    mark: Option<char>,
    check: impl Fn(usize) -> Result<()>,
) -> Result<Vec<Piece>> {
    let ranges = lines::cut(head.body, piece_len);
    let count_lines = |range: &Range<usize>| lines::count(&head.body.as_bytes()[range.clone()]);
    let counts: Vec<usize> = ranges.par_iter().map(count_lines).collect();
    // A row has a byte after each field, and something in one of them.
    let most_rows = counts.iter().sum::<usize>().min(head.body.len() / (head.width + 1));
    check(most_rows + 1)?;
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
pub struct Fields<'t> {
    pub columns: Vec<Vec<Cow<'t, str>>>,
    pub lines: Vec<usize>,
    /// What follows the last record.
    records: Records<'t>,
}

impl<'t> Fields<'t> {
    /// Of the records that start within `bytes`.
    fn read(head: &Head<'t>, bytes: Range<usize>, line: usize) -> Result<Self> {
        let Head { delimiter, width, first_line, body, .. } = *head;
        let mut records = Records::new(&body[bytes.start..], delimiter, line);
        // A piece is only long if its lines are.
        let likely_rows = (bytes.len() / (6 * width)).min(1 << 16);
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
        let part = |column: &usize| Part::new(&columns[*column], &lines, want);
        let parts: Vec<Part> = head.kept.iter().map(part).collect();
        let mut glances = Vec::with_capacity(columns.len());
        for (column, cells) in columns.iter().enumerate() {
            let place = head.kept.binary_search(&column).ok();
            glances.push(Glance::new(cells, place.map(|place| &parts[place])));
        }
        let last_row =
            lines.last().zip(columns[0].last()).map(|(line, cell)| (*line, cell.to_string()));
        let bytes = bytes.start..head.body.len() - records.rest().len();
        let rows = RowLines::new(lines);
        Ok(Self { bytes, span: line..records.line, rows, parts, glances, last_row })
    }

    /// Cuts its text into fields again.
    pub fn fields<'t>(&self, head: &Head<'t>) -> Result<Fields<'t>> {
        Fields::read(head, self.bytes.clone(), self.span.start)
    }

    /// Reads again those parts that are not as their columns want them. Returns whether there were any.
    pub fn conform(&mut self, head: &Head, wants: &[Want]) -> Result<bool> {
        if self.parts.iter().zip(wants).all(|(part, want)| part.suits(*want)) {
            return Ok(false);
        }
        let fields = self.fields(head)?;
        for ((part, want), column) in self.parts.iter_mut().zip(wants).zip(&head.kept) {
            if !part.suits(*want) {
                *part = Part::new(&fields.columns[*column], &fields.lines, *want);
            }
        }
        Ok(true)
    }
}
