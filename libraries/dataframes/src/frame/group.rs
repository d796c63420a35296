//! Group by.

use super::Frame;
use crate::{Column, Kind, Mask, each};
use anyhow::{Context, Result};
use gpu::{Buffer, DeviceSlice};
use kernels::cells::FIRST_SLOTS;
use kernels::grouping;

// ANCHOR: grow
/// How many slots a row tries, in a table that may be too small.
const PATIENCE: u32 = 32;
/// A table that fills up grows 32 times over, or 4 times once it has this many slots; unless this
/// many are enough for any keys.
const LARGE_TABLE: usize = 1 << 23;

/// A hash table that holds every key, and each row's slot in it. How many keys there are is not
/// known, so it starts small enough for the cache, and starts again, larger, if it fills up.
fn hash(keys: &Column) -> Result<(Buffer<u32>, Buffer<u32>)> {
    let stream = &keys.stream;
    let config = ops::filling(stream, keys.len(), 1024);
    let enough = (2 * keys.len()).next_power_of_two();
    let mut slots = stream.alloc(keys.len())?;
    let mut size = enough.min(FIRST_SLOTS);
    loop {
        let mut table = stream.alloc_zeros(size)?;
        let mut is_full = stream.alloc_zeros(1)?;
        // In a table that is sure to have room, a row may try every slot.
        let patience = if size == enough { size as u32 } else { PATIENCE };
        // SAFETY: `slots` has a place for each row, and the other two are zeros.
        unsafe {
            grouping::find_slots(
                stream,
                config,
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
        let growth = if size < LARGE_TABLE { 32 } else { 4 };
        // A table that is sure to have room, and is not large, saves another try.
        size = if enough <= LARGE_TABLE { enough } else { enough.min(growth * size) };
    }
}
// ANCHOR_END: grow

impl Frame {
    /// A row for each different `key`, with the `count` and the `mean` of its values that are not
    /// null. Null keys make one group. The order is not promised, so sort the result if it matters.
    pub fn group_mean(&self, key: &str, value: &str) -> Result<Self> {
        let (name, keys) = self.named(key)?;
        let values = self.column(value)?;
        let cells = values.number_cells().with_context(|| format!("`{value}` has no mean"))?;
        let stream = &keys.stream;
        // ANCHOR: group_mean
        // Give each key a slot. Then mark the slots that are not 0, and scan the words' counts.
        let (table, slots) = hash(keys)?;
        let filled = Mask::where_not(stream, &table, 0)?;
        let (starts, groups) = filled.ranks()?;

        let mut sums = stream.alloc_zeros(groups)?;
        let mut counts = stream.alloc_zeros(groups)?;
        let config = ops::filling(stream, keys.len(), 512);
        // SAFETY: the blocks are whole warps, and each group has a sum and a count of 0.
        unsafe {
            grouping::accumulate(
                stream,
                config,
                cells,
                &slots,
                &filled.words,
                &starts,
                &mut sums,
                &mut counts,
            )?
        };
        // ANCHOR_END: group_mean

        // Find a row that has each group's key.
        let mut holders = stream.alloc(groups)?;
        let mut wide_counts = stream.alloc(groups)?;
        let config = each(groups);
        let listed = filled.rows(&starts, groups)?;
        // SAFETY: there is a thread, and room, for each group; as in the next launch.
        unsafe { grouping::holders(stream, config, &table, &listed, &mut holders)? };
        drop((listed, table, slots));

        let means = Column::filled(stream, Kind::Float, groups, |means, validity| unsafe {
            grouping::finish(stream, config, &sums, &counts, &mut wide_counts, means, validity)
        })?;
        let name = if matches!(name.as_str(), "count" | "mean") { "key" } else { name };
        Self::new(vec![
            (name.into(), keys.take(&holders.as_view())?),
            ("count".into(), Column::numbers(stream, Kind::Int, wide_counts, None)),
            ("mean".into(), means),
        ])
    }
}
