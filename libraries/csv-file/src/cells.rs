//! From fields to typed columns. A column is numbers only if every cell is, without doubt or loss.

use super::Options;
use super::table::Rows;
use arrow_array::{ArrayRef, Float64Array, Int64Array, StringArray};
use std::borrow::Cow;
use std::sync::Arc;

/// Among numbers, more words mean "missing" than among text.
pub fn is_missing(cell: &str, among_numbers: bool) -> bool {
    let cell = cell.trim();
    let is_any = |words: &[&str]| words.iter().any(|word| cell.eq_ignore_ascii_case(word));
    matches!(cell, "" | "NA" | "N/A" | "#N/A" | "NULL" | "null")
        || (among_numbers && is_any(&["na", "n/a", "nan", "none", "null", "-", "."]))
}

/// The cell as Rust would write it, if it is a number whose decimal mark is `mark`. Thousands may be
/// set apart, in threes, by the other mark, a space or an apostrophe.
fn plain(cell: &str, mark: char) -> Option<Cow<'_, str>> {
    let cell = cell.trim();
    let unsigned = cell.strip_prefix(['-', '+', '−']).unwrap_or(cell);
    let whole = unsigned.split([mark, 'e', 'E']).next().unwrap_or_default();
    let is_gap = |c: char| ".,' \u{a0}\u{202f}".contains(c) && c != mark;
    let plain = if mark == '.' && cell.is_ascii() && !whole.contains(is_gap) {
        Cow::from(cell)
    } else {
        let groups: Vec<&str> = whole.split(is_gap).collect();
        let starts_well = (1..=3).contains(&groups[0].len()) && !groups[0].starts_with('0');
        let is_in_threes =
            groups.len() == 1 || (starts_well && groups[1..].iter().all(|group| group.len() == 3));
        let (sign, rest) =
            (if cell.starts_with(['-', '−']) { "-" } else { "" }, &unsigned[whole.len()..]);
        Some(format!("{sign}{}{}", groups.concat(), rest.replacen(mark, ".", 1)))
            .filter(|_| is_in_threes)?
            .into()
    };
    plain.parse::<f64>().is_ok().then_some(plain)
}

pub fn is_number(cell: &str) -> bool {
    plain(cell, '.').or_else(|| plain(cell, ',')).is_some()
}

/// The decimal mark that the cells prove, and the first that could be read either way.
fn evidence(cells: &[Cow<str>]) -> (Option<char>, Option<usize>) {
    let mut doubtful = None;
    for (row, cell) in cells.iter().enumerate().filter(|(_, cell)| cell.contains(['.', ','])) {
        match (plain(cell, '.').is_some(), plain(cell, ',').is_some()) {
            (true, true) => doubtful = doubtful.or(Some(row)),
            (true, false) => return (Some('.'), None),
            (false, true) => return (Some(','), None),
            (false, false) => {}
        }
    }
    (None, doubtful)
}

/// Each column, with the reason if it is text.
pub fn columns(
    rows: &Rows,
    options: Options,
    notes: &mut Vec<String>,
) -> Vec<(ArrayRef, Option<String>)> {
    let found: Vec<_> = rows.columns.iter().map(|cells| evidence(cells)).collect();
    let mut proven = found.iter().filter_map(|(mark, _)| *mark);
    let in_the_file = proven.next().filter(|first| proven.all(|mark| mark == *first));
    let mut columns = Vec::new();
    for ((name, cells), (own, doubtful)) in rows.names.iter().zip(&rows.columns).zip(found) {
        // A point is a decimal point, except in the kind of file that has decimal commas.
        let in_doubt = doubtful.filter(|row| cells[*row].contains(',') || rows.delimiter == ';');
        let numbers = match (options.decimal.or(own).or(in_the_file), in_doubt) {
            (None, Some(row)) => {
                Err((row, "which could be thousands or a fraction; say --decimal . or --decimal ,"))
            }
            (mark, _) => numbers(cells, mark.unwrap_or('.')),
        };
        let (array, why_text) = match numbers {
            Ok(array) => (array, None),
            Err((row, why)) => {
                let texts =
                    cells.iter().map(|cell| Some(cell).filter(|cell| !is_missing(cell, false)));
                let cell: String = cells[row].escape_debug().take(60).collect();
                (
                    Arc::new(texts.collect::<StringArray>()) as ArrayRef,
                    Some(format!("line {} has `{cell}`, {why}", rows.lines[row])),
                )
            }
        };
        let mut worded =
            (0..cells.len()).filter(|row| array.is_null(*row) && !cells[*row].trim().is_empty());
        if let Some(row) = worded.next() {
            let (count, line) = (worded.count() + 1, rows.lines[row]);
            notes.push(format!(
                "in `{name}`, {count} cell(s) such as `{}` on line {line} are read as missing",
                cells[row]
            ));
        }
        columns.push((array, why_text));
    }
    columns
}

/// The error is the first row that stands in the way, and why.
fn numbers(cells: &[Cow<str>], mark: char) -> Result<ArrayRef, (usize, &'static str)> {
    let (mut ints, mut floats) = (Some(Vec::new()), Vec::new());
    let mut inexact = None;
    for (row, cell) in cells.iter().enumerate() {
        let number = match plain(cell, mark) {
            _ if is_missing(cell, true) => None,
            None => return Err((row, "which is not a number")),
            number => number,
        };
        let digits = number.as_deref().map(|number| number.trim_start_matches(['-', '+']));
        let whole = digits.filter(|digits| digits.bytes().all(|byte| byte.is_ascii_digit()));
        if whole.is_some_and(|digits| digits.len() > 1 && digits.starts_with('0')) {
            return Err((row, "whose leading zero would be lost"));
        } else if whole
            .is_some_and(|digits| !digits.parse::<u64>().is_ok_and(|size| size <= 1 << 53))
        {
            inexact = inexact.or(Some(row));
        }
        floats.push(number.as_deref().and_then(|number| number.parse::<f64>().ok()));
        match (&mut ints, number.as_deref().map(str::parse::<i64>).transpose()) {
            (Some(ints), Ok(int)) => ints.push(int),
            _ => ints = None,
        }
    }
    match (ints, inexact) {
        (Some(ints), _) => Ok(Arc::new(Int64Array::from(ints))),
        (None, Some(row)) => Err((row, "which has more digits than a float can keep")),
        (None, None) => Ok(Arc::new(Float64Array::from(floats))),
    }
}
