//! Sorting keys that each carry a value.

use crate::sort::{MOST_KEYS, board_len, by_counting};
use crate::{at_most, covering, filling, same_length};
use gpu::{Buffer, LaunchConfig, Result, Stream};
use kernels::shapes::{DIGITS, HISTOGRAM_THREADS, PAIRS_PASSES, PAIRS_TILE, SORT_THREADS};
use kernels::{counting, pairs, radix};
use std::mem::swap;

/// Sorts up to 2³⁰ − 1 `keys`, and moves each of the `values` with its key. Equal keys keep their order.
///
/// It takes a workspace of 14.3 bytes a pair, and may leave either buffer swapped for a new one from
/// `stream`. It waits once, to learn which digits differ at all.
pub fn sort_pairs(stream: &Stream, keys: &mut Buffer<u64>, values: &mut Buffer<u32>) -> Result<()> {
    let len = at_most("a sort", same_length("sort", &[keys.len(), values.len()])?, MOST_KEYS)?;
    let mut moved_keys = stream.alloc(len)?;
    let mut moved_values = stream.alloc(len)?;
    if len == 0 {
        return Ok(());
    } else if let Some(config) = by_counting(stream, len, 100) {
        // SAFETY: there is a warp for each few keys, and the four lists have one length.
        unsafe {
            counting::pairs(stream, config, keys, values, &mut moved_keys, &mut moved_values)?
        };
        (*keys, *values) = (moved_keys, moved_values);
        return Ok(());
    }

    let each = board_len(len, PAIRS_TILE);
    let mut counts = stream.alloc_zeros(PAIRS_PASSES * DIGITS)?;
    let mut boards = stream.alloc_zeros(PAIRS_PASSES * each)?;
    let tallying = filling(stream, len.div_ceil(4), HISTOGRAM_THREADS);
    let posting = LaunchConfig::new(PAIRS_PASSES as u32, DIGITS as u32);
    let config = covering(len, PAIRS_TILE, SORT_THREADS);
    // SAFETY: the launches and the boards are as the kernels ask, here and below.
    unsafe {
        pairs::count_digits(stream, tallying, keys, &mut counts)?;
        radix::post_starts(stream, posting, &counts, &mut boards)?;
    }
    // ANCHOR: passes
    let counts = stream.clone_dtoh(&counts)?;
    for (pass, counts) in counts.chunks(DIGITS).enumerate() {
        // If every key has the same digit here, the pass would move nothing.
        if counts.contains(&(len as u32)) {
            continue;
        }
        let board = &mut boards.slice_mut(pass * each..(pass + 1) * each)?;
        let (to_keys, to_values) = (&mut moved_keys, &mut moved_values);
        unsafe {
            pairs::sort_pass(stream, config, keys, values, to_keys, to_values, pass as u32, board)?
        };
        swap(keys, to_keys);
        swap(values, to_values);
    }
    // ANCHOR_END: passes
    Ok(())
}
