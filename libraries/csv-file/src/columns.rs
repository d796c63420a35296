//! From the pieces' parts to whole columns: agreeing on each one's type, and joining them up.

use super::part::{Fault, INEXACT, Kind, Part, Want};
use super::pieces::Piece;
use super::table::Head;
use anyhow::{Result, ensure};
use arrow_array::{ArrayRef, Float64Array, Int64Array, StringArray};
use arrow_buffer::{BooleanBufferBuilder, NullBuffer, OffsetBuffer};
use bytemuck::Pod;
use rayon::prelude::*;
use std::sync::Arc;

fn parts(pieces: &[Piece], column: usize) -> impl Iterator<Item = &Part> + Clone {
    pieces.iter().map(move |piece| &piece.parts[column])
}

/// Each column's decimal mark, or the cell that leaves it in doubt.
fn marks(head: &Head, pieces: &[Piece], given: Option<char>) -> Vec<Result<char, Fault>> {
    let proof = |column| parts(pieces, column).find_map(|part| part.proof);
    let mut proven = (0..head.names.len()).filter_map(proof);
    let in_the_file = proven.next().filter(|first| proven.all(|mark| mark == *first));
    let mark = |column| {
        // A point is a decimal point, except in the kind of file that has decimal commas.
        let doubtful = parts(pieces, column).find_map(|part| part.doubtful.clone());
        let in_doubt = doubtful.filter(|cell| cell.text.contains(',') || head.delimiter == ';');
        match (given.or(proof(column)).or(in_the_file), in_doubt) {
            (None, Some(cell)) => Err(Fault {
                cell,
                why: "which could be thousands or a fraction; say --decimal . or --decimal ,",
            }),
            (mark, _) => Ok(mark.unwrap_or('.')),
        }
    };
    (0..head.names.len()).map(mark).collect()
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
    let note = |(column, name)| {
        let worded = parts(pieces, column).filter_map(|part| part.worded.as_ref());
        let (first, _) = worded.clone().next()?;
        let count: usize = worded.map(|(_, count)| count).sum();
        Some(format!(
            "in `{name}`, {count} cell(s) such as `{}` on line {} are read as missing",
            first.text, first.line
        ))
    };
    head.names.iter().enumerate().filter_map(note).collect()
}

/// The columns, and each row's line.
pub fn join(head: &Head, pieces: &[Piece]) -> Result<(Vec<ArrayRef>, Vec<usize>)> {
    let columns = || {
        (0..head.names.len())
            .into_par_iter()
            .map(|column| array(pieces, column))
            .collect::<Result<_>>()
    };
    let (columns, lines) = rayon::join(columns, || {
        gather(pieces.iter().map(|piece| &piece.lines[..]), |_, line| line)
    });
    Ok((columns?, lines))
}

/// The `lists` end to end, on all cores. Each element goes through `adjust`, with its list's number.
fn gather<'l, T: Pod + Send + Sync>(
    lists: impl Iterator<Item = &'l [T]> + Clone,
    adjust: impl Fn(usize, T) -> T + Sync,
) -> Vec<T> {
    /// Fewer elements than this are not worth another thread.
    const FEWEST: usize = 1 << 14;
    let mut all = bytemuck::zeroed_vec(lists.clone().map(<[T]>::len).sum());
    let (fewest_lists, mut rest) =
        (FEWEST * lists.clone().count() / all.len().max(1), &mut all[..]);
    let places: Vec<_> =
        lists.map(|list| (list, rest.split_off_mut(..list.len()).unwrap_or_default())).collect();
    places.into_par_iter().enumerate().with_min_len(fewest_lists).for_each(
        |(number, (from, to))| {
            to.iter_mut().zip(from).for_each(|(to, from)| *to = adjust(number, *from));
        },
    );
    all
}

fn array(pieces: &[Piece], column: usize) -> Result<ArrayRef> {
    let all = parts(pieces, column).map(|part| &part.values);
    let nulls = nulls(pieces, column);
    Ok(match parts(pieces, column).next().map_or(Kind::Whole, |part| part.kind) {
        Kind::Whole => {
            Arc::new(Int64Array::new(gather(all.map(|it| &it.wholes[..]), |_, x| x).into(), nulls))
        }
        Kind::Float => Arc::new(Float64Array::new(
            gather(all.map(|it| &it.floats[..]), |_, x| x).into(),
            nulls,
        )),
        Kind::Text => {
            let text = gather(all.clone().map(|it| it.text.as_bytes()), |_, byte| byte);
            ensure!(
                i32::try_from(text.len()).is_ok(),
                "a column has more text than the limit of 2 GiB"
            );
            // The first offset is a list of its own, and each part's count from where its text starts.
            let lengths = all.clone().map(|it| it.text.len() as i32);
            let running =
                lengths.scan(0, |start, len| Some(std::mem::replace(start, *start + len)));
            let starts: Vec<i32> = [0].into_iter().chain(running).collect();
            let ends = [&[0][..]].into_iter().chain(all.map(|it| &it.ends[..]));
            let offsets = gather(ends, |list, end| starts[list] + end);
            // SAFETY: the text is whole `String`s end to end, and the offsets are where each was added to.
            // Checking that again, on one core, would take as long as the rest of the reading.
            Arc::new(unsafe {
                StringArray::new_unchecked(
                    OffsetBuffer::new_unchecked(offsets.into()),
                    text.into(),
                    nulls,
                )
            })
        }
    })
}

fn nulls(pieces: &[Piece], column: usize) -> Option<NullBuffer> {
    if parts(pieces, column).all(|part| part.values.nulls.is_empty()) {
        return None;
    }
    let mut valid = BooleanBufferBuilder::new(0);
    for piece in pieces {
        let first_row = valid.len();
        valid.append_n(piece.lines.len(), true);
        piece.parts[column]
            .values
            .nulls
            .iter()
            .for_each(|row| valid.set_bit(first_row + row, false));
    }
    Some(valid.finish().into())
}
