//! Turning rows into columns.

use crate::{Stack, covering, same_length, transpose_stack_into};
use gpu::{DeviceSlice, DeviceSliceMut, Error, Result, Stream};
use kernels::shapes::{TRANSPOSE_THREADS, TUNED_TRANSPOSE_TILE as BIG_TILE};

/// Writes the transpose of the `rows`×`columns` matrix `input`.
pub fn transpose_into(
    stream: &Stream,
    input: &impl DeviceSlice<f32>,
    output: &mut impl DeviceSliceMut<f32>,
    (rows, columns): (usize, usize),
) -> Result<()> {
    let len = same_length("transpose", &[input.as_view().len(), output.as_view().len()])?;
    if rows.checked_mul(columns) != Some(len) {
        return Err(Error::Shape(format!("{len} numbers are not a {rows}×{columns} matrix")));
    } else if len == 0 {
        return Ok(());
    } else if rows.min(columns) <= BIG_TILE / 2 {
        // A square tile would be half empty, or worse.
        return transpose_stack_into(stream, input, output, Stack::one(rows, columns));
    }
    // ANCHOR: launch
    let tiles = rows.div_ceil(BIG_TILE) * columns.div_ceil(BIG_TILE);
    let config = covering(tiles, 1, TRANSPOSE_THREADS); // one block for each
    // SAFETY: there is a block for each tile, and the lengths fit the shape.
    unsafe { kernels::transpose::tuned(stream, config, input, output, rows, columns) }
    // ANCHOR_END: launch
}
