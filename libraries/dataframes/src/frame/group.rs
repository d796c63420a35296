//! Group by.

use super::Frame;
use crate::{Column, Kind, Mask, each};
use anyhow::{Context, Result};
use gpu::{Buffer, DeviceSlice};
use kernels::cells::FIRST_SLOTS;
use kernels::grouping;

// ANCHOR: grow
/// A hash table that holds every key, and each row's slot in it. How many keys there are is not
/// known, so it starts small enough for the cache, and starts again, larger, if it fills up.
fn hash(keys: &Column) -> Result<(Buffer<u32>, Buffer<u32>)> {
    let (stream, enough) = (&keys.stream, (2 * keys.len()).next_power_of_two());
    let (mut slots, mut size) = (stream.alloc(keys.len())?, enough.min(FIRST_SLOTS));
    loop {
        let (mut table, mut is_full) = (stream.alloc_zeros(size)?, stream.alloc_zeros(1)?);
        let patience = if size == enough { size as u32 } else { 32 };
        // SAFETY: there is a thread and a place in `slots` for each row.
        unsafe {
            grouping::find_slots(
                stream,
                ops::filling(stream, keys.len(), 1024),
                keys.cells(),
                &mut table,
                patience,
                &mut is_full,
                &mut slots,
            )?
        };
        if stream.clone_dtoh(&is_full)? == [0] {
            return Ok((table, slots));
        }
        size = enough.min(if size < 1 << 23 { 32 * size } else { 4 * size });
    }
}
// ANCHOR_END: grow

impl Frame {
    /// A row for each different `key`, with the `count` and the `mean` of its values that are not
    /// null. Null keys make one group. The order is not promised, so sort the result if it matters.
    pub fn group_mean(&self, key: &str, value: &str) -> Result<Self> {
        let ((name, keys), values) = (self.named(key)?, self.column(value)?);
        let cells = values.number_cells().with_context(|| format!("`{value}` has no mean"))?;
        let (stream, (table, slots)) = (&keys.stream, hash(keys)?);
        let filled = Mask::where_not(stream, &table, 0)?;
        let ranks @ (starts, groups) = &filled.ranks()?;
        let (mut sums, mut counts) = (stream.alloc_zeros(*groups)?, stream.alloc_zeros(*groups)?);
        let (mut holders, mut wide_counts) = (stream.alloc(*groups)?, stream.alloc(*groups)?);
        let (filling, config) = (ops::filling(stream, keys.len(), 512), each(*groups));
        // SAFETY: each buffer has a place for each group, and the launches are as the kernels ask.
        let means = unsafe {
            grouping::accumulate(
                stream,
                filling,
                cells,
                &slots,
                &filled.words,
                starts,
                &mut sums,
                &mut counts,
            )?;
            grouping::holders(stream, config, &table, &filled.rows(ranks)?, &mut holders)?;
            drop((table, slots));
            Column::filled(stream, (Kind::Float, *groups), |means, validity| {
                grouping::finish(stream, config, &sums, &counts, &mut wide_counts, means, validity)
            })?
        };
        let name = if matches!(name.as_str(), "count" | "mean") { "key" } else { name };
        Self::new(vec![
            (name.into(), keys.take(&holders.as_view())?),
            ("count".into(), Column::numbers(stream, Kind::Int, wide_counts, None)),
            ("mean".into(), means),
        ])
    }
}
