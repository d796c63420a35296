//! Keys that differ as text and not as numbers, such as the versions `1.1` and `1.10`.

use super::part::{Cell, Kind, Want};
use super::pieces::Piece;
use super::table::Head;
use anyhow::Result;
use rayon::prelude::*;
use std::hash::{DefaultHasher, Hasher};

/// If the key's column would merge two groups as numbers, says so, and makes it text unless it
/// `must_be_numbers`. Returns why it has become text.
pub fn keep_apart(
    head: &Head,
    pieces: &mut [Piece],
    key: usize,
    must_be_numbers: bool,
    notes: &mut Vec<String>,
) -> Result<Option<String>> {
    let Some((first, second)) = clash(head, pieces, key)? else { return Ok(None) };
    let name = &head.names[head.kept[key]];
    let both = format!(
        "`{}` on line {} and `{}` on line {} are the same number",
        first.text, first.line, second.text, second.line
    );
    if must_be_numbers {
        notes.push(format!("in `{name}`, {both}, and count as one"));
        return Ok(None);
    }
    notes.push(format!(
        "in `{name}`, {both}, so the column is read as text, to keep them apart; if they are one, say --decimal . or --decimal ,"
    ));
    let mut wants = vec![Want { mark: None, least: Kind::Whole }; head.kept.len()];
    wants[key].least = Kind::Text;
    pieces.par_iter_mut().try_for_each(|piece| piece.conform(head, &wants).map(drop))?;
    Ok(Some(both))
}

/// Two cells that are written differently, and were read as one number.
fn clash(head: &Head, pieces: &[Piece], key: usize) -> Result<Option<(Cell, Cell)>> {
    let mut parts = pieces.iter().map(|piece| &piece.parts[key]);
    if parts.all(|part| part.kind == Kind::Text || part.is_plain) {
        return Ok(None);
    }
    let mut all = Vec::new();
    for batch in pieces.chunks(4 * rayon::current_num_threads()) {
        let found = batch.par_iter().map(|piece| spellings(head, piece, key));
        all.extend(found.collect::<Result<Vec<_>>>()?.concat());
    }
    all.par_sort_unstable();
    all.dedup();
    let Some(pair) = all.windows(2).find(|pair| pair[0].number == pair[1].number) else {
        return Ok(None);
    };

    // Only the number is known, so look for its cells.
    let mut first: Option<Cell> = None;
    for piece in pieces {
        let fields = piece.fields(head)?;
        for (row, number) in piece.parts[key].numbers() {
            if number != pair[0].number {
                continue;
            }
            let text = fields.columns[head.kept[key]][row].trim().to_owned();
            let cell = Cell { line: fields.lines[row], text };
            match first {
                Some(first) if first.text != cell.text => return Ok(Some((first, cell))),
                Some(_) => {}
                None => first = Some(cell),
            }
        }
    }
    Ok(None)
}

/// One way in which a number is written.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Spelling {
    number: u64,
    text_hash: u64,
}

/// Each of those in a piece, once.
fn spellings(head: &Head, piece: &Piece, key: usize) -> Result<Vec<Spelling>> {
    let fields = piece.fields(head)?;
    let cells = &fields.columns[head.kept[key]];
    let mut all = Vec::new();
    for (row, number) in piece.parts[key].numbers() {
        let mut hasher = DefaultHasher::new();
        hasher.write(cells[row].trim().as_bytes());
        all.push(Spelling { number, text_hash: hasher.finish() });
    }
    all.sort_unstable();
    all.dedup();
    Ok(all)
}
