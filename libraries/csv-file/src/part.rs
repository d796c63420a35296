//! One piece's part of one column. It is numbers only if every cell is, without doubt or loss.

use super::cells::{is_missing, plain, short_decimal};
use arrow_buffer::{BooleanBuffer, BooleanBufferBuilder};
use std::borrow::Cow;

/// Each of these can hold whatever those before it can.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Kind {
    Whole,
    Float,
    Text,
}

/// How a column's cells are to be read.
#[derive(Clone, Copy)]
pub struct Want {
    /// The decimal mark, if it is known.
    pub mark: Option<char>,
    pub least: Kind,
}

/// A cell that a message may quote.
#[derive(Clone)]
pub struct Cell {
    pub line: usize,
    pub text: String,
}

/// A cell that keeps a column from being numbers.
#[derive(Clone)]
pub struct Fault {
    pub cell: Cell,
    pub why: &'static str,
}

pub const INEXACT: &str = "which has more digits than a float can keep";

/// Only those of the part's kind are filled. A missing cell is a zero, or has no text.
#[derive(Default)]
pub struct Values {
    pub wholes: Vec<i64>,
    pub floats: Vec<f64>,
    pub text: String,
    /// Where each row's text ends.
    pub ends: Vec<i32>,
    /// The rows that are missing, until the part has made a bit for each row of them.
    nulls: Vec<usize>,
}

/// What is learnt of every column, even of one whose values are not read.
#[derive(Clone, Copy)]
pub struct Glance {
    /// The decimal mark that its cells prove.
    pub proof: Option<char>,
    pub is_blank: bool,
}

impl Glance {
    /// `part` is what has been made of the cells, if anything.
    pub fn new(cells: &[Cow<str>], part: Option<&Part>) -> Self {
        let proof = part.map_or_else(|| evidence(cells, 0).0, |part| part.proof);
        Self { proof, is_blank: cells.iter().all(|cell| cell.is_empty()) }
    }
}

pub struct Part {
    pub kind: Kind,
    pub values: Values,
    /// Which rows are not missing, unless all are there.
    pub valid: Option<BooleanBuffer>,
    /// Why it is text, unless it was wanted so.
    pub fault: Option<Fault>,
    /// The decimal mark that it was read with, unless no cell has either.
    mark: Option<char>,
    /// The mark that its cells prove; or else the first that could be read either way.
    proof: Option<char>,
    pub doubtful: Option<Cell>,
    /// The first missing cell that is not empty, and how many there are.
    pub worded: Option<(Cell, usize)>,
    /// Whether every cell is a whole number, written in the one usual way.
    pub is_plain: bool,
}

impl Part {
    /// As the first kind, from `want.least` on, that holds every cell.
    pub fn new(cells: &[Cow<str>], lines: &[usize], want: Want) -> Self {
        let cell = |row: usize| Cell { line: lines[row], text: cells[row].to_string() };
        if want.least == Kind::Whole
            && let Some(wholes) = plain_wholes(cells)
        {
            let values = Values { wholes, ..Values::default() };
            return Self {
                kind: Kind::Whole,
                values,
                valid: None,
                fault: None,
                mark: None,
                proof: None,
                doubtful: None,
                worded: None,
                is_plain: true,
            };
        }
        let first_marked = cells.iter().position(|cell| has_a_mark(cell));
        let (proof, doubtful) = first_marked.map_or((None, None), |row| evidence(cells, row));
        let mark = want.mark.or(proof).unwrap_or('.');

        let as_wholes = (want.least == Kind::Whole).then(|| wholes(cells, mark)).flatten();
        let (kind, mut values, fault) = match as_wholes {
            Some(values) => (Kind::Whole, values, None),
            None if want.least == Kind::Text => (Kind::Text, texts(cells), None),
            None => match floats(cells, mark) {
                Ok(values) => (Kind::Float, values, None),
                Err((row, why)) => (Kind::Text, texts(cells), Some(Fault { cell: cell(row), why })),
            },
        };
        let nulls = std::mem::take(&mut values.nulls);
        let mut worded = nulls.iter().filter(|row| !cells[**row].trim().is_empty());
        Self {
            worded: worded.next().map(|row| (cell(*row), 1 + worded.count())),
            valid: valid_rows(cells.len(), &nulls),
            is_plain: false,
            mark: first_marked.map(|_| mark),
            doubtful: doubtful.map(cell),
            kind,
            values,
            fault,
            proof,
        }
    }

    /// Each row that has a number, with bits that are equal just if the numbers are.
    pub fn numbers(&self) -> impl Iterator<Item = (usize, u64)> {
        let wholes = self.values.wholes.iter().map(|whole| *whole as u64);
        // Adding a zero makes the two zeros one.
        let floats = self.values.floats.iter().map(|float| (float + 0.0).to_bits());
        let is_there = |row: usize| self.valid.as_ref().is_none_or(|valid| valid.value(row));
        wholes.chain(floats).enumerate().filter(move |(row, _)| is_there(*row))
    }

    pub fn has_mark(&self, mark: char) -> bool {
        self.mark.is_none_or(|own| own == mark)
    }

    pub fn suits(&self, want: Want) -> bool {
        self.kind >= want.least && want.mark.is_none_or(|mark| self.has_mark(mark))
    }
}

fn valid_rows(rows: usize, nulls: &[usize]) -> Option<BooleanBuffer> {
    if nulls.is_empty() {
        return None;
    }
    let mut valid = BooleanBufferBuilder::new(rows);
    valid.append_n(rows, true);
    for row in nulls {
        valid.set_bit(*row, false);
    }
    Some(valid.finish())
}

fn has_a_mark(cell: &str) -> bool {
    cell.bytes().any(|byte| byte == b'.' || byte == b',')
}

/// The decimal mark that the cells from `first` on prove, or else the first that could be read either way.
fn evidence(cells: &[Cow<str>], first: usize) -> (Option<char>, Option<usize>) {
    let mut doubtful = None;
    for row in (first..cells.len()).filter(|row| has_a_mark(&cells[*row])) {
        match (plain(&cells[row], '.').is_some(), plain(&cells[row], ',').is_some()) {
            (true, true) => doubtful = doubtful.or(Some(row)),
            (true, false) => return (Some('.'), None),
            (false, true) => return (Some(','), None),
            (false, false) => {}
        }
    }
    (None, doubtful)
}

/// The digits of a number that has no fraction and no exponent.
fn whole_digits(number: &str) -> Option<&str> {
    Some(number.trim_start_matches(['-', '+']))
        .filter(|digits| digits.bytes().all(|byte| byte.is_ascii_digit()))
}

fn has_leading_zero(number: &str) -> bool {
    whole_digits(number).is_some_and(|digits| digits.len() > 1 && digits.starts_with('0'))
}

/// The usual column of whole numbers, which has nothing in it to guess or to note.
fn plain_wholes(cells: &[Cow<str>]) -> Option<Vec<i64>> {
    let mut wholes = Vec::with_capacity(cells.len());
    for cell in cells {
        let (whole, None) = short_decimal(cell, '.')? else { return None };
        wholes.push(whole);
    }
    Some(wholes)
}

fn wholes(cells: &[Cow<str>], mark: char) -> Option<Values> {
    let mut values = Values { wholes: Vec::with_capacity(cells.len()), ..Values::default() };
    for (row, cell) in cells.iter().enumerate() {
        let whole = match short_decimal(cell, mark) {
            Some((whole, None)) => whole,
            _ if is_missing(cell, true) => {
                values.nulls.push(row);
                0
            }
            _ => plain(cell, mark).filter(|number| !has_leading_zero(number))?.parse().ok()?,
        };
        values.wholes.push(whole);
    }
    Some(values)
}

/// The error is the first row that stands in the way, and why. One that is merely inexact gives way
/// to any other.
fn floats(cells: &[Cow<str>], mark: char) -> Result<Values, (usize, &'static str)> {
    const POWERS: [f64; 15] =
        [1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14];
    let mut values = Values { floats: Vec::with_capacity(cells.len()), ..Values::default() };
    let mut inexact = None;
    for (row, cell) in cells.iter().enumerate() {
        let float = if let Some((digits, decimals)) = short_decimal(cell, mark) {
            // Both are exact, so their quotient is the nearest float.
            digits as f64 / POWERS[decimals.unwrap_or(0)]
        } else if is_missing(cell, true) {
            values.nulls.push(row);
            0.0
        } else {
            let number = plain(cell, mark).ok_or((row, "which is not a number"))?;
            let fits = |digits: &str| digits.parse::<u64>().is_ok_and(|size| size <= 1 << 53);
            if has_leading_zero(&number) {
                return Err((row, "whose leading zero would be lost"));
            } else if !whole_digits(&number).is_none_or(fits) {
                inexact = inexact.or(Some(row));
            }
            number.parse().map_err(|_| (row, "which is not a number"))?
        };
        values.floats.push(float);
    }
    inexact.map_or(Ok(values), |row| Err((row, INEXACT)))
}

fn texts(cells: &[Cow<str>]) -> Values {
    let text = String::with_capacity(cells.iter().map(|cell| cell.len()).sum());
    let mut values = Values { text, ends: Vec::with_capacity(cells.len()), ..Values::default() };
    for (row, cell) in cells.iter().enumerate() {
        if is_missing(cell, false) {
            values.nulls.push(row);
        } else {
            values.text.push_str(cell);
        }
        values.ends.push(values.text.len() as i32);
    }
    values
}
