//! Finding the table in a file: its delimiter, where it starts, and its header.

use super::cells::{is_missing, is_number};
use super::pieces::Piece;
use super::records::{Record, Records};
use super::wanted::ROW_NAMES;
use super::{MOST_COLUMNS, Options, lines, row_names};
use anyhow::{Result, bail, ensure};
use rayon::prelude::*;
use std::borrow::Cow;

/// How many records the guesses are made from.
const SAMPLE: usize = 200;

/// What the start of a file says about the rest.
pub struct Head<'t> {
    pub delimiter: char,
    pub names: Vec<String>,
    /// The places of the columns whose values are read.
    pub kept: Vec<usize>,
    /// How many fields each record must have, and the line of the first that did.
    pub width: usize,
    pub first_line: usize,
    /// The text from the first row on, and its line.
    pub body: &'t str,
    pub body_line: usize,
}

/// The commonest number of fields above 1, and the share of the records that have it.
fn usual_width(sample: &[Record]) -> (usize, f64) {
    let count = |width: usize| sample.iter().filter(|record| record.fields.len() == width).count();
    let widths = sample.iter().rev().map(|record| record.fields.len()).filter(|width| *width > 1);
    widths
        .max_by_key(|width| count(*width))
        .map_or((1, 0.0), |width| (width, count(width) as f64 / sample.len() as f64))
}

fn guess_delimiter(text: &str) -> char {
    let sample = |delimiter| -> Vec<_> {
        Records::new(text, delimiter, 1).take(SAMPLE).map_while(Result::ok).collect()
    };
    let share = |delimiter| {
        let sample = sample(delimiter);
        if row_names::are_in(&sample, delimiter) { 1.0 } else { usual_width(&sample).1 }
    };
    if text.starts_with('"') && row_names::are_in(&sample(' '), ' ') {
        return ' ';
    }
    // Of equals the last wins: a comma in a file full of semicolons is a decimal comma.
    let shares: Vec<_> = [',', '|', ';', '\t']
        .into_par_iter()
        .map(|delimiter| (share(delimiter), delimiter))
        .collect();
    let (best, delimiter) =
        shares.into_iter().max_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or((0.0, ','));
    match best {
        ..0.3 if share(' ') > 0.7 => ' ',
        0.0 => ',',
        _ => delimiter,
    }
}

impl<'t> Head<'t> {
    pub fn find(text: &'t str, mut options: Options, notes: &mut Vec<String>) -> Result<Self> {
        let text = text.trim_start_matches('\u{feff}').trim_end_matches('\u{1a}');
        // Excel may name the delimiter on a line of its own.
        let named = text.strip_prefix("sep=").and_then(|rest| {
            let mut rest = rest.chars();
            Some((rest.next()?, lines::strip_end(rest.as_str())?))
        });
        let (text, line) = named.map_or((text, 1), |(_, rest)| (rest, 2));
        let delimiter = options
            .delimiter
            .or(named.map(|named| named.0))
            .unwrap_or_else(|| guess_delimiter(text));
        let mut records = Records::new(text, delimiter, line);
        let mut sample = records.by_ref().take(SAMPLE).collect::<Result<Vec<_>>>()?;
        ensure!(!sample.is_empty(), "it is empty");

        if options.has_header != Some(false) && row_names::are_in(&sample, delimiter) {
            notes.push(format!(
                "line {} is one field short, as R writes a header, so each row's first field is its name, in the column `{ROW_NAMES}`",
                sample[0].line
            ));
            sample[0].fields.insert(0, ROW_NAMES.into());
            options.has_header = Some(true);
        }

        let (width, _) = usual_width(&sample);
        let is_title = |record: &&Record| {
            let is_lone = width > 1 && record.filled() == 1 && !record.fields[0].is_empty();
            let is_short = record.fields.len() != width && 2 * record.filled() <= width;
            is_lone
                || is_short
                || (record.fields[0].starts_with('#') && record.fields.len() != width)
        };
        let titles = sample.iter().take_while(is_title).count() % sample.len();
        for title in sample.drain(..titles) {
            notes.push(format!("line {} is taken for a title, and left out", title.line));
        }
        let first = &sample[0];
        let width = first.fields.len();
        ensure!(width <= MOST_COLUMNS, "it has more columns than the limit of {MOST_COLUMNS}");
        let has_header = options.has_header.unwrap_or_else(|| looks_like_header(&sample));
        let name = |(at, field): (usize, &Cow<str>)| match field.trim() {
            name if has_header && !name.is_empty() => name.to_owned(),
            _ => (at + 1).to_string(),
        };
        let (names, first_line): (Vec<_>, _) =
            (first.fields.iter().enumerate().map(name).collect(), first.line);
        if let Some((_, twice)) =
            names.iter().enumerate().find(|(at, name)| names[..*at].contains(name))
        {
            bail!("line {first_line}: two columns are called `{twice}`");
        } else if !has_header && options.has_header.is_none() {
            notes.push(format!(
                "line {first_line} looks like data, so the columns are called 1, 2 and so on; if it is a header, say --header true"
            ));
        }

        let first_row = sample.get(usize::from(has_header));
        let (body, body_line) =
            first_row.map_or((records.rest(), records.line), |row| (row.onwards, row.line));
        let kept = (0..width).collect();
        Ok(Self { delimiter, names, kept, width, first_line, body, body_line })
    }

    /// Drops the nameless, empty columns that a delimiter at the end of each line makes, and points
    /// out a last row that seems to be totals.
    pub fn tidy(&mut self, pieces: &[Piece], notes: &mut Vec<String>) {
        let Some((line, cell)) = pieces.iter().rev().find_map(|piece| piece.last_row.as_ref())
        else {
            return;
        };
        while let [_, .., last] = &self.names[..]
            && *last == self.names.len().to_string()
            && pieces.iter().all(|piece| piece.glances[self.names.len() - 1].is_blank)
        {
            self.names.pop();
        }
        self.kept.retain(|column| *column < self.names.len());
        if ["total", "totals", "grand total", "sum"].contains(&&*cell.to_lowercase()) {
            notes.push(format!(
                "line {line} starts with `{cell}`, and is counted like any other row"
            ));
        }
    }
}

/// Unless every column of numbers starts with one too.
fn looks_like_header(sample: &[Record]) -> bool {
    let below = |at: usize| {
        sample[1..]
            .iter()
            .filter_map(move |record| record.fields.get(at))
            .filter(|cell| !is_missing(cell, true))
    };
    let is_numbers =
        |at: &usize| below(*at).next().is_some() && below(*at).all(|cell| is_number(cell));
    let tops = || sample[0].fields.iter().enumerate();
    let is_a_name = |top: &str| !is_number(top) && !is_missing(top, true);
    tops().any(|(at, top)| is_a_name(top) && is_numbers(&at))
        || tops().all(|(at, top)| top.is_empty() || !is_numbers(&at))
}
