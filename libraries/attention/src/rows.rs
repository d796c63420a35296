//! Choosing how threads share a row, and the softmax.

use gpu::{DeviceSlice, DeviceSliceMut, Error, LaunchConfig, Result, Stream, View};
use kernels::holding::{Holding, Long, LongRagged, Medium, Ragged, Rows, Short};
use kernels::{held_rows, softmax_passes};

const MOST_THREADS: usize = LaunchConfig::MAX_BLOCK_THREADS as usize;

/// The launch of a kernel that gives a block to each row, and loops along it.
pub fn a_block_a_row(rows: usize, width: usize) -> LaunchConfig {
    let threads = width.div_ceil(8).next_power_of_two().clamp(32, MOST_THREADS);
    ops::covering(rows, 1, threads as u32)
}

/// How many rows of `width` there are in each of the `matrices`, which must be equally long.
pub(crate) fn count_rows(operation: &str, matrices: &[View<f32>], width: usize) -> Result<usize> {
    const MOST: usize = 1 << 30;
    let lengths: Vec<usize> = matrices.iter().map(View::len).collect();
    if width == 0 || lengths.iter().any(|len| *len != lengths[0] || !len.is_multiple_of(width)) {
        return Err(Error::Shape(format!(
            "{operation} needs buffers of one length, in whole rows of {width}, but they have {lengths:?}"
        )));
    }
    let rows = lengths[0] / width;
    if rows.max(width) > MOST {
        return Err(Error::Shape(format!(
            "{operation} takes at most {MOST} rows, each at most as long"
        )));
    }
    Ok(rows)
}

// ANCHOR: held
/// A launch in which registers hold each row.
pub(crate) struct Held {
    /// Which of the five holdings, in the order in which the kernels list them.
    pub holding: usize,
    pub config: LaunchConfig,
    pub rows: Rows,
}

impl Held {
    /// The least that a thread can hold, with blocks small enough for several to share an SM, if that
    /// is possible. `None` if a whole block cannot hold a row.
    pub fn choose(count: usize, width: usize, buffers: &[View<f32>]) -> Option<Self> {
        const NUMBERS: [usize; 5] =
            [Short::NUMBERS, Medium::NUMBERS, Long::NUMBERS, Ragged::NUMBERS, LongRagged::NUMBERS];
        const SMALL_BLOCK: usize = 128;

        let is_aligned = buffers.iter().all(|view| view.device_ptr().is_multiple_of(16));
        let holdings = if is_aligned && width.is_multiple_of(4) { 0..3 } else { 3..5 };
        let group_for = |holding: usize| width.div_ceil(NUMBERS[holding]).next_multiple_of(32);
        let within =
            |threads: usize| holdings.clone().find(|holding| group_for(*holding) <= threads);
        let holding = within(MOST_THREADS / 2).or(within(MOST_THREADS))?;
        let group = group_for(holding);
        let threads = if group == 32 { SMALL_BLOCK } else { group };
        let config = ops::covering(count, threads / group, threads as u32);
        Some(Self {
            holding,
            config,
            rows: Rows { count: count as u32, width: width as u32, group: group as u32 },
        })
    }
}
// ANCHOR_END: held

/// Turns each row of `width` scores into probabilities. A row that is all −∞ gets zeros.
pub fn softmax_into(
    stream: &Stream,
    scores: &impl DeviceSlice<f32>,
    output: &mut impl DeviceSliceMut<f32>,
    width: usize,
) -> Result<()> {
    use held_rows::{
        softmax_long, softmax_longragged, softmax_medium, softmax_ragged, softmax_short,
    };
    let buffers = [scores.as_view(), output.as_view()];
    let count = count_rows("softmax", &buffers, width)?;
    let launchers =
        [softmax_short, softmax_medium, softmax_long, softmax_ragged, softmax_longragged];
    // SAFETY: each launch is as its kernel asks, and the lengths have been checked.
    match Held::choose(count, width, &buffers) {
        _ if count == 0 => Ok(()),
        Some(Held { holding, config, rows }) => unsafe {
            launchers[holding](stream, config, scores, output, rows)
        },
        None => unsafe {
            softmax_passes::two_passes(stream, a_block_a_row(count, width), scores, width, output)
        },
    }
}
