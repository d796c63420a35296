//! Agreeing on each column's type. Columns are numbered among those that are kept.

use super::part::{Fault, INEXACT, Kind, Part, Want};
use super::pieces::Piece;
use super::table::Head;
use anyhow::Result;
use rayon::prelude::*;

pub fn parts(pieces: &[Piece], column: usize) -> impl Iterator<Item = &Part> + Clone {
    pieces.iter().map(move |piece| &piece.parts[column])
}

/// Each column's decimal mark, or the cell that leaves it in doubt.
fn marks(head: &Head, pieces: &[Piece], given: Option<char>) -> Vec<Result<char, Fault>> {
    // Columns that are not kept have their say too.
    let proof = |in_file: usize| pieces.iter().find_map(|piece| piece.glances[in_file].proof);
    let mut proven = (0..head.names.len()).filter_map(proof);
    let in_the_file = proven.next().filter(|first| proven.all(|mark| mark == *first));
    let mark = |column| {
        // A point is a decimal point, except in the kind of file that has decimal commas.
        let doubtful = parts(pieces, column).find_map(|part| part.doubtful.clone());
        let in_doubt = doubtful.filter(|cell| cell.text.contains(',') || head.delimiter == ';');
        match (given.or(proof(head.kept[column])).or(in_the_file), in_doubt) {
            (None, Some(cell)) => Err(Fault {
                cell,
                why: "which could be thousands or a fraction; say --decimal . or --decimal ,",
            }),
            (mark, _) => Ok(mark.unwrap_or('.')),
        }
    };
    (0..head.kept.len()).map(mark).collect()
}

/// What a column's parts should be, as far as they show yet; and why, if that is text.
fn verdict<'p>(
    parts: impl Iterator<Item = &'p Part> + Clone,
    mark: &Result<char, Fault>,
) -> (Want, Option<Fault>) {
    let as_text = |fault: &Fault| (Want { mark: None, least: Kind::Text }, Some(fault.clone()));
    let mark = match mark {
        Ok(mark) => *mark,
        Err(fault) => return as_text(fault),
    };
    let at_least = |least| (Want { mark: Some(mark), least }, None);
    let mut faults = parts.clone().filter_map(|part| part.fault.as_ref());
    // A part that was wanted as text has no fault of its own, and was read with whatever mark it liked.
    let is_misread =
        |part: &Part| !part.has_mark(mark) && (part.kind != Kind::Text || part.fault.is_some());
    if parts.clone().any(is_misread) || parts.clone().all(|part| part.kind == Kind::Whole) {
        at_least(Kind::Whole)
    } else if let Some(fault) = faults.clone().find(|fault| fault.why != INEXACT) {
        as_text(fault)
    } else if parts.clone().any(|part| part.kind == Kind::Whole) {
        // As floats, one of those may prove to be the first that is inexact.
        at_least(Kind::Float)
    } else {
        faults.next().map_or(at_least(Kind::Float), as_text)
    }
}

/// Has pieces read again until each column's parts are of one kind. Returns why each is text, if it is.
pub fn settle(
    head: &Head,
    pieces: &mut [Piece],
    given: Option<char>,
) -> Result<Vec<Option<String>>> {
    let marks = marks(head, pieces, given);
    loop {
        let verdicts =
            marks.iter().enumerate().map(|(column, mark)| verdict(parts(pieces, column), mark));
        let (wants, faults): (Vec<Want>, Vec<_>) = verdicts.unzip();
        let conform = |piece: &mut Piece| piece.conform(head, &wants);
        if !pieces.par_iter_mut().map(conform).try_reduce(|| false, |a, b| Ok(a || b))? {
            let describe = |Fault { cell, why }| {
                let text: String = cell.text.escape_debug().take(60).collect();
                format!("line {} has `{text}`, {why}", cell.line)
            };
            return Ok(faults.into_iter().map(|fault| fault.map(describe)).collect());
        }
    }
}

/// A note for each column in which words stand for missing cells.
pub fn missing_words(head: &Head, pieces: &[Piece]) -> Vec<String> {
    let note = |column: usize| {
        let name = &head.names[head.kept[column]];
        let worded = parts(pieces, column).filter_map(|part| part.worded.as_ref());
        let (first, _) = worded.clone().next()?;
        let count: usize = worded.map(|(_, count)| count).sum();
        Some(format!(
            "in `{name}`, {count} cell(s) such as `{}` on line {} are read as missing",
            first.text, first.line
        ))
    };
    (0..head.kept.len()).filter_map(note).collect()
}
