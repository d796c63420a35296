//! Joining the pieces' parts up into whole columns.

use super::columns::parts;
use super::part::Kind;
use super::pieces::{Piece, RowLines};
use anyhow::{Result, ensure};
use arrow_array::{ArrayRef, Float64Array, Int64Array, StringArray};
use arrow_buffer::{BooleanBufferBuilder, NullBuffer, OffsetBuffer};
use bytemuck::Pod;
use rayon::prelude::*;
use std::sync::Arc;

/// The first `count` columns, and each row's line.
pub fn join(pieces: Vec<Piece>, count: usize) -> Result<(Vec<ArrayRef>, Vec<usize>)> {
    let columns = (0..count).into_par_iter().map(|column| array(&pieces, column));
    let columns = columns.collect::<Result<_>>()?;
    // This frees the parts, which on one core would take a good part of the whole time.
    let rows: Vec<RowLines> = pieces.into_par_iter().map(|piece| piece.rows).collect();
    Ok((columns, lines(&rows)))
}

fn lines(pieces: &[RowLines]) -> Vec<usize> {
    let mut all = vec![0; pieces.iter().map(RowLines::len).sum()];
    let mut rest = &mut all[..];
    let mut places = Vec::new();
    for rows in pieces {
        places.push(rest.split_off_mut(..rows.len()).unwrap_or_default());
    }
    places.into_par_iter().zip(pieces).for_each(|(place, rows)| {
        for (row, line) in place.iter_mut().enumerate() {
            *line = rows.line(row);
        }
    });
    all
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
    if parts(pieces, column).all(|part| part.valid.is_none()) {
        return None;
    }
    let mut valid = BooleanBufferBuilder::new(0);
    for piece in pieces {
        match &piece.parts[column].valid {
            Some(bits) => valid.append_buffer(bits),
            None => valid.append_n(piece.rows.len(), true),
        }
    }
    Some(valid.finish().into())
}
